//! MCP servers that never start, start wrongly, or give away a secret.

mod literal_secret;
mod mcp_cannot_start;
mod mcp_entry_dropped;
mod mcp_file_not_read;
mod mcp_ignored_field;
mod mcp_server_not_approved;
mod mcp_variable_not_expanded;
mod mcp_wrong_wrapper;

use super::prelude::Group;
use crate::claude::facts::server;
use crate::format::tree::Node;

pub(super) const GROUP: Group = Group {
    title: "MCP",
    rules: &[
        mcp_file_not_read::RULE,
        mcp_wrong_wrapper::RULE,
        mcp_entry_dropped::RULE,
        mcp_ignored_field::RULE,
        mcp_cannot_start::RULE,
        mcp_variable_not_expanded::RULE,
        mcp_server_not_approved::RULE,
        literal_secret::RULE,
    ],
};

/// The transport that the client takes an entry for.
fn transport(entry: &Node) -> &str {
    entry
        .get("type")
        .and_then(Node::as_str)
        .unwrap_or(server::STDIO)
}

/// The strings of an entry that the client expands and passes on, each with the name that it goes
/// by.
fn strings(entry: &Node) -> impl Iterator<Item = (&str, &Node, &str)> {
    let fields = server::EXPANDED_FIELDS
        .into_iter()
        .filter_map(|key| Some((key, entry.get(key)?)));
    let named = fields.flat_map(|(key, node)| {
        let members = node
            .read_members()
            .map(|member| (member.key.as_str(), &member.node));
        node.items()
            .iter()
            .chain([node])
            .map(move |node| (key, node))
            .chain(members)
    });
    named.filter_map(|(name, node)| Some((name, node, node.as_str()?)))
}

#[cfg(test)]
mod tests {
    use crate::check::Rule;
    use crate::check::rules::testing::assert_finding;

    /// Each case is the members of one server's entry, and words of the finding; no words for no
    /// finding.
    pub fn assert_findings(rule: &Rule, cases: &[(&str, &str)]) {
        for (entry, words) in cases {
            assert_finding(
                rule,
                &[(
                    ".mcp.json",
                    &format!(r#"{{"mcpServers": {{"notes": {{{entry}}}}}}}"#),
                )],
                words,
            );
        }
    }
}
