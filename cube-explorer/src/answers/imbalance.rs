//! The regions in which better balance would save most.

use cube_analysis::inspect::{self, Imbalance};

use crate::protocol::{Answer, Number, RegionImbalance, Result, Tree, refused};
use crate::state::{OpenView, PaneSelections, Range};

const MAX_REGIONS: usize = 500;

pub(crate) fn imbalance(open_view: &OpenView<'_>) -> Result<Answer> {
    let (reader, model) = (&open_view.reader, open_view.model());
    let selections = PaneSelections::default().with(open_view.panel(Tree::Metric)?.selected_rows());
    let &[metric] = selections.metrics() else { return Err(refused("Select one metric.")) };
    let report = &model.source(Tree::Flat).report;
    let ranked = reader.cached(format_args!("imbalance {metric:?}"), || {
        let mut all =
            inspect::imbalance(report, reader.metric_in(report, metric)?, reader.run().places)?;
        all.retain(|it| it.spread.statistics.count > 0);
        all.truncate(MAX_REGIONS);
        Ok((all.to_vec(), size_of_val(&all[..])))
    })?;
    let describe = |Imbalance { region, spread, .. }: &Imbalance| {
        let highest = model.system_row(spread.highest?.resource);
        Some(RegionImbalance {
            row: model.flat_row(*region)?,
            label: model.definitions().region_name(*region).to_owned(),
            lost: Number(spread.statistics.lost()),
            imbalance: Number(spread.statistics.imbalance()),
            mean: Number(spread.statistics.mean),
            max: Number(spread.statistics.maximum),
            over: spread.population.name(),
            count: spread.statistics.count,
            highest: model.member(highest),
        })
    };
    let range = Range::of(ranked.iter().map(|it| it.spread.statistics.maximum));
    Ok(Answer::Imbalance {
        scale: open_view.scale(&selections, range),
        regions: ranked.iter().filter_map(describe).collect(),
    })
}
