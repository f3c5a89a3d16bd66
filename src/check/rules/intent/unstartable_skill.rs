//! Nobody can start a skill.

use crate::check::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "unstartable-skill",
    severity: Severity::Error,
    summary: "Nobody can start a skill.",
    explanation: "\
`disable-model-invocation: true` keeps it from Claude, and `user-invocable:
false` keeps it from you. With `paths`, even `/name` fails until Claude has
touched a matching file.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "\
---
description: Drafts the changelog.
disable-model-invocation: true
user-invocable: false
---
List the commits.
",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ndisable-model-invocation: true\n---\n\
         List the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| skill.frontmatter.flag("disable-model-invocation") == Some(true))
    {
        if skill.frontmatter.flag("user-invocable") == Some(false) {
            let message = "with `disable-model-invocation: true` and `user-invocable: false`, \
                 neither Claude nor you can start this";
            report
                .at(skill, &skill.span_of_key(&["user-invocable"]), message)
                .help("remove one of the two");
        } else if skill.role == Role::Skill
            && !skill.is_in_plugin()
            && skill
                .frontmatter
                .list("paths")
                .is_some_and(|paths| paths.iter().any(|path| path != "**"))
        {
            let message = format!(
                "only you can start this skill, \
                 yet `paths` makes `/{}` fail until a matching file is touched",
                skill.slug
            );
            report
                .at(skill, &skill.span_of_key(&["paths"]), message)
                .severity(Severity::Warning)
                .help("remove `paths`");
        }
    }
}
