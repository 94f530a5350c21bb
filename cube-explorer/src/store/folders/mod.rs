//! The files and folders that were named at the start, and nothing outside them.

mod memory;
mod preferences;
mod traces;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use cuber::files::{self, is_hidden, stem_or_zip as stem};
use cuber::{Error, ErrorKind, OpenOptions, Report, Result};
use hashbrown::HashMap;
use serde_json::{Map, Value};

use super::{CONFIGURATION_FILE, STATE_FILE, STATISTICS_FILE};
use super::{ReadTrace, Store, text_of, trace_part};
use crate::protocol::FileEntry;

/// A [`Store`] of reports and folders on disk. No path or symbolic link leads out of them.
#[derive(Clone, Debug)]
pub struct Folders {
    /// The page's name for each, and its real path. A sole folder has the empty name.
    pub(crate) roots: Vec<(String, PathBuf)>,
    /// The place among the roots of each name.
    places: HashMap<String, usize>,
    /// The real paths that the user has named, without the traces that came along.
    pub(crate) named: Vec<PathBuf>,
    pub(super) trace_options: cube_trace::OpenOptions,
    sources: Vec<PathBuf>,
    preferences: Option<PathBuf>,
    /// The address and the file of each.
    pub(crate) plugins: Vec<(String, PathBuf)>,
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
pub(crate) fn within(limit: &Path, path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    (real.starts_with(limit) && (real.is_file() || real.is_dir())).then_some(real)
}

/// Like [`within`], but for no dotfile: those hold keys and passwords, and a report can name any file.
fn visibly_within(limit: &Path, path: &Path) -> Option<PathBuf> {
    within(limit, path).filter(|real| real.strip_prefix(limit).is_ok_and(only_descends_visibly))
}

fn only_descends_visibly(path: &Path) -> bool {
    path.components().all(|word| matches!(word, Component::Normal(name) if !is_hidden(name)))
}

/// A key by which `run4` comes before `run16`, in any letter case.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = name.to_lowercase();
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    // Of two numbers, the longer is the greater. Both come before letters.
    let rank = |piece: &[u8]| if piece[0].is_ascii_digit() { piece.len() } else { usize::MAX };
    pieces.map(|piece| (rank(piece), piece.to_vec())).collect()
}

fn read_text(file: Option<PathBuf>) -> Result<Option<String>> {
    let Some(file) = file.filter(|file| file.is_file()) else { return Ok(None) };
    let text = text_of(File::open(&file).map_err(blame(&file))?);
    text.map(Some).map_err(|error| error.in_file(file))
}

impl Folders {
    /// Serves reports, traces, and folders with all below them. Fails if one does not exist.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let named = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let paths = &traces::with_companions(paths);
        let mut roots: Vec<(String, PathBuf)> = Vec::new();
        let mut places = HashMap::new();
        let mut namesakes = HashMap::<_, usize>::new();
        paths.iter().for_each(|path| *namesakes.entry(path.file_name()).or_default() += 1);
        for path in paths {
            let real = path.canonicalize().map_err(blame(path))?;
            let words = path.components().filter(|word| matches!(word, Component::Normal(_)));
            let words: Vec<_> = words.map(|word| word.as_os_str().to_string_lossy()).collect();
            // Score-P calls every report profile.cubex, so its folder tells them apart.
            let has_namesake = namesakes[&path.file_name()] > 1;
            let mut name =
                words[words.len().saturating_sub(1 + usize::from(has_namesake))..].join(" ▸ ");
            while paths.len() > 1 && (name.is_empty() || places.contains_key(&name)) {
                name.insert(0, '_');
            }
            if paths.len() == 1 && real.is_dir() {
                name.clear();
            }
            places.insert(name.clone(), roots.len());
            roots.push((name, real));
        }
        let trace_options = cube_trace::OpenOptions::new();
        Ok(Self {
            roots,
            places,
            named,
            trace_options,
            sources: Vec::new(),
            preferences: None,
            plugins: Vec::new(),
        })
    }

    /// Lets the source view read below one more folder.
    pub fn add_sources(&mut self, folder: &Path) -> Result<()> {
        self.sources.push(folder.canonicalize().map_err(blame(folder))?);
        Ok(())
    }

    /// Keeps the user's preferences in this file, and not only in the browser.
    pub fn keep_preferences_in(&mut self, file: PathBuf) {
        self.preferences = Some(file);
    }

    /// Has the page load a JavaScript module.
    pub fn add_plugin(&mut self, file: &Path) -> Result<()> {
        fs::read(file).map_err(blame(file))?;
        // The browser's messages name a script by its address.
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name =
            stem.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
        self.plugins.push((format!("plugins/{}/{name}.js", self.plugins.len()), file.to_owned()));
        Ok(())
    }

    /// The place among the roots of the one that a path of the page lies in, and the path below it.
    pub(super) fn split<'a>(&self, path: &'a str) -> Option<(usize, &'a str)> {
        let (path, _) = trace_part::split(path);
        if let Some(&sole) = self.places.get("") {
            return Some((sole, path));
        }
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        Some((*self.places.get(first)?, rest))
    }

    /// The root that a path of the page lies in, and its real path.
    pub(crate) fn resolve(&self, path: &str) -> Result<(&Path, PathBuf)> {
        let real = self.split(path).and_then(|(place, rest)| {
            let root = self.roots[place].1.as_path();
            let rest = Path::new(rest);
            let whole: PathBuf = root.components().chain(rest.components()).collect();
            // A link may lead into a hidden folder, as those of git-annex do.
            Some((root, within(root, &whole).filter(|_| only_descends_visibly(rest))?))
        });
        real.ok_or_else(|| invalid(path, "there is no such file among those that are served"))
    }

    /// The path of a report's file. For a folder that is its `profile.cubex`, or its only report.
    pub(crate) fn report_at(&self, path: &str) -> Result<String> {
        if self.resolve(path)?.1.is_file() {
            return Ok(path.to_owned());
        }
        let reports: Vec<_> = self
            .list(path)?
            .into_iter()
            .filter(|entry| !entry.is_folder && !entry.is_trace)
            .collect();
        let chosen = match &reports[..] {
            // This may be a zip file, too.
            [only] => Ok(PathBuf::from(&only.path)),
            _ => files::choose(reports.into_iter().map(|entry| entry.path.into()).collect()),
        };
        let chosen = chosen.map_err(|_| invalid(path, "it holds no report, or several"))?;
        Ok(chosen.to_string_lossy().into_owned())
    }

    /// The folder that a report's companions must stay in, and the place of one of them.
    fn beside(&self, path: &str, name: &str) -> Result<(PathBuf, PathBuf)> {
        let (root, report) = self.resolve(&self.report_at(path)?)?;
        let own = report.file_name().unwrap_or_default().to_string_lossy();
        let place = report.with_file_name(name.replace('*', stem(&own).unwrap_or(&own)));
        Ok((if root == report { root.parent().unwrap_or(root) } else { root }.to_owned(), place))
    }

    /// The name and the text of each file beside a report that the explorer shows.
    pub(crate) fn companions(&self, path: &str) -> Result<Vec<(&'static str, String)>> {
        let read = |name| Ok(self.read_beside(path, name)?.map(|text| (name, text)));
        let names = [CONFIGURATION_FILE, STATE_FILE, STATISTICS_FILE];
        names.into_iter().filter_map(|name| read(name).transpose()).collect()
    }

    fn entry(&self, name: &str, path: &str) -> Option<FileEntry> {
        let (root, real) = self.resolve(path).ok()?;
        let metadata = real.metadata().ok()?;
        Some(if metadata.is_dir() {
            FileEntry { is_folder: true, ..FileEntry::report(name, path, 0) }
        } else {
            // Only a file that was named is looked into.
            let is_trace =
                (root == real || cube_trace::is_trace_name(&real)) && traces::is_trace(&real);
            FileEntry { is_trace, ..FileEntry::report(name, path, metadata.len()) }
        })
    }
}

