//! What the client makes of how a hook ended and what it printed.

use serde::Deserialize;

use super::hook_io::{Decision, Reply};
use super::hooks::Hook;
use crate::claude::facts::reply::BLOCKING_EXIT;
use crate::claude::facts::{Event, Power};
use crate::format::terminal;
use crate::system::process::{Ending, Finished};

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
        "prints `permissionDecision` at the top level; Claude Code reads it only inside \
         `hookSpecificOutput`"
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
    let Some(event) = hook.group.known_event() else {
        return (Reply::default(), Some(Slip::Silent));
    };
    let (mut reply, mut slip) = match parse(event, &finished.stdout) {
        Some(Ok(read)) if matches!(finished.ending, Ending::Exited(_)) => read,
        Some(Err(slip)) => (Reply::default(), Some(slip)),
        _ => (Reply::default(), None),
    };
    let plain = finished.stdout.trim();
    match finished.ending {
        Ending::Exited(0) => {
            if event.takes_plain_context() && !plain.is_empty() && !plain.starts_with('{') {
                reply.context = Some(plain.to_owned());
            }
        }
        Ending::Exited(BLOCKING_EXIT) => {
            if !matches!(event.power(), Power::Blocks | Power::Comments) {
                slip = Some(Slip::ExitIgnored);
            } else if !matches!(reply.decision, Some((Decision::Deny, _))) {
                reply.decision = Some((Decision::Deny, finished.stderr.trim().to_owned()));
            }
        }
        Ending::Exited(126 | 127) => slip = Some(Slip::NotStarted(excerpt(&finished.stderr))),
        Ending::Exited(code) => {
            let output = excerpt(&finished.stderr);
            slip = Some(Slip::Exit { code, output });
        }
        Ending::Killed | Ending::TimedOut => slip = Some(Slip::Cut),
    }
    if hook.fails_closed()
        && let Some(failure) = &slip
        && *failure != Slip::Misplaced
    {
        let reason = format!("`onFailure` is `block`, and it {failure}");
        reply.decision = Some((Decision::Deny, reason));
    }
    if reply.decision.is_some() {
        return (reply, None);
    }
    let logged = excerpt(&[plain, &finished.stderr].join(" "));
    let slip = match slip {
        Some(slip) => slip,
        None if logged.is_empty() => Slip::Silent,
        None => Slip::OnlyLogs(logged),
    };
    (reply, Some(slip))
}

fn excerpt(output: &str) -> String {
    terminal::excerpt(output, 100)
}

/// `None` for output that the client takes as plain text.
fn parse(event: Event, stdout: &str) -> Option<Result<(Reply, Option<Slip>), Slip>> {
    let value: serde_json::Value = serde_json::from_str(stdout).ok()?;
    if !value.is_object() {
        return None;
    }
    Some(match Printed::deserialize(value) {
        Ok(printed) => printed.on(event),
        Err(error) => Err(Slip::Rejected(error.to_string())),
    })
}

impl Printed {
    fn on(self, event: Event) -> Result<(Reply, Option<Slip>), Slip> {
        if let Some(specific) = &self.hook_specific_output
            && specific.hook_event_name != event.name()
        {
            return Err(Slip::Rejected(format!(
                "`hookEventName` is {:?}, not \"{event}\"",
                specific.hook_event_name
            )));
        }
        let top_level = self.top_level_decision(event);
        let specific = self.hook_specific_output.unwrap_or_default();
        let decision = if event == Event::PermissionRequest {
            specific.decision.map(|it| (it.behavior, it.message))
        } else if let Some(decision) = specific.permission_decision(event) {
            Some((decision, specific.permission_decision_reason))
        } else {
            top_level.map(|decision| (decision, self.reason))
        };
        let reply = Reply {
            decision: decision.map(|(decision, reason)| (decision, reason.unwrap_or_default())),
            context: specific.additional_context,
            notice: self.system_message,
            terminal_sequence: None,
        };
        Ok((reply, self.permission_decision.map(|_| Slip::Misplaced)))
    }

    fn top_level_decision(&self, event: Event) -> Option<Decision> {
        match self.decision {
            Some(OldDecision::Block) => Some(Decision::Deny),
            Some(OldDecision::Approve) if event.takes_permission_decision() => {
                Some(Decision::Allow)
            }
            // A prompt that ends the session goes no further. A tool call is made all the same.
            _ if self.goes_on == Some(false) && event.has_input("prompt") => Some(Decision::Deny),
            _ => None,
        }
    }
}

impl Specific {
    fn permission_decision(&self, event: Event) -> Option<Decision> {
        if !event.takes_permission_decision() {
            return None;
        }
        match self.permission_decision.as_ref()? {
            PermissionDecision::Allow => Some(Decision::Allow),
            PermissionDecision::Ask => Some(Decision::Ask),
            PermissionDecision::Deny => Some(Decision::Deny),
            PermissionDecision::Defer => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::client::hooks::Source;

    #[test]
    fn exit_2_blocks_a_model_switch_and_a_skills_command_but_no_permission_request() {
        for (event, blocks) in [
            (Event::PreModelSwitch, true),
            (Event::PreSkillShellCommand, true),
            (Event::PermissionRequest, false),
        ] {
            let settings = format!(r#"{{"hooks": {{"{event}": [{{"hooks": [{{}}]}}]}}}}"#);
            let setup = crate::testing::setup_of([(".claude/settings.json", settings.as_str())]);
            let hook = Source::all(&setup).flat_map(Source::hooks).next().unwrap();
            let finished = Finished {
                ending: Ending::Exited(2),
                stdout: String::new(),
                stderr: String::new(),
            };
            let (reply, _) = read(hook, &finished);
            assert_eq!(reply.decision.is_some(), blocks, "{event}");
        }
    }

    #[test]
    fn only_exit_2_and_well_formed_json_block() {
        let settings = r#"{"hooks": {"PreToolUse": [{"hooks": [{}, {"onFailure": "block"}]}]}}"#;
        let setup = crate::testing::setup_of([(".claude/settings.json", settings)]);
        let hooks: Vec<_> = Source::all(&setup).flat_map(Source::hooks).collect();
        let denial = Reply::decide(Decision::Deny, "no")
            .render(Event::PreToolUse)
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
