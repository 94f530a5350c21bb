//! From three choices to the reader's queries.

use cube_analysis::export::plain_numbers;
use cuber::{Calls, Entity, Flavour, MetricChoice, Places, Report, Result, Values};

use crate::entities::{census, entity};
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

/// The numbers for these choices, if they fit a buffer of `capacity`.
pub(crate) fn numbers(report: &Report, choices: [Choice; 3], capacity: usize) -> Result<Vec<f64>> {
    let [metric, calls, places] = choices;
    let needed = match (calls.id, places.id) {
        (CUBER_EACH, CUBER_EACH) => return Err(invalid("only one choice may be CUBER_EACH")),
        (CUBER_EACH, _) => census(report, calls.kind)?.1,
        (_, CUBER_EACH) => census(report, places.kind)?.1,
        _ => 1,
    };
    if capacity < needed {
        return Err(invalid(format!(
            "the buffer holds {capacity} values, and {needed} are needed"
        )));
    }
    let metric = metric.as_metric(report)?;
    let values = match (calls.id, places.id) {
        (CUBER_EACH, _) => each_call(report, metric, calls, places.as_places(report)?)?,
        (_, CUBER_EACH) => each_place(report, metric, calls.as_calls(report)?, places)?,
        _ => {
            let value = report.value(metric, calls.as_calls(report)?, places.as_places(report)?)?;
            Values::collect(report.definitions().metric(metric.0).value_type, [value])?
        }
    };
    // In CubeLib, the minimum or maximum of nothing is 0.
    Ok(if report.options().is_as_stored() { values } else { plain_numbers(values) }.to_f64())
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
    let inclusive = match places.kind {
        CUBER_LOCATION => return report.row(metric, calls),
        CUBER_GROUP => report.system_tree_values(metric, calls)?.groups,
        CUBER_NODE => report.system_tree_values(metric, calls)?.nodes,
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
