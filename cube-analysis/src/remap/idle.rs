//! The time for which threads wait outside parallel regions, or are left out of one.

use std::sync::Arc;

use cuber::{CnodeId, Flavour, LocationKind, MetricId, Region, Report, Result};

use super::{Plan, active, is_parallel_region, nesting};

/// A smaller difference between a thread and its master is no idling.
const LEAST_SECONDS: f64 = 1e-10;

struct Idle {
    report: Arc<Report>,
    time: MetricId,
    levels: Vec<u8>,
    /// By location: the column of its group's first location, and whether it is a CPU thread.
    masters: Vec<(usize, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Limited,
    Idle,
    TimeWithIdle,
}

fn is_openmp(region: Region<'_>) -> bool {
    is_parallel_region(region)
        || region.module == "OMP"
        || matches!(region.description, "OMP" | "pomp")
}

/// Returns whether the plan has changed.
pub(super) fn fill(plan: &mut Plan, report: &Arc<Report>) -> Result<bool> {
    let definitions = report.definitions();
    let found = ["time", "omp_idle_threads", "omp_time"].map(|name| active(definitions, name));
    let [Some(time), Some(idle), Some(_)] = found else { return Ok(false) };
    // The time of a report that was remapped before includes the idle time already.
    if definitions.metric(idle).kind.is_derived() || !report.stored_cnodes(idle)?.is_empty() {
        return Ok(false);
    }
    let master = |id| {
        let first = definitions.locations_of(definitions.group_of(id)).next().unwrap_or(id);
        (first.index(), definitions.location(id).kind == LocationKind::Thread)
    };
    let levels = nesting(definitions, is_openmp);
    let masters = definitions.locations().map(master);
    let idle = Arc::new(Idle { report: report.clone(), time, levels, masters: masters.collect() });
    for (name, part) in [
        ("omp_limited_parallelism", Part::Limited),
        ("omp_idle_threads", Part::Idle),
        ("time", Part::TimeWithIdle),
    ] {
        let idle = idle.clone();
        plan.compute(name, move |cnodes| idle.rows(cnodes, part));
    }
    Ok(true)
}

impl Idle {
    fn rows(&self, cnodes: &[CnodeId], part: Part) -> Result<Vec<f64>> {
        let width = self.masters.len();
        let exclusive = self.report.rows(self.time, cnodes, Flavour::Exclusive)?.to_f64();
        let mut rows =
            if part == Part::TimeWithIdle { exclusive.clone() } else { vec![0.0; exclusive.len()] };
        for (at, &cnode) in cnodes.iter().enumerate() {
            let cells = rows[at * width..].iter_mut().zip(&self.masters).enumerate();
            match self.levels[cnode.index()] {
                0 if part != Part::Limited => {
                    for (column, (cell, &(master, is_thread))) in cells {
                        if is_thread && column != master {
                            *cell += exclusive[at * width + master];
                        }
                    }
                }
                1 => {
                    let inclusive =
                        self.report.rows(self.time, &[cnode], Flavour::Inclusive)?.to_f64();
                    for (column, (cell, &(master, is_thread))) in cells {
                        let missing = inclusive[master] - inclusive[column];
                        *cell += if missing < LEAST_SECONDS || !is_thread { 0.0 } else { missing };
                    }
                }
                _ => {}
            }
        }
        Ok(rows)
    }
}
