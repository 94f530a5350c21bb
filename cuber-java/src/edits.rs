//! What `def_*` and `set_sev` change, laid over a report so that the engine aggregates it too.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use cuber::{
    Cnode, CnodeId, Definitions, Group, GroupId, Location, Metric, MetricId, MetricKind, Node,
    NodeId, Piece, Region, RegionId, Report, RowSource, ValueType, Values,
};
use hashbrown::HashMap;

use crate::failure::Failure;
use crate::lock;

/// A new entity. Its texts stay in Java, since values depend on the shape of the trees alone.
pub(crate) enum Addition {
    Metric(Box<Metric>, Option<MetricId>),
    Region,
    Cnode(RegionId, Option<CnodeId>),
    Node(Option<NodeId>),
    Group(NodeId),
    Location(GroupId),
}

impl Addition {
    /// The kinds are the `DEFINE_` constants of `NativeReport`. A root's parent is negative.
    pub(crate) fn decode(
        kind: i32,
        parent: i32,
        detail: i32,
        value_type: &str,
    ) -> Result<Self, Failure> {
        let above = u32::try_from(parent).ok();
        Ok(match (kind, above) {
            (0, _) => {
                let unknown = || Failure::argument(format!("unknown value type {value_type}"));
                let kind = if detail == 0 { MetricKind::Exclusive } else { MetricKind::Inclusive };
                let typed = ValueType::from_name(value_type).ok_or_else(unknown)?;
                let metric = Metric::new(value_type, typed, kind);
                metric.validate().map_err(Failure::argument)?;
                Self::Metric(Box::new(metric), above.map(MetricId::new))
            }
            (1, _) => Self::Region,
            (2, _) => Self::Cnode(RegionId::new(detail as u32), above.map(CnodeId::new)),
            (3, _) => Self::Node(above.map(NodeId::new)),
            (4, Some(node)) => Self::Group(NodeId::new(node)),
            (5, Some(group)) => Self::Location(GroupId::new(group)),
            _ => return Err(Failure::argument("a location or a group needs a parent")),
        })
    }

    pub(crate) fn apply(self, to: &mut Definitions) {
        match self {
            Self::Metric(metric, parent) => _ = to.add_metric(*metric, parent),
            Self::Region => _ = to.add_region(Region::new("")),
            Self::Cnode(callee, parent) => _ = to.add_cnode(Cnode::new(callee), parent),
            Self::Node(parent) => _ = to.add_node(Node::new("", ""), parent),
            Self::Group(node) => _ = to.add_group(Group::process("", 0), node),
            Self::Location(group) => _ = to.add_location(Location::thread("", 0), group),
        }
    }
}

/// The bits of each replaced number, by row and column.
type Cells = HashMap<(MetricId, CnodeId), BTreeMap<usize, i64>>;

#[derive(Clone, Default)]
pub(crate) struct EditedRows {
    original: Option<Arc<Report>>,
    cells: Arc<Mutex<Cells>>,
    value_types: Vec<ValueType>,
    width: usize,
}

impl EditedRows {
    pub(crate) fn over(original: Arc<Report>) -> Self {
        Self { original: Some(original), ..Self::default() }
    }

    /// The same rows, and later changes too, as the source for these definitions.
    pub(crate) fn shaped_by(&self, definitions: &Definitions) -> Self {
        let value_types =
            definitions.metrics().map(|id| definitions.metric(id).value_type).collect();
        Self { value_types, width: definitions.locations().len(), ..self.clone() }
    }

    /// The same changes over another view of the report, which has the same ids.
    pub(crate) fn moved_onto(&self, view: Arc<Report>) -> Self {
        Self { original: Some(view), ..self.clone() }
    }

    pub(crate) fn store(&self, metric: MetricId, cnode: CnodeId, column: usize, word: i64) {
        lock(&self.cells).entry((metric, cnode)).or_default().insert(column, word);
    }

    /// The report that was opened, if it stores this row.
    fn holder(&self, metric: MetricId, cnode: CnodeId) -> cuber::Result<Option<&Report>> {
        let Some(original) = self.original.as_deref() else { return Ok(None) };
        let definitions = original.definitions();
        let is_held = metric.index() < definitions.metrics().len()
            && cnode.index() < definitions.cnodes().len()
            && original.has_row(metric, cnode)?;
        Ok(is_held.then_some(original))
    }
}

fn overwrite(row: &mut Values, column: usize, word: i64) {
    if let Some(numbers) = row.as_f64_mut() {
        numbers[column] = f64::from_bits(word as u64);
    } else if let Some(numbers) = row.as_u64_mut() {
        numbers[column] = word as u64;
    } else if let Some(numbers) = row.as_i64_mut() {
        numbers[column] = word;
    }
}

impl RowSource for EditedRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> cuber::Result<bool> {
        Ok(self.holder(metric, cnode)?.is_some()
            || lock(&self.cells).contains_key(&(metric, cnode)))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> cuber::Result<()> {
        for (index, &cnode) in cnodes.iter().enumerate() {
            if !self.has_row(metric, cnode)? {
                continue;
            }
            let mut row = Values::neutral(self.value_types[metric.index()], self.width);
            if let Some(original) = self.holder(metric, cnode)? {
                row.copy_at(0, original.stored_rows(metric, &[cnode])?.view());
            }
            for (&column, &word) in lock(&self.cells).get(&(metric, cnode)).into_iter().flatten() {
                overwrite(&mut row, column, word);
            }
            sink(Piece { index, first_column: 0, values: row.view() });
        }
        Ok(())
    }
}
