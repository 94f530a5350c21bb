//! Single values and rows.

use cuber::{Calls, CnodeId, Flavour, MetricChoice, MetricId, Places, RegionId, Values};
use pyo3::prelude::*;

use crate::array::{Array, check_room};
use crate::report::Report;
use crate::trees::{Place, checked, resource};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(value, module)?)?;
    module.add_function(wrap_pyfunction!(row, module)?)?;
    module.add_function(wrap_pyfunction!(rows, module)?)
}

/// A metric's id, and whether its child metrics count.
#[derive(Clone, Copy, FromPyObject)]
struct MetricArgument(u32, bool);

/// A call path's id or a region's or neither, and whether their callees count.
#[derive(Clone, Copy, FromPyObject)]
struct CallsArgument(Option<u32>, Option<u32>, bool);

fn flavour(is_inclusive: bool) -> Flavour {
    if is_inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

impl From<MetricArgument> for MetricChoice {
    fn from(MetricArgument(id, child_metrics): MetricArgument) -> Self {
        Self(MetricId::new(id), flavour(child_metrics))
    }
}

impl From<CallsArgument> for Calls<'_> {
    fn from(CallsArgument(cnode, region, inclusive): CallsArgument) -> Self {
        match (cnode, region) {
            (Some(id), _) => Self::Path(CnodeId::new(id), flavour(inclusive)),
            (_, Some(id)) => Self::Region(RegionId::new(id), flavour(inclusive)),
            _ => Self::All,
        }
    }
}

#[pyfunction]
fn value(
    py: Python<'_>,
    report: &Report,
    metric: MetricArgument,
    calls: CallsArgument,
    place: Option<Place>,
) -> PyResult<Array> {
    let shared = report.shared()?;
    let place = place.map(|place| resource(&shared, &place)).transpose()?;
    let places = place.map_or(Places::All, |it| Places::resource(it, Flavour::Inclusive));
    report.compute(py, |report| {
        let value = report.value(metric, calls.into(), places)?;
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
    report.compute(py, |report| report.row(metric, calls.into()).map(Array::plain))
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
    let cnodes: Vec<_> = match callpaths {
        Some(ids) => ids.into_iter().map(CnodeId::new).collect(),
        None => all.cnodes().collect(),
    };
    report.compute(py, |report| {
        check_room([cnodes.len(), all.locations().len(), words])?;
        let rows = report.rows(metric, &cnodes, flavour(inclusive))?;
        Ok(if fields { (Array::raw(rows), words) } else { (Array::plain(rows), 1) })
    })
}
