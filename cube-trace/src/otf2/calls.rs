//! The call stack of one location, through teams of threads and switches between tasks.

use super::events::Turn;
use super::fields::{Fields, UNDEFINED};
use super::local::Table;
use super::{Consumer, Detail, Event, codes};
use crate::{Change, Flaw, Result, StackId, ValueId};

/// Tells the explicit tasks of a process apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Task {
    team: u32,
    creator: u32,
    generation: u64,
}

/// An explicit task on a thread.
#[derive(Clone, Copy)]
struct Running {
    task: Task,
    /// The number of calls below its own.
    base: usize,
}

/// A region that is open.
pub(super) struct Call<'a> {
    region: ValueId,
    stack: StackId,
    /// Whether only a sample or an unwound stack told of it, so that no leave is to be expected.
    is_inferred: bool,
    /// What it gets when it is left.
    details: Vec<Detail<'a>>,
}

pub(super) struct Calls<'a> {
    /// Outermost first.
    open: Vec<Call<'a>>,
    /// What the outermost calls continue.
    caller: StackId,
    running: Option<Running>,
    /// The same for the teams around the current one.
    outer_tasks: Vec<Option<Running>>,
    /// The number of calls below those of calling contexts.
    floor: usize,
    /// Whether it has forked a team that it has not joined yet.
    pub(super) is_forking: bool,
    /// Whether the measurement is switched off.
    pub(super) is_paused: bool,
}

impl Default for Calls<'_> {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            caller: StackId::EMPTY,
            running: None,
            outer_tasks: Vec::new(),
            floor: 0,
            is_forking: false,
            is_paused: false,
        }
    }
}

impl<'a> Calls<'a> {
    #[inline(always)]
    pub(super) fn stack(&self) -> StackId {
        self.open.last().map_or(StackId::EMPTY, |call| call.stack)
    }

    /// The number of calls that belong to other tasks than the one that runs.
    #[inline(always)]
    fn base(&self) -> usize {
        self.running.map_or(0, |running| running.base.min(self.open.len()))
    }

    /// The number of open calls that should have been left.
    pub(super) fn unfinished(&self) -> usize {
        self.open.iter().filter(|call| !call.is_inferred).count()
    }

