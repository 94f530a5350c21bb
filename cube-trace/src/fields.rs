//! The keys of links and the extra fields of records, packed as text.

use std::fmt::{Display, Write};

use crate::FieldNames;

/// Many short texts in one allocation.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(crate) fn add(&mut self, text: &str) -> u32 {
        self.joined.push_str(text);
        self.close()
    }

    /// Adds one text that holds each value on a line of its own.
    pub(crate) fn add_lines(&mut self, values: impl IntoIterator<Item = impl Display>) -> u32 {
        for value in values {
            let start = self.joined.len();
            write!(self.joined, "{value}").expect("a string takes any text");
            if self.joined[start..].contains('\n') {
                let one_line = self.joined.split_off(start).replace('\n', " ");
                self.joined.push_str(&one_line);
            }
            self.joined.push('\n');
        }
        self.close()
    }

    fn close(&mut self) -> u32 {
        self.ends.push(self.joined.len());
        self.ends.len() as u32 - 1
    }

    pub(crate) fn get(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.joined[start..self.ends[id as usize]]
    }
}

/// The extra fields of one record of a track.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub(crate) record: u32,
    pub(crate) names: FieldNames,
    pub(crate) values: u32,
}
