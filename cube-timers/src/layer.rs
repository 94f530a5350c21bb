//! Measures the spans of the `tracing` crate.

use std::cell::RefCell;

use hashbrown::HashSet;
use tracing_core::Subscriber;
use tracing_core::callsite::Identifier;
use tracing_core::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

use crate::{Region, Timers};

thread_local! {
    /// The spans whose source has been told, which takes a lock.
    static SEEN: RefCell<HashSet<Identifier>> = RefCell::default();
}

/// Makes each span a region of its name, with a visit for each time that it is entered.
///
/// A future's span is entered for each poll, so its time is that spent working, not waiting.
#[derive(Clone, Debug)]
pub struct TimersLayer(Timers);

impl TimersLayer {
    /// A layer that measures with these timers.
    pub fn new(timers: &Timers) -> Self {
        Self(timers.clone())
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for TimersLayer {
    fn on_new_span(&self, attributes: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        let span = attributes.metadata();
        let is_new = |seen: &RefCell<HashSet<_>>| seen.borrow_mut().insert(span.callsite());
        if let (Ok(true), Some(file), Some(line)) =
            (SEEN.try_with(is_new), span.file(), span.line())
        {
            let _ = Region::new(span.name()).with_source(file, line);
        }
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        // Misuse, such as spans that are left out of order, shows in the report.
        let _ = context.metadata(id).map(|span| self.0.begin(Region::new(span.name())));
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let _ = context.metadata(id).map(|span| self.0.end(Region::new(span.name())));
    }
}
