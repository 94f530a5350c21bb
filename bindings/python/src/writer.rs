//! The writer, with the regions, hosts and processes that call paths and locations imply.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use cubew::{Cnode, CnodeId, Definitions, Entity, Group, GroupId, Location, Metric, MetricId};
use cubew::{MetricKind, Node, NodeId, Region, RegionId, Result, Rows, ValueType, Values};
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
    has_rows: bool,
    machine: NodeId,
    hosts: HashMap<String, NodeId>,
    processes: HashMap<i64, GroupId>,
    threads: HashSet<(i64, i64)>,
    regions: HashMap<RegionKey, RegionId>,
}

/// A name, a file, a line and a paradigm.
type RegionKey = (String, String, i32, String);

impl Draft {
    fn definitions(&mut self) -> Result<&mut Definitions> {
        match self.has_rows {
            true => Err(invalid("call paths and locations must be added before the first values")),
            false => Ok(self.writer.definitions_mut()),
        }
    }

    fn metric(&self, name: &str) -> Result<MetricId> {
        let found = self.writer.definitions().find_metric(name);
        found.ok_or_else(|| invalid(format!("there is no metric '{name}'")))
    }

    fn cnode(&self, id: usize) -> Result<CnodeId> {
        let found = self.writer.definitions().cnodes().nth(id);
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
        let mut definitions = Definitions::new();
        for (key, value) in attributes {
            definitions.set_attribute(Entity::Report, &key, &value);
        }
        let machine = definitions.add_node(Node::new("machine", "machine"), None);
        let options = cubew::Options::new().compress(compress);
        let writer = options.create(&path, definitions).map_err(exception)?;
        let (hosts, processes, threads, regions) = Default::default();
        let draft = Draft { writer, has_rows: false, machine, hosts, processes, threads, regions };
        Ok(Self { path, draft: Some(draft) })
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
            draft.writer.definitions_mut().add_metric(metric, parent);
            Ok(())
        })
    }

    fn add_callpath(&mut self, region: RegionKey, parent: Option<usize>) -> PyResult<u32> {
        self.edit(|draft| {
            let parent = parent.map(|id| draft.cnode(id)).transpose()?;
            let known = draft.regions.get(&region).copied();
            let (all, (name, file, line, paradigm)) = (draft.definitions()?, &region);
            let new =
                Region::new(name).with_source(file, *line, -1).with_role(paradigm, "function");
            let callee = known.unwrap_or_else(|| all.add_region(new));
            let id = all.add_cnode(Cnode::new(callee), parent);
            draft.regions.insert(region, callee);
            Ok(id.get())
        })
    }

    fn add_location(&mut self, rank: i64, thread: i64, host: &str) -> PyResult<u32> {
        self.edit(|draft| {
            draft.definitions()?;
            let Draft { writer, machine, hosts, processes, threads, .. } = draft;
            let all = writer.definitions_mut();
            let host_of = |&process: &GroupId| all.node(all.node_of(process)).name;
            if let Some(other) = processes.get(&rank).map(host_of).filter(|&it| it != host) {
                return Err(invalid(format!("rank {rank} is on the host '{other}' already")));
            }
            if !threads.insert((rank, thread)) {
                return Err(invalid(format!("rank {rank} has a thread {thread} already")));
            }
            let new_host = || all.add_node(Node::new(host, "node"), Some(*machine));
            let node = *hosts.entry(host.to_owned()).or_insert_with(new_host);
            let new_process = || all.add_group(Group::process(&format!("Rank {rank}"), rank), node);
            let process = *processes.entry(rank).or_insert_with(new_process);
            let name = format!("Thread {thread}");
            Ok(all.add_location(Location::thread(&name, thread), process).get())
        })
    }

    /// The numbers of call paths and locations.
    fn counts(&mut self) -> PyResult<(usize, usize)> {
        self.edit(|draft| {
            let all = draft.writer.definitions();
            Ok((all.cnodes().len(), all.locations().len()))
        })
    }

    /// Writes the rows from call path `first` on. `words` are 64-bit numbers of the metric's type.
    fn write(
        &mut self,
        py: Python<'_>,
        metric: &str,
        first: usize,
        words: &[u8],
        is_dense: bool,
    ) -> PyResult<()> {
        let Self { path, draft } = self;
        detached(py, path, || {
            let draft = open(draft)?;
            let (id, all) = (draft.metric(metric)?, draft.writer.definitions());
            let (value_type, width) = (all.metric(id).value_type, all.locations().len());
            let rows = words.chunks(8 * width.max(1));
            draft.cnode(first.saturating_add(rows.len().saturating_sub(1)))?;
            let mut writer = match draft.writer.open_metric().filter(|open| open.id() == id) {
                Some(open) => open,
                None => {
                    draft.writer.metric(id, if is_dense { Rows::All } else { Rows::AsWritten })?
                }
            };
            draft.has_rows = true;
            for (cnode, row) in (first as u32..).zip(rows) {
                writer.write(CnodeId::new(cnode), &decode(value_type, row))?;
            }
            Ok(())
        })
    }

    /// Gives the report its name if it is to be kept, and else removes it.
    fn close(&mut self, py: Python<'_>, keep: bool) -> PyResult<()> {
        let draft = self.draft.take().filter(|_| keep);
        detached(py, &self.path, || draft.map_or(Ok(()), |draft| draft.writer.finish()))
    }
}

/// NaN stands for the minimum or maximum of nothing, as it does in what is read.
fn decode(value_type: ValueType, bytes: &[u8]) -> Values {
    let numbers = |nothing: f64| {
        let numbers = bytemuck::pod_collect_to_vec::<u8, f64>(bytes).into_iter();
        numbers.map(|it| if it.is_nan() { nothing } else { it }).collect::<Vec<_>>().into()
    };
    match value_type {
        ValueType::Int64 => bytemuck::pod_collect_to_vec::<u8, i64>(bytes).into(),
        ValueType::UInt64 => bytemuck::pod_collect_to_vec::<u8, u64>(bytes).into(),
        ValueType::MinDouble => numbers(f64::MAX),
        ValueType::MaxDouble => numbers(f64::MIN),
        _ => numbers(f64::NAN),
    }
}
