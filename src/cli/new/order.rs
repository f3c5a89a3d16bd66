//! From a command line to the items that it asks for.

use super::batch::Item;
use super::{Args, bad_brief, claude, is_interview, kind, refusal};
use crate::brief::{self, Brief, Decision};
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::cli::{output, paste};
use crate::format::terminal;
use crate::jobs::new::{Request, Text};

const QUOTED_COLUMNS: usize = 60;

/// A command line with its files read.
pub struct Order<'a> {
    pub args: &'a Args,
    pub session: &'a Session,
    pub setup: &'a Setup,
    pub material: Option<String>,
}

impl Order<'_> {
    pub fn item(&self, kind: Kind, text: Option<Text>) -> Result<Item, Failure> {
        let args = self.args;
        let mut request = Request {
            classified: args.kind.is_none() && args.brief.is_none(),
            name: args.name.clone().or_else(|| args.name_flag.clone()),
            scope: args.scope,
            blueprint: args.blueprint.clone(),
            text,
            material: self.material.clone().map(|it| Text::read(kind, it)),
            ..Request::new(kind)
        };
        for (name, values) in args.typed_flags()? {
            request.set_named(&name, values).map_err(refusal)?;
        }
        Ok(Item::new(request))
    }

    pub fn with_brief(&self, brief: Brief, text: Option<String>) -> Result<Item, Failure> {
        let kind = self.args.kind.unwrap_or(brief.kind);
        let mut item = self.item(kind, text.map(|text| Text::read(kind, text)))?;
        let adopted = item.request.adopt_brief(brief, self.setup);
        adopted.map_err(|error| bad_brief(&error))?;
        Ok(item)
    }

    pub fn classified(&self, text: Option<String>) -> Result<Vec<Item>, Failure> {
        let is_interview = is_interview(self.args.write, self.session);
        let text = match text {
            Some(text) => text,
            None if is_interview => paste::ask("What do you keep retyping?")?,
            None => {
                return Err(Failure::misuse(
                    "there is nobody to ask what you keep retyping; pass --from TEXT or \
                     --from-file FILE, and --yes",
                ));
            }
        };
        let (decision, clauses) = brief::classify_and_cut(&text);
        let is_one_thing =
            self.args.name_flag.is_some() || self.material.is_some() || self.session.is_json();
        if is_interview && !is_one_thing && !decision.parts.is_empty() {
            return self.instructions(decision);
        }
        let text = Text::of(decision.clone(), clauses);
        let mut redrafted = None;
        if self.args.claude.calls(self.args.write, self.session)
            && let Some(item) = self.placed_by_claude(&decision, &text)
        {
            if item.redrafted.as_ref().is_some_and(|it| it.used) {
                return Ok(vec![item]);
            }
            redrafted = item.redrafted;
        }
        let kind = if is_interview {
            kind::confirm(&decision)?
        } else {
            kind::decide(&decision)?
        };
        let item = self.item(kind, Some(text))?;
        Ok(vec![Item { redrafted, ..item }])
    }

    /// An item for each instruction of a text that has several.
    fn instructions(&self, whole: Decision) -> Result<Vec<Item>, Failure> {
        let mut items = Vec::new();
        for part in whole.parts {
            let quoted = terminal::excerpt(&part.text, QUOTED_COLUMNS);
            if !part.decision.confident {
                output::aside(format!("\nAbout \"{quoted}\":"));
            }
            match kind::settle(&part.decision)? {
                Some(kind) => items.push(self.item(kind, Some(Text::classified(part.decision)))?),
                None => output::note(&format!("\"{quoted}\" belongs nowhere, and is left out")),
            }
        }
        if items.is_empty() {
            return Err(Failure::Cancelled);
        }
        Ok(items)
    }

    /// Where the classifier is in doubt, Claude picks among the likeliest kinds as it drafts.
    fn placed_by_claude(&self, decision: &Decision, text: &Text) -> Option<Item> {
        let mut choices = Vec::new();
        for kind in kind::in_doubt(decision) {
            choices.extend(self.item(kind, Some(text.clone())));
        }
        let (first, others) = choices.split_first_mut()?;
        let others: Vec<_> = others.iter().map(|it| it.request.clone()).collect();
        claude::redraft(first, &others, &self.args.claude, self.setup);
        Some(first.clone())
    }
}
