//! What the page needs to know about a trace as a whole.

use cube_trace::{ContainerId, Kind, TypeId};

use super::lanes::Arrangement;
use super::states::Painter;
use super::{frame, groups};
use crate::model::LoadedTrace;
use crate::protocol::{Lanes, Result, TraceExtent, TraceSummary, TraceType};
use crate::state::Request;

const OVERVIEW_BINS: usize = 300;

/// By type, the number of its tracks, or of its containers that hold others.
fn uses_of_types(loaded: &LoadedTrace) -> Vec<usize> {
    let trace = &loaded.trace;
    let mut uses = vec![0; trace.types().len()];
    trace.tracks().iter().for_each(|track| uses[track.type_id.index()] += 1);
    let containers = loaded.subtree(ContainerId::ROOT)[1..].iter().map(|&id| &trace[id]);
    let groups = containers.filter(|it| !it.children().is_empty());
    groups.for_each(|group| uses[group.type_id.index()] += 1);
    uses
}

pub(crate) fn summary(loaded: &LoadedTrace) -> Result<TraceSummary> {
    let trace = &loaded.trace;
    let uses = uses_of_types(loaded);
    let types = trace.types().iter().enumerate().filter(|&(id, _)| uses[id] > 0);
    let state_types = types.clone().filter(|(_, it)| it.kind == Kind::State).rev();
    let main = state_types.max_by_key(|&(id, _)| uses[id]).map(|(id, _)| TypeId::new(id));
    let types = types.map(|(id, it)| TraceType { id, name: it.name.clone(), kind: it.kind.name() });

    let everything = Lanes::default();
    let arrangement = Arrangement::new(loaded, &everything);
    let mut painter = Painter::new(&arrangement, None);
    let tracks = main.map_or(Vec::new(), |main| arrangement.tracks_in(ContainerId::ROOT, main));
    let bins = groups::bins(OVERVIEW_BINS, tracks.len());
    let edges = frame::edges(loaded.range([0.0, f64::MAX])?, bins);
    let overview = groups::mix(&mut painter, &tracks, &edges);
    Ok(TraceSummary {
        version: loaded.version.clone(),
        ticks_per_second: trace.ticks_per_second(),
        start: trace.seconds(trace.start()),
        duration: loaded.offset(trace.end()),
        records: trace.record_count(),
        containers: loaded.subtree(ContainerId::ROOT).len() - 1,
        has_states: loaded.has_states(),
        types: types.collect(),
        hidden_types: loaded.types_hidden_at_first(),
        properties: trace.properties().to_vec(),
        warnings: trace.warnings().iter().map(ToString::to_string).collect(),
        overview,
        values: painter.mentioned(),
    })
}

/// The time and the ranks of a trace that need not fit in memory, to choose a part of it.
pub(crate) fn extent(request: Request<'_>, path: &str) -> Result<TraceExtent> {
    let store = &*request.session.store;
    let key = format!("extent of {path:?} {}", store.version(path));
    let sum_up = || {
        let summary = store.with_trace(path, |reader| reader.summary())?;
        let extent = TraceExtent {
            start: summary.start,
            end: summary.end,
            ranks: summary.ranks.len(),
            first_rank: summary.ranks.first().copied(),
            last_rank: summary.ranks.last().copied(),
            states: summary.count(Kind::State),
        };
        Ok((extent, size_of::<TraceExtent>()))
    };
    Ok(TraceExtent::clone(&*request.session.results.get(&key, sum_up)?))
}
