//! Adaptive checkpointing.

use std::ffi::c_int;

use cube_timers::{Checkpointer, Policy, Timers};

use super::{Status, given, result_or, seconds, status};

/// Decides when to write checkpoints. One thread at a time may use it.
#[derive(Debug)]
pub struct Checkpoints(Checkpointer);

/// Starts to keep time. No checkpoint is due while checkpoints have more than `fraction` of it,
/// or with `strict` would have after the next. The other arguments are seconds, or 0 for none: one
/// is due after the longest gap and at the last chance before the deadline, and otherwise none
/// within the shortest gap. Returns NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_checkpoints_new(
    fraction: f64,
    strict: c_int,
    shortest_gap: f64,
    longest_gap: f64,
    deadline: f64,
) -> Option<Box<Checkpoints>> {
    result_or(None, || {
        let optional = |time| (time != 0.0).then(|| seconds(time)).transpose();
        let mut policy = Policy::new(fraction)?;
        (policy.strict, policy.shortest_gap) = (strict != 0, seconds(shortest_gap)?);
        (policy.longest_gap, policy.deadline) = (optional(longest_gap)?, optional(deadline)?);
        Ok(Some(Box::new(Checkpoints(Checkpointer::new(Timers::global(), policy)))))
    })
}

/// 1 if a checkpoint is due, and otherwise 0. Ask after each step; among ranks, one asks for all.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_checkpoint_due(checkpoints: Option<&mut Checkpoints>) -> c_int {
    result_or(0, || Ok(given(checkpoints, "checkpoints")?.0.decide().is_due().into()))
}

/// Begins a checkpoint, and the region "checkpoint".
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_checkpoint_begin(checkpoints: Option<&mut Checkpoints>) -> Status {
    status(|| Ok(given(checkpoints, "checkpoints")?.0.begin()?))
}

/// Ends both.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_checkpoint_end(checkpoints: Option<&mut Checkpoints>) -> Status {
    status(|| Ok(given(checkpoints, "checkpoints")?.0.end()?))
}

/// Frees what `cube_timers_checkpoints_new` gave. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_checkpoints_free(checkpoints: Option<Box<Checkpoints>>) {
    drop(checkpoints);
}
