//! Taking in a finished file, with its frontmatter.

use super::blueprints::POWERFUL_FIELDS;
use super::fields::{DESCRIPTION, NAME};
use super::{Request, Text};
use crate::claude::facts::field::{Field, Type};
use crate::claude::facts::{Kind, fields};
use crate::format::frontmatter::Frontmatter;

impl Request {
    /// Call whenever `text` has been set.
    pub fn digest_text(&mut self) {
        let has_fields = matches!(self.kind, Kind::Skill | Kind::Subagent | Kind::OutputStyle);
        let typed = self.said().to_owned();
        if has_fields && let Some(body) = self.adopt_frontmatter(&typed) {
            self.text = Some(Text::of_file(self.kind, body));
        }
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
