//! Permission rules that are malformed or never consulted.

use super::prelude::Group;

pub(super) const GROUP: Group = Group { title: "Permission rules", rules: &[] };
