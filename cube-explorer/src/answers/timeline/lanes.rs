//! Which rows the timeline has, after filters and groups.

use std::collections::BTreeSet;

use cube_trace::{ContainerId, Kind, StackId, TrackId, TypeId};
use regex::RegexBuilder;

use crate::model::LoadedTrace;
use crate::protocol::{Lanes, Result, bad_question};

/// An unfolded track shows no deeper states than these.
const MAX_LEVELS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Heading,
    /// The innermost states, or those at one depth.
    States(TrackId, Option<usize>),
    Variable(TrackId),
    /// All tracks of a type in a collapsed container.
    Group(TypeId),
}

#[derive(Clone, Copy)]
pub(super) struct LaneRow {
    pub(super) container: ContainerId,
    pub(super) depth: usize,
    pub(super) lane: Lane,
    /// It bears the container's name, its events and its arrows.
    pub(super) is_first: bool,
    /// It also stands for the parent, which has nothing else to show.
    pub(super) is_folded: bool,
    /// Whether it is collapsed, if it has children to show.
    pub(super) is_collapsed: Option<bool>,
}

pub(super) struct Arrangement<'a> {
    pub(super) loaded: &'a LoadedTrace,
    pub(super) lanes: &'a Lanes,
    pub(super) rows: Vec<LaneRow>,
    /// The number of rows at the top that do not scroll.
    pub(super) pinned: usize,
    /// By container, whether it passes the filters.
    pub(super) passes: Vec<bool>,
    /// By container, its first row or that of its group.
    pub(super) row_of: Vec<Option<usize>>,
    pub(super) is_type_hidden: Vec<bool>,
    pub(super) is_value_hidden: Vec<bool>,
}

/// Ids that the trace lacks are passed over, since a link may outlive its file.
pub(super) fn flags(len: usize, ids: &[usize]) -> Vec<bool> {
    let mut flags = vec![false; len];
    ids.iter().filter(|&&id| id < len).for_each(|&id| flags[id] = true);
    flags
}

fn passing(loaded: &LoadedTrace, lanes: &Lanes) -> Vec<bool> {
    let containers = loaded.trace.containers();
    // A pattern that is half typed is taken as plain text.
    let compile = |text: &str| RegexBuilder::new(text).case_insensitive(true).build();
    let pattern = compile(&lanes.find).or_else(|_| compile(&regex::escape(&lanes.find))).ok();
    let mut is_hidden = flags(containers.len(), &lanes.hidden);
    let mut is_found = vec![lanes.find.is_empty(); containers.len()];
    for (at, container) in containers.iter().enumerate().skip(1) {
        let parent = container.parent.index();
        is_hidden[at] |= is_hidden[parent];
        is_found[at] =
            is_found[parent] || pattern.as_ref().is_some_and(|it| it.is_match(&container.name));
    }
    is_found.into_iter().zip(is_hidden).map(|(found, hidden)| found && !hidden).collect()
}

impl<'a> Arrangement<'a> {
    pub(super) fn new(loaded: &'a LoadedTrace, lanes: &'a Lanes) -> Self {
        let trace = &loaded.trace;
        let hidden_types = lanes.hidden_types.clone();
        let hidden_types = hidden_types.unwrap_or_else(|| loaded.types_hidden_at_first());
        let mut new = Self {
            loaded,
            lanes,
            rows: Vec::new(),
            pinned: 0,
            passes: passing(loaded, lanes),
            row_of: vec![None; trace.containers().len()],
            is_type_hidden: flags(trace.types().len(), &hidden_types),
            is_value_hidden: flags(trace.values().len(), &lanes.hidden_values),
        };
        new.add_rows();
        new.pin();
        new.place_containers();
        new
    }

    /// The tracks of a container that pass the filters.
    pub(super) fn tracks(&self, id: ContainerId, kind: Kind) -> impl Iterator<Item = TrackId> {
        let trace = &self.loaded.trace;
        let own = if self.passes[id.index()] { trace[id].tracks() } else { &[] };
        own.iter().copied().filter(move |&track| {
            let type_id = trace[track].type_id;
            trace[type_id].kind == kind && !self.is_type_hidden[type_id.index()]
        })
    }

    /// Those of one type, at or below a container.
    pub(super) fn tracks_in(&self, group: ContainerId, type_id: TypeId) -> Vec<TrackId> {
        let trace = &self.loaded.trace;
        let members = self.loaded.subtree(group).iter();
        let tracks = members.flat_map(|&id| self.tracks(id, trace[type_id].kind));
        tracks.filter(|&track| trace[track].type_id == type_id).collect()
    }

    pub(super) fn row(&self, row: usize) -> Result<LaneRow> {
        self.rows.get(row).copied().ok_or_else(|| bad_question(format!("there is no row {row}")))
    }

