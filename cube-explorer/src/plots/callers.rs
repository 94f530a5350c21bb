//! The chains of callers and of callees of one region, merged by region.

use std::collections::BTreeMap;

use cuber::Flavour::{Exclusive, Inclusive};
use serde_json::{Value, json};

use crate::Result;
use crate::fault::refused;
use crate::numbers::Range;
use crate::panel::Panel;
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::Pane;

const MAX_LINKS: usize = 1000;
const MAX_DEPTH: usize = 32;

/// Where a chain has got to, and the row whose value it carries.
#[derive(Clone, Copy)]
struct Walker {
    at: Row,
    valued: Row,
}

/// Chains that have passed the same regions.
struct Link {
    walkers: Vec<Walker>,
    value: f64,
    depth: usize,
    children: Vec<usize>,
}

/// Grows the tree level by level, so that the limit cuts off the far ends. Returns it in pre-order.
fn chains(
    calls: &Panel<'_>,
    starts: &[Row],
    step: impl Fn(Walker) -> Vec<Walker>,
) -> Result<Vec<Value>> {
    let (model, tree, values) = (calls.scene.model(), calls.tree, &calls.numbers()?.inclusive);
    let walkers = starts.iter().map(|&row| Walker { at: row, valued: row }).collect();
    let (mut links, mut next) =
        (vec![Link { walkers, value: 0.0, depth: 0, children: Vec::new() }], 0);
    while next < links.len() && links.len() <= MAX_LINKS && links[next].depth < MAX_DEPTH {
        let mut by_region = BTreeMap::<_, Vec<Walker>>::new();
        for walker in links[next].walkers.iter().flat_map(|&walker| step(walker)) {
            by_region.entry(model.callee(tree, walker.at)).or_default().push(walker);
        }
        let link = |walkers: Vec<Walker>| {
            let value = calls.total(walkers.iter().map(|walker| (walker.valued, Inclusive)))?;
            Ok(Link { walkers, value, depth: links[next].depth + 1, children: Vec::new() })
        };
        let mut children = by_region.into_values().map(link).collect::<Result<Vec<_>>>()?;
        children.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        children.truncate(MAX_LINKS + 1 - links.len());
        links[next].children = (links.len()..links.len() + children.len()).collect();
        links.extend(children);
        next += 1;
    }
    let (mut lines, mut pending) = (Vec::new(), Vec::from_iter(links[0].children.iter().rev()));
    while let Some(Link { walkers, value, depth, children }) = pending.pop().map(|&at| &links[at]) {
        let heaviest =
            walkers.iter().max_by(|a, b| values[a.valued].abs().total_cmp(&values[b.valued].abs()));
        let row = heaviest.map_or(0, |walker| walker.at);
        let region = model.callee(tree, row);
        // Only the root of the tasks is no region of the flat view.
        if let Some(flat_row) = model.flat().row_of(region) {
            let label = model.region_name(region);
            lines.push(json!({"row": flat_row, "depth": depth - 1, "label": label, "value": value, "callRow": row}));
            pending.extend(children.iter().rev());
        }
    }
    Ok(lines)
}

pub(crate) fn callers(scene: &Scene<'_>, row: Option<Row>) -> Result<Value> {
    let (model, flat, shown) = (scene.model(), scene.model().flat(), scene.tree(Pane::Call));
    let region = match row {
        Some(row) => flat.region(flat.shape.check(row)?),
        None => model.callee(shown, scene.panel(shown)?.latest()?),
    };
    flat.row_of(region).ok_or_else(|| refused("Select a region of the program."))?;
    let calls = scene.plotted(scene.call_tree())?;
    let shape = calls.shape;
    let all: Vec<Row> =
        (0..shape.len()).filter(|&row| model.callee(calls.tree, row) == region).collect();
    let mut outermost = all.clone();
    outermost.dedup_by(|row, kept| shape.subtree(*kept).contains(row));
    let inclusive = calls.total(outermost.iter().map(|&row| (row, Inclusive)))?;
    let up =
        |walker: Walker| Vec::from_iter(shape.parent(walker.at).map(|at| Walker { at, ..walker }));
    let down = |walker: Walker| {
        shape.children(Some(walker.at)).map(|at| Walker { at, valued: at }).collect()
    };
    Ok(json!({
        "scale": scene.scale(&calls.context, Range::of([inclusive])),
        "label": model.region_name(region),
        "inclusive": inclusive,
        "exclusive": calls.total(all.iter().map(|&row| (row, Exclusive)))?,
        "callers": chains(&calls, &outermost, up)?,
        "callees": chains(&calls, &outermost, down)?,
    }))
}
