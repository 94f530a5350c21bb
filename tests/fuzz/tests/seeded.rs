//! A short run of every target on random changes to its seeds.

use std::cell::Cell;

use cube_fuzz::TARGETS;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

const CASES: u32 = 2000;

/// Changes a byte, or puts a piece from elsewhere in place of another.
fn change(input: &mut Vec<u8>, (kind, at, from, byte): (u8, Index, Index, u8)) {
    // Most of an archive is padding.
    let is_live = |&at: &usize| input[at.saturating_sub(8)..=at].iter().any(|&byte| byte != 0);
    let live: Vec<_> = (0..input.len()).filter(is_live).collect();
    let piece = |start: usize| start..input.len().min(start + usize::from(byte % 16));
    let (at, from) = (*at.get(&live), *from.get(&live));
    let (old, new) = (piece(at), input[piece(from)].to_vec());
    match kind % 5 {
        0 => input[at] = byte,
        1 => input[at] ^= 1 << (byte % 8),
        2 => input[old].fill(if byte < 128 { b'9' } else { 255 }),
        3 => _ = input.splice(old, new),
        _ => _ = input.splice(at..at, new),
    }
}

#[test]
fn every_target_takes_its_seeds_and_survives_changes_to_them() {
    for target in TARGETS {
        let (seeds, refused) = ((target.seeds)(), Cell::new(0));
        for (number, seed) in seeds.iter().enumerate() {
            (target.run)(seed).unwrap_or_else(|error| panic!("{} {number}: {error}", target.name));
        }
        let cases = (any::<Index>(), prop::collection::vec(any::<(u8, Index, Index, u8)>(), 1..3));
        let result = TestRunner::new(cube_testkit::seeded(CASES)).run(&cases, |(seed, changes)| {
            let mut input = seed.get(&seeds).clone();
            changes.into_iter().for_each(|it| change(&mut input, it));
            refused.set(refused.get() + u32::from((target.run)(&input).is_err()));
            Ok(())
        });
        result.unwrap_or_else(|failure| panic!("{}: {failure}", target.name));
        // Otherwise the changes would reach only the first checks, or none.
        let expected = if target.name == "deflate" { 0..1 } else { 20..CASES - 20 };
        assert!(expected.contains(&refused.get()), "{}: {refused:?}", target.name);
    }
}
