//! What git itself would write and show.
//!
//! Which files a merge, a rebase or a change of branch would rewrite is left to the tripwire.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::search::Search;
use super::transfer::Transfer;
use super::{Run, Tracer, archives, as_lines, commit, strings, unknown};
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
    ("restore", "-s --source", "", restore),
    ("checkout switch", "-b -B -c -C --orphan", "", checkout),
    ("reset read-tree checkout-index", "", "", reset),
    ("stash", "-m --message", "-S --staged", stash),
    ("clean", "-e --exclude", "-n --dry-run", clean),
    ("rm", "", "--cached -n --dry-run", remove),
    ("mv", "", "-n --dry-run", rename),
    ("apply am", "-p --directory --exclude", "--check --stat --numstat --summary --cached", apply),
    ("diff show log blame annotate cat-file", "-n -S -G -U= -L --output", "", show),
    ("add stage", "", "-n --dry-run", commit::add),
    ("commit", "-m --message -F --file --trailer -C -c -t --author --date --fixup --squash -u= -S=",
        "--dry-run", commit::commit),
    ("tag", "-m --message -F --file", "", tag),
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
        index.or_insert_with(|| self.watch.git_index(root)).clone()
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

/// Which of a repository's files a command is about.
#[derive(Clone, Copy)]
pub enum State {
    Tracked,
    Modified,
    Untracked,
    Ignored,
}

/// The protected files in one of these states that the pathspecs pick. With none, all of the
/// repository's.
pub fn picked(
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
    let is_staging = action == Action::Commit;
    if is_staging {
        files.extend(tracer.files.written_below(index.root()));
    }
    files.retain(|file| {
        let is_written = is_staging && tracer.files.has_made(file);
        let picks = |spec: &PathBuf| {
            file.starts_with(spec) || wildcard_fits(&disk::slashed(spec), &disk::slashed(file))
        };
        let is_in = |state: &State| match state {
            State::Tracked => index.is_tracked(file),
            State::Modified => index.is_tracked(file) && (is_written || !index.is_unchanged(file)),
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
    for file in picked(tracer, Action::Edit, pathspecs, states) {
        tracer.touch(Action::Edit, &file);
    }
    unknown()
}

fn delete(tracer: &mut Tracer, pathspecs: &[String], states: &[State]) -> String {
    for file in picked(tracer, Action::Delete, pathspecs, states) {
        tracer.touch(Action::Delete, &file);
    }
    unknown()
}

/// Puts paths back as they are in `source`, or else in the index.
fn put_back(tracer: &mut Tracer, source: Option<&str>, pathspecs: &[String]) -> String {
    if pathspecs.is_empty() {
        return unknown();
    }
    for file in pathspecs {
        if !file.contains(['*', ':']) {
            tracer.write(file);
        }
    }
    let state = match source {
        None | Some("HEAD") => State::Modified,
        Some(_) => State::Tracked,
    };
    rewrite(tracer, pathspecs, &[state])
}

fn restore(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let is_index_only = options.has("-S --staged") && !options.has("-W --worktree");
    if is_index_only {
        return unknown();
    }
    put_back(tracer, options.value("-s --source"), &options.operands)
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
    let source = options.operands[..revisions].first().map(String::as_str);
    let pathspecs = options.after(revisions);
    if !pathspecs.is_empty() {
        return put_back(tracer, source, pathspecs);
    }
    tracer.git.branch = options
        .value("-b -B -c -C --orphan")
        .or(source)
        .map(str::to_owned);
    if !options.has("-f --force --discard-changes") {
        return unknown();
    }
    rewrite(tracer, &[], &[State::Modified])
}

fn reset(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let pathspecs = if run.name == "checkout-index" {
        &options.operands[..]
    } else {
        &[]
    };
    if !options.has("--hard -f --force -u") {
        return unknown();
    }
    rewrite(tracer, pathspecs, &[State::Modified])
}

fn stash(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let pathspecs = match options.first() {
        _ if options.separator == Some(0) => &options.operands[..],
        None | Some("save") => &[],
        Some("push") => options.after(1),
        Some(other) => {
            if listed("pop apply", other) {
                tracer.git.stashed.clear();
            }
            return unknown();
        }
    };
    let states: &[State] = if options.has("-a --all") {
        &[State::Modified, State::Untracked, State::Ignored]
    } else if options.has("-u --include-untracked") {
        &[State::Modified, State::Untracked]
    } else {
        &[State::Modified]
    };
    let files = picked(tracer, Action::Edit, pathspecs, states);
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
    delete(tracer, &pathspecs, states)
}

fn remove(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    if options.operands.is_empty() {
        return unknown();
    }
    for file in &options.operands {
        if !file.contains(['*', ':']) {
            tracer.touch_through_links(Action::Delete, file);
        }
    }
    delete(tracer, &options.operands, &[State::Tracked])
}

fn rename(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    if let Some((destination, sources)) = options.operands.split_last() {
        let transfer = Transfer {
            moves: true,
            ..Transfer::default()
        };
        for source in sources {
            transfer.to(tracer, source, destination);
        }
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
    let strip = options.number("-p").unwrap_or(1);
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
    let states: &[State] = if is_of_worktree {
        &[State::Modified]
    } else if pathspecs.is_empty() {
        &[]
    } else {
        &[State::Tracked]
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
        if options.has("--no-index") {
            for file in &options.operands {
                tracer.read(file);
            }
        }
        for file in picked(tracer, Action::Read, &pathspecs, states) {
            tracer.touch(Action::Read, &file);
        }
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

fn tag(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    for file in options.values("-F --file") {
        tracer.read(file);
    }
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
    if !tracer.is_heard {
        return unknown();
    }
    let lists_others = options.has("-o --others");
    let states: &[State] = if options.has("-i --ignored") {
        &[State::Ignored]
    } else if lists_others && options.has("--exclude-standard") {
        &[State::Untracked]
    } else if lists_others {
        &[State::Untracked, State::Ignored]
    } else if options.has("-m --modified") {
        &[State::Modified]
    } else {
        &[State::Tracked]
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
    for file in options.values("-o --output") {
        tracer.write_text(file, members.clone());
    }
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
