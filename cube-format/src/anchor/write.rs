//! Writes an anchor in the one layout that CubeLib's scanner, jCubeR and pycubexr all accept.

use std::io::Write;

use super::text::escape_xml;
use super::xml_out::{Repeated, XmlOut};
use crate::definitions::TraitsId;
use crate::{
    CnodeId, Definitions, Entity, Error, GroupId, GroupKind, LocationKind, MetricId, Parameter,
    RegionId, Resource, Result, Step, Topology,
};

const LANGUAGE_KEY: &str = "CubePL Version";
const LIBRARY_KEY: &str = "Cube Version";
/// In a group with more locations, the later ones share a memo.
const REMEMBERED_THREADS: usize = 4096;
const SYNTAX_KEY: &str = "Cube anchor.xml syntax version";
/// The CubeW release whose output this matches, then the true writer.
const LIBRARY: &str = concat!("4.8.2 (cube-rs ", env!("CARGO_PKG_VERSION"), ")");

/// Writes definitions as an anchor of version 4.4, or 4.7 if they include an accelerator.
pub fn write(definitions: &Definitions, mut output: impl Write) -> Result<()> {
    definitions.check_limits()?;
    let mut writer = AnchorWriter {
        definitions,
        out: XmlOut::new(&mut output),
        region_end: Repeated::default(),
        threads: Vec::new(),
    };
    writer.head()?;
    writer.metrics()?;
    writer.program()?;
    writer.system()?;
    writer.out.raw("</cube>\n").flush()
}

struct AnchorWriter<'a> {
    definitions: &'a Definitions,
    out: XmlOut<'a>,
    region_end: Repeated<[&'a str; 4]>,
    /// For each place in a group, the last location there.
    threads: Vec<Repeated<TraitsId>>,
}

/// The place in the document of each node and group, by which coordinates refer to them.
struct Places {
    nodes: Vec<usize>,
    groups: Vec<usize>,
}

fn syntax_version(definitions: &Definitions) -> &'static str {
    let mut groups = definitions.groups().map(|id| definitions.group(id).kind);
    let has_accelerator = groups.any(|kind| kind == GroupKind::Accelerator)
        || definitions.has_location_of_kind(LocationKind::AcceleratorStream);
    if has_accelerator { "4.7" } else { "4.4" }
}

impl<'a> AnchorWriter<'a> {
    fn head(&mut self) -> Result<()> {
        let definitions = self.definitions;
        let version = syntax_version(definitions);
        self.out.raw("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\n");
        self.out.raw("<cube version=\"").raw(version).raw("\">\n");
        let language = definitions.attribute(Entity::Report, LANGUAGE_KEY).unwrap_or("1.1");
        let own = [(LANGUAGE_KEY, language), (LIBRARY_KEY, LIBRARY), (SYNTAX_KEY, version)];
        let is_other = |(key, _): &(&str, &str)| own.iter().all(|(own_key, _)| own_key != key);
        for (key, value) in
            own.into_iter().chain(definitions.attributes(Entity::Report).filter(is_other))
        {
            self.attribute(key, value).drain()?;
        }
        if let Some((key, value)) = definitions.estimates_attribute() {
            self.attribute(key, &value).drain()?;
        }
        self.out.raw("<doc>\n<mirrors>\n");
        for mirror in definitions.mirrors() {
            self.out.element("murl", mirror);
        }
        self.out.raw("</mirrors>\n</doc>\n").drain()
    }

