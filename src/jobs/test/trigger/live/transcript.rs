//! Reading what one `claude -p --output-format stream-json` run did.

use serde_json::Value;

use super::LiveError;
use crate::claude::facts::{Kind, Starter};
use crate::format::{secrets, terminal};
use crate::system::process::{Ending, Finished};

const MESSAGE_COLUMNS: usize = 200;

/// The model's attempt to start a skill or subagent.
/// The attempt is the trigger; the client then refuses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub kind: Kind,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    pub calls: Vec<Call>,
    pub reply: String,
    pub cost_usd: f64,
    /// Why the run didn't come to a normal end.
    pub error: Option<LiveError>,
}

impl Transcript {
    pub fn failed(error: LiveError) -> Self {
        Self {
            error: Some(error),
            ..Self::default()
        }
    }

    pub fn read(done: &Finished) -> Self {
        let events: Vec<Value> = done
            .stdout
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let turns = || {
            events
                .iter()
                .filter(|it| it["type"] == "assistant" && it["parent_tool_use_id"].is_null())
        };
        let blocks = turns()
            .filter_map(|turn| turn["message"]["content"].as_array())
            .flatten();
        let result = events
            .iter()
            .rfind(|event| event["type"] == "result")
            .unwrap_or(&Value::Null);
        let reply = result["result"].as_str().unwrap_or_default();
        let said = |text: &str| terminal::excerpt(&secrets::mask(text), MESSAGE_COLUMNS);

        // The client reports a fault of the API on a turn of its own making, or while it waits to
        // retry.
        let api_fault = events
            .iter()
            .rev()
            .find_map(|event| event["error"].as_str());
        let error = match (
            result["subtype"].as_str(),
            result["is_error"] == true,
            api_fault,
        ) {
            // Calling a tool in the last turn that is allowed ends like this.
            (Some("error_max_turns"), ..) => None,
            (Some("success"), false, _) if turns().next().is_some() => None,
            (Some("error_max_budget_usd"), ..) => Some(LiveError::CapReached),
            (_, _, Some("authentication_failed")) => Some(LiveError::LoggedOut),
            (_, _, Some("rate_limit")) => Some(LiveError::RateLimited),
            (None, ..) if done.ending == Ending::TimedOut => Some(LiveError::TimedOut),
            _ => {
                let texts = [
                    reply,
                    result["errors"][0].as_str().unwrap_or_default(),
                    done.stderr.trim(),
                ];
                let message = texts.into_iter().find(|text| !text.is_empty());
                Some(LiveError::Failed(said(
                    message.unwrap_or("it ended without a result"),
                )))
            }
        };
        let cost_usd = result["total_cost_usd"].as_f64().unwrap_or_default();
        Self {
            calls: blocks.filter_map(Call::read).collect(),
            reply: reply.to_owned(),
            cost_usd,
            error,
        }
    }
}

impl Call {
    /// The call that a block of an assistant message makes, if any.
    pub fn read(block: &Value) -> Option<Self> {
        if block["type"] != "tool_use" {
            return None;
        }
        let starter = Starter::find(block["name"].as_str()?)?;
        if starter.kind == Kind::Workflow {
            return None;
        }
        let name = block["input"][starter.parameter].as_str()?;
        Some(Self {
            kind: starter.kind,
            name: name.trim().trim_start_matches('/').to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::test::trigger::live::Rate;
    use crate::trigger::Verdict;

    const TEXT: &str =
        r#"{"type":"assistant","message":{"content":[{"type":"text","text":"plots"}]}}"#;
    const CALL: &str = concat!(
        r#"{"type":"assistant","message":{"content":"#,
        r#"[{"type":"tool_use","name":"Skill","input":{"skill":"/plots"}}]}}"#
    );
    const DONE: &str = r#"{"type":"result","subtype":"success","is_error":false}"#;

    fn run(ending: Ending, lines: &[&str]) -> Transcript {
        Transcript::read(&Finished {
            ending,
            stdout: lines.join("\n"),
            stderr: String::new(),
        })
    }

    #[test]
    fn only_a_run_that_came_to_its_end_is_a_miss() {
        let nested = CALL.replacen('{', r#"{"parent_tool_use_id":"x","#, 1);
        let retry = r#"{"type":"system","subtype":"api_retry","error":"rate_limit"}"#;
        for (ending, lines, verdict) in [
            (Ending::Exited(0), &[TEXT, DONE][..], Verdict::NoMatch),
            (
                Ending::Exited(0),
                &[retry, TEXT, &nested, DONE],
                Verdict::NoMatch,
            ),
            (
                Ending::Exited(1),
                &[
                    "noise",
                    TEXT,
                    CALL,
                    r#"{"type":"result","subtype":"error_max_turns"}"#,
                ],
                Verdict::Match,
            ),
            (Ending::TimedOut, &[CALL], Verdict::Match),
            (Ending::TimedOut, &[TEXT], Verdict::Error),
            (Ending::Exited(0), &[DONE], Verdict::Error),
            (Ending::Exited(0), &[], Verdict::Error),
            (
                Ending::Exited(1),
                &[
                    TEXT,
                    r#"{"type":"result","subtype":"success","is_error":true}"#,
                ],
                Verdict::Error,
            ),
        ] {
            assert_eq!(
                Rate::of(&[run(ending, lines)], |call| call.name == "plots").verdict,
                verdict,
                "{lines:?}"
            );
        }
        assert_eq!(
            run(Ending::TimedOut, &[retry]).error,
            Some(LiveError::RateLimited)
        );
    }
}
