//! Local copies of the pages that a report's mirrors hold.

use std::path::PathBuf;

use crate::store::within;

/// What the address of such a page starts with.
pub(super) const ROUTE: &str = "manuals/";
/// No scripts, since they could put questions to the server.
const SUFFIXES: [&str; 6] = [".html", ".css", ".png", ".jpg", ".gif", ".svg"];

/// The file of a page in the first folder that has it. The folders must be real paths.
pub(super) fn find(folders: &[PathBuf], page: &str) -> Option<PathBuf> {
    let name =
        page.split('#').next().filter(|name| SUFFIXES.iter().any(|it| name.ends_with(it)))?;
    folders.iter().find_map(|folder| within(folder, &folder.join(name)).filter(|it| it.is_file()))
}
