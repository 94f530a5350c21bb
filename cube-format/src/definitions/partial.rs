//! The mark of a report that covers only a part of its run.

use super::{Definitions, Entity};

const KEY: &str = "cube-rs::partial";

impl Definitions {
    /// Marks the report as covering only a part of its run. `reason` says why in a few words,
    /// such as "the program was still running", and replaces an earlier one.
    ///
    /// The mark is the report's attribute `cube-rs::partial`.
    pub fn mark_partial(&mut self, reason: &str) {
        self.set_attribute(Entity::Report, KEY, reason);
    }

    /// Why the report covers only a part of its run, if it is marked so.
    pub fn partial_reason(&self) -> Option<&str> {
        self.attribute(Entity::Report, KEY)
    }
}
