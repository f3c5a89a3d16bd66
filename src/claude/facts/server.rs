//! What the client demands of an MCP server's entry, beyond the types of its fields.

use super::shape::{Shape, key};

/// The key under which a file lists its servers.
pub const SERVERS_KEY: &str = "mcpServers";

/// What the name of every server's tool starts with.
pub const SERVER_PREFIX: &str = "mcp__";

/// The `type` of a server that is a local program, and of an entry that gives none.
pub const STDIO: &str = "stdio";

/// The fields whose strings the client expands and passes on.
pub const EXPANDED_FIELDS: [&str; 5] = ["command", "args", "env", "url", "headers"];

pub const OAUTH: Shape = Shape::Object(&[
    key("clientId", Shape::Text),
    key("callbackPort", Shape::Whole(1)),
    key("authServerMetadataUrl", Shape::Text),
    key("scopes", Shape::Text),
]);

/// The field without which the client drops an entry of this `type`.
pub fn required_field(transport: &str) -> &'static str {
    if transport == STDIO { "command" } else { "url" }
}
