//! What the numbers mean, on programs whose costs are known and on Score-P's own reports.

use cube_testkit::{Measurement, programs};
use serde_json::Value;

use crate::common::Folder;
use crate::tables::{assert_near, cases, column, find, rows, total};

/// A folder with `hybrid.cubex` and `offload.cubex`.
fn measured() -> Folder {
    let folder = Folder::new();
    programs::hybrid(folder.path());
    programs::offload(folder.path());
    folder
}

fn sum(rows: &[Value], key: &str) -> f64 {
    column(rows, key).iter().sum()
}

#[track_caller]
fn figure(folder: &Folder, arguments: &str, key: &str) -> Option<f64> {
    find(&rows(folder, &format!("cube pop {arguments}")), "metric", key)["value"].as_f64()
}

fn folded_seconds(folder: &Folder, report: &str) -> f64 {
    let stacks = folder.run(&format!("cube export {report} --format folded")).success();
    stacks.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum()
}

#[test]
fn a_task_counts_once_in_every_table() {
    let folder = measured();
    let top = rows(&folder, "cube stat hybrid.cubex --top 99");
    assert_eq!(sum(&top, "time"), 56.0);
    assert!(column(&top, "time").iter().all(|&seconds| seconds >= 0.0));
    let (tree, task) = (find(&top, "region", "tree"), find(&top, "region", "!$omp task @a.c:5"));
    assert_eq!([&tree["time"], &tree["time_inclusive"], &tree["visits"]], [12, 12, 24]);
    assert_eq!([&task["time"], &task["time_inclusive"], &task["visits"]], [0, 12, 12]);
    assert!(top.iter().all(|row| row["region"] != "TASKS"));
    assert_eq!(sum(&rows(&folder, "cube dump hybrid.cubex -m time,cycles"), "cycles"), 56_000.0);
    assert_eq!(sum(&rows(&folder, "cube dump hybrid.cubex --flat --detach-tasks"), "time"), 56.0);
    assert_eq!(total(&folder, "hybrid.cubex --detach-tasks", "time"), Some(56.0));
    assert_eq!(folded_seconds(&folder, "hybrid.cubex"), 56.0);
    assert_eq!(folded_seconds(&folder, "hybrid.cubex --detach-tasks"), 56.0);
    assert_eq!(figure(&folder, "hybrid.cubex -r tree", "runtime"), Some(3.0));
    let score = rows(&folder, "cube score hybrid.cubex -r");
    assert_eq!(find(&score, "type", "ALL")["time"], 56);

    let Some(folder) = cases(&["tasks/fib.cubex", "hybrid/solver.cubex"]) else { return };
    let top = rows(&folder, "cube stat fib.cubex --top 99");
    assert_near(sum(&top, "time"), 0.332, 5e-4);
    assert!(column(&top, "time").iter().all(|&seconds| seconds >= 0.0));
    assert_eq!(find(&top, "region", "void leaf()")["visits"], 16);
    assert_eq!(find(&top, "region", "!$omp task @fib.cpp:5")["visits"], 15);
    assert_near(figure(&folder, "fib.cubex -r 'void tree(int)'", "runtime"), 0.1646, 1e-3);
    assert_near(folded_seconds(&folder, "solver.cubex"), 6.777, 1e-3);
}

#[test]
fn the_view_as_stored_is_there_on_request_and_ids_hold() {
    let folder = measured();
    let stored = rows(&folder, "cube dump hybrid.cubex -m time --as-stored");
    assert_eq!(stored[0]["time"], -12);
    let placed = rows(&folder, "cube dump hybrid.cubex -m time");
    for name in ["main", "refine", "finish", "iteration=3"] {
        assert_eq!(
            find(&placed, "region", name)["callpath"],
            find(&stored, "region", name)["callpath"]
        );
    }
    assert!(find(&placed, "region", "tree")["callpath"].as_u64() >= Some(stored.len() as u64));
    folder.run("cube dump hybrid.cubex -c 3").fails(1, "lies in TASKS; add --detach-tasks");
    folder.run("cube convert hybrid.cubex -o copy").success();
    assert_eq!(rows(&folder, "cube dump copy.cubex -m time --as-stored"), stored);
}

