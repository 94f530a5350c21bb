//! The definitions, by kind, id and field.

use std::borrow::Cow;

use cuber::names::{label, path};
use cuber::{
    CnodeId, Entity, GroupId, Id, LocationId, MetricId, NodeId, RegionId, Report, Result, Topology,
    TopologyId,
};

use crate::invalid;
use crate::names::*;

/// The word for a kind and the number of its entities.
pub(crate) fn census(report: &Report, kind: Kind) -> Result<(&'static str, usize)> {
    let all = report.definitions();
    Ok(match kind {
        CUBER_REPORT => ("report", 1),
        CUBER_METRIC => ("metric", all.metrics().len()),
        CUBER_REGION => ("region", all.regions().len()),
        CUBER_CNODE => ("call path", all.cnodes().len()),
        CUBER_NODE => ("system node", all.nodes().len()),
        CUBER_GROUP => ("location group", all.groups().len()),
        CUBER_LOCATION => ("location", all.locations().len()),
        CUBER_TOPOLOGY => ("topology", all.topologies().len()),
        _ => return Err(invalid(format!("there is no kind {kind}"))),
    })
}

fn check_id(report: &Report, kind: Kind, id: u32) -> Result<()> {
    let (word, count) = census(report, kind)?;
    if id as usize >= count {
        return Err(invalid(format!("there is no {word} {id}; it has {count}")));
    }
    Ok(())
}

pub(crate) fn topology(report: &Report, id: u32) -> Result<&Topology> {
    check_id(report, CUBER_TOPOLOGY, id)?;
    Ok(report.definitions().topology(TopologyId::new(id)))
}

pub(crate) fn entity(report: &Report, kind: Kind, id: u32) -> Result<Entity> {
    check_id(report, kind, id)?;
    Ok(match kind {
        CUBER_METRIC => MetricId::new(id).into(),
        CUBER_REGION => RegionId::new(id).into(),
        CUBER_CNODE => CnodeId::new(id).into(),
        CUBER_NODE => NodeId::new(id).into(),
        CUBER_GROUP => GroupId::new(id).into(),
        CUBER_LOCATION => LocationId::new(id).into(),
        CUBER_TOPOLOGY => return Err(invalid("a topology has only a name, axes and placements")),
        _ => Entity::Report,
    })
}

pub(crate) fn text(report: &Report, kind: Kind, id: u32, field: Field) -> Result<Cow<'_, str>> {
    let all = report.definitions();
    if (kind, field) == (CUBER_TOPOLOGY, CUBER_NAME) {
        return Ok(topology(report, id)?.name().into());
    }
    Ok(Cow::Borrowed(match (entity(report, kind, id)?, field) {
        (Entity::Report, CUBER_NAME) => return Ok(report.path().to_string_lossy()),
        (Entity::Report, CUBER_WARNINGS) => return Ok(report.warnings().join("\n").into()),
        (Entity::Report, CUBER_MIRRORS) => return Ok(all.mirrors().join("\n").into()),
        (Entity::Metric(id), CUBER_NAME) => &all.metric(id).name,
        (Entity::Metric(id), CUBER_DISPLAY_NAME) => &all.metric(id).display_name,
        (Entity::Metric(id), CUBER_DESCRIPTION) => &all.metric(id).description,
        (Entity::Metric(id), CUBER_TYPE) => {
            return Ok(all.metric(id).value_type.to_string().into());
        }
        (Entity::Metric(id), CUBER_UNIT) => &all.metric(id).unit,
        (Entity::Metric(id), CUBER_URL) => &all.metric(id).url,
        (Entity::Metric(id), CUBER_STORAGE) => all.metric(id).kind.name(),
        (Entity::Metric(id), CUBER_VAL) => &all.metric(id).val,
        (Entity::Metric(id), CUBER_EXPRESSION) => &all.metric(id).formulas.expression,
        (Entity::Metric(id), CUBER_STATED_TYPE) => return Ok(all.metric(id).type_name()),
        (Entity::Region(id), CUBER_URL) => all.region(id).url,
        (Entity::Region(id), CUBER_NAME) => all.region(id).name,
        (Entity::Region(id), CUBER_MANGLED_NAME) => all.region(id).mangled_name,
        (Entity::Region(id), CUBER_DESCRIPTION) => all.region(id).description,
        (Entity::Region(id), CUBER_TYPE) => all.region(id).role,
        (Entity::Region(id), CUBER_PARADIGM) => all.region(id).paradigm,
        (Entity::Region(id), CUBER_MODULE) => all.region(id).module,
        (Entity::Cnode(id), CUBER_NAME) => all.cnode_name(id),
        (Entity::Cnode(id), CUBER_LABEL) => return Ok(label(all, id)),
        (Entity::Cnode(id), CUBER_PATH) => return Ok(path(all, id).into()),
        (Entity::Cnode(id), CUBER_MODULE) => all.cnode(id).module,
        (Entity::Node(id), CUBER_NAME) => all.node(id).name,
        (Entity::Node(id), CUBER_DESCRIPTION) => all.node(id).description,
        (Entity::Node(id), CUBER_TYPE) => all.node(id).class,
        (Entity::Group(id), CUBER_NAME) => all.group(id).name,
        (Entity::Group(id), CUBER_TYPE) => all.group(id).kind.name(),
        (Entity::Location(id), CUBER_NAME) => all.location(id).name,
        (Entity::Location(id), CUBER_TYPE) => all.location(id).kind.name(),
        _ => return Err(invalid(format!("a {} has no text {field}", census(report, kind)?.0))),
    }))
}

