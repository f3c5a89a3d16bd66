//! With `--portable`: a skill is outside the Agent Skills spec.

use crate::check::rules::prelude::*;
use crate::claude::facts::{Kind, fields, limits};
use crate::format::frontmatter::State;
use crate::format::name::Name;

pub const RULE: Rule = Rule {
    name: "unportable-skill",
    severity: Severity::Hint,
    summary: "With `--portable`: a skill is outside the Agent Skills spec.",
    explanation: "\
The spec, which claude.ai uploads and other agents follow, has six fields:
`name`, `description`, `license`, `compatibility`, `metadata` and
`allowed-tools`. It requires a `name` that equals the folder's, in lower-case
letters, digits and hyphens, a `description` of at most 1,024 characters, and
strict YAML. Claude Code enforces none of this.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nargument-hint: <version>\n---\n\
         List the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\nname: changelog\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

const LENGTHS: &[(&str, usize)] = &[
    ("description", limits::DESCRIPTION_CHARS),
    ("compatibility", 500),
];

fn check(cx: &Context, report: &mut Report) {
    if !cx.options.portable {
        return;
    }
    for skill in cx.subjects(&[Role::Skill]) {
        let mut say = |key: &str, message: &str, mend: &str| {
            report
                .at(skill, &skill.span_of_key(&[key]), message)
                .help(mend);
        };
        for field in skill.fields() {
            let key = &field.key;
            if !fields::find(Kind::Skill, key).is_some_and(|known| known.portable) {
                let message =
                    format!("`{key}` is not in the Agent Skills spec, so an upload is refused");
                say(key, &message, "remove it, or move it under `metadata`");
            }
        }
        let text = |key: &str| skill.frontmatter.text(key);
        if text("name").is_none_or(|name| name != skill.slug || name.parse::<Name>().is_err()) {
            let message = "the Agent Skills spec requires a `name` that equals the folder's, \
                 in lower-case letters, digits and hyphens";
            say("name", message, "give both the same such name");
        }
        if text("description").is_none() {
            let message = "the Agent Skills spec requires a `description`";
            say("description", message, "add one");
        }
        for &(key, most) in LENGTHS {
            if text(key).is_some_and(|text| text.chars().count() > most) {
                let message = format!("the Agent Skills spec allows `{key}` {most} characters");
                say(key, &message, "shorten it");
            }
        }
        if skill.frontmatter.state == State::Repaired {
            let message = "this frontmatter is not strict YAML, and only Claude Code repairs it";
            say(
                "description",
                message,
                "quote values that hold `: ` or brackets",
            );
        }
    }
}
