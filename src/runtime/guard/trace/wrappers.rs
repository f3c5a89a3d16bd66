//! Tracing the command that a wrapper, `xargs` or `parallel` runs.

use super::{Run, Tracer, UNKNOWN, append, as_lines, lines, strings, unknown};
use crate::format::terminal::command_line;
use crate::program::options::{Options, listed};
use crate::program::wrappers::Wrapped;

/// Traces the inner command, if the program is a wrapper.
pub fn unwrap(tracer: &mut Tracer, run: Run) -> Option<String> {
    let wrapped = Wrapped::of(run.name, run.arguments)?;
    if wrapped.is_lookup() {
        return Some(as_lines(wrapped.command));
    }
    for file in wrapped.loaded_files() {
        tracer.load(file);
    }
    let inner = |tracer: &mut Tracer| {
        for (name, value) in &wrapped.assignments {
            let values = [value.to_string()].into();
            tracer.shell.variables.insert(name.to_string(), values);
        }
        match wrapped.shell_line() {
            Some(line) => tracer.source(&line, run.stdin),
            None => {
                let program = strings(wrapped.implied_program().as_slice());
                tracer.run(&[&program, wrapped.command].concat(), run.stdin)
            }
        }
    };
    // These two run a builtin such as `cd` in this very shell.
    if listed("builtin command", run.name) {
        return Some(inner(tracer));
    }
    Some(tracer.in_folder(wrapped.folder(), |tracer| {
        tracer.in_packages(&wrapped.packages(), inner)
    }))
}

pub fn xargs(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::leading(
        run.arguments,
        "-I -J -n -L -P -d -a -s -E -R -S -i= -e= -l= --max-args --max-procs --max-chars \
            --arg-file --delimiter --process-slot-var",
    );
    let file = options.value("-a --arg-file");
    if let Some(file) = file {
        tracer.read(file);
    }
    let input = file.map_or_else(|| run.stdin.to_owned(), |file| tracer.content(file));
    let command = if options.operands.is_empty() {
        &["echo".to_owned()][..]
    } else {
        &options.operands
    };
    let marker = options
        .value("-I -J --replace -i")
        .filter(|marker| !marker.is_empty());
    let marker = marker.or(options.has("-i --replace").then_some("{}"));
    let items: Vec<_> = if marker.is_some() || options.has("-0 --null -d --delimiter") {
        lines(&input).map(str::to_owned).collect()
    } else {
        shlex::split(&input).unwrap_or_else(|| vec![unknown()])
    };
    let items = tracer.sample(items);
    let commands: Vec<Vec<String>> = match (marker, options.number("-n --max-args")) {
        (Some(marker), _) => items
            .iter()
            .map(|item| {
                command
                    .iter()
                    .map(|word| word.replace(marker, item))
                    .collect()
            })
            .collect(),
        (None, Some(count @ 1..)) => items
            .chunks(count)
            .map(|chunk| [command, chunk].concat())
            .collect(),
        (None, _) if options.has("-L") => lines(&input)
            .map(|line| [command, &shlex::split(line).unwrap_or_default()].concat())
            .collect(),
        (None, _) => vec![[command, &items].concat()],
    };
    let mut output = String::new();
    for words in commands {
        append(
            &mut output,
            &tracer.in_subshell(|tracer| tracer.run(&words, UNKNOWN)),
        );
    }
    output
}

pub fn parallel(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::leading(
        run.arguments,
        "-j --jobs -P -n -N --max-args --halt --joblog --delay --timeout --retries --colsep",
    );
    let mut groups = options.operands.split(|word| word == ":::");
    let line = groups.next().unwrap_or_default().join(" ");
    let items = groups.next().map_or_else(
        || lines(run.stdin).map(str::to_owned).collect(),
        <[String]>::to_vec,
    );
    for item in tracer.sample(items) {
        let line = match command_line([&item]) {
            _ if line.is_empty() => item,
            quoted if line.contains("{}") => line.replace("{}", &quoted),
            quoted => format!("{line} {quoted}"),
        };
        tracer.in_subshell(|tracer| tracer.source(&line, UNKNOWN));
    }
    unknown()
}
