//! Every kind of ban and limit, and the tables of programs, against `tests/corpus/guard`.

use std::collections::BTreeMap;
use std::fs;

use claudegen::internals::Policy;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox, checkout};

#[derive(Deserialize)]
struct Corpus {
    files: BTreeMap<String, String>,
    #[serde(default)]
    staged: BTreeMap<String, String>,
    untracked: BTreeMap<String, String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    policy: Policy,
    stops: Vec<Call>,
    passes: Vec<Call>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Call {
    Shell(String),
    Tool(BTreeMap<String, Value>),
}

fn project(corpus: &Corpus) -> Sandbox {
    let sandbox = Sandbox::new();
    let commit = "git init -q && git symbolic-ref HEAD refs/heads/main && git add . \
        && git -c user.name=a -c user.email=a@example.com commit -qm a";
    for (files, line) in [
        (&corpus.files, commit),
        (&corpus.staged, "git add ."),
        (&corpus.untracked, "true"),
    ] {
        for (name, text) in files {
            sandbox.write(name, text);
        }
        Run::of(sandbox.program("sh").args(["-c", line]), "").exits(0);
    }
    sandbox
}

fn answer(sandbox: &Sandbox, policy: &Policy, call: &Call) -> String {
    let (tool, input) = match call {
        Call::Shell(line) => ("Bash".to_owned(), json!({"command": line})),
        Call::Tool(call) => call.clone().pop_first().unwrap(),
    };
    let event = json!({"hook_event_name": "PreToolUse", "cwd": sandbox.path(""),
        "tool_name": tool, "tool_input": input});
    let mut command = sandbox.command("");
    Run::of(command.args(policy.arguments()), event.to_string()).stdout
}

#[test]
fn each_policy_stops_its_calls_and_no_near_miss() {
    replay("policies.yaml");
}

#[test]
fn each_program_is_read_as_its_manual_says() {
    replay("programs.yaml");
}

fn replay(name: &str) {
    let text = fs::read_to_string(checkout().join("tests/corpus/guard").join(name)).unwrap();
    let corpus: Corpus = serde_yaml::from_str(&text).unwrap();
    let sandbox = project(&corpus);
    let mut wrong = Vec::new();
    for case in &corpus.cases {
        case.policy.validate().unwrap();
        for (calls, is_stopped) in [(&case.stops, true), (&case.passes, false)] {
            for call in calls {
                let answer = answer(&sandbox, &case.policy, call);
                let is_right = if is_stopped {
                    answer.contains(r#""deny""#)
                } else {
                    answer.is_empty()
                };
                if !is_right {
                    wrong.push(format!("{}: {call:?}: {answer}", case.policy.describe()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
