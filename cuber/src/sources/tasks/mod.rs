//! Shows what each OpenMP task calls below the places where the task ran.
//!
//! Score-P records a task's time as a leaf where it ran, and again, with its callees, below
//! `TASKS`. The root's inclusive value holds it once, so its exclusive one is short of it.
//!
//! An inclusive `time` stays inclusive, since its leaves already hold what their new callees add
//! up to. Other inclusive metrics become exclusive. Their leaves may lack what the tasks did, and
//! counts that are shared out stay whole only if each is rounded once.
//!
//! CubeLib's remapper takes `TASKS` for serial code, and books its time as idle time of the
//! workers, at the expense of the root. That is undone.

mod phases;
mod shares;
mod tree;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use phases::{has_phases, place_phases};
use shares::{IDLE, Shares, Weight};
pub(crate) use tree::task_roots;
use tree::{Construct, Origin, PlacedTree, Share, measured};

use crate::{
    Calls, CnodeId, Flavour, MetricId, MetricKind, Piece, Report, Result, RowSource, ValueType,
    Values,
};

/// What is left of a root's time after so much was taken and given back is rounding error.
const ROUNDING: f64 = 1e-9;

struct PlacedTasks {
    input: Arc<Report>,
    origins: Vec<Origin>,
    /// Each with its shares by time and by visits, which are worked out on demand.
    constructs: Vec<(Construct, [OnceLock<Result<Shares>>; 2])>,
    time: Option<MetricId>,
    visits: Option<MetricId>,
    idle: Option<MetricId>,
    /// Whether the tasks were at their places before, and only their empty `TASKS` goes.
    is_only_hiding: bool,
}

pub(crate) fn place_tasks(input: Arc<Report>, warnings: &mut Vec<String>) -> Report {
    let (placed, idle) = (PlacedTree::new(&input, warnings), measured(&input, IDLE));
    layer(input, placed, idle)
}

/// `idle` is the metric whose share of the time is taken out of the callees.
fn layer(input: Arc<Report>, placed: PlacedTree, idle: Option<MetricId>) -> Report {
    let PlacedTree { mut definitions, origins, constructs } = placed;
    let source = PlacedTasks {
        is_only_hiding: origins.iter().all(|it| matches!(it, Origin::Stored | Origin::Moved)),
        origins,
        constructs: constructs.into_iter().map(|it| (it, Default::default())).collect(),
        time: measured(&input, "time"),
        visits: measured(&input, "visits"),
        idle,
        input: input.clone(),
    };
    for id in definitions.metrics().filter(|&id| source.becomes_exclusive(id)) {
        definitions.metric_mut(id).kind = MetricKind::Exclusive;
    }
    let mut report = input.layer(definitions, Arc::new(source));
    // A share of the visits may be 0 where the task's are not.
    report.view.masks_extremes = report.view.is_file;
    report
}

fn inclusive(cnodes: impl IntoIterator<Item = CnodeId>) -> Vec<(CnodeId, Flavour)> {
    cnodes.into_iter().map(|cnode| (cnode, Flavour::Inclusive)).collect()
}

impl PlacedTasks {
    fn is_stored_inclusive(&self, metric: MetricId) -> bool {
        self.input.definitions.metric(metric).kind == MetricKind::Inclusive
    }

    fn stays_inclusive(&self, metric: MetricId) -> bool {
        self.is_stored_inclusive(metric) && (Some(metric) == self.time || self.is_only_hiding)
    }

    fn becomes_exclusive(&self, metric: MetricId) -> bool {
        self.is_stored_inclusive(metric) && !self.stays_inclusive(metric)
    }

    /// Where a call path's row comes from, in a metric that stays inclusive or in any other.
    fn origin(&self, cnode: CnodeId, stays_inclusive: bool) -> &Origin {
        match &self.origins[cnode.index()] {
            Origin::Root { .. } | Origin::Host(_) | Origin::Leaf(_) if stays_inclusive => {
                &Origin::Stored
            }
            origin => origin,
        }
    }

