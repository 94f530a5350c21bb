//! The values at one moment, and the reports made of them. The structures are those of the JSON.

mod arithmetic;
mod collect;
mod cube;
mod files;
mod json;
mod reading;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::misuse::Incidents;
use crate::region::{Label, Source};
use crate::{Misuse, Quantity, Value};
pub(crate) use collect::{Restored, read, take};
pub(crate) use cube::Grid;
pub(crate) use files::Format;
pub use reading::Reading;

/// The values of all threads of a process at one moment. It prints as a tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot(Contents);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Contents {
    format: String,
    version: u32,
    rank: u32,
    host: String,
    attributes: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    grid: Option<Grid>,
    /// Wall time comes first.
    quantities: Arc<[Quantity]>,
    /// Why a quantity is missing, on some threads or on all.
    unavailable: BTreeMap<String, String>,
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

impl Contents {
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
        let paths = &self.0.paths;
        let is_match = |path: &CallPath| {
            let upwards = std::iter::successors(Some(path), |path| Some(&paths[path.parent?]));
            !path.timer && upwards.map(|path| &*path.label.name).eq(names.iter().rev().copied())
        };
        paths.iter().any(is_match).then(|| self.0.total(is_match))
    }

    /// The region of this name, as [`Timers::read`](crate::Timers::read) gives it.
    pub fn region(&self, name: &str) -> Reading {
        self.0.total(|path| !path.timer && *path.label.name == *name)
    }

    /// The timer of this name.
    pub fn timer(&self, name: &str) -> Reading {
        self.0.total(|path| path.timer && *path.label.name == *name)
    }

    /// Why a quantity could not be measured, on some threads or on all.
    pub fn unavailable(&self, quantity: &str) -> Option<&str> {
        self.0.unavailable.get(quantity).map(String::as_str)
    }

    /// How often the timers were misused in this way.
    pub fn misuse(&self, kind: Misuse) -> u64 {
        self.0.misuse.iter().find(|known| known.kind == kind.name()).map_or(0, |known| known.count)
    }
}
