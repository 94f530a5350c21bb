//! Lets a question cancel the one before it on the same channel.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use crate::state::lock;

/// The latest question of each channel that has an unanswered one.
#[derive(Debug, Default)]
pub(super) struct Channels(Mutex<HashMap<String, Arc<Ticket>>>);

/// Who asks a question, and when.
#[derive(Clone, Copy, Debug)]
pub(super) struct Asker<'a> {
    pub(super) channel: &'a str,
    /// Grows with each question. They travel on several connections, and may overtake each other.
    pub(super) serial: u64,
}

#[derive(Debug, Default)]
struct Ticket {
    serial: u64,
    cancelled: AtomicBool,
    /// Shared by a channel's questions, so that a burst of clicks computes the first and the last.
    turn: Arc<Mutex<()>>,
}

impl Channels {
    pub(super) fn run<T>(
        &self,
        asker: Option<Asker<'_>>,
        work: impl FnOnce(&AtomicBool) -> T,
    ) -> T {
        let Some(Asker { channel, serial }) = asker else { return work(&AtomicBool::new(false)) };
        let ticket = {
            let mut channels = lock(&self.0);
            let latest = channels.entry_ref(channel).or_default();
            let is_overtaken = serial < latest.serial;
            let ticket = Arc::new(Ticket {
                serial,
                cancelled: is_overtaken.into(),
                turn: latest.turn.clone(),
            });
            if !is_overtaken {
                latest.cancelled.store(true, Ordering::Relaxed);
                *latest = ticket.clone();
            }
            ticket
        };
        let _turn = lock(&ticket.turn);
        let result = work(&ticket.cancelled);
        lock(&self.0).retain(|_, latest| !Arc::ptr_eq(latest, &ticket));
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asker(channel: &str, serial: u64) -> Option<Asker<'_>> {
        Some(Asker { channel, serial })
    }

    fn is_set(flag: &AtomicBool) -> bool {
        flag.load(Ordering::Relaxed)
    }

    #[test]
    fn a_question_cancels_the_one_before_it_on_its_channel_only() {
        let channels = Channels::default();
        std::thread::scope(|scope| {
            let second = channels.run(asker("calls", 1), |first| {
                assert!(!channels.run(asker("system", 2), is_set) && !is_set(first));
                let second = scope.spawn(|| channels.run(asker("calls", 3), is_set));
                while !is_set(first) {
                    std::thread::yield_now();
                }
                second
            });
            assert!(!second.join().unwrap());
        });
        assert!(lock(&channels.0).is_empty());
    }

    #[test]
    fn a_question_that_was_overtaken_is_cancelled_and_the_newer_one_goes_on() {
        let channels = Channels::default();
        let has_a_queue = || Arc::strong_count(&lock(&channels.0)["calls"].turn) > 1;
        std::thread::scope(|scope| {
            let older = channels.run(asker("calls", 2), |newer| {
                let older = scope.spawn(|| channels.run(asker("calls", 1), is_set));
                while !has_a_queue() {
                    std::thread::yield_now();
                }
                assert!(!is_set(newer));
                older
            });
            assert!(older.join().unwrap());
        });
    }
}
