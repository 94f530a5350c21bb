//! The difference of what does not add up: ratios, minima and maxima.
//!
//! Such a metric becomes a postderived one over ghosts that hold each run's own values. So each
//! run's value is aggregated first, at every level of every tree, and CubeLib can read the result.

use cube_format::limits;
use cuber::{Definitions, Metric, MetricId, MetricKind, Report, Result, SplitPart, ValueType};
use hashbrown::HashMap;

use super::operation::Inputs;
use crate::freeze::make_stored;

const SIDES: [&str; 2] = ["run", "baseline"];
/// No longer one can be evaluated.
const LONGEST_CHAIN: u64 = 64;

/// A ghost that holds what one input has in a metric of the union.
pub(super) struct Copied {
    pub(super) input: usize,
    pub(super) original: MetricId,
}

/// Whether a derived metric adds up, but would be wrong if it were evaluated on differences.
pub(super) fn subtracts_as_data(inputs: &Inputs, id: MetricId) -> bool {
    let holds = |test| inputs.all.iter().all(|input| input.test(id, test).unwrap_or(true));
    let formulas = [0, 1].map(|side| inputs.all[side].metric(id).map(|it| (it.kind, &it.formulas)));
    let is_shared = formulas[0].zip(formulas[1]).is_none_or(|(first, second)| first == second);
    holds(Report::adds_up) && !(is_shared && holds(Report::is_linear))
}

fn is_extreme_or_rate(value_type: ValueType) -> bool {
    matches!(value_type, ValueType::MinDouble | ValueType::MaxDouble | ValueType::Rate)
}

/// Rewrites the metrics of a difference that do not add up, and returns the ghosts with data.
pub(super) fn split(
    definitions: &mut Definitions,
    inputs: &Inputs,
) -> Result<HashMap<MetricId, Copied>> {
    let needs_split = |&id: &MetricId| {
        let metric = definitions.metric(id);
        let adds_up = |side: usize| inputs.all[side].test(id, Report::adds_up);
        let is_held = adds_up(0).or(adds_up(1)).is_some();
        let is_ratio = metric.kind.is_derived() && [adds_up(0), adds_up(1)].contains(&Some(false));
        is_held && (is_ratio || is_extreme_or_rate(metric.value_type))
    };
    let chosen: Vec<_> = definitions.metrics().filter(needs_split).collect();
    let mut splitter = Splitter::new(definitions, inputs);
    let expressions: Vec<_> = chosen.iter().map(|&id| splitter.difference(id)).collect();
    let ghosts = splitter.finish()?;

    for (&id, expression) in chosen.iter().zip(expressions) {
        make_stored(definitions, id, MetricKind::Exclusive);
        let metric = definitions.metric_mut(id);
        (metric.kind, metric.value_type) = (MetricKind::Postderived, ValueType::Double);
        (metric.formulas.expression, metric.convertible) = (expression, false);
        SplitPart::Difference.mark(definitions, id);
    }
    let mut copies = HashMap::new();
    for (ghost, copied) in ghosts {
        let id = definitions.add_metric(ghost, None);
        SplitPart::Operand.mark(definitions, id);
        copies.extend(copied.map(|copied| (id, copied)));
    }
    definitions.check_limits()?;
    Ok(copies)
}

struct Splitter<'a> {
    united: &'a Definitions,
    inputs: &'a Inputs,
    by_name: HashMap<&'a str, MetricId>,
    /// Between a metric's name and its side. No name has it, also in a difference of differences.
    separator: String,
    ghosts: Vec<(Metric, Option<Copied>)>,
    /// For each metric and side that has a ghost, the ghosts with data that its value rests on.
    foundations: HashMap<(MetricId, usize), Vec<String>>,
    /// The length of the longest chain of references so far.
    deepest: u64,
}

