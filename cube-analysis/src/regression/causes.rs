//! Which call paths have added how much.

use cuber::{Activity, CnodeId, Error, Flavour, Places, RegionKind, Report, Result, names};
use hashbrown::HashMap;

use super::CAUSES;
use super::sample::median;
use super::sides::Sides;
use crate::pop::{measured, select};

/// Only work that grew by this share of itself is charged with the waiting of others.
const CLEAR_GROWTH: f64 = 0.05;
/// What adds less than this share of the largest cause is not listed.
const LEAST_SHARE: f64 = 0.01;

/// One call path's part in a regression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// The call path, as its labels joined by `/`.
    pub path: String,
    /// What it has added. For the runtime, that includes the waiting that it causes.
    pub added: f64,
    /// Its exclusive value in the baseline: the total, or the time of the thread with the most.
    pub before: f64,
    /// The same in the run.
    pub after: f64,
}

/// The exclusive time of a call path in one run.
#[derive(Clone, Copy, Default)]
struct Load {
    /// On the thread that has the most.
    longest: f64,
    /// On all threads together.
    sum: f64,
    /// On a thread whose every visit were as long as the longest.
    worst: f64,
}

/// A call path in the run, and in the baseline.
struct Suspect {
    cnode: CnodeId,
    is_waiting: bool,
    /// Whether it is new, and stands in for work that has vanished.
    replaces: bool,
    after: Load,
    before: Load,
    added: f64,
}

impl Suspect {
    fn growth(&self) -> f64 {
        self.after.longest - self.before.longest
    }

    /// How much more waiting it can explain, if the slow visits fall now on one thread, now on another.
    fn room(&self) -> f64 {
        let (in_sum, at_worst) =
            (self.after.sum - self.before.sum, self.after.worst - self.before.worst);
        let is_clear =
            !self.is_waiting && !self.replaces && in_sum > CLEAR_GROWTH * self.before.sum;
        if is_clear { (in_sum.min(at_worst) - self.added).max(0.0) } else { 0.0 }
    }
}

fn ranked(sides: &Sides, mut causes: Vec<(CnodeId, [f64; 3])>) -> Vec<Cause> {
    causes.retain(|(_, [added, ..])| *added > 0.0);
    causes.sort_by(|a, b| b.1[0].total_cmp(&a.1[0]));
    let cause = |&(cnode, [added, before, after]): &(CnodeId, [f64; 3])| Cause {
        path: names::brief_path(sides.union.definitions(), cnode),
        added,
        before,
        after,
    };
    causes.iter().take(CAUSES).map(cause).collect()
}

/// By the growth of each call path's exclusive total.
pub(super) fn of_total(sides: &Sides, metric: &str) -> Result<Vec<Cause>> {
    let united = sides.union.definitions();
    let of_report = |(input, report): (usize, &std::sync::Arc<Report>)| {
        let values = report.call_tree_values(report.find_metric(metric)?, Places::All)?;
        let own = values.exclusive.to_f64();
        let (paths, _) = select(report.definitions(), &sides.tops[input]);
        let chosen = |id| sides.union.cnode_in(input, id).filter(|id| paths[id.index()].is_some());
        Ok(united.cnodes().map(|id| chosen(id).map_or(0.0, |id| own[id.index()])).collect())
    };
    let values =
        sides.reports.iter().enumerate().map(of_report).collect::<Result<Vec<Vec<f64>>>>()?;
    let cause = |id: CnodeId| {
        let of_side = |side: &[Vec<f64>]| median(side.iter().map(|run| run[id.index()]));
        let [after, before] = sides.split(&values).map(of_side);
        (id, [after - before, before, after])
    };
    Ok(ranked(sides, united.cnodes().map(cause).collect()))
}

/// Work is charged with its growth on its slowest thread. What that leaves of `added_runtime` goes
/// to work that grew by turns on several threads, and only the rest to MPI and to barriers.
pub(super) fn of_runtime(sides: &Sides, added_runtime: f64) -> Result<Vec<Cause>> {
    let united = sides.union.definitions();
    let (paths, _) = select(united, &Vec::from_iter(united.call_tree().roots()));
    let is_waiting = |id: CnodeId| {
        let waits =
            |activity| matches!(activity, Activity::Communication | Activity::Synchronisation);
        paths[id.index()].is_some_and(|path| waits(path.activity))
    };
    let accounts = accounts(sides, is_waiting);
    let loads = (0..sides.reports.len()).map(|input| loads(sides, input, &accounts));
    let loads = loads.collect::<Result<Vec<_>>>()?;
    let suspect = |cnode: CnodeId| {
        let [after, before] = sides.split(&loads).map(|side| {
            let of =
                |part: fn(&Load) -> f64| median(side.iter().map(|run| part(&run[cnode.index()])));
            Load { longest: of(|it| it.longest), sum: of(|it| it.sum), worst: of(|it| it.worst) }
        });
        let is_waiting = is_waiting(cnode);
        let added = if is_waiting { 0.0 } else { after.longest - before.longest };
        Suspect { cnode, is_waiting, replaces: false, after, before, added }
    };
    let mut suspects: Vec<_> = united.cnodes().map(suspect).collect();
    offset_replacements(sides, &mut suspects);
    share_rest(&mut suspects, added_runtime, Suspect::room);
    share_rest(&mut suspects, added_runtime, |it| {
        if it.is_waiting { it.growth().max(0.0) } else { 0.0 }
    });

    let largest = suspects.iter().map(|it| it.added).fold(0.0, f64::max);
    suspects.retain(|it| it.added >= LEAST_SHARE * largest);
    let cause = |it: &Suspect| (it.cnode, [it.added, it.before.longest, it.after.longest]);
    Ok(ranked(sides, suspects.iter().map(cause).collect()))
}

