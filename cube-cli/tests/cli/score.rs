use std::fs;
use std::process::Command;

use cubew::{
    CnodeId, Entity, Group, GroupKind, Location, LocationKind, NodeId, Parameter, RegionId,
};

use crate::common::{Folder, Run, assert_same_text};
use crate::profiles::{write_edited, write_profile};

const FILTER: &str = "\
# Rules of every kind.
SCOREP_FILE_NAMES_BEGIN EXCLUDE *.h */[a-m]*.f?0 INCLUDE *stl*
SCOREP_FILE_NAMES_END
SCOREP_REGION_NAMES_BEGIN
  EXCLUDE fib* *e*_ MPI_* cuda[A-M]* *operator\\[\\]* write\\ * iteration # not main
          MANGLED _ZN*[[:digit:]]E*
  INCLUDE s* DEMANGLED *::size*
SCOREP_REGION_NAMES_END
";

/// The output of Score-P's own tool, if that is present.
fn original(folder: &Folder, flags: &str) -> Option<String> {
    let mut command = Command::new(cube_testkit::original("scorep/bin/scorep-score")?);
    Some(Run::of(command.args(flags.split_whitespace()).current_dir(folder.path())).success())
}

/// `main` calls `tiny` 1,000 and 3,000 times, and `solve`, which sends 10 times on each rank.
fn with_profile() -> Folder {
    let folder = Folder::new();
    let calls = [
        (0, "main", &[1.0, 1.0, 1.0, 1.0][..]),
        (1, "tiny #1?", &[1000.0, 3000.0, 0.001, 0.001]),
        (1, "solve", &[1.0, 1.0, 4.0, 4.0]),
        (2, "MPI_Send|mpi", &[10.0, 10.0, 2.0, 2.0]),
    ];
    write_profile(&folder.join("p.cubex"), &[1, 1], &["visits", "time"], &calls);
    folder
}

#[test]
fn every_expected_score_matches_to_the_byte() {
    for (name, report, expected) in cube_testkit::corpus_reports(".score.txt") {
        // Score-P counts the time of a task twice.
        let has_tasks = cuber::Report::open(&report).unwrap().has_tasks();
        let line = if has_tasks { "cube score -r --as-stored" } else { "scorep-score -r" };
        let ours = Run::of(Folder::new().command(line).arg(report)).success();
        if name.starts_with("scorep9") {
            assert_eq!(lines_only_in(&ours, &expected), CHANGED_IN_9, "{name}");
            assert_eq!(lines_only_in(&expected, &ours).len(), CHANGED_IN_9.len(), "{name}");
        } else {
            assert_same_text(&ours, &expected, &name);
        }
    }
}

/// The answers are Score-P 8.4's. In version 9, a visit of three calls has 58 bytes more.
const CHANGED_IN_9: [&str; 5] = [
    "ALL 53,821,435 2,565,089  400.53   100.0         156.15  ALL",
    "MPI     42,244     1,246    0.63     0.2         509.11  MPI",
    "MPI         84         2    0.00     0.0          34.34  MPI_Comm_split",
    "MPI         84         2    0.00     0.0          28.32  MPI_Finalize",
    "MPI         84         2    0.25     0.1      123231.41  MPI_Init_thread",
];

fn lines_only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    text.lines().filter(|line| !other.lines().any(|it| it == *line)).map(str::trim).collect()
}

