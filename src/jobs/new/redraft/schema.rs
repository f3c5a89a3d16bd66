//! The JSON Schema of a brief. Its keys and their plain types are taken from [`Brief`] itself.

use serde_json::{Map, Value, json};

use crate::brief::{Ability, Brief};
use crate::claude::facts::Kind;
use crate::format::name::Name;
use crate::language::writing::Tongue;

/// It lets other keys through: reading the answer refuses them, with one retry and not the
/// client's several.
pub fn of_brief() -> Value {
    let empty = json!(Brief::new(Kind::Skill, Name::joined("a", "b")));
    let mut properties = Map::new();
    for (key, value) in empty.as_object().into_iter().flatten() {
        properties.insert(key.clone(), of_member(key, value));
    }
    json!({
        "type": "object",
        "properties": properties,
        "required": ["kind", "name"],
    })
}

fn of_member(key: &str, empty: &Value) -> Value {
    let text = json!({"type": "string"});
    let text_or_null = json!({"type": ["string", "null"]});
    let list_of = |items| json!({"type": "array", "items": items});
    match (key, empty) {
        ("kind", _) => json!({"type": "string", "enum": Kind::ALL}),
        ("language", _) => json!({"type": "string", "enum": Tongue::ALL}),
        ("abilities", _) => list_of(json!({"type": "string", "enum": Ability::ALL})),
        ("arguments", _) => list_of(json!({
            "type": "object",
            "properties": {"name": text, "example": text_or_null},
            "required": ["name"],
        })),
        (_, Value::Null) => text_or_null,
        (_, Value::Bool(_)) => json!({"type": "boolean"}),
        (_, Value::Number(_)) => json!({"type": "number"}),
        (_, Value::String(_)) => text,
        (_, Value::Array(_)) => list_of(text),
        (_, Value::Object(_)) => json!({"type": "object"}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::new::given;

    /// A value that uses all that a schema allows.
    fn sample(schema: &Value) -> Value {
        if let Some(choice) = schema["enum"].get(0) {
            return choice.clone();
        }
        match schema["type"].as_str() {
            Some("boolean") => true.into(),
            Some("array") => json!([sample(&schema["items"])]),
            Some("object") => {
                let members = schema["properties"].as_object().into_iter().flatten();
                members.map(|(key, it)| (key.clone(), sample(it))).collect()
            }
            _ => "text".into(),
        }
    }

    #[test]
    fn what_fits_the_schema_is_a_brief_and_is_shown_unchanged() {
        let full = sample(&of_brief());
        let shown = json!(given::read(full.clone()).unwrap());
        for (key, value) in full.as_object().unwrap() {
            assert!(shown[key] == *value || *value == json!({}), "{key}");
        }
    }

    #[test]
    fn the_choices_are_those_of_the_types() {
        for (key, value, choices) in [
            ("language", json!("?"), json!(Tongue::ALL)),
            ("abilities", json!(["?"]), json!(Ability::ALL)),
        ] {
            let error = given::read(json!({"kind": "skill", "name": "a", key: value}));
            let choices: Vec<String> = serde_json::from_value(choices).unwrap();
            let expected = format!("expected one of `{}`", choices.join("`, `"));
            assert!(error.unwrap_err().to_string().ends_with(&expected), "{key}");
        }
    }

    #[test]
    fn the_example_in_the_instructions_is_a_brief() {
        let instructions = super::super::INSTRUCTIONS;
        let example = &instructions[instructions.find("{\"kind\"").unwrap()..];
        given::read(serde_json::from_str(example).unwrap()).unwrap();
    }
}
