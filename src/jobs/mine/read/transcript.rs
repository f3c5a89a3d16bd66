//! One line of a transcript.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;

use super::{Line, typed};
use crate::claude::facts::{Kind, Tool};
use crate::jobs::test::trigger::live::Call;

/// Only rows with these in them are parsed, which is where the speed comes from.
static HUMAN: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\"human\""));
static USER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\"user\""));
static TOOL_USE: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\"tool_use\""));
static TOOL_RESULT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\"tool_result\""));

/// Where a person types, though older clients give the prompt no origin.
const HOSTS: [&str; 2] = ["claude-vscode", "claude-desktop"];
/// The entry point of `claude -p`.
const SCRIPTED: &str = "sdk-cli";
/// How the blocks start that an editor or the client adds to a prompt.
const ADDED_BLOCKS: [&str; 2] = ["<ide_", "<system-reminder>"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    uuid: Option<String>,
    session_id: Option<String>,
    cwd: String,
    origin: Option<Origin>,
    entrypoint: Option<String>,
    is_meta: bool,
    is_sidechain: bool,
    is_compact_summary: bool,
    #[serde(rename = "message")]
    submitted: Option<Submitted>,
    #[serde(rename = "attachment")]
    queued: Option<Queued>,
}

#[derive(Deserialize)]
struct Origin {
    kind: String,
}

#[derive(Deserialize)]
struct Submitted {
    content: Option<Content>,
}

/// A prompt that was sent while Claude was busy.
#[derive(Deserialize)]
struct Queued {
    origin: Option<Origin>,
    prompt: Option<Content>,
}

/// A prompt with a picture in it comes as blocks.
#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

impl Event {
    /// The text that a person sent with this row, if any. It may be a command.
    fn take_text(&mut self) -> Option<String> {
        let entrypoint = self.entrypoint.as_deref().unwrap_or_default();
        if self.is_meta || self.is_sidechain || self.is_compact_summary || entrypoint == SCRIPTED {
            return None;
        }
        let (origin, content) = match self.kind.as_str() {
            "user" => (self.origin.take(), self.submitted.take()?.content),
            "attachment" => {
                let queued = self.queued.take()?;
                (Some(queued.origin?), queued.prompt)
            }
            _ => return None,
        };
        let is_typed = match origin {
            Some(origin) => origin.kind == "human",
            None => HOSTS.contains(&entrypoint),
        };
        if !is_typed {
            return None;
        }
        let blocks = match content? {
            Content::Text(text) => vec![text],
            Content::Blocks(blocks) => blocks.into_iter().filter_map(|it| it.text).collect(),
        };
        let own: Vec<_> = blocks.iter().map(|it| without_additions(it)).collect();
        Some(without_paste_tags(own.join("\n").trim()))
    }
}

fn may_be_typed(line: &[u8]) -> bool {
    HUMAN.find(line).is_some() || (USER.find(line).is_some() && TOOL_RESULT.find(line).is_none())
}

pub(super) fn parse(line: &[u8], file: &Path) -> Line {
    if !may_be_typed(line) {
        return Line::Other;
    }
    let Ok(mut event) = serde_json::from_slice::<Event>(line) else {
        return Line::Unreadable;
    };
    let Some(text) = event.take_text() else {
        return Line::Other;
    };
    let conversation = event.session_id.unwrap_or_else(|| {
        file.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    });
    typed(&text, conversation, event.cwd, event.uuid)
}

/// What happened in a conversation, as far as it bears on starting a skill.
pub(super) enum Turn {
    Prompt {
        text: String,
        folder: String,
    },
    /// The person typed `/name`.
    Command(String),
    Call {
        kind: Kind,
        name: String,
    },
    Edit,
}

pub(super) fn turns(line: &[u8]) -> Vec<Turn> {
    if TOOL_USE.find(line).is_some() {
        let row: Value = serde_json::from_slice(line).unwrap_or_default();
        if row["type"] != "assistant" || row["isSidechain"] == true {
            return Vec::new();
        }
        let blocks = row["message"]["content"].as_array().into_iter().flatten();
        return blocks.filter_map(tool_turn).collect();
    }
    Vec::from_iter(typed_turn(line))
}

fn tool_turn(block: &Value) -> Option<Turn> {
    if let Some(Call { kind, name }) = Call::read(block) {
        return Some(Turn::Call { kind, name });
    }
    let tool = Tool::find(block["name"].as_str()?)?;
    tool.is_editing().then_some(Turn::Edit)
}

fn typed_turn(line: &[u8]) -> Option<Turn> {
    if !may_be_typed(line) {
        return None;
    }
    let mut event: Event = serde_json::from_slice(line).ok()?;
    let text = event.take_text()?;
    if text.starts_with("<command-") {
        let (_, rest) = text.split_once("<command-name>")?;
        let (name, _) = rest.split_once('<')?;
        return Some(Turn::Command(name.trim_start_matches('/').to_owned()));
    }
    // Stopping Claude to type `/name` is the clearest miss, so the notice of it is no prompt.
    let is_notice = text.starts_with("[Request interrupted");
    (!is_notice).then_some(Turn::Prompt {
        text,
        folder: event.cwd,
    })
}

/// The text without the tagged blocks that were put before it.
fn without_additions(text: &str) -> &str {
    let mut rest = text.trim_start();
    while ADDED_BLOCKS.iter().any(|start| rest.starts_with(start)) {
        let name = rest[1..].split(['>', ' ']).next().unwrap_or_default();
        let after = rest.split_once(&format!("</{name}>"));
        rest = after.map_or("", |(_, after)| after.trim_start());
    }
    rest
}

fn without_paste_tags(text: &str) -> String {
    let mut pieces = text.split("pasted_content");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match (
            plain.strip_suffix("</").or(plain.strip_suffix('<')),
            piece.split_once('>'),
        ) {
            (Some(before), Some((_, after))) => {
                plain = [before.strip_suffix('\n').unwrap_or(before), after].concat()
            }
            _ => plain.extend(["pasted_content", piece]),
        }
    }
    plain
}