#[test]
fn version_9_has_events_where_communicators_are_made_and_freed() {
    let folder = Folder::new();
    let names =
        ["main", "MPI_Init|mpi", "MPI_Comm_free|mpi", "MPI_Comm_idup|mpi", "MPI_Comm_rank|mpi"];
    let calls = names.map(|name| (usize::from(name != "main"), name, &[1.0, 1.0][..]));
    let bytes_by = |creator: &str| {
        write_edited(&folder.join("p.cubex"), &[1], &["visits", "time"], &calls, |all| {
            all.set_attribute(Entity::Report, "Creator", creator);
            all.set_attribute(Entity::Report, "Score-P::DefinitionCounters::Comm", "3");
        });
        let table = folder.run("cube score -r -s name --format csv p.cubex").success();
        let rows = table.lines().filter(|line| line.starts_with("regions,MPI"));
        Vec::from_iter(rows.map(|row| row.split(',').nth(6).unwrap().parse::<u64>().unwrap()))
    };
    // Comm_free, Comm_idup, Comm_rank and Init. Entering and leaving take 24 bytes.
    assert_eq!(bytes_by("Score-P 8.4"), [24; 4]);
    assert_eq!(bytes_by("Score-P 9.0"), [24 + 39 + 13, 24 + 57 + 13, 24, 24 + 39 + 13]);
    assert_eq!(bytes_by("Score-P 10.1-rc1"), bytes_by("Score-P 9.0"));
}

#[test]
fn all_proposes_every_region_that_a_filter_can_remove() {
    let folder = with_profile();
    folder.run("scorep-score -g all p.cubex").success();
    let filter = fs::read_to_string(folder.join("max_scorep.filter")).unwrap();
    let rules = filter.lines().filter_map(|line| line.strip_prefix("    # name="));
    assert_eq!(Vec::from_iter(rules), ["'tiny #1?'", "'main'", "'solve'"]);
    fs::write(folder.join("windows.filter"), filter.replace('\n', "\r\n")).unwrap();
    let filtered_by = |name| folder.run(&format!("scorep-score -r -f {name} p.cubex")).success();
    assert_eq!(filtered_by("windows.filter"), filtered_by("max_scorep.filter"));
}

const FLAGS: [&str; 4] =
    ["-r -f f -m -s visits", "-r -c 3 -s name -f f", "-r -s timepervisit", "-c 40 -s totaltime"];
const GENERATE: &str = "-f f -g type=both,timepervisit=300,bufferpercent=0.1,visits=5 p.cubex";

/// The rules of the filter that was generated last.
fn rules(folder: &Folder) -> String {
    let text = fs::read_to_string(folder.join("initial_scorep.filter")).unwrap();
    let is_rule = |line: &&str| line.contains("MANGLED") || line.starts_with("    # type=");
    text.lines().filter(is_rule).collect::<Vec<_>>().join("\n")
}

#[test]
fn flags_and_generated_filters_are_those_recorded_of_the_original() {
    let folder = Folder::new();
    let calls = [
        (0, "main", &[1.0, 1.0, 1.0, 1.0][..]),
        (1, "fibonacci", &[700.0, 900.0, 0.25, 0.5]),
        (1, "tiny", &[1000.0, 3000.0, 0.001, 0.002]),
        (1, "solve", &[3.0, 4.0, 4.0, 5.0]),
        (2, "MPI_Send|mpi", &[10.0, 12.0, 2.0, 2.5]),
    ];
    write_profile(&folder.join("p.cubex"), &[1, 1], &["visits", "time"], &calls);
    fs::write(folder.join("f"), FILTER).unwrap();
    for flags in FLAGS.map(|flags| format!("{flags} p.cubex")) {
        let theirs = folder.recorded_answer(&flags, original(&folder, &flags));
        assert_same_text(&folder.run(&format!("scorep-score {flags}")).success(), &theirs, &flags);
    }
    let fresh = original(&folder, GENERATE).map(|_| rules(&folder));
    let theirs = folder.recorded_answer(GENERATE, fresh);
    folder.run(&format!("scorep-score {GENERATE}")).success();
    assert!(theirs.contains("tiny"), "{theirs}");
    assert_same_text(&rules(&folder), &theirs, GENERATE);
}

