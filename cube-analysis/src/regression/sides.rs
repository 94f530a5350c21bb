//! The runs and the baseline's runs on one call tree, once it is sure that they can be compared.

use std::sync::Arc;

use cuber::{Activity, Calls, CnodeId, Flavour, Places, Region, RegionKind, Report, Result};

use super::Criterion;
use crate::pop::Run;
use crate::size::Size;
use crate::value_types::{common_type, unlike_types};
use crate::{SystemShape, Union, Unmatched, fold_all_iterations, invalid, loops};

pub(super) struct Sides {
    /// The runs, and then the baseline's.
    pub(super) reports: Vec<Arc<Report>>,
    run_count: usize,
    pub(super) union: Union,
    /// For each call path of the union, whether both sides have it.
    pub(super) is_matched: Vec<bool>,
    /// For each report, its outermost call paths among those that are judged.
    pub(super) tops: Vec<Vec<CnodeId>>,
    pub(super) unmatched: [Unmatched; 2],
    pub(super) note: Option<String>,
}

/// The number of iterations may differ between runs, and their causes belong together.
fn prepared(report: &Arc<Report>, region: Option<&str>) -> Result<Arc<Report>> {
    report.check_single_run("give the runs' own reports")?;
    if let Some(reason) = report.definitions().partial_reason() {
        let cause = format!("the report is partial, so it cannot be judged: {reason}");
        return Err(invalid(cause).in_file(report.path()));
    }
    let report = report.with_tasks_placed().map_or_else(|| report.clone(), Arc::new);
    let names_iteration = region.is_some_and(|name| RegionKind::is_iteration(&Region::new(name)));
    let is_folded = !names_iteration && !loops(report.definitions()).is_empty();
    Ok(if is_folded { Arc::new(fold_all_iterations(&report)) } else { report })
}

/// Start-up matches in any two MPI programs, so its time does not count.
fn is_mostly(unmatched: &Unmatched, report: &Report) -> Result<bool> {
    if 2 * unmatched.count <= unmatched.all {
        return Ok(false);
    }
    let Some(share) = unmatched.share else { return Ok(true) };
    let seconds = report.flat_profile(report.find_metric("time")?, Places::All)?.exclusive.to_f64();
    let kinds = RegionKind::of_all(report.definitions());
    let in_startup =
        seconds.iter().zip(kinds).filter(|(_, kind)| kind.activity == Activity::Startup);
    let startup: f64 = in_startup.map(|(seconds, _)| seconds.abs()).sum();
    let whole: f64 = seconds.iter().map(|seconds| seconds.abs()).sum();
    Ok(share * whole > 0.5 * (whole - startup))
}

fn runtime(report: &Report, tops: &[CnodeId]) -> Result<f64> {
    let run = Run::new(report, tops)?;
    if run.runtime() == 0.0 && run.startup() > 0.0 {
        let cause = "start-up is no part of the runtime; judge the metric 'time'";
        return Err(invalid(cause).in_file(report.path()));
    }
    Ok(run.runtime())
}

impl Sides {
    pub(super) fn new(
        runs: &[Arc<Report>],
        baseline: &[Arc<Report>],
        criterion: &Criterion,
    ) -> Result<Self> {
        if runs.is_empty() || baseline.is_empty() {
            return Err(invalid("each side needs a run"));
        }
        let all = runs.iter().chain(baseline);
        let reports = all.map(|report| prepared(report, criterion.region.as_deref()));
        let reports = reports.collect::<Result<Vec<_>>>()?;
        if let Some(mismatch) = Size::mismatch(reports.iter().map(|report| &**report)) {
            return Err(invalid(mismatch));
        }
        let definitions: Vec<_> = reports.iter().map(|report| report.definitions()).collect();
        let union = Union::new(&definitions, SystemShape::Keep);
        let is_held = |mut inputs: std::ops::Range<usize>, id| {
            inputs.any(|input| union.cnode_in(input, id).is_some())
        };
        let on_both_sides =
            |id| is_held(0..runs.len(), id) && is_held(runs.len()..reports.len(), id);
        let is_matched: Vec<_> = union.definitions().cnodes().map(on_both_sides).collect();
        let unmatched_in = |input: usize| union.unmatched(input, &reports[input], &is_matched);
        let unmatched = [unmatched_in(0)?, unmatched_in(runs.len())?];
        if is_mostly(&unmatched[0], &reports[0])? && is_mostly(&unmatched[1], &reports[runs.len()])?
        {
            let [run, baseline] = [0, runs.len()].map(|input| reports[input].path().display());
            return Err(invalid(format!(
                "the call trees mostly differ: in {run}, {}; in {baseline}, {}",
                unmatched[0], unmatched[1]
            )));
        }
        let run_count = runs.len();
        let mut sides =
            Self { reports, run_count, union, is_matched, tops: Vec::new(), unmatched, note: None };
        sides.choose(criterion.region.as_deref())?;
        Ok(sides)
    }

