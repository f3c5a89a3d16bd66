//! What a hook's command and its scripts would do, as far as reading them tells. Nothing is run.

mod blocks;
mod code;
mod comparisons;
mod dialects;
mod event_fields;
mod jq;
mod locate;
mod modules;
mod objects;
pub(super) mod patterns;
mod scripting;
mod shell_code;
mod startup;
pub(super) mod statuses;
mod tokens;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;

pub use crate::program::Language;
pub(super) use code::{Code, Print, Stream, Tone};
pub(super) use comparisons::Comparisons;
pub use locate::script_among;
pub(super) use locate::{Anchor, Quoting, Start, is_built};
pub(super) use modules::Import;
pub(super) use objects::{Object, Pair};
use rustc_hash::FxHashMap;

use crate::claude::client::hooks::Source;
use crate::claude::handler::Launch;
use crate::claude::project::Setup;
use crate::program::shell;

const FILE_TESTS: &[&str] = &[
    "[ -f ",
    "[ -x ",
    "[ -e ",
    "[ -d ",
    "[ ! -",
    "test -",
    "command -v ",
];

/// Scripts that are read already, since several hooks often share one.
pub(super) type Scripts = FxHashMap<PathBuf, Option<Arc<Code>>>;

/// One command line, and the code that it runs.
#[derive(Debug, Default)]
pub(super) struct Program {
    /// The command line as shell code. The exec form has none.
    pub line: Option<Code>,
    /// Code given as an argument, as in `python3 -c`.
    pub snippets: Vec<Code>,
    pub starts: Vec<Start>,
}

impl Program {
    pub fn read(setup: &Setup, source: Source, launch: &Launch, scripts: &mut Scripts) -> Self {
        let mut program = Self::default();
        let commands = match launch {
            Launch::PowerShell(_) => return program,
            Launch::Exec { program, args } => vec![locate::Command::of_exec(program, args)],
            Launch::Shell(line) => {
                let tree = shell::parse(line);
                let commands = tree.iter().flat_map(locate::Command::of_line).collect();
                program.line = Some(shell_code::read(line, tree));
                commands
            }
        };
        let snippets = commands
            .iter()
            .filter_map(|command| locate::snippet_among(&command.words));
        program.snippets = snippets
            .map(|(language, text)| Code::read(language, text))
            .collect();
        program.starts = locate::starts(setup, source, &commands);
        let tests_files = program
            .line
            .as_ref()
            .is_some_and(|line| FILE_TESTS.iter().any(|test| line.mentions(test)));
        for start in &mut program.starts {
            let needs_shell =
                start.word.starts_with(['~', '$']) && !start.word.starts_with("${CLAUDE_");
            start.is_optional = tests_files || (needs_shell && program.line.is_none());
            let read = || Code::load(setup, start).map(Arc::new);
            start.code = scripts
                .entry(start.path.clone())
                .or_insert_with(read)
                .clone();
        }
        program
    }

    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        let scripts = self.starts.iter().filter_map(|start| start.code.as_deref());
        self.line.iter().chain(&self.snippets).chain(scripts)
    }

    /// Whether the command line turns a script's failure into a block, as `guard.sh || exit 2`
    /// does.
    pub fn blocks_on_failure(&self) -> bool {
        let runs_code = !self.starts.is_empty() || !self.snippets.is_empty();
        runs_code
            && self
                .line
                .iter()
                .flat_map(|line| &line.exits)
                .any(|exit| matches!(exit.status, Some(2) | None))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LANGUAGES: [Language; 6] = [
        Language::Shell,
        Language::Python,
        Language::JavaScript,
        Language::Ruby,
        Language::Php,
        Language::Perl,
    ];

    const CODE_LIKE: &str = concat!(
        r"(print\(|sys\.exit\(|echo |exit 1|jq |\.a|json\.load\(sys\.stdin\)|d|=|",
        r#"[(){}\[\]"'`:,/#\\$畫 \n]){0,40}"#
    );

    proptest! {
        #![proptest_config(crate::testing::seeded())]

                #[test]
        fn any_text_is_read_with_its_spans_in_bounds(text in CODE_LIKE) {
            for language in LANGUAGES {
                let code = Code::read(language, &text);
                let pairs = code.pairs().map(|pair| &pair.span);
                let exits = code.exits.iter().map(|it| &it.span);
                let mut spans = code.prints.iter().map(|it| &it.span).chain(exits).chain(pairs);
                prop_assert!(spans.all(|span| text.get(span.clone()).is_some()));
            }
        }
    }
}
