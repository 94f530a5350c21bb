//! Lets a question cancel the one before it on the same channel.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use crate::state::lock;

/// The latest question of each channel that has an unanswered one.
#[derive(Debug, Default)]
pub(super) struct Channels(Mutex<HashMap<String, Arc<Ticket>>>);

#[derive(Debug, Default)]
struct Ticket {
    cancelled: AtomicBool,
    /// Shared by a channel's questions, so that a burst of clicks computes the first and the last.
    turn: Arc<Mutex<()>>,
}

impl Channels {
    pub(super) fn run<T>(&self, channel: Option<&str>, work: impl FnOnce(&AtomicBool) -> T) -> T {
        let Some(channel) = channel else { return work(&AtomicBool::new(false)) };
        let ticket = {
            let mut channels = lock(&self.0);
            let latest = channels.entry_ref(channel).or_default();
            latest.cancelled.store(true, Ordering::Relaxed);
            *latest = Arc::new(Ticket { turn: latest.turn.clone(), ..Ticket::default() });
            latest.clone()
        };
        let _turn = lock(&ticket.turn);
        let result = work(&ticket.cancelled);
        lock(&self.0).retain(|_, latest| !Arc::ptr_eq(latest, &ticket));
        result
    }
}

#[test]
fn a_question_cancels_the_one_before_it_on_its_channel_only() {
    let channels = Channels::default();
    let is_set = |flag: &AtomicBool| flag.load(Ordering::Relaxed);
    std::thread::scope(|scope| {
        let second = channels.run(Some("calls"), |first| {
            assert!(!channels.run(Some("system"), is_set) && !is_set(first));
            let second = scope.spawn(|| channels.run(Some("calls"), is_set));
            while !is_set(first) {
                std::thread::yield_now();
            }
            second
        });
        assert!(!second.join().unwrap());
    });
    assert!(lock(&channels.0).is_empty());
}
