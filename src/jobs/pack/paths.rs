//! Finding the files that a text refers to, taking them along, and pointing the text at
//! `${CLAUDE_PLUGIN_ROOT}`.

use std::path::{Path, PathBuf};

use super::bundle::{Bundle, editable};
use super::neighbours;
use super::path_text::{ends_of_path, is_run, last_line, quoted_root, starts_a_word};
use crate::change::plan::{Bytes, Content};
use crate::claude::facts::files::{LOCAL_SETTINGS_FILE, MEMORY_FILE, SETTINGS_FILE};
use crate::claude::facts::plugin;
use crate::claude::project::Layout;
use crate::jobs::share::source;
use crate::program::Language;
use crate::system::disk;

pub(super) const ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";
/// Where files go that have no place of their own in a plugin.
const OTHER_FILES: &str = "files";

pub(super) const PROJECT_PREFIXES: &[&str] = &[
    "\"${CLAUDE_PROJECT_DIR}\"/",
    "\"$CLAUDE_PROJECT_DIR\"/",
    "${CLAUDE_PROJECT_DIR}/",
    "$CLAUDE_PROJECT_DIR/",
    "\"${CLAUDE_PROJECT_DIR:-.}\"/",
    "${CLAUDE_PROJECT_DIR:-.}/",
    "${CLAUDE_PROJECT_DIR:-$PWD}/",
    "$env:CLAUDE_PROJECT_DIR/",
    "\"$(git rev-parse --show-toplevel)\"/",
    "$(git rev-parse --show-toplevel)/",
    "./",
    "",
];
const USER_PREFIXES: &[&str] = &[
    "~/.claude/",
    "\"$HOME\"/.claude/",
    "\"${HOME}\"/.claude/",
    "$HOME/.claude/",
    "${HOME}/.claude/",
    "${CLAUDE_CONFIG_DIR}/",
    "$CLAUDE_CONFIG_DIR/",
];
/// What a text that names one of these means is the setup of whoever runs it.
pub(super) const THEIR_OWN: &[&str] = &[SETTINGS_FILE, LOCAL_SETTINGS_FILE, MEMORY_FILE, "rules"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax<'a> {
    /// Instructions. A file outside the setup is taken to be the reader's own.
    Prose,
    /// A line for a shell.
    Shell,
    /// One word of a command that no shell sees, with the words before it.
    Word(&'a str),
}

pub(super) struct Relocated {
    pub text: String,
    /// Whether it runs a script of the setup that can't travel.
    pub is_stranded: bool,
}

struct Reference {
    length: usize,
    path: PathBuf,
    is_run: bool,
}

impl Bundle<'_> {
    pub fn relocate(&mut self, text: &str, syntax: Syntax) -> Relocated {
        let mut relocated = Relocated {
            text: String::new(),
            is_stranded: false,
        };
        let mut copied = 0;
        let own_root = format!("{}/", disk::slashed(&self.site.root));
        let known = if self.site.layout == Layout::Config {
            USER_PREFIXES
        } else {
            PROJECT_PREFIXES
        };
        let prefixes: Vec<_> = [own_root.as_str()]
            .into_iter()
            .chain(known.iter().copied())
            .collect();
        for (at, _) in text
            .char_indices()
            .filter(|(at, _)| starts_a_word(text, *at))
        {
            if at < copied {
                continue;
            }
            let Some(reference) = self.reference_at(text, at, &prefixes, syntax) else {
                continue;
            };
            let Some(place) = self.carry(&reference.path) else {
                relocated.is_stranded |=
                    reference.is_run && reference.path.starts_with(self.site.setup_folder());
                continue;
            };
            let root = if syntax == Syntax::Shell {
                quoted_root(&text[..at])
            } else {
                ROOT.to_owned()
            };
            relocated
                .text
                .extend([&text[copied..at], &root, "/", &disk::slashed(&place)]);
            copied = at + reference.length;
        }
        relocated.text = self.names.in_text(&(relocated.text + &text[copied..]));
        relocated
    }

    fn reference_at(
        &self,
        text: &str,
        at: usize,
        prefixes: &[&str],
        syntax: Syntax,
    ) -> Option<Reference> {
        let (prefix, rest) = prefixes
            .iter()
            .find_map(|prefix| Some((prefix, text[at..].strip_prefix(prefix)?)))?;
        let is_in_setup = self.site.layout == Layout::Config || rest.starts_with(".claude/");
        if syntax == Syntax::Prose && !is_in_setup {
            return None;
        }
        let name = ends_of_path(rest)
            .map(|end| &rest[..end])
            .find(|name| self.site.root.join(name).exists())?;
        let path = disk::normalise(&self.site.root.join(name));
        let before = if let Syntax::Word(earlier) = syntax {
            format!("{earlier} {}", &text[..at])
        } else {
            last_line(&text[..at]).to_owned()
        };
        let is_run = syntax != Syntax::Prose && path.is_file() && is_run(&before, name);
        let is_written =
            syntax == Syntax::Shell && before.trim_end_matches([' ', '"', '\'']).ends_with('>');
        let travels = match path.strip_prefix(self.site.setup_folder()) {
            _ if self.place_among_chosen(&path).is_some() => true,
            Ok(inside) if path.is_dir() => syntax != Syntax::Prose && inside.starts_with("hooks"),
            Ok(inside) => {
                !is_written
                    && !source::is_state(inside)
                    && !THEIR_OWN.iter().any(|own| inside.starts_with(own))
            }
            Err(_) => {
                is_run
                    && path.starts_with(&self.site.root)
                    && !path.ancestors().any(source::is_installed)
            }
        };
        travels.then(|| Reference {
            length: prefix.len() + name.len(),
            path,
            is_run,
        })
    }

    fn place_among_chosen(&self, path: &Path) -> Option<PathBuf> {
        path.ancestors().find_map(|source| {
            let place = self.chosen.get(source)?;
            Some(
                place
                    .iter()
                    .chain(path.strip_prefix(source).ok()?)
                    .collect(),
            )
        })
    }

    /// Packs a file or folder that something refers to, and gives its place.
    fn carry(&mut self, path: &Path) -> Option<PathBuf> {
        if let Some(place) = self.place_among_chosen(path) {
            return Some(place);
        }
        let place = match path.strip_prefix(self.site.setup_folder()) {
            // In its usual place, the client would load a part that was not chosen.
            Ok(inside)
                if inside.starts_with("hooks")
                    || !plugin::PARTS.iter().any(|it| inside.starts_with(it)) =>
            {
                inside.to_owned()
            }
            _ => Path::new(OTHER_FILES).join(path.strip_prefix(&self.site.root).ok()?),
        };
        if path.is_dir() {
            for file in source::paths_at(path) {
                if file.is_file() {
                    self.carry(&file);
                }
            }
        } else if !self.files.contains_key(&place) {
            let content = self.admit(path)?;
            // It goes in first, since two scripts may name each other.
            self.files.insert(place.clone(), content.clone());
            self.finish_script(path, &place, content);
        }
        Some(place)
    }

    fn finish_script(&mut self, path: &Path, place: &Path, content: Content) {
        let Some(file) = editable(&content) else {
            return;
        };
        let text = file.text();
        let language = Language::of_file(&path.to_string_lossy());
        if language.is_some() || text.starts_with("#!") {
            for neighbour in neighbours::used_by(path, text, self.site) {
                self.carry(&neighbour);
            }
        }
        // The client gives a hook the plugin's folder as a variable, which only a shell spells as
        // we do.
        let is_shell = language.map_or(
            text.lines().next().is_some_and(|line| line.ends_with("sh")),
            |it| it == Language::Shell,
        );
        let text = if is_shell {
            self.relocate(text, Syntax::Shell).text
        } else {
            self.names.in_text(text)
        };
        if !path.starts_with(self.site.setup_folder()) {
            let shown = self.show(path);
            self.warn(format!(
                "{shown} is copied from the project, without any packages that it needs"
            ));
        }
        self.warn_of_paths(path, &text);
        self.files.insert(
            place.to_owned(),
            Content {
                bytes: Bytes(file.encode(&text)),
                ..content
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::claude::facts::Scope;
    use crate::claude::project::Places;
    use crate::jobs::pack::{Request, own_setup};

    fn relocated(text: &str, syntax: Syntax) -> String {
        let top = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(top.path()).unwrap();
        for name in [
            ".claude/hooks/a b.sh",
            ".claude/settings.json",
            ".claude/seen.txt",
            "tools/lint.js",
            "data/x.json",
        ] {
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            std::fs::write(root.join(name), "").unwrap();
        }
        let request = Request::new("kit".parse().unwrap(), root.join("out"));
        let setup = own_setup(Scope::Project, &Places::new(root, None, None)).unwrap();
        Bundle::new(&request, &setup, &setup.sites[0])
            .relocate(text, syntax)
            .text
            .replace(ROOT, "$R")
    }

    #[test]
    fn what_is_run_moves_and_what_it_works_on_stays() {
        for (line, expected) in [
            (
                r#""$CLAUDE_PROJECT_DIR/.claude/hooks/a b.sh" x"#,
                r#""$R/hooks/a b.sh" x"#,
            ),
            (
                r#"sh '.claude/hooks/a b.sh'"#,
                r#"sh ''"$R"'/hooks/a b.sh'"#,
            ),
            (
                r#"cd x && node "$CLAUDE_PROJECT_DIR"/tools/lint.js data/x.json"#,
                r#"cd x && node "$R"/files/tools/lint.js data/x.json"#,
            ),
            ("eslint tools/lint.js >> .claude/seen.txt", ""),
            ("jq . .claude/settings.json ~/.claude/seen.txt", ""),
        ] {
            assert_eq!(
                relocated(line, Syntax::Shell),
                if expected.is_empty() { line } else { expected }
            );
        }
        assert_eq!(
            relocated("./tools/lint.js", Syntax::Word("node")),
            "$R/files/tools/lint.js"
        );
        assert_eq!(
            relocated("Run node tools/lint.js, 看.claude/seen.txt.", Syntax::Prose),
            "Run node tools/lint.js, 看$R/seen.txt."
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_text_that_names_no_file_is_unchanged(text in "(\\.claude/|[a畫/.\"' $\n]){0,16}") {
            prop_assert_eq!(relocated(&text, Syntax::Shell), text);
        }
    }
}
