//! A pattern in `paths` matches no file in the project.

use super::{dead_glob, patterns};
use crate::check::rules::prelude::*;
use crate::claude::facts::limits;
use crate::claude::project::{Layout, Site};
use crate::format::glob::{self, Case, PathPattern};
use crate::system::git;

pub const RULE: Rule = Rule {
    name: "glob-matches-nothing",
    severity: Severity::Hint,
    summary: "A pattern in `paths` matches no file in the project.",
    explanation: "\
The pattern is valid, but nothing here has such a path, so it loads nothing yet.
Files that git ignores are not counted.",
    bad: &[
        file(
            ".claude/rules/api.md",
            "---\npaths: [\"source/**\"]\n---\nValidate every request.\n",
        ),
        file("src/api.ts", "export {};\n"),
    ],
    good: &[
        file("src/api.ts", "export {};\n"),
        file(
            ".claude/rules/api.md",
            "---\npaths: [\"src/**\"]\n---\nValidate every request.\n",
        ),
    ],
    check,
};

/// In a larger project, the search is given up and nothing is reported.
const MAX_FILES: usize = 20_000;

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites().filter(|site| site.layout == Layout::Project) {
        check_site(cx, report, site);
    }
}

fn check_site(cx: &Context, report: &mut Report, site: &Site) {
    let mut unmatched = Vec::new();
    for (subject, field, patterns) in patterns(cx).filter(|(it, ..)| it.site == *site) {
        let live: Vec<_> = patterns
            .iter()
            .filter(|pattern| dead_glob::fault(subject, pattern).is_none())
            .flat_map(|it| glob::expand_braces(it, limits::BRACE_EXPANSIONS).unwrap_or_default())
            .map(|pattern| Lazy::new(pattern.replace(". ", ".")))
            .collect();
        if !live.is_empty() {
            unmatched.push((subject, field, live));
        }
    }
    if unmatched.is_empty() {
        return;
    }
    for (seen, file) in (1..).zip(git::project_files(&site.root)) {
        unmatched.retain(|(.., patterns)| !patterns.iter().any(|it| it.covers(&file)));
        if unmatched.is_empty() || seen == MAX_FILES {
            return;
        }
    }
    for (subject, field, _) in unmatched {
        let message = format!(
            "no file in the project matches these `paths`, so nothing loads this {} yet",
            subject.role
        );
        report
            .at(subject, &field.key_span, message)
            .help("check the pattern against the project's layout");
    }
}

/// A pattern that is compiled only once a path has all its literal parts, since compiling costs far
/// more than a search.
struct Lazy {
    text: String,
    literals: Vec<String>,
    compiled: std::cell::OnceCell<Option<PathPattern>>,
}

impl Lazy {
    fn new(text: String) -> Self {
        let plain = text
            .split(['[', '\\'])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let literals = plain
            .split(['*', '?', '/'])
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect();
        Self {
            text,
            literals,
            compiled: Default::default(),
        }
    }

    fn covers(&self, path: &str) -> bool {
        let compiled = || {
            self.compiled
                .get_or_init(|| PathPattern::new(&self.text, Case::Ignored).ok())
        };
        self.literals.iter().all(|literal| path.contains(literal))
            && compiled()
                .as_ref()
                .is_some_and(|pattern| pattern.covers(path))
    }
}
