//! Whether two reports hold the same, whatever their ids and their storage.

use std::fmt;
use std::sync::Arc;

use cuber::names::brief_path;
use cuber::{
    CnodeId, Definitions, LocationId, MetricId, MetricKind, Report, Result, RowBlock, Value,
    ValuesRef,
};

use crate::Union;
use crate::aligned::Aligned;
use crate::value_types::common_type;

/// How many differences a [`Comparison`] spells out.
const LISTED: usize = 20;

/// The outcome of [`compare`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The first twenty differences.
    pub differences: Vec<Difference>,
    /// How many there are in all; 0 if the reports are equal.
    pub count: u64,
}

/// One way in which two reports differ. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Difference {
    /// Only one report has this metric, call path or location.
    Unmatched {
        /// The entity's kind and name.
        what: String,
        /// Whether it is the first report that has it.
        is_in_first: bool,
    },
    /// An entity has another name, type or expression in the second report.
    Changed {
        /// The entity's kind, and what about it has changed.
        what: String,
        /// What each report says.
        texts: [String; 2],
    },
    /// A cell has another value in the second report.
    Value {
        /// The metric, the call path and the location.
        cell: String,
        /// Each report's value as one number.
        values: [f64; 2],
    },
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmatched { what, is_in_first } => {
                write!(f, "only the {} has {what}", if *is_in_first { "first" } else { "second" })
            }
            Self::Changed { what, texts: [a, b] } => write!(f, "{what} is '{a}', then '{b}'"),
            Self::Value { cell, values: [a, b] } => write!(f, "{cell} is {a}, then {b}"),
        }
    }
}

impl Comparison {
    fn note(&mut self, difference: impl FnOnce() -> Difference) {
        self.count += 1;
        if self.differences.len() < LISTED {
            self.differences.push(difference());
        }
    }

    /// Returns both if both are there.
    fn pair<I>(&mut self, found: [Option<I>; 2], what: impl FnOnce() -> String) -> Option<[I; 2]> {
        let [first, second] = found;
        let is_in_first = first.is_some();
        let pair = first.zip(second).map(<[I; 2]>::from);
        if pair.is_none() {
            self.note(|| Difference::Unmatched { what: what(), is_in_first });
        }
        pair
    }

    fn same(&mut self, texts: [&str; 2], what: impl FnOnce() -> String) {
        if texts[0] != texts[1] {
            self.note(|| Difference::Changed { what: what(), texts: texts.map(str::to_owned) });
        }
    }
}

fn location_name(definitions: &Definitions, id: LocationId) -> String {
    format!(
        "{}/{}",
        definitions.group(definitions.group_of(id)).name,
        definitions.location(id).name
    )
}

