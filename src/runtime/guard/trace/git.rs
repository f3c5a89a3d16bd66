//! What git itself would write and show.
//!
//! Which files a merge, a rebase or a change of branch would rewrite is left to the tripwire.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::search::Search;
use super::transfer::Transfer;
use super::{Run, Tracer, archives, as_lines, strings, unknown};
use crate::format::terminal::command_line;
use crate::program::options::{Options, listed};
use crate::runtime::guard::pattern::wildcard_fits;
use crate::runtime::guard::policy::Action;
use crate::system::disk;
use crate::system::git::{Config, Ignores, Index, Repository, root_of};

/// What has been read of repositories, and what the call has changed in them.
#[derive(Default)]
pub struct Memory {
    indexes: FxHashMap<PathBuf, Option<Rc<Index>>>,
    ignores: OnceCell<Ignores>,
    aliases: FxHashMap<String, String>,
    branch: Option<String>,
    /// Protected files that are stashed. They count as edited unless the same call brings them back.
    pub stashed: Vec<PathBuf>,
}

type Handler = fn(&mut Tracer, &Options, Run) -> String;

/// Subcommands, their flags that take a value, the flags with which they leave the files alone, and their handler.
#[rustfmt::skip]
const SUBCOMMANDS: &[(&str, &str, &str, Handler)] = &[
    ("restore", "-s --source", "", restore),
    ("checkout switch", "-b -B -c -C --orphan", "", checkout),
    ("reset read-tree checkout-index",  "", "", reset),
    ("stash", "-m --message", "-S --staged", stash),
    ("clean", "-e --exclude", "-n --dry-run", clean),
    ("rm", "", "--cached -n --dry-run", remove),
    ("mv", "", "-n --dry-run", rename),
    ("apply am", "-p --directory --exclude", "--check --stat --numstat --summary --cached", apply),
    ("diff show log blame annotate cat-file", "-n -S -G -U= -L --output", "", show),
    ("add commit tag", "-m --message -F --file", "-n --dry-run", store),
    ("grep", "-e -f -A -B -C", "", grep),
    ("ls-files", "", "", list),
    ("status", "", "", status),
    ("archive", "-o --output --format --prefix", "--prefix", archive),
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
        index
            .or_insert_with(|| Repository::at(root).index().map(Rc::new))
            .clone()
    }

    pub fn ignores(&self) -> &Ignores {
        self.git
            .ignores
            .get_or_init(|| Ignores::new(self.site.home.as_deref()))
    }
}

pub fn git(tracer: &mut Tracer, run: Run) -> String {
    let global = Options::leading(run.arguments, "-C -c --git-dir --work-tree --namespace");
    let Some((name, arguments)) = global.operands.split_first() else {
        return unknown();
    };
    let folder: PathBuf = global.values("-C --work-tree").collect();
    tracer.in_folder(Some(&folder.to_string_lossy()), |tracer| match SUBCOMMANDS
        .iter()
        .find(|row| listed(row.0, name))
    {
        Some((_, valued, harmless, handler)) => {
            let options = Options::parse(arguments, valued);
            options
                .values("--output")
                .for_each(|file| tracer.write(file));
            if options.has(harmless) {
                unknown()
            } else {
                handler(
                    tracer,
                    &options,
                    Run {
                        name,
                        arguments,
                        ..run
                    },
                )
            }
        }
        None => {
            let given = global
                .values("-c")
                .find_map(|setting| setting.strip_prefix(&format!("alias.{name}=")));
            let alias = given
                .map(str::to_owned)
                .or_else(|| tracer.git.aliases.get(name).cloned());
            let alias = alias.or_else(|| {
                let repository = Repository::holding(&tracer.shell.cwd);
                let config = Config::read(repository.as_ref(), tracer.site.home.as_deref());
                config.get(&format!("alias.{name}")).map(str::to_owned)
            });
            let line = alias.map(|text| {
                text.strip_prefix('!')
                    .map_or_else(|| format!("git {text}"), str::to_owned)
            });
            line.map_or_else(unknown, |line| {
                tracer.source(&format!("{line} {}", command_line(arguments)), run.stdin)
            })
        }
    })
}

