//! Reads the profiles of the TAU performance system.

mod call_tree;
mod files;
mod parse;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use cuber::{
    CnodeId, Definitions, Error, ErrorKind, Group, Location, Metric, MetricId, MetricKind, Node,
    Piece, Region, RegionId, Report, Result, RowSource, ValueType, Values,
};
pub use files::is_tau_folder;
use hashbrown::HashMap;
use parse::{Profile, Timer};

use crate::invalid;

const CALLS: &str = "CALLS";

/// A TAU measurement as a report.
#[derive(Debug)]
#[non_exhaustive]
pub struct TauImport {
    /// One exclusive metric for each of TAU's, with times in seconds, and `CALLS`.
    pub report: Report,
    /// What was left out. Show these to the user.
    pub warnings: Vec<String>,
}

/// Reads the files `profile.NODE.CONTEXT.THREAD` in a folder or in its `MULTI__*` folders.
///
/// Each function keeps TAU's exclusive value on each thread, at any depth of TAU's call paths.
pub fn read_tau(folder: impl AsRef<Path>) -> Result<TauImport> {
    let folder = folder.as_ref();
    let files = files::find(folder)?;
    if files.is_empty() {
        let cause = "there is no TAU profile, such as profile.0.0.0, in this folder";
        return Err(Error::new(ErrorKind::NotAReport, cause).in_file(folder));
    }
    let mut importer = Importer::default();
    let machine = importer.definitions.add_node(Node::new("Machine", "machine"), None);
    let host = importer.definitions.add_node(Node::new("Node", "node"), Some(machine));
    for process in files.chunk_by(|a, b| a.0[..2] == b.0[..2]) {
        let name = match process[0].0 {
            [node, 0, _] => format!("Process {node}"),
            [node, context, _] => format!("Process {node}.{context}"),
        };
        let group = importer.definitions.add_group(Group::process(&name, process[0].0[0]), host);
        for thread in process.chunk_by(|a, b| a.0 == b.0) {
            let rank = thread[0].0[2];
            let name = format!("Thread {rank}");
            let location = importer.definitions.add_location(Location::thread(&name, rank), group);
            let mut metrics = HashMap::new();
            for (_, path) in thread {
                let added = importer.add_file(path, location.index(), &mut metrics);
                added.map_err(|error| error.in_file(path))?;
            }
        }
    }
    importer.finish(folder)
}

/// The place in [`Importer::paths`], the location and the value.
type Cell = (usize, usize, f64);

#[derive(Default)]
struct Importer {
    definitions: Definitions,
    regions: HashMap<String, RegionId>,
    /// Each call path that has values, with its number in the order of appearance.
    paths: HashMap<Vec<RegionId>, usize>,
    /// With the number of locations that have the metric.
    metrics: BTreeMap<String, (usize, Vec<Cell>)>,
    calls: Vec<Cell>,
    has_breakdowns: bool,
    has_user_events: bool,
}

