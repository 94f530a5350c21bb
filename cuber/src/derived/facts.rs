//! The definitions as expressions see them: the variables `cube::…`.

use cubepl::{Datum, Entity, Fact, Facts, Member};

use super::expression_error;
use crate::{
    CnodeId, Definitions, GroupId, GroupKind, Id, LocationId, LocationKind, MetricId, NodeId,
    RegionId, Report, Resource, Tree,
};

pub(super) struct ReportFacts<'a> {
    pub(super) report: &'a Report,
    /// Whose expression runs.
    pub(super) metric: MetricId,
}

/// Numbers for nodes, groups and locations together, in the order of the tree.
pub(super) struct SysIds {
    by_place: Vec<u32>,
    places: Vec<u32>,
}

impl Report {
    /// The place of a resource in a list of all nodes, then all groups, then all locations.
    fn place_of(&self, resource: Resource) -> usize {
        let (nodes, groups) = (self.definitions.nodes().len(), self.definitions.groups().len());
        match resource {
            Resource::Node(id) => id.index(),
            Resource::Group(id) => nodes + id.index(),
            Resource::Location(id) => nodes + groups + id.index(),
        }
    }

    pub(super) fn resource_at(&self, place: usize) -> Resource {
        let (nodes, groups) = (self.definitions.nodes().len(), self.definitions.groups().len());
        match place.checked_sub(nodes) {
            None => Resource::Node(NodeId::from_index(place)),
            Some(group) if group < groups => Resource::Group(GroupId::from_index(group)),
            Some(rest) => Resource::Location(LocationId::from_index(rest - groups)),
        }
    }

    fn sys_ids(&self) -> &SysIds {
        self.derived.sys_ids.get_or_init(|| {
            let (definitions, mut resources) = (&self.definitions, Vec::new());
            for node in definitions.node_tree().preorder() {
                resources.push(Resource::Node(node));
                for group in definitions.groups_of(node) {
                    resources.push(Resource::Group(group));
                    resources.extend(definitions.locations_of(group).map(Resource::Location));
                }
            }
            let places: Vec<_> = resources.iter().map(|&each| self.place_of(each) as u32).collect();
            let mut by_place = vec![0; places.len()];
            places.iter().zip(0..).for_each(|(&place, id)| by_place[place as usize] = id);
            SysIds { by_place, places }
        })
    }

    pub(super) fn sys_id(&self, resource: Resource) -> f64 {
        self.sys_ids().by_place[self.place_of(resource)].into()
    }

    pub(super) fn place_of_sys_id(&self, sys_id: usize) -> usize {
        self.sys_ids().places[sys_id] as usize
    }
}

fn text(text: &str) -> Datum<'_> {
    Datum::Text(text.into())
}

fn count(count: usize) -> Datum<'static> {
    Datum::Number(count as f64)
}

fn in_tree<I: Id>(tree: &Tree<I>, id: I, member: Member) -> Datum<'static> {
    match member {
        Member::Parent => Datum::Number(tree.parent(id).map_or(-1.0, |id| id.index() as f64)),
        _ => count(tree.children(id).len()),
    }
}

fn of_metric(definitions: &Definitions, id: MetricId, member: Member) -> Datum<'_> {
    let metric = definitions.metric(id);
    text(match member {
        Member::Name => &metric.name,
        Member::DisplayName => &metric.display_name,
        Member::Url => &metric.url,
        Member::Description => &metric.description,
        Member::Unit => &metric.unit,
        Member::Val => &metric.val,
        Member::Expression => &metric.formulas.expression,
        Member::InitExpression => &metric.formulas.init,
        Member::ValueType => return Datum::Text(metric.type_name()),
        _ => return in_tree(definitions.metric_tree(), id, member),
    })
}

fn of_region(definitions: &Definitions, id: RegionId, member: Member) -> Datum<'_> {
    let region = definitions.region(id);
    text(match member {
        Member::MangledName => region.mangled_name,
        Member::Paradigm => region.paradigm,
        Member::Role => region.role,
        Member::Url => region.url,
        Member::Description => region.description,
        Member::Module => region.module,
        Member::Line => return Datum::Number(region.begin_line.into()),
        Member::EndLine => return Datum::Number(region.end_line.into()),
        _ => region.name,
    })
}

fn of_cnode(definitions: &Definitions, id: CnodeId, member: Member) -> Datum<'_> {
    let cnode = definitions.cnode(id);
    match member {
        Member::Module => text(cnode.module),
        Member::Line => Datum::Number(cnode.line.into()),
        Member::Callee => count(cnode.callee.index()),
        _ => in_tree(definitions.call_tree(), id, member),
    }
}

