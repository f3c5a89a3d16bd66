//! The programs that run another: `env`, `sudo`, `timeout`, `uv run` and their like.

mod table;

pub(super) use table::TOOL_RUNNERS;
use table::{WRAPPERS, Wrapper};

use super::options::{Options, listed, row_for};
use super::spellings::family;

/// How many wrappers around one command are looked through.
pub const MAX_WRAPPERS: usize = 16;

impl Wrapper {
    fn all_valued(&self) -> String {
        [
            self.valued,
            self.folder,
            self.package,
            self.line,
            self.loads,
        ]
        .join(" ")
    }

    /// Its own flags, and the operands that are the command.
    fn options(&self, arguments: &[String]) -> Options {
        let valued = self.all_valued();
        let marker = arguments.iter().position(|it| listed(self.marker, it));
        if let Some(marker) = marker {
            let mut options = Options::parse(&arguments[..marker], &valued);
            options.operands = arguments[marker + 1..].to_vec();
            return options;
        }
        if self.lists_tools {
            let mut options = Options::parse(arguments, &valued);
            options.operands.clear();
            return options;
        }
        let mut options = Options::leading(arguments, &valued);
        // A lone dash is a flag to `env` and `su`.
        if options.first() == Some("-") {
            options = Options::leading(options.after(1), &valued);
        }
        if self.own > 0 {
            let later = Options::leading(options.after(self.own), &valued);
            options.flags.extend(later.flags);
            options.operands = later.operands;
        }
        options
    }
}

/// One run of a wrapper.
pub struct Wrapped<'a> {
    wrapper: &'static Wrapper,
    options: Options,
    /// The `NAME=value` words before the command.
    pub assignments: Vec<(&'a str, &'a str)>,
    /// The words of the inner command, which end the wrapper's arguments.
    pub command: &'a [String],
}

impl<'a> Wrapped<'a> {
    /// `None` if the program is no wrapper.
    pub fn of(program: &str, arguments: &'a [String]) -> Option<Self> {
        let name = family(program);
        let found = row_for(
            WRAPPERS,
            |row| row.names,
            Wrapper::all_valued,
            name,
            arguments,
        )?;
        let wrapper = found.row;
        let mut options = wrapper.options(found.arguments);
        options.flags.splice(..0, found.global);
        let operands = &arguments[arguments.len() - options.operands.len()..];
        let mut assignments = Vec::new();
        if !wrapper.joins && !wrapper.fetches {
            assignments.extend(operands.iter().map_while(|word| word.split_once('=')));
        }
        let command = &operands[assignments.len()..];
        Some(Self {
            wrapper,
            options,
            assignments,
            command,
        })
    }

    /// Whether it only looks the command up, as `command -v` does.
    pub fn is_lookup(&self) -> bool {
        self.options.has(self.wrapper.lookup)
    }

    /// Whether the command names a package, as after `npx`.
    pub fn runs_package(&self) -> bool {
        self.wrapper.fetches
    }

    /// The folder in which the command runs, if that is another.
    pub fn folder(&self) -> Option<&str> {
        self.options.value(self.wrapper.folder)
    }

    /// The workspace's packages in which the command runs, if it names any.
    pub fn packages(&self) -> Vec<&str> {
        self.options.values(self.wrapper.package).collect()
    }

    /// The program that `command` is the arguments of, where it doesn't start with one.
    pub fn implied_program(&self) -> Option<&'static str> {
        self.wrapper.program
    }

    /// The files that the wrapper itself reads.
    pub fn loaded_files(&self) -> impl Iterator<Item = &str> {
        self.options.values(self.wrapper.loads)
    }

    /// What it hands to a shell, if it doesn't run the command as it is.
    pub fn shell_line(&self) -> Option<String> {
        match self.options.value(self.wrapper.line) {
            Some(line) => Some(line.to_owned()),
            None => self.wrapper.joins.then(|| self.command.join(" ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The command behind any wrappers. One that only looks it up, or hands it to a shell, is kept.
    fn innermost(mut words: &[String]) -> &[String] {
        for _ in 0..MAX_WRAPPERS {
            let wrapped = words
                .split_first()
                .and_then(|(program, rest)| Wrapped::of(program, rest));
            match wrapped {
                Some(it) if !it.is_lookup() && it.shell_line().is_none() => words = it.command,
                _ => break,
            }
        }
        words
    }

    #[test]
    fn the_command_is_found_behind_wrappers() {
        for (line, inner) in [
            ("sudo -u a env B=c timeout -k 1 5 git push", "git push"),
            ("uv run --with a -- ruff check", "ruff check"),
            ("uv -q --color never tool run -p 3.12 ruff", "ruff"),
            ("mise exec node@20 -- npm test -- a", "npm test -- a"),
            ("uv sync", "uv sync"),
            ("uv add run", "uv add run"),
            ("command -v jq", "command -v jq"),
            ("nohup watch ls", "watch ls"),
        ] {
            let words = shlex::split(line).unwrap();
            assert_eq!(innermost(&words).join(" "), inner);
        }
    }
}
