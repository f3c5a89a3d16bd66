//! Editing a skill, command, subagent, rule or output style.

use super::home::Home;
use super::work::{Work, value_of};
use super::{EditError, convert, fields, references};
use crate::claude::client::listing::Listing;
use crate::claude::facts::{self, Kind};
use crate::claude::project::Document;
use crate::format::frontmatter::Frontmatter;
use crate::format::{inert, lines};
use crate::jobs::new::fields::{ARGUMENT_HINT, DESCRIPTION, NAME, WHEN_TO_USE};
use crate::jobs::new::{Flag, GenerateError, Opt, trigger_sentence};
use crate::jobs::test::trigger::Subject;
use crate::trigger::cases::Case;

pub fn edit(work: &mut Work<'_>, document: &Document) -> Result<(), EditError> {
    let changes = work.changes;
    let file = work.open(&work.setup.files, &document.path)?;
    let mut text = changes.text.as_deref().unwrap_or(file.text()).to_owned();
    for flag in &changes.unset {
        text = unset(&text, flag, work.old.kind)?;
    }
    if work.changes_kind() {
        text = convert::translate(work, &text)?;
    }
    if let Some(body) = &changes.body {
        text = with_body(&text, body, work.new.kind);
    }
    let is_named = Frontmatter::parse(&text).fields.get(NAME.key).is_some();
    let needs_name = work.changes_kind() && work.new.kind == Kind::Subagent;
    if needs_name || (is_named && work.is_renamed()) {
        text = fields::set(&text, NAME.key, &work.new.name.as_str().into())?;
    }
    let (text, cases) = with_flags(work, text)?;
    work.rewrite(&document.path, &file, &text);

    let listing = Listing::of(work.setup);
    let entry = listing
        .entries()
        .find(|it| it.document.path == document.path);
    let subject = entry.map(|entry| Subject::of(work.setup, entry));
    if let Some(subject) = &subject
        && !cases.is_empty()
    {
        let added = subject.add(work.setup, &cases)?;
        work.plan.steps.extend(added.steps);
    }
    let from = Home::of(work, document, subject.map(|it| it.file));
    let to = from.moved(work, document)?;
    references::follow(work, Some((&from, &to)))?;
    from.carry(&to, work)
}

fn unset(text: &str, flag: &str, kind: Kind) -> Result<String, EditError> {
    let known = facts::fields::of(kind).iter().find(|it| it.flag() == flag);
    let key = known.map_or(flag, |field| field.key);
    if Frontmatter::parse(text).fields.get(key).is_none() {
        let what = flag.to_owned();
        return Err(EditError::NotSet { what });
    }
    fields::remove(text, key)
}

fn with_body(text: &str, body: &str, kind: Kind) -> String {
    let body = lines::tidy(body);
    let body = match kind {
        Kind::Skill => inert::for_skill(
            &body,
            Frontmatter::parse(text)
                .fields
                .get(ARGUMENT_HINT.key)
                .is_some(),
        ),
        Kind::Rule => inert::for_memory(&body),
        _ => body,
    };
    let old = &text[Frontmatter::parse(text).body_start..];
    let head = &text[..text.len() - old.trim_start_matches(['\r', '\n']).len()];
    let is_open = head.ends_with("---");
    let gap = if is_open { "\n" } else { "" };
    head.to_owned() + &format!("{gap}{body}\n").replace('\n', lines::ending(text))
}

/// The text with the flags' fields and triggers in it, and the cases that they add to its tests.
fn with_flags(work: &Work<'_>, mut text: String) -> Result<(String, Vec<Case>), EditError> {
    let mut cases = Vec::new();
    let mut shown = &[][..];
    for (flag, typed) in &work.changes.flags {
        match Flag::named(work.new.kind, flag) {
            Some(Flag::Field(field)) => {
                let old = Frontmatter::parse(&text);
                let held = old.fields.get(field.key).map(|it| it.to_json());
                text = fields::set(&text, field.key, &value_of(field, typed, held)?)?;
            }
            Some(Flag::Option(option @ (Opt::Trigger | Opt::TestOnly | Opt::NotTrigger))) => {
                if typed.iter().any(|prompt| prompt.trim().is_empty()) {
                    return Err(GenerateError::EmptyPrompt.into());
                }
                cases.extend(typed.iter().map(|prompt| Case {
                    query: prompt.clone(),
                    should_trigger: option != Opt::NotTrigger,
                }));
                if option == Opt::Trigger {
                    shown = typed;
                }
            }
            _ => return Err(work.idle(flag)),
        }
    }
    if let Some(sentence) = trigger_sentence(shown) {
        let field = match work.new.kind {
            Kind::Skill => WHEN_TO_USE,
            _ => DESCRIPTION,
        };
        text = fields::extend(&text, field.key, &sentence)?;
    }
    Ok((text, cases))
}
