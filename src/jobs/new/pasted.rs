//! Making a request from text that was written for somewhere else: a chat message, or a finished file.

use super::blueprints::POWERFUL_FIELDS;
use super::{Request, describe, lead_in};
use crate::claude::facts::field::{Field, Type};
use crate::claude::facts::{Kind, fields};
use crate::format::frontmatter::Frontmatter;

impl Request {
    /// Call whenever `text` has been set.
    pub fn digest_text(&mut self) {
        let Some(text) = self.text.take() else { return };
        self.text = Some(match self.kind {
            // "I keep telling you that" would be read in every session from now on.
            Kind::Memory | Kind::Rule | Kind::OutputStyle if self.classified => {
                match lead_in::instruction(&text) {
                    instruction if instruction.len() < text.len() => {
                        describe::capitalised(instruction)
                    }
                    _ => text,
                }
            }
            Kind::Skill | Kind::Subagent | Kind::OutputStyle => {
                self.adopt_frontmatter(&text).unwrap_or(text)
            }
            _ => text,
        });
    }

    /// Takes the fields of a finished file for answers, and returns its body if that leaves nothing out.
    /// One that grants or runs something needs its flag.
    fn adopt_frontmatter(&mut self, text: &str) -> Option<String> {
        let frontmatter = Frontmatter::parse(text);
        frontmatter
            .text("description")
            .filter(|_| !self.answers.has("description"))?;
        let mut adopted = 0;
        for (field, answers) in fields::of(self.kind)
            .iter()
            .filter_map(|it| Some((it, answers(&frontmatter, it)?)))
        {
            if field.key == "name" {
                self.name = self.name.take().or_else(|| answers.concat().parse().ok());
            } else if !self.answers.has(&field.flag()) {
                answers
                    .into_iter()
                    .for_each(|answer| self.answers.add(&field.flag(), answer));
            }
            adopted += 1;
        }
        let body = text[frontmatter.body_start..].trim();
        (adopted == frontmatter.fields.members().len() && !body.is_empty()).then(|| body.to_owned())
    }
}

/// What would be typed to give a harmless field the valid value that it has in the frontmatter.
fn answers(frontmatter: &Frontmatter, field: &Field) -> Option<Vec<String>> {
    let answers = match field.value_type {
        _ if POWERFUL_FIELDS.iter().any(|(key, ..)| *key == field.key) => return None,
        Type::Pairs | Type::Tree => return None,
        listed if listed.is_repeatable() => frontmatter.list(field.key)?,
        _ => vec![frontmatter.text(field.key)?.trim().to_owned()],
    };
    field.value_type.parse(&answers).is_ok().then_some(answers)
}
