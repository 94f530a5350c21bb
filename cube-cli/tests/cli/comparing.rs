//! Differences, means and runs side by side.

use cube_testkit::Measurement;

use crate::common::Folder;
use crate::tables::{assert_near, cases, column, find, rows, total};

/// Two ranks. In `after`, `solve` is faster, `old` has gone and `new` has come.
fn before_and_after() -> Folder {
    let folder = Folder::new();
    for (name, solve, extra) in [("before", [8.0, 6.0], "old"), ("after", [2.0, 3.0], "new")] {
        let mut run = Measurement::new(2, 1);
        for (rank, seconds) in solve.into_iter().enumerate() {
            run.visit("main", rank, 1, 1.0);
            run.visit("main > solve", rank, 2, seconds);
        }
        run.visit(&format!("main > {extra}"), 1, 1, 4.0);
        run.write(&folder.join(&format!("{name}.cubex")));
        let ratio = "each 'metric::time() / metric::visits()'";
        folder.run(&format!("cube derive {name}.cubex {ratio} -o {name}")).success();
    }
    folder
}

#[test]
fn a_ratio_or_an_extreme_differs_by_its_two_values_at_every_level() {
    let folder = before_and_after();
    let warned = folder.run("cube diff after.cubex before.cubex");
    warned.fails(0, "in after.cubex, 1 of 4 call paths, with 36.4% of the time, has no match");
    for view in ["", "--inclusive", "--flat", "-l all", "-l all --inclusive"] {
        let table = |name| {
            rows(&folder, &format!("cube dump {name}.cubex -m each,min_time,max_time {view}"))
        };
        let [after, before, difference] = ["after", "before", "diff"].map(table);
        let mut compared = 0;
        for row in &difference {
            let is_same = |other: &&serde_json::Value| {
                ["metric", "region", "location"].iter().all(|&key| other[key] == row[key])
            };
            for key in ["value", "each", "min_time", "max_time"]
                .iter()
                .filter(|&&key| row.get(key).is_some())
            {
                let number =
                    |table: &[serde_json::Value]| table.iter().find(is_same)?[key].as_f64();
                match number(&after).zip(number(&before)) {
                    Some((after, before)) => assert_near(row[key].as_f64(), after - before, 1e-12),
                    None => assert!(row[key].is_null(), "{key} {view}: {row}"),
                }
                compared += 1;
            }
        }
        assert!(compared >= 15, "{view}");
    }
    assert_near(total(&folder, "diff.cubex", "each"), (11.0 - 20.0) / 9.0, 1e-12);
}

#[test]
fn a_difference_can_be_remapped_subtracted_and_found_empty() {
    let folder = before_and_after();
    folder.run("cube diff after.cubex after.cubex -o none").success();
    folder.run("cube is-empty none.cubex").success();
    folder.run("cube diff after.cubex before.cubex").fails(0, "no match");
    folder.run("cube diff diff.cubex none.cubex -o again").fails(0, "no match");
    std::fs::write(
        folder.join("spec"),
        "<metrics><metric><uniq_name>max_time</uniq_name><dtype>MAXDOUBLE</dtype></metric></metrics>",
    )
    .unwrap();
    folder.run("cube remap diff.cubex --spec spec --store -o remapped").success();
    for report in ["diff.cubex", "again.cubex", "remapped.cubex"] {
        assert_near(total(&folder, report, "each"), -1.0, 1e-12);
        let solve = rows(&folder, &format!("cube calltree {report} -m max_time"));
        assert_near(find(&solve, "region", "solve")["max_time"].as_f64(), 1.5 - 4.0, 1e-12);
    }
}

#[test]
fn a_prederived_metric_that_is_not_linear_is_subtracted_by_its_values() {
    let folder = before_and_after();
    for name in ["before", "after"] {
        let square = "square 'metric::time(e) ^ 2' --kind exclusive";
        folder.run(&format!("cube derive {name}.cubex {square} -o {name}")).success();
    }
    folder.run("cube diff after.cubex before.cubex").fails(0, "no match");
    assert_near(total(&folder, "diff.cubex", "square"), 13.0 - 100.0, 1e-9);
}

#[test]
fn cubelib_reads_the_totals_of_our_difference() {
    let folder = before_and_after();
    folder.run("cube diff after.cubex before.cubex").fails(0, "no match");
    folder.assert_like_original(
        "cube_dump -m time,visits,each,min_time,max_time -c 0-2 -z incl -t aggr -s csv2 diff.cubex",
    );
}

#[test]
fn the_shares_of_a_difference_are_of_all_its_changes() {
    let folder = before_and_after();
    folder.run("cube diff after.cubex before.cubex").fails(0, "no match");
    let top = rows(&folder, "cube stat diff.cubex --top 3");
    assert_near(find(&top, "region", "new")["percent_of_changes"].as_f64(), 400.0 / 17.0, 1e-9);
    let tree = rows(&folder, "cube calltree diff.cubex");
    assert_near(find(&tree, "region", "solve")["percent_of_changes"].as_f64(), -900.0 / 17.0, 1e-9);
}

