//! Between the rows of the trees and a report's own ids, for a program that drives the page.

use cuber::{GroupId, LocationId, NodeId, RegionId, Resource};

use crate::model::Model;
use crate::protocol::{Entity, Number, Pane, Result, RowId, Selected, Selection, Tree, TreeRow};
use crate::state::{OpenView, SelectedRows};

/// `regions` are those of [`Model::opened_regions`].
fn entity_at(model: &Model, regions: &[RegionId], tree: Tree, row: RowId) -> Entity {
    match tree {
        Tree::Metric => Entity::Metric(model.metric(row).name.clone()),
        Tree::Call | Tree::Task => Entity::Callpath(model.origin(tree, row).get()),
        Tree::Flat => Entity::Region(regions[model.callee(tree, row).index()].get()),
        Tree::System => match model.resource(row) {
            Resource::Node(id) => Entity::Node(id.index() as u32),
            Resource::Group(id) => Entity::Group(id.index() as u32),
            Resource::Location(id) => Entity::Location(id.index() as u32),
        },
    }
}

fn row_of(model: &Model, regions: &[RegionId], entity: &Entity) -> Option<(Tree, RowId)> {
    let all = model.definitions();
    let in_system = |id: u32, count: usize, resource: Resource| {
        ((id as usize) < count).then(|| (Tree::System, model.system_row(resource)))
    };
    match *entity {
        Entity::Metric(ref name) => Some((Tree::Metric, model.metric_row(name)?)),
        Entity::Callpath(id) => [Tree::Call, Tree::Task]
            .into_iter()
            .find_map(|tree| Some((tree, model.row_tree(tree).rows.get(id as usize)?))),
        Entity::Region(id) => {
            let now = regions.iter().position(|region| region.get() == id)?;
            Some((Tree::Flat, model.flat_row(RegionId::new(now as u32))?))
        }
        Entity::Node(id) => in_system(id, all.nodes().len(), Resource::Node(NodeId::new(id))),
        Entity::Group(id) => in_system(id, all.groups().len(), Resource::Group(GroupId::new(id))),
        Entity::Location(id) => in_system(id, all.locations().len(), LocationId::new(id).into()),
    }
}

pub(crate) fn rows_of(model: &Model, entities: &[Entity]) -> Vec<Option<TreeRow>> {
    let regions = model.opened_regions();
    let row = |entity| row_of(model, &regions, entity).map(|(tree, row)| TreeRow { tree, row });
    entities.iter().map(row).collect()
}

pub(crate) fn selection(open_view: &OpenView<'_>) -> Result<Selection> {
    let regions = open_view.model().opened_regions();
    let selected = |pane| -> Result<Vec<Selected>> {
        let panel = open_view.panel(open_view.tree(pane))?;
        let describe = |&row: &RowId| {
            let entity = entity_at(open_view.model(), &regions, panel.tree, row);
            Selected { entity, state: panel.row_state(row) }
        };
        Ok(panel.selected.iter().map(describe).collect())
    };
    let [.., last] = open_view.view.order();
    let last = open_view.panel(open_view.tree(last))?;
    let metrics = open_view.panel(Tree::Metric)?.selected_rows();
    // An expanded row of the system tree shows no number, but it stands for all below it.
    let rows = if last.tree == Tree::System {
        SelectedRows::whole(Tree::System, last.selected.iter().copied()).rows
    } else {
        last.selected_rows().rows
    };
    let (unit, is_integer) = open_view.unit(&metrics.rows);
    Ok(Selection {
        metric: selected(Pane::Metric)?,
        call: selected(Pane::Call)?,
        system: selected(Pane::System)?,
        value: Number(last.total(rows)?),
        unit: unit.to_owned(),
        is_integer,
    })
}
