use std::sync::Arc;

use cube_analysis::SystemShape::{Collapse, Keep};
use cube_analysis::{
    Cut, OtherRanks, Union, clean, compare, cut, diff, mean, merge, part, scale, series, store_as,
};
use cube_testkit::{MODEL_METRICS, Model, models, seeded};
use cuber::{Calls, Flavour, Places, RegionId, Report};
use proptest::prelude::*;

use crate::{assert_all_zero, assert_equal, saved, total};

const SUMS: [&str; 4] = ["time", "visits", "cycles", "small"];

fn open(model: &Model) -> Arc<Report> {
    let file = tempfile::NamedTempFile::new().unwrap();
    model.write(file.path()).unwrap();
    Arc::new(Report::open(file.path()).unwrap())
}

fn totals(report: &Report) -> [f64; 6] {
    MODEL_METRICS.map(|(name, ..)| total(report, name))
}

/// Checks each exclusive value of `result` against those of the inputs, `None` where they lack it.
fn assert_cells(
    inputs: &[Arc<Report>; 2],
    result: &Report,
    expected: impl Fn([Option<f64>; 2]) -> f64,
) {
    let union = Union::new(&[inputs[0].definitions(), inputs[1].definitions()], Keep);
    let united = result.definitions();
    let value = |report: &Report, name, cnode, location| {
        let calls = Calls::Path(cnode, Flavour::Exclusive);
        report
            .value(report.find_metric(name).unwrap(), calls, Places::Location(location))
            .unwrap()
            .to_f64()
    };
    for (cnode, location) in
        united.cnodes().flat_map(|id| united.locations().map(move |at| (id, at)))
    {
        for name in SUMS {
            let own = |side: usize| {
                Some(value(
                    inputs[side].as_ref(),
                    name,
                    union.cnode_in(side, cnode)?,
                    union.location_in(side, location)?,
                ))
            };
            assert_eq!(value(result, name, cnode, location), expected([0, 1].map(own)), "{name}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_report_minus_itself_is_zero(model in models()) {
        let report = open(&model);
        assert_all_zero(&saved(diff(&report, &report, Keep).unwrap()));
    }

    #[test]
    fn the_mean_of_equal_runs_is_that_run(model in models()) {
        let report = open(&model);
        let thirds = Arc::new(scale(&report, 1.0 / 3.0, &report.definitions().metrics().collect::<Vec<_>>()).unwrap());
        for run in [report, thirds] {
            let average = saved(mean(&vec![run.clone(); 3], Keep).unwrap());
            assert_equal(&average, &run, 0.0);
            let types = |of: &Report| of.definitions().metrics().map(|id| of.definitions().metric(id).value_type).collect::<Vec<_>>();
            prop_assert_eq!(types(&average), types(&run));
        }
    }

    #[test]
    fn different_runs_combine_cell_by_cell(a in models(), b in models()) {
        let inputs = [open(&a), open(&b)];
        let numbers = |cells: [Option<f64>; 2]| cells.map(Option::unwrap_or_default);
        assert_cells(&inputs, &saved(diff(&inputs[0], &inputs[1], Keep).unwrap()), |cells| numbers(cells)[0] - numbers(cells)[1]);
        assert_cells(&inputs, &saved(cube_analysis::mean_of_any_sizes(&inputs, Keep).unwrap()), |cells| (numbers(cells)[0] + numbers(cells)[1]) / 2.0);
        assert_cells(&inputs, &saved(merge(&inputs, Collapse).unwrap()), |[first, last]| last.or(first).unwrap_or(0.0));
        prop_assert!(a.exclusive == b.exclusive || compare(&inputs[0], &inputs[1], 0.0).unwrap().count > 0);
    }

    #[test]
    fn a_series_keeps_each_run_apart(a in models(), b in models()) {
        let runs = [("a".to_owned(), open(&a)), ("b".to_owned(), open(&b))];
        let both = saved(series(&runs).unwrap());
        prop_assert_eq!(both.definitions().node_tree().roots().len(), 2);
        for (root, (_, run)) in both.definitions().node_tree().roots().zip(&runs) {
            let of_run = |id| both.value(id, Calls::All, Places::Node(root, Flavour::Inclusive)).unwrap().to_f64();
            prop_assert_eq!(both.definitions().metrics().map(of_run).collect::<Vec<_>>(), totals(run));
        }
    }

    #[test]
    fn a_cut_keeps_the_totals(model in models(), [root, pruned, leaf] in proptest::array::uniform3(0..12usize)) {
        let report = open(&model);
        let callee = |pick: usize| model.callees[pick % model.callees.len()];
        let is_ever_root = |region| model.parents.iter().zip(&model.callees).any(|call| call == (&None, &region));
        let mut rules = Cut::default();
        rules.leaves.push(RegionId::new(callee(leaf) as u32));
        rules.prune.extend((!is_ever_root(callee(pruned))).then_some(RegionId::new(callee(pruned) as u32)));
        let short = saved(cut(&report, &rules).unwrap());
        prop_assert_eq!(totals(&short), totals(&report));
        let (definitions, leaf_name) = (short.definitions(), format!("f{}", callee(leaf)));
        let mut leaves = definitions.cnodes().filter(|&id| definitions.cnode_name(id) == leaf_name);
        prop_assert!(leaves.all(|id| definitions.call_tree().children(id).len() == 0));

        (rules.prune, rules.roots) = (Vec::new(), vec![RegionId::new(callee(root) as u32)]);
        let inside = |id| report.value(id, Calls::Region(rules.roots[0], Flavour::Inclusive), Places::All).unwrap().to_f64();
        prop_assert_eq!(report.definitions().metrics().map(inside).collect::<Vec<_>>(), totals(&saved(cut(&report, &rules).unwrap())));
    }

    #[test]
    fn another_storage_keeps_every_value(model in models()) {
        let report = open(&model);
        for flavour in [Flavour::Inclusive, Flavour::Exclusive] {
            assert_equal(&saved(store_as(&report, flavour).unwrap()), &report, 0.0);
        }
        assert_equal(&saved(clean(&report, Collapse).unwrap()), &report, 0.0);
    }

    #[test]
    fn the_parts_of_a_run_merge_into_the_run(model in models()) {
        let report = open(&model);
        let parts = (0..3).filter(|rank| model.ranks.contains(rank));
        let parts = parts.map(|rank| saved(part(&report, |other| other == rank as i64, OtherRanks::Remove).unwrap()));
        assert_equal(&saved(merge(&parts.collect::<Vec<_>>(), Keep).unwrap()), &report, 0.0);
    }
}
