//! Choosing changes one by one, with the diff shown after each, until the person has it written.

use std::fmt;

use super::Editing;
use crate::claude::facts::{Kind, Scope};
use crate::cli::failure::Failure;
use crate::cli::new::editor;
use crate::cli::output::{self, BOLD, paint};
use crate::cli::{prompt, write};
use crate::format::name::Name;
use crate::format::{lines, secrets};
use crate::jobs::edit::{self, Changes, Edited};
use crate::jobs::list::Stored;
use crate::jobs::new::fields::DESCRIPTION;
use crate::jobs::new::{Flag, Opt};
use crate::runtime::guard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Write,
    Reword,
    Describe,
    Trigger,
    Setting,
    Rename,
    Move,
    Become(Kind),
    Edit,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Write => f.write_str("Write it"),
            Self::Reword => f.write_str("Change the wording"),
            Self::Describe => f.write_str("Change the description"),
            Self::Trigger => f.write_str("Add a prompt that should start it"),
            Self::Setting => f.write_str("Change a setting"),
            Self::Rename => f.write_str("Change the name"),
            Self::Move => f.write_str("Change who it is for"),
            Self::Become(kind) => write!(f, "Make it a {kind}"),
            Self::Edit => f.write_str("Open it in your editor"),
        }
    }
}

pub fn run(editing: &Editing<'_>) -> Result<Edited, Failure> {
    let old = editing.old;
    output::aside(paint(BOLD, format!("{} {}", old.form(), old.name)));
    let summary = secrets::mask(&old.summary(editing.setup));
    output::aside(paint(output::DIM, output::wrap(&summary, "", "")));
    let mut changes = Changes::default();
    let mut shown = None;
    loop {
        let actions = actions(editing, &changes);
        output::aside("");
        let action = actions[prompt::choose("What now?", actions.clone(), 0)?];
        if action == Action::Write
            && let Some(edited) = shown
        {
            return Ok(edited);
        }
        match with_change(action, changes.clone(), editing) {
            Ok((changed, edited)) => {
                changes = changed;
                shown = Some(edited);
            }
            // Cancelling in the middle of a change takes back only that change.
            Err(Failure::Cancelled) => {}
            Err(Failure::Refused(reason) | Failure::Misuse(reason)) => output::error(&reason),
        }
    }
}

fn actions(editing: &Editing<'_>, changes: &Changes) -> Vec<Action> {
    let kind = changes.kind.unwrap_or(editing.old.kind);
    let mut actions = Vec::new();
    if !changes.is_empty() {
        actions.push(Action::Write);
    }
    match kind {
        Kind::Skill | Kind::Subagent => actions.extend([Action::Describe, Action::Trigger]),
        Kind::OutputStyle | Kind::Workflow => actions.push(Action::Describe),
        _ if matches!(&editing.old.stored, Stored::Lines(all) if all.len() == 1) => {
            actions.push(Action::Reword)
        }
        _ => {}
    }
    let is_plain_file = kind != Kind::Workflow && matches!(editing.old.stored, Stored::File);
    if is_plain_file {
        actions.push(Action::Edit);
        return actions;
    }
    if !settings(editing, kind).is_empty() {
        actions.push(Action::Setting);
    }
    actions.extend([Action::Rename, Action::Move]);
    match kind {
        Kind::Skill => actions.push(Action::Become(Kind::Subagent)),
        Kind::Subagent => actions.push(Action::Become(Kind::Skill)),
        _ => {}
    }
    if editing.old.document().is_some() {
        actions.push(Action::Edit);
    }
    actions
}

fn settings(editing: &Editing<'_>, kind: Kind) -> Vec<Flag> {
    let is_guard = editing.old.policy().is_some();
    let options = match &editing.old.stored {
        Stored::Handlers(hooks) => edit::hook_options(hooks[0]),
        Stored::Lines(_) => vec![Opt::Heading],
        _ => Vec::new(),
    };
    let fits = |flag: &Flag| match flag {
        Flag::Option(_) if is_guard => guard::Flag::named(&flag.name()).is_some(),
        Flag::Option(option) => options.contains(option),
        Flag::Field(field) => !is_guard && field.key != DESCRIPTION.key,
    };
    Flag::all(kind).filter(fits).collect()
}

