//! Choosing the heading that a line belongs under.

use crate::format::markdown;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Subject;
use crate::language::words;

/// The heading for a new section, the words of existing headings, and the words of its lines.
const TOPICS: &[(&str, Subject, Subject)] = &[
    ("Testing", Subject::TestingTitle, Subject::TestingLine),
    ("Git", Subject::GitTitle, Subject::GitLine),
    ("Code style", Subject::StyleTitle, Subject::StyleLine),
    ("Commands", Subject::CommandsTitle, Subject::CommandsLine),
    (
        "Architecture",
        Subject::ArchitectureTitle,
        Subject::ArchitectureLine,
    ),
];

const GENERAL_HEADING: &str = "Conventions";

/// The title of the section of `file` that suits `line` best, or a title for a new one.
pub(super) fn fitting(file: &str, line: &str) -> String {
    let said = words::terms(line);
    let (mut best, titles) = topic_of(&said);
    let titles = terms_of(titles);
    let general = terms_of(Subject::GeneralTitle);

    let sections = markdown::sections(file);
    // A lone top heading is the file's title, which says nothing about its subject.
    let top_headings = sections.iter().filter(|it| it.level == 1).count();
    let first_level = if top_headings == 1 && sections.len() > 2 {
        2
    } else {
        1
    };
    let mut best_score = 0;
    for section in sections.iter().filter(|it| it.level >= first_level) {
        let terms = words::terms(section.title);
        let score =
            4 * shared(&titles, &terms) + 3 * shared(&said, &terms) + shared(&general, &terms);
        if score > best_score {
            best_score = score;
            best = section.title;
        }
    }
    best.to_owned()
}

/// The heading and the title words of the topic that has most of a line's terms.
fn topic_of(said: &[String]) -> (&'static str, Subject) {
    let mut best = (GENERAL_HEADING, Subject::GeneralTitle);
    let mut most = 0;
    for &(heading, titles, lines) in TOPICS {
        let hits = shared(said, &terms_of(lines));
        if hits > most {
            most = hits;
            best = (heading, titles);
        }
    }
    best
}

fn terms_of(list: Subject) -> Vec<String> {
    words::terms(&list.phrases().join(" "))
}

fn shared(known: &[String], terms: &[String]) -> usize {
    terms.iter().filter(|term| known.contains(term)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_goes_where_its_subject_is() {
        let file = "# Billing\n\n## Build\n\n## Coding style\n\n## Invoices\n";
        for (line, heading) in [
            ("Use 2-space indentation.", "Coding style"),
            ("Install with pnpm.", "Build"),
            ("Invoice numbers never repeat.", "Invoices"),
            ("Mock the clock in tests.", "Testing"),
            ("Billing amounts are in cents.", "Conventions"),
        ] {
            assert_eq!(fitting(file, line), heading, "{line}");
        }
    }
}
