//! Where claudegen keeps a scope's guards.

use crate::claude::facts::Scope;

/// In the setup folder of a project, of user scope or of a plugin.
pub const SHARED: &str = "guards.yaml";
pub const LOCAL: &str = "guards.local.yaml";

/// The key under which the guards stand, each by its name.
pub const SECTION: &str = "guards";

pub const fn name(scope: Scope) -> &'static str {
    match scope {
        Scope::Local => LOCAL,
        Scope::Project | Scope::User => SHARED,
    }
}
