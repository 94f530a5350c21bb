//! Which file is a report: the suffixes, the report that a folder means, and the search for runs.
//!
//! Names only decide where to look. What a file holds is told from its content when it is opened.

mod bytes;
mod names;
mod search;

pub use bytes::FileBytes;
pub use names::{
    PROFILE, choose, file_of, is_cube3_name, is_hidden, is_profile, stem, stem_or_zip, with_suffix,
    without_suffix,
};
pub use search::{Candidate, candidates, run_name};

/// The content of a text file. Errors name the file.
pub fn read_text(path: &std::path::Path) -> crate::Result<String> {
    let file = std::fs::File::open(path).map_err(crate::Error::from);
    file.and_then(cube_format::text::read).map_err(|error| error.in_file(path))
}
