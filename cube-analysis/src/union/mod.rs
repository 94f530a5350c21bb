//! Matches the definitions of several reports, once and by hash.

mod calls;
mod matches;
mod metrics;
mod origins;
mod system;
mod traced;
mod unmatched;

use std::hash::Hash;

use cuber::{CnodeId, Definitions, Entity, Id, LocationId, MetricId, RegionId};
use hashbrown::HashMap;

use crate::matching::CallMatcher;
use calls::unite_calls;
pub use matches::Matches;
pub(crate) use origins::{Mapping, Origins};
pub(crate) use system::SystemPlan;
pub use system::SystemShape;
pub use traced::TraceMatches;
pub use unmatched::Unmatched;

/// The union of several reports' definitions, and where each report's entities lie in it.
///
/// | Entity | Two are the same if they agree in |
/// |---|---|
/// | metric | the unique name |
/// | call path | what the `CallMatcher` compares |
/// | location group | the kind and the rank, on whatever host |
/// | location | the group, the kind and the rank |
///
/// Equal entities within one report stay apart, and pair up across reports in their order. The
/// first report that has an entity supplies its texts. Regions that nothing calls are left out.
#[derive(Clone, Debug)]
pub struct Union {
    pub(crate) definitions: Definitions,
    pub(crate) origins: Vec<Origins>,
}

impl Union {
    /// Matches reports by their definitions.
    pub fn new(inputs: &[&Definitions], shape: SystemShape) -> Self {
        Self::planned(inputs, &SystemPlan::Shaped(shape))
    }

    pub(crate) fn planned(inputs: &[&Definitions], plan: &SystemPlan<'_>) -> Self {
        Self::matched(inputs, plan, CallMatcher::default())
    }

    /// A union in which call paths must also agree in their files and lines.
    pub(crate) fn strict(inputs: &[&Definitions]) -> Self {
        Self::matched(inputs, &SystemPlan::Shaped(SystemShape::Keep), CallMatcher::strict())
    }

    fn matched(inputs: &[&Definitions], plan: &SystemPlan<'_>, matcher: CallMatcher) -> Self {
        let mut definitions = Definitions::new();
        copy_agreed_texts(&mut definitions, inputs);
        let metrics = metrics::unite(&mut definitions, inputs);
        let calls = unite_calls(&mut definitions, inputs, matcher);
        let locations = system::unite(&mut definitions, inputs, plan);
        let origins = metrics.into_iter().zip(calls).zip(locations);
        let origins = origins.map(|((metrics, calls), locations)| Origins {
            metrics: Mapping::new(metrics.into_iter().map(Some), definitions.metrics().len()),
            cnodes: Mapping::new(calls.cnodes.into_iter(), definitions.cnodes().len()),
            regions: calls.regions,
            locations: Mapping::new(locations.into_iter(), definitions.locations().len()),
        });
        Self { origins: origins.collect(), definitions }
    }

    /// The united definitions.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// The metric of the report at place `input` that a metric of the union stands for.
    pub fn metric_in(&self, input: usize, metric: MetricId) -> Option<MetricId> {
        self.origins[input].metrics.get(metric)
    }

    /// The call path of the report at place `input` that one of the union stands for.
    pub fn cnode_in(&self, input: usize, cnode: CnodeId) -> Option<CnodeId> {
        self.origins[input].cnodes.get(cnode)
    }

    /// The region of the union that stands for a called one of the report at place `input`.
    pub(crate) fn united_region(&self, input: usize, own: RegionId) -> Option<RegionId> {
        self.origins[input].regions[own.index()]
    }

    /// The location of the report at place `input` that one of the union stands for.
    pub fn location_in(&self, input: usize, location: LocationId) -> Option<LocationId> {
        self.origins[input].locations.get(location)
    }
}

/// Copies titles, mirrors, and the attributes on which no two reports disagree.
fn copy_agreed_texts(united: &mut Definitions, inputs: &[&Definitions]) {
    let mut agreed = HashMap::<&str, bool>::new();
    let mut mirrors = hashbrown::HashSet::new();
    for input in inputs {
        for (key, value) in input.attributes(Entity::Report) {
            let is_same = united.attribute(Entity::Report, key).is_none_or(|known| known == value);
            *agreed.entry(key).or_insert(true) &= is_same;
            united.set_attribute(Entity::Report, key, value);
        }
        let new_mirrors = input.mirrors().iter().filter(|&mirror| mirrors.insert(mirror));
        new_mirrors.for_each(|mirror| united.add_mirror(mirror));
    }
    united.retain_attributes(Entity::Report, |key| agreed[key]);
    // One partial input makes the result partial, whatever reasons the others give.
    if let Some(reason) = inputs.iter().find_map(|input| input.partial_reason()) {
        united.mark_partial(reason);
    }
    united.clear_clusters();
    if let Some(first) = inputs.first() {
        united.titles_mut().clone_from(first.titles());
    }
}

/// Pairs the n-th entity that has a key in one report with the n-th that has it in the others.
struct Matcher<K, I> {
    firsts: HashMap<K, Slot<I>>,
    /// The later entities with the key of a first one, by how many came before.
    repeats: HashMap<(I, u32), I>,
}

struct Slot<I> {
    id: I,
    last_input: usize,
    seen_in_last_input: u32,
}

impl<K: Hash + Eq, I: Id> Matcher<K, I> {
    fn with_capacity(capacity: usize) -> Self {
        Self { firsts: HashMap::with_capacity(capacity), repeats: HashMap::new() }
    }

    /// The match of the next entity with `key` in report `input`, made by `add` if there is none.
    fn find_or_add(&mut self, input: usize, key: K, mut add: impl FnMut() -> I) -> I {
        let new_slot = || Slot { id: add(), last_input: input, seen_in_last_input: 0 };
        let slot = self.firsts.entry(key).or_insert_with(new_slot);
        let seen = if slot.last_input == input { slot.seen_in_last_input } else { 0 };
        (slot.last_input, slot.seen_in_last_input) = (input, seen + 1);
        if seen == 0 { slot.id } else { *self.repeats.entry((slot.id, seen)).or_insert_with(add) }
    }
}