    fn shares(&self, metric: MetricId, construct: usize) -> Result<&Shares> {
        let (construct, known) = &self.constructs[construct];
        let weight = if Some(metric) == self.visits { Weight::Visits } else { Weight::Time };
        let shares =
            known[weight as usize].get_or_init(|| Shares::new(&self.input, construct, weight));
        shares.as_ref().map_err(Clone::clone)
    }

    fn shared_rows(&self, metric: MetricId, wanted: &[(CnodeId, Share)]) -> Result<Values> {
        let (width, stays_inclusive) = (self.input.width(), self.stays_inclusive(metric));
        let flavour = if stays_inclusive { Flavour::Inclusive } else { Flavour::Exclusive };
        let wholes: Vec<_> = wanted.iter().map(|&(whole, _)| whole).collect();
        let mut rows = self.input.rows(metric, &wholes, flavour)?;
        let is_time = Some(metric) == self.time;
        if let Some(idle) = self.idle.filter(|&idle| is_time || metric == idle) {
            let idling = self.input.rows(idle, &wholes, flavour)?.into_type(rows.value_type())?;
            rows.subtract_at(0, idling.view());
        }
        let neutral = Values::neutral(rows.value_type(), 1);
        for (at, (_, share)) in wanted.iter().enumerate() {
            let shares = self.shares(metric, share.construct)?;
            for column in 0..width {
                let part = if is_time {
                    shares.part_within_leaf(share.leaf, column)
                } else {
                    shares.part(share.leaf, column)
                };
                if part.start == part.end {
                    rows.copy_at(at * width + column, neutral.view());
                } else {
                    rows.keep_part_at(at * width + column, part);
                }
            }
        }
        if matches!(self.input.definitions.metric(metric).name.as_str(), "min_time" | "max_time") {
            self.bound_by_leaves(metric, wanted, &mut rows)?;
        }
        Ok(rows)
    }

    /// Where no task was suspended, a leaf's extremes are those of the tasks that ran there, and
    /// no callee took longer than the longest of those.
    fn bound_by_leaves(
        &self,
        metric: MetricId,
        wanted: &[(CnodeId, Share)],
        rows: &mut Values,
    ) -> Result<()> {
        let (input, width) = (&self.input, self.input.width());
        let is_maximum = rows.value_type() == ValueType::MaxDouble;
        for (at, &(whole, share)) in wanted.iter().enumerate() {
            let construct = &self.constructs[share.construct].0;
            let is_leaf = construct.tops == [whole];
            let gains = construct.leaves.len() > 1 && (is_leaf || is_maximum);
            if !gains || !self.shares(metric, share.construct)?.is_never_suspended {
                continue;
            }
            let of_leaf =
                input.rows(metric, &[construct.leaves[share.leaf]], Flavour::Exclusive)?;
            let row = rows.as_f64_mut().unwrap_or_default().iter_mut().skip(at * width);
            for (number, &bound) in row.zip(of_leaf.as_f64().unwrap_or_default()) {
                *number = if is_leaf { bound } else { number.min(bound) };
            }
        }
        Ok(())
    }

