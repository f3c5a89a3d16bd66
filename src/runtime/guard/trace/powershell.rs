//! PowerShell, as far as its common cmdlets go: statements, pipes, variables and redirects.

use super::files::join;
use super::{Run, Tracer, UNKNOWN, as_lines, lines, strings, unknown};
use crate::program::cmdlets::{self, Cmdlet, LISTING, PASSING, Parameter};
use crate::program::options::listed;
use crate::program::shell;

const QUOTES: [(&str, &str); 5] = [
    ("@'", "\n'@"),
    ("@\"", "\n\"@"),
    ("'", "'"),
    ("\"", "\""),
    ("#", "\n"),
];
const SPACES: [char; 4] = [' ', '\t', '\r', ','];
const WORD_ENDS: [char; 13] = [
    ' ', '\t', '\r', '\n', ',', ';', '|', '>', '{', '}', '(', ')', '&',
];

/// The parameters of `pwsh` itself that take a value.
const HOST_VALUED: &str = "executionpolicy ep workingdirectory wd windowstyle inputformat \
    outputformat configurationname settingsfile";

enum Token {
    Word(String),
    /// Text that was quoted, and so is no parameter.
    Text(String),
    Pipe,
    Redirect,
    End,
}

pub fn source(tracer: &mut Tracer, source: &str) {
    let mut rest = source;
    let mut words = Vec::new();
    let mut piped = unknown();
    while tracer.proceed() {
        let token = next(tracer, &mut rest);
        match token {
            Some(Token::Redirect) => {
                rest = rest.trim_start_matches('>');
                if let Some(Token::Word(file) | Token::Text(file)) = next(tracer, &mut rest) {
                    tracer.write(&file.replace('\\', "/"));
                }
            }
            Some(word @ (Token::Word(_) | Token::Text(_))) => words.push(word),
            _ if words.is_empty() && token.is_some() => {}
            _ => {
                let is_piped = matches!(token, Some(Token::Pipe));
                let output = tracer.heard(true, |tracer| {
                    tracer.deeper(|tracer| statement(tracer, &std::mem::take(&mut words), &piped))
                });
                piped = if is_piped { output } else { unknown() };
                if token.is_none() {
                    break;
                }
            }
        }
    }
}

/// `cmd /c`. Its commands for files are all aliases in PowerShell, once their switches are dropped.
pub fn cmd(tracer: &mut Tracer, run: Run) -> String {
    let is_start = |word: &String| listed("/c /k //c //k", &word.to_lowercase());
    let Some(start) = run.arguments.iter().position(is_start) else {
        return unknown();
    };
    let line = match &run.arguments[start + 1..] {
        [line] => line.clone(),
        words => {
            let quoted = |word: &String| {
                if word.contains(' ') {
                    format!("\"{word}\"")
                } else {
                    word.clone()
                }
            };
            words.iter().map(quoted).collect::<Vec<_>>().join(" ")
        }
    };
    let is_switch = |word: &str| word.starts_with('/') && word.trim_start_matches('/').len() == 1;
    let words: Vec<_> = line
        .split(' ')
        .filter(|word| !is_switch(word) && !word.eq_ignore_ascii_case("call"))
        .collect();
    tracer.in_subshell(|tracer| source(tracer, &words.join(" ")));
    unknown()
}

/// The arguments of `pwsh` as `-c LINE`, or as a script and its arguments.
pub fn plain_arguments(arguments: &[String]) -> Vec<String> {
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let Some(name) = word.strip_prefix('-').filter(|name| !name.is_empty()) else {
            return [word].into_iter().chain(words).cloned().collect();
        };
        let name = name.to_lowercase();
        let is_start = |full: &str| full.starts_with(&name);
        if is_start("command") {
            return vec!["-c".to_owned(), words.as_slice().join(" ")];
        }
        if HOST_VALUED.split(' ').any(is_start) {
            words.next();
        }
    }
    Vec::new()
}

fn next(tracer: &Tracer, rest: &mut &str) -> Option<Token> {
    *rest = rest
        .trim_start_matches(SPACES)
        .trim_start_matches("`\n")
        .trim_start_matches(SPACES);
    let first = rest.chars().next()?;
    if let Some((opener, closer)) = QUOTES.iter().find(|(opener, _)| rest.starts_with(opener)) {
        let text;
        (text, *rest) = rest[opener.len()..]
            .split_once(closer)
            .unwrap_or((rest, ""));
        return Some(match *opener {
            "#" => Token::End,
            "\"" => Token::Text(expanded(tracer, text)),
            _ => Token::Text(text.to_owned()),
        });
    }
    let word;
    (word, *rest) = rest.split_at(rest.find(WORD_ENDS).map_or(rest.len(), |end| end.max(1)));
    Some(match first {
        '|' => Token::Pipe,
        '>' => Token::Redirect,
        _ if WORD_ENDS.contains(&first) => Token::End,
        // A .NET method's arguments belong to it.
        _ if word.contains("]::") => {
            *rest = rest.trim_start_matches('(');
            Token::Word(word.to_owned())
        }
        _ if rest.trim_start().starts_with('=') || rest.starts_with(" in ") => {
            Token::Word(word.to_owned())
        }
        _ => Token::Word(expanded(tracer, word)),
    })
}

fn expanded(tracer: &Tracer, text: &str) -> String {
    let mut pieces = text.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let (name, rest) = piece.split_at(
            piece
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(piece.len()),
        );
        let values = tracer.sample(tracer.variable(&name.to_uppercase()));
        // Of the files that a pipe or loop gives, one that is protected stands for all.
        let value = values
            .iter()
            .find(|value| tracer.is_protected(value))
            .or(values.first());
        text + value
            .filter(|value| value.len() < 4096)
            .map_or(UNKNOWN, String::as_str)
            + rest.trim_start_matches(".FullName")
    })
}

