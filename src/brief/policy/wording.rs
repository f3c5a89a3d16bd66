//! A policy in plain words.

use std::fmt;

use super::action::Action;
use super::flags::Takes;
use super::text::Text;
use super::{Ban, Policy};

/// "never edit `data/*.json`", "ask before running `git commit`".
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = match (self.action, self.target.as_str()) {
            (Action::Change, "*" | "**" | ".") => "file".to_owned(),
            (Action::Run, "*") => "any command".to_owned(),
            (Action::Fetch, "*") => "any site".to_owned(),
            (action, "*" | "**" | ".") if action.takes() == Takes::Path => "any file".to_owned(),
            (action, text) if action.takes() == Takes::Match => text_in_words(text),
            (_, target) => format!("`{target}`"),
        };
        write!(f, "{} {target}", self.kind().phrase())
    }
}

impl Policy {
    /// The bans, their conditions and their exceptions, as one clause.
    pub fn describe(&self) -> String {
        let mut words = self.rule(&self.bans);
        if !self.exceptions.is_empty() {
            words += &format!(", except with {}", quoted(&self.exceptions));
        }
        words
    }

    /// Some of its bans, with all that limits them but the excepted commands.
    pub(crate) fn rule<'a>(&self, bans: impl IntoIterator<Item = &'a Ban>) -> String {
        let bans: Vec<_> = bans.into_iter().map(Ban::to_string).collect();
        let conditions = self.conditions().join(" ");
        let mut words = match (&bans[..], conditions.as_str()) {
            (_, "") => bans.join("; "),
            ([ban], _) => format!("{ban} {conditions}"),
            _ => format!("{}; each only {conditions}", bans.join("; ")),
        };
        let limits = &self.limits;
        for (lead, all) in [
            ("except", &self.spared),
            ("except on", &limits.except_operands),
            ("except on the branch", &limits.except_branches),
            ("except", &limits.except_tools),
            ("except", &limits.except_domains),
        ] {
            if !all.is_empty() {
                words += &format!(", {lead} {}", quoted(all));
            }
        }
        words
    }

    fn conditions(&self) -> Vec<String> {
        let limits = &self.limits;
        let mut conditions = Vec::new();
        for (is_set, words) in [
            (limits.directly, "directly"),
            (limits.with_operand, "with an operand"),
            (limits.without_operand, "without an operand"),
            (limits.outside_project, "outside the project"),
            (limits.committed, "once it is committed"),
            (limits.generated, "with a generated-code header"),
        ] {
            if is_set {
                conditions.push(words.to_owned());
            }
        }
        for (lead, texts) in [("with", &limits.with), ("without", &limits.without)] {
            if !texts.is_empty() {
                let texts: Vec<_> = texts.iter().map(|text| text_in_words(text)).collect();
                conditions.push(format!("{lead} {}", texts.join(" or ")));
            }
        }
        if limits.files.is_empty() && self.bans.iter().any(|ban| ban.action.is_on_content()) {
            conditions.push("in code".to_owned());
        }
        for (lead, all) in [
            ("in", &limits.files),
            ("in the folder", &limits.folders),
            ("on the branch", &limits.branches),
        ] {
            if !all.is_empty() {
                conditions.push(format!("{lead} {}", quoted(all)));
            }
        }
        conditions
    }
}

fn text_in_words(typed: &str) -> String {
    Text::parse(typed)
        .unwrap_or(Text::Literal(typed))
        .in_words()
}

fn quoted(all: &[String]) -> String {
    format!("`{}`", all.join("` or `"))
}
