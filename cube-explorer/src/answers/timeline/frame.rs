//! One screenful of the timeline.

use std::ops::Range;

use cube_trace::{Content, Kind, Time, TrackId};
use cuber::parallel;

use super::lanes::{Arrangement, Lane, LaneRow};
use super::states::Painter;
use super::waits::Waits;
use super::{arrows, groups};
use crate::protocol::{Curve, FrameQuestion, HighlightSummary, Result, TimelineFrame, TimelineRow};
use crate::state::Request;

const MAX_COLUMNS: usize = 4096;
const MAX_ROWS: usize = 512;
/// Each needs scratch space for all stacks.
const MAX_THREADS: usize = 8;
const COLUMNS_PER_BIN: usize = 4;
const COLUMNS_PER_ARROW: usize = 4;

/// Cuts a range into equal columns of at least one tick.
pub(super) fn edges(range: Range<Time>, columns: usize) -> Vec<Time> {
    let ticks = i128::from(range.end - range.start).max(1);
    let columns = (columns as i128).clamp(1, ticks);
    (0..=columns).map(|at| range.start + (ticks * at / columns) as Time).collect()
}

/// Steps are columns with their least and greatest value, which go out as thousandths of the scale.
fn curve(steps: impl Iterator<Item = (Range<usize>, f64, f64)>, columns: usize) -> Curve {
    let steps: Vec<_> = steps.filter(|step| step.1.is_finite() && step.2.is_finite()).collect();
    let low = steps.iter().map(|step| step.1).fold(0.0, f64::min);
    let high = steps.iter().map(|step| step.2).fold(0.0, f64::max);
    let level = |value: f64| (1000.0 * ((value - low) / (high - low))).round() as usize;
    let mut runs: Vec<[usize; 4]> = Vec::new();
    for (columns, min, max) in steps {
        let run = [columns.start, columns.end, level(min), level(max)];
        match runs.last_mut() {
            Some(last) if last[1] == run[0] && last[2..] == run[2..] => last[1] = run[1],
            _ => runs.push(run),
        }
    }
    Curve { columns, low, high, steps: runs.into_flattened() }
}

fn describe(arrangement: &Arrangement<'_>, at: usize, row: LaneRow) -> TimelineRow {
    let (loaded, trace) = (arrangement.loaded, &arrangement.loaded.trace);
    let container = &trace[row.container];
    let type_id = match row.lane {
        Lane::Heading => container.type_id,
        Lane::States(track, _) | Lane::Variable(track) => trace[track].type_id,
        Lane::Group(type_id) => type_id,
    };
    let label = match row.lane {
        _ if row.is_first && at < arrangement.pinned => loaded.place(row.container),
        _ if row.is_first && row.is_folded => {
            format!("{} / {}", trace[container.parent].name, container.name)
        }
        _ if row.is_first => loaded.name(row.container).to_owned(),
        Lane::States(_, Some(level)) => format!("Depth {level}"),
        _ => trace[type_id].name.clone(),
    };
    let mut own = arrangement.tracks(row.container, Kind::State);
    let nests = own.any(|track| loaded.heights[track.index()] > 1);
    TimelineRow {
        row: at,
        container: row.container.index(),
        r#type: type_id.index(),
        label,
        depth: row.depth,
        is_first: row.is_first,
        is_collapsed: row.is_collapsed,
        nests: nests && row.is_collapsed != Some(true),
        events: Vec::new(),
        waiting: Vec::new(),
        states: None,
        curve: None,
        mix: None,
    }
}

/// The column, the value and the number of the events of a container.
fn events(painter: &mut Painter<'_>, row: LaneRow, edges: &[Time]) -> Vec<[usize; 3]> {
    let (arrangement, mut marks) = (painter.arrangement, Vec::new());
    for track in arrangement.tracks(row.container, Kind::Event).filter(|_| row.is_first) {
        let Content::Events(events) = &arrangement.loaded.trace[track].content else { continue };
        for (column, inside) in events.sweep(edges) {
            let mut values = events.values()[inside.clone()].iter();
            if let Some(&value) = values.find(|it| !arrangement.is_value_hidden[it.index()]) {
                marks.push([column, painter.mention(value) as usize, inside.len()]);
            }
        }
    }
    marks
}

