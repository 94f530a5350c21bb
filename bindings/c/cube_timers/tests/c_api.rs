//! C and Fortran programs, built against the installation.

use std::process::Command;

use cube_testkit::{installation, lacks_tool, original, repository};
use cuber::{Calls, Entity, Flavour, Report};

const SHELL: &str = r#"
    PATH=$PREFIX/bin:$PATH; export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    PROGRAMS=$CRATE/tests/programs; LIBRARY=$(pkg-config --cflags --libs cube_timers)
    c() { ${CC:-cc} -std=c11 -Wall -Wextra -Wpedantic -Werror -pthread -o client "$@" $LIBRARY; }
    fortran() {
        module=$(pkg-config --variable=fortran_source cube_timers)
        gfortran -std=f2018 -Wall -Wextra -Werror -o client "$module" "$@" $LIBRARY
    }
    checked() { valgrind -q --leak-check=full --errors-for-leak-kinds=definite \
        --show-leak-kinds=definite --error-exitcode=99 ./client; }
"#;

/// A folder in which a script has run.
struct Run {
    folder: tempfile::TempDir,
    output: String,
}

impl Run {
    fn of(script: &str) -> Option<Self> {
        let mut run = Self { folder: tempfile::tempdir().unwrap(), output: String::new() };
        run.output = run.then(script)?;
        Some(run)
    }

    fn then(&self, script: &str) -> Option<String> {
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("{SHELL}{script}")]).current_dir(&self.folder);
        shell.env("PREFIX", installation()?).env("CRATE", env!("CARGO_MANIFEST_DIR"));
        let output =
            shell.env_remove("LD_LIBRARY_PATH").env_remove("CUBE_TIMERS").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Some(String::from_utf8(output.stdout).unwrap())
    }

    fn report(&self, name: &str) -> Report {
        Report::open(self.folder.path().join(name)).unwrap()
    }
}

/// A line for each call path below the root: the name, and the exclusive value on each location.
fn rows(report: &Report, metric: &str) -> String {
    let (definitions, metric) = (report.definitions(), report.find_metric(metric).unwrap());
    let line = |cnode| {
        let row = report.row(metric, Calls::Path(cnode, Flavour::Exclusive)).unwrap().to_f64();
        let numbers: String = row.iter().map(|value| format!(" {value}")).collect();
        format!("{}{numbers}\n", definitions.cnode_name(cnode))
    };
    definitions.call_tree().preorder().skip(1).map(line).collect()
}

#[test]
fn the_manuals_examples_run_however_they_are_linked() {
    let manual = std::fs::read_to_string(repository().join("docs/guides/timers.md")).unwrap();
    assert!(manual.contains(include_str!("../examples/solver.c")));
    assert!(manual.contains(include_str!("../examples/solver.f90")));
    let script = r#"
        run() { "$1" | cut -d' ' -f1-4; mv solver.cubex $((count += 1)).cubex; }; count=0
        c "$CRATE"/examples/solver.c; run ./client
        c++ -Wall -Wpedantic -Werror -x c++ "$CRATE"/examples/solver.c $LIBRARY; run ./a.out
        fortran "$CRATE"/examples/solver.f90; run ./client
        cmake -S "$PROGRAMS" -B build -DCMAKE_PREFIX_PATH="$PREFIX" >&2; cmake --build build >&2
        run build/in_c; run build/in_fortran
        c -DCUBE_TIMERS_OFF "$CRATE"/examples/solver.c; ./client | cut -d' ' -f1-2; rm solver.cubex
        LIBRARY=$(pkg-config --static --cflags --libs cube_timers)
        c -static "$CRATE"/examples/solver.c; run ./client"#;
    let Some(run) = Run::of(script) else { return };
    let line = "10 steps gave 120.9\n";
    assert_eq!(run.output, format!("{}0 steps\n{line}", line.repeat(5)));
    for count in 1..=6 {
        assert_eq!(rows(&run.report(&format!("{count}.cubex")), "visits"), "main 1\nsolve 10\n");
    }
}

