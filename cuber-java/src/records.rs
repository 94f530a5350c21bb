//! Definitions as bytes, in the order in which `EntityReader.java` reads them.
//!
//! Numbers are big-endian. A text is its place in a table; a new one is followed by its UTF-8.

use cuber::{
    Definitions, Entity, GroupKind, Id, LocationKind, MetricKind, Parameter, Report, Resource,
    Topology,
};
use hashbrown::HashMap;

use crate::failure::Failure;

/// Encodes the part that one of the `_PART` constants of `NativeReport` names.
pub(crate) fn encode(report: &Report, part: i32) -> Result<Vec<u8>, Failure> {
    let definitions = report.definitions();
    let mut records = Records::new(definitions);
    match part {
        0 => {
            records.header(report);
            records.metrics();
        }
        1 => records.program(),
        2 => records.system(),
        3 => records.topologies(),
        4 => records.list(report.warnings()),
        _ => return Err(Failure::argument("no such part")),
    }
    Ok(records.bytes)
}

pub(crate) struct Records<'a> {
    definitions: &'a Definitions,
    pub(crate) bytes: Vec<u8>,
    texts: HashMap<&'a str, usize>,
}

impl<'a> Records<'a> {
    pub(crate) fn new(definitions: &'a Definitions) -> Self {
        Self { definitions, bytes: Vec::new(), texts: HashMap::new() }
    }

    pub(crate) fn doubles(&mut self, numbers: impl IntoIterator<Item = f64>) {
        self.bytes.extend(numbers.into_iter().flat_map(f64::to_be_bytes));
    }

    pub(crate) fn int(&mut self, number: i32) {
        self.bytes.extend(number.to_be_bytes());
    }

    pub(crate) fn long(&mut self, number: i64) {
        self.bytes.extend(number.to_be_bytes());
    }

    pub(crate) fn size(&mut self, size: impl TryInto<i32>) {
        self.int(size.try_into().unwrap_or(i32::MAX));
    }

    fn parent(&mut self, parent: Option<impl Id>) {
        self.int(parent.map_or(-1, |id| id.index() as i32));
    }

    pub(crate) fn utf8(&mut self, text: &str) {
        self.size(text.len());
        self.bytes.extend(text.as_bytes());
    }

    fn texts(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        for text in texts {
            let next = self.texts.len();
            let place = *self.texts.entry(text).or_insert(next);
            self.size(place);
            if place == next {
                self.utf8(text);
            }
        }
    }

    fn list(&mut self, texts: &'a [String]) {
        self.size(texts.len());
        self.texts(texts.iter().map(String::as_str));
    }

    fn attributes(&mut self, entity: impl Into<Entity>) {
        let pairs: Vec<_> = self.definitions.attributes(entity.into()).collect();
        self.size(pairs.len());
        self.texts(pairs.into_iter().flat_map(|(key, value)| [key, value]));
    }

    fn header(&mut self, report: &'a Report) {
        let all = self.definitions;
        let nodes = all.nodes().len();
        let groups = all.groups().len();
        let locations = all.locations().len();
        for count in
            [all.metrics().len(), all.regions().len(), all.cnodes().len(), nodes, groups, locations]
        {
            self.size(count);
        }
        let titles = all.titles();
        self.texts([report.version(), &titles.metrics, &titles.calls, &titles.system]);
        self.list(all.mirrors());
        self.attributes(Entity::Report);
    }

    fn metrics(&mut self) {
        let all = self.definitions;
        for id in all.metrics() {
            let metric = all.metric(id);
            self.parent(all.metric_tree().parent(id));
            self.size(metric.ghost);
            if metric.ghost {
                continue;
            }
            self.size(matches!(
                metric.kind,
                MetricKind::Inclusive | MetricKind::PrederivedInclusive
            ));
            self.utf8(&metric.value_type.to_string());
            self.utf8(&metric.type_name());
            let texts = [
                &metric.name,
                &metric.display_name,
                &metric.unit,
                &metric.url,
                &metric.description,
            ];
            self.texts(texts.map(String::as_str));
            self.attributes(id);
        }
    }

