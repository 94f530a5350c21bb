//! What a result of the algebra says about itself.

use std::sync::Arc;

use cuber::{Definitions, Derivation, Report};

use super::operation::Operation;

/// Marks the result as one, and those of its metrics as not computed that an input lacks values of.
pub(super) fn mark_result(result: &mut Definitions, inputs: &[Arc<Report>], operation: &Operation) {
    let is_difference =
        |input: &Arc<Report>| Derivation::of(input.definitions()) == Some(Derivation::Difference);
    let subtracts = matches!(operation, Operation::Diff);
    if subtracts || inputs.iter().any(is_difference) {
        Derivation::Difference.mark(result);
    } else {
        Derivation::Combination.mark(result);
    }

    // By name, whether some input has values and whether some has none.
    let mut states = hashbrown::HashMap::<&str, (bool, bool)>::new();
    for input in inputs {
        for id in input.definitions().metrics() {
            let state = states.entry(&input.definitions().metric(id).name).or_default();
            if input.has_values(id) { state.0 = true } else { state.1 = true }
        }
    }
    for id in result.metrics() {
        let metric = result.metric(id);
        if let Some(&(some_have, true)) = states.get(metric.name.as_str())
            && !metric.kind.is_derived()
        {
            cuber::mark_computed(result, id, some_have && !subtracts);
        }
    }
}