impl Store for Folders {
    fn list(&self, folder: &str) -> Result<Vec<FileEntry>> {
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
        entries.sort_by_cached_key(|entry| (!entry.is_folder, natural_order(&entry.name)));
        Ok(entries)
    }

    fn links_outside(&self, folder: &str) -> Vec<String> {
        let found = self.resolve(folder).ok().and_then(|(_, real)| real.read_dir().ok());
        let paths = found.into_iter().flatten().flatten().map(|entry| entry.path());
        let name_if_outside = |path: PathBuf| {
            let name = path.file_name()?.to_string_lossy().into_owned();
            let may_be_run = !name.starts_with('.') && (path.is_dir() || stem(&name).is_some());
            let is_outside = path.is_symlink() && self.resolve(&join(folder, &name)).is_err();
            (may_be_run && is_outside).then_some(name)
        };
        let mut names: Vec<_> = paths.filter_map(name_if_outside).collect();
        names.sort_by_cached_key(|name| natural_order(name));
        names
    }

    fn open(&self, path: &str, options: OpenOptions) -> Result<Report> {
        memory::open_report(&self.resolve(&self.report_at(path)?)?.1, options)
    }

    fn report_in(&self, path: &str) -> Option<String> {
        self.report_at(path).ok()
    }

    fn first(&self) -> Option<String> {
        let (name, _) = self.roots.iter().find(|(name, _)| self.trace_at(name).is_none())?;
        self.report_at(name).ok()
    }

    fn read_trace(&self, path: &str, read: ReadTrace<'_>) -> Result<()> {
        self.read_confined(path, read)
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
        read_text(if place.is_symlink() { visibly_within(&limit, &place) } else { Some(place) })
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
            folders.iter().find_map(|folder| {
                visibly_within(folder, &folder.join(&end)).filter(|it| it.is_file())
            })
        }))
    }

    fn plugins(&self) -> Vec<String> {
        self.plugins.iter().map(|(address, _)| address.clone()).collect()
    }

    fn preferences(&self) -> Result<Option<Map<String, Value>>> {
        self.preferences.as_deref().map(preferences::read).transpose()
    }

    fn set_preference(&self, name: &str, value: &Value) -> Result<()> {
        let file = self.preferences.as_deref();
        preferences::set(
            file.ok_or_else(|| invalid(name, "this server keeps no preferences"))?,
            name,
            value,
        )
    }

    fn can_write(&self) -> bool {
        true
    }

    fn write_beside(&self, path: &str, name: &str, text: &str) -> Result<()> {
        let (limit, place) = self.beside(path, name)?;
        // A folder from elsewhere may hold a link of this name to any file, which must stay as it is.
        let is_like =
            |real: PathBuf| real.to_string_lossy().ends_with(name.trim_start_matches('*'));
        let write = || {
            let is_usable = visibly_within(&limit, &place).is_some_and(is_like);
            if place.symlink_metadata().is_ok_and(|found| !found.is_file()) && !is_usable {
                fs::remove_file(&place)?;
            }
            cubew::write_whole(&place, |file| file.write_all(text.as_bytes()))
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
