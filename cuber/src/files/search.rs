//! Finds the files that may be runs, and names them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use hashbrown::HashSet;

use super::names::{has_report_name, is_cube3_name, is_hidden, is_profile, stem};
use crate::{Error, ErrorKind, Result};

/// A file that may be a report.
#[derive(Debug)]
pub struct Candidate {
    /// Where it is.
    pub path: PathBuf,
    /// The end of the path, which tells it from the others that the same argument led to.
    pub short: PathBuf,
    is_in_folder: bool,
}

impl Candidate {
    /// Whether a file that failed to open just lies among the runs, and is not a damaged one.
    ///
    /// A `.cubex` that is empty or full of zeros is what a crashed run leaves. Programs in
    /// chemistry call their files `.cube` too, so one of those is a run unless it holds other data.
    pub fn is_stray(&self, error: &Error) -> bool {
        let is_foreign = || {
            let has_content = self.path.metadata().is_ok_and(|file| file.len() > 0);
            is_cube3_name(&self.path) && error.kind() == ErrorKind::NotAReport && has_content
        };
        self.is_in_folder && (!has_report_name(&self.path) || is_foreign())
    }
}

/// The file itself, or all files at or below a folder. Of an experiment, only its profile counts.
///
/// `skipped` is told what is left out, and why.
pub fn candidates(given: &Path, skipped: &mut impl FnMut(&Path, &str)) -> Result<Vec<Candidate>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    if !given.is_dir() {
        let (path, short) = (given.to_owned(), last_part(given));
        return Ok(vec![Candidate { path, short, is_in_folder: false }]);
    }
    let mut folders = vec![(given.to_owned(), false)];
    while let Some((folder, is_in_experiment)) = folders.pop() {
        let blame = |error| Error::from(error).in_file(&folder);
        // Links such as `latest` must neither count a run twice nor lead in a circle.
        if !seen.insert(folder.canonicalize().map_err(blame)?) {
            skipped(&folder, "it leads to a folder that was searched already");
            continue;
        }
        let entries = match fs::read_dir(&folder) {
            Err(error) if folder != given && (is_in_experiment || belongs_to_system(&folder)) => {
                skipped(&folder, &error.to_string());
                continue;
            }
            entries => entries.map_err(blame)?.map(|entry| Ok(entry?.path())),
        };
        let mut paths = entries.collect::<io::Result<Vec<_>>>().map_err(blame)?;
        paths.sort_by_cached_key(|path| std::cmp::Reverse((path.is_symlink(), path.clone())));
        let is_experiment = paths.iter().any(|path| is_profile(path));
        let is_quiet = is_experiment || is_in_experiment;
        for path in paths {
            if path.is_dir() {
                folders.push((path, is_quiet));
            } else if is_quiet && !has_report_name(&path) {
                // Logs, settings and traces belong to an experiment.
            } else if is_experiment && !is_profile(&path) {
                skipped(&path, "the profile stands for its folder");
            } else if path.file_name().is_some_and(is_hidden) {
                skipped(&path, "it is hidden");
            } else if let Err(error) = path.metadata()
                && has_report_name(&path)
            {
                return Err(Error::from(error).in_file(path));
            } else if !path.is_file() {
                skipped(&path, "not a Cube report: it is no regular file");
            } else {
                let inside = path.strip_prefix(given).unwrap_or(&path);
                let is_own = is_experiment && folder == given;
                let short = if is_own { last_part(&path) } else { inside.to_owned() };
                found.push(Candidate { path, short, is_in_folder: true });
            }
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

/// Such a folder is often closed to users. Any other that cannot be read may hide a run.
fn belongs_to_system(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name == "lost+found" || is_hidden(name))
}

/// The file's name or, of a profile, its folder's.
fn last_part(path: &Path) -> PathBuf {
    let parent = path.parent().filter(|_| is_profile(path));
    let folder = parent.map(|folder| match folder.file_name() {
        Some(_) => folder.to_owned(),
        None => folder.join(".").canonicalize().unwrap_or_default(),
    });
    let name = folder.as_deref().and_then(Path::file_name).or(path.file_name());
    name.map_or(path, Path::new).to_owned()
}

/// The path without a report's suffix or, of a profile, its folder.
pub fn run_name(path: &Path) -> String {
    match path.parent().filter(|folder| is_profile(path) && *folder != Path::new("")) {
        Some(folder) => folder.to_string_lossy().into_owned(),
        None => {
            let name = path.to_string_lossy();
            stem(&name).unwrap_or(&name).to_owned()
        }
    }
}
