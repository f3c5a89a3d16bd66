//! A policy as a map whose keys are its flags: `no-add: [console.log, debugger]`, `directly: true`.

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Policy;
use super::flags::{Flag, Takes};

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected true, false, a text or a list of texts; put a number in quotes"
)]
enum Value {
    Switch(bool),
    One(String),
    Many(Vec<String>),
}

impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut grouped: IndexMap<Flag, Vec<String>> = IndexMap::new();
        for (flag, value) in self.flags() {
            grouped.entry(flag).or_default().push(value.to_owned());
        }
        serializer.collect_map(grouped.into_iter().map(|(flag, mut values)| {
            let value = match (flag.takes(), values.len()) {
                (Takes::Nothing, _) => Value::Switch(true),
                (_, 1) => Value::One(values.remove(0)),
                _ => Value::Many(values),
            };
            (flag.name(), value)
        }))
    }
}

/// It refuses an unknown key, also when it is flattened into a larger entry.
impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut policy = Self::default();
        for (key, value) in IndexMap::<String, Value>::deserialize(deserializer)? {
            let Some(flag) = Flag::named(&key) else {
                return Err(Error::custom(format_args!(
                    "this version doesn't know the key `{key}`; correct it, or update claudegen"
                )));
            };
            let refusal = |wanted| Error::custom(format_args!("`{key}` takes {wanted}"));
            let values = match (flag.takes(), value) {
                (Takes::Nothing, Value::Switch(true)) => vec![String::new()],
                (Takes::Nothing, Value::Switch(false)) => Vec::new(),
                (Takes::Nothing, _) => return Err(refusal("true or false")),
                (_, Value::One(value)) => vec![value],
                (takes, Value::Many(values)) if takes.is_list() => values,
                _ => return Err(refusal("a text")),
            };
            for value in values {
                if flag.takes() != Takes::Nothing && value.trim().is_empty() {
                    return Err(refusal("a text that is not empty"));
                }
                policy.set(flag, &value);
            }
        }
        Ok(policy)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_keys_are_the_flags() {
        let policy = Policy::of("--name n --no-add a --no-add b --in-file src/ --directly");
        let yaml = "name: n\nno-add:\n- a\n- b\nin-file: src/\ndirectly: true\n";
        assert_eq!(serde_yaml::to_string(&policy).unwrap(), yaml);
        assert_eq!(serde_yaml::from_str::<Policy>(yaml).unwrap(), policy);
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        for (yaml, message) in [
            ("no-edti: a", "the key `no-edti`"),
            ("directly: a", "`directly` takes true or false"),
            ("reason: [a, b]", "`reason` takes a text"),
            ("no-run: ''", "not empty"),
            ("no-add: 1.10", "in quotes"),
        ] {
            let error = serde_yaml::from_str::<Policy>(yaml).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_survives_the_round_trip(text in "[!-~畫][ -~\n]{0,9}") {
            let mut policy = Policy::default();
            for flag in Flag::all() {
                policy.set(flag, &text);
            }
            let yaml = serde_yaml::to_string(&policy).unwrap();
            prop_assert_eq!(serde_yaml::from_str::<Policy>(&yaml).unwrap(), policy);
        }
    }
}
