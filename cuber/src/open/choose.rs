//! Picks the report that is meant by a folder or a zip file.

use std::path::{Path, PathBuf};

use super::not_a_report;
use crate::{Result, invalid};

const SUFFIXES: [&str; 4] = [".cubex", ".cubex.gz", ".cube", ".cube.gz"];
const LISTED: usize = 8;

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The only report among `files` or, if they share a folder, its `profile.cubex`.
pub(super) fn choose(mut files: Vec<PathBuf>) -> Result<PathBuf> {
    // Names that start with a dot include the `._` files in which macOS keeps metadata.
    files.retain(|file| {
        let name = name_of(file);
        !name.starts_with('.') && SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
    });
    files.sort();
    let Some(first) = files.first() else { return Err(not_a_report("it holds no .cubex file")) };
    let share_folder = files.iter().all(|file| file.parent() == first.parent());
    let profile = files.iter().find(|file| share_folder && name_of(file) == "profile.cubex");
    profile.or((files.len() == 1).then_some(first)).cloned().ok_or_else(|| {
        let names: Vec<_> = files.iter().take(LISTED).map(|file| file.to_string_lossy()).collect();
        let more = if files.len() > LISTED { ", …" } else { "" };
        let (count, names) = (files.len(), names.join(", "));
        invalid(format!("it holds {count} reports; add one to the path: {names}{more}"))
    })
}
