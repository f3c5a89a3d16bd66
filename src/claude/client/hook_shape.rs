//! The shape that the client demands of `hooks`, and what it drops when the shape is wrong.
//!
//! A guard that can't be loaded costs the whole file, so that nothing runs half protected. Any other hook costs itself.

use super::settings::Fault;
use crate::claude::facts::events::{self, HANDLER_TYPES};
use crate::claude::facts::fields;
use crate::claude::facts::shape::Shape;
use crate::format::tree::{Member, Node, Value};

const GUARD_EVENTS: &[&str] = &["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

/// Settings whose keys are names of the user's choosing, and so are never taken for events.
#[rustfmt::skip]
const NAMED_BY_USER: &[&str] = &[
    "mcpServers", "managedMcpServers", "lspServers", "pluginConfigs", "enabledPlugins", "extraKnownMarketplaces", "env",
    "skillOverrides", "modelSettings",
];

/// The fields that each type of handler requires.
#[rustfmt::skip]
const REQUIRED: &[(&str, &[&str])] = &[
    ("command", &["command"]), ("http", &["url"]), ("mcp_tool", &["server", "tool"]), ("prompt", &["prompt"]),
    ("agent", &["prompt"]),
];

/// How many levels down the client looks for a misplaced guard.
const SEARCH_DEPTH: usize = 3;

/// The faults in the hooks of a settings file or a plugin's hook file, those outside `hooks` included.
pub fn of_file(root: &Node) -> Vec<Fault> {
    let outside = root
        .read_members()
        .filter(|it| it.key != "hooks" && !NAMED_BY_USER.contains(&it.key.as_str()));
    let misplaced = outside.filter_map(|member| {
        let (key, is_event) = (&member.key, events::find(&member.key).is_some());
        let is_fatal = is_guard(member) || holds_guard(&member.node, SEARCH_DEPTH, !is_event);
        let problem = match is_event {
            true => format!("`{key}` stands outside the `hooks` object"),
            false => format!("these hooks stand under `{key}`, not under `hooks`"),
        };
        (is_event || is_fatal).then(|| Fault {
            span: member.key_span.clone(),
            problem,
            is_fatal,
            meant: None,
        })
    });
    misplaced
        .chain(root.get("hooks").into_iter().flat_map(of_events))
        .collect()
}

/// The faults in the value of a `hooks` key. An unknown event is none, unless it hides a guard.
pub fn of_events(hooks: &Node) -> Vec<Fault> {
    if !hooks.is_map() || is_group(hooks) {
        let given = if hooks.is_map() {
            "a single matcher group"
        } else {
            hooks.type_name()
        };
        let is_fatal = hooks.is_map() || hooks.items().iter().any(Node::is_map);
        let is_empty = hooks.value == Value::Null || (hooks.is_list() && hooks.items().is_empty());
        let problem = format!("`hooks` must be an object with an event for each key, not {given}");
        return (!is_empty)
            .then(|| fault(hooks, problem, is_fatal))
            .into_iter()
            .collect();
    }
    hooks.read_members().flat_map(of_event).collect()
}

fn of_event(member: &Member) -> Vec<Fault> {
    let Member { key, node, .. } = member;
    let is_known = events::find(key).is_some();
    if holds_guard(node, SEARCH_DEPTH, !is_known && !node.is_list()) {
        let problem = format!("hooks are nested a level too deep under `{key}`");
        return vec![Fault {
            span: member.key_span.clone(),
            problem,
            is_fatal: true,
            meant: None,
        }];
    }
    let is_fatal = GUARD_EVENTS.contains(&key.as_str());
    match &node.value {
        _ if !is_known => Vec::new(),
        Value::Null => Vec::new(),
        Value::List(groups) => groups
            .iter()
            .flat_map(of_group)
            .map(|it| Fault { is_fatal, ..it })
            .collect(),
        _ => vec![fault(
            node,
            format!(
                "`{key}` must be a list of matcher groups, not {}",
                node.type_name()
            ),
            is_fatal,
        )],
    }
}

fn of_group(group: &Node) -> Vec<Fault> {
    let problem = match group.get("hooks") {
        Some(handlers) if handlers.is_list() => {
            return of_matcher(group)
                .into_iter()
                .chain(handlers.items().iter().flat_map(of_handler))
                .collect();
        }
        Some(other) => format!(
            "the inner `hooks` must be a list of handlers, not {}",
            other.type_name()
        ),
        None if ["type", "command", "prompt"]
            .iter()
            .any(|key| group.get(key).is_some()) =>
        {
            "this handler is not nested in an inner `hooks` list".to_owned()
        }
        None if group.is_map() => "this matcher group has no inner `hooks` list".to_owned(),
        None => format!(
            "a matcher group must be an object with a `hooks` list, not {}",
            group.type_name()
        ),
    };
    vec![fault(group, problem, false)]
}

fn of_matcher(group: &Node) -> Option<Fault> {
    let matcher = group.get("matcher")?;
    let names: Option<Vec<_>> = matcher.items().iter().map(Node::as_str).collect();
    let meant = names
        .filter(|names| !names.is_empty())
        .map(|names| serde_json::json!(names.join("|")).to_string());
    Some(Fault {
        meant,
        ..Shape::Text.mismatches("matcher", matcher).pop()?.into()
    })
}

/// The faults for which the client refuses one handler.
pub fn of_handler(handler: &Node) -> Vec<Fault> {
    let Some(given) = handler.get("type") else {
        let problem = match handler.is_map() {
            true => format!(
                "this handler has no `type` (one of {})",
                HANDLER_TYPES.join(", ")
            ),
            false => format!(
                "a handler must be an object with a `type`, not {}",
                handler.type_name()
            ),
        };
        return vec![fault(handler, problem, false)];
    };
    let Some((kind, required)) = REQUIRED
        .iter()
        .find(|(kind, _)| Some(*kind) == given.as_str())
    else {
        return Shape::Choice(HANDLER_TYPES)
            .mismatches("type", given)
            .into_iter()
            .map(Fault::from)
            .collect();
    };
    let absent = required.iter().filter(|key| handler.get(key).is_none());
    let absent = absent.map(|key| {
        fault(
            handler,
            format!("a handler of type `{kind}` needs `{key}`"),
            false,
        )
    });
    let own = fields::HANDLER
        .iter()
        .filter(|field| field.needs.is_none_or(|(_, kinds)| kinds.contains(kind)));
    let misshapen = own.filter_map(|field| {
        Some(Shape::of(field.value_type).mismatches(field.key, handler.get(field.key)?))
    });
    let url = handler
        .get("url")
        .filter(|url| *kind == "http" && url.as_str().is_some_and(|url| !has_scheme(url)));
    let url = url.map(|url| {
        fault(
            url,
            "`url` must be a full address, from `http://` or `https://` on".into(),
            false,
        )
    });
    absent
        .chain(misshapen.flatten().map(Fault::from))
        .chain(url)
        .collect()
}

fn has_scheme(url: &str) -> bool {
    let is_scheme = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    url.trim()
        .split_once(':')
        .is_some_and(|(scheme, _)| is_scheme(scheme))
}

fn fault(node: &Node, problem: String, is_fatal: bool) -> Fault {
    Fault {
        span: node.span.clone(),
        problem,
        is_fatal,
        meant: None,
    }
}

fn is_guard(member: &Member) -> bool {
    let is_empty = member.node.value == Value::Null
        || (member.node.is_list() && member.node.items().is_empty());
    GUARD_EVENTS.contains(&member.key.as_str()) && !is_empty
}

fn is_group(node: &Node) -> bool {
    let has_matcher = node.get("matcher").is_some();
    let has_handlers = |inner: &Node| {
        !inner.items().is_empty()
            || (inner.is_map() && (has_matcher || inner.get("type").is_some()))
    };
    node.get("hooks").is_some_and(has_handlers)
        && (has_matcher
            || node
                .members()
                .iter()
                .all(|member| events::find(&member.key).is_none()))
}

/// Whether a guard's event stands at or below the node. A group with no event may be a guard too, if `groups_count`.
fn holds_guard(node: &Node, depth: usize, groups_count: bool) -> bool {
    let in_member = |it: &Member| {
        holds_guard(
            &it.node,
            depth - 1,
            groups_count && events::find(&it.key).is_none(),
        )
    };
    node.members().iter().any(is_guard)
        || (groups_count && is_group(node))
        || (depth > 0
            && (node
                .items()
                .iter()
                .any(|item| holds_guard(item, depth - 1, groups_count))
                || node.members().iter().any(in_member)))
}
