//! Traces: what they hold, their profiles, and their records as columns.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use cube_analysis::{OpenedRun, analyze_trace};
use cube_trace::waits::WaitStates;
use cube_trace::{Cell, Entity, Kind, OpenOptions, TraceReader, Warning};
use cuber::{Result, Values};
use pyo3::prelude::*;

use crate::array::{Array, check_room};
use crate::failure::{detached, invalid, warn};
use crate::report::Report;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Analysis>()?;
    module.add_class::<Trace>()
}

/// The start and the end in seconds.
type TimeRange = (Option<f64>, Option<f64>);

/// The attributes of `_traces.TraceInfo`.
#[derive(IntoPyObject)]
struct Info {
    start: f64,
    end: f64,
    ranks: Vec<u32>,
    properties: Vec<(String, String)>,
    /// The kind, the name, the unit and the number of entities.
    types: Vec<(&'static str, String, String, u64)>,
}

/// A column of records. It takes no room until its first cell, and gaps are filled at the next.
#[derive(Default)]
enum Column {
    #[default]
    Empty,
    /// The position of each text among the distinct ones, or -1.
    Texts(Vec<i64>, HashMap<String, i64>),
    /// -1 stands for none.
    Counts(Vec<i64>),
    Numbers(Vec<f64>),
}

fn set<T: Copy>(cells: &mut Vec<T>, row: usize, cell: T, gap: T) {
    cells.resize(row, gap);
    cells.push(cell);
}

impl Column {
    fn set(&mut self, row: usize, cell: Cell<'_>) {
        match (&mut *self, cell) {
            (_, Cell::Empty) => {}
            (Self::Texts(codes, texts), Cell::Text(text)) => {
                let code = texts.get(&*text).copied().unwrap_or_else(|| {
                    texts.insert(text.into_owned(), texts.len() as i64);
                    texts.len() as i64 - 1
                });
                set(codes, row, code, -1);
            }
            (Self::Counts(counts), Cell::Count(count)) => {
                set(counts, row, count.try_into().unwrap_or(i64::MAX), -1);
            }
            (Self::Numbers(numbers), Cell::Number(number)) => set(numbers, row, number, f64::NAN),
            (_, first) => {
                *self = match first {
                    Cell::Text(_) => Self::Texts(Vec::new(), HashMap::new()),
                    Cell::Count(_) => Self::Counts(Vec::new()),
                    _ => Self::Numbers(Vec::new()),
                };
                self.set(row, first);
            }
        }
    }

    /// The numbers, and the texts that they stand for if they are codes.
    fn finish(self, rows: usize) -> (Array, Option<Vec<String>>) {
        fn filled<T: Copy>(mut cells: Vec<T>, rows: usize, gap: T) -> Array
        where
            Values: From<Vec<T>>,
        {
            cells.resize(rows, gap);
            Array::raw(cells.into())
        }
        match self {
            Self::Empty => (filled(Vec::new(), rows, f64::NAN), None),
            Self::Numbers(numbers) => (filled(numbers, rows, f64::NAN), None),
            Self::Counts(counts) => (filled(counts, rows, -1), None),
            Self::Texts(codes, texts) => {
                let mut texts: Vec<_> = texts.into_iter().collect();
                texts.sort_unstable_by_key(|&(_, code)| code);
                (filled(codes, rows, -1), Some(texts.into_iter().map(|(text, _)| text).collect()))
            }
        }
    }
}

type Columns = Vec<(String, (Array, Option<Vec<String>>))>;

fn columns(trace: &cube_trace::Trace, kind: Option<Kind>, has_fields: bool) -> Result<Columns> {
    let is_wanted = |entity: &Entity<'_>| kind.is_none_or(|kind| kind == entity.kind);
    let field_names = if has_fields { trace.field_names() } else { Vec::new() };
    let names: Vec<_> = Entity::COLUMNS.iter().chain(&field_names).collect();
    let mut rows = 0;
    trace.try_for_each_entity(|entity| -> Result<()> {
        rows += usize::from(is_wanted(&entity));
        Ok(())
    })?;
    check_room([rows, names.len(), 1])?;

    let mut columns: Vec<_> = names.iter().map(|_| Column::Empty).collect();
    let mut row = 0;
    trace.try_for_each_entity(|entity| -> Result<()> {
        if is_wanted(&entity) {
            let fields =
                field_names.iter().map(|name| entity.field(name).map_or(Cell::Empty, Cell::Text));
            let cells = entity.cells(trace).into_iter().chain(fields);
            columns.iter_mut().zip(cells).for_each(|(column, cell)| column.set(row, cell));
            row += 1;
        }
        Ok(())
    })?;
    Ok(names
        .iter()
        .zip(columns)
        .map(|(name, column)| (name.to_string(), column.finish(rows)))
        .collect())
}

const WAIT_COLUMNS: [&str; 11] = [
    "kind",
    "rank",
    "thread",
    "path",
    "start",
    "end",
    "seconds",
    "cause_rank",
    "cause_thread",
    "cause",
    "passed_on",
];

fn wait_columns(found: &WaitStates) -> Result<Columns> {
    let definitions = found.report.definitions();
    let paths = cuber::names::paths(definitions)?;
    let path = |cnode: Option<cuber::CnodeId>| {
        cnode.map_or(Cell::Empty, |cnode| Cell::Text(paths[cnode.index()].as_str().into()))
    };
    let rank_and_thread = |container| {
        let Some(id) = found.location(container) else { return [Cell::Empty, Cell::Empty] };
        let ranks =
            [definitions.group(definitions.group_of(id)).rank, definitions.location(id).rank];
        ranks.map(|rank| rank.try_into().map_or(Cell::Empty, Cell::Count))
    };
    let seconds = |ticks: cube_trace::Time| Cell::Number(ticks as f64 / found.ticks_per_second);
    let rows = found.waits().count();
    check_room([rows, WAIT_COLUMNS.len(), 1])?;
    let mut columns = WAIT_COLUMNS.map(|_| Column::Empty);
    for (row, wait) in found.waits().enumerate() {
        let cells = [Cell::Text(wait.kind.metric().into())].into_iter();
        let cells = cells.chain(rank_and_thread(wait.thread)).chain([path(wait.cnode)]);
        let cells = cells.chain([wait.start, wait.end, wait.ticks].map(seconds));
        let cells = cells.chain(rank_and_thread(wait.causer));
        let cells = cells.chain([path(wait.cause), Cell::Number(wait.passed_on)]);
        columns.iter_mut().zip(cells).for_each(|(column, cell)| column.set(row, cell));
    }
    let named = WAIT_COLUMNS.into_iter().zip(columns);
    Ok(named.map(|(name, column)| (name.to_owned(), column.finish(rows))).collect())
}

/// The wait states of a trace.
#[pyclass(frozen, module = "cube_rs._native")]
struct Analysis(Arc<WaitStates>);

#[pymethods]
impl Analysis {
    fn report(&self, py: Python<'_>) -> PyResult<Report> {
        Report::wrap(py, self.0.report.clone(), &[])
    }

