//! Adding an MCP server.

pub mod variables;

use serde_json::Value;

use super::fields::{ARGS, COMMAND, DESCRIPTION, ENV, Fields, HEADERS, TYPE, URL, USER_ONLY};
use super::{Draft, Form, GenerateError, Generator, Job, Opt, Question, Request, Target, Text};
use crate::brief::Slots;
use crate::claude::facts::field::Type;
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Kind, Scope, names};
use crate::format::json::JsonEdit;
use crate::format::name::Name;
use crate::format::terminal;

use crate::language::words;

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// Parts of an address or a command that say nothing about which server it is.
const FILLER: &[&str] = &[
    "http",
    "https",
    "ws",
    "wss",
    "www",
    "api",
    "mcp",
    "server",
    "com",
    "dev",
    "io",
    "app",
    "ai",
    "org",
    "net",
    "npx",
    "uvx",
    "bunx",
    "node",
    "python",
    "python3",
    "docker",
    "run",
    "y",
    "m",
    "latest",
    "modelcontextprotocol",
];

pub(super) fn name(request: &Request, slots: &Slots) -> Option<Name> {
    let given = &request.fields;
    let source = match given.text(URL) {
        Some(url) => url.rsplit('@').next().unwrap_or(url).to_owned(),
        None => format!(
            "{} {}",
            given.text(COMMAND).unwrap_or_default(),
            given.list(ARGS).join(" ")
        ),
    };
    let telling = words::words(&source)
        .map(|word| word.text)
        .find(|word| word.starts_with(char::is_alphabetic) && !FILLER.contains(word));
    Name::from_words(slots.service.as_deref().or(telling)?)
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = Vec::new();
    if !job.fields.has(URL) && !job.fields.has(COMMAND) {
        let address = Form::Line {
            filled: job.slots.url.clone().unwrap_or_default(),
            value_type: Type::Text,
        };
        let question = Question::new(
            Target::Address,
            "What is the server's URL, or the command that starts it?",
            address,
        );
        questions.push(
            question
                .help("Its maker's docs give one or the other")
                .required(),
        );
    }
    let given = &job.request.fields;
    let is_guessed = job.request.classified && !given.has(URL) && !given.has(COMMAND);
    if is_guessed && questions.is_empty() {
        let preset = format!(
            "The preset `{}`: {}",
            job.blueprint.name, job.blueprint.manifest.summary
        );
        let options = vec![
            (job.blueprint.name.clone(), preset),
            ("http".to_owned(), "Another server".to_owned()),
        ];
        questions.push(Question::new(
            Target::Blueprint,
            "Which server?",
            Form::Choice {
                options,
                default: 0,
            },
        ));
    }
    questions.push(job.ask_name());
    questions.push(Question::yes_no(
        Opt::WithSkill,
        "Add a skill that tells Claude when to use it?",
        false,
    ));
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let name = job.name.as_str();
    if names::RESERVED_SERVERS.contains(&name) {
        return Err(GenerateError::ReservedServer {
            name: name.to_owned(),
        });
    }
    let given = &job.request.fields;
    let is_preset = !given.has(URL) && !given.has(COMMAND);
    if is_preset && job.request.classified && job.request.blueprint.is_none() {
        let decision = format!(
            "It is the preset `{}`, since the text names that service.",
            job.blueprint.name
        );
        draft.decide(decision, "--url or --command");
    }
    let mut entry = entry(job)?;
    let replaced = variables::replace_secrets(entry.values_mut(), &job.name);
    if !replaced.is_empty() {
        draft.warn(format!(
            "a secret was given, and was not written: the entry reads it from {}",
            replaced.join(" and ")
        ));
    }
    let entry = entry.finished(Kind::Mcp)?;
    if job.scope == Scope::Project {
        draft.plan.edit_json(
            job.file()?,
            JsonEdit::insert(&[SERVERS_KEY, name], entry.values().clone()),
        );
    } else {
        draft.then(
            format!(
                "Claude Code rewrites the file that holds {} servers as it runs, so have it \
                 add this one",
                job.scope
            ),
            Some(add_command(job, &entry)),
        );
    }
    for variable in variables::required(entry.values()) {
        draft.then(
            format!("Set {variable} in the shell that starts Claude Code."),
            None,
        );
    }
    draft.then(
        "In Claude Code, approve the server and sign in if it asks",
        Some("/mcp".to_owned()),
    );
    if job.request.options.with_skill == Some(true) {
        add_companion(job, draft)?;
    } else if !job.request.options.prompts.is_empty() {
        return Err(GenerateError::PromptsWithoutSkill);
    }
    Ok(())
}

