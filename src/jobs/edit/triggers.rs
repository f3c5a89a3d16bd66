//! Adding, relabelling and taking out the prompts of a skill or subagent.

use super::work::Work;
use super::{EditError, fields};
use crate::claude::facts::Kind;
use crate::format::frontmatter::Frontmatter;
use crate::format::json::{self, JsonEdit};
use crate::format::lines;
use crate::jobs::new::fields::{DESCRIPTION, WHEN_TO_USE};
use crate::jobs::new::{GenerateError, Opt, shown_triggers, trigger_sentence};
use crate::jobs::test::trigger::Subject;
use crate::trigger::cases::{self, Case};

const OPTIONS: [Opt; 3] = [Opt::Trigger, Opt::TestOnly, Opt::NotTrigger];

/// What the flags say of prompts.
#[derive(Default)]
pub struct Triggers {
    added: Vec<Case>,
    /// Those of the added that Claude is shown.
    shown: Vec<String>,
    removed: Vec<String>,
}

/// The prompt of `--unset trigger=PROMPT`.
pub fn unset_prompt(what: &str) -> Option<&str> {
    let (flag, prompt) = what.split_once('=')?;
    is_flag(flag).then_some(prompt)
}

pub fn is_flag(flag: &str) -> bool {
    OPTIONS.iter().any(|option| option.row().key == flag)
}

impl Triggers {
    pub fn of(work: &Work<'_>) -> Result<Self, EditError> {
        let mut triggers = Self::default();
        let removed = work.changes.unset.iter().filter_map(|it| unset_prompt(it));
        triggers.removed.extend(removed.map(str::to_owned));
        for option in OPTIONS {
            for prompt in work
                .changes
                .flags
                .get(option.row().key)
                .into_iter()
                .flatten()
            {
                if prompt.trim().is_empty() {
                    return Err(GenerateError::EmptyPrompt.into());
                }
                triggers.added.push(Case {
                    query: prompt.clone(),
                    should_trigger: option != Opt::NotTrigger,
                });
                if option == Opt::Trigger {
                    triggers.shown.push(lines::flatten(prompt));
                }
            }
        }
        Ok(triggers)
    }

    /// Whether Claude is no longer to be shown the prompt.
    fn withdraws(&self, prompt: &str) -> bool {
        let refused = self.added.iter().filter(|case| !case.should_trigger);
        let mut gone = refused.map(|case| &case.query).chain(&self.removed);
        gone.any(|it| lines::flatten(it) == prompt)
    }

    /// The file's text with one sentence that quotes the prompts to show.
    pub fn show(&self, text: &str, kind: Kind) -> Result<String, EditError> {
        let key = match kind {
            Kind::Skill => WHEN_TO_USE.key,
            _ => DESCRIPTION.key,
        };
        let field = Frontmatter::parse(text).text(key).unwrap_or_default();
        let held = shown_triggers(&field);
        let mut prompts = held.clone();
        prompts.retain(|prompt| !self.withdraws(prompt));
        for prompt in &self.shown {
            if !field.contains(&format!("\"{prompt}\"")) {
                prompts.push(prompt.clone());
            }
        }
        if prompts == held {
            return Ok(text.to_owned());
        }
        let sentence = trigger_sentence(&prompts).unwrap_or_default();
        let Some(old) = trigger_sentence(&held) else {
            return fields::extend(text, key, &sentence);
        };
        match field.replacen(&old, &sentence, 1).trim() {
            "" => fields::remove(text, key),
            field => fields::set(text, key, &field.into()),
        }
    }

    /// Changes its tests. A prompt that is given the opposite label loses the old one.
    pub fn test(&self, work: &mut Work<'_>, subject: &Subject<'_>) -> Result<(), EditError> {
        if self.added.is_empty() && self.removed.is_empty() {
            return Ok(());
        }
        let file = work.open(&work.setup.files, &subject.file)?;
        // This reports a file that can't be read as cases.
        subject.cases(work.setup)?;
        let held = cases::parse(file.text()).unwrap_or_default();
        let is_held = |prompt: &&String| held.cases.iter().any(|case| case.query == **prompt);
        if let Some(prompt) = self.removed.iter().find(|it| !is_held(it)) {
            let what = prompt.clone();
            return Err(EditError::NotSet { what });
        }
        let root = json::parse(file.text())?;
        let list = held.key.as_ref().and_then(|key| root.get(key));
        for (node, case) in list.unwrap_or(&root).items().iter().zip(&held.cases) {
            let is_opposite = |new: &Case| new.query == case.query && new != case;
            if self.removed.contains(&case.query) || self.added.iter().any(is_opposite) {
                let removal = JsonEdit::RemoveItem {
                    at: Vec::from_iter(held.key.clone()),
                    value: node.to_json(),
                    prune: 0,
                };
                work.plan.edit_json(&subject.file, removal);
            }
        }
        if !self.added.is_empty() {
            let now = work.setup_now()?;
            work.plan
                .steps
                .extend(subject.add(&now, &self.added)?.steps);
        }
        Ok(())
    }
}
