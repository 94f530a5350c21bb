//! Divides the runtime of a run among its call paths.
//!
//! Work costs what it takes on its slowest thread, as far as the others have waited that long. MPI
//! and barriers keep only the rest, so waiting is charged to its cause.

use cuber::CnodeId;
use hashbrown::HashMap;

use crate::matching::CallMatcher;
use crate::survey::{Category, PathTime, Survey};
use crate::{Size, numbers};

const WAITING: [Category; 2] = [Category::Mpi, Category::Threading];

/// The part of the runtime that one call path accounts for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// Its time on the average process.
    pub(super) own: f64,
    /// The waiting that its imbalance causes.
    pub(super) waiting: f64,
}

impl Cost {
    pub(super) fn total(self) -> f64 {
        self.own + self.waiting
    }
}

pub(super) struct Measured {
    pub(super) name: String,
    pub(super) survey: Survey,
    /// By the number that a call path has in all runs, its id in this one and its cost.
    pub(super) costs: HashMap<CnodeId, (CnodeId, Cost)>,
}

impl Measured {
    pub(super) fn new(name: &str, survey: Survey, matcher: &mut CallMatcher) -> Self {
        let numbers = matcher.add(survey.definitions());
        let all = survey.definitions().cnodes().zip(costs(&survey)).zip(numbers);
        let costs = all.filter_map(|(entry, number)| Some((number?, entry))).collect();
        Self { name: name.to_owned(), survey, costs }
    }

    pub(super) fn size(&self) -> Size {
        self.survey.size()
    }
}

fn costs(survey: &Survey) -> Vec<Cost> {
    let is_work = |path: &&PathTime| path.category.is_work() || path.category == Category::Files;
    let waits = |path: &&PathTime| WAITING.contains(&path.category);
    let excess = |path: &PathTime| (path.longest - path.wall()).max(0.0);
    let work: f64 = survey.paths.iter().filter(is_work).map(PathTime::wall).sum();
    let all_excess: f64 = survey.paths.iter().filter(is_work).map(excess).sum();
    let all_waiting: f64 = survey.paths.iter().filter(waits).map(PathTime::wall).sum();

    let without_work = survey.run.runtime() - work;
    let waited_for = numbers::share(without_work, all_excess);
    let left = (without_work - waited_for * all_excess).max(0.0);
    let unexplained = survey.unexplained(&WAITING, all_waiting - left);
    let cost = |path: &PathTime| {
        if is_work(&path) {
            Cost { own: path.wall(), waiting: waited_for * excess(path) }
        } else if waits(&path) {
            Cost { own: unexplained(path), waiting: 0.0 }
        } else {
            Cost::default()
        }
    };
    survey.paths.iter().map(cost).collect()
}
