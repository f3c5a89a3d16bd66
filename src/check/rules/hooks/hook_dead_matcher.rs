//! A matcher that nothing can match.

use super::{at, groups, hook, rewrite};
use crate::check::rules::prelude::*;
use crate::check::rules::tool_names;
use crate::claude::client::hooks::Matcher;
use crate::claude::facts::events::{Event, Subject};
use crate::claude::facts::{names, tools};
use crate::claude::project::Layout;
use crate::format::spelling;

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

/// The values that are documented for events whose subjects may grow.
#[rustfmt::skip]
const DOCUMENTED: &[(&str, &[&str])] = &[
    ("Notification", &[
        "permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_url_dialog",
        "elicitation_complete", "elicitation_response", "agent_needs_input", "agent_completed",
    ]),
    ("StopFailure", &[
        "rate_limit", "overloaded", "authentication_failed", "oauth_org_not_allowed", "billing_error",
        "invalid_request", "model_not_found", "server_error", "max_output_tokens", "unknown",
    ]),
];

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
        let text = group.matcher_text();
        let Some(node) = group
            .node
            .get("matcher")
            .filter(|_| !matches!(text, "" | "*" | ".*"))
        else {
            continue;
        };
        if event.subject == Subject::Nothing {
            at(
                report,
                group.source,
                node,
                format!(
                    "{} ignores its matcher, so these hooks run every time",
                    event.name
                ),
            )
            .severity(Severity::Warning)
            .help("remove the matcher, and test the event's input in the hook");
            continue;
        }
        let (dead, effect) = match group.matcher() {
            _ if event.name == "FileChanged" => (
                watch_list(text).into_iter().collect(),
                "these hooks never run",
            ),
            Matcher::Names(names) => {
                let dead: Vec<_> = names
                    .iter()
                    .filter_map(|name| of_name(cx, event, name, &names))
                    .collect();
                let effect = if dead.len() == names.len() {
                    "these hooks never run"
                } else {
                    "that part never matches"
                };
                (dead, effect)
            }
            matcher => (
                of_pattern(event, text, &matcher).into_iter().collect(),
                "these hooks never run",
            ),
        };
        for Dead {
            problem,
            mend,
            slip,
            severity,
        } in dead
        {
            let mended = slip.map(|(given, meant)| text.replacen(&given, &meant, 1));
            at(
                report,
                group.source,
                node,
                format!("{problem}, so {effect}"),
            )
            .severity(severity)
            .help(mend)
            .fix(mended.and_then(|mended| rewrite(group.source, &node.span, text, &mended)));
        }
        let own = cx.servers().filter(|(file, _)| {
            file.site.layout == Layout::Plugin && file.site == *group.source.site()
        });
        for (_, server) in own.filter(|(_, server)| {
            text.contains(&format!("mcp__{}__", server.key)) && !text.contains("plugin_")
        }) {
            at(
                report,
                group.source,
                node,
                "the tools of a plugin's own server carry the plugin's name, so this misses them",
            )
            .severity(Severity::Warning)
            .help(format!("write `mcp__plugin_PLUGIN_{}__.*`", server.key));
        }
    }
}

fn watch_list(text: &str) -> Option<Dead> {
    let problem = "FileChanged watches literal file names, not patterns";
    text.contains(['*', '^', '\\']).then(|| {
        Dead::new(problem, "list the names, as in `.env|.envrc`").at_most(Severity::Warning)
    })
}

fn of_name(cx: &Context, event: &Event, name: &str, all: &[&str]) -> Option<Dead> {
    let among = |values: &[&str]| {
        let problem = format!(
            "the matcher of {} is tested against {}, never `{name}`",
            event.name,
            values.join(", ")
        );
        let meant = spelling::nearest(name, values.iter().copied());
        (!values.contains(&name)).then(|| {
            Dead::slip(
                problem,
                name,
                meant,
                "use one of those, or no matcher".into(),
            )
        })
    };
    match event.subject {
        Subject::Tool => of_tool(cx, name, all),
        Subject::OneOf(values) => Some(among(values)?.at_most(if all.len() > 1 {
            Severity::Warning
        } else {
            Severity::Error
        })),
        Subject::Open("agent type") => of_agent(cx, name),
        _ => Some(
            among(DOCUMENTED.iter().find(|(name, _)| *name == event.name)?.1)?
                .at_most(Severity::Warning),
        ),
    }
}

fn of_tool(cx: &Context, name: &str, all: &[&str]) -> Option<Dead> {
    if name.starts_with("mcp__") && name.trim_end_matches('_').matches("__").count() <= 1 {
        let meant = format!("{}__.*", name.trim_end_matches('_'));
        let problem = format!(
            "a plain matcher must equal a tool's whole name, and `{name}` is only how names start"
        );
        return Some(Dead::slip(problem, name, Some(&meant), String::new()));
    }
    if all.iter().all(|name| tool_names::is_retired(name)) {
        return Some(Dead::new(
            format!("Claude Code no longer has the tool `{name}`"),
            "name the tools it has, such as `Edit|Write`",
        ));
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

fn of_pattern(event: &Event, text: &str, matcher: &Matcher) -> Option<Dead> {
    let is_live = match event.subject {
        Subject::Tool => {
            text.contains("mcp")
                || text.contains("__")
                || tools::BUILT_IN
                    .iter()
                    .any(|tool| matcher.matches_tool(tool))
        }
        Subject::OneOf(values) => values.iter().any(|value| matcher.matches(value)),
        _ => true,
    };
    let has_arguments = text
        .split_once(['(', ':', ' '])
        .is_some_and(|(tool, _)| tools::BUILT_IN.contains(&tool));
    let is_broken = matches!(matcher, Matcher::Broken(_));
    let in_if = "name only the tool here, and put a rule such as `Bash(rm *)` or `Edit(*.ts)` in the handler's `if`";
    match matcher {
        _ if event.subject == Subject::Tool && has_arguments && (is_broken || !is_live) => {
            Some(Dead::new(
                "a matcher is tested against the tool's name only, never its arguments",
                in_if,
            ))
        }
        Matcher::Broken(reason) => {
            let mend = if text.contains("*.") {
                in_if
            } else {
                "write `.*` for any text, and escape brackets"
            };
            Some(Dead::new(
                format!("this matcher is no valid regular expression ({reason})"),
                mend,
            ))
        }
        _ if is_live => None,
        // A server's tool can have any name, so only a pattern that no name could match is surely dead.
        _ if event.subject == Subject::Tool => {
            let is_sure = text.contains(['/', '=', '"', ' ']) || text.contains("\\.");
            let dead = Dead::new(
                "as a regular expression, this matcher fits the name of no built-in tool",
                in_if,
            );
            Some(dead.at_most(if is_sure {
                Severity::Error
            } else {
                Severity::Warning
            }))
        }
        _ => Some(Dead::new(
            format!("this matcher fits no value that {} has", event.name),
            "remove the matcher",
        )),
    }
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
                ("Stop *", r#"a"#, ""),
                ("FileChanged .env|.envrc", r#"a"#, ""),
                ("SubagentStop code-reviewer", r#"a"#, ""),
            ],
        );
    }
}
