//! One line of a transcript.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;

use super::{Line, typed};

/// Only rows with this in them are parsed, which is where the speed comes from.
static HUMAN: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\"human\""));

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    uuid: Option<String>,
    session_id: Option<String>,
    cwd: String,
    origin: Option<Origin>,
    prompt_source: Option<String>,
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

pub(super) fn parse(line: &[u8], file: &Path) -> Line {
    if HUMAN.find(line).is_none() {
        return Line::Other;
    }
    let Ok(event) = serde_json::from_slice::<Event>(line) else {
        return Line::Unreadable;
    };
    let (origin, content) = match (event.kind.as_str(), event.submitted, event.queued) {
        ("user", Some(submitted), _) => (event.origin, submitted.content),
        ("attachment", _, Some(queued)) => (queued.origin, queued.prompt),
        _ => return Line::Other,
    };
    let is_injected = event.is_meta
        || event.is_sidechain
        || event.is_compact_summary
        || event.prompt_source.is_some_and(|source| source == "sdk");
    if is_injected || origin.is_none_or(|origin| origin.kind != "human") {
        return Line::Other;
    }
    let text = match content {
        Some(Content::Text(text)) => text,
        Some(Content::Blocks(blocks)) => blocks
            .into_iter()
            .filter_map(|block| block.text)
            .collect::<Vec<_>>()
            .join("\n"),
        None => return Line::Other,
    };
    let conversation = event.session_id.unwrap_or_else(|| {
        file.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    });
    typed(
        &without_paste_tags(&text),
        conversation,
        event.cwd,
        event.uuid,
    )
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
