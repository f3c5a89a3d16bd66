//! Reading a hook in Python, Node, Ruby, PHP or Perl: what it prints, how it exits, and where it
//! looks for its input.

use rustc_hash::FxHashMap;

use super::blocks::{Block, blocks};
use super::code::{Code, Exit, MAX_FACTS, Print, Stream, Tone, Variable};
use super::tokens::{LONGEST, after, enclosed};
use super::{dialects, event_fields, modules, objects, startup};
use crate::program::Language;
use crate::program::lexer::{self, Kind, Token};

const PRINTS: &[(&[&str], Stream)] = &[
    (&["print"], Stream::Out),
    (&["stdout", ".", "write"], Stream::Out),
    (&["stderr", ".", "write"], Stream::Err),
    (&["console", ".", "log"], Stream::Out),
    (&["console", ".", "info"], Stream::Out),
    (&["console", ".", "error"], Stream::Err),
    (&["console", ".", "warn"], Stream::Err),
    (&["json", ".", "dump"], Stream::Elsewhere),
];

/// The calls that read stdin to its end.
const DRAINS: &[&[&str]] = &[
    &["load", "(", "sys", ".", "stdin"],
    &["stdin", ".", "read", "(", ")"],
    &["readFileSync", "(", "0"],
];

const ENCODERS: &[&str] = &[
    "dumps",
    "stringify",
    "generate",
    "dump",
    "to_json",
    "json_encode",
    "encode_json",
];

const EXITS: &[&str] = &["exit", "_exit", "SystemExit"];

const VARIABLE_READS: &[&[&str]] = &[
    &["environ", "["],
    &["environ", ".", "get", "("],
    &["getenv", "("],
    &["ENV", "["],
    &["process", ".", "env", "."],
    &["process", ".", "env", "["],
];

/// Modules that neither exit nor reply for a script. Any other may.
const PLAIN_MODULES: &[&str] = &[
    "__future__",
    "argparse",
    "collections",
    "dataclasses",
    "datetime",
    "fnmatch",
    "functools",
    "glob",
    "hashlib",
    "itertools",
    "json",
    "logging",
    "os",
    "pathlib",
    "re",
    "shlex",
    "shutil",
    "subprocess",
    "sys",
    "tempfile",
    "time",
    "typing",
];

pub fn read(language: Language, text: &str) -> Code {
    let mut tokens = lexer::split(language, text);
    let mut bare = text.to_owned();
    for token in tokens.iter().filter(|token| !token.is_code()) {
        bare.replace_range(token.span.clone(), &" ".repeat(token.span.len()));
    }
    tokens.retain(Token::is_code);
    let reads_stdin = [
        "stdin",
        "STDIN",
        "ARGF",
        "readFileSync(0",
        "input()",
        "fileinput",
        "open(0",
    ]
    .iter()
    .any(|mark| bare.contains(mark));
    let mut code = Code {
        text: text.to_owned(),
        language,
        objects: objects::find(&dialects::with_plain_objects(language, &bare)),
        reads_stdin,
        bare,
        ..Code::default()
    };

    let status_function = tokens.windows(5).find_map(|it| {
        (EXITS.contains(&it[0].text) && it[1].is("(") && it[3].is("(") && it[4].is(")"))
            .then_some(it[2].text)
    });
    let status_function = status_function
        .filter(|name| language == Language::Python && code.mentions(&format!("def {name}(")));
    let catches = tokens
        .iter()
        .any(|token| token.is("except") || token.is("catch"));
    let statuses = Statuses {
        function: status_function,
        constants: constants(&tokens),
        catches,
    };
    let mut first_read = None;
    for (index, block) in blocks(&tokens).into_iter().enumerate() {
        if tokens[index].kind == Kind::Word {
            let is_member = index > 0 && tokens[index - 1].is(".");
            if !dialects::is_one(language) {
                read_output(&mut code, &tokens[index..], block, &statuses);
            } else if !is_member {
                read_commands(&mut code, &tokens[index..], block);
            }
            read_surroundings(&mut code, &tokens[index..]);
            let drains = DRAINS
                .iter()
                .any(|read| after(&tokens[index..], read).is_some());
            if drains && !block.is_conditional && first_read.replace(block.id) == Some(block.id) {
                code.second_read.get_or_insert(tokens[index].span.clone());
            }
        }
    }
    event_fields::read(&mut code, &tokens);
    code.imports = modules::imported(language, &tokens);
    if !dialects::is_one(language) {
        code.syntax_error = startup::syntax_error(language, text, &tokens);
    }
    if language == Language::Python {
        code.undefined = startup::undefined_name(&tokens);
    }
    code.fields.truncate(MAX_FACTS);
    code
}

