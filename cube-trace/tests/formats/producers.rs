//! What EZTrace and SimGrid write, from runs of `programs/ring.c`.

use std::path::{Path, PathBuf};
use std::process::Command;

use cube_trace::{Kind, OpenOptions, Trace};
use cuber::{Flavour, Report};

use crate::streaming::assert_streams_like_memory;
use crate::{SAMPLE, by_path, lines, output_of, read_paje, whole_profile};

/// Each of these ranks sends 5 messages of 800 bytes to the next.
const RANKS: usize = 3;

fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/programs").join(name)
}

/// Runs a line whose words have no blanks, unless its program is not installed.
fn run(folder: &Path, line: &str, file: Option<PathBuf>) -> Option<String> {
    let mut words = line.split_whitespace();
    output_of(Command::new(words.next()?).args(words).args(file).current_dir(folder))
}

fn ranks(report: &Report) -> Vec<(String, i64)> {
    let definitions = report.definitions();
    definitions
        .groups()
        .map(|id| definitions.group(id))
        .map(|it| (it.name.into(), it.rank))
        .collect()
}

fn named(prefix: &str, ranks: impl IntoIterator<Item = i64>) -> Vec<(String, i64)> {
    ranks.into_iter().map(|rank| (format!("{prefix}{rank}"), rank)).collect()
}

#[test]
fn a_run_under_eztrace_has_one_call_tree_and_its_messages() {
    let folder = tempfile::tempdir().unwrap();
    let Some(_) = run(folder.path(), "eztrace_avail", None) else { return };
    run(folder.path(), "mpicc -o ring", Some(program("ring.c"))).unwrap();
    let line = format!("{} -n {RANKS} eztrace -t openmpi ./ring", cube_testkit::MPIRUN);
    run(folder.path(), &line, None).unwrap();

    let path = folder.path().join("ring_trace");
    assert_streams_like_memory(&path);
    let reader = OpenOptions::new().reader(path).unwrap();
    assert_eq!(reader.summary().unwrap().count(Kind::Link), 15);
    let profile = reader.profile().unwrap();
    assert_eq!(profile.report.definitions().partial_reason(), None, "{:?}", profile.warnings);
    assert_eq!(ranks(&profile.report), named("P#", 0..3));
    let definitions = profile.report.definitions();
    let sends = definitions.cnodes().filter(|&id| definitions.cnode_name(id) == "MPI_Send");
    let paradigms = sends.map(|id| definitions.region(definitions.cnode(id).callee).paradigm);
    assert!(paradigms.eq(["mpi"]));
    let on_ranks =
        |metric, path| by_path(&profile.report, metric, Flavour::Exclusive)[path].clone();
    assert_eq!(on_ranks("visits", "Working/MPI_Send"), [5.0; RANKS]);
    assert_eq!(on_ranks("bytes_sent", "Working/MPI_Send"), [4000.0; RANKS]);
    assert_eq!(on_ranks("bytes_received", "Working/MPI_Recv"), [4000.0; RANKS]);
}

#[test]
fn a_simulation_by_simgrid_has_its_states_and_its_messages() {
    let folder = tempfile::tempdir().unwrap();
    let Some(_) = run(folder.path(), "smpicc -o ring", Some(program("ring.c"))) else { return };
    std::fs::copy(program("cluster.xml"), folder.path().join("cluster.xml")).unwrap();
    let plain = "--cfg=smpi/simulate-computation:no";
    let rich = "--cfg=tracing/smpi/display-sizes:yes --cfg=tracing/platform:yes \
        --cfg=tracing/smpi/group:yes --cfg=tracing/uncategorized:yes";
    for options in [plain, rich] {
        let line = format!(
            "smpirun -np {RANKS} -platform cluster.xml -trace -trace-file run.paje {options} ./ring"
        );
        run(folder.path(), &line, None).unwrap();
        let path = folder.path().join("run.paje");
        assert_streams_like_memory(&path);
        let trace = Trace::open(path).unwrap();
        assert_eq!(trace.warnings(), []);
        let links = lines(&trace, "Link");
        let messages: Vec<_> = links.iter().filter(|link| link.contains("MPI_LINK")).collect();
        assert_eq!(messages.len(), 15);
        if options == rich {
            assert!(
                links.len() > 15 && messages.iter().all(|link| link.ends_with(", 800")),
                "{links:?}"
            );
        }
        let report = whole_profile(&trace);
        assert_eq!(ranks(&report), named("rank-", 0..3));
        assert_eq!(by_path(&report, "visits", Flavour::Exclusive)["PMPI_Send"], [5.0; RANKS]);
    }
}

#[test]
fn a_paje_process_has_the_rank_that_eztrace_gave_it() {
    let renamed = read_paje(SAMPLE.replace("Rank 0", "P#2")).unwrap();
    assert_eq!(ranks(&whole_profile(&renamed)), named("P#", [2]));
    let Some(case) = cube_testkit::case("paje/eztrace-ranks.paje") else { return };
    assert_eq!(ranks(&whole_profile(&Trace::open(&case).unwrap())), named("P#", [0, 2, 1]));
    let only = OpenOptions::new().reader(case).unwrap().ranks([2..=2]).profile().unwrap().report;
    assert_eq!(ranks(&only), named("P#", [2]));
    assert_eq!(by_path(&only, "time", Flavour::Exclusive)["Working"], [3.0]);
}

#[test]
fn a_link_may_lack_the_size_that_its_definition_has() {
    let short = read_paje(SAMPLE.replace(" 4096", "")).unwrap();
    assert_eq!(lines(&short, "Link"), ["Rank 0, Message, 2, 3, 1, halo, Main, Worker, k1"]);
    let Some(case) = cube_testkit::case("paje/short-link.paje") else { return };
    let expected =
        ["0, Wire, 0, 0, 0, topology, a, b, k0", "0, Wire, 1, 2, 1, message, a, b, k1, 64"];
    assert_eq!(lines(&Trace::open(case).unwrap(), "Link"), expected);
}

#[test]
fn the_workers_of_starpu_belong_to_their_program() {
    let header = &SAMPLE[..SAMPLE.rfind("%EndEventDef").unwrap()];
    let text = r#"%EndEventDef
0 MPIP 0 "MPI Program"
0 P MPIP Program
0 Mn P "Memory Node"
0 T Mn Thread
0 W T Worker
1 S W State
5 0 root MPIP 0 root
5 0 p P root program3_
5 0 mn Mn p 3_MEMNODE0
5 0 t T mn 3_T0
5 0 w0 W t 3_CPU0
5 0 w1 W t 3_CPU1
6 0 w0 S gemm
6 1 w1 S gemm
7 2 w0 S
7 2 w1 S
"#;
    let report = whole_profile(&read_paje(format!("{header}{text}")).unwrap());
    assert_eq!(ranks(&report), [("program3_".into(), 3)]);
    assert_eq!(by_path(&report, "time", Flavour::Exclusive)["gemm"], [2.0, 1.0]);
}
