//! Finds the process that a rank in a communicator stands for.

use hashbrown::{HashMap, HashSet};

use super::fields::Fields;
use super::lookup::{Strings, defined};
use super::system::System;
use crate::{Builder, ContainerId, Kind, Result, Type, TypeId, Value, ValueId};

/// The kinds of groups: all locations of a paradigm, positions among those, and oneself.
const WORLD: u8 = 4;
const RANKS: u8 = 5;
const SELF: u8 = 6;

struct Group {
    kind: u8,
    paradigm: u8,
    /// Whether events name positions in the world, and not in this group.
    uses_world_ranks: bool,
    members: Vec<u64>,
}

struct Communicator {
    name: String,
    group: u32,
    /// The second group of an intercommunicator.
    other_group: Option<u32>,
    value: Option<ValueId>,
}

pub(super) struct Communicators {
    pub(super) link_type: TypeId,
    communicators: HashMap<u32, Communicator>,
    groups: HashMap<u32, Group>,
    /// The ids of each paradigm's locations.
    worlds: HashMap<u8, Vec<u64>>,
    /// The processes of the groups that intercommunicators have needed.
    memberships: HashMap<u32, HashSet<ContainerId>>,
}

impl Communicators {
    pub(super) fn new(builder: &mut Builder) -> Self {
        Self {
            link_type: builder.add_type(Type::new("Message", Kind::Link, TypeId::ROOT)),
            communicators: HashMap::new(),
            groups: HashMap::new(),
            worlds: HashMap::new(),
            memberships: HashMap::new(),
        }
    }

    pub(super) fn add_group(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        const MPI: u8 = 4;
        let (id, _name, old_kind) = (fields.u32()?, fields.u32()?, fields.byte()?);
        let count = fields.u32()?;
        let members = fields.list(count.into(), Fields::u64)?;
        // OTF2 1.1 had such groups for MPI alone, and numbered their kinds in another order.
        let old_kind = [RANKS, SELF, WORLD].get(usize::from(old_kind).wrapping_sub(4)).copied();
        let kind = fields.newer(Fields::byte)?.or(old_kind).unwrap_or(0);
        let paradigm = fields.newer(Fields::byte)?.unwrap_or(MPI);
        let uses_world_ranks = fields.newer(Fields::u32)?.is_some_and(|flags| flags & 1 != 0);
        if kind == WORLD {
            self.worlds.insert(paradigm, members);
        } else {
            self.groups.insert(id, Group { kind, paradigm, uses_world_ranks, members });
        }
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        strings: &Strings,
        fields: &mut Fields<'_>,
        is_inter: bool,
    ) -> Result<()> {
        let (id, name, group) = (fields.u32()?, strings.read(fields)?, fields.u32()?);
        let name = if name.is_empty() { format!("Communicator {id}") } else { name };
        let other_group = is_inter.then(|| fields.u32()).transpose()?;
        self.communicators.insert(id, Communicator { name, group, other_group, value: None });
        Ok(())
    }

    pub(super) fn name(&self, id: u32) -> Result<&str> {
        Ok(&defined(&self.communicators, "communicator", id)?.name)
    }

    /// What the links of a communicator are. Few of a program's communicators carry any.
    pub(super) fn value(&mut self, builder: &mut Builder, id: u32) -> Option<ValueId> {
        let Communicator { name, value, .. } = self.communicators.get_mut(&id)?;
        let define = || builder.add_value(Value::new(name.as_str(), self.link_type));
        Some(*value.get_or_insert_with(define))
    }

    /// The process that `own` calls `rank`, if there is one.
    pub(super) fn peer(
        &mut self,
        system: &System,
        id: u32,
        own: ContainerId,
        rank: u32,
    ) -> Result<Option<ContainerId>> {
        let communicator = defined(&self.communicators, "communicator", id)?;
        let process_at = |group: &Group, position: u64| {
            let location =
                self.worlds.get(&group.paradigm)?.get(usize::try_from(position).ok()?)?;
            system.processes.get(location).copied()
        };
        let mut group = defined(&self.groups, "group", communicator.group)?;
        if let Some(other) = communicator.other_group {
            let processes = group.members.iter().filter_map(|&member| process_at(group, member));
            let members = self.memberships.entry(communicator.group);
            if members.or_insert_with(|| processes.collect()).contains(&own) {
                group = defined(&self.groups, "group", other)?;
            }
        }
        Ok(match group.kind {
            SELF => Some(own),
            RANKS if group.uses_world_ranks => process_at(group, rank.into()),
            RANKS => group.members.get(rank as usize).and_then(|&member| process_at(group, member)),
            _ => None,
        })
    }
}
