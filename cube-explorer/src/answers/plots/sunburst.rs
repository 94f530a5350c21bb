//! The system tree as rings.

use std::collections::VecDeque;

use cube_analysis::inspect::Statistics;

use super::{MAX_SEGMENTS, least_width};
use crate::protocol::{Answer, Number, Result, RowId, Segment, SunburstArc, Tree};
use crate::state::OpenView;

pub(crate) fn sunburst(
    open_view: &OpenView<'_>,
    root: Option<RowId>,
    min_width: Option<f64>,
    all_levels: bool,
) -> Result<Answer> {
    let system = open_view.plotted(Tree::System)?;
    let (row_tree, numbers) = (system.row_tree, system.numbers()?);
    // Leaves stand for locations, and those before a row give its angle.
    let mut leaves_before = vec![0_u32; row_tree.len() + 1];
    for row in 0..row_tree.len() {
        leaves_before[row + 1] = leaves_before[row] + u32::from(row_tree.is_leaf(row));
    }
    let whole = root.map_or(Ok(0..row_tree.len()), |row| {
        row_tree.check(row).map(|row| row_tree.subtree(row))
    })?;
    let leaves = |row: RowId| f64::from(leaves_before[row] - leaves_before[whole.start]);
    let angle = |row| leaves(row) / leaves(whole.end);
    let (least, top_depth) = (least_width(min_width), root.map_or(0, |row| row_tree.depth(row)));
    let mut selected = system.selected.clone();
    selected.sort_unstable();

    let tops = root.map_or_else(|| system.children(None).collect(), |row| vec![row]);
    let mut families = VecDeque::<Vec<RowId>>::from([tops]);
    let mut arcs = Vec::new();
    while let Some(family) = families.pop_front() {
        let mut rest = &family[..];
        while let [row, ..] = *rest
            && arcs.len() < MAX_SEGMENTS
        {
            let up_to = |last: RowId| angle(row_tree.subtree(last).end) - angle(row);
            let is_thin = |other: RowId| angle(row_tree.subtree(other).end) - angle(other) < least;
            let thin = rest
                .iter()
                .take_while(|&&other| is_thin(other) && angle(other) - angle(row) < least);
            let (run, after) = rest.split_at(thin.count().max(1));
            let value = open_view.cleaned(
                Statistics::without_quartiles(run.iter().map(|&row| numbers.inclusive[row])).mean,
            );
            let ring = numbers.levels(row_tree)[row_tree.depth(row)].magnitude();
            arcs.push(SunburstArc {
                segment: Segment {
                    row,
                    depth: row_tree.depth(row) - top_depth,
                    start: angle(row),
                    width: up_to(run[run.len() - 1]),
                    label: open_view.label(Tree::System, row).into_owned(),
                    value: Number(value),
                    selected: run.iter().any(|row| selected.binary_search(row).is_ok()),
                },
                state: system.row_state(row),
                colour: Number(if value == 0.0 { 0.0 } else { value / ring }),
                count: run.len(),
            });
            if run.len() == 1 && (all_levels || system.is_expanded(row)) {
                families.push_back(system.children(Some(row)).collect());
            }
            rest = after;
        }
    }
    Ok(Answer::Sunburst { scale: open_view.scale(&system.selections, numbers.range), arcs })
}