#[test]
fn flags_and_generated_filters_are_those_of_the_original_on_real_reports() {
    for report in [
        "heat-clustered",
        "heat-iterations",
        "scorep30-supermuc-fortran",
        "scorep40-titan-zlib-libwrap",
        "scorep50-hybrid-cxx",
        "scorep50-sampling",
        "scorep80dev-cuda-params",
    ] {
        let folder = Folder::new();
        fs::write(folder.join("f"), FILTER).unwrap();
        if !folder.link_corpus(&format!("{report}.cubex"), "p.cubex") {
            return;
        }
        for flags in FLAGS {
            let Some(theirs) = original(&folder, &format!("{flags} p.cubex")) else { return };
            // The original counts the time of the heat solver's tasks twice.
            let tool =
                if report.starts_with("heat") { "cube score --as-stored" } else { "scorep-score" };
            let ours = folder.run(&format!("{tool} {flags} p.cubex")).success();
            assert_same_text(&ours, &theirs, &format!("{report} {flags}"));
        }
        original(&folder, GENERATE);
        let theirs = rules(&folder);
        folder.run(&format!("scorep-score {GENERATE}")).success();
        assert_same_text(&rules(&folder), &theirs, report);
    }
}

#[test]
fn each_kind_of_event_has_its_size() {
    // Enter and leave take 24 bytes, a communicator 3, a string 2 and any other reference 5.
    let sizes = [
        ("main", 24 + 36 + 2 + 60 * 5 + 8),
        ("with parameters", 24 + 25 + 18),
        ("MPI_Sendrecv_replace|mpi", 24 + 66),
        ("MPI_Ssend_init|mpi", 24 + 61),
        ("MPI_Recv_init|mpi", 24),
        ("MPI_Ialltoallw|mpi", 24 + 58),
        ("!$omp parallel @a.c:1|openmp", 24 + 57),
        ("!$omp task @a.c:2|openmp", 24 + 63),
        ("!$omp taskwait|openmp", 24 + 24),
        ("pthread_create|pthread", 24 + 69),
        ("shmem_barrier_all|shmem", 24 + 81),
        ("hipMemcpyDtoHAsync|hip", 24 + 64),
        ("vfprintf|io", 24 + 74),
        ("fclose|io", 24),
        ("TRACE BUFFER FLUSH|measurement", 19),
        ("MEASUREMENT OFF|user", 24),
    ];
    let folder = Folder::new();
    let calls: Vec<_> =
        (0..).zip(sizes).map(|(at, size)| (at.min(1), size.0, &[1.0; 2][..])).collect();
    write_edited(&folder.join("p.cubex"), &[1], &["visits", "time"], &calls, |definitions| {
        definitions.set_attribute(Entity::Report, "Score-P::DefinitionCounters::Comm", "257");
        definitions.set_attribute(Entity::Report, "Score-P::DefinitionCounters::String", "256");
        definitions.set_attribute(
            RegionId::new(0),
            "Score-P::ProgramArguments::numberOfArguments",
            "60",
        );
        definitions.add_parameter(CnodeId::new(1), "n", Parameter::Number(1.0));
        definitions.add_parameter(CnodeId::new(1), "s", Parameter::Text("a"));
    });
    let rows = folder.run("cube score -r --format json p.cubex").json();
    for (region, bytes) in sizes {
        let name = region.split('|').next().unwrap();
        let row = rows.as_array().unwrap().iter().find(|row| row["region"] == name).unwrap();
        assert_eq!(row["max_buffer_bytes"], bytes, "{name}");
    }
    let theirs = folder.recorded_answer("-r, of all events", original(&folder, "-r p.cubex"));
    assert_same_text(&folder.run("cube score -r p.cubex").success(), &theirs, "all events");
}

#[test]
fn a_generated_filter_removes_what_it_names_and_keeps_the_earlier_one() {
    let folder = with_profile();
    fs::write(folder.join("initial_scorep.filter"), "mine").unwrap();
    assert!(folder.run("cube score -g p.cubex").success().contains("proposes 1 region."));
    assert_eq!(fs::read_to_string(folder.join("initial_scorep.filter.1")).unwrap(), "mine");
    let rows = folder.run("cube score -f initial_scorep.filter p.cubex --format csv").success();
    let remains = 2 * 24 + 10 * (24 + 35);
    assert!(rows.contains(&format!("\ntypes,ALL,,,,,{},", remains + 3000 * 24)), "{rows}");
    assert!(rows.contains(&format!("\nfiltered,ALL,,,,,{remains},{},4194304,24,", 2 * remains)));
    folder.run("cube score -g 'Visits = 4001' -o none.filter p.cubex").success();
    assert!(!fs::read_to_string(folder.join("none.filter")).unwrap().contains("MANGLED"));
}