    /// The exclusive row of a root, with what it was short of.
    fn root_row(
        &self,
        metric: MetricId,
        root: CnodeId,
        (tasks, leaves): (CnodeId, &[CnodeId]),
    ) -> Result<Values> {
        let input = &self.input;
        let own = input.row(metric, Calls::Path(root, Flavour::Exclusive))?;
        // Score-P measures visits for each call path alone. Exclusive values that were converted
        // from inclusive ones give themselves away: a worker has no time of its own in the root.
        let has_negative = || own.view().iter().any(|value| value.amount() < 0.0);
        let is_short = Some(metric) != self.visits
            && own.value_type().is_additive()
            && (self.is_stored_inclusive(metric) || has_negative());
        if !is_short {
            return Ok(own);
        }
        let lacks_all = [self.time, self.idle].contains(&Some(metric));
        let repeated = if lacks_all { vec![tasks] } else { leaves.to_vec() };
        let repeated = input.row(metric, Calls::Paths(&inclusive(repeated)))?;
        let mut row = repeated.clone();
        if self.is_stored_inclusive(metric) {
            // An unsigned exclusive value stops at 0, so it is worked out anew.
            let children = inclusive(input.definitions.call_tree().children(root));
            row.add_at(0, input.row(metric, Calls::Path(root, Flavour::Inclusive))?.view());
            row.subtract_at(0, input.row(metric, Calls::Paths(&children))?.view());
        } else {
            row.add_at(0, own.view());
        }
        if row.value_type() == ValueType::Double {
            for (number, size) in row.as_f64_mut().into_iter().flatten().zip(repeated.to_f64()) {
                *number = if number.abs() < ROUNDING * size.abs() { 0.0 } else { *number };
            }
        }
        Ok(row)
    }

    fn host_row(&self, metric: MetricId, host: CnodeId, tops: &[CnodeId]) -> Result<Values> {
        let mut row = self.input.row(metric, Calls::Path(host, Flavour::Exclusive))?;
        if Some(metric) == self.time {
            let tasks = inclusive(tops.iter().copied());
            row.subtract_at(0, self.input.row(metric, Calls::Paths(&tasks))?.view());
        }
        Ok(row)
    }
}

impl RowSource for PlacedTasks {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        let stored =
            |cnode| Ok(self.becomes_exclusive(metric) || self.input.has_row(metric, cnode)?);
        match self.origin(cnode, self.stays_inclusive(metric)) {
            Origin::Moved => Ok(false),
            Origin::Leaf(share) | Origin::Callee(share) => share.of.map_or(Ok(false), stored),
            Origin::Stored | Origin::Root { .. } | Origin::Host(_) => stored(cnode),
        }
    }

    fn knows_rows(&self, metric: MetricId) -> bool {
        !self.becomes_exclusive(metric) && self.input.knows_rows(metric)
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let stays_inclusive = self.stays_inclusive(metric);
        let (mut stored, mut stored_at) = (Vec::new(), Vec::new());
        let (mut shared, mut shared_at) = (Vec::new(), Vec::new());
        for (index, &cnode) in cnodes.iter().enumerate() {
            let row = match self.origin(cnode, stays_inclusive) {
                Origin::Root { tasks, leaves } => self.root_row(metric, cnode, (*tasks, leaves))?,
                Origin::Host(tops) => self.host_row(metric, cnode, tops)?,
                Origin::Moved => continue,
                Origin::Stored => {
                    stored.push(cnode);
                    stored_at.push(index);
                    continue;
                }
                Origin::Leaf(share) | Origin::Callee(share) => {
                    shared.extend(share.of.map(|whole| (whole, *share)));
                    shared_at.extend(share.of.map(|_| index));
                    continue;
                }
            };
            sink(Piece { index, first_column: 0, values: row.view() });
        }
        let width = self.input.width();
        let mut forward = |piece: Piece<'_>| piece.forward(width, &stored_at, sink);
        if self.becomes_exclusive(metric) {
            let exclusive =
                |cnodes: &[CnodeId]| self.input.rows(metric, cnodes, Flavour::Exclusive);
            crate::visit_blocks(&stored, width, &mut forward, exclusive)?;
        } else {
            self.input.visit_stored(metric, &stored, columns, &mut forward)?;
        }
        let mut forward = |piece: Piece<'_>| piece.forward(width, &shared_at, sink);
        crate::visit_blocks(&shared, width, &mut forward, |wanted| self.shared_rows(metric, wanted))
    }

    fn warnings(&self) -> Vec<String> {
        self.input.source.warnings()
    }
}
