//! What `cube dump` and `cube_dump` share: a selection of values, streamed in bounded memory.

mod expressions;
pub(crate) mod select;

use cuber::{
    Calls, CnodeId, Flavour, LocationId, MetricChoice, MetricKind, Places, RegionId, Report,
    RowBlock, Values, ValuesRef,
};

use crate::Result;
use crate::output::Progress;

/// Every block reads the subtrees of its call paths anew, so those blocks should be few.
const SUBTREE_BLOCK_VALUES: usize = 1 << 23;
/// Up to this many totals cost less one by one than in a pass over the whole tree.
const FEW_TOTALS: usize = 2;

/// What the lines of a dump stand for.
pub(crate) enum Items {
    Paths(Vec<CnodeId>),
    Regions(Vec<RegionId>),
}

impl Items {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Paths(cnodes) => cnodes.len(),
            Self::Regions(regions) => regions.len(),
        }
    }

    /// The number of an item's id.
    pub(crate) fn number(&self, at: usize) -> usize {
        match self {
            Self::Paths(cnodes) => cnodes[at].index(),
            Self::Regions(regions) => regions[at].index(),
        }
    }

    pub(crate) fn name<'a>(&self, report: &'a Report, at: usize) -> &'a str {
        match self {
            Self::Paths(cnodes) => report.definitions().cnode_name(cnodes[at]),
            Self::Regions(regions) => report.definitions().region(regions[at]).name,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Inclusive,
    Exclusive,
    /// Of call paths on single locations; else it is the exclusive value.
    Stored,
    /// Of regions.
    Subroutines,
}

/// One column of values.
#[derive(Clone, Copy)]
pub(crate) struct Series {
    pub(crate) metric: MetricChoice,
    pub(crate) quantity: Quantity,
}

impl Series {
    fn flavour(self) -> Flavour {
        if self.quantity == Quantity::Inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
    }

    fn calls(self, items: &Items, at: usize) -> Calls<'static> {
        match (items, self.quantity) {
            (Items::Paths(cnodes), _) => Calls::Path(cnodes[at], self.flavour()),
            (Items::Regions(regions), Quantity::Subroutines) => Calls::Subroutines(regions[at]),
            (Items::Regions(regions), _) => Calls::Region(regions[at], self.flavour()),
        }
    }
}

pub(crate) struct Dump<'a> {
    pub(crate) report: &'a Report,
    pub(crate) items: Items,
    /// `None` stands for the whole system as one.
    pub(crate) locations: Option<Vec<LocationId>>,
    /// What is added up without locations: all of it, or one run of a series.
    pub(crate) system: Places<'static>,
    pub(crate) shows_progress: bool,
}

impl Dump<'_> {
    /// Each location, or `None` once for the whole system, with its place in a row of values.
    pub(crate) fn places(&self) -> impl Iterator<Item = (Option<LocationId>, usize)> {
        let each = self.locations.iter().flatten().map(|&id| (Some(id), id.index()));
        each.chain(self.locations.is_none().then_some((None, 0)))
    }

    /// Calls `emit` for each item in turn, with its position and one row for each series.
    pub(crate) fn stream(
        &self,
        series: &[Series],
        mut emit: impl FnMut(usize, &[ValuesRef<'_>]) -> Result<()>,
    ) -> Result<()> {
        let count = self.items.len();
        let (width, block_len) = match self.locations {
            None => (1, count.max(1)),
            Some(_) => (self.report.definitions().locations().len(), self.block_len(series)),
        };
        let progress = Progress::when(self.shows_progress, "Writing values");
        for start in (0..count).step_by(block_len) {
            let len = block_len.min(count - start);
            let fetch = |&series: &Series| match self.locations {
                None => self.totals(series),
                Some(_) => self.rows(series, start, len),
            };
            let blocks = series
                .iter()
                .map(|series| Ok(RowBlock::new(fetch(series)?, width)))
                .collect::<Result<Vec<_>>>()?;
            let mut rows = Vec::new();
            for at in 0..len {
                rows.clear();
                rows.extend(blocks.iter().map(|block| block.row(at)));
                emit(start + at, &rows)?;
            }
            progress.set((start + len) as f64 / count as f64);
        }
        Ok(())
    }

    fn block_len(&self, series: &[Series]) -> usize {
        let definitions = self.report.definitions();
        let metric = |series: &Series| definitions.metric(series.metric.0);
        let adds_subtrees = |series: &Series| {
            series.quantity == Quantity::Inclusive && metric(series).kind != MetricKind::Inclusive
        };
        let fields: usize = series.iter().map(|series| metric(series).value_type.fields()).sum();
        let width = fields * definitions.locations().len();
        match self.items {
            Items::Regions(_) => 1,
            Items::Paths(_) if series.iter().any(adds_subtrees) => {
                (SUBTREE_BLOCK_VALUES / width.max(1)).max(1)
            }
            Items::Paths(_) => RowBlock::capacity(width),
        }
    }

    fn rows(&self, series: Series, start: usize, len: usize) -> Result<Values> {
        let (report, MetricChoice(metric, _)) = (self.report, series.metric);
        let is_derived = report.definitions().metric(metric).kind.is_derived();
        Ok(match &self.items {
            Items::Paths(cnodes) if series.quantity == Quantity::Stored && !is_derived => {
                report.stored_rows(metric, &cnodes[start..][..len])?
            }
            Items::Paths(cnodes) => {
                report.rows(series.metric, &cnodes[start..][..len], series.flavour())?
            }
            Items::Regions(_) => report.row(series.metric, series.calls(&self.items, start))?,
        })
    }

    fn totals(&self, series: Series) -> Result<Values> {
        let (report, positions) = (self.report, 0..self.items.len());
        let value_type = report.definitions().metric(series.metric.0).value_type;
        if positions.len() <= FEW_TOTALS {
            let total =
                |at| report.value(series.metric, series.calls(&self.items, at), self.system);
            let totals = positions.map(total).collect::<cuber::Result<Vec<_>>>()?;
            return Ok(Values::collect(value_type, totals)?);
        }
        let all = match self.items {
            Items::Paths(_) => {
                report.call_tree_values(series.metric, self.system)?.of(series.flavour()).clone()
            }
            Items::Regions(_) => {
                let profile = report.flat_profile(series.metric, self.system)?;
                match series.quantity {
                    Quantity::Inclusive => profile.inclusive,
                    Quantity::Subroutines => profile.subroutines,
                    Quantity::Exclusive | Quantity::Stored => profile.exclusive,
                }
            }
        };
        Ok(Values::collect(value_type, positions.map(|at| all.get(self.items.number(at))))?)
    }
}
