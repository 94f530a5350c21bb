//! What the analysis of a trace has charged to each call path: the waiting of other processes.

use cube_trace::waits::{WaitKind, WaitStates};
use cuber::{Calls, CnodeId, Flavour, MetricId, Places, Result};

use crate::document::words;
use crate::numbers;
use crate::pop::measured;
use crate::survey::Survey;

/// The delay costs of one kind of waiting. A kind has two: short-term and long-term.
struct Costs {
    kind: WaitKind,
    metric: MetricId,
    by_cnode: Vec<f64>,
}

pub(super) struct Delays<'a> {
    survey: &'a Survey,
    waits: Option<&'a WaitStates>,
    costs: Vec<Costs>,
    /// By call path.
    critical_path: Option<Vec<f64>>,
}

impl<'a> Delays<'a> {
    /// `None` for a report without delay costs.
    pub(super) fn read(survey: &'a Survey, waits: Option<&'a WaitStates>) -> Result<Option<Self>> {
        let by_cnode = |metric: MetricId| -> Result<Vec<f64>> {
            Ok(survey.report.call_tree_values(metric, Places::All)?.exclusive.to_f64())
        };
        let mut costs = Vec::new();
        for kind in WaitKind::ALL.into_iter().filter(|kind| kind.is_mpi()) {
            let names =
                [kind.delay_metric().to_owned(), format!("{}_longterm", kind.delay_metric())];
            for metric in names.iter().filter_map(|name| measured(&survey.report, name)) {
                costs.push(Costs { kind, metric, by_cnode: by_cnode(metric)? });
            }
        }
        let has_any = costs.iter().any(|it| numbers::sum(&it.by_cnode) > 0.0);
        if !has_any && waits.is_none() {
            return Ok(None);
        }
        let critical_path = measured(&survey.report, "critical_path").map(by_cnode).transpose()?;
        let critical_path = critical_path.filter(|seconds| numbers::sum(seconds) > 0.0);
        Ok(Some(Self { survey, waits, costs, critical_path }))
    }

    /// The seconds of some call paths on the critical path, if that is known.
    pub(super) fn on_critical_path(&self, cnodes: impl Iterator<Item = CnodeId>) -> Option<f64> {
        let seconds = self.critical_path.as_ref()?;
        Some(cnodes.map(|cnode| seconds[cnode.index()]).sum())
    }

    /// The waiting that a call path's own code has caused, on all processes together.
    pub(super) fn of(&self, cnode: CnodeId) -> f64 {
        self.costs.iter().map(|it| it.by_cnode[cnode.index()]).sum()
    }

    /// All waiting of one kind that a cause is charged with.
    pub(super) fn of_kind(&self, kind: WaitKind) -> f64 {
        let own = self.costs.iter().filter(|it| it.kind == kind);
        own.map(|it| numbers::sum(&it.by_cnode)).sum()
    }

    /// The waiting that each process has caused in some call paths.
    pub(super) fn by_process(&self, cnodes: &[CnodeId]) -> Result<Vec<f64>> {
        let Survey { report, processes, .. } = self.survey;
        let terms: Vec<_> = cnodes.iter().map(|&cnode| (cnode, Flavour::Exclusive)).collect();
        let mut by_location = vec![0.0; report.definitions().locations().len()];
        for costs in &self.costs {
            numbers::add(
                &mut by_location,
                &report.row(costs.metric, Calls::Paths(&terms))?.to_f64(),
            );
        }
        let mut buffer = Vec::new();
        let by_thread = processes.of_threads(&by_location, &mut buffer);
        Ok(processes.teams.iter().map(|team| numbers::sum(&by_thread[team.clone()])).collect())
    }

    /// A sentence on the waiting that some call paths cause.
    pub(super) fn describe(&self, cnodes: &[CnodeId]) -> String {
        let of_kind = |kind: WaitKind| -> f64 {
            let own = self.costs.iter().filter(|it| it.kind == kind);
            own.flat_map(|it| cnodes.iter().map(|cnode| it.by_cnode[cnode.index()])).sum()
        };
        let by_kind = WaitKind::ALL.map(|kind| (kind, of_kind(kind)));
        let total: f64 = by_kind.iter().map(|(_, seconds)| seconds).sum();
        let (kind, most) =
            by_kind.into_iter().fold(by_kind[0], |a, b| if b.1 > a.1 { b } else { a });
        let degree = if most < 0.95 * total { "mostly " } else { "" };
        let place = self.site(kind, cnodes).map_or(String::new(), |name| format!(" in {name}"));
        let total = words::seconds(total);
        let kind = kind.name();
        format!("It makes other ranks wait {total} in all, {degree}as \"{kind}\"{place}.")
    }

    /// The call in which most of that waiting happens.
    fn site(&self, kind: WaitKind, cnodes: &[CnodeId]) -> Option<String> {
        let waits = self.waits?;
        let cnodes: hashbrown::HashSet<_> = cnodes.iter().copied().collect();
        let is_meant = |cause: CnodeId| {
            let folded = self.survey.folded.as_ref().map_or(Some(cause), |it| it[cause.index()]);
            folded.is_some_and(|cause| cnodes.contains(&cause))
        };
        let sites = waits.largest.iter().filter(|site| site.kind == kind).map(|site| {
            let own = site.causes.iter().filter(|cause| is_meant(cause.cnode));
            (site, own.map(|cause| cause.seconds).sum::<f64>())
        });
        let (site, _) = sites.filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(words::name(waits.report.definitions(), site.cnode?))
    }
}
