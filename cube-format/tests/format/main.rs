//! The format, byte by byte.

mod anchor;
mod container;
mod deflate;
mod index;
mod values;

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0xC0BE);
    proptest::test_runner::Config {
        cases: 64,
        failure_persistence: None,
        rng_seed,
        ..Default::default()
    }
}
