//! Sums up the tracks of a collapsed container.

use std::ops::Range;

use cube_trace::{Content, Time, Trace, TrackId};

use super::states::{Painter, Part};
use crate::protocol::{Mix, Reduction};

/// Bounds the work for all groups in sight, as bins times tracks.
const BUDGET: usize = 1 << 15;
const FEWEST_BINS: usize = 8;
const PARTS_PER_BIN: usize = 8;

/// The more tracks there are, the coarser their groups are drawn.
pub(super) fn bins(wanted: usize, tracks: usize) -> usize {
    wanted.min((BUDGET / tracks.max(1)).max(FEWEST_BINS))
}

/// The states with the most time in a range, longest first.
pub(super) fn parts(
    painter: &mut Painter<'_>,
    tracks: &[TrackId],
    range: Range<Time>,
) -> Vec<Part> {
    next_parts(painter, tracks, &mut vec![0; tracks.len()], range)
}

/// Each track has a cursor, which tells where the range before this one ended.
fn next_parts(
    painter: &mut Painter<'_>,
    tracks: &[TrackId],
    cursors: &mut [usize],
    range: Range<Time>,
) -> Vec<Part> {
    let trace = &painter.arrangement.loaded.trace;
    for (&track, cursor) in tracks.iter().zip(cursors) {
        if let Content::States(states) = &trace[track].content {
            states.for_each_next_share(cursor, range.clone(), |share| {
                painter.stacks.add_share(share)
            });
        }
    }
    let mut parts: Vec<_> = painter.parts(None).filter(|part| part.ticks > 0.0).collect();
    parts.sort_by(|a, b| b.is_lit.cmp(&a.is_lit).then(b.ticks.total_cmp(&a.ticks)));
    parts.truncate(PARTS_PER_BIN);
    parts
}

/// For each bin, a value, its thousandths of the tracks' time and whether it is highlighted.
pub(super) fn mix(painter: &mut Painter<'_>, tracks: &[TrackId], edges: &[Time]) -> Mix {
    let mut cursors = vec![0; tracks.len()];
    let bin = |ends: &[Time]| {
        let whole = (ends[1] - ends[0]) as f64 * tracks.len() as f64;
        let mut parts = next_parts(painter, tracks, &mut cursors, ends[0]..ends[1]);
        parts.sort_by_key(|part| (!part.is_lit, part.value));
        let layer = |part: &Part| {
            let share = (1000.0 * part.ticks / whole).round() as u32;
            [painter.mention(part.value), share, part.is_lit.into()]
        };
        parts.iter().map(layer).collect()
    };
    edges.windows(2).map(bin).collect()
}

/// Sums and means are those of each variable's mean over the range.
pub(super) fn reduce(
    trace: &Trace,
    tracks: &[TrackId],
    range: Range<Time>,
    reduction: Reduction,
) -> Option<f64> {
    let extents = tracks.iter().filter_map(|&track| match &trace[track].content {
        Content::Variable(variable) => variable.extent(range.clone()),
        _ => None,
    });
    let sum = |(sum, count), mean| (sum + mean, count + 1.0);
    match reduction {
        Reduction::Min => extents.map(|extent| extent.min).reduce(f64::min),
        Reduction::Max => extents.map(|extent| extent.max).reduce(f64::max),
        Reduction::Sum => extents.map(|extent| extent.mean()).reduce(|a, b| a + b),
        Reduction::Mean => {
            let (sum, count) = extents.map(|extent| extent.mean()).fold((0.0, 0.0), sum);
            (count > 0.0).then(|| sum / count)
        }
    }
}
