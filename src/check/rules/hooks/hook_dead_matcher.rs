//! A matcher that nothing can match.

use super::{at, groups, hook, rewrite};
use crate::check::rules::prelude::*;
use crate::check::rules::tool_names;
use crate::claude::client::hooks::{self, Matcher};
use crate::claude::client::settings;
use crate::claude::facts::{Event, Subject, Tool, names, tools};
use crate::claude::project::Layout;
use crate::format::spelling;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "hook-dead-matcher",
    severity: Severity::Error,
    summary: "A matcher can match nothing, so its hooks never run.",
    explanation: "\
On a tool event the matcher is tested against the tool's name alone. One made of
letters, digits, `_`, `-`, spaces, `,` and `|` is a list of exact,
case-sensitive names; anything else is a regular expression. Arguments and paths
belong in a handler's `if`. Other events have subjects of their own, or ignore
the matcher.",
    bad: &[hook!(
        "PreToolUse",
        "bash",
        r#""type": "command", "command": "audit-log""#
    )],
    good: &[hook!(
        "PreToolUse",
        "Bash",
        r#""type": "command", "command": "audit-log""#
    )],
    check,
};

const IN_IF: &str = "name only the tool here, and put a rule such as `Bash(rm *)` or \
                     `Edit(*.ts)` in the handler's `if`";

struct Dead {
    problem: String,
    mend: String,
    /// The name at fault, and the one that was meant.
    slip: Option<(String, String)>,
    severity: Severity,
}

impl Dead {
    fn new(problem: impl Into<String>, mend: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            mend: mend.into(),
            slip: None,
            severity: Severity::Error,
        }
    }

    fn slip(problem: String, given: &str, meant: Option<&str>, otherwise: String) -> Self {
        let mend = meant.map_or(otherwise, |meant| format!("write `{meant}`"));
        Self {
            slip: meant.map(|meant| (given.into(), meant.into())),
            ..Self::new(problem, mend)
        }
    }

    fn at_most(self, severity: Severity) -> Self {
        Self {
            severity: self.severity.min(severity),
            ..self
        }
    }
}

fn check(cx: &Context, report: &mut Report) {
    for (group, event) in groups(cx) {
        if event == Event::FileChanged {
            check_watches_something(cx, report, group);
        }
        let Some(node) = group.node.get("matcher") else {
            continue;
        };
        let text = group.matcher_text();
        if matches!(text, "" | "*" | ".*") {
            continue;
        }
        if event.subject() == Subject::Nothing {
            let message = format!("{event} ignores its matcher, so these hooks run every time");
            at(report, group.source, node, message)
                .severity(Severity::Warning)
                .help("remove the matcher, and test the event's input in the hook");
            continue;
        }
        let (parts, is_all) = dead_parts(cx, event, text);
        let effect = if is_all {
            "these hooks never run"
        } else {
            "that part never matches"
        };
        for dead in parts {
            let message = format!("{}, so {effect}", dead.problem);
            let finding = at(report, group.source, node, message);
            finding.severity(dead.severity).help(dead.mend);
            if let Some((given, meant)) = dead.slip {
                let mended = text.replacen(&given, &meant, 1);
                finding.fix(rewrite(group.source, &node.span, text, &mended));
            }
        }
        check_own_servers(cx, report, group, node);
        if event.subject() == Subject::Tool {
            check_absent_tools(cx, report, group, node);
        }
    }
}

/// The parts of a matcher that can match nothing, and whether that is all of it.
fn dead_parts(cx: &Context, event: Event, text: &str) -> (Vec<Dead>, bool) {
    if event == Event::FileChanged {
        return (Vec::from_iter(watch_list(text)), true);
    }
    let matcher = Matcher::parse(text);
    let Matcher::Names(names) = &matcher else {
        return (Vec::from_iter(of_pattern(event, text, &matcher)), true);
    };
    let dead: Vec<_> = names
        .iter()
        .filter_map(|name| of_name(cx, event, name, names))
        .collect();
    let is_all = dead.len() == names.len();
    (dead, is_all)
}

fn check_own_servers(cx: &Context, report: &mut Report, group: hooks::Group, node: &Node) {
    let site = group.source.site();
    let text = group.matcher_text();
    if site.layout != Layout::Plugin || text.contains("plugin_") {
        return;
    }
    for (file, server) in cx.servers() {
        if file.site == *site && text.contains(&format!("mcp__{}__", server.key)) {
            let message =
                "the tools of a plugin's own server carry the plugin's name, so this misses them";
            at(report, group.source, node, message)
                .severity(Severity::Warning)
                .help(format!("write `mcp__plugin_PLUGIN_{}__.*`", server.key));
        }
    }
}