#[test]
fn a_filter_from_windows_gives_the_same_table() {
    let folder = with_profile();
    let clean = "SCOREP_REGION_NAMES_BEGIN\nEXCLUDE\n  tiny\\ *\nSCOREP_REGION_NAMES_END\n";
    fs::write(folder.join("clean"), clean).unwrap();
    fs::write(folder.join("windows"), format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap();
    let table = folder.run("cube score -r -f clean p.cubex").success();
    assert!(table.lines().any(|line| line.starts_with(" + ") && line.ends_with("tiny #1?")));
    let run = folder.run("cube score -r -f windows p.cubex").fails(0, "Unix line ends");
    assert_eq!(run.stdout, table);
}

#[test]
fn mistakes_are_named() {
    let folder = with_profile();
    for (text, status, message) in [
        ("# empty", 0, "f: there is no rule"),
        ("EXCLUDE a", 1, "f: line 1: expected SCOREP_REGION_NAMES_BEGIN or"),
        ("SCOREP_FILE_NAMES_BEGIN\nexclude a", 1, "line 2: expected EXCLUDE or INCLUDE"),
        ("SCOREP_FILE_NAMES_BEGIN EXCLUDE MANGLED", 1, "expected a file name or"),
        ("SCOREP_REGION_NAMES_BEGIN EXCLUDE a \\\n b", 1, "cannot continue a line"),
        ("SCOREP_REGION_NAMES_BEGIN EXCLUDE * include a", 0, "'include' counts as a name"),
    ] {
        fs::write(folder.join("f"), text).unwrap();
        folder.run("cube score -f f p.cubex").fails(status, message);
    }
    folder.run("cube score -f absent p.cubex").fails(1, "absent: No such file");
    folder.run("cube score -g -o p.cubex p.cubex").fails(1, "would replace a report");
    folder.run("cube score -g speed=1 p.cubex").fails(2, "the keys are");
    folder.run("scorep-score -g bufferpercent=101 p.cubex").fails(1, "expected 0 to 100");
    folder.run("scorep-score -s size p.cubex").fails(1, "cannot sort by 'size'");
    assert!(!folder.join("initial_scorep.filter").exists());
    assert!(folder.run("scorep-score").success().starts_with("Usage"));
}

#[test]
fn reports_that_crash_the_original_are_scored_or_refused() {
    let folder = Folder::new();
    let calls = [(0, "main", &[1.0, 10.0, 100.0, 1000.0][..])];
    write_edited(&folder.join("p.cubex"), &[1], &["visits"], &calls, |definitions| {
        for (name, kind) in [
            ("Power", GroupKind::Metrics),
            ("GPU", GroupKind::Accelerator),
            ("Stray", GroupKind::Accelerator),
        ] {
            let group = definitions.add_group(Group::new(name, 0, kind), NodeId::new(1));
            definitions
                .add_location(Location::new(name, 0, LocationKind::AcceleratorStream), group);
            if name == "GPU" {
                definitions.set_attribute(group, "Creating location group", "Rank 0");
            }
        }
    });
    let run = folder.run("cube score p.cubex --format json").fails(0, "no metric 'time'");
    let all = &run.fails(0, "'Stray' belongs to no process").json()[0];
    assert!(all["visits"] == 101 && all["time"].is_null(), "{all}");
    folder.run("cube score -g p.cubex").fails(1, "no metric 'time'");
    write_profile(&folder.join("p.cubex"), &[1], &["time"], &calls);
    folder.run("cube score p.cubex").fails(1, "p.cubex: there is no metric 'visits'");
}
