//! A plugin calls one of its own parts by a name that it has only outside a plugin.

use crate::check::rules::bodies::calls;
use crate::check::rules::hooks::{at, in_code};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Matcher};
use crate::claude::client::listing::Entry;
use crate::claude::client::permissions;
use crate::claude::facts::{self, Event, Kind, Starter, names};
use crate::claude::project::{Layout, Site};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "plugin-prefix-missing",
    severity: Severity::Warning,
    summary: "A plugin names its own skill, subagent or server without the plugin's name.",
    explanation: "\
In a plugin, the subagent `auditor` is `PLUGIN:auditor`, and so it is with
skills. The bare name is not found by `subagent_type` or the Skill tool, matches
no hook or rule, and makes a forked skill run in the general-purpose subagent.",
    bad: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file(
            "agents/auditor.md",
            "---\nname: auditor\ndescription: Audits.\n---\nAudit.\n",
        ),
        file(
            "skills/licences/SKILL.md",
            "---\ndescription: Lists licences.\ncontext: fork\nagent: auditor\n---\nList them.\n",
        ),
    ],
    good: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file(
            "agents/auditor.md",
            "---\nname: auditor\ndescription: Audits.\n---\nAudit.\n",
        ),
        file(
            "skills/licences/SKILL.md",
            "---\ndescription: Lists licences.\ncontext: fork\nagent: kit:auditor\n---\n\
             List them.\n",
        ),
    ],
    check,
};

/// The plugin's own entry that a bare name is meant for, and doesn't reach.
pub fn own_entry<'e, 'a>(
    entries: &'e [Entry<'a>],
    site: &Site,
    name: &str,
) -> Option<&'e Entry<'a>> {
    let is_reached = |entry: &Entry| entry.name == name || entry.alias.as_deref() == Some(name);
    if site.layout != Layout::Plugin
        || names::BUILT_IN_AGENTS
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
        || names::BUILT_IN_COMMANDS.contains(&name)
        || entries.iter().any(is_reached)
    {
        return None;
    }
    entries
        .iter()
        .find(|entry| entry.loads() && entry.document.site == *site && entry.short_name() == name)
}

fn full_name<'c>(cx: &'c Context, site: &Site, kind: Kind, name: &str) -> Option<&'c str> {
    let entries = match kind {
        Kind::Subagent => &cx.listing().agents,
        _ => &cx.listing().skills,
    };
    Some(&own_entry(entries, site, name)?.name)
}

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        if !subject.is_in_plugin() {
            continue;
        }
        let mut uses = in_frontmatter(subject).into_iter().chain(in_body(subject));
        let bare = uses.find_map(|it| Some((full_name(cx, &subject.site, it.kind, &it.name)?, it)));
        if let Some((full, bare)) = bare {
            let message = format!("in a plugin this is called `{full}`, so {}", bare.effect);
            report
                .at(subject, &bare.span, message)
                .help(format!("write `{full}`"));
        }
    }
    let sources = cx
        .hook_sources()
        .filter(|it| it.site().layout == Layout::Plugin);
    check_server_names(cx, report);
    for group in sources.flat_map(hooks::Source::groups) {
        check_matcher(cx, report, group);
        for hook in group.hooks() {
            check_condition(cx, report, hook);
        }
    }
}

/// Reports a hook's code that names a tool of the plugin's own server as a project's would be.
fn check_server_names(cx: &Context, report: &mut Report) {
    for (file, server) in cx
        .servers()
        .filter(|(it, _)| it.site.layout == Layout::Plugin)
    {
        let bare = format!("mcp__{}__", server.key);
        let own = cx
            .programs()
            .filter(|(it, ..)| *it.group.source.site() == file.site);
        for (hook, _, program) in own {
            for code in program
                .codes()
                .filter(|it| it.mentions(&bare) && !it.mentions("plugin_"))
            {
                let full = format!("mcp__plugin_PLUGIN_{}__…", server.key);
                let message =
                    format!("in a plugin this is called `{full}`, so no tool has this name");
                in_code(cx, report, hook, code, &code.span_of(&bare), message)
                    .help(format!("write `{full}`"));
            }
        }
    }
}

/// A place that names a skill or subagent.
struct Use {
    kind: Kind,
    name: String,
    span: Span,
    /// What happens if the name is wrong.
    effect: &'static str,
}

fn in_body(subject: Subject) -> Vec<Use> {
    let to_use = |call: calls::Spelt| Use {
        kind: call.kind,
        name: call.name.to_owned(),
        span: subject.in_body(call.span),
        effect: "the call fails",
    };
    calls::spelt_out(subject.body())
        .into_iter()
        .map(to_use)
        .collect()
}

