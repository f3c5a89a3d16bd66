//! Checking a draft against the setup it would produce, before anything is written.

use crate::check::{self, Severity};
use crate::cli::failure::Failure;
use crate::client::settings;
use crate::generate::Draft;
use crate::plan::{Change, Content};
use crate::project::Setup;
use crate::spec::Scope;
use crate::text::lines::Position;
use crate::text::secrets;

/// Refuses a draft that the client would ignore or that would share a secret, and adds lesser findings to its warnings.
pub fn before_writing(draft: &mut Draft, setup: &Setup, force: bool) -> Result<(), Failure> {
    if !draft.replaced.steps.is_empty() && !force {
        let (kind, name) = (draft.thing.kind, &draft.thing.name);
        return Err(Failure::refused(format!(
            "a different {kind} is already called {name}; --force replaces it, and another name keeps both"
        )));
    }
    let places = &setup.places;
    let preview = draft.plan.preview(places)?;
    for file in setup.settings().iter().filter(|file| preview.changes.iter().any(|change| change.path == file.path)) {
        if let Some(fault) = settings::rejection(file) {
            let (name, position) = (places.show(&file.path), Position::of(&file.text, fault.span.start));
            return Err(Failure::refused(format!(
                "Claude Code ignores all of {name}, and would ignore this too: {position}: {}\nMend that first; `claudegen check` shows how.",
                fault.problem
            )));
        }
    }
    if let Some(change) =
        preview.effective().find(|change| draft.thing.scope == Scope::Project && !force && gains_a_secret(change))
    {
        return Err(Failure::refused(format!(
            "the text seems to hold a secret, and {} is shared; take it out, or pass --force if it is none",
            places.show(&change.path)
        )));
    }
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for finding in check::planned(places, &preview) {
        let text = [Some(format!("{}: {}", places.show(&finding.path), finding.message)), finding.help]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n");
        match finding.severity {
            Severity::Error if !force && !is_about_something_missing(finding.rule) => errors.push(text),
            Severity::Error | Severity::Warning => warnings.push(text),
            Severity::Hint => {}
        }
    }
    draft.warnings.extend(warnings);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Failure::refused(format!("Claude Code would not obey this, so nothing was written\n{}", errors.join("\n"))))
    }
}

/// What a file refers to may simply be the next thing that its owner writes.
fn is_about_something_missing(rule: &str) -> bool {
    rule.contains("missing") || rule == "mcp-cannot-start"
}

fn gains_a_secret(change: &Change) -> bool {
    let count = |content: &Option<Content>| {
        content
            .as_ref()
            .and_then(|content| str::from_utf8(&content.bytes.0).ok())
            .map_or(0, |text| secrets::find(text).len())
    };
    count(&change.after) > count(&change.before)
}