    fn program(&mut self) {
        let all = self.definitions;
        for id in all.regions() {
            let region = all.region(id);
            self.texts([region.name, region.mangled_name, region.paradigm, region.role]);
            self.int(region.begin_line);
            self.int(region.end_line);
            self.texts([region.url, region.description, region.module]);
            self.attributes(id);
        }
        for id in all.cnodes() {
            let cnode = all.cnode(id);
            self.size(cnode.callee.index());
            self.parent(all.call_tree().parent(id));
            self.texts([cnode.module]);
            self.int(cnode.line);
            self.size(all.parameters(id).count());
            for (key, value) in all.parameters(id) {
                self.texts([key]);
                self.size(matches!(value, Parameter::Text(_)));
                match value {
                    Parameter::Text(text) => self.texts([text]),
                    Parameter::Number(number) => self.long(number as i64),
                }
            }
            self.attributes(id);
        }
    }

    fn system(&mut self) {
        let all = self.definitions;
        for id in all.nodes() {
            let node = all.node(id);
            self.parent(all.node_tree().parent(id));
            self.texts([node.name, node.description, node.class]);
            self.attributes(id);
        }
        // Kinds cross as the ordinals of Java's enums.
        for id in all.groups() {
            let group = all.group(id);
            let kinds = [GroupKind::Process, GroupKind::Metrics, GroupKind::Accelerator];
            let kind = kinds.iter().position(|&kind| kind == group.kind);
            self.ranked(all.node_of(id), group.rank, group.name, kind);
            self.attributes(id);
        }
        for id in all.locations() {
            let location = all.location(id);
            let kinds =
                [LocationKind::Thread, LocationKind::AcceleratorStream, LocationKind::Metric];
            let kind = kinds.iter().position(|&kind| kind == location.kind);
            self.ranked(all.group_of(id), location.rank, location.name, kind);
            self.attributes(id);
        }
    }

    fn ranked(&mut self, parent: impl Id, rank: i64, name: &'a str, kind: Option<usize>) {
        self.size(parent.index());
        self.long(rank);
        self.texts([name]);
        self.size(kind.map_or(0, |kind| kind + 1));
    }

    fn topologies(&mut self) {
        let all = self.definitions;
        self.size(all.topologies().len());
        for topology in all.topologies().map(|id| all.topology(id)) {
            self.texts([topology.name()]);
            self.size(topology.dimensions().len());
            for dimension in topology.dimensions() {
                self.size(dimension.size);
                self.size(dimension.periodic);
                self.texts([dimension.name.as_str()]);
            }
            let cells = cells_of_locations(all, topology);
            self.size(cells.len());
            cells.iter().for_each(|&(location, _)| self.size(location));
            cells.iter().flat_map(|&(_, cell)| cell).for_each(|&at| self.size(at));
        }
    }
}

/// Each placed location with its cell. One that has none of its own takes its group's or node's.
fn cells_of_locations<'a>(all: &Definitions, topology: &'a Topology) -> Vec<(usize, &'a [u64])> {
    let mut cells: HashMap<Resource, &[u64]> = topology.placements().collect();
    for node in all.nodes() {
        let parent = all.node_tree().parent(node);
        if let Some(&cell) = parent.and_then(|parent| cells.get(&Resource::Node(parent))) {
            cells.entry(Resource::Node(node)).or_insert(cell);
        }
    }
    let cell_of = |location| {
        let group = all.group_of(location);
        let owners = [
            Resource::Location(location),
            Resource::Group(group),
            Resource::Node(all.node_of(group)),
        ];
        owners.iter().find_map(|owner| Some((location.index(), *cells.get(owner)?)))
    };
    all.locations().filter_map(cell_of).collect()
}
