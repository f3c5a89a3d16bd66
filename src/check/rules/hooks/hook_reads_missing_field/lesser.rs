//! Reads that give nothing, in code that may have a reason for them.

use heck::ToSnakeCase;

use super::{Fault, MISTAKEN, first_key};
use crate::check::Context;
use crate::check::programs::Code;
use crate::check::rules::hooks::tools_of;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Event, Tool};
use crate::format::Span;

const SEE_FIELDS: &str = "save one event with `cat > event.json` to see its fields";

/// Other products, whose events have other fields, and which a script may serve as well.
#[rustfmt::skip]
const OTHER_CLIENTS: &[&str] = &[
    "Cursor", "CURSOR", "Codex", "CODEX", "Gemini", "GEMINI", "Copilot", "COPILOT",
];

pub fn fault<'a>(cx: &Context, hook: Hook, event: Event, code: &'a Code) -> Option<Fault<'a>> {
    if OTHER_CLIENTS.iter().any(|name| code.text.contains(name)) {
        return None;
    }
    let found = unknown_at_top(event, code).or_else(|| parents_transcript(event, code));
    if found.is_some() || cx.uses(code).len() > 1 {
        return found;
    }
    let tools = tools_of(hook).or_else(|| only_tool_named(code))?;
    unknown_key(code, &tools, "tool_response", Tool::response_keys)
        .or_else(|| unknown_key(code, &tools, "tool_input", Tool::parameters))
        .or_else(|| text_of_one_tool(code, &tools))
        .or_else(|| result_as_text(code, &tools))
}

/// The tool that code picks out by its name, where the matcher doesn't.
fn only_tool_named(code: &Code) -> Option<Vec<Tool>> {
    let is_named = |tool: &Tool| code.uses(tool.name()).next().is_some();
    let named: Vec<_> = Tool::ALL.iter().copied().filter(is_named).collect();
    (named.len() == 1 && code.mentions("tool_name") && !code.mentions("mcp")).then_some(named)
}

/// Whether one of the known keys is read in its stead: on the same line, or as its other spelling.
fn has_fallback(code: &Code, key: &str, span: &Span, is_known: impl Fn(&str) -> bool) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let line = code.line_at(span.start);
    let value = if line.contains(key) {
        line.split_once('=').map_or(line, |(_, value)| value)
    } else {
        // A jq filter of several lines is placed at its first.
        code.bare[span.start..].split('\'').nth(1).unwrap_or(line)
    };
    let has_choice = ["//", "||", "??", " or "]
        .iter()
        .any(|it| value.contains(it))
        || value.matches(".get(").count() > 1;
    let other = key.to_snake_case();
    (has_choice && value.split(|c| !is_name(c)).any(&is_known))
        || (is_known(&other) && code.mentions(&other))
}

/// A field that no event at all has, in a script that serves several.
pub fn in_no_event(code: &Code) -> Option<Fault<'_>> {
    let is_known = |key: &str| Event::ALL.iter().any(|event| event.has_input(key));
    let (path, span) = code.fields.iter().find(|(path, span)| {
        !is_known(first_key(path)) && !has_fallback(code, first_key(path), span, is_known)
    })?;
    (!OTHER_CLIENTS.iter().any(|name| code.text.contains(name))).then(|| Fault {
        span,
        message: format!(
            "no event has `{}`, so this is always empty",
            first_key(path)
        ),
        mend: SEE_FIELDS.to_owned(),
    })
}

fn unknown_at_top(event: Event, code: &Code) -> Option<Fault<'_>> {
    code.fields.iter().find_map(|(path, span)| {
        let top = first_key(path);
        let is_mistaken = MISTAKEN
            .iter()
            .any(|(names, meant)| names.contains(&top) && event.has_input(first_key(meant)));
        let is_for_another =
            code.mentions("hook_event_name") && Event::ALL.iter().any(|it| it.has_input(top));
        // A switch that is off unless something sets it does no harm.
        let line = code.line_at(span.start);
        let is_optional_switch = line.contains("// false") || line.contains(", False)");
        // The rows of a transcript are JSON too, and a shell may fill the key in.
        let may_be_no_field = code.mentions("transcript_path") || top.contains('$');
        if event.has_input(top)
            || may_be_no_field
            || is_optional_switch
            || is_mistaken
            || is_for_another
            || has_fallback(code, top, span, |key| event.has_input(key))
        {
            return None;
        }
        Some(Fault {
            span,
            message: format!("the {event} event has no `{top}`, so this is always empty"),
            mend: SEE_FIELDS.to_owned(),
        })
    })
}

