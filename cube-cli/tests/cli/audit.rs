//! `cube audit` on runs whose fault and gain are known beforehand.

use cube_testkit::Measurement;
use cube_testkit::otf2::mpi::Simulation;
use serde_json::{Value, json};

use crate::common::Folder;

/// Four ranks, each of which gets its visits from `plant`.
fn audit(threads: usize, plant: impl Fn(&mut Measurement, usize)) -> Value {
    let mut run = Measurement::new(4, threads);
    (0..4).for_each(|rank| plant(&mut run, rank));
    let folder = Folder::new();
    run.write(&folder.join("run.cubex"));
    folder.run("cube audit run.cubex --format json").json()
}

/// Each as its kind, the end of its path, its ranks and its gain.
fn findings(result: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let call = it["path"].as_str().unwrap().rsplit('/').next().unwrap();
        let seconds = it["seconds"].as_f64().unwrap();
        format!("{} {call} {} {seconds:.2}", it["kind"].as_str().unwrap(), it["ranks"])
    };
    result["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn waiting_is_charged_to_the_function_that_one_rank_has_more_of() {
    let result = audit(1, |run, rank| {
        let extra = if rank == 2 { 4.0 } else { 0.0 };
        run.visit("main > MPI_Init", rank, 1, 9.0);
        run.visit("main > step", rank, 10, 0.0);
        run.visit("main > step > physics > forces", rank, 10, 4.0 + extra);
        run.visit("main > step > physics > update", rank, 10, 2.0);
        run.visit("main > step > MPI_Allreduce", rank, 10, 4.0 - extra);
    });
    assert_eq!(findings(&result), ["imbalance forces [2] 3.00"]);
    assert_eq!(result["runtime"], 10);
    let split = json!({"startup": 9, "computation": 7, "mpi": 3, "openmp": 0, "io": 0, "offload": 0, "idle": 0});
    assert_eq!(result["split"], split);
    assert_eq!(result["main_loop"]["path"], "program/main/step");
    assert_eq!(result["main_loop"]["efficiencies"]["load_balance"], 0.7);
}

#[test]
fn ranks_with_different_work_of_one_length_lose_nothing() {
    let result = audit(1, |run, rank| {
        run.visit(if rank < 2 { "main > ocean" } else { "main > air" }, rank, 10, 10.0);
        run.visit("main > MPI_Barrier", rank, 10, 0.01);
    });
    assert_eq!(findings(&result), ["hot_spot ocean [0,1] 2.50", "hot_spot air [2,3] 2.50"]);
}

#[test]
fn a_sound_run_has_no_finding() {
    let result = audit(1, |run, rank| {
        (0..10)
            .for_each(|at| run.visit(&format!("main > f{at}"), rank, 5, 1.0 + 0.001 * rank as f64));
        run.visit("main > MPI_Barrier", rank, 5, 0.1 - 0.01 * rank as f64);
    });
    assert_eq!(result["findings"], json!([]));
}

#[test]
fn work_on_one_thread_of_one_rank_is_one_serial_part() {
    let result = audit(2, |run, rank| {
        run.visit(if rank == 0 { "main > setup" } else { "main > MPI_Bcast" }, 2 * rank, 1, 8.0);
        (0..2).for_each(|at| run.visit("main > !$omp parallel @a.c:1", 2 * rank + at, 1, 2.0));
    });
    assert_eq!(findings(&result), ["serial setup [0] 7.00"]);
}

#[test]
fn threads_are_judged_by_their_work_and_then_by_what_they_wait_for() {
    let result = audit(2, |run, rank| {
        for (thread, work) in [(2 * rank, 2.0), (2 * rank + 1, 6.0)] {
            let region = "main > !$omp parallel @a.c:1";
            run.visit(&format!("{region} > !$omp for @a.c:2"), thread, 1, work);
            run.visit(&format!("{region} > !$omp implicit barrier @a.c:5"), thread, 1, 6.0 - work);
            run.visit(&format!("{region} > !$omp critical @a.c:7"), thread, 1, 1.0);
        }
    });
    let expected = [
        "imbalance !$omp for @a.c:2 [0,1,2,3] 2.00",
        "waiting !$omp critical @a.c:7 [0,1,2,3] 1.00",
    ];
    assert_eq!(findings(&result), expected);
}

#[test]
fn waiting_for_a_rank_that_writes_files_is_charged_to_the_files() {
    let result = audit(1, |run, rank| {
        run.visit("main > solve", rank, 10, 6.0);
        let call =
            if rank == 1 { "main > checkpoint > MPI_File_write" } else { "main > MPI_Barrier" };
        run.visit(call, rank, 10, 4.0);
    });
    assert_eq!(findings(&result), ["io checkpoint [1] 4.00"]);
}

