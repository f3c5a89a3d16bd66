//! What one simple command prints, reads and does to the script around it.

use super::{Place, Reader, redirected};
use crate::check::programs::code::{Code, Exit, Print, Stream};
use crate::check::programs::jq;
use crate::format::{Span, json};
use crate::program::Language;
use crate::program::shell::{RedirectKind, Simple, Word};

const DECLARATIONS: &[&str] = &[
    "export",
    "local",
    "declare",
    "readonly",
    "typeset",
    "read",
    "mapfile",
    "readarray",
    "getopts",
];
const STDIN_READS: &[&str] = &[
    "load(sys.stdin",
    "sys.stdin.read(",
    "process.stdin.on(",
    "readFileSync(0",
];
/// Commands that write a report to stdout.
#[rustfmt::skip]
const TALKERS: &[&str] = &[
    "npm test", "npm run", "npm install", "pnpm test", "pnpm run", "yarn test", "pytest", "tsc",
    "cargo test", "go test", "ruff check", "eslint", "prettier --write", "mypy", "make test",
];
/// The values that are the whole of stdin.
const STDIN_COPIES: &[&str] = &[
    "$(cat)",
    "`cat`",
    "$(cat -)",
    "$(</dev/stdin)",
    "$(cat /dev/stdin)",
];

impl Reader {
    /// Whether the command passes the event on down its pipe. `is_fed` says that the event comes
    /// in.
    pub(super) fn simple(&mut self, simple: &Simple, outer: Place, is_fed: bool) -> bool {
        for word in simple.all_words() {
            self.parts(&word.parts, outer);
        }
        for assignment in &simple.assignments {
            self.assigned.insert(assignment.name.clone());
            let value = assignment.value.text();
            if STDIN_COPIES.contains(&value.as_str()) && outer.has_event {
                self.copies.push(format!("${}", assignment.name));
            }
        }
        let place = redirected(outer, &simple.redirects);
        let arguments = simple.arguments();
        let Some((program, rest)) = arguments.split_first() else {
            return false;
        };
        let sources: Vec<_> = simple
            .words
            .iter()
            .map(|word| word.source.as_str())
            .collect();
        let span = Some(self.find(&sources.join(" ")))
            .filter(|span| !span.is_empty())
            .unwrap_or_else(|| self.find(sources[0]));
        let given = simple
            .redirects
            .iter()
            .find(|redirect| redirect.kind == RedirectKind::Text)
            .map(|it| it.target.text());
        let is_copy = |text: &String| self.copies.iter().any(|copy| copy == text.trim_end());
        let passes_copy = rest.last().is_some_and(is_copy);
        let is_fed = given
            .as_ref()
            .map_or(is_fed && place.has_event == outer.has_event, is_copy);
        if let Some(text) = &given {
            self.bashism("`<<<`", "<<<");
            let is_interpreter = matches!(
                Language::of_interpreter(program),
                Some(Language::Python | Language::JavaScript)
            );
            let is_its_code = is_interpreter && rest.first().is_none_or(|script| script == "-");
            if is_its_code && STDIN_READS.iter().any(|read| text.contains(read)) {
                self.code.displaced_read.get_or_insert(span.clone());
            }
        }
        self.note_effects(program, rest, &simple.words, place);
        let line = arguments.join(" ");
        if place.stream == Stream::Out
            && !self.is_stdout_redirected
            && TALKERS
                .iter()
                .any(|it| line.trim_start_matches("npx ").starts_with(it))
        {
            self.code.report.get_or_insert(span.clone());
        }
        self.cursor = span.end;
        let operands = rest
            .iter()
            .filter(|argument| !argument.starts_with('-'))
            .count();
        match program.as_str() {
            "exit" => self.exit(rest.first(), span, place),
            // The status of a function may become that of the script.
            "return"
                if place.is_in_function
                    && rest
                        .first()
                        .is_some_and(|status| status != "0" && status != "1") =>
            {
                self.exit(None, span, place)
            }
            "echo" | "printf" => {
                let words: Vec<_> = rest
                    .iter()
                    .map(String::as_str)
                    .skip_while(|word| word.starts_with(['-', '%']))
                    .collect();
                self.print(words.join(" "), span, place);
                return passes_copy;
            }
            "cat" if operands == 0 => match given {
                Some(text) => self.print(text, span, place),
                None => return self.drain(span, place),
            },
            "jq" => self.jq(rest, span, place, is_fed),
            "read" | "tee" | "grep" | "sed" | "awk" | "head" => {
                self.code.reads_stdin |= place.has_event && operands <= 1
            }
            // What a function reads may come from its caller.
            _ if is_fed && !(place.is_in_function && place.has_event) => {
                self.snippet(program, rest, &span)
            }
            _ => {}
        }
        false
    }

