//! A guards file that nothing starts claudegen for.

use crate::change::plan::Edit;
use crate::check::rule::ExampleFile;
use crate::check::rules::prelude::*;
use crate::runtime::guard::file::Inventory;

pub const RULE: Rule = Rule {
    name: "guards-handler-missing",
    severity: Severity::Error,
    summary: "A guards file lacks a handler in its settings, or the handler is too narrow.",
    explanation: "\
Claude Code doesn't read a guards file. The settings beside it must start
`claudegen guard --from-files` before each call, and after each shell call. A
guard that is strict, or that bans a further tool, changes the first handler.",
    bad: &[GUARDS],
    good: &[GUARDS, SETTINGS],
    check,
};

const GUARDS: ExampleFile = file(
    ".claude/guards.yaml",
    "version: 1\nguards:\n  locks:\n    no-edit: \"*.lock\"\n",
);

pub(super) const SETTINGS: ExampleFile = file(
    ".claude/settings.json",
    r#"{"hooks": {
  "PreToolUse": [{"hooks": [
    {"type": "command", "command": "claudegen", "args": ["guard", "--from-files"]}]}],
  "PostToolUse": [{"hooks": [
    {"type": "command", "command": "claudegen", "args": ["guard", "--from-files"]}]}],
  "PostToolUseFailure": [{"hooks": [
    {"type": "command", "command": "claudegen", "args": ["guard", "--from-files"]}]}]
}}"#,
);

fn check(cx: &Context, report: &mut Report) {
    let inventory = Inventory::of(cx.setup);
    for store in inventory.stores.iter().filter(|store| store.is_in_use()) {
        let settings = inventory.settings(store);
        if settings.as_ref().is_some_and(|file| file.root.is_err()) {
            continue;
        }
        let mend = inventory.handlers(store).compare(settings.as_ref());
        let Some(group) = mend.missing.first() else {
            continue;
        };
        let path = store.settings_path();
        let shown = cx.show(&path);
        let message = if inventory.has_handler(store) {
            format!(
                "{shown} lacks the {} handler that these guards need, so they hold only in part",
                group.event
            )
        } else {
            format!("{shown} has no handler for these guards, so none of them holds")
        };
        let finding = report.file(&store.path, message);
        finding.help("run `claudegen check --unsafe-fixes`");
        let edits = mend.edits().into_iter().map(Edit::Json).collect();
        finding.fix(Fix::edits(&path, edits).waking());
    }
}
