//! The one pass over the rows, which leaves what each region costs each process.

use cuber::{
    CnodeId, Definitions, Flavour, GroupKind, MetricId, MetricKind, RegionId, Report, Result,
    Value, ValueType, ValuesRef,
};
use hashbrown::HashMap;

use super::events::EventSizes;
use super::kind::{RegionType, is_instance};
use crate::CREATING_GROUP;

/// The metrics that a score is made from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inputs {
    pub(super) visits: MetricId,
    pub(super) time: Option<MetricId>,
    pub(super) hits: Option<MetricId>,
}

impl Inputs {
    pub(super) fn of(report: &Report) -> Result<Self> {
        let definitions = report.definitions();
        let time = definitions.find_metric("time");
        // A profile of tuples has no visits, but its times count their samples.
        let counting = time.filter(|&id| definitions.metric(id).value_type == ValueType::TauAtomic);
        let visits = report.find_metric("visits").or_else(|missing| counting.ok_or(missing))?;
        Ok(Self { visits, time, hits: definitions.find_metric("hits") })
    }

    /// False if a call path surely has no visits and no hits, which its row need not be read for.
    fn may_count(self, report: &Report, cnode: CnodeId) -> Result<bool> {
        let definitions = report.definitions();
        for metric in [Some(self.visits), self.hits].into_iter().flatten() {
            let is_as_stored = definitions.metric(metric).kind == MetricKind::Exclusive
                && definitions.metric_tree().children(metric).len() == 0;
            if !is_as_stored || report.has_row(metric, cnode)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The process whose trace buffer takes the events of each location.
pub(super) struct Processes {
    pub(super) count: usize,
    of_location: Vec<Option<usize>>,
}

impl Processes {
    pub(super) fn of(definitions: &Definitions, warnings: &mut Vec<String>) -> Self {
        let mut of_group = vec![None; definitions.groups().len()];
        let mut by_name = HashMap::new();
        let of_kind =
            |kind| definitions.groups().filter(move |&id| definitions.group(id).kind == kind);
        for (process, id) in of_kind(GroupKind::Process).enumerate() {
            of_group[id.index()] = Some(process);
            by_name.entry(definitions.group(id).name).or_insert(process);
        }
        let count = of_group.iter().flatten().count();
        for id in of_kind(GroupKind::Accelerator) {
            let creator = definitions.attribute(id, CREATING_GROUP);
            of_group[id.index()] = creator.and_then(|name| by_name.get(name).copied());
            if of_group[id.index()].is_none() {
                let name = definitions.group(id).name;
                warnings.push(format!("'{name}' belongs to no process and is left out"));
            }
        }
        let of_location =
            definitions.locations().map(|id| of_group[definitions.group_of(id).index()]);
        Self { count, of_location: of_location.collect() }
    }

    /// Sums a row by process. `of_tuple` picks the number that counts of a `TAU_ATOMIC`.
    fn sum(&self, row: ValuesRef<'_>, of_tuple: fn(&cuber::Statistics) -> f64, sums: &mut [f64]) {
        sums.fill(0.0);
        for (value, process) in row.iter().zip(&self.of_location) {
            if let Some(process) = *process {
                sums[process] += match &value {
                    Value::TauAtomic(statistics) => of_tuple(statistics),
                    _ => value.to_f64(),
                };
            }
        }
    }
}

/// Whose row the visits of a call path go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Account {
    pub(super) region: RegionId,
    /// For the iterations or instances of `region`, their own type.
    pub(super) instances: Option<RegionType>,
}

#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub(super) account: Account,
    pub(super) visits: u64,
    pub(super) hits: u64,
    pub(super) time: f64,
    /// The bytes of each process, as runs of a length and a value: most ranks do the same.
    pub(super) bytes: Vec<(usize, u64)>,
}

/// The tallies of all accounts that have visits or hits, by region id.
pub(super) fn tally(
    report: &Report,
    inputs: Inputs,
    types: &[RegionType],
    sizes: &EventSizes<'_>,
    processes: &Processes,
) -> Result<Vec<Tally>> {
    let definitions = report.definitions();
    let width = definitions.locations().len();
    let account = |cnode: CnodeId| {
        let region = definitions.cnode(cnode).callee;
        match definitions.call_tree().parent(cnode) {
            Some(parent) if is_instance(&definitions.region(region)) => Account {
                region: definitions.cnode(parent).callee,
                instances: Some(types[region.index()]),
            },
            _ => Account { region, instances: None },
        }
    };
    let mut paths = Vec::new();
    for cnode in definitions.cnodes() {
        if inputs.may_count(report, cnode)? {
            paths.push((account(cnode), cnode));
        }
    }
    paths.sort_unstable();
    let (mut tallies, mut bytes) = (Vec::new(), vec![0_u64; processes.count]);
    let [mut visits, mut hits, mut time] = [(); 3].map(|()| vec![0.0; processes.count]);
    let mut visit_sum = 0_u64;
    let mut hit_sum = 0_u64;
    let mut time_sum = 0.0;
    let mut following = paths.iter().skip(1).map(|path| path.0);
    for block in paths.chunks(cuber::RowBlock::capacity(width)) {
        let cnodes: Vec<_> = block.iter().map(|path| path.1).collect();
        let read = |metric: Option<MetricId>, along_metrics| {
            let rows = |id| report.rows((id, along_metrics), &cnodes, Flavour::Exclusive);
            metric.map(rows).transpose()
        };
        let visit_rows = read(Some(inputs.visits), Flavour::Exclusive)?;
        let hit_rows = read(inputs.hits, Flavour::Exclusive)?;
        let time_rows = read(inputs.time, Flavour::Inclusive)?;
        for (at, &(account, cnode)) in block.iter().enumerate() {
            let columns = at * width..(at + 1) * width;
            for (rows, counts) in [(&visit_rows, &mut visits), (&hit_rows, &mut hits)] {
                if let Some(rows) = rows {
                    processes.sum(rows.slice(columns.clone()), |tuple| tuple.count as f64, counts);
                }
            }
            if let Some(rows) = &time_rows {
                processes.sum(rows.slice(columns), |tuple| tuple.sum, &mut time);
            }
            let is_own = account.instances.is_none();
            let parameters = if is_own { sizes.of_parameters(cnode) } else { 0 };
            let per_visit = sizes.per_visit(account.region) + parameters;
            for (process, bytes) in bytes.iter_mut().enumerate() {
                let (visits, hits) = (visits[process] as u64, hits[process] as u64);
                if visits > 0 || hits > 0 {
                    let hits = if is_own { hits } else { 0 };
                    *bytes = (bytes.saturating_add(visits.saturating_mul(per_visit)))
                        .saturating_add(hits.saturating_mul(sizes.per_hit));
                    visit_sum = visit_sum.saturating_add(visits);
                    hit_sum = hit_sum.saturating_add(hits);
                    time_sum += time[process];
                }
            }
            if following.next() != Some(account) && (visit_sum, hit_sum, time_sum) != (0, 0, 0.0) {
                let runs = bytes.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0])).collect();
                let visits = visit_sum;
                let hits = hit_sum;
                let time = time_sum;
                tallies.push(Tally { account, visits, hits, time, bytes: runs });
                (visit_sum, hit_sum, time_sum) = (0, 0, 0.0);
                bytes.fill(0);
            }
        }
    }
    Ok(tallies)
}
