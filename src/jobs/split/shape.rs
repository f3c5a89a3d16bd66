//! Counting what a section's text is made of.

use pulldown_cmark::{CodeBlockKind, Event, Tag};
use rustc_hash::FxHashSet;

use crate::format::{lines, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Statement;

const SHELL_FENCES: [&str; 6] = ["sh", "bash", "shell", "console", "zsh", "powershell"];
const DATA_FENCES: [&str; 10] = [
    "json", "jsonc", "yaml", "yml", "toml", "ini", "env", "xml", "sql", "http",
];
const TEXT_FENCES: [&str; 4] = ["", "text", "txt", "plaintext"];
const HTTP_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

#[derive(Debug, Default)]
pub struct Shape {
    pub shell_bytes: usize,
    /// In blocks of JSON, YAML and the like.
    pub data_bytes: usize,
    pub source_bytes: usize,
    /// The lines outside code that are not blank. The next three count among them.
    pub prose_lines: usize,
    pub table_rows: usize,
    pub steps: usize,
    pub orders: usize,
    /// Words of ordering, and words that speak to Claude, however many a line has.
    pub directions: usize,
    /// Lines that name another Markdown file.
    pub referrals: usize,
    /// Lines with a date or a tick mark.
    pub records: usize,
    /// Lines of a directory tree, or that start with a folder.
    pub tree_lines: usize,
    pub routine_commands: usize,
    pub endpoints: usize,
    /// Different names such as `DATABASE_URL`.
    pub variables: usize,
    pub shouts: bool,
}

impl Shape {
    pub fn of(text: &str) -> Self {
        let mut shape = Self {
            routine_commands: Statement::Routine.find(text).count(),
            variables: variables(text),
            ..Self::default()
        };
        let mut blocks = Vec::new();
        for (event, span) in markdown::events(text) {
            if let Event::Start(Tag::CodeBlock(kind)) = event {
                shape.add_block(&kind, span.len());
                blocks.push(span);
            }
        }
        // Beside crosses, ticks mark what to do rather than what is done.
        let ticks_are_records = !text.contains('❌');
        for (span, line) in lines::with_spans(text) {
            let line = line.trim();
            shape.tree_lines += usize::from(is_tree_line(line));
            shape.endpoints += usize::from(is_endpoint(line));
            if !line.is_empty() && !markdown::is_within(&blocks, span.end - 1) {
                shape.add_prose(line, ticks_are_records);
            }
        }
        shape
    }

    fn add_block(&mut self, kind: &CodeBlockKind<'_>, bytes: usize) {
        let CodeBlockKind::Fenced(info) = kind else {
            return;
        };
        let language = info.split(' ').next().unwrap_or_default().to_lowercase();
        let language = language.as_str();
        if SHELL_FENCES.contains(&language) {
            self.shell_bytes += bytes;
        } else if DATA_FENCES.contains(&language) {
            self.data_bytes += bytes;
        } else if !TEXT_FENCES.contains(&language) {
            self.source_bytes += bytes;
        }
    }

    fn add_prose(&mut self, line: &str, ticks_are_records: bool) {
        let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_step = unnumbered.len() < line.len() && unnumbered.starts_with(". ");
        let order_words = Statement::Order.find(line).count();
        let is_order = order_words > 0 || Statement::Imperative.starts(unnumbered);
        let is_ticked = line.contains("[x]") || (ticks_are_records && line.contains(['✅', '✓']));
        self.prose_lines += 1;
        self.table_rows += usize::from(line.starts_with('|'));
        self.steps += usize::from(is_step);
        self.orders += usize::from(is_order);
        self.directions += order_words + Statement::Address.find(line).count();
        self.referrals += usize::from(line.contains(".md"));
        self.records += usize::from(is_ticked || has_date(line));
        self.shouts |= is_shouted(line);
    }
}

/// Whether the text has a word such as NEVER or MUST.
pub fn is_shouted(text: &str) -> bool {
    let shouts = Statement::Shout.find(text);
    let mut found = shouts.chain(Statement::Obligation.find(text));
    found.any(|span| !text[span].contains(char::is_lowercase))
}

/// Whether the text has a year and a month, as in 2025-06.
pub fn has_date(text: &str) -> bool {
    text.as_bytes().windows(7).any(|window| match window {
        [b'2', b'0', y1, y2, b'-', m1, m2] => [y1, y2, m1, m2].iter().all(|it| it.is_ascii_digit()),
        _ => false,
    })
}

/// Whether the text has a version such as v2.3, or an issue such as #41.
pub fn has_version(text: &str) -> bool {
    text.as_bytes().windows(3).any(|window| match window {
        [b'v', digit, b'.'] | [b'#', digit, _] | [b'.', digit, b'.'] => digit.is_ascii_digit(),
        _ => false,
    })
}

fn is_tree_line(line: &str) -> bool {
    let is_box = line.contains(['┘', '┤']);
    let is_branch = line.contains("├─") || line.contains("└─");
    let mut words = line.trim_start_matches(['-', '*', ' ']).split(' ');
    let first = words.next().unwrap_or_default();
    let first = first.trim_matches(['`', '*', ':']);
    let is_folder = first.ends_with('/') && first.contains(char::is_alphanumeric);
    (is_branch && !is_box) || is_folder
}

fn is_endpoint(line: &str) -> bool {
    HTTP_METHODS.iter().any(|method| {
        line.split_once(method).is_some_and(|(_, rest)| {
            rest.trim_start_matches([' ', '`', '|', '*'])
                .starts_with('/')
        })
    })
}

fn variables(text: &str) -> usize {
    let is_variable = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.contains('_')
            && !word.contains(char::is_lowercase)
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(is_variable).collect::<FxHashSet<_>>().len()
}
