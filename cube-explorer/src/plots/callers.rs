//! The chains of callers and of callees of one region.

use cube_analysis::inspect::{Callers, Link};
use serde_json::{Value, json};

use crate::Result;
use crate::fault::refused;
use crate::numbers::Range;
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::Tree;

pub(crate) fn callers(scene: &Scene<'_>, row: Option<Row>) -> Result<Value> {
    let model = scene.model();
    let (tree, row) = match row {
        Some(row) => (Tree::Flat, model.shape(Tree::Flat).check(row)?),
        None => {
            let chosen = scene.chosen_calls()?;
            (chosen.tree, chosen.latest()?)
        }
    };
    let region = model.callee(tree, row);
    // Nobody calls `TASKS`, which stands for the tasks below it.
    let regions: Vec<_> = match (tree, model.shape(tree).depth(row)) {
        (Tree::Task, 0) => {
            model.shape(tree).children(Some(row)).map(|task| model.callee(tree, task)).collect()
        }
        _ => vec![region],
    };
    if regions.iter().all(|&region| model.flat_row(region).is_none()) {
        return Err(refused("Select a region of the program."));
    }
    let (calls, source) = (scene.plotted(Tree::Call)?, model.source(Tree::Call));
    let (definitions, values) = (source.report.definitions(), &calls.numbers()?.inclusive);
    let found = Callers::with_values(
        definitions,
        &regions,
        true,
        |cnode| source.row(cnode).map_or(f64::NAN, |row| values[row]),
        |terms| calls.total(terms.iter().filter_map(|&(id, part)| Some((source.row(id)?, part)))),
    )?;
    let describe = |link: &Link| {
        Some(json!({
            "row": model.flat_row(link.region)?,
            "depth": link.depth,
            "label": definitions.region_name(link.region),
            "value": link.value,
            "callRow": source.row(link.cnode)?,
        }))
    };
    Ok(json!({
        "scale": scene.scale(&calls.context, Range::of([found.inclusive])),
        "label": definitions.region_name(region),
        "inclusive": found.inclusive,
        "exclusive": found.exclusive,
        "callers": found.callers.iter().filter_map(describe).collect::<Vec<_>>(),
        "callees": found.callees.iter().filter_map(describe).collect::<Vec<_>>(),
    }))
}
