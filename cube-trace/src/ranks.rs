//! Which containers are the processes of a program, and their ranks.

use std::ops::RangeInclusive;

use hashbrown::HashSet;

use crate::{ContainerId, Content, Error, ErrorKind, Result, Role, Trace, TrackId};

/// Reads a list of ranks for [`TraceReader::ranks`](crate::TraceReader::ranks).
///
/// ```
/// assert_eq!(cube_trace::parse_ranks("0-3, 8")?, [0..=3, 8..=8]);
/// # Ok::<(), cube_trace::Error>(())
/// ```
pub fn parse_ranks(text: &str) -> Result<Vec<RangeInclusive<u32>>> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let ranks = first.trim().parse().ok()?..=last.trim().parse().ok()?;
        (!ranks.is_empty()).then_some(ranks)
    };
    let ranges: Option<_> = text.split(',').map(range).collect();
    ranges.ok_or_else(|| Error::new(ErrorKind::Invalid, "ranks are given as in 0-3,8"))
}

/// The number in a name such as `MPI Rank 3`, SimGrid's `rank-3`, EZTrace's `P#3` or StarPU's
/// `program3_`.
fn rank_in_name(name: &str) -> Option<u32> {
    let name = name.to_ascii_lowercase();
    let rest = ["p#", "program"].iter().find_map(|word| name.strip_prefix(word));
    let rest = rest.or_else(|| Some(name.split_once("rank")?.1))?;
    let rest = rest.trim_start_matches([' ', '-', '_', '#', ':', '=']);
    rest.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?.parse().ok()
}

/// The ranks in the names, if each name has one of its own.
pub(crate) fn named_ranks<'a>(names: impl Iterator<Item = &'a str>) -> Option<Vec<u32>> {
    let mut taken = HashSet::new();
    names.map(|name| rank_in_name(name).filter(|&rank| taken.insert(rank))).collect()
}

impl Trace {
    /// Whether a container is a location of a profile.
    pub(crate) fn is_location(&self, id: ContainerId) -> bool {
        let holds_states = |&track: &TrackId| matches!(self[track].content, Content::States(_));
        matches!(self[id].role, Role::Thread | Role::Stream)
            || self[id].tracks().iter().any(holds_states)
    }

    /// Gives a rank to each process that has none: that in its name, or else its position.
    pub(crate) fn assign_ranks(&mut self) {
        let mut is_process = vec![false; self.containers.len()];
        for (id, _) in self.preorder().filter(|&(id, _)| self.is_location(id)) {
            is_process[self.process_of(id).index()] = true;
        }
        let containers = self.preorder().map(|(id, _)| id);
        let processes: Vec<_> = containers.filter(|id| is_process[id.index()]).collect();
        let named = named_ranks(processes.iter().map(|&id| self[id].name.as_str()));
        for (position, id) in processes.into_iter().enumerate() {
            let rank = named.as_ref().map_or(position as u32, |ranks| ranks[position]);
            self.containers[id.index()].rank.get_or_insert(rank);
        }
    }

    /// The rank of a container that is a process.
    fn process_rank(&self, id: ContainerId) -> Option<u32> {
        self[id].rank.filter(|_| self.process_of(id) == id)
    }

    /// The ranks of the processes, in rising order.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks: Vec<_> =
            self.preorder().filter_map(|(id, _)| self.process_rank(id)).collect();
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// By container, whether it is a wanted process, lies in one or holds one.
    pub(crate) fn containers_of_ranks(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<bool> {
        let mut is_kept = vec![false; self.containers.len()];
        for (at, container) in self.containers.iter().enumerate() {
            let rank = self.process_rank(ContainerId::new(at));
            is_kept[at] = rank.map_or(is_kept[container.parent.index()], &is_wanted);
        }
        for (at, container) in self.containers.iter().enumerate().rev() {
            is_kept[container.parent.index()] |= is_kept[at];
        }
        is_kept
    }

    /// Takes the other containers out of the tree. All keep their ids.
    pub(crate) fn retain_containers(&mut self, is_kept: &[bool]) {
        for container in &mut self.containers {
            container.children.retain(|child| is_kept.get(child.index()) == Some(&true));
        }
    }
}
