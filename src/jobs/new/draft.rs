//! A plan with all that should be said about it.

use std::path::Path;

use serde::Serialize;

use super::blueprints::{self, Power};
use super::fields::{DESCRIPTION, Fields};
use super::{GenerateError, Job, local, subagent};
use crate::brief::Brief;
use crate::change::plan::{Bytes, Edit, Plan, Thing};
use crate::claude::facts::{Kind, fields};
use crate::format::frontmatter::{self, Frontmatter};
use crate::format::json::JsonEdit;
use crate::format::{lines, secrets, terminal};
use crate::jobs::blueprints::{Origin, Values};

const QUOTED_COLUMNS: usize = 60;

#[derive(Clone, Debug)]
pub struct Draft {
    pub thing: Thing,
    /// What the files were written from.
    pub brief: Brief,
    pub blueprint: String,
    pub plan: Plan,
    /// The steps that take out an earlier thing of this name, where no whole file shows the
    /// clash. They need `--force`.
    pub replaced: Plan,
    /// What a blueprint that isn't built in would allow or start.
    pub powers: Vec<Power>,
    pub choices: Vec<Choice>,
    pub warnings: Vec<String>,
    pub next: Vec<Next>,
}

/// Something decided unasked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    pub decision: String,
    /// The flag that decides otherwise.
    pub reverse: String,
}

/// Something for the person to do afterwards.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Next {
    pub step: String,
    /// What they would type for it.
    #[serde(rename = "type")]
    pub typed: Option<String>,
}

impl Draft {
    pub(super) fn new(job: &Job<'_>) -> Self {
        let thing = Thing {
            kind: job.request.kind,
            name: job.name.to_string(),
            scope: job.scope,
        };
        let plan = Plan::new(format!("new {} {}", thing.kind, thing.name));
        Self {
            thing,
            brief: Brief {
                description: job.description(),
                ..job.brief.clone()
            },
            blueprint: job.blueprint.name.clone(),
            plan,
            replaced: Plan::default(),
            powers: Vec::new(),
            choices: Vec::new(),
            warnings: Vec::new(),
            next: Vec::new(),
        }
    }

    pub(super) fn decide(&mut self, decision: impl Into<String>, reverse: impl Into<String>) {
        self.choices.push(Choice {
            decision: decision.into(),
            reverse: reverse.into(),
        });
    }

    /// Takes in a second thing, so that both are written as one step.
    pub(super) fn absorb(&mut self, other: Self) {
        self.plan.title = format!("{}, {}", self.plan.title, other.thing.name);
        self.plan.steps.extend(other.plan.steps);
        self.replaced.steps.extend(other.replaced.steps);
        self.powers.extend(other.powers);
        add_new(&mut self.choices, other.choices);
        add_new(&mut self.warnings, other.warnings);
        add_new(&mut self.next, other.next);
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub(super) fn then(&mut self, step: impl Into<String>, typed: Option<String>) {
        self.next.push(Next {
            step: step.into(),
            typed,
        });
    }

    /// Adds the thing's main file: its frontmatter, and its body from the blueprint.
    pub(super) fn add_document(
        &mut self,
        job: &Job<'_>,
        fields: &Fields,
        values: &Values,
    ) -> Result<(), GenerateError> {
        let head = frontmatter::render(fields.finished(job.request.kind)?.values());
        let body = job.blueprint.body(values)?;
        if Frontmatter::parse(job.text())
            .text(DESCRIPTION.key)
            .is_some()
        {
            self.warn(
                "the text's own frontmatter stays in the body, where it sets nothing; each \
                 field has a flag",
            );
        }
        // With no frontmatter before it, a body that opens with `---` would be taken for some.
        let gap = if head.is_empty() && !body.starts_with("---") {
            ""
        } else {
            "\n"
        };
        self.plan.create(job.file()?, [&head, gap, &body].concat());
        Ok(())
    }

    /// Adds a file that can be run if it says what runs it.
    pub(super) fn add_file(&mut self, path: &Path, content: impl Into<Vec<u8>>) {
        let bytes = content.into();
        self.plan.push(
            path,
            Edit::Create {
                executable: bytes.starts_with(b"#!"),
                bytes: Bytes(bytes),
            },
        );
    }

    /// Quotes the parts of the text that no file holds.
    fn tell_what_is_missing(&mut self, job: &Job<'_>) {
        let quoted = |parts: &[String]| {
            let shown = |part: &String| {
                let part = secrets::mask(&lines::flatten(part));
                format!("\"{}\"", terminal::excerpt(&part, QUOTED_COLUMNS))
            };
            parts.iter().map(shown).collect::<Vec<_>>().join(", ")
        };
        let brief = &job.brief;
        if !brief.left_out.is_empty() {
            let decision = format!("Left out, as no instruction: {}.", quoted(&brief.left_out));
            self.decide(decision, "reword the text");
        }
        if !brief.not_understood.is_empty() {
            self.warn(format!("no file honours {}", quoted(&brief.not_understood)));
        }
    }

    /// Adds what the blueprint's manifest asks for, whatever the kind.
    pub(super) fn finish(&mut self, job: &Job<'_>) -> Result<(), GenerateError> {
        let manifest = &job.blueprint.manifest;
        for (key, decision) in &manifest.decisions {
            let Some(field) = fields::find(job.request.kind, key) else {
                continue;
            };
            if job.request.fields.has(field) || subagent::overrules(job, field) {
                continue;
            }
            let reverse = match job.fields.switch(field) {
                Some(true) => format!("--{}=false", field.flag()),
                _ => format!("--{}", field.flag()),
            };
            self.decide(decision, reverse);
        }
        if let Some(shape) = &manifest.settings
            && let Some(settings) = shape.fill(&job.values)
        {
            let file = job.setup.places.settings_file(job.scope)?;
            for edit in JsonEdit::merging(&settings) {
                self.plan.edit_json(&file, edit);
            }
        }
        if let Some(step) = &manifest.next {
            self.then(step, None);
        }
        if job.request.kind == Kind::Hook {
            let folder = job.setup.places.setup_folder(job.scope)?.join("hooks");
            for (path, content) in job.blueprint.extra_files(&job.template_values([]))? {
                self.add_file(&folder.join(path), content);
            }
        }
        self.tell_what_is_missing(job);
        if job.blueprint.origin != Origin::BuiltIn {
            self.decide(
                format!("It follows the blueprint in {}.", job.blueprint.folder),
                "--blueprint",
            );
            self.powers.extend(blueprints::powers(job, &self.plan));
        }
        if job.request.text.is_some() && job.blueprint.is_self_contained() {
            self.warn(format!(
                "the blueprint {} has a text of its own, so yours is not in the body",
                self.blueprint
            ));
        }
        if job.request.blueprint.is_none() {
            for broken in job.library.broken() {
                self.warn(format!(
                    "a broken blueprint was passed over: {}",
                    broken.error
                ));
            }
        }
        self.plan.assign_to(&self.thing);
        // Unassigned, or removing the thing would bring back what it replaced.
        self.plan.steps.extend(self.replaced.steps.iter().cloned());
        // After the assignment, since the line must stay while its file holds anything else.
        local::ignore_local_files(&mut self.plan, &job.setup.places);
        Ok(())
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
