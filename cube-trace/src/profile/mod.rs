//! Sums up the states of a trace as a report.

mod calls;
mod rows;
mod system;

use std::ops::Range;
use std::path::Path;

use cuber::{CnodeId, Definitions, Entity, LocationId, Metric, MetricKind, Report, ValueType};

use crate::{ContainerId, Error, ErrorKind, Result, StackId, Time, Trace};

/// The call tree and the system tree of a trace, from which any range of time becomes a report.
///
/// All its reports have the same definitions, so an id means the same in each.
///
/// ```
/// # use cube_trace::{Builder, Container, ContainerId, Kind, Profiler, Type, TypeId, Value};
/// # let mut builder = Builder::new(1000.0);
/// # let process = builder.add_type(Type::new("Process", Kind::Container, TypeId::ROOT));
/// # let function = builder.add_type(Type::new("Function", Kind::State, process));
/// # let main = builder.add_value(Value::new("main", function));
/// # let rank = builder.add_container(Container::new("Rank 0", process, ContainerId::ROOT, 0));
/// # let track = builder.track(rank, function);
/// # builder.push(track, 500, main);
/// # builder.pop(track, 2000);
/// # let trace = builder.finish();
/// use cuber::{Calls, Places};
///
/// let profiler = Profiler::new(&trace)?;
/// let report = profiler.report(&trace, "the first second", 0..trace.ticks(1.0));
/// let time = report.value(report.find_metric("time")?, Calls::All, Places::All)?;
/// assert_eq!(time.to_f64(), 0.5);
///
/// let path = profiler.cnode(trace.states(track)[0].stack).unwrap();
/// assert_eq!(report.definitions().cnode_name(path), "main");
/// # Ok::<(), cube_trace::Error>(())
/// ```
#[derive(Debug)]
pub struct Profiler {
    definitions: Definitions,
    /// By stack.
    cnodes: Vec<Option<CnodeId>>,
    /// By container.
    locations: Vec<Option<LocationId>>,
}

impl Profiler {
    /// Fails if the trace has no states, or more call paths than a report can hold.
    pub fn new(trace: &Trace) -> Result<Self> {
        if trace.stacks().count() == 1 {
            let cause = "the trace has no states, so there is nothing to make a profile of";
            return Err(Error::new(ErrorKind::Invalid, cause));
        }
        let mut definitions = Definitions::new();
        let visits = Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive)
            .with_display_name("Visits")
            .with_unit("occ")
            .with_description("How often a state was entered");
        let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive)
            .with_display_name("Time")
            .with_unit("sec")
            .with_description("How long a state was open");
        definitions.add_metric(visits, None);
        definitions.add_metric(time, None);
        definitions.set_attribute(Entity::Report, "Creator", "cube-rs, from a trace");
        let cnodes = calls::define(trace, &mut definitions);
        let locations = system::define(trace, &mut definitions);
        definitions.check_limits()?;
        Ok(Self { definitions, cnodes, locations })
    }

    /// The metrics `visits` and `time`, the call paths and the locations.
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
    /// Time is clipped to the range, and a visit counts where it begins. So the profiles of
    /// adjacent ranges add up. Errors call the report `name`.
    pub fn report(&self, trace: &Trace, name: impl AsRef<Path>, range: Range<Time>) -> Report {
        let start = range.start.clamp(trace.start(), trace.end() + 1);
        // A state may begin at the very end, and no later range would count it.
        let end = if range.end >= trace.end() { trace.end() + 1 } else { range.end.max(start) };
        let rows = rows::Rows::sum_up(self, trace, start..end);
        Report::from_source(name.as_ref(), self.definitions.clone(), rows)
    }
}
