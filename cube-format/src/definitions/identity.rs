//! Marks that say which processes and regions of different reports are the same.

use super::{Definitions, GroupId, RegionId};

const PROCESS: &str = "cube-rs::process";
const NAMED_REGION: &str = "cube-rs::identified by";

impl Definitions {
    /// Gives a group a text that no other process has, as the attribute `cube-rs::process`.
    ///
    /// A merge keeps such a group apart from the others of its rank.
    pub fn set_process_identity(&mut self, group: GroupId, identity: &str) {
        self.set_attribute(group, PROCESS, identity);
    }

    /// What [`Definitions::set_process_identity`] has set.
    pub fn process_identity(&self, group: GroupId) -> Option<&str> {
        self.attribute(group, PROCESS)
    }

    /// Says that a region goes by its name alone, and that its file and line are only one of the
    /// places where the program uses that name.
    pub fn mark_named_region(&mut self, region: RegionId) {
        self.set_attribute(region, NAMED_REGION, "name");
    }

    /// Whether [`Definitions::mark_named_region`] has marked it.
    pub fn is_named_region(&self, region: RegionId) -> bool {
        self.attribute(region, NAMED_REGION) == Some("name")
    }
}
