//! Which part of a task each of its leaves gets, on each location.

use std::ops::Range;

use super::tree::{Construct, measured};
use crate::{Calls, CnodeId, Flavour, MetricId, Report, Result, RowBlock};

/// The metric in which remapping books the time of idle threads, which is part of `time`.
pub(super) const IDLE: &str = "omp_idle_threads";

/// What the leaves are weighed by.
#[derive(Clone, Copy)]
pub(super) enum Weight {
    Time,
    Visits,
}

pub(super) struct Shares {
    width: usize,
    /// For each leaf but the last and each location, the fraction up to and with that leaf.
    bounds: Vec<f64>,
    /// By location, the part of the task's time that its leaves hold. An untied task that moves
    /// to another thread takes its record along, and leaves its leaves.
    coverage: Vec<f64>,
    /// Whether the leaves have just the task's own visits. They also count each resumption.
    pub(super) is_never_suspended: bool,
}

/// The inclusive values of some call paths, row after row; zeros if there is no such metric.
fn amounts(input: &Report, metric: Option<MetricId>, cnodes: &[CnodeId]) -> Result<Vec<f64>> {
    let Some(metric) = metric else { return Ok(vec![0.0; cnodes.len() * input.width()]) };
    let mut amounts = Vec::with_capacity(cnodes.len() * input.width());
    for cnodes in cnodes.chunks(RowBlock::capacity(input.width())) {
        let rows = input.rows(metric, cnodes, Flavour::Inclusive)?;
        amounts.extend(rows.view().iter().map(|value| value.amount()));
    }
    Ok(amounts)
}

fn column_sums(rows: &[f64], width: usize) -> Vec<f64> {
    let mut sums = vec![0.0; width];
    for row in rows.chunks(width.max(1)) {
        sums.iter_mut().zip(row).for_each(|(sum, number)| *sum += number);
    }
    sums
}

impl Shares {
    pub(super) fn new(input: &Report, construct: &Construct, weight: Weight) -> Result<Self> {
        let (time, visits) = (measured(input, "time"), measured(input, "visits"));
        let (preferred, fallback) = match weight {
            Weight::Time => (time, visits),
            Weight::Visits => (visits, time),
        };
        let width = input.width();
        let mut weights = amounts(input, preferred, &construct.leaves)?;
        let held = column_sums(&weights, width);
        let coverage = match (weight, time) {
            (Weight::Time, Some(time)) if !construct.leaves.is_empty() => {
                let tops: Vec<_> =
                    construct.tops.iter().map(|&top| (top, Flavour::Inclusive)).collect();
                let mut recorded = input.row(time, Calls::Paths(&tops))?;
                if let Some(idle) = measured(input, IDLE) {
                    let idling = input.row(idle, Calls::Paths(&tops))?;
                    recorded.subtract_at(0, idling.into_type(recorded.value_type())?.view());
                }
                let cover = |(recorded, &held): (crate::Value, &f64)| match recorded.amount() {
                    recorded if recorded > held && held >= 0.0 => held / recorded,
                    _ => 1.0,
                };
                recorded.view().iter().zip(&held).map(cover).collect()
            }
            _ => vec![1.0; width],
        };
        if held.contains(&0.0) && construct.leaves.len() > 1 {
            let others = amounts(input, fallback, &construct.leaves)?;
            for (at, other) in others.into_iter().enumerate() {
                weights[at] = if held[at % width] == 0.0 { other } else { weights[at] };
            }
        }
        let totals = column_sums(&weights, width);
        let mut running = vec![0.0; width];
        weights.truncate(weights.len().saturating_sub(width));
        for (at, bound) in weights.iter_mut().enumerate() {
            let column = at % width;
            running[column] += *bound;
            *bound = if totals[column] == 0.0 { 1.0 } else { running[column] / totals[column] };
        }
        let own_visits = |cnodes: &[CnodeId]| {
            let terms: Vec<_> = cnodes.iter().map(|&id| (id, Flavour::Exclusive)).collect();
            visits.map(|visits| input.row(visits, Calls::Paths(&terms))).transpose()
        };
        let is_never_suspended =
            visits.is_some() && own_visits(&construct.leaves)? == own_visits(&construct.tops)?;
        Ok(Self { width, bounds: weights, coverage, is_never_suspended })
    }

    /// The fractions between which a leaf's part lies. Those of all leaves adjoin, from 0 to 1.
    pub(super) fn part(&self, leaf: usize, column: usize) -> Range<f64> {
        let bound =
            |leaf: usize| self.bounds.get(leaf * self.width + column).copied().unwrap_or(1.0);
        leaf.checked_sub(1).map_or(0.0, bound)..bound(leaf)
    }

    /// Like [`part`](Self::part), but never more than the leaf itself holds.
    pub(super) fn part_within_leaf(&self, leaf: usize, column: usize) -> Range<f64> {
        let Range { start, end } = self.part(leaf, column);
        start * self.coverage[column]..end * self.coverage[column]
    }
}
