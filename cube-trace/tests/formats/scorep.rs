//! The profile of a trace beside the one that Score-P took in the same run.

use std::path::Path;
use std::process::Command;

use cube_trace::Trace;
use cuber::{Flavour, Report};

use crate::otf2_print::assert_like_otf2_print;
use crate::{by_path, output_of, whole_profile};

/// Compares every call path on every location, and tells how many call paths that were.
fn assert_like_profile(folder: &Path, profile: &Path) -> usize {
    let (ours, theirs) =
        (whole_profile(&Trace::open(folder).unwrap()), Report::open(profile).unwrap());
    let [[visits, time], [their_visits, their_time]] = [&ours, &theirs].map(|report| {
        [("visits", Flavour::Exclusive), ("time", Flavour::Inclusive)].map(|(metric, flavour)| {
            let mut rows = by_path(report, metric, flavour);
            // Score-P keeps what tasks call in a subtree of its own, and counts each resumption.
            rows.retain(|path, _| !path.contains("/TASKS") && !path.contains("!$omp task @"));
            rows.retain(|path, _| !path.contains("TRACE BUFFER FLUSH"));
            rows
        })
    });
    assert_eq!(visits, their_visits);
    for (path, row) in their_time {
        for (ours, theirs) in time[&path].iter().zip(row) {
            assert!((ours - theirs).abs() <= 0.02 * theirs, "{path}: {ours} s for {theirs} s");
        }
    }
    for metric in ["bytes_sent", "bytes_received"] {
        let [ours, theirs] = [&ours, &theirs].map(|report| {
            let mut rows = by_path(report, metric, Flavour::Exclusive);
            rows.retain(|_, row| row.iter().any(|&bytes| bytes > 0.0));
            rows
        });
        assert!(!ours.is_empty());
        assert_eq!(ours, theirs, "{metric}");
    }
    visits.len()
}

#[test]
fn the_profile_of_a_real_trace_agrees_with_that_of_its_run() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let profile = corpus.join("reports/heat-traced.cubex");
    assert_eq!(assert_like_profile(&corpus.join("otf2/heat"), &profile), 29);
}

#[test]
fn a_fresh_measurement_agrees_with_otf2_print_and_with_its_profile() {
    let Some(scorep) = cube_testkit::original("scorep/bin/scorep") else { return };
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/programs/mixed.c");
    let mut compile = Command::new(scorep);
    compile.args("--user mpicc -fopenmp -o mixed".split(' ')).arg(source);
    let mut run = Command::new("timeout");
    run.args("120 mpirun --allow-run-as-root --oversubscribe -n 3 ./mixed".split(' ')).envs([
        ("SCOREP_ENABLE_TRACING", "true"),
        ("SCOREP_EXPERIMENT_DIRECTORY", "run"),
        ("SCOREP_METRIC_RUSAGE", "ru_minflt"),
        ("OMP_WAIT_POLICY", "passive"),
    ]);
    for command in [&mut compile, &mut run] {
        output_of(command.current_dir(&folder)).unwrap();
    }
    let run = folder.path().join("run");
    assert!(run.join("traces/0.evt").metadata().unwrap().len() > 1 << 20, "it has several chunks");
    assert_like_otf2_print(&run);
    assert!(assert_like_profile(&run, &run.join("profile.cubex")) > 30);

    // A trace has no reading at the start of the root, so the calls of MPI stand for all.
    let reports = [
        whole_profile(&Trace::open(&run).unwrap()),
        Report::open(run.join("profile.cubex")).unwrap(),
    ];
    let [ours, theirs] = reports.map(|report| by_path(&report, "ru_minflt", Flavour::Inclusive));
    let calls: Vec<_> = theirs.iter().filter(|(path, _)| path.contains("/MPI_")).collect();
    assert!(calls.iter().any(|(_, faults)| faults[0] > 0.0));
    calls.into_iter().for_each(|(path, faults)| assert_eq!(&ours[path], faults, "{path}"));
}
