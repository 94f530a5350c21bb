//! What is at one place of the timeline, with its exact times and all its fields.

use std::ops::Range;

use cube_trace::{ContainerId, Content, Kind, StackId, State, States, Time, TrackId, TypeId};

use super::groups;
use super::highlight::call_row;
use super::lanes::{Arrangement, Lane, LaneRow};
use super::states::Painter;
use super::waits::Waits;
use crate::protocol::{
    EntityKind, EntityQuestion, LinkEnd, Number, Result, TraceEntity, TraceTarget, bad_question,
};
use crate::state::{OpenView, Request};

/// Bounds the search for the longest state in a column.
const MOST_STEPS: usize = 1 << 16;
const MOST_CALLERS: usize = 64;

/// What all kinds of entities have.
fn common(
    arrangement: &Arrangement<'_>,
    (container, type_id): (ContainerId, TypeId),
    kind: EntityKind,
    [start, end]: [Time; 2],
) -> TraceEntity {
    let loaded = arrangement.loaded;
    TraceEntity {
        kind,
        title: loaded.trace[type_id].name.clone(),
        r#type: loaded.trace[type_id].name.clone(),
        place: loaded.place(container),
        row: arrangement.row_of[container.index()],
        start: loaded.offset(start),
        end: loaded.offset(end),
        fields: Vec::new(),
        numbers: Vec::new(),
        value: None,
        path: None,
        call_row: None,
        to: None,
        wait: None,
    }
}

fn of_track(
    arrangement: &Arrangement<'_>,
    id: TrackId,
    kind: EntityKind,
    times: [Time; 2],
) -> TraceEntity {
    let track = &arrangement.loaded.trace[id];
    common(arrangement, (track.container, track.type_id), kind, times)
}

fn owned<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<(String, String)> {
    fields.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}

fn quantity(name: &str, number: f64, unit: &str) -> (String, Number, String) {
    (name.to_owned(), Number(number), unit.to_owned())
}

pub(super) fn state(
    arrangement: &Arrangement<'_>,
    open_view: Option<&OpenView<'_>>,
    track: TrackId,
    state: &State,
) -> Result<TraceEntity> {
    let loaded = arrangement.loaded;
    let trace = &loaded.trace;
    let code = trace[state.value].code.as_ref();
    let source = code
        .and_then(|it| Some(format!("{}:{}", it.module, it.begin_line.filter(|&line| line > 0)?)));
    let source = source.as_deref().map(|source| ("Source", source));
    let path = loaded.path(state.stack);
    let nearest = &path[path.len().saturating_sub(MOST_CALLERS)..];
    let shows_waits =
        |it: &&OpenView<'_>| it.view.report.waits && it.view.report.paths == [loaded.path.clone()];
    let found = open_view.filter(shows_waits).map(|it| it.reader.request.wait_states(&loaded.path));
    let found = found.transpose()?;
    Ok(TraceEntity {
        wait: found
            .as_deref()
            .and_then(|found| Waits { arrangement, found }.of_state(track, state)),
        title: trace[state.value].name.clone(),
        fields: owned(trace.state_fields(track, state).chain(source)),
        path: Some(nearest.iter().map(|&name| name.to_owned()).collect()),
        value: Some(loaded.describe(state.value)),
        call_row: open_view.map(|it| call_row(it, loaded, state.stack)).transpose()?.flatten(),
        ..of_track(arrangement, track, EntityKind::State, [state.start, state.end])
    })
}

