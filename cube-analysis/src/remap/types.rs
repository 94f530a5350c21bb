//! Widens a spec's integer types where the input has fractions or signs that they cannot hold.

use cubepl::{Library, Program};
use cuber::{Definitions, Error, Flavour, MetricId, Report, Result, Value, ValueType};
use hashbrown::HashMap;

use super::plan::{Plan, Rule};
use crate::signed::has_negative;
use crate::value_types::is_unsigned;

/// What a metric's type must hold besides whole numbers from 0 up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Sign,
    Fractions,
}

/// `report` is made from the plan, whose first metrics are the spec's. Returns whether any changed.
pub(super) fn widen(plan: &mut Plan, report: &Report, spec: &Definitions) -> Result<bool> {
    let all = report.definitions();
    let has_unsigned = spec.metrics().any(|id| is_unsigned(all.metric(id).value_type));
    let followers = followers(all);
    let mut needs = vec![Need::Nothing; followers.len()];
    let mut pending = Vec::new();
    for id in plan.definitions.metrics() {
        if let (Rule::Copy(input, source), false) =
            (plan.rule(id), all.metric(id).kind.is_derived() || all.is_void(id))
        {
            pending.push((id.index(), need_of(input, *source, has_unsigned)?));
        }
    }
    while let Some((at, need)) = pending.pop() {
        if need > needs[at] {
            needs[at] = need;
            pending.extend(followers[at].iter().map(|&follower| (follower, need)));
        }
    }
    let mut has_changed = false;
    for id in spec.metrics() {
        let own = all.metric(id).value_type;
        plan.definitions.metric_mut(id).value_type = match needs[id.index()] {
            Need::Fractions if own.is_integer() => ValueType::Double,
            Need::Sign if is_unsigned(own) => ValueType::Int64,
            _ => continue,
        };
        has_changed = true;
    }
    Ok(has_changed)
}

/// Signed counts and statistics occur in plain measurements, so their values decide.
fn need_of(input: &Report, metric: MetricId, sign_matters: bool) -> Result<Need> {
    let value_type = input.definitions().metric(metric).value_type;
    if value_type.is_integer() {
        let is_signed = sign_matters && !is_unsigned(value_type) && has_negative(input, metric)?;
        return Ok(if is_signed { Need::Sign } else { Need::Nothing });
    }
    if value_type != ValueType::TauAtomic {
        return Ok(Need::Fractions);
    }
    let of_value = |value| match value {
        Value::TauAtomic(statistics) if statistics.sum.fract() != 0.0 => Need::Fractions,
        Value::TauAtomic(statistics) if statistics.sum < 0.0 => Need::Sign,
        _ => Need::Nothing,
    };
    let mut need = Need::Nothing;
    input.for_each_row::<Error>(metric, Flavour::Exclusive, |_, row| {
        need = row.iter().map(of_value).fold(need, Need::max);
        Ok(())
    })?;
    Ok(need)
}

/// By metric, those that must hold what it holds. One more entry stands for the global variables.
fn followers(all: &Definitions) -> Vec<Vec<usize>> {
    let globals = all.metrics().len();
    let mut followers = vec![Vec::new(); globals + 1];
    let places: HashMap<_, _> =
        all.metrics().map(|id| (all.metric(id).name.as_str(), id.index())).collect();
    let mut library = Library::default();
    let mut reads = |reader: usize, text: &str| {
        let mut program: Program = library.compile(text).unwrap_or_default();
        program.link(|name| places.get(name).copied());
        let operands = program.references().map(|reference| reference.metric);
        let operands = operands.chain(program.uses_globals().then_some(globals));
        operands.for_each(|operand| followers[operand].push(reader));
    };
    let derived = all.metrics().filter(|&id| all.metric(id).kind.is_derived());
    derived.clone().for_each(|id| reads(globals, &all.metric(id).formulas.init));
    derived.for_each(|id| reads(id.index(), &all.metric(id).formulas.expression));

    // A parent includes its children, and a derived child takes its parent's type.
    for id in all.metrics() {
        let is_integer = |&id: &MetricId| all.metric(id).value_type.is_integer();
        if let Some(parent) = all.metric_tree().parent(id).filter(is_integer) {
            followers[id.index()].push(parent.index());
            followers[parent.index()].push(id.index());
        }
    }
    followers
}
