//! Finds the metrics whose references go in a circle or too deep to be evaluated.

use crate::{Error, ErrorKind, Id, MetricId, Report, invalid};

/// Derived metrics in a chain, each of which refers to the next. Evaluation recurses along it.
const REFERENCE_DEPTH: usize = 64;

impl Report {
    pub(super) fn refuse_cycles(&mut self) {
        let formulas = &self.derived.compiled.formulas;
        let operands = |id: usize| {
            let references = formulas[id].iter().flat_map(|formula| formula.main.references());
            references.map(|reference| reference.metric)
        };
        let mut users = vec![Vec::new(); formulas.len()];
        let mut waiting = vec![0usize; formulas.len()];
        for (id, count) in waiting.iter_mut().enumerate() {
            *count = operands(id).inspect(|&operand| users[operand].push(id)).count();
        }
        // What is left waiting after all whose operands are done lies on a circle or leads to one.
        let mut ready: Vec<usize> = (0..formulas.len()).filter(|&id| waiting[id] == 0).collect();
        let mut depths = vec![0; formulas.len()];
        while let Some(id) = ready.pop() {
            depths[id] += usize::from(formulas[id].is_some());
            for &user in &users[id] {
                depths[user] = depths[user].max(depths[id]);
                waiting[user] -= 1;
                ready.extend((waiting[user] == 0).then_some(user));
            }
        }
        let cause = |id: usize| match operands(id).find(|&operand| waiting[operand] > 0) {
            Some(operand) => {
                let name = &self.definitions.metric(MetricId::from_index(operand)).name;
                Some(invalid(format!("its references go in a circle, by way of '{name}'")))
            }
            None => (depths[id] > REFERENCE_DEPTH).then(|| {
                let cause = format!("more than the limit of {REFERENCE_DEPTH} derived metrics");
                Error::new(ErrorKind::Limit, cause + " that refer to each other in a chain")
            }),
        };
        let ids = self.definitions.metrics();
        let new = ids.filter(|id| !self.derived.compiled.failures.contains_key(id));
        let faults = new.filter_map(|id| Some((id, self.about(id, cause(id.index())?))));
        for (id, fault) in faults.collect::<Vec<_>>() {
            self.derived.compiled.failures.insert(id, fault.clone());
            self.derived.compiled.faults.push(fault);
        }
    }
}
