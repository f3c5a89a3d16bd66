//! Permission rules that the client drops, never consults, or reads otherwise than they were meant.

mod grant_without_effect;
mod permission_dead_pattern;
mod permission_malformed;
mod permission_never_consulted;
mod permission_shadowed;
mod permission_too_exact;
mod permission_unknown_name;
mod permission_unknown_tool;
mod permission_wrong_anchor;

use super::prelude::{Context, Group, Report};
use super::settings::respell;
use crate::check::Diagnostic;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions::{self, Entry, Rule};

pub(super) const GROUP: Group = Group {
    title: "Permission rules",
    rules: &[
        permission_malformed::RULE,
        permission_unknown_tool::RULE,
        permission_unknown_name::RULE,
        permission_never_consulted::RULE,
        permission_dead_pattern::RULE,
        permission_too_exact::RULE,
        permission_wrong_anchor::RULE,
        permission_shadowed::RULE,
        grant_without_effect::RULE,
    ],
};

pub(super) use permission_dead_pattern::flaw as pattern_flaw;
pub(super) use permission_too_exact::is_seldom_exact;

/// Why a rule can't work.
pub(super) struct Flaw {
    pub problem: String,
    pub mend: String,
    /// The rule that was plainly meant.
    pub meant: Option<String>,
}

impl Flaw {
    fn new(problem: impl Into<String>, mend: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            mend: mend.into(),
            meant: None,
        }
    }

    fn meaning(problem: impl Into<String>, meant: String) -> Self {
        Self {
            problem: problem.into(),
            mend: format!("write `{meant}`"),
            meant: Some(meant),
        }
    }

    /// A mended deny or ask rule only takes rights away, so that fix is safe.
    fn report<'r>(self, report: &'r mut Report, entry: &Entry) -> &'r mut Diagnostic {
        let effect = match entry.decision {
            Decision::Allow => "allows",
            Decision::Ask => "asks about",
            _ => "denies",
        };
        let fix = self.meant.map(|meant| {
            respell(&entry.node.span, &meant).waking_if(entry.decision == Decision::Allow)
        });
        report
            .at(
                entry.file,
                &entry.node.span,
                format!("`{}` {effect} nothing: {}", entry.text, self.problem),
            )
            .help(self.mend)
            .fix(fix)
    }
}

fn entries<'a>(cx: &'a Context) -> impl Iterator<Item = Entry<'a>> {
    cx.settings_files().flat_map(permissions::entries)
}

/// The rules that the client keeps.
fn well_formed<'a>(cx: &'a Context) -> impl Iterator<Item = (Entry<'a>, Rule<'a>)> {
    let kept = entries(cx).filter(|entry| permission_malformed::flaw(entry).is_none());
    kept.filter_map(|entry| Some((entry, entry.rule().ok()?)))
}

#[cfg(test)]
mod tests {
    use crate::check::Rule;
    use crate::check::rules::testing::assert_finding;

    /// Each case is a list, one permission rule in it, and words of the finding; no words for no
    /// finding.
    pub fn assert_findings(rule: &Rule, cases: &[(&str, &str, &str)]) {
        for (list, text, words) in cases {
            let settings = serde_json::json!({"permissions": {*list: [text]}}).to_string();
            assert_finding(rule, &[(".claude/settings.json", &settings)], words);
        }
    }
}
