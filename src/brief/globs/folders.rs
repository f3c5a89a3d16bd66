//! Finding the project's folders that a word or a path stands for.

use indexmap::IndexSet;

use crate::format::{Span, glob};
use crate::language::phrases::request::Area;
use crate::language::words::is_unspaced;

/// More folders of one name than this are matched by the name alone.
const MOST_LISTED: usize = 3;

/// What the folder for each part of a project is usually called, the likeliest first.
#[rustfmt::skip]
pub const AREAS: [(Area, &[&str]); 5] = [
    (Area::Migrations, &["migrations", "alembic/versions", "db/migrate", "migration", "migrate"]),
    (Area::Translations, &["locales", "locale", "i18n", "translations", "lang", "l10n"]),
    (Area::Frontend, &["frontend", "front-end", "web", "webapp", "client", "ui", "www"]),
    (Area::Backend, &["backend", "back-end", "server", "api"]),
    (Area::Docs, &["docs", "doc", "documentation"]),
];

/// Whether the path's last parts are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    let rest = path.strip_suffix(tail);
    rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

fn all(files: &[String]) -> impl Iterator<Item = &str> {
    files
        .iter()
        .flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]))
}

/// The folders that pass the test, without those inside another.
fn outermost(files: &[String], is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let found: IndexSet<_> = all(files).filter(|folder| is_wanted(folder)).collect();
    let is_inner = |folder: &str| {
        let mut parents = folder.match_indices('/');
        parents.any(|(end, _)| found.contains(&folder[..end]))
    };
    found.iter().copied().filter(|it| !is_inner(it)).collect()
}

/// The folders whose path ends so.
pub fn named<'a>(files: &'a [String], tail: &str) -> Vec<&'a str> {
    outermost(files, |folder| ends_with(folder, tail))
}

/// The folder at a typed path: from the root if it is there, and else wherever it is.
pub fn at(files: &[String], path: &str) -> Vec<String> {
    let path = path.trim_end_matches('/');
    let found = named(files, path);
    if found.is_empty() || found.contains(&path) {
        return vec![glob::escape(path)];
    }
    spelt(&found)
}

/// The folders with the first of these names that the project has. Only the nearest to the root
/// count for a later name, which many a folder has for other reasons.
pub fn of_area(files: &[String], names: &[&str]) -> Vec<String> {
    for (rank, name) in names.iter().enumerate() {
        let mut found = named(files, name);
        let depth = |folder: &str| folder.matches('/').count();
        let least = found.iter().map(|it| depth(it)).min();
        if rank > 0 && !name.contains('/') {
            found.retain(|folder| Some(depth(folder)) == least && depth(folder) <= 1);
        }
        if !found.is_empty() {
            return spelt(&found);
        }
    }
    if files.is_empty() {
        return vec![format!("**/{}", names[0])];
    }
    Vec::new()
}

/// The folders that are called by the word, in any case, in the singular or the plural.
pub fn like<'a>(files: &'a [String], word: &str) -> Vec<&'a str> {
    let singular = |name: &str| {
        name.trim_matches(['_', '.'])
            .trim_end_matches('s')
            .to_lowercase()
    };
    let wanted = singular(word);
    outermost(files, |folder| {
        let name = folder.rsplit('/').next().unwrap_or_default();
        name.len().abs_diff(word.len()) <= 2 && !wanted.is_empty() && singular(name) == wanted
    })
}

/// Where the text has the name of a folder in a script without spaces.
pub fn unspaced_names(files: &[String], text: &str) -> Vec<Span> {
    let names = all(files).filter_map(|folder| folder.rsplit('/').next());
    let names: IndexSet<_> = names.filter(|name| name.contains(is_unspaced)).collect();
    let found = names.into_iter().filter_map(|name| {
        let start = text.find(name)?;
        Some(start..start + name.len())
    });
    found.collect()
}

/// The folders that several words agree on: `api/handlers` for "API handlers". If they agree on
/// none, the last word is the noun.
pub fn narrowest(matched: Vec<Vec<&str>>) -> Vec<String> {
    let is_inside = |inner: &str, outer: &str| {
        let rest = inner.strip_prefix(outer);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let is_agreed = |folder: &&str| {
        let holds = |others: &Vec<&str>| others.iter().any(|other| is_inside(folder, other));
        matched.iter().all(holds)
    };
    let agreed: Vec<_> = matched
        .iter()
        .flatten()
        .copied()
        .filter(is_agreed)
        .collect();
    match matched.last() {
        Some(last) if agreed.is_empty() => spelt(last),
        _ => spelt(&agreed),
    }
}

fn spelt(folders: &[&str]) -> Vec<String> {
    let shortened = |folder: &&str| match folder.rsplit_once('/') {
        Some((_, name)) if folders.len() > MOST_LISTED => format!("**/{}", glob::escape(name)),
        _ => glob::escape(folder),
    };
    Vec::from_iter(folders.iter().map(shortened).collect::<IndexSet<_>>())
}
