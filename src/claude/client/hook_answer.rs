//! What the client makes of how a hook ended and what it printed.

use serde::Deserialize;

use super::hook_io::{Decision, Reply};
use super::hooks::Hook;
use crate::claude::facts::events::Power;
use crate::format::terminal;
use crate::system::process::{Ending, Finished};

/// The events on which plain output reaches Claude.
const PLAIN_CONTEXT: &[&str] = &["SessionStart", "UserPromptSubmit", "UserPromptExpansion"];
const BLOCKING_EXIT: i32 = 2;

/// Why the client took no decision from a hook. Each reads on from the hook's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Slip {
    #[error("exits 0 without a decision, so it only logs; to block, exit 2 or print a JSON denial")]
    Silent,
    #[error(
        "only logs {0:?} and exits 0, which blocks nothing; to block, exit 2 or print a JSON denial"
    )]
    OnlyLogs(String),
    #[error("exits {code}{}, and only exit 2 blocks", said(.output))]
    Exit { code: i32, output: String },
    #[error("could not be started{}", said(.0))]
    NotStarted(String),
    #[error("was killed or ran past its timeout, which blocks nothing")]
    Cut,
    #[error("prints JSON that Claude Code rejects: {0}")]
    Rejected(String),
    #[error(
        "prints `permissionDecision` at the top level; Claude Code reads it only inside `hookSpecificOutput`"
    )]
    Misplaced,
    #[error("exits 2, which this event ignores; only a JSON decision blocks here")]
    ExitIgnored,
}

