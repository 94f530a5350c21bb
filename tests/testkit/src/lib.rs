//! What the tests of several crates share: where outside material lies, and sample reports.

mod answers;
mod expected;
mod measurement;
pub mod otf2;
mod places;
pub mod programs;
mod random;
mod sample;

pub use answers::recorded_answer;
pub use expected::{Expected, expected_values};
pub use measurement::Measurement;
pub use places::{
    beside_corpus, case, corpus, corpus_reports, installation, lacks_tool, original, python,
    repository, say_skipped,
};
pub use random::{MODEL_METRICS, Model, models};
pub use sample::{sample, sample_definitions, sample_with};

/// Starts ranks of Open MPI on this host, however few cores it has.
pub const MPIRUN: &str = "timeout --kill-after 5 120 mpirun --allow-run-as-root --oversubscribe \
    --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo";

/// The settings for a property test: seeded, quick, and leaving no files behind.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0xC0BE),
        ..Default::default()
    }
}
