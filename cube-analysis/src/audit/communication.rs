//! The time in MPI that no computation is charged with.

use cuber::{CnodeId, Result, Role};

use super::overhead::MOST_SECONDS_PER_VISIT;
use super::{CLEAR_LOSS, Finding, Kind, largest_gains, total};
use crate::document::words;
use crate::inspect::patterns::wait_metrics;
use crate::numbers;
use crate::pop::Awaited;
use crate::survey::{Category, Survey};

/// Messages are many and small if each rank has so many calls, which are this short and light.
const MANY_CALLS: f64 = 1000.0;
const SHORT_SECONDS: f64 = 1e-4;
const SMALL_BYTES: f64 = 2048.0;
/// Any network moves more bytes in a second, so a call that moves fewer has waited.
const SLOWEST_NETWORK: f64 = 5e7;

/// The calls of MPI in one function, on the average of the ranks that make them.
struct Exchange<'a> {
    survey: &'a Survey,
    caller: CnodeId,
    calls: Vec<CnodeId>,
    ranks: Vec<i64>,
    seconds: f64,
    visits: f64,
    bytes: f64,
}

/// `explained` is the time of the average process in MPI that has a known cause.
pub(super) fn find(survey: &Survey, explained: f64) -> Result<Vec<Finding>> {
    if survey.masters.len() < 2 {
        return Ok(Vec::new());
    }
    let unexplained = survey.unexplained(&[Category::Mpi], explained);
    let left = |call: &CnodeId| unexplained(survey.path(*call));

    let caller_of = |call| survey.definitions().call_tree().parent(call).unwrap_or(call);
    let mut by_caller = vec![0.0; survey.paths.len()];
    survey
        .in_category(Category::Mpi)
        .for_each(|call| by_caller[caller_of(call).index()] += left(&call));
    let mut findings = Vec::new();
    for (caller, gain) in largest_gains(survey, survey.definitions().cnodes().zip(by_caller)) {
        let calls =
            survey.in_category(Category::Mpi).filter(|&call| caller_of(call) == caller).collect();
        let exchange = Exchange::new(survey, caller, calls)?;
        if exchange.has_small_messages() {
            findings.push(exchange.small_messages(gain));
        } else if gain >= CLEAR_LOSS * survey.run.runtime() {
            let main = exchange.calls.iter().copied().max_by(|a, b| left(a).total_cmp(&left(b)));
            findings.push(exchange.long_calls(main.unwrap_or(caller), gain)?);
        }
    }
    Ok(findings)
}

impl<'a> Exchange<'a> {
    fn new(survey: &'a Survey, caller: CnodeId, calls: Vec<CnodeId>) -> Result<Self> {
        let by_process = survey.by_master(&calls)?;
        let members = by_process.iter().filter(|&&seconds| seconds > 0.0).count().max(1) as f64;
        // Score-P counts the bytes of a collective operation once for each partner.
        let bytes_in = |call: &CnodeId| {
            let partners = if is_collective(survey.kind(*call).role) { members } else { 1.0 };
            Ok::<_, cuber::Error>(
                total(survey, &["bytes_sent", "bytes_received"], &[*call])? / partners,
            )
        };
        Ok(Self {
            survey,
            caller,
            ranks: survey.ranks_above(0.0, &by_process),
            seconds: numbers::sum(&by_process) / members,
            visits: total(survey, &["visits"], &calls)? / members,
            bytes: calls.iter().map(bytes_in).sum::<Result<f64>>()? / members,
            calls,
        })
    }

    fn has_small_messages(&self) -> bool {
        self.visits >= MANY_CALLS
            && self.seconds / self.visits <= SHORT_SECONDS
            && self.bytes > 0.0
            && self.bytes / self.visits <= SMALL_BYTES
    }

    fn small_messages(self, gain: f64) -> Finding {
        // Measuring the calls costs their caller time, which goes with them.
        let in_caller = self.survey.path(self.caller).mean_of_masters;
        let gain = gain + in_caller.min(self.visits * MOST_SECONDS_PER_VISIT);
        let evidence = format!(
            "A rank makes {} calls of MPI here, which move {} and take {} on average.",
            words::count(self.visits),
            words::bytes(self.bytes / self.visits),
            words::seconds(self.seconds / self.visits),
        );
        let advice = "Pack the data into fewer and larger messages.";
        Finding::new(
            self.survey.definitions(),
            Kind::Messages,
            self.caller,
            self.ranks,
            gain,
            evidence,
            advice,
        )
    }

    fn long_calls(self, main: CnodeId, gain: f64) -> Result<Finding> {
        let survey = self.survey;
        let definitions = survey.definitions();
        let mut evidence = format!(
            "A rank spends {} in {}{}, of which unequal totals of work leave {} unexplained.",
            words::seconds(self.seconds),
            words::name(definitions, main),
            if self.calls.len() > 1 { " and the calls beside it" } else { "" },
            words::seconds(gain),
        );
        let is_traced = wait_metrics(&survey.report).next().is_some();
        let moves_much = self.bytes / self.seconds >= SLOWEST_NETWORK;
        let (kind, advice) = if moves_much {
            evidence += &format!(" It moves {}.", words::bytes(self.bytes));
            (Kind::Communication, "Send less data, or compute while it is under way.")
        } else if survey.path(main).waits_for == Some(Awaited::Message) {
            (Kind::Waiting, "The messages are sent late: balance the work before their sends.")
        } else if is_traced {
            (Kind::Communication, "Call it less often, or compute while it is under way.")
        } else {
            let is_repeated = total(survey, &["visits"], &[main])? > survey.masters.len() as f64;
            if let Some(work) = work_beside(survey, main).filter(|_| is_repeated) {
                let name = words::name(definitions, work);
                evidence +=
                    &format!(" The ranks may take turns in {name}, the largest work beside it.");
            }
            (
                Kind::Waiting,
                "Record a trace (SCOREP_ENABLE_TRACING=true) and audit its folder, to learn who is waited for.",
            )
        };
        Ok(Finding::new(definitions, kind, main, self.ranks, gain, evidence, advice))
    }
}

fn is_collective(role: Role) -> bool {
    matches!(role, Role::OneToAll | Role::AllToOne | Role::AllToAll | Role::OtherCollective)
}

/// The largest burst below the nearest caller that has enough work to cause a call's waiting.
fn work_beside(survey: &Survey, call: CnodeId) -> Option<CnodeId> {
    let tree = survey.definitions().call_tree();
    let enough = survey.path(call).mean_of_masters / survey.masters.len() as f64 / 2.0;
    let work_in = |cnodes: &mut dyn Iterator<Item = CnodeId>| -> f64 {
        cnodes
            .map(|it| survey.path(it))
            .filter(|it| it.category.is_work())
            .map(|it| it.wall())
            .sum()
    };
    let depths: hashbrown::HashMap<_, _> = tree.ancestors(call).zip(0_usize..).collect();
    let candidates = survey.bursts.iter().filter_map(|&(burst, _)| {
        let seconds = work_in(&mut burst.cnodes(survey.definitions()));
        let mut upwards = std::iter::once(burst.top).chain(tree.ancestors(burst.top));
        let distance = (seconds >= enough).then(|| upwards.find_map(|it| depths.get(&it)))??;
        Some((burst.top, distance, seconds))
    });
    candidates.min_by(|a, b| a.1.cmp(b.1).then(b.2.total_cmp(&a.2))).map(|(top, ..)| top)
}