fn in_frontmatter(subject: Subject) -> Vec<Use> {
    let mut found = Vec::new();
    if subject.is_forked()
        && let Some((field, name)) = subject
            .field("agent")
            .zip(subject.frontmatter.text("agent"))
    {
        found.push(Use {
            kind: Kind::Subagent,
            name,
            span: field.node.span.clone(),
            effect: "the fork runs in the general-purpose subagent, with every tool",
        });
    }
    for key in [
        "allowed-tools",
        "disallowed-tools",
        "tools",
        "disallowedTools",
    ] {
        let Some((field, rules)) = subject.list(key) else {
            continue;
        };
        for (kind, name) in rules.iter().flat_map(|rule| names_in(rule)) {
            found.push(Use {
                kind,
                name: name.to_owned(),
                span: subject.span_of(field, name),
                effect: "this rule doesn't match it",
            });
        }
    }
    found
}

/// The names in a rule such as `Skill(a *)` or `Agent(a, b)`.
fn names_in(rule: &str) -> Vec<(Kind, &str)> {
    let Ok(rule) = permissions::Rule::parse(rule) else {
        return Vec::new();
    };
    let Some((starter, names)) = Starter::find(rule.tool).zip(rule.specifier) else {
        return Vec::new();
    };
    let names = names
        .split(',')
        .filter_map(|it| it.split_whitespace().next());
    names.map(|name| (starter.kind, name)).collect()
}

fn check_matcher(cx: &Context, report: &mut Report, group: hooks::Group) {
    let kind = match group.known_event() {
        Some(Event::UserPromptExpansion) => Kind::Skill,
        Some(event) if event.subject() == facts::Subject::Agent => Kind::Subagent,
        _ => return,
    };
    let text = group.matcher_text();
    let matcher = group.matcher();
    let listed = match &matcher {
        Matcher::Names(names) => names.clone(),
        _ => text.trim_matches(['^', '$', '(', ')']).split('|').collect(),
    };
    let mut meant = listed
        .iter()
        .filter_map(|name| full_name(cx, group.source.site(), kind, name));
    if let Some(full) = meant.find(|full| !matcher.matches(full))
        && let Some(node) = group.node.get("matcher")
    {
        let message = format!("in a plugin this is called `{full}`, so the matcher misses it");
        at(report, group.source, node, message).help(format!("write `^{full}$`"));
    }
}

fn check_condition(cx: &Context, report: &mut Report, hook: hooks::Hook) {
    let Some((node, text)) = hook.node.get("if").zip(hook.condition()) else {
        return;
    };
    let site = hook.group.source.site();
    let mut names = names_in(text).into_iter();
    let of_server = || {
        let mut own = cx.servers().filter(|(file, _)| file.site == *site);
        let (_, server) = own.find(|(_, it)| text.starts_with(&format!("mcp__{}__", it.key)))?;
        Some(format!("mcp__plugin_PLUGIN_{}__…", server.key))
    };
    let of_part = names.find_map(|(kind, name)| Some(full_name(cx, site, kind, name)?.to_owned()));
    if let Some(full) = of_part.or_else(of_server) {
        let message = format!("in a plugin this is called `{full}`, so this hook never runs");
        at(report, hook.group.source, node, message).help(format!("write `{full}`"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn the_prefix_is_needed_wherever_a_name_is_used() {
        let hooks = |matcher: &str| {
            format!(r#"{{"hooks": {{"SubagentStop": [{{"matcher": "{matcher}", "hooks": []}}]}}}}"#)
        };
        for (path, text, words) in [
            (
                "commands/a.md",
                "Use `subagent_type: \"auditor\"`.",
                "`kit:auditor`",
            ),
            ("commands/a.md", "Use `subagent_type: \"kit:auditor\"`.", ""),
            ("commands/a.md", "Ask the auditor subagent.", ""),
            ("commands/a.md", "Call Skill(skill=\"scan\").", "`kit:scan`"),
            (
                "commands/a.md",
                "---\nallowed-tools: Skill(scan)\n---\nGo.",
                "rule",
            ),
            ("hooks/hooks.json", &hooks("auditor"), "misses it"),
            ("hooks/hooks.json", &hooks("auditor$"), ""),
        ] {
            let files = [
                (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
                (
                    "agents/auditor.md",
                    "---\nname: auditor\ndescription: a\n---\nb",
                ),
                ("skills/scan/SKILL.md", "---\ndescription: a\n---\nb"),
                (path, text),
            ];
            assert_finding(&RULE, &files, words);
        }
    }
}