/// Adds to a row's description what it shows. A group has `members`, and is cut at `bins`.
fn fill(
    painter: &mut Painter<'_>,
    out: &mut TimelineRow,
    (row, members): (LaneRow, &[TrackId]),
    [edges, bins]: [&[Time]; 2],
) {
    let (arrangement, trace) = (painter.arrangement, &painter.arrangement.loaded.trace);
    out.events = events(painter, row, edges).into_flattened();
    match row.lane {
        Lane::Heading => {}
        Lane::States(track, level) => {
            if let Content::States(states) = &trace[track].content {
                out.states = Some(painter.runs(states, level, edges).into_flattened());
            }
        }
        Lane::Variable(track) => {
            if let Content::Variable(variable) = &trace[track].content {
                let steps = variable.sweep(edges).map(|(columns, it)| (columns, it.min, it.max));
                out.curve = Some(curve(steps, edges.len() - 1));
            }
        }
        Lane::Group(type_id) if trace[type_id].kind == Kind::State => {
            out.mix = Some(groups::mix(painter, members, bins));
        }
        Lane::Group(_) => {
            let steps = bins.windows(2).enumerate().filter_map(|(at, ends)| {
                let reduction = arrangement.lanes.reduction;
                let value = groups::reduce(trace, members, ends[0]..ends[1], reduction)?;
                Some((at..at + 1, value, value))
            });
            out.curve = Some(curve(steps, bins.len() - 1));
        }
    }
}

impl FrameQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<TimelineFrame> {
        let loaded = &*request.trace(&self.trace)?;
        let arrangement = &Arrangement::new(loaded, &self.lanes);
        let lit = self.highlight.as_ref().map(|it| it.resolve(request, loaded)).transpose()?;
        let found = self.waits.then(|| request.wait_states(&self.trace)).transpose()?;
        let waits = found.as_deref().map(|found| Waits { arrangement, found });
        let new_painter = || Painter::new(arrangement, lit.as_ref().map(|lit| &lit.stacks[..]));

        let total = arrangement.rows.len();
        let count = self.count.min(MAX_ROWS);
        let pinned = arrangement.pinned.min(count / 2);
        let first = self.first.min(total.saturating_sub(1));
        let in_sight = (0..pinned).chain(first + pinned..total.min(first + count));
        let members = |row: LaneRow| match row.lane {
            Lane::Group(type_id) => arrangement.tracks_in(row.container, type_id),
            _ => Vec::new(),
        };
        let in_sight: Vec<_> = in_sight.map(|at| (at, members(arrangement.rows[at]))).collect();

        let range = loaded.range(self.range)?;
        let columns = self.columns.min(MAX_COLUMNS);
        let grouped = in_sight.iter().map(|(_, members)| members.len()).sum();
        let bins = edges(range.clone(), groups::bins(columns / COLUMNS_PER_BIN, grouped));
        let edges = edges(range.clone(), columns);
        let threads = parallel::default_threads();
        let share = in_sight.len().div_ceil(threads.get().min(MAX_THREADS)).max(1);
        let painted = parallel::map(threads, &Vec::from_iter(in_sight.chunks(share)), |share| {
            let mut painter = new_painter();
            let rows = share.iter().take_while(|_| request.check().is_ok()).map(|(at, members)| {
                let row = arrangement.rows[*at];
                let mut out = describe(arrangement, *at, row);
                fill(&mut painter, &mut out, (row, members), [&edges, &bins]);
                if let (Some(waits), Lane::States(track, None)) = (&waits, row.lane) {
                    out.waiting = waits.columns(track, &edges);
                }
                out
            });
            Ok((Vec::from_iter(rows), painter))
        })?;
        request.check()?;
        let mut rows = Vec::new();
        let mut painter = new_painter();
        for (some, other) in painted {
            rows.extend(some);
            painter.mention_all_of(&other);
        }

        let slot = |row: usize| match row.checked_sub(first) {
            _ if row < pinned => row as isize,
            Some(slot) if slot >= pinned => slot as isize,
            _ => row as isize - (first + pinned) as isize,
        };
        let most = columns / COLUMNS_PER_ARROW;
        let (arrows, arrows_left_out) =
            arrows::in_sight(arrangement, range.clone(), most, slot, 0..count as isize);
        let highlight = lit.as_ref().map(|lit| HighlightSummary {
            label: lit.label.clone(),
            occurs: lit.stacks.contains(&true),
        });
        Ok(TimelineFrame {
            version: loaded.version.clone(),
            range: [loaded.offset(range.start), loaded.offset(edges[edges.len() - 1])],
            columns: edges.len() - 1,
            total,
            pinned,
            rows,
            arrows,
            arrows_left_out,
            critical_path: waits.map(|it| it.critical_path(&edges, slot)).unwrap_or_default(),
            values: painter.mentioned(),
            highlight,
        })
    }
}
