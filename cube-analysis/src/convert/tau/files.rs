//! Finds the files `profile.NODE.CONTEXT.THREAD` of a TAU measurement.

use std::path::{Path, PathBuf};

use cuber::{Error, Result};

/// A measurement of several metrics has such a folder for each.
const METRIC_FOLDER: &str = "MULTI__";

/// Node, context and thread.
pub(super) type Place = [i64; 3];

fn place(path: &Path) -> Option<Place> {
    let numbers = path.file_name()?.to_str()?.strip_prefix("profile.")?.split('.');
    numbers.map(|number| number.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn is_metric_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(METRIC_FOLDER))
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.map_err(|error| Error::from(error).in_file(folder))
}

/// One of the files stands for the folder that holds them all.
pub(super) fn folder_of(path: &Path) -> &Path {
    match path.parent().filter(|_| place(path).is_some() && path.is_file()) {
        Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
        Some(folder) => folder,
        None => path,
    }
}

/// Whether a folder directly holds TAU's `profile.*` files or its `MULTI__*` folders, or the path
/// is one of those files.
pub fn is_tau_folder(path: impl AsRef<Path>) -> bool {
    list(folder_of(path.as_ref())).is_ok_and(|paths| holds_measurement(&paths))
}

fn holds_measurement(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| place(path).is_some() || is_metric_folder(path))
}

/// The profiles in `top`, or else below it, sorted by place.
pub(super) fn find(top: &Path) -> Result<Vec<(Place, PathBuf)>> {
    let mut folders = vec![top.to_owned()];
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        let paths = list(&folder)?;
        let is_measurement = holds_measurement(&paths);
        let is_leaf = is_metric_folder(&folder);
        for path in paths {
            let is_wanted =
                if is_measurement { is_metric_folder(&path) } else { !path.is_symlink() };
            match place(&path) {
                Some(place) => files.push((place, path)),
                None if is_wanted && !is_leaf && path.is_dir() => folders.push(path),
                None => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The first node below the last that has no file. TAU numbers them from 0.
pub(super) fn missing_rank(files: &[(Place, PathBuf)]) -> Option<i64> {
    let ranks = files.chunk_by(|a, b| a.0[0] == b.0[0]).map(|same| same[0].0[0]);
    ranks.filter(|&rank| rank >= 0).zip(0..).find(|(rank, due)| rank != due).map(|(_, due)| due)
}

#[test]
fn a_gap_among_the_ranks_is_found() {
    let missing = |ranks: &[i64]| {
        missing_rank(&Vec::from_iter(ranks.iter().map(|&rank| ([rank, 0, 0], PathBuf::new()))))
    };
    assert_eq!([missing(&[0, 0, 1]), missing(&[0, 2, 3]), missing(&[1])], [None, Some(1), Some(0)]);
}