fn said(output: &str) -> String {
    if output.is_empty() {
        String::new()
    } else {
        format!(" ({output})")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Printed {
    #[serde(rename = "continue")]
    goes_on: Option<bool>,
    decision: Option<OldDecision>,
    reason: Option<String>,
    system_message: Option<String>,
    permission_decision: Option<serde::de::IgnoredAny>,
    hook_specific_output: Option<Specific>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum OldDecision {
    Approve,
    Block,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Specific {
    hook_event_name: String,
    permission_decision: Option<PermissionDecision>,
    permission_decision_reason: Option<String>,
    additional_context: Option<String>,
    decision: Option<Behavior>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum PermissionDecision {
    Allow,
    Ask,
    Deny,
    Defer,
}

#[derive(Deserialize)]
struct Behavior {
    behavior: Decision,
    message: Option<String>,
}

/// The reply that the client acts on, and if that holds no decision, why not.
pub fn read(hook: Hook<'_>, finished: &Finished) -> (Reply, Option<Slip>) {
    let event = hook.group.member.key.as_str();
    let excerpt = |text: &str| terminal::excerpt(text, 100);
    let (mut reply, mut slip) = match parse(event, &finished.stdout) {
        Some(Ok(read)) if matches!(finished.ending, Ending::Exited(_)) => read,
        Some(Err(slip)) => (Reply::default(), Some(slip)),
        _ => (Reply::default(), None),
    };
    let (plain, is_json) = (
        finished.stdout.trim(),
        finished.stdout.trim_start().starts_with('{'),
    );
    match finished.ending {
        Ending::Exited(0) if !is_json && PLAIN_CONTEXT.contains(&event) && !plain.is_empty() => {
            reply.context = Some(plain.to_owned());
        }
        Ending::Exited(0) => {}
        Ending::Exited(BLOCKING_EXIT) => match hook.group.event().map(|event| event.power) {
            Some(Power::Blocks | Power::Comments) => {
                let denial = reply
                    .decision
                    .take()
                    .filter(|(decision, _)| *decision == Decision::Deny);
                reply.decision =
                    denial.or_else(|| Some((Decision::Deny, finished.stderr.trim().to_owned())));
            }
            _ => slip = Some(Slip::ExitIgnored),
        },
        Ending::Exited(126 | 127) => slip = Some(Slip::NotStarted(excerpt(&finished.stderr))),
        Ending::Exited(code) => {
            slip = Some(Slip::Exit {
                code,
                output: excerpt(&finished.stderr),
            })
        }
        Ending::Killed | Ending::TimedOut => slip = Some(Slip::Cut),
    }
    if let Some(failure) = slip
        .as_ref()
        .filter(|slip| hook.fails_closed() && **slip != Slip::Misplaced)
    {
        reply.decision = Some((
            Decision::Deny,
            format!("`onFailure` is `block`, and it {failure}"),
        ));
    }
    let logged = excerpt(&[plain, &finished.stderr].join(" "));
    let slip = slip.unwrap_or(if logged.is_empty() {
        Slip::Silent
    } else {
        Slip::OnlyLogs(logged)
    });
    let slip = reply.decision.is_none().then_some(slip);
    (reply, slip)
}

/// `None` for output that the client takes as plain text.
fn parse(event: &str, stdout: &str) -> Option<Result<(Reply, Option<Slip>), Slip>> {
    let value = serde_json::from_str::<serde_json::Value>(stdout)
        .ok()
        .filter(serde_json::Value::is_object)?;
    Some(
        Printed::deserialize(value)
            .map_err(|error| Slip::Rejected(error.to_string()))
            .and_then(|it| it.on(event)),
    )
}

impl Printed {
    fn on(self, event: &str) -> Result<(Reply, Option<Slip>), Slip> {
        if let Some(other) = self
            .hook_specific_output
            .as_ref()
            .filter(|it| it.hook_event_name != event)
        {
            return Err(Slip::Rejected(format!(
                "`hookEventName` is {:?}, not {event:?}",
                other.hook_event_name
            )));
        }
        let specific = self.hook_specific_output.unwrap_or_default();
        let is_permission = event.starts_with("Pre") && event != "PreCompact";
        let new = match specific.permission_decision.filter(|_| is_permission) {
            Some(PermissionDecision::Allow) => Some(Decision::Allow),
            Some(PermissionDecision::Ask) => Some(Decision::Ask),
            Some(PermissionDecision::Deny) => Some(Decision::Deny),
            Some(PermissionDecision::Defer) | None => None,
        };
        let old = match self.decision {
            Some(OldDecision::Block) => Some(Decision::Deny),
            Some(OldDecision::Approve) if is_permission => Some(Decision::Allow),
            // A prompt that ends the session goes no further. A tool call is made all the same.
            _ if self.goes_on == Some(false) && event.starts_with("UserPrompt") => {
                Some(Decision::Deny)
            }
            _ => None,
        };
        let decision = match (event, specific.decision) {
            ("PermissionRequest", given) => given.map(|given| (given.behavior, given.message)),
            _ => new
                .map(|new| (new, specific.permission_decision_reason))
                .or(old.map(|old| (old, self.reason))),
        };
        let reply = Reply {
            decision: decision.map(|(decision, reason)| (decision, reason.unwrap_or_default())),
            context: specific.additional_context,
            notice: self.system_message,
            terminal_sequence: None,
        };
        Ok((reply, self.permission_decision.map(|_| Slip::Misplaced)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::client::hooks::Source;

    #[test]
    fn only_exit_2_and_well_formed_json_block() {
        let settings = r#"{"hooks": {"PreToolUse": [{"hooks": [{}, {"onFailure": "block"}]}]}}"#;
        let setup = crate::testing::setup_of([(".claude/settings.json", settings)]);
        let hooks: Vec<_> = Source::all(&setup).flat_map(Source::hooks).collect();
        let denial = Reply::decide(Decision::Deny, "no")
            .render("PreToolUse")
            .unwrap();
        for (ending, stdout, blocks) in [
            (Ending::Exited(0), "{oops", [false, false]),
            (Ending::Exited(2), "", [true, true]),
            (Ending::Exited(1), &denial, [true, true]),
            (Ending::Exited(0), r#"{"decision": "block"}"#, [true, true]),
            (
                Ending::Exited(0),
                r#"{"hookSpecificOutput": {"permissionDecision": "deny"}}"#,
                [false, true],
            ),
            (
                Ending::Exited(0),
                r#"{"permissionDecision": "deny"}"#,
                [false, false],
            ),
            (
                Ending::Exited(1),
                r#"{"systemMessage": "oops"}"#,
                [false, true],
            ),
            (Ending::TimedOut, &denial, [false, true]),
        ] {
            let finished = Finished {
                ending,
                stdout: stdout.to_owned(),
                stderr: String::new(),
            };
            let is_blocked = |hook| {
                matches!(
                    read(hook, &finished),
                    (
                        Reply {
                            decision: Some(_),
                            ..
                        },
                        None
                    )
                )
            };
            assert_eq!(
                [is_blocked(hooks[0]), is_blocked(hooks[1])],
                blocks,
                "{ending:?} {stdout}"
            );
        }
    }
}
