//! Files that the client never loads.

mod agent_without_name;

use super::prelude::Group;

pub(super) const GROUP: Group = Group { title: "Never loaded", rules: &[agent_without_name::RULE] };
