//! One call tree with columns of values from one report or several.

use std::cmp::Ordering;
use std::str::FromStr;

use cuber::{
    CallTreeValues, CnodeId, Definitions, Error, Flavour, GroupKind, MetricId, Places, RegionId,
    Report, Resource, Result, Value, Values,
};

use super::{Change, all_changes};
use crate::{SystemShape, Union, invalid};

/// A part of the system by its ranks, which mean the same in every report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Where {
    /// Every location.
    #[default]
    Everywhere,
    /// The process of this rank.
    Process(i64),
    /// The thread of the second rank in the process of the first.
    Thread(i64, i64),
}

impl FromStr for Where {
    type Err = Error;

    /// Reads `RANK` or `RANK.THREAD`, where `*` or nothing means all.
    fn from_str(text: &str) -> Result<Self> {
        let (rank, thread) = text.split_once('.').unwrap_or((text, ""));
        let number = |word: &str| match word.trim() {
            "" | "*" => Ok(None),
            word => word
                .parse()
                .map(Some)
                .map_err(|_| invalid(format!("'{text}' is not RANK or RANK.THREAD"))),
        };
        match (number(rank)?, number(thread)?) {
            (None, None) => Ok(Self::Everywhere),
            (Some(rank), None) => Ok(Self::Process(rank)),
            (Some(rank), Some(thread)) => Ok(Self::Thread(rank, thread)),
            (None, Some(_)) => Err(invalid(format!("'{text}' names a thread but no rank"))),
        }
    }
}

impl Where {
    /// The groups or locations in one report, or an error if that lacks them.
    ///
    /// A [series](crate::series) has one in each run. `Everywhere` gives none.
    pub fn in_report(self, report: &Report) -> Result<Vec<Resource>> {
        let definitions = report.definitions();
        let (Self::Process(rank) | Self::Thread(rank, _)) = self else { return Ok(Vec::new()) };
        let some = |found: Vec<Resource>, what: String| {
            if found.is_empty() {
                Err(invalid(format!("there is no {what}")).in_file(report.path()))
            } else {
                Ok(found)
            }
        };
        let groups = definitions.groups().filter(|&id| {
            definitions.group(id).rank == rank && definitions.group(id).kind == GroupKind::Process
        });
        let processes =
            some(groups.clone().map(Resource::Group).collect(), format!("rank {rank}"))?;
        let Self::Thread(_, thread) = self else { return Ok(processes) };
        let threads = groups.filter_map(|group| {
            definitions.locations_of(group).find(|&id| definitions.location(id).rank == thread)
        });
        some(threads.map(Resource::Location).collect(), format!("thread {thread} in rank {rank}"))
    }
}

/// A value for each call path of a [`SideBySide`] that one of its reports has.
#[derive(Clone, Debug)]
pub struct Column {
    input: usize,
    /// Inclusive, then exclusive.
    values: [Values; 2],
    whole: Value,
    adds_up: bool,
}

/// Which call paths are too small to show. What lies below such a one is hidden with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Abridgement {
    /// Those whose value is at most this in every column.
    AtMost(f64),
    /// Those whose value is at most this share of their root's mean value.
    AtMostShareOfRoot(f64),
    /// Those that have less than this share of the whole run in every column.
    BelowShareOfRun(f64),
    /// The smallest children that together have at most this share of all their siblings.
    SmallestSiblings(f64),
}

/// The call tree of one report, or the [`Union`] of those of several.
#[derive(Debug)]
pub struct SideBySide<'a> {
    reports: Vec<&'a Report>,
    union: Option<Union>,
}

impl<'a> SideBySide<'a> {
    /// Matches the reports' call trees. One report keeps its ids.
    pub fn new(reports: impl IntoIterator<Item = &'a Report>) -> Self {
        let reports: Vec<_> = reports.into_iter().collect();
        let inputs: Vec<_> = reports.iter().map(|report| report.definitions()).collect();
        let union = (reports.len() != 1).then(|| Union::new(&inputs, SystemShape::Keep));
        Self { reports, union }
    }

