//! The names that skills, subagents and servers get in a plugin.
//! A reference by the old name would find nothing.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::claude::facts::Kind;
use crate::claude::facts::server::SERVER_PREFIX;

pub(super) struct Names {
    plugin: String,
    known: IndexSet<(Kind, String)>,
    /// Each server, as the names of its tools spell it.
    servers: FxHashSet<String>,
}

impl Names {
    pub fn new(plugin: &str) -> Self {
        Self {
            plugin: plugin.to_owned(),
            known: IndexSet::new(),
            servers: FxHashSet::default(),
        }
    }

    pub fn add(&mut self, kind: Kind, name: &str) {
        self.known.insert((kind, name.to_owned()));
        if kind == Kind::Mcp {
            self.servers
                .insert(name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"));
        }
    }

    fn of_kind(&self, wanted: Kind) -> impl Iterator<Item = &str> {
        self.known
            .iter()
            .filter(move |(kind, _)| *kind == wanted)
            .map(|(_, name)| name.as_str())
    }

    /// What the thing is called once packed. One that isn't packed keeps its name.
    pub fn scoped(&self, kind: Kind, name: &str) -> String {
        match kind {
            _ if !self.known.contains(&(kind, name.to_owned())) => name.to_owned(),
            Kind::Mcp => format!("plugin:{}:{name}", self.plugin),
            _ => format!("{}:{name}", self.plugin),
        }
    }

    /// Whether the text starts with a packed server's whole name, alone or before a tool's.
    fn starts_with_server(&self, text: &str) -> bool {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        let word = words.next().unwrap_or_default();
        self.servers.contains(word)
            || word
                .match_indices("__")
                .any(|(end, _)| self.servers.contains(&word[..end]))
    }

    /// The text with each packed server's tools, and each `agentType` of a workflow, renamed.
    pub fn in_text(&self, text: &str) -> String {
        let mut pieces = text.split(SERVER_PREFIX);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text.push_str(SERVER_PREFIX);
            if self.starts_with_server(piece) {
                text.extend(["plugin_", &self.plugin, "_"]);
            }
            text.push_str(piece);
        }
        if text.contains("agentType") {
            for (agent, quote) in self
                .of_kind(Kind::Subagent)
                .flat_map(|agent| [(agent, '\''), (agent, '"')])
            {
                let spelt = |name: &str| format!("agentType: {quote}{name}{quote}");
                text = text.replace(&spelt(agent), &spelt(&self.scoped(Kind::Subagent, agent)));
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_packed_is_renamed() {
        let mut names = Names::new("kit");
        names.add(Kind::Mcp, "db");
        names.add(Kind::Subagent, "judge");
        assert_eq!(
            names.in_text(
                "mcp__db__query, mcp__db, mcp__db2__query {agentType: 'judge'} {agentType: 'Plan'}"
            ),
            "mcp__plugin_kit_db__query, mcp__plugin_kit_db, mcp__db2__query \
             {agentType: 'kit:judge'} {agentType: 'Plan'}"
        );
    }
}