/// The value of each name that is assigned a number once, and nothing else ever.
fn constants<'a>(tokens: &[Token<'a>]) -> FxHashMap<&'a str, Option<u8>> {
    let mut found = FxHashMap::default();
    for window in tokens
        .windows(4)
        .filter(|it| it[0].kind == Kind::Word && it[1].is("=") && !it[2].is("="))
    {
        let is_constant = !window[0].text.contains(char::is_lowercase)
            && (window[3].indent.is_some() || window[3].is(";"));
        let value = if is_constant {
            window[2].text.parse().ok()
        } else {
            None
        };
        found
            .entry(window[0].text)
            .and_modify(|value| *value = None)
            .or_insert(value);
    }
    found
}

/// What the whole script says about its exit statuses.
struct Statuses<'a> {
    /// The `main` of `sys.exit(main())`, whose result is the status.
    function: Option<&'a str>,
    constants: FxHashMap<&'a str, Option<u8>>,
    /// Whether anything catches an exception.
    catches: bool,
}

fn read_output(code: &mut Code, tokens: &[Token], block: Block, statuses: &Statuses) {
    let [first, rest @ ..] = tokens else { return };
    let is_call = |rest: &&[Token]| rest.first().is_some_and(|next| next.is("("));

    if let Some((call, stream)) = PRINTS
        .iter()
        .find_map(|(name, stream)| Some((after(tokens, name).filter(is_call)?, *stream)))
    {
        let found = print(code, first, enclosed(call), stream, block);
        return code.prints.push(found);
    }

    let status = match rest {
        _ if EXITS.contains(&first.text) && is_call(&rest) => enclosed(rest),
        [sign, value @ ..] if first.is("exitCode") && sign.is("=") => statement(value),
        _ if first.is("return") && statuses.function == Some(block.function) => statement(rest),
        _ if first.is("assert") && code.language == Language::Python && !statuses.catches => {
            // With a message it is a verdict, unless it is about the type of a value.
            let claim = statement(rest);
            let is_about_type = claim
                .iter()
                .any(|token| token.is("isinstance") || token.is("None"));
            match claim {
                [.., comma, message]
                    if comma.is(",") && message.kind == Kind::String && !is_about_type =>
                {
                    std::slice::from_ref(message)
                }
                _ => return,
            }
        }
        // An uncaught exception prints its message and exits 1.
        _ if (first.is("raise") || first.is("throw")) && !statuses.catches => {
            let thrown = statement(rest);
            let message = thrown.iter().position(|token| token.kind == Kind::String);
            let Some(start) = message else { return };
            if thrown[0].is("SystemExit")
                || print(code, first, thrown, Stream::Err, block).tone() < Tone::Forbids
            {
                return;
            }
            &thrown[start..]
        }
        _ => return,
    };
    let (status, span) = match status {
        [] => (Some(0), first.span.clone()),
        [message, ..] if message.kind == Kind::String => {
            let found = print(code, first, status, Stream::Err, block);
            code.prints.push(found);
            (Some(1), message.span.clone())
        }
        [name, _, _] if Some(name.text) == statuses.function => return,
        [number] => (
            number
                .text
                .parse()
                .ok()
                .or_else(|| *statuses.constants.get(number.text)?),
            number.span.clone(),
        ),
        _ => (None, first.span.clone()),
    };
    code.exits.push(Exit {
        status,
        span,
        block: block.id,
        is_conditional: block.is_conditional,
        is_on_error: block.is_on_error,
        trap: (block.is_trapped && !first.is("_exit") && !first.is("return"))
            .then_some("a bare `except:`"),
    });
}

