//! Our dump of Pajé traces beside that of PajeNG's `pj_dump`.

use std::path::Path;
use std::process::Command;

use cube_trace::{Dump, Flaw, OpenOptions, Trace};

use crate::{SAMPLE, corpus_traces, dump_with, output_of, read_paje};

/// A line's fields, apart from those that `pj_dump` prints with too few digits, and then those.
fn split(line: &str) -> (Vec<&str>, Vec<f64>) {
    let mut fields: Vec<_> = line.split(", ").collect();
    let inexact = match fields[0] {
        "Container" => 3..6,
        "Variable" => 6..7,
        _ => 0..0,
    };
    let numbers = fields.drain(inexact).map(|field| field.parse().unwrap()).collect();
    (fields, numbers)
}

fn sorted(dump: &str) -> Vec<(Vec<&str>, Vec<f64>)> {
    let mut lines: Vec<_> = dump.lines().map(split).collect();
    lines.sort_by(|a, b| a.partial_cmp(b).unwrap());
    lines
}

fn assert_like_pj_dump(path: &Path, layout: Dump, flags: &[&str]) {
    let Some(theirs) = output_of(Command::new("pj_dump").args(flags).arg(path)) else { return };
    let ours = dump_with(layout, &Trace::open(path).unwrap());
    let (ours, theirs) = (sorted(&ours), sorted(&theirs));
    for (ours, theirs) in ours.iter().zip(&theirs) {
        // Six digits for containers, and 32-bit floats for variables.
        let tolerance = if ours.0[0] == "Container" { 5e-6 } else { 2e-7 };
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs() + 1e-6;
        let agree = ours.0 == theirs.0 && ours.1.iter().zip(&theirs.1).all(is_close);
        assert!(agree, "{} {flags:?}:\n{ours:?}\n{theirs:?}", path.display());
    }
    assert_eq!(ours.len(), theirs.len(), "{}", path.display());
}

#[test]
fn the_dump_equals_that_of_pj_dump() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/sample.paje");
    let traces = corpus_traces("paje").into_iter().chain([sample]);
    let folder = tempfile::tempdir().unwrap();
    for mut path in traces.filter(|path| !path.ends_with("native_paje.trace")) {
        // In a trace without duration, `pj_dump` loses all links of a type but the first.
        if path.ends_with("simgrid-fg126.trace") {
            assert_eq!(crate::lines(&Trace::open(&path).unwrap(), "Link").len(), 6);
            let one_second_long = std::fs::read_to_string(&path).unwrap() + "8 1 2 1 5\n";
            path = folder.path().join("longer.trace");
            std::fs::write(&path, one_second_long).unwrap();
        }
        assert_like_pj_dump(&path, Dump::new(), &[]);
        assert_like_pj_dump(&path, Dump::new().decimals(9).extra_fields(true), &["-u", "-l", "9"]);
    }
}

#[test]
fn a_trace_that_pj_dump_refuses_loads_with_warnings() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let path = corpus.join("paje/native_paje.trace");
    let trace = Trace::open(&path).unwrap();
    let backwards = trace.warnings().iter().find(|it| it.flaw == Flaw::TimeRunsBackwards);
    assert_eq!(backwards.unwrap().line, Some(1936));
    assert_eq!(crate::lines(&trace, "State").len(), 66, "one for each set and push in the file");
    assert!(OpenOptions::new().strict(true).open(&path).is_err());
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let real = corpus_traces("paje").into_iter().map(|path| std::fs::read_to_string(path).unwrap());
    for text in real.chain([SAMPLE.into()]) {
        let result = |text: &str| {
            let trace = read_paje(text).unwrap();
            (dump_with(Dump::new().extra_fields(true), &trace), crate::warnings(&trace))
        };
        let (expected, crlf) = (result(&text), text.replace('\n', "\r\n"));
        for variant in [format!("\u{feff}{text}"), format!("\u{feff}{crlf}"), crlf] {
            assert!(result(&variant) == expected);
        }
    }
}

#[test]
fn a_line_that_repeats_follows_the_definitions_since() {
    let header = "%EventDef PajeDefineEntityValue 20\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n";
    let text = format!("{header}{SAMPLE}8 11 b M m\n8 12 b M m\n20 m M Mark\n8 13 b M m\n");
    let expected = ["Worker, Mark, 11, m", "Worker, Mark, 12, m", "Worker, Mark, 13, Mark"];
    assert_eq!(crate::lines(&read_paje(text.clone()).unwrap(), "Event")[1..], expected);
    let error = read_paje(text + "8 14x b M m\n").unwrap_err();
    assert!(error.to_string().ends_with("the time `14x` is not a number"), "{error}");
}
