//! A text that asks for several hooks, as a request for each.

use super::{HookError, guard};
use crate::brief::guards::{self, Hooks, Project};
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::jobs::blueprints::{Everyday, HookAction, Origin};
use crate::jobs::new::{GenerateError, Job, Request, Text};
use crate::language::negation;
use crate::language::preferences::Preferences;

/// What a request comes to.
pub struct Instructions {
    /// Never empty.
    pub requests: Vec<Request>,
    pub hooks: Hooks,
}

impl Instructions {
    pub fn of(request: &Request, setup: &Setup) -> Result<Self, GenerateError> {
        let whole = |hooks| Self {
            requests: vec![request.clone()],
            hooks,
        };
        if request.kind != Kind::Hook || request.guard.is_some() {
            return Ok(whole(Hooks::default()));
        }
        let job = Job::new(request, setup)?;
        let action = job.blueprint.manifest.hook.action;
        let is_guard = action == Some(HookAction::Guard);
        let is_open = request.blueprint.is_none()
            && job.blueprint.origin == Origin::BuiltIn
            && request.given().all(guard::takes);
        if !is_guard && !is_open {
            return Ok(whole(Hooks::default()));
        }
        let mut hooks = match &request.brief {
            Some(brief) if !brief.hooks.is_empty() => brief.hooks.clone(),
            _ => guards::read(request.said(), &Project::of(setup)),
        };
        if !job.bans.is_empty() {
            // The flags spell out what the text has only words for.
            let mut requests = each(request, &job, &hooks);
            if hooks.guards.len() != 1 || !request.options.hook.paths.is_empty() {
                requests = vec![request.clone()];
            }
            return Ok(Self { requests, hooks });
        }
        if !hooks.has_hook() {
            let is_chore = matches!(action, Some(HookAction::Everyday(_) | HookAction::Allow));
            if is_open && !is_chore && is_for_a_setting(request) {
                let line = Request {
                    name: request.name.clone(),
                    ..memory_line(request, request.said().to_owned())
                };
                return Ok(Self {
                    requests: vec![line],
                    hooks: Hooks::default(),
                });
            }
            // "Never use alert()" must not become a notification. Work that is turned down has its
            // own message.
            let is_unread_ban = action == Some(HookAction::Everyday(Everyday::Notify))
                && guards::may_forbid(request.said())
                && !job.slots.is_declined;
            if is_guard && hooks.left_over.is_empty() && !request.said().is_empty() {
                hooks.left_over.push(request.said().to_owned());
            } else if is_chore && !is_unread_ban {
                hooks.left_over.clear();
            }
            return Ok(whole(hooks));
        }
        // A chore that was reworded, or cut from its text, is read by itself.
        let is_whole_text = !is_guard
            && !job.slots.is_declined
            && action.is_some()
            && hooks.chores.iter().all(|it| request.said().contains(it))
            && !guards::may_forbid(request.said());
        if hooks.guards.is_empty() && hooks.chores.len() == 1 && is_whole_text {
            return Ok(whole(hooks));
        }
        let requests = each(request, &job, &hooks);
        Ok(Self { requests, hooks })
    }

    /// The clauses that nothing would enforce, unless flags take their place.
    pub fn left_over(&self) -> &[String] {
        let options = &self.requests[0].options.hook;
        if options.bans.is_empty() && options.paths.is_empty() {
            &self.hooks.left_over
        } else {
            &[]
        }
    }

    /// Whether some hook would be written.
    pub fn has_hook(&self) -> bool {
        self.hooks.has_hook()
    }

    /// Refuses to leave a clause out in silence. With `--remember` it becomes a memory line.
    pub fn complete(mut self) -> Result<Self, HookError> {
        let clauses = self.left_over().to_vec();
        if clauses.is_empty() {
            return Ok(self);
        }
        let first = &self.requests[0];
        if first.options.hook.remember != Some(true) {
            let enforced = self.hooks.guards.iter().map(|it| it.policy.describe());
            return Err(HookError::LeftOver {
                clauses,
                enforced: enforced.chain(self.hooks.chores).collect(),
            });
        }
        // A clause may lean on its neighbours, so Claude is told the whole text.
        let typed = match first.said() {
            "" => clauses.join("; "),
            said => said.to_owned(),
        };
        let line = memory_line(first, typed);
        if !self.has_hook() {
            self.requests.clear();
        }
        self.requests.push(line);
        Ok(self)
    }
}

/// Whether a setting does what the text asks, with no ban beside it that would go unenforced.
fn is_for_a_setting(request: &Request) -> bool {
    request.options.hook.remember != Some(false)
        && !Preferences::of(request.said()).is_empty()
        && !negation::has_ban(request.said())
}

fn memory_line(request: &Request, typed: String) -> Request {
    Request {
        scope: request.scope,
        text: Some(Text::read(Kind::Memory, typed)),
        ..Request::new(Kind::Memory)
    }
}

fn each(request: &Request, job: &Job<'_>, hooks: &Hooks) -> Vec<Request> {
    let is_guard = job.blueprint.manifest.hook.action == Some(HookAction::Guard);
    let blueprint = if is_guard {
        &job.blueprint.name
    } else {
        guard::BLUEPRINT
    };
    let mut requests = Vec::new();
    for guard in &hooks.guards {
        requests.push(Request {
            guard: Some(guard.clone()),
            blueprint: Some(blueprint.to_owned()),
            ..request.clone()
        });
    }
    for chore in &hooks.chores {
        requests.push(Request {
            name: request.name.clone(),
            scope: request.scope,
            text: Some(Text::read(Kind::Hook, chore.clone())),
            ..Request::new(Kind::Hook)
        });
    }
    for (number, later) in (2..).zip(requests.iter_mut().skip(1)) {
        later.name = request
            .name
            .as_ref()
            .map(|name| Name::numbered(name.as_str(), number));
    }
    requests
}
