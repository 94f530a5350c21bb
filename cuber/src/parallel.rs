//! Spreads independent tasks over threads that end with the call, so a fork finds no stale pool.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::sync_channel;
use std::thread;

use crate::Result;

/// `CUBE_THREADS`, or the number of cores that this process may use.
pub fn default_threads() -> NonZeroUsize {
    let chosen = std::env::var("CUBE_THREADS").ok().and_then(|text| text.trim().parse().ok());
    chosen.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
}

/// The results of `task` for each item, in order, or the error of the first item that fails.
pub fn map<I: Sync, T: Send>(
    threads: NonZeroUsize,
    items: &[I],
    task: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let helpers = threads.get().min(items.len()).saturating_sub(1);
    if helpers == 0 {
        return items.iter().map(task).collect();
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            let result = task(item);
            if result.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            done.push((index, result));
        }
    };
    let mut done = thread::scope(|scope| {
        // A thread that the system refuses only makes the others do more.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let handles: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let mut done = work();
        for handle in handles {
            done.extend(handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Hands `consume` the result of `produce` for each item, in order, with few results in memory:
/// `ahead` for each thread, besides the one that it works on.
pub fn pipeline<I: Sync, T: Send>(
    threads: NonZeroUsize,
    ahead: usize,
    items: &[I],
    produce: impl Fn(&I) -> Result<T> + Sync,
    mut consume: impl FnMut(&I, T) -> Result<()>,
) -> Result<()> {
    let lanes = threads.get().min(items.len());
    if lanes <= 1 {
        return items.iter().try_for_each(|item| consume(item, produce(item)?));
    }
    let produce = &produce;
    thread::scope(|scope| {
        let start_lane = |lane: usize| {
            let (sender, receiver) = sync_channel(ahead);
            let mut results = items[lane..].iter().step_by(lanes).map(produce);
            let work = move || results.try_for_each(|result| sender.send(result).ok());
            thread::Builder::new().spawn_scoped(scope, work).ok().map(|_| receiver)
        };
        let receivers: Vec<_> = (0..lanes).map(start_lane).collect();
        // The items of a lane without a thread are produced here.
        items.iter().zip(receivers.iter().cycle()).try_for_each(|(item, receiver)| {
            let received = receiver.as_ref().and_then(|receiver| receiver.recv().ok());
            consume(item, received.unwrap_or_else(|| produce(item))?)
        })
    })
}
