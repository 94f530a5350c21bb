//! What the name of a file says, and which report is meant by a folder or a zip file.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Result, invalid, not_a_report};

/// What Score-P calls the report in an experiment folder.
pub const PROFILE: &str = "profile.cubex";
/// In the order in which they are tried for a name that has none.
const SUFFIXES: [&str; 4] = [".cubex", ".cube", ".cube.gz", ".cubex.gz"];
const LISTED: usize = 8;

fn strip_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// A name without its suffix, if that is a report's, in any letter case.
pub fn stem(name: &str) -> Option<&str> {
    SUFFIXES.iter().find_map(|suffix| strip_suffix(name, suffix))
}

/// Like [`stem`], and also for a zip file, which may hold a report.
pub fn stem_or_zip(name: &str) -> Option<&str> {
    stem(name).or_else(|| strip_suffix(name, ".zip"))
}

/// A path without the suffix of a report, if it has one.
pub fn without_suffix(path: &Path) -> PathBuf {
    let name = path.to_string_lossy();
    let suffix = stem(&name).map_or("", |stem| &name[stem.len()..]);
    // The path itself is shortened, since it need not be UTF-8.
    suffix.matches('.').fold(path.to_owned(), |path, _| path.with_extension(""))
}

/// Whether a path ends in `.cube` or `.cube.gz`.
pub fn is_cube3_name(path: &Path) -> bool {
    let name = path.to_string_lossy();
    strip_suffix(strip_suffix(&name, ".gz").unwrap_or(&name), ".cube").is_some()
}

/// Whether a file has the name of an experiment's report.
pub fn is_profile(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROFILE))
}

/// Whether a name starts with a dot, as those of unfinished reports and of macOS's metadata do.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether a file in a folder is expected to be a report.
pub(super) fn has_report_name(path: &Path) -> bool {
    path.file_name().is_some_and(|name| !is_hidden(name) && stem(&name.to_string_lossy()).is_some())
}

/// `name` if that is a file, or else the first file that has this name and a report's suffix.
pub fn with_suffix(name: &Path) -> PathBuf {
    let mut candidates = [""].into_iter().chain(SUFFIXES).map(|suffix| {
        let mut path = name.as_os_str().to_owned();
        path.push(suffix);
        PathBuf::from(path)
    });
    candidates.find(|path| path.is_file()).unwrap_or_else(|| name.to_owned())
}

/// The only report among `files` or, if they share a folder, its `profile.cubex`.
pub fn choose(mut files: Vec<PathBuf>) -> Result<PathBuf> {
    files.retain(|file| has_report_name(file));
    files.sort();
    let Some(first) = files.first() else { return Err(not_a_report("it holds no .cubex file")) };
    let share_folder = files.iter().all(|file| file.parent() == first.parent());
    let profile = files.iter().find(|file| share_folder && is_profile(file));
    profile.or((files.len() == 1).then_some(first)).cloned().ok_or_else(|| {
        let names: Vec<_> = files.iter().take(LISTED).map(|file| file.to_string_lossy()).collect();
        let more = if files.len() > LISTED { ", …" } else { "" };
        let (count, names) = (files.len(), names.join(", "));
        invalid(format!("it holds {count} reports; add one to the path: {names}{more}"))
    })
}

/// The file that is read to open `path`, and the rest of a path that leads into a zip file.
pub fn file_of(path: &Path) -> Result<(PathBuf, PathBuf)> {
    let outer = path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path);
    let inside = path.strip_prefix(outer).unwrap_or(Path::new("")).to_owned();
    let mut file = outer.to_owned();
    if file.is_dir() {
        let names = file.read_dir()?.map(|entry| Ok(entry?.file_name().into()));
        let names: Vec<PathBuf> = names.collect::<io::Result<_>>()?;
        let is_run = |name: &&PathBuf| file.join(name).join("profile.cubex").is_file();
        if !names.iter().any(|name| has_report_name(name))
            && let Some(run) = names.iter().filter(is_run).min()
        {
            let run = run.display();
            return Err(not_a_report(&format!("it is a folder of runs; name one, such as {run}")));
        }
        file.push(choose(names)?);
    }
    Ok((file, inside))
}

#[test]
fn suffixes_count_in_any_letter_case() {
    for (name, stem) in [("a.b.CUBEX", "a.b"), ("é.cube.gz", "é"), ("a.gz", "a.gz"), ("ééé", "ééé")]
    {
        assert_eq!(without_suffix(Path::new(name)), Path::new(stem));
    }
    let names = ["a.cube", "a.CUBE.gz", "a.cubex", "a.cubex.gz"];
    assert_eq!(names.map(|name| is_cube3_name(name.as_ref())), [true, true, false, false]);
}
