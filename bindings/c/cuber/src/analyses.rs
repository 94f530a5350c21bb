//! Statistics, imbalance, callers and efficiencies, each as a list in the caller's buffer.

use std::mem::MaybeUninit;

use cube_analysis::inspect::{self, Callers, Peers};
use cube_analysis::pop::{self, Run};
use cube_c_support::Chars;
use cuber::{Calls, Flavour, RegionId, Result};

use crate::entities::entity;
use crate::names::*;
use crate::{Handle, answer_list, invalid};

/// Who has the least or the greatest value. Both numbers are -1 if nobody has a value.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Holder {
    /// The rank of the process.
    pub rank: i64,
    /// The number of the thread or stream in its process, or -1 for the process as a whole.
    pub thread: i64,
}

/// How a metric is distributed. What needs more numbers than there are is NaN.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Spread {
    /// The id of the region that it is about, or -1.
    pub region: i64,
    /// Who is compared: "threads", "processes" or "streams".
    pub over: Chars,
    /// How many of them have a value.
    pub count: usize,
    /// The metric's value for all of them together.
    pub total: f64,
    /// The arithmetic mean.
    pub mean: f64,
    /// The variance, which divides by one less than the count.
    pub variance: f64,
    /// The smallest value.
    pub minimum: f64,
    /// The lower quartile, the median and the upper quartile, interpolated.
    pub quartiles: [f64; 3],
    /// The largest value.
    pub maximum: f64,
    /// The maximum divided by the mean.
    pub imbalance: f64,
    /// The maximum less the mean. Of a time, it is what perfect balance would save.
    pub lost: f64,
    /// The first that has the minimum.
    pub lowest: Holder,
    /// The first that has the maximum. Of a time, that is the slowest.
    pub highest: Holder,
}

/// A caller or a callee of a region.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Link {
    /// The number of calls between the two: -1 for a direct caller, -2 for a caller of that, 1 for a
    /// direct callee, and so on.
    pub distance: i32,
    /// The id of its region.
    pub region: u32,
    /// Of a caller, the inclusive value that is reached through it. Of a callee, its own.
    pub value: f64,
}

/// An efficiency, or a quantity such as the runtime.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Figure {
    /// The name for programs, such as "load_balance".
    pub key: Chars,
    /// The name to show.
    pub name: Chars,
    /// The level in the tree of efficiencies, from 0.
    pub depth: u32,
    /// The number, or NaN.
    pub value: f64,
    /// Why there is no number, such as "no MPI measured", or "".
    pub missing: Chars,
}

impl Spread {
    fn new(handle: &Handle, region: Option<RegionId>, spread: &inspect::Spread) -> Self {
        let holder = |holder: Option<inspect::Holder>| Holder {
            rank: holder.and_then(|it| it.rank).unwrap_or(-1),
            thread: holder.and_then(|it| it.thread).unwrap_or(-1),
        };
        let statistics = spread.statistics;
        Self {
            region: region.map_or(-1, |id| id.get().into()),
            over: handle.keep(spread.population.name()),
            count: statistics.count,
            total: spread.total_as_number(),
            mean: statistics.mean,
            variance: statistics.variance,
            minimum: statistics.minimum,
            quartiles: statistics.quartiles,
            maximum: statistics.maximum,
            imbalance: statistics.imbalance(),
            lost: statistics.lost(),
            lowest: holder(spread.lowest),
            highest: holder(spread.highest),
        }
    }
}

/// The statistics of a metric in a part of the program: over threads if a worker thread has been
/// there, and else over processes. Accelerator streams come apart, so there are one or two.
///
/// # Safety
///
/// `result` has room for `capacity` items. It gets the first ones, and `count` how many there are.
/// With a capacity of 0, it may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_statistics(
    report: Option<&Handle>,
    metric: Choice,
    calls: Choice,
    places: Choice,
    result: *mut Spread,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let report = &handle.report;
        let calls = calls.as_calls(report)?;
        let peers = Peers::new(report, places.as_places(report)?)?;
        let spreads = peers.spreads(metric.as_metric(report)?, calls)?;
        let region = if let Calls::Region(id, _) = calls { Some(id) } else { None };
        Ok(spreads.iter().map(|spread| Spread::new(handle, region, spread)).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

/// The statistics of each called region's exclusive value, the one with most `lost` first.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_imbalance(
    report: Option<&Handle>,
    metric: Choice,
    places: Choice,
    result: *mut Spread,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let report = &handle.report;
        let ranked =
            inspect::imbalance(report, metric.as_metric(report)?, places.as_places(report)?)?;
        Ok(ranked.iter().map(|it| Spread::new(handle, Some(it.region), &it.spread)).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

/// Who calls a region, and then what it calls: two trees in pre-order, the largest values first.
/// Each is cut off after 1,000 links or 32 calls. A recursion counts at its outermost call.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_callers(
    report: Option<&Handle>,
    metric: Choice,
    region: u32,
    places: Choice,
    result: *mut Link,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |Handle { report, .. }: &Handle| {
        entity(report, CUBER_REGION, region)?;
        let metric = metric.as_metric(report)?;
        let places = places.as_places(report)?;
        let found = Callers::across_iterations(report, &[RegionId::new(region)], metric, places)?;
        let link = |direction: i32, link: &inspect::Link| Link {
            distance: direction * (link.depth as i32 + 1),
            region: link.region.get(),
            value: link.value,
        };
        let callers = found.callers.iter().map(|caller| link(-1, caller));
        Ok(callers.chain(found.callees.iter().map(|callee| link(1, callee))).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

/// The POP efficiencies of the program, or of a call path or region with all that it calls, and then
/// quantities such as the runtime. The first is the parallel efficiency.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_efficiencies(
    report: Option<&Handle>,
    calls: Choice,
    places: Choice,
    model: Model,
    result: *mut Figure,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let run = measure(handle, calls, places)?;
        let model = match model {
            CUBER_MODEL_DEFAULT => pop::Model::for_runs([&run]),
            CUBER_MODEL_MPI => pop::Model::Mpi,
            CUBER_MODEL_MULTIPLICATIVE => pop::Model::Multiplicative,
            CUBER_MODEL_ADDITIVE => pop::Model::Additive,
            CUBER_MODEL_BSC => pop::Model::Bsc,
            _ => return Err(invalid(format!("there is no model {model}"))),
        };
        let convert = |figure: pop::Figure| Figure {
            key: handle.keep(figure.key),
            name: handle.keep(figure.name),
            depth: figure.depth as u32,
            value: figure.value.unwrap_or(f64::NAN),
            missing: handle.keep(&figure.value.err().map(|it| it.to_string()).unwrap_or_default()),
        };
        Ok(run.efficiencies(model).into_iter().chain(run.quantities()).map(convert).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

fn measure(Handle { report, .. }: &Handle, calls: Choice, places: Choice) -> Result<Run> {
    let places = places.as_places(report)?;
    match calls.as_calls(report)? {
        Calls::All => Run::of_regions(report, None, places),
        Calls::Region(id, Flavour::Inclusive) => Run::of_regions(report, Some(&[id]), places),
        Calls::Path(id, Flavour::Inclusive) => Run::within(report, &[id], places),
        _ => Err(invalid("efficiencies include all that is called; choose CUBER_INCLUSIVE")),
    }
}
