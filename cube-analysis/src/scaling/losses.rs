//! The call paths that lose most against ideal scaling.

use cuber::{CnodeId, Result, Role};

use super::costs::{Cost, Measured};
use super::{growth, runtimes, typical};
use crate::audit::{SCHEDULE, SHORTEN_LOCK};
use crate::document::words;
use crate::pop::{Awaited, Scaling};
use crate::regression::median;
use crate::survey::{Category, Finding, Kind, is_done_by_one};
use crate::{invalid, numbers};

const MOST_FINDINGS: usize = 5;
/// A smaller loss, as a share of the largest size's runtime, is not listed.
const LEAST_SHARE: f64 = 0.02;

/// One call path at the smallest and the largest size.
struct Loss {
    /// In the typical run of the largest size.
    cnode: CnodeId,
    before: Cost,
    after: Cost,
    /// What the runtime would be multiplied by under ideal scaling.
    ideal_factor: f64,
}

impl Loss {
    fn seconds(&self) -> f64 {
        self.after.total() - self.ideal_factor * self.before.total()
    }

    fn is_mostly_waiting(&self) -> bool {
        self.after.waiting - self.ideal_factor * self.before.waiting > self.seconds() / 2.0
    }
}

fn median_cost(runs: &[Measured], number: CnodeId) -> Cost {
    let cost =
        |run: &Measured| run.costs.get(&number).map_or_else(Cost::default, |&(_, cost)| cost);
    match runs {
        [only] => cost(only),
        _ => Cost {
            own: median(runs.iter().map(|run| cost(run).own)),
            waiting: median(runs.iter().map(|run| cost(run).waiting)),
        },
    }
}

fn check_same_program(small: &Measured, large: &Measured) -> Result<()> {
    let is_work = |cnode| small.survey.path(cnode).category.is_work();
    let (mut matched, mut all) = (0.0, 0.0);
    for (number, &(_, cost)) in small.costs.iter().filter(|(_, (cnode, _))| is_work(*cnode)) {
        all += cost.own;
        matched += if large.costs.contains_key(number) { cost.own } else { 0.0 };
    }
    if 2.0 * matched >= all {
        return Ok(());
    }
    let (small, large) = (&small.name, &large.name);
    Err(invalid(format!(
        "the call trees mostly differ: most work of {small} has no match in {large}"
    )))
}

pub(super) fn find(
    smallest: &[Measured],
    largest: &[Measured],
    scaling: Scaling,
) -> Result<Vec<Finding>> {
    let shown = typical(largest);
    check_same_program(typical(smallest), shown)?;
    let ideal_factor = if scaling == Scaling::Weak { 1.0 } else { 1.0 / growth(largest, smallest) };
    let all = shown.costs.iter().map(|(&number, &(cnode, _))| Loss {
        cnode,
        before: median_cost(smallest, number),
        after: median_cost(largest, number),
        ideal_factor,
    });
    let least = LEAST_SHARE * runtimes(largest).median;
    let mut losses: Vec<_> = all.filter(|loss| loss.seconds() >= least).collect();
    losses.sort_by(|a, b| b.seconds().total_cmp(&a.seconds()).then(a.cnode.cmp(&b.cnode)));
    losses.iter().take(MOST_FINDINGS).map(|loss| describe(shown, loss)).collect()
}

fn describe(run: &Measured, loss: &Loss) -> Result<Finding> {
    let survey = &run.survey;
    let by_process = survey.longest_of_processes(&survey.by_thread(&[loss.cnode])?);
    let has_uneven_ranks = numbers::largest(&by_process) > 1.1 * numbers::mean(&by_process);
    let has_workers = survey.size().threads > survey.size().processes;
    let is_lock = survey.path(loss.cnode).waits_for == Some(Awaited::Lock);
    let stays_as_long = loss.ideal_factor < 1.0 && loss.after.own >= 0.8 * loss.before.own;
    let (kind, advice) = match survey.path(loss.cnode).category {
        Category::Mpi => (
            Kind::Communication,
            "Call it less often, send less, or compute while it is under way.",
        ),
        Category::Threading if is_lock => (Kind::Waiting, SHORTEN_LOCK),
        Category::Threading => {
            (Kind::Waiting, "Put more work between the points at which threads synchronise.")
        }
        Category::Files => {
            (Kind::Io, "Access files less often, and let each rank handle only its own part.")
        }
        _ if is_done_by_one(&by_process) => {
            (Kind::Serial, "One rank does this alone: share it among all.")
        }
        _ if loss.is_mostly_waiting() && has_workers && !has_uneven_ranks => {
            (Kind::Imbalance, SCHEDULE)
        }
        _ if loss.is_mostly_waiting() => {
            (Kind::Imbalance, "Move some of this work from the slowest ranks to the others.")
        }
        _ if stays_as_long => {
            (Kind::Serial, "It does not get shorter: divide it among the ranks and threads.")
        }
        _ => (
            Kind::Computation,
            "Look for work that ranks repeat, and for threads that compete for memory.",
        ),
    };
    let mut evidence = format!(
        "It accounts for {} at the largest size and {} at the smallest; ideal scaling would leave {}.",
        words::seconds(loss.after.total()),
        words::seconds(loss.before.total()),
        words::seconds(loss.ideal_factor * loss.before.total()),
    );
    if loss.after.waiting >= 0.1 * loss.after.total() {
        evidence += &format!(
            " Of the first figure, {} is the waiting of others.",
            words::seconds(loss.after.waiting)
        );
    }
    let is_uneven = kind == Kind::Imbalance && has_uneven_ranks;
    let ranks =
        survey.ranks_above(if is_uneven { numbers::mean(&by_process) } else { 0.0 }, &by_process);
    // The construct that a barrier ends is what the programmer can change.
    let is_implicit = survey.kind(loss.cnode).role == Role::ImplicitBarrier;
    let construct = survey.definitions().call_tree().parent(loss.cnode).filter(|_| is_implicit);
    Ok(Finding::new(
        survey.definitions(),
        kind,
        construct.unwrap_or(loss.cnode),
        ranks,
        loss.seconds(),
        evidence,
        advice,
    ))
}
