//! Changing one part of a draft.

use super::batch::Item;
use super::{interview, kind, refusal};
use crate::brief::{self, Brief};
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::cli::failure::Failure;
use crate::cli::{paste, prompt};
use crate::format::frontmatter::Frontmatter;
use crate::jobs::new::fields::{DESCRIPTION, NAME};
use crate::jobs::new::{self, Flag, Opt, Question, Request, Target, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Name,
    Description,
    Steps,
    /// What was said, for a kind that has no steps.
    Text,
    Tests,
    Kind,
    Scope,
    /// Whatever else the kind would ask.
    Settings,
}

impl Part {
    pub const ALL: [Self; 8] = [
        Self::Name,
        Self::Description,
        Self::Steps,
        Self::Text,
        Self::Tests,
        Self::Kind,
        Self::Scope,
        Self::Settings,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "the name",
            Self::Description => "the description",
            Self::Steps => "the steps",
            Self::Text => "the wording",
            Self::Tests => "the tests",
            Self::Kind => "the kind",
            Self::Scope => "the scope",
            Self::Settings => "other settings",
        }
    }

    /// Whether the item has this part, and a change to it would reach the files.
    pub fn is_in(self, item: &Item, setup: &Setup) -> bool {
        let request = &item.request;
        let is_listed = matches!(request.kind, Kind::Skill | Kind::Subagent);
        let has_text = item.typed.is_some();
        match (self, &item.edited) {
            (Self::Scope, _) => true,
            (Self::Tests, _) => is_listed && (has_text || request.brief.is_some()),
            (Self::Name, Some(file)) => Frontmatter::parse(file).text(NAME.key).is_none(),
            (_, Some(_)) => false,
            (Self::Name, None) => request.kind != Kind::Memory,
            (Self::Description, None) => {
                is_listed || matches!(request.kind, Kind::OutputStyle | Kind::Workflow)
            }
            (Self::Steps, None) => is_listed && (has_text || request.brief.is_some()),
            (Self::Text, None) => !is_listed && has_text,
            (Self::Kind, None) => has_text,
            (Self::Settings, None) => new::questions(request, setup)
                .is_ok_and(|questions| questions.iter().any(is_a_setting)),
        }
    }
}

pub fn ask(part: Part, item: &mut Item, setup: &Setup) -> Result<(), Failure> {
    match part {
        Part::Name => {
            let name = item.draft(setup).map(|draft| draft.thing.name);
            interview::put(&Question::name(name.unwrap_or_default()), &mut item.request)
        }
        Part::Scope => {
            let scope = item.draft(setup).map(|draft| draft.thing.scope);
            let question = Question::scope(item.request.kind, scope.unwrap_or_default());
            interview::put(&question, &mut item.request)
        }
        Part::Description => {
            // A given description would otherwise put the text back as it was typed.
            let brief = new::brief(&item.request, setup).map_err(refusal)?;
            let question = Question::description(brief.description.clone());
            item.request.brief = Some(brief);
            interview::put(&question, &mut item.request)
        }
        Part::Steps => change_brief(item, setup, steps),
        Part::Tests => change_brief(item, setup, tests),
        Part::Text => {
            let text = reworded("How should it read?", item.typed.as_deref())?;
            retell(item, item.request.kind, text)
        }
        Part::Kind => {
            let text = item.typed.clone().unwrap_or_default();
            let kind = kind::choose(&brief::classify(&text), Some(item.request.kind))?;
            if kind == item.request.kind {
                return Ok(());
            }
            retell(item, kind, text)
        }
        Part::Settings => {
            item.asked.clear();
            interview::ask_all(item, setup, is_a_setting)
        }
    }
}

/// Whether no other part covers it.
fn is_a_setting(question: &Question) -> bool {
    match question.target {
        Target::Name | Target::Scope => false,
        Target::Flag(Flag::Option(option)) => !matches!(option, Opt::Trigger | Opt::TestOnly),
        Target::Flag(Flag::Field(field)) => field.key != DESCRIPTION.key,
        _ => true,
    }
}

fn change_brief(
    item: &mut Item,
    setup: &Setup,
    change: fn(&mut Brief) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut brief = new::brief(&item.request, setup).map_err(refusal)?;
    change(&mut brief)?;
    item.request.brief = Some(brief);
    Ok(())
}

fn steps(brief: &mut Brief) -> Result<(), Failure> {
    if let Some(body) = &brief.body {
        brief.body = Some(reworded("What should Claude do?", Some(body))?);
        return Ok(());
    }
    if let Some(opening) = &brief.opening {
        brief.opening = prompt::revised_line("Opening:", opening)?;
    }
    brief.steps = prompt::revised_lines("Step", &brief.steps)?;
    brief.constraints = prompt::revised_lines("Constraint", &brief.constraints)?;
    Ok(())
}

fn tests(brief: &mut Brief) -> Result<(), Failure> {
    brief.should_trigger = prompt::revised_lines("Should start it", &brief.should_trigger)?;
    brief.should_not_trigger = prompt::revised_lines("Near miss", &brief.should_not_trigger)?;
    Ok(())
}

/// One line is edited in place, and a longer text is typed or pasted anew.
fn reworded(question: &str, text: Option<&str>) -> Result<String, Failure> {
    match text {
        Some(line) if !line.contains('\n') => {
            prompt::revised_line(question, line)?.ok_or(Failure::Cancelled)
        }
        _ => paste::ask(question),
    }
}

/// Starts over from a text and a kind, with the command line's flags that still apply.
/// The answers go: a yes to one command is no yes to the command of another text.
pub fn retell(item: &mut Item, kind: Kind, text: String) -> Result<(), Failure> {
    let old = &item.request;
    let mut request = Request {
        classified: old.classified,
        name: old.name.clone(),
        scope: old.scope.filter(|scope| kind.has_scope(*scope)),
        text: Some(Text::read(kind, text)),
        material: old.material.clone(),
        ..Request::new(kind)
    };
    if kind == old.kind {
        request.blueprint.clone_from(&old.blueprint);
        request.own_answers.clone_from(&old.own_answers);
    }
    for flag in item.flags.iter().copied() {
        if Flag::named(kind, &flag.name()).is_some() {
            request.set(flag, old.typed(flag)).map_err(refusal)?;
        }
    }
    *item = Item::new(request);
    Ok(())
}
