//! From text to steps in one pass. Chains of operators are loops here; only brackets recurse.

mod lexer;
mod operands;
mod operators;
mod statements;

pub use lexer::rename_operands;

use hashbrown::HashMap;

use crate::error::Position;
use crate::library::Global;
use crate::program::{Op, Origin};
use crate::texts::{Cell, TextId};
use crate::{Error, Library, Program, limits, predefined};
use lexer::{Lexed, Token};

type Result<T = ()> = std::result::Result<T, Error>;

/// What a piece of an expression yields.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    /// A string, which counts as 0.
    Text,
    /// A variable's cell, which converts to what is needed.
    Either,
    Condition,
}

struct Compiler<'a> {
    library: &'a mut Library,
    tokens: Vec<(Token<'a>, Position)>,
    next: usize,
    depth: usize,
    program: Program,
    variables: HashMap<&'a str, u32>,
    /// How many of the steps so far do more than yield a value.
    effects: usize,
}

pub(crate) fn compile(library: &mut Library, text: &str) -> Result<Program> {
    if text.len() > limits::TEXT_BYTES {
        let start = Position { line: 1, column: 1 };
        return Err(Error::limit(start, limits::TEXT_BYTES, "bytes in an expression"));
    }
    let Lexed { tokens, stray } = lexer::tokens(text)?;
    let (program, variables) = (Program::default(), HashMap::new());
    let mut compiler =
        Compiler { library, tokens, next: 0, depth: 0, program, variables, effects: 0 };
    match (compiler.whole_text(), stray) {
        (Ok(()), stray) => Ok(Program { stray: stray.map(|stray| stray.0), ..compiler.program }),
        // A skipped character is the likely cause of a fault next to it.
        (Err(error), Some((stray, next)))
            if (stray.line()..=compiler.tokens[next].1.line).contains(&error.line()) =>
        {
            Err(stray)
        }
        (Err(error), _) => Err(error),
    }
}

impl<'a> Compiler<'a> {
    fn whole_text(&mut self) -> Result {
        if self.peek() != Token::End {
            self.number()?;
        }
        match self.peek() {
            Token::End => Ok(()),
            _ => Err(self.expected("an operator or the end")),
        }
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn position(&self) -> Position {
        self.tokens[self.next].1
    }

    fn expected(&self, what: &str) -> Error {
        Error::new(self.position(), format!("expected {what}, found {}", self.peek()))
    }

    /// Moves past the next token if `pick` makes something of it.
    fn take<T>(&mut self, pick: impl FnOnce(Token<'a>) -> Option<T>) -> Option<T> {
        pick(self.peek()).inspect(|_| self.next += 1)
    }

    fn require<T>(&mut self, what: &str, pick: impl FnOnce(Token<'a>) -> Option<T>) -> Result<T> {
        self.take(pick).ok_or_else(|| self.expected(what))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.take(|token| (token == Token::Word(word)).then_some(())).is_some()
    }

    fn expect(&mut self, word: &str) -> Result {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("'{word}'"))) }
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            return Err(Error::limit(self.position(), limits::NESTING, "levels of nesting"));
        }
        self.depth += 1;
        inner(self).inspect(|_| self.depth -= 1)
    }

    fn parenthesised<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let result = self.nested(inner)?;
        self.expect(")").map(|()| result)
    }

    fn string(&mut self) -> Result<String> {
        self.require("a string", |token| match token {
            Token::Text(raw) => Some(lexer::unescape(raw)),
            _ => None,
        })
    }

    fn parenthesised_name(&mut self) -> Result<&'a str> {
        let name = |token| if let Token::Name(name) = token { Some(name) } else { None };
        self.parenthesised(|this| this.require("a variable's name", name))
    }

    /// The place of the next step.
    fn here(&self) -> u32 {
        self.program.ops.len() as u32
    }

    fn emit(&mut self, op: Op) -> u32 {
        self.emit_at(self.tokens[self.next.saturating_sub(1)].1, op)
    }

    fn emit_at(&mut self, position: Position, op: Op) -> u32 {
        use Op::{ApplyPartial, Call, Random, Repeat, SetValue, Store, StoreAt, Warn};
        let is_statement = matches!(op, Store(_) | StoreAt(_) | SetValue(..) | Repeat(_));
        let may_be_seen = matches!(op, ApplyPartial(_) | Call(..) | Warn(_) | Random);
        self.effects += usize::from(is_statement || may_be_seen);
        self.program.ops.push(op);
        self.program.positions.push(position);
        self.here() - 1
    }

    /// Makes an earlier jump lead to the next step.
    fn land(&mut self, jump: u32) {
        let here = self.here();
        if let Op::Jump(to) | Op::JumpIf(_, to) = &mut self.program.ops[jump as usize] {
            *to = here;
        }
    }

    fn intern(&mut self, text: &str) -> TextId {
        self.library.texts.intern(text)
    }

    fn push_text(&mut self, text: &str) -> Kind {
        let id = self.intern(text);
        self.emit(Op::Push(Cell::text(id)));
        Kind::Text
    }

    fn variable(&mut self, name: &'a str) -> u32 {
        *self.variables.entry(name).or_insert_with(|| {
            let origin = self.library.mention(name, false);
            if matches!(origin, Origin::Nothing) && predefined::looks_predefined(name) {
                self.program.unknown_variables.push(name.to_owned());
            }
            if let Origin::Global(slot) = origin {
                self.program.uses_globals |= matches!(self.library.globals[slot], Global::Cells(_));
            }
            self.program.variables.push(origin);
            self.program.variables.len() as u32 - 1
        })
    }

    fn metric(&mut self, name: &str) -> u32 {
        self.program.metrics.push((name.to_owned(), None));
        self.program.metrics.len() as u32 - 1
    }
}
