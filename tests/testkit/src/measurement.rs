//! Writes reports in Score-P's manner: time inclusive, tasks twice, and garbage in unvisited cells.

use std::collections::HashMap;
use std::path::Path;

use cubew::{
    Cnode, CnodeId, Definitions, Entity, Group, GroupKind, Location, LocationKind, Metric,
    MetricKind, Node, Parameter, Region, RegionId, Rows, Step, ValueType, Writer,
};

/// What Score-P was seen to leave as the minimum of a location that made no visit.
const GARBAGE: f64 = 7.1e9;

/// A profile that is being put together, visit by visit.
///
/// A call path is written as `main > solve > smooth{level=1}`, below a root `program` that is
/// always there. A region's paradigm and role follow from its name, as in real programs.
#[derive(Clone, Debug)]
pub struct Measurement {
    definitions: Definitions,
    regions: HashMap<String, RegionId>,
    cnodes: HashMap<(CnodeId, String), CnodeId>,
    /// By call path and location: visits, and exclusive seconds.
    cells: HashMap<(CnodeId, usize), (u64, f64)>,
    spec: Option<String>,
}

fn paradigm_and_role(name: &str) -> (&'static str, &str) {
    let construct = name.strip_prefix("!$omp ").and_then(|rest| rest.split(" @").next());
    match (name, construct) {
        ("program", _) => ("measurement", "artificial"),
        ("TASKS", _) => ("openmp", "artificial"),
        ("KERNELS", _) => ("cuda", "artificial"),
        ("timestep", _) => ("user", "dynamic"),
        (_, Some("for")) => ("openmp", "loop"),
        (_, Some("target")) => ("openmp target", "taskwait"),
        (_, Some(construct)) => ("openmp", construct),
        _ if name.starts_with("instance=") => ("user", "unknown"),
        _ if name.starts_with("MPI_") => ("mpi", "function"),
        _ if name.starts_with("pthread_") => ("pthread", "wrapper"),
        _ if name.starts_with("cuda") => ("cuda", "wrapper"),
        _ if name.ends_with("_kernel") => ("cuda", "kernel"),
        _ if name.starts_with("fftw_") => ("libwrap:fftw", "wrapper"),
        _ => ("compiler", "function"),
    }
}

impl Measurement {
    /// A run of MPI ranks with so many threads each. Location `rank * threads` is a master.
    pub fn new(ranks: usize, threads: usize) -> Self {
        let mut definitions = Definitions::new();
        for (name, value_type, kind, unit) in [
            ("visits", ValueType::UInt64, MetricKind::Exclusive, "occ"),
            ("time", ValueType::Double, MetricKind::Inclusive, "sec"),
            ("min_time", ValueType::MinDouble, MetricKind::Exclusive, "sec"),
            ("max_time", ValueType::MaxDouble, MetricKind::Exclusive, "sec"),
            ("cycles", ValueType::UInt64, MetricKind::Inclusive, "#"),
        ] {
            definitions.add_metric(Metric::new(name, value_type, kind).with_unit(unit), None);
        }
        let machine = definitions.add_node(Node::new("cluster", "machine"), None);
        let node = definitions.add_node(Node::new("node0", "node"), Some(machine));
        for rank in 0..ranks as i64 {
            let group =
                definitions.add_group(Group::process(&format!("MPI Rank {rank}"), rank), node);
            for thread in 0..threads as i64 {
                definitions
                    .add_location(Location::thread(&format!("Thread {thread}"), thread), group);
            }
        }
        let (regions, cnodes, cells) = Default::default();
        let mut measurement = Self { definitions, regions, cnodes, cells, spec: None };
        let program = measurement.region("program");
        let root = measurement.definitions.add_cnode(Cnode::new(program), None);
        (0..ranks).for_each(|rank| _ = measurement.cells.insert((root, rank * threads), (1, 0.0)));
        measurement
    }

    /// Adds a device with one stream, and gives that location's id.
    pub fn add_stream(&mut self) -> usize {
        let node = self.definitions.nodes().next_back().expect("there is a node");
        let group =
            self.definitions.add_group(Group::new("Device", 0, GroupKind::Accelerator), node);
        let stream = Location::new("Stream", 0, LocationKind::AcceleratorStream);
        self.definitions.add_location(stream, group).index()
    }

