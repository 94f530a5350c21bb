//! The values of one region or timer.

use std::sync::Arc;
use std::time::Duration;

use crate::clock::Kind;
use crate::record::{Registered, View};
use crate::shared::Shared;
use crate::{Quantity, Value};

/// The values of a region or a timer, with its open interval.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    quantities: Arc<[Quantity]>,
    pub(super) values: Vec<Option<Value>>,
    visits: u64,
    is_running: bool,
    is_empty: bool,
}

impl Reading {
    pub(super) fn nothing(quantities: &Arc<[Quantity]>, is_denied: impl Fn(&str) -> bool) -> Self {
        let nothing =
            |of: &Quantity| of.kind.decode(of.kind.nothing()).filter(|_| !is_denied(&of.name));
        let values = quantities.iter().map(nothing).collect();
        Self {
            quantities: quantities.clone(),
            values,
            visits: 0,
            is_running: false,
            is_empty: true,
        }
    }

    pub(super) fn add(&mut self, visits: u64, is_running: bool, values: Option<&[Option<Value>]>) {
        self.visits = self.visits.saturating_add(visits);
        self.is_running |= is_running;
        let Some(values) = values else { return };
        for ((sum, &value), quantity) in self.values.iter_mut().zip(values).zip(&*self.quantities) {
            *sum = if self.is_empty { value } else { quantity.kind.apply(Kind::join, *sum, value) };
        }
        self.is_empty = false;
    }

    /// Adds the nodes of one thread. Those of recursive calls add only their visits.
    pub(super) fn add_view(&mut self, view: &View, shared: &Shared, clocks: &[Arc<Registered>]) {
        for seen in view.read(shared, clocks) {
            let values = (!seen.is_recursive).then_some(&seen.sample.values[..]);
            self.add(seen.sample.visits, seen.sample.is_running, values);
        }
    }

    /// Adds a reading of an earlier run, which may have had other clocks.
    pub(super) fn add_earlier(&mut self, earlier: &Self) {
        if !earlier.is_empty {
            self.visits = self.visits.saturating_add(earlier.visits);
            for (sum, quantity) in self.values.iter_mut().zip(&*self.quantities) {
                if let Some(at) = earlier.quantities.iter().position(|known| known == quantity) {
                    *sum = quantity.kind.apply(Kind::join, *sum, earlier.values[at]);
                }
            }
        }
    }

    /// The wall time.
    pub fn time(&self) -> Duration {
        match self.values[0] {
            Some(Value::Integer(nanoseconds)) => Duration::from_nanos(nanoseconds.max(0) as u64),
            _ => Duration::ZERO,
        }
    }

    /// How often it has begun.
    pub fn visits(&self) -> u64 {
        self.visits
    }

    /// Whether any thread is in it.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// A quantity in its unit, times in seconds. It is `None` if no clock measures it, or if the
    /// clock is unavailable on one of the threads.
    pub fn get(&self, quantity: &str) -> Option<f64> {
        match self.quantities.iter().position(|known| known.name == quantity) {
            Some(at) => Some(self.quantities[at].kind.in_unit(self.values[at]?)),
            None => (quantity == "visits").then_some(self.visits as f64),
        }
    }
}
