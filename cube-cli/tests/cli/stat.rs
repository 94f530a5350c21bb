//! `cube stat` and `cube_stat`

use cubew::{Metric, MetricKind};

use crate::common::Folder;

#[test]
fn a_routine_is_broken_down() {
    let folder = Folder::new();
    let expected = "\
callpath  scope      time [s]  visits  region
       1  inclusive       666      15  solve
       1  exclusive       222       6    solve
       2  inclusive       444       9    send
";
    assert_eq!(folder.run("cube stat sample.cubex -r solve -m time,visits").success(), expected);
    assert_eq!(
        folder.run("cube_stat -r solve -m time,visits sample").success(),
        "Routine,time,visits\nINCL(solve),666,15\nEXCL(solve),222.000,6\nsend,444.000,9\n\n"
    );
}

#[test]
fn the_top_regions_are_ranked_by_exclusive_value() {
    let folder = Folder::new();
    let expected = "\
time [s]  percent  time_inclusive [s]  visits  region
    1776     51.6                1776      15  idle
    1332     38.7                1332      21  send
";
    assert_eq!(folder.run("cube stat sample.cubex --top 2").success(), expected);
    let expected = "\
cube::Region  NumberOfCalls ExclusiveTime InclusiveTime
idle                     15   1776.000000   1776.000000
";
    assert_eq!(folder.run("cube_stat -p -t 1 sample").success(), expected);
}

#[test]
fn the_spread_is_over_the_threads() {
    let folder = Folder::new();
    let csv = folder.run("cube stat sample.cubex -r idle --spread --format csv").success();
    assert_eq!(
        csv.lines().nth(1),
        Some("time,4,inclusive,threads,3,1776,592,767232,16,88,160,880,1600,0,0,1,0,idle")
    );
    let csv = folder.run("cube_stat -% -r idle sample").success();
    assert_eq!(
        csv.lines().nth(1),
        Some("time,LEAF(idle),3,1776,592.000,767232.,16.0000,,160.000,,1600.00")
    );
}

#[test]
fn ratios_and_minima_are_not_added_up() {
    let folder = Folder::new();
    let mut definitions = cube_testkit::sample_definitions();
    definitions.add_metric(Metric::derived("half", MetricKind::Postderived, "1 / 2"), None);
    cubew::Options::new()
        .create(folder.join("ratio.cubex"), definitions)
        .unwrap()
        .finish()
        .unwrap();
    assert!(folder.run("cube_stat -m half ratio").success().contains("INCL(main),0.5\n"));
    assert!(folder.run("cube_stat -m half -% ratio").success().contains("INCL(main),3,0.5,"));
    assert!(folder.run("cube_stat -m min_time sample").success().contains("INCL(main),4\n"));
}

#[test]
fn the_old_tool_warns_of_an_unknown_name_unless_nothing_is_left() {
    let folder = Folder::new();
    assert!(
        folder.run("cube_stat -m time,vists sample").fails(0, "'visits'?").stdout.contains("1665")
    );
    folder.run("cube_stat -r slove sample").fails(1, "did you mean 'solve'?");
    folder.run("cube_stat -t 3 -% sample").fails(2, "-t goes with neither");
}

#[test]
fn the_text_is_that_of_the_original() {
    let options =
        ["", "-p -m time,visits", "-m visits -%", "-p -% -r main", "-t 3 -m visits", "-p -t 5"];
    Folder::assert_like_original_on(&["scorep71-hatchet-cpi"], "cube_stat", &options);
    let options = ["", "-p -m time,visits", "-t 3 -m visits", "-p -t 5"];
    Folder::assert_like_original_on(&["scorep50-hybrid-cxx"], "cube_stat", &options);
}

#[test]
fn a_difference_is_ranked_by_magnitude() {
    let folder = Folder::new();
    folder.write_flat("d.cubex", &[("slower", 2.0), ("same", 0.0), ("faster", -9.0)]);
    for line in ["cube stat d.cubex --top 2", "cube regioninfo d.cubex --regions"] {
        let rows = folder.run(&format!("{line} --format json")).json();
        assert_eq!([&rows[0]["region"], &rows[1]["region"]], ["faster", "slower"], "{line}");
    }
}

#[test]
fn the_spread_leaves_out_void_ranks() {
    let folder = Folder::new();
    folder.run("cube part sample.cubex --ranks 0 --void -o part").success();
    let rows = folder.run("cube stat part.cubex -r idle -m time,visits -s --format json").json();
    let rows = rows.as_array().unwrap();
    let figures = [&rows[0], rows.last().unwrap()]
        .map(|row| ["count", "total", "min"].map(|key| row[key].as_f64().unwrap()));
    assert_eq!(figures, [[2.0, 176.0, 16.0], [2.0, 10.0, 5.0]]);
}

#[test]
fn every_command_takes_a_comma_in_a_metric_name() {
    let folder = Folder::new();
    folder
        .run("cube derive sample.cubex a,b 'metric::visits()' -k exclusive --store -o d")
        .success();
    for command in ["cube stat", "cube calltree", "cube regioninfo", "cube_stat", "cube_regioninfo"]
    {
        assert!(folder.run(&format!("{command} -m a,b,time d.cubex")).success().contains("a,b"));
    }
    folder.run("cube scale d.cubex -f 2 -m a,b,time").success();
    let rows = folder.run("cube nodeview scale.cubex -m a,b --format json").json();
    assert_eq!(rows[0]["value"], 90);
    folder.run("cube scale d.cubex -f 2 -m ''").fails(1, "there is no metric ''");
}
