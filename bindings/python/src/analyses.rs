//! What can be concluded from a report, as the rows of tables. A series gives those of each run.

use std::path::PathBuf;

use cube_analysis::inspect::{self, Callers, Peers, Spread};
use cube_analysis::pop::{Model, Run, Scaling};
use cube_analysis::score::{Criteria, Filter, Line, Score};
use cuber::{Places, RegionId};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{invalid, warn};
use crate::report::Report;
use crate::tools::unknown;
use crate::trees::{Fields, Place, fields, region_ids};
use crate::values::{CallsArgument, MetricArgument, places};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(statistics, module)?)?;
    module.add_function(wrap_pyfunction!(imbalance, module)?)?;
    module.add_function(wrap_pyfunction!(callers, module)?)?;
    module.add_function(wrap_pyfunction!(pop, module)?)?;
    module.add_function(wrap_pyfunction!(score, module)?)
}

type Rows<'py> = Vec<Bound<'py, PyDict>>;

/// Results, each with the name of its run if there are several.
type ByRun<T> = Vec<(Option<String>, T)>;

/// Analyses one part of the system or, without one, each run.
fn each_run<T>(
    report: &cuber::Report,
    places: Option<Places<'_>>,
    analyse: impl Fn(Places<'_>) -> cuber::Result<T>,
) -> cuber::Result<ByRun<T>> {
    if let Some(places) = places {
        return Ok(vec![(None, analyse(places)?)]);
    }
    let runs = report.run_scopes().into_iter();
    runs.map(|run| Ok((run.name.map(str::to_owned), analyse(run.places)?))).collect()
}

fn as_rows<'py, T>(
    results: ByRun<T>,
    rows: impl Fn(T) -> PyResult<Rows<'py>>,
) -> PyResult<ByRun<Rows<'py>>> {
    results.into_iter().map(|(run, result)| Ok((run, rows(result)?))).collect()
}

fn spread_fields<'py>(py: Python<'py>, spread: &Spread) -> Fields<'py> {
    let statistics = spread.statistics;
    fields!(py,
        over: spread.population.name(),
        count: statistics.count,
        total: spread.total_as_number(),
        mean: statistics.mean,
        variance: statistics.variance,
        min: statistics.minimum,
        q25: statistics.quartiles[0],
        median: statistics.quartiles[1],
        q75: statistics.quartiles[2],
        max: statistics.maximum,
        imbalance: statistics.imbalance(),
        lost: statistics.lost(),
        min_rank: spread.lowest.and_then(|holder| holder.rank),
        min_thread: spread.lowest.and_then(|holder| holder.thread),
        max_rank: spread.highest.and_then(|holder| holder.rank),
        max_thread: spread.highest.and_then(|holder| holder.thread),
    )
}

#[pyfunction]
fn statistics<'py>(
    py: Python<'py>,
    report: &Report,
    metric: MetricArgument,
    calls: CallsArgument,
    place: Option<Place>,
) -> PyResult<ByRun<Rows<'py>>> {
    let places = places(report, place)?;
    let results = calls.compute(py, report, |report, calls| {
        each_run(report, places, |places| Peers::new(report, places)?.spreads(metric, calls))
    })?;
    as_rows(results, |spreads| spreads.iter().map(|spread| spread_fields(py, spread)).collect())
}

#[pyfunction]
fn imbalance<'py>(
    py: Python<'py>,
    report: &Report,
    metric: MetricArgument,
    place: Option<Place>,
) -> PyResult<ByRun<Rows<'py>>> {
    let places = places(report, place)?;
    let results = report.compute(py, |report| {
        each_run(report, places, |places| inspect::imbalance(report, metric, places))
    })?;
    let shared = report.shared()?;
    let row = |found: &inspect::Imbalance| {
        let row = spread_fields(py, &found.spread)?;
        row.set_item("region", shared.definitions().region_name(found.region))?;
        Ok(row)
    };
    as_rows(results, |ranked| ranked.iter().map(row).collect())
}

#[pyfunction]
fn callers<'py>(
    py: Python<'py>,
    report: &Report,
    metric: MetricArgument,
    regions: Vec<u32>,
    place: Option<Place>,
) -> PyResult<ByRun<Rows<'py>>> {
    let places = places(report, place)?;
    let regions = region_ids(regions);
    let results = report.compute(py, |report| {
        if report.definitions().calls_of(&regions).is_empty() {
            return Err(invalid("the region is never called"));
        }
        let find =
            |places: Places<'_>| Callers::across_iterations(report, &regions, metric, places);
        each_run(report, places, find)
    })?;
    if results.iter().any(|(_, found)| found.is_cut_off) {
        report.warn_once(py, "the chains of calls are cut off after 1,000 rows or 32 calls")?;
    }
    let shared = report.shared()?;
    let row = |relation: &str, link: &inspect::Link| -> Fields<'py> {
        fields!(py,
            relation: relation,
            depth: link.depth + 1,
            region: shared.definitions().region_name(link.region),
            value: link.value,
        )
    };
    as_rows(results, |found| {
        let callers = found.callers.iter().map(|link| row("caller", link));
        callers.chain(found.callees.iter().map(|link| row("callee", link))).collect()
    })
}

