//! Every value that Java can ask for is a cell of a table, and Java fetches tables by the block.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{cast_slice, cast_vec};
use cuber::{
    Calls, CnodeId, Flavour, GroupId, Id, MetricChoice, MetricId, NodeId, Places, Report, Result,
    Value, ValueType, Values,
};

use crate::failure::Failure;

/// The rows and columns of a table, in the order of the constants of `Table.java`.
#[derive(Clone, Copy)]
enum Shape {
    CallsByLocation,
    /// The columns are the system nodes, then the groups.
    CallsBySystem,
    CallTotals,
    ProgramTotal,
    RegionTotals,
}

pub(crate) struct Table {
    metric: MetricChoice,
    flavour: Flavour,
    shape: Shape,
    /// Whether a cell has all fields of its value, or is one double.
    has_fields: bool,
    /// Whether it is for the methods that jCubeR lacks, or has the values as stored.
    pub(crate) is_interpreted: bool,
}

impl Table {
    /// `key` is put together in `Table.java`: four flags, then the shape.
    pub(crate) fn decode(metric: i32, key: i32) -> Result<Self, Failure> {
        use Shape::*;
        let shapes = [CallsByLocation, CallsBySystem, CallTotals, ProgramTotal, RegionTotals];
        let shape =
            shapes.get((key >> 4) as usize).ok_or_else(|| Failure::argument("no such table"))?;
        let flavour =
            |is_inclusive| if is_inclusive { Flavour::Inclusive } else { Flavour::Exclusive };
        Ok(Self {
            metric: MetricChoice(MetricId::new(metric as u32), flavour(key & 2 == 0)),
            flavour: flavour(key & 1 != 0),
            shape: *shape,
            has_fields: key & 4 != 0,
            is_interpreted: key & 8 != 0,
        })
    }

    pub(crate) fn block(
        &self,
        report: &Report,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> Result<Values> {
        let (metric, flavour) = (self.metric, self.flavour);
        let count = rows.len();
        if self.is_interpreted && !matches!(self.shape, Shape::CallsByLocation) {
            report.check_single_run("ask get_sev for each root of the system tree")?;
        }
        let all_columns = match self.shape {
            Shape::CallsByLocation => {
                report.rows(metric, &rows.map(CnodeId::from_index).collect::<Vec<_>>(), flavour)?
            }
            Shape::CallsBySystem => self.system_rows(report, rows)?,
            Shape::CallTotals => {
                report.call_tree_values(metric, Places::All)?.of(flavour).slice(rows).to_values()
            }
            Shape::ProgramTotal => {
                let total = report.value(metric, Calls::All, Places::All)?;
                Values::collect(self.value_type(report), [total])?
            }
            Shape::RegionTotals => {
                let flat = report.flat_profile(metric, Places::All)?;
                let values =
                    if flavour == Flavour::Inclusive { flat.inclusive } else { flat.exclusive };
                values.slice(rows).to_values()
            }
        };
        Ok(narrow(all_columns, count, columns))
    }

    fn value_type(&self, report: &Report) -> ValueType {
        report.definitions().metric(self.metric.0).value_type
    }

    /// Takes one pass per column if that is fewer than one per row.
    fn system_rows(&self, report: &Report, rows: Range<usize>) -> Result<Values> {
        let definitions = report.definitions();
        let (nodes, groups) = (definitions.nodes().len(), definitions.groups().len());
        let width = nodes + groups;
        let mut block = Values::neutral(self.value_type(report), rows.len() * width);
        if rows.len() < definitions.cnodes().len() || rows.len() <= width {
            for (at, cnode) in rows.map(CnodeId::from_index).enumerate() {
                let row =
                    report.system_tree_values(self.metric, Calls::Path(cnode, self.flavour))?;
                block.copy_at(at * width, row.nodes.view());
                block.copy_at(at * width + nodes, row.groups.view());
            }
            return Ok(block);
        }
        for column in 0..width {
            let places = match column.checked_sub(nodes) {
                None => Places::Node(NodeId::from_index(column), Flavour::Inclusive),
                Some(group) => Places::Group(GroupId::from_index(group), Flavour::Inclusive),
            };
            let values = report.call_tree_values(self.metric, places)?;
            for row in rows.clone() {
                block.copy_at(row * width + column, values.of(self.flavour).slice(row..row + 1));
            }
        }
        Ok(block)
    }

    /// The bits that Java gets for these values.
    pub(crate) fn words<'v>(&self, values: &'v Values) -> Cow<'v, [i64]> {
        if self.has_fields || values.value_type() == ValueType::Double {
            let words = values.as_f64().map(cast_slice).or(values.as_u64().map(cast_slice));
            return Cow::Borrowed(words.or(values.as_i64()).unwrap_or_default());
        }
        // In jCubeR, the number of a complex value is its real part and not its modulus.
        let number = |value| match value {
            Value::Complex { re, .. } => re,
            other if self.is_interpreted && other.is_absent() => f64::NAN,
            other => other.to_f64(),
        };
        Cow::Owned(cast_vec(match values.value_type() {
            ValueType::Complex => values.view().iter().map(number).collect(),
            ValueType::MinDouble | ValueType::MaxDouble if self.is_interpreted => {
                values.view().iter().map(number).collect()
            }
            _ => values.to_f64(),
        }))
    }
}

fn narrow(block: Values, rows: usize, columns: Range<usize>) -> Values {
    if block.len() == rows * columns.len() {
        return block;
    }
    let mut narrowed = Values::neutral(block.value_type(), 0);
    for start in (0..block.len()).step_by(block.len() / rows) {
        narrowed.extend(block.slice(start + columns.start..start + columns.end));
    }
    narrowed
}