/// Compares names and values. Call paths must also agree in their files and lines.
///
/// Two numbers are equal if they differ by at most `tolerance` times the larger, or by rounding
/// error. Host names, attributes, topologies and extra members are not compared.
pub fn compare(first: &Arc<Report>, second: &Arc<Report>, tolerance: f64) -> Result<Comparison> {
    let own = [first.definitions(), second.definitions()];
    let union = Union::strict(&own);
    let united = union.definitions();
    let mut outcome = Comparison::default();
    let mut metrics = Vec::new();
    for id in united.metrics() {
        let what = || format!("metric '{}'", united.metric(id).name);
        if let Some([a, b]) = outcome.pair([0, 1].map(|side| union.metric_in(side, id)), what) {
            metrics.push((id, [own[0].metric(a), own[1].metric(b)]));
        }
    }
    let mut cnodes = Vec::new();
    for id in united.cnodes() {
        let found = [0, 1].map(|side| union.cnode_in(side, id));
        cnodes.extend(
            outcome.pair(found, || format!("call path {}", brief_path(united, id))).map(|_| id),
        );
    }
    let mut locations = Vec::new();
    for id in united.locations() {
        let what = || format!("location {}", location_name(united, id));
        if let Some([a, b]) = outcome.pair([0, 1].map(|side| union.location_in(side, id)), what) {
            let groups = [(own[0], a), (own[1], b)].map(|(of, id)| of.group(of.group_of(id)).name);
            outcome.same(groups, || format!("the process of {}", what()));
            outcome.same([own[0].location(a).name, own[1].location(b).name], what);
            locations.push(id);
        }
    }
    let sides = [first, second].into_iter().zip(union.origins.clone());
    let sides = sides.map(|(report, origins)| Aligned::new(report.clone(), origins)).collect();
    let cells = Cells { sides, united, cnodes, locations, tolerance };
    for (id, [a, b]) in metrics {
        if a.kind.is_derived()
            && b.kind.is_derived()
            && a.kind == b.kind
            && a.formulas == b.formulas
        {
            continue;
        }
        let Some(value_type) = common_type(a.value_type, b.value_type) else {
            outcome.same([&a.type_name(), &b.type_name()], || {
                format!("the type of metric '{}'", a.name)
            });
            continue;
        };
        // Sums are compared where either report stores them: differences of sums lose digits.
        let is_inclusive = [a.kind, b.kind].contains(&MetricKind::Inclusive);
        let kind = if is_inclusive { MetricKind::Inclusive } else { MetricKind::Exclusive };
        let slack = if a.kind == b.kind { 2.0 * f64::EPSILON } else { 1e-12 };
        cells.compare(id, (kind, value_type), slack, &mut outcome)?;
    }
    Ok(outcome)
}

/// The cells that both reports have.
struct Cells<'a> {
    sides: Vec<Aligned>,
    united: &'a Definitions,
    cnodes: Vec<CnodeId>,
    locations: Vec<LocationId>,
    tolerance: f64,
}

impl Cells<'_> {
    fn compare(
        &self,
        metric: MetricId,
        storage: (MetricKind, cuber::ValueType),
        slack: f64,
        outcome: &mut Comparison,
    ) -> Result<()> {
        let (united, width) = (self.united, self.united.locations().len());
        for cnodes in self.cnodes.chunks(RowBlock::capacity(width)) {
            let first = RowBlock::new(self.sides[0].rows(metric, storage, cnodes)?, width);
            let second = RowBlock::new(self.sides[1].rows(metric, storage, cnodes)?, width);
            for ((&cnode, a), b) in cnodes.iter().zip(first.rows()).zip(second.rows()) {
                for &location in if a == b { &[][..] } else { &self.locations } {
                    let cell = [a, b].map(|row| row.slice(location.index()..location.index() + 1));
                    if !are_close(cell, self.tolerance, slack) {
                        let name = &united.metric(metric).name;
                        outcome.note(|| Difference::Value {
                            cell: format!(
                                "{name} of {} on {}",
                                brief_path(united, cnode),
                                location_name(united, location)
                            ),
                            values: cell.map(|value| value.get(0).to_f64()),
                        });
                    }
                }
            }
        }
        Ok(())
    }
}

fn are_close([a, b]: [ValuesRef<'_>; 2], tolerance: f64, slack: f64) -> bool {
    let within = |x: f64, y: f64, tolerance: f64| {
        x == y || (x.is_nan() && y.is_nan()) || (x - y).abs() / x.abs().max(y.abs()) <= tolerance
    };
    let numbers_within = |tolerance| within(a.get(0).to_f64(), b.get(0).to_f64(), tolerance);
    match (a.as_f64().zip(b.as_f64()), a.get(0)) {
        // Counts beyond 2^53 are exact, though they would be equal as doubles.
        (None, _) => a == b || (tolerance > 0.0 && numbers_within(tolerance)),
        // The minimum or maximum of nothing counts as 0, which other writers store in its place.
        (_, Value::Rate { .. } | Value::Min(_) | Value::Max(_)) => {
            numbers_within(tolerance.max(slack))
        }
        (Some((a, b)), _) => a.iter().zip(b).all(|(&x, &y)| within(x, y, tolerance.max(slack))),
    }
}
