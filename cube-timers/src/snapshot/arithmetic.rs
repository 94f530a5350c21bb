//! Sums and differences of snapshots.

use hashbrown::HashMap;

use super::{CallPath, Contents, Entry, Snapshot, ThreadValues};
use crate::Quantity;
use crate::clock::{Kind, Operation};

impl Snapshot {
    /// What has been measured since an earlier snapshot. Minima and maxima stay as they are.
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let mut difference = self.clone();
        difference.contents.combine(&earlier.contents, Kind::remove, u64::saturating_sub);
        difference
    }
}

impl Contents {
    /// Matches threads by number, and paths and quantities by name. What one side lacks is nothing.
    pub(super) fn combine(&mut self, other: &Self, values: Operation, counts: fn(u64, u64) -> u64) {
        self.elapsed = Some(counts(self.run_time(), other.run_time()));
        self.timers_only.extend(other.timers_only.iter().cloned());
        let (columns, paths) = (self.unite_quantities(other), self.unite_paths(other));
        let nothing = self.nothing().values;
        let entries = self.threads.iter_mut().flat_map(|thread| &mut thread.entries);
        entries.for_each(|entry| entry.values.extend(&nothing[entry.values.len()..]));

        let mut threads: HashMap<_, _> =
            self.threads.iter().map(|own| own.number).zip(0..).collect();
        for ThreadValues { number, name, entries } in &other.threads {
            let at = *threads.entry(*number).or_insert_with(|| {
                let (number, name) = (*number, name.clone());
                self.threads.push(ThreadValues { number, name, entries: Vec::new() });
                self.threads.len() - 1
            });
            let own = &mut self.threads[at].entries;
            let mut places: HashMap<_, _> = own.iter().map(|entry| entry.path).zip(0..).collect();
            for entry in entries {
                let at = *places.entry(paths[entry.path]).or_insert_with_key(|&path| {
                    own.push(Entry { path, visits: 0, running: false, values: nothing.clone() });
                    own.len() - 1
                });
                own[at].visits = counts(own[at].visits, entry.visits);
                for (&column, &value) in columns.iter().zip(&entry.values) {
                    let total = &mut own[at].values[column];
                    *total = self.quantities[column].kind.apply(values, *total, value);
                }
            }
        }
        self.threads.sort_by_key(|thread| thread.number);

        for (name, cause) in &other.unavailable {
            self.unavailable.entry(name.clone()).or_insert_with(|| cause.clone());
        }
        for (name, cause) in &other.incomplete {
            self.incomplete.entry(name.clone()).or_insert_with(|| cause.clone());
        }
        for incidents in &other.misuse {
            match self.misuse.iter_mut().find(|own| own.kind == incidents.kind) {
                Some(own) => own.count = counts(own.count, incidents.count),
                None => {
                    let count = counts(0, incidents.count);
                    self.misuse.push(super::Incidents { count, ..incidents.clone() });
                }
            }
        }
        self.misuse.retain(|incidents| incidents.count > 0);
    }

    /// The place of each of the other's quantities. One whose name means something else here is
    /// kept apart.
    fn unite_quantities(&mut self, other: &Self) -> Vec<usize> {
        let mut all = self.quantities.to_vec();
        let place = |quantity: &Quantity| {
            let mut quantity = quantity.clone();
            while all.iter().any(|own| own.name == quantity.name && *own != quantity) {
                quantity.name += "_earlier";
            }
            all.iter().position(|own| *own == quantity).unwrap_or_else(|| {
                all.push(quantity);
                all.len() - 1
            })
        };
        let places = other.quantities.iter().map(place).collect();
        self.quantities = all.into();
        places
    }

    /// The place of each of the other's paths.
    fn unite_paths(&mut self, other: &Self) -> Vec<usize> {
        let key = |path: &CallPath| (path.parent, path.timer, path.label.clone());
        let mut known: HashMap<_, _> = self.paths.iter().map(key).zip(0..).collect();
        let mut places: Vec<usize> = Vec::with_capacity(other.paths.len());
        for path in &other.paths {
            let path =
                CallPath { parent: path.parent.map(|parent| places[parent]), ..path.clone() };
            places.push(*known.entry(key(&path)).or_insert_with(|| {
                self.paths.push(path);
                self.paths.len() - 1
            }));
        }
        places
    }
}
