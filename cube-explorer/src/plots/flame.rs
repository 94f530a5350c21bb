//! The call tree as frames, as wide as their inclusive values.

use std::collections::VecDeque;

use cuber::Flavour::Exclusive;
use cuber::RegionKind;
use serde_json::{Value, json};

use super::{MAX_SEGMENTS, least_width};
use crate::Result;
use crate::scene::Scene;
use crate::shape::Row;

/// The nearest ancestors that are named.
const MAX_ANCESTORS: usize = 200;

struct Frame {
    row: Row,
    depth: usize,
    start: f64,
    width: f64,
}

pub(crate) fn flame(
    scene: &Scene<'_>,
    root: Option<Row>,
    min_width: Option<f64>,
    wants_imbalance: bool,
) -> Result<Value> {
    let (tree, model) = (scene.call_tree(), scene.model());
    let calls = scene.plotted(tree)?;
    let (shape, numbers, least) = (calls.shape, calls.numbers()?, least_width(min_width));
    root.map(|row| shape.check(row)).transpose()?;
    let weight = |row: Row| {
        Some(scene.cleaned(numbers.inclusive[row].abs())).filter(|it| it.is_finite()).unwrap_or(0.0)
    };
    let (mut frames, mut pending) = (Vec::<Frame>::new(), VecDeque::from([None]));
    while let Some(parent) = pending.pop_front() {
        let parent: Option<&Frame> = parent.map(|at: usize| &frames[at]);
        let mut rows: Vec<Row> = match (parent, root) {
            (None, Some(root)) => vec![root],
            _ => shape.children(parent.map(|frame| frame.row)).collect(),
        };
        let (depth, mut start, room) =
            parent.map_or((0, 0.0, 1.0), |it| (it.depth + 1, it.start, it.width));
        // Differences and maxima need not add up to their parent, yet must fit above it.
        let whole = rows.iter().map(|&row| weight(row)).sum::<f64>();
        let whole = whole.max(parent.map_or(0.0, |frame| weight(frame.row)));
        let width = |row| room * weight(row) / whole;
        rows.retain(|&row| width(row) >= least);
        rows.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        for row in rows.into_iter().take(MAX_SEGMENTS - frames.len()) {
            pending.push_back(Some(frames.len()));
            frames.push(Frame { row, depth, start, width: width(row) });
            start += width(row);
        }
    }
    let rows: Vec<_> = frames.iter().map(|frame| frame.row).collect();
    let spreads = if wants_imbalance { calls.spreads(&rows)? } else { Vec::new() };
    let comparison = calls.comparison()?;
    let other = comparison.as_ref().map(|it| it.values()).transpose()?;
    let describe = |(at, &Frame { row, depth, start, width }): (usize, &Frame)| {
        let kind = RegionKind::of(&model.definitions().region(model.callee(tree, row)));
        Ok(json!({
            "row": row,
            "depth": depth,
            "start": start,
            "width": width,
            "label": model.label(tree, row),
            "value": numbers.inclusive[row],
            "selected": calls.selected.contains(&row),
            "exclusive": calls.value(row, Exclusive)?,
            "family": kind.family().key(),
            "isEstimate": model.is_estimate(tree, row),
            "other": other.as_ref().map(|other| other(row)).transpose()?,
            "imbalance": spreads.get(at).map(|spread| spread.statistics.imbalance()),
            "compared": spreads.get(at).map(|spread| spread.describe(model)),
        }))
    };
    let above = root.into_iter().flat_map(|row| shape.ancestors(row)).take(MAX_ANCESTORS);
    let mut ancestors: Vec<_> =
        above.map(|row| json!({"row": row, "label": model.label(tree, row)})).collect();
    ancestors.reverse();
    Ok(json!({
        "scale": scene.scale(&calls.context, numbers.range),
        "frames": frames.iter().enumerate().map(describe).collect::<Result<Vec<_>>>()?,
        "ancestors": ancestors,
    }))
}