/// Which of a repository's files a command is about.
#[derive(Clone, Copy)]
enum State {
    Tracked,
    Modified,
    Untracked,
    Ignored,
}

/// The protected files in one of these states that the pathspecs pick. With none, all of the repository's.
fn picked(
    tracer: &mut Tracer,
    action: Action,
    pathspecs: &[String],
    states: &[State],
) -> Vec<PathBuf> {
    if !tracer.watch.has(action) {
        return Vec::new();
    }
    let Some(index) = tracer.git_index() else {
        return Vec::new();
    };
    let excluded = |spec: &String| {
        [":!", ":^", ":(exclude)"]
            .iter()
            .find_map(|magic| spec.strip_prefix(magic))
            .map(str::to_owned)
    };
    let resolve = |spec: &str| {
        spec.strip_prefix(":/")
            .map_or_else(|| tracer.path(spec), |rest| index.root().join(rest))
    };
    let unwanted: Vec<_> = pathspecs
        .iter()
        .filter_map(excluded)
        .map(|spec| resolve(&spec))
        .collect();
    let wanted: Vec<_> = pathspecs
        .iter()
        .filter(|spec| excluded(spec).is_none())
        .map(|spec| resolve(spec))
        .collect();
    let mut files = tracer.protected(action, index.root());
    files.retain(|file| {
        let picks = |spec: &PathBuf| {
            file.starts_with(spec) || wildcard_fits(&disk::slashed(spec), &disk::slashed(file))
        };
        let is_in = |state: &State| match state {
            State::Tracked => index.is_tracked(file),
            State::Modified => index.is_tracked(file) && !index.is_unchanged(file),
            State::Untracked => !index.is_tracked(file) && !tracer.ignores().covers(file),
            State::Ignored => !index.is_tracked(file) && tracer.ignores().covers(file),
        };
        (wanted.is_empty() || wanted.iter().any(picks))
            && !unwanted.iter().any(picks)
            && states.iter().any(is_in)
    });
    files
}

fn rewrite(tracer: &mut Tracer, pathspecs: &[String], states: &[State]) -> String {
    picked(tracer, Action::Edit, pathspecs, states)
        .iter()
        .for_each(|file| tracer.touch(Action::Edit, file));
    unknown()
}

/// Puts paths back as they are in `source`, or else in the index.
fn put_back(tracer: &mut Tracer, source: Option<&str>, pathspecs: &[String]) -> String {
    if pathspecs.is_empty() {
        return unknown();
    }
    pathspecs
        .iter()
        .filter(|spec| !spec.contains(['*', ':']))
        .for_each(|file| tracer.write(file));
    rewrite(
        tracer,
        pathspecs,
        &[if source.is_none_or(|source| source == "HEAD") {
            State::Modified
        } else {
            State::Tracked
        }],
    )
}

fn restore(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let is_index_only = options.has("-S --staged") && !options.has("-W --worktree");
    put_back(
        tracer,
        options.value("-s --source"),
        if is_index_only {
            &[]
        } else {
            &options.operands
        },
    )
}

fn checkout(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let is_path = |word: &String| {
        run.name == "checkout"
            && (tracer.exists(word) || word.contains('*') || word.starts_with(':'))
    };
    let revisions = options.separator.unwrap_or_else(|| {
        options
            .operands
            .iter()
            .take(1)
            .filter(|word| !is_path(word))
            .count()
    });
    let (source, pathspecs) = (
        options.operands[..revisions].first().map(String::as_str),
        options.after(revisions),
    );
    if !pathspecs.is_empty() {
        return put_back(tracer, source, pathspecs);
    }
    tracer.git.branch = options
        .value("-b -B -c -C --orphan")
        .or(source)
        .map(str::to_owned);
    rewrite(
        tracer,
        &[],
        if options.has("-f --force --discard-changes") {
            &[State::Modified]
        } else {
            &[]
        },
    )
}

