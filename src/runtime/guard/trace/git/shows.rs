//! The subcommands that read files, or print their names.

use std::path::Path;

use super::{State, picked};
use crate::program::options::Options;
use crate::runtime::guard::policy::Action;
use crate::runtime::guard::trace::search::Search;
use crate::runtime::guard::trace::{Run, Tracer, as_lines, unknown};
use crate::system::disk;
use crate::system::git::root_of;

/// Prints only the headers of a diff, which is all that `git apply` and `patch` are traced by.
pub fn show(tracer: &mut Tracer, options: &Options, run: Run) -> String {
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

pub fn tag(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    for file in options.values("-F --file") {
        tracer.read(file);
    }
    unknown()
}

pub fn grep(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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

pub fn list(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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

pub fn archive(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let files = picked(tracer, Action::Edit, options.after(1), &[State::Tracked]);
    let members = as_lines(files.iter().map(|file| tracer.site.show(file)));
    for file in options.values("-o --output") {
        tracer.write_text(file, members.clone());
    }
    members
}

pub fn status(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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
