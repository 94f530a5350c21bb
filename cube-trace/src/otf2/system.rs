//! Machines, processes and threads, as containers.

use hashbrown::{HashMap, HashSet};

use super::fields::{Fields, UNDEFINED};
use super::global::Draft;
use crate::ranks::named_ranks;
use crate::{Container, ContainerId, Kind, Result, Role, Trace, Type, TypeId};

/// What has a file of events.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Location {
    /// Its id in the trace.
    pub id: u64,
    /// Its container.
    pub container: ContainerId,
    /// The container of its location group.
    pub process: ContainerId,
    pub(super) has_events: bool,
}

pub(super) struct System {
    pub(super) thread_type: TypeId,
    pub(super) nodes: HashMap<u32, ContainerId>,
    pub(super) groups: HashMap<u32, ContainerId>,
    pub(super) locations: HashMap<u64, Location>,
    types: HashMap<String, TypeId>,
}

impl System {
    pub(super) fn new(outline: &mut Trace) -> Self {
        let process = outline.add_type(Type::new("Process", Kind::Container, TypeId::ROOT));
        let thread_type = outline.add_type(Type::new("Thread", Kind::Container, process));
        Self {
            thread_type,
            nodes: HashMap::from([(UNDEFINED, ContainerId::ROOT)]),
            groups: HashMap::new(),
            locations: HashMap::new(),
            types: HashMap::from([("Process".into(), process), ("Thread".into(), thread_type)]),
        }
    }

    /// OTF2 has no tree of types, so a class of containers is one type wherever it occurs.
    fn container(
        &mut self,
        outline: &mut Trace,
        name: String,
        class: &str,
        parent: ContainerId,
    ) -> Container {
        let holder = outline[parent].type_id;
        let define = || outline.add_type(Type::new(class, Kind::Container, holder));
        Container::new(name, *self.types.entry_ref(class).or_insert_with(define), parent, 0)
    }

    /// The root stands in for a node that is not defined.
    fn node(&self, draft: &mut Draft, id: u32) -> ContainerId {
        self.nodes.get(&id).copied().unwrap_or_else(|| {
            draft.warn_of_missing("system node", id);
            ContainerId::ROOT
        })
    }

    pub(super) fn add_node(&mut self, draft: &mut Draft, fields: &mut Fields<'_>) -> Result<()> {
        let id = fields.u32()?;
        let [name, class] = [draft.text(fields)?, draft.text(fields)?];
        let parent = self.node(draft, fields.u32()?);
        if !self.nodes.contains_key(&id) {
            let node = self.container(&mut draft.outline, name, &class, parent);
            self.nodes
                .insert(id, draft.outline.add_container(Container { role: Role::Node, ..node }));
        }
        Ok(())
    }

    pub(super) fn add_group(&mut self, draft: &mut Draft, fields: &mut Fields<'_>) -> Result<()> {
        let id = fields.u32()?;
        let name = draft.text(fields)?;
        let role = if fields.byte()? == 2 { Role::Accelerator } else { Role::Process };
        let parent = self.node(draft, fields.u32()?);
        if !self.groups.contains_key(&id) {
            self.define_group(&mut draft.outline, id, name, role, parent);
        }
        Ok(())
    }

    fn define_group(
        &mut self,
        outline: &mut Trace,
        id: u32,
        name: String,
        role: Role,
        parent: ContainerId,
    ) -> ContainerId {
        let class = if role == Role::Accelerator { "Accelerator" } else { "Process" };
        let name = if name.is_empty() { format!("{class} {id}") } else { name };
        let group = self.container(outline, name, class, parent);
        let container = outline.add_container(Container { role, ..group });
        self.groups.insert(id, container);
        container
    }

    /// Of several definitions with one id, the first holds, as for nodes and groups.
    pub(super) fn add_location(
        &mut self,
        draft: &mut Draft,
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        let id = fields.u64()?;
        let name = draft.text(fields)?;
        let (role, class) = match fields.byte()? {
            2 => (Role::Stream, "Stream"),
            3 => (Role::Metric, "Recorder"),
            _ => (Role::Thread, "Thread"),
        };
        let has_events = fields.defined_u64()?.is_some_and(|count| count > 0);
        let group = fields.u32()?;
        if self.locations.contains_key(&id) {
            return Ok(());
        }
        let process = self.groups.get(&group).copied().unwrap_or_else(|| {
            let name = if group == UNDEFINED { "Process".into() } else { String::new() };
            if group != UNDEFINED {
                draft.warn_of_missing("location group", group);
            }
            self.define_group(&mut draft.outline, group, name, Role::Process, ContainerId::ROOT)
        });
        let rank = draft.outline[process].children().len() as u32;
        let name = if name.is_empty() { format!("{class} {rank}") } else { name };
        let location = self.container(&mut draft.outline, name, class, process);
        let fields = vec![("Location".into(), id.to_string())];
        let location = Container { role, rank: Some(rank), fields, ..location };
        let container = draft.outline.add_container(location);
        self.locations.insert(id, Location { id, container, process, has_events });
        Ok(())
    }

    /// A group's rank is its position among MPI's processes, or without those the one in its name.
    /// Any other gets its id, or the next free number.
    pub(super) fn assign_ranks(&self, outline: &mut Trace, mpi_world: &[Option<ContainerId>]) {
        let mut groups: Vec<_> = self.groups.iter().map(|(&id, &group)| (id, group)).collect();
        groups.sort_unstable();
        let mut given: Vec<_> =
            (0..).zip(mpi_world).filter_map(|(at, &it)| Some((at, it?))).collect();
        if given.is_empty() {
            let all = groups.iter().map(|&(_, group)| group);
            let processes = all.filter(|&group| outline[group].role == Role::Process);
            let named = named_ranks(processes.clone().map(|group| outline[group].name.as_str()));
            given = named.into_iter().flatten().zip(processes).collect();
        }
        let mut taken = HashSet::new();
        let mut free = 0;
        for (wanted, group) in given.into_iter().chain(groups) {
            if outline[group].rank.is_some() {
                continue;
            }
            while taken.contains(&free) {
                free += 1;
            }
            let rank = if wanted == UNDEFINED || taken.contains(&wanted) { free } else { wanted };
            taken.insert(rank);
            outline.containers[group.index()].rank = Some(rank);
        }
    }

    /// The locations of each group that has some, by their ids.
    pub(super) fn into_processes(self) -> Vec<Vec<Location>> {
        let mut locations: Vec<_> = self.locations.into_values().collect();
        locations.sort_unstable_by_key(|location| (location.process, location.id));
        locations.chunk_by(|a, b| a.process == b.process).map(<[_]>::to_vec).collect()
    }
}
