//! The tables of a score, their orders, and the regions worth filtering.

use std::cmp::Ordering;

use cuber::{Definitions, RegionId};

use super::RegionType;

const MIB: u64 = 1 << 20;

/// What a region, a type of region or the whole program puts into a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The bytes of the process that has the most.
    pub max_bytes: u64,
    /// The bytes of all processes together.
    pub total_bytes: u64,
    /// How often it was entered.
    pub visits: u64,
    /// How many samples fell into it.
    pub hits: u64,
    /// The exclusive time of all locations together, in seconds.
    pub time: f64,
}

impl Cost {
    /// The mean time of a visit in microseconds, which is not finite without visits.
    pub fn microseconds_per_visit(&self) -> f64 {
        self.time / self.visits as f64 * 1e6
    }
}

/// One row of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The type of the region, or the type that the row sums up.
    pub kind: RegionType,
    /// The region, in a row that is about one.
    pub region: Option<RegionId>,
    /// Whether the filter removes the region. `None` if no filter is asked about it.
    pub is_filtered: Option<bool>,
    /// What it puts into a trace.
    pub cost: Cost,
}

/// The size of a trace, by type and by region.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The whole program without a filter.
    pub unfiltered: Cost,
    /// The whole program with the filter, if there is one.
    pub trace: Cost,
    /// The bytes to which `SCOREP_TOTAL_MEMORY` must be set so that no process flushes.
    pub total_memory: u64,
    /// `All` and each type that occurs, without a filter.
    pub types: Vec<Line>,
    /// With a filter, what remains of each type and what is `Filtered`. `All` comes first.
    pub filtered_types: Vec<Line>,
    /// Each region that was visited or hit.
    pub regions: Vec<Line>,
}

/// What the rows of an [`Estimate`] are sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The largest buffer first.
    #[default]
    MaxBytes,
    /// The most time first.
    Time,
    /// The shortest visits first.
    TimePerVisit,
    /// The most visits first.
    Visits,
    /// By name, bytewise.
    Name,
}

/// What makes a region worth filtering. The default is scorep-score's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Criteria {
    /// The least share of the largest trace buffer, in percent: 1.
    pub min_percent: f64,
    /// The least room in the largest trace buffer, in MiB: 0.
    pub min_mebibytes: f64,
    /// The fewest visits: 0.
    pub min_visits: u64,
    /// The longest mean visit: 1.
    pub max_microseconds_per_visit: f64,
    /// The types to choose from: `User`.
    pub types: &'static [RegionType],
    /// Whether to take every region that a filter can remove and that has events, in place of all
    /// the above: no.
    pub takes_all: bool,
}

impl Default for Criteria {
    fn default() -> Self {
        Self {
            min_percent: 1.0,
            min_mebibytes: 0.0,
            min_visits: 0,
            max_microseconds_per_visit: 1.0,
            types: &[RegionType::User],
            takes_all: false,
        }
    }
}

/// Each location of a process needs a chunk of memory to start with.
pub(super) fn total_memory(max_bytes: u64, most_locations: usize) -> u64 {
    max_bytes.max(2 * MIB).saturating_add(2 * MIB * most_locations as u64)
}

impl Estimate {
    /// Sorts the three tables. Rows that tie go by type or by region id.
    pub fn sort(&mut self, order: Order, definitions: &Definitions) {
        let name =
            |line: &Line| line.region.map_or(line.kind.name(), |id| definitions.region(id).name);
        let per_visit =
            |cost: &Cost| if cost.visits == 0 { 0.0 } else { cost.microseconds_per_visit() };
        let compare = |a: &Line, b: &Line| -> Ordering {
            let by_key = match order {
                Order::MaxBytes => b.cost.max_bytes.cmp(&a.cost.max_bytes),
                Order::Time => b.cost.time.total_cmp(&a.cost.time),
                Order::TimePerVisit => per_visit(&a.cost).total_cmp(&per_visit(&b.cost)),
                Order::Visits => b.cost.visits.cmp(&a.cost.visits),
                Order::Name => name(a).cmp(name(b)),
            };
            by_key.then((a.region, a.kind).cmp(&(b.region, b.kind)))
        };
        self.types.sort_by(compare);
        self.regions.sort_by(compare);
        self.filtered_types.sort_by(|a, b| {
            let is_part = |line: &Line| line.kind != RegionType::All;
            is_part(a).cmp(&is_part(b)).then(compare(a, b))
        });
    }

    /// The regions that meet the criteria and are not filtered yet, in the order of the table.
    pub fn candidates(&self, criteria: Criteria) -> impl Iterator<Item = &Line> {
        self.regions.iter().filter(move |Line { kind, is_filtered, cost, .. }| {
            if criteria.takes_all {
                return kind.is_filterable() && cost.total_bytes > 0;
            }
            let bytes = cost.max_bytes as f64;
            *is_filtered != Some(true)
                && criteria.types.contains(kind)
                && bytes / self.trace.max_bytes as f64 * 100.0 >= criteria.min_percent
                && bytes / MIB as f64 >= criteria.min_mebibytes
                && cost.visits >= criteria.min_visits
                && cost.microseconds_per_visit() <= criteria.max_microseconds_per_visit
        })
    }
}
