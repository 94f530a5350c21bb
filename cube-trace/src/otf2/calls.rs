//! The call stack of one location, through teams of threads and switches between tasks.

use hashbrown::HashMap;

use super::details::Detail;
use super::fields::UNDEFINED;
use super::global::Context;
use super::lookup::defined;
use crate::{Builder, ContainerId, Flaw, Result, StackId, Time, TrackId, TypeId, ValueId};

/// Tells the explicit tasks of a location apart: the team, the creating thread and a number.
pub(super) type Task = (u32, u32, u64);

/// For each team, the call path from which it was forked each time.
pub(super) type Forks = HashMap<u32, Vec<StackId>>;

pub(super) struct Calls {
    container: ContainerId,
    state_type: TypeId,
    /// Made on first use, as a recorder of metrics has no states.
    track: Option<TrackId>,
    /// The explicit task that runs, with the number of states below its own.
    task: Option<(Task, usize)>,
    /// The same for the teams around the current one.
    outer_tasks: Vec<Option<(Task, usize)>>,
    /// The open regions of each suspended task, innermost first.
    suspended: HashMap<Task, Vec<ValueId>>,
    is_forking: bool,
    /// How often it has joined each team that another thread forked.
    joined: HashMap<u32, usize>,
    /// The number of states below those of calling contexts.
    floor: usize,
    /// What open regions get when they are left, by task and by depth in that task.
    details: HashMap<(Option<Task>, usize), Vec<Detail>>,
}

impl Calls {
    pub(super) fn new(container: ContainerId, state_type: TypeId) -> Self {
        Self {
            container,
            state_type,
            track: None,
            task: None,
            outer_tasks: Vec::new(),
            suspended: HashMap::new(),
            is_forking: false,
            joined: HashMap::new(),
            floor: 0,
            details: HashMap::new(),
        }
    }

    #[inline]
    fn track(&mut self, builder: &mut Builder) -> TrackId {
        *self.track.get_or_insert_with(|| builder.track(self.container, self.state_type))
    }

    #[inline]
    fn height(&self, builder: &Builder) -> usize {
        self.track.map_or(0, |track| builder.height(track))
    }

    fn innermost(&self, builder: &Builder) -> (Option<Task>, usize) {
        let (task, below) = self.task.unzip();
        (task, self.height(builder).saturating_sub(below.unwrap_or(0)))
    }

    /// Keeps extra fields for the innermost region.
    pub(super) fn add_details(
        &mut self,
        builder: &Builder,
        details: impl IntoIterator<Item = Detail>,
    ) {
        self.details.entry(self.innermost(builder)).or_default().extend(details);
    }

    #[inline]
    pub(super) fn take_details(&mut self, builder: &Builder, details: &mut Vec<Detail>) {
        if !self.details.is_empty() {
            details.extend(self.details.remove(&self.innermost(builder)).into_iter().flatten());
        }
    }

    #[inline]
    pub(super) fn enter(&mut self, builder: &mut Builder, time: Time, region: ValueId) {
        let track = self.track(builder);
        builder.push(track, time, region);
    }

    #[inline]
    pub(super) fn leave(&mut self, builder: &mut Builder, time: Time, region: ValueId) {
        let track = self.track(builder);
        let has_open = self.innermost(builder).1 > 0;
        if !has_open || builder.innermost(track) != Some(region) {
            let trace = builder.so_far();
            let subject = format!("{} in {}", trace[region].name, trace[self.container].name);
            builder.warn(if has_open { Flaw::WrongPop } else { Flaw::StrayPop }, subject);
        }
        if has_open {
            builder.pop(track, time);
        } else {
            builder.count_record(time);
        }
    }

    pub(super) fn begin_program(&mut self, builder: &mut Builder, time: Time, program: ValueId) {
        self.enter(builder, time, program);
        self.floor = self.height(builder);
    }

    pub(super) fn leave_all(&mut self, builder: &mut Builder, time: Time) {
        if let Some(track) = self.track {
            builder.unwind(track, time, 0);
        }
    }

    pub(super) fn fork(&mut self) {
        self.is_forking = true;
    }

    /// A worker's calls continue the call path of the fork, as they do in Score-P's profiles.
    pub(super) fn begin_team(&mut self, builder: &mut Builder, forks: &mut Forks, team: u32) {
        let track = self.track(builder);
        self.outer_tasks.push(self.task.take());
        if std::mem::take(&mut self.is_forking) {
            forks.entry(team).or_default().push(builder.call_path(track));
        } else {
            let times = self.joined.entry(team).or_default();
            let fork = forks.get(&team).and_then(|paths| paths.get(*times));
            builder.continue_from(track, fork.copied().unwrap_or(StackId::EMPTY));
            *times += 1;
        }
    }

    pub(super) fn end_team(&mut self) {
        self.task = self.outer_tasks.pop().flatten();
    }

    /// Lays the regions of `next` on those of the thread's implicit task, which is `None`.
    pub(super) fn switch_task(&mut self, builder: &mut Builder, time: Time, next: Option<Task>) {
        if next == self.task.map(|(task, _)| task) {
            return;
        }
        let track = self.track(builder);
        if let Some((task, below)) = self.task {
            let own = builder.height(track).saturating_sub(below);
            if own > 0 {
                self.suspended.insert(task, builder.states_outwards(track).take(own).collect());
                builder.unwind(track, time, below);
            }
        }
        self.task = next.map(|task| (task, builder.height(track)));
        let regions = next.and_then(|task| self.suspended.remove(&task)).unwrap_or_default();
        regions.into_iter().rev().for_each(|region| builder.resume(track, time, region));
    }

    /// Makes the stack that of a calling context, whose `fresh` innermost regions are new.
    ///
    /// Only an instrumented region counts as a visit: samples cannot tell how often one was called.
    pub(super) fn move_to(
        &mut self,
        builder: &mut Builder,
        time: Time,
        contexts: &HashMap<u32, Context>,
        (mut id, fresh): (u32, usize),
        is_visit: bool,
    ) -> Result<()> {
        let track = self.track(builder);
        let open = builder.height(track).saturating_sub(self.floor);
        let (mut kept, mut regions) = (0, Vec::new());
        while id != UNDEFINED {
            let context = defined(contexts, "calling context", id)?;
            if regions.len() >= fresh && context.height <= open {
                kept = context.height;
                break;
            }
            regions.push(context.region);
            id = context.parent;
        }
        builder.unwind(track, time, self.floor + kept);
        for (inwards, region) in regions.into_iter().enumerate().rev() {
            match is_visit && inwards == 0 {
                true => builder.push(track, time, region),
                false => builder.resume(track, time, region),
            }
        }
        Ok(())
    }
}