#[test]
fn the_old_tools_keep_their_tree_and_count_nothing_twice() {
    let folder = measured();
    let lines = folder.run("cube_stat -m time,visits hybrid.cubex").success();
    let visits = total(&folder, "hybrid.cubex", "visits").unwrap();
    assert!(
        lines.contains(&format!(
            "INCL(program),56,{visits}\nEXCL(program),0.00000,2\nTASKS,12.0000,36\n"
        )),
        "{lines}"
    );
    let top = folder.run("cube_stat -t 9 hybrid.cubex").success();
    assert!(
        top.contains("\"tree\",24,12.0000,12.0000") && top.contains("_Z10read_inputv"),
        "{top}"
    );
    folder.run("cube_exclusify hybrid.cubex").success();
    folder.run("cube4to3 hybrid.cubex").success();
    for report in ["hybrid_excl.cubex", "hybrid.cube"] {
        let flat = rows(&folder, &format!("cube stat {report} --top 99"));
        assert_eq!(sum(&flat, "time"), 56.0, "{report}");
        assert_eq!(find(&flat, "region", "program")["time"], 0, "{report}");
    }
}

#[test]
fn tied_and_untied_tasks_are_alike() {
    let folder = Folder::new();
    for kind in ["task", "untied task"] {
        let mut run = Measurement::new(2, 2);
        for thread in 0..4 {
            let task = format!(
                "main > !$omp parallel @a.c:3 > !$omp barrier @a.c:9 > !$omp {kind} @a.c:5"
            );
            run.run_task(&task, thread, 1.0, &[("work", 3.0)]);
        }
        run.write(&folder.join("run.cubex"));
        assert_eq!(figure(&folder, "run.cubex", "process"), Some(1.0), "{kind}");
        assert_eq!(figure(&folder, "run.cubex", "runtime"), Some(4.0), "{kind}");
    }
    let Some(folder) = cases(&["tasks/tied.cubex", "tasks/untied.cubex"]) else { return };
    let values = |name| -> Vec<_> {
        rows(&folder, &format!("cube pop {name}.cubex"))
            .iter()
            .map(|row| row["value"].clone())
            .collect()
    };
    assert_eq!(values("tied"), values("untied"));
    assert!(figure(&folder, "untied.cubex", "parallel").is_some_and(|parallel| parallel <= 1.0));
}

#[test]
fn a_task_without_a_leaf_goes_to_the_only_place_where_it_can_have_run() {
    let mut run = Measurement::new(1, 1);
    run.visit("!$omp barrier @a.c:1", 0, 1, 9.0);
    run.visit("setup", 0, 1, 1.0);
    run.visit("TASKS > !$omp task @a.c:2", 0, 1, 8.0);
    let folder = Folder::new();
    run.write(&folder.join("one.cubex"));
    assert_eq!(column(&rows(&folder, "cube dump one.cubex -m time"), "time"), [0.0, 1.0, 8.0, 1.0]);
    run.visit("!$omp barrier @a.c:3", 0, 1, 9.0);
    run.write(&folder.join("two.cubex"));
    let two = folder.run("cube stat two.cubex --top 9 --format json");
    assert!(two.stderr.contains("does not say where '!$omp task @a.c:2' ran"), "{two:?}");
    assert_eq!(sum(two.json().as_array().unwrap(), "time"), 19.0);

    let Some(folder) = cases(&["tasks/small.cubex", "tasks/small.spec"]) else { return };
    folder.run("cube remap small.cubex --spec small.spec").success();
    let remapped = rows(&folder, "cube dump remap.cubex");
    assert_eq!((&remapped[0]["time"], sum(&remapped, "time")), (&1.into(), 10.0));
}

#[test]
fn a_cut_keeps_what_a_task_calls() {
    let folder = measured();
    folder.run("cube cut hybrid.cubex --root refine").success();
    let flat = rows(&folder, "cube stat cut.cubex --top 9");
    assert_eq!((&find(&flat, "region", "tree")["time"], sum(&flat, "time")), (&8.into(), 8.0));
    assert_eq!(find(&rows(&folder, "cube dump cut.cubex"), "region", "tree")["estimate"], true);

    let Some(folder) = cases(&["hybrid/solver.cubex"]) else { return };
    folder.run("cube cut solver.cubex --root timestep").success();
    let flat = rows(&folder, "cube stat cut.cubex --top 99");
    assert_near(find(&flat, "region", "void tied_work()")["time"].as_f64(), 0.8, 0.05);
}

