//! The table of some runs as a Parquet file, one row group at a time.

use std::fs::File;
use std::io;
use std::iter::repeat_n;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use cuber::{Error, Result, ValueType, Values};
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::Type;

use super::{Column, Labels, Runs, Shape};

type RowGroup<'a, 'f> = SerializedRowGroupWriter<'a, &'f mut File>;

/// Writes the columns of [`Runs::headings`]. NaN, and a metric that a run lacks, become null.
///
/// The file is whole or absent. `progress` is told now and then what fraction is done.
pub fn save_as_parquet(
    runs: &Runs,
    columns: &[Column],
    shape: Shape,
    path: impl AsRef<Path>,
    mut progress: impl FnMut(f64),
) -> Result<()> {
    let written: Result<()> = cubew::write_whole(path.as_ref(), |file| {
        let schema = schema(columns, shape).map_err(failure)?;
        let mut writer = SerializedFileWriter::new(file, schema, properties()).map_err(failure)?;
        for table in runs.tables(shape) {
            let (run, name, table) = table?;
            let item_labels = table.item_labels();
            let place_labels = table.place_labels();
            let size = table.size()?;
            for items in table.blocks() {
                let done = run as f64 + items.start as f64 / table.item_count() as f64;
                progress(done / runs.names().len() as f64);
                let mut group = writer.next_row_group().map_err(failure)?;
                let places = table.place_count();
                let rows = items.len() * table.place_count();
                write_labels(&mut group, &Labels::Texts(vec![&name]), 0..1, rows, 1)?;
                for labels in &item_labels {
                    write_labels(&mut group, labels, items.clone(), places, 1)?;
                }
                for labels in &place_labels {
                    write_labels(&mut group, labels, 0..places, 1, items.len())?;
                }
                for column in columns {
                    write_values(&mut group, column, table.values(column, items.clone())?, rows)?;
                }
                for count in [size.processes, size.threads] {
                    write::<Int64Type>(&mut group, repeat_n(Some(count as i64), rows))?;
                }
                group.close().map_err(failure)?;
            }
        }
        writer.close().map(drop).map_err(failure)
    });
    written.map_err(|error| error.in_file(path))
}

fn failure(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause).into()
        }
        other => io::Error::other(other).into(),
    }
}

fn properties() -> Arc<WriterProperties> {
    // Indexes of pages would stay in memory until the end, and a query skips whole runs anyway.
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true);
    Arc::new(properties.build())
}

fn schema(columns: &[Column], shape: Shape) -> Result<Arc<Type>, ParquetError> {
    let headings = Runs::headings(shape, columns);
    let label = |heading: &String| match heading.as_str() {
        "run" | "region" | "path" => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        "estimate" => (Physical::BOOLEAN, None),
        _ => (Physical::INT64, None),
    };
    let metric = |column: &Column| match column.value_type {
        ValueType::Int64 => (Physical::INT64, None),
        ValueType::UInt64 => (Physical::INT64, Some(LogicalType::integer(64, false))),
        _ => (Physical::DOUBLE, None),
    };
    let sizes = crate::Size::HEADINGS.map(|_| (Physical::INT64, None));
    let labels = headings[..headings.len() - columns.len() - sizes.len()].iter().map(label);
    let fields = headings.iter().zip(labels.chain(columns.iter().map(metric)).chain(sizes));
    let fields = fields.map(|(name, (physical, logical))| {
        let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    });
    let fields = fields.collect::<Result<_, _>>()?;
    Type::group_type_builder("runs").with_fields(fields).build().map(Arc::new)
}

/// Writes some of the labels, each `repeats` times in a row, and all that `rounds` times.
fn write_labels(
    group: &mut RowGroup<'_, '_>,
    labels: &Labels<'_>,
    some: Range<usize>,
    repeats: usize,
    rounds: usize,
) -> Result<()> {
    let cells = repeat_n(some, rounds).flatten();
    match labels {
        Labels::Numbers(numbers) => {
            write::<Int64Type>(group, cells.flat_map(|at| repeat_n(numbers[at], repeats)))
        }
        Labels::Flags(flags) => {
            write::<BoolType>(group, cells.flat_map(|at| repeat_n(Some(flags[at]), repeats)))
        }
        Labels::Texts(texts) => {
            let cells = cells.flat_map(|at| repeat_n(Some(ByteArray::from(texts[at])), repeats));
            write::<ByteArrayType>(group, cells)
        }
    }
}

fn write_values(
    group: &mut RowGroup<'_, '_>,
    column: &Column,
    values: Option<Values>,
    rows: usize,
) -> Result<()> {
    let values = values.unwrap_or_else(|| Values::neutral(column.value_type, 0));
    if let Some(numbers) = values.as_f64() {
        let cell = |at: usize| numbers.get(at).copied().filter(|number| !number.is_nan());
        return write::<DoubleType>(group, (0..rows).map(cell));
    }
    // Parquet keeps the bits of an unsigned integer in a signed one.
    let values = values.into_type(ValueType::Int64)?;
    let numbers = values.as_i64().unwrap_or_default();
    write::<Int64Type>(group, (0..rows).map(|at| numbers.get(at).copied()))
}

/// Writes the group's next column.
fn write<T: DataType>(
    group: &mut RowGroup<'_, '_>,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut levels = Vec::new();
    let present = cells.inspect(|cell| levels.push(cell.is_some().into())).flatten();
    let present: Vec<_> = present.collect();
    let mut column = group.next_column().map_err(failure)?.expect("each heading has a field");
    column.typed::<T>().write_batch(&present, Some(&levels), None).map_err(failure)?;
    column.close().map_err(failure)
}
