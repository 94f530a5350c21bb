//! Files and open reports that were handed over one by one: dropped on a page, or in a notebook.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cube_format::RangeReader;
use cuber::files::stem_or_zip as stem;
use cuber::{ByteSource, Error, ErrorKind, OpenOptions, Report, Result};

use super::{ANCHOR, ReadTrace, SMALL_TRACE_BYTES, Store, text_of, trace_part};
use crate::protocol::FileEntry;

/// A [`Store`] that only reads. Its clones share their contents, so it can grow while in use.
#[derive(Clone, Default)]
pub struct AddedFiles(Arc<Mutex<BTreeMap<String, Item>>>);

#[derive(Clone)]
enum Item {
    File(SharedBytes),
    Report(Arc<Report>),
    TraceOnDisk(PathBuf, cube_trace::OpenOptions),
}

#[derive(Clone)]
struct SharedBytes(Arc<dyn ByteSource>);

impl ByteSource for SharedBytes {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn has_quick_reads(&self) -> bool {
        self.0.has_quick_reads()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read_at(offset, buffer)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn not_here(path: &str) -> Error {
    Error::new(ErrorKind::Invalid, "it is not here; add it again").in_file(path)
}

impl Item {
    fn is_trace(&self, path: &str) -> bool {
        let path = Path::new(path);
        match self {
            Self::File(_) => cube_trace::is_trace_name(path) || cube_trace::is_archive_name(path),
            Self::Report(_) => false,
            Self::TraceOnDisk(..) => true,
        }
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::File(bytes) => bytes.size(),
            _ => 0,
        }
    }
}

impl AddedFiles {
    fn items(&self) -> MutexGuard<'_, BTreeMap<String, Item>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a report, a file that lies beside one, a file of a trace, or source code. `/` divides a path.
    pub fn add_file(&self, path: &str, bytes: impl ByteSource + 'static) {
        self.items().insert(path.to_owned(), Item::File(SharedBytes(Arc::new(bytes))));
    }

    /// Adds a report that is open already. The explorer keeps its ids.
    pub fn add_report(&self, path: &str, report: Arc<Report>) {
        self.items().insert(path.to_owned(), Item::Report(report));
    }

    /// Gives the report at `path` a trace, which is read from disk when the page asks for it.
    pub fn add_trace(&self, path: &str, file: &Path, options: cube_trace::OpenOptions) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let trace = Item::TraceOnDisk(file.to_owned(), options);
        self.items().insert(Self::companion_path(path, &name), trace);
    }

    /// Gives the report at `path` the companions of a file on disk, such as its `scorep.cfg`.
    /// Its trace is one of them, unless it has been given another.
    #[cfg(feature = "server")]
    pub fn add_companions(&self, path: &str, file: &Path) -> Result<()> {
        let folders = super::Folders::new(&[file.to_owned()])?;
        for (name, text) in folders.companions(&folders.first().unwrap_or_default())? {
            self.add_file(&Self::companion_path(path, name), text);
        }
        let anchor = file.with_file_name(ANCHOR);
        if anchor.is_file() && self.trace_of(Some(path)).is_none() {
            self.add_trace(path, &anchor, cube_trace::OpenOptions::new());
        }
        Ok(())
    }

    /// Where a file goes that belongs to one report, and not to all in its folder.
    pub(crate) fn companion_path(report: &str, name: &str) -> String {
        format!("{report}/{name}")
    }

    fn text(&self, path: &str) -> Result<Option<String>> {
        let Some(Item::File(bytes)) = self.items().get(path).cloned() else { return Ok(None) };
        let text = text_of(RangeReader::new(&bytes, 0..bytes.size()));
        text.map(Some).map_err(|error| error.in_file(path))
    }
}

impl cube_trace::Files for AddedFiles {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        self.open_at(path, 0)
    }

    fn open_at(&self, path: &Path, offset: u64) -> Result<Box<dyn Read + '_>> {
        let Some(Item::File(bytes)) = self.items().get(&*path.to_string_lossy()).cloned() else {
            return Err(io::Error::from(io::ErrorKind::NotFound).into());
        };
        Ok(Box::new(Tail { bytes, offset }))
    }
}

