//! The mark of call paths whose values are shares or means, and not measured as such.
//!
//! An anchor holds all marks in one attribute of the report, as ranges of ids. On the call paths
//! themselves, attributes would keep CubeLib's tools from matching them with those of other runs.

use super::{CnodeId, Definitions, Entity};

const KEY: &str = "cube-rs::estimates";

impl Definitions {
    /// Sets whether a call path's values are [estimates](super::Cnode::is_estimate).
    pub fn set_estimate(&mut self, id: CnodeId, is_estimate: bool) {
        self.calls.cnodes[id.index()].is_estimate = is_estimate;
    }

    /// Whether any call path's values are estimates.
    pub fn has_estimates(&self) -> bool {
        self.calls.cnodes.iter().any(|cnode| cnode.is_estimate)
    }

    /// The key and the value of the attribute that holds the marks, if there are any.
    pub(crate) fn estimates_attribute(&self) -> Option<(&'static str, String)> {
        let marked = self.cnodes().filter(|id| self.calls.cnodes[id.index()].is_estimate);
        let marked: Vec<u32> = marked.map(CnodeId::get).collect();
        let runs = marked.chunk_by(|a, b| a + 1 == *b);
        let ranges: Vec<_> = runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
        (!ranges.is_empty()).then(|| (KEY, ranges.join(",")))
    }

    /// Turns that attribute into marks.
    pub(crate) fn read_estimates_attribute(&mut self) {
        let Some(text) = self.attribute(Entity::Report, KEY) else { return };
        let parse = |range: &str| {
            let (first, last) = range.split_once('-')?;
            Some((first.parse::<usize>().ok()?, last.parse::<usize>().ok()?))
        };
        let ranges: Vec<_> = text.split(',').filter_map(parse).collect();
        // Ranges ascend, and passing over what is done keeps a hostile list from being quadratic.
        let mut done = 0;
        for (first, last) in ranges {
            let end = last.saturating_add(1).min(self.calls.cnodes.len());
            (first.max(done)..end).for_each(|at| self.calls.cnodes[at].is_estimate = true);
            done = done.max(end);
        }
        self.retain_attributes(Entity::Report, |key| key != KEY);
    }
}
