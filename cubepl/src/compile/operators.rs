//! The operators, from the loosest to the tightest.

use super::{Compiler, Kind, Result, Token};
use crate::error::Position;
use crate::numbers::Binary;
use crate::program::{Conversion, Op};
use crate::texts::Cell;
use crate::{Error, limits, pattern};

type Level<'a> = fn(&mut Compiler<'a>) -> Result<Kind>;

fn comparison(token: Token<'_>) -> Option<fn(&f64, &f64) -> bool> {
    let Token::Word(word) = token else { return None };
    Some(match word {
        "==" => f64::eq,
        "!=" => f64::ne,
        "<" => f64::lt,
        "<=" => f64::le,
        ">" => f64::gt,
        ">=" => f64::ge,
        _ => return None,
    })
}

fn check_condition(kind: Kind, start: Position) -> Result {
    let cause = "expected a condition, such as 'a > b', found a value";
    if kind == Kind::Condition { Ok(()) } else { Err(Error::new(start, cause)) }
}

fn check_value(kind: Kind, start: Position) -> Result<Kind> {
    let cause = "expected a value, found a condition, which can stand only in 'if' and 'while'";
    if kind == Kind::Condition { Err(Error::new(start, cause)) } else { Ok(kind) }
}

impl<'a> Compiler<'a> {
    pub(super) fn condition(&mut self) -> Result {
        let start = self.position();
        check_condition(self.logic()?, start)
    }

    /// A number or a string.
    pub(super) fn value(&mut self) -> Result<Kind> {
        let start = self.position();
        check_value(self.logic()?, start)
    }

    pub(super) fn number(&mut self) -> Result {
        self.number_of(Self::logic)
    }

    pub(super) fn number_of(&mut self, level: Level<'a>) -> Result {
        let start = self.position();
        let kind = level(self)?;
        self.use_as_number(kind, start)
    }

    fn use_as_number(&mut self, kind: Kind, start: Position) -> Result {
        if check_value(kind, start)? == Kind::Text {
            self.emit(Op::Discard);
            self.emit(Op::Push(Cell::number(0.0)));
        }
        Ok(())
    }

    /// What brackets make of their content: it can no longer be a string.
    pub(super) fn enclosed(&mut self, kind: Kind) -> Kind {
        match kind {
            Kind::Condition | Kind::Number => return kind,
            Kind::Text => self.emit(Op::Apply(|_| 0.0)),
            Kind::Either => self.emit(Op::Apply(|number| number)),
        };
        Kind::Number
    }

    pub(super) fn logic(&mut self) -> Result<Kind> {
        let start = self.position();
        let kind = self.relation()?;
        while let Token::Word(word @ ("and" | "or" | "xor")) = self.peek() {
            check_condition(kind, start)?;
            self.next += 1;
            let is_xor = word == "xor";
            let before = self.emit(if is_xor { Op::PushFlag } else { Op::JumpIf(word == "or", 0) });
            let right = self.position();
            check_condition(self.relation()?, right)?;
            if is_xor {
                self.emit(Op::Xor);
            } else {
                self.land(before);
            }
        }
        Ok(kind)
    }

    fn relation(&mut self) -> Result<Kind> {
        let (start, first_op) = (self.position(), self.here() as usize);
        let kind = self.sum()?;
        if let Some(compare) = self.take(comparison) {
            self.use_as_number(kind, start)?;
            self.number_of(Self::sum)?;
            self.emit(Op::Compare(compare));
        } else if let Token::Word(word @ ("eq" | "seq")) = self.peek() {
            self.next += 1;
            self.text_equality(check_value(kind, start)?, first_op, word == "seq")?;
        } else if self.eat("=~") {
            self.search(check_value(kind, start)?)?;
        } else {
            return Ok(kind);
        }
        Ok(Kind::Condition)
    }

    fn text_equality(&mut self, left: Kind, first_op: usize, ignores_case: bool) -> Result {
        let fold = ignores_case.then_some(Op::Convert(Conversion::Lowercase));
        fold.map(|op| self.emit(op));
        let start = self.position();
        let right = check_value(self.sum()?, start)?;
        fold.map(|op| self.emit(op));
        if left == Kind::Number || right == Kind::Number {
            self.never_true(2);
        } else if let [Op::Load(variable), Op::Push(cell)] = self.program.ops[first_op..]
            && let Err(text) = cell.as_number()
        {
            self.program.ops.truncate(first_op);
            self.program.positions.truncate(first_op);
            self.emit(Op::HoldsText(variable, text));
        } else {
            self.emit(Op::SameText);
        }
        Ok(())
    }

    fn search(&mut self, subject: Kind) -> Result {
        let position = self.position();
        let text = self.require("a regular expression between slashes", |token| match token {
            Token::Pattern(text) => Some(text),
            _ => None,
        })?;
        let count = self.program.patterns.len();
        if count == limits::PATTERNS {
            return Err(Error::limit(position, count, "regular expressions"));
        }
        let invalid = |cause| Error::new(position, format!("invalid regular expression: {cause}"));
        self.program.patterns.push(pattern::compile(text).map_err(invalid)?);
        if subject == Kind::Number {
            self.never_true(1);
        } else {
            self.emit(Op::Matches(count as u32));
        }
        Ok(())
    }

    fn never_true(&mut self, operands: usize) {
        for _ in 0..operands {
            self.emit(Op::Discard);
        }
        self.emit(Op::SetFlag(false));
    }

    fn sum(&mut self) -> Result<Kind> {
        self.chain(&[("+", Binary::Add), ("-", Binary::Subtract)], Self::product)
    }

    pub(super) fn product(&mut self) -> Result<Kind> {
        self.chain(&[("*", Binary::Multiply), ("/", Binary::Divide)], Self::power)
    }

    fn power(&mut self) -> Result<Kind> {
        self.chain(&[("^", Binary::Power)], Self::operand)
    }

    fn chain(&mut self, operators: &[(&str, Binary)], tighter: Level<'a>) -> Result<Kind> {
        let start = self.position();
        let mut kind = tighter(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(word, _)| self.eat(word)) {
            self.use_as_number(kind, start)?;
            kind = Kind::Number;
            let can_skip = matches!(operator, Binary::Multiply | Binary::Divide);
            let skip = can_skip.then(|| self.emit(Op::SkipIfZero(0, false)));
            let effects = self.effects;
            self.number_of(tighter)?;
            self.emit(Op::Binary(operator));
            if let Some(at) = skip {
                self.program.ops[at as usize] = Op::SkipIfZero(self.here(), self.effects > effects);
            }
        }
        Ok(kind)
    }
}