    /// The stack whose innermost state a row shows for `stack`. Hidden states are transparent.
    #[inline]
    pub(super) fn shown(&self, mut stack: StackId, level: Option<usize>) -> StackId {
        let stacks = self.loaded.trace.stacks();
        let is_hidden = |it| stacks.value(it).is_some_and(|it| self.is_value_hidden[it.index()]);
        while level.map_or_else(|| is_hidden(stack), |level| stacks.height(stack) > level + 1) {
            stack = stacks.parent(stack);
        }
        let is_too_shallow = level.is_some_and(|level| stacks.height(stack) <= level);
        if is_too_shallow || is_hidden(stack) { StackId::EMPTY } else { stack }
    }

    /// By container, whether it has something to show itself, and how many of its children do.
    fn contents(&self) -> (Vec<bool>, Vec<usize>) {
        let containers = self.loaded.trace.containers();
        let drawn = [Kind::State, Kind::Event, Kind::Variable];
        let has_tracks = |id| drawn.iter().any(|&kind| self.tracks(id, kind).next().is_some());
        let mut has_own: Vec<_> =
            (0..containers.len()).map(ContainerId::new).map(has_tracks).collect();
        for &(type_id, end) in &self.loaded.link_ends {
            has_own[end.index()] |=
                self.passes[end.index()] && !self.is_type_hidden[type_id.index()];
        }
        let mut children = vec![0; containers.len()];
        for (at, container) in containers.iter().enumerate().skip(1).rev() {
            children[container.parent.index()] += usize::from(has_own[at] || children[at] > 0);
        }
        (has_own, children)
    }

    fn add_rows(&mut self) {
        let trace = &self.loaded.trace;
        let (has_own, children) = self.contents();
        let is_flipped = flags(has_own.len(), &self.lanes.flipped);
        let is_unfolded = flags(has_own.len(), &self.lanes.unfolded);
        let mut waiting = vec![(ContainerId::ROOT, 0, false)];
        while let Some((id, depth, is_folded)) = waiting.pop() {
            let (at, is_root) = (id.index(), id == ContainerId::ROOT);
            let is_grouped = self.lanes.group_by == Some(trace[id].type_id.index());
            let is_collapsed = (children[at] > 0).then_some(is_grouped != is_flipped[at]);
            let is_skipped = !has_own[at]
                && is_collapsed != Some(true)
                && (is_root || children[at] <= 1 && !is_grouped);
            if !is_skipped {
                let lanes = match is_collapsed {
                    Some(true) => self.group_lanes(id),
                    _ => self.own_lanes(id, is_unfolded[at]),
                };
                self.rows.extend(lanes.into_iter().enumerate().map(|(position, lane)| LaneRow {
                    container: id,
                    depth: depth + usize::from(position > 0),
                    lane,
                    is_first: position == 0,
                    is_folded,
                    is_collapsed,
                }));
            }
            if is_collapsed == Some(false) {
                let below = trace[id].children().iter().rev();
                let below = below.filter(|it| has_own[it.index()] || children[it.index()] > 0);
                let depth = depth + usize::from(!is_skipped);
                waiting.extend(below.map(|&child| (child, depth, is_skipped && !is_root)));
            }
        }
    }

    fn own_lanes(&self, id: ContainerId, is_unfolded: bool) -> Vec<Lane> {
        let mut lanes = Vec::new();
        for track in self.tracks(id, Kind::State) {
            lanes.push(Lane::States(track, None));
            let height = self.loaded.heights[track.index()].min(MAX_LEVELS);
            let levels = (0..height).filter(|_| is_unfolded && height > 1);
            lanes.extend(levels.map(|level| Lane::States(track, Some(level))));
        }
        if lanes.is_empty() {
            lanes.push(Lane::Heading);
        }
        lanes.extend(self.tracks(id, Kind::Variable).map(Lane::Variable));
        lanes
    }

    fn group_lanes(&self, id: ContainerId) -> Vec<Lane> {
        let lanes_of = |kind| {
            let tracks = self.loaded.subtree(id).iter().flat_map(|&it| self.tracks(it, kind));
            let types: BTreeSet<_> = tracks.map(|it| self.loaded.trace[it].type_id).collect();
            types.into_iter().map(Lane::Group)
        };
        let states = lanes_of(Kind::State);
        let heading = (states.len() == 0).then_some(Lane::Heading);
        heading.into_iter().chain(states).chain(lanes_of(Kind::Variable)).collect()
    }

    fn pin(&mut self) {
        let is_pinned = flags(self.passes.len(), &self.lanes.pinned);
        let (mut top, rest): (Vec<_>, Vec<_>) =
            self.rows.iter().copied().partition(|row| is_pinned[row.container.index()]);
        top.iter_mut().for_each(|row| row.depth = usize::from(!row.is_first));
        self.pinned = top.len();
        self.rows = [top, rest].concat();
    }

    fn place_containers(&mut self) {
        for (at, row) in self.rows.iter().enumerate().filter(|(_, row)| row.is_first) {
            let members = match row.is_collapsed {
                Some(true) => self.loaded.subtree(row.container),
                _ => std::slice::from_ref(&row.container),
            };
            for member in members.iter().filter(|it| self.passes[it.index()]) {
                self.row_of[member.index()] = Some(at);
            }
        }
    }
}
