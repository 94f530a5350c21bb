//! All that an expression can see.

use crate::{Context, Entity, Error, Fact, Lanes};

/// A number or a string.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum<'a> {
    /// A number.
    Number(f64),
    /// A string.
    Text(std::borrow::Cow<'a, str>),
}

/// The definitions of a report. Left as they are, the methods describe an empty one.
pub trait Facts {
    /// How many entities of a kind there are.
    fn count(&self, _entity: Entity) -> usize {
        0
    }

    /// One cell of a variable `cube::…`. The index is within the array.
    fn fact(&self, _fact: Fact, _index: usize) -> Datum<'_> {
        Datum::Number(0.0)
    }

    /// An environment variable, if expressions may read it.
    fn environment(&self, _name: &str) -> Option<String> {
        None
    }

    /// Hears of a fault that does not stop the evaluation, such as the root of a negative number.
    fn warn(&self, _warning: Error) {}
}

/// The modifier `i` or `e`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavour {
    /// With all that is below.
    Inclusive,
    /// Alone.
    Exclusive,
}

/// The value of another metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reference {
    /// The number that [`Program::link`](crate::Program::link) gave the metric's name.
    pub metric: usize,
    /// Where the value is taken.
    pub target: Target,
}

/// Where a metric's value is taken. An absent flavour is that of the scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// `metric::m(a, b)`: the scope's call paths and system resources, with these flavours.
    Here(Option<Flavour>, Option<Flavour>),
    /// `metric::fixed::m()`, whose meaning depends on the kind of the metric that says it.
    Fixed,
    /// `metric::fixed::m(a)`: the scope's call paths on the whole system.
    WholeSystem(Option<Flavour>),
    /// `metric::call::m(…)`: a call path's id, and a `sysid` or else the whole system. Both exist.
    Call((usize, Flavour), Option<(usize, Flavour)>),
}

/// The points at which an expression is evaluated at once, such as the locations of one row.
pub trait Scope {
    /// Why a metric's value may be missing.
    type Error;

    /// The number of points.
    fn lanes(&self) -> usize;

    /// A metric's value at each point. It may be asked for many times, so it should be kept.
    fn reference(&mut self, reference: Reference) -> Result<Lanes, Self::Error>;

    /// One cell of a variable `calculation::…` at one point, or `None` past its end.
    fn context(&self, _context: Context, _index: usize, _lane: usize) -> Option<f64> {
        None
    }

    /// Whether such a variable may differ between the points.
    fn varies(&self, _context: Context) -> bool {
        false
    }
}
