//! The metric axis.

use std::borrow::Cow;

use super::{Definitions, Ids, MetricId, Tree};
use crate::{Error, Result, ValueType};

/// What a metric's values mean along the call tree, and whether they are stored or computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MetricKind {
    /// A stored value covers its call path alone.
    Exclusive,
    /// A stored value covers its call path and everything below it.
    Inclusive,
    /// Stored values do not add up along the call tree.
    Simple,
    /// Computed per call path and location, then aggregated like [`Exclusive`](Self::Exclusive).
    PrederivedExclusive,
    /// Computed per call path and location, then aggregated like [`Inclusive`](Self::Inclusive).
    PrederivedInclusive,
    /// Computed from other metrics after those were aggregated.
    Postderived,
}

impl MetricKind {
    /// The word for this kind in an anchor.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exclusive => "EXCLUSIVE",
            Self::Inclusive => "INCLUSIVE",
            Self::Simple => "SIMPLE",
            Self::PrederivedExclusive => "PREDERIVED_EXCLUSIVE",
            Self::PrederivedInclusive => "PREDERIVED_INCLUSIVE",
            Self::Postderived => "POSTDERIVED",
        }
    }

    /// The kind that an anchor's word stands for, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_ascii_uppercase().as_str() {
            "EXCLUSIVE" => Self::Exclusive,
            "INCLUSIVE" => Self::Inclusive,
            "SIMPLE" => Self::Simple,
            "PREDERIVED_EXCLUSIVE" => Self::PrederivedExclusive,
            "PREDERIVED_INCLUSIVE" => Self::PrederivedInclusive,
            "POSTDERIVED" | "DERIVED" => Self::Postderived,
            _ => return None,
        })
    }

    /// Whether values come from an expression and not from stored rows.
    pub fn is_derived(self) -> bool {
        !matches!(self, Self::Exclusive | Self::Inclusive | Self::Simple)
    }
}

/// The CubePL texts of a derived metric. An empty text is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formulas {
    /// Gives the metric's value.
    pub expression: String,
    /// Runs once, before any value is computed.
    pub init: String,
    /// Replaces addition along the call tree.
    pub plus: String,
    /// Replaces subtraction along the call tree.
    pub minus: String,
    /// Replaces addition over locations.
    pub aggregate: String,
}

impl Formulas {
    /// Whether the metric aggregates by expressions of its own, which data cannot do.
    pub fn has_operators(&self) -> bool {
        [&self.plus, &self.minus, &self.aggregate].iter().any(|text| !text.trim().is_empty())
    }
}

/// A measured or derived quantity. Its value includes those of its child metrics.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metric {
    /// The unique name, by which tools and expressions find the metric.
    pub name: String,
    /// The name to show.
    pub display_name: String,
    /// The type of each value.
    pub value_type: ValueType,
    /// Another spelling of `value_type`, such as `FLOAT`. It is ignored if it names another type.
    pub type_alias: String,
    /// How values aggregate, and whether they are stored.
    pub kind: MetricKind,
    /// The unit, such as `sec`, `occ` or `bytes`.
    pub unit: String,
    /// Free text. `VOID` switches the metric and its descendants off.
    pub val: String,
    /// Where the metric is documented. A leading `@mirror@` stands for any of the mirrors.
    pub url: String,
    /// What the metric measures.
    pub description: String,
    /// A ghost is hidden from lists, but expressions can use it.
    pub ghost: bool,
    /// Whether tools may turn this derived metric into stored data.
    pub convertible: bool,
    /// Whether computed values may be kept.
    pub cacheable: bool,
    /// Whether the expression may be evaluated for a whole row at once.
    pub rowwise: bool,
    /// The expressions of a derived metric.
    pub formulas: Formulas,
}

impl Metric {
    /// A visible metric that is shown under its unique name and has no unit.
    pub fn new(name: &str, value_type: ValueType, kind: MetricKind) -> Self {
        Self {
            name: name.to_owned(),
            display_name: name.to_owned(),
            value_type,
            type_alias: String::new(),
            kind,
            unit: String::new(),
            val: String::new(),
            url: String::new(),
            description: String::new(),
            ghost: false,
            convertible: true,
            cacheable: true,
            rowwise: true,
            formulas: Formulas::default(),
        }
    }

    /// A metric of doubles that a CubePL expression computes.
    pub fn derived(name: &str, kind: MetricKind, expression: &str) -> Self {
        let formulas = Formulas { expression: expression.to_owned(), ..Formulas::default() };
        Self { formulas, ..Self::new(name, ValueType::Double, kind) }
    }

    /// Sets the name to show.
    #[must_use]
    pub fn with_display_name(self, display_name: &str) -> Self {
        Self { display_name: display_name.to_owned(), ..self }
    }

    /// Sets the unit.
    #[must_use]
    pub fn with_unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    /// Sets the description.
    #[must_use]
    pub fn with_description(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    /// The value type as an anchor spells it: the alias if CubeLib knows it, else the usual name.
    pub fn type_name(&self) -> Cow<'_, str> {
        if self.value_type.has_alias(&self.type_alias) {
            Cow::Borrowed(&self.type_alias)
        } else {
            Cow::Owned(self.value_type.to_string())
        }
    }

    /// Fails if no report can hold this metric.
    ///
    /// Inclusive storage needs a type that can be subtracted, which a minimum, for one, cannot.
    pub fn validate(&self) -> Result<()> {
        let (name, value_type) = (&self.name, self.value_type);
        value_type.validate().map_err(|error| error.context(format_args!("metric '{name}'")))?;
        if self.kind == MetricKind::Inclusive && !value_type.is_additive() {
            return Err(Error::invalid(format!(
                "metric '{name}': {value_type} values cannot be INCLUSIVE; make it EXCLUSIVE"
            )));
        }
        Ok(())
    }
}

impl Definitions {
    /// Adds a metric as the last child of `parent`, or as the last root.
    pub fn add_metric(&mut self, metric: Metric, parent: Option<MetricId>) -> MetricId {
        let id = self.metric_tree.add(parent);
        self.metrics.push(metric);
        self.metric_numbers.push(self.metric_numbers.last().map_or(0, |last| last + 1));
        id
    }

    /// All metrics, ghosts included.
    pub fn metrics(&self) -> Ids<MetricId> {
        Ids::below(self.metrics.len())
    }

    /// One metric.
    pub fn metric(&self, id: MetricId) -> &Metric {
        &self.metrics[id.index()]
    }

    /// One metric, to change it.
    pub fn metric_mut(&mut self, id: MetricId) -> &mut Metric {
        &mut self.metrics[id.index()]
    }

    /// The number that the metric has in the anchor and in the names of its members.
    ///
    /// It is the id's number, except in a report whose anchor skips some.
    #[doc(hidden)]
    pub fn metric_number(&self, id: MetricId) -> u64 {
        self.metric_numbers[id.index()]
    }

    /// The first metric with this unique name.
    pub fn find_metric(&self, name: &str) -> Option<MetricId> {
        self.metrics().find(|&id| self.metric(id).name == name)
    }

    /// Whether the metric, or one above it, is switched off with the `val` text `VOID`.
    pub fn is_void(&self, id: MetricId) -> bool {
        self.metric_tree.ancestors(id).chain([id]).any(|id| self.metric(id).val == "VOID")
    }

    /// The parents and children among the metrics.
    pub fn metric_tree(&self) -> &Tree<MetricId> {
        &self.metric_tree
    }
}
