//! A guards file, or a guard in one, that can't be read.

use crate::check::rules::prelude::*;
use crate::runtime::guard::file::{Inventory, Problem};

pub const RULE: Rule = Rule {
    name: "guards-file-broken",
    severity: Severity::Error,
    summary: "A guards file has a syntax error, an unknown key or a value that can't be used.",
    explanation: "\
What can't be read is not enforced. The other guards in the file still hold,
and you are told on each call until it is mended. `claudegen guard --help`
lists the keys.",
    bad: &[file(
        ".claude/guards.yaml",
        "version: 1\nguards:\n  locks:\n    no-edit: *.lock\n",
    )],
    good: super::guards_handler_missing::RULE.good,
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let inventory = Inventory::of(cx.setup);
    for file in inventory.stores.iter().flat_map(|store| &store.file) {
        let source = Source {
            path: &file.path,
            text: &file.text,
        };
        for fault in &file.faults {
            let help = match fault.problem {
                Problem::Syntax(_) => "check the indentation, and quote a value such as \"*.lock\"",
                _ => "`claudegen guard --help` lists the keys and what each takes",
            };
            report.at(source, &fault.span, fault.to_string()).help(help);
        }
    }
}
