//! Reading a shell hook: what it prints, how it exits, and where it looks for its input.

use rustc_hash::FxHashSet;

use super::code::{Code, Exit, MAX_FACTS, Print, Stream, Variable};
use super::{jq, objects, verdict};
use crate::format::{Span, json, lines};
use crate::program::Language;
use crate::program::shell::{
    Command, Compound, ParseError, Part, Redirect, RedirectKind, Script, Simple, When, Word,
};

/// Programs whose failure is the script's own trouble, and no verdict on the event.
const PREPARATIONS: &[&str] = &[
    "cd", "pushd", "command", "which", "type", "hash", "mkdir", "mktemp", "source", ".",
];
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
/// The values that are the whole of stdin.
const STDIN_COPIES: &[&str] = &[
    "$(cat)",
    "`cat`",
    "$(cat -)",
    "$(</dev/stdin)",
    "$(cat /dev/stdin)",
];
/// How awk, jq and their like exit with status 2.
const FOREIGN_EXITS: &[&str] = &[
    "exit 2}",
    "exit 2 }",
    "exit 2;",
    "exit 2'",
    "exit(2)",
    "halt_error",
];
const BASH_OPERATORS: &[&str] = &["//", "/", "^^", ",,", ":"];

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

pub fn read(text: &str, tree: &Result<Script, ParseError>) -> Code {
    let blank = |line: &str| {
        if line.trim_start().starts_with('#') {
            " ".repeat(line.len())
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
    match tree {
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

    fn branch(&mut self, place: Place, condition: &[&Simple]) -> Place {
        self.blocks += 1;
        let prepares = |command: &&Simple| {
            let is_emptiness_test = command.words.iter().any(|word| word.source == "-z");
            is_emptiness_test
                || command
                    .words
                    .first()
                    .is_some_and(|word| PREPARATIONS.contains(&word.source.as_str()))
        };
        Place {
            block: self.blocks,
            is_conditional: true,
            is_on_error: place.is_on_error || condition.iter().any(prepares),
            ..place
        }
    }

    fn bashism(&mut self, name: &'static str, source: &str) {
        if self.code.bashism.is_none() && self.code.mentions(source) {
            self.code.bashism = Some((name, self.find(source)));
        }
    }

    fn script(&mut self, script: &Script, outer: Place) {
        let mut place = outer;
        let mut previous = Vec::new();
        for step in &script.steps {
            place = match step.when {
                When::Always => outer,
                When::AfterSuccess if place.block != outer.block => place,
                _ => self.branch(outer, &previous),
            };
            previous.clear();
            let mut has_event = place.has_event;
            for (index, command) in step.pipeline.iter().enumerate() {
                let stream = if index + 1 < step.pipeline.len() {
                    Stream::Elsewhere
                } else {
                    place.stream
                };
                let piped = Place {
                    stream,
                    has_event: place.has_event && index == 0,
                    ..place
                };
                has_event = match command {
                    Command::Simple(simple) => {
                        previous.push(simple);
                        self.simple(simple, piped, has_event)
                    }
                    Command::Compound(compound, redirects) => {
                        let inner = redirected(piped, redirects);
                        let is_in_subshell = place.is_in_subshell
                            || step.pipeline.len() > 1
                            || matches!(compound, Compound::Subshell(_));
                        self.compound(
                            compound,
                            Place {
                                is_in_subshell,
                                ..inner
                            },
                        );
                        for redirect in redirects {
                            self.parts(&redirect.target.parts, place);
                        }
                        false
                    }
                    Command::Function { body, .. } => {
                        let inner = self.branch(place, &[]);
                        self.script(
                            body,
                            Place {
                                is_in_function: true,
                                ..inner
                            },
                        );
                        false
                    }
                };
            }
        }
    }

    fn compound(&mut self, compound: &Compound, place: Place) {
        let (words, scripts) = compound.children();
        for word in words {
            self.parts(&word.parts, place);
        }
        match compound {
            Compound::Group(body) | Compound::Subshell(body) => self.script(body, place),
            Compound::If {
                condition,
                then,
                otherwise,
            } => {
                self.script(condition, place);
                for body in [then, otherwise] {
                    let inner = self.branch(place, &condition.simple_commands());
                    self.script(body, inner);
                }
            }
            Compound::Test(_) => self.bashism("`[[ … ]]`", "[["),
            Compound::For { .. } | Compound::While { .. } | Compound::Case { .. } => {
                if let Compound::For { variable, .. } = compound {
                    self.assigned.insert(variable.clone());
                }
                for body in scripts {
                    let inner = self.branch(place, &[]);
                    self.script(body, inner);
                }
            }
        }
    }

    fn parts(&mut self, parts: &[Part], place: Place) {
        for part in parts {
            match part {
                Part::Bare(_) | Part::Quoted(_) => {}
                Part::Parameter {
                    name,
                    operator,
                    operand,
                    ..
                } => {
                    if BASH_OPERATORS.contains(operator) {
                        self.bashism("this kind of `${…}`", &format!("${{{name}{operator}"));
                    }
                    let braced = format!("${{{name}");
                    let span = self.find(&if self.code.mentions(&braced) {
                        braced
                    } else {
                        format!("${name}")
                    });
                    if name == "1" && !place.is_in_function && !self.code.mentions("set --") {
                        self.code.argument.get_or_insert(span);
                    } else if name.starts_with(char::is_alphabetic) {
                        let has_default =
                            operator.ends_with(['-', '=', '+']) && !operand.is_empty();
                        self.code.variables.push(Variable {
                            name: name.clone(),
                            span,
                            has_default,
                        });
                    }
                    self.parts(operand, place);
                }
                Part::Substitution { script, .. } => self.script(
                    script,
                    Place {
                        stream: Stream::Elsewhere,
                        ..place
                    },
                ),
                Part::Process { script, source } => {
                    self.bashism("`<(…)`", source);
                    self.script(
                        script,
                        Place {
                            stream: Stream::Elsewhere,
                            has_event: false,
                            ..place
                        },
                    );
                }
                Part::Arithmetic(inner) => self.parts(inner, place),
                Part::Array(words) => {
                    self.bashism("an array", "=(");
                    for word in words {
                        self.parts(&word.parts, place);
                    }
                }
            }
        }
    }

    /// Whether the command passes the event on down its pipe. `is_fed` says that the event comes
    /// in.
    fn simple(&mut self, simple: &Simple, outer: Place, is_fed: bool) -> bool {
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
            _ => {}
        }
        false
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