fn entry(job: &Job<'_>) -> Result<Fields, GenerateError> {
    let mut entry = job.fields.clone();
    let transport = match (job.fields.text(URL), job.fields.text(COMMAND)) {
        (Some(_), Some(_)) => return Err(GenerateError::UrlAndCommand),
        (Some(url), None) => transport(url)?,
        (None, command) => {
            split_command(job, command.unwrap_or_default(), &mut entry);
            "stdio"
        }
    };
    if !entry.has(TYPE) {
        entry.set(TYPE, transport);
    }
    Ok(entry)
}

fn transport(url: &str) -> Result<&'static str, GenerateError> {
    let is_address = |rest: &str| !rest.is_empty() && !rest.contains(char::is_whitespace);
    match url.split_once("://") {
        Some(("http" | "https", rest)) if rest.trim_end_matches('/').ends_with("/sse") => Ok("sse"),
        Some(("http" | "https", rest)) if is_address(rest) => Ok("http"),
        Some(("ws" | "wss", _)) => Ok("ws"),
        _ if url.starts_with("${") => Ok("http"),
        _ => Err(GenerateError::PartialUrl {
            example: "https://example.com/mcp",
        }),
    }
}

/// The client starts `command` with no shell, so a shell's work on the line is done here.
fn split_command(job: &Job<'_>, line: &str, entry: &mut Fields) {
    let is_program = job.setup.places.root.join(line).is_file() || line.contains(":\\");
    let words = match shlex::split(line) {
        Some(words) if !is_program => words,
        _ => vec![line.to_owned()],
    };
    let from_home = |word: String| match word.strip_prefix("~/") {
        Some(rest) => format!("${{HOME}}/{rest}"),
        None => word,
    };
    let mut words = words.into_iter().map(from_home).peekable();
    while let Some((name, value)) = words.peek().and_then(|word| assignment(word)) {
        let mut variables = entry.get(ENV).cloned().unwrap_or_default();
        variables[name] = value.into();
        entry.set(ENV, variables);
        words.next();
    }
    entry.set(COMMAND, words.next().unwrap_or_default());
    let given = job.fields.list(ARGS).into_iter().map(str::to_owned);
    let args: Vec<_> = words.chain(given).collect();
    if !args.is_empty() {
        entry.set(ARGS, args);
    }
}

/// The two sides of `NAME=value`.
fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// The `claude mcp` command that adds the entry.
fn add_command(job: &Job<'_>, entry: &Fields) -> String {
    let scope = job.scope.to_string();
    let name = job.name.as_str();
    let transport = entry.text(TYPE).unwrap_or_default();
    let has_flag = |key: &String| {
        [TYPE, URL, HEADERS, COMMAND, ARGS, ENV]
            .iter()
            .any(|field| field.key == key)
    };
    if !entry.values().keys().all(has_flag) || !["http", "sse", "stdio"].contains(&transport) {
        let json = Value::from(entry.values().clone()).to_string();
        return terminal::command_line([
            "claude", "mcp", "add-json", "--scope", &scope, name, &json,
        ]);
    }
    let start = [
        "claude",
        "mcp",
        "add",
        "--scope",
        &scope,
        "--transport",
        transport,
        name,
    ];
    let mut words = start.map(str::to_owned).to_vec();
    words.extend(entry.text(URL).map(str::to_owned));
    for (name, value) in entry.pairs(HEADERS) {
        words.extend(["--header".to_owned(), format!("{name}: {value}")]);
    }
    for (name, value) in entry.pairs(ENV) {
        words.extend(["--env".to_owned(), format!("{name}={value}")]);
    }
    if let Some(command) = entry.text(COMMAND) {
        words.extend(["--".to_owned(), command.to_owned()]);
    }
    words.extend(entry.list(ARGS).into_iter().map(str::to_owned));
    terminal::command_line(words)
}

fn add_companion(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let purpose = match job.request.description() {
        Some(given) => given.trim_end_matches('.').to_owned(),
        None => format!("Look things up in {}", job.name),
    };
    let text = match &job.request.text {
        Some(text) => text.clone(),
        None => Text::read(Kind::Skill, format!("{purpose}.")),
    };
    let scope = match job.scope {
        Scope::Project => Scope::Project,
        _ => Scope::User,
    };
    let mut request = Request {
        name: Some(Name::joined("use", job.name.as_str())),
        scope: Some(scope),
        blueprint: Some("server-guide".to_owned()),
        text: Some(text),
        ..Request::new(Kind::Skill)
    };
    request.set_named("server", vec![job.name.to_string()])?;
    request.fields.set(USER_ONLY, false);
    let description = format!(
        "{purpose}, through the {} MCP server, instead of asking the user to paste it.",
        job.name
    );
    request.fields.set(DESCRIPTION, description);
    request.options.prompts = job.request.options.prompts.clone();
    if job.scope == Scope::Local {
        draft.decide(
            "The skill is in user scope, since skills have no local one.",
            "--with-skill=false",
        );
    }
    let companion = super::draft(&request, job.setup)?;
    draft.plan.steps.extend(companion.plan.steps);
    draft.next.extend(companion.next);
    Ok(())
}
