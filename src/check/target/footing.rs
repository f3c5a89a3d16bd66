//! How sure it is that the client reads a setup where it stands, and which findings rest on that.

use crate::check::{Diagnostic, Severity};

/// From the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    InPlace,
    /// Dotfiles or a template: an install step may add files, links and modes.
    Undeployed,
    /// A `.claude` that may be a project's, or may be linked into the home folder.
    EitherScope,
    /// Skills and subagents that people install one by one, in this product or another.
    Collection,
    /// Perhaps no setup at all: an application's own `skills/`, or an archive.
    Guessed,
}

/// Rules that look for something outside the file, which an install step can put there.
const ON_SURROUNDINGS: &[&str] = &[
    "broken-import",
    "displaced-agents-md",
    "glob-matches-nothing",
    "guards-file-missing",
    "hook-import-fails",
    "hook-script-missing",
    "hook-script-not-executable",
    "inline-command-refused",
    "mcp-cannot-start",
    "mcp-file-not-read",
    "misnamed-memory",
    "missing-agent",
    "missing-server",
    "missing-skill",
    "settings-file-not-read",
    "status-line-cannot-start",
    "unknown-output-style",
    "unreadable-file",
];
const ON_SCOPE: &[&str] = &["settings-wrong-scope"];
/// Rules that take the files to be loaded together, from where they lie.
const ON_PLACE: &[&str] = &[
    "built-in-name",
    "call-refused",
    "listing-over-budget",
    "misplaced-skill",
    "plugin-breaks-on-install",
    "plugin-path-misses",
    "plugin-prefix-missing",
    "rival-descriptions",
    "shadowed-name",
];

impl Footing {
    /// Makes a hint of a finding that rests on a guess, and says which.
    pub fn weigh(self, found: &mut Diagnostic) {
        let is_among = |rules: &[&str]| rules.contains(&found.rule);
        let (rests_on_it, guess) = match self {
            Self::InPlace => return,
            Self::Undeployed => (is_among(ON_SURROUNDINGS), "unless installing mends it"),
            Self::EitherScope => (
                is_among(ON_SURROUNDINGS) || is_among(ON_SCOPE),
                "unless this is installed in the home folder",
            ),
            Self::Collection => (
                is_among(ON_SURROUNDINGS) || is_among(ON_PLACE),
                "if this folder is installed as it is",
            ),
            Self::Guessed => (true, "if this folder is for Claude Code at all"),
        };
        if !rests_on_it {
            return;
        }
        found.fix = None;
        if found.severity > Severity::Hint {
            found.severity = Severity::Hint;
            found.message = format!("{} ({guess})", found.message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_that_is_named_exists() {
        for name in [ON_SURROUNDINGS, ON_SCOPE, ON_PLACE].concat() {
            assert!(crate::check::find_rule(name).is_some(), "{name}");
        }
    }
}
