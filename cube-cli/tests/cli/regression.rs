//! `cube cmp --threshold`

use cube_testkit::Measurement;
use serde_json::Value;

use crate::common::Folder;
use crate::tables::{assert_near, cases};

const RANKS: usize = 4;

/// Each rank works so long, and then waits for the slowest and communicates.
fn write(folder: &Folder, name: &str, startup: f64, work: [f64; RANKS], transfer: f64) {
    let mut run = Measurement::new(RANKS, 1);
    let slowest = work.into_iter().fold(0.0, f64::max);
    for (rank, seconds) in work.into_iter().enumerate() {
        run.visit("main > MPI_Init", rank, 1, startup);
        run.visit("main > step > <a|`b`>", rank, 1, seconds);
        run.visit("main > step > MPI_Allreduce", rank, 1, slowest - seconds + transfer);
    }
    let path = folder.join(&format!("{name}.cubex"));
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    run.write(&path);
}

fn with_baseline() -> Folder {
    let folder = Folder::new();
    write(&folder, "base", 1.0, [9.0; RANKS], 1.0);
    write(&folder, "uneven", 1.0, [9.0, 9.0, 13.0, 9.0], 1.0);
    folder
}

#[track_caller]
fn verdict(folder: &Folder, arguments: &str, status: i32) -> Value {
    let printed = folder.run(&format!("cube cmp {arguments} --format json")).fails(status, "");
    serde_json::from_str(&printed.stdout).unwrap()
}

fn causes(verdict: &Value) -> Vec<(&str, f64)> {
    let causes = verdict["causes"].as_array().unwrap().iter();
    let name = |path| str::rsplit(path, '/').next().unwrap();
    causes
        .map(|it| (name(it["path"].as_str().unwrap()), it["increase"].as_f64().unwrap()))
        .collect()
}

#[test]
fn the_runtime_is_judged_without_start_up() {
    let folder = with_baseline();
    write(&folder, "late", 5.0, [9.0; RANKS], 1.0);
    let passed = verdict(&folder, "late.cubex base.cubex -t 5%", 0);
    assert_eq!(passed["verdict"], "passed");
    assert_eq!([&passed["run"]["median"], &passed["baseline"]["median"]], [10, 10]);
    let by_total = verdict(&folder, "late.cubex base.cubex -t 5% -m time", 1);
    assert_eq!(causes(&by_total), [("MPI_Init", 16.0)]);
}

#[test]
fn waiting_is_charged_to_the_function_that_causes_it() {
    let folder = with_baseline();
    let uneven = verdict(&folder, "uneven.cubex base.cubex -t 5% -r step", 1);
    assert_eq!((causes(&uneven), &uneven["percent"]), (vec![("<a|`b`>", 4.0)], &40.into()));

    write(&folder, "chatty", 1.0, [9.1; RANKS], 4.0);
    let chatty = verdict(&folder, "chatty.cubex base.cubex -t 5%", 1);
    assert_eq!(causes(&chatty)[0].0, "MPI_Allreduce");
    assert_near(causes(&chatty)[0].1, 3.0, 1e-9);
}

#[test]
fn a_function_that_is_slow_on_each_rank_in_turn_is_the_cause() {
    let folder = Folder::new();
    for (name, delay) in [("base", 0.0), ("turns", 2.0)] {
        let mut run = Measurement::new(RANKS, 1);
        for rank in 0..RANKS {
            run.visit("main > work", rank, 4, 4.0 + delay);
            run.visit("main > MPI_Barrier", rank, 4, 3.0 * delay);
        }
        run.write(&folder.join(&format!("{name}.cubex")));
    }
    // Four steps of 1 s, in each of which another rank takes 3 s.
    let longest =
        |seconds| move |name: &str, value| if name == "max_time" { seconds } else { value };
    rewrite(&folder, "turns", longest(3.0));
    assert_eq!(causes(&verdict(&folder, "turns.cubex base.cubex -t 5%", 1)), [("work", 8.0)]);
}

/// Changes each value of a report's metrics of doubles.
fn rewrite(folder: &Folder, name: &str, change: impl Fn(&str, f64) -> f64) {
    let path = folder.join(&format!("{name}.cubex"));
    let report = cuber::Report::open(&path).unwrap();
    let definitions = report.definitions();
    let mut writer = cubew::Writer::create(&path, definitions.clone()).unwrap();
    for metric in definitions.metrics() {
        let mut rows = writer.metric(metric, cubew::Rows::All).unwrap();
        for cnode in definitions.cnodes() {
            let mut row = report.stored_rows(metric, &[cnode]).unwrap();
            let numbers = row.as_f64_mut().into_iter().flatten();
            numbers.for_each(|it| *it = change(&definitions.metric(metric).name, *it));
            rows.write(cnode, row.view()).unwrap();
        }
    }
    writer.finish().unwrap();
}

