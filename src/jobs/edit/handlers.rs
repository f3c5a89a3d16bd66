//! Editing a hook that stands in a settings file.

use serde_json::{Value, json};

use super::work::Work;
use super::{EditError, everyday, json};
use crate::change::plan::Edit;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Kind, Scope};
use crate::claude::handler::MatcherGroup;
use crate::format::json::JsonEdit;
use crate::format::lines;
use crate::jobs::new::fields::COMMAND;
use crate::jobs::new::{Opt, local};

/// One handler as it is to be, with its event and matcher.
pub struct Wanted {
    pub event: String,
    pub matcher: String,
    pub handler: Value,
}

pub fn edit(work: &mut Work<'_>, hooks: &[Hook<'_>]) -> Result<(), EditError> {
    let is_named = hooks[0].own_call().is_some_and(|it| it.name().is_some());
    let options = options(hooks[0]);
    let is_option = |flag: &&String| options.iter().any(|it| it.row().key == *flag);
    if let Some(flag) = json::other_flags(work).find(|flag| !is_option(flag)) {
        return Err(work.idle(flag));
    }
    if work.is_renamed() && !is_named {
        return Err(EditError::Nameless);
    }
    if hooks[0].own_call().is_some() {
        everyday::vet(work, hooks)?;
    }
    let changes = work.changes;
    let typed = |option: Opt| changes.flags.get(option.row().key).and_then(|it| it.last());
    let mut wanted = Vec::new();
    for hook in hooks {
        let mut handler = json::with_fields(work, hook.node)?;
        if hook.own_call().is_some() {
            everyday::apply(work, *hook, &mut handler);
        } else if let Some(line) = typed(Opt::Run) {
            // With `args`, the client would take the whole line for a program's name.
            handler.shift_remove("args");
            handler.insert(COMMAND.key.to_owned(), line.as_str().into());
        }
        let matcher = match typed(Opt::Matcher) {
            Some(matcher) => matcher,
            None if changes.unset.iter().any(|it| it == Opt::Matcher.row().key) => "",
            None => hook.group.matcher_text(),
        };
        wanted.push(Wanted {
            event: typed(Opt::Event).unwrap_or(&hook.group.member.key).clone(),
            matcher: matcher.to_owned(),
            handler: handler.into(),
        });
    }
    replace(work, hooks, wanted)?;
    everyday::renew_tests(work, hooks[0])?;
    carry_tests(work)
}

/// What can be changed about a hook that is no guard, besides the fields of its handler.
pub fn options(hook: Hook<'_>) -> Vec<Opt> {
    let mut options = Vec::new();
    if hook.own_call().is_some() {
        options.extend(everyday::OPTIONS);
        options.retain(|it| everyday::takes(hook, it.row().key));
    } else {
        if hook.launch().is_some() {
            options.push(Opt::Run);
        }
        options.push(Opt::Event);
    }
    options.push(Opt::Matcher);
    options
}

/// Handlers that keep their file and events are changed where they stand. One that shares its
/// entry leaves it for another matcher.
pub fn replace(
    work: &mut Work<'_>,
    hooks: &[Hook<'_>],
    wanted: Vec<Wanted>,
) -> Result<(), EditError> {
    let path = &work.old.path;
    let is_alone = |hook: &&Hook<'_>| hook.group.hooks().count() == 1;
    let (alone, sharing): (Vec<_>, Vec<_>) = hooks.iter().partition(is_alone);
    let matchers = hooks.iter().map(|hook| hook.group.matcher_text());
    let keeps_matchers = matchers.eq(wanted.iter().map(|it| it.matcher.as_str()));
    let events = hooks.iter().map(|hook| &hook.group.member.key);
    let stays = !work.changes_scope()
        && events.eq(wanted.iter().map(|it| &it.event))
        && (keeps_matchers || sharing.is_empty());
    let file = work.open(&work.setup.files, path)?;
    let mut text = file.text().to_owned();
    let is_own = hooks[0].own_call().is_some();
    let removals = alone.into_iter().map(removal);
    let mut additions: Vec<_> = wanted.iter().map(Wanted::addition).collect();
    if is_own {
        let notice = MatcherGroup::missing_notice();
        additions.push(JsonEdit::append(&notice.location(), notice.to_json()));
    }
    if stays {
        for (hook, wanted) in hooks.iter().zip(&wanted).rev() {
            text = if keeps_matchers {
                json::patch(&text, hook.node, &wanted.handler)?
            } else {
                json::patch(&text, hook.group.node, &wanted.group())?
            };
        }
        return work.rewrite_entries(&text, removals.collect(), additions);
    }
    for hook in sharing.iter().rev() {
        text = without_handler(&text, hook)?;
    }
    work.rewrite(path, &file, &text);
    for removal in removals {
        work.plan.edit_json(path, removal);
    }
    let settings = work.setup.places.settings_file(work.new.scope)?;
    let first = work.plan.steps.len();
    for addition in additions {
        work.plan.edit_json(&settings, addition);
    }
    let owner = work.old.thing();
    if is_own || work.recorded.iter().any(|part| part.owner == owner) {
        work.own_steps_from(first);
    }
    if !is_own && work.changes_scope() {
        let note = "only its entry moves; a script that it runs stays where it is";
        work.notes.push(note.to_owned());
    }
    Ok(())
}

/// Takes out the hook's whole entry.
fn removal(hook: &Hook<'_>) -> JsonEdit {
    JsonEdit::RemoveItem {
        at: vec!["hooks".to_owned(), hook.group.member.key.clone()],
        value: hook.group.node.to_json(),
        prune: 2,
    }
}

/// Only text from the start of the hook's entry on changes.
fn without_handler(text: &str, hook: &Hook<'_>) -> Result<String, EditError> {
    let removal = JsonEdit::RemoveItem {
        at: vec!["hooks".to_owned()],
        value: hook.node.to_json(),
        prune: 0,
    };
    let span = hook.group.node.span.clone();
    Ok(match removal.apply(&text[span.clone()])? {
        Some(edited) => lines::splice(text, span, &edited.text),
        None => text.to_owned(),
    })
}

/// The last step of every hook's edit, which also keeps new local files out of git.
pub fn carry_tests(work: &mut Work<'_>) -> Result<(), EditError> {
    let places = &work.setup.places;
    let from = places.tests_of(Kind::Hook, &work.old.name, work.old.scope)?;
    let to = places.tests_of(Kind::Hook, &work.new.name, work.new.scope)?;
    work.carry(&work.files()?, &from, &to)?;
    if work.new.scope == Scope::Local {
        let first = work.plan.steps.len();
        local::ignore_local_files(&mut work.plan, places);
        work.own_steps_from(first);
    }
    if work.old.scope == Scope::Local && from != to {
        let list = places.ignore_file();
        let line = places.show(&from);
        let text = work.setup.files.read_text(&list).ok().flatten();
        if text.is_some_and(|text| text.lines().any(|held| held == line)) {
            work.plan.push(list, Edit::RemoveLine(line));
        }
    }
    Ok(())
}

impl Wanted {
    fn addition(&self) -> JsonEdit {
        JsonEdit::append(&["hooks", &self.event], self.group())
    }

    fn group(&self) -> Value {
        if self.matcher.is_empty() {
            return json!({"hooks": [self.handler]});
        }
        json!({"matcher": self.matcher, "hooks": [self.handler]})
    }
}
