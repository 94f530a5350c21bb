//! Files and open reports that were handed over one by one: dropped on a page, or in a notebook.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use cube_format::RangeReader;
use cuber::{ByteSource, Error, ErrorKind, OpenOptions, Report, Result};

use crate::cache::lock;
use crate::store::{stem, text_of};
use crate::{Entry, Store};

/// A [`Store`] that only reads. Its clones share their contents, so it can grow while in use.
#[derive(Clone, Default)]
pub struct Shelf(Arc<Mutex<BTreeMap<String, Item>>>);

#[derive(Clone)]
enum Item {
    File(SharedBytes),
    Report(Arc<Report>),
}

#[derive(Clone)]
struct SharedBytes(Arc<dyn ByteSource>);

impl ByteSource for SharedBytes {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read_at(offset, buffer)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Shelf {
    /// Adds a report, a file that lies beside one, or a source file. `/` divides a path.
    pub fn add_file(&self, path: &str, bytes: impl ByteSource + 'static) {
        lock(&self.0).insert(path.to_owned(), Item::File(SharedBytes(Arc::new(bytes))));
    }

    /// Adds a report that is open already. The explorer keeps its ids.
    pub fn add_report(&self, path: &str, report: Arc<Report>) {
        lock(&self.0).insert(path.to_owned(), Item::Report(report));
    }

    /// Gives the report at `path` the companions of a file on disk, such as its `scorep.cfg`.
    #[cfg(feature = "server")]
    pub fn add_companions(&self, path: &str, file: &std::path::Path) -> Result<()> {
        let folders = crate::Folders::new(&[file.to_owned()])?;
        for (name, text) in folders.companions(&folders.first().unwrap_or_default())? {
            self.add_file(&Self::companion_path(path, name), text);
        }
        Ok(())
    }

    /// Where a file goes that belongs to one report, and not to all in its folder.
    pub(crate) fn companion_path(report: &str, name: &str) -> String {
        format!("{report}/{name}")
    }

    fn text(&self, path: &str) -> Result<Option<String>> {
        let Some(Item::File(bytes)) = lock(&self.0).get(path).cloned() else { return Ok(None) };
        let text = text_of(RangeReader::new(&bytes, 0..bytes.size()));
        text.map(Some).map_err(|error| error.in_file(path))
    }
}

impl Store for Shelf {
    /// All reports, in whatever folder.
    fn list(&self, _folder: &str) -> Result<Vec<Entry>> {
        let entry = |(path, item): (&String, &Item)| match item {
            Item::Report(_) => Some(Entry::report(path, path, 0)),
            Item::File(_) if file_name(path).starts_with("._") => None,
            Item::File(bytes) => stem(path).map(|_| Entry::report(path, path, bytes.size())),
        };
        Ok(lock(&self.0).iter().filter_map(entry).collect())
    }

    fn open(&self, path: &str, options: OpenOptions) -> Result<Report> {
        let item = lock(&self.0).get(path).cloned();
        match item {
            Some(Item::File(bytes)) => options.open_bytes(path, bytes),
            Some(Item::Report(report)) => Ok(report.view(options)),
            None => {
                Err(Error::new(ErrorKind::Invalid, "it is not here; add it again").in_file(path))
            }
        }
    }

    /// An open report stays in the view that its owner chose, whose ids another would change.
    fn report(&self, path: &str) -> Result<Arc<Report>> {
        if let Some(Item::Report(report)) = lock(&self.0).get(path) {
            return Ok(report.clone());
        }
        self.open(path, OpenOptions::new()).map(Arc::new)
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
        let best = lock(&self.0).keys().max_by_key(|path| likeness(path)).cloned();
        best.filter(|path| likeness(path) > 0).map_or(Ok(None), |path| self.text(&path))
    }
}

impl fmt::Debug for Shelf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(lock(&self.0).keys()).finish()
    }
}
