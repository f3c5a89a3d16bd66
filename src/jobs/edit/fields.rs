//! Changing one field of a file's frontmatter, and proving that no other has changed.

use serde_json::{Map as Fields, Value};

use super::EditError;
use super::yaml::Map;
use crate::format::frontmatter::{Frontmatter, State};
use crate::format::lines;

pub fn set(text: &str, key: &str, value: &Value) -> Result<String, EditError> {
    let old = Frontmatter::parse(text);
    if old.state == State::Absent {
        let fences = ["---", "---", ""].join(lines::ending(text));
        let start = old.body_start;
        return set(&lines::splice(text, start..start, &fences), key, value);
    }
    let held = old.fields.get(key);
    let mut value = value.clone();
    // A list that was written as one string stays one.
    if let (Some(_), Some(items)) = (held.and_then(|it| it.as_str()), value.as_array()) {
        let items: Vec<_> = items.iter().filter_map(Value::as_str).collect();
        value = items.join(", ").into();
    }
    if held.is_some_and(|held| held.to_json() == value) {
        return Ok(text.to_owned());
    }
    let edited = map(text, &old).set(key, &value);
    checked(edited, &old, key, |fields| {
        fields.insert(key.to_owned(), value);
    })
}

pub fn remove(text: &str, key: &str) -> Result<String, EditError> {
    let old = Frontmatter::parse(text);
    checked(map(text, &old).remove(key), &old, key, |fields| {
        fields.remove(key);
    })
}

pub fn rename(text: &str, key: &str, new: &str) -> Result<String, EditError> {
    let old = Frontmatter::parse(text);
    checked(map(text, &old).rename(key, new), &old, key, |fields| {
        if let Some(value) = fields.remove(key) {
            fields.insert(new.to_owned(), value);
        }
    })
}

/// Adds a sentence to the end of a field that doesn't hold it yet.
pub fn extend(text: &str, key: &str, sentence: &str) -> Result<String, EditError> {
    let old = Frontmatter::parse(text).text(key).unwrap_or_default();
    let old = old.trim_end();
    if old.contains(sentence) {
        return Ok(text.to_owned());
    }
    let is_open = old.ends_with(|c: char| c.is_ascii_alphanumeric());
    let stop = if is_open { "." } else { "" };
    let joined = format!("{old}{stop} {sentence}");
    set(text, key, &joined.trim_start().into())
}

fn map<'a>(text: &'a str, frontmatter: &Frontmatter) -> Map<'a> {
    Map {
        text,
        span: frontmatter.yaml.clone(),
        indent: "",
    }
}

/// `edited`, if its fields are the old ones with just this change.
fn checked(
    edited: String,
    old: &Frontmatter,
    key: &str,
    change: impl FnOnce(&mut Fields<String, Value>),
) -> Result<String, EditError> {
    let mut wanted = old.fields.to_json();
    if let Some(fields) = wanted.as_object_mut() {
        change(fields);
    }
    let new = Frontmatter::parse(&edited);
    let mut found = new.fields.to_json();
    // Mending broken frontmatter brings back every field.
    if matches!(old.state, State::Broken { .. })
        && let Some(fields) = found.as_object_mut()
    {
        fields.retain(|other, _| other == key);
    }
    if found != wanted || matches!(new.state, State::Broken { .. }) {
        let key = key.to_owned();
        return Err(EditError::Frontmatter { key });
    }
    Ok(edited)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_replaces_any_layout_and_nothing_else(
            old in prop::sample::select(
                &[" a", " 'a # b'", " >\n  a\n\n  # b", "\n  - a\n  - b", "\n- a", ""][..]
            ),
            new in "(---|: | #|[\"'\\\\{}\n\t-]|no|畫|.){1,12}",
            ending in prop::sample::select(&["\n", "\r\n"][..]),
        ) {
            let head = "\u{feff}---\nname: x # kept\ndescription:".replace('\n', ending);
            let tail = "\n# kept\nmodel: opus\n---\nBody".replace('\n', ending);
            let text = format!("{head}{}{tail}", old.replace('\n', ending));
            let edited = set(&text, "description", &json!(new)).unwrap();
            prop_assert!(edited.starts_with(&head) && edited.ends_with(&tail));
            prop_assert_eq!(Frontmatter::parse(&edited).text("description"), Some(new));
        }
    }
}
