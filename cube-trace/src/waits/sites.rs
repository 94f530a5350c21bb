//! The call paths where most time is spent waiting, and the root causes of each.

use hashbrown::HashMap;

use super::found::Thread;
use super::kind::WaitKind;
use crate::{StackId, Time};

/// So many sites get an account of their own among the costs.
const MOST_SITES: usize = 10;

/// All waits of one kind in one stack.
pub(super) struct Site {
    pub(super) kind: WaitKind,
    pub(super) stack: StackId,
    pub(super) count: u64,
    /// The ticks of each thread that waits here.
    pub(super) by_thread: Vec<(usize, Time)>,
}

/// The accounts in which delay costs are kept: one for each large site, and one for the rest of
/// each kind.
pub(super) struct Accounts {
    /// Those with the most waiting first. Their positions are their accounts.
    pub(super) sites: Vec<Site>,
    /// By account.
    pub(super) kinds: Vec<WaitKind>,
    by_site: HashMap<(WaitKind, StackId), usize>,
}

impl Accounts {
    pub(super) fn new(threads: &[Thread]) -> Self {
        let mut all = HashMap::new();
        for (id, thread) in threads.iter().enumerate() {
            for wait in &thread.waits {
                let new =
                    || Site { kind: wait.kind, stack: wait.stack, count: 0, by_thread: Vec::new() };
                let site = all.entry((wait.kind, wait.stack)).or_insert_with(new);
                site.count += 1;
                match site.by_thread.last_mut() {
                    Some((last, ticks)) if *last == id => *ticks += wait.ticks,
                    _ => site.by_thread.push((id, wait.ticks)),
                }
            }
        }
        let mut sites: Vec<Site> = all.into_values().collect();
        sites.sort_by_cached_key(|site| {
            let ticks: i128 = site.by_thread.iter().map(|it| i128::from(it.1)).sum();
            (-ticks, site.kind, site.stack)
        });

        let mut kinds = Vec::new();
        let mut by_site = HashMap::new();
        for site in &sites {
            let rest = kinds.iter().skip(MOST_SITES).position(|&kind| kind == site.kind);
            let account = rest.map_or(kinds.len(), |at| MOST_SITES + at);
            if account == kinds.len() {
                kinds.push(site.kind);
            }
            by_site.insert((site.kind, site.stack), account);
        }
        sites.truncate(MOST_SITES);
        Self { sites, kinds, by_site }
    }

    pub(super) fn of(&self, kind: WaitKind, stack: StackId) -> usize {
        self.by_site[&(kind, stack)]
    }
}
