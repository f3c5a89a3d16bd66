//! Hooks that can't do their job.

use super::prelude::Group;

pub(super) const GROUP: Group = Group { title: "Hooks", rules: &[] };
