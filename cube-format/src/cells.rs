//! Values that come one cell at a time, in any order.

use std::collections::BinaryHeap;

use hashbrown::HashMap;

use crate::{
    CnodeId, Definitions, Error, LocationId, MetricId, MetricKind, Result, Statistics, Value,
    ValueType, Values,
};

type Cell = (CnodeId, LocationId);

/// The cells that have got a sample. Memory follows their number, not the size of the report.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// By metric.
    metrics: Vec<Option<MetricCells>>,
}

#[derive(Clone, Debug)]
struct MetricCells {
    /// The place in `values` of each cell.
    places: HashMap<Cell, usize>,
    values: Values,
}

impl MetricCells {
    /// The place of a cell. A new one is neutral.
    fn place(&mut self, cell: Cell) -> usize {
        *self.places.entry(cell).or_insert_with(|| {
            self.values.extend(Values::neutral(self.values.value_type(), 1).view());
            self.values.len() - 1
        })
    }
}

impl Cells {
    /// Aggregates a sample into a cell, by the rule of the metric's type.
    pub fn add(
        &mut self,
        definitions: &Definitions,
        (metric, cnode, location): (MetricId, CnodeId, LocationId),
        sample: Value,
    ) -> Result<()> {
        let is_defined = metric.index() < definitions.metrics().len()
            && cnode.index() < definitions.cnodes().len()
            && location.index() < definitions.locations().len();
        if !is_defined {
            let cell = format!("metric {metric}, call path {cnode} and location {location}");
            return Err(Error::invalid(format!("{cell} are not all defined")));
        }
        let about = definitions.metric(metric);
        let blame = |error: Error| error.context(format_args!("metric '{}'", about.name));
        if about.kind.is_derived() {
            return Err(blame(Error::invalid("it is derived and takes no samples")));
        }
        self.metrics.resize_with(self.metrics.len().max(metric.index() + 1), || None);
        let cells = self.metrics[metric.index()].get_or_insert_with(|| MetricCells {
            places: HashMap::new(),
            values: Values::neutral(about.value_type, 0),
        });
        let value_type = cells.values.value_type();
        let sample = as_type(sample, value_type).and_then(|it| Values::collect(value_type, [it]));
        let sample = sample.map_err(blame)?;
        let known = cells.places.get(&(cnode, location)).map(|&place| cells.values.get(place));
        let is_first = known.is_none();
        check_sum(known, sample.get(0), value_type).map_err(blame)?;
        let place = cells.place((cnode, location));
        if is_first {
            cells.values.copy_at(place, sample.view());
        } else {
            cells.values.add_at(place, sample.view());
        }
        Ok(())
    }

    /// In an inclusive metric, gives each caller that has no sample the sum of its callees.
    pub fn fill_callers(&mut self, definitions: &Definitions) {
        let tree = definitions.call_tree();
        let depths = tree.depths();
        let with_depth = |cell: Cell| (depths[cell.0.index()], cell);
        for (metric, cells) in definitions.metrics().zip(&mut self.metrics) {
            let is_inclusive = definitions.metric(metric).kind == MetricKind::Inclusive;
            let Some(cells) = cells.as_mut().filter(|_| is_inclusive) else { continue };
            let sampled = cells.values.len();
            let mut deepest_first: BinaryHeap<_> =
                cells.places.keys().copied().map(with_depth).collect();
            while let Some((_, (cnode, location))) = deepest_first.pop() {
                let Some(caller) = tree.parent(cnode) else { continue };
                if !cells.places.contains_key(&(caller, location)) {
                    deepest_first.push(with_depth((caller, location)));
                }
                let place = cells.place((caller, location));
                if place >= sampled {
                    cells.values.add_within(place, cells.places[&(cnode, location)]);
                }
            }
        }
    }

    /// Sorts the cells into rows.
    pub fn into_rows(self) -> SparseRows {
        let sort = |MetricCells { places, values }| {
            let mut places: Vec<_> = places.into_iter().collect();
            places.sort_unstable();
            let mut sorted = Values::neutral(values.value_type(), 0);
            places.iter().for_each(|&(_, place)| sorted.extend(values.slice(place..place + 1)));
            SortedCells {
                cells: places.into_iter().map(|(cell, _)| cell).collect(),
                values: sorted,
            }
        };
        SparseRows { metrics: self.metrics.into_iter().map(|cells| cells.map(sort)).collect() }
    }
}

