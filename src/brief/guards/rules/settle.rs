//! Putting a deed into the one shape that the rules expect.

use super::GIT_VERBS;
use crate::brief::guards::deeds::Deed;
use crate::brief::guards::object::Object;
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{Marker, Noun, Snippet};
use crate::program::options::listed;

/// Drops what says nothing, and finds the object of a deed that has only a place.
pub(super) fn settle(deed: &mut Deed, has_bounds: bool) {
    let is_git = |it: &Object| it.is(Noun::Git) || *it == Object::Command("git".to_owned());
    if deed.has(Marker::OutOfGit) || deed.places.iter().any(is_git) {
        deed.verbs
            .retain(|verb| matches!(verb, Commit | Push | Stage));
        deed.verbs.push(Commit);
    }
    if deed.has(Marker::AppendOnly) {
        deed.marks.extend([Marker::Protect, Marker::Existing]);
    }
    let has_command = deed
        .targets
        .iter()
        .any(|it| matches!(it, Object::Command(_)));
    if deed.has(Marker::Whole)
        && deed
            .places
            .iter()
            .any(|it| it.is(Noun::Project) || it.is(Noun::Code))
    {
        // "On the whole repository" is the operand `.`.
        deed.places.clear();
        deed.marks.retain(|it| *it != Marker::Whole);
        for target in &mut deed.targets {
            if let Object::Command(command) = target {
                command.push_str(" .");
            }
        }
    }
    if deed.has(Marker::Whole) && deed.targets == [Object::Code("except".to_owned())] {
        deed.targets = vec![Object::Snippet(Snippet::BareExcept, String::new())];
    }
    let goes_out = deed.does(&[Push, ForcePush, Commit]);
    let is_host = |it: &Object| goes_out && matches!(it, Object::Name(name) if listed(HOSTS, name));
    deed.places
        .retain(|it| !is_git(it) && !is_host(it) && !it.is(Noun::Project));
    if deed.verbs.is_empty()
        && (deed.has(Marker::Protect)
            || deed.has(Marker::OffLimits)
            || (deed.has(Marker::Reserved) && !has_command))
    {
        deed.verbs.push(Edit);
    }
    if deed.has(Marker::Protect) && deed.verbs == [Read] {
        deed.verbs = vec![Edit];
    }
    if deed.has(Marker::KeepOut) && has_command {
        deed.marks.retain(|it| *it != Marker::KeepOut);
    }
    if deed.verbs.is_empty()
        && (deed.has(Marker::KeepOut) || (deed.has(Marker::OutOf) && deed.targets.is_empty()))
    {
        deed.verbs.push(Access);
    }
    let is_vague = |it: &Object| {
        matches!(
            it,
            Object::Noun(Noun::Files | Noun::Code | Noun::Everything)
        )
    };
    if deed.has(Marker::Copula) && !deed.targets.iter().all(is_vague) {
        deed.targets.retain(|it| !is_vague(it));
    }
    let is_text = |it: &Object| {
        matches!(
            it,
            Object::Code(_)
                | Object::Snippet(..)
                | Object::Noun(Noun::CoAuthor | Noun::Attribution)
        )
    };
    if deed.verbs.is_empty() && deed.targets.last().is_some_and(is_text) {
        // "The tests must have no sleeps".
        let is_place = |it: &mut Object| {
            matches!(
                it,
                Object::Path(_)
                    | Object::Type(_)
                    | Object::Noun(Noun::Code | Noun::Tests | Noun::Message | Noun::PullRequest)
            )
        };
        deed.places.extend(deed.targets.extract_if(.., is_place));
    }
    let is_qualified = !deed.kinds.is_empty();
    let is_on_files = !deed.does(&[Run, Install, Push, ForcePush, Deploy, Publish, Merge]);
    if deed.targets.iter().all(is_vague) && !is_qualified {
        if deed.targets.is_empty() && !deed.with.is_empty() && deed.verbs.is_empty() {
            deed.targets = std::mem::take(&mut deed.with);
        } else if deed.does(&[Commit]) && deed.with.iter().any(|it| !matches!(it, Object::Flag(_)))
        {
            let is_about_code = !deed.targets.is_empty();
            deed.targets = std::mem::take(&mut deed.with);
            if !is_about_code {
                deed.places.push(Object::Noun(Noun::Message));
            }
        } else if is_on_files && deed.with.iter().any(|it| matches!(it, Object::Path(_))) {
            deed.targets = std::mem::take(&mut deed.with);
        } else if is_on_files && deed.places.iter().any(|it| !it.is(Noun::Root)) {
            deed.targets = std::mem::take(&mut deed.places);
        } else if deed.does(GIT_VERBS) || deed.does(&[Deploy, Publish, Stash]) {
            deed.targets.clear();
        } else if deed.targets.is_empty()
            && (has_bounds || deed.traits.contains(&Noun::Header) || deed.does(&[Install]))
        {
            deed.targets.push(Object::Noun(Noun::Files));
        }
    }
    if deed.traits.contains(&Noun::Force) && deed.verbs == [Push] {
        deed.verbs = vec![ForcePush];
    }
}

const HOSTS: &str = "origin github gitlab";
