//! Packing hooks and MCP servers, with the scripts that they start.

use std::path::Path;

use serde_json::{Value, json};

use super::Selection;
use super::cargo::{Cargo, is_personal};
use super::documents::change_texts;
use super::paths::Syntax;
use crate::blueprint::Values;
use crate::client::hooks::{Hook, Matcher, Source};
use crate::generate::mcp::variables;
use crate::guard::Policy;
use crate::hook::MISSING_NOTICE;
use crate::project::JsonFile;
use crate::share::ShareError;
use crate::spec::Kind;
use crate::text::json;
use crate::text::name::Name;

const HOOKS_FILE: &str = "hooks/hooks.json";
const SERVERS_FILE: &str = ".mcp.json";
const SUBAGENT_EVENTS: &[&str] = &["SubagentStart", "SubagentStop"];

pub(super) fn choose_servers(selection: &mut Selection, cargo: &mut Cargo) -> Result<Values, ShareError> {
    let mut servers = Values::new();
    for file in cargo.setup.servers() {
        if let Err(error) = &file.root {
            return Err(ShareError::Rejected { file: cargo.show(&file.path), problem: error.to_string() });
        }
        let members = file.at(&["mcpServers"]).into_iter().flat_map(|servers| servers.read_members());
        for server in members.filter(|server| selection.takes(Kind::Mcp, &[&server.key])) {
            cargo.names.add(Kind::Mcp, &server.key);
            servers.insert(server.key.clone(), server.node.to_json());
        }
    }
    Ok(servers)
}

pub(super) fn add_servers(mut servers: Values, cargo: &mut Cargo) {
    servers.retain(|name, entry| {
        let Some(entry) = entry.as_object_mut() else {
            cargo.leave(format!("the server {name}"), "its entry is not an object");
            return false;
        };
        for variable in variables::replace_secrets(entry, &Name::joined(name, "")) {
            cargo.leave(format!("a secret of the server {name}"), format!("its users set {variable} to their own"));
        }
        if relocate_command(entry, false, cargo).is_none() {
            cargo.leave(format!("the server {name}"), "its script can't travel");
            return false;
        }
        if let Some(env) = entry.get_mut("env") {
            change_texts(env, &mut |text| cargo.relocate(text, Syntax::Prose).text);
        }
        if let Some(helper) = entry.get_mut("headersHelper") {
            change_texts(helper, &mut |line| cargo.relocate(line, Syntax::Shell).text);
        }
        cargo.count(Kind::Mcp, name);
        true
    });
    if !servers.is_empty() {
        cargo.put_text(SERVERS_FILE, json::render(&json!({ "mcpServers": servers })));
    }
}

/// Returns the policy of each guard among them.
pub(super) fn add_hooks<'a>(
    files: impl Iterator<Item = &'a JsonFile>,
    selection: &mut Selection,
    cargo: &mut Cargo,
) -> Vec<Policy> {
    let (mut events, mut guards, mut calls_claudegen) = (Values::new(), Vec::new(), false);
    for group in files.flat_map(|file| Source::Settings(file).groups()) {
        let (event, mut handlers) = (&group.member.key, Vec::new());
        for hook in group.hooks().filter(|hook| hook.text("command") != Some(MISSING_NOTICE)) {
            let name = name_of(hook);
            if !selection.takes(Kind::Hook, &[&name, event]) {
                continue;
            }
            let Some(handler) = relocated_handler(&hook.node.to_json(), event, group.source.path(), cargo) else {
                continue;
            };
            if let Some(arguments) = hook.launch().as_ref().and_then(|launch| launch.claudegen_arguments()) {
                calls_claudegen = true;
                guards.extend(arguments.strip_prefix(&["guard"]).map(|rest| Policy::from_arguments(rest).0));
            }
            handlers.push(handler);
            cargo.count(Kind::Hook, &name);
        }
        add_group(&mut events, event, &group.node.to_json(), handlers, cargo);
    }
    if calls_claudegen {
        let notice = json!({"type": "command", "command": MISSING_NOTICE});
        add_group(&mut events, "SessionStart", &json!({"matcher": "startup"}), vec![notice], cargo);
        cargo.warn("some hooks call claudegen, so the plugin's users need it on their PATH; they are told if it isn't");
    }
    if !events.is_empty() {
        cargo.put_text(HOOKS_FILE, json::render(&json!({ "hooks": events })));
        add_tests(cargo);
    }
    guards
}

/// The name that claudegen gave it, else its script's, else its event's.
fn name_of(hook: Hook) -> String {
    let arguments = || hook.node.get("args").into_iter().flat_map(|args| args.items()).filter_map(|it| it.as_str());
    let given =
        arguments().skip_while(|word| *word != "--name").nth(1).filter(|_| hook.text("command") == Some("claudegen"));
    let mut words = hook.text("command").unwrap_or_default().split([' ', '"', '\'']).chain(arguments());
    let script = words.find(|word| word.contains("hooks/")).and_then(|word| Path::new(word).file_stem()?.to_str());
    given.or(script).unwrap_or(&hook.group.member.key).to_owned()
}