    fn waits(&self, py: Python<'_>) -> PyResult<Columns> {
        detached(py, self.0.report.path(), || wait_columns(&self.0))
    }

    fn unanalysed(&self) -> Vec<(&'static str, f64)> {
        self.0.unanalysed.clone()
    }
}

#[pyclass(frozen, module = "cube_rs._native")]
pub(crate) struct Trace {
    #[pyo3(get)]
    pub(crate) path: PathBuf,
    pub(crate) options: OpenOptions,
    ranks: Option<Vec<RangeInclusive<u32>>>,
}

impl Trace {
    /// Makes a pass while other Python threads go on, and then issues the warnings that it gives.
    fn read<T: Send>(
        &self,
        py: Python<'_>,
        (from, to): TimeRange,
        read: impl FnOnce(TraceReader<'_>) -> Result<(T, Vec<Warning>)> + Send,
    ) -> PyResult<T> {
        let (result, warnings) = detached(py, &self.path, || {
            let reader = self.options.reader(&self.path)?.range(from, to)?;
            read(match self.ranks.clone() {
                Some(ranks) => reader.ranks(ranks),
                None => reader,
            })
        })?;
        warnings.iter().try_for_each(|warning| warn(py, &self.path, &warning.to_string()))?;
        Ok(result)
    }

    /// Its analysis or, where that needs more than it has, its profile.
    pub(crate) fn as_run(&self, py: Python<'_>) -> PyResult<OpenedRun> {
        self.read(py, (None, None), |reader| {
            if reader.is_otf2() {
                let found = Arc::new(analyze_trace(&reader)?);
                return Ok((found.clone().into(), found.warnings.clone()));
            }
            reader.profile().map(|it| (Arc::new(it.report).into(), it.warnings))
        })
    }
}

#[pymethods]
impl Trace {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        units_per_second: f64,
        strict: bool,
        ranks: Option<Vec<u32>>,
    ) -> PyResult<Self> {
        detached(py, &path, || Ok(path.metadata()?))?;
        let options = OpenOptions::new().units_per_second(units_per_second).strict(strict);
        let ranks = ranks.map(|ranks| ranks.into_iter().map(|rank| rank..=rank).collect());
        Ok(Self { path, options, ranks })
    }

    fn info(&self, py: Python<'_>) -> PyResult<Info> {
        self.read(py, (None, None), |reader| {
            let cube_trace::Summary { start, end, ranks, properties, types, warnings, .. } =
                reader.summary()?;
            let below_root = types.into_iter().skip(1);
            let types =
                below_root.map(|(it, count)| (it.kind.name(), it.name, it.unit, count)).collect();
            Ok((Info { start, end, ranks, properties, types }, warnings))
        })
    }

    fn profile(&self, py: Python<'_>, range: TimeRange) -> PyResult<Report> {
        let report =
            self.read(py, range, |reader| reader.profile().map(|it| (it.report, it.warnings)))?;
        Report::wrap(py, Arc::new(report), &[])
    }

    fn analyze(&self, py: Python<'_>) -> PyResult<Analysis> {
        self.read(py, (None, None), |reader| {
            let found = Arc::new(analyze_trace(&reader)?);
            Ok((Analysis(found.clone()), found.warnings.clone()))
        })
    }

    fn records(
        &self,
        py: Python<'_>,
        range: TimeRange,
        kind: Option<&str>,
        fields: bool,
    ) -> PyResult<Columns> {
        self.read(py, range, |reader| {
            let find = |name| {
                let known = Kind::ALL.into_iter().find(|kind| kind.name() == name);
                let all = || Kind::ALL.map(Kind::name).join(", ");
                known.ok_or_else(|| {
                    invalid(format!("there is no kind '{name}'; the kinds are {}", all()))
                })
            };
            let kind = kind.map(find).transpose()?;
            let trace = reader.load()?;
            Ok((columns(&trace, kind, fields)?, trace.warnings().to_vec()))
        })
    }
}
