//! A key that stands twice in one JSON object.

use rustc_hash::FxHashMap;

use crate::check::rules::prelude::*;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "repeated-key",
    severity: Severity::Error,
    summary: "A key stands twice in one JSON object, and the first is lost.",
    explanation: "\
Of a repeated key the client keeps only the last value. A second `hooks` or
`deny`, often left by a merge, silently replaces the first.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {
  "deny": ["Read(./.env)"],
  "deny": ["Bash(git push *)"]
}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)", "Bash(git push *)"]}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in cx.hook_files().chain(cx.server_files()) {
        let mut pending: Vec<&Node> = file.root.iter().collect();
        while let Some(node) = pending.pop() {
            let mut later = FxHashMap::default();
            for member in node.members().iter().rev() {
                let last: &Node = later.entry(&member.key).or_insert(&member.node);
                // People repeat a key such as "//" on purpose, to write comments.
                if last.span == member.node.span || !member.key.starts_with(char::is_alphanumeric) {
                    continue;
                }
                let message = format!(
                    "`{}` is repeated below, and the last replaces this one",
                    member.key
                );
                let is_harmless =
                    last.to_json() == member.node.to_json() || member.key == "comment";
                report
                    .at(file, &member.key_span, message)
                    .severity(if is_harmless {
                        Severity::Hint
                    } else {
                        Severity::Error
                    })
                    .help("merge the two into one");
            }
            pending.extend(
                node.items()
                    .iter()
                    .chain(node.read_members().map(|member| &member.node)),
            );
        }
    }
}
