//! Gathers the values of the threads.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::json::{FORMAT, VERSION};
use super::{CallPath, Contents, Entry, Reading, Snapshot, ThreadValues};
use crate::clock::Kind;
use crate::record::{Place, Registered, View, refresh};
use crate::shared::Shared;
use crate::{Region, Timer};

/// The totals of an earlier run.
pub(crate) struct Restored {
    earlier: Arc<Contents>,
    /// The readings that have been asked for.
    totals: HashMap<(Region, bool), Reading>,
}

impl Restored {
    pub(crate) fn new(Snapshot { contents: mut earlier, .. }: Snapshot) -> Self {
        let entries = earlier.threads.iter_mut().flat_map(|thread| &mut thread.entries);
        entries.for_each(|entry| entry.running = false);
        Self { earlier: Arc::new(earlier), totals: HashMap::new() }
    }

    pub(crate) fn forget(&mut self, timer: Timer) {
        if self.total(timer.0, true).visits() > 0 {
            let (Contents { paths, threads, .. }, label) =
                (Arc::make_mut(&mut self.earlier), timer.0.label());
            let stays =
                |entry: &Entry| !paths[entry.path].timer || paths[entry.path].label != label;
            threads.iter_mut().for_each(|thread| thread.entries.retain(stays));
            self.totals.remove(&(timer.0, true));
        }
    }

    fn total(&mut self, region: Region, is_timer: bool) -> &Reading {
        self.totals.entry((region, is_timer)).or_insert_with(|| {
            let label = region.label();
            let has_variants = !is_timer && label.parameters.is_empty();
            self.earlier.total(|path| {
                let is_variant = has_variants && path.label.name == label.name;
                path.timer == is_timer && (is_variant || path.label == label)
            })
        })
    }
}

/// Each quantity that a clock cannot give, with the cause. `ended` has those of other threads.
fn failures(
    clocks: &[Arc<Registered>],
    views: &[View],
    ended: &BTreeMap<usize, String>,
) -> BTreeMap<String, String> {
    let mut failures = BTreeMap::new();
    for (at, clock) in clocks.iter().enumerate() {
        let cause = clock
            .denial
            .as_ref()
            .or(ended.get(&at))
            .or_else(|| views.iter().find_map(|view| view.failure(at)));
        let quantities = clock.clock.quantities.iter();
        failures.extend(
            quantities.filter_map(|quantity| Some((quantity.name.clone(), cause?.clone()))),
        );
    }
    failures
}

/// Each quantity whose clock has missed a part of the run, with the cause.
fn gaps(clocks: &[Arc<Registered>]) -> BTreeMap<String, String> {
    let mut gaps = BTreeMap::new();
    for Registered { clock, .. } in clocks.iter().map(Arc::as_ref) {
        if let Some(cause) = clock.gap() {
            gaps.extend(clock.quantities.iter().map(|it| (it.name.clone(), cause.clone())));
        }
    }
    gaps
}

pub(crate) fn read(shared: &Arc<Shared>, region: Region, is_timer: bool) -> Reading {
    refresh(shared);
    let mut state = shared.state();
    let (clocks, quantities) = (state.clocks.clone(), state.quantities.clone());
    let views: Vec<_> = state.living.values().map(|thread| thread.only(region, is_timer)).collect();
    let ended = state.ended.total((region, is_timer), &clocks, &quantities);
    let failures = failures(&clocks, &views, state.ended.failures());
    let earlier = state.restored.as_mut().map(|restored| restored.total(region, is_timer).clone());
    drop(state);

    let mut reading = Reading::nothing(&quantities, |name| failures.contains_key(name));
    if let Some(ended) = ended {
        reading.add(ended.visits(), false, Some(&ended.values));
    }
    views.iter().for_each(|view| reading.add_view(view, shared, &clocks));
    earlier.inspect(|earlier| reading.add_earlier(earlier));
    reading
}

/// `partial` says why the snapshot does not cover the whole run, if it does not.
pub(crate) fn take(shared: &Arc<Shared>, partial: Option<&str>) -> Snapshot {
    refresh(shared);
    let state = shared.state();
    let (clocks, threads) = (state.clocks.clone(), state.threads.clone());
    let earlier = state.restored.as_ref().map(|restored| restored.earlier.clone());
    let process = state.process;
    let origin = state.origin;
    let host = host();
    let mut contents = Contents {
        format: FORMAT.to_owned(),
        version: VERSION,
        rank: process.rank.unwrap_or(0),
        process: Some(process.identity(&host)),
        host,
        elapsed: None,
        partial: partial.map(str::to_owned),
        attributes: state.attributes.clone(),
        grid: state.grid.clone(),
        quantities: state.quantities.clone(),
        timers_only: state.timers_only.clone(),
        unavailable: BTreeMap::new(),
        incomplete: BTreeMap::new(),
        misuse: shared.misuse.incidents(),
        paths: Vec::new(),
        threads: Vec::new(),
    };
    drop(state);

    let views: Vec<_> = threads.iter().map(|thread| thread.all()).collect();
    let mut known = HashMap::new();
    for (thread, view) in threads.iter().zip(&views) {
        let mut entries: Vec<Entry> = Vec::new();
        for seen in view.read(shared, &clocks) {
            let (region, timer) = (seen.region, seen.place == Place::Timer);
            let parent = if let Place::Below(at) = seen.place {
                Some(entries[at as usize].path)
            } else {
                None
            };
            let path = *known.entry((parent, timer, region)).or_insert_with(|| {
                let (label, source) = (region.label(), region.source());
                contents.paths.push(CallPath { label, parent, timer, source });
                contents.paths.len() - 1
            });
            let sample = seen.sample;
            entries.push(Entry {
                path,
                visits: sample.visits,
                running: sample.is_running,
                values: sample.values,
            });
        }
        if !entries.is_empty() {
            let (number, name) = (thread.number, thread.name.clone());
            contents.threads.push(ThreadValues { number, name, entries });
        }
    }
    contents.elapsed = Some((shared.now() - origin).max(0) as u64);
    contents.unavailable = failures(&clocks, &views, &BTreeMap::new());
    contents.incomplete = gaps(&clocks);
    earlier.inspect(|earlier| contents.combine(earlier, Kind::join, u64::saturating_add));
    Snapshot { contents, process: Some(process) }
}

fn host() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the buffer has the stated size.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    String::from_utf8_lossy(&name).trim_end_matches('\0').to_owned()
}
