//! A value of the right type that can have no effect.

use crate::check::rules::prelude::*;
use crate::claude::facts::names;
use crate::format::tree::Node;
use crate::format::{Span, spelling};

pub const RULE: Rule = Rule {
    name: "settings-dead-value",
    severity: Severity::Warning,
    summary: "A setting has a value of the right type that can have no effect.",
    explanation: "\
The client accepts the file, but this value can't do its job: a plugin without
its marketplace, a relative path where only absolute ones match, or a model that
doesn't exist.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"enabledPlugins": {"formatter": true}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"enabledPlugins": {"formatter@team-tools": true}}"#,
    )],
    check,
};

struct Case {
    key: &'static [&'static str],
    /// Tested on a string, on each string of a list, and on each key of an object.
    is_dead: fn(&str) -> bool,
    effect: &'static str,
    mend: &'static str,
}

const CASES: &[Case] = &[
    Case {
        key: &["enabledPlugins"],
        is_dead: |name| !name.contains('@'),
        effect: "names no marketplace, so it switches no plugin",
        mend: "write it as `plugin@marketplace`",
    },
    Case {
        key: &["claudeMdExcludes"],
        is_dead: |pattern| !is_absolute(pattern) && !pattern.starts_with(['*', '{']),
        effect: "is matched against absolute paths, so it excludes nothing",
        mend: "start it with `**/`",
    },
    Case {
        key: &["autoMemoryDirectory"],
        is_dead: |path| !is_absolute(path),
        effect: "is relative, so Claude Code keeps its default folder",
        mend: "give an absolute path, or one that starts with `~/`",
    },
    Case {
        key: &["plansDirectory"],
        is_dead: |path| path.starts_with("../"),
        effect: "lies outside the project, so Claude Code keeps its default folder",
        mend: "give a path inside the project",
    },
    Case {
        key: &["sandbox", "excludedCommands"],
        is_dead: |command| !command.contains([' ', '*']),
        effect: "covers only that command without any argument",
        mend: "add ` *` after it",
    },
    Case {
        key: &["sandbox", "network", "allowedDomains"],
        is_dead: |domain| domain.contains("://"),
        effect: "is an address and no domain, so it allows nothing",
        mend: "keep only the host",
    },
    Case {
        key: &["permissions", "additionalDirectories"],
        is_dead: |path| path.contains('*'),
        effect: "is taken as a folder's name and not as a pattern, so it adds nothing",
        mend: "name the folder itself",
    },
    Case {
        key: &["model"],
        // A gateway may give its models any name, so only a slip or a display name counts.
        is_dead: |model| {
            let is_slip = spelling::nearest(model, names::MODEL_ALIASES.iter().copied()).is_some();
            !names::is_model(&model.to_lowercase()) && (is_slip || model.contains(' '))
        },
        effect: "is neither an alias nor a model id, so requests fail",
        mend: "use an alias such as `sonnet`, or a full model id",
    },
];

fn check(cx: &Context, report: &mut Report) {
    for file in cx.settings_files() {
        for case in CASES {
            let Some(node) = file.at(case.key) else {
                continue;
            };
            for (text, span) in texts(node) {
                if !text.is_empty() && (case.is_dead)(text) {
                    let message = format!("`{text}` in `{}` {}", case.key.join("."), case.effect);
                    report.at(file, span, message).help(case.mend);
                }
            }
        }
    }
}

/// A string, the strings of a list, or the keys of an object.
fn texts(node: &Node) -> impl Iterator<Item = (&str, &Span)> {
    let values = node.items().iter().chain([node]);
    let strings = values.filter_map(|it| Some((it.as_str()?, &it.span)));
    let keys = node.members().iter().map(|it| (&*it.key, &it.key_span));
    strings.chain(keys)
}

/// On any system, since settings travel between them.
fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~', '\\']) || path.as_bytes().get(1) == Some(&b':')
}