fn statement(tracer: &mut Tracer, tokens: &[Token], piped: &str) -> String {
    let words: Vec<_> = tokens.iter().filter_map(text).map(str::to_owned).collect();
    let Some((program, arguments)) = words.split_first() else {
        return unknown();
    };
    if let (Some(name), Some("=" | "in")) = (
        program.strip_prefix('$'),
        arguments.first().map(String::as_str),
    ) {
        let output = match &tokens[2..] {
            [Token::Text(value)] => value.clone(),
            rest => tracer.deeper(|tracer| statement(tracer, rest, piped)),
        };
        tracer.set(
            &name.to_uppercase(),
            lines(&output).map(str::to_owned).collect(),
        );
        return unknown();
    }
    let name = program
        .rsplit("::")
        .next()
        .unwrap_or(program)
        .to_lowercase();
    let parameters = Parameters::new(&name, &tokens[1..]);
    match (name.as_str(), cmdlets::find(&name)) {
        _ if matches!(tokens, [Token::Text(_)]) => program.clone(),
        _ if parameters.named.iter().any(|(name, _)| name == "whatif") => unknown(),
        ("invoke-expression" | "iex", _) => {
            tracer.deeper(|tracer| source(tracer, &arguments.join(" ")));
            unknown()
        }
        (name, _) if listed(LISTING, name) => children(tracer, &parameters),
        (name, _) if listed(PASSING, name) => {
            tracer.set("_", lines(piped).map(str::to_owned).collect());
            piped.to_owned()
        }
        (_, Some(cmdlet)) => {
            tracer.note_run(&words, "");
            if let Some(full) = cmdlets::full_name(&name).filter(|full| *full != name) {
                tracer.note_run(&[&strings(&[full]), arguments].concat(), "");
            }
            as_unix(tracer, cmdlet, &parameters, piped)
        }
        _ => {
            let program = if program.contains('\\') {
                program.replace('\\', "/")
            } else {
                shell::program_name(&name).to_owned()
            };
            tracer.run(&[&[program], arguments].concat(), piped)
        }
    }
}

/// Traces the Unix command that does what the cmdlet does.
fn as_unix(tracer: &mut Tracer, cmdlet: &Cmdlet, parameters: &Parameters, piped: &str) -> String {
    let program = cmdlet.unix[0];
    let mut command = strings(cmdlet.unix);
    // A download's operand is its URL.
    let operands = if cmdlet.parameters == "outfile" {
        &[][..]
    } else {
        &parameters.operands
    };
    let mut operands = operands.iter().copied();
    for parameter in cmdlet.parameters.split(' ') {
        let values = match parameters.value(parameter).or_else(|| operands.next()) {
            Some(value) => vec![value],
            None if parameter == "path" && program != "tee" => lines(piped).collect(),
            None => Vec::new(),
        };
        for value in values {
            if parameter == "pattern" || program == "eval" {
                command.push(value.to_owned());
            } else {
                command.extend(tracer.own_glob(&value.replace('\\', "/")));
            }
        }
    }
    if listed("cat rm", program) {
        command.extend(operands.map(|value| value.replace('\\', "/")));
    }
    let output = tracer.run(&command, UNKNOWN);
    if program == "cat" { unknown() } else { output }
}

fn children(tracer: &mut Tracer, parameters: &Parameters) -> String {
    let path = parameters
        .value("path")
        .or(parameters.operands.first().copied())
        .unwrap_or(".")
        .replace('\\', "/");
    let filter = parameters
        .value("filter")
        .or(parameters.value("include"))
        .or(parameters.operands.get(1).copied())
        .unwrap_or("*");
    let below = if parameters.named.iter().any(|(name, _)| name == "recurse") {
        format!("**/{filter}")
    } else {
        filter.to_owned()
    };
    as_lines(tracer.own_glob(&if tracer.is_folder(&path) {
        join(&path, &below)
    } else {
        path
    }))
}

fn text(token: &Token) -> Option<&str> {
    match token {
        Token::Word(text) | Token::Text(text) => Some(text),
        _ => None,
    }
}

#[derive(Default)]
struct Parameters<'a> {
    /// In lower case and without the dash.
    named: Vec<(String, Option<&'a str>)>,
    operands: Vec<&'a str>,
}

impl<'a> Parameters<'a> {
    fn new(cmdlet: &str, tokens: &'a [Token]) -> Self {
        let mut parameters = Self::default();
        let mut tokens = tokens.iter();
        while let Some(token) = tokens.next() {
            let flag = match token {
                Token::Word(word) if word.len() > 1 => word.strip_prefix('-'),
                _ => None,
            };
            let Some(flag) = flag else {
                parameters.operands.extend(text(token));
                continue;
            };
            let (typed, attached) = flag.split_once(':').unwrap_or((flag, ""));
            let parameter = Parameter::named(cmdlet, typed);
            let value = match attached {
                "" if parameter.is_switch => None,
                // The value may turn it off, as in `-WhatIf:$false`.
                _ if parameter.name == "whatif" => continue,
                "" => tokens.next().and_then(text),
                value => Some(value),
            };
            parameters.named.push((parameter.name, value));
        }
        parameters
    }

    fn value(&self, wanted: &str) -> Option<&'a str> {
        self.named.iter().find(|(name, _)| name == wanted)?.1
    }
}
