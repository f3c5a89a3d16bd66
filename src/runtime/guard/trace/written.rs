//! The text that a call would put into files, for the bans on text.

use std::path::PathBuf;

use serde_json::Value;

use super::Tracer;
use crate::claude::client::hook_io::ToolCall;
use crate::claude::facts::Tool;
use crate::runtime::guard::policy::Action;
use crate::system::disk;

/// A file's text, or the same part of it, before and after.
#[derive(Debug)]
pub struct Rewrite {
    pub file: PathBuf,
    pub before: String,
    pub after: String,
}

impl Tracer<'_> {
    /// Whether a ban on text may be about this file.
    pub fn watches_text(&self, word: &str) -> bool {
        self.watched_file(word).is_some()
    }

    fn watched_file(&self, word: &str) -> Option<PathBuf> {
        let actions = [Action::Add, Action::Remove];
        if !actions.iter().any(|action| self.watch.has(*action)) {
            return None;
        }
        let path = self.path(word);
        let real = disk::real_path(&path).ok();
        real.into_iter().chain([path]).find(|file| {
            let is_banned = |action: &Action| self.watch.ban(*action, file).is_some();
            actions.iter().any(is_banned) && self.is_touch_in_bounds(file)
        })
    }

    pub fn note_rewrite(&mut self, word: &str, before: String, after: String) {
        if let Some(file) = self.watched_file(word) {
            self.trace.rewrites.push(Rewrite {
                file,
                before,
                after,
            });
        }
    }

    /// Notes what a file would hold from here on.
    pub fn keep_text(&mut self, word: &str, text: String) {
        if self.watches_text(word) {
            self.note_rewrite(word, self.content_on_disk(&self.path(word)), text.clone());
        }
        self.files.remember(self.path(word), text);
    }
}

/// Notes what Write, Edit or NotebookEdit would make of the file.
pub fn tool(tracer: &mut Tracer, call: ToolCall, file: &str) {
    if !tracer.watches_text(file) {
        return;
    }
    let text = |key| call.text(key).unwrap_or_default();
    let on_disk = disk::read_text(&tracer.path(file)).ok().flatten();
    // The client matches an edit whatever the file's line ends.
    let whole = on_disk.unwrap_or_default().replace("\r\n", "\n");
    let (before, after) = match call.tool() {
        Some(Tool::Write) => (whole, text("content").replace("\r\n", "\n")),
        Some(Tool::NotebookEdit) => match text("edit_mode") {
            "insert" => (String::new(), text("new_source").to_owned()),
            "delete" => (cell(&whole, text("cell_id")), String::new()),
            _ => (cell(&whole, text("cell_id")), text("new_source").to_owned()),
        },
        _ => {
            let old = text("old_string");
            let new = text("new_string");
            let is_all = call.input.get("replace_all") == Some(&Value::Bool(true));
            if old.is_empty() || !whole.contains(old) {
                (old.to_owned(), new.to_owned())
            } else {
                let after = whole.replacen(old, new, if is_all { usize::MAX } else { 1 });
                (whole, after)
            }
        }
    };
    tracer.note_rewrite(file, before, after);
}

/// The source of a notebook's cell, which is named by its id or as `cell-N`.
fn cell(notebook: &str, id: &str) -> String {
    let notebook: Value = serde_json::from_str(notebook).unwrap_or_default();
    let cells = notebook["cells"].as_array().into_iter().flatten();
    let is_meant =
        |(index, cell): &(usize, &Value)| cell["id"] == id || id == format!("cell-{index}");
    match cells.enumerate().find(is_meant).map(|it| &it.1["source"]) {
        Some(Value::String(source)) => source.clone(),
        Some(Value::Array(lines)) => lines.iter().filter_map(Value::as_str).collect(),
        _ => String::new(),
    }
}

/// Notes the lines that one file's part of a unified diff takes out and puts in.
pub fn hunks(tracer: &mut Tracer, file: &str, lines: &[&str]) {
    if !tracer.watches_text(file) {
        return;
    }
    let own = lines.iter().take_while(|line| !line.starts_with("+++ "));
    let side = |mark: char| {
        let marked = own.clone().filter_map(|line| line.strip_prefix(mark));
        super::as_lines(marked)
    };
    tracer.note_rewrite(file, side('-'), side('+'));
}
