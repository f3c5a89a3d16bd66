//! What applies to one file, as text.

use std::path::Path;

use super::bars;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions;
use crate::claude::project::Places;
use crate::cli::output::{self, BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::format::terminal;
use crate::jobs::context::{Applicable, ApplyingHook, ApplyingRule, Item, Load, tokens};

pub fn print(path: &Path, found: &Applicable, places: &Places) {
    let size = tokens::show(found.tokens_brought_in());
    output::result(paint(
        BOLD,
        format!(
            "{} brings in about {size} tokens (an estimate).",
            places.show(path)
        ),
    ));
    let most = bars::most(found.memory.iter().chain(&found.skills));
    let print_item = |item: &&Item| bars::item(item, most, places);
    let (always, with_it): (Vec<_>, Vec<_>) = found
        .memory
        .iter()
        .partition(|item| item.load == Load::Always);
    section("Memory and rules that always load", &always, print_item);
    section("Memory and rules that load with it", &with_it, print_item);
    section("Skills that it makes visible", &found.skills, |item| {
        bars::item(item, most, places)
    });
    section("Permission rules", &found.permissions, |rule| {
        print_rule(rule, places)
    });
    section("Hooks", &found.hooks, |hook| print_hook(hook, places));
}

fn section<T>(title: &str, rows: &[T], print: impl Fn(&T)) {
    bars::heading(title);
    if rows.is_empty() {
        output::result(paint(DIM, "  none"));
    }
    for row in rows {
        print(row);
    }
}

fn print_rule(rule: &ApplyingRule, places: &Places) {
    let style = match rule.decision {
        Decision::Deny => BAD,
        Decision::Ask => DOUBT,
        Decision::Allow => GOOD,
    };
    let list = paint(style, format!("{:5}", permissions::list_of(rule.decision)));
    let file = places.show(&rule.file);
    let source = paint(DIM, format!("on {}, in {file}", rule.tools.join(", ")));
    let line = format!("{list} {}  {source}", terminal::clean(&rule.rule));
    output::result(output::wrap(&line, "  ", "        "));
}

fn print_hook(hook: &ApplyingHook, places: &Places) {
    let mut facts = Vec::new();
    if !hook.tools.is_empty() {
        facts.push(format!("on {}", hook.tools.join(", ")));
    }
    facts.extend(hook.note.clone());
    facts.push(format!("in {}", places.show(&hook.file)));
    let line = format!("{}  {}", hook.event, paint(DIM, facts.join(", ")));
    output::result(output::wrap(&line, "  ", "    "));
    let handler = terminal::excerpt(&hook.handler, output::columns() - 4);
    output::result(format!("    {handler}"));
}
