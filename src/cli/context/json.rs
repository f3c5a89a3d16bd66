//! The JSON of `context`.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::claude::client::permissions;
use crate::claude::project::Places;
use crate::jobs::context::{Applicable, ApplyingHook, ApplyingRule, Item, Load, Report};

pub fn overview(report: &Report, budget: Option<usize>, places: &Places) -> Value {
    let totals: IndexMap<_, _> = Load::ALL
        .into_iter()
        .map(|load| (load, report.tokens(load)))
        .collect();
    json!({
        "estimated": true,
        "tokens": report.tokens(Load::Always),
        "budget": budget,
        "totals": totals,
        "items": items(&report.items, places),
        "listings": report.listings,
    })
}

pub fn file(
    path: &Path,
    found: &Applicable,
    tokens: usize,
    budget: Option<usize>,
    places: &Places,
) -> Value {
    let rule = |rule: &ApplyingRule| {
        json!({
            "list": permissions::list_of(rule.decision),
            "rule": rule.rule,
            "tools": rule.tools,
            "file": places.show(&rule.file),
        })
    };
    let hook = |hook: &ApplyingHook| {
        json!({
            "event": hook.event,
            "tools": hook.tools,
            "handler": hook.handler,
            "file": places.show(&hook.file),
            "note": hook.note,
        })
    };
    json!({
        "path": places.show(path),
        "estimated": true,
        "tokens": tokens,
        "budget": budget,
        "memory": items(&found.memory, places),
        "skills": items(&found.skills, places),
        "permissions": found.permissions.iter().map(rule).collect::<Value>(),
        "hooks": found.hooks.iter().map(hook).collect::<Value>(),
    })
}

fn items(items: &[Item], places: &Places) -> Value {
    let item = |item: &Item| {
        json!({
            "file": places.show(&item.path),
            "kind": item.part,
            "name": item.name,
            "scope": item.scope,
            "load": item.load,
            "tokens": item.tokens,
            "after_compaction": item.after_compaction(),
            "note": item.note,
        })
    };
    items.iter().map(item).collect()
}
