//! Showing the client another description for a skill or subagent, without touching the project.

use std::path::Path;
use std::{fs, io};

use super::Stage;
use crate::claude::client::listing::Entry;
use crate::claude::facts::Kind;
use crate::claude::project::{Document, Layout, Setup};
use crate::format::frontmatter::{self, Frontmatter, State};
use crate::format::lines;

/// Lays out `text` as the entry's file in an empty folder.
/// Returns the stage, and the name that it goes by there.
pub(super) fn stage(
    setup: &Setup,
    entry: &Entry<'_>,
    text: &str,
    folder: &Path,
) -> io::Result<(Stage, String)> {
    let site = &entry.document.site;
    let put = |relative: &Path, text: &str| {
        let path = folder.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    };
    if site.layout == Layout::Plugin {
        let documents = [setup.skills(), setup.commands(), setup.agents()]
            .into_iter()
            .flatten();
        for Document {
            path, text: own, ..
        } in documents.filter(|document| document.site == *site)
        {
            let relative = path.strip_prefix(&site.root).map_err(io::Error::other)?;
            put(
                relative,
                if *path == entry.document.path {
                    text
                } else {
                    own
                },
            )?;
        }
        let plugin = entry.name.split(':').next();
        put(
            Path::new(".claude-plugin/plugin.json"),
            &serde_json::json!({ "name": plugin }).to_string(),
        )?;
        return Ok((
            Stage {
                plugin: Some(folder.into()),
                ..Stage::default()
            },
            entry.name.clone(),
        ));
    }
    // An added folder can't take over a name, so the original is hidden and the copy goes by a name
    // next to it.
    let name = format!("{}-2", entry.name.replace([':', '/', '\\'], "-"));
    let copy = with_field(text, "name", &name).unwrap_or_else(|| text.to_owned());
    let added = Some(folder.into());
    let original = Some(entry.name.clone());
    let (file, stage) = match entry.kind {
        Kind::Subagent => (
            format!("agents/{name}.md"),
            Stage {
                added,
                hidden_agent: original,
                ..Stage::default()
            },
        ),
        _ => (
            format!("skills/{name}/SKILL.md"),
            Stage {
                added,
                hidden_skill: original,
                ..Stage::default()
            },
        ),
    };
    put(&Path::new(".claude").join(file), &copy)?;
    Ok((stage, name))
}

/// The file with one frontmatter field set and every other byte kept.
/// `None` if the client wouldn't read it back.
pub(super) fn with_field(text: &str, key: &str, value: &str) -> Option<String> {
    let parsed = Frontmatter::parse(text);
    let ending = lines::ending(text);
    let field = format!("{key}: {}", frontmatter::render_value(&value.into()));
    let at = |offset| offset..offset;
    let changed = match (&parsed.state, parsed.fields.member(key)) {
        (_, Some(old)) => lines::splice(text, old.key_span.start..old.node.span.end, &field),
        (State::Absent, _) => lines::splice(
            text,
            at(parsed.body_start),
            &["---", &field, "---", ""].join(ending),
        ),
        _ => lines::splice(text, at(parsed.yaml.start), &(field + ending)),
    };
    (Frontmatter::parse(&changed).text(key)? == value).then_some(changed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_field_is_set_and_the_rest_is_kept(
            value in "a[a畫:#\"' -]{0,12}",
            old in "(description: (x|>\n  x\n  y|\"x\" # note)\n)?",
            ending in "\r?\n",
        ) {
            let text = format!("\u{feff}---\nname: a\n{old}model: haiku\n---\nBody\n");
            let text = text.replace('\n', &ending);
            let changed = with_field(&text, "description", &value).unwrap();
            prop_assert!(changed.ends_with(&"model: haiku\n---\nBody\n".replace('\n', &ending)));
            prop_assert_eq!(Frontmatter::parse(&changed).text("name").unwrap(), "a");
        }
    }
}
