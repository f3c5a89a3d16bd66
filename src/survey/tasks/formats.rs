//! Reading the names of tasks, and their command lines, out of each runner's file.

use serde_json::Value;

use crate::format::{json, yaml};

/// Each task's name and lines.
type Tasks = Vec<(String, Vec<String>)>;

pub(super) type Reader = fn(&str) -> Tasks;

pub(super) fn scripts(text: &str) -> Tasks {
    table(
        json::parse_extended(text).map(|it| it.to_json()),
        "/scripts",
    )
}

pub(super) fn deno(text: &str) -> Tasks {
    table(json::parse_extended(text).map(|it| it.to_json()), "/tasks")
}

pub(super) fn taskfile(text: &str) -> Tasks {
    table(yaml::from_str(text).ok(), "/tasks")
}

pub(super) fn mise(text: &str) -> Tasks {
    table(toml::from_str(text).ok(), "/tasks")
}

pub(super) fn poe(text: &str) -> Tasks {
    table(toml::from_str(text).ok(), "/tool/poe/tasks")
}

pub(super) fn pdm(text: &str) -> Tasks {
    table(toml::from_str(text).ok(), "/tool/pdm/scripts")
}

fn table(root: Option<Value>, pointer: &str) -> Tasks {
    let table = root
        .as_ref()
        .and_then(|it| it.pointer(pointer)?.as_object());
    let tasks = table.into_iter().flatten();
    tasks
        .map(|(name, task)| (name.clone(), lines_of(task)))
        .collect()
}

fn lines_of(task: &Value) -> Vec<String> {
    match task {
        Value::String(lines) => lines.lines().map(str::to_owned).collect(),
        Value::Array(steps) => steps.iter().flat_map(lines_of).collect(),
        Value::Object(fields) => {
            let mut lines = Vec::new();
            for (key, value) in fields {
                match key.as_str() {
                    "cmd" | "cmds" | "command" | "run" | "shell" => lines.extend(lines_of(value)),
                    "task" | "deps" | "depends" | "sequence" | "composite" => {
                        lines.extend(lines_of(value).iter().map(|name| format!("task {name}")));
                    }
                    _ => {}
                }
            }
            lines
        }
        _ => Vec::new(),
    }
}

pub(super) fn make(text: &str) -> Tasks {
    recipes(text, "make", |head| head.split_whitespace().collect())
}

/// What follows a recipe's name are its parameters.
pub(super) fn just(text: &str) -> Tasks {
    recipes(text, "just", |head| {
        let name = head.trim_start_matches('@').split_whitespace().next();
        Vec::from_iter(name)
    })
}

/// Rules of the form `head: prerequisites`, each with the indented lines below it. A prerequisite
/// becomes a line that starts it.
fn recipes(text: &str, program: &str, names_in: fn(&str) -> Vec<&str>) -> Tasks {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let mut tasks = Tasks::new();
    let mut open = 0;
    for line in text.lines() {
        let code = line.trim();
        if code.is_empty() || code.starts_with('#') {
            continue;
        }
        if line.starts_with([' ', '\t']) {
            for (_, lines) in &mut tasks[open..] {
                lines.push(code.trim_start_matches(['@', '-', '+']).to_owned());
            }
            continue;
        }
        let code = code.split('#').next().unwrap_or(code);
        let Some((head, rest)) = code.split_once(':') else {
            continue;
        };
        open = tasks.len();
        let rest = rest.trim_start_matches(':');
        if rest.starts_with('=') || (program == "make" && head.contains(['=', '('])) {
            continue;
        }
        let (needs, inline) = rest.split_once(';').unwrap_or((rest, ""));
        let needs = needs.split_whitespace();
        let mut lines: Vec<_> = needs.map(|name| format!("{program} {name}")).collect();
        if !inline.is_empty() {
            lines.push(inline.trim().to_owned());
        }
        for name in names_in(head) {
            tasks.push((name.to_owned(), lines.clone()));
        }
    }
    tasks
}

