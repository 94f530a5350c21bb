//! `cube trace analyze` beside Scalasca, and on programs whose waiting was planted.

use std::collections::BTreeMap;
use std::path::Path;

use cube_testkit::otf2::mpi::Simulation;
use cube_testkit::otf2::{Archive, ENTER, LEAVE, TEAM_BEGIN, TEAM_END};
use cube_trace::waits::WaitKind;
use cuber::{Calls, Flavour, Report, names};

use crate::common::{Folder, Run};

/// By call path below the root, rank and thread.
type Cells = BTreeMap<(String, i64, i64), f64>;

fn cells(report: &Report, metrics: &[&str]) -> Cells {
    let all = report.definitions();
    let mut cells = Cells::new();
    for metric in metrics.iter().filter_map(|name| all.find_metric(name)) {
        for cnode in all.call_tree().preorder() {
            let row = report.row(metric, Calls::Path(cnode, Flavour::Exclusive)).unwrap().to_f64();
            for (id, value) in all.locations().zip(row) {
                let key = (
                    names::path(all, cnode),
                    all.group(all.group_of(id)).rank,
                    all.location(id).rank,
                );
                *cells.entry(key).or_default() += value;
            }
        }
    }
    cells
}

fn distances(ours: &Cells, theirs: &Cells) -> Vec<f64> {
    let keys: std::collections::BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let of = |cells: &Cells, key| cells.get(key).copied().unwrap_or(0.0);
    keys.into_iter().map(|key| (of(ours, key) - of(theirs, key)).abs()).collect()
}

fn analyze(folder: &Folder, trace: &Path) -> (Report, String) {
    let printed = folder.run(&format!("cube trace analyze {} -o waits", trace.display())).success();
    (Report::open(folder.join("waits.cubex")).unwrap(), printed)
}

fn beside_scalasca(compare: impl Fn(&str, &Report, &Report)) {
    let Some(corpus) = cube_testkit::corpus() else { return };
    for name in ["waits", "waits-hybrid", "ping-pong"] {
        let folder = Folder::new();
        let (ours, _) = analyze(&folder, &corpus.join("otf2").join(name));
        compare(
            name,
            &ours,
            &Report::open(corpus.join(format!("expected/{name}.scout.cubex"))).unwrap(),
        );
    }
}

#[test]
fn each_wait_state_is_scalascas_on_every_call_path_and_location() {
    beside_scalasca(|name, ours, theirs| {
        // Scalasca leaves idle threads to its remapping.
        let kinds = WaitKind::ALL.into_iter().filter(|&kind| kind != WaitKind::IdleThreads);
        let others = [
            "mpi_latesender_wo",
            "mpi_barrier_completion",
            "mpi_nxn_completion",
            "mpi_init_completion",
        ];
        let mut compared = 0.0;
        for metric in kinds.map(WaitKind::metric).chain(others) {
            let (ours, theirs) = (cells(ours, &[metric]), cells(theirs, &[metric]));
            let worst = distances(&ours, &theirs).into_iter().fold(0.0, f64::max);
            assert!(worst <= 1e-6, "{name}: {metric} differs by {worst} s");
            compared += theirs.values().sum::<f64>();
        }
        assert!(compared > 0.0, "{name}");
    });
}

#[test]
fn the_critical_path_and_the_delay_costs_are_within_two_percent_of_scalascas() {
    beside_scalasca(|name, ours, theirs| {
        let kinds = WaitKind::ALL.into_iter().filter(|&it| it != WaitKind::Finalize);
        let mut delays: Vec<_> = kinds.map(WaitKind::delay_metric).collect();
        delays.dedup();
        let mut metrics: Vec<_> =
            delays.iter().flat_map(|it| [it.to_string(), format!("{it}_longterm")]).collect();
        let all_costs: f64 = metrics.iter().flat_map(|it| cells(theirs, &[it]).into_values()).sum();
        metrics.push("critical_path".into());
        for metric in &metrics {
            let (ours, theirs) = (cells(ours, &[metric]), cells(theirs, &[metric]));
            // Seconds that lie elsewhere are missing in one place and too many in another.
            let misplaced = distances(&ours, &theirs).iter().sum::<f64>() / 2.0;
            let whole = if metric == "critical_path" { theirs.values().sum() } else { all_costs };
            assert!(
                misplaced <= 0.02 * whole,
                "{name}: {misplaced} s of {metric} lie elsewhere, of {whole} s"
            );
        }
    });
}

/// The sum over the call paths that hold a name, on one rank.
fn on_rank(report: &Report, metric: &str, function: &str, rank: i64) -> f64 {
    let all = cells(report, &[metric]).into_iter();
    all.filter(|((path, own, _), _)| path.contains(function) && *own == rank)
        .map(|(_, it)| it)
        .sum()
}

#[track_caller]
fn assert_near(found: f64, planted: f64) {
    assert!((found - planted).abs() <= 0.05 * planted, "{found} s for {planted} s");
}

