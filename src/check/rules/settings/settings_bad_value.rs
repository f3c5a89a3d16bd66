//! A known setting with a value of the wrong type or outside its choices.

use super::{WHOLE_FILE, could_wake};
use crate::check::rules::prelude::*;
use crate::claude::client::settings;

pub const RULE: Rule = Rule {
    name: "settings-bad-value",
    severity: Severity::Error,
    summary: "A setting has a value that the client refuses, \
              which mostly switches off the whole file.",
    explanation: "\
For most known keys, a value of the wrong type or outside its choices switches
off the whole file, with its hooks and deny rules. A few keys, such as
`effortLevel`, are dropped alone.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"cleanupPeriodDays": "30"}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"cleanupPeriodDays": 30}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in cx.settings_files() {
        for fault in settings::value_faults(file) {
            let effect = if fault.is_fatal {
                WHOLE_FILE
            } else {
                "so Claude Code drops this setting"
            };
            let finding = report.at(file, &fault.span, format!("{}, {effect}", fault.problem));
            match fault.meant {
                Some(meant) => finding
                    .help(format!("write {meant}"))
                    .fix(Fix::replace(&fault.span, meant).waking_if(could_wake(&file.text))),
                None => finding.help("give it such a value, or remove it"),
            };
        }
    }
}
