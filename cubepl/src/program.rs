//! A compiled expression: a flat list of steps, so that running it does not recurse.

use fancy_regex::Regex;

use crate::error::Position;
use crate::numbers::{Binary, Function};
use crate::texts::{Cell, TextId};
use crate::{Context, Error, Flavour, Member, Reference, Target};

/// Operands are on a stack. A condition leaves its outcome in a flag.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Push(Cell),
    Argument(Context),
    Load(u32),
    LoadAt(u32),
    Store(u32),
    StoreAt(u32),
    SizeOf(u32),
    /// A name, and the same name as a metric's.
    Defined(TextId, u32),
    Apply(Function),
    ApplyPartial(Function),
    Random,
    Binary(Binary),
    /// Jumps over the right operand of `*` or `/`. The flag says that skipping it can be noticed.
    SkipIfZero(u32, bool),
    Convert(Conversion),
    Property(u32, Member),
    SetValue(u32, TextId),
    Warn(TextId),
    Reference(u32),
    /// The flavours of the call path and, if one is on the stack, of the system resource.
    Call(u32, Flavour, Option<Flavour>),
    Compare(fn(&f64, &f64) -> bool),
    SameText,
    /// `${variable} eq "text"`, of which the big init expressions mostly consist.
    HoldsText(u32, TextId),
    Matches(u32),
    Discard,
    SetFlag(bool),
    Not,
    PushFlag,
    Xor,
    JumpIf(bool, u32),
    Jump(u32),
    Repeat(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Conversion {
    Lowercase,
    Uppercase,
    Environment,
}

/// What a variable holds before an evaluation writes to it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Nothing,
    Global(usize),
    Context(Context),
}

/// A hidden metric that an expression defines with `<<…>>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ghost {
    /// The unique name.
    pub name: String,
    /// The flavour of a prederived metric, or `None` for a postderived one.
    pub flavour: Option<Flavour>,
    /// Its expression.
    pub expression: String,
}

/// An expression that [`Library::compile`](crate::Library::compile) has made ready to run.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) ops: Vec<Op>,
    pub(crate) positions: Vec<Position>,
    pub(crate) variables: Vec<Origin>,
    pub(crate) patterns: Vec<Regex>,
    pub(crate) metrics: Vec<(String, Option<usize>)>,
    pub(crate) references: Vec<(u32, Target)>,
    pub(crate) ghosts: Vec<Ghost>,
    pub(crate) uses_globals: bool,
    pub(crate) stray: Option<Error>,
    pub(crate) unknown_variables: Vec<String>,
}

impl Program {
    /// Gives each metric's name a number. A metric that gets none reads as 0.
    pub fn link(&mut self, find: impl Fn(&str) -> Option<usize>) {
        self.metrics.iter_mut().for_each(|(name, number)| *number = find(name));
    }

    /// Every use of a linked metric's value. The ids of a [`Target::Call`] are not known yet, so 0.
    pub fn references(&self) -> impl Iterator<Item = Reference> {
        (0..self.references.len()).filter_map(|index| self.reference(index))
    }

    /// The names of the metrics whose values are used, but which are not linked.
    pub fn unknown_metrics(&self) -> impl Iterator<Item = &str> {
        let used = self.references.iter().map(|&(metric, _)| &self.metrics[metric as usize]);
        used.filter(|(_, number)| number.is_none()).map(|(name, _)| name.as_str())
    }

    /// The variables that start with `cube::` or `calculation::`, but which nothing fills.
    pub fn unknown_variables(&self) -> impl Iterator<Item = &str> {
        self.unknown_variables.iter().map(String::as_str)
    }

    /// The first character that was skipped because it is no part of the language.
    pub fn stray_character(&self) -> Option<&Error> {
        self.stray.as_ref()
    }

    /// The metrics that the expression defines, which the caller should add.
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    /// Whether the result may depend on what an init expression has done.
    pub fn uses_globals(&self) -> bool {
        self.uses_globals
    }

    pub(crate) fn metric(&self, index: u32) -> Option<usize> {
        self.metrics[index as usize].1
    }

    pub(crate) fn reference(&self, index: usize) -> Option<Reference> {
        let (metric, target) = self.references[index];
        Some(Reference { metric: self.metric(metric)?, target })
    }
}

/// How a value on the stack depends on the metrics.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Zero,
    Constant,
    Linear,
}

impl Program {
    /// Whether the expression is a sum of other metrics, each times a constant.
    ///
    /// Then it does not matter whether it is evaluated before its operands are added up, or after.
    pub fn is_linear(&self) -> bool {
        self.is_weighted_sum(false)
    }

    /// Like [`is_linear`](Self::is_linear), for one call path and location. The factors may then
    /// be variables, such as a mask of call paths, and the operands may have a flavour.
    pub fn is_linear_in_each_cell(&self) -> bool {
        self.is_weighted_sum(true)
    }

    fn is_weighted_sum(&self, in_each_cell: bool) -> bool {
        use Form::{Constant, Linear, Zero};
        let mut stack = Vec::new();
        for &op in &self.ops {
            let form = match op {
                Op::Push(cell) if cell == Cell::number(0.0) => Zero,
                Op::Push(_) => Constant,
                Op::Reference(index) => match self.references[index as usize].1 {
                    Target::Here(None, None) => Linear,
                    Target::Here(..) if in_each_cell => Linear,
                    _ => return false,
                },
                Op::Load(_) if in_each_cell => Constant,
                Op::LoadAt(_) if in_each_cell => match stack.pop() {
                    Some(Zero | Constant) => Constant,
                    _ => return false,
                },
                Op::SkipIfZero(..) => continue,
                Op::Binary(operator) => {
                    let (Some(right), Some(left)) = (stack.pop(), stack.pop()) else {
                        return false;
                    };
                    match (operator, left, right) {
                        (Binary::Add | Binary::Subtract, Zero, other)
                        | (Binary::Add | Binary::Subtract, other, Zero) => other,
                        (Binary::Add | Binary::Subtract, Linear, Linear)
                        | (Binary::Multiply, Constant, Linear)
                        | (Binary::Multiply | Binary::Divide, Linear, Constant) => Linear,
                        (_, Constant | Zero, Constant | Zero) => Constant,
                        _ => return false,
                    }
                }
                _ => return false,
            };
            stack.push(form);
        }
        matches!(stack[..], [Linear | Zero])
    }
}