#[test]
fn what_was_not_computed_has_no_value_and_the_imbalance_is_computed() {
    let folder = measured();
    folder.run("cube remap hybrid.cubex").success();
    let totals = ["time", "execution", "omp_idle_threads", "imbalance"];
    // Each of 4 threads is 0.5 s from the mean in each of 4 iterations.
    assert_eq!(
        totals.map(|name| total(&folder, "remap.cubex", name)),
        [Some(56.0), Some(56.0), None, Some(8.0)]
    );
    folder.run("cube remap hybrid.cubex --scalasca --store -o idle").success();
    assert_eq!(total(&folder, "idle.cubex", "omp_idle_threads"), Some(20.0));
    let kinds = rows(&folder, "cube info idle.cubex --list metrics");
    assert_eq!(find(&kinds, "metric", "comp")["kind"], "inclusive");
    assert_eq!(find(&kinds, "metric", "mpi_share")["kind"], "postderived");
    folder.run("cube diff idle.cubex remap.cubex").success();
    assert_eq!(total(&folder, "diff.cubex", "omp_idle_threads"), None);
    // CubeLib's remapper leaves zeros, and no mark.
    folder.run("cube_remap2 -o old hybrid.cubex").success();
    assert_eq!(total(&folder, "old.cubex", "imbalance"), None);
    assert_eq!(total(&folder, "old.cubex --as-stored", "imbalance"), Some(0.0));
    for store in ["", "-d"] {
        folder.run(&format!("cube_remap2 -s {store} -o old hybrid.cubex")).success();
        let cells = rows(&folder, "cube dump old.cubex -m time,execution,omp_idle_threads -l all");
        for (metric, total) in [("time", 76.0), ("execution", 56.0), ("omp_idle_threads", 20.0)] {
            assert!(column(&cells, metric).iter().all(|&cell| cell >= 0.0), "{metric} {store}");
            assert_eq!(sum(&cells, metric), total, "{metric} {store}");
        }
    }
    let to_cube3 = folder.run("cube convert idle.cubex -o idle.cube");
    assert!(to_cube3.stderr.contains("leaves out mpi_share"), "{to_cube3:?}");
    assert_eq!(total(&folder, "idle.cube", "comp"), Some(44.0));

    let Some(folder) = cases(&["hybrid/solver.cubex"]) else { return };
    folder.run("cube remap solver.cubex").success();
    assert_eq!(total(&folder, "remap.cubex", "omp_idle_threads"), None);
    assert_near(total(&folder, "remap.cubex", "imbalance"), 0.8, 0.1);
    folder.run("cube remap solver.cubex --scalasca").success();
    let cells = rows(&folder, "cube dump remap.cubex -m time,omp_idle_threads,imbalance -l all");
    for metric in ["time", "omp_idle_threads", "imbalance"] {
        assert!(column(&cells, metric).iter().all(|&cell| cell > -1e-12), "{metric}");
    }
    assert_near(sum(&cells, "imbalance"), 0.8, 0.1);
}

/// Overload, its single participant, underload, its non-participation and its singularity.
fn imbalance_parts(run: &Measurement) -> [Option<f64>; 5] {
    let folder = Folder::new();
    run.write(&folder.join("run.cubex"));
    let spec = concat!(env!("CARGO_MANIFEST_DIR"), "/../cube-analysis/src/remap/built_in.spec");
    folder.run(&format!("cube remap run.cubex --spec {spec}")).success();
    ["above", "above_single", "below", "below_bypass", "below_singularity"]
        .map(|part| total(&folder, "remap.cubex", &format!("imbalance_{part}")))
}

#[test]
fn the_remapped_imbalance_compares_posix_threads_with_each_other() {
    let mut run = Measurement::new(2, 2);
    (0..2).for_each(|rank| run.visit("main > setup", 2 * rank, 1, 5.0));
    for (thread, seconds) in [2.0, 2.0, 2.0, 6.0].into_iter().enumerate() {
        run.visit("main > count", thread, 1, seconds);
    }
    run.visit("main > pthread_join", 0, 1, 0.0);
    assert_eq!(imbalance_parts(&run), [3.0, 0.0, 3.0, 0.0, 0.0].map(Some));
}

#[test]
fn the_remapped_imbalance_knows_a_single_rank_beside_openmp() {
    let mut run = Measurement::new(4, 2);
    run.visit("main > setup", 0, 1, 8.0);
    for thread in 0..8 {
        run.visit("main > !$omp parallel @a.c:1", thread, 1, 2.0);
    }
    assert_eq!(imbalance_parts(&run), [Some(6.0); 5]);
}

