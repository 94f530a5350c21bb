//! Values that do not depend on where an expression is evaluated, each computed once per report.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;

use super::{Term, flavour_of};
use crate::{Calls, CnodeId, Flavour, Id, MetricId, Places, Report, Resource, Result};

/// The numbers in tables of the system tree, of which there could be one per call path.
const SYSTEM_NUMBERS: usize = 1 << 23;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Total,
    CallTree,
    SystemTree(Term),
}

type Table = Arc<OnceLock<Result<Vec<f64>>>>;

#[derive(Default)]
pub(super) struct Tables {
    lasting: Mutex<HashMap<(MetricId, Key), Table>>,
    recent: Mutex<HashMap<(MetricId, Key), Table>>,
}

impl Report {
    /// The whole program on the whole system.
    pub(super) fn grand_total(&self, metric: MetricId) -> Result<f64> {
        self.look_up(metric, Key::Total, 0)
    }

    pub(super) fn on_whole_system(&self, metric: MetricId, (cnode, flavour): Term) -> Result<f64> {
        let half = usize::from(flavour == Flavour::Exclusive) * self.definitions.cnodes().len();
        self.look_up(metric, Key::CallTree, half + cnode.index())
    }

    /// What `metric::call::` gives.
    pub(super) fn value_at(
        &self,
        metric: MetricId,
        (cnode, flavour): (usize, cubepl::Flavour),
        system: Option<(usize, cubepl::Flavour)>,
    ) -> Result<f64> {
        let term = (CnodeId::from_index(cnode), flavour_of(flavour));
        let Some((sys_id, flavour)) = system else { return self.on_whole_system(metric, term) };
        let place = self.place_of_sys_id(sys_id);
        match (self.resource_at(place), flavour_of(flavour)) {
            (Resource::Node(_) | Resource::Group(_), Flavour::Exclusive) => Ok(0.0),
            _ => self.look_up(metric, Key::SystemTree(term), place),
        }
    }

    fn look_up(&self, metric: MetricId, key: Key, index: usize) -> Result<f64> {
        let (tables, capacity) = match key {
            Key::SystemTree(_) => {
                (&self.derived.tables.recent, (SYSTEM_NUMBERS / (self.width() + 64)).max(16))
            }
            _ => (&self.derived.tables.lasting, usize::MAX),
        };
        let table = {
            let mut tables = tables.lock().unwrap_or_else(PoisonError::into_inner);
            if tables.len() >= capacity {
                tables.clear();
            }
            tables.entry((metric, key)).or_default().clone()
        };
        // References form no circle, so threads that wait for each other's tables do not either.
        let numbers = table.get_or_init(|| self.table(metric, key));
        numbers.as_ref().map(|numbers| numbers[index]).map_err(Clone::clone)
    }

    fn table(&self, metric: MetricId, key: Key) -> Result<Vec<f64>> {
        let mut numbers = match key {
            Key::Total => vec![self.value(metric, Calls::All, Places::All)?.to_f64()],
            Key::CallTree => {
                let values = self.call_tree_values(metric, Places::All)?;
                [values.inclusive.to_f64(), values.exclusive.to_f64()].concat()
            }
            Key::SystemTree((cnode, flavour)) => {
                let values = self.system_tree_values(metric, Calls::Path(cnode, flavour))?;
                [values.nodes.to_f64(), values.groups.to_f64(), values.locations.to_f64()].concat()
            }
        };
        if !self.has_values(metric) {
            numbers.fill(0.0);
        }
        Ok(numbers)
    }
}
