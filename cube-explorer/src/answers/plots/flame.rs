//! The call tree as frames, as wide as their inclusive values.

use std::collections::VecDeque;

use cuber::Flavour::Exclusive;
use cuber::RegionKind;

use super::{MAX_SEGMENTS, least_width};
use crate::protocol::{FlameGraph, Frame, Member, Number, Result, RowId, Segment};
use crate::state::OpenView;

/// The nearest ancestors that are named.
const MAX_ANCESTORS: usize = 200;

struct Bar {
    row: RowId,
    depth: usize,
    start: f64,
    width: f64,
}

pub(crate) fn flame(
    open_view: &OpenView<'_>,
    root: Option<RowId>,
    min_width: Option<f64>,
    wants_imbalance: bool,
) -> Result<FlameGraph> {
    let tree = open_view.call_tree();
    let model = open_view.model();
    let calls = open_view.plotted(tree)?;
    let row_tree = calls.row_tree;
    let numbers = calls.numbers()?;
    let least = least_width(min_width);
    root.map(|row| row_tree.check(row)).transpose()?;
    let weight = |row: RowId| {
        Some(open_view.cleaned(numbers.inclusive[row].abs()))
            .filter(|it| it.is_finite())
            .unwrap_or(0.0)
    };
    let mut frames = Vec::<Bar>::new();
    let mut pending = VecDeque::from([None]);
    while let Some(parent) = pending.pop_front() {
        let parent: Option<&Bar> = parent.map(|at: usize| &frames[at]);
        let mut rows: Vec<RowId> = match (parent, root) {
            (None, Some(root)) => vec![root],
            _ => row_tree.children(parent.map(|frame| frame.row)).collect(),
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
            frames.push(Bar { row, depth, start, width: width(row) });
            start += width(row);
        }
    }
    let rows: Vec<_> = frames.iter().map(|frame| frame.row).collect();
    let spreads = if wants_imbalance { calls.spreads(&rows)? } else { Vec::new() };
    let comparison = calls.comparison()?;
    let other = comparison.as_ref().map(|it| it.values()).transpose()?;
    // The field for finding says what is wrong with a pattern.
    let found = calls.found().unwrap_or_default();
    let describe = |(at, &Bar { row, depth, start, width }): (usize, &Bar)| {
        let kind = RegionKind::of(&model.definitions().region(model.callee(tree, row)));
        let spread = spreads.get(at);
        Ok(Frame {
            segment: Segment {
                row,
                depth,
                start,
                width,
                label: model.label(tree, row).into_owned(),
                value: Number(numbers.inclusive[row]),
                selected: calls.selected.contains(&row),
            },
            exclusive: Number(calls.value(row, Exclusive)?),
            family: kind.family().key(),
            is_estimate: model.is_estimate(tree, row),
            is_found: found.binary_search(&row).is_ok(),
            other: Number::or_none(other.as_ref().map(|other| other(row)).transpose()?),
            imbalance: Number::or_none(spread.map(|spread| spread.statistics.imbalance())),
            compared: spread.and_then(|spread| spread.describe(model)),
        })
    };
    let above = root.into_iter().flat_map(|row| row_tree.ancestors(row)).take(MAX_ANCESTORS);
    let mut ancestors: Vec<_> =
        above.map(|row| Member { row, label: model.label(tree, row).into_owned() }).collect();
    ancestors.reverse();
    Ok(FlameGraph {
        scale: open_view.scale(&calls.selections, numbers.range),
        frames: frames.iter().enumerate().map(describe).collect::<Result<_>>()?,
        ancestors,
    })
}
