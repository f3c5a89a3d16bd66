//! Whether the client accepts a settings file, and which value a key has once all scopes are read.

use super::hook_shape;
use crate::claude::facts::field::Field;
use crate::claude::facts::shape::{Mismatch, Reach, Shape};
use crate::claude::facts::{Scope, settings};
use crate::claude::project::{JsonFile, JsonFileError, Layout, Setup};
use crate::format::Span;
use crate::format::tree::Node;

/// Something in a file that the client can't take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub span: Span,
    pub problem: String,
    /// Whether the client then ignores the whole file, rather than this part of it.
    pub is_fatal: bool,
    /// The JSON that was plainly meant in place of the span.
    pub meant: Option<String>,
}

impl Fault {
    /// A fault that costs only the part of the file that holds it.
    pub fn new(span: &Span, problem: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            problem: problem.into(),
            is_fatal: false,
            meant: None,
        }
    }

    pub fn fatal_if(self, is_fatal: bool) -> Self {
        Self { is_fatal, ..self }
    }

    /// Each way in which the value at `path` lacks the shape.
    pub fn all(shape: Shape, path: &str, node: &Node) -> Vec<Self> {
        let mismatches = shape.mismatches(path, node);
        mismatches.into_iter().map(Self::from).collect()
    }

    /// The faults in those of an entry's fields that count when its `type` is `kind`.
    pub fn in_fields(fields: &[Field], kind: &str, entry: &Node) -> Vec<Self> {
        let mut faults = Vec::new();
        for field in fields {
            if field.needs.is_none_or(|(_, kinds)| kinds.contains(&kind))
                && let Some(node) = entry.get(field.key)
            {
                faults.extend(Self::all(Shape::of(field.value_type), field.key, node));
            }
        }
        faults
    }
}

impl From<Mismatch<'_>> for Fault {
    fn from(mismatch: Mismatch<'_>) -> Self {
        Self {
            span: mismatch.node.span.clone(),
            problem: mismatch.problem(),
            is_fatal: !mismatch.is_lenient,
            meant: mismatch.meant(),
        }
    }
}

/// Why the client ignores this whole file, hooks and deny rules included; `None` if it reads it.
pub fn rejection(file: &JsonFile) -> Option<Fault> {
    let (offset, problem) = match &file.root {
        Ok(root) => {
            let mut faults = value_faults(file);
            faults.extend(hook_shape::of_file(root));
            return faults.into_iter().find(|fault| fault.is_fatal);
        }
        Err(JsonFileError::Syntax(error)) => {
            (error.offset, format!("it is not valid JSON ({error})"))
        }
        Err(JsonFileError::Unreadable(error)) => (0, error.to_string()),
    };
    Some(Fault::new(&(offset..offset), problem).fatal_if(true))
}

/// The values of known keys that lack their shape, outside `hooks`. A plugin's hook file has no
/// such keys.
pub fn value_faults(file: &JsonFile) -> Vec<Fault> {
    match &file.root {
        Ok(root) if file.site.layout != Layout::Plugin => Fault::all(settings::FILE, "", root),
        _ => Vec::new(),
    }
}

/// The settings files that the client reads, lowest precedence first, without plugins' hook files.
pub fn accepted(setup: &Setup) -> impl DoubleEndedIterator<Item = &JsonFile> {
    setup.settings().iter().filter(|file| is_accepted(file))
}

fn is_accepted(file: &JsonFile) -> bool {
    file.site.layout != Layout::Plugin && rejection(file).is_none()
}

/// The value that wins for a key, and its file. Not for the lists that add up across scopes.
pub fn effective<'a>(setup: &'a Setup, keys: &[&str]) -> Option<(&'a JsonFile, &'a Node)> {
    for file in setup.settings().iter().rev() {
        let Some(node) = file.at(keys) else {
            continue;
        };
        let fits = settings::find(keys).is_none_or(|key| key.shape.mismatches("", node).is_empty());
        let is_read = (1..=keys.len())
            .filter_map(|length| settings::find(&keys[..length]))
            .all(|key| is_read_in(key.reach, file.scope));
        if fits && is_read && is_accepted(file) {
            return Some((file, node));
        }
    }
    None
}

pub fn is_read_in(reach: Reach, scope: Scope) -> bool {
    match reach {
        Reach::AnyFile => true,
        Reach::Personal => scope != Scope::Project,
        Reach::User => scope == Scope::User,
        Reach::Managed => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::project::{Files, Places};

    fn setup(shared: &str, local: &str) -> Setup {
        let root = tempfile::tempdir().unwrap();
        let files = [("settings.json", shared), ("settings.local.json", local)]
            .map(|(name, text)| (root.path().join(".claude").join(name), Some(text.into())));
        let mut places = Places::new(root.path().to_owned(), None, None);
        places.root = root.path().to_owned();
        Setup::discover(&places, Files::overlaid(files))
    }

    #[test]
    fn only_some_faults_cost_the_whole_file() {
        for (text, is_rejected) in [
            (r#"{"model": "opus",}"#, true),
            (r#"{"model": null}"#, true),
            (r#"{"cleanupPeriodDays": 0}"#, true),
            (r#"{"permissions": {"allow": "Bash"}}"#, true),
            (r#"{"PreToolUse": [{"hooks": []}]}"#, true),
            (r#"{"hook": {"PreToolUse": [{"hooks": []}]}}"#, true),
            (r#"{"hooks": [{"event": "Stop"}]}"#, true),
            (
                r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "x"}]}]}}"#,
                true,
            ),
            (
                r#"{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}"#,
                false,
            ),
            (
                r#"{"hooks": {"preToolUse": [{"hooks": [{"type": "command", "command": "x"}]}]}}"#,
                false,
            ),
            (
                r#"{"hooks": null, "effortLevel": "max", "unheardOf": 1, "env": {"PORT": 80}}"#,
                false,
            ),
            (
                r#"{"permissions": {"deny": [3, "bash("]}, "model": 3, "model": "opus"}"#,
                false,
            ),
        ] {
            assert_eq!(
                rejection(&setup(text, "{}").settings()[0]).is_some(),
                is_rejected,
                "{text}"
            );
        }
    }

    #[test]
    fn the_nearest_value_that_the_client_takes_wins() {
        let shared = r#"{"model": "a", "effortLevel": "low", "pluginConfigs": {"p": {}}}"#;
        let value =
            |local, key| effective(&setup(shared, local), &[key]).map(|(_, node)| node.to_json());
        assert_eq!(value(r#"{"model": "b"}"#, "model"), Some("b".into()));
        assert_eq!(
            value(r#"{"model": "b", "verbose": 1}"#, "model"),
            Some("a".into())
        );
        assert_eq!(
            value(r#"{"effortLevel": "max"}"#, "effortLevel"),
            Some("low".into())
        );
        assert_eq!(value("{}", "pluginConfigs"), None);
    }
}