#[test]
fn statistics_run_over_those_who_could_have_been_there() {
    let folder = measured();
    let describe = |line: &str| {
        let row = &rows(&folder, &format!("cube stat {line} --spread"))[0];
        ["over", "count", "min", "median", "max", "max_rank", "max_thread"]
            .map(|key| row[key].to_string())
            .join(" ")
    };
    assert_eq!(describe("hybrid.cubex -r read_input"), "\"processes\" 2 1 1 1 0 null");
    assert_eq!(describe("hybrid.cubex -r read_input -m min_time"), "\"processes\" 2 1 1 1 0 null");
    assert_eq!(describe("hybrid.cubex -r read_input -m max_time"), "\"processes\" 2 1 1 1 0 null");
    assert_eq!(describe("hybrid.cubex -r main"), "\"processes\" 2 18 19 20 0 null");
    assert_eq!(
        describe("hybrid.cubex -r main -m cycles"),
        "\"processes\" 2 27000 28000 29000 1 null"
    );
    assert_eq!(describe("hybrid.cubex -r '!$omp for*'"), "\"threads\" 4 1 1.5 2 1 0");
    assert_eq!(describe("offload.cubex -r saxpy_kernel"), "\"streams\" 1 8 8 8 0 0");
    let worst = &rows(&folder, "cube imbalance hybrid.cubex")[0];
    assert_eq!(
        (&worst["region"], &worst["lost"], &worst["max_rank"]),
        (&"!$omp for @a.c:21".into(), &2.into(), &1.into())
    );
    // No visits in a difference are as many as in the other run.
    folder.run("cube scale hybrid.cubex --factor 3 -m max_time -o slow").success();
    folder.run("cube diff slow.cubex hybrid.cubex").success();
    assert_eq!(rows(&folder, "cube dump diff.cubex -m max_time -r read_input")[0]["max_time"], 2);

    let Some(folder) = cases(&["hybrid/solver.cubex"]) else { return };
    for row in
        rows(&folder, "cube stat solver.cubex -r 'void read_input()' --spread -m time,min_time")
    {
        assert_eq!(row["count"], 4);
        ["min", "median", "max"].iter().for_each(|key| assert_near(row[key].as_f64(), 0.1, 0.005));
    }
}

#[test]
fn start_up_is_apart_and_the_factors_multiply() {
    let folder = measured();
    folder.run("cube remap hybrid.cubex --scalasca").success();
    for report in ["hybrid.cubex", "remap.cubex"] {
        let keys = ["runtime", "startup", "parallel", "load_balance", "communication", "thread"];
        let expected = [15.0, 5.0, 11.0 / 15.0, 13.0 / 15.0, 1.0, 11.0 / 13.0];
        keys.iter()
            .zip(expected)
            .for_each(|(key, it)| assert_near(figure(&folder, report, key), it, 1e-12));
    }
    let figures = ["parallel", "offload", "communication", "load_balance"];
    assert_eq!(
        figures.map(|key| figure(&folder, "offload.cubex", key)),
        [Some(0.1), Some(0.1), None, None]
    );

    let mut run = Measurement::new(2, 1);
    for rank in 0..2 {
        run.visit("main", rank, 1, 1.0);
        run.visit("main > !$omp target @a.c:3", rank, 1, 5.0);
        run.visit("main > fftw_execute", rank, 1, 3.0);
        run.visit("main > MPI_Barrier", rank, 1, 1.0);
    }
    run.write(&folder.join("target.cubex"));
    let figures = ["parallel", "communication", "offload", "library"];
    assert_eq!(
        figures.map(|key| figure(&folder, "target.cubex", key)),
        [0.1, 0.9, 4.0 / 9.0, 0.25].map(Some)
    );

    let files = ["hybrid/solver.cubex", "hybrid/offload.cubex", "hybrid/offload-remapped.cubex"];
    let Some(folder) = cases(&files) else { return };
    assert_near(figure(&folder, "solver.cubex -r timestep", "communication"), 0.767, 1e-3);
    assert_near(figure(&folder, "solver.cubex", "communication"), 0.79, 0.01);
    assert_near(figure(&folder, "solver.cubex", "startup"), 0.5, 0.01);
    assert_near(figure(&folder, "offload.cubex", "parallel"), 0.1, 1e-9);
    assert_near(figure(&folder, "offload-remapped.cubex", "parallel"), 0.1, 1e-9);
    folder.link_corpus("scorep80dev-cuda-params.cubex", "cuda.cubex");
    assert_eq!(figure(&folder, "cuda.cubex", "communication"), None);
    assert_eq!(figure(&folder, "cuda.cubex", "offload"), figure(&folder, "cuda.cubex", "parallel"));
}

