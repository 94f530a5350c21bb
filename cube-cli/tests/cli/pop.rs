use cubew::{GroupId, Location, LocationKind};

use crate::common::Folder;
use crate::profiles::{Call, write_edited, write_profile};

/// 2 ranks of 2 threads run for 10 s. Rank 0: serial 2, MPI 2, parallel 6 in which its threads
/// compute 6 and 4. Rank 1: serial 1, MPI 5, parallel 4 with 3 and 3. They wait 1 and 4 in MPI.
const HYBRID: [Call<'_>; 4] = [
    (0, "main", &[2.0, 0.0, 1.0, 0.0]),
    (1, "MPI_Allreduce|mpi", &[2.0, 0.0, 5.0, 0.0, 1.0, 0.0, 4.0, 0.0]),
    (1, "!$omp parallel|openmp|parallel", &[6.0, 4.0, 3.0, 3.0]),
    (2, "!$omp implicit barrier|openmp|implicit barrier", &[0.0, 2.0, 1.0, 1.0]),
];

/// Asserts figures of the last report.
#[track_caller]
fn assert_figures(folder: &Folder, arguments: &str, expected: &[(&str, f64)]) {
    let rows = folder.run(&format!("cube pop --format json {arguments}")).json();
    for (key, expected) in expected {
        let row = rows.as_array().unwrap().iter().rfind(|row| row["metric"] == *key).unwrap();
        let is_close = row["value"].as_f64().is_some_and(|value| (value - expected).abs() < 5e-5);
        assert!(is_close, "{arguments}: {row} is not {expected}");
    }
}

