//! Warnings that arise in queries, when the report is shared and its list is lent out.

use std::iter::successors;
use std::sync::OnceLock;

const MAX_WARNINGS: usize = 100;

pub(crate) fn partial_warning(reason: &str) -> String {
    format!("the report is partial: {reason}")
}

/// A chain of ever longer lists. None changes once it is there, so each can be borrowed.
#[derive(Default)]
pub(crate) struct LateWarnings(OnceLock<Box<(Vec<String>, LateWarnings)>>);

impl LateWarnings {
    /// The `early` warnings and then all that were added.
    pub(crate) fn after<'a>(&'a self, early: &'a [String]) -> &'a [String] {
        successors(self.0.get(), |link| link.1.0.get()).last().map_or(early, |link| &link.0)
    }

    /// Returns whether the warning is new, and there was room for it.
    pub(crate) fn add(&self, early: &[String], warning: &str) -> bool {
        let mut link = self;
        let mut known = early;
        let mut is_new = false;
        for _ in 0..MAX_WARNINGS {
            if known[early.len()..].last().is_some_and(|last| last == warning) {
                break;
            }
            let longer = || {
                is_new = true;
                Box::new(([known, &[warning.to_owned()]].concat(), Self::default()))
            };
            let next = link.0.get_or_init(longer);
            (known, link) = (&next.0, &next.1);
        }
        is_new
    }
}
