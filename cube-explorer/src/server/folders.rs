//! The files and folders that were named at the start, and nothing outside them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use cuber::{Error, ErrorKind, OpenOptions, Report, Result};

use super::traces;
use crate::store::{stem, text_of};
use crate::{Entry, Store};

/// A [`Store`] of reports and folders on disk. No path or symbolic link leads out of them.
#[derive(Clone, Debug)]
pub struct Folders {
    /// The page's name for each, and its real path. A sole folder has the empty name.
    pub(super) roots: Vec<(String, PathBuf)>,
    pub(super) trace_options: cube_trace::OpenOptions,
    sources: Vec<PathBuf>,
    /// The address and the file of each.
    pub(super) plugins: Vec<(String, PathBuf)>,
}

fn blame(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Error {
    move |error| Error::from(error).in_file(&path)
}

fn invalid(path: &str, cause: &str) -> Error {
    Error::new(ErrorKind::Invalid, cause).in_file(path)
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The real path of a file or folder, if it lies within `limit`, which must be a real path.
pub(super) fn within(limit: &Path, path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    (real.starts_with(limit) && (real.is_file() || real.is_dir())).then_some(real)
}

fn read_text(file: Option<PathBuf>) -> Result<Option<String>> {
    let Some(file) = file.filter(|file| file.is_file()) else { return Ok(None) };
    let text = text_of(File::open(&file).map_err(blame(&file))?);
    text.map(Some).map_err(|error| error.in_file(file))
}

impl Folders {
    /// Serves reports, traces, and folders with all below them. Fails if one does not exist.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let paths = &traces::with_companions(paths);
        let mut roots: Vec<(String, PathBuf)> = Vec::new();
        for path in paths {
            let real = path.canonicalize().map_err(blame(path))?;
            let words = path.components().filter(|word| matches!(word, Component::Normal(_)));
            let words: Vec<_> = words.map(|word| word.as_os_str().to_string_lossy()).collect();
            // Score-P calls every report profile.cubex, so its folder tells them apart.
            let has_namesake =
                paths.iter().filter(|other| other.file_name() == path.file_name()).count() > 1;
            let mut name =
                words[words.len().saturating_sub(1 + usize::from(has_namesake))..].join(" ▸ ");
            while paths.len() > 1 && (name.is_empty() || roots.iter().any(|root| root.0 == name)) {
                name.insert(0, '_');
            }
            roots
                .push((if paths.len() == 1 && real.is_dir() { String::new() } else { name }, real));
        }
        let trace_options = cube_trace::OpenOptions::new();
        Ok(Self { roots, trace_options, sources: Vec::new(), plugins: Vec::new() })
    }

    /// Lets the source view read below one more folder.
    pub fn add_sources(&mut self, folder: &Path) -> Result<()> {
        self.sources.push(folder.canonicalize().map_err(blame(folder))?);
        Ok(())
    }

    /// Has the page load a JavaScript module.
    pub fn add_plugin(&mut self, file: &Path) -> Result<()> {
        fs::read(file).map_err(blame(file))?;
        self.plugins.push((format!("plugins/{}.js", self.plugins.len()), file.to_owned()));
        Ok(())
    }

    /// The root that a path of the page lies in, and its real path.
    pub(super) fn resolve(&self, path: &str) -> Result<(&Path, PathBuf)> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let real = self.roots.iter().find_map(|(name, root)| {
            let rest =
                Path::new(if name.is_empty() { path } else { (name == first).then_some(rest)? });
            let only_descends = rest.components().all(|word| matches!(word, Component::Normal(_)));
            let whole: PathBuf = root.components().chain(rest.components()).collect();
            Some((root.as_path(), within(root, &whole).filter(|_| only_descends)?))
        });
        real.ok_or_else(|| invalid(path, "there is no such file among those that are served"))
    }

    /// The path of a report's file. For a folder that is its `profile.cubex`, or its only report.
    pub(super) fn report_at(&self, path: &str) -> Result<String> {
        if self.resolve(path)?.1.is_file() {
            return Ok(path.to_owned());
        }
        let reports: Vec<_> = self
            .list(path)?
            .into_iter()
            .filter(|entry| !entry.is_folder && !entry.is_trace)
            .collect();
        let chosen =
            reports.iter().find(|entry| entry.name == "profile.cubex" || reports.len() == 1);
        chosen
            .map(|entry| entry.path.clone())
            .ok_or_else(|| invalid(path, "it holds no report, or several"))
    }

    /// The folder that a report's companions must stay in, and the place of one of them.
    fn beside(&self, path: &str, name: &str) -> Result<(PathBuf, PathBuf)> {
        let (root, report) = self.resolve(&self.report_at(path)?)?;
        let own = report.file_name().unwrap_or_default().to_string_lossy();
        let place = report.with_file_name(name.replace('*', stem(&own).unwrap_or(&own)));
        Ok((if root == report { root.parent().unwrap_or(root) } else { root }.to_owned(), place))
    }

    fn entry(&self, name: &str, path: &str) -> Option<Entry> {
        let (root, real) = self.resolve(path).ok()?;
        let metadata = real.metadata().ok()?;
        Some(if metadata.is_dir() {
            Entry::folder(name, path)
        } else {
            // Only a file that was named is looked into.
            let is_trace = (root == real || traces::has_suffix(&real)) && traces::is_trace(&real);
            Entry { is_trace, ..Entry::report(name, path, metadata.len()) }
        })
    }
}

