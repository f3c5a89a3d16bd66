//! The guards file: every guard of a scope, by name, with the sentence that it came from.
//!
//! ```yaml
//! version: 1
//! guards:
//!   no-edit-data:
//!     from: never edit data/*.json
//!     no-edit: data/*.json
//! ```
//!
//! Whatever can be understood holds, and the rest is a [`Fault`].

mod entry;
mod handlers;
mod inventory;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use entry::Entry;
pub use handlers::Handlers;
pub use inventory::{Inventory, Store};
use rustc_hash::FxHashMap;

use super::policy::PolicyError;
use crate::claude::project::Files;
use crate::claude::project::guards_file::SECTION;
use crate::format::lines::{self, Position};
use crate::format::tree::{Member, Node, Value};
use crate::format::yaml::{self, YamlError};
use crate::format::yaml_map::{self, Block, MemberEdit};
use crate::format::{Span, terminal};
use crate::system::disk::ReadError;

const VERSION_KEY: &str = "version";
const VERSION: u8 = 1;

#[derive(Clone, Debug, Default)]
pub struct GuardsFile {
    pub path: PathBuf,
    /// Empty if the file is unreadable.
    pub text: String,
    /// The guards that hold, in file order.
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The guard that it is in. `None` for the file as a whole.
    pub guard: Option<String>,
    /// Whether that guard says `strict: true`.
    pub is_strict: bool,
    pub span: Span,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Unreadable(ReadError),
    #[error("it is not valid YAML: {0}")]
    Syntax(YamlError),
    #[error("it is indented with a tab, which YAML doesn't allow; use spaces")]
    Tab,
    #[error("it needs the key `{SECTION}`, with each guard's name indented below it")]
    NoSection,
    #[error("its `{VERSION_KEY}` is not {VERSION}; update claudegen")]
    Version,
    #[error("this version doesn't know the key `{0}`; correct it, or update claudegen")]
    UnknownKey(String),
    #[error("`{key}` can't be used: {reason}")]
    Value { key: String, reason: String },
    #[error("it has nothing to guard; give it a key such as no-edit, no-read or no-run")]
    NoBans,
    #[error("another guard has the same name; rename one")]
    Repeated,
    #[error(transparent)]
    Policy(PolicyError),
}

impl GuardsFile {
    /// `None` if there is no such file.
    pub fn load(files: &Files, path: PathBuf) -> Option<Self> {
        Some(match files.read_text(&path).transpose()? {
            Ok(text) => Self::parse(path, text),
            Err(error) => {
                let mut file = Self {
                    path,
                    ..Self::default()
                };
                file.fail(0..0, Problem::Unreadable(error));
                file
            }
        })
    }

    pub fn parse(path: PathBuf, text: String) -> Self {
        let whole = yaml::from_str::<Node>(lines::without_bom(&text));
        let mut file = Self {
            path,
            text,
            ..Self::default()
        };
        match whole {
            Ok(root) => file.read_whole(&root),
            Err(error) => file.read_each_guard(error),
        }
        file
    }

    /// Where each guard stands, broken or not.
    pub fn blocks(&self) -> Vec<Block> {
        yaml_map::blocks(&self.text, SECTION)
    }

    /// The lines of the guard of this name, as [`edit`] takes them.
    pub fn text_of(&self, name: &str) -> Option<String> {
        let blocks = self.blocks();
        let block = blocks.iter().find(|block| block.name == name)?;
        Some(block.text(&self.text))
    }

    /// Whether it holds a guard, or something that may be meant for one.
    pub fn is_in_use(&self) -> bool {
        !self.entries.is_empty() || !self.faults.is_empty()
    }

    /// A fault with its place: "line 7, in the guard `data`: …".
    pub fn describe(&self, fault: &Fault) -> String {
        let line = Position::of(&self.text, fault.span.start).line;
        format!("line {line}: {fault}")
    }

