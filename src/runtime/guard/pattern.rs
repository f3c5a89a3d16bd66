//! Whether a program's run is the command that a ban or an exception names, however it is spelt.

use std::path::{Path, PathBuf};

use super::site::Site;
use super::spelling::{Spelling, is_path};
use crate::format::glob::{self, Case, Glob};
use crate::program::shell;
use crate::system::disk;

/// Stands in a value for text that can't be worked out. It is from Unicode's private use area.
pub const UNKNOWN: &str = "\u{e000}";

/// One run of one program.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub words: Vec<String>,
    pub cwd: PathBuf,
    /// What it reads, if it is a database's client.
    pub sql: String,
    /// Whether it runs on a branch, in a folder and in a way that the policy is about.
    pub is_in_bounds: bool,
    /// Each `NAME=value` that the call has set, if the policy looks for text.
    pub environment: Vec<String>,
    /// What it reads, if the policy looks for text.
    pub input: String,
}

impl Invocation {
    /// Whether all that it works on comes from another program.
    fn is_fed(&self) -> bool {
        let mut arguments = self
            .words
            .iter()
            .skip(1)
            .take_while(|word| *word != "-s" && *word != "-");
        arguments.all(|word| {
            word.starts_with('-') || word.starts_with("/dev/") || word.contains(UNKNOWN)
        })
    }
}

/// A command as typed in a policy. `curl | sh` has two parts.
pub struct Pattern<'a> {
    parts: Vec<Spelling>,
    site: &'a Site,
}

impl<'a> Pattern<'a> {
    /// A pattern that is not valid shell has no parts, and matches nothing.
    pub fn new(typed: &str, site: &'a Site) -> Self {
        let script = shell::parse(typed).unwrap_or_default();
        let mut parts: Vec<_> = script
            .simple_commands()
            .iter()
            .filter_map(|one| Spelling::of(&one.arguments()))
            .collect();
        if parts.len() > 1 {
            parts.retain(|part| part.program != "cd");
        }
        Self { parts, site }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The run that completes it, if every part is among these. The first part must be a run that
    /// `counts`, which is also given the operands beyond the part's own.
    pub fn find<'r>(
        &self,
        runs: &'r [Invocation],
        counts: impl Fn(&Invocation, &[String]) -> bool,
    ) -> Option<&'r Invocation> {
        let find = |(position, part): (usize, &Spelling)| {
            // The `sh` of `curl | sh` is not one that runs a script of its own.
            let may_be =
                |run: &&Invocation| position == 0 || !part.operands.is_empty() || run.is_fed();
            runs.iter()
                .filter(may_be)
                .filter(|run| part.is_sql_in(run) || self.fits(part, run, Fit::Loose))
                .find(|run| position > 0 || counts(run, &part.further_operands(run)))
        };
        self.parts
            .iter()
            .enumerate()
            .map(find)
            .collect::<Option<Vec<_>>>()?
            .pop()
    }

    /// Whether the run is one of its parts, perhaps with more arguments.
    pub fn excuses(&self, run: &Invocation) -> bool {
        self.parts
            .iter()
            .any(|part| self.fits(part, run, Fit::Close))
    }

    fn fits(&self, part: &Spelling, run: &Invocation, fit: Fit) -> bool {
        let Some(program) = run.words.first() else {
            return false;
        };
        let is_same = |wanted: &str, word: &str| self.is_same(wanted, word, &run.cwd, fit);
        let is_program = match fit {
            Fit::Close if part.path.contains('/') => is_same(&part.path, program),
            _ => wildcard_fits(&part.program, Spelling::program(program).0),
        };
        if !is_program {
            return false;
        }
        let Some(call) = Spelling::of(&run.words) else {
            return false;
        };
        let is_narrow = !part.operands.is_empty() || !part.flags.is_empty();
        if (fit == Fit::Loose && is_narrow && call.is_dry_run())
            || !part.flags.iter().all(|flag| call.flags.contains(flag))
        {
            return false;
        }
        if part.separator == Some(part.operands.len()) && !call.names_paths(&run.cwd) {
            return false;
        }
        // A subcommand must come first, or `git log push` would be a push. A file or a flag's value
        // may stand anywhere.
        let mut operands = call.operands.iter();
        part.operands.iter().enumerate().all(|(position, wanted)| {
            if wanted.may_be_value {
                return call
                    .operands
                    .iter()
                    .any(|word| is_same(&wanted.text, &word.text));
            }
            let must_be_next = fit == Fit::Close || (position == 0 && !is_path(&wanted.text));
            let next = operands.find(|word| {
                is_same(&wanted.text, &word.text) || (must_be_next && !word.may_be_value)
            });
            next.is_some_and(|word| is_same(&wanted.text, &word.text))
        })
    }

    fn is_same(&self, wanted: &str, word: &str, cwd: &Path, fit: Fit) -> bool {
        let named = match (wanted.strip_prefix('~'), &self.site.home) {
            (Some(rest), Some(home)) => home.join(rest.trim_start_matches('/')),
            _ => self.site.root.join(wanted),
        };
        let is_same_file = disk::normalise(&named) == disk::normalise(&cwd.join(word));
        if fit == Fit::Close && wanted.contains('/') && named.is_file() {
            return is_same_file;
        }
        // A package is the same in any version: `moment@2`, `requests==2.31`.
        let is_version = |rest: &str| fit == Fit::Loose && rest.starts_with(['@', '=', '<', '>']);
        is_same_file
            || word.strip_prefix(wanted).is_some_and(is_version)
            || wildcard_fits(wanted, word)
    }
}

/// A ban reaches as far as it can, and an exception no further than it must.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Loose,
    Close,
}

/// Matches a wildcard whose `*` also crosses `/`.
pub fn wildcard_fits(wanted: &str, word: &str) -> bool {
    let flat = |text: &str| text.replace('/', "\u{1}");
    wanted == word
        || (glob::has_wildcard(wanted)
            && Glob::new(&flat(wanted), Case::Sensitive)
                .is_ok_and(|glob| glob.matches(&flat(word))))
}
