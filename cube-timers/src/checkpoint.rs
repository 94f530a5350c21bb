//! Adaptive checkpointing: as often as a share of the run time allows.

use std::time::Duration;

use crate::{Misuse, Region, Result, Timers, invalid};

/// When to write checkpoints.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Policy {
    fraction: f64,
    /// Counts the next checkpoint too, as costly as the last, so that it keeps within the share.
    pub strict: bool,
    /// After this long without a checkpoint one is due, whatever it costs.
    pub longest_gap: Option<Duration>,
    /// Before this time since the last checkpoint has passed, the budget allows no further one.
    pub shortest_gap: Duration,
    /// The elapsed time at which the job is ended. One checkpoint is due at the last chance.
    pub deadline: Option<Duration>,
}

/// The wall times on which a decision rests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The run so far.
    pub elapsed: Duration,
    /// The part of it that went into checkpoints.
    pub in_checkpoints: Duration,
    /// Since the last checkpoint ended, or since the start.
    pub since_last: Duration,
    /// What the last checkpoint took.
    pub last_cost: Duration,
    /// The longest stretch of work between two decisions.
    pub longest_step: Duration,
}

/// Whether to write a checkpoint now, and why. The first reason that holds is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// Yes: the longest gap has passed.
    Overdue,
    /// Yes: after one more step, a checkpoint might not end before the deadline.
    LastChance,
    /// No: the shortest gap has not passed.
    TooSoon,
    /// No: checkpoints have more than their share.
    OverBudget,
    /// Yes: the share allows it.
    WithinBudget,
}

impl Decision {
    /// Whether to write a checkpoint.
    pub fn is_due(self) -> bool {
        !matches!(self, Self::TooSoon | Self::OverBudget)
    }
}

impl Policy {
    /// No checkpoint starts while checkpoints have more than this fraction of the time, 0 to 1.
    pub fn new(fraction: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&fraction) {
            return Err(invalid(format!("the fraction {fraction} is not from 0 to 1")));
        }
        let shortest_gap = Duration::ZERO;
        Ok(Self { fraction, strict: false, longest_gap: None, shortest_gap, deadline: None })
    }

    /// The decision, which depends on nothing but the arguments.
    pub fn decide(&self, progress: &Progress) -> Decision {
        let Progress { elapsed, in_checkpoints, since_last, last_cost, longest_step } = *progress;
        let next = if self.strict { last_cost } else { Duration::ZERO };
        let share =
            in_checkpoints.saturating_add(next).div_duration_f64(elapsed.saturating_add(next));
        // This checkpoint may itself be written first, so room is left for two.
        let needed = longest_step.saturating_add(last_cost.saturating_mul(2));
        if self.longest_gap.is_some_and(|gap| since_last >= gap) {
            Decision::Overdue
        } else if self.deadline.is_some_and(|end| elapsed.saturating_add(needed) >= end) {
            Decision::LastChance
        } else if since_last < self.shortest_gap {
            Decision::TooSoon
        } else if share > self.fraction {
            Decision::OverBudget
        } else {
            Decision::WithinBudget
        }
    }
}

/// Keeps the times for a [`Policy`] from its creation on, and measures checkpoints as the region
/// `checkpoint`. Among ranks, one decides and tells the others.
///
/// ```
/// use cube_timers::{Checkpointer, Policy, Timers};
///
/// let mut checkpoints = Checkpointer::new(Timers::global(), Policy::new(0.05)?);
/// for _step in 0..10 {
///     // Compute.
///     if checkpoints.decide().is_due() {
///         checkpoints.run(|| { /* Save the state. */ });
///     }
/// }
/// # Ok::<(), cube_timers::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpointer {
    timers: Timers,
    policy: Policy,
    origin: Duration,
    progress: Progress,
    last_end: Duration,
    step_start: Duration,
    begun: Option<Duration>,
    is_last_chance: bool,
}

impl Checkpointer {
    /// Starts to keep time, by the wall clock of `timers`.
    pub fn new(timers: &Timers, policy: Policy) -> Self {
        Self {
            timers: timers.clone(),
            policy,
            origin: timers.elapsed(),
            progress: Progress::default(),
            last_end: Duration::ZERO,
            step_start: Duration::ZERO,
            begun: None,
            is_last_chance: false,
        }
    }

    fn now(&self) -> Duration {
        self.timers.elapsed().saturating_sub(self.origin)
    }

    /// The times as they are now.
    pub fn progress(&self) -> Progress {
        let elapsed = self.now();
        let longest_step = self.progress.longest_step.max(elapsed.saturating_sub(self.step_start));
        let since_last = elapsed.saturating_sub(self.last_end);
        Progress { elapsed, since_last, longest_step, ..self.progress }
    }

    /// Decides. Ask after each step of the program.
    pub fn decide(&mut self) -> Decision {
        self.progress = self.progress();
        self.step_start = self.progress.elapsed;
        let decision = self.policy.decide(&self.progress);
        self.is_last_chance = decision == Decision::LastChance;
        decision
    }

    /// Writes a checkpoint by calling `save`.
    pub fn run<T>(&mut self, save: impl FnOnce() -> T) -> T {
        let _ = self.begin();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(save));
        let _ = self.end();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Says that a checkpoint begins, where [`Checkpointer::run`] does not fit.
    pub fn begin(&mut self) -> Result<(), Misuse> {
        if self.begun.is_some() {
            return Err(self.timers.note(Misuse::AlreadyRunning));
        }
        self.begun = Some(self.now());
        self.timers.begin(Region::new("checkpoint"))
    }

    /// Says that it has ended.
    pub fn end(&mut self) -> Result<(), Misuse> {
        let begun = self.begun.take().ok_or_else(|| self.timers.note(Misuse::NotRunning))?;
        let now = self.now();
        self.progress.last_cost = now.saturating_sub(begun);
        self.progress.in_checkpoints += self.progress.last_cost;
        (self.last_end, self.step_start) = (now, now);
        if self.is_last_chance {
            self.policy.deadline = None;
        }
        self.timers.end(Region::new("checkpoint"))
    }
}