    /// Says how much of each report has no match in the others.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.union.as_ref().map_or(Ok(Vec::new()), |union| union.warnings(&self.reports))
    }

    /// The definitions to which call paths refer.
    pub fn definitions(&self) -> &Definitions {
        self.union.as_ref().map_or_else(|| self.reports[0].definitions(), Union::definitions)
    }

    /// A metric of the report at place `input`, in `run`: its system, or one run of a series.
    pub fn column(
        &self,
        (input, run): (usize, Places<'_>),
        metric: MetricId,
        place: Where,
    ) -> Result<Column> {
        let report = self.reports[input];
        let resources = place.in_report(report)?;
        let mut locations: Vec<_> =
            resources.iter().flat_map(|&it| report.definitions().locations_in(it)).collect();
        if run != Places::All && !resources.is_empty() {
            let in_run = report.locations_in(run)?;
            locations.retain(|id| in_run.binary_search(id).is_ok());
        }
        let places = match resources[..] {
            [] => run,
            [only] if run == Places::All => Places::resource(only, Flavour::Inclusive),
            _ => Places::Locations(&locations),
        };
        let CallTreeValues { inclusive, exclusive, .. } =
            report.call_tree_values(metric, places)?;
        let roots = report.definitions().call_tree().roots();
        let whole = if let Some(changes) = all_changes(report, metric, places)? {
            Value::Double(changes)
        } else if report.options().detaches_tasks() && report.repeats_calls() {
            report.value(metric, cuber::Calls::All, places)?
        } else {
            let of_roots = roots.map(|root| inclusive.get(root.index()));
            Values::collect(inclusive.value_type(), of_roots)?.view().total()
        };
        Ok(Column { input, values: [inclusive, exclusive], whole, adds_up: report.adds_up(metric) })
    }

    /// On how many locations of the report at place `input` a metric is above zero.
    pub fn visitors(&self, input: usize, visits: MetricId) -> Result<Column> {
        let report = self.reports[input];
        let mut counts = vec![0_u64; report.definitions().cnodes().len()];
        report.for_each_row::<Error>(visits, Flavour::Exclusive, |cnode, row| {
            counts[cnode.index()] = row.iter().filter(|value| value.to_f64() > 0.0).count() as u64;
            Ok(())
        })?;
        let whole = Value::UInt(report.definitions().locations().len() as u64);
        Ok(Column { input, values: [counts.clone().into(), counts.into()], whole, adds_up: false })
    }

    /// A call path's value, unless the column's report lacks that call path.
    pub fn value(&self, column: &Column, cnode: CnodeId, flavour: Flavour) -> Option<Value> {
        let cnode =
            self.union.as_ref().map_or(Some(cnode), |union| union.cnode_in(column.input, cnode))?;
        Some(column.values[usize::from(flavour == Flavour::Exclusive)].get(cnode.index()))
    }

    /// How a call path's value has changed from the first column to the second.
    pub fn change(&self, columns: [&Column; 2], cnode: CnodeId, flavour: Flavour) -> Change {
        let values = columns.map(|column| self.value(column, cnode, flavour));
        Change::between(values, columns.iter().all(|column| column.adds_up))
    }

    /// How each region's value has changed from the first report to the second, by id.
    pub fn flat_changes(&self, metric: &str, flavour: Flavour) -> Result<Vec<Change>> {
        let count = self.definitions().regions().len();
        let (mut sides, mut adds_up) = ([vec![None; count], vec![None; count]], true);
        for (input, (&report, side)) in self.reports.iter().zip(&mut sides).enumerate() {
            let metric = report.find_metric(metric)?;
            let profile = report.flat_profile(metric, Places::All)?;
            let own =
                if flavour == Flavour::Inclusive { profile.inclusive } else { profile.exclusive };
            adds_up &= report.adds_up(metric);
            // Two regions of one report may be one in the union.
            let mut united = Values::neutral(own.value_type(), count);
            for id in report.definitions().called_regions() {
                let at = self.united_region(input, id).unwrap_or(id).index();
                united.add_at(at, own.slice(id.index()..id.index() + 1));
                side[at] = Some(united.get(at));
            }
        }
        let [first, second] = sides;
        Ok(first
            .into_iter()
            .zip(second)
            .map(|pair| Change::between(pair.into(), adds_up))
            .collect())
    }

    /// The region that stands here for a called one of the report at place `input`.
    pub fn united_region(&self, input: usize, own: RegionId) -> Option<RegionId> {
        self.union.as_ref().map_or(Some(own), |union| union.united_region(input, own))
    }

    /// All call paths in pre-order, with each one's children sorted.
    pub fn sorted(&self, compare: impl Fn(CnodeId, CnodeId) -> Ordering) -> Vec<CnodeId> {
        let tree = self.definitions().call_tree();
        let mut sorted = Vec::new();
        let mut pending = Vec::from_iter(tree.roots());
        let mut unsorted_from = 0;
        loop {
            pending[unsorted_from..].sort_by(|&a, &b| compare(a, b));
            pending[unsorted_from..].reverse();
            let Some(next) = pending.pop() else { return sorted };
            sorted.push(next);
            unsorted_from = pending.len();
            pending.extend(tree.children(next));
        }
    }

    /// What a column's shares refer to: the whole program's value, or [all changes](all_changes).
    pub fn whole(&self, column: &Column) -> Value {
        column.whole.clone()
    }

    /// The aggregate of the call paths' inclusive values. That of a ratio means nothing.
    pub fn total(&self, column: &Column, cnodes: impl Iterator<Item = CnodeId>) -> Result<Value> {
        let values = cnodes.filter_map(|cnode| self.value(column, cnode, Flavour::Inclusive));
        Ok(Values::collect(column.values[0].value_type(), values)?.view().total())
    }

    /// Clears `shown`, by id, for the call paths that are too small and all below them.
    pub fn abridge(
        &self,
        shown: &mut [bool],
        columns: &[Column],
        flavour: Flavour,
        rule: Abridgement,
    ) -> Result<()> {
        let tree = self.definitions().call_tree();
        let number = |column, id| self.value(column, id, flavour).map(|value| value.to_f64());
        let numbers = |id| columns.iter().filter_map(move |column| number(column, id));
        let totals: Vec<_> = columns.iter().map(|column| column.whole.to_f64()).collect();
        for root in tree.roots() {
            let mean = numbers(root).sum::<f64>() / numbers(root).count() as f64;
            for id in tree.subtree(root) {
                let is_small = match rule {
                    Abridgement::AtMost(limit) => numbers(id).all(|number| number <= limit),
                    Abridgement::AtMostShareOfRoot(share) => {
                        numbers(id).all(|number| number <= share * mean)
                    }
                    Abridgement::BelowShareOfRun(share) => {
                        columns.iter().zip(&totals).all(|(column, total)| {
                            number(column, id)
                                .is_none_or(|number| number.abs() < share * total.abs())
                        })
                    }
                    Abridgement::SmallestSiblings(share) => {
                        let sizes = tree.children(id).map(|child| (child, numbers(child).sum()));
                        smallest(sizes.collect(), share)
                            .for_each(|child| shown[child.index()] = false);
                        false
                    }
                };
                shown[id.index()] &=
                    !is_small && tree.parent(id).is_none_or(|parent| shown[parent.index()]);
            }
        }
        Ok(())
    }
}

fn smallest(mut sizes: Vec<(CnodeId, f64)>, share: f64) -> impl Iterator<Item = CnodeId> {
    sizes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut room = share * sizes.iter().map(|size| size.1).sum::<f64>();
    sizes.into_iter().map_while(move |(id, size)| {
        room -= size;
        (room >= 0.0).then_some(id)
    })
}
