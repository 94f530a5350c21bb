//! Pairs messages, gathers the members of collective operations, and notes who waits in them.

use std::collections::VecDeque;

use hashbrown::HashMap;

use super::found::{Found, Group};
use super::kind::{Completion, WaitKind};
use super::recorder::{Call, InCall, Recorder, Share};
use crate::otf2::{Archive, Collective, End, Findings, InFlight};
use crate::{ContainerId, Flaw};

/// The part of one process in a collective operation.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) posted: Call,
    /// It ends with the operation, which may be before its region is left.
    pub(super) completing: Call,
    pub(super) is_blocking: bool,
    /// Whether it gets data from all whom it may wait for, and so cannot end before they begin.
    pub(super) needs_all: bool,
    /// Its position in the communicator. Those of a second group follow those of the first.
    pub(super) rank: usize,
}

/// One operation, while its members come in.
struct Operation {
    kind: WaitKind,
    root: Option<usize>,
    members: Vec<Member>,
}

struct Communicator {
    ranks: HashMap<ContainerId, usize>,
    /// The size of its first group. An intercommunicator has a second.
    first_size: usize,
    /// Its position among the groups that were found.
    group: usize,
    /// By rank, how many operations it has taken part in.
    counts: Vec<usize>,
    /// How many operations are done, and those that follow.
    done: usize,
    open: VecDeque<Operation>,
}

pub(super) struct Matcher<'a> {
    archive: &'a Archive<'a>,
    /// The position of each process.
    positions: HashMap<ContainerId, u32>,
    pub(super) in_flight: InFlight<InCall>,
    /// Nothing for one that is not defined, or has one member.
    communicators: HashMap<u32, Option<Communicator>>,
}

fn kind_of(collective: &Collective) -> Option<WaitKind> {
    Some(match collective.name() {
        "barrier" => WaitKind::Barrier,
        "bcast" | "scatter" | "scatterv" => WaitKind::LateBroadcast,
        "reduce" | "gather" | "gatherv" => WaitKind::EarlyReduce,
        "scan" | "exscan" => WaitKind::EarlyScan,
        name if name.starts_with("all") && name != "allocate" => WaitKind::AllToAll,
        name if name.starts_with("reduce scatter") => WaitKind::AllToAll,
        _ => return None,
    })
}

fn needs_all(collective: &Collective) -> bool {
    match collective.name() {
        "barrier" => true,
        "gatherv" | "allgatherv" | "alltoallv" | "alltoallw" => false,
        _ => collective.received != Some(0),
    }
}

impl<'a> Matcher<'a> {
    pub(super) fn new(archive: &'a Archive<'a>) -> Self {
        let processes = archive.processes().iter().map(|locations| locations[0].process);
        Self {
            archive,
            positions: processes.zip(0..).collect(),
            in_flight: InFlight::default(),
            communicators: HashMap::new(),
        }
    }

    /// Takes what a process has completed so far, or at the finish all that it has posted.
    pub(super) fn collect(
        &mut self,
        found: &mut Found<'_>,
        (findings, recorder): (&Findings<'_>, &mut Recorder<'_>),
        is_finished: bool,
    ) {
        recorder.messages.release(is_finished, |end| {
            if let Some([send, receive]) = self.in_flight.pair(end) {
                add_message(found, &send, &receive);
            }
        });
        recorder.collectives.release(is_finished, |share| self.add_share(found, findings, &share));
    }

    fn define(&self, found: &mut Found<'_>, id: u32) -> Option<Communicator> {
        let [first, second] = self.archive.members(id)?;
        let all = [&first[..], &second].concat();
        let ranks: HashMap<_, _> = all.iter().copied().zip(0..).collect();
        if ranks.len() < 2 || ranks.len() < all.len() {
            return None;
        }
        let mut members: Vec<_> =
            all.iter().filter_map(|it| self.positions.get(it).copied()).collect();
        members.sort_unstable();
        found.groups.push(Group { members, is_team: false, meetings: Vec::new() });
        Some(Communicator {
            ranks,
            first_size: first.len(),
            group: found.groups.len() - 1,
            counts: vec![0; all.len()],
            done: 0,
            open: VecDeque::new(),
        })
    }

    fn add_share(&mut self, found: &mut Found<'_>, findings: &Findings<'_>, share: &Share) {
        let Some((collective, InCall { call, time })) = share.end else { return };
        let Some(kind) = kind_of(&collective) else { return };
        // Score-P records these as if all ranks took part, but each waits for its neighbours only.
        let region = findings.paths.stacks().value(share.posted.stack);
        let name = region.map(|id| &findings.paths.region(found.outline, id).name);
        if name.is_some_and(|name| name.contains("eighbor_")) {
            return;
        }
        let id = collective.communicator;
        if !self.communicators.contains_key(&id) {
            let defined = self.define(found, id);
            self.communicators.insert(id, defined);
        }
        let process = findings.locations[0].process;
        let Some(Some(communicator)) = self.communicators.get_mut(&id) else { return };
        let Some(&rank) = communicator.ranks.get(&process) else { return };
        let root = collective.root.and_then(|root| self.archive.peer(id, process, root));
        let root = root.and_then(|root| communicator.ranks.get(&root).copied());

        let position = communicator.counts[rank] - communicator.done;
        communicator.counts[rank] += 1;
        if position == communicator.open.len() {
            communicator.open.push_back(Operation { kind, root, members: Vec::new() });
        }
        let operation = &mut communicator.open[position];
        operation.root = operation.root.or(root);
        operation.members.push(Member {
            posted: share.posted,
            completing: Call { leave: time, ..call },
            is_blocking: collective.request.is_none(),
            needs_all: needs_all(&collective),
            rank,
        });
        let size = communicator.counts.len();
        if let Some(whole) = communicator.open.pop_front_if(|it| it.members.len() == size) {
            communicator.done += 1;
            communicator.evaluate(found, whole);
        }
    }

