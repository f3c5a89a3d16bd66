//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Makes a property test quick, and the same on every run.
pub fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}
