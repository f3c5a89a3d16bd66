//! Generating a saved workflow: a script that runs many subagents.

use serde_json::Value;

use super::{Draft, GenerateError, Generator, Job, Question};
use crate::claude::facts::names;
use crate::jobs::blueprints::Values;

pub(super) const GENERATOR: Generator = Generator { questions, write };

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = Vec::new();
    if job.request.description().is_none() {
        questions.push(job.ask_text("What should the subagents get done?"));
    }
    questions.push(job.ask_blueprint("How should they go about it?"));
    questions.extend([job.ask_name(), job.ask_description(), job.ask_scope()]);
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let description = job.description();
    let task = if job.text().is_empty() {
        description.as_str()
    } else {
        job.text()
    };
    // Every text reaches the template as a literal, so no template can let one run as code.
    let as_code = |(key, value): (String, Value)| match value {
        Value::Bool(_) | Value::Number(_) => (key, value),
        _ => (key, literal(&value).into()),
    };
    let values: Values = job
        .template_values([("text", task.into())])
        .into_iter()
        .map(as_code)
        .collect();
    let body = job.blueprint.body(&values)?;
    draft.plan.create(
        job.file()?,
        format!("{}\n{body}", meta(job.name.as_str(), &description, &body)),
    );

    if job.request.blueprint.is_none() {
        let pattern = format!(
            "Its pattern is {}. {}.",
            job.blueprint.name, job.blueprint.manifest.summary
        );
        draft.decide(pattern, "--blueprint");
    }
    for question in &job.blueprint.manifest.questions {
        let default = question.default.as_deref().unwrap_or_default();
        if !default.is_empty() && job.request.typed_named(&question.key).is_empty() {
            draft.decide(
                format!("{} {default}.", question.ask),
                format!("--set {}=VALUE", question.key),
            );
        }
    }
    let name = job.name.as_str();
    if names::BUILT_IN_COMMANDS.contains(&name)
        || job.setup.skills().iter().any(|skill| skill.slug == name)
    {
        draft.warn(format!(
            "there is a /{name} already; another name keeps the two apart"
        ));
    }
    draft.then(
        "Each run starts many subagents. In Claude Code, type",
        Some(format!("/{}", job.command_name())),
    );
    Ok(())
}

/// The block that the client requires first, as a pure literal. It lists the body's phases.
fn meta(name: &str, description: &str, body: &str) -> String {
    let titles = body
        .lines()
        .filter_map(|line| line.trim().strip_prefix("phase('")?.strip_suffix("')"));
    let titles: indexmap::IndexSet<_> = titles.collect();
    let phases: Vec<_> = titles
        .into_iter()
        .map(|title| format!("{{ title: {} }}", literal(&title.into())))
        .collect();
    format!(
        "export const meta = {{\n  name: {},\n  description: {},\n  phases: [{}],\n}}\n",
        literal(&name.into()),
        literal(&description.into()),
        phases.join(", ")
    )
}

/// A value as JavaScript on one line. The client refuses a character that it can't show.
fn literal(value: &Value) -> String {
    let mut code = String::new();
    for c in value.to_string().chars() {
        if is_invisible(c) {
            code += &format!("\\u{:04x}", u32::from(c));
        } else {
            code.push(c);
        }
    }
    code
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_is_one_literal_on_one_line(
            text in "[\"'`$\\\\{}a畫\r\n\u{1b}\u{85}\u{2028}]{0,24}"
        ) {
            let code = literal(&text.as_str().into());
            let breaks_line = |c: char| c.is_control() || c == '\u{2028}';
            prop_assert!(!code.contains(breaks_line), "{}", code);
            prop_assert_eq!(serde_json::from_str::<String>(&code).unwrap(), text);
        }
    }
}