    /// A name may fit on one side only, since a construct's line may have moved.
    fn choose(&mut self, region: Option<&str>) -> Result<()> {
        let Some(name) = region else {
            let roots = |report: &Arc<Report>| report.definitions().call_tree().roots().collect();
            self.tops = self.reports.iter().map(roots).collect();
            return Ok(());
        };
        let united = self.union.definitions();
        let mut is_named = vec![false; united.regions().len()];
        let found: Vec<_> = self.reports.iter().map(|it| it.find_called_regions(name)).collect();
        for input in (self.run_count..found.len()).chain(0..self.run_count) {
            let found = &found[input];
            let Ok(found) = found else { continue };
            self.note = self.note.take().or(found.note.clone());
            let regions =
                found.regions.iter().filter_map(|&own| self.union.united_region(input, own));
            regions.for_each(|id| is_named[id.index()] = true);
            // On the other side the same line may be another construct's.
            if RegionKind::construct(name).is_some() {
                break;
            }
        }
        let calls = united.cnodes().filter(|&id| is_named[united.cnode(id).callee.index()]);
        let outermost = crate::inspect::outermost(united, &calls.collect::<Vec<_>>());
        for (input, found) in found.into_iter().enumerate() {
            let tops: Vec<_> =
                outermost.iter().filter_map(|&id| self.union.cnode_in(input, id)).collect();
            if tops.is_empty() {
                let lacks = invalid(format!("no call path matches one of the region '{name}'"));
                return Err(found.err().unwrap_or(lacks.in_file(self.reports[input].path())));
            }
            self.tops.push(tops);
        }
        Ok(())
    }

    /// Divides what is given for each report into that of the runs and that of the baseline.
    pub(super) fn split<'a, T>(&self, of_each: &'a [T]) -> [&'a [T]; 2] {
        of_each.split_at(self.run_count).into()
    }

    pub(super) fn unit(&self, metric: Option<&str>) -> Result<String> {
        let (first, Some(name)) = (&self.reports[0], metric) else { return Ok("sec".into()) };
        Ok(first.definitions().metric(first.find_metric(name)?).unit.clone())
    }

    /// Each report's total of a metric, or else its runtime.
    pub(super) fn totals(&self, metric: Option<&str>) -> Result<Vec<f64>> {
        let total = |(report, tops): (&Arc<Report>, &Vec<CnodeId>)| {
            let total = match metric {
                Some(name) => self.metric_total(report, name, tops)?,
                None => runtime(report, tops)?,
            };
            if !total.is_finite() {
                let cause = format!("{} has no value", metric.unwrap_or("the runtime"));
                return Err(invalid(cause).in_file(report.path()));
            }
            Ok(total)
        };
        self.reports.iter().zip(&self.tops).map(total).collect()
    }

    fn metric_total(&self, report: &Report, name: &str, tops: &[CnodeId]) -> Result<f64> {
        let (first, metric) = (&*self.reports[self.run_count], report.find_metric(name)?);
        let expected = first.definitions().metric(first.find_metric(name)?).value_type;
        let found = report.definitions().metric(metric).value_type;
        if common_type(expected, found).is_none() {
            return Err(unlike_types(name, (found, report), (expected, first)));
        }
        let terms: Vec<_> = tops.iter().map(|&top| (top, Flavour::Inclusive)).collect();
        Ok(report.value(metric, Calls::Paths(&terms), Places::All)?.to_f64())
    }
}
