//! Settings that switch off their file, or that the client passes over.

use super::prelude::Group;

pub(super) const GROUP: Group = Group { title: "Settings", rules: &[] };
