//! Adding one entry to a Markdown file under a heading, and taking it out again.

use serde::{Deserialize, Serialize};

use super::{Section, code_spans, is_within, sections, unclosed_block};
use crate::format::{Span, lines};

/// A bullet, or a few lines, that belong under a heading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub text: String,
    /// The title of the section to end with this entry. A missing section is added last.
    pub heading: String,
    /// What a file with nothing in it gets first.
    pub preamble: String,
}

/// What a line says, whatever its bullet, emphasis, spacing, case and full stop.
pub fn entry_text(line: &str) -> String {
    let line = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    let line = ["- ", "* ", "+ ", ". ", ") "]
        .iter()
        .find_map(|bullet| line.strip_prefix(bullet))
        .unwrap_or(line);
    lines::flatten(&line.replace("**", "").replace('`', ""))
        .trim_end_matches(['.', '。'])
        .to_lowercase()
}

impl Entry {
    /// The file with this entry in it, as a pure insertion; `None` when it says this already.
    pub fn add_to(&self, file: &str) -> Option<String> {
        let code = code_spans(file);
        // An entry may itself start with code.
        let is_quoted =
            |start| is_within(&code, start) && code.iter().all(|span| span.start != start);
        if self
            .find(file, entry_text)
            .any(|span| !is_quoted(span.start))
        {
            return None;
        }
        let (at, addition) = self.insertion(&file[..unclosed_block(file).unwrap_or(file.len())]);
        let before = lines::without_bom(&file[..at]);
        let line_break = if before.is_empty() || before.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        Some(lines::splice(
            file,
            at..at,
            &[line_break, &addition]
                .concat()
                .replace('\n', lines::ending(file)),
        ))
    }

    /// Where the entry goes, and the text that goes there.
    fn insertion(&self, file: &str) -> (usize, String) {
        let heading = format!("## {}\n\n", self.heading);
        let sections = sections(file);
        match sections.iter().find(|section| self.is_home(section)) {
            Some(section) => {
                let content = file[..section.span.end].trim_end();
                let last_line = &content[lines::line_start(content, content.len())..];
                let is_item = |line: &str| {
                    ["- ", "* ", "+ ", "  "]
                        .iter()
                        .any(|start| line.starts_with(start))
                };
                let gap = if is_item(last_line) && is_item(&self.text) {
                    ""
                } else {
                    "\n"
                };
                (
                    lines::next_line_start(file, content.len()),
                    format!("{gap}{}\n", self.text),
                )
            }
            None if lines::without_bom(file).trim().is_empty() => (
                file.len(),
                format!("{}{heading}{}\n", self.preamble, self.text),
            ),
            None => {
                let is_spaced = file.ends_with("\n\n") || file.ends_with("\n\r\n");
                (
                    file.len(),
                    format!(
                        "{}{heading}{}\n",
                        if is_spaced { "" } else { "\n" },
                        self.text
                    ),
                )
            }
        }
    }

    /// This entry with only what adding it to `file` brings, so that removing it takes nothing of
    /// the owner's.
    pub fn as_added_to(&self, file: &str) -> Self {
        let has_heading = sections(file).iter().any(|section| self.is_home(section));
        let is_blank = lines::without_bom(file).trim().is_empty();
        Self {
            text: self.text.clone(),
            heading: if has_heading {
                String::new()
            } else {
                self.heading.clone()
            },
            preamble: if is_blank {
                self.preamble.clone()
            } else {
                String::new()
            },
        }
    }

    fn is_home(&self, section: &Section<'_>) -> bool {
        !self.heading.is_empty() && section.title == self.heading
    }

    /// Where the file last has this entry word for word.
    pub fn place_in(&self, file: &str) -> Option<Span> {
        self.find(file, |line| line.trim_end().to_owned()).last()
    }

