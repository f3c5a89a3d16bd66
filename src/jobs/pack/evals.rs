//! Trigger tests, as they are for `claudegen test` and as cases for `claude plugin eval`.

use std::path::Path;

use serde_json::{Value, json};

use super::bundle::Bundle;
use crate::claude::client::listing::{Entry, Standing};
use crate::claude::facts::{Kind, Starter};
use crate::format::frontmatter;
use crate::format::name::Name;
use crate::jobs::share::Reason;
use crate::jobs::test::trigger::Subject;
use crate::trigger::cases::{self, Case};

/// Enough for a trigger that follows a look at the project.
const MAX_TURNS: u32 = 3;

pub(super) fn add(entry: &Entry, bundle: &mut Bundle) {
    let subject = Subject::of(bundle.setup, entry);
    if !subject.has_tests() || bundle.admit(&subject.file).is_none() {
        return;
    }
    let mut cases = match subject.cases(bundle.setup) {
        Ok(cases) => cases,
        Err(error) => return bundle.leave(format!("the eval cases of {}", entry.name), error),
    };
    // It may have further test files, which are listed with the rest of its folder.
    cases.retain(|case| bundle.first_secret(&subject.file, &case.query).is_none());
    if let Some(place) = subject
        .file
        .strip_prefix(bundle.site.setup_folder())
        .ok()
        .filter(|it| it.starts_with("evals"))
    {
        bundle.put_text(place, cases::render(&cases));
    }
    if entry.standing == Standing::UserOnly {
        return bundle.leave(
            format!("the eval cases of {}", entry.name),
            Reason::UserOnly,
        );
    }
    let stem = Name::joined(entry.kind.as_str(), &entry.name);
    let free = (1..).map(|number| Path::new("evals").join(format!("{stem}-{number}")));
    let folders: Vec<_> = free
        .filter(|it| !bundle.files.contains_key(&it.join("prompt.md")))
        .take(cases.len())
        .collect();
    for (case, folder) in cases.iter().zip(folders) {
        let (prompt, grader) = eval_case(case, entry, bundle.request.name.as_str());
        bundle.put_text(folder.join("prompt.md"), prompt);
        bundle.put_text(folder.join("graders").join("trigger.md"), grader);
    }
}

fn eval_case(case: &Case, entry: &Entry, plugin: &str) -> (String, String) {
    let starter = match entry.kind {
        Kind::Subagent => Starter::SUBAGENT,
        _ => Starter::SKILL,
    };
    let tool = starter.tool.name();
    let key = starter.parameter;
    let names: Vec<_> = [&entry.name]
        .into_iter()
        .chain(&entry.alias)
        .map(|name| regex::escape(name).replace("\\-", "-"))
        .collect();
    let input = format!(r#""{key}"\s*:\s*"({plugin}:)?({})""#, names.join("|"));
    let prompt =
        json!({"tags": ["trigger", entry.name], "max_turns": MAX_TURNS, "allowed_tools": [tool]});
    let mut grader = json!({"type": "tool_used", "tool": tool, "input_match": input});
    if !case.should_trigger {
        grader["min"] = 0.into();
        grader["max"] = 0.into();
        grader["arm"] = "both".into();
    }
    let head = |fields: &Value| {
        fields
            .as_object()
            .map(frontmatter::render)
            .unwrap_or_default()
    };
    (
        format!("{}\n{}\n", head(&prompt), case.query),
        head(&grader),
    )
}
