//! Who is compared with whom in statistics and imbalance.

use std::ops::Range;

use cuber::{
    Calls, Flavour, GroupId, LocationId, LocationKind, MetricChoice, MetricId, Places, Report,
    Resource, Result, Values,
};

use super::spread::{Spread, number};

/// What statistics run over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Population {
    /// All CPU threads, since a worker thread has been there.
    Threads,
    /// The processes. A process's time is its longest thread's, and its counts are their sum.
    Processes,
    /// The streams of accelerators.
    Streams,
    /// The system nodes that have processes.
    Hosts,
    /// All locations, of whatever kind.
    Locations,
}

impl Population {
    /// A word such as `threads`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Threads => "threads",
            Self::Processes => "processes",
            Self::Streams => "streams",
            Self::Hosts => "hosts",
            Self::Locations => "locations",
        }
    }
}

/// The threads, processes and streams in a part of the system, apart from `VOID` ones.
#[derive(Debug)]
pub struct Peers<'a> {
    report: &'a Report,
    /// All but the streams, process by process. Some are no threads, and only hold counters.
    host_side: Vec<LocationId>,
    /// Each with its part of `host_side`.
    processes: Vec<(GroupId, Range<usize>)>,
    threads: Vec<LocationId>,
    workers: Vec<LocationId>,
    streams: Vec<LocationId>,
    /// The metrics that tell who has been in a call path.
    presence_metrics: Vec<MetricId>,
}

impl<'a> Peers<'a> {
    /// Sorts the locations of a part of the system.
    pub fn new(report: &'a Report, places: Places<'_>) -> Result<Self> {
        let definitions = report.definitions();
        let mut chosen = report.locations_in(places)?;
        chosen.sort_by_key(|&id| definitions.group_of(id));
        let visits = report.counted_visits()?;
        // Sampling finds a function without seeing it begin.
        let hits = visits.and(definitions.find_metric("hits"));
        let mut peers = Self {
            report,
            host_side: Vec::new(),
            processes: Vec::new(),
            threads: Vec::new(),
            workers: Vec::new(),
            streams: Vec::new(),
            presence_metrics: visits.into_iter().chain(hits).collect(),
        };
        for members in chosen.chunk_by(|&a, &b| definitions.group_of(a) == definitions.group_of(b))
        {
            let group = definitions.group_of(members[0]);
            if !definitions.group(group).is_void() {
                peers.add_group(group, members);
            }
        }
        Ok(peers)
    }

    fn add_group(&mut self, group: GroupId, members: &[LocationId]) {
        let start = self.host_side.len();
        let threads_before = self.threads.len();
        for &id in members {
            let location = self.report.definitions().location(id);
            match location.kind {
                _ if location.is_void() => {}
                LocationKind::AcceleratorStream => self.streams.push(id),
                LocationKind::Thread => {
                    self.host_side.push(id);
                    self.threads.push(id);
                    self.workers.extend((location.rank != 0).then_some(id));
                }
                _ => self.host_side.push(id),
            }
        }
        if self.threads.len() > threads_before {
            self.processes.push((group, start..self.host_side.len()));
        }
    }

    /// How a metric is distributed: over threads or processes and, apart, over streams.
    ///
    /// One who could have been in these call paths and was not counts as 0.
    pub fn spreads(
        &self,
        metric: impl Into<MetricChoice>,
        calls: Calls<'_>,
    ) -> Result<Vec<Spread>> {
        let metric = metric.into();
        let row = self.report.row(metric, calls)?;
        let numbers = as_numbers(&row);
        let spread = |population| {
            let members = self.locations(population);
            let total = if members.len() == row.len() && !self.is_derived(metric.0) {
                row.view().total()
            } else {
                self.report.value(metric, calls, Places::Locations(members))?
            };
            let samples = if population == Population::Processes && !self.report.adds_up(metric.0) {
                let groups = self.report.system_tree_values(metric, calls)?.groups;
                self.processes.iter().map(|(id, _)| number(groups.get(id.index()))).collect()
            } else {
                self.samples(population, &numbers, self.report.is_time(metric.0))
            };
            let member = |at| self.member(population, at);
            Ok(Spread::new(self.report.definitions(), (population, total), &samples, member))
        };
        self.populations(metric, calls, &numbers)?.into_iter().map(spread).collect()
    }

    fn is_derived(&self, metric: MetricId) -> bool {
        self.report.definitions().metric(metric).kind.is_derived()
    }

    /// Who is compared in some call paths, where a metric has these numbers, by location.
    ///
    /// There is always one population, and a second if both processors and streams took part.
    pub fn populations(
        &self,
        metric: MetricChoice,
        calls: Calls<'_>,
        numbers: &[f64],
    ) -> Result<Vec<Population>> {
        let any_in = |ids: &[LocationId], row: &[f64]| {
            ids.iter().any(|id| row[id.index()] != 0.0 && !row[id.index()].is_nan())
        };
        if self.workers.is_empty() && self.streams.is_empty() {
            return Ok(vec![Population::Processes]);
        }
        let presence = self.presence(metric, calls)?;
        let took_part = |ids| any_in(ids, &presence) || any_in(ids, numbers);
        let on_host = if any_in(&self.workers, &presence) {
            Population::Threads
        } else {
            Population::Processes
        };
        Ok(match (took_part(&self.host_side), took_part(&self.streams)) {
            (_, false) => vec![on_host],
            (false, true) => vec![Population::Streams],
            (true, true) => vec![on_host, Population::Streams],
        })
    }

    /// By location, a number that is not 0 if it has been in the call paths themselves.
    fn presence(&self, metric: MetricChoice, calls: Calls<'_>) -> Result<Vec<f64>> {
        let mut terms = self.report.terms(calls)?;
        terms.iter_mut().for_each(|term| term.1 = Flavour::Exclusive);
        let own = Calls::Paths(&terms);
        let Some((&first, others)) = self.presence_metrics.split_first() else {
            return Ok(as_numbers(&self.report.row(metric, own)?));
        };
        let mut counts = self.report.row(first, own)?.to_f64();
        for &counter in others {
            let more = self.report.row(counter, own)?.to_f64();
            counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        }
        Ok(counts)
    }

    /// The locations that make up a population.
    pub fn locations(&self, population: Population) -> &[LocationId] {
        match population {
            Population::Threads => &self.threads,
            Population::Streams => &self.streams,
            _ => &self.host_side,
        }
    }

    /// One number for each member of a population, from those of a metric that adds up, by location.
    pub fn samples(&self, population: Population, numbers: &[f64], is_time: bool) -> Vec<f64> {
        if population != Population::Processes {
            return self.locations(population).iter().map(|id| numbers[id.index()]).collect();
        }
        // By size, so that the times of a difference keep their sign.
        let longer = |a: f64, b: f64| if b.abs() > a.abs() { b } else { a };
        let of_process = |(_, threads): &(GroupId, Range<usize>)| {
            let own = self.host_side[threads.clone()].iter().map(|id| numbers[id.index()]);
            if is_time { own.reduce(longer).unwrap_or(0.0) } else { own.sum() }
        };
        self.processes.iter().map(of_process).collect()
    }

    /// The member that one of the [`samples`](Self::samples) belongs to.
    pub fn member(&self, population: Population, sample: usize) -> Resource {
        match population {
            Population::Processes => Resource::Group(self.processes[sample].0),
            _ => Resource::Location(self.locations(population)[sample]),
        }
    }
}

fn as_numbers(row: &Values) -> Vec<f64> {
    crate::export::plain_numbers(row.clone()).to_f64()
}