/// A file from some byte on.
struct Tail {
    bytes: SharedBytes,
    offset: u64,
}

impl Read for Tail {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = RangeReader::new(&self.bytes, self.offset..self.bytes.size()).read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Store for AddedFiles {
    /// All reports and traces, in whatever folder.
    fn list(&self, _folder: &str) -> Result<Vec<FileEntry>> {
        let entry = |(path, item): (&String, &Item)| match item {
            _ if file_name(path).starts_with("._") => None,
            Item::File(_) if stem(path).is_none() && !item.is_trace(path) => None,
            _ => Some(FileEntry {
                is_trace: item.is_trace(path),
                ..FileEntry::report(path, path, item.bytes())
            }),
        };
        Ok(self.items().iter().filter_map(entry).collect())
    }

    fn open(&self, path: &str, options: OpenOptions) -> Result<Report> {
        let item = self.items().get(path).cloned();
        match item {
            Some(Item::File(bytes)) => options.open_bytes(path, bytes),
            Some(Item::Report(report)) => Ok(report.view(options)),
            _ => Err(not_here(path)),
        }
    }

    /// An open report stays in the view that its owner chose, whose ids another would change.
    fn report(&self, path: &str) -> Result<Arc<Report>> {
        if let Some(Item::Report(report)) = self.items().get(path) {
            return Ok(report.clone());
        }
        self.open(path, OpenOptions::new()).map(Arc::new)
    }

    fn read_trace(&self, path: &str, read: ReadTrace<'_>) -> Result<()> {
        let item = self.items().get(path).cloned();
        match item {
            Some(Item::File(_)) => read(cube_trace::OpenOptions::new().reader_in(self, path)?),
            Some(Item::TraceOnDisk(file, options)) => read(options.reader(file)?),
            _ => Err(not_here(path)),
        }
    }

    fn trace_of(&self, report: Option<&str>) -> Option<(String, bool)> {
        let items = self.items();
        let traces = items.iter().filter(|(path, item)| item.is_trace(path));
        let mut traces = traces.map(|(path, _)| path.as_str());
        let trace = match report {
            None => traces.next()?,
            Some(report) if traces.clone().any(|it| it == trace_part::split(report).0) => report,
            Some(report) => {
                let folder = report.strip_suffix(file_name(report))?;
                let own = traces.clone().find(|it| it.starts_with(&format!("{report}/")));
                own.or_else(|| traces.find(|it| it.strip_prefix(folder) == Some(ANCHOR)))?
            }
        };
        let is_small = match items.get(trace) {
            // Its size is not known without a look at all its files.
            Some(Item::TraceOnDisk(..)) => false,
            _ => {
                let stem = trace.rsplit_once('.').map_or(trace, |(stem, _)| stem);
                let files = items.iter().filter(|(path, _)| path.starts_with(stem));
                files.map(|(_, item)| item.bytes()).sum::<u64>() <= SMALL_TRACE_BYTES
            }
        };
        Some((trace.to_owned(), is_small))
    }

    fn read_beside(&self, path: &str, name: &str) -> Result<Option<String>> {
        if let Some(text) = self.text(&Self::companion_path(path, name))? {
            return Ok(Some(text));
        }
        let (folder, own) = path.split_at(path.len() - file_name(path).len());
        self.text(&format!("{folder}{}", name.replace('*', stem(own).unwrap_or(own))))
    }

    /// Sources have often moved since the build, so the one whose path ends most alike is taken.
    fn read_source(&self, file: &str) -> Result<Option<String>> {
        let likeness = |path: &str| {
            path.rsplit('/').zip(file.rsplit('/')).take_while(|(own, wanted)| own == wanted).count()
        };
        let best = self.items().keys().max_by_key(|path| likeness(path)).cloned();
        best.filter(|path| likeness(path) > 0).map_or(Ok(None), |path| self.text(&path))
    }
}

impl fmt::Debug for AddedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.items().keys()).finish()
    }
}
