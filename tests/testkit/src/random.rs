//! Random reports for property tests, with a naive model of their values.

use std::path::Path;

use cubew::{
    Cnode, CnodeId, Definitions, Group, Location, Metric, MetricKind, Node, Options, Region,
    RegionId, Rows, ValueType, Values,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

const REGIONS: usize = 5;

/// The metrics of every [`Model`], by id.
pub const MODEL_METRICS: [(&str, ValueType, MetricKind); 6] = [
    ("time", ValueType::Double, MetricKind::Inclusive),
    ("visits", ValueType::UInt64, MetricKind::Exclusive),
    ("cycles", ValueType::UInt64, MetricKind::Inclusive),
    ("small", ValueType::Int16, MetricKind::Exclusive),
    ("min_time", ValueType::MinDouble, MetricKind::Exclusive),
    ("max_time", ValueType::MaxDouble, MetricKind::Exclusive),
];

/// A report in plain vectors. Its values are small whole numbers, so every sum is exact.
#[derive(Clone, Debug)]
pub struct Model {
    /// By call path. Ids are not in pre-order.
    pub parents: Vec<Option<usize>>,
    /// By call path. There are five regions, `f0` to `f4`, so recursion is common.
    pub callees: Vec<usize>,
    /// The rank of each location's process. The locations of one rank need not be adjacent.
    pub ranks: Vec<usize>,
    /// The exclusive values by metric, call path and location; `None` where nothing was measured.
    pub exclusive: Vec<Vec<Option<Vec<u8>>>>,
    /// The order in which rows are written.
    pub write_order: Vec<usize>,
    /// Whether the report is compressed.
    pub compress: bool,
}

/// Reports of up to 12 call paths and 6 locations.
pub fn models() -> impl Strategy<Value = Model> {
    (1..=12usize, 1..=6usize).prop_flat_map(|(cnodes, locations)| {
        let calls = vec((any::<Index>(), proptest::bool::weighted(0.85), 0..REGIONS), cnodes);
        let rows = vec(proptest::option::weighted(0.7, vec(1..=200u8, locations)), cnodes);
        let order = Just((0..cnodes).collect::<Vec<_>>()).prop_shuffle();
        let parts = (
            calls,
            vec(0..3usize, locations),
            vec(rows, MODEL_METRICS.len()),
            order,
            any::<bool>(),
        );
        parts.prop_map(|(calls, ranks, exclusive, write_order, compress)| {
            let parent = |(id, (pick, has_parent, _)): (usize, &(Index, bool, usize))| {
                (id > 0 && *has_parent).then(|| pick.index(id))
            };
            let parents = calls.iter().enumerate().map(parent).collect();
            let callees = calls.iter().map(|call| call.2).collect();
            Model { parents, callees, ranks, exclusive, write_order, compress }
        })
    })
}

impl Model {
    /// Whether `cnode` is `top` or below it.
    pub fn is_within(&self, cnode: usize, top: usize) -> bool {
        std::iter::successors(Some(cnode), |&id| self.parents[id]).any(|id| id == top)
    }

    /// The aggregate of the exclusive values of the chosen call paths and locations.
    pub fn aggregate(
        &self,
        metric: usize,
        cnodes: impl Fn(usize) -> bool,
        locations: impl Fn(usize) -> bool,
    ) -> f64 {
        let rows = self.exclusive[metric].iter().enumerate().filter(|(id, _)| cnodes(*id));
        let cells = rows.flat_map(|(_, row)| row.iter().flatten().enumerate());
        let numbers = cells.filter(|(id, _)| locations(*id)).map(|(_, &number)| u32::from(number));
        f64::from(match MODEL_METRICS[metric].1 {
            ValueType::MinDouble => numbers.min().unwrap_or(0),
            ValueType::MaxDouble => numbers.max().unwrap_or(0),
            _ => numbers.sum(),
        })
    }

    /// The report's definitions.
    pub fn definitions(&self) -> Definitions {
        let mut definitions = Definitions::new();
        for (name, value_type, kind) in MODEL_METRICS {
            definitions.add_metric(Metric::new(name, value_type, kind), None);
        }
        for region in 0..REGIONS {
            definitions.add_region(Region::new(&format!("f{region}")));
        }
        for (parent, &callee) in self.parents.iter().zip(&self.callees) {
            let parent = parent.map(|id| CnodeId::new(id as u32));
            definitions.add_cnode(Cnode::new(RegionId::new(callee as u32)), parent);
        }
        let node = definitions.add_node(Node::new("host", "node"), None);
        let mut groups = [None; 3];
        for &rank in &self.ranks {
            let process = Group::process("Process", rank as i64);
            let group = *groups[rank].get_or_insert_with(|| definitions.add_group(process, node));
            let thread = definitions.locations_of(group).len() as i64;
            definitions.add_location(Location::thread("Thread", thread), group);
        }
        definitions
    }

    /// Writes the report, using each way to announce rows.
    pub fn write(&self, path: &Path) -> cubew::Result<()> {
        let mut writer = Options::new().compress(self.compress).create(path, self.definitions())?;
        for id in writer.definitions().metrics() {
            let (metric, is_inclusive) =
                (id.index(), MODEL_METRICS[id.index()].2 == MetricKind::Inclusive);
            let has_row =
                |&&cnode: &&usize| is_inclusive || self.exclusive[metric][cnode].is_some();
            let cnodes: Vec<_> =
                self.write_order.iter().filter(has_row).map(|&c| CnodeId::new(c as u32)).collect();
            let announced =
                [Rows::All, Rows::Only(&cnodes), Rows::AsWritten][(metric + cnodes.len()) % 3];
            let mut rows = writer.metric(id, announced)?;
            for &cnode in &cnodes {
                let counts =
                    |id| id == cnode.index() || (is_inclusive && self.is_within(id, cnode.index()));
                let cell = |location| self.aggregate(metric, counts, |id| id == location) as u64;
                rows.write(
                    cnode,
                    &Values::from((0..self.ranks.len()).map(cell).collect::<Vec<_>>()),
                )?;
            }
        }
        writer.finish()
    }
}
