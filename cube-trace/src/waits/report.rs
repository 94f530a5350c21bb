//! The metrics of the analysis, added to the profile of the trace.

use std::ops::Range;

use cuber::{Cells, CnodeId, Definitions, LocationId, Metric, MetricId, MetricKind};
use cuber::{Value, ValueType};
use hashbrown::HashMap;

use super::delay::Costs;
use super::found::Thread;
use super::kind::{Completion, WaitKind};
use super::recorder::ThreadId;
use crate::{Profiler, Result, StackId, Time};

const WRONG_ORDER: &str = "mpi_latesender_wo";
const CRITICAL_PATH: &str = "critical_path";

/// Ticks by metric, call path and location.
pub(super) struct Sums<'a> {
    profiler: &'a Profiler,
    pub(super) definitions: Definitions,
    ticks: HashMap<(MetricId, CnodeId, LocationId), f64>,
}

fn define(definitions: &mut Definitions, names: [&str; 3], parent: Option<MetricId>) -> MetricId {
    let [name, shown, description] = names;
    let metric = Metric::new(name, ValueType::Double, MetricKind::Exclusive)
        .with_display_name(shown)
        .with_unit("sec")
        .with_description(description);
    definitions.find_metric(name).unwrap_or_else(|| definitions.add_metric(metric, parent))
}

fn define_all(definitions: &mut Definitions, kinds: &[WaitKind]) {
    for &kind in kinds {
        let id = define(definitions, [kind.metric(), kind.name(), "Time spent waiting"], None);
        if kind == WaitKind::LateSender {
            let description = "Waiting while a message that was sent earlier is received later";
            define(definitions, [WRONG_ORDER, "Messages in wrong order", description], Some(id));
        }
    }
    for completion in Completion::ALL.into_iter().filter(|_| kinds.iter().any(|it| it.is_mpi())) {
        let (name, shown) = completion.names();
        define(definitions, [name, shown, "The time after the first member has left"], None);
    }
    let description = "Waiting, charged to the call paths and the threads that have caused it";
    let all = define(definitions, ["delay", "Delay costs", description], None);
    for &kind in kinds {
        let [paradigm, shown] =
            if kind.is_mpi() { ["delay_mpi", "MPI"] } else { ["delay_omp", "OpenMP"] };
        let paradigm = define(definitions, [paradigm, shown, description], Some(all));
        let name = kind.delay_metric();
        let shown = if kind == WaitKind::ImplicitBarrier { "Wait at barrier" } else { kind.name() };
        let both =
            define(definitions, [&format!("{name}_aggregate"), shown, description], Some(paradigm));
        define(
            definitions,
            [name, "Short-term", "Waiting that it has caused directly"],
            Some(both),
        );
        let description = "Waiting that it has caused by way of other waits";
        define(definitions, [&format!("{name}_longterm"), "Long-term", description], Some(both));
    }
    let description = "The work that the length of the run depends on";
    define(definitions, [CRITICAL_PATH, "Critical path", description], None);
}

impl<'a> Sums<'a> {
    /// Defines the metrics of these kinds.
    pub(super) fn new(profiler: &'a Profiler, kinds: &[WaitKind]) -> Self {
        let mut definitions = profiler.definitions().clone();
        define_all(&mut definitions, kinds);
        Self { profiler, definitions, ticks: HashMap::new() }
    }

    /// A metric's value takes in those below it.
    fn add(&mut self, name: &str, thread: &Thread, stack: StackId, ticks: f64) {
        // What happens outside all regions goes to the first root.
        let cnode = self.profiler.cnode(stack).unwrap_or(CnodeId::new(0));
        let location = self.profiler.location(thread.container);
        let Some((metric, location)) = self.definitions.find_metric(name).zip(location) else {
            return;
        };
        for metric in
            std::iter::once(metric).chain(self.definitions.metric_tree().ancestors(metric))
        {
            *self.ticks.entry((metric, cnode, location)).or_default() += ticks;
        }
    }

    fn add_each(&mut self, name: &str, thread: &Thread, by_stack: &HashMap<StackId, Time>) {
        by_stack.iter().for_each(|(&stack, &ticks)| self.add(name, thread, stack, ticks as f64));
    }

    pub(super) fn add_waits(&mut self, threads: &[Thread]) {
        for thread in threads {
            let mut sums = HashMap::<_, Time>::new();
            let mut idle = HashMap::new();
            for wait in &thread.waits {
                if wait.kind == WaitKind::IdleThreads {
                    // A worker idles in the call paths of its master.
                    add_profile(&mut idle, &threads[wait.causer as usize], wait.start..wait.end);
                } else {
                    *sums.entry((wait.kind, wait.is_wrong_order, wait.stack)).or_default() +=
                        wait.ticks;
                }
            }
            for ((kind, is_wrong_order, stack), ticks) in sums {
                let name = if is_wrong_order { WRONG_ORDER } else { kind.metric() };
                self.add(name, thread, stack, ticks as f64);
            }
            self.add_each(WaitKind::IdleThreads.metric(), thread, &idle);
            self.add_each("time", thread, &idle);
            for (&(completion, stack), &ticks) in &thread.completions {
                self.add(completion.names().0, thread, stack, ticks as f64);
            }
        }
    }

    /// `accounts` has the kind of each account of the costs.
    pub(super) fn add_costs(&mut self, threads: &[Thread], costs: &Costs, accounts: &[WaitKind]) {
        let short_term = accounts.iter().map(|kind| kind.delay_metric().to_owned());
        let long_term = short_term.clone().map(|name| name + "_longterm");
        let names: Vec<_> = short_term.chain(long_term).collect();
        // A fixed order gives the same sums in every run.
        let mut costs: Vec<_> = costs.iter().collect();
        costs.sort_unstable_by_key(|&(&place, _)| place);
        for (&(thread, stack), sums) in costs {
            for (name, &ticks) in names.iter().zip(sums).filter(|it| *it.1 > 0.0) {
                self.add(name, &threads[thread as usize], stack, ticks);
            }
        }
    }

    pub(super) fn add_critical_path(
        &mut self,
        threads: &[Thread],
        path: &[(ThreadId, Range<Time>)],
    ) {
        let mut by_thread = HashMap::<_, HashMap<_, _>>::new();
        for (id, stretch) in path {
            add_profile(by_thread.entry(*id).or_default(), &threads[*id as usize], stretch.clone());
        }
        for (id, by_stack) in by_thread {
            self.add_each(CRITICAL_PATH, &threads[id as usize], &by_stack);
        }
    }

    /// Adds the sums to those of the profile, in seconds.
    pub(super) fn add_to(&self, cells: &mut Cells, ticks_per_second: f64) -> Result<()> {
        // A metric without any cell would pass for one that was not computed.
        let new = self.definitions.metrics().skip(self.profiler.definitions().metrics().len());
        let zeros = new.map(|metric| ((metric, CnodeId::new(0), LocationId::new(0)), 0.0));
        for (cell, ticks) in zeros.chain(self.ticks.iter().map(|(&cell, &ticks)| (cell, ticks))) {
            cells.add(&self.definitions, cell, Value::Double(ticks / ticks_per_second))?;
        }
        Ok(())
    }
}

fn add_profile(by_stack: &mut HashMap<StackId, Time>, thread: &Thread, range: Range<Time>) {
    thread.steps.sum_up(range, &mut |stack, ticks| {
        if ticks > 0 {
            *by_stack.entry(stack).or_default() += ticks;
        }
    });
}
