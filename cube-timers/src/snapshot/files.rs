//! Writes a snapshot in the format that a file's name asks for.

use std::io::{self, Write};
use std::path::Path;

use super::Snapshot;
use crate::files::{check_file_size, expand};
use crate::{Error, Result, invalid};

pub(crate) enum Format {
    Cube,
    Json,
    Text,
}

impl Format {
    pub(crate) fn is_standard_stream(path: &Path) -> bool {
        matches!(path.to_str(), Some("stdout" | "stderr"))
    }

    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cubex") => Ok(Self::Cube),
            Some("json") => Ok(Self::Json),
            Some("txt") => Ok(Self::Text),
            _ if cubew::is_stream(path) => Ok(Self::Text),
            _ => {
                let cause = "a report is stdout, stderr, or a file .cubex, .json or .txt";
                Err(invalid(cause).in_file(path))
            }
        }
    }
}

impl Snapshot {
    /// Writes a `.cubex`, `.json` or `.txt` file, or text to `stdout` or `stderr`.
    ///
    /// In the path, `%r` stands for the rank, `%p` for the process id and `%%` for `%`. An earlier
    /// file is replaced in one step, so there is always a whole one.
    ///
    /// No process replaces another's file. One rank of several adds `.RANK` before the suffix of a
    /// path that has no `%r`. If a living process has claimed the name, or the file was written by
    /// another since the measurement began, this one adds `.PID` and says so on stderr.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = match self.process {
            Some(process) if !Format::is_standard_stream(path.as_ref()) => {
                process.file_to_write(path.as_ref())
            }
            _ => expand(path.as_ref(), self.contents.rank),
        };
        let written = match path.to_str() {
            Some("stdout") => io::stdout().write_all(self.to_string().as_bytes()),
            Some("stderr") => io::stderr().write_all(self.to_string().as_bytes()),
            _ => match Format::of(&path)? {
                Format::Cube => return self.contents.write_cube(&path),
                Format::Json => replace(&path, &self.to_json()),
                Format::Text => replace(&path, &self.to_string()),
            },
        };
        written.map_err(|error| Error::from(error).in_file(path))
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    check_file_size(text.len() as u64)?;
    cubew::write_whole(path, |file| file.write_all(text.as_bytes()))
}
