//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::claude::project::{Files, Places, Setup};

/// Makes a property test quick, and the same on every run.
pub fn seeded() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A setup that exists only in memory. Names that start with `~/` are in the home folder.
pub fn setup_of<N: AsRef<str>, T: AsRef<str>>(files: impl IntoIterator<Item = (N, T)>) -> Setup {
    let top = std::path::absolute("/no-such-folder").unwrap();
    let root = top.join("project");
    let home = top.join("home");
    let place = |name: &str| {
        name.strip_prefix("~/")
            .map_or_else(|| root.join(name), |name| home.join(name))
    };
    let overlay = files
        .into_iter()
        .map(|(name, text)| (place(name.as_ref()), Some(text.as_ref().into())));
    let files = Files::overlaid(overlay);
    Setup::discover(&Places::new(root, Some(home), None), files)
}
