//! What happens in a range of time, summed from the records and not from the picture.

use std::collections::BTreeMap;
use std::ops::Range;

use cube_trace::{ContainerId, Content, Kind, Time, TrackId, ValueId};
use hashbrown::HashMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::lanes::{Arrangement, Lanes};
use super::loaded::Loaded;
use super::tally::{Sum, Tally};
use super::{Span, arrows};
use crate::{Request, Result};

const MOST_STATES: usize = 2000;
const MOST_PAIRS: usize = 4096;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatisticsQuestion {
    trace: String,
    #[serde(default)]
    lanes: Lanes,
    range: Span,
}

fn tracks(arrangement: &Arrangement<'_>, kind: Kind) -> Vec<TrackId> {
    let containers = arrangement.loaded.subtree(ContainerId::ROOT).iter();
    containers.flat_map(|&id| arrangement.tracks(id, kind)).collect()
}

/// The values with the most time, and the number of those left out.
fn states(arrangement: &Arrangement<'_>, range: &Range<Time>) -> (Vec<Value>, usize) {
    let (loaded, trace) = (arrangement.loaded, &arrangement.loaded.trace);
    let mut tally = Tally::new(trace.stacks().count());
    for track in tracks(arrangement, Kind::State) {
        if let Content::States(states) = &trace[track].content {
            states.for_each_share(range.clone(), |share| tally.add_share(share));
        }
    }
    let mut own = vec![Sum::default(); trace.stacks().count()];
    tally.drain().for_each(|(stack, sum)| own[stack] = sum);
    let mut whole: Vec<_> = own.iter().map(|sum| sum.ticks).collect();
    let (mut values, mut by_type) = (HashMap::<ValueId, (Sum, f64)>::new(), HashMap::new());
    for (stack, parent, value) in trace.stacks().iter().rev() {
        let at = stack.index();
        whole[parent.index()] += whole[at];
        if whole[at] > 0.0 || own[at].visits > 0 {
            let (sum, inclusive) = values.entry(value).or_default();
            *sum = Sum { ticks: sum.ticks + own[at].ticks, visits: sum.visits + own[at].visits };
            *inclusive += if loaded.is_outermost[at] { whole[at] } else { 0.0 };
            *by_type.entry(trace[value].type_id).or_insert(0.0) += own[at].ticks;
        }
    }
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(|(a, (one, _)), (b, (two, _))| two.ticks.total_cmp(&one.ticks).then(a.cmp(b)));
    let line = |&(value, (sum, inclusive)): &(ValueId, (Sum, f64))| {
        json!({
            "value": loaded.look(value),
            "type": trace[trace[value].type_id].name,
            "exclusive": sum.ticks / trace.ticks_per_second(),
            "inclusive": inclusive / trace.ticks_per_second(),
            "share": sum.ticks / by_type[&trace[value].type_id],
            "visits": sum.visits,
        })
    };
    (values.iter().take(MOST_STATES).map(line).collect(), values.len().saturating_sub(MOST_STATES))
}

fn variables(arrangement: &Arrangement<'_>, range: &Range<Time>) -> Vec<Value> {
    let (trace, mut by_type) = (&arrangement.loaded.trace, BTreeMap::<_, Vec<_>>::new());
    for track in tracks(arrangement, Kind::Variable) {
        if let Content::Variable(variable) = &trace[track].content {
            by_type.entry(trace[track].type_id).or_default().extend(variable.extent(range.clone()));
        }
    }
    by_type.retain(|_, extents| !extents.is_empty());
    let lines = by_type.into_iter().map(|(type_id, extents)| {
        let all = || extents.iter();
        let mean = match all().map(|it| it.ticks as f64).sum::<f64>() {
            0.0 => all().map(|it| it.mean()).sum::<f64>() / extents.len() as f64,
            ticks => all().map(|it| it.integral).sum::<f64>() / ticks,
        };
        json!({
            "name": trace[type_id].name,
            "unit": trace[type_id].unit,
            "min": all().map(|it| it.min).reduce(f64::min),
            "mean": mean,
            "max": all().map(|it| it.max).reduce(f64::max),
        })
    });
    lines.collect()
}

/// A message counts where it begins, if one of its ends passes the filters.
fn messages(arrangement: &Arrangement<'_>, range: &Range<Time>) -> Value {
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
    let lines = listed.iter().map(|&((from, to), (count, bytes))| {
        json!({"from": position(from), "to": position(to), "count": count, "bytes": bytes})
    });
    json!({
        "count": pairs.iter().map(|(_, sums)| sums.0).sum::<u64>(),
        "bytes": pairs.iter().fold(0.0, |all, (_, sums)| all + sums.1),
        "ends": ends.iter().map(|&end| arrangement.loaded.place(end)).collect::<Vec<_>>(),
        "pairs": lines.collect::<Vec<_>>(),
        "pairsLeftOut": pairs.len() - listed.len(),
    })
}

impl StatisticsQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Value> {
        let loaded = &*Loaded::get(request, &self.trace)?;
        let (arrangement, range) =
            (&Arrangement::new(loaded, &self.lanes), loaded.range(self.range)?);
        let (states, left_out) = states(arrangement, &range);
        Ok(json!({
            "states": states,
            "statesLeftOut": left_out,
            "variables": variables(arrangement, &range),
            "messages": messages(arrangement, &range),
        }))
    }
}
