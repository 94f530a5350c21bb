//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Lets `fill` write under a temporary name, so that `path` may be a file that is being read.
pub fn write_whole<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let earlier = fs::metadata(path).ok();
    let path = match &earlier {
        None => std::path::absolute(path)?,
        Some(earlier) if earlier.is_file() => {
            // A rename would replace even a file that its owner has made read-only.
            File::options().write(true).open(path)?;
            fs::canonicalize(path)?
        }
        Some(_) => return Err(io::Error::other("it exists and is not a regular file").into()),
    };
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    fill(file.as_file_mut())?;
    if let Some(earlier) = earlier {
        // Some file systems have no permissions, which is no reason to lose the work.
        let _ = file.as_file().set_permissions(earlier.permissions());
    }
    // Network file systems report a full disk no sooner than this.
    file.as_file().sync_data()?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