#[test]
fn a_mean_leaves_out_runs_that_lack_a_metric_and_needs_one_size() {
    let folder = before_and_after();
    let mut run = Measurement::new(2, 1);
    run.visit("main", 0, 1, 1.0);
    let cycles = run.definitions_mut().find_metric("cycles").unwrap();
    run.definitions_mut().metric_mut(cycles).name = "stalls".into();
    run.write(&folder.join("other.cubex"));
    folder.run("cube mean before.cubex other.cubex").fails(0, "no match");
    assert_eq!(total(&folder, "mean.cubex", "cycles"), total(&folder, "before.cubex", "cycles"));
    assert_eq!(total(&folder, "mean.cubex", "time"), Some(10.5));

    Measurement::new(4, 2).write(&folder.join("large.cubex"));
    let sizes = "before.cubex has 2 processes, and large.cubex has 4 processes with 8 threads";
    folder.run("cube mean before.cubex large.cubex -o refused").fails(1, sizes);
    assert!(!folder.join("refused.cubex").exists());
    folder.run("cube_mean before.cubex large.cubex").fails(0, sizes);
}

#[test]
fn two_runs_side_by_side_have_a_difference_and_a_ratio() {
    let folder = before_and_after();
    let table = |line: &str| -> Vec<serde_json::Value> {
        let line = format!("cube {line} before.cubex after.cubex --format json");
        serde_json::from_str(&folder.run(&line).fails(0, "no match").stdout).unwrap()
    };
    let names = |rows: &[serde_json::Value], key: &str| {
        Vec::from_iter(rows.iter().map(|row| row[key].as_str().unwrap())).join(" ")
    };
    let flat = table("stat --top 3");
    assert_eq!(names(&flat, "region"), "solve old new");
    assert_eq!(column(&flat, "time_difference"), [-9.0, -4.0, 4.0]);
    assert_eq!(column(&flat, "time_ratio")[..2], [5.0 / 14.0, 0.0]);
    assert!(flat[2]["time@1"].is_null() && flat[2]["time_ratio"].is_null());
    assert!(find(&table("stat -m each"), "region", "new")["each_difference"].is_null());

    assert_eq!(names(&table("stat -r main --sort ratio"), "region"), "main new main solve old");
    assert_eq!(names(&table("calltree --sort ratio"), "region"), "program main new solve old");
    let paths = table("calltree --exclusive --paths --sort difference");
    assert_eq!(paths[0]["path"], "program/main/solve");
    folder.run("cube calltree before.cubex --sort ratio").fails(2, "exactly two runs");
}

#[test]
fn edits_of_a_real_program_leave_its_call_tree_matched() {
    let edits = ["slower", "other-folder", "other-name"];
    let files = [&edits[..], &["tuned"]]
        .concat()
        .iter()
        .map(|it| format!("edits/{it}.cubex"))
        .collect::<Vec<_>>();
    let Some(folder) = cases(&Vec::from_iter(files.iter().map(String::as_str))) else { return };
    let count =
        |report: &str, list: &str| rows(&folder, &format!("cube {list} {report}.cubex")).len();
    for edit in edits {
        for tool in ["cube diff", "cube_diff"] {
            folder.run(&format!("{tool} {edit}.cubex tuned.cubex")).success();
            assert_eq!(count("diff", "calltree"), count("tuned", "calltree"), "{tool} {edit}");
            assert_eq!(count("diff", "stat --top 999"), count("tuned", "stat --top 999"));
        }
        let table = folder.run(&format!("cube export tuned.cubex {edit}.cubex --paths -m visits"));
        let table = table.success();
        let paths = table.lines().filter_map(|line| line.rsplit_once(',')?.0.split_once("solver/"));
        let paths: std::collections::HashSet<_> = paths.map(|(_, path)| path).collect();
        assert_eq!(paths.len() + 1, count("tuned", "calltree"), "{edit}");
        assert_eq!(table.matches("solver/").count(), 2 * paths.len(), "{edit}");
    }
    assert!(
        folder
            .run("cube cmp slower.cubex tuned.cubex")
            .fails(1, "")
            .stdout
            .contains("only the first")
    );
}

#[test]
fn real_shares_and_minima_differ_by_their_values() {
    let files = ["edits/before.cubex", "edits/after.cubex", "edits/after-again.cubex"];
    let Some(folder) = cases(&files) else { return };
    let [before, after] = ["before", "after"].map(|name| {
        folder.run(&format!("cube remap {name}.cubex -o {name}-r")).success();
        let share = "share 'metric::mpi() / metric::time()'";
        folder.run(&format!("cube derive {name}-r.cubex {share} -o {name}-r")).success();
        total(&folder, &format!("{name}-r.cubex"), "share").unwrap()
    });
    folder.run("cube diff after-r.cubex before-r.cubex").fails(0, "");
    assert_near(total(&folder, "diff.cubex", "share"), after - before, 1e-12);
    assert_near(after - before, -0.18, 0.01);

    folder.run("cube diff after-again.cubex after.cubex").fails(0, "");
    assert_near(total(&folder, "diff.cubex", "min_time"), 0.0, 1e-5);
}
