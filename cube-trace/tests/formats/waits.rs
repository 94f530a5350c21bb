//! Wait states of simulated programs, whose waiting is known beforehand.

use cube_testkit::otf2::mpi::Simulation;
use cube_testkit::otf2::{ENTER, LEAVE, RECV, SEND};
use cube_trace::OpenOptions;
use cube_trace::waits::{WaitKind, WaitStates};
use cuber::{Calls, Flavour};
use proptest::prelude::*;

use crate::{Memory, by_path};

fn analyze(mut simulation: Simulation) -> WaitStates {
    simulation.finish();
    let files = Memory(simulation.archive.files());
    OpenOptions::new().reader_in(&files, "run.otf2").unwrap().wait_states().unwrap()
}

fn by_rank(found: &WaitStates, metric: &str) -> Vec<f64> {
    found.report.row(found.report.find_metric(metric).unwrap(), Calls::All).unwrap().to_f64()
}

fn total(found: &WaitStates, metric: &str) -> f64 {
    by_rank(found, metric).iter().sum()
}

fn at(found: &WaitStates, metric: &str, path: &str) -> Vec<f64> {
    by_path(&found.report, metric, Flavour::Exclusive)[path].clone()
}

#[derive(Clone, Debug)]
enum Step {
    Work(usize, u64, u64),
    Message(usize, usize, bool),
    Overlapped(usize, usize, u64),
    Collective(&'static str, usize),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let collectives = vec!["MPI_Barrier", "MPI_Allreduce", "MPI_Bcast", "MPI_Reduce", "MPI_Scan"];
    let step = prop_oneof![
        4 => (0..6_usize, 1..4_u64, 1..30_u64).prop_map(|(a, b, c)| Step::Work(a, b, c)),
        3 => (0..6_usize, 0..6_usize, any::<bool>()).prop_map(|(a, b, c)| Step::Message(a, b, c)),
        1 => (0..6_usize, 0..6_usize, 0..9_u64).prop_map(|(a, b, c)| Step::Overlapped(a, b, c)),
        2 => (prop::sample::select(collectives), 0..6_usize).prop_map(|(a, b)| Step::Collective(a, b)),
    ];
    prop::collection::vec(step, 1..60)
}

fn simulate(ranks: usize, steps: &[Step]) -> Simulation {
    let mut run = Simulation::new(ranks);
    let other = |from: usize, by: usize| (from + 1 + by % (ranks - 1)) % ranks;
    run.collective("MPI_Barrier", 0);
    for step in steps {
        match *step {
            Step::Work(rank, region, ticks) => run.work(rank % ranks, region, ticks),
            Step::Message(from, by, waits) => run.message(from % ranks, other(from, by), waits),
            Step::Overlapped(from, by, work) => {
                run.overlapped_message(from % ranks, other(from, by), work)
            }
            Step::Collective(name, root) => run.collective(name, root % ranks),
        }
    }
    run
}

proptest! {
    #![proptest_config(cube_testkit::seeded(300))]

    #[test]
    fn generated_programs_keep_the_laws(ranks in 2..7_usize, steps in steps()) {
        let run = simulate(ranks, &steps);
        let (planted, length) = (run.waiting.clone(), *run.clocks.iter().max().unwrap());
        let found = analyze(run);
        prop_assert_eq!(&found.warnings, &[]);

        let mut room = by_path(&found.report, "time", Flavour::Exclusive);
        for kind in WaitKind::ALL.into_iter().filter(|kind| kind.is_mpi()) {
            let expected = planted.get(kind.metric()).cloned().unwrap_or(vec![0.0; ranks]);
            prop_assert_eq!(by_rank(&found, kind.metric()), expected, "{}", kind.name());
            let costs = total(&found, &format!("{}_aggregate", kind.delay_metric()));
            prop_assert!((costs - total(&found, kind.metric())).abs() < 1e-6, "{}", kind.name());
            for (path, waiting) in by_path(&found.report, kind.metric(), Flavour::Exclusive) {
                room.get_mut(&path).unwrap().iter_mut().zip(waiting).for_each(|(a, b)| *a -= b);
            }
        }
        prop_assert!(room.values().flatten().all(|&ticks| ticks >= 0.0));
        prop_assert_eq!(total(&found, "critical_path"), length as f64);
        for site in &found.largest {
            prop_assert!((site.causes.iter().map(|it| it.seconds).sum::<f64>() - site.seconds).abs() < 1e-6);
        }
    }
}

#[test]
fn a_delay_that_is_passed_on_is_charged_to_its_origin() {
    let mut run = Simulation::new(3);
    run.work(0, 1, 100);
    run.message(0, 1, false);
    run.message(1, 2, false);
    let found = analyze(run);
    assert_eq!(by_rank(&found, "mpi_latesender"), [0.0, 100.0, 101.0]);
    assert_eq!(at(&found, "delay_latesender", "main/a"), [100.0, 0.0, 0.0]);
    assert!((at(&found, "delay_latesender_longterm", "main/a")[0] - 100.0).abs() < 1.1);
    assert_eq!(at(&found, "critical_path", "main/a"), [100.0, 0.0, 0.0]);
}

/// Scalasca's rule would charge `a` with a part of rank 1's wait for rank 2, though without `a`
/// that wait would be just as long.
#[test]
fn what_has_held_up_two_ranks_alike_is_not_why_one_waits_for_the_other() {
    let mut run = Simulation::new(3);
    run.work(0, 1, 100);
    run.collective("MPI_Bcast", 0);
    run.work(2, 2, 50);
    run.collective("MPI_Allreduce", 0);
    let found = analyze(run);
    assert_eq!(at(&found, "delay_n2n_aggregate", "main/a"), [0.0; 3]);
    assert_eq!(at(&found, "delay_n2n", "main/b"), [0.0, 0.0, 100.0]);
}

#[test]
fn a_late_sender_is_in_the_wrong_order_if_an_earlier_message_lies_waiting() {
    let mut run = Simulation::new(3);
    run.work(1, 1, 20);
    run.message(1, 0, false);
    run.message(2, 0, false);
    let found = analyze(run);
    assert_eq!((total(&found, "mpi_latesender"), total(&found, "mpi_latesender_wo")), (20.0, 20.0));
}

#[test]
fn a_receive_that_ends_before_its_send_is_reported_and_waits_no_longer_than_it_lasts() {
    let mut run = Simulation::new(2);
    run.archive.events(0, &[(50, ENTER, &[4]), (50, SEND, &[1, 0, 0, 8]), (51, LEAVE, &[4])]);
    run.archive.events(1, &[(10, ENTER, &[5]), (20, RECV, &[0, 0, 0, 8]), (20, LEAVE, &[5])]);
    run.clocks = vec![60, 60];
    let found = analyze(run);
    assert_eq!(
        found.warnings.iter().map(|it| it.flaw).collect::<Vec<_>>(),
        [cube_trace::Flaw::ClockViolation]
    );
    assert_eq!(by_rank(&found, "mpi_latesender"), [0.0, 10.0]);
    assert_eq!((total(&found, "delay"), total(&found, "critical_path")), (10.0, 60.0));
}
