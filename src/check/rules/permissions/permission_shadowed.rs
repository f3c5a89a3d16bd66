//! An allow or ask rule that a stricter rule covers in full.

use super::well_formed;
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions::{self, Anchor, Entry};
use crate::claude::client::settings;
use crate::claude::facts::{Tool, tools};
use crate::format::glob::PathPattern;

pub const RULE: Rule = Rule {
    name: "permission-shadowed",
    severity: Severity::Warning,
    summary: "An allow or ask rule is covered by a stricter one, and so never applies.",
    explanation: "\
Rules are checked in the order deny, ask, allow, across all scopes, and the
first match decides. A narrower allow rule can't carve an exception out of a
deny or ask rule.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {
  "deny": ["Bash(git *)"],
  "allow": ["Bash(git status)"]
}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {
  "deny": ["Bash(git push *)"],
  "allow": ["Bash(git status)"]
}}"#,
    )],
    check,
};

/// A deny or ask rule, with its path compiled once.
struct Strict<'a> {
    entry: Entry<'a>,
    rule: permissions::Rule<'a>,
    pattern: std::cell::OnceCell<Option<PathPattern>>,
}

fn check(cx: &Context, report: &mut Report) {
    let accepted: Vec<_> = settings::accepted(cx.setup)
        .map(|file| &file.path)
        .collect();
    let rules: Vec<_> = well_formed(cx)
        .filter(|(entry, _)| accepted.contains(&&entry.file.path))
        .collect();
    let strict = rules
        .iter()
        .filter(|(entry, _)| entry.decision != Decision::Allow);
    let strict: Vec<_> = strict
        .map(|&(entry, rule)| Strict {
            entry,
            rule,
            pattern: Default::default(),
        })
        .collect();
    // An exclusion reopens paths, so with one about, no path is known to be covered.
    let has_exclusion = strict
        .iter()
        .any(|it| it.rule.specifier.is_some_and(|path| path.starts_with('!')));
    for (entry, rule) in &rules {
        if entry.decision == Decision::Deny || !cx.reports(&entry.file.path) {
            continue;
        }
        let hides_it = |it: &&Strict| {
            it.entry.decision != entry.decision && it.covers(entry, rule, has_exclusion)
        };
        let Some(Strict { entry: wider, .. }) = strict.iter().find(hides_it) else {
            continue;
        };
        let list = permissions::list_of(wider.decision);
        let place = if wider.file.path == entry.file.path {
            String::new()
        } else {
            format!(" in {}", cx.show(&wider.file.path))
        };
        let message = format!(
            "`{}` never applies: the {list} rule `{}`{place} covers it and is checked first",
            entry.text, wider.text
        );
        report
            .at(entry.file, &entry.node.span, message)
            .help(format!("narrow the {list} rule, or remove this one"));
    }
}

impl Strict<'_> {
    /// The narrow rule's wildcards are tested as plain text, which only a wildcard of the wide rule
    /// can match.
    fn covers(&self, entry: &Entry, narrow: &permissions::Rule, has_exclusion: bool) -> bool {
        let wide = self.rule;
        let Some(wide_pattern) = wide.specifier else {
            // A server's name stands for all its tools.
            if narrow.tool.matches("__").count() == 1 {
                return wide.names_tool(&format!("{}__*", narrow.tool));
            }
            return wide.names_tool(narrow.tool);
        };
        let Some(pattern) = narrow.specifier else {
            return false;
        };
        if tools::current_name(wide.tool) != tools::current_name(narrow.tool) {
            return false;
        }
        match wide.built_in() {
            Some(Tool::Bash | Tool::PowerShell) => match pattern.strip_suffix(":*") {
                Some(start) => wide.covers_command(&format!("{start} *")),
                None => wide.covers_command(pattern),
            },
            Some(Tool::Read | Tool::Edit) => !has_exclusion && self.covers_path(entry, narrow),
            _ => wide_pattern == pattern || wide_pattern == "domain:*",
        }
    }

    fn covers_path(&self, entry: &Entry, narrow: &permissions::Rule) -> bool {
        let (Some(wide), Some(narrow)) = (self.rule.path(), narrow.path()) else {
            return false;
        };
        let is_same_start = wide.anchor == narrow.anchor
            && (wide.anchor != Anchor::Source || self.entry.file.scope == entry.file.scope);
        let pattern = || {
            self.pattern
                .get_or_init(|| wide.compile(Decision::Deny).ok())
        };
        // Compiling is costly, and a pattern can cover only what holds its longest literal run.
        let literal = wide
            .pattern
            .split(['*', '?', '/', '[', ']'])
            .max_by_key(|run| run.len())
            .unwrap_or_default();
        is_same_start
            && narrow.pattern.contains(literal)
            && pattern()
                .as_ref()
                .is_some_and(|pattern| pattern.covers(&narrow.pattern.replace("**", "*/*")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn only_a_rule_that_is_covered_in_full_is_shadowed() {
        for (deny, allow, words) in [
            ("Bash", "Bash(ls)", "never applies"),
            ("Bash(npm:*)", "Bash(npm test:*)", "never applies"),
            ("Read(./.env.*)", "Read(./.env.example)", "never applies"),
            ("mcp__db", "mcp__db__query", "never applies"),
            ("Bash(git push *)", "Bash(git *)", ""),
            ("Bash(git push)", "Bash(git push *)", ""),
            ("Edit(src/*.lock)", "Edit(src/**)", ""),
        ] {
            let settings =
                serde_json::json!({"permissions": {"deny": [deny], "allow": [allow]}}).to_string();
            assert_finding(&RULE, &[(".claude/settings.json", &settings)], words);
        }
    }
}
