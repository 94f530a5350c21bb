//! The keys of links and the extra fields of records, packed as text.

use std::fmt::{Display, Write};

use crate::FieldNames;

/// Many short texts in one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(crate) fn add(&mut self, text: &str) -> u32 {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
        self.ends.len() as u32 - 1
    }

    pub(crate) fn get(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.joined[start..self.ends[id as usize]]
    }
}

/// Appends each value on a line of its own.
pub(crate) fn push_lines(text: &mut String, values: impl IntoIterator<Item = impl Display>) {
    for value in values {
        let start = text.len();
        write!(text, "{value}").expect("a string takes any text");
        if text[start..].contains('\n') {
            let one_line = text.split_off(start).replace('\n', " ");
            text.push_str(&one_line);
        }
        text.push('\n');
    }
}

/// The extra fields of one record of a track.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub(crate) record: u32,
    pub(crate) names: FieldNames,
    pub(crate) values: u32,
}