#[test]
fn several_runs_are_judged_by_their_medians_and_noise_is_no_regression() {
    let folder = Folder::new();
    for (side, times) in [
        ("steady", [10.0, 10.1, 9.9, 30.0, 10.0]),
        ("slower", [11.0, 11.1, 10.9, 11.0, 20.0]),
        ("noisy", [11.0, 14.0, 8.0, 13.0, 9.0]),
    ] {
        for (at, seconds) in times.into_iter().enumerate() {
            write(&folder, &format!("{side}/{at}"), 1.0, [seconds; RANKS], 0.0);
        }
    }
    let noisy = folder.run("cube cmp noisy steady -t 5%").success();
    assert!(
        noisy.contains("The run is the median of 5, from 8 s to 14 s.\nThe growth is within"),
        "{noisy}"
    );
    assert_eq!(verdict(&folder, "noisy steady -t 5%", 0)["verdict"], "noise");
    let slower = verdict(&folder, "slower steady -t 5%", 1);
    assert_eq!((&slower["percent"], causes(&slower)), (&10.into(), vec![("<a|`b`>", 1.0)]));
    let listed = "slower/0.cubex slower/1.cubex -t 5% --baseline steady/0.cubex steady/1.cubex";
    assert_eq!(verdict(&folder, listed, 1)["baseline"]["values"], serde_json::json!([10, 10.1]));
    folder.run("cube cmp noisy steady slower -t 5%").fails(2, "--baseline");
}

#[test]
fn what_cannot_be_compared_fails_with_the_reason_in_every_format() {
    let folder = with_baseline();
    let mut other = Measurement::new(RANKS, 1);
    other.visit("start > a > b", 0, 1, 1.0);
    other.write(&folder.join("other.cubex"));
    Measurement::new(1, 1).write(&folder.join("small.cubex"));
    folder.run("cube diff base.cubex base.cubex").success();
    for (run, reason) in [
        ("other", "the call trees mostly differ"),
        ("small", "the sizes differ: small.cubex has 1 process, and base.cubex has 4 processes"),
        ("diff", "it is a difference"),
        ("missing", "missing.cubex"),
    ] {
        let line = format!("cube cmp {run}.cubex base.cubex -t 5% --format");
        assert_eq!(folder.run(&format!("{line} text")).fails(1, reason).stdout, "");
        for format in ["json", "markdown", "junit"] {
            let document = folder.run(&format!("{line} {format}")).fails(1, reason).stdout;
            assert!(document.contains(reason), "{document}");
        }
    }
}

#[test]
fn names_stay_text_in_markdown_and_junit() {
    let folder = with_baseline();
    let print = |format: &str| {
        folder
            .run(&format!("cube cmp uneven.cubex base.cubex -t 5% --format {format}"))
            .fails(1, "")
            .stdout
    };
    let markdown = print("markdown");
    assert!(markdown.starts_with("### Regression: +40.00%\n"), "{markdown}");
    assert!(markdown.ends_with("| 4 | 9 | 13 | `program/main/step/<a\\|'b'>` |\n"), "{markdown}");
    let junit = print("junit");
    assert!(junit.contains(r#"tests="1" failures="1" errors="0""#), "{junit}");
    assert!(junit.contains("+4 (9 to 13) program/main/step/&lt;a|`b`&gt;\n</failure>"), "{junit}");
    folder.run("cube cmp base.cubex base.cubex --format junit").fails(2, "needs --threshold");
}

#[test]
fn edits_of_a_real_program_get_the_right_verdict() {
    let names = ["tuned", "slower", "no-pragma", "1-rank", "4-ranks", "same-a", "same-b"];
    let files = names.map(|name| format!("edits/{name}.cubex"));
    let Some(folder) = cases(&files.each_ref().map(String::as_str)) else { return };

    let slower = verdict(&folder, "slower.cubex tuned.cubex -t 2%", 1);
    assert_eq!(causes(&slower)[0].0, "void smooth(int) (level=2)");
    assert_eq!(causes(&slower)[1].0, "void smooth(int) (level=1)");
    assert_eq!(slower["run"]["unmatched_callpaths"], 0);

    let serial = verdict(&folder, "no-pragma.cubex tuned.cubex -t 5%", 1);
    assert!(causes(&serial)[0].0.starts_with("T relax("), "{serial}");
    assert_near(causes(&serial)[0].1, 0.2, 0.01);
    let in_loop = verdict(&folder, "no-pragma.cubex tuned.cubex -t 5% -r timestep", 1);
    assert_near(in_loop["baseline"]["median"].as_f64(), 0.438, 0.001);
    assert_near(in_loop["run"]["median"].as_f64(), 0.639, 0.001);

    folder.run("cube cmp 1-rank.cubex 4-ranks.cubex -t 5%").fails(1, "the sizes differ");
    folder.run("cube cmp same-a.cubex same-b.cubex -t 5%").success();
}
