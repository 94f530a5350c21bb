//! `cube remap` on the reports that carry no spec because we have made them.

use std::collections::BTreeMap;

use cube_testkit::Measurement;
use cuber::{Activity, Calls, Entity, Flavour, Places, Region, RegionKind, Report};

use crate::common::Folder;

/// The total of each metric of `remap.cubex` that has one.
fn totals(folder: &Folder) -> BTreeMap<String, f64> {
    let listing = folder.run("cube info remap.cubex --totals --format json").json();
    let metrics = listing["metrics"].as_array().unwrap().iter();
    metrics
        .filter_map(|it| Some((it["metric"].as_str()?.to_owned(), it["total"].as_f64()?)))
        .collect()
}

/// Each region with its paradigm, its role, and the deepest metric that has its time.
const REGIONS: [(&str, &str, &str, &str); 25] = [
    ("solve", "compiler", "function", "comp"),
    ("MPI_helper", "user", "function", "comp"),
    ("TRACE BUFFER FLUSH", "measurement", "artificial", "overhead"),
    ("MPI_Init_thread", "mpi", "function", "mpi_init_exit"),
    ("MPI_Comm_split", "mpi", "function", "mpi_management"),
    ("MPI_Get_count", "mpi", "function", "mpi_management"),
    ("MPI_Barrier", "mpi", "barrier", "mpi_synchronization"),
    ("MPI_Waitall", "mpi", "function", "mpi_request_handling"),
    ("PMPI_Issend", "unknown", "unknown", "mpi_point2point"),
    ("MPI_Allreduce", "unknown", "unknown", "mpi_collective"),
    ("MPI_Get", "mpi", "rma", "mpi_rma_communication"),
    ("MPI_File_write_all", "mpi", "file io", "mpi_io"),
    ("shmem_put", "shmem", "rma", "shmem_time"),
    ("!$omp for @a.c:1", "openmp", "loop", "comp"),
    ("!$omp critical sblock @a.c:2", "openmp", "critical sblock", "comp"),
    ("!$omp critical @a.c:2", "unknown", "unknown", "omp_time"),
    ("omp_set_lock", "openmp", "wrapper", "omp_time"),
    ("!$omp barrier @a.c:3", "openmp", "barrier", "omp_ebarrier"),
    ("!$omp ibarrier @a.c:4", "unknown", "unknown", "omp_ibarrier"),
    ("!$omp implicit barrier @a.c:5", "openmp", "implicit barrier", "omp_ibarrier"),
    ("pthread_join", "pthread", "thread wait", "pthread_time"),
    ("hipMemcpy", "hip", "wrapper", "offload_time"),
    ("cudaMalloc", "unknown", "unknown", "offload_time"),
    ("saxpy", "openmp target", "kernel", "comp"),
    ("parallel_for", "kokkos", "loop", "comp"),
];

#[test]
fn each_region_has_one_place_in_the_tree_and_computes_where_the_classifier_says_so() {
    let folder = Folder::new();
    let mut run = Measurement::new(1, 1);
    run.definitions_mut().set_attribute(Entity::Report, "Creator", "cube-rs, from a trace");
    for (name, paradigm, role, _) in REGIONS {
        run.visit(name, 0, 1, 1.0);
        let cnode = run.cnode(name);
        let callee = run.definitions_mut().cnode(cnode).callee;
        run.definitions_mut().set_region(callee, Region::new(name).with_role(paradigm, role));
    }
    run.write(&folder.join("run.cubex"));
    folder.run("cube remap run.cubex").success();

    let report = Report::open(folder.join("remap.cubex")).unwrap();
    let definitions = report.definitions();
    let tree = definitions.metric_tree();
    for (name, paradigm, role, deepest) in REGIONS {
        let cnode = definitions.cnodes().find(|&id| definitions.cnode_name(id) == name).unwrap();
        let seconds = |id| {
            report.value(id, Calls::Path(cnode, Flavour::Exclusive), Places::All).unwrap().to_f64()
        };
        let below_time = tree.subtree(report.find_metric("time").unwrap());
        let holders: Vec<_> =
            below_time.filter(|&id| report.has_values(id) && seconds(id) != 0.0).collect();
        let mut expected: Vec<_> =
            std::iter::successors(report.find_metric(deepest).ok(), |&id| tree.parent(id))
                .collect();
        expected.reverse();
        assert_eq!(holders, expected, "{name}");
        assert!(holders.into_iter().all(|id| seconds(id) == 1.0), "{name}");
        let activity = RegionKind::of(&Region::new(name).with_role(paradigm, role)).activity;
        assert_eq!(activity == Activity::Computation, deepest == "comp", "{name}");
    }
}

#[test]
fn the_profile_of_a_paje_trace_needs_no_spec_and_has_only_its_own_paradigms() {
    let folder = Folder::new();
    let trace = cube_testkit::repository().join("tests/stored/0.1/timers.paje");
    folder.run(&format!("cube trace profile {} -o run", trace.display())).success();
    assert_eq!(folder.run("cube remap run.cubex").stderr, "");
    let totals = totals(&folder);
    assert!(totals["time"] > 0.0 && (totals["comp"] / totals["time"] - 1.0).abs() < 1e-12);
    assert!(!totals.contains_key("mpi") && !totals.contains_key("omp_time"), "{totals:?}");
}

#[test]
fn the_profile_of_a_real_trace_is_divided_as_score_ps_own_spec_divides_it() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let folder = Folder::new();
    let run = corpus.join("otf2/waits-hybrid");
    let spec = Report::open(run.join("profile.cubex")).unwrap().member("remapping.spec").unwrap();
    std::fs::write(folder.join("scorep.spec"), spec.unwrap()).unwrap();
    folder.run(&format!("cube trace profile {} -o run", run.display())).success();
    for options in ["", "--scalasca"] {
        let [ours, theirs] = ["", "--spec scorep.spec"].map(|spec| {
            folder.run(&format!("cube remap run.cubex {options} {spec}")).success();
            totals(&folder)
        });
        for metric in [
            "time",
            "comp",
            "mpi",
            "mpi_init_exit",
            "mpi_communication",
            "omp_barrier",
            "imbalance",
            "bytes_sent",
        ] {
            let (ours, theirs) = (ours[metric], theirs[metric]);
            assert!(
                theirs > 0.0 && (ours / theirs - 1.0).abs() < 1e-6,
                "{metric}: {ours} for {theirs}"
            );
        }
    }
}
