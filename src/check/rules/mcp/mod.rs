//! MCP servers that won't start.

use super::prelude::Group;

pub(super) const GROUP: Group = Group { title: "MCP servers", rules: &[] };
