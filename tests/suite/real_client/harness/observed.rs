//! What a session loaded, told the model and did.

use serde_json::Value;

use super::model::{Request, strings};

#[derive(Debug)]
pub struct Observed {
    /// Every line of the client's `stream-json` output.
    pub events: Vec<Value>,
    pub requests: Vec<Request>,
    /// One for each tool call, in the order that they finished.
    pub results: Vec<ToolResult>,
}

#[derive(Debug)]
pub struct ToolResult {
    pub is_error: bool,
    pub text: String,
}

impl Observed {
    pub(super) fn new(stdout: &str, requests: Vec<Request>) -> Self {
        let events: Vec<Value> = stdout
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let blocks = events
            .iter()
            .filter_map(|event| event["message"]["content"].as_array())
            .flatten();
        let results = blocks
            .filter(|block| block["type"] == "tool_result")
            .map(|block| ToolResult {
                is_error: block["is_error"] == true,
                text: strings(&block["content"]),
            })
            .collect();
        Self {
            events,
            requests,
            results,
        }
    }

    /// What the client says that it loaded.
    #[track_caller]
    pub fn init(&self) -> &Value {
        self.events
            .iter()
            .find(|event| event["subtype"] == "init")
            .expect("the client started a session")
    }

    /// The names in one list of [`Self::init`]: `skills`, `agents`, `slash_commands`,
    /// `mcp_servers`, `tools`.
    #[track_caller]
    pub fn loaded(&self, list: &str) -> Vec<&str> {
        let entries = self.init()[list].as_array().unwrap();
        entries
            .iter()
            .filter_map(|entry| entry.as_str().or(entry["name"].as_str()))
            .collect()
    }

    /// Requires the text in some request to the model.
    #[track_caller]
    pub fn model_saw(&self, text: &str) -> &Self {
        let last = self
            .requests
            .last()
            .map(|request| strings(&request.0["messages"]))
            .unwrap_or_default();
        assert!(
            self.requests
                .iter()
                .any(|request| request.text().contains(text)),
            "no {text:?} in:\n{last}"
        );
        self
    }

    #[track_caller]
    pub fn model_never_saw(&self, text: &str) -> &Self {
        assert!(
            !self.requests.is_empty(),
            "the model was never asked: {:#?}",
            self.events
        );
        assert!(
            !self
                .requests
                .iter()
                .any(|request| request.text().contains(text)),
            "the model saw {text:?}"
        );
        self
    }

    /// The warnings and notices that the person was shown, such as a hook's `systemMessage`.
    pub fn notices(&self) -> Vec<String> {
        let shown = self
            .events
            .iter()
            .filter(|event| event["subtype"] == "informational");
        shown.map(|event| strings(&event["content"])).collect()
    }

    /// Requires that the call at this index ran without error, and gives what it returned.
    #[track_caller]
    pub fn ran(&self, index: usize) -> &str {
        assert!(
            self.results
                .get(index)
                .is_some_and(|result| !result.is_error),
            "call {index}: {:#?}",
            self.results
        );
        &self.results[index].text
    }

    /// Requires that the call at this index came back as an error that holds the text.
    #[track_caller]
    pub fn refused(&self, index: usize, text: &str) -> &Self {
        let is_refusal = |result: &ToolResult| result.is_error && result.text.contains(text);
        assert!(
            self.results.get(index).is_some_and(is_refusal),
            "call {index}, {text:?}: {:#?}",
            self.results
        );
        self
    }
}