/// Fails if an integer type cannot hold the sum of a cell and a sample.
fn check_sum(known: Option<Value>, sample: Value, value_type: ValueType) -> Result<()> {
    let whole = |value| match value {
        Value::Int(whole) => i128::from(whole),
        Value::UInt(whole) => i128::from(whole),
        _ => 0,
    };
    let bits = 8 * value_type.size();
    let range = match sample {
        Value::Int(_) => -(1 << (bits - 1))..1 << (bits - 1),
        Value::UInt(_) => 0..1 << bits,
        _ => return Ok(()),
    };
    let sum = known.map_or(0, whole) + whole(sample);
    if !range.contains(&sum) {
        return Err(Error::invalid(format!("{sum} does not fit {value_type}")));
    }
    Ok(())
}

/// A plain number suits any scalar type that holds it, and statistics. All else must be of the type.
fn as_type(sample: Value, value_type: ValueType) -> Result<Value> {
    let whole = match sample {
        Value::Int(whole) => Some(i128::from(whole)),
        Value::UInt(whole) => Some(i128::from(whole)),
        Value::Double(number) => (number.fract() == 0.0).then_some(number as i128),
        _ => return Ok(sample),
    };
    let number = sample.to_f64();
    let converted = match Values::neutral(value_type, 1).get(0) {
        Value::Double(_) => Some(Value::Double(number)),
        Value::Min(_) => Some(Value::Min(number)),
        Value::Max(_) => Some(Value::Max(number)),
        Value::Int(_) => whole.and_then(|whole| whole.try_into().ok()).map(Value::Int),
        Value::UInt(_) => whole.and_then(|whole| whole.try_into().ok()).map(Value::UInt),
        Value::TauAtomic(_) => Some(Value::TauAtomic(Statistics {
            count: 1,
            min: number,
            max: number,
            sum: number,
            sum_of_squares: number * number,
        })),
        _ => None,
    };
    converted.ok_or_else(|| Error::invalid(format!("{number} does not fit {value_type}")))
}

/// The rows of some [`Cells`].
#[derive(Clone, Debug)]
pub struct SparseRows {
    metrics: Vec<Option<SortedCells>>,
}

#[derive(Clone, Debug)]
struct SortedCells {
    cells: Vec<Cell>,
    values: Values,
}

impl SparseRows {
    fn of(&self, metric: MetricId) -> Option<&SortedCells> {
        self.metrics.get(metric.index())?.as_ref()
    }

    /// The call paths that have a cell of a metric, ascending.
    pub fn cnodes(&self, metric: MetricId) -> Vec<CnodeId> {
        let cells = self.of(metric).map_or(&[][..], |sorted| &sorted.cells);
        cells.chunk_by(|a, b| a.0 == b.0).map(|row| row[0].0).collect()
    }

    /// Whether a call path has a cell of a metric.
    pub fn has_row(&self, metric: MetricId, cnode: CnodeId) -> bool {
        let find = |sorted: &SortedCells| sorted.cells.binary_search_by_key(&cnode, |it| it.0);
        self.of(metric).is_some_and(|sorted| find(sorted).is_ok())
    }

    /// Some columns of a row, unless none of them has a cell.
    pub fn row(
        &self,
        metric: MetricId,
        cnode: CnodeId,
        columns: std::ops::Range<usize>,
    ) -> Option<Values> {
        let SortedCells { cells, values } = self.of(metric)?;
        let place = |column| cells.partition_point(|it| (it.0, it.1.index()) < (cnode, column));
        let places = Some(place(columns.start)..place(columns.end)).filter(|it| !it.is_empty())?;
        let mut row = Values::neutral(values.value_type(), columns.len());
        for place in places {
            row.copy_at(cells[place].1.index() - columns.start, values.slice(place..place + 1));
        }
        Some(row)
    }
}