/// Reports a matcher that names only tools which a session lacks by default.
fn check_absent_tools(cx: &Context, report: &mut Report, group: hooks::Group, node: &Node) {
    let Matcher::Names(names) = group.matcher() else {
        return;
    };
    let successors = |name: &&str| Tool::find(name)?.replaced_by();
    let all: Option<Vec<_>> = names.iter().map(successors).collect();
    let Some(&[instead, ..]) = all.as_deref() else {
        return;
    };
    // A subagent gets the tools that it lists.
    let is_asked_for = matches!(group.source, hooks::Source::Agent(_))
        || settings::effective(cx.setup, &["env", "CLAUDE_CODE_ENABLE_TASKS"]).is_some();
    let is_watched_too = cx.hooks().any(|(other, _)| {
        other.group.member.key == group.member.key
            && other.group.matcher().matches(instead[0].name())
            && group.hooks().any(|own| own.launch() == other.launch())
    });
    if is_asked_for || is_watched_too {
        return;
    }
    let instead = Tool::matcher(instead);
    let message = format!(
        "by default Claude has no {} tool and uses {} instead, so these hooks don't run",
        names.join(" or "),
        instead.replace('|', " and ")
    );
    at(report, group.source, node, message)
        .severity(Severity::Warning)
        .help(format!("match `{instead}` too"));
}

fn check_watches_something(cx: &Context, report: &mut Report, group: hooks::Group) {
    let names_files = |(other, event): (hooks::Group, Event)| {
        event == Event::FileChanged && !other.matcher_text().is_empty()
    };
    let may_add_files = cx
        .programs()
        .flat_map(|(_, _, it)| it.codes())
        .any(|code| code.mentions("watchPaths") || code.delegates);
    if !groups(cx).any(names_files) && !may_add_files {
        let message =
            "FileChanged watches only the files that a matcher names, so these hooks never run";
        at(report, group.source, group.node, message)
            .severity(Severity::Warning)
            .help("list the names, as in `.env|.envrc`");
    }
}

fn watch_list(text: &str) -> Option<Dead> {
    let problem = "FileChanged watches literal file names, not patterns";
    text.contains(['*', '^', '\\']).then(|| {
        Dead::new(problem, "list the names, as in `.env|.envrc`").at_most(Severity::Warning)
    })
}

fn of_name(cx: &Context, event: Event, name: &str, all: &[&str]) -> Option<Dead> {
    let (values, severity) = match event.subject() {
        Subject::Tool => return of_tool(cx, name, all),
        Subject::Agent => return of_agent(cx, name),
        Subject::Nothing | Subject::Open(_) => return None,
        Subject::OneOf(values) if all.len() == 1 => (values, Severity::Error),
        Subject::OneOf(values) | Subject::Documented(_, values) => (values, Severity::Warning),
    };
    if values.contains(&name) {
        return None;
    }
    let listed = values.join(", ");
    let problem = format!("the matcher of {event} is tested against {listed}, never `{name}`");
    let meant = spelling::nearest(name, values.iter().copied());
    let otherwise = "use one of those, or no matcher".to_owned();
    Some(Dead::slip(problem, name, meant, otherwise).at_most(severity))
}

fn of_tool(cx: &Context, name: &str, all: &[&str]) -> Option<Dead> {
    if name.starts_with("mcp__") && name.trim_end_matches('_').matches("__").count() <= 1 {
        let meant = format!("{}__.*", name.trim_end_matches('_'));
        let problem = format!(
            "a plain matcher must equal a tool's whole name, and `{name}` is only how names start"
        );
        return Some(Dead::slip(problem, name, Some(&meant), String::new()));
    }
    if all.iter().all(|name| tools::is_retired(name)) {
        let is_spare =
            groups(cx).any(|(it, _)| name == "MultiEdit" && it.matcher_text() == Tool::Edit.name());
        let severity = if is_spare {
            Severity::Hint
        } else {
            Severity::Error
        };
        return Some(
            Dead::new(
                format!("Claude Code no longer has the tool `{name}`"),
                "name the tools it has, such as `Edit|Write`",
            )
            .at_most(severity),
        );
    }
    let unknown = tool_names::judge(cx, name)?;
    let dead = Dead::slip(
        unknown.problem,
        name,
        unknown.meant.as_deref(),
        "name tools exactly, joined by `|`".into(),
    );
    // Beside tools that exist, a strange name is most likely for another product.
    let has_twin = unknown
        .meant
        .as_deref()
        .is_none_or(|meant| all.contains(&meant));
    let is_spare = has_twin && all.iter().any(|name| tools::is_known(name));
    Some(dead.at_most(if is_spare {
        Severity::Hint
    } else {
        unknown.severity
    }))
}

