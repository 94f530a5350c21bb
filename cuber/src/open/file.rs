//! From a path to the bytes behind it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Input, into_memory};
use crate::files::{FileBytes, file_of};
use crate::{Error, Result};

/// Opens the file that `path` means. The second result is the rest of a path into a zip file.
pub(super) fn open(path: &Path) -> Result<(Input, PathBuf)> {
    let (path, inside) = file_of(path)?;
    let file = File::open(&path).map_err(|error| Error::from(error).in_file(&path))?;
    let bytes = if file.metadata()?.is_file() {
        Arc::new(FileBytes::new(file, &path)?)
    } else {
        into_memory(file)?
    };
    Ok((Input { path, bytes }, inside))
}