    fn read_whole(&mut self, root: &Node) {
        if root.get(SECTION).is_none() {
            self.fail(0..0, Problem::NoSection);
        }
        let blocks = self.blocks();
        let spans: FxHashMap<_, _> = blocks.iter().map(|it| (&it.name, &it.span)).collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        for Member { key, node, .. } in root.members() {
            let whole = 0..self.text.len();
            let problem = match key.as_str() {
                VERSION_KEY if node.as_f64() == Some(VERSION.into()) => continue,
                VERSION_KEY => Problem::Version,
                SECTION if node.is_map() || node.value == Value::Null => {
                    for guard in node.members() {
                        let span = spans.get(&guard.key).map_or(0..0, |&span| span.clone());
                        let count = counts.entry(&guard.key).or_default();
                        *count += 1;
                        self.read_guard(guard, &span, *count > 1);
                    }
                    continue;
                }
                SECTION => Problem::NoSection,
                _ => Problem::UnknownKey(key.clone()),
            };
            self.fail(self.place_of(key, &whole), problem);
        }
    }

    /// A syntax error in one guard must not switch off the others, so each is parsed by itself.
    fn read_each_guard(&mut self, of_whole: YamlError) {
        let mut is_explained = false;
        for block in self.blocks() {
            let text = block.text(&self.text);
            match yaml::from_str::<Node>(&text) {
                Ok(root) => {
                    for guard in root.members() {
                        self.read_guard(guard, &block.span, false);
                    }
                }
                Err(error) => {
                    let (span, problem) = self.syntax_problem(&block.span, error);
                    let is_strict = text.lines().any(|line| line.trim() == "strict: true");
                    self.faults.push(Fault {
                        guard: Some(block.name),
                        is_strict,
                        span,
                        problem,
                    });
                    is_explained = true;
                }
            }
        }
        if !is_explained {
            let (span, problem) = self.syntax_problem(&(0..self.text.len()), of_whole);
            self.fail(span, problem);
        }
    }

    fn read_guard(&mut self, guard: &Member, span: &Span, is_repeated: bool) {
        let (entry, mut problems) = Entry::read(&guard.key, &guard.node);
        if is_repeated {
            problems.push(Problem::Repeated);
        }
        for problem in problems {
            let key = match &problem {
                Problem::UnknownKey(key) | Problem::Value { key, .. } => key,
                _ => &guard.key,
            };
            self.faults.push(Fault {
                guard: Some(guard.key.clone()),
                is_strict: entry.policy.strict,
                span: self.place_of(key, span),
                problem,
            });
        }
        if !entry.policy.bans.is_empty() {
            self.entries.push(entry);
        }
    }

    fn fail(&mut self, span: Span, problem: Problem) {
        self.faults.push(Fault {
            guard: None,
            is_strict: false,
            span,
            problem,
        });
    }

    /// Each line of a part of the file, with its span in the whole.
    fn lines_in(&self, part: &Span) -> impl Iterator<Item = (Span, &str)> {
        let offset = part.start;
        lines::with_spans(&self.text[part.clone()])
            .map(move |(span, line)| (span.start + offset..span.end + offset, line))
    }

    /// The first line in `part` that starts with the key.
    fn place_of(&self, key: &str, part: &Span) -> Span {
        for (span, line) in self.lines_in(part) {
            let content = line.trim_start();
            if content
                .strip_prefix(key)
                .is_some_and(|it| it.starts_with(':'))
            {
                let start = span.end - content.len();
                return start..start + key.len();
            }
        }
        part.start..part.start
    }

    fn syntax_problem(&self, part: &Span, error: YamlError) -> (Span, Problem) {
        let has_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
        if let Some((span, _)) = self.lines_in(part).find(|(_, line)| has_tab(line)) {
            return (span, Problem::Tab);
        }
        let line = self.lines_in(part).take(error.line).last();
        let span = line.map_or(part.start..part.start, |(span, _)| span);
        (span, Problem::Syntax(error))
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(guard) = &self.guard {
            write!(f, "in the guard `{}`, ", terminal::excerpt(guard, 60))?;
        }
        self.problem.fmt(f)
    }
}

/// The edit that adds, replaces or removes one guard. See [`MemberEdit`] for `from` and `to`.
pub fn edit(name: &str, from: Option<String>, to: Option<String>) -> MemberEdit {
    MemberEdit {
        section: SECTION.to_owned(),
        name: name.to_owned(),
        from,
        to,
        preamble: format!(
            "# What Claude Code must not do. `claudegen guard --help` explains the keys.\n\
             {VERSION_KEY}: {VERSION}\n"
        ),
    }
}
