//! The Cube report: a location for each thread, and a metric for each quantity.
//!
//! Timers overlap the regions and each other, so what adds up has metrics of its own for them.

use std::path::Path;

use cubew::{
    Cnode, CnodeId, Definitions, Dimension, Entity, LocationId, Metric, MetricId, MetricKind,
};
use cubew::{Region, RegionId, ReportBuilder, Topology, ValueType};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{CallPath, Contents, Entry};
use crate::clock::Kind;
use crate::{Result, Value, invalid};

/// The only root, since pycubexr refuses more. It is always there, so that the ranks' trees match.
const PROGRAM: &str = "PROGRAM";
/// The call path above the timers, which are in no call tree.
const TIMERS: &str = "TIMERS";

/// The place of the process in a Cartesian topology.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    sizes: Vec<u64>,
    coordinates: Vec<u64>,
}

impl Grid {
    pub(crate) fn new(sizes: &[u64], coordinates: &[u64]) -> Result<Self> {
        let is_inside = coordinates.iter().zip(sizes).all(|(at, size)| at < size);
        if sizes.is_empty() || sizes.len() != coordinates.len() || !is_inside {
            return Err(invalid(format!("{coordinates:?} is no place in a grid of {sizes:?}")));
        }
        Ok(Self { sizes: sizes.to_vec(), coordinates: coordinates.to_vec() })
    }
}

/// For each path, the columns of the threads that have visited it, with their cells.
type Sparse = Vec<Vec<(usize, Option<Value>)>>;

/// The paths whose values a metric holds.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    All,
    Regions,
    Timers,
}

impl Holds {
    fn path(self, path: &CallPath) -> bool {
        self == Self::All || path.timer == (self == Self::Timers)
    }
}

impl Contents {
    pub(super) fn write_cube(&self, path: &Path) -> Result<()> {
        let mut report = ReportBuilder::new();
        let locations = self.define_system(&mut report)?;
        self.define_notes(report.definitions_mut());
        let (root, cnodes) = self.define_calls(report.definitions_mut());

        let visits = Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive);
        let visits = report.metric_like(visits.with_display_name("Visits").with_unit("occ"));
        report.add(visits, root, locations[0], 1)?;
        for (thread, &location) in self.threads.iter().zip(&locations) {
            for entry in &thread.entries {
                report.add(visits, cnodes[entry.path], location, entry.visits)?;
            }
        }

