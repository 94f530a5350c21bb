//! An open trace, and the two orders in which its processes can be read.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cuber::parallel;

use super::anchor::Anchor;
use super::global::Global;
use super::process::{Findings, Process};
use super::records::{Holding, Records};
use super::{Consumer, Location};
use crate::{ContainerId, Files, Flaw, Result, Time, Trace, TypeId};

/// The bytes that the locations which are read at one time share as their buffers.
const ALL_BUFFERS: usize = 16 << 20;
const SMALLEST_BUFFER: usize = 4 << 10;
const LARGEST_BUFFER: usize = 256 << 10;

/// The events and steps that the processes share in a round, and the fewest that one gets.
const ROUND_WORK: u64 = 1 << 16;
const LEAST_WORK: u64 = 64;

/// The definitions of a trace, and the way to its events.
pub struct Archive<'a> {
    pub(super) files: &'a dyn Files,
    path: PathBuf,
    anchor: Anchor,
    pub(super) global: Global,
    outline: Trace,
    /// By container, unless all are read.
    is_kept: Option<Vec<bool>>,
}

impl fmt::Debug for Archive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<'a> Archive<'a> {
    /// Reads the anchor at `path`, and the definitions.
    pub fn open(files: &'a dyn Files, path: &Path) -> Result<Self> {
        let anchor = Anchor::read(files.open(path)?)?;
        let file = path.with_extension("def");
        let chunk_bytes = anchor.definition_chunk_bytes;
        let records = Records::new(file.clone(), Holding::Definitions, chunk_bytes, LARGEST_BUFFER);
        let (global, outline) =
            Global::read(files, records, &anchor.creator).map_err(|error| error.in_file(&file))?;
        let mut archive = Self { files, path: path.into(), anchor, global, outline, is_kept: None };
        if archive.global.is_cut_off {
            let name = archive.short_name(&file);
            archive.outline.warnings.add(Flaw::CutOff, None, || name);
        }
        Ok(archive)
    }

    /// The containers and the regions, in a trace without records.
    pub fn outline(&self) -> &Trace {
        &self.outline
    }

    pub(crate) fn region_type(&self) -> TypeId {
        self.global.region_type
    }

    /// The locations of each process, in the order in which they are read.
    pub(crate) fn processes(&self) -> &[Vec<Location>] {
        &self.global.processes
    }

    /// The processes of a communicator by rank, and those of its second group if it has one.
    pub(crate) fn members(&self, communicator: u32) -> Option<[Vec<ContainerId>; 2]> {
        self.global.communicators.members(communicator)
    }

    /// The process that `own` calls `rank` in a communicator.
    pub(crate) fn peer(
        &self,
        communicator: u32,
        own: ContainerId,
        rank: u32,
    ) -> Option<ContainerId> {
        Some(self.global.communicators.ends(communicator, own, rank)?.peer)
    }

    /// Leaves out the other containers.
    pub(crate) fn retain(&mut self, is_kept: Vec<bool>) {
        self.global.processes.retain(|locations| is_kept[locations[0].process.index()]);
        self.outline.retain_containers(&is_kept);
        self.is_kept = Some(is_kept);
    }

    pub(super) fn is_kept(&self, container: ContainerId) -> bool {
        self.is_kept.as_ref().is_none_or(|is_kept| is_kept[container.index()])
    }

    pub(crate) fn event_files(&self) -> impl Iterator<Item = PathBuf> {
        self.global.processes.iter().flatten().map(|location| self.file(location, "evt"))
    }

    fn file(&self, location: &Location, suffix: &str) -> PathBuf {
        self.path.with_extension("").join(format!("{}.{suffix}", location.id))
    }

    pub(super) fn records(&self, location: &Location, holding: Holding, buffer: usize) -> Records {
        let (suffix, chunk_bytes) = match holding {
            Holding::Definitions => ("def", self.anchor.definition_chunk_bytes),
            Holding::Events => ("evt", self.anchor.event_chunk_bytes),
        };
        Records::new(self.file(location, suffix), holding, chunk_bytes, buffer)
    }