impl<'a> Splitter<'a> {
    fn new(united: &'a Definitions, inputs: &'a Inputs) -> Self {
        let names = || united.metrics().map(|id| (united.metric(id).name.as_str(), id));
        let mut separator = "__".to_owned();
        while names()
            .any(|(name, _)| SIDES.iter().any(|it| name.contains(&(separator.clone() + it))))
        {
            separator.push('_');
        }
        let by_name = names().collect();
        Self {
            united,
            inputs,
            by_name,
            separator,
            ghosts: Vec::new(),
            foundations: HashMap::new(),
            deepest: 0,
        }
    }

    fn finish(self) -> Result<Vec<(Metric, Option<Copied>)>> {
        limits::check(self.deepest, LONGEST_CHAIN, "derived metrics in a chain")?;
        Ok(self.ghosts)
    }

    /// CubePL cannot spell every name.
    fn ghost_name(&self, id: MetricId, side: usize) -> String {
        let name = &self.united.metric(id).name;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let stem = if is_plain { name.clone() } else { format!("metric{}", id.get()) };
        format!("{stem}{}{}", self.separator, SIDES[side])
    }

    fn difference(&mut self, id: MetricId) -> String {
        let mut foundations = [0, 1].map(|side| self.add_ghost(id, side, 0));
        let [run, baseline] = [0, 1].map(|side| self.ghost_name(id, side));
        let difference = format!("metric::{run}() - metric::{baseline}()");
        if !self.united.metric(id).kind.is_derived() {
            return difference;
        }
        if let Some(&visits) = self.by_name.get("visits") {
            (0..2).for_each(|side| foundations[side].extend(self.add_ghost(visits, side, 0)));
        }
        // A ratio of nothing is 0 in CubePL. The root of -1 takes the value away there.
        let [in_run, in_baseline] = foundations.map(|mut names| {
            names.sort_unstable();
            names.dedup();
            let sizes: Vec<_> = names.iter().map(|name| format!("abs(metric::{name}())")).collect();
            if sizes.is_empty() { "1".to_owned() } else { format!("sgn({})", sizes.join(" + ")) }
        });
        format!("{difference} + ({in_run} * {in_baseline} - 1) ^ 0.5")
    }

    /// Adds a ghost with one side's values of a metric, and returns its foundations.
    fn add_ghost(&mut self, id: MetricId, side: usize, depth: u64) -> Vec<String> {
        self.deepest = self.deepest.max(depth);
        if depth > LONGEST_CHAIN {
            return Vec::new();
        }
        if let Some(known) = self.foundations.get(&(id, side)) {
            return known.clone();
        }
        // References that go in a circle end here, and fail when they are evaluated.
        self.foundations.insert((id, side), Vec::new());
        let holder = [side, 1 - side]
            .map(|at| &self.inputs.all[at])
            .into_iter()
            .find_map(|input| Some((input.metric(id)?, input.test(id, Report::adds_up)?)));
        let (original, adds_up) = holder.unwrap_or((self.united.metric(id), true));
        let mut ghost = original.clone();
        (ghost.name, ghost.ghost) = (self.ghost_name(id, side), true);
        ghost.display_name = format!("{} ({})", original.display_name, SIDES[side]);
        ghost.formulas.init.clear();
        let mut foundations = Vec::new();
        let copied = if original.kind.is_derived() && !adds_up {
            let rename = |name: &str| {
                let operand = *self.by_name.get(name)?;
                foundations.extend(self.add_ghost(operand, side, depth + 1));
                Some(self.ghost_name(operand, side))
            };
            ghost.formulas.expression =
                cubepl::rename_operands(&original.formulas.expression, rename);
            ghost.convertible = false;
            None
        } else {
            if original.kind.is_derived() {
                (ghost.kind, ghost.formulas) = (MetricKind::Exclusive, Default::default());
            }
            foundations.push(ghost.name.clone());
            Some(Copied { input: side, original: id })
        };
        self.ghosts.push((ghost, copied));
        foundations.sort_unstable();
        foundations.dedup();
        self.foundations.insert((id, side), foundations.clone());
        foundations
    }
}
