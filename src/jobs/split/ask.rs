//! Having the person's own Claude Code judge the sections.
//!
//! Its answer is two lists of numbers. So no word of it reaches a file, and where a section goes,
//! and what is in doubt, is decided as without it.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::evidence::Sign;
use super::outline::{self, Topic};
use super::{Source, pointer};
use crate::format::secrets;
use crate::jobs::new::redraft::{CallError, Claude};

const INSTRUCTIONS: &str = include_str!("instructions.md");
/// How much of each section is sent.
const EXCERPT_BYTES: usize = 600;
/// More would not fit in what one call may cost.
const MOST_SECTIONS: usize = 300;

/// What Claude said of the sections, by their file and where they start.
#[derive(Debug, Default)]
pub struct Verdicts(FxHashMap<(PathBuf, usize), Sign>);

impl Verdicts {
    pub(super) fn on(&self, source: &Source, topic: &Topic<'_>) -> Option<Sign> {
        let key = (source.path.clone(), topic.span.start);
        self.0.get(&key).copied()
    }
}

/// Why an answer was not taken.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("it is not the two lists of ids")]
    Malformed,
    #[error("there is no section {0}")]
    NoSuchSection(usize),
    #[error("section {0} is in both lists")]
    Contrary(usize),
}

#[derive(Debug, thiserror::Error)]
pub enum AskError {
    #[error("Claude was not called, because there is no section to judge")]
    NoSections,
    #[error("Claude was not called, because it judges at most {MOST_SECTIONS} sections")]
    TooMany,
    #[error(transparent)]
    Call(#[from] CallError),
    #[error("Claude's answer was turned down twice, the second time because {0}")]
    Rejected(Rejection),
}

#[derive(Debug)]
pub struct Attempt {
    pub result: Result<Verdicts, AskError>,
    pub calls: usize,
    pub cost_usd: f64,
}

/// All that is sent, with secrets masked.
#[derive(Debug, Default, Serialize)]
pub struct Question {
    sections: Vec<Section>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejected: Option<String>,
}

#[derive(Debug, Serialize)]
struct Section {
    id: usize,
    headings: Vec<String>,
    bytes: usize,
    text: String,
    #[serde(skip)]
    key: (PathBuf, usize),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    #[serde(rename = "move")]
    moves: Vec<usize>,
    #[serde(rename = "stay")]
    stays: Vec<usize>,
}

impl Question {
    pub fn about(sources: &[Source]) -> Result<Self, AskError> {
        let mut question = Self::default();
        for source in sources {
            for topic in outline::topics(&source.text) {
                question.add(&topic, &[], source);
            }
        }
        match question.sections.len() {
            0 => Err(AskError::NoSections),
            1..=MOST_SECTIONS => Ok(question),
            _ => Err(AskError::TooMany),
        }
    }

    pub fn section_count(&self) -> usize {
        self.sections.len()
    }

    fn add(&mut self, topic: &Topic<'_>, above: &[String], source: &Source) {
        if pointer::is_all_of(topic) {
            return;
        }
        let mut headings = above.to_vec();
        headings.push(excerpt(topic.heading));
        self.sections.push(Section {
            id: self.sections.len(),
            headings: headings.clone(),
            bytes: topic.lead.len(),
            text: excerpt(topic.lead),
            key: (source.path.clone(), topic.span.start),
        });
        for child in &topic.children {
            self.add(child, &headings, source);
        }
    }

    /// Asks once, and again if the answer is turned down.
    pub fn ask(mut self, claude: &Claude) -> Attempt {
        let mut calls = 0;
        let mut cost_usd = 0.0;
        let result = loop {
            let reply = claude.ask(INSTRUCTIONS, &schema(), &json!(self).to_string());
            if !matches!(reply.answer, Err(CallError::NotStarted { .. })) {
                calls += 1;
            }
            cost_usd += reply.cost_usd;
            match reply.answer.map(|answer| self.accept(answer)) {
                Err(error) => break Err(error.into()),
                Ok(Ok(verdicts)) => break Ok(verdicts),
                Ok(Err(rejection)) if calls > 1 => break Err(AskError::Rejected(rejection)),
                Ok(Err(rejection)) => self.rejected = Some(rejection.to_string()),
            }
        };
        Attempt {
            result,
            calls,
            cost_usd,
        }
    }

    fn accept(&self, answer: Value) -> Result<Verdicts, Rejection> {
        let answer = Answer::deserialize(answer).map_err(|_| Rejection::Malformed)?;
        let mut verdicts = FxHashMap::default();
        for (ids, sign) in [
            (answer.moves, Sign::ClaudeMoves),
            (answer.stays, Sign::ClaudeKeeps),
        ] {
            for id in ids {
                let section = self.sections.get(id).ok_or(Rejection::NoSuchSection(id))?;
                let earlier = verdicts.insert(section.key.clone(), sign);
                if earlier.is_some_and(|earlier| earlier != sign) {
                    return Err(Rejection::Contrary(id));
                }
            }
        }
        Ok(Verdicts(verdicts))
    }
}

/// Secrets are masked first, since half of one would not be found.
fn excerpt(text: &str) -> String {
    let mut masked = secrets::mask(text.trim());
    masked.truncate(masked.floor_char_boundary(EXCERPT_BYTES));
    masked
}

fn schema() -> Value {
    let ids = json!({"type": "array", "items": {"type": "integer"}});
    json!({
        "type": "object",
        "properties": {"move": ids, "stay": ids},
        "required": ["move", "stay"],
        "additionalProperties": false,
    })
}
