//! Finds the process that a rank in a communicator stands for.

use hashbrown::{HashMap, HashSet};

use super::fields::Fields;
use super::global::Draft;
use super::lookup::IdMap;
use super::system::System;
use crate::{ContainerId, Result};

/// The kinds of groups: all locations of a paradigm, positions among those, and oneself.
const WORLD_OF_LOCATIONS: u8 = 4;
const RANKS: u8 = 5;
const SELF: u8 = 6;
/// Since OTF2 3.2, a paradigm may list its processes instead of their locations.
const WORLD_OF_PROCESSES: u8 = 7;

const MPI: u8 = 4;

/// The side of an intercommunicator whose group is "oneself", which the other side cannot name.
const UNNAMED: ContainerId = ContainerId::ROOT;

/// Messages that agree in all this do not overtake each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Channel {
    /// The process that sends, or the root if the communicator does not name it.
    pub sender: ContainerId,
    /// The process that receives, likewise.
    pub receiver: ContainerId,
    /// The id of the communicator.
    pub communicator: u32,
    /// The tag.
    pub tag: u32,
}

/// The two processes of a message, as one of them sees it.
pub(super) struct Ends {
    pub(super) own: ContainerId,
    pub(super) peer: ContainerId,
}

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
}

#[derive(Default)]
pub(super) struct Communicators {
    communicators: IdMap<Communicator>,
    groups: IdMap<Group>,
    /// By paradigm, the process at each position.
    worlds: IdMap<Vec<Option<ContainerId>>>,
    /// The processes in the groups of intercommunicators.
    memberships: HashMap<u32, HashSet<ContainerId>>,
}

impl Communicators {
    pub(super) fn add_group(&mut self, system: &System, fields: &mut Fields<'_>) -> Result<()> {
        let [id, _name] = [fields.u32()?, fields.u32()?];
        let old_kind = fields.byte()?;
        let count = fields.u32()?;
        let members = fields.list(count.into(), Fields::u64)?;
        // OTF2 1.1 had such groups for MPI alone, and numbered their kinds in another order.
        let old_kind = [RANKS, SELF, WORLD_OF_LOCATIONS].get(usize::from(old_kind).wrapping_sub(4));
        let kind = fields.newer(Fields::byte)?.or(old_kind.copied()).unwrap_or(0);
        let paradigm = fields.newer(Fields::byte)?.unwrap_or(MPI);
        let uses_world_ranks = fields.newer(Fields::u32)?.is_some_and(|flags| flags & 1 != 0);
        let process = |id: u64| match kind {
            WORLD_OF_LOCATIONS => system.locations.get(&id).map(|location| location.process),
            _ => system.groups.get(&u32::try_from(id).ok()?).copied(),
        };
        match kind {
            WORLD_OF_LOCATIONS | WORLD_OF_PROCESSES => {
                self.worlds.insert(paradigm.into(), members.into_iter().map(process).collect());
            }
            RANKS | SELF => {
                self.groups.insert(id, Group { kind, paradigm, uses_world_ranks, members })
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        draft: &mut Draft,
        fields: &mut Fields<'_>,
        is_inter: bool,
    ) -> Result<()> {
        let id = fields.u32()?;
        let name = draft.text(fields)?;
        let name = if name.is_empty() { format!("Communicator {id}") } else { name };
        let group = fields.u32()?;
        let other_group = is_inter.then(|| fields.u32()).transpose()?;
        for side in other_group.into_iter().flat_map(|other| [group, other]) {
            if let Some(group) =
                self.groups.get(side).filter(|_| !self.memberships.contains_key(&side))
            {
                let members = group.members.iter().filter_map(|&at| self.process_at(group, at));
                self.memberships.insert(side, members.collect());
            }
        }
        self.communicators.insert(id, Communicator { name, group, other_group });
        Ok(())
    }

    pub(super) fn mpi_world(&self) -> &[Option<ContainerId>] {
        self.worlds.get(MPI.into()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn name(&self, id: u32) -> Option<&str> {
        Some(&self.communicators.get(id)?.name)
    }

    /// The processes of a communicator by rank, and those of its second group if it has one.
    pub(super) fn members(&self, id: u32) -> Option<[Vec<ContainerId>; 2]> {
        let communicator = self.communicators.get(id)?;
        let processes = |group: u32| -> Option<Vec<_>> {
            let group = self.groups.get(group)?;
            group.members.iter().map(|&at| self.process_at(group, at)).collect()
        };
        let second = communicator.other_group.map_or(Some(Vec::new()), processes)?;
        Some([processes(communicator.group)?, second])
    }

    #[inline]
    fn process_at(&self, group: &Group, position: u64) -> Option<ContainerId> {
        *self.worlds.get(group.paradigm.into())?.get(usize::try_from(position).ok()?)?
    }

    #[inline]
    fn member(&self, group: &Group, rank: u32) -> Option<ContainerId> {
        let position =
            if group.uses_world_ranks { rank.into() } else { *group.members.get(rank as usize)? };
        self.process_at(group, position)
    }

    /// The ends of a message between `own` and what that calls `rank`, if there is such a rank.
    #[inline]
    pub(super) fn ends(&self, id: u32, own: ContainerId, rank: u32) -> Option<Ends> {
        let communicator = self.communicators.get(id)?;
        let first = self.groups.get(communicator.group)?;
        let Some(other) = communicator.other_group else {
            let peer = if first.kind == SELF { own } else { self.member(first, rank)? };
            return Some(Ends { own, peer });
        };
        let second = self.groups.get(other)?;
        let is_in = |group| self.memberships.get(&group).is_some_and(|it| it.contains(&own));
        let is_in_first =
            if first.kind == SELF { !is_in(other) } else { is_in(communicator.group) };
        let [near, far] = if is_in_first { [first, second] } else { [second, first] };
        Some(Ends {
            own: if near.kind == SELF { UNNAMED } else { own },
            peer: if far.kind == SELF { UNNAMED } else { self.member(far, rank)? },
        })
    }
}
