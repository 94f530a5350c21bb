//! What the expressions of one report share.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::program::Origin;
use crate::texts::{Cell, Texts};
use crate::{Context, Error, Fact, Program, compile, predefined};

/// The variables and strings that all expressions of a report share.
///
/// Only init expressions change it, so no value depends on the order of evaluation.
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub(crate) texts: Texts,
    origins: HashMap<String, Origin>,
    pub(crate) globals: Vec<Global>,
}

#[derive(Clone, Debug)]
pub(crate) enum Global {
    Fact(Fact),
    Cells(Arc<Vec<Cell>>),
}

/// What an init expression has done, for [`Library::apply`].
#[derive(Debug)]
pub struct Effects {
    pub(crate) texts: Texts,
    pub(crate) globals: Vec<(usize, Vec<Cell>)>,
    pub(crate) values: Vec<(usize, String)>,
}

impl Library {
    /// Compiles an expression. An empty one gives 0.
    ///
    /// The first mention of a variable, in whichever expression, decides whether it is global.
    pub fn compile(&mut self, text: &str) -> Result<Program, Error> {
        compile::compile(self, text)
    }

    /// Keeps the global variables that an init expression wrote.
    ///
    /// Returns each metric whose `val` it set, with the new text, in order.
    pub fn apply(&mut self, effects: Effects) -> Vec<(usize, String)> {
        for (slot, mut cells) in effects.globals {
            for cell in &mut cells {
                if let Some(text) = cell.as_number().err().and_then(|id| effects.texts.get(id)) {
                    *cell = Cell::text(self.texts.intern(text));
                }
            }
            cells.shrink_to_fit();
            self.globals[slot] = Global::Cells(Arc::new(cells));
        }
        effects.values
    }

    pub(crate) fn mention(&mut self, name: &str, is_global: bool) -> Origin {
        *self.origins.entry_ref(name).or_insert_with(|| {
            match (Context::from_name(name), Fact::from_name(name)) {
                (Some(context), _) => return Origin::Context(context),
                (_, Some(fact)) => self.globals.push(Global::Fact(fact)),
                _ if is_global => self.globals.push(Global::Cells(Arc::default())),
                _ => return Origin::Nothing,
            }
            Origin::Global(self.globals.len() - 1)
        })
    }

    pub(crate) fn is_defined(&self, name: &str) -> bool {
        self.origins.contains_key(name)
            || Context::from_name(name).is_some()
            || Fact::from_name(name).is_some()
            || predefined::UNFILLED.contains(&name)
    }
}
