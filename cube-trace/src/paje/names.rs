//! One name space: that of the types, of the containers, or of a type's values.

use super::syntax;
use super::text_map::TextMap;
use crate::Result;

#[derive(Clone, Copy)]
enum Meaning<Id> {
    /// An alias, or the name of what has none.
    Reference(Id),
    /// The name of what has an alias. A later reference of the same text replaces it.
    Name(Id),
    /// Such a name that several have.
    Ambiguous,
}

pub(super) struct Names<Id>(TextMap<Meaning<Id>>);

impl<Id> Default for Names<Id> {
    fn default() -> Self {
        Self(TextMap::default())
    }
}

impl<Id: Copy> Names<Id> {
    pub(super) fn with_root(root: Id) -> Self {
        let mut names = Self::default();
        names.define("0", "/", root);
        names
    }

    /// Fails if a definition of `what` with this alias or name would be the second.
    pub(super) fn check_free(&self, what: &str, reference: &str) -> Result<()> {
        match self.0.get(reference) {
            Some(Meaning::Reference(_)) => {
                Err(syntax(format!("the {what} `{reference}` is defined twice")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn define(&mut self, reference: &str, name: &str, id: Id) {
        self.0.insert(reference, Meaning::Reference(id));
        match self.0.get(name) {
            Some(Meaning::Reference(_)) => {}
            Some(_) => self.0.insert(name, Meaning::Ambiguous),
            None => self.assume(name, id),
        }
    }

    /// Notes what is used without a definition, which may still follow.
    pub(super) fn assume(&mut self, name: &str, id: Id) {
        self.0.insert(name, Meaning::Name(id));
    }

    #[inline]
    pub(super) fn get(&self, text: &str) -> Option<Id> {
        match self.0.get(text)? {
            Meaning::Reference(id) | Meaning::Name(id) => Some(*id),
            Meaning::Ambiguous => None,
        }
    }

    #[inline]
    pub(super) fn find(&self, what: &str, text: &str) -> Result<Id> {
        self.get(text).ok_or_else(|| {
            if self.0.get(text).is_some() {
                syntax(format!("more than one {what} is named `{text}`"))
            } else {
                syntax(format!("the {what} `{text}` is not defined"))
            }
        })
    }
}