#[test]
fn many_short_calls_need_a_filter() {
    let result = audit(1, |run, rank| {
        run.visit("main > solve", rank, 1, 2.0);
        run.visit("main > solve > at", rank, 20_000_000, 1.0);
    });
    assert_eq!(findings(&result), ["filter at [0,1,2,3] 1.70"]);
}

#[test]
fn a_trace_names_the_work_that_ranks_take_turns_in() {
    let mut run = Simulation::new(4);
    for step in 0..8 {
        run.work(step % 4, 1, 100);
        (0..4).for_each(|rank| run.work(rank, 2, 100));
        run.collective("MPI_Barrier", 0);
    }
    run.finish();
    let folder = Folder::new();
    std::fs::create_dir(folder.join("run")).unwrap();
    run.archive
        .files()
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let result = folder.run("cube audit run.otf2 --format json").json();
    assert_eq!(findings(&result), ["waiting a [0,1,2,3] 600.00"]);

    folder.run("cube trace profile run.otf2 -o profile").success();
    let text = folder.run("cube audit profile.cubex").success();
    assert!(
        text.contains("1. Waiting on all ranks: about 608 s") && text.contains("Record a trace"),
        "{text}"
    );
}

#[test]
fn the_hybrid_solver_loses_by_pack_on_rank_0_and_by_relax_on_rank_3() {
    for input in ["hybrid/solver.cubex", "hybrid/trace"] {
        let Some(path) = cube_testkit::case(input) else { return };
        let result =
            Folder::new().run(&format!("cube audit {} --format json", path.display())).json();
        for (at, (function, rank, line, gain)) in
            [("pack", 0, 27, 0.175), ("relax", 3, 16, 0.12)].into_iter().enumerate()
        {
            let finding = &result["findings"][at];
            assert!(finding["path"].as_str().unwrap().contains(function), "{finding}");
            assert_eq!(
                (&finding["ranks"], &finding["source"]["line"]),
                (&json!([rank]), &json!(line))
            );
            assert!((finding["seconds"].as_f64().unwrap() - gain).abs() < 0.1 * gain, "{finding}");
        }
    }
}

#[test]
fn every_real_report_gets_an_audit_or_a_reason() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let (folder, mut audited) = (Folder::new(), 0);
    for entry in corpus.join("reports").read_dir().unwrap() {
        let run =
            folder.run(&format!("cube audit {} --format json", entry.unwrap().path().display()));
        if run.status != Some(0) {
            let reasons = ["no metric 'time'", "TAU_ATOMIC values", "AppleDouble"];
            assert!(reasons.iter().any(|reason| run.stderr.contains(reason)), "{run:?}");
            continue;
        }
        let result = run.json();
        let runtime = result["runtime"].as_f64().unwrap();
        let parts = ["computation", "mpi", "openmp", "io", "offload", "idle"];
        let sum: f64 = parts.map(|part| result["split"][part].as_f64().unwrap()).iter().sum();
        let gains: Vec<_> = result["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["seconds"].as_f64().unwrap())
            .collect();
        assert!((sum - runtime).abs() <= 1e-9 * runtime, "{result}");
        assert!(gains.len() <= 5 && gains.is_sorted_by(|a, b| a >= b), "{result}");
        assert!(gains.iter().all(|&gain| gain > 0.0 && gain < runtime), "{result}");
        audited += 1;
    }
    assert!(audited > 30);
}

#[test]
fn markup_in_a_name_stays_text_in_each_form() {
    let folder = Folder::new();
    folder.write_flat("<i>.cubex", &[("<script>`|[a](b)\n@you", 3.0), ("", 1.0)]);
    folder.run("cube audit <i>.cubex -o page.html").success();
    let page = std::fs::read_to_string(folder.join("page.html")).unwrap();
    assert!(page.contains("<code>&lt;script&gt;") && page.contains("<svg") && page.len() < 10_000);
    assert!(!page.contains("<script") && !page.contains("<i>") && !page.contains("http"));
    let markdown = folder.run("cube audit <i>.cubex --format markdown").success();
    assert!(markdown.contains("- `<script>'|[a](b)\\n@you`"), "{markdown}");
}

#[test]
fn what_cannot_be_audited_is_refused_and_no_report_is_replaced() {
    let folder = Folder::new();
    folder.run("cube diff sample.cubex sample.cubex -o diff").success();
    folder.run("cube audit diff.cubex").fails(1, "it is a difference");
    folder.run("cube audit sample.cubex -o sample.cubex --format json").fails(1, "would replace");
    folder.run("cube audit sample.cubex -o audit.pdf").fails(2, "none of .html");
}

