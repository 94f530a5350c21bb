//! What happens in a range of time, summed from the records and not from the picture.

use std::ops::Range;

use cube_trace::{ContainerId, Kind, StateTotal, Time, TrackId, TypeId, ValueId, VariableTotal};
use hashbrown::HashMap;

use super::arrows;
use super::lanes::Arrangement;
use crate::model::LoadedTrace;
use crate::protocol::{
    Lanes, MessagePair, MessageStatistics, Number, Result, Span, StateLine, TraceStatistics,
    VariableLine,
};

const MOST_STATES: usize = 2000;
const MOST_PAIRS: usize = 4096;

fn tracks(arrangement: &Arrangement<'_>, kind: Kind) -> Vec<TrackId> {
    let containers = arrangement.loaded.subtree(ContainerId::ROOT).iter();
    containers.flat_map(|&id| arrangement.tracks(id, kind)).collect()
}

/// The values with the most time, and the number of those left out.
fn states(arrangement: &Arrangement<'_>, range: &Range<Time>) -> (Vec<StateLine>, usize) {
    let (loaded, trace) = (arrangement.loaded, &arrangement.loaded.trace);
    let totals = trace.state_totals(&tracks(arrangement, Kind::State), range);
    let line =
        |&(value, StateTotal { exclusive, inclusive, share, visits }): &(ValueId, _)| StateLine {
            value: loaded.describe(value),
            r#type: trace[trace[value].type_id].name.clone(),
            exclusive,
            inclusive,
            share: Number(share),
            visits,
        };
    (totals.iter().take(MOST_STATES).map(line).collect(), totals.len().saturating_sub(MOST_STATES))
}

fn variables(arrangement: &Arrangement<'_>, range: &Range<Time>) -> Vec<VariableLine> {
    let trace = &arrangement.loaded.trace;
    let line = |(id, VariableTotal { min, mean, max }): (TypeId, _)| VariableLine {
        name: trace[id].name.clone(),
        unit: trace[id].unit.clone(),
        min: Number(min),
        mean: Number(mean),
        max: Number(max),
    };
    let totals = trace.variable_totals(&tracks(arrangement, Kind::Variable), range);
    totals.into_iter().map(line).collect()
}

/// A message counts where it begins, if one of its ends passes the filters.
fn messages(arrangement: &Arrangement<'_>, range: &Range<Time>) -> MessageStatistics {
    let mut pairs = HashMap::<_, (u64, f64)>::new();
    for link in arrows::tracks(arrangement).flat_map(|(_, it)| it.beginning_in(range.clone())) {
        if arrangement.passes[link.from.index()] || arrangement.passes[link.to.index()] {
            let (count, bytes) = pairs.entry((link.from, link.to)).or_default();
            (*count, *bytes) = (*count + 1, *bytes + link.bytes as f64);
        }
    }
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_by(|(a, one), (b, two)| {
        two.1.total_cmp(&one.1).then(two.0.cmp(&one.0)).then(a.cmp(b))
    });
    let listed = &pairs[..pairs.len().min(MOST_PAIRS)];
    let mut ends: Vec<_> = listed.iter().flat_map(|&((from, to), _)| [from, to]).collect();
    ends.sort_unstable();
    ends.dedup();
    let position = |id| ends.partition_point(|&end| end < id);
    let lines = listed.iter().map(|&((from, to), (count, bytes))| MessagePair {
        from: position(from),
        to: position(to),
        count,
        bytes,
    });
    MessageStatistics {
        count: pairs.iter().map(|(_, sums)| sums.0).sum(),
        bytes: pairs.iter().fold(0.0, |all, (_, sums)| all + sums.1),
        ends: ends.iter().map(|&end| arrangement.loaded.place(end)).collect(),
        pairs: lines.collect(),
        pairs_left_out: pairs.len() - listed.len(),
    }
}

pub(crate) fn statistics(
    loaded: &LoadedTrace,
    lanes: &Lanes,
    span: Span,
) -> Result<TraceStatistics> {
    let arrangement = &Arrangement::new(loaded, lanes);
    let range = loaded.range(span)?;
    let (states, states_left_out) = states(arrangement, &range);
    Ok(TraceStatistics {
        states,
        states_left_out,
        variables: variables(arrangement, &range),
        messages: messages(arrangement, &range),
    })
}
