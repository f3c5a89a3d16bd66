//! A stand-in for the Messages API. The client does everything else for real.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::server::{Body, Received, Server};

/// One turn of the model.
#[derive(Clone, Debug)]
pub enum Answer {
    Text(String),
    Call { tool: String, input: Value },
}

pub fn call(tool: &str, input: Value) -> Answer {
    Answer::Call {
        tool: tool.to_owned(),
        input,
    }
}

pub fn bash(command: &str) -> Answer {
    call("Bash", json!({"command": command}))
}

pub fn read(file: impl AsRef<Path>) -> Answer {
    call("Read", json!({"file_path": file.as_ref()}))
}

pub fn write(file: impl AsRef<Path>, content: &str) -> Answer {
    call(
        "Write",
        json!({"file_path": file.as_ref(), "content": content}),
    )
}

/// The body of one request to the model.
#[derive(Clone, Debug)]
pub struct Request(pub Value);

impl Request {
    /// Every string in the system prompt and the messages, a line each.
    pub fn text(&self) -> String {
        format!(
            "{}\n{}",
            strings(&self.0["system"]),
            strings(&self.0["messages"])
        )
    }

    pub fn tools(&self) -> Vec<&str> {
        self.0["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|tool| tool["name"].as_str())
            .collect()
    }
}

pub(super) fn strings(value: &Value) -> String {
    let joined = |values: Vec<&Value>| {
        values
            .into_iter()
            .map(strings)
            .collect::<Vec<_>>()
            .join("\n")
    };
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().collect()),
        Value::Object(map) => joined(
            map.iter()
                .filter(|(key, _)| *key != "type")
                .map(|(_, value)| value)
                .collect(),
        ),
        _ => String::new(),
    }
}

pub struct Model(Server);

impl Model {
    /// Gives these answers in turn to the requests that offer tools, a subagent's included, and
    /// then says "done".
    pub fn scripted(answers: impl IntoIterator<Item = Answer>) -> Self {
        let mut answers = Vec::from_iter(answers).into_iter();
        Self::answering(move |request| {
            let next = if request.tools().is_empty() {
                None
            } else {
                answers.next()
            };
            next.unwrap_or_else(|| Answer::Text("done".into()))
        })
    }

    pub fn answering(mut answer: impl FnMut(&Request) -> Answer + Send + 'static) -> Self {
        let mut turn = 0;
        Self(Server::start(move |received| {
            if !is_message(received) {
                return Body::Json(json!({"input_tokens": 1}));
            }
            turn += 1;
            respond(
                &received.body,
                answer(&Request(received.body.clone())),
                turn,
            )
        }))
    }

    /// Points a command at this model: the client itself, or a claudegen that will start it.
    pub fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("ANTHROPIC_BASE_URL", &self.0.url).envs([
            ("ANTHROPIC_API_KEY", "dummy"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            // The namespace maps us to root, for whom bypassPermissions needs this.
            ("IS_SANDBOX", "1"),
            ("LANG", "C.UTF-8"),
            ("SHELL", "/bin/bash"),
        ])
    }

    pub fn requests(&self) -> Vec<Request> {
        self.0
            .received()
            .into_iter()
            .filter(is_message)
            .map(|received| Request(received.body))
            .collect()
    }
}

fn is_message(received: &Received) -> bool {
    received.path.starts_with("/v1/messages") && !received.path.contains("count_tokens")
}

fn respond(request: &Value, answer: Answer, turn: usize) -> Body {
    let (whole, start, delta, stop_reason) = match answer {
        Answer::Text(text) => {
            let block = |text: &str| json!({"type": "text", "text": text});
            (
                block(&text),
                block(""),
                json!({"type": "text_delta", "text": text}),
                "end_turn",
            )
        }
        Answer::Call { tool, input } => {
            let block = |input| {
                json!({"type": "tool_use", "id": format!("toolu_{turn:04}"),
                "name": tool, "input": input})
            };
            let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
            (block(input), block(json!({})), delta, "tool_use")
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = |content: Value, stop_reason: Option<&str>| {
        json!({"id": format!("msg_{turn:04}"), "type": "message", "role": "assistant",
            "model": request["model"],
            "content": content, "stop_reason": stop_reason, "usage": usage})
    };
    if request["stream"] != true {
        return Body::Json(message(json!([whole]), Some(stop_reason)));
    }
    Body::Events(vec![
        json!({"type": "message_start", "message": message(json!([]), None)}),
        json!({"type": "content_block_start", "index": 0, "content_block": start}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ])
}