impl Importer {
    /// `earlier` has the location's other files, by metric.
    fn add_file<'a>(
        &mut self,
        path: &'a Path,
        location: usize,
        earlier: &mut HashMap<String, &'a Path>,
    ) -> Result<()> {
        let bytes = std::fs::read(path)?;
        let text = String::from_utf8_lossy(&bytes);
        let Profile { metric, timers, has_breakdowns, has_user_events } = parse::parse(&text)?;
        if let Some(other) = earlier.insert(metric.to_owned(), path) {
            let cause = format!(
                "{} has {metric} of the same thread; name one run's folder",
                other.display()
            );
            return Err(invalid(cause));
        }
        self.has_breakdowns |= has_breakdowns;
        self.has_user_events |= has_user_events;
        let own = self.own_values(&timers);
        let (locations, cells) = self.metrics.entry(metric.to_owned()).or_default();
        *locations += 1;
        for (path, [calls, value]) in own {
            let next = self.paths.len();
            let number = *self.paths.entry(path).or_insert(next);
            cells.push((number, location, if is_time(metric) { value / 1e6 } else { value }));
            // The files of all metrics repeat the calls.
            self.calls.extend((earlier.len() == 1).then_some((number, location, calls.round())));
        }
        Ok(())
    }

    /// The calls and the value of each path. A bare name sums up all paths to its function, so it
    /// keeps only what they leave: the calls that had no caller.
    fn own_values(&mut self, timers: &[Timer<'_>]) -> Vec<(Vec<RegionId>, [f64; 2])> {
        let mut region = |name: &str| {
            let define =
                || self.definitions.add_region(Region::new(name).with_role("tau", "unknown"));
            *self.regions.entry_ref(name).or_insert_with(define)
        };
        let (mut own, mut as_callee) = (Vec::new(), HashMap::<RegionId, [f64; 2]>::new());
        for &Timer { name, calls, exclusive } in timers {
            let path: Vec<_> = name.split(" => ").map(|name| region(name.trim())).collect();
            if let [_, .., callee] = path[..] {
                let sums = as_callee.entry(callee).or_default();
                *sums = [sums[0] + calls, sums[1] + exclusive];
            }
            own.push((path, [calls, exclusive]));
        }
        own.retain_mut(|(path, values)| {
            let Some(called) = as_callee.get(&path[0]).filter(|_| path.len() == 1) else {
                return true;
            };
            *values = [values[0] - called[0], values[1] - called[1]];
            values[0] >= 0.5
        });
        own
    }

    fn finish(mut self, folder: &Path) -> Result<TauImport> {
        let mut paths = vec![&[][..]; self.paths.len()];
        self.paths.iter().for_each(|(path, &number)| paths[number] = path);
        let cnodes = call_tree::build(&paths, &mut self.definitions);
        let width = self.definitions.locations().len();
        let mut source = SparseRows { width, value_types: Vec::new(), rows: HashMap::new() };
        let mut add = |name: &str, value_type, cells: Vec<Cell>| {
            let unit = if is_time(name) { "sec" } else { "occ" };
            let metric = Metric::new(name, value_type, MetricKind::Exclusive).with_unit(unit);
            let metric = self.definitions.add_metric(metric, None);
            source.value_types.push(value_type);
            for (path, location, value) in cells {
                source.rows.entry((metric, cnodes[path])).or_default().push((location, value));
            }
        };
        let mut warnings = Vec::new();
        for (name, (locations, cells)) in self.metrics {
            if locations < width {
                warnings
                    .push(format!("only {locations} of {width} threads have a profile of {name}"));
            }
            add(&name, ValueType::Double, cells);
        }
        add(CALLS, ValueType::UInt64, self.calls);
        for (is_there, what) in [
            (self.has_breakdowns, "timers by parameter or by sample repeat other timers and are"),
            (self.has_user_events, "user events are"),
        ] {
            warnings.extend(is_there.then(|| format!("{what} left out")));
        }
        self.definitions.check_limits().map_err(|error| error.in_file(folder))?;
        Ok(TauImport { report: Report::from_source(folder, self.definitions, source), warnings })
    }
}

/// TAU's clocks, such as `TIME`, `GET_TIME_OF_DAY` and `LINUX_TIMERS`, count microseconds.
fn is_time(metric: &str) -> bool {
    let is_clock =
        |word: &str| ["TIME", "TIMERS"].iter().any(|clock| word.eq_ignore_ascii_case(clock));
    metric.split(['_', ' ']).any(is_clock)
}

struct SparseRows {
    width: usize,
    value_types: Vec<ValueType>,
    rows: HashMap<(MetricId, CnodeId), Vec<(usize, f64)>>,
}

impl RowSource for SparseRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        Ok(self.rows.contains_key(&(metric, cnode)))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let rows = cnodes.iter().enumerate();
        for (index, cells) in rows.filter_map(|(at, &id)| Some((at, self.rows.get(&(metric, id))?)))
        {
            let mut row = Values::neutral(ValueType::Double, self.width);
            if let Some(numbers) = row.as_f64_mut() {
                cells.iter().for_each(|&(location, value)| numbers[location] += value);
            }
            let row = row.into_type(self.value_types[metric.index()])?;
            sink(Piece { index, first_column: 0, values: row.view() });
        }
        Ok(())
    }
}
