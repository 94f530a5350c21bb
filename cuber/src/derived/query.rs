//! Values over sets of call paths and locations. A postderived expression is evaluated here, once
//! for all the values of a query, after one pass for each of its operands.

use std::borrow::Cow;
use std::cell::RefCell;

use cubepl::{Context, Lanes, Reference, Scope, Target};
use hashbrown::HashMap;

use super::point::{Point, is_about_calls, is_about_places};
use super::prederived::{Prederived, concatenated};
use super::{Term, flavour_of};
use crate::{
    Calls, CnodeId, Error, Flavour, Id, LocationId, MetricId, MetricKind, Places, RegionId, Report,
    Result, Values,
};

/// What a query asks for, and what its lanes are.
#[derive(Clone, Copy)]
pub(super) enum Axes<'a> {
    /// One lane.
    Point(&'a [Term], Places<'a>),
    /// The locations.
    Row(&'a [Term]),
    /// The call paths as inclusive, then as exclusive.
    CallTree(Places<'a>),
    /// The regions as inclusive, as exclusive, then their subroutines.
    Flat(Places<'a>),
    /// The nodes, the groups, then the locations.
    SystemTree(&'a [Term]),
}

/// What the modifiers of references have changed about a query.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct View {
    calls: Option<Flavour>,
    system: Option<Flavour>,
    is_whole_system: bool,
}

impl Axes<'_> {
    pub(super) fn lanes(self, report: &Report) -> usize {
        let definitions = &report.definitions;
        match self {
            Self::Point(..) => 1,
            Self::Row(_) => report.width(),
            Self::CallTree(_) => 2 * definitions.cnodes().len(),
            Self::Flat(_) => 3 * definitions.regions().len(),
            Self::SystemTree(_) => {
                definitions.nodes().len() + definitions.groups().len() + report.width()
            }
        }
    }
}

impl View {
    fn terms(self, terms: &[Term]) -> Cow<'_, [Term]> {
        let with = |flavour| terms.iter().map(|&(cnode, _)| (cnode, flavour)).collect();
        self.calls.map_or(terms.into(), with)
    }

    fn places(self, places: Places<'_>) -> Places<'_> {
        match (places, self.system) {
            _ if self.is_whole_system => Places::All,
            (Places::Node(id, _), Some(flavour)) => Places::Node(id, flavour),
            (Places::Group(id, _), Some(flavour)) => Places::Group(id, flavour),
            _ => places,
        }
    }
}

/// The call paths of one lane of a flat profile.
pub(super) fn flat_terms(report: &Report, lane: usize, calls: Option<Flavour>) -> Vec<Term> {
    let regions = report.definitions.regions().len();
    let region = RegionId::from_index(lane % regions);
    let terms = report.terms(match lane / regions {
        0 => Calls::Region(region, Flavour::Inclusive),
        1 => Calls::Region(region, Flavour::Exclusive),
        _ => Calls::Subroutines(region),
    });
    View { calls, ..View::default() }.terms(&terms.expect("the region is defined")).into_owned()
}

pub(super) struct Query<'a> {
    report: &'a Report,
    axes: Axes<'a>,
    operands: HashMap<(MetricId, View), Lanes>,
}

impl<'a> Query<'a> {
    pub(super) fn new(report: &'a Report, axes: Axes<'a>) -> Self {
        Self { report, axes, operands: HashMap::new() }
    }

    /// A metric's numbers before the cast to its type.
    pub(super) fn uncast(&mut self, metric: MetricId) -> Result<Lanes> {
        if let Axes::Point(_, places) | Axes::CallTree(places) | Axes::Flat(places) = self.axes {
            self.report.columns(places)?;
        }
        self.compute(metric, View::default())
    }

    /// A metric's numbers as an expression sees them.
    fn operand(&mut self, metric: MetricId, view: View) -> Result<Lanes> {
        if let Some(known) = self.operands.get(&(metric, view)) {
            return Ok(known.clone());
        }
        let lanes = match (self.axes, view.calls) {
            // One pass gives both flavours.
            (Axes::CallTree(_), Some(flavour)) => {
                let count = self.report.definitions.cnodes().len();
                let half = usize::from(flavour == Flavour::Exclusive) * count;
                match self.operand(metric, View { calls: None, ..view })? {
                    Lanes::Each(both) => both[half..][..count].repeat(2).into(),
                    same => same,
                }
            }
            _ if self.report.truncates(metric) => self.compute(metric, view)?.map(f64::trunc),
            _ => self.compute(metric, view)?,
        };
        self.operands.insert((metric, view), lanes.clone());
        Ok(lanes)
    }

    fn compute(&mut self, metric: MetricId, view: View) -> Result<Lanes> {
        let report = self.report;
        if report.counts_as_zero(metric) {
            return Ok(Lanes::ZERO);
        }
        if report.definitions.metric(metric).kind == MetricKind::Postderived {
            let formula = report.formula(metric)?;
            let is_row = matches!(self.axes, Axes::Row(_)) && !view.is_whole_system;
            if formula.aggregate.is_none() || is_row {
                let mut scope = Lanewise { query: self, metric, view, terms: RefCell::default() };
                let lanes = report.evaluator(metric, &formula.main).evaluate(&mut scope);
                return lanes.map_err(|failure| report.blame_failure(metric, failure));
            }
        }
        self.aggregate(metric, view).map(Lanes::from)
    }