    /// Evaluates the operations that some members have never recorded.
    pub(super) fn finish(&mut self, found: &mut Found<'_>) {
        let mut communicators: Vec<_> = self.communicators.values_mut().flatten().collect();
        communicators.sort_by_key(|it| it.group);
        for communicator in communicators {
            for operation in std::mem::take(&mut communicator.open) {
                found.warn(Flaw::IncompleteCollective, operation.members[0].posted);
                communicator.evaluate(found, operation);
            }
        }
    }
}

fn add_message(found: &mut Found<'_>, send: &End<InCall>, receive: &End<InCall>) {
    let Some(received) = receive.completed else { return };
    if received.time < send.posted.time {
        found.warn(Flaw::ClockViolation, received.call);
    }
    found.add_wait(WaitKind::LateSender, received.call, send.posted.call);
    found.thread(received.call.thread).receives.push((received.call.enter, send.posted.call.enter));
    // A send that is complete before its receive is posted has not waited for it.
    if let Some(sent) = send.completed.filter(|it| receive.posted.call.enter < it.call.leave) {
        found.add_wait(WaitKind::LateReceiver, sent.call, receive.posted.call);
    }
}

/// The call of the member that was the last to begin. Of equal ones, the first counts.
fn last_to_begin(members: &[Member]) -> Option<Call> {
    members
        .iter()
        .map(|it| it.posted)
        .reduce(|last, it| if it.enter > last.enter { it } else { last })
}

fn add_wait(found: &mut Found<'_>, kind: WaitKind, member: &Member, causer: Option<Call>) {
    let Some(causer) = causer else { return };
    if member.completing.leave < causer.enter {
        if !member.needs_all {
            return;
        }
        found.warn(Flaw::ClockViolation, member.completing);
    }
    found.add_wait(kind, member.completing, causer);
}

/// Notes the time that members spend in an operation after the first has left it.
pub(super) fn add_completions(found: &mut Found<'_>, kind: Completion, members: &[Member]) {
    let Some(last) = last_to_begin(members) else { return };
    let first_end = members.iter().map(|it| it.completing.leave).min().unwrap_or(last.enter);
    for member in members.iter().filter(|it| it.is_blocking) {
        found.add_completion(kind, member.completing, first_end.max(last.enter));
    }
}

/// Lets each of `waiters` wait for the last of `awaited`.
pub(super) fn wait_for_last(
    found: &mut Found<'_>,
    kind: WaitKind,
    waiters: &[Member],
    awaited: &[Member],
) {
    let last = last_to_begin(awaited);
    waiters.iter().for_each(|member| add_wait(found, kind, member, last));
}

impl Communicator {
    fn evaluate(&self, found: &mut Found<'_>, Operation { kind, root, mut members }: Operation) {
        members.sort_unstable_by_key(|it| it.rank);
        // In an intercommunicator each group deals with the other, and else the group with itself.
        let (first, second) =
            members.split_at(members.partition_point(|it| it.rank < self.first_size));
        let is_inter = self.first_size < self.counts.len();
        let sides: &[_] =
            if is_inter { &[(first, second), (second, first)] } else { &[(first, first)] };
        for &(own, partners) in sides {
            let root =
                own.iter().position(|it| Some(it.rank) == root).map_or(&[][..], |at| &own[at..=at]);
            match kind {
                WaitKind::LateBroadcast => wait_for_last(found, kind, partners, root),
                WaitKind::EarlyReduce => wait_for_last(found, kind, root, partners),
                WaitKind::EarlyScan => scan(found, own),
                _ => wait_for_last(found, kind, own, partners),
            }
        }
        let completion = match kind {
            WaitKind::Barrier => Completion::Barrier,
            WaitKind::AllToAll => Completion::AllToAll,
            _ => return,
        };
        add_completions(found, completion, &members);
        // Members that do not block have not met, and neither have those of a sparse exchange.
        if members.iter().all(|it| it.is_blocking && it.needs_all) {
            found.groups[self.group].meetings.extend(last_to_begin(&members).map(|it| it.enter));
        }
    }
}

fn scan(found: &mut Found<'_>, by_rank: &[Member]) {
    let mut last = None::<Call>;
    for member in by_rank {
        add_wait(found, WaitKind::EarlyScan, member, last);
        last = last.filter(|it| it.enter >= member.posted.enter).or(Some(member.posted));
    }
}
