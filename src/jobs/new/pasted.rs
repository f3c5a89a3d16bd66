//! Taking in a text that was written for somewhere else: a chat message, or a finished file.

use super::blueprints::POWERFUL_FIELDS;
use super::fields::{DESCRIPTION, NAME};
use super::{Request, Text, describe};
use crate::claude::facts::field::{Field, Type};
use crate::claude::facts::{Kind, fields};
use crate::format::frontmatter::Frontmatter;
use crate::language::lead_in;

impl Request {
    /// Call whenever `text` has been set.
    pub fn digest_text(&mut self) {
        let Some(text) = self.text.take() else { return };
        let kept = match self.kind {
            // "I keep telling you that" would be read in every session from now on.
            Kind::Memory | Kind::Rule | Kind::OutputStyle if self.classified => {
                let instruction = lead_in::instruction(&text.typed);
                (instruction.len() < text.typed.len()).then(|| describe::capitalised(instruction))
            }
            Kind::Skill | Kind::Subagent | Kind::OutputStyle => self.adopt_frontmatter(&text.typed),
            _ => None,
        };
        self.text = Some(match kept {
            Some(kept) => Text::read(self.kind, kept),
            None => text,
        });
    }

    /// Takes over the fields of a finished file, and returns its body if that leaves nothing out.
    /// One that grants or runs something needs its flag.
    fn adopt_frontmatter(&mut self, text: &str) -> Option<String> {
        let frontmatter = Frontmatter::parse(text);
        if frontmatter.text(DESCRIPTION.key).is_none() || self.fields.has(DESCRIPTION) {
            return None;
        }
        let mut adopted = 0;
        for field in fields::of(self.kind) {
            let Some(value) = harmless_value(&frontmatter, field) else {
                continue;
            };
            adopted += 1;
            if field.key == NAME.key {
                self.name = self.name.take().or_else(|| value.as_str()?.parse().ok());
            } else if !self.fields.has(field) {
                self.fields.set(field, value);
            }
        }
        let body = text[frontmatter.body_start..].trim();
        (adopted == frontmatter.fields.members().len() && !body.is_empty()).then(|| body.to_owned())
    }
}

/// A field's value in the frontmatter, if it is valid, and grants and runs nothing.
fn harmless_value(frontmatter: &Frontmatter, field: &Field) -> Option<serde_json::Value> {
    if POWERFUL_FIELDS
        .iter()
        .any(|(powerful, _)| powerful.key == field.key)
    {
        return None;
    }
    let typed = match field.value_type {
        Type::Pairs | Type::Tree => return None,
        listed if listed.is_repeatable() => frontmatter.list(field.key)?,
        _ => vec![frontmatter.text(field.key)?.trim().to_owned()],
    };
    field.value_type.parse(&typed).ok()
}
