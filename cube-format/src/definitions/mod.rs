//! The one model of a report's three axes, shared by writer, reader and tools.

mod attributes;
mod estimates;
mod identity;
mod ids;
mod lists;
mod metric;
mod partial;
mod program;
mod prune;
mod region_words;
mod renumber;
mod strings;
mod system;
mod topology;
mod tree;

pub use attributes::Entity;
pub use ids::{CnodeId, GroupId, Id, Ids, LocationId, MetricId, NodeId, RegionId, TopologyId};
pub use metric::{Formulas, Metric, MetricKind};
pub use program::{Cnode, Parameter, Region};
pub use region_words::{Paradigm, Role};
pub(crate) use renumber::{NewIds, new_id};
pub(crate) use system::TraitsId;
pub use system::{Group, GroupKind, Location, LocationKind, Node, Resource};
pub use topology::{Dimension, Topology};
pub use tree::{Step, Tree};

use crate::{Result, limits};

/// The metrics, call paths and locations of a report, with all that describes them.
///
/// Entities live in flat arrays and their texts are interned, so a location costs 24 bytes.
/// Each `add_` method returns the next id of its kind, and parents come before their children.
///
/// # Panics
///
/// Like indexing a slice, a method panics if it is given an id that these definitions lack.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    strings: strings::Strings,
    attributes: attributes::Attributes,
    mirrors: Vec<String>,
    titles: Titles,
    metrics: Vec<Metric>,
    metric_numbers: Vec<u64>,
    metric_tree: Tree<MetricId>,
    regions: Vec<program::RegionRecord>,
    calls: program::Calls,
    system: system::System,
    topologies: Vec<Topology>,
}

/// The headings of the three trees. An empty one is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Titles {
    /// The heading of the metric tree.
    pub metrics: String,
    /// The heading of the call tree.
    pub calls: String,
    /// The heading of the system tree.
    pub system: String,
}

impl Definitions {
    /// Definitions with nothing in them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an address that `@mirror@` in a metric's or region's URL can stand for.
    pub fn add_mirror(&mut self, url: &str) {
        self.mirrors.push(url.to_owned());
    }

    /// The addresses that `@mirror@` can stand for.
    pub fn mirrors(&self) -> &[String] {
        &self.mirrors
    }

    /// The headings of the three trees.
    pub fn titles(&self) -> &Titles {
        &self.titles
    }

    /// The headings of the three trees, to change them.
    pub fn titles_mut(&mut self) -> &mut Titles {
        &mut self.titles
    }

    /// The bytes that one row of a metric takes on disk.
    pub fn row_bytes(&self, metric: MetricId) -> u64 {
        self.locations().len() as u64 * self.metric(metric).value_type.size() as u64
    }

    /// Fails if these definitions are past one of the [`limits`].
    #[doc(hidden)]
    pub fn check_limits(&self) -> Result<()> {
        limits::check(self.metrics.len() as u64, limits::METRICS as u64, "metrics")?;
        for (count, what) in [
            (self.regions().len(), "regions"),
            (self.cnodes().len(), "call paths"),
            (self.nodes().len(), "system nodes"),
            (self.groups().len(), "location groups"),
            (self.locations().len(), "locations"),
        ] {
            limits::check(count as u64, limits::ENTITIES as u64, what)?;
        }
        let widest = self.metrics().map(|metric| self.row_bytes(metric)).max();
        limits::check(widest.unwrap_or(0), limits::ROW_BYTES, "bytes in a row")?;
        let longest = self.metrics.iter().map(|metric| metric.value_type.size()).max();
        let column =
            longest.unwrap_or(0) as u64 * self.cnodes().len().max(self.regions().len()) as u64;
        limits::check(column, limits::ROW_BYTES, "bytes in the values of all call paths")
    }
}
