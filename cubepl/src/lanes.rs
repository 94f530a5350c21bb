//! One number for each point of an evaluation.

use std::rc::Rc;

use crate::numbers::{Binary, difference};

/// One number for each point of a [`Scope`](crate::Scope). A clone shares the numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Lanes {
    /// The same number everywhere.
    Same(f64),
    /// A number for each point.
    Each(Rc<Vec<f64>>),
}

impl From<Vec<f64>> for Lanes {
    /// Numbers that are all equal become one.
    fn from(numbers: Vec<f64>) -> Self {
        let first = numbers.first().copied().unwrap_or_default();
        if numbers.iter().all(|&number| number == first) {
            Self::Same(first)
        } else {
            Self::Each(Rc::new(numbers))
        }
    }
}

impl Lanes {
    /// Zero everywhere.
    pub const ZERO: Self = Self::Same(0.0);

    /// The number at one point.
    #[inline]
    pub fn get(&self, lane: usize) -> f64 {
        match self {
            Self::Same(number) => *number,
            Self::Each(numbers) => numbers[lane],
        }
    }

    /// The numbers at all `lanes` points.
    pub fn into_vec(self, lanes: usize) -> Vec<f64> {
        match self {
            Self::Same(number) => vec![number; lanes],
            Self::Each(numbers) => Rc::unwrap_or_clone(numbers),
        }
    }

    /// Applies a function at each point.
    #[must_use]
    #[inline]
    pub fn map(self, mut function: impl FnMut(f64) -> f64) -> Self {
        match self {
            Self::Same(number) => Self::Same(function(number)),
            Self::Each(mut numbers) => {
                match Rc::get_mut(&mut numbers) {
                    Some(own) => own.iter_mut().for_each(|number| *number = function(*number)),
                    None => numbers = Rc::new(numbers.iter().map(|&x| function(x)).collect()),
                }
                Self::Each(numbers)
            }
        }
    }

    /// CubePL's `+`.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Same(0.0), only) | (only, Self::Same(0.0)) => only,
            (left, right) => left.zip(right, |a, b| a + b),
        }
    }

    /// CubePL's `-`, which gives 0 where only rounding error is left.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        if other == Self::ZERO { self } else { self.zip(other, difference) }
    }

    pub(crate) fn apply(self, operator: Binary, other: Self) -> Self {
        match operator {
            Binary::Add => self.plus(other),
            Binary::Subtract => self.minus(other),
            Binary::Multiply if self == Self::Same(1.0) => other,
            // Naming the operator lets the loop vectorise.
            Binary::Multiply => self.zip(other, |a, b| Binary::Multiply.apply(a, b)),
            Binary::Divide => self.zip(other, |a, b| Binary::Divide.apply(a, b)),
            _ => self.zip(other, |a, b| operator.apply(a, b)),
        }
    }

    #[inline]
    fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        match (self, other) {
            (left, Self::Same(b)) => left.map(|a| function(a, b)),
            (Self::Same(a), right) => right.map(|b| function(a, b)),
            (Self::Each(mut left), Self::Each(right)) => {
                if let Some(own) = Rc::get_mut(&mut left) {
                    own.iter_mut().zip(&*right).for_each(|(a, &b)| *a = function(*a, b));
                } else {
                    let pairs = left.iter().zip(&*right);
                    left = Rc::new(pairs.map(|(&a, &b)| function(a, b)).collect());
                }
                Self::Each(left)
            }
        }
    }
}
