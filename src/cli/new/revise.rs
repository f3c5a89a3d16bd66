//! Showing a finished draft, and changing it until the person has it written.
//!
//! The loop needs only items, wherever they came from.

use std::fmt;

use super::batch::{Batch, Item};
use super::change::{self, Part};
use super::claude::{self, ClaudeArgs};
use super::{editor, interview};
use crate::brief;
use crate::claude::project::Setup;
use crate::cli::failure::Failure;
use crate::cli::output::{self, BOLD, DIM, paint};
use crate::cli::prompt;
use crate::cli::session::Session;
use crate::cli::write::WriteArgs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Write,
    /// In place of writing, for a draft that was refused.
    Stop,
    Change(Part),
    Edit,
    Redraft,
    LeaveOut,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Write => f.write_str("Write it"),
            Self::Stop => f.write_str("Stop here"),
            Self::Change(part) => write!(f, "Change {}", part.label()),
            Self::Edit => f.write_str("Open it in your editor"),
            Self::Redraft => f.write_str("Have Claude redraft it  (a call on your account)"),
            Self::LeaveOut => f.write_str("Leave one out"),
        }
    }
}

pub struct Revision<'a> {
    pub setup: &'a Setup,
    pub session: &'a Session,
    pub write: WriteArgs,
    pub claude: &'a ClaudeArgs,
}

impl Revision<'_> {
    /// Returns once the items are written. They are left as the person changed them.
    pub fn run(&self, items: &mut Vec<Item>) -> Result<(), Failure> {
        loop {
            let shown = self.show(items);
            if let Err(Failure::Refused(reason) | Failure::Misuse(reason)) = &shown {
                output::warning(&format!("this can't be written as it is: {reason}"));
            }
            let first = if shown.is_ok() {
                Action::Write
            } else {
                Action::Stop
            };
            match self.next_version(first, items)? {
                Some(changed) => *items = changed,
                None => return shown?.land_as_shown(self.write, self.session),
            }
        }
    }

    /// Offers the menu until something has changed. `None` if its first action was chosen.
    fn next_version(&self, first: Action, items: &[Item]) -> Result<Option<Vec<Item>>, Failure> {
        let actions = self.actions(first, items);
        loop {
            output::aside("");
            let action = actions[prompt::choose("What now?", actions.clone(), 0)?];
            if action == first {
                return Ok(None);
            }
            match self.apply(action, items.to_vec()) {
                Ok(changed) => return Ok(Some(changed)),
                // Cancelling in the middle of a change takes back only that change.
                Err(Failure::Cancelled) => {}
                Err(Failure::Refused(reason) | Failure::Misuse(reason)) => output::error(&reason),
            }
        }
    }

    fn show<'i>(&self, items: &'i [Item]) -> Result<Batch<'i>, Failure> {
        let batch = Batch::of(items, self.setup, self.write)?;
        output::aside("");
        for thing in &batch.things {
            let thing = &thing.draft.thing;
            let title = paint(BOLD, format!("{} {}", thing.kind, thing.name));
            let purpose = brief::facts(Some(thing.kind)).purpose;
            let about = paint(DIM, format!("{} scope; {purpose}", thing.scope));
            output::aside(output::wrap(&format!("{title}  {about}"), "", "  "));
        }
        output::aside("");
        batch.show(self.write, self.session)?;
        Ok(batch)
    }

    fn actions(&self, first: Action, items: &[Item]) -> Vec<Action> {
        let changes = Part::ALL.into_iter().map(Action::Change);
        let others = changes.chain([Action::Edit, Action::Redraft]);
        let mut actions = vec![first];
        actions.extend(others.filter(|it| items.iter().any(|item| self.fits(*it, item))));
        if items.len() > 1 {
            actions.push(Action::LeaveOut);
        }
        actions
    }

    fn fits(&self, action: Action, item: &Item) -> bool {
        match action {
            Action::Change(part) => part.is_in(item, self.setup),
            Action::Edit => editor::can_open(item),
            Action::Redraft => claude::can_redraft(item) && self.claude.is_installed(),
            Action::Write | Action::Stop | Action::LeaveOut => true,
        }
    }

    fn apply(&self, action: Action, mut items: Vec<Item>) -> Result<Vec<Item>, Failure> {
        let index = self.which(action, &items)?;
        let item = &mut items[index];
        match action {
            Action::Change(part) => change::ask(part, item, self.setup)?,
            Action::Edit => editor::open(item, self.setup)?,
            Action::Redraft => claude::redraft(item, &[], self.claude, self.setup),
            Action::LeaveOut => {
                items.remove(index);
            }
            Action::Write | Action::Stop => {}
        }
        // Another kind or text can leave something new open, such as a command that would run.
        for item in &mut items {
            interview::ask_what_is_open(item, self.setup)?;
        }
        Ok(items)
    }

    /// The index of the item that an action is meant for.
    fn which(&self, action: Action, items: &[Item]) -> Result<usize, Failure> {
        let fitting: Vec<_> = (0..items.len())
            .filter(|&index| self.fits(action, &items[index]))
            .collect();
        if let [only] = fitting[..] {
            return Ok(only);
        }
        let labels = fitting.iter().map(|&index| items[index].label()).collect();
        Ok(fitting[prompt::choose("Which one?", labels, 0)?])
    }
}
