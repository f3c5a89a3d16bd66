//! The shape that the client demands of `hooks`, and what it drops when the shape is wrong.
//!
//! A guard that can't be loaded costs the whole file, so that nothing runs half protected. Any
//! other hook costs itself.

use super::settings::Fault;
use crate::claude::facts::shape::Shape;
use crate::claude::facts::{Event, HandlerType, fields, settings};
use crate::format::tree::{Member, Node, Value};

/// How many levels down the client looks for a misplaced guard.
const SEARCH_DEPTH: usize = 3;

/// The faults in the hooks of a settings file or a plugin's hook file, also outside `hooks`.
pub fn of_file(root: &Node) -> Vec<Fault> {
    let mut faults: Vec<_> = root.read_members().filter_map(misplaced).collect();
    if let Some(hooks) = root.get("hooks") {
        faults.extend(of_events(hooks));
    }
    faults
}

/// The fault in a top-level member that holds hooks and is not `hooks`.
fn misplaced(member: &Member) -> Option<Fault> {
    let key = member.key.as_str();
    if key == "hooks" || settings::NAMED_BY_USER.contains(&key) {
        return None;
    }
    let is_event = Event::find(key).is_some();
    let is_fatal = is_guard(member) || holds_guard(&member.node, SEARCH_DEPTH, !is_event);
    let problem = if is_event {
        format!("`{key}` stands outside the `hooks` object")
    } else if is_fatal {
        format!("these hooks stand under `{key}`, not under `hooks`")
    } else {
        return None;
    };
    Some(Fault::new(&member.key_span, problem).fatal_if(is_fatal))
}

/// The faults in the value of a `hooks` key. An unknown event is none, unless it hides a guard.
pub fn of_events(hooks: &Node) -> Vec<Fault> {
    if hooks.is_map() && !is_group(hooks) {
        return hooks.read_members().flat_map(of_event).collect();
    }
    if is_empty(hooks) {
        return Vec::new();
    }
    let given = if hooks.is_map() {
        "a single matcher group"
    } else {
        hooks.type_name()
    };
    let is_fatal = hooks.is_map() || hooks.items().iter().any(Node::is_map);
    let problem = format!("`hooks` must be an object with an event for each key, not {given}");
    vec![Fault::new(&hooks.span, problem).fatal_if(is_fatal)]
}

fn of_event(member: &Member) -> Vec<Fault> {
    let Member { key, node, .. } = member;
    let event = Event::find(key);
    if holds_guard(node, SEARCH_DEPTH, event.is_none() && !node.is_list()) {
        let problem = format!("hooks are nested a level too deep under `{key}`");
        return vec![Fault::new(&member.key_span, problem).fatal_if(true)];
    }
    let Some(event) = event else {
        return Vec::new();
    };
    let faults = match &node.value {
        Value::Null => Vec::new(),
        Value::List(groups) => groups.iter().flat_map(of_group).collect(),
        _ => {
            let given = node.type_name();
            let problem = format!("`{key}` must be a list of matcher groups, not {given}");
            vec![Fault::new(&node.span, problem)]
        }
    };
    faults
        .into_iter()
        .map(|fault| fault.fatal_if(event.is_guard()))
        .collect()
}

fn of_group(group: &Node) -> Vec<Fault> {
    let is_handler = ["type", "command", "prompt"]
        .iter()
        .any(|key| group.get(key).is_some());
    let problem = match group.get("hooks") {
        Some(handlers) if handlers.is_list() => {
            let mut faults = Vec::from_iter(of_matcher(group));
            faults.extend(handlers.items().iter().flat_map(of_handler));
            return faults;
        }
        Some(other) => format!(
            "the inner `hooks` must be a list of handlers, not {}",
            other.type_name()
        ),
        None if is_handler => "this handler is not nested in an inner `hooks` list".to_owned(),
        None if group.is_map() => "this matcher group has no inner `hooks` list".to_owned(),
        None => format!(
            "a matcher group must be an object with a `hooks` list, not {}",
            group.type_name()
        ),
    };
    vec![Fault::new(&group.span, problem)]
}

fn of_matcher(group: &Node) -> Option<Fault> {
    let matcher = group.get("matcher")?;
    let mismatch = Shape::Text.mismatches("matcher", matcher).pop()?;
    let names: Option<Vec<_>> = matcher.items().iter().map(Node::as_str).collect();
    let meant = names
        .filter(|names| !names.is_empty())
        .map(|names| serde_json::json!(names.join("|")).to_string());
    Some(Fault {
        meant,
        ..mismatch.into()
    })
}

/// The faults for which the client refuses one handler.
pub fn of_handler(handler: &Node) -> Vec<Fault> {
    let Some(given) = handler.get("type") else {
        let problem = if handler.is_map() {
            let types = HandlerType::NAMES.join(", ");
            format!("this handler has no `type` (one of {types})")
        } else {
            let given = handler.type_name();
            format!("a handler must be an object with a `type`, not {given}")
        };
        return vec![Fault::new(&handler.span, problem)];
    };
    let Some(kind) = given.as_str().and_then(HandlerType::find) else {
        return Fault::all(Shape::Choice(HandlerType::NAMES), "type", given);
    };
    let mut faults = Vec::new();
    for key in kind.required_fields() {
        if handler.get(key).is_none() {
            let problem = format!("a handler of type `{kind}` needs `{key}`");
            faults.push(Fault::new(&handler.span, problem));
        }
    }
    faults.extend(Fault::in_fields(fields::HANDLER, kind.name(), handler));
    if kind == HandlerType::Http
        && let Some(url) = handler.get("url")
        && url.as_str().is_some_and(|url| !has_scheme(url))
    {
        let problem = "`url` must be a full address, from `http://` or `https://` on";
        faults.push(Fault::new(&url.span, problem));
    }
    faults
}

fn has_scheme(url: &str) -> bool {
    let Some((scheme, _)) = url.trim().split_once(':') else {
        return false;
    };
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    !scheme.is_empty() && scheme.chars().all(is_allowed)
}

fn is_empty(node: &Node) -> bool {
    node.value == Value::Null || (node.is_list() && node.items().is_empty())
}

fn is_event(member: &Member) -> bool {
    Event::find(&member.key).is_some()
}

fn is_guard(member: &Member) -> bool {
    Event::find(&member.key).is_some_and(Event::is_guard) && !is_empty(&member.node)
}

fn is_group(node: &Node) -> bool {
    let Some(inner) = node.get("hooks") else {
        return false;
    };
    let has_matcher = node.get("matcher").is_some();
    let is_one_handler = inner.is_map() && (has_matcher || inner.get("type").is_some());
    let has_handlers = is_one_handler || !inner.items().is_empty();
    has_handlers && (has_matcher || !node.members().iter().any(is_event))
}

/// Whether a guard's event stands at or below the node. If `groups_count`, a group with no event
/// may be a guard too.
fn holds_guard(node: &Node, depth: usize, groups_count: bool) -> bool {
    if node.members().iter().any(is_guard) || (groups_count && is_group(node)) {
        return true;
    }
    let Some(depth) = depth.checked_sub(1) else {
        return false;
    };
    let in_item = |item| holds_guard(item, depth, groups_count);
    let in_member = |it: &Member| holds_guard(&it.node, depth, groups_count && !is_event(it));
    node.items().iter().any(in_item) || node.members().iter().any(in_member)
}