    pub(super) fn short_name(&self, file: &Path) -> String {
        let below = self.path.parent().and_then(|folder| file.strip_prefix(folder).ok());
        below.unwrap_or(file).display().to_string()
    }

    /// Reads each process to its end, into a consumer for its locations.
    ///
    /// Only the processes that are being read need memory.
    pub fn read_each<'s, C: Consumer<'s>>(
        &'s self,
        threads: NonZeroUsize,
        new_consumer: impl Fn(&'s [Location]) -> C + Sync,
    ) -> Result<Vec<(Findings<'s>, C)>> {
        let processes: Vec<_> = self.global.processes.iter().map(Vec::as_slice).collect();
        parallel::map(threads, &processes, |&locations| {
            let buffer = buffer_bytes(locations.len() * threads.get().min(processes.len()));
            let mut process = Process::new(self, locations, buffer, new_consumer(locations));
            process.advance(Time::MAX, u64::MAX)?;
            Ok(process.finish())
        })
    }

    /// Reads all processes side by side, a short stretch of time in each round.
    ///
    /// After a round, `collect` gets the position, the findings and the consumer of each process
    /// that took part, in their order. The rounds do not depend on the number of threads.
    pub fn read_in_rounds<'s, C: Consumer<'s>>(
        &'s self,
        threads: NonZeroUsize,
        new_consumer: impl Fn(&'s [Location]) -> C,
        mut collect: impl FnMut(usize, &Findings<'s>, &mut C) -> Result<()>,
    ) -> Result<Vec<(Findings<'s>, C)>> {
        let buffer = buffer_bytes(self.global.processes.iter().map(Vec::len).sum());
        let start =
            |locations: &'s Vec<_>| Process::new(self, locations, buffer, new_consumer(locations));
        let mut processes: Vec<_> = self.global.processes.iter().map(start).collect();
        let mut span: Time = 0;
        while let Some(earliest) = processes.iter().filter_map(Process::next_time).min() {
            let horizon = earliest.saturating_add(span);
            let is_due =
                |process: &Process<'s, C>| process.next_time().is_some_and(|it| it <= horizon);
            let due = processes.iter_mut().enumerate().filter(|(_, process)| is_due(process));
            let due: Vec<_> =
                due.map(|(position, process)| (position, Mutex::new(process))).collect();
            let work = (ROUND_WORK / due.len() as u64).max(LEAST_WORK);
            parallel::map(threads, &due, |(_, process)| {
                process.lock().unwrap_or_else(PoisonError::into_inner).advance(horizon, work)
            })?;

            let mut reached = horizon;
            for (position, process) in due {
                let process = process.into_inner().unwrap_or_else(PoisonError::into_inner);
                reached = reached.min(process.next_time().unwrap_or(horizon));
                let (findings, consumer) = process.results();
                collect(position, findings, consumer)?;
            }
            // A process that is dense here holds the others back, so few messages are in flight.
            span =
                if reached < horizon { reached - earliest } else { span.saturating_mul(2).max(1) };
        }
        Ok(processes.into_iter().map(Process::finish).collect())
    }

    /// Adds what the processes have found, and the facts about the file, to an outline.
    pub(crate) fn conclude<'f>(
        &self,
        outline: &mut Trace,
        processes: impl Iterator<Item = &'f Findings<'f>>,
    ) {
        outline.cover(0);
        outline.records = 0;
        for findings in processes {
            outline.records += findings.events;
            outline.warnings.merge(&findings.warnings);
            outline.cover(findings.start);
            outline.cover(findings.end);
        }
        let Anchor { version, creator, machine, description, .. } = &self.anchor;
        let properties = [
            ("format", format!("OTF2 {version}")),
            ("creator", creator.clone()),
            ("machine", machine.clone()),
            ("description", description.clone()),
            ("records", outline.records.to_string()),
        ];
        let known = properties.into_iter().filter(|(_, value)| !value.is_empty());
        outline.properties.extend(known.map(|(name, value)| (name.into(), value)));
    }
}

fn buffer_bytes(locations: usize) -> usize {
    (ALL_BUFFERS / locations.max(1)).clamp(SMALLEST_BUFFER, LARGEST_BUFFER)
}
