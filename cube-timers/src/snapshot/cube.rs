//! The Cube report: a location for each thread, and a metric for each quantity.

use std::path::Path;

use cubew::{Cnode, CnodeId, Definitions, Dimension, Entity, Group, Location, Metric};
use cubew::{MetricId, MetricKind, Node, Region, Rows, Topology, ValueType, Writer};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{Contents, Entry};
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
type Sparse<T> = Vec<Vec<(usize, T)>>;

impl Contents {
    pub(super) fn write_cube(&self, path: &Path) -> Result<()> {
        let mut definitions = Definitions::new();
        self.define_system(&mut definitions)?;
        self.define_notes(&mut definitions);
        let cnodes = self.define_calls(&mut definitions);
        let mut metrics: Vec<_> = (0..self.quantities.len()).map(|at| self.metric(at)).collect();
        let visits = Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive);
        metrics.insert(0, Some(visits.with_display_name("Visits").with_unit("occ")));
        let add = |metric: Option<Metric>| Some(definitions.add_metric(metric?, None));
        let metrics: Vec<_> = metrics.into_iter().map(add).collect();

        let mut table = Table { writer: Writer::create(path, definitions)?, cnodes };
        table.write(metrics[0], &self.sparse(|entry| entry.visits), 0, |visits| visits)?;
        for (at, (quantity, &metric)) in self.quantities.iter().zip(&metrics[1..]).enumerate() {
            let (kind, cells) = (quantity.kind, self.exclusive(at));
            let nothing = match kind {
                Kind::Minimum => f64::MAX,
                Kind::Maximum => f64::MIN,
                _ => 0.0,
            };
            let count = |cell: Option<Value>| cell.map_or(0, |value| kind.encode(value) as i64);
            let real = |cell: Option<Value>| cell.map_or(nothing, |value| kind.in_unit(value));
            match kind {
                Kind::Count => table.write(metric, &cells, 0, count)?,
                _ => table.write(metric, &cells, nothing, real)?,
            }
        }
        table.writer.finish()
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
        let is_whole = !has_failed && (quantity.kind.is_level() || self.entries().all(has_value));
        let name = if at == 0 { "Time" } else { &quantity.name };
        let shown = if is_whole { name.to_owned() } else { format!("{name} (incomplete)") };
        let metric = Metric::new(&quantity.name, value_type, MetricKind::Exclusive);
        Some(metric.with_display_name(&shown).with_unit(&quantity.unit))
    }

    fn define_system(&self, definitions: &mut Definitions) -> Result<()> {
        let machine = definitions.add_node(Node::new("machine", "machine"), None);
        let host = definitions.add_node(Node::new(&self.host, "node"), Some(machine));
        let name = format!("Rank {}", self.rank);
        let process = definitions.add_group(Group::process(&name, self.rank.into()), host);
        // Other readers refuse a report with no location.
        let numbers = self.threads.iter().map(|thread| thread.number);
        for number in numbers.chain(self.threads.is_empty().then_some(0)) {
            let name = format!("Thread {number}");
            definitions.add_location(Location::thread(&name, number.into()), process);
        }
        if let Some(Grid { sizes, coordinates }) = &self.grid {
            let axes = sizes
                .iter()
                .enumerate()
                .map(|(at, &size)| Dimension::new(&format!("Axis {at}"), size));
            let mut topology = Topology::new("Processes", axes.collect());
            let first = definitions.locations().next().expect("there is a location");
            topology.place(first, coordinates)?;
            definitions.add_topology(topology);
        }
        Ok(())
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
        for incidents in &self.misuse {
            note(&format!("Rank {} misuse {}", self.rank, incidents.kind), &incidents.to_string());
        }
    }

    /// The call path of each path.
    fn define_calls(&self, definitions: &mut Definitions) -> Vec<CnodeId> {
        let artificial = |definitions: &mut Definitions, name, parent| {
            let region = definitions.add_region(Region::new(name).with_role("user", "artificial"));
            definitions.add_cnode(Cnode::new(region), parent)
        };
        let root = artificial(definitions, PROGRAM, None);
        let (mut regions, mut timers) = (HashMap::new(), None);
        let mut cnodes = vec![CnodeId::new(0); self.paths.len()];
        for (at, _) in self.preorder() {
            let path = &self.paths[at];
            let parent = match path.timer {
                true => *timers.get_or_insert_with(|| artificial(definitions, TIMERS, Some(root))),
                false => path.parent.map_or(root, |parent| cnodes[parent]),
            };
            let region = *regions.entry(&path.label.name).or_insert_with(|| {
                // As a module and a line, the place of its first use would keep it from matching
                // the same region of a rank that got there by another way.
                let place = path.source.as_ref().map(|it| format!("{}:{}", it.file, it.line));
                let mut region = Region::new(&path.label.name).with_role("user", "function");
                region.description = place.as_deref().unwrap_or_default();
                definitions.add_region(region)
            });
            cnodes[at] = definitions.add_cnode(Cnode::new(region), Some(parent));
            for (key, argument) in &path.label.parameters {
                definitions.add_parameter(cnodes[at], key, argument.as_parameter());
            }
        }
        cnodes
    }

    fn sparse<T: Clone>(&self, cell: impl Fn(&Entry) -> T) -> Sparse<T> {
        let mut rows = vec![Vec::new(); self.paths.len()];
        for (column, thread) in self.threads.iter().enumerate() {
            thread.entries.iter().for_each(|entry| rows[entry.path].push((column, cell(entry))));
        }
        rows
    }

    /// Each path's values without its callees'. Subtracting whole nanoseconds leaves no residue.
    fn exclusive(&self, quantity: usize) -> Sparse<Option<Value>> {
        let kind = self.quantities[quantity].kind;
        let mut rows = self.sparse(|entry| entry.values[quantity]);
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

struct Table {
    writer: Writer,
    cnodes: Vec<CnodeId>,
}

impl Table {
    fn write<T: Copy, N: Copy>(
        &mut self,
        metric: Option<MetricId>,
        cells: &Sparse<T>,
        nothing: N,
        convert: impl Fn(T) -> N,
    ) -> Result<()>
    where
        for<'a> &'a [N]: Into<cubew::ValuesRef<'a>>,
    {
        let Some(metric) = metric else { return Ok(()) };
        let mut row = vec![nothing; self.writer.definitions().locations().len()];
        let mut rows = self.writer.metric(metric, Rows::All)?;
        for (&cnode, cells) in self.cnodes.iter().zip(cells) {
            row.fill(nothing);
            cells.iter().for_each(|&(column, cell)| row[column] = convert(cell));
            rows.write(cnode, &row[..])?;
        }
        Ok(())
    }
}