fn add_tests(cargo: &mut Cargo) {
    let folder = Path::new("evals").join("hooks");
    for entry in cargo.setup.files.list(&cargo.site.setup_folder().join(&folder)) {
        let is_of_packed =
            cargo.packed.iter().any(|it| it.kind == Kind::Hook && entry.path.ends_with(format!("{}.json", it.name)));
        if (is_of_packed || cargo.request.only.is_empty())
            && !is_personal(&entry.path)
            && let Some(content) = cargo.admit(&entry.path)
        {
            let text = cargo.names.in_text(&String::from_utf8_lossy(&content.bytes.0));
            cargo.put_text(folder.join(entry.path.file_name().unwrap_or_default()), text);
        }
    }
}

/// The `hooks` of a skill's frontmatter.
pub(super) fn relocated_events(original: &Value, file: &Path, cargo: &mut Cargo) -> Values {
    let mut events = Values::new();
    for (event, groups) in original.as_object().into_iter().flatten() {
        for group in groups.as_array().into_iter().flatten() {
            let handlers = group["hooks"].as_array().into_iter().flatten();
            let handlers = handlers.filter_map(|handler| relocated_handler(handler, event, file, cargo)).collect();
            add_group(&mut events, event, group, handlers, cargo);
        }
    }
    events
}

fn add_group(events: &mut Values, event: &str, original: &Value, handlers: Vec<Value>, cargo: &Cargo) {
    if handlers.is_empty() {
        return;
    }
    let matcher = original["matcher"].as_str().map(|text| match Matcher::parse(text) {
        // The colon of a scoped name makes the matcher a regular expression.
        Matcher::Names(names) if SUBAGENT_EVENTS.contains(&event) => {
            format!(
                "^({})$",
                names.iter().map(|name| cargo.names.scoped(Kind::Subagent, name)).collect::<Vec<_>>().join("|")
            )
        }
        _ => cargo.names.in_text(text),
    });
    let group =
        matcher.map(|matcher| ("matcher", matcher.into())).into_iter().chain([("hooks", Value::Array(handlers))]);
    if let Value::Array(groups) = events.entry(event).or_insert(json!([])) {
        groups.push(group.collect());
    }
}

fn relocated_handler(original: &Value, event: &str, file: &Path, cargo: &mut Cargo) -> Option<Value> {
    let mut handler = original.as_object().cloned().unwrap_or_default();
    let is_guard = original["command"] == "claudegen" && original["args"][0] == "guard";
    let has_shell = !handler.contains_key("args") && original["shell"] != "powershell";
    let why = if crate::spec::events::find(event).is_none() || handler.is_empty() {
        "Claude Code doesn't run it; `claudegen check` says why"
    } else if cargo.first_secret(file, &original.to_string()).is_some() {
        "it seems to hold a secret; if it is none, name the file with --not-secret"
    // A guard's paths are those of the project that it protects.
    } else if !is_guard && relocate_command(&mut handler, has_shell, cargo).is_none() {
        "its script can't travel"
    } else {
        for (key, value) in &mut handler {
            match key.as_str() {
                "server" => change_texts(value, &mut |name| cargo.names.scoped(Kind::Mcp, name)),
                "if" => change_texts(value, &mut |rule| cargo.names.in_text(rule)),
                _ => {}
            }
        }
        return Some(handler.into());
    };
    cargo.leave(format!("a {event} hook in {}", cargo.show(file)), why);
    None
}

/// Rewrites `command` and `args`. `None` if they run a script of the setup that can't travel.
fn relocate_command(entry: &mut Values, has_shell: bool, cargo: &mut Cargo) -> Option<()> {
    let (mut earlier, mut is_stranded) = (String::new(), false);
    let own_root = format!("{}/", crate::system::disk::slashed(&cargo.setup.places.root));
    let mut relocate = |text: &str| {
        let is_line = has_shell
            || (earlier.starts_with("claudegen hook") && earlier.ends_with("--run "))
            || earlier.ends_with("sh -c ");
        let relocated = cargo.relocate(text, if is_line { Syntax::Shell } else { Syntax::Word(&earlier) });
        is_stranded |= relocated.is_stranded;
        earlier.extend([text, " "]);
        relocated.text.replace(&own_root, "${CLAUDE_PROJECT_DIR}/")
    };
    for key in ["command", "args"] {
        entry.get_mut(key).into_iter().for_each(|value| change_texts(value, &mut relocate));
    }
    (!is_stranded).then_some(())
}
