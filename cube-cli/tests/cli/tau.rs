use std::fs;

use cuber::{Calls, Flavour, Report};

use crate::common::Folder;

/// Writes a profile of timers given as name, calls and exclusive value.
fn write(folder: &Folder, file: &str, metric: &str, timers: &[(&str, u32, f64)]) {
    let mut text = format!(
        "{} templated_functions_MULTI_{metric}\n# Name Calls Subrs Excl Incl\n",
        timers.len()
    );
    for (name, calls, exclusive) in timers {
        let group = if name.contains("<n>") { "TAU_PARAM | TAU_USER" } else { "TAU_USER" };
        text += &format!("\"{name}  \" {calls} 0 {exclusive:E} 0 0 GROUP=\"{group}\" \n");
    }
    fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
    fs::write(folder.join(file), text + "0 aggregates\n").unwrap();
}

/// Each call path with its exclusive values, sorted.
fn rows(folder: &Folder, file: &str, metric: &str) -> Vec<String> {
    let report = Report::open(folder.join(file)).unwrap();
    let (definitions, metric) = (report.definitions(), report.find_metric(metric).unwrap());
    let line = |id| {
        let row = report.row(metric, Calls::Path(id, Flavour::Exclusive)).unwrap();
        format!("{} {:?}", cuber::names::path(definitions, id), row.to_f64())
    };
    let mut lines: Vec<_> = definitions.cnodes().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn several_metrics_and_threads_keep_their_values() {
    let folder = Folder::new();
    let master = [
        ("main", 1, 5e5),
        ("f(\"x\")", 3, 25e4),
        ("main  => f(\"x\")", 3, 25e4),
        ("f [ <n> = <1> ]", 1, 9.0),
    ];
    for metric in ["TIME", "PAPI_FP_OPS"] {
        write(&folder, &format!("a run/MULTI__{metric}/profile.2.0.0"), metric, &master);
        write(
            &folder,
            &format!("a run/MULTI__{metric}/profile.10.0.1"),
            metric,
            &[("f(\"x\")", 7, 1.0)],
        );
    }
    folder.run("cube convert 'a run' -o new").fails(0, "by parameter");
    assert_eq!(
        rows(&folder, "new.cubex", "TIME"),
        ["f(\"x\") [0.0, 1e-6]", "main [0.5, 0.0]", "main/f(\"x\") [0.25, 0.0]"]
    );
    assert_eq!(
        rows(&folder, "new.cubex", "CALLS"),
        ["f(\"x\") [0.0, 7.0]", "main [1.0, 0.0]", "main/f(\"x\") [3.0, 0.0]"]
    );
    assert_eq!(rows(&folder, "new.cubex", "PAPI_FP_OPS")[1], "main [500000.0, 0.0]");
    folder.run("tau2cube").success();
    folder.run("cube cmp tau_profile.cubex new.cubex").success();
    folder.assert_like_original("cube_dump -m CALLS -t aggr -z incl -c roots -s csv2 new.cubex");
}

#[test]
fn paths_of_two_calls_are_joined_where_the_caller_is_certain() {
    let folder = Folder::new();
    let flat = [("main", 1, 1.0), ("a", 1, 2.0), ("b", 2, 12.0), ("c", 2, 16.0), ("d", 1, 32.0)];
    let paths = [
        ("a => d", 1, 32.0),
        ("main => a", 1, 2.0),
        ("main => b", 1, 4.0),
        ("a => b", 1, 8.0),
        ("b => c", 2, 16.0),
    ];
    write(&folder, "profile.0.0.0", "OPS", &[flat, paths].concat());
    folder.run("tau2cube . -o new").success();
    let expected = [
        "b [0.0]",
        "b/c [16.0]",
        "main [1.0]",
        "main/a [2.0]",
        "main/a/b [8.0]",
        "main/a/d [32.0]",
        "main/b [4.0]",
    ];
    assert_eq!(rows(&folder, "new.cubex", "OPS"), expected);
}

#[test]
fn bad_profiles_are_named_and_leave_no_output() {
    let folder = Folder::new();
    folder.run("tau2cube").fails(1, "there is no TAU profile");
    for (text, message) in [
        ("", "profile.0.0.0: this is no TAU profile"),
        ("2 templated_functions\n\"a\" 1 0 1 1 0\n", "cut off after 1 of 2 timers"),
        ("1 templated_functions\n#\n\"a\" 1 0 1,5 1 0\n", "line 3: expected"),
    ] {
        fs::write(folder.join("profile.0.0.0"), text).unwrap();
        folder.run("tau2cube").fails(1, message);
    }
    for run in ["runs/a", "runs/b"] {
        write(&folder, &format!("{run}/profile.0.0.0"), "TIME", &[("main", 1, 1.0)]);
    }
    folder.run("tau2cube runs").fails(1, "name one run's folder");
    assert!(!folder.join("tau_profile.cubex").exists());
}

/// Our own copy of a profile in `run/`, and the case that once showed a fault, as their folders.
fn with_case(folder: &Folder, case: &str, timers: &[(&str, &str, &str)]) -> Vec<String> {
    let mut text = format!("{} templated_functions_MULTI_TIME\n", timers.len());
    for (name, numbers, groups) in timers {
        text += &format!("\"{name}\" {numbers} 0 GROUP=\"{groups}\" \n");
    }
    fs::create_dir_all(folder.join("run")).unwrap();
    fs::write(folder.join("run/profile.0.0.0"), text).unwrap();
    let case = Some(case).filter(|it| !it.is_empty()).and_then(cube_testkit::case);
    std::iter::once("run".to_owned()).chain(case.map(|it| it.display().to_string())).collect()
}

fn totals(folder: &Folder, file: &str) -> Vec<(String, f64)> {
    let report = Report::open(folder.join(file)).unwrap();
    let total = |id| report.value(id, Calls::All, cuber::Places::All).unwrap().to_f64();
    let definitions = report.definitions();
    definitions.metrics().map(|id| (definitions.metric(id).name.clone(), total(id))).collect()
}

#[test]
fn a_flat_profile_keeps_its_inclusive_times_and_any_of_its_files_names_it() {
    let folder = Folder::new();
    let timers = [("main", "1 1 1E6 1E7", "TAU_DEFAULT"), ("solve", "1 0 9E6 9E6", "TAU_USER")];
    for run in with_case(&folder, "tau/flat", &timers) {
        for line in
            [format!("tau2cube {run}/profile.0.0.0"), format!("cube convert {run}/profile.0.0.0")]
        {
            folder.run(&format!("{line} -o new")).success();
            assert_eq!(rows(&folder, "new.cubex", "TIME"), ["main [1.0]", "solve [9.0]"]);
            assert_eq!(
                rows(&folder, "new.cubex", "TIME_INCLUSIVE"),
                ["main [10.0]", "solve [9.0]"]
            );
            let expected = [("TIME", 10.0), ("CALLS", 2.0), ("TIME_INCLUSIVE", 10.0)];
            assert_eq!(
                totals(&folder, "new.cubex"),
                expected.map(|(name, total)| (name.to_owned(), total))
            );
        }
    }
}

#[test]
fn a_whole_call_tree_needs_no_metric_for_inclusive_times_and_a_throttled_function_counts_once() {
    let folder = Folder::new();
    let timers = [
        ("main", "1 7 1E6 1E7", "TAU_DEFAULT"),
        ("step [THROTTLED]", "7 0 9E6 9E6", "TAU_DISABLE"),
        ("main => step", "7 0 9E6 9E6", "TAU_CALLPATH"),
    ];
    with_case(&folder, "", &timers);
    folder.run("cube convert run -o new").fails(0, "throttled");
    assert_eq!(rows(&folder, "new.cubex", "TIME"), ["main [1.0]", "main/step [9.0]"]);
    assert_eq!(totals(&folder, "new.cubex"), [("TIME".into(), 10.0), ("CALLS".into(), 8.0)]);
}

#[test]
fn samples_divide_the_time_of_their_timer() {
    let folder = Folder::new();
    let context = ".TAU application  => [CONTEXT] .TAU application";
    let [first, second, setup] = ["solve [{a.c} {7}]", "solve [{a.c} {8}]", "setup [{a.c} {3}]"]
        .map(|place| format!("{context}  => [SAMPLE] {place}"));
    let timers = [
        (".TAU application", "1 0 1E7 1E7", "TAU_USER"),
        (context, "1000 0 0 1E7", "TAU_SAMPLE_CONTEXT|TAU_CALLPATH"),
        ("[SAMPLE] solve [{a.c} {7}]", "500 0 5E6 5E6", "TAU_SAMPLE"),
        (&first, "500 0 5E6 5E6", "TAU_SAMPLE|TAU_CALLPATH"),
        (&second, "300 0 3E6 3E6", "TAU_SAMPLE|TAU_CALLPATH"),
        (&setup, "200 0 2E6 2E6", "TAU_SAMPLE|TAU_CALLPATH"),
    ];
    for run in with_case(&folder, "tau/samples", &timers) {
        folder.run(&format!("cube convert {run} -o new")).success();
        let expected = [
            ".TAU application [0.0]",
            ".TAU application/setup [2.0]",
            ".TAU application/solve [8.0]",
        ];
        assert_eq!(rows(&folder, "new.cubex", "TIME"), expected);
        assert_eq!(totals(&folder, "new.cubex"), [("TIME".into(), 10.0), ("CALLS".into(), 1.0)]);
    }
}

#[test]
fn unwound_samples_are_call_paths_and_never_exceed_their_timer() {
    let folder = Folder::new();
    let unwound = "main => io => [CONTEXT] io => [UNWIND] a.c.9 [@] save [{a.c} {2}]";
    let sample = format!("{unwound} => [SAMPLE] write [{{}} {{0}}]");
    let timers = [
        ("main", "1 1 1E6 5E6", "TAU_USER"),
        ("io", "1 0 4E6 4E6", "TAU_USER"),
        ("main => io", "1 0 4E6 4E6", "TAU_CALLPATH"),
        (unwound, "9 0 0 8E6", "TAU_UNWIND|TAU_CALLPATH"),
        (&sample, "9 0 8E6 8E6", "TAU_UNWIND|TAU_CALLPATH"),
    ];
    with_case(&folder, "", &timers);
    folder.run("cube convert run -o new").success();
    let expected =
        ["main [1.0]", "main/io [0.0]", "main/io/save [0.0]", "main/io/save/write [4.0]"];
    assert_eq!(rows(&folder, "new.cubex", "TIME"), expected);
}