pub(crate) fn number(report: &Report, kind: Kind, id: u32, field: Field) -> Result<i64> {
    fn parent(id: Option<impl Id>) -> i64 {
        id.map_or(-1, |id| id.index() as i64)
    }
    let all = report.definitions();
    Ok(match (entity(report, kind, id)?, field) {
        (Entity::Report, CUBER_RUNS) => cuber::runs(all).len() as i64,
        (Entity::Metric(id), CUBER_PARENT) => parent(all.metric_tree().parent(id)),
        (Entity::Metric(id), CUBER_GHOST) => all.metric(id).ghost.into(),
        (Entity::Metric(id), CUBER_FIELDS) => all.metric(id).value_type.fields() as i64,
        (Entity::Region(id), CUBER_END_LINE) => all.region(id).end_line.into(),
        (Entity::Region(id), CUBER_LINE) => all.region(id).begin_line.into(),
        (Entity::Cnode(id), CUBER_PARENT) => parent(all.call_tree().parent(id)),
        (Entity::Cnode(id), CUBER_CALLEE) => all.cnode(id).callee.get().into(),
        (Entity::Cnode(id), CUBER_LINE) => all.cnode(id).line.into(),
        (Entity::Cnode(id), CUBER_PARAMETERS) => all.parameters(id).count() as i64,
        (Entity::Cnode(id), CUBER_ESTIMATE) => all.cnode(id).is_estimate.into(),
        (Entity::Cnode(id), CUBER_HIDDEN) => all.call_tree().is_hidden(id).into(),
        (Entity::Node(id), CUBER_PARENT) => parent(all.node_tree().parent(id)),
        (Entity::Group(id), CUBER_PARENT) => all.node_of(id).get().into(),
        (Entity::Group(id), CUBER_RANK) => all.group(id).rank,
        (Entity::Location(id), CUBER_PARENT) => all.group_of(id).get().into(),
        (Entity::Location(id), CUBER_RANK) => all.location(id).rank,
        _ => return Err(invalid(format!("a {} has no number {field}", census(report, kind)?.0))),
    })
}

pub(crate) fn find(report: &Report, kind: Kind, name: &str) -> Result<u32> {
    let (word, count) = census(report, kind)?;
    if kind == CUBER_REGION || kind == CUBER_CNODE {
        let found = report.find_regions(name)?;
        if let Some(note) = found.note.filter(|_| found.regions.len() > 1) {
            return Err(invalid(format!("{note}; name one of them")));
        }
        if kind == CUBER_REGION {
            return Ok(found.regions[0].get());
        }
        let first = report.definitions().calls_of(&found.regions).into_iter().min();
        return first
            .map(CnodeId::get)
            .ok_or_else(|| invalid(format!("there is no {word} '{name}'")));
    }
    let has_name = |&id: &u32| text(report, kind, id, CUBER_NAME).is_ok_and(|text| text == name);
    (0..count as u32).find(has_name).ok_or_else(|| invalid(format!("there is no {word} '{name}'")))
}
