//! The `<system>` section, in today's form and as machine, node, process and thread.

use std::borrow::Cow;

use super::element::Element::{self, Class, Descr, Name, Rank, Type};
use super::element::Tag;
use super::parser::{Fields, Parser, as_syntax, unexpected};
use super::shortcuts::{PlainProcess, PlainThread, closing, location_id};
use super::text::number;
use crate::definitions::{NewIds, new_id};
use crate::{
    Dimension, Error, Group, GroupId, GroupKind, Location, LocationKind, Node, NodeId, Resource,
    Result, Topology,
};

/// Of a process with more threads, the others are scanned in full.
const MAX_USUAL_THREADS: usize = 4096;

/// The places in the document of the old `<machine>` and `<node>` elements, which count apart.
#[derive(Default)]
struct OldLevels {
    machines: Vec<NodeId>,
    nodes: Vec<NodeId>,
}

impl Parser<'_> {
    pub(super) fn system(&mut self) -> Result<()> {
        use Element::{LocationGroup, Machine, Process, SystemTreeNode};
        self.anchor.definitions.titles_mut().system = self.title();
        let mut levels = OldLevels::default();
        let mut open: Option<NodeId> = None;
        let mut tag = self.scanner.next_tag()?;
        loop {
            match (tag, open) {
                (Tag::Open(element @ (SystemTreeNode | Machine | Element::Node)), _) => {
                    let id;
                    (id, tag) = self.node(element, open)?;
                    levels.machines.extend((element == Machine).then_some(id));
                    levels.nodes.extend((element == Element::Node).then_some(id));
                    open = Some(id);
                    continue;
                }
                (Tag::Open(element @ (LocationGroup | Process)), Some(id)) => {
                    self.group(element, id)?;
                    self.plain_processes(id)?;
                }
                (Tag::Close(SystemTreeNode | Machine | Element::Node), Some(id)) => {
                    open = self.anchor.definitions.node_tree().parent(id);
                }
                (Tag::Open(Element::Topologies), None) => {
                    let new_ids = self.renumber()?;
                    self.topologies(&new_ids, &levels)?;
                    return self.close(Element::System);
                }
                (Tag::Close(Element::System), None) => return self.renumber().map(drop),
                _ => return Err(unexpected(tag, Element::System)),
            }
            tag = self.scanner.next_tag()?;
        }
    }

    fn node(&mut self, element: Element, parent: Option<NodeId>) -> Result<(NodeId, Tag)> {
        self.nodes.push(self.scanner.required_number("Id")?)?;
        let next = self.read_fields(&[Name, Class, Descr])?;
        let class = match element {
            Element::Machine => "machine",
            Element::Node => "node",
            _ => self.fields.text(Class),
        };
        let node = Node::new(self.fields.text(Name), class);
        let node = Node { description: self.fields.text(Descr), ..node };
        let id = self.anchor.definitions.add_node(node, parent);
        self.assign_attributes(id);
        Ok((id, next))
    }

    fn group(&mut self, element: Element, node: NodeId) -> Result<()> {
        self.groups.push(self.scanner.required_number("Id")?)?;
        let tag = self.read_fields(&[Name, Rank, Type])?;
        let kind = match self.fields.get(Type).map(str::trim) {
            None | Some("process") => GroupKind::Process,
            Some("metrics") => GroupKind::Metrics,
            Some("accelerator") => GroupKind::Accelerator,
            Some(other) => {
                self.warn(format!("the unknown group type {other:?} is read as process"));
                GroupKind::Process
            }
        };
        let (name, rank) = name_and_rank(&self.fields, element)?;
        let id = self.anchor.definitions.add_group(Group::new(&name, rank, kind), node);
        self.assign_attributes(id);
        self.rest_of_group(element, id, tag)
    }

    /// Reads from `tag` to the end of a group.
    fn rest_of_group(&mut self, element: Element, id: GroupId, mut tag: Tag) -> Result<()> {
        while tag != Tag::Close(element) {
            match tag {
                Tag::Open(inner @ (Element::Location | Element::Thread)) => {
                    self.location(inner, id)?;
                }
                Tag::Open(Element::Attr) => self.attribute(id)?,
                _ => return Err(unexpected(tag, element)),
            }
            self.plain_threads(id)?;
            tag = self.scanner.next_tag()?;
        }
        Ok(())
    }

    /// Reads on while processes have the usual layout.
    fn plain_processes(&mut self, node: NodeId) -> Result<()> {
        while let Some(process) = PlainProcess::scan(self.scanner.ahead()) {
            self.groups.push(process.id)?;
            let group = Group::process(&process.name, process.rank);
            let id = self.anchor.definitions.add_group(group, node);
            self.scanner.advance(process.length);
            self.plain_threads(id)?;
            if let Some(length) = closing(self.scanner.ahead(), "</locationgroup>") {
                self.scanner.advance(length);
            } else {
                let tag = self.scanner.next_tag()?;
                self.rest_of_group(Element::LocationGroup, id, tag)?;
            }
        }
        Ok(())
    }

    /// Reads on while threads have the usual layout.
    fn plain_threads(&mut self, group: GroupId) -> Result<()> {
        loop {
            let place = self.threads_like_their_peers(group)?;
            let ahead = self.scanner.ahead();
            let Some((id, id_length)) = location_id(ahead) else { return Ok(()) };
            let Some(thread) = PlainThread::scan(&ahead[id_length..]) else { return Ok(()) };
            self.locations.push(id)?;
            let definitions = &mut self.anchor.definitions;
            let added =
                definitions.add_location(Location::thread(&thread.name, thread.rank), group);
            let length = id_length + thread.length;
            let usual = (ahead[id_length..length].to_owned(), definitions.traits_of(added));
            if let Some(known) = self.usual_threads.get_mut(place) {
                *known = usual;
            } else if place < MAX_USUAL_THREADS {
                self.usual_threads.resize(place + 1, usual);
            }
            self.scanner.advance(length);
        }
    }

    /// But for its id, a thread's text is nearly always that of its peer in the last process, and
    /// then one comparison reads it. Returns how many locations the group then has.
    fn threads_like_their_peers(&mut self, group: GroupId) -> Result<usize> {
        let place = self.anchor.definitions.locations_of(group).len();
        let peers = self.usual_threads.get(place..).unwrap_or_default();
        let (mut rest, mut count) = (self.scanner.ahead(), 0);
        for (text, _) in peers {
            let Some((id, id_length)) = location_id(rest) else { break };
            let Some(after) = rest[id_length..].strip_prefix(text) else { break };
            self.locations.push(id)?;
            (rest, count) = (after, count + 1);
        }
        let traits = peers[..count].iter().map(|&(_, traits)| traits);
        self.anchor.definitions.add_locations(traits, group);
        self.scanner.advance(self.scanner.ahead().len() - rest.len());
        Ok(place + count)
    }

    fn location(&mut self, element: Element, group: GroupId) -> Result<()> {
        self.locations.push(self.scanner.required_number("Id")?)?;
        let tag = self.read_fields(&[Name, Rank, Type])?;
        if tag != Tag::Close(element) {
            return Err(unexpected(tag, element));
        }
        let kind = match self.fields.get(Type).map(str::trim) {
            None | Some("thread") => LocationKind::Thread,
            Some("metric") => LocationKind::Metric,
            Some("accelerator stream" | "gpu") => LocationKind::AcceleratorStream,
            Some(other) => {
                self.warn(format!("the unknown location type {other:?} is read as thread"));
                LocationKind::Thread
            }
        };
        let (name, rank) = name_and_rank(&self.fields, element)?;
        let id = self.anchor.definitions.add_location(Location::new(&name, rank, kind), group);
        self.assign_attributes(id);
        Ok(())
    }

    fn topologies(&mut self, new_ids: &NewIds, levels: &OldLevels) -> Result<()> {
        loop {
            match self.scanner.next_tag()? {
                Tag::Open(Element::Cart) => self.topology(new_ids, levels)?,
                Tag::Close(Element::Topologies) => return Ok(()),
                tag => return Err(unexpected(tag, Element::Topologies)),
            }
        }
    }

    fn topology(&mut self, new_ids: &NewIds, levels: &OldLevels) -> Result<()> {
        let name = self.scanner.attribute("name").unwrap_or_default().into_owned();
        let mut dimensions = Vec::new();
        let mut tag = self.scanner.next_tag()?;
        while tag == Tag::Open(Element::Dim) {
            let name = self.scanner.attribute("name").unwrap_or_default();
            let dimension = Dimension::new(&name, self.scanner.required_number("size")?);
            dimensions.push(dimension.with_periodic(self.scanner.is_attribute("periodic", "true")));
            self.close(Element::Dim)?;
            tag = self.scanner.next_tag()?;
        }
        let mut topology = Topology::new(&name, dimensions);
        let (mut text, mut cell) = (String::new(), Vec::new());
        while tag == Tag::Open(Element::Coord) {
            let occupant = self.occupant(new_ids, levels)?;
            self.scanner.text(Element::Coord, &mut text)?;
            cell.clear();
            for word in text.split_ascii_whitespace() {
                cell.push(number(word, "a coordinate")?);
            }
            topology.place(occupant, &cell).map_err(as_syntax)?;
            tag = self.scanner.next_tag()?;
        }
        self.anchor.definitions.add_topology(topology);
        if tag == Tag::Close(Element::Cart) { Ok(()) } else { Err(unexpected(tag, Element::Cart)) }
    }

    /// Locations are referred to by id, but groups and nodes by their place in the document.
    fn occupant(&self, new_ids: &NewIds, levels: &OldLevels) -> Result<Resource> {
        let keys = ["locId", "thrdId", "lgId", "procId", "stnId", "nodeId", "machId"];
        let stated = keys.into_iter().find_map(|key| Some((key, self.scanner.attribute(key)?)));
        let (key, text) = stated.ok_or_else(|| Error::syntax("<coord> refers to nothing"))?;
        let place: u32 = number(&text, key)?;
        let definitions = &self.anchor.definitions;
        let node = |old: NodeId| Resource::Node(NodeId::new(new_id(&new_ids.nodes, old.get())));
        let occupant = match key {
            "locId" | "thrdId" => definitions.locations().nth(place as usize).map(Resource::from),
            "lgId" | "procId" => (definitions.groups().nth(place as usize))
                .map(|_| Resource::Group(GroupId::new(new_id(&new_ids.groups, place)))),
            "stnId" => definitions.nodes().nth(place as usize).map(node),
            "nodeId" => levels.nodes.get(place as usize).copied().map(node),
            _ => levels.machines.get(place as usize).copied().map(node),
        };
        occupant.ok_or_else(|| Error::syntax(format!("{key} {place} is not defined")))
    }
}

/// The old levels may go without a name, and are then called by their rank.
fn name_and_rank(fields: &Fields, element: Element) -> Result<(Cow<'_, str>, i64)> {
    let rank = fields.get(Rank).map_or(Ok(0), |text| number(text, "a rank"))?;
    let name = match (fields.text(Name), element) {
        ("", Element::Process) => format!("Process {rank}").into(),
        ("", Element::Thread) => format!("Thread {rank}").into(),
        (name, _) => name.into(),
    };
    Ok((name, rank))
}