impl Store for Folders {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        if folder.is_empty() && self.roots.iter().all(|(name, _)| !name.is_empty()) {
            return Ok(self.roots.iter().filter_map(|(name, _)| self.entry(name, name)).collect());
        }
        let mut entries = Vec::new();
        for found in self.resolve(folder)?.1.read_dir().map_err(blame(folder))? {
            let name = found.map_err(blame(folder))?.file_name().to_string_lossy().into_owned();
            let entry = self.entry(&name, &join(folder, &name)).filter(|_| !name.starts_with('.'));
            entries.extend(
                entry.filter(|entry| entry.is_folder || entry.is_trace || stem(&name).is_some()),
            );
        }
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        Ok(entries)
    }

    fn open(&self, path: &str, options: OpenOptions) -> Result<Report> {
        options.open(self.resolve(&self.report_at(path)?)?.1)
    }

    fn first(&self) -> Option<String> {
        let (name, _) = self.roots.iter().find(|(name, _)| self.trace_at(name).is_none())?;
        self.report_at(name).ok()
    }

    fn open_trace(&self, path: &str) -> Result<cube_trace::Trace> {
        self.read_trace(path)
    }

    fn trace_of(&self, report: Option<&str>) -> Option<(String, bool)> {
        let trace = match report {
            Some(report) => self.trace_beside(report)?,
            None => self.trace_at(&self.roots.first()?.0)?,
        };
        let is_small = self.is_small_trace(&trace);
        Some((trace, is_small))
    }

    fn version(&self, path: &str) -> String {
        let file = self.report_at(path).and_then(|path| self.resolve(&path)).ok();
        let metadata = file.and_then(|(_, file)| file.metadata().ok());
        format!("{:?}", metadata.map(|metadata| (metadata.len(), metadata.modified().ok())))
    }

    fn read_beside(&self, path: &str, name: &str) -> Result<Option<String>> {
        let (limit, place) = self.beside(path, name)?;
        read_text(within(&limit, &place))
    }

    /// Sources have often moved since the build, so ever shorter ends of the path are tried.
    fn read_source(&self, file: &str) -> Result<Option<String>> {
        const MAX_WORDS: usize = 64;
        let served = self.roots.iter().map(|(_, root)| root).filter(|root| root.is_dir());
        let (folders, words): (Vec<_>, Vec<_>) =
            (self.sources.iter().chain(served).collect(), Path::new(file).components().collect());
        let mut ends = (words.len().saturating_sub(MAX_WORDS)..words.len())
            .map(|at| PathBuf::from_iter(&words[at..]));
        read_text(ends.find_map(|end| {
            folders
                .iter()
                .find_map(|folder| within(folder, &folder.join(&end)).filter(|it| it.is_file()))
        }))
    }

    fn plugins(&self) -> Vec<String> {
        self.plugins.iter().map(|(address, _)| address.clone()).collect()
    }

    fn can_write(&self) -> bool {
        true
    }

    fn write_beside(&self, path: &str, name: &str, text: &str) -> Result<()> {
        let (limit, place) = self.beside(path, name)?;
        // The rename replaces a symbolic link, where writing would follow it.
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(place.parent().unwrap_or(&limit))?;
            file.write_all(text.as_bytes())?;
            Ok(file.persist(&place).map(drop)?)
        };
        write().map_err(blame(&place))
    }

    fn save_beside(&self, path: &str, name: &str, report: &Report) -> Result<String> {
        if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\', '*', ':']) {
            return Err(invalid(name, "give a plain file name, without a folder"));
        }
        let name = format!("{}.cubex", name.strip_suffix(".cubex").unwrap_or(name));
        let (_, place) = self.beside(path, &name)?;
        if place.symlink_metadata().is_ok() {
            return Err(invalid(&name, "a file of this name exists already"));
        }
        cube_analysis::save(report, &place, cubew::Options::new())?;
        let served = self.roots.iter().find_map(|(name, root)| {
            Some(join(name, &place.strip_prefix(root).ok()?.to_string_lossy()))
        });
        Ok(served.unwrap_or_else(|| place.display().to_string()))
    }
}
