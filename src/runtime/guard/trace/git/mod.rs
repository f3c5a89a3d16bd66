//! What git itself would write and show.
//!
//! Which files a merge, a rebase or a change of branch would rewrite is left to the tripwire.

mod edits;
mod pathspecs;
mod shows;

pub use pathspecs::{State, picked};

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Run, Tracer, as_lines, commit, strings, unknown};
use crate::format::terminal::command_line;
use crate::program::options::{Options, listed};
use crate::system::disk;
use crate::system::git::{Config, Ignores, Index, Repository, root_of};

/// What has been read of repositories, and what the call has changed in them.
#[derive(Default)]
pub struct Memory {
    indexes: FxHashMap<PathBuf, Option<Rc<Index>>>,
    ignores: OnceCell<Ignores>,
    aliases: FxHashMap<String, String>,
    /// The branch that the call has switched to.
    pub branch: Option<String>,
    /// The files and folders that the call has taken out of the next commit.
    pub unstaged: Vec<PathBuf>,
    /// Protected files that are stashed. They count as edited unless the same call brings them
    /// back.
    pub stashed: Vec<PathBuf>,
}

type Handler = fn(&mut Tracer, &Options, Run) -> String;

/// Subcommands, their flags that take a value, the flags with which they leave the files alone, and
/// their handler.
#[rustfmt::skip]
const SUBCOMMANDS: &[(&str, &str, &str, Handler)] = &[
    ("restore", "-s --source", "", edits::restore),
    ("checkout switch", "-b -B -c -C --orphan", "", edits::checkout),
    ("reset read-tree checkout-index", "", "", edits::reset),
    ("stash", "-m --message", "-S --staged", edits::stash),
    ("clean", "-e --exclude", "-n --dry-run", edits::clean),
    ("rm", "", "--cached -n --dry-run", edits::remove),
    ("mv", "", "-n --dry-run", edits::rename),
    ("apply am", "-p --directory --exclude", "--check --stat --numstat --summary --cached",
        edits::apply),
    ("diff show log blame annotate cat-file", "-n -S -G -U= -L --output", "", shows::show),
    ("add stage", "", "-n --dry-run", commit::add),
    ("commit", "-m --message -F --file --trailer -C -c -t --author --date --fixup --squash -u= -S=",
        "--dry-run", commit::commit),
    ("tag", "-m --message -F --file", "", shows::tag),
    ("grep", "-e -f -A -B -C -m --max-count --max-depth --context --threads", "", shows::grep),
    ("ls-files", "", "", shows::list),
    ("status", "", "", shows::status),
    ("archive", "-o --output --format --prefix", "--prefix", shows::archive),
    ("check-ignore", "", "-q", |_, options, _| as_lines(&options.operands)),
    ("rev-parse branch", "", "", describe),
    ("config", "-f --file", "", config),
    ("push", "-o --push-option", "", push),
    ("rebase submodule bisect", "-x --exec", "", execute),
];

impl Tracer<'_> {
    pub fn git_index(&mut self) -> Option<Rc<Index>> {
        let root = root_of(&self.shell.cwd)?;
        let index = self.git.indexes.entry(root.to_owned());
        index.or_insert_with(|| self.watch.git_index(root)).clone()
    }

    pub fn ignores(&self) -> &Ignores {
        self.git
            .ignores
            .get_or_init(|| Ignores::new(self.site.home.as_deref()))
    }
}

pub fn git(tracer: &mut Tracer, run: Run) -> String {
    let global = Options::leading(
        run.arguments,
        "-C -c --git-dir --work-tree --namespace --config-env",
    );
    let Some((name, arguments)) = global.operands.split_first() else {
        return unknown();
    };
    let folder: PathBuf = global.values("-C --work-tree").collect();
    let run = Run {
        name,
        arguments,
        ..run
    };
    tracer.in_folder(Some(&folder.to_string_lossy()), |tracer| {
        let Some((_, valued, harmless, handler)) =
            SUBCOMMANDS.iter().find(|row| listed(row.0, name))
        else {
            return alias(tracer, &global, run);
        };
        let options = Options::parse(arguments, valued);
        for file in options.values("--output") {
            tracer.write(file);
        }
        commit::note_unstaged(tracer, name, &options);
        if options.has(harmless) {
            unknown()
        } else {
            // To bring a file back as it was is not to edit it by hand.
            let restores = listed("restore checkout switch reset", name);
            tracer.in_generator(restores, |tracer| handler(tracer, &options, run))
        }
    })
}

/// Traces what a subcommand stands for, if the command line, the call or the configuration says.
fn alias(tracer: &mut Tracer, global: &Options, run: Run) -> String {
    let key = format!("alias.{}", run.name);
    let config = Config::read(
        Repository::holding(&tracer.shell.cwd).as_ref(),
        tracer.site.home.as_deref(),
    );
    let given = global
        .values("-c")
        .find_map(|it| it.strip_prefix(&key)?.strip_prefix('='));
    let set_earlier = tracer.git.aliases.get(run.name).map(String::as_str);
    let Some(text) = given.or(set_earlier).or(config.get(&key)) else {
        return unknown();
    };
    let arguments = command_line(run.arguments);
    let line = match text.strip_prefix('!') {
        Some(shell_line) => format!("{shell_line} {arguments}"),
        None => format!("git {text} {arguments}"),
    };
    tracer.source(&line, run.stdin)
}

fn branch(tracer: &mut Tracer) -> Option<String> {
    tracer
        .git
        .branch
        .clone()
        .or_else(|| Repository::holding(&tracer.shell.cwd)?.branch())
}

fn describe(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let answer = if options.has("--show-toplevel") {
        root_of(&tracer.shell.cwd).map(disk::slashed)
    } else if options.has("--show-current --abbrev-ref") {
        branch(tracer)
    } else {
        None
    };
    as_lines([answer.unwrap_or_else(unknown)])
}

fn config(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    if let [.., key, value] = &options.operands[..]
        && let Some(name) = key.strip_prefix("alias.")
    {
        tracer.git.aliases.insert(name.to_owned(), value.clone());
    }
    unknown()
}

/// Spells out the remote and branch that a push leaves unsaid, for a ban on `git push origin main`.
fn push(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let unsaid = match &options.operands[..] {
        _ if options.has("--tags") => None,
        [] => branch(tracer).map(|branch| vec!["origin".to_owned(), branch]),
        [_] => branch(tracer).map(|branch| vec![branch]),
        [_, refspec] if refspec == "HEAD" => branch(tracer).map(|branch| vec![branch]),
        _ => None,
    };
    if let Some(unsaid) = unsaid {
        tracer.note_run(
            &[&strings(&["git", "push"]), run.arguments, &unsaid].concat(),
            "",
        );
    }
    unknown()
}

fn execute(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let after = run
        .arguments
        .iter()
        .position(|word| listed("foreach run", word))
        .map(|at| {
            Options::leading(&run.arguments[at + 1..], "")
                .operands
                .join(" ")
        });
    for line in options.values("-x --exec").chain(after.as_deref()) {
        tracer.source(line, run.stdin);
    }
    unknown()
}
