//! Pajé and OTF2.

use std::io::{self, Read};
use std::path::Path;

use cube_testkit::otf2::Archive;
use cube_testkit::otf2::scenes::SCENES;
use cube_trace::{Dump, Files, OpenOptions, Profiler, Result, write_chrome_json};

use crate::bundle::{self, Bundle};

struct Memory(Bundle);

impl Files for Memory {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        let file = self.0.get(&*path.to_string_lossy());
        Ok(Box::new(file.ok_or(io::Error::from(io::ErrorKind::NotFound))?.as_slice()))
    }
}

fn analyse(files: Bundle, name: &str) -> Result<()> {
    let trace = OpenOptions::new().open_in(&Memory(files), name);
    let trace = trace.inspect_err(|error| assert!(error.file().is_some(), "{error}"))?;
    Dump::new().extra_fields(true).write(&trace, &mut io::sink())?;
    write_chrome_json(&trace, &mut io::sink())?;
    let middle = trace.start().midpoint(trace.end());
    // A trace without states has no profile.
    let Ok(profiler) = Profiler::new(&trace) else { return Ok(()) };
    crate::reports::read(&profiler.report(&trace, name, middle..trace.end()))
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
