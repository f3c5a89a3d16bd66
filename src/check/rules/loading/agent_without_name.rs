//! A subagent with no `name`.

use crate::check::rules::prelude::*;
use crate::text::lines;

pub const RULE: Rule = Rule {
    name: "agent-without-name",
    severity: Severity::Error,
    summary: "A subagent has no `name`.",
    explanation: "\
A subagent is known by its `name` field, never by its file name. Without one,
Claude Code skips the file and says nothing.",
    bad: &[file(".claude/agents/reviewer.md", "---\ndescription: Reviews a diff for bugs.\n---\nReview the diff.\n")],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff for bugs.\n---\nReview the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.reported(cx.setup.agents()) {
        let fields = &agent.frontmatter.fields;
        if !fields.members().is_empty() && fields.get("name").is_none() {
            let top = agent.frontmatter.yaml.start;
            let line = format!("name: {}{}", agent.slug, lines::ending(&agent.text));
            report
                .at(agent, &(0..3), "this subagent has no `name`, so Claude Code skips it")
                .help(format!("add `name: {}`", agent.slug))
                .fix(Fix::replace(&(top..top), line).waking_if(fields.get("hooks").is_some()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn a_readme_is_no_subagent() {
        assert!(findings(&RULE, &[(".claude/agents/README.md", "# Our agents\n")]).is_empty());
    }
}
