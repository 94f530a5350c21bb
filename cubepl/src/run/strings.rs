//! Strings during evaluation. Each is worked on once, however often a loop comes across it.

use hashbrown::HashMap;

use super::{Evaluator, Stop, Value};
use crate::numbers::{leading_number, to_text};
use crate::program::Conversion;
use crate::texts::{Cell, TextId, Texts};
use crate::{Datum, Fact, Library, limits};

/// What turning a number into a string is charged.
const STRING_STEPS: u64 = 200;

pub(super) struct Strings {
    texts: Texts,
    facts: HashMap<(Fact, usize), Cell>,
    conversions: HashMap<(Conversion, TextId), TextId>,
    matches: HashMap<(u32, TextId), bool>,
}

impl Strings {
    pub(super) fn new(library: &Library) -> Self {
        let (facts, conversions, matches) = Default::default();
        Self { texts: library.texts.following(), facts, conversions, matches }
    }

    fn intern(&mut self, library: &Library, text: &str) -> TextId {
        library.texts.find(text).unwrap_or_else(|| self.texts.intern(text))
    }

    pub(super) fn into_texts(self) -> Texts {
        self.texts
    }
}

impl Evaluator<'_> {
    pub(super) fn text(&self, id: TextId) -> &str {
        self.library.texts.get(id).or_else(|| self.strings.texts.get(id)).unwrap_or_default()
    }

    #[inline]
    pub(super) fn parse(&self, id: TextId) -> f64 {
        if id == TextId::EMPTY { 0.0 } else { leading_number(self.text(id)) }
    }

    #[inline]
    pub(super) fn as_text<E>(&mut self, value: Value) -> Result<TextId, Stop<E>> {
        let Value::One(cell) = value else { return Err(Stop::Diverged) };
        Ok(cell.as_number().map_or_else(|id| id, |number| self.format(number)))
    }

    fn format(&mut self, number: f64) -> TextId {
        self.steps += STRING_STEPS;
        self.strings.intern(self.library, &to_text(number))
    }

    pub(super) fn pop_text<E>(&mut self) -> Result<TextId, Stop<E>> {
        let value = self.pop();
        self.as_text(value)
    }

    pub(super) fn fact(&mut self, fact: Fact, index: usize) -> Cell {
        if let Some(&cell) = self.strings.facts.get(&(fact, index)) {
            return cell;
        }
        let cell = match self.facts.fact(fact, index) {
            Datum::Number(number) if matches!(fact, Fact::Each(..)) => return Cell::number(number),
            Datum::Number(number) => Cell::number(number),
            Datum::Text(text) => Cell::text(self.strings.intern(self.library, &text)),
        };
        self.strings.facts.insert((fact, index), cell);
        cell
    }

    pub(super) fn convert<E>(&mut self, conversion: Conversion) -> Result<TextId, Stop<E>> {
        let id = self.pop_text()?;
        if let Some(&known) = self.strings.conversions.get(&(conversion, id)) {
            return Ok(known);
        }
        let text = self.text(id);
        let converted = match conversion {
            Conversion::Lowercase => text.to_ascii_lowercase(),
            Conversion::Uppercase => text.to_ascii_uppercase(),
            Conversion::Environment => self.facts.environment(text).unwrap_or_default(),
        };
        let converted = self.strings.intern(self.library, &converted);
        self.strings.conversions.insert((conversion, id), converted);
        Ok(converted)
    }

    pub(super) fn matches<E>(&mut self, pattern: u32) -> Result<bool, Stop<E>> {
        let id = self.pop_text()?;
        if let Some(&known) = self.strings.matches.get(&(pattern, id)) {
            return Ok(known);
        }
        let found = self.program.patterns[pattern as usize].is_match(self.text(id));
        let what = "steps back in a regular expression";
        let found = found.map_err(|_| self.past_limit(limits::BACKTRACKING, what))?;
        self.strings.matches.insert((pattern, id), found);
        Ok(found)
    }
}
