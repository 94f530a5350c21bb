//! The passes over a trace: into memory, into a summary, into a profile, or into another format.

use std::fmt;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use cuber::Report;

use crate::export::ChromeWriter;
use crate::files::{Unpacked, Watched, is_archive_name};
use crate::otf2::{self, Archive};
use crate::paje::{self, Clock, Pass};
use crate::profile::{Sums, sum_up_otf2};
use crate::recording::Recording;
use crate::sink::{Filter, Sink};
use crate::summary::Counts;
use crate::waits::{self, WaitStates};
use crate::window::Window;
use crate::{Disk, Error, ErrorKind, Files, OpenOptions, Result, Summary, Time, Trace, Warning};

fn invalid(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, cause)
}

/// A trace, summed up as a report.
#[derive(Debug)]
#[non_exhaustive]
pub struct Profile {
    /// Visits, time, bytes and counters. It is marked as partial if the trace has lost records.
    pub report: Report,
    /// What was odd about the trace; show these to your users.
    pub warnings: Vec<Warning>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

/// A trace on disk, from [`OpenOptions::reader`]. Each of its results is a pass over the files.
///
/// Only [`load`](Self::load) keeps the records. The others need memory for the definitions and for
/// the messages in flight, however long the trace is.
///
/// ```
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/sample.paje");
/// use cube_trace::{Kind, OpenOptions};
///
/// let reader = OpenOptions::new().reader(path)?;
/// assert_eq!(reader.summary()?.count(Kind::State), 5);
///
/// let part = reader.range(Some(2.0), Some(6.0))?.load()?;
/// assert_eq!(part.seconds(part.end()), 6.0);
/// # Ok::<(), cube_trace::Error>(())
/// ```
pub struct TraceReader<'a> {
    options: OpenOptions,
    /// The path that was given, or the anchor in that folder.
    path: PathBuf,
    files: &'a dyn Files,
    unpacked: Option<Unpacked<'a>>,
    /// The anchor or the Pajé file, which may be among the unpacked files.
    main: PathBuf,
    window: Window,
    ranks: Option<Vec<RangeInclusive<u32>>>,
    threads: NonZeroUsize,
    progress: Option<&'a (dyn Fn(f64) + Sync)>,
    guard: Option<&'a (dyn Fn(usize) -> io::Result<()> + Sync)>,
}

