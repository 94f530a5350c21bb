//! The chains of callers and of callees of one region.

use cube_analysis::inspect::{Callers, Link};

use crate::protocol::{CallerChains, ChainLink, Number, Result, RowId, Tree, refused};
use crate::state::{OpenView, Range};

pub(crate) fn callers(open_view: &OpenView<'_>, row: Option<RowId>) -> Result<CallerChains> {
    let model = open_view.model();
    let (tree, row) = match row {
        Some(row) => (Tree::Flat, model.row_tree(Tree::Flat).check(row)?),
        None => {
            let chosen = open_view.chosen_calls()?;
            (chosen.tree, chosen.latest()?)
        }
    };
    let region = model.callee(tree, row);
    // Nobody calls `TASKS`, which stands for the tasks below it.
    let regions: Vec<_> = match (tree, model.row_tree(tree).depth(row)) {
        (Tree::Task, 0) => {
            model.row_tree(tree).children(Some(row)).map(|task| model.callee(tree, task)).collect()
        }
        _ => vec![region],
    };
    if regions.iter().all(|&region| model.flat_row(region).is_none()) {
        return Err(refused("Select a region of the program."));
    }
    let calls = open_view.plotted(Tree::Call)?;
    let source = model.source(Tree::Call);
    let definitions = source.report.definitions();
    let values = &calls.numbers()?.inclusive;
    let found = Callers::with_values(
        definitions,
        &regions,
        true,
        |cnode| source.row(cnode).map_or(f64::NAN, |row| values[row]),
        |terms| calls.total(terms.iter().filter_map(|&(id, part)| Some((source.row(id)?, part)))),
    )?;
    let describe = |link: &Link| {
        Some(ChainLink {
            row: model.flat_row(link.region)?,
            depth: link.depth,
            label: definitions.region_name(link.region).to_owned(),
            value: Number(link.value),
            call_row: source.row(link.cnode)?,
        })
    };
    Ok(CallerChains {
        scale: open_view.scale(&calls.selections, Range::of([found.inclusive])),
        label: definitions.region_name(region).to_owned(),
        inclusive: Number(found.inclusive),
        exclusive: Number(found.exclusive),
        callers: found.callers.iter().filter_map(describe).collect(),
        callees: found.callees.iter().filter_map(describe).collect(),
    })
}
