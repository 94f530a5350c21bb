//! Who waits for whom in an OTF2 trace: wait states, their causes, and the critical path.
//!
//! [`TraceReader::wait_states`](crate::TraceReader::wait_states) finds them. The forward pass reads
//! all processes side by side, pairs their messages and collective operations, and keeps each
//! thread's steps and waits. The backward pass charges each wait to its causes.

mod critical_path;
mod delay;
mod found;
mod kind;
mod mpi;
mod order;
mod passes;
mod recorder;
mod regions;
mod report;
mod results;
mod settle;
mod sites;
mod steps;
mod unanalysed;

pub use kind::WaitKind;
pub(crate) use passes::{conclude, find};
pub use results::{Cause, Wait, WaitSite, WaitStates};