    /// The definitions so far, to change them.
    pub fn definitions_mut(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    /// Puts a remapping spec into the report.
    pub fn set_spec(&mut self, spec: &str) {
        self.spec = Some(spec.to_owned());
    }

    fn region(&mut self, name: &str) -> RegionId {
        let (paradigm, role) = paradigm_and_role(name);
        let add = || self.definitions.add_region(Region::new(name).with_role(paradigm, role));
        *self.regions.entry(name.to_owned()).or_insert_with(add)
    }

    /// The id of a call path, which is added if it is new.
    pub fn cnode(&mut self, path: &str) -> CnodeId {
        path.split(" > ").fold(CnodeId::new(0), |parent, call| {
            if let Some(&known) = self.cnodes.get(&(parent, call.to_owned())) {
                return known;
            }
            let with_parameter = call.strip_suffix('}').and_then(|call| call.split_once('{'));
            let callee = self.region(with_parameter.map_or(call, |(name, _)| name));
            let cnode = self.definitions.add_cnode(Cnode::new(callee), Some(parent));
            if let Some((key, value)) = with_parameter.and_then(|(_, pair)| pair.split_once('=')) {
                let value = value.parse().map_or(Parameter::Text(value), Parameter::Number);
                self.definitions.add_parameter(cnode, key, value);
            }
            self.cnodes.insert((parent, call.to_owned()), cnode);
            cnode
        })
    }

    /// Records visits of a call path, which take so many seconds together, without their callees.
    pub fn visit(&mut self, path: &str, location: usize, visits: u64, seconds: f64) {
        let cnode = self.cnode(path);
        let cell = self.cells.entry((cnode, location)).or_default();
        *cell = (cell.0 + visits, cell.1 + seconds);
    }

    /// Records one run of a task that ends `path`, and is suspended once.
    ///
    /// Each of `calls` is a call path below the task, which it visits once for so many seconds.
    pub fn run_task(&mut self, path: &str, location: usize, seconds: f64, calls: &[(&str, f64)]) {
        let task = path.rsplit(" > ").next().expect("a path has a call");
        self.visit(path, location, 2, seconds + calls.iter().map(|call| call.1).sum::<f64>());
        self.visit(&format!("TASKS > {task}"), location, 1, seconds);
        for (callee, seconds) in calls {
            self.visit(&format!("TASKS > {task} > {callee}"), location, 1, *seconds);
        }
    }

    /// Declares the callees of `root` to be clusters. `iterations` names each one's, for all ranks.
    pub fn set_clusters(&mut self, root: &str, iterations: &[&str]) {
        let ranks = self.definitions.groups().len();
        let mut attributes = vec![
            ("CLUSTERING".to_owned(), "ON".to_owned()),
            ("CLUSTER ROOT CNODE ID".to_owned(), self.cnode(root).to_string()),
            ("CLUSTER PROCESS NUM".to_owned(), ranks.to_string()),
            ("CLUSTER ITERATION COUNT".to_owned(), iterations.len().to_string()),
        ];
        for (iteration, cluster) in iterations.iter().enumerate() {
            let id = self.cnode(&format!("{root} > {cluster}")).to_string();
            attributes.push((format!("CLUSTER MAPPING {iteration}"), vec![id; ranks].join(",")));
        }
        for (key, value) in attributes {
            self.definitions.set_attribute(Entity::Report, &key, &value);
        }
    }

    /// By call path and location. The root's does not hold `TASKS`.
    fn inclusive_seconds(&self) -> Vec<Vec<f64>> {
        let (tree, width) = (self.definitions.call_tree(), self.definitions.locations().len());
        let mut rows = vec![vec![0.0; width]; self.definitions.cnodes().len()];
        self.cells.iter().for_each(|(&(cnode, at), cell)| rows[cnode.index()][at] = cell.1);
        for step in tree.walk() {
            if let Step::Leave(cnode) = step
                && let Some(parent) = tree.parent(cnode)
                && self.definitions.cnode_name(cnode) != "TASKS"
            {
                (0..width).for_each(|at| rows[parent.index()][at] += rows[cnode.index()][at]);
            }
        }
        rows
    }

    /// Writes the report. `cycles` are 1000 for each second.
    pub fn write(&self, path: &Path) {
        self.try_to_write(path).expect("the measurement can be written");
    }

    fn try_to_write(&self, path: &Path) -> cubew::Result<()> {
        let mut writer = Writer::create(path, self.definitions.clone())?;
        if let Some(spec) = &self.spec {
            writer.add_member("remapping.spec", spec.as_bytes())?;
        }
        let seconds = self.inclusive_seconds();
        for metric in self.definitions.metrics() {
            let mut rows = writer.metric(metric, Rows::All)?;
            for cnode in self.definitions.cnodes() {
                let seconds = &seconds[cnode.index()];
                let visits_at = |at| self.cells.get(&(cnode, at)).map_or(0, |cell| cell.0);
                let visits: Vec<u64> = (0..seconds.len()).map(visits_at).collect();
                let per_visit = |unvisited: f64| -> Vec<f64> {
                    let mean = |(&visits, seconds): (&u64, &f64)| match visits {
                        0 => unvisited,
                        _ => seconds / visits as f64,
                    };
                    visits.iter().zip(seconds).map(mean).collect()
                };
                let as_type = |numbers: Vec<f64>| {
                    cubew::Values::from(numbers)
                        .into_type(self.definitions.metric(metric).value_type)
                };
                let row = match self.definitions.metric(metric).name.as_str() {
                    "visits" => visits.clone().into(),
                    "time" => seconds.clone().into(),
                    "min_time" => as_type(per_visit(0.0))?,
                    "max_time" => as_type(per_visit(GARBAGE))?,
                    _ => {
                        as_type(seconds.iter().map(|seconds| (1000.0 * seconds).round()).collect())?
                    }
                };
                rows.write(cnode, &row)?;
            }
        }
        writer.finish()
    }
}
