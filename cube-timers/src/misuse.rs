//! Mistakes of the measured program, which are counted and never end it.

use std::fmt;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::Region;

/// A call that did not fit the state of the timers. Reports say how often each kind happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misuse {
    /// The region or timer is not running on this thread. Nothing changes.
    NotRunning,
    /// The timer is running: on this thread for a start, on another for a reset. It runs on.
    AlreadyRunning,
    /// Regions inside the one that ends are still open. They end with it.
    OutOfOrder,
    /// A thread ended with a region or timer running, which ends with it.
    LeftRunning,
    /// The thread has 4,194,304 call paths. A further one counts as part of its caller.
    TooManyPaths,
    /// The call came from a clock or a signal handler, amid another call. Nothing changes.
    Reentered,
    /// A handle stands for nothing, or an amount is not finite. Nothing changes.
    BadArgument,
}

/// The name of each kind in reports, and its message.
const KINDS: [(&str, &str); 7] = [
    ("not_running", "it is not running on this thread"),
    ("already_running", "it is running already"),
    ("out_of_order", "regions inside it were still open"),
    ("left_running", "its thread ended while it ran"),
    ("too_many_paths", "the thread has too many call paths"),
    ("reentered", "the call came amid another one"),
    ("bad_argument", "a handle or an amount is not valid"),
];

impl Misuse {
    pub(crate) fn name(self) -> &'static str {
        KINDS[self as usize].0
    }
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KINDS[*self as usize].1)
    }
}

impl std::error::Error for Misuse {}

/// How often one kind happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Incidents {
    pub(crate) kind: String,
    pub(crate) count: u64,
    /// The region or timer of the first one.
    pub(crate) first: Option<String>,
}

impl fmt::Display for Incidents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.count)?;
        self.first.iter().try_for_each(|first| write!(f, ", first in '{first}'"))
    }
}

#[derive(Default)]
pub(crate) struct Tally([(AtomicU64, AtomicU32); KINDS.len()]);

impl Tally {
    #[cold]
    pub(crate) fn note(&self, misuse: Misuse, region: Option<Region>) -> Misuse {
        let (count, first) = &self.0[misuse as usize];
        if count.fetch_add(1, Relaxed) == 0 {
            first.store(region.map_or(0, Region::to_raw), Relaxed);
        }
        misuse
    }

    pub(crate) fn clear(&self) {
        self.0.iter().for_each(|(count, _)| count.store(0, Relaxed));
    }

    pub(crate) fn incidents(&self) -> Vec<Incidents> {
        let all = self.0.iter().zip(KINDS).map(|((count, first), (kind, _))| Incidents {
            kind: kind.to_owned(),
            count: count.load(Relaxed),
            first: Region::from_raw(first.load(Relaxed)).map(|region| region.label().title()),
        });
        all.filter(|incidents| incidents.count > 0).collect()
    }
}
