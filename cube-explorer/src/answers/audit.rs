//! The audit of a run, and the scaling study of several.

use std::sync::Arc;

use cube_analysis::audit as analysis;
use cube_analysis::pop::Scaling;
use cube_analysis::{OpenedRun, TraceMatches};
use cuber::{CnodeId, GroupKind};

use super::summary::linked_trace;
use crate::model::Model;
use crate::protocol::{Audit, Finding, ReportHandle, Result, RowId, RuntimePart, Tree, TreeRow};
use crate::state::Request;

/// For each call path of an audited trace, those of the report that is shown.
struct TracedPaths(Option<TraceMatches>);

impl TracedPaths {
    fn in_report(&self, cnodes: Vec<CnodeId>) -> Vec<CnodeId> {
        let Some(matches) = &self.0 else { return cnodes };
        let first = cnodes.iter().find_map(|cnode| matches.of_traced[cnode.index()]);
        let alike = (0..).zip(&matches.first_alike).filter(|&(_, &it)| Some(it) == first);
        alike.map(|(cnode, _)| CnodeId::new(cnode)).collect()
    }
}

fn call_row(model: &Model, cnodes: &[CnodeId]) -> Option<TreeRow> {
    let mut rows: Vec<_> =
        cnodes.iter().filter_map(|it| model.calls.rows.get(it.index())).collect();
    rows.dedup();
    match rows[..] {
        [] => None,
        [row] => Some(TreeRow { tree: Tree::Call, row }),
        [first, ..] => Some(TreeRow {
            tree: Tree::Flat,
            row: model.flat_row(model.callee(Tree::Call, first))?,
        }),
    }
}

fn process_row(model: &Model, rank: i64) -> Option<RowId> {
    let definitions = model.definitions();
    let has_rank = |&id: &_| {
        let group = definitions.group(id);
        group.kind == GroupKind::Process && group.rank == rank
    };
    definitions.groups().find(has_rank).map(|id| model.system_row(id))
}

pub(super) fn audit(
    request: Request<'_>,
    handle: &ReportHandle,
    with_trace: bool,
) -> Result<Audit> {
    let model = request.model(handle)?;
    let measured = request.model(&ReportHandle { steps: Vec::new(), ..handle.clone() })?;
    let trace = linked_trace(&*request.session.store, handle);
    let trace = trace.filter(|trace| trace.is_otf2 && handle.range.is_none());
    let is_wanted = |is_small| is_small || with_trace || handle.waits;
    let analysed =
        trace.as_ref().filter(|it| is_wanted(it.is_small)).map(|it| request.wait_states(&it.path));
    let (waits, failure) = match analysed {
        Some(Ok(waits)) => (Some(waits), None),
        Some(Err(fault)) if with_trace => return Err(fault),
        Some(Err(_)) => {
            (None, Some("The trace cannot be analysed, so this is of the profile alone."))
        }
        None => (None, None),
    };

    let key = format!("audit {} {}", measured.serial, waits.is_some());
    let found = request.session.results.get(&key, || {
        let run = waits.clone().map_or_else(|| OpenedRun::from(measured.uncut.clone()), Into::into);
        let found = analysis::audit(&run)?;
        let bytes = 64 * found.size.processes;
        Ok((found, bytes))
    })?;
    let traced = waits.as_ref().filter(|it| !Arc::ptr_eq(&it.report, &measured.uncut));
    let paths = TracedPaths(
        traced.map(|it| TraceMatches::between(model.definitions(), it.report.definitions(), false)),
    );

    let describe = |finding: &analysis::Finding| Finding {
        headline: finding.headline(found.size.processes, found.runtime),
        path: finding.short_path.clone(),
        source: finding.source.as_ref().map(ToString::to_string),
        evidence: finding.evidence.clone(),
        advice: finding.advice,
        call: call_row(&model, &paths.in_report(found.call_paths(finding))),
        process: (finding.ranks.first())
            .filter(|_| finding.ranks.len() < found.size.processes)
            .and_then(|&rank| process_row(&model, rank)),
    };
    let parts = found.split.parts().into_iter().filter(|&(.., seconds)| seconds > 0.0);
    let hottest = paths.in_report(found.hottest_call_paths());
    let nothing = found.findings.is_empty().then_some(analysis::Audit::NO_FINDINGS);
    let remarks = nothing.into_iter().chain(failure).map(str::to_owned);
    Ok(Audit {
        summary: found.summary(),
        runtime: found.runtime,
        split: parts.map(|(name, color, seconds)| RuntimePart { name, color, seconds }).collect(),
        efficiencies: found.efficiency_table().unwrap_or_default(),
        findings: found.findings.iter().map(describe).collect(),
        notes: remarks.chain(found.notes.iter().cloned()).collect(),
        hottest: hottest.iter().find_map(|cnode| model.calls.rows.get(cnode.index())),
        can_use_trace: trace.is_some() && waits.is_none(),
        page: found.document().to_html(),
    })
}

pub(super) fn scaling(request: Request<'_>, paths: &[String], is_weak: bool) -> Result<String> {
    let open = |path: &String| {
        request.check()?;
        Ok((path.clone(), request.session.store.report(path)?))
    };
    let runs = paths.iter().map(open).collect::<Result<Vec<_>>>()?;
    let scaling = if is_weak { Scaling::Weak } else { Scaling::Strong };
    Ok(cube_analysis::scaling::study(&runs, scaling)?.document().to_html())
}
