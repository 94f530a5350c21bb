//! A report that is put together from names and samples.

use std::hash::BuildHasher;
use std::path::Path;

use cube_format::Cells;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::{
    Cnode, CnodeId, Definitions, Group, GroupId, Location, LocationId, Metric, MetricId,
    MetricKind, Node, NodeId, Options, Region, RegionId, Result, Rows, Value, ValueType, invalid,
};

/// The host of a process that was given none.
const DEFAULT_HOST: &str = "node";

/// Collects samples in any order, and defines what they name at its first use.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("profile.cubex");
/// let mut report = cubew::ReportBuilder::new();
/// let time = report.metric("time", "sec");
/// for (path, rank, seconds) in [("main", 0, 0.25), ("main/solve", 0, 4.0), ("main/solve", 1, 3.5)] {
///     let call_path = report.call_path(path.split('/'))?;
///     let location = report.location(rank, 0);
///     report.add(time, call_path, location, seconds)?;
/// }
/// report.write(file)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It holds each cell that has a sample until the end. To stream a large report, define it here and
/// hand [`into_definitions`](Self::into_definitions) to a [`Writer`](crate::Writer).
#[derive(Clone, Debug, Default)]
pub struct ReportBuilder {
    definitions: Definitions,
    cells: Cells,
    hasher: DefaultHashBuilder,
    regions: HashTable<RegionId>,
    /// The first region of each name.
    names: HashTable<RegionId>,
    calls: HashMap<(Option<CnodeId>, RegionId), CnodeId>,
    machine: Option<NodeId>,
    hosts: HashMap<String, NodeId>,
    processes: HashMap<i64, GroupId>,
    threads: HashMap<(GroupId, i64), LocationId>,
}

impl ReportBuilder {
    /// A report with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// The metric of this name. A new one holds doubles, and each call path's own part of them.
    pub fn metric(&mut self, name: &str, unit: &str) -> MetricId {
        self.metric_like(
            Metric::new(name, ValueType::Double, MetricKind::Exclusive).with_unit(unit),
        )
    }

