//! The handlers that start claudegen for a guards file: one an event, whatever the file holds.

use crate::claude::client::hooks::{Group, Source};
use crate::claude::facts::Event;
use crate::claude::facts::server::SERVER_PREFIX;
use crate::claude::handler::{FilesCall, Handler, MatcherGroup};
use crate::claude::project::{JsonFile, Layout, guards_file};
use crate::format::json::JsonEdit;
use crate::runtime::guard::{Action, Ban, Policy};

/// The groups that a settings file should have.
#[derive(Debug, Default)]
pub struct Handlers(pub Vec<MatcherGroup>);

/// What a settings file needs in order to have those groups, and no others for guards files.
#[derive(Debug, Default)]
pub struct Mend {
    pub missing: Vec<MatcherGroup>,
    pub surplus: Vec<MatcherGroup>,
}

impl Handlers {
    /// They cover more than these policies need, so that a guard added by hand holds at once.
    pub fn of(policies: &[&Policy], layout: Layout) -> Self {
        let usual = [Action::Edit, Action::Read, Action::Fetch];
        let mut widest = Policy {
            bans: usual.map(|action| Ban::deny(action, "*")).into(),
            ..Policy::default()
        };
        for ban in policies.iter().flat_map(|policy| &policy.bans) {
            if ban.action == Action::Tool && !ban.target.starts_with(SERVER_PREFIX) {
                widest.bans.push(ban.clone());
            }
        }
        let is_strict = policies.iter().any(|policy| policy.strict);
        let in_plugin = format!("${{CLAUDE_PLUGIN_ROOT}}/{}", guards_file::SHARED);
        let mut groups = Vec::new();
        for place in widest.registrations() {
            let call = FilesCall {
                file: (layout == Layout::Plugin).then_some(&in_plugin),
                is_strict: is_strict && place.event == Event::PreToolUse,
            };
            let mut handler = Handler::own(call.arguments());
            if call.is_strict {
                handler = handler.failing_closed();
            }
            groups.push(MatcherGroup::new(place.event, place.matcher, handler));
        }
        Self(groups)
    }

    /// A group that the person gave further fields or handlers still counts, and one with further
    /// handlers is never surplus.
    pub fn compare(&self, settings: Option<&JsonFile>) -> Mend {
        let mut mend = Mend {
            missing: self.0.clone(),
            surplus: Vec::new(),
        };
        for (group, event) in settings.into_iter().flat_map(groups_in) {
            let held = MatcherGroup::from_json(event, &group.node.to_json());
            if let Some(index) = mend.missing.iter().position(|it| serves_as(&held, it)) {
                mend.missing.remove(index);
            } else if held.handlers.len() == 1 {
                mend.surplus.push(held);
            }
        }
        mend
    }
}

impl Mend {
    /// The additions come first, so that no list is emptied and made anew.
    pub fn edits(&self) -> Vec<JsonEdit> {
        let mut edits = Vec::new();
        for group in &self.missing {
            edits.push(JsonEdit::append(&group.location(), group.to_json()));
        }
        for group in &self.surplus {
            edits.push(JsonEdit::RemoveItem {
                at: group.location().map(str::to_owned).to_vec(),
                value: group.to_json(),
                prune: 2,
            });
        }
        edits
    }
}

/// The groups in a settings file that have a handler for guards files.
pub(super) fn groups_in(settings: &JsonFile) -> impl Iterator<Item = (Group<'_>, Event)> {
    Source::Settings(settings)
        .groups()
        .filter(|group| group.hooks().any(|hook| hook.files_call().is_some()))
        .filter_map(|group| Some((group, group.known_event()?)))
}

fn serves_as(held: &MatcherGroup, wanted: &MatcherGroup) -> bool {
    let call = wanted.handlers.first().and_then(Handler::files_call);
    let covers = held.matcher == wanted.matcher || matches!(&*held.matcher, "" | "*");
    held.event == wanted.event && covers && held.handlers.iter().any(|it| it.files_call() == call)
}
