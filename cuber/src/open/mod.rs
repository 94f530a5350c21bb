//! From a path or bytes to a [`Report`]. The content decides the format, never the name.

mod file;
mod options;
#[cfg(feature = "zip")]
mod zip;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_format::container::{self, Archive};
use cube_format::{Gunzip, RangeReader, anchor, limits};

pub use options::OpenOptions;

use crate::sources::{StoredRows, TextRows};
use crate::{ByteSource, ErrorKind, Report, Result, damaged, not_a_report, parallel};

/// A gzipped report in a zip file is as deep as wrapping goes.
const MAX_WRAPPERS: usize = 2;

/// Bytes that may hold a report, and what to call them.
struct Input {
    path: PathBuf,
    bytes: Arc<dyn ByteSource>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Archive,
    Gzip,
    Zip,
    Xml,
}

fn start_of(reader: impl Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(container::BLOCK).read_to_end(&mut start)?;
    Ok(start)
}

fn format_of(start: &[u8]) -> Result<Format> {
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    match start {
        [] => Err(not_a_report("the file is empty")),
        _ if container::is_archive(start) => Ok(Format::Archive),
        _ if start.starts_with(&Gunzip::MAGIC) => Ok(Format::Gzip),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Ok(Format::Zip),
        [0, 5, 0x16, 7, ..] => Err(not_a_report("it is an AppleDouble file of macOS metadata")),
        _ if text.starts_with(b"%EventDef") || start.get(2..6) == Some(b"OTF2") => {
            Err(not_a_report("it is a trace, which `cube view` and `cube trace` read"))
        }
        _ if text.starts_with(b"<") => Ok(Format::Xml),
        _ if start.len() < container::BLOCK as usize => {
            Err(not_a_report("it is too short for a tar archive, and may be cut off"))
        }
        _ => Err(not_a_report("it is neither a tar archive nor XML")),
    }
}

/// Reads a stream that cannot be read at random, once its start looks right.
fn into_memory(mut reader: impl Read) -> Result<Arc<dyn ByteSource>> {
    let mut bytes = start_of(&mut reader)?;
    format_of(&bytes)?;
    reader.take(limits::UNPACKED_BYTES).read_to_end(&mut bytes)?;
    check_unpacked_size(bytes.len() as u64)?;
    Ok(Arc::new(bytes))
}

fn check_unpacked_size(size: u64) -> Result<()> {
    limits::check(size, limits::UNPACKED_BYTES, "bytes in memory; unpack the report into a file")
}

impl Input {
    fn reader(&self) -> RangeReader<'_> {
        RangeReader::new(&*self.bytes, 0..self.bytes.size())
    }

    /// Takes off gzip and zip. `inside` is the part of the path that leads into a zip file.
    fn unwrap(&mut self, inside: &Path) -> Result<Format> {
        for depth in 0..=MAX_WRAPPERS {
            match format_of(&start_of(self.reader())?)? {
                #[cfg(feature = "zip")]
                Format::Zip if depth == 0 => zip::enter(self, inside)?,
                Format::Zip => return Err(not_a_report("it is a zip file that cannot be entered")),
                _ if depth == 0 && inside != Path::new("") => {
                    return Err(not_a_report("it is not a zip file, so it has no files inside"));
                }
                Format::Gzip => match format_of(&start_of(Gunzip::new(self.reader()))?)? {
                    Format::Xml => return Ok(Format::Xml),
                    _ => self.bytes = into_memory(Gunzip::new(self.reader()))?,
                },
                format => return Ok(format),
            }
        }
        Err(not_a_report("it is compressed several times over"))
    }

    fn read_archive(&self) -> Result<Report> {
        let Archive { members, warnings, .. } = Archive::scan(&*self.bytes)?;
        let member = members.get(anchor::MEMBER_NAME);
        let member =
            member.ok_or_else(|| match members.keys().find(|name| name.ends_with(".cubex")) {
                Some(name) => {
                    not_a_report(&format!("it is a tar archive that holds {name}; unpack it"))
                }
                None => damaged("the archive has no anchor.xml"),
            })?;
        let anchor = anchor::read(RangeReader::new(&*self.bytes, member.range.clone()));
        let mut anchor = anchor.map_err(|error| error.context(anchor::MEMBER_NAME))?;
        anchor.warnings.extend(warnings);
        let rows = StoredRows::new(self.bytes.clone(), &members, &mut anchor);
        let members = members.into_iter();
        Ok(Report {
            version: anchor.version,
            warnings: anchor.warnings,
            members: members
                .map(|(name, member)| (name, (self.bytes.clone(), member.range)))
                .collect(),
            ..Report::unprepared(&self.path, anchor.definitions, rows)
        })
    }

    fn read_xml(&self) -> Result<Report> {
        let anchor = anchor::read(self.reader()).map_err(|error| match error.kind() {
            ErrorKind::NotAReport => error.context("not a Cube report"),
            _ => error,
        })?;
        if anchor.rows.is_empty() && !anchor.version.starts_with('3') {
            return Err(not_a_report("it is an anchor without its data; open the .cubex file"));
        }
        let report = Report::unprepared(&self.path, anchor.definitions, TextRows::new(anchor.rows));
        Ok(Report { version: anchor.version, warnings: anchor.warnings, ..report })
    }
}

impl OpenOptions {
    /// Opens a `.cubex` or CUBE3 file, gzipped or not.
    ///
    /// Of a folder or a zip file it opens `profile.cubex`, or else the only report. The path may
    /// go on inside a zip file, as in `runs.zip/run2/profile.cubex`.
    ///
    /// ```
    /// use cuber::OpenOptions;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = cube_testkit::sample(folder.path());
    /// let report = OpenOptions::new().as_stored().open(path)?;
    /// assert_eq!(report.definitions().locations().len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Io`](crate::ErrorKind::Io) if the file is missing or cannot be read.
    /// - [`NotAReport`](crate::ErrorKind::NotAReport) for any other kind of file.
    /// - [`Syntax`](crate::ErrorKind::Syntax) or [`Damaged`](crate::ErrorKind::Damaged) if it is
    ///   malformed or cut off.
    /// - [`Limit`](crate::ErrorKind::Limit) if it is too large.
    ///
    /// A folder with several reports and no `profile.cubex` is an error that lists them.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Report> {
        let path = path.as_ref();
        let (input, inside) = file::open(path).map_err(|error| error.in_file(path))?;
        self.read(input, &inside)
    }

    /// Opens several reports at once, or fails with the error of the first that cannot be opened.
    pub fn open_all(self, paths: &[impl AsRef<Path> + Sync]) -> Result<Vec<Report>> {
        parallel::map(self.threads.unwrap_or_else(parallel::default_threads), paths, |path| {
            self.open(path)
        })
    }

    /// Opens a report that is in memory or behind any other [`ByteSource`]. Errors call it `name`.
    pub fn open_bytes(
        self,
        name: impl AsRef<Path>,
        bytes: impl ByteSource + 'static,
    ) -> Result<Report> {
        self.read(Input { path: name.as_ref().to_owned(), bytes: Arc::new(bytes) }, Path::new(""))
    }

    fn read(self, mut input: Input, inside: &Path) -> Result<Report> {
        let report = input.unwrap(inside).and_then(|format| match format {
            Format::Archive => input.read_archive(),
            _ => input.read_xml(),
        });
        let mut report = report.map_err(|error| error.in_file(input.path))?;
        report.view.is_file = true;
        Ok(report.arranged(self))
    }
}
