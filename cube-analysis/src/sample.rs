//! A simulated measurement, for trying the tools without Score-P.

use cuber::Result;
use cubew::{Entity, Metric, MetricKind, Region, ReportBuilder, ValueType};

use crate::invalid;

/// What a sample says in its attribute `Creator`.
pub(crate) const CREATOR: &str = "cube-rs, a simulated sample";

const MOST_RANKS: usize = 10_000;
const ITERATIONS: u64 = 100;

/// The seconds of work that the ranks share.
const STENCIL_SECONDS: f64 = 11.8;
const CONDUCTIVITY_SECONDS: f64 = 0.2;
const BOUNDARY_SECONDS: f64 = 3.2;
const CONDUCTIVITY_CALLS: u64 = 1_000_000;
/// Rank 0 reads the mesh alone.
const READING_SECONDS: f64 = 0.5;

/// The program's functions, each with its first and last line in `heat.c`.
const FUNCTIONS: [(&str, i32, i32); 8] = [
    ("read_mesh", 12, 38),
    ("conductivity", 40, 42),
    ("stencil", 44, 58),
    ("boundary", 60, 79),
    ("exchange", 81, 92),
    ("iteration", 94, 103),
    ("solve", 105, 110),
    ("main", 112, 125),
];

/// Which version of the program a [`sample`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleProgram {
    /// Rank 0 has half of the work in `boundary`, besides its share of the other half.
    Unbalanced,
    /// All ranks have the same work in `boundary`.
    Tuned,
}

/// The profile of a simulated heat solver with MPI. The problem has one size for any number of ranks.
///
/// # Errors
///
/// If `ranks` is not from 1 to 10,000.
pub fn sample(program: SampleProgram, ranks: usize) -> Result<ReportBuilder> {
    if !(1..=MOST_RANKS).contains(&ranks) {
        return Err(invalid(format!("a sample has 1 to {MOST_RANKS} ranks, not {ranks}")));
    }
    let mut report = ReportBuilder::new();
    report.definitions_mut().set_attribute(Entity::Report, "Creator", CREATOR);
    let visits = Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive);
    let visits = report.metric_like(visits.with_display_name("Visits").with_unit("occ"));
    let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive);
    let time = report.metric_like(time.with_display_name("Time").with_unit("sec"));

    for rank in 0..ranks {
        report.process(rank as i64, &format!("node{:02}", rank / 4))?;
        let location = report.location(rank as i64, 0);
        for (path, count, seconds) in profile_of_rank(program, rank, ranks) {
            let mut call_path = None;
            for name in path.split('/') {
                let callee = report.region(region(name));
                call_path = Some(report.call(call_path, callee));
            }
            let call_path = call_path.expect("a path has a name");
            report.add(visits, call_path, location, count)?;
            report.add(time, call_path, location, seconds)?;
        }
    }
    Ok(report)
}

fn region(name: &str) -> Region<'_> {
    if let Some(&(_, first, last)) = FUNCTIONS.iter().find(|function| function.0 == name) {
        return Region::new(name)
            .with_role("compiler", "function")
            .with_source("heat.c", first, last);
    }
    let role = match name {
        "MPI_Bcast" => "one2all",
        "MPI_Sendrecv" => "point2point",
        "MPI_Allreduce" => "all2all",
        _ => "function",
    };
    Region::new(name).with_role("mpi", role)
}

/// Each call path with its visits and its exclusive seconds.
fn profile_of_rank(
    program: SampleProgram,
    rank: usize,
    ranks: usize,
) -> [(&'static str, u64, f64); 13] {
    let share = 1.0 / ranks as f64;
    let boundary_of = |rank| match program {
        SampleProgram::Tuned => BOUNDARY_SECONDS * share,
        SampleProgram::Unbalanced if rank == 0 => BOUNDARY_SECONDS * (share + 1.0) / 2.0,
        SampleProgram::Unbalanced => BOUNDARY_SECONDS * share / 2.0,
    };
    let reading = if rank == 0 { READING_SECONDS } else { 0.0 };
    let waiting_for_mesh = READING_SECONDS - reading;
    let waiting_for_boundary = boundary_of(0) - boundary_of(rank);
    // A reduction passes up a binary tree of the ranks.
    let reducing = 0.02 * (ranks as f64).log2();
    [
        ("main", 1, 0.02),
        ("main/MPI_Init", 1, 0.29),
        ("main/read_mesh", u64::from(rank == 0), reading),
        ("main/MPI_Bcast", 1, 0.01 + waiting_for_mesh),
        ("main/solve", 1, 0.01),
        ("main/solve/iteration", ITERATIONS, 0.01),
        ("main/solve/iteration/exchange", ITERATIONS, 0.01),
        ("main/solve/iteration/exchange/MPI_Sendrecv", 2 * ITERATIONS, 0.1),
        ("main/solve/iteration/stencil", ITERATIONS, STENCIL_SECONDS * share),
        (
            "main/solve/iteration/stencil/conductivity",
            CONDUCTIVITY_CALLS / ranks as u64,
            CONDUCTIVITY_SECONDS * share,
        ),
        ("main/solve/iteration/boundary", ITERATIONS, boundary_of(rank)),
        ("main/solve/iteration/MPI_Allreduce", ITERATIONS, reducing + waiting_for_boundary),
        ("main/MPI_Finalize", 1, 0.01),
    ]
}
