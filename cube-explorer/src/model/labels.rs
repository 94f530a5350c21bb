//! What rows are called.

use std::borrow::Cow;

use cuber::{CnodeId, Definitions, Parameter, Resource};

use super::Model;
use crate::shape::Row;
use crate::view::Tree;

pub(crate) fn parameter_text(value: Parameter<'_>) -> String {
    match value {
        Parameter::Number(number) => number.to_string(),
        Parameter::Text(text) => text.to_owned(),
    }
}

pub(crate) fn call_label(definitions: &Definitions, cnode: CnodeId) -> Cow<'_, str> {
    with_parameters(definitions.cnode_name(cnode), definitions, cnode)
}

fn with_parameters<'a>(name: &'a str, definitions: &Definitions, cnode: CnodeId) -> Cow<'a, str> {
    let pair = |(key, value)| format!("{key}={}", parameter_text(value));
    let parameters: Vec<_> = definitions.parameters(cnode).map(pair).collect();
    match parameters.is_empty() {
        true => name.into(),
        false => format!("{name} ({})", parameters.join(", ")).into(),
    }
}

impl Model {
    pub(crate) fn label(&self, tree: Tree, row: Row) -> Cow<'_, str> {
        let definitions = self.definitions();
        match tree {
            Tree::Call | Tree::Task => {
                let name = self.region_name(self.callee(tree, row));
                with_parameters(name, definitions, self.outline(tree).cnode(row))
            }
            Tree::Flat if self.flat().shape.depth(row) > 0 => "Subroutines".into(),
            Tree::Flat => self.region_name(self.flat().region(row)).into(),
            Tree::Metric => match self.metric(row) {
                metric if metric.display_name.is_empty() => metric.name.as_str().into(),
                metric => metric.display_name.as_str().into(),
            },
            Tree::System => match self.resource(row) {
                Resource::Node(id) => definitions.node(id).name.into(),
                Resource::Group(id) => definitions.group(id).name.into(),
                Resource::Location(id) => definitions.location(id).name.into(),
            },
        }
    }

    /// The rank of a group or, for a location, its group's and its own.
    pub(crate) fn ranks(&self, row: Row) -> Option<(i64, Option<i64>)> {
        let definitions = self.definitions();
        let (group, own) = match self.resource(row) {
            Resource::Node(_) => return None,
            Resource::Group(id) => (id, None),
            Resource::Location(id) => {
                (definitions.group_of(id), Some(definitions.location(id).rank))
            }
        };
        Some((definitions.group(group).rank, own))
    }

    /// A system row's label that makes sense away from the tree.
    pub(crate) fn place_label(&self, row: Row) -> String {
        let own = self.label(Tree::System, row);
        match (self.resource(row), self.system.parent(row)) {
            (Resource::Location(_), Some(up)) => {
                format!("{} / {own}", self.label(Tree::System, up))
            }
            _ => own.into(),
        }
    }
}
