//! A policy in plain words.

use std::fmt;

use super::action::Action;
use super::flags::{Flag, Takes};
use super::text::Text;
use super::{Ban, Policy};

/// Each limit that is a condition, and the words that stand for it or lead up to its values.
const CONDITIONS: [(Flag, &str); 11] = [
    (Flag::Directly, "directly"),
    (Flag::WithOperand, "with an operand"),
    (Flag::WithoutOperand, "without an operand"),
    (Flag::With, "with"),
    (Flag::Without, "without"),
    (Flag::InFile, "in"),
    (Flag::Generated, "with a generated-code header"),
    (Flag::Committed, "once it is committed"),
    (Flag::OutsideProject, "outside the project"),
    (Flag::InFolder, "in the folder"),
    (Flag::OnBranch, "on the branch"),
];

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
        let limited = |ban: &Ban| [vec![ban.to_string()], self.conditions(ban.action)].concat();
        let bans: Vec<_> = bans.into_iter().map(|ban| limited(ban).join(" ")).collect();
        let mut words = bans.join("; ");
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

    /// The limits that narrow a ban on this action.
    fn conditions(&self, action: Action) -> Vec<String> {
        let mut conditions = Vec::new();
        for (flag, lead) in CONDITIONS {
            let values = self.values(flag);
            if !flag.is_about(action) {
                continue;
            }
            match flag.takes() {
                _ if values.is_empty() && flag == Flag::InFile => {
                    conditions.push("in code".to_owned());
                }
                _ if values.is_empty() => {}
                Takes::Nothing => conditions.push(lead.to_owned()),
                Takes::Match => {
                    let texts: Vec<_> = values.into_iter().map(text_in_words).collect();
                    conditions.push(format!("{lead} {}", texts.join(" or ")));
                }
                _ => conditions.push(format!("{lead} `{}`", values.join("` or `"))),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_said_only_of_the_bans_that_it_narrows() {
        let policy = Policy::of("--no-add import:a --ask-run b --with c --on-branch d --except e");
        let said = "never add an import of `a` in code on the branch `d`; \
            ask before running `b` with `c` on the branch `d`, except with `e`";
        assert_eq!(policy.describe(), said);
    }
}