    /// The numbers of a metric that aggregates its rows.
    fn aggregate(&self, metric: MetricId, view: View) -> Result<Vec<f64>> {
        let (report, terms) = (self.report, view.terms(self.terms()));
        let axes = match self.axes {
            Axes::Point(_, places) => Axes::Point(&terms, view.places(places)),
            Axes::CallTree(places) => Axes::CallTree(view.places(places)),
            Axes::Flat(places) => Axes::Flat(view.places(places)),
            _ if view.is_whole_system => Axes::Point(&terms, Places::All),
            Axes::Row(_) => Axes::Row(&terms),
            Axes::SystemTree(_) => Axes::SystemTree(&terms),
        };
        let mut numbers = if report.is_derived(metric) {
            Prederived { report, metric }.numbers(axes, view.calls)?
        } else {
            stored_numbers(report, metric, axes, view.calls)?
        };
        if let (Axes::SystemTree(_), Some(Flavour::Exclusive)) = (axes, view.system) {
            let inner = numbers.len() - report.width();
            numbers[..inner].fill(0.0);
        }
        Ok(numbers)
    }

    /// The call paths, if they are the same in all lanes.
    fn terms(&self) -> &'a [Term] {
        match self.axes {
            Axes::Point(terms, _) | Axes::Row(terms) | Axes::SystemTree(terms) => terms,
            Axes::CallTree(_) | Axes::Flat(_) => &[],
        }
    }
}

fn stored_numbers(
    report: &Report,
    metric: MetricId,
    axes: Axes<'_>,
    calls: Option<Flavour>,
) -> Result<Vec<f64>> {
    let parts = match axes {
        Axes::Point(terms, places) => {
            let value = report.value(metric, Calls::Paths(terms), places)?;
            let has_none = value.is_absent() && report.keeps_absence(metric);
            return Ok(vec![if has_none { f64::NAN } else { value.to_f64() }]);
        }
        Axes::Row(terms) => vec![report.row(metric, Calls::Paths(terms))?],
        Axes::SystemTree(terms) => {
            report.system_totals(report.row(metric, Calls::Paths(terms))?).into()
        }
        Axes::CallTree(places) => {
            let tree = report.call_tree_values(metric, places)?;
            vec![tree.inclusive, tree.exclusive]
        }
        Axes::Flat(places) if calls.is_none() => {
            report.flatten(&report.call_tree_values(metric, places)?)?.into()
        }
        Axes::Flat(places) => {
            let tree = report.call_tree_values(metric, places)?;
            let mut sums = Values::neutral(report.value_type(metric), axes.lanes(report));
            for lane in 0..sums.len() {
                for (cnode, flavour) in flat_terms(report, lane, calls) {
                    sums.add_at(lane, tree.of(flavour).slice(cnode.index()..cnode.index() + 1));
                }
            }
            vec![sums]
        }
    };
    if report.keeps_absence(metric) {
        return Ok(parts.iter().flat_map(|part| super::numbers_or_nan(part.view())).collect());
    }
    Ok(concatenated(&parts))
}

/// A postderived metric in each lane of a query.
struct Lanewise<'q, 'a> {
    query: &'q mut Query<'a>,
    metric: MetricId,
    view: View,
    /// The lane that was looked at last, and its call paths.
    terms: RefCell<(Option<usize>, Vec<Term>)>,
}

impl Lanewise<'_, '_> {
    fn terms_of(&self, lane: usize) -> Vec<Term> {
        let report = self.query.report;
        match self.query.axes {
            Axes::Flat(_) => flat_terms(report, lane, self.view.calls),
            Axes::CallTree(_) => vec![match lane.checked_sub(report.definitions.cnodes().len()) {
                None => (CnodeId::from_index(lane), Flavour::Inclusive),
                Some(index) => (CnodeId::from_index(index), Flavour::Exclusive),
            }],
            _ => self.view.terms(self.query.terms()).into_owned(),
        }
    }
}

impl Scope for Lanewise<'_, '_> {
    type Error = Error;

    fn lanes(&self) -> usize {
        self.query.axes.lanes(self.query.report)
    }

    fn reference(&mut self, reference: Reference) -> Result<Lanes> {
        let (other, view) = (MetricId::from_index(reference.metric), self.view);
        let or = |modifier: Option<cubepl::Flavour>, outer| modifier.map(flavour_of).or(outer);
        let whole = |calls| View { calls, system: None, is_whole_system: true };
        let view = match reference.target {
            Target::Here(calls, system) => {
                View { calls: or(calls, view.calls), system: or(system, view.system), ..view }
            }
            Target::Fixed => whole(view.calls),
            Target::WholeSystem(calls) => whole(or(calls, view.calls)),
            Target::Call(calls, system) => {
                return self.query.report.value_at(other, calls, system).map(Lanes::Same);
            }
        };
        self.query.operand(other, view)
    }

    fn context(&self, context: Context, index: usize, lane: usize) -> Option<f64> {
        let report = self.query.report;
        let mut terms = self.terms.borrow_mut();
        let key = if self.varies(Context::CallPath) { lane } else { 0 };
        if terms.0 != Some(key) && is_about_calls(context) {
            *terms = (Some(key), self.terms_of(lane));
        }
        let places = self.view.places(match self.query.axes {
            Axes::Point(_, places) | Axes::CallTree(places) | Axes::Flat(places) => places,
            Axes::Row(_) => Places::Location(LocationId::from_index(lane)),
            Axes::SystemTree(_) => Places::resource(report.resource_at(lane), Flavour::Inclusive),
        });
        Point { metric: self.metric, terms: &terms.1, places }.context(report, context, index)
    }

    fn varies(&self, context: Context) -> bool {
        match self.query.axes {
            Axes::Point(..) => false,
            Axes::CallTree(_) | Axes::Flat(_) => is_about_calls(context),
            Axes::Row(_) | Axes::SystemTree(_) => is_about_places(context),
        }
    }
}