#[test]
fn names_are_demangled_and_have_their_parameters() {
    let folder = measured();
    let tree = rows(&folder, "cube calltree hybrid.cubex --fold-iterations --paths");
    assert_eq!(find(&tree, "path", "program/main/timestep/smooth (level=2)")["time"], 4);
    assert_eq!(find(&tree, "path", "program/main/read_input()")["estimate"], false);
    assert_eq!(find(&tree, "path", "program/main/timestep/MPI_Allreduce")["estimate"], false);
    let found = folder.run("cube stat hybrid.cubex -r relax");
    assert!(
        found.stderr.contains(&format!("'relax' stands for '{}'", programs::RELAX)),
        "{found:?}"
    );
    assert!(found.stdout.contains(" ~\n") && found.stdout.contains("\n~ An estimate"), "{found:?}");
    folder.run("cube_cut -r relax hybrid.cubex").fails(1, "there is no region 'relax'");

    let Some(folder) = cases(&["hybrid/solver.cubex"]) else { return };
    let tree = folder.run("cube calltree solver.cubex").success();
    assert!(
        tree.contains("void smooth(int) (level=1)") && tree.contains("void smooth(int) (level=2)")
    );
    assert!(
        folder.run("cube stat solver.cubex -r relax").success().contains("T relax(const Grid<T>&)")
    );
}

#[test]
fn callers_go_through_tasks_and_count_a_recursion_once() {
    let lines = rows(&measured(), "cube callers hybrid.cubex -r tree --depth 2");
    let describe = |row: &Value| {
        format!("{} {} {}", row["relation"], row["time"], row["region"]).replace('"', "")
    };
    assert_eq!(
        lines.iter().map(describe).collect::<Vec<_>>(),
        [
            "inclusive 12 tree",
            "exclusive 12 tree",
            "caller 12 !$omp task @a.c:5",
            "caller 8 !$omp implicit barrier @a.c:31",
            "caller 4 !$omp taskwait @a.c:41",
            "callee 6 tree",
        ]
    );
}

#[test]
fn the_runs_of_a_series_are_never_added_up() {
    let folder = measured();
    folder.run("cube scale hybrid.cubex --factor 2 -m time -o slow").success();
    folder.run("cube series hybrid.cubex slow.cubex").success();
    for (line, key) in
        [("stat series.cubex --top 1", "time"), ("dump series.cubex -m time -c roots -i", "time")]
    {
        let totals = column(&rows(&folder, &format!("cube {line}")), key);
        assert_eq!((totals.len(), totals[1] / totals[0]), (2, 2.0), "{line}");
    }
    for command in ["stat", "stat -s", "regioninfo", "nodeview -s", "imbalance", "callers -r tree"]
    {
        let table = folder.run(&format!("cube {command} series.cubex")).success();
        assert!(table.contains("hybrid") && table.contains("slow"), "{table}");
    }
    let root = &rows(&folder, "cube calltree series.cubex")[0];
    assert_eq!([&root["time@1"], &root["time@2"]], [56, 112]);
    let totals = rows(&folder, "cube info series.cubex --totals --list metrics");
    assert_eq!(find(&totals, "metric", "time")["total@2"], 112);
    let figures = rows(&folder, "cube pop series.cubex");
    let runtimes: Vec<_> =
        figures.iter().filter(|row| row["metric"] == "runtime").cloned().collect();
    assert_eq!(column(&runtimes, "value"), [15.0, 30.0]);
    let table = folder.run("cube export series.cubex --flat -m time").success();
    assert_eq!(table.lines().filter(|line| line.contains(",tree,")).count(), 2, "{table}");
    folder.run("cube score series.cubex").fails(1, "it is a series of 2 runs");
}

#[test]
fn a_column_has_one_notation_and_its_unit() {
    let folder = Folder::new();
    folder.write_flat("flat.cubex", &[("long", 1234.5), ("short", 0.000_052), ("none", 0.0)]);
    assert_eq!(
        folder.run("cube calltree flat.cubex").success(),
        "      time  percent  region\n1234.50000    100.0  long\n   0.00005      0.0  short\n   0            0.0  none\n"
    );
    let headings = folder.run("cube calltree sample.cubex sample.cubex").success();
    assert!(
        headings.starts_with("sample: time [s]  percent  sample: time [s]_  time_difference [s]"),
        "{headings}"
    );
}
