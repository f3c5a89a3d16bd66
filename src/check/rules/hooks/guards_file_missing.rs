//! A handler whose guards file is gone.

use super::guards_handler_missing::{self, SETTINGS};
use crate::check::rules::prelude::*;
use crate::claude::facts::Scope;
use crate::runtime::guard::file::Inventory;

pub const RULE: Rule = Rule {
    name: "guards-file-missing",
    severity: Severity::Error,
    summary: "Settings start claudegen for a guards file that isn't there.",
    explanation: "\
No guard of that file holds, and you are told so in each session. The usual
cause is a `.claude/guards.yaml` that was never committed. In local settings
this is a warning, since they outlast a switch to a branch without guards.",
    bad: &[SETTINGS],
    good: guards_handler_missing::RULE.good,
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let inventory = Inventory::of(cx.setup);
    for store in &inventory.stores {
        if !inventory.is_missing(store) {
            continue;
        }
        let message = format!(
            "it starts claudegen for {}, which is missing, so none of its guards holds",
            cx.show(&store.path)
        );
        let finding = report.file(&store.settings_path(), message);
        finding.help("restore the file, or take out the handlers that run `claudegen guard`");
        finding.about_unwritten();
        if store.scope == Scope::Local {
            finding.severity(Severity::Warning);
        }
    }
}
