//! Finding out which kind of program a command runs, and handing it to what knows that kind.

use super::bounds::{BY_HAND, Distance, ENVIRONMENTS};
use super::{
    Run, Tracer, archives, builtins, filters, find, git, interpreters, is_known, powershell,
    search, tasks, tools, transfer, unknown, wrappers,
};
use crate::program::options::{Options, listed};
use crate::program::spellings::{SQL_CLIENTS, family};
use crate::runtime::guard::pattern::Invocation;

/// Notes what a run would touch, and returns what it would print.
type Handler = fn(&mut Tracer, Run) -> String;

/// The programs that need more than a row in the tables of `program`.
#[rustfmt::skip]
const HANDLERS: &[(&str, Handler)] = &[
    ("cd pushd", builtins::cd),
    ("popd", builtins::popd),
    ("eval", builtins::eval),
    ("trap", builtins::trap),
    ("source .", builtins::source),
    ("read", builtins::read),
    ("mapfile readarray", builtins::mapfile),
    ("set", builtins::set),
    ("shift", builtins::shift),
    ("alias", builtins::alias),
    ("test [", builtins::test),
    ("continue break return exit", builtins::leave),
    ("unset", builtins::unset),
    ("true false :", builtins::constant),
    ("echo", filters::echo),
    ("printf", filters::printf),
    ("cat", filters::cat),
    ("tee sponge", filters::tee),
    ("ls", filters::ls),
    ("head tail", filters::head_or_tail),
    ("tr", filters::tr),
    ("cut awk", filters::column),
    ("sed", filters::sed),
    ("mktemp", filters::mktemp),
    ("pwd dirname basename realpath readlink which", filters::path),
    ("cp mv install rsync scp", transfer::copy),
    ("ln", transfer::link),
    ("rm rmdir unlink trash trash-put rimraf del-cli", transfer::remove),
    ("mkdir touch", transfer::create),
    ("dd", transfer::dd),
    ("curl wget", transfer::download),
    ("rename perl-rename", transfer::rename),
    ("tar bsdtar gtar", archives::tar),
    ("zip", archives::zip),
    ("unzip", archives::unzip),
    ("gzip gunzip bzip2 bunzip2 xz unxz", archives::compress),
    ("patch", archives::patch),
    ("grep egrep fgrep zgrep rg ag ack", search::grep),
    ("find", find::find),
    ("fd fdfind", find::fd),
    ("xargs", wrappers::xargs),
    ("parallel", wrappers::parallel),
    ("cmd", powershell::cmd),
    ("git", git::git),
    ("npm pnpm yarn bun", tasks::package_manager),
    ("make gmake", tasks::make),
];

impl Tracer<'_> {
    /// Traces a program with its arguments, and returns what it would print.
    pub fn run(&mut self, words: &[String], stdin: &str) -> String {
        let Some((program, arguments)) = words.split_first() else {
            return String::new();
        };
        let run = Run {
            name: family(program),
            arguments,
            stdin,
        };
        if self.note_run(words, stdin) {
            return unknown();
        }
        self.trace.writes_unseen |= !is_known(program);
        let distance = Distance {
            in_environment: listed(ENVIRONMENTS, run.name),
            ..Distance::default()
        };
        self.deeper(|tracer| {
            let handler = HANDLERS.iter().find(|(names, _)| listed(names, run.name));
            let output = interpreters::executable(tracer, program, run)
                .or_else(|| tracer.at_distance(distance, |tracer| wrappers::unwrap(tracer, run)))
                .or_else(|| handler.map(|(_, handler)| handler(tracer, run)))
                .or_else(|| interpreters::interpret(tracer, run))
                .unwrap_or_else(|| {
                    let is_generator = !listed(BY_HAND, run.name);
                    tracer.in_generator(is_generator, |tracer| tools::apply(tracer, run))
                });
            if !listed("test [ true false :", run.name) {
                tracer.status = None;
            }
            output
        })
    }

    /// Notes that a program runs, unless it is excepted. Returns whether it is.
    pub fn note_run(&mut self, words: &[String], stdin: &str) -> bool {
        let takes_sql = words.iter().any(|word| listed(SQL_CLIENTS, family(word)));
        let sql = if takes_sql {
            stdin.to_owned()
        } else {
            String::new()
        };
        let mut invocation = Invocation {
            words: words.to_vec(),
            cwd: self.shell.cwd.clone(),
            sql,
            is_in_bounds: self.is_run_in_bounds(words),
            environment: Vec::new(),
            input: String::new(),
        };
        let limits = self.watch.bounds.limits;
        if !limits.with.is_empty() || !limits.without.is_empty() {
            invocation.environment = self.assignments();
            invocation.input = stdin.to_owned();
            for file in Options::parse(words, "--body-file").values("--body-file") {
                invocation.input += &self.content(file);
            }
        }
        let is_excepted = self
            .exceptions
            .iter()
            .any(|exception| exception.excuses(&invocation));
        self.trace.has_exception |= is_excepted;
        if !is_excepted {
            self.trace.runs.push(invocation);
        }
        is_excepted
    }

    /// Each `NAME=value` that the call has set for the programs that it runs, going by the name.
    fn assignments(&self) -> Vec<String> {
        let variables = self.shell.variables.iter();
        variables
            .filter(|(name, _)| !listed("HOME CLAUDE_PROJECT_DIR TMPDIR", name))
            .filter(|(name, _)| name.starts_with(|c: char| c.is_ascii_uppercase()))
            .map(|(name, values)| format!("{name}={}", values.join(" ")))
            .collect()
    }

    /// Does some work in a child process that starts in `folder`, if there is one.
    pub fn in_folder<T>(&mut self, folder: Option<&str>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.in_subshell(|tracer| {
            tracer.shell.cwd = tracer.path(folder.unwrap_or("."));
            work(tracer)
        })
    }
}
