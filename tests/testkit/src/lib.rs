//! What the tests of several crates share: where outside material lies, and sample reports.

mod places;

pub use places::{corpus, corpus_reports, installation, original, repository, say_skipped};

/// The settings for a property test: seeded, quick, and leaving no files behind.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0xC0BE),
        ..Default::default()
    }
}
