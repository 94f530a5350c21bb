//! Machines, processes and threads, as containers.

use hashbrown::HashMap;

use super::damaged;
use super::fields::{Fields, UNDEFINED};
use super::lookup::{Strings, defined};
use crate::{Builder, Container, ContainerId, Kind, Result, Role, Type, TypeId};

/// What has a file of events.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub(super) id: u64,
    pub(super) container: ContainerId,
    pub(super) process: ContainerId,
    pub(super) has_events: bool,
}

pub(super) struct System {
    pub(super) thread_type: TypeId,
    /// In the order of their definitions.
    pub(super) locations: Vec<Location>,
    /// The process of each location.
    pub(super) processes: HashMap<u64, ContainerId>,
    nodes: HashMap<u32, ContainerId>,
    groups: HashMap<u32, ContainerId>,
    types: HashMap<String, TypeId>,
}

impl System {
    pub(super) fn new(builder: &mut Builder) -> Self {
        let process = builder.add_type(Type::new("Process", Kind::Container, TypeId::ROOT));
        let thread_type = builder.add_type(Type::new("Thread", Kind::Container, process));
        Self {
            thread_type,
            locations: Vec::new(),
            processes: HashMap::new(),
            nodes: HashMap::from([(UNDEFINED, ContainerId::ROOT)]),
            groups: HashMap::new(),
            types: HashMap::from([("Process".into(), process), ("Thread".into(), thread_type)]),
        }
    }

    /// OTF2 has no tree of types, so a class of containers is one type wherever it occurs.
    fn container(
        &mut self,
        builder: &mut Builder,
        name: String,
        class: &str,
        parent: ContainerId,
    ) -> Container {
        let holder = builder.so_far()[parent].type_id;
        let define = || builder.add_type(Type::new(class, Kind::Container, holder));
        Container::new(name, *self.types.entry_ref(class).or_insert_with(define), parent, 0)
    }

    pub(super) fn add_node(
        &mut self,
        builder: &mut Builder,
        strings: &Strings,
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        let (id, name, class) = (fields.u32()?, strings.read(fields)?, strings.read(fields)?);
        let parent = *defined(&self.nodes, "system node", fields.u32()?)?;
        let node = self.container(builder, name, &class, parent);
        self.nodes.insert(id, builder.add_container(Container { role: Role::Node, ..node }));
        Ok(())
    }

    pub(super) fn add_group(
        &mut self,
        builder: &mut Builder,
        strings: &Strings,
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        let (id, name) = (fields.u32()?, strings.read(fields)?);
        let (role, class) = match fields.byte()? {
            2 => (Role::Accelerator, "Accelerator"),
            _ => (Role::Process, "Process"),
        };
        let parent = *defined(&self.nodes, "system node", fields.u32()?)?;
        let group = self.container(builder, name, class, parent);
        self.groups.insert(id, builder.add_container(Container { role, rank: Some(id), ..group }));
        Ok(())
    }

    pub(super) fn add_location(
        &mut self,
        builder: &mut Builder,
        strings: &Strings,
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        let (id, name) = (fields.u64()?, strings.read(fields)?);
        let (role, class) = match fields.byte()? {
            2 => (Role::Stream, "Stream"),
            3 => (Role::Metric, "Recorder"),
            _ => (Role::Thread, "Thread"),
        };
        let has_events = fields.u64()? > 0;
        let process = *defined(&self.groups, "location group", fields.u32()?)?;
        if self.processes.insert(id, process).is_some() {
            return Err(damaged(format!("location {id} is defined twice")));
        }
        let rank = builder.so_far()[process].children().len() as u32;
        let name = if name.is_empty() { format!("{class} {rank}") } else { name };
        let location = self.container(builder, name, class, process);
        let fields = vec![("Location".into(), id.to_string())];
        let container =
            builder.add_container(Container { role, rank: Some(rank), fields, ..location });
        self.locations.push(Location { id, container, process, has_events });
        Ok(())
    }
}
