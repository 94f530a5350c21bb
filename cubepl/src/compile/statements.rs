//! Blocks and their statements.

use super::{Compiler, Kind, Result, Token};
use crate::program::Op;
use crate::{Flavour, Ghost};

impl Compiler<'_> {
    /// A block, after its opening brace.
    pub(super) fn block(&mut self) -> Result<Kind> {
        while !self.eat("return") {
            self.statement("a statement or 'return'")?;
        }
        let kind = self.value()?;
        self.expect(";")?;
        self.expect("}").map(|()| self.enclosed(kind))
    }

    fn body(&mut self) -> Result {
        self.expect("{")?;
        while !self.eat("}") {
            self.nested(|this| this.statement("a statement or '}'"))?;
        }
        Ok(())
    }

    fn statement(&mut self, expected: &str) -> Result {
        let (token, start) = (self.peek(), self.position());
        self.next += 1;
        match token {
            Token::Variable(name) => {
                let (variable, has_index) = self.subscripted(name)?;
                self.expect("=")?;
                self.value()?;
                self.emit_at(start, if has_index { Op::StoreAt } else { Op::Store }(variable));
            }
            Token::Word("if") => self.branches()?,
            Token::Word("while") => {
                let top = self.here();
                let exit = self.guarded_body()?;
                self.emit_at(start, Op::Repeat(top));
                self.land(exit);
            }
            Token::Word(word @ ("global" | "local")) => {
                let name = self.parenthesised_name()?;
                self.library.mention(name, word == "global");
            }
            Token::Metric("cube::metric::set::", name) => {
                let op = self.parenthesised(|this| this.setting(name))?;
                self.emit_at(start, op);
            }
            Token::Metric("cube::metric::postderived::", name) => self.ghost(name, None)?,
            Token::Metric("cube::metric::prederived::", name) => {
                let flavour = self.parenthesised(Self::flavour)?;
                self.ghost(name, Some(flavour))?;
            }
            _ => {
                self.next -= 1;
                return Err(self.expected(expected));
            }
        }
        self.expect(";")
    }

    /// A condition and its body. Returns the jump that is taken if the condition fails.
    fn guarded_body(&mut self) -> Result<u32> {
        self.parenthesised(Self::condition)?;
        let jump = self.emit(Op::JumpIf(false, 0));
        self.body().map(|()| jump)
    }

    fn branches(&mut self) -> Result {
        let (mut exits, mut otherwise) = (Vec::new(), self.guarded_body()?);
        while let Token::Word(word @ ("elseif" | "else")) = self.peek() {
            self.next += 1;
            let exit = self.emit(Op::Jump(0));
            self.land(otherwise);
            if word == "else" {
                otherwise = exit;
                self.body()?;
                break;
            }
            exits.push(exit);
            otherwise = self.guarded_body()?;
        }
        exits.into_iter().chain([otherwise]).for_each(|jump| self.land(jump));
        Ok(())
    }

    fn setting(&mut self, metric: &str) -> Result<Op> {
        let property = self.string()?;
        self.expect(",")?;
        let text = self.string()?;
        Ok(match property.as_str() {
            "value" => Op::SetValue(self.metric(metric), self.intern(&text)),
            _ => Op::Warn(self.intern(&format!("the property {property:?} cannot be set"))),
        })
    }

    fn ghost(&mut self, name: &str, flavour: Option<Flavour>) -> Result {
        let expression = self.require("'<<'", |token| match token {
            Token::Inline(text) => Some(text.to_owned()),
            _ => None,
        })?;
        self.program.ghosts.push(Ghost { name: name.to_owned(), flavour, expression });
        Ok(())
    }
}
