//! Running a setup's tests: do its skills and subagents trigger, and do its hooks block?

pub mod draft;
pub mod hook;
mod setups;
pub mod trigger;

use std::path::Path;

pub use setups::setups;

use crate::claude::project::Places;
use crate::system::disk;

/// Whether a project's test file is a link to something else on this machine, which a test would
/// print.
fn leads_outside(file: &Path, places: &Places) -> bool {
    let top = places.git_root.as_ref().unwrap_or(&places.root);
    match (disk::real_path(file), disk::real_path(top)) {
        (Ok(real), Ok(real_top)) => file.starts_with(top) && !real.starts_with(real_top),
        _ => false,
    }
}
