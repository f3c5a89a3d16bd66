//! PowerShell, as far as its common cmdlets go: statements, pipes, variables and redirects.

use super::files::join;
use super::{Tracer, UNKNOWN, as_lines, lines, strings, unknown};
use crate::program::shell;
use crate::runtime::guard::options::listed;

/// Cmdlets with their aliases, the parameters that their operands fill in order, and the Unix command that does the
/// same to files when it is given those.
#[rustfmt::skip]
const CMDLETS: &[(&str, &str, &[&str])] = &[
    ("get-content gc cat type import-csv get-filehash format-hex readalltext readalllines readallbytes", "path",
     &["cat"]),
    ("select-string sls", "pattern path", &["grep", "-iE"]),
    ("set-content sc add-content ac out-file clear-content clc export-csv export-clixml tee-object new-item ni \
      writealltext writealllines writeallbytes appendalltext", "path", &["tee"]),
    ("invoke-webrequest iwr invoke-restmethod irm", "outfile", &["tee"]),
    ("remove-item ri rm del erase rd rmdir delete", "path", &["rm", "-r"]),
    ("copy-item cpi copy cp", "path destination", &["cp", "-r"]),
    ("move-item mi move mv", "path destination", &["mv"]),
    ("rename-item rni ren", "path", &["rm", "-r"]),
    ("set-location sl cd chdir push-location", "path", &["cd"]),
    ("pop-location", "", &["popd"]),
    ("write-output write-host write-error echo test-path get-item resolve-path get-command", "path", &["echo"]),
    ("start-process saps start", "path argumentlist", &["eval"]),
];

const PATH_PARAMETERS: &str = "path literalpath filepath";
const SWITCHES: &str = "force recurse append nonewline raw file directory wait nonewwindow passthru notypeinformation \
    simplematch casesensitive quiet whatif verbose name usebasicparsing";
const PASSING: &str = "foreach-object foreach % where-object where ? sort-object select-object";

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

enum Token {
    Word(String),
    /// Text that was quoted, and so is no parameter.
    Text(String),
    Pipe,
    Redirect,
    End,
}

pub fn source(tracer: &mut Tracer, source: &str) {
    let (mut rest, mut words, mut piped) = (source, Vec::new(), unknown());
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
    let parameters = Parameters::new(&tokens[1..]);
    match (
        name.as_str(),
        CMDLETS.iter().find(|(names, ..)| listed(names, &name)),
    ) {
        _ if matches!(tokens, [Token::Text(_)]) => program.clone(),
        _ if parameters.named.iter().any(|(name, _)| name == "whatif") => unknown(),
        ("invoke-expression" | "iex", _) => {
            tracer.deeper(|tracer| source(tracer, &arguments.join(" ")));
            unknown()
        }
        ("get-childitem" | "gci" | "ls" | "dir", _) => children(tracer, &parameters),
        (name, _) if listed(PASSING, name) => {
            tracer.set("_", lines(piped).map(str::to_owned).collect());
            piped.to_owned()
        }
        (_, Some((_, order, unix))) => {
            tracer.note_run(&words, "");
            let mut command = strings(unix);
            let mut operands = parameters
                .operands
                .iter()
                .filter(|_| !order.contains("outfile"));
            for parameter in order.split(' ') {
                let takes_piped = parameter == "path" && unix[0] != "tee";
                let values: Vec<_> = match parameters
                    .value(parameter)
                    .or_else(|| operands.next().copied())
                {
                    Some(value) => vec![value],
                    None => lines(piped).filter(|_| takes_piped).collect(),
                };
                let is_file = parameter != "pattern" && unix[0] != "eval";
                command.extend(values.iter().flat_map(|value| {
                    if is_file {
                        tracer.own_glob(&value.replace('\\', "/"))
                    } else {
                        vec![value.to_string()]
                    }
                }));
            }
            command.extend(
                operands
                    .filter(|_| listed("cat rm", unix[0]))
                    .map(|value| value.replace('\\', "/")),
            );
            let output = tracer.run(&command, UNKNOWN);
            if unix[0] == "cat" { unknown() } else { output }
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
    fn new(tokens: &'a [Token]) -> Self {
        let (mut parameters, mut tokens) = (Self::default(), tokens.iter());
        while let Some(token) = tokens.next() {
            match token {
                Token::Word(word) if word.starts_with('-') => {
                    let name = word[1..].to_lowercase();
                    let is_switch =
                        listed(SWITCHES, &name) || name.len() <= 2 || name.contains(':');
                    parameters.named.push((
                        name,
                        if is_switch {
                            None
                        } else {
                            tokens.next().and_then(text)
                        },
                    ));
                }
                _ => parameters.operands.extend(text(token)),
            }
        }
        parameters
    }

    fn value(&self, wanted: &str) -> Option<&'a str> {
        self.named
            .iter()
            .find(|(name, _)| {
                name == wanted || (wanted == "path" && listed(PATH_PARAMETERS, name))
            })?
            .1
    }
}
