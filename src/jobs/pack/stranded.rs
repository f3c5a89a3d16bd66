//! Telling of the files that a packed text names, and that its users won't have.

use std::path::Path;

use super::bundle::Bundle;
use super::path_text::{LONGEST_PATH, ends_of_path, starts_a_word};
use super::paths::{PROJECT_PREFIXES, THEIR_OWN};
use crate::jobs::share::Reason;
use crate::system::disk;

impl Bundle<'_> {
    /// Lists the project's files outside the setup that a skill names, which its users won't have.
    pub fn leave_project_files(&mut self, skill: &Path, text: &str) {
        let root = self.site.root.to_path_buf();
        let setup = self.site.setup_folder();
        let folder = skill.with_file_name("");
        let mut read = 0;
        for (at, _) in text
            .char_indices()
            .filter(|(at, _)| starts_a_word(text, *at))
        {
            let rest = PROJECT_PREFIXES
                .iter()
                .find_map(|prefix| text[at..].strip_prefix(prefix))
                .unwrap_or_default();
            let word = rest[..rest.floor_char_boundary(LONGEST_PATH)]
                .split(char::is_whitespace)
                .next();
            // A plain word is no path, even if a file is called that.
            if at < read
                || !word.is_some_and(|word| word.trim_end_matches('.').contains(['/', '.']))
            {
                continue;
            }
            let file_at = |end: usize| {
                let mut places = [&folder, &root]
                    .into_iter()
                    .map(|base| disk::normalise(&base.join(&rest[..end])));
                Some((
                    end,
                    places.find(|path| path.starts_with(&root) && path.is_file())?,
                ))
            };
            let Some((end, path)) = ends_of_path(rest).find_map(file_at) else {
                continue;
            };
            read = text.len() - rest.len() + end;
            if !path.starts_with(&setup) && !path.starts_with(&folder) {
                let skill = self.show(skill);
                self.leave(self.show(&path), Reason::OutsideSkill { skill });
            }
        }
    }

    /// For a text in which nothing can be rewritten, because the client fills in no variable there.
    pub fn warn_of_paths(&mut self, file: &Path, text: &str) {
        let named = text.match_indices(".claude/").find_map(|(at, folder)| {
            let rest = &text[at + folder.len()..];
            let name = ends_of_path(rest)
                .map(|end| &rest[..end])
                .find(|name| self.site.setup_folder().join(name).is_file())?;
            (!THEIR_OWN.iter().any(|own| name.starts_with(own))).then_some(name)
        });
        if let Some(name) = named {
            self.warn(format!(
                "{} names .claude/{name}, which its users won't have there",
                self.show(file)
            ));
        }
    }
}
