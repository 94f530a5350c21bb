//! The regions with the most work.

use cuber::{Activity, CnodeId, Places, Result};

use super::{Finding, Kind};
use crate::document::words;
use crate::pop::Execution;
use crate::survey::{Category, Survey};

const LEAST_SHARE: f64 = 0.2;
const MOST_HOT_SPOTS: usize = 3;

/// The few regions with the most work of their own: each by its largest call path, with the
/// wall-clock seconds of all its call paths.
pub(super) fn ranked(survey: &Survey) -> Vec<(CnodeId, f64)> {
    let definitions = survey.definitions();
    let mut by_region: Vec<Option<(CnodeId, f64)>> = vec![None; definitions.regions().len()];
    for (cnode, path) in definitions.cnodes().zip(&survey.paths) {
        if path.category.is_work() && path.wall() > 0.0 {
            let region = definitions.cnode(cnode).callee;
            let (largest, sum) = by_region[region.index()].get_or_insert((cnode, 0.0));
            *sum += path.wall();
            if path.wall() > survey.path(*largest).wall() {
                *largest = cnode;
            }
        }
    }
    let mut hottest: Vec<_> = by_region.into_iter().flatten().collect();
    let order = |a: &(CnodeId, f64), b: &(CnodeId, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if hottest.len() > MOST_HOT_SPOTS {
        hottest.select_nth_unstable_by(MOST_HOT_SPOTS, order);
        hottest.truncate(MOST_HOT_SPOTS);
    }
    hottest.sort_by(order);
    hottest
}

pub(super) fn find(survey: &Survey, ranked: &[(CnodeId, f64)]) -> Result<Vec<Finding>> {
    let definitions = survey.definitions();
    let runtime = survey.run.runtime();
    let describe = |(cnode, seconds): (CnodeId, f64)| {
        let mut evidence = format!(
            "It takes {} without its callees, {} of the runtime. The gain is that of twice its speed.",
            words::seconds(seconds),
            words::percent(seconds, runtime),
        );
        if survey.path(cnode).wall() < 0.9 * seconds {
            evidence += " It has other callers too.";
        }
        let advice = if survey.path(cnode).category == Category::Device {
            if let Some(kernel) = longest_kernel(survey)? {
                evidence +=
                    &format!(" The longest kernel is {}.", words::name(definitions, kernel));
            }
            "The host waits for the device here: speed up the kernels, or copy less."
        } else if survey.kind(cnode).activity == Activity::Library {
            "It is a library's function: call it less often, or try a faster library."
        } else {
            "Tune this code first: its algorithm, its use of the caches, and its vectorisation."
        };
        let ranks =
            survey.ranks_above(0.0, &survey.longest_of_processes(&survey.by_thread(&[cnode])?));
        Ok(Finding::new(definitions, Kind::HotSpot, cnode, ranks, seconds / 2.0, evidence, advice))
    };
    let hot = ranked.iter().copied().filter(|&(_, seconds)| seconds >= LEAST_SHARE * runtime);
    hot.map(describe).collect()
}

/// Of the computation that no CPU thread does, the longest.
fn longest_kernel(survey: &Survey) -> Result<Option<CnodeId>> {
    let totals = Execution::of(&survey.report)?.totals(&survey.report, Places::All)?;
    let on_device =
        |&cnode: &CnodeId| survey.path(cnode).longest == 0.0 && totals[cnode.index()] > 0.0;
    let kernels = survey.in_category(Category::Computation).filter(on_device);
    Ok(kernels.max_by(|a, b| totals[a.index()].total_cmp(&totals[b.index()])))
}
