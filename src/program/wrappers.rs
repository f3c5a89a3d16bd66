//! The programs that run another: `env`, `sudo`, `timeout`, `uv run` and their like.

use super::options::{Options, row_for};
use super::spellings::family;

/// How many wrappers around one command are looked through.
pub const MAX_WRAPPERS: usize = 16;

/// Each text is a list of names or flags.
struct Wrapper {
    /// A name with a colon, such as `uv:run`, includes its subcommand.
    names: &'static str,
    /// The flags that take a value, besides those below.
    valued: &'static str,
    /// How many operands of its own come before the command.
    own: usize,
    /// The flags whose value is the folder to run in.
    folder: &'static str,
    /// The flags whose value is a line for a shell.
    line: &'static str,
    /// The flags whose value is a file that it loads.
    loads: &'static str,
    /// With one of these, it only looks the command up.
    lookup: &'static str,
    /// Whether it hands its operands to a shell, rather than run them as they are.
    joins: bool,
    /// Whether the command is the name of a package.
    fetches: bool,
}

const PLAIN: Wrapper = Wrapper {
    names: "",
    valued: "",
    own: 0,
    folder: "",
    line: "",
    loads: "",
    lookup: "",
    joins: false,
    fetches: false,
};

const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: "nohup builtin setsid chronic unbuffer caffeinate busybox corepack cross-env \
            shx noglob xvfb-run poetry:run pipenv:run pdm:run hatch:run pipx:run \
            bundle:exec rbenv:exec pyenv:exec asdf:exec composer:exec",
        ..PLAIN
    },
    Wrapper {
        names: "command",
        lookup: "-v -V",
        ..PLAIN
    },
    Wrapper {
        names: "exec",
        valued: "-a",
        ..PLAIN
    },
    Wrapper {
        names: "env",
        valued: "-u --unset",
        folder: "-C --chdir",
        line: "-S --split-string",
        ..PLAIN
    },
    Wrapper {
        names: "sudo doas",
        valued: "-u --user -g -p",
        folder: "-D --chdir",
        lookup: "-l",
        ..PLAIN
    },
    Wrapper {
        names: "su runuser script",
        own: 1,
        line: "-c --command",
        ..PLAIN
    },
    Wrapper {
        names: "timeout gtimeout",
        valued: "-s --signal -k --kill-after",
        own: 1,
        ..PLAIN
    },
    Wrapper {
        names: "time strace ltrace",
        valued: "-f= -o -e --format",
        ..PLAIN
    },
    Wrapper {
        names: "nice ionice",
        valued: "-n -c --adjustment",
        ..PLAIN
    },
    Wrapper {
        names: "stdbuf",
        valued: "-i -o -e",
        ..PLAIN
    },
    Wrapper {
        names: "flock",
        valued: "-w --timeout",
        own: 1,
        line: "-c --command",
        ..PLAIN
    },
    Wrapper {
        names: "taskset chrt direnv:exec nvm:exec",
        own: 1,
        ..PLAIN
    },
    Wrapper {
        names: "watch",
        valued: "-n --interval",
        joins: true,
        ..PLAIN
    },
    Wrapper {
        names: "npx pnpx bunx uvx",
        valued: "-p --package --from --with",
        line: "-c --call",
        fetches: true,
        ..PLAIN
    },
    Wrapper {
        names: "uv:run",
        valued: "--with -p --python --package --group --extra --project",
        folder: "--directory",
        loads: "--env-file",
        ..PLAIN
    },
    Wrapper {
        names: "conda:run mamba:run micromamba:run",
        valued: "-n --name -p --prefix",
        folder: "--cwd",
        ..PLAIN
    },
    Wrapper {
        names: "volta:run fnm:exec",
        valued: "--node --npm --using",
        ..PLAIN
    },
    Wrapper {
        names: "dotenv env-cmd dotenvx:run",
        loads: "-e -f --env-file",
        ..PLAIN
    },
    Wrapper {
        names: "nix-shell",
        valued: "-p",
        line: "--run --command",
        ..PLAIN
    },
];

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
        let (wrapper, arguments) = row_for(WRAPPERS, |row| row.names, family(program), arguments)?;
        let valued = [wrapper.valued, wrapper.folder, wrapper.line, wrapper.loads].join(" ");
        let mut options = Options::leading(arguments, &valued);
        if wrapper.own > 0 {
            let later = Options::leading(options.after(wrapper.own), &valued);
            options.flags.extend(later.flags);
            options.operands = later.operands;
        }
        let operands = &arguments[arguments.len() - options.operands.len()..];
        let mut assignments = Vec::new();
        if !wrapper.joins {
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

/// The command behind any wrappers. One that only looks it up, or hands it to a shell, is kept.
pub fn innermost(mut words: &[String]) -> &[String] {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_found_behind_wrappers() {
        for (line, inner) in [
            ("sudo -u a env B=c timeout -k 1 5 git push", "git push"),
            ("uv run --with a -- ruff check", "ruff check"),
            ("uv sync", "uv sync"),
            ("command -v jq", "command -v jq"),
            ("nohup watch ls", "watch ls"),
        ] {
            let words = shlex::split(line).unwrap();
            assert_eq!(innermost(&words).join(" "), inner);
        }
    }
}
