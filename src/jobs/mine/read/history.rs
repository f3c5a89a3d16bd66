//! One line of `history.jsonl`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Line, typed};
use crate::system::disk;

const PASTE_MARK: &str = "[Pasted text #";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Submission {
    display: String,
    #[serde(default)]
    pasted_contents: BTreeMap<String, Paste>,
    #[serde(default)]
    project: String,
    #[serde(default)]
    session_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paste {
    content: Option<String>,
    content_hash: Option<String>,
}

pub(super) fn parse(line: &[u8], config: &Path) -> Line {
    let Ok(row) = serde_json::from_slice::<Submission>(line) else {
        return Line::Unreadable;
    };
    let mut pieces = row.display.split(PASTE_MARK);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (label, after) = piece.split_once(']').unwrap_or(("", piece));
        let paste = label
            .split(' ')
            .next()
            .and_then(|number| row.pasted_contents.get(number));
        text.extend([
            &paste
                .and_then(|paste| paste.text(config))
                .unwrap_or_default(),
            after,
        ]);
    }
    typed(&text, row.session_id, row.project, None)
}

impl Paste {
    fn text(&self, config: &Path) -> Option<String> {
        let hash = self
            .content_hash
            .as_ref()
            .filter(|hash| hash.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        self.content.clone().or_else(|| {
            disk::read_text(&config.join("paste-cache").join(format!("{}.txt", hash?))).ok()?
        })
    }
}