    fn attribute(&mut self, key: &str, value: &str) -> &mut XmlOut<'a> {
        self.out.raw("<attr key=\"").text(key).raw("\" value=\"").text(value).raw("\"/>\n")
    }

    #[inline]
    fn attributes(&mut self, entity: impl Into<Entity>) {
        for (key, value) in self.definitions.attributes(entity) {
            self.attribute(key, value);
        }
    }

    fn metrics(&mut self) -> Result<()> {
        let title = &self.definitions.titles().metrics;
        self.out.raw("<metrics").optional_attribute("title", title).raw(">\n");
        for step in self.definitions.metric_tree().walk() {
            match step {
                Step::Enter(id) => self.metric(id)?,
                Step::Leave(_) => self.out.raw("</metric>\n").drain()?,
            }
        }
        self.out.raw("</metrics>\n").drain()
    }

    fn metric(&mut self, id: MetricId) -> Result<()> {
        let metric = self.definitions.metric(id);
        metric.validate()?;
        let when = |condition, word| if condition { word } else { "" };
        let out =
            self.out.raw("<metric id=\"").number(self.definitions.metric_number(id)).raw("\"");
        out.optional_attribute("type", metric.kind.name());
        out.optional_attribute("viztype", when(metric.ghost, "GHOST"));
        out.optional_attribute("convertible", when(!metric.convertible, "false"));
        out.optional_attribute("cacheable", when(!metric.cacheable, "false")).raw(">\n");
        out.element("disp_name", &metric.display_name).element("uniq_name", &metric.name);
        out.element("dtype", &metric.type_name()).element("uom", &metric.unit);
        out.optional_element("val", &metric.val);
        out.element("url", &metric.url).element("descr", &metric.description);
        let formulas = &metric.formulas;
        if !formulas.expression.is_empty() {
            out.raw("<cubepl").optional_attribute("rowwise", when(!metric.rowwise, "false"));
            out.raw(">").text(&formulas.expression).raw("</cubepl>\n");
        }
        out.optional_element("cubeplinit", &formulas.init);
        let operators = [&formulas.plus, &formulas.minus, &formulas.aggregate];
        for (name, text) in ["plus", "minus", "aggr"].into_iter().zip(operators) {
            if !text.is_empty() {
                out.raw("<cubeplaggr").optional_attribute("cubeplaggrtype", name).raw(">");
                out.text(text).raw("</cubeplaggr>\n");
            }
        }
        self.attributes(id);
        self.out.drain()
    }

    fn program(&mut self) -> Result<()> {
        let title = &self.definitions.titles().calls;
        self.out.raw("<program").optional_attribute("title", title).raw(">\n");
        self.definitions.regions().try_for_each(|id| self.region(id))?;
        for step in self.definitions.call_tree().walk() {
            match step {
                Step::Enter(id) => self.cnode(id)?,
                Step::Leave(_) => self.out.raw("</cnode>\n").drain()?,
            }
        }
        self.out.raw("</program>\n").drain()
    }

    fn region(&mut self, id: RegionId) -> Result<()> {
        let region = self.definitions.region(id);
        let out =
            self.out.raw("<region id=\"").number(id.get()).raw("\" mod=\"").text(region.module);
        out.raw("\" begin=\"").number(region.begin_line).raw("\" end=\"").number(region.end_line);
        let name = escape_xml(region.name);
        out.raw("\">\n<name>").escaped(&name).raw("</name>\n<mangled_name>");
        if region.mangled_name == region.name {
            out.escaped(&name);
        } else {
            out.text(region.mangled_name);
        }
        let others = [region.paradigm, region.role, region.url, region.description];
        out.repeated(&mut self.region_end, others, |out| {
            out.raw("</mangled_name>\n");
            out.element("paradigm", region.paradigm).element("role", region.role);
            out.element("url", region.url).element("descr", region.description);
        });
        self.attributes(id);
        self.out.raw("</region>\n").drain()
    }

    fn cnode(&mut self, id: CnodeId) -> Result<()> {
        let cnode = self.definitions.cnode(id);
        let out = self.out.raw("<cnode id=\"").number(id.get()).raw("\"");
        if cnode.line != -1 {
            out.raw(" line=\"").number(cnode.line).raw("\"");
        }
        out.optional_attribute("mod", cnode.module);
        out.raw(" calleeId=\"").number(cnode.callee.get()).raw("\">\n");
        for (key, value) in self.definitions.parameters(id) {
            let number;
            let (kind, text) = match value {
                Parameter::Text(text) => ("string", text),
                Parameter::Number(value) => {
                    number = format!("{value:?}");
                    ("numeric", number.trim_end_matches(".0"))
                }
            };
            out.raw("<parameter partype=\"").raw(kind).raw("\" parkey=\"").text(key);
            out.raw("\" parvalue=\"").text(text).raw("\" />\n");
        }
        self.attributes(id);
        self.out.drain()
    }

    fn system(&mut self) -> Result<()> {
        let definitions = self.definitions;
        self.out
            .raw("<system")
            .optional_attribute("title", &definitions.titles().system)
            .raw(">\n");
        for step in definitions.node_tree().walk() {
            let Step::Enter(id) = step else {
                self.out.raw("</systemtreenode>\n").drain()?;
                continue;
            };
            let node = definitions.node(id);
            let out = self.out.raw("<systemtreenode Id=\"").number(id.get()).raw("\">\n");
            out.element("name", node.name).element("class", node.class);
            out.optional_element("descr", node.description).drain()?;
            self.attributes(id);
            definitions.groups_of(id).try_for_each(|group| self.group(group))?;
        }
        self.out.raw("<topologies>\n");
        let places = Places::of(definitions);
        for id in definitions.topologies() {
            self.topology(definitions.topology(id), &places)?;
        }
        self.out.raw("</topologies>\n</system>\n").drain()
    }

    fn group(&mut self, id: GroupId) -> Result<()> {
        let group = self.definitions.group(id);
        let out = self.out.raw("<locationgroup Id=\"").number(id.get()).raw("\">\n<name>");
        out.text(group.name).raw("</name>\n<rank>").number(group.rank).raw("</rank>\n");
        out.element("type", group.kind.name());
        self.attributes(id);
        let locations = self.definitions.locations_of(id);
        let places = locations.len().min(REMEMBERED_THREADS).max(self.threads.len());
        self.threads.resize_with(places, Repeated::default);
        for (place, id) in locations.enumerate() {
            let out = self.out.raw("<location Id=\"").number(id.get());
            let peer = &mut self.threads[place % REMEMBERED_THREADS];
            out.repeated(peer, self.definitions.traits_of(id), |out| {
                let location = self.definitions.location(id);
                out.raw("\">\n").element("name", location.name);
                out.raw("<rank>").number(location.rank).raw("</rank>\n");
                out.element("type", location.kind.name());
            });
            self.attributes(id);
            self.out.raw("</location>\n").drain()?;
        }
        self.out.raw("</locationgroup>\n").drain()
    }

    fn topology(&mut self, topology: &Topology, places: &Places) -> Result<()> {
        let (name, dimensions) = (topology.name(), topology.dimensions());
        if dimensions.is_empty() || dimensions.iter().any(|dimension| dimension.size == 0) {
            // It has no cell, so nothing is lost, and CubeLib would refuse the whole report.
            return Ok(());
        }
        let out = self.out.raw("<cart").optional_attribute("name", name);
        out.raw(" ndims=\"").number(dimensions.len()).raw("\">\n");
        for dimension in dimensions {
            out.raw("<dim").optional_attribute("name", &dimension.name);
            out.raw(" size=\"").number(dimension.size).raw("\" periodic=\"");
            out.raw(if dimension.periodic { "true" } else { "false" }).raw("\"/>\n");
        }
        let location_count = self.definitions.locations().len();
        for (occupant, cell) in topology.placements() {
            let (key, place) = match occupant {
                Resource::Node(id) => ("stnId", places.nodes.get(id.index()).copied()),
                Resource::Group(id) => ("lgId", places.groups.get(id.index()).copied()),
                Resource::Location(id) => {
                    ("locId", Some(id.index()).filter(|&i| i < location_count))
                }
            };
            let undefined =
                || format!("topology '{name}' holds {occupant:?}, which is not defined");
            let place = place.ok_or_else(|| Error::invalid(undefined()))?;
            out.raw("<coord ").raw(key).raw("=\"").number(place).raw("\">");
            for (axis, &coordinate) in cell.iter().enumerate() {
                out.raw(if axis == 0 { "" } else { " " }).number(coordinate);
            }
            out.raw("</coord>\n").drain()?;
        }
        out.raw("</cart>\n").drain()
    }
}

impl Places {
    fn of(definitions: &Definitions) -> Self {
        let mut nodes = vec![0; definitions.nodes().len()];
        let mut groups = vec![0; definitions.groups().len()];
        let preorder = || definitions.node_tree().preorder();
        preorder().enumerate().for_each(|(place, id)| nodes[id.index()] = place);
        let all_groups = preorder().flat_map(|node| definitions.groups_of(node));
        all_groups.enumerate().for_each(|(place, id)| groups[id.index()] = place);
        Self { nodes, groups }
    }
}
