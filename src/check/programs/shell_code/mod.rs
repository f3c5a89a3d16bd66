//! Reading a shell hook: what it prints, how it exits, and where it looks for its input.

mod commands;
mod walk;

use rustc_hash::FxHashSet;

use super::code::{Code, MAX_FACTS, Stream};
use super::{modules, objects, verdict};
use crate::format::{Span, lines};
use crate::program::Language;
use crate::program::shell::{ParseError, Redirect, RedirectKind, Script};

/// How awk, jq and their like exit with status 2.
const FOREIGN_EXITS: &[&str] = &[
    "exit 2}",
    "exit 2 }",
    "exit 2;",
    "exit 2'",
    "exit(2)",
    "halt_error",
];

/// What surrounds a command.
#[derive(Clone, Copy)]
struct Place {
    block: usize,
    stream: Stream,
    /// Whether its stdin is the hook's own.
    has_event: bool,
    is_conditional: bool,
    is_on_error: bool,
    is_in_function: bool,
    is_in_subshell: bool,
}

#[derive(Default)]
struct Reader {
    code: Code,
    blocks: usize,
    /// The tree has no spans, so each is searched for, from the last one on.
    cursor: usize,
    assigned: FxHashSet<String>,
    /// Each variable that holds the whole event, as `$name`.
    copies: Vec<String>,
    is_drained: bool,
    is_stdout_redirected: bool,
}

pub fn read(text: &str, tree: Result<Script, ParseError>) -> Code {
    let blank = |line: &str| {
        if line.trim_start().starts_with('#') {
            let comment = line.trim_end_matches('\n');
            " ".repeat(comment.len()) + &line[comment.len()..]
        } else {
            line.to_owned()
        }
    };
    let bare: String = text.split_inclusive('\n').map(blank).collect();
    let code = Code {
        text: text.to_owned(),
        language: Language::Shell,
        objects: objects::find(&bare),
        bare,
        ..Code::default()
    };
    let mut reader = Reader {
        code,
        ..Reader::default()
    };
    match &tree {
        Ok(script) => reader.script(
            script,
            Place {
                block: 0,
                stream: Stream::Out,
                has_event: true,
                is_conditional: false,
                is_on_error: false,
                is_in_function: false,
                is_in_subshell: false,
            },
        ),
        Err(error) => {
            reader.code.delegates = true;
            if let ParseError::Syntax { line, problem } = error {
                let span = lines::with_spans(text)
                    .take(*line)
                    .last()
                    .map_or(0..0, |(span, _)| span);
                reader.code.syntax_error = Some((problem.clone(), span));
            }
        }
    }
    let Reader {
        mut code, assigned, ..
    } = reader;
    code.verdict = tree.as_ref().ok().and_then(verdict::find).map(|words| {
        let source = words
            .iter()
            .map(|word| word.source.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        code.bare
            .rfind(&source)
            .map_or(0..0, |start| start..start + source.len())
    });
    code.script = tree.unwrap_or_default();
    code.imports = modules::sourced(&code);
    code.fields.truncate(MAX_FACTS);
    code.variables
        .retain(|variable| !assigned.contains(&variable.name));
    code.reads_stdin |= code.mentions("/dev/stdin");
    // The status of a program in another language may become the script's.
    code.delegates |=
        code.exit_2().is_none() && FOREIGN_EXITS.iter().any(|mark| code.mentions(mark));
    code
}

impl Reader {
    fn find(&self, text: &str) -> Span {
        let bare = &self.code.bare;
        let text = text.lines().next().unwrap_or_default();
        let start = bare[self.cursor..]
            .find(text)
            .map(|offset| self.cursor + offset)
            .or_else(|| bare.find(text));
        start.map_or(self.cursor..self.cursor, |start| start..start + text.len())
    }

    fn bashism(&mut self, name: &'static str, source: &str) {
        if self.code.bashism.is_none() && self.code.mentions(source) {
            self.code.bashism = Some((name, self.find(source)));
        }
    }
}

fn redirected(mut place: Place, redirects: &[Redirect]) -> Place {
    for redirect in redirects {
        match (redirect.kind, redirect.descriptor) {
            (RedirectKind::Read | RedirectKind::Text, _) => place.has_event = false,
            (_, None | Some(1)) => {
                let is_stderr = ["2", "/dev/stderr"].contains(&redirect.target.text().as_str());
                place.stream = if is_stderr {
                    Stream::Err
                } else {
                    Stream::Elsewhere
                };
            }
            _ => {}
        }
    }
    place
}