impl fmt::Debug for TraceReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TraceReader").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<'a> TraceReader<'a> {
    pub(crate) fn on_disk(options: OpenOptions, path: &Path) -> Result<Self> {
        if !path.is_dir() {
            return Self::new(options, &Disk, path);
        }
        let anchor = otf2::anchor_in(path).map_err(|error| error.in_file(path))?;
        Self::new(options, &Disk, &anchor)
    }

    pub(crate) fn new(options: OpenOptions, files: &'a dyn Files, path: &Path) -> Result<Self> {
        let named = |error: Error| error.in_file(path);
        if !(options.units_per_second.is_finite() && options.units_per_second > 0.0) {
            return Err(named(invalid("the unit of time must be positive")));
        }
        let is_gzipped = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
        let (unpacked, main) = if is_archive_name(path) {
            let (unpacked, main) = Unpacked::tar(files, path).map_err(named)?;
            (Some(unpacked), main)
        } else if is_gzipped && otf2::is_anchor(path) {
            (Some(Unpacked::gzipped(files).map_err(named)?), path.with_extension(""))
        } else {
            (None, path.to_owned())
        };
        Ok(Self {
            options,
            path: path.to_owned(),
            files,
            unpacked,
            main,
            window: Window::default(),
            ranks: None,
            threads: cuber::parallel::default_threads(),
            progress: None,
            guard: None,
        })
    }

    /// Limits [`load`](Self::load) and [`profile`](Self::profile) to a range of time, in seconds.
    ///
    /// States and variables are clipped to it, and a link is kept if it overlaps it.
    pub fn range(self, from: Option<f64>, to: Option<f64>) -> Result<Self> {
        let is_ordered = from.zip(to).is_none_or(|(from, to)| from < to);
        if !is_ordered || [from, to].iter().flatten().any(|time| time.is_nan()) {
            return Err(invalid("a range of time must start before it ends").in_file(&self.path));
        }
        Ok(Self { window: Window { from, to }, ..self })
    }

    /// Leaves out the other processes, and the links to and from them.
    #[must_use]
    pub fn ranks(self, ranks: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        Self { ranks: Some(ranks.into_iter().collect()), ..self }
    }

    /// The most threads to read with. The default is `CUBE_THREADS`, or the number of cores.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Has `progress` learn which share of a pass, from 0 to 1, is done. Any thread may call it.
    #[must_use]
    pub fn on_progress(self, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Has `guard` learn the bytes of each read. If it fails, so does the read.
    #[doc(hidden)]
    #[must_use]
    pub fn guarded(self, guard: &'a (dyn Fn(usize) -> io::Result<()> + Sync)) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// Reads the records into memory.
    pub fn load(&self) -> Result<Trace> {
        let (outline, recording, _) = self.read(|| Recording::new(self.window))?;
        self.window.check(&outline).map_err(|error| error.in_file(&self.path))?;
        Ok(recording.into_trace(outline))
    }

    /// Counts the entities, over the whole time.
    pub fn summary(&self) -> Result<Summary> {
        let (outline, counts, _) = self.read(Counts::default)?;
        Ok(counts.into_summary(outline))
    }

    /// Sums up the states as a report. [`Profiler::report`](crate::Profiler::report) has the rules.
    pub fn profile(&self) -> Result<Profile> {
        let (outline, sums) = if otf2::is_anchor(&self.main) {
            // Only a pass that pairs the messages finds all flaws.
            if self.options.is_strict {
                self.summary()?;
            }
            self.with_archive(|archive| sum_up_otf2(archive, self.window, self.threads))?
        } else {
            let (outline, sums, _) = self.read(|| Sums::new(self.window))?;
            (outline, sums)
        };
        let report =
            self.window.check(&outline).and_then(|()| sums.into_report(&outline, &self.path));
        let report = report.map_err(|error| error.in_file(&self.path))?;
        Ok(Profile { report, warnings: outline.warnings().to_vec(), files: outline.files })
    }

    /// Finds who waits for whom, the causes of that, and the critical path.
    ///
    /// Fails for a Pajé trace, and with a range of time or a choice of ranks.
    pub fn wait_states(&self) -> Result<WaitStates> {
        let refuse = |cause| Err(Error::new(ErrorKind::Unsupported, cause).in_file(&self.path));
        if !self.is_otf2() {
            return refuse("wait states need an OTF2 trace, such as Score-P's traces.otf2");
        }
        if self.ranks.is_some() || self.window.from.or(self.window.to).is_some() {
            return refuse("wait states need the whole trace, with all its ranks");
        }
        let (outline, found) = self.with_archive(|archive| waits::find(archive, self.threads))?;
        waits::conclude(outline, found, &self.path).map_err(|error| error.in_file(&self.path))
    }

    /// Whether it is an OTF2 trace, and not one in Pajé.
    pub fn is_otf2(&self) -> bool {
        otf2::is_anchor(&self.main)
    }

    /// Checks the whole trace, to write it as Chrome trace JSON in a second pass.
    pub fn chrome_json(&self) -> Result<ChromeJson<'_>> {
        let (outline, counts, clock) = self.read(Counts::default)?;
        let start = outline.start();
        Ok(ChromeJson { reader: self, summary: counts.into_summary(outline), start, clock })
    }

    fn files(&self) -> &dyn Files {
        self.unpacked.as_ref().map_or(self.files, |unpacked| unpacked)
    }

    /// Makes a pass into a new sink. Tells also the ticks that suit a Pajé trace.
    fn read<S: Sink>(&self, new_sink: impl Fn() -> S) -> Result<(Trace, S, Clock)> {
        let mut clock = Clock::new();
        loop {
            let mut sink = new_sink();
            match self.pass(clock, &mut sink)? {
                Pass::Done(outline) => return Ok((*outline, sink, clock)),
                Pass::Again(better) => clock = better,
            }
        }
    }

    fn pass(&self, clock: Clock, sink: &mut dyn Sink) -> Result<Pass> {
        if otf2::is_anchor(&self.main) {
            let replay =
                |archive: &Archive<'_>| Ok((otf2::replay(archive, self.threads, sink)?, ()));
            return Ok(Pass::Done(self.with_archive(replay)?.0.into()));
        }
        if self.ranks.is_none() {
            return self.paje_pass(clock, sink);
        }
        // The ranks of a Pajé trace are known only at its end.
        let whole = match self.paje_pass(clock, &mut Counts::default())? {
            Pass::Done(outline) => outline,
            again => return Ok(again),
        };
        let is_kept = self.kept_containers(&whole)?;
        let mut pass = self.paje_pass(clock, &mut Filter { is_kept: &is_kept, sink })?;
        if let Pass::Done(outline) = &mut pass {
            outline.retain_containers(&is_kept);
        }
        Ok(pass)
    }

    fn kept_containers(&self, outline: &Trace) -> Result<Vec<bool>> {
        let is_wanted = |rank| self.ranks.iter().flatten().any(|ranks| ranks.contains(&rank));
        if !outline.ranks().into_iter().any(is_wanted) {
            return Err(invalid("the trace has none of these ranks").in_file(&self.path));
        }
        Ok(outline.containers_of_ranks(is_wanted))
    }

    fn paje_pass(&self, clock: Clock, sink: &mut dyn Sink) -> Result<Pass> {
        let total = self.files().size(&self.main).unwrap_or(0);
        let on_read = |count, so_far| self.note_read(count, so_far, total);
        let files = Watched::new(self.files(), &on_read);
        let pass = paje::read(&files, &self.main, clock, self.options.units_per_second, sink);
        let mut pass = pass.map_err(|error| error.in_file(&self.main))?;
        if let Pass::Done(outline) = &mut pass {
            self.conclude(outline, &files)?;
        }
        Ok(pass)
    }

    /// Reads the definitions of an OTF2 trace, and lets `read` take the events.
    fn with_archive<T>(
        &self,
        read: impl FnOnce(&Archive<'_>) -> Result<(Trace, T)>,
    ) -> Result<(Trace, T)> {
        let named = |error: Error| error.in_file(&self.main);
        let total = AtomicU64::new(0);
        let on_read = |count, so_far| self.note_read(count, so_far, total.load(Ordering::Relaxed));
        let files = Watched::new(self.files(), &on_read);
        let mut archive = Archive::open(&files, &self.main).map_err(named)?;
        if self.ranks.is_some() {
            archive.retain(self.kept_containers(archive.outline())?);
        }
        if self.progress.is_some() {
            let sizes = archive.event_files().filter_map(|file| self.files().size(&file));
            total.store(sizes.sum(), Ordering::Relaxed);
        }
        let (mut outline, result) = read(&archive).map_err(named)?;
        self.conclude(&mut outline, &files)?;
        Ok((outline, result))
    }

    fn note_read(&self, count: usize, so_far: u64, total: u64) -> io::Result<()> {
        if let Some(progress) = self.progress.filter(|_| total > 0) {
            progress((so_far as f64 / total as f64).min(1.0));
        }
        self.guard.map_or(Ok(()), |guard| guard(count))
    }

    fn conclude(&self, outline: &mut Trace, files: &Watched<'_>) -> Result<()> {
        outline.files = match &self.unpacked {
            None => files.opened(),
            Some(_) if self.main.starts_with(&self.path) => vec![self.path.clone()],
            Some(_) => files.opened().iter().map(|file| file.with_added_extension("gz")).collect(),
        };
        let violation = outline.warnings().iter().find(|warning| warning.flaw.is_violation());
        match violation.filter(|_| self.options.is_strict) {
            Some(warning) => {
                Err(Error::new(ErrorKind::Syntax, warning.cause()).in_file(&self.main))
            }
            None => Ok(()),
        }
    }
}

/// A trace that has been checked, and is ready to be written as Chrome trace JSON.
#[derive(Debug)]
pub struct ChromeJson<'a> {
    reader: &'a TraceReader<'a>,
    summary: Summary,
    start: Time,
    clock: Clock,
}

impl ChromeJson<'_> {
    /// What the check has found.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Reads the trace again, and writes what [`write_chrome_json`](crate::write_chrome_json)
    /// would, in another order. `out` should have a buffer.
    ///
    /// The outer error is the trace's, and the inner one that of `out`.
    pub fn write(&self, out: &mut dyn Write) -> Result<io::Result<()>> {
        let mut writer = ChromeWriter::new(out, self.start);
        match self.reader.pass(self.clock, &mut writer) {
            Ok(Pass::Done(_)) => Ok(writer.finish()),
            Err(_) if writer.has_failed() => Ok(writer.finish()),
            Err(error) => Err(error),
            Ok(Pass::Again(_)) => {
                Err(invalid("the file has changed while it was read").in_file(&self.reader.path))
            }
        }
    }
}
