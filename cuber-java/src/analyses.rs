//! Statistics, callers and efficiencies as bytes, in the order in which `Analysis.java` reads them.

use std::sync::Arc;

use cube_analysis::inspect::{Callers, Peers, Spread, imbalance};
use cube_analysis::pop::{Model, Run};
use cuber::{Calls, CnodeId, Flavour, MetricId, Places, RegionId, Report, Result};

use crate::failure::Failure;
use crate::records::Records;

pub(crate) struct Question {
    metric: MetricId,
    cnode: Option<CnodeId>,
    region: Option<RegionId>,
    flavour: Flavour,
}

impl Question {
    /// An id that is not given is negative. `flags` are those of `Table.java`.
    pub(crate) fn decode(metric: i32, cnode: i32, region: i32, flags: i32) -> Self {
        Self {
            metric: MetricId::new(metric as u32),
            cnode: u32::try_from(cnode).ok().map(CnodeId::new),
            region: u32::try_from(region).ok().map(RegionId::new),
            flavour: if flags & 1 == 0 { Flavour::Exclusive } else { Flavour::Inclusive },
        }
    }

    /// The kinds are the constants of `Analysis.java`.
    pub(crate) fn answer(&self, report: &Arc<Report>, kind: i32) -> Result<Vec<u8>, Failure> {
        report.check_single_run("analyse each on its own")?;
        let mut records = Records::new(report.definitions());
        match kind {
            0 => self.statistics(report, &mut records)?,
            1 => self.imbalance(report, &mut records)?,
            2 => self.callers(report, &mut records)?,
            3 => self.efficiencies(report, &mut records)?,
            _ => return Err(Failure::argument("no such analysis")),
        }
        Ok(records.bytes)
    }

    fn statistics(&self, report: &Report, records: &mut Records<'_>) -> Result<()> {
        let calls = match (self.cnode, self.region) {
            (Some(id), _) => Calls::Path(id, self.flavour),
            (_, Some(id)) => Calls::Region(id, self.flavour),
            _ => Calls::All,
        };
        let spreads = Peers::new(report, Places::All)?.spreads(self.metric, calls)?;
        records.size(spreads.len());
        spreads.iter().for_each(|spread| write_spread(records, self.region, spread));
        Ok(())
    }

    fn imbalance(&self, report: &Report, records: &mut Records<'_>) -> Result<()> {
        let ranked = imbalance(report, self.metric, Places::All)?;
        records.size(ranked.len());
        ranked.iter().for_each(|it| write_spread(records, Some(it.region), &it.spread));
        Ok(())
    }

    fn callers(&self, report: &Arc<Report>, records: &mut Records<'_>) -> Result<()> {
        let regions = self.region.as_slice();
        let found = Callers::across_iterations(report, regions, self.metric, Places::All)?;
        records.size(found.callers.len() + found.callees.len());
        for (direction, links) in [(-1, found.callers), (1, found.callees)] {
            for link in links {
                records.size(link.region.index());
                records.int(direction * (link.depth as i32 + 1));
                records.doubles([link.value]);
            }
        }
        Ok(())
    }

    fn efficiencies(&self, report: &Report, records: &mut Records<'_>) -> Result<()> {
        let regions = self.region.as_ref().map(std::slice::from_ref);
        let run = Run::of_regions(report, regions, Places::All)?;
        let figures = [run.efficiencies(Model::for_runs([&run])), run.quantities()].concat();
        records.size(figures.len());
        for figure in figures {
            records.utf8(figure.key);
            records.doubles([figure.value.unwrap_or(f64::NAN)]);
        }
        Ok(())
    }
}

fn write_spread(records: &mut Records<'_>, region: Option<RegionId>, spread: &Spread) {
    let statistics = spread.statistics;
    records.int(region.map_or(-1, |id| id.get() as i32));
    records.utf8(spread.population.name());
    records.size(statistics.count);
    records.doubles([spread.total_as_number(), statistics.mean, statistics.variance]);
    records.doubles([statistics.minimum].into_iter().chain(statistics.quartiles));
    records.doubles([statistics.maximum, statistics.imbalance(), statistics.lost()]);
    for holder in [spread.lowest, spread.highest] {
        records.long(holder.and_then(|it| it.rank).unwrap_or(-1));
        records.long(holder.and_then(|it| it.thread).unwrap_or(-1));
    }
}
