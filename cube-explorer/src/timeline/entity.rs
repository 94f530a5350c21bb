//! What is at one place of the timeline, with its exact times and all its fields.

use std::ops::Range;

use cube_trace::{ContainerId, Content, Kind, StackId, State, States, Time, TrackId, TypeId};
use serde::Deserialize;
use serde_json::{Value, json};

use super::highlight::call_row;
use super::lanes::{Arrangement, Lane, Lanes, Row};
use super::loaded::Loaded;
use super::states::Painter;
use super::{Span, groups};
use crate::fault::bad_question;
use crate::scene::Scene;
use crate::view::View;
use crate::{Request, Result};

/// Bounds the search for the longest state in a column.
const MOST_STEPS: usize = 1 << 16;
const MOST_CALLERS: usize = 64;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EntityQuestion {
    trace: String,
    #[serde(default)]
    lanes: Lanes,
    view: Option<View>,
    at: Target,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum Target {
    Cell { row: usize, range: Span, value: Option<usize> },
    Event { row: usize, range: Span },
    Link { track: usize, index: usize },
}

/// What all kinds of entities have.
fn common(
    arrangement: &Arrangement<'_>,
    (container, type_id): (ContainerId, TypeId),
    kind: &str,
    [start, end]: [Time; 2],
) -> Value {
    let loaded = arrangement.loaded;
    json!({
        "kind": kind,
        "title": loaded.trace[type_id].name,
        "type": loaded.trace[type_id].name,
        "place": loaded.place(container),
        "row": arrangement.row_of[container.index()],
        "start": loaded.offset(start),
        "end": loaded.offset(end),
        "fields": [],
        "numbers": [],
    })
}

fn of_track(arrangement: &Arrangement<'_>, id: TrackId, kind: &str, times: [Time; 2]) -> Value {
    let track = &arrangement.loaded.trace[id];
    common(arrangement, (track.container, track.type_id), kind, times)
}

pub(super) fn state(
    arrangement: &Arrangement<'_>,
    scene: Option<&Scene<'_>>,
    track: TrackId,
    state: &State,
) -> Result<Value> {
    let (loaded, trace) = (arrangement.loaded, &arrangement.loaded.trace);
    let mut out = of_track(arrangement, track, "state", [state.start, state.end]);
    let code = trace[state.value].code.as_ref();
    let source = code
        .and_then(|it| Some(format!("{}:{}", it.module, it.begin_line.filter(|&line| line > 0)?)));
    let source = source.as_deref().map(|source| ("Source", source));
    let path = loaded.path(state.stack);
    out["title"] = json!(trace[state.value].name);
    out["fields"] = json!(trace.state_fields(track, state).chain(source).collect::<Vec<_>>());
    out["path"] = json!(path[path.len().saturating_sub(MOST_CALLERS)..]);
    out["value"] = loaded.look(state.value);
    out["callRow"] =
        json!(scene.map(|it| call_row(it, loaded, state.stack)).transpose()?.flatten());
    Ok(out)
}

/// The state that fills most of a range. One of the `wanted` value goes before all others.
fn longest(
    arrangement: &Arrangement<'_>,
    states: &States,
    level: Option<usize>,
    range: Range<Time>,
    wanted: Option<usize>,
) -> Option<State> {
    let (stacks, times) = (arrangement.loaded.trace.stacks(), states.times());
    let first = times.partition_point(|&time| time < range.start).saturating_sub(1);
    let steps = (first..times.len().saturating_sub(1)).take_while(|&at| times[at] < range.end);
    let candidates = steps.take(MOST_STEPS).filter_map(|at| {
        let shown = arrangement.shown(states.step(at).stack, level);
        let ticks = times[at + 1].min(range.end) - times[at].max(range.start);
        let is_wanted = stacks.value(shown).map(|value| value.index()) == wanted;
        let is_inside = ticks > 0 || times[at] >= range.start;
        (shown != StackId::EMPTY && is_inside).then_some((is_wanted, ticks, at, shown))
    });
    let (.., at, shown) = candidates.max()?;
    states.open_after(stacks, at).into_iter().find(|state| state.stack == shown)
}

fn variable(arrangement: &Arrangement<'_>, track: TrackId, range: Range<Time>) -> Option<Value> {
    let trace = &arrangement.loaded.trace;
    let Content::Variable(variable) = &trace[track].content else { return None };
    let (extent, at) = (variable.extent(range.clone())?, variable.position_at(range.start));
    let unit = &trace[trace[track].type_id].unit;
    let mut out =
        of_track(arrangement, track, "variable", [range.start, range.end.min(trace.end())]);
    match at.filter(|_| extent.min == extent.max) {
        Some(at) => {
            out = of_track(
                arrangement,
                track,
                "variable",
                [variable.times()[at], variable.end_of(at)],
            );
            out["numbers"] = json!([("Value", extent.max, unit)]);
            out["fields"] = json!(trace.fields(track, at).collect::<Vec<_>>());
        }
        None => {
            let numbers =
                [("Least", extent.min), ("Mean", extent.mean()), ("Greatest", extent.max)];
            out["numbers"] = json!(numbers.map(|(name, value)| (name, value, unit)));
        }
    }
    Some(out)
}

fn group(arrangement: &Arrangement<'_>, row: Row, type_id: TypeId, range: Range<Time>) -> Value {
    let (trace, tracks) =
        (&arrangement.loaded.trace, arrangement.tracks_in(row.container, type_id));
    let range = range.start..range.end.min(trace.end()).max(range.start + 1);
    let mut out = common(arrangement, (row.container, type_id), "group", [range.start, range.end]);
    let mut numbers = vec![json!(("Members", tracks.len(), ""))];
    if trace[type_id].kind == Kind::State {
        let whole = (range.end - range.start) as f64 * tracks.len() as f64;
        let parts = groups::parts(&mut Painter::new(arrangement, None), &tracks, range);
        numbers.extend(
            parts.iter().map(|it| json!((&trace[it.value].name, 100.0 * it.ticks / whole, "%"))),
        );
    } else {
        let reduction = arrangement.lanes.reduction;
        let value = groups::reduce(trace, &tracks, range, reduction);
        numbers.push(json!((format!("{reduction:?}"), value, &trace[type_id].unit)));
    }
    out["numbers"] = numbers.into();
    out
}

fn container(arrangement: &Arrangement<'_>, id: ContainerId) -> Value {
    let own = &arrangement.loaded.trace[id];
    let start = own.start.max(arrangement.loaded.trace.start());
    let mut out = common(arrangement, (id, own.type_id), "container", [start, own.end]);
    (out["title"], out["fields"]) = (json!(arrangement.loaded.name(id)), json!(own.fields));
    out
}

fn event(arrangement: &Arrangement<'_>, row: Row, range: Range<Time>) -> Option<Value> {
    let (loaded, trace) = (arrangement.loaded, &arrangement.loaded.trace);
    arrangement.tracks(row.container, Kind::Event).find_map(|track| {
        let Content::Events(events) = &trace[track].content else { return None };
        let is_shown = |&at: &usize| !arrangement.is_value_hidden[events.values()[at].index()];
        let at = events.within(range.clone()).find(is_shown)?;
        let mut out = of_track(arrangement, track, "event", [events.times()[at]; 2]);
        out["title"] = json!(trace[events.values()[at]].name);
        out["value"] = loaded.look(events.values()[at]);
        out["fields"] = json!(trace.fields(track, at).collect::<Vec<_>>());
        Some(out)
    })
}

fn link(arrangement: &Arrangement<'_>, track: usize, index: usize) -> Result<Value> {
    let (loaded, trace) = (arrangement.loaded, &arrangement.loaded.trace);
    let link = trace.tracks().get(track).and_then(|track| match &track.content {
        Content::Links(links) => links.all().get(index),
        _ => None,
    });
    let (link, id) =
        (link.ok_or_else(|| bad_question("there is no such link"))?, TrackId::new(track));
    let mut out =
        common(arrangement, (link.from, trace[id].type_id), "link", [link.start, link.end]);
    let fields = trace.fields(id, link.record()).chain([("Key", trace.key(link))]);
    out["title"] = json!(trace[link.value].name);
    out["fields"] = json!(fields.collect::<Vec<_>>());
    out["to"] = json!({"place": loaded.place(link.to), "row": arrangement.row_of[link.to.index()]});
    if link.bytes > 0 {
        out["numbers"] = json!([("Volume", link.bytes, "bytes")]);
    }
    Ok(out)
}

impl EntityQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Value> {
        let loaded = &*Loaded::get(request, &self.trace)?;
        let arrangement = &Arrangement::new(loaded, &self.lanes);
        let scene = self.view.as_ref().map(|view| Scene::new(request, view)).transpose()?;
        let entity = match self.at {
            Target::Link { track, index } => Some(link(arrangement, track, index)?),
            Target::Event { row, range } => {
                event(arrangement, arrangement.row(row)?, loaded.range(range)?)
            }
            Target::Cell { row: at, range, value } => {
                let (row, range) = (arrangement.row(at)?, loaded.range(range)?);
                let entity = match row.lane {
                    Lane::Heading => Some(container(arrangement, row.container)),
                    Lane::Variable(track) => variable(arrangement, track, range),
                    Lane::Group(type_id) => Some(group(arrangement, row, type_id, range)),
                    Lane::States(track, level) => match &loaded.trace[track].content {
                        Content::States(states) => {
                            longest(arrangement, states, level, range, value)
                                .map(|found| state(arrangement, scene.as_ref(), track, &found))
                                .transpose()?
                        }
                        _ => None,
                    },
                };
                entity.map(|mut entity| {
                    entity["row"] = json!(at);
                    entity
                })
            }
        };
        Ok(json!({"entity": entity}))
    }
}