fn with_profile(threads: &[i64], metrics: &[&str], calls: &[Call<'_>]) -> Folder {
    let folder = Folder::new();
    write_profile(&folder.join("p.cubex"), threads, metrics, calls);
    folder
}

#[test]
fn the_hybrid_models_give_the_worked_example() {
    let folder = with_profile(&[2, 2], &["time", "mpi_wait_nxn"], &HYBRID);
    let table = [
        ("parallel", 0.475, 0.475),
        ("process", 0.65, 0.65),
        ("load_balance", 0.8125, 0.85),
        ("communication", 0.8, 0.8),
        ("serialisation", 8.0 / 9.0, 0.9),
        ("transfer", 0.9, 0.9),
        ("thread", 0.7308, 0.825),
        ("amdahl", 0.8636, 0.925),
        ("openmp_region", 0.8462, 0.9),
    ];
    assert_figures(&folder, "p.cubex", &table.map(|row| (row.0, row.1)));
    assert_figures(&folder, "p.cubex --model additive", &table.map(|row| (row.0, row.2)));
    let bsc = [
        ("load_balance", 4.75 / 8.0),
        ("communication", 0.8),
        ("mpi_parallel", 0.65),
        ("mpi_load_balance", 6.5 / 8.0),
        ("openmp_parallel", 0.475 / 0.65),
        ("openmp_communication", 1.0),
    ];
    assert_figures(&folder, "p.cubex --model bsc", &bsc);
    let region = [("parallel", 4.0 / 6.0), ("amdahl", 1.0), ("runtime", 6.0)];
    assert_figures(&folder, "p.cubex -r '!$omp parallel' -r '!$omp implicit barrier'", &region);
}

#[test]
fn idle_threads_streams_and_flushes_do_not_count() {
    let calls = [
        (0, "main", &[4.0, 4.0, 50.0, 0.0, 4.0][..]),
        (1, "TRACE BUFFER FLUSH|measurement", &[9.0]),
        (1, "!$omp parallel|openmp|parallel", &[4.0, 4.0]),
    ];
    let folder = Folder::new();
    write_edited(
        &folder.join("p.cubex"),
        &[2],
        &["time", "omp_idle_threads"],
        &calls,
        |definitions| {
            let stream = Location::new("Stream", 2, LocationKind::AcceleratorStream);
            definitions.add_location(stream, GroupId::new(0));
        },
    );
    assert_figures(&folder, "p.cubex", &[("parallel", 0.75), ("threads", 2.0), ("runtime", 8.0)]);
}

#[test]
fn a_worker_that_outlasts_its_master_leaves_one_process_balanced() {
    let calls = [
        (0, "main", &[4.0][..]),
        (1, "MPI_Barrier|mpi", &[]),
        (1, "!$omp parallel|openmp|parallel", &[4.0, 5.0]),
    ];
    let folder = with_profile(&[2], &["time"], &calls);
    assert_figures(&folder, "p.cubex", &[("load_balance", 1.0), ("communication", 1.0)]);
}

#[test]
fn a_task_counts_once() {
    // Score-P's root is short of what `TASKS` repeats: it really has 2 s.
    let calls = [
        (0, "main", &[2.0 - 6.0][..]),
        (1, "!$omp parallel|openmp|parallel", &[2.0]),
        (2, "!$omp task|openmp|task", &[6.0]),
        (1, "TASKS|measurement|artificial", &[0.0]),
        (2, "!$omp task", &[5.0]),
        (3, "!$omp taskwait|openmp|taskwait", &[1.0]),
    ];
    let folder = with_profile(&[1], &["time"], &calls);
    assert_figures(&folder, "p.cubex", &[("runtime", 10.0), ("computation", 9.0)]);
    assert_figures(&folder, "p.cubex -r '!$omp task'", &[("runtime", 6.0), ("computation", 5.0)]);
}

#[test]
fn several_mpi_runs_are_compared_with_the_first() {
    let metrics = ["time", "PAPI_TOT_INS", "PAPI_TOT_CYC", "mpi_latesender"];
    let calls = [
        (0, "main", &[8.0, 4.0, 60.0, 40.0, 30.0, 30.0][..]),
        (1, "MPI_Recv|mpi", &[1.0, 5.0, 7.0, 7.0, 7.0, 7.0, 0.0, 3.5]),
        (1, "MPI_File_write|mpi", &[1.0, 1.0]),
    ];
    let folder = with_profile(&[1, 1], &metrics, &calls);
    write_profile(&folder.join("one.cubex"), &[1], &metrics, &[(0, "main", &[9.0, 90.0, 36.0])]);
    let strong = [
        ("parallel", 0.6),
        ("load_balance", 0.75),
        ("communication", 0.8),
        ("serialisation", 8.0 / 9.0),
        ("transfer", 0.9),
        ("ipc", 100.0 / 60.0),
        ("global", 0.45),
        ("computation_scaling", 0.75),
        ("instruction_scaling", 0.9),
        ("ipc_scaling", 100.0 / 60.0 / 2.5),
        ("frequency_scaling", 1.25),
    ];
    assert_figures(&folder, "one.cubex p.cubex", &strong);
    assert_figures(
        &folder,
        "--weak one.cubex p.cubex",
        &[("global", 0.9), ("instruction_scaling", 1.8)],
    );
}

#[test]
fn what_is_missing_is_named_and_has_no_number() {
    let folder = with_profile(&[2, 2], &["time"], &HYBRID);
    let text = folder.run("cube pop p.cubex").success();
    let lines: Vec<_> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in [
        "MPI communication 0.800 good",
        "Transfer needs trace analysis",
        "Instructions needs PAPI_TOT_INS",
    ] {
        assert!(lines.iter().any(|own| own == line), "{text}");
    }
    let table = folder.run("cube pop p.cubex -r MPI_Allreduce --model mpi --format csv").success();
    assert!(table.contains("load_balance,Load balance,1,,,needs computation time\n"), "{table}");
    folder.run("cube pop p.cubex -r mian").fails(1, "did you mean 'main'");
    write_profile(&folder.join("p.cubex"), &[1], &["visits"], &HYBRID);
    folder.run("cube pop p.cubex").fails(1, "p.cubex: there is no metric 'time'");
}

#[test]
fn a_remapped_report_has_the_efficiencies_of_the_raw_one() {
    for report in ["heat-4x2", "scorep50-hybrid-cxx", "scorep94-bad-tar-checksum"] {
        let folder = Folder::new();
        if !folder.link_corpus(&format!("{report}.cubex"), "raw.cubex") {
            return;
        }
        let Some(remap) = folder.run_original("cube_remap2 -d -s -o remapped raw.cubex") else {
            return;
        };
        remap.success();
        let rows = folder.run("cube pop raw.cubex --format json").json();
        let rated = rows.as_array().unwrap().iter().filter(|row| row["rating"].is_string());
        let raw: Vec<_> = rated
            .map(|row| (row["metric"].as_str().unwrap(), row["value"].as_f64().unwrap()))
            .collect();
        assert!(raw.len() >= 3, "{report}");
        assert_figures(&folder, "remapped.cubex", &raw);
    }
}

#[test]
fn void_ranks_do_not_count() {
    let folder = with_profile(
        &[1, 1, 1],
        &["time"],
        &[(0, "main", &[8.0, 5.0, 4.0]), (1, "MPI_Barrier|mpi", &[])],
    );
    folder.run("cube part p.cubex --ranks 0,2 --void -o part").success();
    assert_figures(&folder, "part.cubex", &[("load_balance", 0.75), ("processes", 2.0)]);
}

#[test]
fn a_difference_is_refused() {
    let folder = with_profile(&[1, 1], &["time"], &[(0, "main", &[8.0, 4.0])]);
    write_profile(&folder.join("q.cubex"), &[1, 1], &["time"], &[(0, "main", &[2.0, 3.0])]);
    folder.run("cube diff p.cubex q.cubex -o diff").success();
    folder.run("cube pop diff.cubex").fails(1, "diff.cubex: it is a difference");
}

#[test]
fn processes_whose_waiting_was_not_measured_get_no_efficiency() {
    let folder = with_profile(&[2, 2], &["time"], &[(0, "main", &[8.0, 4.0, 8.0, 4.0])]);
    for model in ["mpi", "multiplicative", "additive", "bsc"] {
        let rows = folder.run(&format!("cube pop p.cubex --model {model} --format json")).json();
        let with_values = rows.as_array().unwrap().iter().filter(|row| !row["value"].is_null());
        let keys: Vec<_> = with_values.map(|row| row["metric"].as_str().unwrap()).collect();
        assert_eq!(keys, ["processes", "threads", "runtime"], "{model}");
    }
}