    /// Notes the fields that `python3 -c` or `node -e` reads from the event.
    fn snippet(&mut self, program: &str, arguments: &[String], span: &Span) {
        let Some(language @ (Language::Python | Language::JavaScript)) =
            Language::of_interpreter(program)
        else {
            return;
        };
        let [flag, text, ..] = arguments else { return };
        if flag != "-c" && flag != "-e" {
            return;
        }
        for (path, _) in Code::read(language, text).fields {
            let key = path.rsplit('.').next().unwrap_or_default();
            let offset = self.code.bare[span.start..].find(key);
            let start = offset.map(|offset| span.start + offset);
            let span = start.map_or(span.clone(), |start| start..start + key.len());
            self.code.fields.push((path, span));
        }
    }

    /// What a command does to the script around it.
    fn note_effects(&mut self, program: &str, rest: &[String], words: &[Word], place: Place) {
        match program {
            "exec" if rest.is_empty() => self.is_stdout_redirected |= place.stream != Stream::Out,
            "source" => self.bashism("`source`", "source "),
            "set" if rest.iter().any(|option| option == "pipefail") => {
                self.bashism("`pipefail`", "pipefail")
            }
            "[" | "test" if rest.iter().any(|operator| operator == "==") => {
                self.bashism("`==` in a test", "==")
            }
            _ if DECLARATIONS.contains(&program) => {
                self.assigned.extend(
                    words
                        .iter()
                        .map(|word| word.assignment().map_or_else(|| word.text(), |it| it.name)),
                );
            }
            _ => {}
        }
        let is_handover = ["source", ".", "eval", "trap", "uv", "npx", "bunx"].contains(&program)
            || (program == "exec" && !rest.is_empty());
        let is_other_code =
            program.contains(['/', '$']) || Language::of_interpreter(program).is_some();
        self.code.delegates |= is_handover || (is_other_code && place.stream == Stream::Out);
        self.code.reads_stdin |= (is_handover || is_other_code) && place.has_event;
    }

    fn exit(&mut self, status: Option<&String>, span: Span, place: Place) {
        let written = status.filter(|status| self.code.bare[span.clone()].ends_with(*status));
        let span = written.map_or(span.start, |status| span.end - status.len())..span.end;
        let Place {
            block,
            is_conditional,
            is_on_error,
            ..
        } = place;
        self.code.exits.push(Exit {
            status: status.and_then(|it| it.parse().ok()),
            span,
            block,
            is_conditional,
            is_on_error,
            trap: place.is_in_subshell.then_some("a subshell"),
        });
    }

    fn print(&mut self, text: String, span: Span, place: Place) {
        let stream = if self.is_stdout_redirected && place.stream == Stream::Out {
            Stream::Err
        } else {
            place.stream
        };
        let is_json = text.trim_start().starts_with('{');
        let is_whole = text.trim_end().ends_with('}')
            && text.contains(':')
            && !text.contains(['$', '%', '`', '\\']);
        let is_malformed = is_json && is_whole && json::parse(&text).is_err();
        self.code.prints.push(Print {
            text,
            span,
            stream,
            is_json,
            is_malformed,
            block: place.block,
            is_conditional: place.is_conditional,
        });
    }

    /// Notes that a command reads its stdin to the end, and says whether that is the event.
    fn drain(&mut self, span: Span, place: Place) -> bool {
        self.code.reads_stdin |= place.has_event;
        if place.has_event && !place.is_in_function {
            if self.is_drained {
                self.code.second_read.get_or_insert(span);
            }
            self.is_drained |= !place.is_conditional;
        }
        place.has_event
    }

    fn jq(&mut self, arguments: &[String], span: Span, place: Place, is_fed: bool) {
        let Some(call) = jq::Call::parse(arguments) else {
            return;
        };
        if call.filter.contains('{') {
            self.print("{".into(), span.clone(), place);
        }
        if call.reads_stdin {
            self.drain(span.clone(), place);
        }
        if !call.reads_stdin || !is_fed {
            return;
        }
        for path in call.paths() {
            let offset = self.code.bare[span.clone()]
                .find(path)
                .map(|offset| span.start + offset);
            self.code.fields.push((
                path.to_owned(),
                offset.map_or(span.clone(), |start| start..start + path.len()),
            ));
        }
    }
}
