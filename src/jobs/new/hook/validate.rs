//! Refusing a handler for what only its flags show. The review of the plan finds the rest.

use super::HookError;
use crate::claude::facts::{Event, Scope, Subject};
use crate::format::secrets;
use crate::jobs::new::GenerateError;
use crate::jobs::new::fields::{
    ARGS, ASYNC, ASYNC_REWAKE, COMMAND, Fields, HEADERS, ON_FAILURE, ONCE, SHELL, URL,
};
use crate::program::shell;

pub(super) fn handler(
    event: Event,
    matcher: &str,
    handler: &Fields,
    scope: Scope,
) -> Result<(), GenerateError> {
    let is_for_sh = !handler.has(ARGS) && !handler.has(SHELL);
    if is_for_sh
        && handler
            .text(COMMAND)
            .is_some_and(|line| shell::parse(line).is_err())
    {
        return Err(HookError::InvalidShell.into());
    }
    if event.subject() == Subject::Nothing && !matches!(matcher, "" | "*") {
        return Err(HookError::IgnoredMatcher.into());
    }
    if handler.has(ONCE) {
        return Err(HookError::OnceOutsideSkill.into());
    }
    if handler.has(ARGS) && handler.has(SHELL) {
        return Err(HookError::ShellBesideArgs.into());
    }
    let is_async = handler.has(ASYNC) || handler.has(ASYNC_REWAKE);
    if handler.has(ON_FAILURE) && (is_async || !event.can_fail_closed()) {
        return Err(HookError::CannotFailClosed.into());
    }
    let is_whole = |url: &str| url.starts_with("http://") || url.starts_with("https://");
    if !handler.text(URL).is_none_or(is_whole) {
        return Err(GenerateError::PartialUrl {
            example: "http://localhost:8080/hook",
        });
    }
    let is_secret =
        |(name, value): &(&str, &str)| secrets::is_secret_name(name) && !value.contains('$');
    if scope == Scope::Project && handler.pairs(HEADERS).iter().any(is_secret) {
        return Err(HookError::SecretHeader.into());
    }
    Ok(())
}
