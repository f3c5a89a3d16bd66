//! A file has no instructions below its frontmatter.

use crate::check::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "empty-body",
    severity: Severity::Warning,
    summary: "A file has no instructions below its frontmatter.",
    explanation: "\
The body is what Claude is given: a skill's steps, a subagent's system prompt, a
rule's or style's text. Frontmatter alone tells it nothing.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\n---\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx
        .subjects(Role::ALL)
        .filter(|subject| subject.body().trim().is_empty())
    {
        // These can do a job by their fields alone.
        let has_a_job = ["hooks", "skills", "initialPrompt"]
            .iter()
            .any(|key| subject.field(key).is_some());
        let is_placeholder = subject.role == Role::Rule && subject.fields().is_empty();
        if !has_a_job && !is_placeholder {
            let message = format!(
                "this {} has no body, so Claude gets no instructions from it",
                subject.role
            );
            report
                .at(subject, &subject.span_of_key(&[]), message)
                .help("write them below the frontmatter");
        }
    }
}
