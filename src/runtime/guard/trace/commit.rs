//! What `git add` and `git commit` would put into the repository, and with which message.

use super::git::{State, picked};
use super::{Run, Tracer, unknown};
use crate::program::options::Options;
use crate::runtime::guard::policy::Action;
use crate::system::git::Repository;

pub fn add(tracer: &mut Tracer, options: &Options, _: Run) -> String {
    let is_forced = options.has("-f --force");
    for file in &options.operands {
        // Forcing an ignored file into the repository publishes what it holds.
        if is_forced {
            tracer.read(file);
        }
        let path = tracer.path(file);
        let is_whole_folder = !path.is_file()
            && tracer.watch.ban(Action::Commit, &path).is_none()
            && tracer.watch.has_folder(Action::Commit, &path);
        if is_whole_folder {
            tracer.touch(Action::Commit, &path.join("*"));
        } else if !file.contains(['*', ':']) && path != tracer.shell.cwd {
            tracer.touch(Action::Commit, &path);
        }
    }
    let states: &[State] = if options.has("-u --update -p --patch") {
        &[State::Modified]
    } else if options.operands.is_empty() && !options.has("-A --all") {
        &[]
    } else if is_forced {
        &[State::Modified, State::Untracked, State::Ignored]
    } else {
        &[State::Modified, State::Untracked]
    };
    stage(tracer, &options.operands, states);
    unknown()
}

fn stage(tracer: &mut Tracer, pathspecs: &[String], states: &[State]) {
    for file in picked(tracer, Action::Commit, pathspecs, states) {
        tracer.touch(Action::Commit, &file);
    }
}

pub fn commit(tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let mut paragraphs: Vec<_> = options.values("-m --message").map(str::to_owned).collect();
    for file in options.values("-F --file") {
        tracer.read(file);
        paragraphs.push(match file {
            "-" | "/dev/stdin" => run.stdin.to_owned(),
            _ => tracer.content(file),
        });
    }
    if paragraphs.is_empty() || options.has("--fixup --squash") {
        paragraphs.insert(0, unknown());
    }
    paragraphs.extend(
        options
            .values("--trailer")
            .map(|it| it.replacen('=', ": ", 1)),
    );
    if tracer.is_run_in_bounds(&[]) {
        let message = paragraphs.join("\n\n").trim().to_owned();
        tracer.trace.messages.push(message);
    }

    if options.has("-a --all") || !options.operands.is_empty() {
        stage(tracer, &options.operands, &[State::Modified]);
    }
    if options.operands.is_empty() || options.has("-i --include") {
        note_staged(tracer);
    }
    unknown()
}

/// Notes the files that were staged before the call, and still are.
fn note_staged(tracer: &mut Tracer) {
    if !tracer.watch.has(Action::Commit) {
        return;
    }
    let Some(repository) = Repository::holding(&tracer.shell.cwd) else {
        return;
    };
    for change in repository.history().staged().unwrap_or_default() {
        let file = repository.root().join(change.name);
        if !tracer.git.unstaged.iter().any(|top| file.starts_with(top)) {
            tracer.touch(Action::Commit, &file);
        }
    }
}

/// Notes what a subcommand takes out of the next commit, if it does.
pub fn note_unstaged(tracer: &mut Tracer, subcommand: &str, options: &Options) {
    let unstages = match subcommand {
        "rm" => true,
        "reset" => !options.has("--soft"),
        "restore" => options.has("-S --staged"),
        _ => false,
    };
    if !unstages {
        return;
    }
    let mut words: Vec<_> = options.operands.iter().map(String::as_str).collect();
    words.retain(|word| *word != "HEAD");
    if words.is_empty() {
        words.push("/");
    }
    for word in words {
        tracer.git.unstaged.push(tracer.path(word));
    }
}
