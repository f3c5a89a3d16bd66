//! Adding an MCP server.

pub mod variables;

use serde_json::Value;

use super::draft::finished_fields;
use super::{Draft, Form, GenerateError, Generator, Job, Question, Request, Target, prompts};
use crate::brief::Slots;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Kind, Scope, names};
use crate::format::json::JsonEdit;
use crate::format::name::Name;
use crate::format::terminal;
use crate::jobs::blueprints::Values;
use crate::language::words;

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// Parts of an address or a command that say nothing about which server it is.
#[rustfmt::skip]
const FILLER: &[&str] = &[
    "http", "https", "ws", "wss", "www", "api", "mcp", "server", "com", "dev", "io", "app", "ai", "org", "net", "npx", "uvx",
    "bunx", "node", "python", "python3", "docker", "run", "y", "m", "latest", "modelcontextprotocol",
];

pub(super) fn name(request: &Request, slots: &Slots) -> Option<Name> {
    let answers = &request.answers;
    let source = answers.last("url").map_or_else(
        || {
            [answers.all("command"), answers.all("args")]
                .concat()
                .join(" ")
        },
        |url| url.rsplit('@').next().unwrap_or(url).to_owned(),
    );
    let telling = words::words(&source)
        .map(|word| word.text)
        .find(|word| word.starts_with(char::is_alphabetic) && !FILLER.contains(word));
    Name::from_words(slots.service.as_deref().or(telling)?)
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let fields = job.fields();
    let mut questions = Vec::new();
    if !fields.contains_key("url") && !fields.contains_key("command") {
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
    // A text that mentions a service doesn't say which server to trust with it.
    let is_guessed = job.request.classified
        && !["url", "command"]
            .iter()
            .any(|flag| job.request.answers.has(flag));
    if is_guessed && questions.is_empty() {
        let preset = format!(
            "The preset `{}`: {}",
            job.blueprint.name, job.blueprint.manifest.summary
        );
        let options = vec![
            (job.blueprint.name.clone(), preset),
            ("http".to_owned(), "Another server".to_owned()),
        ];
        questions.push(
            Question::new(
                Target::Blueprint,
                "Which server?",
                Form::Choice {
                    options,
                    default: 0,
                },
            )
            .required(),
        );
    }
    questions.push(job.ask_name());
    questions.push(Question::yes_no(
        "with-skill",
        "Add a skill that tells Claude when to use it?",
        false,
    ));
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let name = job.name.as_str();
    if names::RESERVED_SERVERS.contains(&name) {
        return Err(GenerateError::Unworkable(format!(
            "Claude Code keeps the server name `{name}` for itself; choose another"
        )));
    }
    let mut entry = entry(job)?;
    let replaced = variables::replace_secrets(&mut entry, &job.name);
    if !replaced.is_empty() {
        draft.warn(format!(
            "a secret was given, and was not written: the entry reads it from {}",
            replaced.join(" and ")
        ));
    }
    let entry = finished_fields(Kind::Mcp, &entry)?;
    if job.scope == Scope::Project {
        draft.plan.edit_json(
            job.file()?,
            JsonEdit::insert(&["mcpServers", name], entry.clone()),
        );
    } else {
        draft.then(
            format!(
                "Claude Code rewrites the file that holds {} servers as it runs, so have it add this one",
                job.scope
            ),
            Some(add_command(job, &entry)),
        );
    }
    for variable in variables::required(&entry) {
        draft.then(
            format!("Set {variable} in the shell that starts Claude Code."),
            None,
        );
    }
    draft.then(
        "In Claude Code, approve the server and sign in if it asks",
        Some("/mcp".to_owned()),
    );
    if job.is_on("with-skill") {
        add_companion(job, draft)?;
    } else if prompts::are_given(job) {
        return Err(GenerateError::Unworkable(
            "prompts start a skill and not a server; add --with-skill".to_owned(),
        ));
    }
    Ok(())
}

fn entry(job: &Job<'_>) -> Result<Values, GenerateError> {
    let mut entry = job.fields();
    let text = |entry: &Values, key| entry.get(key).and_then(Value::as_str).map(str::to_owned);
    match (text(&entry, "url"), text(&entry, "command")) {
        (Some(_), Some(_)) => {
            return Err(GenerateError::Unworkable(
                "a server has either --url or --command, not both".to_owned(),
            ));
        }
        (Some(url), None) => {
            let transport = match url.split_once("://") {
                Some(("http" | "https", rest)) if rest.trim_end_matches('/').ends_with("/sse") => {
                    "sse"
                }
                Some(("http" | "https", rest))
                    if !rest.is_empty() && !rest.contains(char::is_whitespace) =>
                {
                    "http"
                }
                Some(("ws" | "wss", _)) => "ws",
                _ if url.starts_with("${") => "http",
                _ => {
                    return Err(GenerateError::Unworkable(
                        "--url must be a whole address, such as https://example.com/mcp".to_owned(),
                    ));
                }
            };
            entry.entry("type").or_insert(transport.into());
        }
        (None, command) => {
            split_command(job, &command.unwrap_or_default(), &mut entry);
            entry.entry("type").or_insert("stdio".into());
        }
    }
    Ok(entry)
}

/// The client starts `command` with no shell, so what a shell would do with a command line is done here.
fn split_command(job: &Job<'_>, line: &str, entry: &mut Values) {
    let is_program = job.setup.places.root.join(line).is_file() || line.contains(":\\");
    let words = shlex::split(line)
        .filter(|_| !is_program)
        .unwrap_or_else(|| vec![line.to_owned()]);
    let from_home = |word: String| {
        word.strip_prefix("~/")
            .map(|rest| format!("${{HOME}}/{rest}"))
            .unwrap_or(word)
    };
    let mut words = words.into_iter().map(from_home).peekable();
    while let Some((name, value)) = words.peek().and_then(|word| assignment(word)) {
        entry.entry("env").or_insert_with(|| Values::new().into())[name] = value.into();
        words.next();
    }
    entry.insert("command".into(), words.next().unwrap_or_default().into());
    let given = entry
        .get("args")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .cloned();
    let args: Vec<_> = words.map(Value::from).chain(given).collect();
    entry.extend((!args.is_empty()).then(|| ("args".to_owned(), args.into())));
}

/// The two sides of `NAME=value`.
fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// The `claude mcp` command that adds the entry.
fn add_command(job: &Job<'_>, entry: &Values) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let pairs = |key, flag: &'static str, joint: &'static str| {
        let pairs = entry
            .get(key)
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        pairs.flat_map(move |(name, value)| {
            [flag.to_owned(), format!("{name}{joint}{}", text(value))]
        })
    };
    let transport = entry.get("type").map(text).unwrap_or_default();
    let is_plain = entry
        .keys()
        .all(|key| ["type", "url", "headers", "command", "args", "env"].contains(&key.as_str()))
        && ["http", "sse", "stdio"].contains(&transport.as_str());
    let scope = job.scope.to_string();
    if !is_plain {
        return terminal::command_line([
            "claude",
            "mcp",
            "add-json",
            "--scope",
            &scope,
            job.name.as_str(),
            &Value::from(entry.clone()).to_string(),
        ]);
    }
    let mut words = [
        "claude",
        "mcp",
        "add",
        "--scope",
        &scope,
        "--transport",
        &transport,
        job.name.as_str(),
    ]
    .map(str::to_owned)
    .to_vec();
    words.extend(entry.get("url").map(text));
    words.extend(pairs("headers", "--header", ": ").chain(pairs("env", "--env", "=")));
    words.extend(
        entry
            .get("command")
            .into_iter()
            .flat_map(|command| ["--".to_owned(), text(command)]),
    );
    words.extend(
        entry
            .get("args")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .map(text),
    );
    terminal::command_line(words)
}

fn add_companion(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let answers = &job.request.answers;
    let purpose = answers.last("description").map_or_else(
        || format!("Look things up in {}", job.name),
        |given| given.trim_end_matches('.').to_owned(),
    );
    let mut request = Request {
        name: Some(Name::joined("use", job.name.as_str())),
        scope: Some(if job.scope == Scope::Project {
            Scope::Project
        } else {
            Scope::User
        }),
        blueprint: Some("server-guide".to_owned()),
        text: Some(
            job.request
                .text
                .clone()
                .unwrap_or_else(|| format!("{purpose}.")),
        ),
        ..Request::new(Kind::Skill)
    };
    request.answers.add("server", job.name.as_str());
    request.answers.add("disable-model-invocation", "false");
    request.answers.add(
        "description",
        format!(
            "{purpose}, through the {} MCP server, instead of asking the user to paste it.",
            job.name
        ),
    );
    for flag in prompts::FLAGS {
        answers
            .all(flag)
            .iter()
            .for_each(|prompt| request.answers.add(flag, prompt));
    }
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
