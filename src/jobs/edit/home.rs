//! Where a document's files are, where they go, and moving them there.

use std::path::{Path, PathBuf};

use super::work::Work;
use super::{EditError, references};
use crate::claude::facts::Kind;
use crate::claude::facts::files::SKILL_FILE;
use crate::claude::facts::names::PROJECT_DIR;
use crate::claude::project::Document;
use crate::format::frontmatter::Frontmatter;
use crate::jobs::list::{ROOTS, Stored};
use crate::system::disk;
use crate::trigger::cases;

/// Holds the scripts of a subagent that was a skill. In `agents/`, any Markdown is a subagent.
const AGENT_FILES: &str = "agent-files";
const SKILL_FOLDER: &str = "${CLAUDE_SKILL_DIR}";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    pub main: PathBuf,
    tests: Option<PathBuf>,
    /// All that is in it belongs to the thing.
    pub folder: Option<PathBuf>,
}

impl Home {
    pub fn of(work: &Work<'_>, document: &Document, tests: Option<PathBuf>) -> Self {
        let top = document.site.setup_folder();
        let folder = match (work.old.kind, &work.old.stored) {
            (Kind::Skill, Stored::Document(_)) => Some(document.folder().to_owned()),
            (Kind::Subagent, _) => Some(top.join(AGENT_FILES).join(&document.slug)),
            _ => None,
        };
        Self {
            main: document.path.clone(),
            tests,
            folder,
        }
    }

    /// Where the edit takes it. A file in a subfolder of its kind's folder stays in that subfolder.
    pub fn moved(&self, work: &Work<'_>, document: &Document) -> Result<Self, EditError> {
        if !work.is_moved() {
            return Ok(self.clone());
        }
        let old_top = document.site.setup_folder();
        let is_odd = *document.folder() == *document.site.root
            || self.main.ends_with(SKILL_FILE) && matches!(work.old.stored, Stored::Command(_));
        let (Ok(inside), false) = (self.main.strip_prefix(&old_top), is_odd) else {
            let file = work.show(&self.main);
            return Err(EditError::Unmovable { file });
        };
        let top = if work.changes_scope() {
            work.setup.places.setup_folder(work.new.scope)?
        } else {
            old_top.clone()
        };
        let stem = if work.is_renamed() {
            work.new.name.clone()
        } else {
            document.slug.replace(':', "-")
        };
        let file = format!("{stem}.md");
        let tests_in = |folder, name: &str| {
            let file = format!("{}.json", name.replace(['/', '\\'], "-").replace(':', "/"));
            Some(top.join("evals").join(folder).join(file))
        };
        let is_command = matches!(work.old.stored, Stored::Command(_)) && !work.changes_kind();
        if work.new.kind == Kind::Skill && !is_command {
            let folder = top.join("skills").join(&stem);
            let name = match &self.tests {
                Some(tests) if !work.changes_kind() => tests.file_name().unwrap_or_default(),
                _ => cases::FILE_NAMES[0].as_ref(),
            };
            return Ok(Self {
                main: folder.join(SKILL_FILE),
                tests: Some(folder.join("evals").join(name)),
                folder: Some(folder),
            });
        }
        let main = match (work.changes_kind(), work.is_renamed()) {
            (true, _) => top.join("agents").join(file),
            (false, true) if is_command => top.join("commands").join(file),
            (false, true) => top.join(inside).with_file_name(file),
            (false, false) => top.join(inside),
        };
        let (tests, folder) = match work.new.kind {
            Kind::Subagent => {
                let folder = top.join(AGENT_FILES).join(&stem);
                (tests_in("agents", &work.new.name), Some(folder))
            }
            Kind::Skill => (tests_in("commands", &work.new.name), None),
            _ => (None, None),
        };
        Ok(Self {
            main,
            tests,
            folder,
        })
    }

    pub fn carry(&self, to: &Self, work: &mut Work<'_>) -> Result<(), EditError> {
        let mut moves = vec![(self.main.clone(), to.main.clone())];
        moves.extend(self.tests.clone().zip(to.tests.clone()));
        if let (Some(old), Some(new)) = (&self.folder, &to.folder)
            && old != new
        {
            let mut bundled = Vec::new();
            for file in work.setup.files.walk(old) {
                require_unlinked(&file, old, work)?;
                if let Ok(inside) = file.strip_prefix(old)
                    && moves.iter().take(2).all(|(from, _)| *from != file)
                {
                    bundled.push(disk::slashed(inside));
                    moves.push((file.clone(), new.join(inside)));
                }
            }
            if work.changes_kind() || work.changes_scope() {
                self.repoint(old, new, &bundled, work)?;
            }
        }
        let files = work.files()?;
        for (from, to) in moves {
            work.carry(&files, &from, &to)?;
        }
        Ok(())
    }

    /// Makes the body find its `bundled` files in the new folder.
    fn repoint(
        &self,
        old: &Path,
        new: &Path,
        bundled: &[String],
        work: &mut Work<'_>,
    ) -> Result<(), EditError> {
        let file = work.open(&work.files()?, &self.main)?;
        let start = Frontmatter::parse(file.text()).body_start;
        let (head, body) = file.text().split_at(start);
        let place = match work.new.kind {
            Kind::Skill => SKILL_FOLDER.to_owned(),
            _ => work.show(new),
        };
        let old = work.show(old);
        let mut body = repointed(&body.replace(SKILL_FOLDER, &place), &old, &place);
        // A subagent is told of no folder, so a path from the skill's own would lead nowhere.
        if work.new.kind == Kind::Subagent {
            for path in bundled {
                let full = format!("{place}/{path}");
                body = references::replace_path(&body, &format!("./{path}"), &full);
                body = references::replace_path(&body, path, &full);
            }
        }
        let mut head = head.to_owned();
        // Only a shell expands these variables, and a handler with `args` has none.
        if let Some(hooks) = Frontmatter::parse(&head).fields.get("hooks")
            && !head[hooks.span.clone()].contains("args")
        {
            let commands = repointed(&head[hooks.span.clone()], &old, &in_shell(&work.show(new)));
            head.replace_range(hooks.span.clone(), &commands);
        }
        if references::replace_path(&head, &old, "") != head {
            work.notes
                .push(format!("its frontmatter still names {old}"));
        }
        work.rewrite(&self.main, &file, &format!("{head}{body}"));
        Ok(())
    }
}

/// The text with `new` for each spelling of the path that is shown as `old`.
fn repointed(text: &str, old: &str, new: &str) -> String {
    let mut spellings = Vec::from(ROOTS.map(|root| format!("{root}{old}")));
    spellings.extend([in_shell(old), format!("./{old}"), old.to_owned()]);
    let mut text = text.to_owned();
    for spelling in spellings {
        text = references::replace_path(&text, &spelling, new);
    }
    text
}

/// A path as it is shown, spelt for a hook that may run in any folder.
fn in_shell(shown: &str) -> String {
    match shown.strip_prefix("~/") {
        Some(rest) => format!("$HOME/{rest}"),
        None if Path::new(shown).is_absolute() => shown.to_owned(),
        None => format!("${PROJECT_DIR}/{shown}"),
    }
}

fn require_unlinked(file: &Path, folder: &Path, work: &Work<'_>) -> Result<(), EditError> {
    let mut way = file.ancestors().take_while(|it| it.starts_with(folder));
    match way.find(|it| it.is_symlink()) {
        Some(link) => Err(EditError::Linked {
            file: work.show(link),
        }),
        None => Ok(()),
    }
}
