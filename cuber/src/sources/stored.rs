//! The rows in the data members of a `.cubex` file.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cube_format::anchor::Anchor;
use cube_format::container::Member;
use cube_format::data::{self, RowInflater};
use cube_format::index::RowOrder;

use super::layout::{Layout, has_values, lists_rows, read_index};
use crate::{
    ByteSource, CnodeId, Error, MetricId, Piece, Result, RowSource, ValueType, Values, damaged,
};

/// One read is small enough to stay in the processor's cache.
const READ_BYTES: u64 = 256 << 10;
/// Reading over a gap of this size costs less than a second system call.
const GAP_BYTES: u64 = 4 << 10;
/// What CubeW stores for the type `SCALE_FUNC`, unlike CubeLib.
const CUBEW_SCALE_FUNCTION: ValueType = ValueType::Doubles(27);

pub(crate) struct StoredRows {
    bytes: Arc<dyn ByteSource>,
    /// An error stands for a metric that has lost one of its two members.
    metrics: Vec<Result<Option<StoredMetric>>>,
    locations: usize,
}

struct StoredMetric {
    name: String,
    data: (String, Member),
    index: (String, Member),
    value_type: ValueType,
    /// By call path, in the tree as it is stored.
    positions: Arc<[u32]>,
    layout: OnceLock<Layout>,
}

/// A row that was asked for or, of a plain member, several that follow each other.
struct Wanted {
    position: u32,
    index: usize,
    extent: Range<u64>,
}

thread_local! {
    /// A buffer that is used again need not be cleared before a read.
    static SPARE_BUFFER: Cell<Option<Values>> = const { Cell::new(None) };
}

impl StoredRows {
    pub(crate) fn new(
        bytes: Arc<dyn ByteSource>,
        members: &BTreeMap<String, Member>,
        anchor: &mut Anchor,
    ) -> Self {
        let definitions = &mut anchor.definitions;
        let locations = definitions.locations().len();
        let mut orders = hashbrown::HashMap::<RowOrder, Arc<[u32]>>::new();
        let mut metrics = Vec::new();
        for id in definitions.metrics() {
            let (data, index) = data::member_names(definitions, id);
            let metric = definitions.metric(id);
            let stored = match (members.get(&data), members.get(&index)) {
                (Some(data_member), Some(index_member)) => {
                    let order = orders.entry(RowOrder::of(metric.kind));
                    let positions =
                        |order: &RowOrder| order.positions(definitions.call_tree()).into();
                    Some(StoredMetric {
                        name: metric.name.clone(),
                        data: (data, data_member.clone()),
                        index: (index, index_member.clone()),
                        value_type: metric.value_type,
                        positions: order.or_insert_with_key(positions).clone(),
                        layout: OnceLock::new(),
                    })
                }
                (None, None) => None,
                (Some(data_member), None) if !has_values(&*bytes, data_member) => None,
                (None, Some(index_member)) if !lists_rows(&*bytes, index_member, definitions) => {
                    None
                }
                (data_member, _) => {
                    let missing = if data_member.is_some() { index } else { data };
                    let cause =
                        format!("metric '{}' is damaged: {missing} is missing", metric.name);
                    metrics.push(Err(damaged(&cause)));
                    anchor.warnings.push(cause);
                    continue;
                }
            };
            metrics.push(Ok(stored.map(|mut stored| {
                stored.recognise_cubew_scale_function(&*bytes, locations);
                definitions.metric_mut(id).value_type = stored.value_type;
                stored
            })));
        }
        Self { bytes, metrics, locations }
    }

    fn metric(&self, id: MetricId) -> Result<Option<(&StoredMetric, &Layout)>> {
        let metric = match self.metrics.get(id.index()) {
            Some(Ok(Some(metric))) => metric,
            Some(Err(damage)) => return Err(damage.clone()),
            Some(Ok(None)) | None => return Ok(None),
        };
        if let Some(layout) = metric.layout.get() {
            return Ok(Some((metric, layout)));
        }
        let layout = metric.read_layout(&*self.bytes, metric.value_type, self.locations)?;
        Ok(Some((metric, metric.layout.get_or_init(|| layout))))
    }

    fn visit_plain(
        &self,
        (value_type, layout): (ValueType, &Layout),
        wanted: &[Wanted],
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let size = value_type.size() as u64;
        let mut buffer = SPARE_BUFFER.take().unwrap_or_else(|| Values::neutral(value_type, 0));
        for (span, rows) in runs(wanted) {
            let count = ((span.end - span.start) / size) as usize;
            buffer.decode(value_type, count, layout.order, |out| self.read(span.start, out))?;
            for row in rows {
                let place = |offset| ((offset - span.start) / size) as usize;
                let values = buffer.slice(place(row.extent.start)..place(row.extent.end));
                sink(Piece { index: row.index, first_column: 0, values });
            }
        }
        SPARE_BUFFER.set(Some(buffer));
        Ok(())
    }

    /// Reads long rows piece by piece, and only their `columns`.
    fn visit_long(
        &self,
        (value_type, layout): (ValueType, &Layout),
        wanted: &[Wanted],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let mut buffer = SPARE_BUFFER.take().unwrap_or_else(|| Values::neutral(value_type, 0));
        let starts = columns.start / Piece::COLUMNS * Piece::COLUMNS..columns.end;
        for row in wanted {
            for start in starts.clone().step_by(Piece::COLUMNS) {
                let first_column = start.max(columns.start);
                let count = columns.end.min(start + Piece::COLUMNS) - first_column;
                let offset = row.extent.start + (first_column * value_type.size()) as u64;
                buffer.decode(value_type, count, layout.order, |out| self.read(offset, out))?;
                sink(Piece { index: row.index, first_column, values: buffer.view() });
            }
        }
        SPARE_BUFFER.set(Some(buffer));
        Ok(())
    }

