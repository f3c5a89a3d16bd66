//! The prompts after which a skill or subagent was started, and by whom.

use std::path::Path;

use rayon::prelude::*;

use super::transcript::{self, Turn};
use super::{Sources, each_line, is_prompt};
use crate::claude::facts::Kind;
use crate::format::secrets;
use crate::jobs::mine::terms::Terms;

/// A longer prompt holds a paste, which is no test and the likeliest place for something private.
const LONGEST_CHARS: usize = 400;

#[derive(Clone, Debug)]
pub struct Start {
    pub kind: Kind,
    pub name: String,
    /// With its secrets masked.
    pub prompt: String,
    pub by: Starter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    Claude,
    /// The person typed `/name` next.
    Person,
    /// The same, after Claude had edited a file.
    PersonAfterWork,
}

impl Sources {
    /// Nudges such as "go ahead" are left out.
    pub fn starts(&self) -> Vec<Start> {
        let files = self.transcripts.par_iter();
        let mut starts: Vec<_> = files.flat_map_iter(|file| self.starts_in(file)).collect();
        let mut terms = Terms::default();
        starts.retain(|start| !terms.of(&start.prompt).is_empty());
        starts
    }

    fn starts_in(&self, file: &Path) -> Vec<Start> {
        let mut starts = Vec::new();
        let mut prompt: Option<String> = None;
        let mut has_worked = false;
        each_line(file, &|_| {}, |line| {
            for turn in transcript::turns(line) {
                let (kind, name, by) = match turn {
                    Turn::Prompt { text, folder } => {
                        let is_usable = self.covers(&folder)
                            && is_prompt(&text)
                            && text.chars().count() <= LONGEST_CHARS;
                        prompt = is_usable.then_some(text);
                        has_worked = false;
                        continue;
                    }
                    Turn::Edit => {
                        has_worked = true;
                        continue;
                    }
                    Turn::Call { kind, name } => (kind, name, Starter::Claude),
                    Turn::Command(name) if has_worked => {
                        (Kind::Skill, name, Starter::PersonAfterWork)
                    }
                    Turn::Command(name) => (Kind::Skill, name, Starter::Person),
                };
                // Only the first start is the prompt's doing.
                if let Some(prompt) = prompt.take() {
                    let prompt = secrets::mask_private(&prompt);
                    starts.push(Start {
                        kind,
                        name,
                        prompt,
                        by,
                    });
                }
            }
        });
        starts
    }
}
