//! Holding a draft against the setup that it would produce, before anything is written.

use serde::Serialize;

use crate::change::plan::{Content, Preview, Status};
use crate::check::{self, Severity};
use crate::claude::client::settings;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Places, Setup};
use crate::cli::failure::Failure;
use crate::cli::write::WriteArgs;
use crate::format::lines::Position;
use crate::format::secrets;
use crate::jobs::context::Addition;
use crate::jobs::new::Draft;
use crate::jobs::new::blueprints::{Power, Reach};
use crate::jobs::test::trigger::{self, Suite};

#[derive(Debug, Serialize)]
pub struct Review {
    pub warnings: Vec<String>,
    pub tests: Option<Suite>,
    pub cost: Addition,
    /// Whether something different already has its name.
    #[serde(skip)]
    pub clashes: bool,
}

impl Review {
    /// Refuses a draft that the client would ignore, or that would share a secret.
    pub fn of(draft: &Draft, setup: &Setup, force: bool) -> Result<Self, Failure> {
        let (places, kind, name) = (&setup.places, draft.thing.kind, &draft.thing.name);
        let preview = draft.plan.preview(places)?;
        refuse_rejected_settings(&preview, setup)?;
        if !force && !draft.replaced.steps.is_empty() {
            let advice = "--force replaces it, and another name keeps both";
            return Err(Failure::refused(format!(
                "a different {kind} is already called {name}; {advice}"
            )));
        }
        if !force && draft.thing.scope == Scope::Project {
            refuse_secrets(&preview, places)?;
        }
        let after = Setup::discover(places, preview.files());
        let mut warnings = [draft.warnings.clone(), findings(&preview, &after, force)?].concat();
        warnings.extend(
            draft
                .powers
                .iter()
                .map(|power| format!("the blueprint adds {}", shown(power))),
        );
        let is_listed = matches!(kind, Kind::Skill | Kind::Subagent);
        if is_listed {
            warnings.extend(trigger::rivals_of(&after, kind, name));
        }
        let tests = is_listed
            .then(|| trigger::suite_of(&after, kind, name))
            .flatten();
        let clashes = !force
            && preview
                .changes
                .first()
                .is_some_and(|change| change.status() == Status::Conflict);
        Ok(Self {
            warnings,
            tests,
            cost: Addition::between(setup, &after),
            clashes,
        })
    }
}

/// Under `--yes` nobody reads the diff, and a blueprint may have come with a clone.
pub fn refuse_unseen_powers(
    draft: &Draft,
    is_named: bool,
    write: WriteArgs,
) -> Result<(), Failure> {
    let unseen = draft
        .powers
        .iter()
        .filter(|power| power.reach == Reach::Grants || !is_named);
    let listed: Vec<_> = unseen.map(shown).collect();
    if listed.is_empty() || !write.yes || write.dry_run || write.force {
        return Ok(());
    }
    let grants = draft
        .powers
        .iter()
        .any(|power| power.reach == Reach::Grants);
    let flag = if grants {
        "--force".to_owned()
    } else {
        format!("--blueprint {}", draft.blueprint)
    };
    Err(Failure::refused(format!(
        "the blueprint {} would add what you didn't ask for:\n{}\nNothing was written. If you want that, pass {flag}.",
        draft.blueprint,
        listed.join("\n")
    )))
}

fn shown(power: &Power) -> String {
    secrets::mask(&power.text)
}

fn refuse_rejected_settings(preview: &Preview, setup: &Setup) -> Result<(), Failure> {
    let mut edited = setup.settings().iter().filter(|file| {
        preview
            .changes
            .iter()
            .any(|change| change.path == file.path)
    });
    let Some((file, fault)) = edited.find_map(|file| Some((file, settings::rejection(file)?)))
    else {
        return Ok(());
    };
    Err(Failure::refused(format!(
        "Claude Code ignores all of {}, and would ignore this too: {}: {}\nMend that first; `claudegen check` shows how.",
        setup.places.show(&file.path),
        Position::of(&file.text, fault.span.start),
        fault.problem
    )))
}

fn refuse_secrets(preview: &Preview, places: &Places) -> Result<(), Failure> {
    let count = |content: &Option<Content>| {
        content
            .as_ref()
            .and_then(|content| str::from_utf8(&content.bytes.0).ok())
            .map_or(0, |text| secrets::find(text).len())
    };
    let Some(change) = preview
        .effective()
        .find(|change| count(&change.after) > count(&change.before))
    else {
        return Ok(());
    };
    let file = places.show(&change.path);
    Err(Failure::refused(format!(
        "the text seems to hold a secret, and {file} is shared; take it out, or pass --force if it is none"
    )))
}

/// What `check` would say of the result: errors refuse it, and the rest are returned as warnings.
fn findings(preview: &Preview, after: &Setup, force: bool) -> Result<Vec<String>, Failure> {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    // Rivals are looked for separately, since `check` may report a pair on the other file.
    for finding in check::planned(after, preview, &["rival-descriptions"]) {
        let mend = finding
            .help
            .map(|help| format!("\n{help}"))
            .unwrap_or_default();
        let text = format!(
            "{}: {}{mend}",
            after.places.show(&finding.path),
            finding.message
        );
        match finding.severity {
            Severity::Error if !force && !is_about_something_missing(finding.rule) => {
                errors.push(text)
            }
            Severity::Error | Severity::Warning => warnings.push(text),
            Severity::Hint => {}
        }
    }
    if errors.is_empty() {
        return Ok(warnings);
    }
    Err(Failure::refused(format!(
        "Claude Code would not obey this, so nothing was written\n{}",
        errors.join("\n")
    )))
}

/// What a file refers to may simply be the next thing that its owner writes.
fn is_about_something_missing(rule: &str) -> bool {
    rule.contains("missing") || rule == "mcp-cannot-start"
}
