//! Editing a hook that stands in a settings file.

use serde_json::{Value, json};

use super::work::Work;
use super::{EditError, json};
use crate::change::plan::Edit;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Kind, Scope};
use crate::claude::handler::MatcherGroup;
use crate::format::json::JsonEdit;
use crate::jobs::new::{Opt, local};

/// One handler as it is to be, with its event and matcher.
pub struct Wanted {
    pub event: String,
    pub matcher: String,
    pub handler: Value,
}

pub fn edit(work: &mut Work<'_>, hooks: &[Hook<'_>]) -> Result<(), EditError> {
    let matcher_flag = Opt::Matcher.row().key;
    let is_named = hooks[0].own_call().is_some_and(|it| it.name().is_some());
    if let Some(flag) = json::other_flags(work).find(|flag| *flag != matcher_flag) {
        if !is_named {
            return Err(work.idle(flag));
        }
        let name = work.old.name.clone();
        let flag = flag.clone();
        return Err(EditError::NeedsNewHook { flag, name });
    }
    if work.is_renamed() && !is_named {
        return Err(EditError::Nameless);
    }
    let typed = work.changes.flags.get(matcher_flag);
    let mut wanted = Vec::new();
    for hook in hooks {
        let mut handler = Value::from(json::with_fields(work, hook.node)?);
        if work.is_renamed()
            && let Some(Value::Array(words)) = handler.get_mut("args")
            && let Some(at) = words.iter().position(|word| word == "--name")
            && let Some(name) = words.get_mut(at + 1)
        {
            *name = work.new.name.as_str().into();
        }
        let matcher = match typed.and_then(|typed| typed.last()) {
            Some(matcher) => matcher,
            None if work.changes.unset.iter().any(|it| it == matcher_flag) => "",
            None => hook.group.matcher_text(),
        };
        wanted.push(Wanted {
            event: hook.group.member.key.clone(),
            matcher: matcher.to_owned(),
            handler,
        });
    }
    replace(work, hooks, wanted)?;
    carry_tests(work)
}

/// Handlers that keep their file and events are changed where they stand.
pub fn replace(
    work: &mut Work<'_>,
    hooks: &[Hook<'_>],
    wanted: Vec<Wanted>,
) -> Result<(), EditError> {
    let path = &work.old.path;
    let events = hooks.iter().map(|hook| &hook.group.member.key);
    let stays = !work.changes_scope() && events.eq(wanted.iter().map(|it| &it.event));
    let is_alone = hooks.iter().all(|hook| hook.group.hooks().count() == 1);
    let matchers = hooks.iter().map(|hook| hook.group.matcher_text());
    let keeps_matchers = matchers.eq(wanted.iter().map(|it| it.matcher.as_str()));
    let keeps_groups = stays && keeps_matchers;
    if !is_alone && !keeps_groups {
        let file = work.show(path);
        return Err(EditError::SharedGroup { file });
    }
    if stays {
        let file = work.open(&work.setup.files, path)?;
        let mut text = file.text().to_owned();
        for (hook, wanted) in hooks.iter().zip(wanted).rev() {
            text = if keeps_matchers {
                json::patch(&text, hook.node, &wanted.handler)?
            } else {
                json::patch(&text, hook.group.node, &wanted.into_group())?
            };
        }
        work.rewrite(path, &file, &text);
        return Ok(());
    }
    for hook in hooks {
        let edit = JsonEdit::RemoveItem {
            at: vec!["hooks".to_owned(), hook.group.member.key.clone()],
            value: hook.group.node.to_json(),
            prune: 2,
        };
        work.plan.edit_json(path, edit);
    }
    let settings = work.setup.places.settings_file(work.new.scope)?;
    let first = work.plan.steps.len();
    for wanted in wanted {
        let event = wanted.event.clone();
        let edit = JsonEdit::append(&["hooks", &event], wanted.into_group());
        work.plan.push(&settings, Edit::Json(edit));
    }
    if hooks[0].own_call().is_some() {
        let notice = MatcherGroup::missing_notice();
        let edit = JsonEdit::append(&notice.location(), notice.to_json());
        work.plan.edit_json(&settings, edit);
        work.own_steps_from(first);
    } else if work.changes_scope() {
        let note = "only its entry moves; a script that it runs stays where it is";
        work.notes.push(note.to_owned());
    }
    Ok(())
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
    fn into_group(self) -> Value {
        if self.matcher.is_empty() {
            return json!({"hooks": [self.handler]});
        }
        json!({"matcher": self.matcher, "hooks": [self.handler]})
    }
}