/// An agent may come from a plugin that isn't in sight, so only a slip for a known one counts.
fn of_agent(cx: &Context, name: &str) -> Option<Dead> {
    let agents: Vec<_> = cx
        .setup
        .agents()
        .iter()
        .filter_map(|it| Some((it.frontmatter.text("name")?, &it.slug)))
        .collect();
    let known = || {
        agents
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(names::BUILT_IN_AGENTS.iter().copied())
    };
    let by_file = agents
        .iter()
        .find(|(_, slug)| *slug == name)
        .map(|(name, _)| name.as_str());
    let meant = by_file.or_else(|| spelling::nearest(name, known()));
    let is_dead = known().all(|known| known != name) && (meant.is_some() || tools::is_known(name));
    let problem =
        format!("this matcher is tested against a subagent's `name`, and none is `{name}`");
    is_dead.then(|| {
        Dead::slip(problem, name, meant, "name a subagent".into()).at_most(Severity::Warning)
    })
}

fn of_pattern(event: Event, text: &str, matcher: &Matcher) -> Option<Dead> {
    let is_on_tools = event.subject() == Subject::Tool;
    let is_live = match event.subject() {
        Subject::Tool => {
            text.contains("mcp")
                || text.contains("__")
                || (text.starts_with(".*") && text.contains('_'))
                || Tool::names().any(|tool| matcher.matches(tool))
        }
        Subject::OneOf(values) => values.iter().any(|value| matcher.matches(value)),
        _ => true,
    };
    let is_broken = matches!(matcher, Matcher::Broken(_));
    if is_live && !is_broken {
        return None;
    }
    let has_arguments = text
        .split_once(['(', ':', ' '])
        .is_some_and(|(tool, _)| Tool::find(tool).is_some());
    if is_on_tools && has_arguments {
        let problem = "a matcher is tested against the tool's name only, never its arguments";
        return Some(Dead::new(problem, IN_IF));
    }
    if let Matcher::Broken(reason) = matcher {
        let problem = format!("this matcher is no valid regular expression ({reason})");
        let mend = if text.contains("*.") {
            IN_IF
        } else {
            "write `.*` for any text, and escape brackets"
        };
        return Some(Dead::new(problem, mend));
    }
    if !is_on_tools {
        let problem = format!("this matcher fits no value that {event} has");
        return Some(Dead::new(problem, "remove the matcher"));
    }
    // A server's tool can have any name, so only a pattern that no name could match is surely dead.
    let is_sure = text.contains(['/', '=', '"', ' ']) || text.contains("\\.");
    let severity = if is_sure {
        Severity::Error
    } else {
        Severity::Warning
    };
    let problem = "as a regular expression, this matcher fits the name of no built-in tool";
    Some(Dead::new(problem, IN_IF).at_most(severity))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_matcher_is_judged_by_the_subject_of_its_event() {
        assert_findings(
            &RULE,
            &[
                ("PreToolUse Bash(rm -rf*)", r#"a"#, "never its arguments"),
                ("PreToolUse *.ts", r#"a"#, "no valid regular"),
                ("PreToolUse mcp__notes", r#"a"#, "whole name"),
                ("PreToolUse MultiEdit", r#"a"#, "no longer"),
                ("PreToolUse Edit|write", r#"a"#, "that part"),
                ("PreToolUse Edit Write", r#"a"#, "no tool"),
                ("SessionStart start", r#"a"#, "startup"),
                ("Stop Bash", r#"a"#, "ignores its matcher"),
                ("FileChanged *.env", r#"a"#, "literal file names"),
                ("PreToolUse Edit|MultiEdit, Write", r#"a"#, ""),
                ("PreToolUse mcp__notes__*", r#"a"#, ""),
                ("PreToolUse Bash(.*)", r#"a"#, ""),
                ("PreToolUse Grep|Glob", r#"a"#, "by default"),
                ("PreToolUse Grep|Read", r#"a"#, ""),
                ("Stop *", r#"a"#, ""),
                ("FileChanged .env|.envrc", r#"a"#, ""),
                ("SubagentStop code-reviewer", r#"a"#, ""),
            ],
        );
    }
}
