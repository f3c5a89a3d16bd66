//! The subcommands that change files in the work tree.

use super::{State, picked};
use crate::program::options::{Options, listed};
use crate::runtime::guard::policy::Action;
use crate::runtime::guard::trace::transfer::Transfer;
use crate::runtime::guard::trace::{Run, Tracer, archives, strings, unknown};
use crate::system::disk;
use crate::system::git::root_of;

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

pub fn restore(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let is_index_only = options.has("-S --staged") && !options.has("-W --worktree");
    if is_index_only {
        return unknown();
    }
    put_back(tracer, options.value("-s --source"), &options.operands)
}

pub fn checkout(tracer: &mut Tracer, options: &Options, run: Run) -> String {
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

pub fn reset(tracer: &mut Tracer, options: &Options, run: Run) -> String {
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

pub fn stash(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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

pub fn clean(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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

pub fn remove(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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

pub fn rename(tracer: &mut Tracer, options: &Options, _: Run) -> String {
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

pub fn apply(tracer: &mut Tracer, options: &Options, run: Run) -> String {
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
