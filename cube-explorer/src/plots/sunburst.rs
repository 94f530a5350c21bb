//! The system tree as rings.

use std::collections::VecDeque;

use cube_analysis::inspect::Statistics;
use serde_json::{Value, json};

use super::{MAX_SEGMENTS, least_width};
use crate::Result;
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::Tree;

pub(crate) fn sunburst(
    scene: &Scene<'_>,
    root: Option<Row>,
    min_width: Option<f64>,
    all_levels: bool,
) -> Result<Value> {
    let system = scene.plotted(Tree::System)?;
    let (shape, numbers) = (system.shape, system.numbers()?);
    // Leaves stand for locations, and those before a row give its angle.
    let mut leaves_before = vec![0_u32; shape.len() + 1];
    for row in 0..shape.len() {
        leaves_before[row + 1] = leaves_before[row] + u32::from(shape.is_leaf(row));
    }
    let whole =
        root.map_or(Ok(0..shape.len()), |row| shape.check(row).map(|row| shape.subtree(row)))?;
    let leaves = |row: Row| f64::from(leaves_before[row] - leaves_before[whole.start]);
    let angle = |row| leaves(row) / leaves(whole.end);
    let (least, top_depth) = (least_width(min_width), root.map_or(0, |row| shape.depth(row)));
    let mut selected = system.selected.clone();
    selected.sort_unstable();

    let tops = root.map_or_else(|| system.children(None).collect(), |row| vec![row]);
    let (mut families, mut arcs) = (VecDeque::<Vec<Row>>::from([tops]), Vec::new());
    while let Some(family) = families.pop_front() {
        let mut rest = &family[..];
        while let [row, ..] = *rest
            && arcs.len() < MAX_SEGMENTS
        {
            let up_to = |last: Row| angle(shape.subtree(last).end) - angle(row);
            let is_thin = |other: Row| angle(shape.subtree(other).end) - angle(other) < least;
            let thin = rest
                .iter()
                .take_while(|&&other| is_thin(other) && angle(other) - angle(row) < least);
            let (run, after) = rest.split_at(thin.count().max(1));
            let value = scene.cleaned(
                Statistics::without_quartiles(run.iter().map(|&row| numbers.inclusive[row])).mean,
            );
            let ring = numbers.levels(shape)[shape.depth(row)].magnitude();
            arcs.push(json!({
                "row": row,
                "depth": shape.depth(row) - top_depth,
                "start": angle(row),
                "width": up_to(run[run.len() - 1]),
                "label": scene.label(Tree::System, row),
                "value": value,
                "selected": run.iter().any(|row| selected.binary_search(row).is_ok()),
                "state": system.state_name(row),
                "colour": if value == 0.0 { 0.0 } else { value / ring },
                "count": run.len(),
            }));
            if run.len() == 1 && (all_levels || system.is_expanded(row)) {
                families.push_back(system.children(Some(row)).collect());
            }
            rest = after;
        }
    }
    Ok(json!({"scale": scene.scale(&system.context, numbers.range), "arcs": arcs}))
}
