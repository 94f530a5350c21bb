//! What some tracks hold within a range of time, summed from their records.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;

use crate::{Content, Extent, Time, Trace, TrackId, TypeId, ValueId};

/// The time in the states of one value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StateTotal {
    /// The seconds in which it is the innermost state.
    pub exclusive: f64,
    /// The seconds in which it is open. A recursion counts once.
    pub inclusive: f64,
    /// Its part of the exclusive time of all values of its type.
    pub share: f64,
    /// How often it begins.
    pub visits: u64,
}

/// What the variables of one type do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariableTotal {
    /// The lowest value of any.
    pub min: f64,
    /// The mean over them and over time.
    pub mean: f64,
    /// The highest value of any.
    pub max: f64,
}

impl VariableTotal {
    fn of(extents: &[Extent]) -> Self {
        let sum = |part: fn(&Extent) -> f64| extents.iter().map(part).sum::<f64>();
        let ticks = sum(|extent| extent.ticks as f64);
        let mean = if ticks > 0.0 {
            sum(|extent| extent.integral) / ticks
        } else {
            sum(Extent::mean) / extents.len() as f64
        };
        Self {
            min: extents.iter().map(|extent| extent.min).fold(f64::NAN, f64::min),
            mean,
            max: extents.iter().map(|extent| extent.max).fold(f64::NAN, f64::max),
        }
    }
}

impl Trace {
    /// The values that occur in some tracks of states, the one with most exclusive time first.
    #[doc(hidden)]
    pub fn state_totals(
        &self,
        tracks: &[TrackId],
        range: &Range<Time>,
    ) -> Vec<(ValueId, StateTotal)> {
        // Doubles, since the ticks of many tracks together may exceed an integer.
        let mut own_ticks = vec![0.0; self.stacks().count()];
        let mut visits = vec![0; own_ticks.len()];
        for &track in tracks {
            if let Content::States(states) = &self[track].content {
                states.for_each_share(range.clone(), |share| {
                    own_ticks[share.stack.index()] += share.ticks as f64;
                    visits[share.stack.index()] += u64::from(share.visits);
                });
            }
        }
        let is_outermost = self.outermost_stacks();
        let mut whole_ticks = own_ticks.clone();
        let mut totals = HashMap::<ValueId, StateTotal>::new();
        let mut ticks_by_type = HashMap::<TypeId, f64>::new();
        for (stack, parent, value) in self.stacks().iter().rev() {
            let at = stack.index();
            whole_ticks[parent.index()] += whole_ticks[at];
            if whole_ticks[at] > 0.0 || visits[at] > 0 {
                let total = totals.entry(value).or_default();
                total.exclusive += own_ticks[at];
                total.inclusive += if is_outermost[at] { whole_ticks[at] } else { 0.0 };
                total.visits += visits[at];
                *ticks_by_type.entry(self[value].type_id).or_default() += own_ticks[at];
            }
        }
        let mut totals: Vec<_> = totals.into_iter().collect();
        for (value, total) in &mut totals {
            total.share = total.exclusive / ticks_by_type[&self[*value].type_id];
            total.exclusive /= self.ticks_per_second();
            total.inclusive /= self.ticks_per_second();
        }
        totals.sort_by(|(a, one), (b, two)| two.exclusive.total_cmp(&one.exclusive).then(a.cmp(b)));
        totals
    }

    /// Each type of some tracks of variables that has a value in the range.
    #[doc(hidden)]
    pub fn variable_totals(
        &self,
        tracks: &[TrackId],
        range: &Range<Time>,
    ) -> Vec<(TypeId, VariableTotal)> {
        let mut by_type = BTreeMap::<_, Vec<_>>::new();
        for &track in tracks {
            if let Content::Variable(variable) = &self[track].content
                && let Some(extent) = variable.extent(range.clone())
            {
                by_type.entry(self[track].type_id).or_default().push(extent);
            }
        }
        by_type.into_iter().map(|(id, extents)| (id, VariableTotal::of(&extents))).collect()
    }

    /// By stack, whether its innermost value is not open further out as well.
    fn outermost_stacks(&self) -> Vec<bool> {
        let stacks = self.stacks();
        let mut children = vec![Vec::new(); stacks.count()];
        for (stack, parent, value) in stacks.iter() {
            children[parent.index()].push((stack, value));
        }
        let mut is_outermost = vec![false; stacks.count()];
        let mut is_open = vec![false; self.values().len()];
        let mut waiting: Vec<_> = children[0].iter().map(|&child| (child, false)).collect();
        while let Some(((stack, value), is_left)) = waiting.pop() {
            if is_left {
                is_open[value.index()] = false;
                continue;
            }
            if !std::mem::replace(&mut is_open[value.index()], true) {
                is_outermost[stack.index()] = true;
                waiting.push(((stack, value), true));
            }
            waiting.extend(children[stack.index()].iter().map(|&child| (child, false)));
        }
        is_outermost
    }
}