    /// Keeps details for the innermost call.
    pub(super) fn add_details(&mut self, details: impl IntoIterator<Item = Detail<'a>>) {
        if let Some(call) = self.open.last_mut() {
            call.details.extend(details);
        }
    }
}

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    #[inline(always)]
    fn push(&mut self, region: ValueId, is_inferred: bool, details: Vec<Detail<'a>>) {
        let calls = &mut self.own.calls;
        let stack = self.shared.findings.paths.stacks.intern(calls.stack(), calls.caller, region);
        calls.open.push(Call { region, stack, is_inferred, details });
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, region: ValueId) {
        self.push(region, false, Vec::new());
        self.emit_with_attributes(Event::Step(Change::Enter));
    }

    /// Opens calls that were suspended, outermost first. They count as no visits.
    fn resume(&mut self, calls: Vec<Call<'a>>) {
        self.shared.work += calls.len() as u64;
        for call in calls {
            self.push(call.region, call.is_inferred, call.details);
            self.emit(Event::Step(Change::Resume));
        }
    }

    /// Ends all calls but the `height` outermost, and gives them.
    fn suspend(&mut self, height: usize) -> Vec<Call<'a>> {
        let open = &mut self.own.calls.open;
        let ended = open.split_off(height.min(open.len()));
        if !ended.is_empty() {
            self.emit(Event::Step(Change::Leave));
        }
        ended
    }

    /// Ends the innermost call of a region.
    #[inline(always)]
    pub(super) fn leave(&mut self, region: ValueId) {
        let calls = &mut self.own.calls;
        let has_own = calls.open.len() > calls.base();
        match calls.open.pop_if(|call| has_own && call.region == region) {
            Some(call) => self.end(call),
            None => self.leave_outer(region),
        }
    }

    #[inline(always)]
    fn end(&mut self, call: Call<'a>) {
        if !call.details.is_empty() {
            self.own.attributes.extend(call.details);
        }
        self.emit_with_attributes(Event::Step(Change::Leave));
    }

    /// Regions that a user marks may overlap. Those inside the one that ends go on outside it.
    #[cold]
    fn leave_outer(&mut self, region: ValueId) {
        let calls = &mut self.own.calls;
        let own = &calls.open[calls.base()..];
        let inside = own.iter().rev().position(|call| call.region == region);
        self.shared.work += inside.unwrap_or(own.len()) as u64;
        let Some(inside) = inside else { return self.warn(Flaw::StrayPop, "", Some(region)) };
        let inner = calls.open.split_off(calls.open.len() - inside);
        if let Some(call) = calls.open.pop() {
            self.end(call);
        }
        self.resume(inner);
        self.warn(Flaw::WrongPop, "", Some(region));
    }

    pub(super) fn begin_program(&mut self, program: ValueId) {
        self.enter(program);
        self.own.calls.floor = self.own.calls.open.len();
    }

    pub(super) fn leave_all(&mut self) {
        self.own.calls.is_paused = false;
        if !std::mem::take(&mut self.own.calls.open).is_empty() {
            self.emit_with_attributes(Event::Step(Change::Leave));
        }
    }

    /// A worker's calls continue the call path of the fork, as they do in Score-P's profiles.
    pub(super) fn begin_team(&mut self, team: u32) {
        let calls = &mut self.own.calls;
        calls.outer_tasks.push(calls.running.take());
        if std::mem::take(&mut calls.is_forking) {
            let path = calls.open.last().map_or(calls.caller, |call| call.stack);
            self.shared.forks.insert(team, path);
        } else {
            calls.caller = self.shared.forks.get(&team).copied().unwrap_or(StackId::EMPTY);
        }
        self.emit(Event::TeamBegin(team));
    }

    pub(super) fn end_team(&mut self, team: u32) {
        self.own.calls.running = self.own.calls.outer_tasks.pop().flatten();
        self.emit(Event::TeamEnd(team));
    }

    /// Lays the regions of the next task on those of the thread's implicit task.
    pub(super) fn task_switch(&mut self, code: u8, fields: &mut Fields<'_>) -> Result<()> {
        let task = match code {
            codes::TASK_SWITCH => Task {
                team: self.id(Table::Communicator, fields)?,
                creator: fields.u32()?,
                generation: fields.u32()?.into(),
            },
            _ => Task { team: 0, creator: 0, generation: fields.u64()? },
        };
        let next = (task.generation != 0).then_some(task);
        let before = self.own.calls.running;
        if next == before.map(|running| running.task) {
            return Ok(());
        }
        if let Some(Running { task, base }) = before {
            let calls = self.suspend(base);
            self.shared.suspended.extend((!calls.is_empty()).then_some((task, calls)));
        }
        let base = self.own.calls.open.len();
        self.own.calls.running = next.map(|task| Running { task, base });
        if let Some(calls) = next.and_then(|task| self.shared.suspended.remove(&task)) {
            self.resume(calls);
        }
        Ok(())
    }

    /// An enter, a leave or a sample that names its whole stack.
    ///
    /// Only an instrumented region counts as a visit: samples cannot tell how often one was called.
    pub(super) fn context(&mut self, code: u8, fields: &mut Fields<'_>) -> Result<()> {
        let id = self.id(Table::CallingContext, fields)?;
        let is_leave = code == codes::CONTEXT_LEAVE;
        let fresh = if is_leave { 0 } else { fields.u32()?.saturating_sub(1) as usize };
        let mut regions = self.unwind_to(id, fresh)?;
        let entered = regions.pop_if(|_| code == codes::CONTEXT_ENTER);
        self.shared.work += regions.len() as u64;
        for region in regions {
            self.push(region, true, Vec::new());
            self.emit(Event::Step(Change::Resume));
        }
        if let Some(region) = entered {
            self.enter(region);
        }
        if is_leave {
            self.leave(self.global().contexts.defined("calling context", id)?.region);
        }
        Ok(())
    }

    /// Ends the calls that a context does not share, given that its `fresh` innermost are new.
    /// Gives the regions that it has beyond those that stay, outermost first.
    fn unwind_to(&mut self, mut id: u32, fresh: usize) -> Result<Vec<ValueId>> {
        let floor = self.own.calls.floor;
        let open = self.own.calls.open.len().saturating_sub(floor);
        let mut kept = 0;
        let mut regions = Vec::new();
        while id != UNDEFINED {
            let context = self.global().contexts.defined("calling context", id)?;
            if regions.len() >= fresh && context.height <= open {
                kept = context.height;
                break;
            }
            regions.push(context.region);
            id = context.parent;
        }
        self.suspend(floor + kept);
        regions.reverse();
        Ok(regions)
    }
}
