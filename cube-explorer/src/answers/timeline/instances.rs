//! Finds the next, the previous or the longest instance of what is highlighted.

use cube_trace::{ContainerId, Content, Kind, State, Time};

use super::entity;
use super::lanes::Arrangement;
use crate::protocol::{InstanceQuestion, Result, TraceEntity, WhichInstance};
use crate::state::{OpenView, Request};

impl InstanceQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Option<TraceEntity>> {
        let loaded = &*request.trace(&self.trace)?;
        let arrangement = &Arrangement::new(loaded, &self.lanes);
        let lit = self.highlight.resolve(request, loaded)?;
        let from = (self.from.0 as Time, self.from.1);
        // The instance with the least rank wins.
        let rank = |state: &State, row: isize| {
            let place = (loaded.offset(state.start), row);
            match self.which {
                WhichInstance::Next => (place > from).then_some(place),
                WhichInstance::Previous => (place < from).then_some((-place.0, -row)),
                WhichInstance::Longest => Some((state.start - state.end, row)),
            }
        };
        let mut best = None;
        for &container in loaded.subtree(ContainerId::ROOT) {
            let Some(row) = arrangement.row_of[container.index()] else { continue };
            for track in arrangement.tracks(container, Kind::State) {
                request.check()?;
                let Content::States(states) = &loaded.trace[track].content else { continue };
                let is_wanted = |stack: cube_trace::StackId| lit.instances[stack.index()];
                states.for_each_state(loaded.trace.stacks(), is_wanted, |state| {
                    let Some(rank) = rank(&state, row as isize) else { return };
                    if best.is_none_or(|(least, _, _)| rank < least) {
                        best = Some((rank, track, state));
                    }
                });
            }
        }
        let open_view = self.view.as_ref().map(|view| OpenView::new(request, view)).transpose()?;
        let describe =
            |(_, track, state)| entity::state(arrangement, open_view.as_ref(), track, &state);
        best.map(describe).transpose()
    }
}