    /// The metric that has this one's name. If there is none, this one is added.
    ///
    /// ```
    /// use cubew::{Metric, MetricKind, ReportBuilder, ValueType};
    ///
    /// let mut report = ReportBuilder::new();
    /// let peak = Metric::new("peak", ValueType::MaxDouble, MetricKind::Exclusive).with_unit("bytes");
    /// let peak = report.metric_like(peak);
    /// let (main, location) = (report.call_path(["main"])?, report.location(0, 0));
    /// report.add(peak, main, location, 4096.0)?;
    /// report.add(peak, main, location, 512.0)?; // The cell keeps 4096.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn metric_like(&mut self, metric: Metric) -> MetricId {
        let known = self.definitions.find_metric(&metric.name);
        known.unwrap_or_else(|| self.definitions.add_metric(metric, None))
    }

    /// The region of a name, or the one that equals a [`Region`] in every field.
    ///
    /// ```
    /// use cubew::{Region, ReportBuilder};
    ///
    /// let mut report = ReportBuilder::new();
    /// let main = report.region(Region::new("main").with_source("heat.c", 10, 40));
    /// let send = report.region(Region::new("MPI_Send").with_role("mpi", "point2point"));
    /// let root = report.call(None, main);
    /// let call = report.call(Some(root), send);
    /// assert_eq!(report.definitions().call_tree().parent(call), Some(root));
    /// assert_eq!(report.call_path(["main", "MPI_Send"])?, call);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn region<'a>(&mut self, region: impl Into<Region<'a>>) -> RegionId {
        let Self { definitions, hasher, regions, names, .. } = self;
        let region = region.into();
        let hash = hasher.hash_one(region);
        if let Some(&known) = regions.find(hash, |&id| definitions.region(id) == region) {
            return known;
        }
        let id = definitions.add_region(region);
        regions.insert_unique(hash, id, |&id| hasher.hash_one(definitions.region(id)));
        let name_of = |id: &RegionId| definitions.region(*id).name;
        let is_namesake = |id: &RegionId| name_of(id) == region.name;
        let hash = hasher.hash_one(region.name);
        names.entry(hash, is_namesake, |id| hasher.hash_one(name_of(id))).or_insert(id);
        id
    }

    /// The call of a region from a call path or, without one, as a root.
    ///
    /// # Panics
    ///
    /// If an id is not of this report.
    pub fn call(&mut self, caller: Option<CnodeId>, callee: RegionId) -> CnodeId {
        let define = || self.definitions.add_cnode(Cnode::new(callee), caller);
        *self.calls.entry((caller, callee)).or_insert_with(define)
    }

    /// The call path that these names lead to, from the root down. A name stands for the first
    /// region that has it.
    ///
    /// # Errors
    ///
    /// If there is no name.
    pub fn call_path(
        &mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<CnodeId> {
        let mut path = None;
        for name in names {
            let name = name.as_ref();
            let has_name = |&id: &RegionId| self.definitions.region(id).name == name;
            let known = self.names.find(self.hasher.hash_one(name), has_name).copied();
            let callee = known.unwrap_or_else(|| self.region(name));
            path = Some(self.call(path, callee));
        }
        path.ok_or_else(|| invalid("a call path needs at least one name"))
    }

    /// The process of a rank, on a host. Call it before the rank's first [`location`](Self::location).
    ///
    /// # Errors
    ///
    /// If the rank is on another host already.
    pub fn process(&mut self, rank: i64, host: &str) -> Result<GroupId> {
        let process = self.find_or_add_process(rank, host);
        let known_host = self.definitions.node(self.definitions.node_of(process)).name;
        if known_host != host {
            return Err(invalid(format!("rank {rank} is on the host '{known_host}' already")));
        }
        Ok(process)
    }

    fn find_or_add_process(&mut self, rank: i64, host: &str) -> GroupId {
        let Self { definitions, machine, hosts, processes, .. } = self;
        *processes.entry(rank).or_insert_with(|| {
            let machine = *machine
                .get_or_insert_with(|| definitions.add_node(Node::new("machine", "machine"), None));
            let new_host = || definitions.add_node(Node::new(host, "node"), Some(machine));
            let node = *hosts.entry_ref(host).or_insert_with(new_host);
            definitions.add_group(Group::process(&format!("Rank {rank}"), rank), node)
        })
    }

    /// The location of a thread in the process of a rank.
    pub fn location(&mut self, rank: i64, thread: i64) -> LocationId {
        let process = self.find_or_add_process(rank, DEFAULT_HOST);
        *self.threads.entry((process, thread)).or_insert_with(|| {
            let name = format!("Thread {thread}");
            self.definitions.add_location(Location::thread(&name, thread), process)
        })
    }

    /// Adds a sample to a cell. A metric that is a minimum or a maximum keeps the extreme, and one of
    /// type `TAU_ATOMIC` the statistics of its samples.
    ///
    /// In an inclusive metric a sample includes the callees, and is not added to its callers'
    /// samples. A caller that has none is written as the sum of its callees.
    ///
    /// # Errors
    ///
    /// If an id is not of this report, if the metric is derived, or if its type cannot hold the
    /// sample or the sum, as an integer cannot hold 0.5. The cell then stays as it was.
    pub fn add(
        &mut self,
        metric: MetricId,
        call_path: CnodeId,
        location: LocationId,
        sample: impl Into<Value>,
    ) -> Result<()> {
        self.cells.add(&self.definitions, (metric, call_path, location), sample.into())
    }

    /// All that is defined so far.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// The same, to add attributes, parameters or anything else. The builder does not find regions,
    /// call paths and locations that are added this way.
    pub fn definitions_mut(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    /// The definitions, without the samples.
    pub fn into_definitions(self) -> Definitions {
        self.definitions
    }

    /// The definitions and the samples.
    #[doc(hidden)]
    pub fn into_parts(self) -> (Definitions, Cells) {
        (self.definitions, self.cells)
    }

    /// Writes the report, which is then whole or absent.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. An earlier file of that name then stays.
    pub fn write(self, path: impl AsRef<Path>) -> Result<()> {
        self.write_with(Options::new(), path)
    }

    /// Like [`write`](Self::write), with compression or other options.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("profile.cubex");
    /// let mut report = cubew::ReportBuilder::new();
    /// let time = report.metric("time", "sec");
    /// let (main, location) = (report.call_path(["main"])?, report.location(0, 0));
    /// report.add(time, main, location, 1.5)?;
    /// report.write_with(cubew::Options::new().compress(true), path)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn write_with(mut self, options: Options, path: impl AsRef<Path>) -> Result<()> {
        self.cells.fill_callers(&self.definitions);
        let rows = self.cells.into_rows();
        let columns = 0..self.definitions.locations().len();
        let metrics = self.definitions.metrics();
        let mut writer = options.create(path, self.definitions)?;
        for metric in metrics {
            let cnodes = rows.cnodes(metric);
            if cnodes.is_empty() {
                continue;
            }
            let mut metric_writer = writer.metric(metric, Rows::Only(&cnodes))?;
            for &cnode in &cnodes {
                let row = rows.row(metric, cnode, columns.clone());
                row.map_or(Ok(()), |row| metric_writer.write(cnode, &row))?;
            }
        }
        writer.finish()
    }
}
