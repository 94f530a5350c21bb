//! `cube calltree`, `cube_calltree` and `cube_info`

use crate::common::Folder;

#[test]
fn small_and_deep_call_paths_can_be_hidden() {
    let folder = Folder::new();
    let expected = "\
time [s]  percent  visits  region
    1665     48.4      30  main
     888     25.8      12    send
    1776     51.6      15  idle
";
    assert_eq!(folder.run("cube calltree sample.cubex -m time,visits -t 20%").success(), expected);
    let rows = folder.run("cube calltree sample.cubex -e -d 1 --rank 0.1 -p --format json").json();
    assert_eq!(rows.as_array().unwrap().len(), 4);
    assert_eq!(
        (rows[1]["time"].as_f64(), rows[1]["path"].as_str()),
        (Some(20.0), Some("main/solve"))
    );
    folder.run("cube calltree sample.cubex --rank 7").fails(1, "sample.cubex: there is no rank 7");
    folder.run("cube calltree sample.cubex -t 101").fails(2, "no percentage");
}

#[test]
fn several_reports_stand_side_by_side() {
    let folder = Folder::new();
    folder.write_flat("a.cubex", &[("both", 1.0), ("old", 3.0)]);
    folder.write_flat("b.cubex", &[("new", 0.5), ("both", 20_000.25)]);
    let expected = "\
a: time  percent   b: time  time_difference  time_ratio  region
      1     25.0  20000.25         19999.25   20000.250  both
      3     75.0                      -3.00       0.000  old
                      0.50             0.50              new
";
    let warning = "in a.cubex, 1 of 2 call paths, with 75.0% of the time, has no match";
    assert_eq!(folder.run("cube calltree a.cubex b.cubex").fails(0, warning).stdout, expected);
    let expected = "\
|            time |            time | Diff-Calltree
|          1.0000 |       20000.250 |  * both
|          3.0000 |             N/A |  * old
|             N/A |          0.5000 |  * new
";
    assert!(folder.run("cube_info -t a b").success().ends_with(expected));
}

#[test]
fn the_old_call_tree_keeps_its_layout() {
    let expected = "\
1665 (48.387%)                  main        USR:/main
888 (25.806%)                     + send    USR:/main/send
1776 (51.613%)                  idle        USR:/idle
";
    assert_eq!(Folder::new().run("cube_calltree -m time -ipca -t 20 sample").success(), expected);
}

#[test]
fn cube_info_folds_what_is_small() {
    let folder = Folder::new();
    let expected = "\
|    time (E,0.1) |      visits (E) | Diff-Calltree
|         10.0000 |               3 |  * main
|         60.0000 |              15 |  |  * ***** Aggregated 1 siblings (+1 children) within main
|         80.0000 |              12 |  |  * send
|        160.0000 |              15 |  * idle
";
    for rule in ["-a time,700", "-r time,0.45", "-x time,0.45"] {
        assert_eq!(
            folder.run(&format!("cube_info -m time:excl:0.1 -v {rule} sample")).success(),
            expected
        );
    }
    folder.run("cube_info -m tim:excl sample").fails(255, "did you mean 'time'");
}

#[test]
fn cube_info_lists_the_basics() {
    let folder = Folder::new();
    assert_eq!(folder.run("cube_info -l sample").success(), "time\nmpi\nvisits\nmin_time\n");
    let expected = "\
Number of nodes    : 1
Processes per node : 2
Number of processes: 2
Wallclock time     : 3100
";
    assert_eq!(folder.run("cube_info -b sample").success(), expected);
}

#[test]
fn the_text_is_that_of_the_originals() {
    let reports = ["heat-2x2", "cubelib48-summary-ghost", "be-bgq-blast-64"];
    Folder::assert_like_original_on(
        &reports,
        "cube_calltree",
        &["", "-m visits -c -a", "-m time -i -p -t 1"],
    );
    Folder::assert_like_original_on(&reports, "cube_info", &["", "-l", "-v -w -m visits:incl:1.0"]);
}

#[test]
fn a_rank_of_a_series_is_that_of_each_run() {
    let folder = Folder::new();
    folder.run("cube scale sample.cubex -f 2 -m time -o slow").success();
    folder.run("cube series sample.cubex slow.cubex").success();
    for (rank, time) in [("0", 165), ("0.1", 150)] {
        let rows = folder.run(&format!("cube calltree series.cubex --rank {rank} --format json"));
        let root = &rows.json()[0];
        assert_eq!([&root["time@1"], &root["time@2"]], [time, 2 * time], "{rank}");
    }
}
