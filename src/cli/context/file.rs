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
    rows.iter().for_each(print);
}

fn print_rule(
    ApplyingRule {
        decision,
        rule,
        tools,
        file,
    }: &ApplyingRule,
    places: &Places,
) {
    let style = match decision {
        Decision::Deny => BAD,
        Decision::Ask => DOUBT,
        Decision::Allow => GOOD,
    };
    let list = paint(style, format!("{:5}", permissions::list_of(*decision)));
    let source = paint(
        DIM,
        format!("on {}, in {}", tools.join(", "), places.show(file)),
    );
    output::result(output::wrap(
        &format!("{list} {}  {source}", terminal::clean(rule)),
        "  ",
        "        ",
    ));
}

fn print_hook(
    ApplyingHook {
        event,
        tools,
        handler,
        file,
        note,
    }: &ApplyingHook,
    places: &Places,
) {
    let on = (!tools.is_empty()).then(|| format!("on {}", tools.join(", ")));
    let facts: Vec<_> = [on, note.clone(), Some(format!("in {}", places.show(file)))]
        .into_iter()
        .flatten()
        .collect();
    output::result(output::wrap(
        &format!("{event}  {}", paint(DIM, facts.join(", "))),
        "  ",
        "    ",
    ));
    output::result(format!(
        "    {}",
        terminal::excerpt(handler, output::columns() - 4)
    ));
}
