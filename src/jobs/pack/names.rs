//! The names that skills, subagents and servers get in a plugin. A reference by the old name would find nothing.

use crate::claude::facts::Kind;

pub(super) struct Names {
    plugin: String,
    known: Vec<(Kind, String)>,
}

impl Names {
    pub fn new(plugin: &str) -> Self {
        Self {
            plugin: plugin.to_owned(),
            known: Vec::new(),
        }
    }

    pub fn add(&mut self, kind: Kind, name: &str) {
        self.known.push((kind, name.to_owned()));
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
            _ if !self.of_kind(kind).any(|known| known == name) => name.to_owned(),
            Kind::Mcp => format!("plugin:{}:{name}", self.plugin),
            _ => format!("{}:{name}", self.plugin),
        }
    }

    /// The text with each packed server's tools, and each `agentType` of a workflow, renamed.
    pub fn in_text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for server in self.of_kind(Kind::Mcp) {
            let spelt = server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
            let (old, new) = (
                format!("mcp__{spelt}"),
                format!("mcp__plugin_{}_{spelt}", self.plugin),
            );
            let renamed = |(index, rest): (usize, &str)| {
                let is_longer = !rest.starts_with("__")
                    && rest.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
                [
                    if index == 0 {
                        ""
                    } else if is_longer {
                        &old
                    } else {
                        &new
                    },
                    rest,
                ]
                .concat()
            };
            text = text.split(&old).enumerate().map(renamed).collect();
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
            "mcp__plugin_kit_db__query, mcp__plugin_kit_db, mcp__db2__query {agentType: 'kit:judge'} {agentType: 'Plan'}"
        );
    }
}
