//! Sums up the states of a trace as a report.

mod calls;
mod rows;
mod sums;
mod system;

use std::ops::Range;
use std::path::Path;

use cuber::{CnodeId, Definitions, Entity, LocationId, Metric, MetricId, MetricKind};
use cuber::{Report, ValueType};
use hashbrown::HashSet;

use crate::{ContainerId, Content, Error, ErrorKind, Result, StackId, Time, Trace};
use rows::{Quantity, Rows};
pub(crate) use sums::{Joined, ProcessSums, Sums, join_processes, sum_up_otf2};

/// The call tree and the system tree of a trace, from which any range of time becomes a report.
///
/// All its reports have the same definitions, so an id means the same in each.
///
/// ```
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/sample.paje");
/// use cube_trace::{Profiler, Trace};
/// use cuber::{Calls, Places};
///
/// let trace = Trace::open(path)?;
/// let profiler = Profiler::new(&trace)?;
/// let report = profiler.report(&trace, "the first second", 0..trace.ticks(1.0));
/// let time = report.value(report.find_metric("time")?, Calls::All, Places::All)?;
/// assert_eq!(time.to_f64(), 1.0);
/// # Ok::<(), cube_trace::Error>(())
/// ```
#[derive(Debug)]
pub struct Profiler {
    definitions: Definitions,
    /// By stack.
    cnodes: Vec<Option<CnodeId>>,
    /// By container.
    locations: Vec<Option<LocationId>>,
    visits: MetricId,
    time: MetricId,
    /// By measure.
    measures: Vec<Option<MetricId>>,
}

/// Defines a metric for each measure that occurs.
fn define_measures(trace: &Trace, definitions: &mut Definitions) -> Vec<Option<MetricId>> {
    let metrics = definitions.metrics();
    let mut taken: HashSet<_> = metrics.map(|id| definitions.metric(id).name.clone()).collect();
    let mut ids = vec![None; trace.measures.len()];
    for (at, measure) in trace.measures.iter().enumerate().filter(|(_, it)| it.occurs) {
        let mut name = measure.name.clone();
        if !taken.insert(name.clone()) {
            name = format!("{name}_{at}");
        }
        let metric = Metric::new(&name, measure.value_type, MetricKind::Exclusive)
            .with_unit(&measure.unit)
            .with_description(&measure.description);
        ids[at] = Some(definitions.add_metric(metric, None));
    }
    ids
}

/// Programs that trace themselves write a Pajé file each, and may all be rank 0. A merge of their
/// profiles must keep them apart.
fn set_identity(trace: &Trace, definitions: &mut Definitions) {
    let is_paje = trace.properties().iter().any(|(key, value)| key == "format" && value == "Pajé");
    let name = trace.files().first().and_then(|file| file.file_name()).filter(|_| is_paje);
    if let (Some(name), [only]) = (name, &Vec::from_iter(definitions.groups())[..]) {
        definitions.set_process_identity(*only, &format!("{} to {}", name.display(), trace.end()));
    }
}

impl Profiler {
    /// Fails if the trace has no states, or more call paths than a report can hold.
    pub fn new(trace: &Trace) -> Result<Self> {
        if trace.stacks().count() == 1 {
            let cause = "the trace has no states, so there is nothing to make a profile of";
            let error = Error::new(ErrorKind::Invalid, cause);
            let loss = trace.warnings().iter().find(|warning| warning.flaw.loss().is_some());
            return Err(loss.map_or(error.clone(), |loss| error.context(loss.cause())));
        }
        let mut builder = cubew::ReportBuilder::new();
        let cnodes = calls::define(trace, &mut builder);
        let mut definitions = builder.into_definitions();
        let visits = Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive)
            .with_display_name("Visits")
            .with_unit("occ")
            .with_description("How often a state was entered");
        let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive)
            .with_display_name("Time")
            .with_unit("sec")
            .with_description("How long a state was open");
        let visits = definitions.add_metric(visits, None);
        let time = definitions.add_metric(time, None);
        let measures = define_measures(trace, &mut definitions);
        if let Some(reason) = trace.warnings().iter().find_map(|warning| warning.flaw.loss()) {
            definitions.mark_partial(reason);
        }
        definitions.set_attribute(Entity::Report, "Creator", "cube-rs, from a trace");
        let locations = system::define(trace, &mut definitions);
        set_identity(trace, &mut definitions);
        definitions.check_limits()?;
        Ok(Self { definitions, cnodes, locations, visits, time, measures })
    }

    /// The metrics, the call paths and the locations.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// The call path of a state's [`stack`](crate::State::stack). Only the empty stack has none.
    ///
    /// Several stacks may share one: those of workers continue the call path that forked them.
    pub fn cnode(&self, stack: StackId) -> Option<CnodeId> {
        self.cnodes[stack.index()]
    }

    /// The location of a container. Threads, streams and all that hold states have one.
    pub fn location(&self, container: ContainerId) -> Option<LocationId> {
        self.locations[container.index()]
    }

    /// The profile of a range of time in `trace`, which must be the one that this was made for.
    ///
    /// Time is clipped to the range, a visit counts where it begins, and a counter grows evenly
    /// between its readings. So the profiles of adjacent ranges add up. Errors call the report
    /// `name`.
    pub fn report(&self, trace: &Trace, name: impl AsRef<Path>, range: Range<Time>) -> Report {
        let start = range.start.clamp(trace.start(), trace.end() + 1);
        // A state may begin at the very end, and no later range would count it.
        let end = if range.end >= trace.end() { trace.end() + 1 } else { range.end.max(start) };
        let range = start..end;
        let mut rows = Rows::new(self, trace);
        for track in trace.tracks() {
            let Content::States(states) = &track.content else { continue };
            states.for_each_share(range.clone(), |share| {
                rows.add(share.stack, Quantity::Visits, share.visits.into());
                rows.add(share.stack, Quantity::Ticks, share.ticks as f64);
            });
            for (measure, amount) in states.amounts_near(range.clone()) {
                let part = amount.within(&range, &trace.measures[measure.index()]);
                rows.add(amount.stack, Quantity::Measure(measure), part);
            }
            rows.end_track(track.container);
        }
        Report::from_cells(name, self.definitions.clone(), rows.into_cells())
    }
}
