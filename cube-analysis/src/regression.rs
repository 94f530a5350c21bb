//! How much a metric grew from one run to another, and where.

use cuber::names::brief_path;
use cuber::{Calls, CnodeId, Flavour, Places, Report, Result};

use crate::value_types::{common_type, unlike_types};
use crate::{SystemShape, Union, invalid};

/// Equal values that are added in another order can give totals this far apart.
const ROUNDING_PERCENT: f64 = 1e-10;

/// A metric in two runs, over the whole system.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The total in the baseline.
    pub before: f64,
    /// The total in the other run.
    pub after: f64,
    /// The call paths whose exclusive value grew most, largest growth first.
    pub causes: Vec<Change>,
}

impl Growth {
    /// By how many percent of the baseline's total the run's is larger.
    pub fn percent(&self) -> f64 {
        let Self { before, after, .. } = *self;
        if after == before { 0.0 } else { 100.0 * (after - before) / before.abs() }
    }

    /// Whether the growth is above `percent` by more than rounding error, or is not a number.
    pub fn exceeds(&self, percent: f64) -> bool {
        self.percent() > percent + ROUNDING_PERCENT || self.percent().is_nan()
    }
}

/// The exclusive value of one call path in two runs. It is 0 in a run that lacks the call path.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The call path, as the names of its regions joined by `/`.
    pub path: String,
    /// The value in the baseline.
    pub before: f64,
    /// The value in the other run.
    pub after: f64,
}

/// Holds a metric's total against the baseline's, and finds up to `causes` call paths that grew.
///
/// With a `region`, only the calls of the regions of that name or mangled name count, with all
/// below them. Fails if either report is partial, since a run that was cut short looks faster.
pub fn growth(
    run: &Report,
    baseline: &Report,
    metric: &str,
    region: Option<&str>,
    causes: usize,
) -> Result<Growth> {
    for report in [run, baseline] {
        report.check_single_run("a growth is that of one")?;
        if let Some(reason) = report.definitions().partial_reason() {
            let cause = format!("the report is partial, so it cannot be judged: {reason}");
            return Err(invalid(cause).in_file(report.path()));
        }
    }
    let [before, after] = [baseline, run]
        .map(|of| of.find_metric(metric).map(|id| of.definitions().metric(id).value_type));
    let (before, after) = (before?, after?);
    if common_type(before, after).is_none() {
        return Err(unlike_types(metric, (after, run), (before, baseline)));
    }
    let union = Union::new(&[baseline.definitions(), run.definitions()], SystemShape::Keep);
    let united = union.definitions();
    let tree = united.call_tree();
    let regions = |report: &Report| region.map(|name| report.find_called_regions(name)).transpose();
    let named = [(baseline, regions(baseline)?), (run, regions(run)?)];
    let is_chosen = |cnode| {
        named.iter().enumerate().any(|(side, (report, found))| {
            let callee =
                union.cnode_in(side, cnode).map(|own| report.definitions().cnode(own).callee);
            found.as_ref().is_none_or(|found| callee.is_some_and(|it| found.regions.contains(&it)))
        })
    };
    let (mut counts, mut tops) = (vec![false; united.cnodes().len()], Vec::new());
    for cnode in tree.preorder() {
        let is_below = tree.parent(cnode).is_some_and(|parent| counts[parent.index()]);
        let is_top = !is_below && is_chosen(cnode);
        counts[cnode.index()] = is_below || is_top;
        tops.extend(is_top.then_some(cnode));
    }
    let measure = |side: usize, report: &Report| -> Result<(f64, Vec<f64>)> {
        let id = report.find_metric(metric)?;
        let own_tops = tops.iter().filter_map(|&top| union.cnode_in(side, top));
        let terms: Vec<_> = own_tops.map(|top| (top, Flavour::Inclusive)).collect();
        let total = report.value(id, Calls::Paths(&terms), Places::All)?.to_f64();
        let own = report.call_tree_values(id, Places::All)?.exclusive.to_f64();
        let value = |cnode| union.cnode_in(side, cnode).map_or(0.0, |id| own[id.index()]);
        Ok((total, united.cnodes().map(value).collect()))
    };
    let ((before, earlier), (after, later)) = (measure(0, baseline)?, measure(1, run)?);
    let increase = |cnode: &CnodeId| later[cnode.index()] - earlier[cnode.index()];
    let mut grown: Vec<_> =
        united.cnodes().filter(|id| counts[id.index()] && increase(id) > 0.0).collect();
    grown.sort_by(|a, b| increase(b).total_cmp(&increase(a)));
    let change = |&cnode: &CnodeId| Change {
        path: brief_path(united, cnode),
        before: earlier[cnode.index()],
        after: later[cnode.index()],
    };
    Ok(Growth { before, after, causes: grown.iter().take(causes).map(change).collect() })
}
