//! Between the rows of the trees and a report's own ids, for a program that drives the page.

use cuber::{GroupId, LocationId, NodeId, RegionId, Resource};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Result;
use crate::model::Model;
use crate::numbers::Pick;
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::{Pane, Tree};

/// Metrics go by name, since remapping gives them other ids.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Entity {
    Metric(String),
    Callpath(u32),
    Region(u32),
    Node(u32),
    Group(u32),
    Location(u32),
}

/// `regions` are those of [`Model::opened_regions`].
fn entity_at(model: &Model, regions: &[RegionId], tree: Tree, row: Row) -> Entity {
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

fn row_of(model: &Model, regions: &[RegionId], entity: &Entity) -> Option<(Tree, Row)> {
    let all = model.definitions();
    let in_system = |id: u32, count: usize, resource: Resource| {
        ((id as usize) < count).then(|| (Tree::System, model.system_row(resource)))
    };
    match *entity {
        Entity::Metric(ref name) => Some((Tree::Metric, model.metric_row(name)?)),
        Entity::Callpath(id) => [Tree::Call, Tree::Task]
            .into_iter()
            .find_map(|tree| Some((tree, model.shape(tree).rows.get(id as usize)?))),
        Entity::Region(id) => {
            let now = regions.iter().position(|region| region.get() == id)?;
            Some((Tree::Flat, model.flat_row(RegionId::new(now as u32))?))
        }
        Entity::Node(id) => in_system(id, all.nodes().len(), Resource::Node(NodeId::new(id))),
        Entity::Group(id) => in_system(id, all.groups().len(), Resource::Group(GroupId::new(id))),
        Entity::Location(id) => in_system(id, all.locations().len(), LocationId::new(id).into()),
    }
}

pub(crate) fn rows_of(model: &Model, entities: &[Entity]) -> Value {
    let regions = model.opened_regions();
    let row = |entity| {
        row_of(model, &regions, entity).map(|(tree, row)| json!({"tree": tree, "row": row}))
    };
    json!({"rows": entities.iter().map(row).collect::<Vec<_>>()})
}

pub(crate) fn selection(scene: &Scene<'_>) -> Result<Value> {
    let regions = scene.model().opened_regions();
    let selected = |pane| -> Result<Vec<Value>> {
        let panel = scene.panel(scene.tree(pane))?;
        let describe = |&row: &Row| {
            let entity = entity_at(scene.model(), &regions, panel.tree, row);
            json!({"entity": entity, "state": panel.state_name(row)})
        };
        Ok(panel.selected.iter().map(describe).collect())
    };
    let [.., last] = scene.view.order();
    let (last, metrics) = (scene.panel(scene.tree(last))?, scene.panel(Tree::Metric)?.pick());
    // An expanded row of the system tree shows no number, but it stands for all below it.
    let rows = if last.tree == Tree::System {
        Pick::whole(Tree::System, last.selected.iter().copied()).rows
    } else {
        last.pick().rows
    };
    let (unit, is_integer) = scene.unit(&metrics.rows);
    Ok(json!({
        "metric": selected(Pane::Metric)?,
        "call": selected(Pane::Call)?,
        "system": selected(Pane::System)?,
        "value": last.total(rows)?,
        "unit": unit,
        "isInteger": is_integer,
    }))
}