/// The prints and exits of a language in which a call needs no brackets.
fn read_commands(code: &mut Code, tokens: &[Token], block: Block) {
    let [first, rest @ ..] = tokens else { return };
    code.delegates |= dialects::hands_over(tokens);
    let is_condition = |it: &Token| it.is("if") || it.is("unless");
    let block = Block {
        is_conditional: block.is_conditional || statement(rest).iter().any(is_condition),
        ..block
    };
    let mut prints = dialects::PRINTS.iter();
    if let Some((call, stream)) = prints.find_map(|(name, it)| Some((after(tokens, name)?, *it))) {
        let found = print(code, first, statement(call), stream, block);
        return code.prints.push(found);
    }
    let status = if first.is("abort") {
        let found = print(code, first, statement(rest), Stream::Err, block);
        code.prints.push(found);
        Some((1, first.span.clone()))
    } else if first.is("exit") {
        let mut operands = statement(rest)
            .iter()
            .filter(|it| !it.is("(") && !it.is(")"));
        match (
            operands.next().filter(|it| !is_condition(it)),
            operands.next(),
        ) {
            (None, _) => Some((0, first.span.clone())),
            (Some(it), next) if next.is_none_or(is_condition) => {
                it.text.parse().ok().map(|status| (status, it.span.clone()))
            }
            _ => None,
        }
    } else {
        return;
    };
    code.exits.push(Exit {
        status: status.as_ref().map(|(status, _)| *status),
        span: status.map_or(first.span.clone(), |(_, span)| span),
        block: block.id,
        is_conditional: block.is_conditional,
        is_on_error: block.is_on_error,
        trap: None,
    });
}

/// The tokens up to the end of the statement that they are in.
fn statement<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let goes_on = |it: &&Token| it.indent.is_none() && !it.is(";") && !it.is("}");
    &tokens[..tokens.iter().take(LONGEST).take_while(goes_on).count()]
}

/// What the call that starts at `first` prints. It goes to `usual` unless an argument says
/// otherwise.
fn print(code: &Code, first: &Token, arguments: &[Token], usual: Stream, block: Block) -> Print {
    let has = |word: &str| arguments.iter().any(|token| token.is(word));
    let strings = arguments.iter().filter(|token| token.kind == Kind::String);
    let text = strings
        .map(|token| token.text)
        .collect::<Vec<_>>()
        .join(" ");
    let names_file = arguments
        .windows(2)
        .any(|it| it[0].is("file") && it[1].is("="));
    let stream = if has("stderr") || has("STDERR") {
        Stream::Err
    } else if has("stdout") || has("STDOUT") {
        Stream::Out
    } else if names_file {
        Stream::Elsewhere
    } else {
        usual
    };
    let is_literal_json = text.starts_with('{') && text.contains("\":");
    let is_json = first.is("json") || ENCODERS.iter().any(|it| has(it)) || is_literal_json;
    let is_object = match arguments {
        [name] => {
            name.kind == Kind::Word
                && code.mentions(&format!("{} = {{", name.text))
                && !code.mentions("dumps(")
                && !code.mentions("stringify(")
        }
        _ => arguments.first().is_some_and(|token| token.is("{")),
    };
    Print {
        text,
        span: first.span.start..arguments.last().unwrap_or(first).span.end,
        stream,
        is_json: is_json || is_object,
        is_malformed: !is_json && is_object && !dialects::is_one(code.language),
        block: block.id,
        is_conditional: block.is_conditional,
    }
}

fn read_surroundings(code: &mut Code, tokens: &[Token]) {
    if let Some(name) = VARIABLE_READS
        .iter()
        .find_map(|read| after(tokens, read)?.first())
    {
        code.variables.push(Variable {
            name: name.text.to_owned(),
            span: name.span.clone(),
            has_default: false,
        });
    }
    let first_argument = if code.language == Language::Python {
        "1"
    } else {
        "2"
    };
    if !dialects::is_one(code.language) && after(tokens, &["argv", "[", first_argument]).is_some() {
        code.argument.get_or_insert(tokens[0].span.clone());
    }
    code.delegates |= match (code.language, tokens) {
        (Language::Python, [keyword, module, ..])
            if keyword.indent.is_some() && (keyword.is("import") || keyword.is("from")) =>
        {
            !PLAIN_MODULES.contains(&module.text)
        }
        (Language::JavaScript, [keyword, next @ ..])
            if ["require", "import", "from"].contains(&keyword.text) =>
        {
            let module = next.iter().take(2).find(|token| token.kind == Kind::String);
            let is_computed = keyword.is("require")
                && next.first().is_some_and(|it| it.is("("))
                && module.is_none();
            is_computed || module.is_some_and(|module| module.text.starts_with(['.', '@']))
        }
        _ => false,
    };
}