    /// The file without this entry, and without its heading and preamble if they now introduce
    /// nothing. `None` when the entry isn't there word for word.
    pub fn remove_from(&self, file: &str) -> Option<String> {
        let mut span = self.place_in(file)?;
        let before = file[..span.start].trim_end();
        let end = lines::next_line_start(file, span.end);
        // An entry that stands alone takes the blank line before it along.
        if !before.is_empty()
            && file[end..]
                .lines()
                .next()
                .is_none_or(|next| next.trim().is_empty())
        {
            span.start = lines::next_line_start(file, before.len());
        }
        let mut rest = lines::splice(file, span.start..end, "");
        let all = sections(&rest);
        let emptied = all.iter().enumerate().find_map(|(index, section)| {
            let has_subsections = all
                .get(index + 1)
                .is_some_and(|next| next.level > section.level);
            (self.is_home(section)
                && !has_subsections
                && rest[section.body.clone()].trim().is_empty())
            .then(|| section.span.clone())
        });
        if let Some(section) = emptied {
            let before = rest[..section.start].trim_end();
            let is_last = section.end == rest.len() && !lines::without_bom(before).is_empty();
            let start = if is_last {
                lines::next_line_start(&rest, before.len())
            } else {
                section.start
            };
            rest.replace_range(start..section.end, "");
        }
        Some(
            if !self.preamble.is_empty() && lines::tidy(&rest) == self.preamble.trim() {
                String::new()
            } else {
                rest
            },
        )
    }

    /// Where the file holds this entry's lines in a row, compared through `key`.
    fn find(&self, file: &str, key: fn(&str) -> String) -> impl Iterator<Item = Span> {
        let wanted: Vec<_> = self.text.lines().map(key).collect();
        let held: Vec<_> = lines::with_spans(file)
            .map(|(span, line)| (span, key(line)))
            .collect();
        let runs = held
            .windows(wanted.len().max(1))
            .filter(|run| run.iter().map(|(_, line)| line).eq(&wanted));
        runs.map(|run| run[0].0.start..run[run.len() - 1].0.end)
            .collect::<Vec<_>>()
            .into_iter()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn entry() -> Entry {
        Entry {
            text: "- Use tabs.".into(),
            heading: "Style".into(),
            preamble: "@AGENTS.md\n\n".into(),
        }
    }

    #[test]
    fn goes_under_its_heading_and_comes_out_again() {
        for (before, after) in [
            ("", "@AGENTS.md\n\n## Style\n\n- Use tabs.\n"),
            ("# Style\n", "# Style\n\n- Use tabs.\n"),
            ("# A\n", "# A\n\n## Style\n\n- Use tabs.\n"),
            (
                "## Style\r\n- One\r\n\r\n## B\r\n",
                "## Style\r\n- One\r\n- Use tabs.\r\n\r\n## B\r\n",
            ),
        ] {
            assert_eq!(entry().add_to(before).unwrap(), after);
            assert_eq!(
                entry().as_added_to(before).remove_from(after).unwrap(),
                before
            );
        }
    }

    #[test]
    fn is_not_added_where_it_stands_in_another_dress() {
        assert_eq!(entry().add_to("* **use  tabs**\n"), None);
    }

    #[test]
    fn an_entry_that_is_code_is_added_once() {
        let entry = Entry {
            text: "```sh\nmake\n```".into(),
            ..entry()
        };
        assert_eq!(entry.add_to(&entry.add_to("# A\n").unwrap()), None);
    }

    #[test]
    fn stays_out_of_a_fence_that_is_never_closed() {
        assert_eq!(
            entry().add_to("## Style\n\n```js\na\n").unwrap(),
            "## Style\n\n- Use tabs.\n\n```js\na\n"
        );
    }

    #[test]
    fn the_preamble_stays_while_anything_else_does() {
        let file = "@AGENTS.md\n\n## Style\n\n- Use tabs.\n- Mine\n";
        assert_eq!(
            entry().remove_from(file).unwrap(),
            "@AGENTS.md\n\n## Style\n\n- Mine\n"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn adding_is_one_insertion_and_happens_once(
            file in "\u{feff}?(## Style|# 畫|\n|\r\n|- a|text|```|<!--| ){0,12}",
        ) {
            let added = entry().add_to(&file).unwrap();
            let kept = file.bytes().zip(added.bytes()).take_while(|(a, b)| a == b).count();
            prop_assert!(added.as_bytes().ends_with(&file.as_bytes()[kept..]));
            prop_assert_eq!(entry().add_to(&added), None);
        }
    }
}
