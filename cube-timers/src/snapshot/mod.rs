//! The values at one moment, and the reports made of them. The structures are those of the JSON.

mod arithmetic;
mod collect;
mod cube;
mod ended;
mod files;
mod json;
mod reading;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::misuse::Incidents;
use crate::process::Process;
use crate::region::{Label, Source};
use crate::{Misuse, Quantity, Value};
pub(crate) use collect::{Restored, read, take};
pub(crate) use cube::Grid;
pub(crate) use ended::{Ended, end_thread};
pub(crate) use files::Format;
pub use reading::Reading;

/// The values of all threads of a process at one moment. It prints as a tree.
#[derive(Clone, Debug)]
pub struct Snapshot {
    contents: Contents,
    /// The process that took it, unless it was read from JSON.
    process: Option<Process>,
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.contents == other.contents
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Contents {
    format: String,
    version: u32,
    rank: u32,
    host: String,
    /// Tells the process from all others, also from those of the same rank.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    process: Option<String>,
    /// The nanoseconds since the measurement began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    elapsed: Option<u64>,
    /// Why the values cover only a part of the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
    attributes: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    grid: Option<Grid>,
    /// Wall time comes first.
    quantities: Arc<[Quantity]>,
    /// The names of the quantities that only timers have.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    timers_only: BTreeSet<String>,
    /// Why a quantity is missing, on some threads or on all.
    unavailable: BTreeMap<String, String>,
    /// Why a quantity's values are too low.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    incomplete: BTreeMap<String, String>,
    misuse: Vec<Incidents>,
    /// Callers come before their callees.
    paths: Vec<CallPath>,
    threads: Vec<ThreadValues>,
}

/// A call path that any thread has visited, or a timer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct CallPath {
    #[serde(flatten)]
    label: Label,
    parent: Option<usize>,
    timer: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ThreadValues {
    number: u32,
    name: String,
    entries: Vec<Entry>,
}

/// One thread's values of a path, with those of its callees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    path: usize,
    visits: u64,
    running: bool,
    values: Vec<Option<Value>>,
}

impl Entry {
    fn nanoseconds(&self) -> u64 {
        match self.values[0] {
            Some(Value::Integer(nanoseconds)) => nanoseconds.max(0) as u64,
            _ => 0,
        }
    }
}

impl Contents {
    /// The nanoseconds that a thread has spent in regions.
    fn time_in_regions(&self, thread: &ThreadValues) -> u64 {
        let is_outermost = |path: &CallPath| path.parent.is_none() && !path.timer;
        let outermost = thread.entries.iter().filter(|entry| is_outermost(&self.paths[entry.path]));
        outermost.map(Entry::nanoseconds).fold(0, u64::saturating_add)
    }

    /// The nanoseconds that the program ran. If the file does not say, the least that is possible.
    fn run_time(&self) -> u64 {
        self.elapsed.unwrap_or_else(|| {
            let regions = self.threads.iter().map(|thread| self.time_in_regions(thread));
            regions.chain(self.entries().map(Entry::nanoseconds)).max().unwrap_or(0)
        })
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.threads.iter().flat_map(|thread| &thread.entries)
    }

    fn nothing(&self) -> Reading {
        Reading::nothing(&self.quantities, |name| self.unavailable.contains_key(name))
    }

    /// The reading of each path over all threads.
    fn sums(&self) -> Vec<Reading> {
        let mut sums = vec![self.nothing(); self.paths.len()];
        for entry in self.entries() {
            sums[entry.path].add(entry.visits, entry.running, Some(&entry.values));
        }
        sums
    }

    /// The paths with their depths, each before its callees, and the timers last.
    fn preorder(&self) -> Vec<(usize, usize)> {
        let (mut callees, mut pending) = (vec![Vec::new(); self.paths.len()], Vec::new());
        for (at, path) in self.paths.iter().enumerate().rev() {
            match path.parent {
                Some(parent) => callees[parent].push(at),
                None => pending.push((at, 0)),
            }
        }
        pending.sort_by_key(|&(at, _)| !self.paths[at].timer);
        let mut order = Vec::with_capacity(self.paths.len());
        while let Some((at, depth)) = pending.pop() {
            order.push((at, depth));
            pending.extend(callees[at].iter().map(|&callee| (callee, depth + 1)));
        }
        order
    }

    /// The sum of the chosen paths, in which those below another add only their visits.
    fn total(&self, is_chosen: impl Fn(&CallPath) -> bool) -> Reading {
        let mut is_inside = vec![false; self.paths.len()];
        for (at, path) in self.paths.iter().enumerate() {
            is_inside[at] =
                path.parent.is_some_and(|up| is_inside[up] || is_chosen(&self.paths[up]));
        }
        let mut total = self.nothing();
        for entry in self.entries().filter(|entry| is_chosen(&self.paths[entry.path])) {
            let values = (!is_inside[entry.path]).then_some(&entry.values[..]);
            total.add(entry.visits, entry.running, values);
        }
        total
    }
}

impl Snapshot {
    /// The call path with these names from the root down, summed over threads and variants.
    pub fn path(&self, names: &[&str]) -> Option<Reading> {
        let paths = &self.contents.paths;
        let is_match = |path: &CallPath| {
            let upwards = std::iter::successors(Some(path), |path| Some(&paths[path.parent?]));
            !path.timer && upwards.map(|path| &*path.label.name).eq(names.iter().rev().copied())
        };
        paths.iter().any(is_match).then(|| self.contents.total(is_match))
    }

    /// The region of this name, as [`Timers::read`](crate::Timers::read) gives it.
    pub fn region(&self, name: &str) -> Reading {
        self.contents.total(|path| !path.timer && *path.label.name == *name)
    }

    /// The timer of this name.
    pub fn timer(&self, name: &str) -> Reading {
        self.contents.total(|path| path.timer && *path.label.name == *name)
    }

    /// Why a quantity could not be measured, on some threads or on all.
    pub fn unavailable(&self, quantity: &str) -> Option<&str> {
        self.contents.unavailable.get(quantity).map(String::as_str)
    }

    /// Why a quantity's values are too low, as when a counter ran for only a part of the time.
    pub fn incomplete(&self, quantity: &str) -> Option<&str> {
        self.contents.incomplete.get(quantity).map(String::as_str)
    }

    /// How often the timers were misused in this way.
    pub fn misuse(&self, kind: Misuse) -> u64 {
        self.contents
            .misuse
            .iter()
            .find(|known| known.kind == kind.name())
            .map_or(0, |known| known.count)
    }
}
