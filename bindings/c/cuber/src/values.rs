//! From three choices to the reader's queries.

use cuber::{
    Calls, CnodeId, Entity, Flavour, MetricChoice, Places, Report, Result, SystemTreeValues, Values,
};

use crate::entities::entity;
use crate::invalid;
use crate::names::*;

impl Choice {
    fn checked_flavour(self) -> Result<Flavour> {
        match self.flavour {
            CUBER_INCLUSIVE => Ok(Flavour::Inclusive),
            CUBER_EXCLUSIVE => Ok(Flavour::Exclusive),
            other => Err(invalid(format!("there is no flavour {other}"))),
        }
    }

    pub(crate) fn as_metric(self, report: &Report) -> Result<MetricChoice> {
        match entity(report, self.kind, self.id)? {
            Entity::Metric(id) => Ok(MetricChoice(id, self.checked_flavour()?)),
            _ => Err(invalid("the first choice must be a metric")),
        }
    }

    pub(crate) fn as_calls(self, report: &Report) -> Result<Calls<'static>> {
        match entity(report, self.kind, self.id)? {
            Entity::Report => Ok(Calls::All),
            Entity::Cnode(id) => Ok(Calls::Path(id, self.checked_flavour()?)),
            Entity::Region(id) => Ok(Calls::Region(id, self.checked_flavour()?)),
            _ => Err(invalid(NO_CALLS)),
        }
    }

    pub(crate) fn as_places(self, report: &Report) -> Result<Places<'static>> {
        match entity(report, self.kind, self.id)? {
            Entity::Report => report.check_single_run(CHOOSE_A_RUN).map(|()| Places::All),
            Entity::Node(id) => Ok(Places::Node(id, self.checked_flavour()?)),
            Entity::Group(id) => Ok(Places::Group(id, self.checked_flavour()?)),
            Entity::Location(id) => Ok(Places::Location(id)),
            _ => Err(invalid(NO_PLACES)),
        }
    }
}

const CHOOSE_A_RUN: &str = "choose one of the root nodes, which stand for them";
const NO_CALLS: &str = "the choice of calls must be the report, a call path or a region";
const NO_PLACES: &str = "the choice of places must be the report, a node, a group or a location";

/// The values for a choice of metric, calls and places.
pub(crate) fn chosen(report: &Report, choices: [Choice; 3]) -> Result<Values> {
    let [metric, calls, places] = choices;
    let metric = metric.as_metric(report)?;
    match (calls.id, places.id) {
        (CUBER_EACH, CUBER_EACH) => Err(invalid("only one choice may be CUBER_EACH")),
        (CUBER_EACH, _) => each_call(report, metric, calls, places.as_places(report)?),
        (_, CUBER_EACH) => each_place(report, metric, calls.as_calls(report)?, places),
        _ => {
            let value = report.value(metric, calls.as_calls(report)?, places.as_places(report)?)?;
            Values::collect(report.definitions().metric(metric.0).value_type, [value])
        }
    }
}

/// The values at each place for `count` call paths, from the chosen one on.
pub(crate) fn rows(report: &Report, choices: [Choice; 3], count: u32) -> Result<Values> {
    let [metric, first, places] = choices;
    let metric = metric.as_metric(report)?;
    if first.kind != CUBER_CNODE || places.id != CUBER_EACH {
        return Err(invalid("rows are those of call paths, over CUBER_EACH place of a kind"));
    }
    let ids = first.id..first.id.saturating_add(count);
    entity(report, CUBER_CNODE, ids.clone().last().unwrap_or(first.id))?;
    let cnodes: Vec<CnodeId> = ids.map(CnodeId::new).collect();
    let flavour = first.checked_flavour()?;
    if places.kind == CUBER_LOCATION {
        return report.rows(metric, &cnodes, flavour);
    }
    let mut rows = Values::neutral(report.definitions().metric(metric.0).value_type, 0);
    report.for_system_trees(metric, &cnodes, flavour, |system| {
        rows.extend(inner_level(system, places)?.view());
        Ok(())
    })?;
    Ok(rows)
}

fn each_call(
    report: &Report,
    metric: MetricChoice,
    calls: Choice,
    places: Places<'_>,
) -> Result<Values> {
    Ok(match (calls.kind, calls.checked_flavour()?) {
        (CUBER_CNODE, Flavour::Inclusive) => report.call_tree_values(metric, places)?.inclusive,
        (CUBER_CNODE, Flavour::Exclusive) => report.call_tree_values(metric, places)?.exclusive,
        (CUBER_REGION, Flavour::Inclusive) => report.flat_profile(metric, places)?.inclusive,
        (CUBER_REGION, Flavour::Exclusive) => report.flat_profile(metric, places)?.exclusive,
        _ => return Err(invalid("CUBER_EACH in the second choice is for call paths or regions")),
    })
}

fn each_place(
    report: &Report,
    metric: MetricChoice,
    calls: Calls<'_>,
    places: Choice,
) -> Result<Values> {
    match places.kind {
        CUBER_LOCATION => report.row(metric, calls),
        _ => inner_level(report.system_tree_values(metric, calls)?, places),
    }
}

/// The values of all groups or all nodes.
fn inner_level(system: SystemTreeValues, places: Choice) -> Result<Values> {
    let inclusive = match places.kind {
        CUBER_GROUP => system.groups,
        CUBER_NODE => system.nodes,
        _ => {
            return Err(invalid(
                "CUBER_EACH in the third choice is for nodes, groups or locations",
            ));
        }
    };
    Ok(match places.checked_flavour()? {
        Flavour::Inclusive => inclusive,
        Flavour::Exclusive => Values::neutral(inclusive.value_type(), inclusive.len()),
    })
}
