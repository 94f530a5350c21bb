use std::sync::Arc;

use cube_analysis::SystemShape::Keep;
use cube_analysis::regression::{Criterion, check};
use cube_analysis::{Cut, OtherRanks, compare, cut, diff, edit, mean, merge, part, scale};
use cube_testkit::sample_definitions;
use cuber::{
    CnodeId, Definitions, Entity, Group, GroupId, Metric, MetricId, MetricKind, Report, ValueType,
};
use cubew::{Rows, Writer};

use crate::{saved, total};

fn sample() -> Arc<Report> {
    Arc::new(Report::open(cube_testkit::sample(tempfile::tempdir().unwrap().path())).unwrap())
}

/// The sample's definitions, changed, with one row in the last metric.
fn variant(change: impl FnOnce(&mut Definitions), members: &[(&str, &str)]) -> Arc<Report> {
    let (file, mut definitions) = (tempfile::NamedTempFile::new().unwrap(), sample_definitions());
    change(&mut definitions);
    let last = definitions.metrics().next_back().unwrap();
    let mut writer = Writer::create(file.path(), definitions).unwrap();
    members.iter().for_each(|(name, text)| writer.add_member(name, text.as_bytes()).unwrap());
    writer.metric(last, Rows::AsWritten).unwrap().write(CnodeId::new(0), &[1u64, 2, 3]).unwrap();
    writer.finish().unwrap();
    Arc::new(Report::open(file.path()).unwrap())
}

#[test]
fn a_minimum_is_averaged_over_the_runs_that_measured_it() {
    let average = saved(mean(&[sample(), variant(|_| {}, &[])], Keep).unwrap());
    let min_time = average.find_metric("min_time").unwrap();
    let rows = average.stored_rows(min_time, &[0, 1, 2].map(CnodeId::new)).unwrap();
    assert_eq!(rows.to_f64(), [1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 4.0, 40.0, 400.0]);
    assert_eq!((total(&average, "min_time"), total(&average, "visits")), (1.0, 22.5));
}

#[test]
fn ghosts_members_and_agreed_attributes_survive() {
    let run = |name: &str| {
        let change = |definitions: &mut Definitions| {
            definitions.set_attribute(Entity::Report, "same", "yes");
            definitions.set_attribute(Entity::Report, "run", name);
            definitions.set_attribute(Entity::Report, "CLUSTER_NAME", "ours");
            definitions.set_attribute(Entity::Report, "CLUSTER ROOT CNODE ID", "1");
            let mut ghost = Metric::new("hidden", ValueType::UInt64, MetricKind::Exclusive);
            ghost.ghost = true;
            definitions.add_metric(ghost, None);
        };
        variant(change, &[("same", "text"), ("log", name), ("remapping.spec", name)])
    };
    let merged = saved(merge(&[run("a"), run("b")], Keep).unwrap());
    let definitions = merged.definitions();
    assert_eq!(
        ["same", "run", "CLUSTER_NAME", "CLUSTER ROOT CNODE ID"]
            .map(|key| definitions.attribute(Entity::Report, key)),
        [Some("yes"), None, Some("ours"), None]
    );
    assert_eq!(merged.extra_members().collect::<Vec<_>>(), ["remapping.spec", "same"]);
    assert_eq!(merged.member("remapping.spec").unwrap().unwrap(), b"b");
    assert!(definitions.metric(merged.find_metric("hidden").unwrap()).ghost);
    assert_eq!(total(&merged, "hidden"), 6.0);
}

#[test]
fn metrics_of_unlike_types_are_refused() {
    let other = variant(
        |definitions| definitions.metric_mut(MetricId::new(3)).value_type = ValueType::Int64,
        &[],
    );
    let error = diff(&sample(), &other, Keep).unwrap_err();
    assert_eq!(
        check(std::slice::from_ref(&other), &[sample()], &total_of("min_time")).unwrap_err().file(),
        Some(other.path())
    );
    assert_eq!(error.file(), Some(other.path()));
    assert!(
        error.to_string().contains("metric 'min_time' is INT64 here, but MINDOUBLE in"),
        "{error}"
    );
}