fn reset(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let pathspecs = if run.name == "checkout-index" {
        &options.operands[..]
    } else {
        &[]
    };
    rewrite(
        tracer,
        pathspecs,
        if options.has("--hard -f --force -u") {
            &[State::Modified]
        } else {
            &[]
        },
    )
}

fn stash(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let pathspecs = match options.operands.first().map(String::as_str) {
        _ if options.separator == Some(0) => &options.operands[..],
        None | Some("save") => &[],
        Some("push") => options.after(1),
        Some(other) => {
            tracer.git.stashed.retain(|_| !listed("pop apply", other));
            return unknown();
        }
    };
    let count = if options.has("-a --all") {
        3
    } else {
        1 + usize::from(options.has("-u --include-untracked"))
    };
    let files = picked(
        tracer,
        Action::Edit,
        pathspecs,
        &[State::Modified, State::Untracked, State::Ignored][..count],
    );
    tracer.git.stashed.extend(files);
    unknown()
}

fn clean(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let mut pathspecs = if options.operands.is_empty() {
        strings(&["."])
    } else {
        options.operands.clone()
    };
    pathspecs.extend(
        options
            .values("-e --exclude")
            .flat_map(|kept| [format!(":!{kept}"), format!(":!*/{kept}")]),
    );
    let states: &[State] = match (options.has("-x"), options.has("-X")) {
        (true, _) => &[State::Untracked, State::Ignored],
        (_, true) => &[State::Ignored],
        _ => &[State::Untracked],
    };
    rewrite(tracer, &pathspecs, states)
}

fn remove(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    put_back(tracer, Some("nothing"), &options.operands)
}

fn rename(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    if let Some((destination, sources)) = options.operands.split_last() {
        sources.iter().for_each(|source| {
            Transfer {
                moves: true,
                ..Transfer::default()
            }
            .to(tracer, source, destination)
        });
    }
    unknown()
}

fn apply(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let files = options
        .operands
        .iter()
        .filter(|file| *file != "-")
        .map(|file| tracer.content(file));
    let diff = files
        .reduce(|diff, more| diff + &more)
        .unwrap_or_else(|| run.stdin.to_owned());
    let strip = options
        .value("-p")
        .and_then(|count| count.parse().ok())
        .unwrap_or(1);
    let root = root_of(&tracer.shell.cwd)
        .map(|root| disk::slashed(&root.join(options.value("--directory").unwrap_or("."))));
    tracer.in_folder(root.as_deref(), |tracer| {
        archives::apply(tracer, &diff, Some(strip))
    });
    unknown()
}

/// Prints only the headers of a diff, which is all that `git apply` and `patch` are traced by.
fn show(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let root = root_of(&tracer.shell.cwd)
        .unwrap_or(Path::new(""))
        .to_owned();
    let is_path = |word: &&String| tracer.exists(word) || word.contains('*');
    let pathspecs = options.separator.map_or_else(
        || options.operands.iter().filter(is_path).cloned().collect(),
        |count| options.after(count).to_vec(),
    );
    let is_of_worktree = run.name == "diff"
        && options.operands[..options.operands.len() - pathspecs.len()]
            .iter()
            .all(|revision| revision == "HEAD");
    let states: &[State] = match () {
        () if is_of_worktree => &[State::Modified],
        () if pathspecs.is_empty() => &[],
        () => &[State::Tracked],
    };
    let is_summary =
        options.has("--stat --numstat --shortstat --name-only --name-status --quiet -t -e");
    if !is_summary && (run.name != "log" || options.has("-p --patch -u")) {
        for file in options
            .operands
            .iter()
            .filter_map(|word| Some(word.split_once(':')?.1))
        {
            tracer.read(&if file.starts_with("./") {
                file.to_owned()
            } else {
                disk::slashed(&root.join(file))
            });
        }
        options
            .operands
            .iter()
            .filter(|_| options.has("--no-index"))
            .for_each(|file| tracer.read(file));
        picked(tracer, Action::Read, &pathspecs, states)
            .iter()
            .for_each(|file| tracer.touch(Action::Read, file));
    }
    let files = if tracer.is_heard {
        picked(tracer, Action::Edit, &pathspecs, states)
    } else {
        Vec::new()
    };
    let names = files
        .iter()
        .filter_map(|file| file.strip_prefix(&root).ok())
        .map(disk::slashed);
    let lines = names.map(|name| {
        if is_summary {
            name
        } else {
            format!("--- a/{name}\n+++ b/{name}")
        }
    });
    as_lines(lines.chain([unknown()]))
}

