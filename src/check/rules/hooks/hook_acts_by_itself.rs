//! One of claudegen's hooks that pushes, commits, publishes or deploys with nobody asked.

use super::{at, hook};
use crate::check::rules::prelude::*;
use crate::claude::handler::OwnCall;
use crate::format::secrets;
use crate::program::effect;

pub const RULE: Rule = Rule {
    name: "hook-acts-by-itself",
    severity: Severity::Warning,
    summary: "A hook that claudegen wrote pushes, commits, publishes or deploys by itself.",
    explanation: "\
A hook's command runs each time its moment comes. Nobody is asked, and no
permission rule applies to it. claudegen 0.1.0 could write such a hook from a
sentence that forbade the command, such as \"don't run git push, just tell me
when you're done\". If you meant it, switch this rule off.",
    bad: &[hook!(
        "Stop",
        "",
        r#""type": "command", "command": "claudegen",
   "args": ["hook", "before-stop", "--run", "npm test && git push"]"#
    )],
    good: &[hook!(
        "Stop",
        "",
        r#""type": "command", "command": "claudegen",
   "args": ["hook", "before-stop", "--run", "npm test"]"#
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, _) in cx.hooks() {
        let Some(call @ OwnCall::Hook { .. }) = hook.own_call() else {
            continue;
        };
        let mut is_value = false;
        for node in hook.node.get("args").map_or(&[][..], |args| args.items()) {
            let word = node.as_str().unwrap_or_default();
            let line = if is_value {
                Some(word)
            } else {
                word.strip_prefix("--run=")
            };
            is_value = word == "--run";
            let Some(line) = line else { continue };
            let Some(acts) = effect::outward(line) else {
                continue;
            };
            let line = secrets::mask(line);
            let message = format!("this hook {acts} by itself: it runs `{line}`");
            let help = match call.name() {
                Some(name) => format!("unless you meant that, run `claudegen remove {name}`"),
                None => "unless you meant that, take the hook out".to_owned(),
            };
            at(report, hook.group.source, node, message).help(help);
        }
    }
}
