//! Finds what is not part of the repository, and says so when it is absent.

use std::env::var_os;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("tests/testkit has a root")
}

/// Prints why the running test does nothing, past the harness's capture of output.
pub fn say_skipped(reason: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).expect("stderr is open");
}

/// Skips a test that needs what `make test` sets up. Under `make test` it fails the test.
#[track_caller]
pub fn lacks_tool(reason: &str) {
    assert!(var_os("CUBE_HAS_TOOLS").is_none(), "{reason}");
    say_skipped(reason);
}

fn present(path: Option<PathBuf>, otherwise: &str) -> Option<PathBuf> {
    let path = path.filter(|path| path.exists());
    if path.is_none() {
        say_skipped(otherwise);
    }
    path
}

/// Fails the test if material that was promised is absent, so that no test is skipped by mistake.
fn required(path: PathBuf) -> PathBuf {
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// The folder of real reports and expected results: `CUBE_CORPUS`, or the one beside the repository.
pub fn corpus() -> Option<PathBuf> {
    if let Some(named) = var_os("CUBE_CORPUS") {
        return Some(required(named.into()));
    }
    let beside = repository().join("../shared/corpus");
    present(Some(beside), "no corpus of real reports; set CUBE_CORPUS")
}

/// A file that comes with the corpus, such as `spec/cubepl-cases.tsv`. It must exist if the corpus does.
pub fn beside_corpus(file: &str) -> Option<PathBuf> {
    Some(required(corpus()?.join("..").join(file)))
}

/// A small input that once showed a fault, such as `tasks/fib.cubex`. It must exist if the corpus does.
pub fn case(file: &str) -> Option<PathBuf> {
    beside_corpus(&format!("cases/{file}"))
}

/// Each file `expected/NAME<suffix>` of the corpus as name, report and expected text, by name.
pub fn corpus_reports(suffix: &str) -> Vec<(String, PathBuf, String)> {
    let Some(corpus) = corpus() else { return Vec::new() };
    let files = corpus.join("expected").read_dir().expect("the corpus has expected results");
    let mut found: Vec<_> = files
        .filter_map(|file| {
            let path = file.expect("the folder can be listed").path();
            let name = path.file_name()?.to_str()?.strip_suffix(suffix)?.to_owned();
            let stem = name.trim_end_matches("-unexpanded");
            let extension = if name.starts_with("cube3-") { "cube" } else { "cubex" };
            let report = corpus.join(format!("reports/{stem}.{extension}"));
            Some((name, report, std::fs::read_to_string(path).expect("expected results are text")))
        })
        .collect();
    assert!(!found.is_empty(), "the corpus has no *{suffix}");
    found.sort();
    found
}

/// A file of the original software, such as `cubelib/bin/cube_dump`, below `CUBE_ORIGINALS`.
pub fn original(file: &str) -> Option<PathBuf> {
    let path = var_os("CUBE_ORIGINALS").map(|root| Path::new(&root).join(file));
    present(path, &format!("no {file}; set CUBE_ORIGINALS"))
}

/// The prefix into which `make stage` has installed everything: `CUBE_PREFIX`.
pub fn installation() -> Option<PathBuf> {
    let prefix = var_os("CUBE_PREFIX").map(|prefix| required(prefix.into()));
    if prefix.is_none() {
        lacks_tool("nothing is installed; run `make test`");
    }
    prefix
}

/// The Python that has the packages of `tests/requirements.txt`: `CUBE_PYTHON`.
pub fn python() -> Option<std::process::Command> {
    let path = var_os("CUBE_PYTHON");
    if path.is_none() {
        lacks_tool("no Python with the packages for the tests; set CUBE_PYTHON");
    }
    path.map(std::process::Command::new)
}
