//! Patterns in `paths` that match too little or too much.

mod dead_glob;
mod glob_matches_nothing;
mod unscoped_rule;

use super::prelude::{Context, Group, Role, Subject};
use crate::format::tree::Member;

pub(super) const GROUP: Group = Group {
    title: "Globs",
    rules: &[
        dead_glob::RULE,
        unscoped_rule::RULE,
        glob_matches_nothing::RULE,
    ],
};

/// Each rule or skill that has `paths`, with that field and its patterns.
fn patterns<'a>(cx: &Context<'a>) -> impl Iterator<Item = (Subject<'a>, &'a Member, Vec<String>)> {
    let with_paths = |subject: Subject<'a>| {
        Some((
            subject,
            subject.field("paths")?,
            subject.frontmatter.list("paths")?,
        ))
    };
    cx.subjects(&[Role::Rule, Role::Skill])
        .filter_map(with_paths)
}