        for (metric, at, holds) in self.define_quantities(report.definitions_mut()) {
            if at == 0 && holds == Holds::Regions {
                report.add(metric, root, locations[0], self.seconds_outside_regions())?;
            }
            let kind = self.quantities[at].kind;
            let sample = |value| match kind {
                Kind::Count => cubew::Value::Int(kind.encode(value) as i64),
                _ => cubew::Value::Double(kind.in_unit(value)),
            };
            let rows = self.exclusive(at).into_iter().enumerate();
            for (path, row) in rows.filter(|&(path, _)| holds.path(&self.paths[path])) {
                for (column, value) in row.into_iter().filter_map(|(at, cell)| Some((at, cell?))) {
                    report.add(metric, cnodes[path], locations[column], sample(value))?;
                }
            }
        }
        report.write(path)
    }

    /// What the first thread's regions leave of the time that the program ran.
    fn seconds_outside_regions(&self) -> f64 {
        let in_regions = self.threads.first().map_or(0, |first| self.time_in_regions(first));
        self.run_time().saturating_sub(in_regions) as f64 / 1e9
    }

    /// Each metric with the place of its quantity. Those of the timers come last.
    fn define_quantities(&self, definitions: &mut Definitions) -> Vec<(MetricId, usize, Holds)> {
        let has_timers = self.paths.iter().any(|path| path.timer);
        let (mut defined, mut for_timers) = (Vec::new(), Vec::new());
        for (at, quantity) in self.quantities.iter().enumerate() {
            let Some(metric) = self.metric(at) else { continue };
            let counts_nothing_twice =
                quantity.kind.is_level() || self.timers_only.contains(&quantity.name);
            let holds = if counts_nothing_twice { Holds::All } else { Holds::Regions };
            if holds == Holds::Regions && has_timers {
                for_timers.push((at, metric.clone()));
            }
            defined.push((definitions.add_metric(metric, None), at, holds));
        }
        for (at, mut metric) in for_timers {
            metric.name.insert_str(0, "timer_");
            while definitions.find_metric(&metric.name).is_some() {
                metric.name.push('_');
            }
            metric.display_name += " of timers";
            defined.push((definitions.add_metric(metric, None), at, Holds::Timers));
        }
        defined
    }

    /// A quantity that no thread could measure has no metric, which would show zeros.
    fn metric(&self, at: usize) -> Option<Metric> {
        let quantity = &self.quantities[at];
        let has_value = |entry: &Entry| entry.values[at].is_some();
        let has_failed = self.unavailable.contains_key(&quantity.name);
        if has_failed && !self.entries().any(has_value) {
            return None;
        }
        let value_type = match quantity.kind {
            Kind::Nanoseconds | Kind::Real => ValueType::Double,
            Kind::Count => ValueType::Int64,
            Kind::Minimum => ValueType::MinDouble,
            Kind::Maximum => ValueType::MaxDouble,
        };
        let has_gaps = has_failed || self.incomplete.contains_key(&quantity.name);
        let is_whole = !has_gaps && (quantity.kind.is_level() || self.entries().all(has_value));
        let name = if at == 0 { "Time" } else { &quantity.name };
        let shown = if is_whole { name.to_owned() } else { format!("{name} (incomplete)") };
        let metric = Metric::new(&quantity.name, value_type, MetricKind::Exclusive);
        Some(metric.with_display_name(&shown).with_unit(&quantity.unit))
    }

    /// The location of each thread.
    fn define_system(&self, report: &mut ReportBuilder) -> Result<Vec<LocationId>> {
        let process = report.process(self.rank.into(), &self.host)?;
        // Other readers refuse a report with no location.
        let numbers = self.threads.iter().map(|thread| thread.number);
        let numbers = numbers.chain(self.threads.is_empty().then_some(0));
        let locations: Vec<_> =
            numbers.map(|number| report.location(self.rank.into(), number.into())).collect();
        let definitions = report.definitions_mut();
        if let Some(identity) = &self.process {
            definitions.set_process_identity(process, identity);
        }
        if let Some(Grid { sizes, coordinates }) = &self.grid {
            let axes = sizes
                .iter()
                .enumerate()
                .map(|(at, &size)| Dimension::new(&format!("Axis {at}"), size));
            let mut topology = Topology::new("Processes", axes.collect());
            topology.place(locations[0], coordinates)?;
            definitions.add_topology(topology);
        }
        Ok(locations)
    }

    /// Notes about one process carry its rank, since a merge drops attributes that disagree.
    fn define_notes(&self, definitions: &mut Definitions) {
        let mut note =
            |key: &str, value: &str| definitions.set_attribute(Entity::Report, key, value);
        note("Creator", concat!("cube-timers ", env!("CARGO_PKG_VERSION")));
        self.attributes.iter().for_each(|(key, value)| note(key, value));
        for (name, cause) in &self.unavailable {
            note(&format!("Rank {} unavailable {name}", self.rank), cause);
        }
        for (name, cause) in &self.incomplete {
            note(&format!("Rank {} incomplete {name}", self.rank), cause);
        }
        for incidents in &self.misuse {
            note(&format!("Rank {} misuse {}", self.rank, incidents.kind), &incidents.to_string());
        }
        if let Some(reason) = &self.partial {
            definitions.mark_partial(reason);
        }
    }

    /// The root, and the call path of each path.
    fn define_calls(&self, definitions: &mut Definitions) -> (CnodeId, Vec<CnodeId>) {
        let artificial = |definitions: &mut Definitions, name, parent| {
            let region = definitions.add_region(Region::new(name).with_role("user", "artificial"));
            definitions.add_cnode(Cnode::new(region), parent)
        };
        let root = artificial(definitions, PROGRAM, None);
        let (mut regions, mut timers) = (HashMap::new(), None);
        let mut cnodes = vec![CnodeId::new(0); self.paths.len()];
        for (at, _) in self.preorder() {
            let path = &self.paths[at];
            let parent = if path.timer {
                *timers.get_or_insert_with(|| artificial(definitions, TIMERS, Some(root)))
            } else {
                path.parent.map_or(root, |parent| cnodes[parent])
            };
            let region = *regions
                .entry((&path.label.name, path.timer))
                .or_insert_with(|| define_region(definitions, path));
            cnodes[at] = definitions.add_cnode(Cnode::new(region), Some(parent));
            for (key, argument) in &path.label.parameters {
                definitions.add_parameter(cnodes[at], key, argument.as_parameter());
            }
        }
        (root, cnodes)
    }

    /// Each path's values without its callees'. Subtracting whole nanoseconds leaves no residue.
    fn exclusive(&self, quantity: usize) -> Sparse {
        let kind = self.quantities[quantity].kind;
        let mut rows: Sparse = vec![Vec::new(); self.paths.len()];
        for (column, thread) in self.threads.iter().enumerate() {
            for entry in &thread.entries {
                rows[entry.path].push((column, entry.values[quantity]));
            }
        }
        for (at, path) in self.paths.iter().enumerate() {
            let Some(parent) = path.parent else { continue };
            let (earlier, later) = rows.split_at_mut(at);
            for &(column, part) in &later[0] {
                if let Ok(place) = earlier[parent].binary_search_by_key(&column, |cell| cell.0) {
                    let total = &mut earlier[parent][place].1;
                    *total = kind.apply(Kind::remove, *total, part);
                }
            }
        }
        rows
    }
}

fn define_region(definitions: &mut Definitions, path: &CallPath) -> RegionId {
    let suffix = if path.timer { " (timer)" } else { "" };
    let name = format!("{}{suffix}", path.label.name);
    let mut region = Region::new(&name).with_role("user", "function");
    if let Some(source) = &path.source {
        region.module = &source.file;
        region.begin_line = source.line.try_into().unwrap_or(i32::MAX);
    }
    let region = definitions.add_region(region);
    if path.source.is_some() {
        // Another rank may first use the region at another place.
        definitions.mark_named_region(region);
    }
    region
}
