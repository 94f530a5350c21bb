//! The numbers of the selections on those who are compared: threads, processes or streams.

use cube_analysis::inspect::{Peers, Population, Statistics};
use cuber::{LocationId, Places, Resource};

use crate::model::Model;
use crate::protocol::{Compared, Result, RowId};
use crate::state::numbers::{PaneSelections, Program, Reader};

/// One number for each member of a population, and its row in the system tree.
pub(crate) struct Sample {
    pub(crate) population: Population,
    pub(crate) rows: Vec<RowId>,
    pub(crate) values: Vec<f64>,
}

/// A sample in brief, without its quartiles.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    population: Population,
    pub(crate) statistics: Statistics,
    /// The system rows that have the minimum and the maximum.
    extremes: [Option<RowId>; 2],
}

impl Spread {
    pub(crate) fn of(population: Population, values: &[f64], row: impl Fn(usize) -> RowId) -> Self {
        let statistics = Statistics::without_quartiles(values.iter().copied());
        let extremes = statistics.extremes_in(values).map(|at| at.map(&row));
        Self { population, statistics, extremes }
    }

    pub(crate) fn empty() -> Self {
        Self::of(Population::Processes, &[], |at| at)
    }

    /// What it runs over, and who has each extreme, if there are numbers.
    pub(crate) fn describe(&self, model: &Model) -> Option<Compared> {
        let [lowest, highest] = self.extremes;
        Some(Compared {
            over: self.population.name(),
            count: self.statistics.count,
            lowest: model.member(lowest?),
            highest: model.member(highest?),
        })
    }
}

impl Reader<'_> {
    /// Who is compared, given the numbers [by location](Self::by_location). Streams come last.
    pub(crate) fn populations(
        &self,
        peers: &Peers<'_>,
        selections: &PaneSelections,
        program: &Program<'_>,
        numbers: &[f64],
    ) -> Result<Vec<Population>> {
        let Some(&latest) = selections.metrics().last() else {
            return Ok(vec![Population::Processes]);
        };
        Ok(peers.populations(self.metric_in(program.report, latest)?, program.calls(), numbers)?)
    }

    /// The number of each member of a population, given the numbers by location.
    pub(crate) fn members_values(
        &self,
        (peers, population): (&Peers<'_>, Population),
        selections: &PaneSelections,
        program: &Program<'_>,
        numbers: &[f64],
    ) -> Result<Vec<f64>> {
        let is_time = |&(row, _): &(RowId, _)| self.model.uncut.is_time(self.model.metric_id(row));
        let mut values =
            peers.samples(population, numbers, selections.metrics().iter().any(is_time));
        if population == Population::Processes && !self.adds_up(selections) {
            let [groups] = self.over_metrics(selections, program.report, |metric, _| {
                Ok([program.report.system_tree_values(metric, program.calls())?.groups])
            })?;
            for (at, value) in values.iter_mut().enumerate() {
                if let Resource::Group(id) = peers.member(population, at) {
                    *value = groups[id.index()];
                }
            }
        }
        Ok(values)
    }

    /// A sample for each population among some locations.
    pub(crate) fn samples(
        &self,
        selections: &PaneSelections,
        among: &[LocationId],
    ) -> Result<Vec<Sample>> {
        let program = self.program(selections)?;
        let peers = Peers::new(program.report, Places::Locations(among))?;
        let numbers = self.by_location(selections, &program)?;
        let sample = |population| {
            let values =
                self.members_values((&peers, population), selections, &program, &numbers)?;
            let row = |at| self.model.system_row(peers.member(population, at));
            Ok(Sample { population, rows: (0..values.len()).map(row).collect(), values })
        };
        self.populations(&peers, selections, &program, &numbers)?.into_iter().map(sample).collect()
    }
}