/// Asks for one more change, and shows the diff of them all.
fn with_change(
    action: Action,
    mut changes: Changes,
    editing: &Editing<'_>,
) -> Result<(Changes, Edited), Failure> {
    let old = editing.old;
    let kind = changes.kind.unwrap_or(old.kind);
    match action {
        Action::Write => {}
        Action::Reword => {
            let held = changes
                .body
                .take()
                .unwrap_or_else(|| old.summary(editing.setup));
            let check = |text: &str| match text.trim() {
                "" => Err("it needs some text".to_owned()),
                _ => Ok(()),
            };
            changes.body = Some(prompt::line("Text:", &lines::flatten(&held), None, check)?);
        }
        Action::Describe => ask(DESCRIPTION.into(), &mut changes, editing)?,
        Action::Trigger => ask(Opt::Trigger.into(), &mut changes, editing)?,
        Action::Setting => {
            let flags = settings(editing, kind);
            let label = |flag: &Flag| format!("{:<26}  {}", flag.name(), flag.row().help);
            let index = prompt::choose("Which one?", flags.iter().map(label).collect(), 0)?;
            ask(flags[index], &mut changes, editing)?;
        }
        Action::Rename => {
            let check = |name: &str| name.parse::<Name>().map(drop).map_err(|it| it.to_string());
            changes.name = Some(prompt::line("Name:", &old.name, None, check)?.parse()?);
        }
        Action::Move => {
            let mut scopes = vec![Scope::Project, Scope::User, Scope::Local];
            scopes.retain(|scope| kind.has_scope(*scope));
            changes.scope = Some(scopes[prompt::choose("Which scope?", scopes.clone(), 0)?]);
        }
        Action::Become(kind) => changes.kind = Some(kind),
        Action::Edit => {
            let held = editing
                .setup
                .files
                .read_text(&old.path)?
                .unwrap_or_default();
            let text = changes.text.as_deref().unwrap_or(&held);
            let edited = editor::edit(&old.path, text)?;
            let mark = &held[..lines::content_start(&held)];
            changes.text = Some(format!("{mark}{}", lines::without_bom(&edited)));
        }
    }
    let edited = editing.reviewed(&changes)?;
    write::show(&edited.plan, |_| true, editing.write, editing.session)?;
    Ok((changes, edited))
}

/// A field or a hook's option starts from what it holds. A prompt or a ban is added to the earlier ones.
fn ask(flag: Flag, changes: &mut Changes, editing: &Editing<'_>) -> Result<(), Failure> {
    let row = flag.row();
    let mut filled = String::new();
    if let Flag::Field(_) = flag {
        let earlier = changes.flags.shift_remove(&flag.name());
        let held = || editing.old.document()?.frontmatter.text(row.key);
        let text = earlier.and_then(|mut it| it.pop()).or_else(held);
        filled = lines::flatten(&text.unwrap_or_default());
    }
    if let (Stored::Handlers(hooks), None) = (&editing.old.stored, editing.old.policy()) {
        let earlier = changes.flags.shift_remove(&flag.name());
        let held = || edit::hook_value(hooks[0], &flag.name());
        filled = earlier
            .and_then(|mut it| it.pop())
            .or_else(held)
            .unwrap_or(filled);
    }
    let check = move |answer: &str| {
        let parsed = row.value_type.parse(&[answer.to_owned()]);
        parsed.map(drop).map_err(|error| error.to_string())
    };
    let answer = prompt::line(&format!("{}:", flag.name()), &filled, Some(row.help), check)?;
    changes.flags.entry(flag.name()).or_default().push(answer);
    Ok(())
}