    fn visit_compressed(
        &self,
        (value_type, layout): (ValueType, &Layout),
        wanted: &[Wanted],
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let (mut streams, mut inflater) = (Vec::new(), RowInflater::default());
        let mut buffer = Values::neutral(value_type, 0);
        for (span, rows) in runs(wanted) {
            streams.resize((span.end - span.start) as usize, 0);
            self.read(span.start, &mut streams)?;
            for Wanted { position, index, extent } in rows {
                let start = (extent.start - span.start) as usize;
                let stream = &streams[start..][..(extent.end - extent.start) as usize];
                buffer
                    .decode(value_type, self.locations, layout.order, |row| {
                        inflater.inflate(stream, row)
                    })
                    .map_err(|error| error.context(format_args!("row {position}")))?;
                sink(Piece { index: *index, first_column: 0, values: buffer.view() });
            }
        }
        Ok(())
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        Ok(self.bytes.read_at(offset, buffer)?)
    }
}

/// Groups rows that lie close together, and gives the bytes that each group spans.
fn runs(mut wanted: &[Wanted]) -> impl Iterator<Item = (Range<u64>, &[Wanted])> {
    std::iter::from_fn(move || {
        let mut span = wanted.first()?.extent.clone();
        let followers = wanted[1..].iter().take_while(|Wanted { extent, .. }| {
            let is_near = (span.end..=span.end + GAP_BYTES).contains(&extent.start);
            let joins = is_near && extent.end - span.start <= READ_BYTES;
            span.end = if joins { extent.end } else { span.end };
            joins
        });
        let run;
        (run, wanted) = wanted.split_at(1 + followers.count());
        Some((span, run))
    })
}

impl StoredMetric {
    fn blame(&self, member: &str, error: Error) -> Error {
        error.context(format_args!("metric '{}' ({member})", self.name))
    }

    fn wanted(&self, layout: &Layout, cnodes: &[CnodeId], joins_rows: bool) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        let mut index = 0;
        while let Some(cnode) = cnodes.get(index) {
            let position = self.positions[cnode.index()];
            let mut count = 1;
            if let Some(mut extent) = layout.extent(position) {
                let row_bytes = extent.end - extent.start;
                let followers = cnodes[index + 1..].iter().zip(position + 1..);
                for (next, expected) in followers.take_while(|_| joins_rows) {
                    let joins = self.positions[next.index()] == expected
                        && extent.end + row_bytes - extent.start <= READ_BYTES
                        && layout.has_plain_row(expected, extent.end);
                    if !joins {
                        break;
                    }
                    extent.end += row_bytes;
                    count += 1;
                }
                wanted.push(Wanted { position, index, extent });
            }
            index += count;
        }
        wanted
    }

    fn read_layout(
        &self,
        bytes: &dyn ByteSource,
        value_type: ValueType,
        locations: usize,
    ) -> Result<Layout> {
        let index = read_index(bytes, &self.index.1, self.positions.len());
        let index = index.map_err(|error| self.blame(&self.index.0, error))?;
        let layout =
            Layout::read(bytes, &self.data.1, index, (locations * value_type.size()) as u64);
        layout.map_err(|error| self.blame(&self.data.0, error))
    }

    fn recognise_cubew_scale_function(&mut self, bytes: &dyn ByteSource, locations: usize) {
        let fits = |value_type| self.read_layout(bytes, value_type, locations).is_ok();
        if self.value_type == ValueType::ScaleFunction
            && !fits(self.value_type)
            && fits(CUBEW_SCALE_FUNCTION)
        {
            self.value_type = CUBEW_SCALE_FUNCTION;
        }
    }
}

impl RowSource for StoredRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        let stored = self.metric(metric)?;
        Ok(stored
            .and_then(|(metric, layout)| layout.extent(metric.positions[cnode.index()]))
            .is_some())
    }

    fn with_rows(&self, metric: MetricId, mut cnodes: Vec<CnodeId>) -> Result<Vec<CnodeId>> {
        let Some((metric, layout)) = self.metric(metric)? else { return Ok(Vec::new()) };
        cnodes.retain(|cnode| layout.extent(metric.positions[cnode.index()]).is_some());
        Ok(cnodes)
    }

    fn reads_columns_alone(&self, metric: MetricId) -> bool {
        let is_compressed = matches!(self.metric(metric), Ok(Some((_, it))) if it.is_compressed());
        self.locations > Piece::COLUMNS && !is_compressed && self.bytes.has_quick_reads()
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let Some((metric, layout)) = self.metric(metric)? else { return Ok(()) };
        let joins_rows = !layout.is_compressed() && self.locations <= Piece::COLUMNS;
        let mut wanted = metric.wanted(layout, cnodes, joins_rows);
        wanted.sort_by_key(|row| row.position);
        let stored = (metric.value_type, layout);
        let visited = if wanted.is_empty() {
            Ok(())
        } else if layout.is_compressed() {
            self.visit_compressed(stored, &wanted, sink)
        } else if self.locations > Piece::COLUMNS {
            self.visit_long(stored, &wanted, columns, sink)
        } else {
            self.visit_plain(stored, &wanted, sink)
        };
        visited.map_err(|error| metric.blame(&metric.data.0, error))
    }
}
