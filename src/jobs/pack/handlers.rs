//! Packing hooks and MCP servers, with the scripts that they start.

use std::path::Path;

use serde_json::{Value, json};

use super::Selection;
use super::bundle::Bundle;
use super::documents::change_texts;
use super::paths::Syntax;
use crate::claude::client::hooks::{Hook, Matcher, Source};
use crate::claude::facts::files::SERVERS_FILE;
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Event, Kind, Subject};
use crate::claude::handler::{Handler, MatcherGroup, OwnCall};
use crate::claude::project::{JsonFile, Layout};
use crate::format::name::Name;
use crate::format::{encoding, json};
use crate::jobs::blueprints::Values;
use crate::jobs::new::mcp::variables;
use crate::jobs::share::{Reason, ShareError};
use crate::runtime::guard::Policy;
use crate::runtime::guard::file::Handlers;
use crate::system::disk;
use crate::system::privacy::is_personal;

const HOOKS_FILE: &str = "hooks/hooks.json";

pub(super) fn choose_servers(
    selection: &mut Selection,
    bundle: &mut Bundle,
) -> Result<Values, ShareError> {
    let mut servers = Values::new();
    for file in bundle.setup.servers() {
        if let Err(error) = &file.root {
            return Err(ShareError::Rejected {
                file: bundle.show(&file.path),
                problem: error.to_string(),
            });
        }
        let members = file
            .at(&[SERVERS_KEY])
            .into_iter()
            .flat_map(|servers| servers.read_members());
        for server in members.filter(|server| selection.takes(Kind::Mcp, &[&server.key])) {
            bundle.names.add(Kind::Mcp, &server.key);
            servers.insert(server.key.clone(), server.node.to_json());
        }
    }
    Ok(servers)
}

pub(super) fn add_servers(mut servers: Values, bundle: &mut Bundle) {
    servers.retain(|name, entry| {
        let Some(entry) = entry.as_object_mut() else {
            bundle.leave(format!("the server {name}"), Reason::MalformedServer);
            return false;
        };
        for variable in variables::replace_secrets(entry, &Name::joined(name, "")) {
            bundle.leave(
                format!("a secret of the server {name}"),
                Reason::ReplacedSecret { variable },
            );
        }
        if relocate_command(entry, false, bundle).is_none() {
            bundle.leave(format!("the server {name}"), Reason::StrandedScript);
            return false;
        }
        let written = serde_json::to_string(entry).unwrap_or_default();
        if bundle
            .first_secret(&bundle.site.root.join(SERVERS_FILE), &written)
            .is_some()
        {
            bundle.leave(format!("the server {name}"), Reason::SeemsSecret);
            return false;
        }
        if let Some(env) = entry.get_mut("env") {
            change_texts(env, &mut |text| bundle.relocate(text, Syntax::Prose).text);
        }
        if let Some(helper) = entry.get_mut("headersHelper") {
            change_texts(helper, &mut |line| {
                bundle.relocate(line, Syntax::Shell).text
            });
        }
        bundle.count(Kind::Mcp, name);
        true
    });
    if !servers.is_empty() {
        bundle.put_text(SERVERS_FILE, json::render(&json!({ SERVERS_KEY: servers })));
        for file in bundle.setup.servers() {
            bundle.keep_as_private(SERVERS_FILE, &file.path);
        }
    }
}

/// `guards` are those in the plugin's guards file. Returns them, and each guard among the hooks.
pub(super) fn add_hooks<'a>(
    files: impl Iterator<Item = &'a JsonFile>,
    mut guards: Vec<Policy>,
    selection: &mut Selection,
    bundle: &mut Bundle,
) -> Vec<Policy> {
    let mut events = Values::new();
    let mut calls_claudegen = !guards.is_empty();
    if !guards.is_empty() {
        for group in Handlers::of(&Vec::from_iter(&guards), Layout::Plugin).0 {
            let original = group.to_json();
            add_group(
                &mut events,
                group.event.name(),
                &original,
                group.handlers,
                bundle,
            );
        }
    }
    let mut sources = Vec::new();
    for group in files.flat_map(|file| Source::Settings(file).groups()) {
        let event = &group.member.key;
        let mut handlers = Vec::new();
        for hook in group.hooks() {
            // The plugin gets its own of these.
            if hook.is_missing_notice() || hook.files_call().is_some() {
                continue;
            }
            let name = name_of(hook);
            if !selection.takes(Kind::Hook, &[&name, event]) {
                continue;
            }
            let original = hook.node.to_json();
            let Some(handler) = relocated_handler(&original, event, group.source.path(), bundle)
            else {
                continue;
            };
            calls_claudegen |= hook.own_call().is_some();
            if let Some(OwnCall::Guard { flags }) = hook.own_call() {
                guards.push(Policy::from_arguments(&flags).0);
            }
            handlers.push(handler);
            sources.push(group.source.path());
            bundle.count(Kind::Hook, &name);
        }
        add_group(&mut events, event, &group.node.to_json(), handlers, bundle);
    }
    if calls_claudegen {
        let notice = MatcherGroup::missing_notice();
        add_group(
            &mut events,
            notice.event.name(),
            &notice.to_json(),
            notice.handlers,
            bundle,
        );
        bundle.warn(
            "some hooks call claudegen, so the plugin's users need it on their PATH; \
             they are told if it isn't",
        );
    }
    if !events.is_empty() {
        bundle.put_text(HOOKS_FILE, json::render(&json!({ "hooks": events })));
        for source in sources {
            bundle.keep_as_private(HOOKS_FILE, source);
        }
        add_tests(bundle);
    }
    guards
}

