//! All that the program prints: where it goes, and how numbers, values and tables look.

mod column;
mod document;
mod escape;
pub(crate) mod json;
pub(crate) mod labels;
pub(crate) mod number;
mod progress;
mod table;
pub(crate) mod value;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub(crate) use document::DocumentOptions;
pub(crate) use escape::{printable, without_formula};
pub(crate) use progress::Progress;
pub(crate) use table::{Cell, Format, FormatOption, Heading, Table, indented};

use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// Fails if `output` is one of the reports that are read, also as a folder or inside a zip file.
pub(crate) fn spare_reports(output: &Path, reports: &[PathBuf]) -> Result<()> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    let read = |report| cuber::files::file_of(report).ok().and_then(|(file, _)| identity(&file));
    match identity(output) {
        Some(file) if reports.iter().any(|report| read(report) == Some(file)) => {
            Err(Error::in_file(output, "the output would replace a report that is being read"))
        }
        _ => Ok(()),
    }
}

/// Buffered output whose errors say where it was going.
///
/// On a terminal it shows control characters other than tab and newline as escapes.
pub(crate) struct Output {
    /// Hot loops append here directly, and call [`spill`](Self::spill) after each line.
    pub(crate) buffer: Vec<u8>,
    sink: Box<dyn Write>,
    name: String,
    is_terminal: bool,
    status: u8,
}

impl Output {
    pub(crate) fn stdout() -> Self {
        Self::new(io::stdout(), "standard output".to_owned())
    }

    /// Lets `print` fill a file that appears whole or not at all. A device or a pipe gets a stream.
    pub(crate) fn write_whole(
        path: &Path,
        print: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let fill = |file: File| {
            let mut out = Self::new(file, path.display().to_string());
            print(&mut out).and_then(|()| out.finish())
        };
        let blame = |error| Error::in_file(path, error);
        let mut printed = Ok(());
        let written = cubew::write_whole(path, |file| {
            printed = fill(file.try_clone()?);
            if printed.is_ok() { Ok(()) } else { Err(io::Error::from(io::ErrorKind::Other)) }
        });
        printed.and(written.map_err(blame))
    }

    fn new(sink: impl Write + IsTerminal + 'static, name: String) -> Self {
        let is_terminal = sink.is_terminal();
        Self { buffer: Vec::new(), sink: Box::new(sink), name, is_terminal, status: 0 }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Sets the exit status of a check. Call it before printing, so that a closed pipe keeps it.
    pub(crate) fn set_status(&mut self, status: u8) {
        self.status = status;
    }

    pub(crate) fn status(&self) -> u8 {
        self.status
    }

    /// Writes the buffer out if it is full.
    #[inline]
    pub(crate) fn spill(&mut self) -> io::Result<()> {
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Adds spaces until the text since `start`, a length of the buffer, is `width` bytes long.
    pub(crate) fn pad_from(&mut self, start: usize, width: usize) {
        self.buffer.resize(self.buffer.len().max(start + width), b' ');
    }

    /// Text in a column of `width` bytes, which is how the old tools count.
    pub(crate) fn push_left(&mut self, text: &str, width: usize) {
        let start = self.buffer.len();
        self.buffer.extend_from_slice(text.as_bytes());
        self.pad_from(start, width);
    }

    /// For the program's own text, whose colours may reach a terminal.
    pub(crate) fn write_trusted(&mut self, text: &str) -> io::Result<()> {
        self.flush()?;
        self.buffer.extend_from_slice(text.as_bytes());
        self.drain()
    }

    fn drain(&mut self) -> io::Result<()> {
        let written = self.sink.write_all(&self.buffer).and_then(|()| self.sink.flush());
        self.buffer.clear();
        written.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", self.name)))
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        Ok(self.flush()?)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.extend_from_slice(bytes);
        self.spill().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_terminal {
            let text = String::from_utf8_lossy(&self.buffer);
            self.buffer = escape::controls_except(&text, &['\n', '\t']).into_owned().into_bytes();
        }
        self.drain()
    }
}
