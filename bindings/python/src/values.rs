//! Single values and rows.

use cube_analysis::inspect::with_calls_of;
use cuber::{Calls, CnodeId, Flavour, MetricChoice, MetricId, Places, Values};
use pyo3::prelude::*;

use crate::array::{Array, check_room};
use crate::report::Report;
use crate::trees::{Place, checked, region_ids, resource};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(value, module)?)?;
    module.add_function(wrap_pyfunction!(row, module)?)?;
    module.add_function(wrap_pyfunction!(rows, module)?)
}

/// A metric's id, and whether its child metrics count.
#[derive(Clone, Copy, FromPyObject)]
pub(crate) struct MetricArgument(u32, bool);

/// A call path's id or those of regions or neither, and whether their callees count.
#[derive(FromPyObject)]
pub(crate) struct CallsArgument(Option<u32>, Option<Vec<u32>>, bool);

pub(crate) fn flavour(is_inclusive: bool) -> Flavour {
    if is_inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

impl From<MetricArgument> for MetricChoice {
    fn from(MetricArgument(id, child_metrics): MetricArgument) -> Self {
        Self(MetricId::new(id), flavour(child_metrics))
    }
}

impl CallsArgument {
    /// Runs a query on these calls, while other Python threads go on.
    pub(crate) fn compute<T: Send>(
        self,
        py: Python<'_>,
        report: &Report,
        query: impl FnOnce(&cuber::Report, Calls<'_>) -> cuber::Result<T> + Send,
    ) -> PyResult<T> {
        let Self(cnode, regions, inclusive) = self;
        let cnode = cnode.map(CnodeId::new);
        warn_of_hidden(py, report, cnode.as_slice())?;
        report.compute(py, |report| match (cnode, regions) {
            (Some(id), _) => query(report, Calls::Path(id, flavour(inclusive))),
            (_, Some(ids)) => with_calls_of(report, &region_ids(ids), flavour(inclusive), query),
            _ => query(report, Calls::All),
        })
    }
}

/// A script that holds an id of the view as stored must not get zeros without a word.
fn warn_of_hidden(py: Python<'_>, report: &Report, cnodes: &[CnodeId]) -> PyResult<()> {
    const WARNING: &str = "a call path that `is_hidden` holds nothing, since tasks lie below where \
        they ran; to see TASKS, open the report with detach_tasks=True";
    let shared = report.shared()?;
    let all = shared.definitions();
    let is_hidden =
        |&id: &CnodeId| id.index() < all.cnodes().len() && all.call_tree().is_hidden(id);
    if cnodes.iter().any(is_hidden) { report.warn_once(py, WARNING) } else { Ok(()) }
}

/// A part of the system with all below it, if one is given.
pub(crate) fn places(report: &Report, place: Option<Place>) -> PyResult<Option<Places<'static>>> {
    let shared = report.shared()?;
    let resource = place.map(|place| resource(&shared, &place)).transpose()?;
    Ok(resource.map(|it| Places::resource(it, Flavour::Inclusive)))
}

#[pyfunction]
fn value(
    py: Python<'_>,
    report: &Report,
    metric: MetricArgument,
    calls: CallsArgument,
    place: Option<Place>,
) -> PyResult<Array> {
    let places = places(report, place)?;
    calls.compute(py, report, |report, calls| {
        if places.is_none() {
            report.check_single_run("pass one of `system` as the place, or use `to_pandas`")?;
        }
        let value = report.value(metric, calls, places.unwrap_or(Places::All))?;
        let value_type = report.definitions().metric(MetricId::new(metric.0)).value_type;
        Values::collect(value_type, [value]).map(Array::plain)
    })
}

#[pyfunction]
fn row(
    py: Python<'_>,
    report: &Report,
    metric: MetricArgument,
    calls: CallsArgument,
) -> PyResult<Array> {
    calls.compute(py, report, |report, calls| report.row(metric, calls).map(Array::plain))
}

/// The rows of some call paths or of all, one after the other, and the numbers in each value.
#[pyfunction]
fn rows(
    py: Python<'_>,
    report: &Report,
    metric: MetricArgument,
    callpaths: Option<Vec<u32>>,
    inclusive: bool,
    fields: bool,
) -> PyResult<(Array, usize)> {
    let shared = report.shared()?;
    let all = shared.definitions();
    let words = all.metric(checked(&shared, all.metrics(), metric.0 as usize)?).value_type.fields();
    let chosen = callpaths.map(|ids| ids.into_iter().map(CnodeId::new).collect::<Vec<_>>());
    warn_of_hidden(py, report, chosen.as_deref().unwrap_or_default())?;
    let cnodes = chosen.unwrap_or_else(|| all.cnodes().collect());
    report.compute(py, |report| {
        check_room([cnodes.len(), all.locations().len(), words])?;
        let rows = report.rows(metric, &cnodes, flavour(inclusive))?;
        Ok(if fields { (Array::raw(rows), words) } else { (Array::plain(rows), 1) })
    })
}