/// The name that claudegen gave it, else its script's, else its event's.
fn name_of(hook: Hook) -> String {
    let arguments = || {
        hook.node
            .get("args")
            .into_iter()
            .flat_map(|args| args.items())
            .filter_map(|it| it.as_str())
    };
    let given = hook.own_call().and_then(|call| call.name());
    let mut words = hook
        .text("command")
        .unwrap_or_default()
        .split([' ', '"', '\''])
        .chain(arguments());
    let script = words
        .find(|word| word.contains("hooks/"))
        .and_then(|word| Path::new(word).file_stem()?.to_str());
    given
        .or(script)
        .unwrap_or(&hook.group.member.key)
        .to_owned()
}

fn add_tests(bundle: &mut Bundle) {
    let folder = Path::new("evals").join("hooks");
    for entry in bundle
        .setup
        .files
        .list(&bundle.site.setup_folder().join(&folder))
    {
        let is_of_packed = bundle
            .packed
            .iter()
            .any(|it| it.kind == Kind::Hook && entry.path.ends_with(format!("{}.json", it.name)));
        if (is_of_packed || bundle.request.only.is_empty())
            && !is_personal(&entry.path)
            && let Some(content) = bundle.admit(&entry.path)
        {
            let text = bundle
                .names
                .in_text(&encoding::decode_lossy(&content.bytes.0));
            bundle.put_text(
                folder.join(entry.path.file_name().unwrap_or_default()),
                text,
            );
        }
    }
}

/// The `hooks` of a skill's frontmatter.
pub(super) fn relocated_events(original: &Value, file: &Path, bundle: &mut Bundle) -> Values {
    let mut events = Values::new();
    for (event, groups) in original.as_object().into_iter().flatten() {
        for group in groups.as_array().into_iter().flatten() {
            let handlers = group["hooks"].as_array().into_iter().flatten();
            let handlers = handlers
                .filter_map(|handler| relocated_handler(handler, event, file, bundle))
                .collect();
            add_group(&mut events, event, group, handlers, bundle);
        }
    }
    events
}

fn add_group(
    events: &mut Values,
    event: &str,
    original: &Value,
    handlers: Vec<Handler>,
    bundle: &Bundle,
) {
    if handlers.is_empty() {
        return;
    }
    let names_subagents = Event::find(event).is_some_and(|it| it.subject() == Subject::Agent);
    let mut group = Values::new();
    if let Some(text) = original["matcher"].as_str() {
        let matcher = match Matcher::parse(text) {
            // The colon of a scoped name makes the matcher a regular expression.
            Matcher::Names(names) if names_subagents => {
                let scoped = names
                    .iter()
                    .map(|name| bundle.names.scoped(Kind::Subagent, name));
                format!("^({})$", scoped.collect::<Vec<_>>().join("|"))
            }
            _ => bundle.names.in_text(text),
        };
        group.insert("matcher".into(), matcher.into());
    }
    group.insert(
        "hooks".into(),
        handlers.iter().map(Handler::to_json).collect(),
    );
    if let Value::Array(groups) = events.entry(event).or_insert(json!([])) {
        groups.push(group.into());
    }
}

fn relocated_handler(
    original: &Value,
    event: &str,
    file: &Path,
    bundle: &mut Bundle,
) -> Option<Handler> {
    let mut handler = original.as_object().cloned().unwrap_or_default();
    let is_guard = matches!(
        Handler::from_json(original).own_call(),
        Some(OwnCall::Guard { .. })
    );
    let has_shell = !handler.contains_key("args") && original["shell"] != "powershell";
    let why = if Event::find(event).is_none() || handler.is_empty() {
        Reason::DeadHook
    } else if bundle.first_secret(file, &original.to_string()).is_some() {
        Reason::SeemsSecret
    // A guard's paths are those of the project that it protects.
    } else if !is_guard && relocate_command(&mut handler, has_shell, bundle).is_none() {
        Reason::StrandedScript
    } else {
        for (key, value) in &mut handler {
            match key.as_str() {
                "server" => change_texts(value, &mut |name| bundle.names.scoped(Kind::Mcp, name)),
                "if" => change_texts(value, &mut |rule| bundle.names.in_text(rule)),
                _ => {}
            }
        }
        return Some(Handler::from_fields(handler));
    };
    bundle.leave(format!("a {event} hook in {}", bundle.show(file)), why);
    None
}

/// Rewrites `command` and `args`. `None` if they run a script of the setup that can't travel.
fn relocate_command(entry: &mut Values, has_shell: bool, bundle: &mut Bundle) -> Option<()> {
    let mut earlier = String::new();
    let mut is_stranded = false;
    let own_root = format!("{}/", disk::slashed(&bundle.setup.places.root));
    let mut relocate = |text: &str| {
        let is_line = has_shell
            || (earlier.starts_with("claudegen hook") && earlier.ends_with("--run "))
            || earlier.ends_with("sh -c ");
        let relocated = bundle.relocate(
            text,
            if is_line {
                Syntax::Shell
            } else {
                Syntax::Word(&earlier)
            },
        );
        is_stranded |= relocated.is_stranded;
        earlier.extend([text, " "]);
        relocated.text.replace(&own_root, "${CLAUDE_PROJECT_DIR}/")
    };
    for key in ["command", "args"] {
        if let Some(value) = entry.get_mut(key) {
            change_texts(value, &mut relocate);
        }
    }
    (!is_stranded).then_some(())
}
