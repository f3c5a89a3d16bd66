//! A guard's tests, which are replayed against it before anything is written.

use serde_json::Value;

use super::HookError;
use crate::brief::guards::{Call, Probes, Project};
use crate::claude::client::hook_io::ToolCall;
use crate::claude::facts::Tool;
use crate::claude::project::{Places, Setup};
use crate::jobs::test::hook::file::{Case, Expect};
use crate::runtime::guard::{self, Policy};

const FILE_PATH: &str = "file_path";

/// `offered` is what the text allows or recommends.
pub fn cases(policy: &Policy, offered: &[Call], setup: &Setup) -> Result<Vec<Case>, HookError> {
    let places = &setup.places;
    let probes = Probes::of(policy, &Project::of(setup));
    let mut cases = Vec::new();
    for (call, asks) in &probes.stops {
        let case = case(call, if *asks { Expect::Ask } else { Expect::Block });
        if !is_stopped(&case, policy, places) {
            return Err(HookError::Ineffective { call: case.title() });
        }
        cases.push(case);
    }
    for call in offered {
        let case = case(call, Expect::Pass);
        if is_stopped(&case, policy, places) {
            return Err(HookError::StopsOffer { call: case.title() });
        }
        cases.push(case);
    }
    // What is a near miss of one ban may be a breach of another.
    let near_misses = probes.passes.iter().map(|call| case(call, Expect::Pass));
    cases.extend(near_misses.filter(|case| !is_stopped(case, policy, places)));

    let mut distinct: Vec<Case> = Vec::new();
    for case in cases {
        if !distinct.contains(&case) {
            distinct.push(case);
        }
    }
    Ok(distinct)
}

fn is_stopped(case: &Case, policy: &Policy, places: &Places) -> bool {
    let mut input = case.input.clone();
    if let Some(Value::String(path)) = input.get_mut(FILE_PATH) {
        let whole = match (path.strip_prefix("~/"), &places.home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => places.root.join(&*path),
        };
        *path = whole.to_string_lossy().into_owned();
    }
    let call = ToolCall {
        name: case.tool.as_deref().unwrap_or_default(),
        input: &input,
    };
    let at_root = Places {
        cwd: places.root.clone(),
        ..places.clone()
    };
    guard::verdict(policy, call, &at_root).is_some()
}

fn case(call: &Call, expect: Expect) -> Case {
    let of = |tool: Tool| Case::call(tool.name(), expect);
    match call {
        Call::Bash(command) => Case::bash(command, expect),
        Call::Read(path) => of(Tool::Read).with(FILE_PATH, path.as_str()),
        Call::Write { path, content } => of(Tool::Write)
            .with(FILE_PATH, path.as_str())
            .with("content", content.as_str()),
        Call::Fetch(url) => of(Tool::WebFetch).with("url", url.as_str()),
        Call::Tool(name) => Case::call(name, expect),
    }
}