/// Forcing an ignored file into the repository publishes what it holds.
fn store(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let forced = options
        .operands
        .iter()
        .filter(|_| options.has("-f --force"))
        .map(String::as_str);
    options
        .values("-F --file")
        .chain(forced)
        .for_each(|file| tracer.read(file));
    unknown()
}

fn grep(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let (search, operands) = Search::new(tracer, "grep", options);
    let states: &[State] = match (
        options.has("--no-index --untracked"),
        options.has("--no-exclude-standard"),
    ) {
        (true, false) if options.has("--untracked --exclude-standard") => {
            &[State::Tracked, State::Untracked]
        }
        (true, _) => &[State::Tracked, State::Untracked, State::Ignored],
        (false, _) => &[State::Tracked],
    };
    let mut files = [Action::Edit, Action::Read]
        .map(|action| picked(tracer, action, operands, states))
        .concat();
    files.sort();
    as_lines(search.folder(tracer, ".", |path| {
        files
            .binary_search_by(|file| file.as_path().cmp(path))
            .is_ok()
    }))
}

fn list(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let states: &[State] = match () {
        () if !tracer.is_heard => return unknown(),
        () if options.has("-i --ignored") => &[State::Ignored],
        () if options.has("-o --others") && options.has("--exclude-standard") => {
            &[State::Untracked]
        }
        () if options.has("-o --others") => &[State::Untracked, State::Ignored],
        () if options.has("-m --modified") => &[State::Modified],
        () => &[State::Tracked],
    };
    let files = [Action::Edit, Action::Read]
        .map(|action| picked(tracer, action, &options.operands, states))
        .concat();
    as_lines(
        files
            .iter()
            .filter_map(|file| file.strip_prefix(&tracer.shell.cwd).ok())
            .map(disk::slashed)
            .chain([unknown()]),
    )
}

fn archive(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let files = picked(tracer, Action::Edit, options.after(1), &[State::Tracked]);
    let members = as_lines(files.iter().map(|file| tracer.site.show(file)));
    options
        .values("-o --output")
        .for_each(|file| tracer.write_text(file, members.clone()));
    members
}

fn status(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let mut lines = vec![unknown()];
    for (mark, state) in [(" M", State::Modified), ("??", State::Untracked)] {
        if tracer.is_heard && options.has("-s --short --porcelain") {
            let files = picked(tracer, Action::Edit, &options.operands, &[state]);
            lines.extend(
                files
                    .iter()
                    .map(|file| format!("{mark} {}", tracer.site.show(file))),
            );
        }
    }
    as_lines(lines)
}

fn branch(tracer: &mut Tracer) -> Option<String> {
    tracer
        .git
        .branch
        .clone()
        .or_else(|| Repository::holding(&tracer.shell.cwd)?.branch())
}

fn describe(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let answer = match () {
        () if options.has("--show-toplevel") => root_of(&tracer.shell.cwd).map(disk::slashed),
        () if options.has("--show-current --abbrev-ref") => branch(tracer),
        () => None,
    };
    as_lines([answer.unwrap_or_else(unknown)])
}

fn config(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    if let [.., key, value] = &options.operands[..] {
        tracer.git.aliases.extend(
            key.strip_prefix("alias.")
                .map(|name| (name.to_owned(), value.clone())),
        );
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