/// The state that fills most of a range. One of the `wanted` value goes before all others.
fn longest(
    arrangement: &Arrangement<'_>,
    states: &States,
    level: Option<usize>,
    range: Range<Time>,
    wanted: Option<usize>,
) -> Option<State> {
    let stacks = arrangement.loaded.trace.stacks();
    let times = states.times();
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

fn variable(
    arrangement: &Arrangement<'_>,
    track: TrackId,
    range: Range<Time>,
) -> Option<TraceEntity> {
    let trace = &arrangement.loaded.trace;
    let Content::Variable(variable) = &trace[track].content else { return None };
    let extent = variable.extent(range.clone())?;
    let unit = &trace[trace[track].type_id].unit;
    let lasting = |times| of_track(arrangement, track, EntityKind::Variable, times);
    if let Some(at) = variable.position_at(range.start).filter(|_| extent.min == extent.max) {
        return Some(TraceEntity {
            numbers: vec![quantity("Value", extent.max, unit)],
            fields: owned(trace.fields(track, at)),
            ..lasting([variable.times()[at], variable.end_of(at)])
        });
    }
    let numbers = [("Least", extent.min), ("Mean", extent.mean()), ("Greatest", extent.max)];
    Some(TraceEntity {
        numbers: numbers.map(|(name, value)| quantity(name, value, unit)).into(),
        ..lasting([range.start, range.end.min(trace.end())])
    })
}

fn group(
    arrangement: &Arrangement<'_>,
    row: LaneRow,
    type_id: TypeId,
    range: Range<Time>,
) -> TraceEntity {
    let trace = &arrangement.loaded.trace;
    let tracks = arrangement.tracks_in(row.container, type_id);
    let range = range.start..range.end.min(trace.end()).max(range.start + 1);
    let times = [range.start, range.end];
    let mut numbers = vec![quantity("Members", tracks.len() as f64, "")];
    if trace[type_id].kind == Kind::State {
        let whole = (range.end - range.start) as f64 * tracks.len() as f64;
        for part in groups::parts(&mut Painter::new(arrangement, None), &tracks, range) {
            numbers.push(quantity(&trace[part.value].name, 100.0 * part.ticks / whole, "%"));
        }
    } else {
        let reduction = arrangement.lanes.reduction;
        let value = groups::reduce(trace, &tracks, range, reduction).unwrap_or(f64::NAN);
        numbers.push(quantity(&format!("{reduction:?}"), value, &trace[type_id].unit));
    }
    TraceEntity {
        numbers,
        ..common(arrangement, (row.container, type_id), EntityKind::Group, times)
    }
}

fn container(arrangement: &Arrangement<'_>, id: ContainerId) -> TraceEntity {
    let own = &arrangement.loaded.trace[id];
    let start = own.start.max(arrangement.loaded.trace.start());
    TraceEntity {
        title: arrangement.loaded.name(id).to_owned(),
        fields: own.fields.clone(),
        ..common(arrangement, (id, own.type_id), EntityKind::Container, [start, own.end])
    }
}

fn event(arrangement: &Arrangement<'_>, row: LaneRow, range: Range<Time>) -> Option<TraceEntity> {
    let trace = &arrangement.loaded.trace;
    arrangement.tracks(row.container, Kind::Event).find_map(|track| {
        let Content::Events(events) = &trace[track].content else { return None };
        let is_shown = |&at: &usize| !arrangement.is_value_hidden[events.values()[at].index()];
        let at = events.within(range.clone()).find(is_shown)?;
        Some(TraceEntity {
            title: trace[events.values()[at]].name.clone(),
            value: Some(arrangement.loaded.describe(events.values()[at])),
            fields: owned(trace.fields(track, at)),
            ..of_track(arrangement, track, EntityKind::Event, [events.times()[at]; 2])
        })
    })
}

fn link(arrangement: &Arrangement<'_>, track: usize, index: usize) -> Result<TraceEntity> {
    let trace = &arrangement.loaded.trace;
    let link = trace.tracks().get(track).and_then(|track| match &track.content {
        Content::Links(links) => links.all().get(index),
        _ => None,
    });
    let link = link.ok_or_else(|| bad_question("there is no such link"))?;
    let id = TrackId::new(track);
    let volume = (link.bytes > 0).then(|| quantity("Volume", link.bytes as f64, "bytes"));
    Ok(TraceEntity {
        title: trace[link.value].name.clone(),
        fields: owned(trace.fields(id, link.record()).chain([("Key", trace.key(link))])),
        numbers: Vec::from_iter(volume),
        to: Some(LinkEnd {
            place: arrangement.loaded.place(link.to),
            row: arrangement.row_of[link.to.index()],
        }),
        ..common(
            arrangement,
            (link.from, trace[id].type_id),
            EntityKind::Link,
            [link.start, link.end],
        )
    })
}

impl EntityQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Option<TraceEntity>> {
        let loaded = &*request.trace(&self.trace)?;
        let arrangement = &Arrangement::new(loaded, &self.lanes);
        let open_view = self.view.as_ref().map(|view| OpenView::new(request, view)).transpose()?;
        let entity = match self.at {
            TraceTarget::Link { track, index } => Some(link(arrangement, track, index)?),
            TraceTarget::Event { row, range } => {
                event(arrangement, arrangement.row(row)?, loaded.range(range)?)
            }
            TraceTarget::Cell { row: at, range, value } => {
                let row = arrangement.row(at)?;
                let range = loaded.range(range)?;
                let entity = match row.lane {
                    Lane::Heading => Some(container(arrangement, row.container)),
                    Lane::Variable(track) => variable(arrangement, track, range),
                    Lane::Group(type_id) => Some(group(arrangement, row, type_id, range)),
                    Lane::States(track, level) => match &loaded.trace[track].content {
                        Content::States(states) => {
                            longest(arrangement, states, level, range, value)
                                .map(|found| state(arrangement, open_view.as_ref(), track, &found))
                                .transpose()?
                        }
                        _ => None,
                    },
                };
                entity.map(|entity| TraceEntity { row: Some(at), ..entity })
            }
        };
        Ok(entity)
    }
}