impl<'a> ReportFacts<'a> {
    fn sys_id(&self, parent: Option<Resource>) -> Datum<'a> {
        Datum::Number(parent.map_or(-1.0, |parent| self.report.sys_id(parent)))
    }

    fn of_node(&self, id: NodeId, member: Member) -> Datum<'a> {
        let (definitions, tree) = (&self.report.definitions, self.report.definitions.node_tree());
        match member {
            Member::Name => text(definitions.node(id).name),
            Member::Class => text(definitions.node(id).class),
            Member::GroupCount => count(definitions.groups_of(id).len()),
            Member::ParentSysId => self.sys_id(tree.parent(id).map(Resource::Node)),
            _ => in_tree(tree, id, member),
        }
    }

    fn of_group(&self, id: GroupId, member: Member) -> Datum<'a> {
        let definitions = &self.report.definitions;
        let (group, node) = (definitions.group(id), definitions.node_of(id));
        match member {
            Member::Rank => Datum::Number(group.rank as f64),
            Member::IsVoid => count(group.is_void().into()),
            Member::ChildCount => count(definitions.locations_of(id).len()),
            Member::Parent => count(node.index()),
            Member::ParentSysId => self.sys_id(Some(Resource::Node(node))),
            Member::Kind => count(match group.kind {
                GroupKind::Metrics => 1,
                GroupKind::Accelerator => 2,
                _ => 0,
            }),
            _ => text(group.name),
        }
    }

    fn of_location(&self, id: LocationId, member: Member) -> Datum<'a> {
        let definitions = &self.report.definitions;
        let (location, group) = (definitions.location(id), definitions.group_of(id));
        match member {
            Member::Rank => Datum::Number(location.rank as f64),
            Member::IsVoid => count(location.is_void().into()),
            Member::Parent => count(group.index()),
            Member::ParentSysId => self.sys_id(Some(Resource::Group(group))),
            Member::Kind => count(match location.kind {
                LocationKind::AcceleratorStream => 1,
                LocationKind::Metric => 2,
                _ => 0,
            }),
            _ => text(location.name),
        }
    }
}

impl Facts for ReportFacts<'_> {
    fn count(&self, entity: Entity) -> usize {
        let definitions = &self.report.definitions;
        match entity {
            Entity::Metric => definitions.metrics().len(),
            Entity::Region => definitions.regions().len(),
            Entity::CallPath => definitions.cnodes().len(),
            Entity::Node => definitions.nodes().len(),
            Entity::Group => definitions.groups().len(),
            Entity::Location => definitions.locations().len(),
        }
    }

    fn fact(&self, fact: Fact, index: usize) -> Datum<'_> {
        let definitions = &self.report.definitions;
        let is_visible = |&id: &MetricId| !definitions.metric(id).ghost;
        match fact {
            Fact::Each(entity, member) => match entity {
                Entity::Metric => of_metric(definitions, Id::from_index(index), member),
                Entity::Region => of_region(definitions, Id::from_index(index), member),
                Entity::CallPath => of_cnode(definitions, Id::from_index(index), member),
                Entity::Node => self.of_node(Id::from_index(index), member),
                Entity::Group => self.of_group(Id::from_index(index), member),
                Entity::Location => self.of_location(Id::from_index(index), member),
            },
            Fact::Count(Entity::Metric) => {
                count(definitions.metrics().rfind(is_visible).map_or(0, |id| id.index() + 1))
            }
            Fact::Count(entity) => count(self.count(entity)),
            Fact::Roots(Entity::Metric) => {
                count(definitions.metric_tree().roots().filter(is_visible).count())
            }
            Fact::Roots(Entity::CallPath) => count(definitions.call_tree().roots().len()),
            Fact::Roots(_) => count(definitions.node_tree().roots().len()),
            Fact::Void(entity, wanted) => {
                let groups = definitions.groups();
                let groups = groups.filter(|&id| definitions.group(id).is_void() == wanted);
                count(match entity {
                    Entity::Group => groups.count(),
                    _ => groups.map(|id| definitions.locations_of(id).len()).sum(),
                })
            }
            Fact::Mirrors => count(definitions.mirrors().len()),
            _ => Datum::Text(self.report.path.to_string_lossy()),
        }
    }

    fn environment(&self, name: &str) -> Option<String> {
        self.report.derived.reads_environment.then(|| std::env::var(name).ok())?
    }

    fn warn(&self, warning: cubepl::Error) {
        self.report.warn(self.metric, expression_error(&warning));
    }
}
