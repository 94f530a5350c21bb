//! Pajé, OTF2 and TAU.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::Path;

use cube_testkit::otf2::Archive;
use cube_testkit::otf2::scenes::SCENES;
use cube_trace::{
    Dump, Files, OpenOptions, Profiler, Result, Summary, Trace, TraceReader, write_chrome_json,
};

use crate::bundle::{self, Bundle};

struct Memory(Bundle);

impl Files for Memory {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        let file = self.0.get(&*path.to_string_lossy());
        Ok(Box::new(file.ok_or(io::Error::from(io::ErrorKind::NotFound))?.as_slice()))
    }
}

/// Makes one of the passes over the trace, which its size picks, since each reads all of it.
fn analyse(files: Bundle, name: &str) -> Result<()> {
    let choice = files.values().map(Vec::len).sum::<usize>() % 4;
    let files = Memory(files);
    let reader = OpenOptions::new().reader_in(&files, name)?.threads(NonZeroUsize::MIN);
    let outcome = match choice {
        0 => reader.chrome_json().and_then(|json| Ok(json.write(&mut io::sink())??)),
        1 => match reader.profile() {
            Ok(profile) => return crate::reports::read(&profile.report),
            // A trace without states has no profile.
            Err(_) => reader.summary().map(drop),
        },
        2 => reader.summary().and_then(|summary| load_part(reader, &summary)),
        _ => match reader.load() {
            Ok(trace) => return use_trace(&trace, name),
            Err(error) => Err(error),
        },
    };
    outcome.inspect_err(|error| assert!(error.file().is_some(), "{error}"))
}

/// The second half of the time, on the first ranks.
fn load_part(mut reader: TraceReader<'_>, summary: &Summary) -> Result<()> {
    if let Some(&first) = summary.ranks.first() {
        reader = reader.ranks([first..=first.saturating_add(1)]);
    }
    // The first ranks may end before the middle.
    if let Ok(part) = reader.range(Some(summary.start.midpoint(summary.end)), None)?.load() {
        drop(use_trace(&part, "part"));
    }
    Ok(())
}

fn use_trace(trace: &Trace, name: &str) -> Result<()> {
    Dump::new().extra_fields(true).write(trace, &mut io::sink())?;
    write_chrome_json(trace, &mut io::sink())?;
    let middle = trace.start().midpoint(trace.end());
    let Ok(profiler) = Profiler::new(trace) else { return Ok(()) };
    crate::reports::read(&profiler.report(trace, name, middle..trace.end()))
}

pub(crate) fn paje(input: &[u8]) -> Result<()> {
    analyse([("run.paje".to_owned(), input.to_vec())].into(), "run.paje")
}

pub(crate) fn paje_seeds() -> Vec<Vec<u8>> {
    vec![
        include_bytes!("../../../cube-trace/tests/formats/sample.paje").into(),
        include_bytes!("../../stored/0.1/timers.paje").into(),
    ]
}

pub(crate) fn otf2(input: &[u8]) -> Result<()> {
    analyse(bundle::split(input), "run.otf2")
}

pub(crate) fn otf2_seeds() -> Vec<Vec<u8>> {
    let seed = |(at, scene): (usize, fn(&mut Archive))| {
        let mut archive = Archive::new(at % 3 == 2);
        scene(&mut archive);
        let files = archive.files().into_iter();
        bundle::join(&files.map(|(path, bytes)| (path.display().to_string(), bytes)).collect())
    };
    SCENES.into_iter().enumerate().map(seed).collect()
}

pub(crate) fn tau(input: &[u8]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("profile.0.0.0"), input)?;
    crate::reports::read(&cube_analysis::convert::read_tau(folder.path())?.report)
}

pub(crate) fn tau_seeds() -> Vec<Vec<u8>> {
    let text = r#"7 templated_functions_MULTI_TIME
# Name Calls Subrs Excl Incl ProfileCalls # <metadata></metadata>
"main [{a.c} {1,1}-{9,1}]  " 1 3 1000 9000 0 GROUP="TAU_DEFAULT"
"step [THROTTLED]" 3 3 2000 8000 0 GROUP="TAU_DISABLE"
"MPI_Send()  " 3 0 6E3 6E3 0 GROUP="MPI"
"main [{a.c} {1,1}-{9,1}]   => step" 3 3 2000 8000 0 GROUP="TAU_CALLPATH"
"step => MPI_Send()  " 3 0 6E3 6E3 0 GROUP="TAU_CALLPATH|MPI"
"MPI_Send() [ <size> = <8> ]" 3 0 6E3 6E3 0 GROUP="TAU_PARAM|MPI"
"step => MPI_Send() => [CONTEXT] MPI_Send() => [UNWIND] a.c.3 [@] g [{b.c} {2}] => [SAMPLE] f [{a.c} {3}]" 2 0 7000 7000 0 GROUP="TAU_UNWIND|TAU_CALLPATH"
0 aggregates
1 userevents
# eventname numevents max min mean sumsqr
"Message size" 3 8 8 8 192
"#;
    vec![text.into()]
}