#[test]
fn a_scaled_count_stays_whole_only_where_that_is_exact() {
    let visits = [MetricId::new(2)];
    for (factor, value_type) in [(2.0, ValueType::UInt64), (0.5, ValueType::Double)] {
        let scaled = saved(scale(&sample(), factor, &visits).unwrap());
        assert_eq!(scaled.definitions().metric(visits[0]).value_type, value_type);
        assert_eq!((total(&scaled, "visits"), total(&scaled, "time")), (45.0 * factor, 3441.0));
    }
    let huge = scale(&sample(), 1e19, &visits).unwrap();
    assert!(
        huge.stored_rows(visits[0], &[CnodeId::new(1)])
            .unwrap_err()
            .to_string()
            .contains("does not fit 64 bits")
    );
}

#[test]
fn a_count_that_its_children_exceed_keeps_its_total() {
    let (file, mut definitions) = (tempfile::NamedTempFile::new().unwrap(), sample_definitions());
    definitions.metric_mut(MetricId::new(2)).kind = MetricKind::Inclusive;
    let mut writer = Writer::create(file.path(), definitions).unwrap();
    let mut rows = writer.metric(MetricId::new(2), Rows::AsWritten).unwrap();
    rows.write(CnodeId::new(0), &[5u64; 3]).unwrap();
    rows.write(CnodeId::new(1), &[7u64; 3]).unwrap();
    writer.finish().unwrap();
    let report = Arc::new(Report::open(file.path()).unwrap());
    let exclusive = cube_analysis::store_as(&report, cuber::Flavour::Exclusive).unwrap();
    for converted in [exclusive, merge(&[sample(), report], Keep).unwrap()] {
        assert_eq!(total(&saved(converted), "visits"), 15.0);
    }
}

#[test]
fn another_expression_under_one_name_is_warned_of_or_subtracted() {
    let with = |expression| {
        let mut report = Arc::into_inner(sample()).unwrap();
        report.add_metric(Metric::derived("x", MetricKind::Postderived, expression), None).unwrap();
        Arc::new(report)
    };
    assert!(mean(&[with("1"), with("1")], Keep).unwrap().warnings().is_empty());
    let average = mean(&[with("1"), with("2")], Keep).unwrap();
    assert!(average.warnings()[0].starts_with("metric 'x' has another expression"));
    let visits = "metric::visits()";
    assert_eq!(total(&diff(&with("1"), &with("3"), Keep).unwrap(), "x"), -2.0);
    assert_eq!(total(&diff(&with("metric::time()"), &with(visits), Keep).unwrap(), "x"), 3396.0);
}

#[test]
fn void_ranks_keep_their_visits_only() {
    let rank_0 = saved(part(&sample(), |rank| rank == 0, OtherRanks::Void).unwrap());
    assert_eq!(["time", "visits", "min_time"].map(|name| total(&rank_0, name)), [341.0, 45.0, 4.0]);
    assert_eq!(rank_0.definitions().group(GroupId::new(1)).name, "Rank 1 <VOID>");
}

#[test]
fn a_cut_that_leaves_nothing_is_refused() {
    let mut rules = Cut::default();
    rules.prune = sample().definitions().regions().collect();
    assert!(
        cut(&sample(), &rules)
            .unwrap_err()
            .to_string()
            .ends_with("sample.cubex: no call path would be left")
    );
}

#[test]
fn a_comparison_sees_renamed_entities() {
    let rename = |definitions: &mut Definitions| {
        definitions.metric_mut(MetricId::new(2)).name = "calls".into();
        definitions.set_group(GroupId::new(1), Group::process("Other", 1));
        Ok(())
    };
    let differences =
        compare(&sample(), &Arc::new(edit(&sample(), rename).unwrap()), 0.0).unwrap().differences;
    assert_eq!(
        differences.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "only the first has metric 'visits'",
            "only the second has metric 'calls'",
            "the process of location Rank 1/Master is 'Rank 1', then 'Other'",
        ]
    );
}

#[test]
fn a_regression_of_a_total_names_the_call_paths_that_grew_most() {
    let slower = Arc::new(scale(&sample(), 2.0, &[MetricId::new(0)]).unwrap());
    let mut criterion = total_of("time");
    criterion.region = Some("main".into());
    let verdict = check(&[slower], &[sample()], &criterion).unwrap();
    assert_eq!((verdict.baseline.median, verdict.run.median), (1665.0, 3330.0));
    let causes: Vec<_> = verdict.causes.iter().map(|it| (it.path.as_str(), it.after)).collect();
    assert_eq!(causes[..2], [("main/send", 1776.0), ("main/solve/send", 888.0)]);
}

fn total_of(metric: &str) -> Criterion {
    let mut criterion = Criterion::new(0.0);
    criterion.metric = Some(metric.into());
    criterion
}
