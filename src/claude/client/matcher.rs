//! A group's `matcher`: reading one, and what it matches.

use crate::claude::facts::Tool;

/// A longer regular expression counts as broken. Real matchers hold a few tool names.
const MAX_REGEX_BYTES: usize = 2_000;

#[derive(Clone, Debug)]
pub enum Matcher<'a> {
    All,
    /// Exact names, in which case counts.
    Names(Vec<&'a str>),
    /// An unanchored JavaScript regular expression.
    Regex(regress::Regex),
    /// The same, for a pattern on which a backtracking engine could take hours.
    Linear(regex::bytes::Regex),
    /// It matches nothing, for this reason.
    Broken(String),
}

impl<'a> Matcher<'a> {
    pub fn parse(text: &'a str) -> Self {
        if matches!(text, "" | "*") {
            return Self::All;
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
        if text.chars().all(is_plain) {
            let names = text.split([',', '|']).map(str::trim);
            return Self::Names(names.filter(|name| !name.is_empty()).collect());
        }
        if text.len() > MAX_REGEX_BYTES {
            return Self::Broken(format!("it is longer than {MAX_REGEX_BYTES} bytes"));
        }
        let regex = match regress::Regex::new(text) {
            Ok(regex) => regex,
            Err(error) => return Self::Broken(error.text.to_lowercase()),
        };
        if !may_backtrack_for_long(text) {
            return Self::Regex(regex);
        }
        match regex::bytes::RegexBuilder::new(text).unicode(false).build() {
            Ok(regex) => Self::Linear(regex),
            Err(_) => Self::Broken("it is too tangled to test".into()),
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        match self {
            Self::All => true,
            Self::Names(names) => names.contains(&subject),
            Self::Regex(regex) => regex.find(subject).is_some(),
            Self::Linear(regex) => regex.is_match(subject.as_bytes()),
            Self::Broken(_) => false,
        }
    }

    /// Like [`Self::matches`], for a tool, which answers to its former names too.
    pub fn matches_tool(&self, name: &str) -> bool {
        let Some(tool) = Tool::find(name) else {
            return self.matches(name);
        };
        self.matches(tool.name())
            || tool.aliases().iter().any(|alias| self.matches(alias))
            || tool.caught_with().is_some_and(|it| self.matches(it.name()))
    }
}

/// Whether a group that repeats holds a repeat, or one alternative has a long row of them.
fn may_backtrack_for_long(pattern: &str) -> bool {
    let repeats = |text: &str| text.matches(['*', '+', '{']).count();
    let has_repeated_group = [")*", ")+", "){"].iter().any(|end| pattern.contains(end));
    (has_repeated_group && repeats(pattern) > 1)
        || pattern
            .split('|')
            .any(|alternative| repeats(alternative) > 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matcher_is_a_list_of_names_or_else_a_regex() {
        for (matcher, tool, matches) in [
            ("*", "Read", true),
            ("Edit, Write", "Write", true),
            ("Edit|Write", "NotebookEdit", false),
            ("Edit.*", "NotebookEdit", true),
            ("write", "Write", false),
            ("((.*)*)*!", "ListMcpResourcesTool", false),
            ("Write(*.txt)", "Write", false),
            ("Bash", "Monitor", true),
            ("Bash", "PowerShell", false),
            ("KillShell", "TaskStop", true),
            ("Peers$", "ListAgents", true),
            ("mcp__db", "mcp__db__query", false),
            ("^mcp__(?!db__)", "mcp__web__get", true),
        ] {
            assert_eq!(
                Matcher::parse(matcher).matches_tool(tool),
                matches,
                "{matcher} {tool}"
            );
        }
    }
}