/// Work that was renamed or moved into a new function is not new. So what has come is charged
/// only with what exceeds what has gone below the same matched call path.
fn offset_replacements(sides: &Sides, suspects: &mut [Suspect]) {
    let tree = sides.union.definitions().call_tree();
    let mut anchors = vec![None; suspects.len()];
    let mut changes = HashMap::<Option<CnodeId>, Vec<usize>>::new();
    for id in tree.preorder() {
        anchors[id.index()] = if sides.is_matched[id.index()] {
            Some(id)
        } else {
            let anchor = tree.parent(id).and_then(|parent| anchors[parent.index()]);
            changes.entry(anchor).or_default().push(id.index());
            anchor
        };
    }
    for places in changes.into_values() {
        let added = || places.iter().map(|&at| suspects[at].added);
        let come: f64 = added().filter(|&added| added > 0.0).sum();
        let gone: f64 = -added().filter(|&added| added < 0.0).sum::<f64>();
        let replaced = come.min(gone);
        for &at in places.iter().filter(|_| replaced > 0.0) {
            let suspect = &mut suspects[at];
            suspect.replaces = suspect.added > 0.0;
            suspect.added *= 1.0 - replaced / if suspect.replaces { come } else { gone };
        }
    }
}

/// Shares out what is still unexplained, in proportion to each one's room and within it.
fn share_rest(suspects: &mut [Suspect], added_runtime: f64, room: impl Fn(&Suspect) -> f64) {
    let rest = added_runtime - suspects.iter().map(|it| it.added).sum::<f64>();
    let all_room: f64 = suspects.iter().map(&room).sum();
    if rest > 0.0 && all_room > 0.0 {
        let share = (rest / all_room).min(1.0);
        suspects.iter_mut().for_each(|it| it.added += share * room(it));
    }
}

/// For each call path of the union, the one on which its time is booked.
///
/// A pragma that has come or gone moves time between a construct and its caller, and moves its
/// callees. So a construct that one side lacks is looked through.
fn accounts(sides: &Sides, is_waiting: impl Fn(CnodeId) -> bool) -> Vec<CnodeId> {
    let united = sides.union.definitions();
    let mut accounts: Vec<_> = united.cnodes().collect();
    let mut callers: Vec<Option<CnodeId>> = vec![None; accounts.len()];
    let mut by_label = HashMap::new();
    for id in united.call_tree().preorder() {
        let caller = united.call_tree().parent(id).and_then(|parent| callers[parent.index()]);
        let is_construct = RegionKind::construct(united.cnode_name(id)).is_some();
        let is_clear = is_construct && !sides.is_matched[id.index()];
        accounts[id.index()] = match caller {
            Some(caller) if is_clear && !is_waiting(id) => caller,
            _ => *by_label.entry((caller, names::label(united, id))).or_insert(id),
        };
        callers[id.index()] = if is_clear { caller } else { Some(accounts[id.index()]) };
    }
    accounts
}

/// One report's loads, by the union's call paths.
fn loads(sides: &Sides, input: usize, accounts: &[CnodeId]) -> Result<Vec<Load>> {
    let report = &sides.reports[input];
    let own = own_loads(report)?;
    let (paths, _) = select(report.definitions(), &sides.tops[input]);
    let counts = |id: &CnodeId| {
        paths[id.index()]
            .is_some_and(|it| !matches!(it.activity, Activity::Startup | Activity::Overhead))
    };
    let mut loads = vec![Load::default(); accounts.len()];
    for (united, account) in sides.union.definitions().cnodes().zip(accounts) {
        let Some(id) = sides.union.cnode_in(input, united).filter(counts) else { continue };
        let load = &mut loads[account.index()];
        let part = own[id.index()];
        load.longest += part.longest;
        load.sum += part.sum;
        load.worst += part.worst;
    }
    Ok(loads)
}

/// By the report's own call paths. Streams work beside the threads, and add no runtime themselves.
fn own_loads(report: &Report) -> Result<Vec<Load>> {
    let definitions = report.definitions();
    let find = |name| measured(report, name);
    let exclusive = |name| -> Result<Option<Vec<f64>>> {
        find(name)
            .map(|id| Ok(report.call_tree_values(id, Places::All)?.exclusive.to_f64()))
            .transpose()
    };
    let visits_and_longest = exclusive("visits")?.zip(exclusive("max_time")?);
    let time = find("execution").map_or_else(|| report.find_metric("time"), Ok)?;
    let threads = crate::size::threads(definitions);
    let mut loads = vec![Load::default(); definitions.cnodes().len()];
    let mut numbers = vec![0.0; definitions.locations().len()];
    report.for_each_row::<Error>(time, Flavour::Exclusive, |cnode, row| {
        row.write_f64(&mut numbers);
        let seconds = || threads.iter().map(|id| numbers[id.index()]);
        let visitors = seconds().filter(|&seconds| seconds > 0.0).count().max(1);
        let worst = |(visits, longest): &(Vec<f64>, Vec<f64>)| {
            longest[cnode.index()] * visits[cnode.index()] / visitors as f64
        };
        loads[cnode.index()] = Load {
            longest: seconds().fold(0.0, f64::max),
            sum: seconds().sum(),
            worst: visits_and_longest.as_ref().map_or(0.0, worst),
        };
        Ok(())
    })?;
    Ok(loads)
}
