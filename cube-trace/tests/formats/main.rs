//! Traces in, and text and reports out: against known answers, and against the original tools.

mod damage;
mod exports;
mod libotf2;
mod otf2;
mod otf2_print;
mod packed;
mod pj_dump;
mod producers;
mod profile;
mod scorep;
mod streaming;
mod waits;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use cube_trace::{Dump, Files, OpenOptions, Profiler, Result, Trace};
use cuber::{Calls, Flavour, Report};

/// Files in memory, by path.
#[derive(Clone, Default)]
struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    fn write_to(&self, folder: &Path) {
        for (name, bytes) in &self.0 {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), bytes).unwrap();
        }
    }
}

impl Files for Memory {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.0.get(path).ok_or(io::Error::from(io::ErrorKind::NotFound))?.as_slice()))
    }
}

fn open(files: &Memory) -> Result<Trace> {
    OpenOptions::new().open_in(files, "run.otf2")
}

fn read_paje(text: impl Into<Vec<u8>>) -> Result<Trace> {
    let files = Memory([("run.paje".into(), text.into())].into());
    OpenOptions::new().open_in(&files, "run.paje")
}

/// Two threads of a process, with nested states, an event, a variable and a link.
const SAMPLE: &str = include_str!("sample.paje");

fn dump_with(layout: Dump, trace: &Trace) -> String {
    let mut text = Vec::new();
    layout.write(trace, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The lines of one kind, such as `State`, without that word, in whole seconds and with all fields.
fn lines(trace: &Trace, kind: &str) -> Vec<String> {
    let text = dump_with(Dump::new().decimals(0).extra_fields(true), trace);
    text.lines().filter_map(|line| Some(line.strip_prefix(kind)?[2..].to_owned())).collect()
}

fn warnings(trace: &Trace) -> Vec<String> {
    trace.warnings().iter().map(ToString::to_string).collect()
}

fn whole_profile(trace: &Trace) -> Report {
    Profiler::new(trace).unwrap().report(trace, "whole", trace.start()..trace.end())
}

/// The value on each location, by the names along the call path. Paths that differ only in
/// parameters are added up.
fn by_path(report: &Report, metric: &str, flavour: Flavour) -> BTreeMap<String, Vec<f64>> {
    let (definitions, metric) = (report.definitions(), report.find_metric(metric).unwrap());
    let mut rows = BTreeMap::<String, Vec<f64>>::new();
    for cnode in definitions.cnodes() {
        let outwards = std::iter::successors(Some(cnode), |&id| definitions.call_tree().parent(id));
        let mut names: Vec<_> = outwards.map(|id| definitions.cnode_name(id)).collect();
        names.reverse();
        let row = report.row(metric, Calls::Path(cnode, flavour)).unwrap().to_f64();
        let sums = rows.entry(names.join("/")).or_insert(vec![0.0; row.len()]);
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    rows
}

/// What is in a folder of the corpus, but for its notes.
fn corpus_traces(folder: &str) -> Vec<PathBuf> {
    let Some(corpus) = cube_testkit::corpus() else { return Vec::new() };
    let paths = corpus.join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let traces: Vec<_> = paths.filter(|path| path.extension() != Some("md".as_ref())).collect();
    assert!(!traces.is_empty());
    traces
}

/// The output of a program that must succeed, unless it is not installed.
fn output_of(command: &mut Command) -> Option<String> {
    match command.output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            cube_testkit::lacks_tool(&format!("no {}", command.get_program().display()));
            None
        }
        output => {
            let output = output.unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Some(String::from_utf8_lossy(&output.stdout).into_owned())
        }
    }
}
