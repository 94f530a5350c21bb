//! Finds the next, the previous or the longest instance of what is highlighted.

use cube_trace::{ContainerId, Content, Kind, State, Time};
use serde::Deserialize;
use serde_json::{Value, json};

use super::entity;
use super::highlight::Highlight;
use super::lanes::{Arrangement, Lanes};
use super::loaded::Loaded;
use crate::scene::Scene;
use crate::view::View;
use crate::{Request, Result};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Which {
    Next,
    Previous,
    Longest,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InstanceQuestion {
    trace: String,
    #[serde(default)]
    lanes: Lanes,
    view: Option<View>,
    highlight: Highlight,
    which: Which,
    /// Instances are in the order of their starts, and then of their rows.
    from: (f64, isize),
}

impl InstanceQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Value> {
        let loaded = &*Loaded::get(request, &self.trace)?;
        let arrangement = &Arrangement::new(loaded, &self.lanes);
        let (lit, from) =
            (self.highlight.resolve(request, loaded)?, (self.from.0 as Time, self.from.1));
        // The instance with the least rank wins.
        let rank = |state: &State, row: isize| {
            let place = (loaded.offset(state.start), row);
            match self.which {
                Which::Next => (place > from).then_some(place),
                Which::Previous => (place < from).then_some((-place.0, -row)),
                Which::Longest => Some((state.start - state.end, row)),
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
        let scene = self.view.as_ref().map(|view| Scene::new(request, view)).transpose()?;
        let describe =
            |(_, track, state)| entity::state(arrangement, scene.as_ref(), track, &state);
        Ok(json!({"entity": best.map(describe).transpose()?}))
    }
}
