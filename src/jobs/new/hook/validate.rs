//! Refusing a handler for what only its flags show. The lints on the planned settings find the rest.

use serde_json::Value;

use crate::claude::client::hooks;
use crate::claude::facts::Scope;
use crate::claude::facts::events::{self, Event, Subject};
use crate::format::secrets;
use crate::jobs::blueprints::Values;
use crate::jobs::new::GenerateError;
use crate::program::shell;

pub(super) fn event(name: &str) -> Result<&'static Event, GenerateError> {
    events::named(name).map_err(|error| GenerateError::Unworkable(error.to_string()))
}

pub(super) fn handler(
    event: &Event,
    matcher: &str,
    handler: &Values,
    scope: Scope,
) -> Result<(), GenerateError> {
    let has = |key| handler.contains_key(key);
    let is_async = has("async") || has("asyncRewake");
    let url = handler.get("url").and_then(Value::as_str);
    let mut headers = handler
        .get("headers")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let is_secret = |(name, value): (&String, &Value)| {
        secrets::is_secret_name(name) && !value.to_string().contains('$')
    };
    let line = handler
        .get("command")
        .and_then(Value::as_str)
        .filter(|_| !has("args") && !has("shell"));
    let faults = [
        (
            line.is_some_and(|line| shell::parse(line).is_err()),
            "--command is not valid shell, so it would exit 2 every time, which Claude Code takes for a block",
        ),
        (
            event.subject == Subject::Nothing && !matches!(matcher, "" | "*"),
            "this event ignores a matcher; leave it out",
        ),
        (has("once"), "--once works only in a skill's own hooks"),
        (
            has("args") && has("shell"),
            "--shell has no effect with --args, which use no shell",
        ),
        (
            has("onFailure") && (is_async || !hooks::can_fail_closed(event)),
            "failing closed has no effect on this event, or in the background",
        ),
        (
            url.is_some_and(|url| !url.starts_with("http://") && !url.starts_with("https://")),
            "--url must be a whole address, such as http://localhost:8080/hook",
        ),
        (
            scope == Scope::Project && headers.any(is_secret),
            "a header holds a secret, and this file is shared; write it as a variable, such as '${TOKEN}'",
        ),
    ];
    let fault = faults.into_iter().find(|(holds, _)| *holds);
    fault.map_or(Ok(()), |(_, problem)| {
        Err(GenerateError::Unworkable(problem.to_owned()))
    })
}
