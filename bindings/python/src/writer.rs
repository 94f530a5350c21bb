//! The writer: a builder for the definitions, and then a stream of rows.

use std::path::PathBuf;

use cubew::{Cnode, CnodeId, Definitions, Entity, Metric, MetricId, MetricKind, Region};
use cubew::{ReportBuilder, Result, Rows, ValueType, Values};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::failure::{detached, exception, invalid};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Writer>()
}

#[pyclass(module = "cube_rs._native")]
struct Writer {
    path: PathBuf,
    /// `None` once it is closed.
    draft: Option<Draft>,
}

struct Draft {
    writer: cubew::Writer,
    /// Has the definitions until the first rows come. Then the writer has them.
    builder: Option<ReportBuilder>,
}

/// A name, a file, a line and a paradigm.
type RegionArgument = (String, String, i32, String);

/// Some rows, one after the other, in the NumPy type of their metric.
#[derive(FromPyObject)]
enum Numbers<'py> {
    Doubles(PyReadonlyArray1<'py, f64>),
    Signed(PyReadonlyArray1<'py, i64>),
    Unsigned(PyReadonlyArray1<'py, u64>),
}

impl Numbers<'_> {
    /// NaN stands for the minimum or maximum of nothing, as it does in what is read.
    fn to_values(&self, value_type: ValueType) -> Values {
        let nothing = Values::neutral(value_type, 1).get(0);
        let nan = match nothing {
            cubew::Value::Min(number) | cubew::Value::Max(number) => number,
            _ => f64::NAN,
        };
        match self {
            Self::Signed(numbers) => numbers.as_array().to_vec().into(),
            Self::Unsigned(numbers) => numbers.as_array().to_vec().into(),
            Self::Doubles(numbers) => {
                let stored = |&number: &f64| if number.is_nan() { nan } else { number };
                numbers.as_array().iter().map(stored).collect::<Vec<_>>().into()
            }
        }
    }
}

impl Draft {
    fn builder(&mut self) -> Result<&mut ReportBuilder> {
        let too_late = || invalid("call paths and locations must be added before the first values");
        self.builder.as_mut().ok_or_else(too_late)
    }

    fn definitions(&mut self) -> &mut Definitions {
        match &mut self.builder {
            Some(builder) => builder.definitions_mut(),
            None => self.writer.definitions_mut(),
        }
    }

    fn writer(&mut self) -> &mut cubew::Writer {
        if let Some(builder) = self.builder.take() {
            *self.writer.definitions_mut() = builder.into_definitions();
        }
        &mut self.writer
    }

    fn metric(&mut self, name: &str) -> Result<MetricId> {
        let found = self.definitions().find_metric(name);
        found.ok_or_else(|| invalid(format!("there is no metric '{name}'")))
    }

    fn cnode(&mut self, id: usize) -> Result<CnodeId> {
        let found = self.definitions().cnodes().nth(id);
        found.ok_or_else(|| invalid(format!("there is no call path {id}")))
    }
}

impl Writer {
    fn edit<T>(&mut self, change: impl FnOnce(&mut Draft) -> Result<T>) -> PyResult<T> {
        open(&mut self.draft).and_then(change).map_err(|error| exception(error.in_file(&self.path)))
    }
}

fn open(draft: &mut Option<Draft>) -> Result<&mut Draft> {
    draft.as_mut().ok_or_else(|| invalid("the writer is closed"))
}

#[pymethods]
impl Writer {
    #[new]
    fn create(path: PathBuf, compress: bool, attributes: Vec<(String, String)>) -> PyResult<Self> {
        let mut builder = ReportBuilder::new();
        for (key, value) in attributes {
            builder.definitions_mut().set_attribute(Entity::Report, &key, &value);
        }
        let options = cubew::Options::new().compress(compress);
        let writer = options.create(&path, Definitions::new()).map_err(exception)?;
        Ok(Self { path, draft: Some(Draft { writer, builder: Some(builder) }) })
    }

    /// `texts` are the name, the type, the unit and the description.
    fn add_metric(
        &mut self,
        texts: (String, String, String, String),
        inclusive: bool,
        parent: Option<&str>,
    ) -> PyResult<()> {
        let (name, type_name, unit, description) = texts;
        self.edit(|draft| {
            if draft.metric(&name).is_ok() {
                return Err(invalid(format!("there is a metric '{name}' already")));
            }
            let value_type = ValueType::from_name(&type_name);
            let value_type = value_type.ok_or_else(|| invalid(format!("no type '{type_name}'")))?;
            let kind = if inclusive { MetricKind::Inclusive } else { MetricKind::Exclusive };
            let metric = Metric::new(&name, value_type, kind);
            metric.validate()?;
            let metric = metric.with_unit(&unit).with_description(&description);
            let parent = parent.map(|name| draft.metric(name)).transpose()?;
            draft.definitions().add_metric(metric, parent);
            Ok(())
        })
    }

    fn add_callpath(&mut self, region: RegionArgument, parent: Option<usize>) -> PyResult<u32> {
        let (name, file, line, paradigm) = region;
        let region = Region::new(&name).with_source(&file, line, -1);
        self.edit(|draft| {
            let parent = parent.map(|id| draft.cnode(id)).transpose()?;
            let callee = draft.builder()?.region(region.with_role(&paradigm, "function"));
            // Each call has a row of its own in the caller's arrays, even if it repeats another.
            Ok(draft.definitions().add_cnode(Cnode::new(callee), parent).get())
        })
    }

    fn add_location(&mut self, rank: i64, thread: i64, host: &str) -> PyResult<u32> {
        self.edit(|draft| {
            let builder = draft.builder()?;
            let next = builder.definitions().locations().len();
            builder.process(rank, host)?;
            let location = builder.location(rank, thread);
            if location.index() != next {
                return Err(invalid(format!("rank {rank} has a thread {thread} already")));
            }
            Ok(location.get())
        })
    }

    /// The numbers of call paths and locations.
    fn counts(&mut self) -> PyResult<(usize, usize)> {
        self.edit(|draft| {
            let all = draft.definitions();
            Ok((all.cnodes().len(), all.locations().len()))
        })
    }

    /// Writes the rows from call path `first` on.
    fn write(
        &mut self,
        py: Python<'_>,
        metric: &str,
        first: usize,
        numbers: Numbers<'_>,
        is_dense: bool,
    ) -> PyResult<()> {
        let (id, values) = self.edit(|draft| {
            let id = draft.metric(metric)?;
            Ok((id, numbers.to_values(draft.definitions().metric(id).value_type)))
        })?;
        let Self { path, draft } = self;
        detached(py, path, || {
            let draft = open(draft)?;
            let block = cuber::RowBlock::new(values, draft.definitions().locations().len());
            draft.cnode(first.saturating_add(block.rows().len().saturating_sub(1)))?;
            let writer = draft.writer();
            let mut rows = match writer.open_metric().filter(|open| open.id() == id) {
                Some(open) => open,
                None => writer.metric(id, if is_dense { Rows::All } else { Rows::AsWritten })?,
            };
            let cnodes = (first as u32..).map(CnodeId::new);
            cnodes.zip(block.rows()).try_for_each(|(cnode, row)| rows.write(cnode, row))
        })
    }

    /// Gives the report its name if it is to be kept, and else removes it.
    fn close(&mut self, py: Python<'_>, keep: bool) -> PyResult<()> {
        let mut draft = self.draft.take().filter(|_| keep);
        detached(py, &self.path, || draft.as_mut().map_or(Ok(()), |draft| draft.writer().close()))
    }
}
