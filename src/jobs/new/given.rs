//! Taking in a brief that was written elsewhere: in a file, or by the person's Claude.

use serde_json::Value;

use super::fields::PATHS;
use super::{Request, Text};
use crate::brief::guards::{self, Project};
use crate::brief::{Brief, Fault};
use crate::claude::facts::field::ValueError;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::survey::Survey;

#[derive(Debug, thiserror::Error)]
pub enum BriefError {
    #[error("it must be a JSON object, like `brief` in `claudegen classify TEXT --format json`")]
    NoObject,
    /// The message starts with the key.
    #[error(transparent)]
    Shape(#[from] serde_path_to_error::Error<serde_json::Error>),
    #[error("kind: it is {given}, and not {wanted}")]
    OtherKind { given: Kind, wanted: Kind },
    #[error("description: a {0} needs one, since Claude chooses by it")]
    NoDescription(Kind),
    #[error("it instructs nothing; fill `steps`, `constraints`, `opening` or `body`")]
    NoInstructions,
    #[error("body: it takes the place of `{0}`; leave one of them empty")]
    BesideBody(&'static str),
    #[error("hooks: they are not those of the text; leave out --from to write them as they are")]
    OtherHooks,
    #[error("paths: {0}")]
    Paths(ValueError),
    #[error("it departs from the text: {}", listed(.0))]
    Unfaithful(Vec<Fault>),
}

fn listed(faults: &[Fault]) -> String {
    let faults: Vec<_> = faults.iter().map(Fault::to_string).collect();
    faults.join("; ")
}

pub fn read(json: Value) -> Result<Brief, BriefError> {
    if !json.is_object() {
        return Err(BriefError::NoObject);
    }
    Ok(serde_path_to_error::deserialize(json)?)
}

/// Whether the files of this kind are a brief's sentences, laid out.
pub fn is_prose(kind: Kind) -> bool {
    !matches!(kind, Kind::Hook | Kind::Mcp | Kind::Workflow)
}

impl Request {
    /// Has the files written from this brief, if it is whole and says what the text says.
    pub fn adopt_brief(&mut self, brief: Brief, setup: &Setup) -> Result<(), BriefError> {
        if brief.kind != self.kind {
            return Err(BriefError::OtherKind {
                given: brief.kind,
                wanted: self.kind,
            });
        }
        self.require_whole(&brief)?;
        if let Some(text) = self.material.as_ref().or(self.text.as_ref()) {
            let faults = match self.scope {
                // What is written for every project must not lean on this one's files.
                Some(Scope::User) => brief.verify(text.clauses(), &Vec::new()),
                _ => brief.verify(text.clauses(), &Survey::of(setup)),
            };
            if !faults.is_empty() {
                return Err(BriefError::Unfaithful(faults));
            }
            if !brief.hooks.is_empty()
                && brief.hooks != guards::read(&text.typed, &Project::of(setup))
            {
                return Err(BriefError::OtherHooks);
            }
        } else if !is_prose(self.kind) {
            self.text = brief.body.clone().map(|body| Text::read(self.kind, body));
        }
        self.brief = Some(brief);
        Ok(())
    }

    fn require_whole(&self, brief: &Brief) -> Result<(), BriefError> {
        let is_described = self.text.is_some()
            || self.description().is_some()
            || !brief.description.trim().is_empty();
        if matches!(self.kind, Kind::Skill | Kind::Subagent) && !is_described {
            return Err(BriefError::NoDescription(self.kind));
        }
        let parts = [
            ("opening", brief.opening.as_slice()),
            ("steps", &brief.steps),
            ("constraints", &brief.constraints),
        ];
        let says_something = |lines: &[String]| lines.iter().any(|line| !line.trim().is_empty());
        let filled = parts.into_iter().find(|(_, lines)| says_something(lines));
        match filled {
            Some((key, _)) if brief.body.is_some() => return Err(BriefError::BesideBody(key)),
            None if is_prose(self.kind) && !says_something(brief.body.as_slice()) => {
                return Err(BriefError::NoInstructions);
            }
            _ => {}
        }
        if !brief.paths.is_empty() {
            let globs = PATHS.value_type.parse(&brief.paths);
            globs.map_err(BriefError::Paths)?;
        }
        Ok(())
    }
}