/// A report and the regions that count in it, or `None` for the whole program.
type Part = (Py<Report>, Option<Vec<u32>>);

fn measure(py: Python<'_>, (report, regions): Part, is_reference: bool) -> PyResult<ByRun<Run>> {
    let regions = regions.map(region_ids);
    report.get().compute(py, |report| {
        if is_reference {
            report.check_single_run("the reference must be one")?;
        }
        each_run(report, None, |places| Run::of_regions(report, regions.as_deref(), places))
    })
}

type Figures = Vec<(&'static str, Option<f64>)>;

/// Without a reference, the runs of a series are compared with the first.
#[pyfunction]
fn pop(
    py: Python<'_>,
    part: Part,
    reference: Option<Part>,
    model: Option<&str>,
    weak: bool,
) -> PyResult<ByRun<Figures>> {
    let runs = measure(py, part, false)?;
    let given = reference.map(|part| measure(py, part, true)).transpose()?;
    let reference = given.as_ref().or((runs.len() > 1).then_some(&runs)).map(|runs| &runs[0].1);
    let model = match model {
        None => Model::for_runs(runs.iter().map(|(_, run)| run).chain(reference)),
        Some("mpi") => Model::Mpi,
        Some("multiplicative") => Model::Multiplicative,
        Some("additive") => Model::Additive,
        Some("bsc") => Model::Bsc,
        Some(other) => {
            return Err(unknown("model", other, "mpi, multiplicative, additive and bsc"));
        }
    };
    let scaling = if weak { Scaling::Weak } else { Scaling::Strong };
    let figures = |run: &Run| {
        let efficiencies = match reference {
            Some(reference) => run.compared_with(reference, model, scaling),
            None => run.efficiencies(model),
        };
        let all = efficiencies.into_iter().chain(run.quantities());
        all.map(|figure| (figure.key, figure.value.ok())).collect()
    };
    Ok(runs.iter().map(|(name, run)| (name.clone(), figures(run))).collect())
}

/// The fields of `_analyses.Score`.
#[pyfunction]
fn score<'py>(
    py: Python<'py>,
    report: &Report,
    filter_file: Option<PathBuf>,
    counters: u8,
) -> Fields<'py> {
    let (filter, score, estimate) = report.compute(py, |report| {
        let filter = filter_file.as_ref().map(Filter::read).transpose()?;
        let score = Score::new(report.clone(), counters)?;
        let estimate = score.estimate(filter.as_ref());
        Ok((filter, score, estimate))
    })?;
    if let Some((filter, file)) = filter.as_ref().zip(filter_file.as_ref()) {
        filter.warnings().iter().try_for_each(|warning| warn(py, file, warning))?;
    }
    score.warnings().iter().try_for_each(|warning| report.warn_once(py, warning))?;
    // Without times, every visit would seem short.
    let candidates = estimate.candidates(Criteria::default()).filter(|_| score.has_time());
    let proposed: Vec<RegionId> = candidates.filter_map(|line| line.region).collect();
    let row = |line: &Line| -> Fields<'py> {
        let region = line.region.map(|id| score.definitions().region(id));
        let timed =
            |number: f64| if score.has_time() && number.is_finite() { number } else { f64::NAN };
        fields!(py,
            type: line.kind.name(),
            region: region.map(|region| region.name),
            mangled_name: region.map(|region| region.mangled_name),
            file: region.map(|region| region.module),
            filtered: line.is_filtered == Some(true),
            proposed: line.region.is_some_and(|id| proposed.contains(&id)),
            max_buffer_bytes: line.cost.max_bytes,
            total_bytes: line.cost.total_bytes,
            visits: line.cost.visits,
            hits: line.cost.hits,
            time: timed(line.cost.time),
            microseconds_per_visit: timed(line.cost.microseconds_per_visit()),
        )
    };
    let rows = |lines: &[Line]| lines.iter().map(row).collect::<PyResult<Vec<_>>>();
    fields!(py,
        total_bytes: estimate.trace.total_bytes,
        max_buffer_bytes: estimate.trace.max_bytes,
        total_memory_bytes: estimate.total_memory,
        _types: rows(if filter.is_some() { &estimate.filtered_types } else { &estimate.types })?,
        _regions: rows(&estimate.regions)?,
    )
}