#[test]
fn posix_threads_are_compared_in_the_functions_that_they_share() {
    let result = audit(3, |run, rank| {
        run.visit("main > pthread_join", 3 * rank, 2, 6.0);
        run.visit("worker > count", 3 * rank + 1, 1, 6.0);
        run.visit("worker > count", 3 * rank + 2, 1, 2.0);
    });
    assert_eq!(findings(&result), ["imbalance count [0,1,2,3] 2.00"]);

    let result = audit(2, |run, rank| {
        run.visit("main > solve", 2 * rank, 1, 6.0);
        run.visit("logger > pthread_cond_wait", 2 * rank + 1, 1, 5.0);
        run.visit("logger > format", 2 * rank + 1, 1, 1.0);
    });
    assert!(findings(&result).iter().all(|it| it.starts_with("hot_spot")), "{result}");
}

/// A plain report of so many threads is read in slices, and a compressed one as a whole.
#[test]
fn a_run_of_35000_threads_has_its_planted_faults() {
    let (ranks, threads) = (1000, 35);
    let mut run = Measurement::new(ranks, threads);
    for rank in 0..ranks {
        let master = rank * threads;
        let extra = if [234, 998].contains(&rank) { 4.0 } else { 0.0 };
        run.visit("main > step", master, 10, 0.0);
        run.visit("main > step > pack", master, 10, extra);
        run.visit("main > step > MPI_Allreduce", master, 10, 4.0 - extra);
        for thread in 0..threads {
            let region = "main > step > !$omp parallel @a.c:1";
            let work = if thread == 34 { 6.0 } else { 2.5 };
            run.visit(&format!("{region} > !$omp for @a.c:2"), master + thread, 10, work);
            run.visit(
                &format!("{region} > !$omp implicit barrier @a.c:5"),
                master + thread,
                10,
                6.0 - work,
            );
        }
    }
    let stream = run.add_stream();
    run.visit("KERNELS > a_kernel", stream, 1, 50.0);
    let folder = Folder::new();
    run.write(&folder.join("run.cubex"));

    for name in ["plain", "compress"] {
        folder.run(&format!("cube convert run.cubex --{name} -o {name}.cubex")).success();
        let result = folder.run(&format!("cube audit {name}.cubex --format json")).json();
        let found = findings(&result);
        assert_eq!(found[0], "imbalance pack [234,998] 3.99");
        assert!(found[1].starts_with("imbalance !$omp for") && found[1].ends_with("999] 3.40"));
        assert_eq!((&result["runtime"], &result["threads"]), (&json!(10), &json!(35_000)));
        assert_eq!(result["main_loop"]["path"], "program/main/step");
        let computation = result["split"]["computation"].as_f64().unwrap();
        assert!((computation - (2.6 + 8.0 / 35_000.0)).abs() < 1e-12, "{computation}");
    }
}

#[test]
fn a_main_thread_that_joins_waves_of_workers_is_no_idle_thread() {
    let result = audit(9, |run, rank| {
        run.visit("main > setup", 9 * rank, 1, 4.0);
        run.visit("main > pthread_join", 9 * rank, 8, 6.0);
        for worker in 1..9 {
            run.visit("worker > work", 9 * rank + worker, 1, 2.0);
            run.visit("worker > pthread_mutex_lock", 9 * rank + worker, 1, 1.0);
        }
    });
    let expected = ["serial setup [0,1,2,3] 3.00", "waiting pthread_mutex_lock [0,1,2,3] 2.00"];
    assert_eq!(findings(&result), expected);
    assert_eq!(result["threads"], 16);
    assert_eq!(result["efficiencies"]["parallel"], 0.5);
}

#[test]
fn work_off_the_critical_path_gains_nothing_and_a_damaged_trace_gives_way_to_the_profile() {
    let mut run = Simulation::new(3);
    run.work(0, 1, 1000);
    run.work(1, 2, 600);
    run.message(1, 2, false);
    run.finish();
    let folder = Folder::new();
    run.archive.write(folder.path());
    let result = folder.run("cube audit run.otf2 --format json").json();
    assert!(findings(&result).iter().all(|it| it.split(' ').nth(1) != Some("b")), "{result}");

    folder.run("cube trace profile run.otf2 -o profile").success();
    std::fs::rename(folder.join("run.otf2"), folder.join("traces.otf2")).unwrap();
    std::fs::rename(folder.join("run.def"), folder.join("traces.def")).unwrap();
    std::fs::rename(folder.join("run"), folder.join("traces")).unwrap();
    std::fs::remove_file(folder.join("traces/0.evt")).unwrap();
    let audit = folder.run("cube audit . --format json").fails(0, "the profile stands in");
    assert_eq!(audit.json()["runtime"], 1000);
}
