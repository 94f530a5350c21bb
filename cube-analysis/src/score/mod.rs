//! The size of the trace that a profiled run would write, exactly as scorep-score estimates it.
//!
//! [`Score::new`] reads the rows. [`Score::estimate`] reads none, so it can follow a filter while
//! that is being edited.
//!
//! ```
//! use std::sync::Arc;
//!
//! use cube_analysis::score::{Filter, Score};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let score = Score::new(Arc::new(cuber::Report::open(path)?), 0)?;
//! // 45 visits, each with an enter and a leave event of 12 bytes.
//! assert_eq!(score.estimate(None).trace.total_bytes, 45 * 24);
//!
//! let filter = Filter::parse("SCOREP_REGION_NAMES_BEGIN EXCLUDE send SCOREP_REGION_NAMES_END")?;
//! assert_eq!(score.estimate(Some(&filter)).trace.total_bytes, 24 * 24);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod estimate;
mod events;
mod filter;
pub(crate) mod kind;
mod tally;

use std::collections::BTreeMap;
use std::sync::Arc;

use cuber::{Definitions, Paradigm, RegionId, Report, Result};
pub use estimate::{Cost, Criteria, Estimate, Line, Order};
use events::EventSizes;
pub use filter::Filter;
pub use kind::RegionType;
use tally::{Inputs, Processes, Tally};

/// What each region of a profile would put into the trace buffer of each process.
#[derive(Clone, Debug)]
pub struct Score {
    report: Arc<Report>,
    inputs: Inputs,
    processes: usize,
    types: Vec<RegionType>,
    tallies: Vec<Tally>,
    warnings: Vec<String>,
}

impl Score {
    /// Scores a profile, for a trace that records `counters` hardware counters.
    ///
    /// Visits and bytes are counted as Score-P does, in the view as stored. Times are those of the
    /// report's own view, in which a task's count once. Fails if the report does not count visits.
    pub fn new(viewed: Arc<Report>, counters: u8) -> Result<Self> {
        viewed.check_single_run("a score is of one")?;
        let options = viewed.options().without_listener();
        let stored = viewed.is_rearranged().then(|| Arc::new(viewed.view(options.as_stored())));
        let report = stored.unwrap_or_else(|| viewed.clone());
        let definitions = report.definitions();
        let inputs = Inputs::of(&report)?;
        let mut warnings = Vec::new();
        if inputs.time.is_none() {
            warnings.push("there is no metric 'time', so only sizes are estimated".to_owned());
        }
        let processes = Processes::of(definitions, &mut warnings);
        let sizes = EventSizes::new(definitions, counters, inputs.hits.is_some());
        let types = kind::region_types(definitions);
        let mut tallies = tally::tally(&report, inputs, &types, &sizes, &processes)?;
        if !options.is_as_stored() && viewed.repeats_calls() {
            let placed = viewed.view(options.in_cubelib_layout().tasks(cuber::Tasks::Placed));
            let sizes = EventSizes::new(placed.definitions(), counters, inputs.hits.is_some());
            let timed = tally::tally(&placed, inputs, &types, &sizes, &processes)?;
            for tally in &mut tallies {
                let found = timed.binary_search_by_key(&tally.account, |other| other.account);
                tally.time = found.map_or(0.0, |at| timed[at].time);
            }
        }
        Ok(Self { report, inputs, processes: processes.count, types, tallies, warnings })
    }

    /// The definitions as stored, whose names are those that a filter must match.
    pub fn definitions(&self) -> &Definitions {
        self.report.definitions()
    }

    /// Whether the profile has the metric `time`. If not, every [`Cost::time`] is 0.
    pub fn has_time(&self) -> bool {
        self.inputs.time.is_some()
    }

    /// Whether the profile was sampled, and so has the metric `hits`.
    pub fn has_hits(&self) -> bool {
        self.inputs.hits.is_some()
    }

    /// What the estimate lacks. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The type of a region of the report.
    pub fn region_type(&self, region: RegionId) -> RegionType {
        self.types[region.index()]
    }

    /// Whether Score-P lets a filter remove this region.
    pub fn is_filterable(&self, region: RegionId) -> bool {
        self.region_type(region).is_filterable()
            && kind::paradigm(&self.report.definitions().region(region)) != Paradigm::Sampling
    }

    /// The tables, with the effect of a filter if one is given, in the default [`Order`].
    pub fn estimate(&self, filter: Option<&Filter>) -> Estimate {
        let definitions = self.report.definitions();
        let mut types = ByType::new();
        let mut filtered_types = ByType::new();
        let mut regions = Vec::new();
        for tallies in self.tallies.chunk_by(|a, b| a.account.region == b.account.region) {
            let region = tallies[0].account.region;
            let (kind, mut is_filtered) = (self.region_type(region), None);
            for tally in tallies {
                book(
                    &mut types,
                    tally,
                    &[RegionType::All, tally.account.instances.unwrap_or(kind)],
                );
                // scorep-score leaves the instances of dynamic regions out of the filtered table.
                let Some(filter) = filter.filter(|_| tally.account.instances.is_none()) else {
                    continue;
                };
                let removes =
                    self.is_filterable(region) && filter.excludes(&definitions.region(region));
                is_filtered = Some(removes);
                if removes {
                    book(&mut filtered_types, tally, &[RegionType::Filtered])
                } else {
                    book(&mut filtered_types, tally, &[RegionType::All, kind])
                }
            }
            regions.push(Line { kind, region: Some(region), is_filtered, cost: self.sum(tallies) });
        }
        let [types, filtered_types] = [types, filtered_types].map(|table| {
            let line = |(kind, tallies)| Line {
                kind,
                region: None,
                is_filtered: None,
                cost: self.sum(tallies),
            };
            table.into_iter().map(line).collect::<Vec<_>>()
        });
        let all = |lines: &[Line]| {
            let all = lines.iter().find(|line| line.kind == RegionType::All);
            all.map_or_else(Cost::default, |line| line.cost)
        };
        let trace = all(if filter.is_some() { &filtered_types } else { &types });
        let locations = definitions.groups().map(|id| definitions.locations_of(id).len());
        let total_memory = estimate::total_memory(trace.max_bytes, locations.max().unwrap_or(0));
        let mut estimate = Estimate {
            unfiltered: all(&types),
            trace,
            total_memory,
            types,
            filtered_types,
            regions,
        };
        estimate.sort(Order::default(), definitions);
        estimate
    }

    fn sum<'a>(&self, tallies: impl IntoIterator<Item = &'a Tally>) -> Cost {
        let (mut cost, mut by_process) = (Cost::default(), vec![0_u64; self.processes]);
        for tally in tallies {
            cost.visits = cost.visits.saturating_add(tally.visits);
            cost.hits = cost.hits.saturating_add(tally.hits);
            cost.time += tally.time;
            let mut start = 0;
            for &(length, bytes) in &tally.bytes {
                let run = &mut by_process[start..start + length];
                run.iter_mut().for_each(|sum| *sum = sum.saturating_add(bytes));
                start += length;
            }
        }
        cost.max_bytes = by_process.iter().copied().max().unwrap_or(0);
        cost.total_bytes = by_process.into_iter().fold(0, u64::saturating_add);
        cost
    }
}

type ByType<'a> = BTreeMap<RegionType, Vec<&'a Tally>>;

fn book<'a>(table: &mut ByType<'a>, tally: &'a Tally, kinds: &[RegionType]) {
    kinds.iter().for_each(|&kind| table.entry(kind).or_default().push(tally));
}
