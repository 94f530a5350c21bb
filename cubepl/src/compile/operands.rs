//! Literals, variables, functions and references to metrics.

use super::lexer::unescape;
use super::{Compiler, Kind, Result, Token};
use crate::error::Position;
use crate::numbers::{Binary, function, partial_function};
use crate::program::{Conversion, Op};
use crate::texts::Cell;
use crate::{Context, Flavour, Member, Target};

impl<'a> Compiler<'a> {
    pub(super) fn operand(&mut self) -> Result<Kind> {
        let (token, start) = (self.peek(), self.position());
        self.next += 1;
        let (op, kind) = match token {
            Token::Number(number) => (Op::Push(Cell::number(number)), Kind::Number),
            Token::Text(raw) => return Ok(self.push_text(&unescape(raw))),
            Token::Variable(name) => match self.subscripted(name)? {
                (variable, true) => (Op::LoadAt(variable), Kind::Either),
                (variable, false) => (Op::Load(variable), Kind::Either),
            },
            Token::Metric("cube::metric::get::", name) => return self.property(name),
            Token::Metric("metric::call::", name) => (self.call(name)?, Kind::Number),
            Token::Metric(prefix, name) if prefix.starts_with("metric") => {
                (self.reference(name, prefix == "metric::fixed::")?, Kind::Number)
            }
            Token::Word("(") => {
                let kind = self.nested(Self::logic)?;
                return self.expect(")").map(|()| self.enclosed(kind));
            }
            Token::Word("{") => return self.nested(Self::block),
            Token::Word("|") => {
                self.nested(Self::number)?;
                (self.expect("|").map(|()| Op::Apply(f64::abs))?, Kind::Number)
            }
            // A sign takes all that binds tighter than a sum, wherever it stands.
            Token::Word("-") => {
                self.nested(|this| this.number_of(Self::product))?;
                (Op::Apply(|number| 0.0 - number), Kind::Number)
            }
            Token::Word(word) => return self.keyword(word, start),
            _ => return self.no_operand(),
        };
        self.emit_at(start, op);
        Ok(kind)
    }

    fn no_operand(&mut self) -> Result<Kind> {
        self.next -= 1;
        Err(self.expected("a value, such as 2, ${name} or metric::time()"))
    }

    fn keyword(&mut self, word: &'a str, start: Position) -> Result<Kind> {
        let (op, kind) = match word {
            "arg1" => (Op::Argument(Context::FirstArgument), Kind::Number),
            "arg2" => (Op::Argument(Context::SecondArgument), Kind::Number),
            "true" | "false" => (Op::SetFlag(word == "true"), Kind::Condition),
            "not" => (self.parenthesised(Self::condition).map(|()| Op::Not)?, Kind::Condition),
            "min" | "max" => {
                self.parenthesised(|this| {
                    this.number()?;
                    this.expect(",")?;
                    this.number()
                })?;
                (Op::Binary(if word == "min" { Binary::Min } else { Binary::Max }), Kind::Number)
            }
            "lowercase" => self.conversion(Conversion::Lowercase)?,
            "uppercase" => self.conversion(Conversion::Uppercase)?,
            "env" => self.conversion(Conversion::Environment)?,
            "sizeof" => {
                let name = self.parenthesised_name()?;
                (Op::SizeOf(self.variable(name)), Kind::Either)
            }
            "defined" => {
                let name = self.parenthesised_name()?;
                (Op::Defined(self.intern(name), self.metric(name)), Kind::Either)
            }
            _ => {
                let op = (function(word).map(Op::Apply))
                    .or_else(|| partial_function(word).map(Op::ApplyPartial))
                    .or_else(|| (word == "random").then_some(Op::Random));
                let Some(op) = op else { return self.no_operand() };
                (self.parenthesised(Self::number).map(|()| op)?, Kind::Number)
            }
        };
        self.emit_at(start, op);
        Ok(kind)
    }

    fn conversion(&mut self, conversion: Conversion) -> Result<(Op, Kind)> {
        self.parenthesised(Self::value).map(|_| (Op::Convert(conversion), Kind::Text))
    }

    /// The variable, and whether an index followed it.
    pub(super) fn subscripted(&mut self, name: &'a str) -> Result<(u32, bool)> {
        let (variable, has_index) = (self.variable(name), self.eat("["));
        if has_index {
            self.nested(Self::number)?;
            self.expect("]")?;
        }
        Ok((variable, has_index))
    }

    fn property(&mut self, name: &str) -> Result<Kind> {
        let property = self.parenthesised(Self::string)?;
        let Some(member) = Member::from_property(&property) else { return Ok(self.push_text("")) };
        let metric = self.metric(name);
        self.emit(Op::Property(metric, member));
        Ok(Kind::Text)
    }

    pub(super) fn flavour(&mut self) -> Result<Flavour> {
        self.require("'i' or 'e'", |token| match token {
            Token::Word("i") => Some(Flavour::Inclusive),
            Token::Word("e") => Some(Flavour::Exclusive),
            _ => None,
        })
    }

    fn modifier(&mut self) -> Result<Option<Flavour>> {
        if self.eat("*") { Ok(None) } else { self.flavour().map(Some) }
    }

    fn reference(&mut self, name: &str, is_fixed: bool) -> Result<Op> {
        let target = self.parenthesised(|this| {
            if this.peek() == Token::Word(")") {
                return Ok(if is_fixed { Target::Fixed } else { Target::Here(None, None) });
            }
            let calls = this.modifier()?;
            if this.eat(",") {
                return Ok(Target::Here(calls, this.modifier()?));
            }
            Ok(if is_fixed { Target::WholeSystem(calls) } else { Target::Here(calls, None) })
        })?;
        Ok(Op::Reference(self.add_reference(name, target)))
    }

    fn call(&mut self, name: &str) -> Result<Op> {
        let id_and_flavour = |this: &mut Self| {
            this.number()?;
            this.expect(",")?;
            this.flavour()
        };
        let (calls, system) = self.parenthesised(|this| {
            Ok((id_and_flavour(this)?, this.eat(",").then(|| id_and_flavour(this)).transpose()?))
        })?;
        let target = Target::Call((0, calls), system.map(|flavour| (0, flavour)));
        Ok(Op::Call(self.add_reference(name, target), calls, system))
    }

    fn add_reference(&mut self, name: &str, target: Target) -> u32 {
        let metric = self.metric(name);
        self.program.references.push((metric, target));
        self.program.references.len() as u32 - 1
    }
}
