use cube_timers::{Checkpointer, Decision, Policy, Timers, region};

use crate::{pass, seconds, spend};

/// The steps of 1 s, out of 60, after which a checkpoint of 2 s is written, and why.
fn checkpoints(change: impl FnOnce(&mut Policy)) -> (Vec<u32>, Vec<Decision>) {
    let (timers, mut policy) = (Timers::manual(), Policy::new(0.1).unwrap());
    change(&mut policy);
    pass(&timers, 1000);
    let mut checkpointer = Checkpointer::new(&timers, policy);
    let step = |number| {
        spend(&timers, "step", 1);
        let decision = Some(checkpointer.decide()).filter(|decision| decision.is_due())?;
        checkpointer.run(|| pass(&timers, 2));
        Some((number, decision))
    };
    let (steps, reasons): (Vec<_>, _) = (1..=60).filter_map(step).unzip();
    assert_eq!(timers.read(region!("checkpoint")).time(), seconds(2 * steps.len() as u64));
    (steps, reasons)
}

#[test]
fn a_tenth_of_the_time_gives_checkpoints_after_steps_1_18_36_and_54() {
    assert_eq!(checkpoints(|_| {}), (vec![1, 18, 36, 54], vec![Decision::WithinBudget; 4]));
}

#[test]
fn the_strict_bound_and_the_gaps_move_them() {
    assert_eq!(checkpoints(|policy| policy.strict = true).0, [1, 36, 54]);
    assert_eq!(checkpoints(|policy| policy.shortest_gap = seconds(25)).0, [25, 50]);
    let (steps, reasons) = checkpoints(|policy| policy.longest_gap = Some(seconds(12)));
    assert_eq!((steps, &reasons[1..]), (vec![1, 13, 25, 37, 49], &[Decision::Overdue; 4][..]));
}

#[test]
fn one_checkpoint_ends_shortly_before_the_deadline() {
    let (steps, reasons) = checkpoints(|policy| policy.deadline = Some(seconds(35)));
    assert_eq!((steps, reasons[2]), (vec![1, 18, 26, 54], Decision::LastChance));
}

#[test]
fn a_fraction_lies_between_0_and_1() {
    assert!([-0.1, 10.0, f64::NAN].iter().all(|&fraction| Policy::new(fraction).is_err()));
}