#[test]
fn every_c_call_answers_and_refuses() {
    let Some(run) = Run::of(r#"c "$PROGRAMS"/calls.c; checked"#) else { return };
    assert_eq!(run.output, "1 18 36 54 ");
    let report = run.report("report.cubex");
    let times = "main 4 0\nsolve 3 0\niteration=3 0 0\nsolve 0 0\nstep 60 0\ncheckpoint 8 0\n\
        worker 0 4\nTIMERS 0 0\nio (timer) 0 0\n";
    assert!(rows(&report, "timer_time").ends_with("\nio (timer) 1 0\n"));
    assert_eq!(rows(&report, "time"), times);
    assert!(report.find_metric("denied").is_err());
    let note = |key| report.definitions().attribute(Entity::Report, key);
    assert_eq!(note("case"), Some("calls"));
    assert_eq!(note("Rank 0 misuse already_running"), Some("1, first in 'io'"));
    assert_eq!(note("Rank 0 misuse bad_argument"), Some("5"));
    assert_eq!(note("Rank 0 misuse not_running"), Some("1"));
}

#[test]
fn every_fortran_call_answers() {
    let Some(run) = Run::of(r#"fortran "$PROGRAMS"/calls.f90; checked"#) else { return };
    let expected = "1 18 36 54 512.0\n120.0 1 it is not running on this thread\n\
        Results from timer \"evolve\":\n\tgettimeofday: 3.000 secs\n";
    assert_eq!(run.output, expected);
    let times = "step 120\ncheckpoint 16\nTIMERS 0\nall (timer) 0\nevolve (timer) 0\n";
    assert!(rows(&run.report("report.cubex"), "timer_time").ends_with("\nevolve (timer) 3\n"));
    assert_eq!(rows(&run.report("report.cubex"), "time"), times);
}

#[test]
fn cactus_calls_work_and_their_clocks_reach_the_report() {
    let Some(run) = Run::of(r#"c "$PROGRAMS"/cactus.c; checked"#) else { return };
    let expected = "Results from timer \"evolve\":\n\tgettimeofday: 3.000 secs\n\
        Results from timer \"evolve\":\n\tmessages sent: 7 occ\n\
        Results from timer \"UNNAMED TIMER 1\":\n\tmessages sent: 0 occ\n";
    assert_eq!(run.output, expected);
    let report = run.report("report.cubex");
    let timers = |value| format!("TIMERS 0\nevolve (timer) {value}\nUNNAMED TIMER 1 (timer) 0\n");
    assert_eq!(rows(&report, "timer_time"), timers(3));
    assert_eq!(rows(&report, "cctk_messages_sent"), timers(7));
}

#[test]
fn the_child_of_a_fork_starts_anew_and_leaves_the_parents_files_alone() {
    let script = r#"c "$PROGRAMS"/forks.c; timeout 120 ./client; pj_dump -q trace.paje
        ! grep -m1 child trace.paje"#;
    let Some(run) = Run::of(script) else { return };
    assert_eq!(run.output, "");
    assert_eq!(rows(&run.report("child.cubex"), "time"), "main 0\nchild 2\n");
    assert_eq!(rows(&run.report("report.cubex"), "time"), "main 0 0\nbefore 1 0\nother 0 0\n");
}

#[test]
fn a_killed_program_leaves_its_last_reports_whole() {
    let Some(run) = Run::of(r#"c "$PROGRAMS"/endless.c"#) else { return };
    // The period is so short that the program is nearly always amid a report.
    for delay in ["0", "0.013", "0.05", "0.11"] {
        run.then(&format!(
            "rm -f last.*
             CUBE_TIMERS=clocks=manual,every=0.001,report=last.cubex,report=last.json \
             timeout -s KILL 60 ./client & waiter=$!
             until [ -e last.json ]; do kill -0 $waiter; sleep 0.01; done
             sleep {delay}; kill -KILL -$waiter; wait $waiter || true
             if cube sanity last.cubex >sanity 2>&1; then exit 1; fi; grep -qi partial sanity"
        ));
        let saved = cube_timers::Snapshot::open(run.folder.path().join("last.json")).unwrap();
        assert!(saved.region("main").time() >= saved.region("step").time());
        run.report("last.cubex").check_layout().unwrap();
    }
}

#[test]
fn a_killed_run_does_not_pass_for_a_faster_one() {
    let script = r#"c "$PROGRAMS"/processes.c
        CUBE_TIMERS=clocks=manual,report=whole.cubex ./client steps 100
        CUBE_TIMERS=clocks=manual,report=killed.cubex,every=0.01 ./client hang 50 & client=$!
        until [ -e killed.cubex ]; do kill -0 $client; sleep 0.01; done; kill -KILL $client
        cube cmp whole.cubex whole.cubex -t 5% >&2
        cube cmp killed.cubex whole.cubex -t 5% 2>&1 || echo failed"#;
    let Some(run) = Run::of(script) else { return };
    assert!(run.output.contains("partial") && run.output.ends_with("failed\n"), "{}", run.output);
}

#[test]
fn processes_without_a_launcher_merge_whole() {
    let script = r#"c "$PROGRAMS"/processes.c
        for steps in 10 10 10 10; do CUBE_TIMERS=clocks=manual,report=run.%p.cubex ./client steps $steps; done
        cube merge run.*.cubex -o all; cube merge all.cubex run.*.cubex -o again
        cube mean run.*.cubex -o mean"#;
    let Some(run) = Run::of(script) else { return };
    for merged in ["all.cubex", "again.cubex"].map(|name| run.report(name)) {
        assert_eq!(rows(&merged, "visits"), "main 1 1 1 1\nstep 10 10 10 10\n");
        let names = merged.definitions().groups().map(|id| merged.definitions().group(id).name);
        assert!(names.eq(["Rank 0", "Rank 0 (2)", "Rank 0 (3)", "Rank 0 (4)"]));
    }
    assert_eq!(rows(&run.report("mean.cubex"), "visits"), "main 1\nstep 10\n");
}

#[test]
fn a_program_that_inherits_the_settings_gets_files_of_its_own() {
    let script = r#"c "$PROGRAMS"/processes.c; export CUBE_TIMERS=clocks=manual,trace=p.paje,report=p.cubex
        ./client steps 1; ./client parent 5000 2>said
        grep -c "it is another process's, so this one writes" said
        mv p.*.cubex child.cubex; for trace in p.paje p.*.paje; do pj_dump $trace | grep -c step; done"#;
    let Some(run) = Run::of(script) else { return };
    assert_eq!(run.output, "2\n10000\n3\n");
    assert_eq!(rows(&run.report("p.cubex"), "visits"), "main 1\nstep 10000\n");
    assert_eq!(rows(&run.report("child.cubex"), "visits"), "main 1\nstep 3\n");
}

#[test]
fn ranks_and_children_that_write_one_name_all_keep_their_reports() {
    let script = r#"c "$PROGRAMS"/processes.c
        export CUBE_TIMERS=clocks=manual
        for rank in 0 1 2 3; do PMI_RANK=$rank PMI_SIZE=4 ./client write $((rank + 1)); done
        cube merge w.*.cubex -o ranks; rm w.*
        ./client fork 2; cube merge w.cubex w.*.cubex -o family"#;
    let Some(run) = Run::of(script) else { return };
    assert_eq!(rows(&run.report("ranks.cubex"), "visits"), "main 1 1 1 1\nstep 1 2 3 4\n");
    assert_eq!(rows(&run.report("family.cubex"), "visits"), "main 1 1 1 1\nstep 2 2 2 2\n");
}

#[test]
fn a_trace_to_a_descriptor_leaves_the_jobs_log_whole() {
    let script = r#"c "$PROGRAMS"/processes.c; export PMI_RANK=1 PMI_SIZE=2
        { echo before; CUBE_TIMERS=clocks=manual,trace=/dev/stdout ./client steps 1; echo after; } >log
        sed -n '1,2p;$p' log"#;
    let Some(run) = Run::of(script) else { return };
    assert_eq!(run.output, "before\n%EventDef PajeDefineContainerType 0\nafter\n");
}

#[test]
fn the_case_of_overlapping_timers_totals_its_run_time() {
    let Some(source) = cube_testkit::case("timers/overlap.c") else { return };
    // On the manual clock, each sleep takes exactly as long as it asks for.
    let script = format!(
        r#"sed 's|usleep(|cube_timers_advance(1e-6 * |' '{}' >overlap.c; c -w overlap.c
        CUBE_TIMERS=clocks=manual,report=report.cubex ./client with-timers"#,
        source.display()
    );
    let Some(run) = Run::of(&script) else { return };
    let report = run.report("report.cubex");
    let lines = "main 0\nsolve 0.3\nio 0.1\nTIMERS 0\ntotal (timer) 0\nio (timer) 0\n";
    assert_eq!(rows(&report, "time"), lines);
    assert!(rows(&report, "timer_time").ends_with("total (timer) 0.4\nio (timer) 0.1\n"));
}

#[test]
fn a_file_size_limit_fails_the_outputs_and_not_the_program() {
    let script = r#"c "$CRATE"/examples/solver.c
        (ulimit -f 0; CUBE_TIMERS=report=a.json,trace=a.paje,evry=1 ./client) 2>&1 | cat; ls -A"#;
    let Some(run) = Run::of(script) else { return };
    let parts = ["no setting 'evry'", "a.json: file too large", "trace is cut off", "10 steps"];
    assert!(parts.iter().all(|part| run.output.contains(part)), "{}", run.output);
    assert!(run.output.ends_with("\na.paje\nclient\n"), "{}", run.output);
}

#[test]
fn more_ranks_merge_than_files_may_usually_be_open() {
    let script = r#"c "$CRATE"/examples/solver.c; ulimit -n 200
        for rank in $(seq 0 209); do PMI_RANK=$rank PMI_SIZE=210 ./client; done
        cube merge solver.*.cubex -o all"#;
    let Some(run) = Run::of(script) else { return };
    let visits = format!("main{}\nsolve{}\n", " 1".repeat(210), " 10".repeat(210));
    assert_eq!(rows(&run.report("all.cubex"), "visits"), visits);
}

#[test]
fn pop_gives_no_efficiency_for_ranks_and_threads_that_only_the_timers_saw() {
    let own = repository().join("bindings/c/cube_timers/tests/programs/hybrid.c");
    for source in [own].into_iter().chain(cube_testkit::case("timers/hybrid.c")) {
        let script = format!(
            r#"CC=mpicc c -w -D_DEFAULT_SOURCE -fopenmp '{}'
            OMP_NUM_THREADS=2 CUBE_TIMERS=report=run.cubex {} -n 2 ./client
            cube merge run.*.cubex -o all >&2; cube pop all.cubex --format csv"#,
            source.display(),
            cube_testkit::MPIRUN
        );
        let Some(run) = Run::of(&script) else { return };
        let rows = run.output.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
        let figures: Vec<_> = rows.filter(|row| !row[4].is_empty()).collect();
        let names: Vec<_> = figures.iter().map(|row| row[1]).collect();
        assert_eq!(names, ["processes", "threads", "runtime"], "{}", run.output);
        assert_eq!([figures[0][4], figures[1][4]], ["2", "4"]);
    }
}

#[test]
fn four_ranks_merge_into_a_report_that_every_reader_opens() {
    let version = Command::new("mpirun").arg("--version").output();
    if !version.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("Open MPI")) {
        return lacks_tool("there is no mpirun of Open MPI");
    }
    let script = format!(
        r#"CC=mpicc c "$PROGRAMS"/ranks.c
        CUBE_TIMERS=clocks=manual,report=run.cubex {} -n 4 ./client
        cube merge run.*.cubex -o all >&2"#,
        cube_testkit::MPIRUN
    );
    let Some(run) = Run::of(&script) else { return };
    let report = run.report("all.cubex");
    let definitions = report.definitions();
    let ranks = definitions.locations().map(|id| definitions.group(definitions.group_of(id)).rank);
    assert_eq!(ranks.collect::<Vec<_>>(), [0, 1, 2, 2, 3]);
    assert_eq!(
        definitions.topology(definitions.topologies().next().unwrap()).placements().len(),
        4
    );
    let times = "main 0 0 0 0 0\nsend 10 0 10 0 0\nsolve 1 2 3 0 4\nreceive 0 10 0 0 10\n\
        help 0 0 0 100 0\n";
    assert_eq!(rows(&report, "time"), times);

    let times = format!("PROGRAM 0 0 100 0 0\n{times}");
    if std::env::var_os("CUBE_PYTHON").is_some() {
        assert_eq!(run.then(r#""$CUBE_PYTHON" "$PROGRAMS"/rows.py all.cubex"#).unwrap(), times);
    } else {
        lacks_tool("no pycubexr; set CUBE_PYTHON");
    }
    if let Some(dump) = original("cubelib/bin/cube_dump") {
        let table = |file| {
            let numbers = r"sed -n 's/(id=[0-9]*)//p' | tr -s ' \t' ' ' | sed 's/^ //; s/ $//'";
            run.then(&format!("'{}' -m time -z excl {file} | {numbers}", dump.display())).unwrap()
        };
        assert_eq!(table("all.cubex"), times);
        assert_eq!(table("run.3.cubex"), "PROGRAM 0\nmain 0\nreceive 10\nsolve 4\n");
    }
}
