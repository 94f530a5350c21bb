//! The links that a frame shows.

use std::ops::Range;

use cube_trace::{Content, Link, Links, Time, TrackId};

use super::lanes::Arrangement;
use crate::protocol::Arrow;

/// Of more links than these in the range of time, only an even sample is looked at.
const MOST_EXAMINED: usize = 50_000;

/// The tracks of links whose type is not hidden.
pub(super) fn tracks<'a>(
    arrangement: &'a Arrangement<'_>,
) -> impl Iterator<Item = (TrackId, &'a Links)> {
    let all = arrangement.loaded.trace.tracks().iter().enumerate();
    all.filter_map(|(id, track)| match &track.content {
        Content::Links(links) if !arrangement.is_type_hidden[track.type_id.index()] => {
            Some((TrackId::new(id), links))
        }
        _ => None,
    })
}

/// At most `most` arrows, and the number that is left out. `slot` places a row on the screen.
pub(super) fn in_sight(
    arrangement: &Arrangement<'_>,
    range: Range<Time>,
    most: usize,
    slot: impl Fn(usize) -> isize,
    slots: Range<isize>,
) -> (Vec<Arrow>, usize) {
    let ends = |link: &Link| {
        let [from, to] = [link.from, link.to].map(|end| arrangement.row_of[end.index()]);
        let is_inside_group = from == to && link.from != link.to;
        let ends = [slot(from?), slot(to?)];
        let is_shown = !is_inside_group && !arrangement.is_value_hidden[link.value.index()];
        (is_shown && ends.iter().any(|end| slots.contains(end))).then_some(ends)
    };
    let beginning = tracks(arrangement).map(|(_, links)| links.beginning_in(range.clone()).len());
    let beginning: usize = beginning.sum();
    // An odd stride is less apt to keep in step with the ranks of a regular program.
    let stride = beginning.div_ceil(MOST_EXAMINED) | 1;
    let (mut found, mut under_way) = (Vec::new(), 0);
    for (track, links) in tracks(arrangement) {
        let earlier = links.under_way(range.start).inspect(|_| under_way += 1);
        let sample = earlier.chain(links.beginning_in(range.clone()).iter().step_by(stride));
        found.extend(sample.filter_map(|link| Some((track, links, link, ends(link)?))));
    }
    let all = if stride > 1 { beginning + under_way } else { found.len() };
    let kept = found.len().min(most);
    let arrow = |at: usize| {
        let (track, links, link, [from, to]) = found[at * found.len() / kept];
        let (start, end) = (link.start - range.start, link.end - range.start);
        let index = links.all().element_offset(link).expect("it is one of these links");
        (start, from, end, to, track.index(), index)
    };
    ((0..kept).map(arrow).collect(), all - kept)
}