#[test]
fn planted_waits_come_out_with_their_functions_and_ranks() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let folder = Folder::new();
    let (report, printed) = analyze(&folder, &corpus.join("otf2/waits"));
    // Each runs three times, and a unit is 10 ms.
    for (metric, function, guilty, units) in [
        ("delay_latesender_aggregate", "late_sender/work", 0, 3.0),
        ("delay_latereceiver_aggregate", "late_receiver/work", 3, 2.0),
        ("delay_latesender_aggregate", "late_in_waitall/work", 3, 3.0),
        ("delay_latesender_aggregate", "pipeline/work", 0, 6.0),
        ("delay_n2n_aggregate", "all_to_all/work", 3, 12.0),
        ("delay_12n_aggregate", "late_broadcast/work", 2, 6.0),
        ("delay_barrier_aggregate", "pair_barrier/work", 2, 2.0),
    ] {
        assert_near(on_rank(&report, metric, function, guilty), 0.03 * units);
    }
    let expected = "Wait at N x N: 0.358 s on ranks 0-2, 9 times
  in     waits/main/all_to_all/MPI_Allreduce
  cause  waits/main/all_to_all/work on rank 3: 0.358 s";
    assert!(
        printed.contains(expected) && printed.contains("Not analysed: managing comm"),
        "{printed}"
    );

    if let Some(dump) =
        folder.run_original("cube_dump -m mpi_wait_nxn -c 0 -z incl -t aggr -s csv2 waits.cubex")
    {
        assert!(dump.success().contains("0.3577"));
    }
}

#[test]
fn a_trace_with_tasks_names_pack_and_relax() {
    let Some(trace) = cube_testkit::case("hybrid/trace") else { return };
    let folder = Folder::new();
    let (report, _) = analyze(&folder, &trace);
    assert_near(on_rank(&report, "delay_latesender_aggregate", "pack", 0), 0.6);
    assert_near(on_rank(&report, "delay_n2n_aggregate", "", 3), 0.48);
    // In this run, rank 3 was also slow to wake from its receives.
    assert!(on_rank(&report, "delay_n2n_aggregate", "relax", 3) > 0.9 * 0.48);

    let efficiency = |input: &str| {
        let figures = folder.run(&format!("cube pop {input} --format json")).json();
        let find = |key| {
            figures.as_array().unwrap().iter().find(|it| it["metric"] == key).unwrap()["value"]
                .as_f64()
        };
        ["communication", "serialisation", "transfer"].map(|key| find(key).unwrap())
    };
    let [communication, serialisation, transfer] = efficiency(&trace.display().to_string());
    assert!(transfer > 0.98 && (serialisation * transfer - communication).abs() < 1e-9);
    assert!((efficiency("waits.cubex")[1] - serialisation).abs() < 1e-9);
}

#[test]
fn ten_thousand_ranks_need_few_open_files() {
    let mut run = Simulation::new(10_000);
    run.work(7777, 1, 5);
    run.collective("MPI_Allreduce", 0);
    run.finish();
    let folder = Folder::new();
    run.archive.write(folder.path());
    let printed =
        Run::of(&mut folder.shell("ulimit -n 1024; $CUBE trace analyze run.otf2")).success();
    assert!(printed.contains("cause  main/a on rank 7777: 49995 s"), "{printed}");
}

#[test]
fn a_paje_trace_is_refused_with_the_reason() {
    let folder = Folder::new();
    let trace = cube_testkit::repository().join("cube-trace/tests/formats/sample.paje");
    folder.run(&format!("cube trace analyze {}", trace.display())).fails(1, "need an OTF2 trace");
    assert!(!folder.join("analysis.cubex").exists());
}

#[test]
fn a_barrier_lasts_until_its_last_task_ends() {
    const BARRIER: u64 = 4;
    let mut archive = Archive::with_threads(false, 1, &[0, 10]);
    archive.region(BARRIER, "!$omp implicit barrier", 16, 3);
    // Both threads enter the barrier at once, and run a task there: one for 2 s, the other for 8.
    for (thread, task_end) in [(0, 3), (10, 9)] {
        archive.events(thread, &[(0, TEAM_BEGIN, &[1]), (0, ENTER, &[0]), (1, ENTER, &[BARRIER])]);
        archive.events(thread, &[(1, ENTER, &[1]), (task_end, LEAVE, &[1])]);
        archive.events(thread, &[(9, LEAVE, &[BARRIER]), (9, LEAVE, &[0]), (9, TEAM_END, &[1])]);
    }
    let folder = Folder::new();
    archive.write(folder.path());
    let (report, _) = analyze(&folder, &folder.join("run.otf2"));
    assert_eq!(on_rank(&report, "omp_ibarrier_wait", "", 0), 6.0);
    assert_eq!(on_rank(&report, "delay_ompbarrier", "/a", 0), 6.0);
}
