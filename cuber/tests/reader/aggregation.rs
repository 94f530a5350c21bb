use cube_testkit::{Model, models, seeded};
use cuber::Flavour::{Exclusive, Inclusive};
use cuber::{
    Calls, CnodeId, ErrorKind, GroupId, LocationId, MetricId, NodeId, Places, RegionId, Report,
    Values,
};
use proptest::prelude::*;

fn sample() -> Report {
    Report::from_bytes("sample.cubex", crate::sample_bytes(false)).unwrap()
}

#[test]
fn the_three_trees_combine() {
    let (report, time, root) = (sample(), MetricId::new(0), CnodeId::new(0));
    let value =
        |metric, calls, places| report.value((time, metric), calls, places).unwrap().to_f64();
    let group = |flavour| Places::Group(GroupId::new(0), flavour);
    assert_eq!(value(Exclusive, Calls::All, Places::All), 2580.75);
    assert_eq!(value(Inclusive, Calls::Path(root, Exclusive), Places::All), 111.0);
    assert_eq!(value(Inclusive, Calls::Path(root, Inclusive), group(Inclusive)), 165.0);
    assert_eq!(value(Inclusive, Calls::Path(root, Inclusive), group(Exclusive)), 0.0);
    assert_eq!(value(Exclusive, Calls::Path(root, Exclusive), group(Inclusive)), 8.25);
    assert_eq!(
        value(Exclusive, Calls::Path(root, Inclusive), Places::Location(LocationId::new(1))),
        112.5
    );
    let system = report.system_tree_values(time, Calls::Path(root, Inclusive)).unwrap();
    assert_eq!(
        (system.groups.to_f64(), system.nodes.to_f64()),
        (vec![165.0, 1500.0], vec![1665.0; 2])
    );
}

#[test]
fn an_id_of_another_report_is_an_error() {
    let (report, time) = (sample(), MetricId::new(0));
    for (result, message) in [
        (report.value(MetricId::new(9), Calls::All, Places::All), "metric 9; it has 4"),
        (
            report.value(time, Calls::Path(CnodeId::new(9), Exclusive), Places::All),
            "call path 9; it has 5",
        ),
        (
            report.value(time, Calls::Subroutines(RegionId::new(9)), Places::All),
            "region 9; it has 4",
        ),
        (
            report.value(time, Calls::All, Places::Location(LocationId::new(9))),
            "location 9; it has 3",
        ),
        (
            report.value(time, Calls::All, Places::Node(NodeId::new(9), Inclusive)),
            "system node 9; it has 2",
        ),
    ] {
        let error = result.unwrap_err();
        assert_eq!(
            (error.kind(), error.to_string()),
            (ErrorKind::Invalid, format!("sample.cubex: there is no {message}"))
        );
    }
}

fn check_call_paths(model: &Model, report: &Report, metric: MetricId) {
    let (cnodes, width) = (report.definitions().cnodes(), model.ranks.len());
    let even: Vec<_> = report.definitions().locations().step_by(2).collect();
    for flavour in [Inclusive, Exclusive] {
        let counts = |top: CnodeId| {
            move |id| {
                id == top.index() || (flavour == Inclusive && model.is_within(id, top.index()))
            }
        };
        let row_of = |top| {
            (0..width).map(move |at| model.aggregate(metric.index(), counts(top), |id| id == at))
        };
        let backwards: Vec<_> = cnodes.clone().rev().chain(cnodes.clone().take(1)).collect();
        let rows = report.rows(metric, &backwards, flavour).unwrap();
        assert_eq!(
            rows.to_f64(),
            backwards.iter().flat_map(|&top| row_of(top)).collect::<Vec<_>>()
        );

        let mut streamed = Values::neutral(rows.value_type(), cnodes.len() * width);
        let keep = |cnode: CnodeId, row: cuber::ValuesRef| {
            streamed.add_at(cnode.index() * width, row);
            cuber::Result::<()>::Ok(())
        };
        report.for_each_row(metric, flavour, keep).unwrap();
        assert_eq!(streamed.to_f64(), cnodes.clone().flat_map(row_of).collect::<Vec<_>>());

        let tree = report.call_tree_values(metric, Places::Locations(&even)).unwrap();
        for top in cnodes.clone() {
            let expected = model.aggregate(metric.index(), counts(top), |id| id % 2 == 0);
            let value =
                report.value(metric, Calls::Path(top, flavour), Places::Locations(&even)).unwrap();
            assert_eq!([value.to_f64(), tree.of(flavour).get(top.index()).to_f64()], [expected; 2]);
        }
    }
}

fn check_regions(model: &Model, report: &Report, metric: MetricId) {
    let flat = report.flat_profile(metric, Places::All).unwrap();
    for region in report.definitions().regions() {
        let is_call = |id: usize| model.callees[id] == region.index();
        let is_inside =
            |id| (0..model.callees.len()).any(|top| is_call(top) && model.is_within(id, top));
        let parts: [(_, _, &dyn Fn(usize) -> bool); 3] = [
            (Calls::Region(region, Exclusive), &flat.exclusive, &is_call),
            (Calls::Region(region, Inclusive), &flat.inclusive, &is_inside),
            (Calls::Subroutines(region), &flat.subroutines, &|id| is_inside(id) && !is_call(id)),
        ];
        for (calls, profile, counts) in parts {
            let value = report.value(metric, calls, Places::All).unwrap();
            let ways = [
                value,
                profile.get(region.index()),
                report.row(metric, calls).unwrap().view().total(),
            ];
            assert_eq!(
                ways.map(|value| value.to_f64()),
                [model.aggregate(metric.index(), counts, |_| true); 3]
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_query_on_what_was_written_agrees_with_a_naive_sum(model in models()) {
        let file = tempfile::NamedTempFile::new().unwrap();
        model.write(file.path()).unwrap();
        let report = cuber::OpenOptions::new().as_stored().open(file.path()).unwrap();
        for metric in report.definitions().metrics() {
            check_call_paths(&model, &report, metric);
            check_regions(&model, &report, metric);
        }
    }
}
