//! The time for which threads execute each call path, which leaves out that of idle ones.

use cuber::{Calls, CnodeId, Flavour, MetricId, MetricKind, Places, Report, Result, Values};

use super::Slice;
use crate::invalid;

/// The metric of this name, unless the report lacks it or has not computed it.
pub(crate) fn measured(report: &Report, name: &str) -> Option<MetricId> {
    report.definitions().find_metric(name).filter(|&id| report.has_values(id))
}

pub(super) fn check_is_scalar(report: &Report, metric: MetricId) -> Result<()> {
    let cuber::Metric { name, value_type, .. } = report.definitions().metric(metric);
    if value_type.is_scalar() {
        return Ok(());
    }
    let cause = format!("metric '{name}' holds {value_type} values, not a number for each thread");
    Err(invalid(cause).in_file(report.path()))
}

/// The metrics of a report that hold the execution time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Execution {
    time: MetricId,
    /// What `time` includes for idle threads.
    idle: Option<MetricId>,
}

impl Execution {
    pub(crate) fn of(report: &Report) -> Result<Self> {
        let found = match measured(report, "execution") {
            Some(time) => Self { time, idle: None },
            None => Self {
                time: report.find_metric("time")?,
                idle: measured(report, "omp_idle_threads"),
            },
        };
        check_is_scalar(report, found.time)?;
        Ok(found)
    }

    /// The exclusive seconds of each call path in a part of the system, by id.
    pub(crate) fn totals(self, report: &Report, places: Places<'_>) -> Result<Vec<f64>> {
        self.without_idle(|metric| Ok(report.call_tree_values(metric, places)?.exclusive))
            .map(|totals| totals.to_f64())
    }

    /// A function that gives a call path's inclusive seconds on all locations. It is for asking
    /// about a few.
    pub(crate) fn inclusive(self, report: &Report) -> Result<impl Fn(CnodeId) -> Result<f64>> {
        let is_stored = self.idle.is_none()
            && report.definitions().metric(self.time).kind == MetricKind::Inclusive;
        let of_all =
            || self.without_idle(|id| Ok(report.call_tree_values(id, Places::All)?.inclusive));
        let all = (!is_stored).then(of_all).transpose()?;
        Ok(move |cnode: CnodeId| match &all {
            Some(all) => Ok(all.get(cnode.index()).to_f64()),
            None => Ok(report
                .value(self.time, Calls::Path(cnode, Flavour::Inclusive), Places::All)?
                .to_f64()),
        })
    }

    pub(crate) fn metrics(self) -> Vec<MetricId> {
        std::iter::once(self.time).chain(self.idle).collect()
    }

    /// Hands `emit` each call path in turn, with its exclusive seconds on each thread of a slice.
    pub(crate) fn for_each_row(
        self,
        slice: &Slice<'_>,
        cnodes: &[CnodeId],
        mut emit: impl FnMut(CnodeId, &[f64]),
    ) -> Result<()> {
        let mut buffer = Vec::new();
        let read = |cnodes: &[CnodeId]| self.without_idle(|id| slice.exclusive_rows(id, cnodes));
        slice.for_each_row_of(self.time, cnodes, read, |cnode, row| {
            emit(cnode, slice.processes.of_threads(row, &mut buffer));
        })
    }

    /// The result is of doubles.
    fn without_idle(self, query: impl Fn(MetricId) -> Result<Values>) -> Result<Values> {
        let time = query(self.time)?;
        if self.idle.is_none() && time.as_f64().is_some() {
            return Ok(time);
        }
        let mut seconds = time.to_f64();
        if let Some(idle) = self.idle {
            seconds.iter_mut().zip(query(idle)?.to_f64()).for_each(|(all, idle)| *all -= idle);
        }
        Ok(seconds.into())
    }
}
