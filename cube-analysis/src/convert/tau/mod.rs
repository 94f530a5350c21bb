//! Reads the profiles of the TAU performance system.

mod call_tree;
mod files;
mod names;
mod parse;

use std::collections::BTreeMap;
use std::path::Path;

use call_tree::Entry;
use cuber::{
    Error, ErrorKind, Group, Location, LocationId, Metric, MetricKind, Node, Region, RegionId,
    Report, Result, ValueType,
};
use cubew::ReportBuilder;
pub use files::is_tau_folder;
use hashbrown::HashMap;
use names::Sampled;
use parse::{Profile, Timer};

use crate::invalid;

const CALLS: &str = "CALLS";

/// A TAU measurement as a report.
#[derive(Debug)]
#[non_exhaustive]
pub struct TauImport {
    /// One exclusive metric for each of TAU's, with times in seconds, and `CALLS`. Where the call
    /// tree cannot give a metric's inclusive values, `NAME_INCLUSIVE` has them.
    pub report: Report,
    /// What was left out. Show these to the user.
    pub warnings: Vec<String>,
}

/// Reads the files `profile.NODE.CONTEXT.THREAD` in a folder or in its `MULTI__*` folders.
/// One of the files stands for its folder.
///
/// Each function keeps TAU's exclusive value on each thread, at any depth of TAU's call paths,
/// but for what sampling has found within it, which goes to call paths below.
pub fn read_tau(folder: impl AsRef<Path>) -> Result<TauImport> {
    let folder = files::folder_of(folder.as_ref());
    let files = files::find(folder)?;
    if files.is_empty() {
        let cause = "there is no TAU profile, such as profile.0.0.0, in this folder";
        return Err(Error::new(ErrorKind::NotAReport, cause).in_file(folder));
    }
    let mut importer = Importer::default();
    let definitions = importer.builder.definitions_mut();
    let machine = definitions.add_node(Node::new("Machine", "machine"), None);
    let host = definitions.add_node(Node::new("Node", "node"), Some(machine));
    for process in files.chunk_by(|a, b| a.0[..2] == b.0[..2]) {
        let name = match process[0].0 {
            [node, 0, _] => format!("Process {node}"),
            [node, context, _] => format!("Process {node}.{context}"),
        };
        let group = importer
            .builder
            .definitions_mut()
            .add_group(Group::process(&name, process[0].0[0]), host);
        for thread in process.chunk_by(|a, b| a.0 == b.0) {
            let rank = thread[0].0[2];
            let name = format!("Thread {rank}");
            let location = importer
                .builder
                .definitions_mut()
                .add_location(Location::thread(&name, rank), group);
            let mut metrics = HashMap::new();
            for (_, path) in thread {
                let added = importer.add_file(path, location, &mut metrics);
                added.map_err(|error| error.in_file(path))?;
            }
        }
    }
    importer.missing_rank = files::missing_rank(&files);
    importer.finish(folder)
}

/// What a timer has measured on one thread.
#[derive(Clone, Copy, Default)]
struct Measured {
    calls: f64,
    exclusive: f64,
    inclusive: f64,
}

struct Cell {
    /// The number of the timer's path.
    path: usize,
    /// The number of the sampled functions below it, if the cell is theirs.
    sampled: Option<usize>,
    location: LocationId,
    measured: Measured,
}

#[derive(Default)]
struct MetricCells {
    /// The number of locations that have the metric.
    locations: usize,
    cells: Vec<Cell>,
}

/// Lists of regions, each with its number in the order of appearance.
#[derive(Default)]
struct Paths(HashMap<Vec<RegionId>, usize>);

impl Paths {
    fn number(&mut self, path: Vec<RegionId>) -> usize {
        let next = self.0.len();
        *self.0.entry(path).or_insert(next)
    }

    fn in_order(&self) -> Vec<&[RegionId]> {
        let mut paths = vec![&[][..]; self.0.len()];
        self.0.iter().for_each(|(path, &number)| paths[number] = path);
        paths
    }
}

#[derive(Default)]
struct Importer {
    builder: ReportBuilder,
    timer_paths: Paths,
    sampled_paths: Paths,
    metrics: BTreeMap<String, MetricCells>,
    /// By location, the metric whose file gives its calls. The files of all metrics repeat them.
    first_metrics: Vec<String>,
    has_breakdowns: bool,
    has_user_events: bool,
    has_throttled: bool,
    has_stray_samples: bool,
    missing_rank: Option<i64>,
}