fn parents_transcript(event: Event, code: &Code) -> Option<Fault<'_>> {
    let own = "agent_transcript_path";
    if !event.has_input(own) || code.mentions(own) || code.mentions("agent_id") {
        return None;
    }
    let (_, span) = code.fields.iter().find(|(it, _)| it == "transcript_path")?;
    Some(Fault {
        span,
        message: "`transcript_path` is the main conversation's, without the subagent's work".into(),
        mend: format!("read `{own}` or `last_assistant_message`"),
    })
}

/// A key under `parent` that none of the tools has.
fn unknown_key<'a>(
    code: &'a Code,
    tools: &[Tool],
    parent: &str,
    keys_of: fn(Tool) -> Option<&'static [&'static str]>,
) -> Option<Fault<'a>> {
    let known: Vec<_> = tools.iter().map(|it| keys_of(*it)).collect::<Option<_>>()?;
    let known = known.concat();
    code.fields.iter().find_map(|(path, span)| {
        let key = first_key(path.strip_prefix(parent)?.strip_prefix('.')?);
        // A script may be ready for more tools than its matcher names, MultiEdit among them.
        let takes_it = |tool: &Tool| tool.parameters().is_some_and(|all| all.contains(&key));
        let is_spare = parent == "tool_input" && (key == "edits" || Tool::ALL.iter().any(takes_it));
        if known.contains(&key)
            || is_spare
            || has_fallback(code, key, span, |it| known.contains(&it))
        {
            return None;
        }
        let mend = match parent {
            "tool_input" => format!("read one of `{}`", known.join("`, `")),
            _ => format!(
                "read `{parent}.{}`; a call that fails goes to PostToolUseFailure",
                known[0]
            ),
        };
        let names = Tool::matcher(tools).replace('|', " or ");
        Some(Fault {
            span,
            message: format!("{names} has no `{parent}.{key}`, so this is always empty"),
            mend,
        })
    })
}

/// Python or Node that searches a tool's result as if it were a string.
fn result_as_text<'a>(code: &'a Code, tools: &[Tool]) -> Option<Fault<'a>> {
    let main = tools.first()?.response_keys()?.first()?;
    let mut reads = code
        .fields
        .iter()
        .filter(|(path, _)| path.starts_with("tool_response"));
    let (_, span) = reads.next()?;
    let converts = [
        "str(",
        "dumps(",
        "stringify(",
        "String(",
        "isinstance",
        "typeof",
        main,
    ];
    if reads.next().is_some() || converts.iter().any(|it| code.mentions(it)) {
        return None;
    }
    let (variable, _) = code.holder(span)?;
    let is_searched = code.uses(variable).any(|(start, rest)| {
        code.bare[..start].ends_with("\" in ")
            || [".includes(", ".lower(", ".match(", ".split"]
                .iter()
                .any(|it| rest.starts_with(it))
    });
    is_searched.then(|| Fault {
        span,
        message: "`tool_response` is an object, so searching it as text finds nothing".to_owned(),
        mend: format!("read `tool_response.{main}`"),
    })
}

/// Code that judges what Edit and Write put into a file, and reads it for only one of them.
fn text_of_one_tool<'a>(code: &'a Code, tools: &[Tool]) -> Option<Fault<'a>> {
    let texts = || tools.iter().filter_map(|it| Some((it, it.written_text()?)));
    let read = |key| {
        let mut fields = code.fields.iter();
        fields.find(|(path, _)| path.strip_prefix("tool_input.") == Some(key))
    };
    let (_, span) = texts().find_map(|(_, key)| read(key))?;
    let is_named = |key: &str| {
        let marks = [format!(".{key}"), format!("\"{key}\""), format!("'{key}'")];
        marks.iter().any(|mark| code.mentions(mark))
    };
    let (tool, key) = texts().find(|(_, key)| read(key).is_none() && !is_named(key))?;
    (!code.mentions("tool_name")).then(|| Fault {
        span,
        message: format!("{tool} has its text in `tool_input.{key}`, so for {tool} this is empty"),
        mend: format!("read `tool_input.{key}` too"),
    })
}
