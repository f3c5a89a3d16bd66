//! Holding what a call would write into a file against the bans on text.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::pattern::UNKNOWN;
use super::policy::Within;
use super::policy::{Action, Ban, PolicyError};
use super::policy::{Class, Text};
use super::site::Site;
use super::trace::Rewrite;
use crate::program::options::listed;
use crate::system::git::Ignores;

const DOCUMENT_EXTENSIONS: &str = "md mdx mdc markdown rst adoc txt";

/// Whether a ban that names no files is about this one. Documents may speak of what code must not
/// hold, and Claude Code's own folder holds the ban itself. A secret belongs only in a file that
/// stays out of git.
pub fn is_covered_by_default(ban: &Ban, file: &Path, site: &Site) -> bool {
    if Text::parse(&ban.target) == Ok(Text::Class(Class::Secrets)) {
        return !file.ends_with(".env") && !Ignores::new(site.home.as_deref()).covers(file);
    }
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    !listed(DOCUMENT_EXTENSIONS, &extension.to_lowercase())
        && !site.roots().any(|root| {
            let own = root.join(".claude");
            file.parent() == Some(&own) || file.starts_with(own.join("tests"))
        })
}

/// What the rewrite adds or removes against the ban, in words.
pub fn breach(ban: &Ban, rewrite: &Rewrite) -> Result<Option<String>, PolicyError> {
    let text = Text::parse(&ban.target)?;
    let after = text.find(&rewrite.after, Within::Code)?;
    let is_removal = ban.action == Action::Remove;
    if (is_removal && rewrite.after.contains(UNKNOWN)) || (!is_removal && after.is_empty()) {
        return Ok(None);
    }
    let before = text.find(&rewrite.before, Within::Code)?;
    let found = match text {
        _ if is_removal => first_beyond(&before, &after),
        // To swap one secret for another is to add one.
        Text::Class(Class::Secrets) => first_beyond(&after, &before),
        _ if after.len() > before.len() => first_beyond(&after, &before),
        _ => None,
    };
    Ok(found.map(|found| match text {
        Text::Class(Class::Secrets) => text.in_words(),
        _ => format!("`{}`", found.trim()),
    }))
}

/// The first of `all` that `others` has less often.
fn first_beyond<'a>(all: &[&'a str], others: &[&str]) -> Option<&'a str> {
    let mut left = FxHashMap::<&str, isize>::default();
    for other in others {
        *left.entry(other).or_default() += 1;
    }
    all.iter().copied().find(|one| {
        let count = left.entry(one).or_default();
        *count -= 1;
        *count < 0
    })
}
