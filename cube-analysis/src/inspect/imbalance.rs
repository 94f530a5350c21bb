//! Where work is spread unevenly.

use cuber::{Calls, Flavour, MetricChoice, Places, RegionId, Report, Result};

use super::{Peers, Spread};

/// One region's exclusive value over those who are compared in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imbalance {
    /// The region, wherever it is called.
    pub region: RegionId,
    /// Its statistics have the maximum over the mean and what is lost, and `highest` is who.
    pub spread: Spread,
}

/// Every region that is called, by how far its maximum lies above its mean, largest first.
///
/// A region that ran on processors and on streams comes twice.
pub fn imbalance(
    report: &Report,
    metric: impl Into<MetricChoice>,
    places: Places<'_>,
) -> Result<Vec<Imbalance>> {
    let placed = report.with_tasks_placed();
    let report = placed.as_ref().unwrap_or(report);
    let metric = metric.into();
    let peers = Peers::new(report, places)?;
    let mut all = Vec::new();
    for region in report.definitions().called_regions() {
        let spreads = peers.spreads(metric, Calls::Region(region, Flavour::Exclusive))?;
        all.extend(spreads.into_iter().map(|spread| Imbalance { region, spread }));
    }
    let lost = |it: &Imbalance| it.spread.statistics.lost().max(f64::MIN);
    all.sort_by(|a, b| lost(b).total_cmp(&lost(a)));
    Ok(all)
}