impl Importer {
    /// `earlier` has the location's other files, by metric.
    fn add_file<'a>(
        &mut self,
        path: &'a Path,
        location: LocationId,
        earlier: &mut HashMap<String, &'a Path>,
    ) -> Result<()> {
        let text = cuber::files::read_text(path)?;
        let Profile { metric, timers, samples, has_breakdowns, has_user_events } =
            parse::parse(&text)?;
        if let Some(other) = earlier.insert(metric.to_owned(), path) {
            let cause = format!(
                "{} has {metric} of the same thread; name one run's folder",
                other.display()
            );
            return Err(invalid(cause));
        }
        self.first_metrics.resize(location.index() + 1, metric.to_owned());
        self.has_breakdowns |= has_breakdowns;
        self.has_user_events |= has_user_events;
        self.has_throttled |= timers.iter().any(|timer| names::is_throttled(timer.name));
        let mut cells = self.timer_cells(&timers, location);
        self.add_samples(&mut cells, &samples, location);
        let all = self.metrics.entry(metric.to_owned()).or_default();
        all.locations += 1;
        all.cells.extend(cells);
        Ok(())
    }

    fn timer_path(&mut self, name: &str) -> Vec<RegionId> {
        let region = |name| self.builder.region(Region::new(name).with_role("tau", "unknown"));
        names::functions(name).map(region).collect()
    }

    fn sampled_region(&mut self, Sampled { function, file }: Sampled<'_>) -> RegionId {
        let region = Region::new(function).with_role("sampling", "function");
        self.builder.region(region.with_source(file, -1, -1))
    }

    /// A bare name sums up all paths to its function, so it keeps only what they leave: the calls
    /// that had no caller.
    fn timer_cells(&mut self, timers: &[Timer<'_>], location: LocationId) -> Vec<Cell> {
        let paths: Vec<_> = timers.iter().map(|timer| self.timer_path(timer.name)).collect();
        let mut as_callee = HashMap::<RegionId, Measured>::new();
        for (timer, path) in timers.iter().zip(&paths) {
            if let [_, .., callee] = path[..] {
                let sum = as_callee.entry(callee).or_default();
                sum.calls += timer.calls;
                sum.exclusive += timer.exclusive;
                sum.inclusive += timer.inclusive;
            }
        }
        let mut cells = Vec::new();
        for (&Timer { calls, exclusive, inclusive, .. }, path) in timers.iter().zip(paths) {
            let mut measured = Measured { calls, exclusive, inclusive };
            if let Some(called) = as_callee.get(&path[0]).filter(|_| path.len() == 1) {
                measured.calls -= called.calls;
                measured.exclusive -= called.exclusive;
                measured.inclusive = (inclusive - called.inclusive).max(measured.exclusive);
                if measured.calls < 0.5 {
                    continue;
                }
            }
            cells.push(Cell {
                path: self.timer_paths.number(path),
                sampled: None,
                location,
                measured,
            });
        }
        cells
    }

    /// Moves what samples have found from the exclusive value of their timer to cells of their own.
    ///
    /// Samples are estimates and may add up to more than the timer has. Then they shrink to fit.
    fn add_samples(&mut self, cells: &mut Vec<Cell>, samples: &[Timer<'_>], location: LocationId) {
        let timers: HashMap<_, _> =
            cells.iter().enumerate().map(|(at, cell)| (cell.path, at)).collect();
        let mut sampled_sums = vec![0.0; cells.len()];
        for sample in samples.iter().filter(|sample| sample.exclusive > 0.0) {
            let Some((timer, functions)) = names::sample(sample.name) else { continue };
            let timer = self.timer_path(timer);
            let Some(&path) =
                self.timer_paths.0.get(&timer).filter(|path| timers.contains_key(*path))
            else {
                self.has_stray_samples = true;
                continue;
            };
            sampled_sums[timers[&path]] += sample.exclusive;
            let regions = functions.map(|function| self.sampled_region(function)).collect();
            let measured = Measured { exclusive: sample.exclusive, ..Measured::default() };
            cells.push(Cell {
                path,
                sampled: Some(self.sampled_paths.number(regions)),
                location,
                measured,
            });
        }
        let (timer_cells, sample_cells) = cells.split_at_mut(sampled_sums.len());
        for cell in sample_cells {
            let timer = timers[&cell.path];
            let fitting = timer_cells[timer].measured.exclusive / sampled_sums[timer];
            cell.measured.exclusive *= fitting.clamp(0.0, 1.0);
        }
        for (cell, sum) in timer_cells.iter_mut().zip(sampled_sums) {
            cell.measured.exclusive -= sum.min(cell.measured.exclusive.max(0.0));
        }
    }

    /// Why the measurement is not whole.
    fn gaps(&self) -> Vec<String> {
        let width = self.builder.definitions().locations().len();
        let incomplete = self.metrics.iter().filter(|(_, it)| it.locations < width);
        let incomplete = incomplete.map(|(name, it)| {
            format!("only {} of {width} threads have a profile of {name}", it.locations)
        });
        let missing = self.missing_rank.map(|rank| format!("rank {rank} has no profile"));
        missing.into_iter().chain(incomplete).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let others = [
            (
                self.has_breakdowns,
                "timers by parameter or by call site repeat other timers and are left out",
            ),
            (self.has_stray_samples, "samples within a timer that the profile lacks are left out"),
            (self.has_user_events, "user events are left out"),
            (
                self.has_throttled,
                "TAU has throttled functions, whose later calls count as their callers' own",
            ),
        ];
        let others = others.into_iter().filter(|(is_there, _)| *is_there);
        self.gaps().into_iter().chain(others.map(|(_, warning)| warning.to_owned())).collect()
    }

    fn finish(mut self, folder: &Path) -> Result<TauImport> {
        let warnings = self.warnings();
        if let Some(gap) = self.gaps().first() {
            self.builder.definitions_mut().mark_partial(gap);
        }
        let builder = &mut self.builder;
        let timers = call_tree::add_timers(builder, &self.timer_paths.in_order());
        let sampled_paths = self.sampled_paths.in_order();
        let mut metrics = Vec::new();
        let mut calls = Vec::new();
        let mut inclusive_metrics = Vec::new();
        for (name, MetricCells { cells, .. }) in &self.metrics {
            let unit = if is_time(name) { 1e6 } else { 1.0 };
            let mut exclusive = Vec::new();
            let mut inclusive = Vec::new();
            for &Cell { path, sampled, location, measured } in cells {
                let below = sampled.map_or(&[][..], |number| sampled_paths[number]);
                let cnode =
                    call_tree::descend(builder, Some(timers[path]), below).unwrap_or(timers[path]);
                exclusive.push((cnode, location, measured.exclusive / unit));
                if sampled.is_none() {
                    inclusive.push((cnode, location, measured.inclusive / unit));
                }
                if sampled.is_none() && self.first_metrics[location.index()] == *name {
                    calls.push((cnode, location, measured.calls.round()));
                }
            }
            if !call_tree::gives_inclusive_values(builder.definitions(), &exclusive, &inclusive) {
                inclusive_metrics.push((format!("{name}_INCLUSIVE"), inclusive));
            }
            metrics.push((metric(name, ValueType::Double), exclusive));
        }
        metrics.push((metric(CALLS, ValueType::UInt64), calls));
        for (name, cells) in inclusive_metrics {
            // Such values overlap, so that their sum would mean nothing.
            let description =
                "TAU's inclusive value; of several functions or threads, the greatest";
            metrics
                .push((metric(&name, ValueType::MaxDouble).with_description(description), cells));
        }
        let report =
            report(folder, self.builder, metrics).map_err(|error| error.in_file(folder))?;
        Ok(TauImport { report, warnings })
    }
}

fn report(
    folder: &Path,
    mut builder: ReportBuilder,
    metrics: Vec<(Metric, Vec<Entry>)>,
) -> Result<Report> {
    for (metric, entries) in metrics {
        let metric = builder.definitions_mut().add_metric(metric, None);
        for (cnode, location, value) in entries {
            builder.add(metric, cnode, location, value)?;
        }
    }
    let (definitions, cells) = builder.into_parts();
    definitions.check_limits()?;
    Ok(Report::from_cells(folder, definitions, cells))
}

fn metric(name: &str, value_type: ValueType) -> Metric {
    let unit = if is_time(name) { "sec" } else { "occ" };
    Metric::new(name, value_type, MetricKind::Exclusive).with_unit(unit)
}

/// TAU's clocks, such as `TIME`, `GET_TIME_OF_DAY` and `LINUX_TIMERS`, count microseconds.
fn is_time(metric: &str) -> bool {
    let is_clock =
        |word: &str| ["TIME", "TIMERS"].iter().any(|clock| word.eq_ignore_ascii_case(clock));
    metric.split(['_', ' ']).any(is_clock)
}
