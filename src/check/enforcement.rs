//! Whether a setup enforces a ban already.

use rustc_hash::FxHashMap;
use serde_json::Map;

use crate::claude::client::calls;
use crate::claude::client::hook_io::{Decision, ToolCall};
use crate::claude::facts::Tool;
use crate::claude::project::Setup;
use crate::runtime::guard::file::Inventory;
use crate::runtime::guard::{Action, Target};

/// The guards and permission rules of a setup.
pub struct Enforcement<'a> {
    setup: &'a Setup,
    /// What the guards ban, by target.
    guarded: FxHashMap<String, Vec<Action>>,
}

impl<'a> Enforcement<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        let mut guarded = FxHashMap::<_, Vec<_>>::default();
        for policy in Inventory::of(setup).policies() {
            for ban in policy.bans {
                guarded.entry(ban.target).or_default().push(ban.action);
            }
        }
        Self { setup, guarded }
    }

    /// Whether doing this to a path pattern or command is denied, or put to the person.
    pub fn stops(&self, action: impl Into<Action>, target: &str) -> bool {
        let action = action.into();
        let guarded = self.guarded.get(target);
        guarded.is_some_and(|actions| actions.contains(&action))
            || self.decision(action, target) > Some(Decision::Allow)
    }

    /// What the permission rules decide of a call that does it.
    fn decision(&self, action: Action, target: &str) -> Option<Decision> {
        let (tool, parameter, value) = match action {
            Action::Run => (Tool::Bash, "command", target.to_owned()),
            Action::Edit => (Tool::Edit, "file_path", self.sample_file(target)?),
            Action::Read => (Tool::Read, "file_path", self.sample_file(target)?),
            _ => return None,
        };
        let call = ToolCall {
            name: tool.name(),
            input: &Map::from_iter([(parameter.to_owned(), value.into())]),
        };
        Some(calls::deciding_rule(self.setup, call)?.decision)
    }

    /// The absolute path of one file that the pattern covers.
    fn sample_file(&self, pattern: &str) -> Option<String> {
        let places = &self.setup.places;
        let sample = Target::all(pattern).ok()?.first()?.sample();
        let file = match sample.strip_prefix("~/") {
            Some(inside) => places.home.as_ref()?.join(inside),
            None => places.root.join(sample),
        };
        Some(file.display().to_string())
    }
}