pub(super) fn tox(text: &str) -> Tasks {
    let mut tasks = Tasks::new();
    let mut is_open = false;
    let mut in_commands = false;
    for line in text.lines() {
        if line.starts_with('[') {
            let name = line.trim().strip_prefix("[testenv:");
            is_open = name.is_some();
            in_commands = false;
            if let Some(name) = name {
                tasks.push((name.trim_end_matches(']').to_owned(), Vec::new()));
            }
            continue;
        }
        let mut command = line.trim();
        if !line.starts_with([' ', '\t'])
            && let Some((key, value)) = line.split_once('=')
        {
            in_commands = key.starts_with("commands");
            command = value.trim();
        }
        if is_open
            && in_commands
            && !command.is_empty()
            && let Some((_, lines)) = tasks.last_mut()
        {
            lines.push(command.to_owned());
        }
    }
    tasks
}

pub(super) fn nox(text: &str) -> Tasks {
    let mut tasks = Tasks::new();
    let mut is_session = false;
    for line in text.lines() {
        is_session |= line.starts_with("@nox.session") || line.starts_with("@session");
        if let Some(definition) = line.strip_prefix("def ") {
            if is_session {
                tasks.push((leading_name(definition), Vec::new()));
            }
            is_session = false;
        } else if line.contains("session.run(")
            && let Some((_, lines)) = tasks.last_mut()
        {
            let quoted: Vec<_> = line.split(['"', '\'']).skip(1).step_by(2).collect();
            lines.push(quoted.join(" "));
        }
    }
    tasks
}

/// Only what stands outside every namespace.
pub(super) fn rake(text: &str) -> Tasks {
    let mut tasks = Tasks::new();
    for line in text.lines().filter(|it| !it.starts_with([' ', '\t', '#'])) {
        let named = line.strip_prefix("task ");
        let made = line
            .split_once("Task.new")
            .or(line.split_once("Task.create"));
        let mut name = leading_name(named.or(made.map(|(_, rest)| rest)).unwrap_or_default());
        if line.contains("TestTask") && matches!(name.as_str(), "" | "do") {
            name = "test".to_owned();
        }
        tasks.push((name, Vec::new()));
    }
    tasks
}

pub(super) fn gradle(text: &str) -> Tasks {
    let mut tasks = Tasks::new();
    for line in text.lines().map(str::trim) {
        let registered = line.strip_prefix("tasks.register");
        let quoted = registered.and_then(|rest| rest.split(['"', '\'']).nth(1));
        if let Some(name) = quoted.or(line.strip_prefix("task ")) {
            tasks.push((leading_name(name), Vec::new()));
        }
    }
    tasks
}

/// The name at the start of some code, past any bracket, quote or colon.
fn leading_name(code: &str) -> String {
    let name = code.trim_start_matches([' ', '(', ':', '"', '\'']).chars();
    name.take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const READERS: [Reader; 12] = [
        scripts, deno, taskfile, mise, poe, pdm, make, just, tox, nox, rake, gradle,
    ];

    #[test]
    fn each_format_gives_a_task_and_its_lines() {
        let cases: [(Reader, &str, &[&str]); 10] = [
            (scripts, r#"{"scripts": {"lint": ["a", "b"]}}"#, &["a", "b"]),
            (taskfile, "tasks:\n  lint:\n    cmds: [a]", &["a"]),
            (mise, "[tasks.lint]\nrun = 'a'", &["a"]),
            (poe, "[tool.poe.tasks]\nlint = 'a'", &["a"]),
            (
                make,
                "X := a:b\r\nlint: gen ## Lints\r\n\t@a\\\r\nb\r\nY := c\r\n\td",
                &["make gen", "a b"],
            ),
            (just, "set x := 1\n@lint *args='':\n  a", &["a"]),
            (tox, "[testenv:lint]\ndeps = x\ncommands =\n  a", &["a"]),
            (
                nox,
                "@nox.session\ndef lint(session):\n    session.run('a', 'b')",
                &["a b"],
            ),
            (rake, "RuboCop::RakeTask.new(:lint)", &[]),
            (gradle, "tasks.register<Exec>(\"lint\") {", &[]),
        ];
        for (read, text, lines) in cases {
            let tasks = read(text);
            assert_eq!(tasks.len(), 1, "{text}");
            assert_eq!(tasks[0].0, "lint", "{text}");
            assert_eq!(tasks[0].1, lines, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn line_endings_change_nothing(text in "(a|畫|:|=|;|#| |\t|\n|task |\\[testenv:){0,30}") {
            for read in READERS {
                prop_assert_eq!(read(&text), read(&text.replace('\n', "\r\n")));
            }
        }
    }
}
