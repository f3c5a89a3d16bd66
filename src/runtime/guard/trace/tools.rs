//! Tracing a program by its row in the table of tools.

use super::exclusions::Exclusions;
use super::{Run, Tracer, code, filters, unknown};
use crate::program::Language;
use crate::program::options::{Options, listed};
use crate::program::spellings::SQL_VERBS;
use crate::program::tools::{Role, Tool};
use crate::runtime::guard::policy::Action;

pub fn apply(tracer: &mut Tracer, run: Run) -> String {
    let (tool, options) = Tool::read(run.name, run.arguments);
    for file in options.values(tool.inputs) {
        tracer.read(file);
    }
    for file in options.values(tool.outputs) {
        tracer.write(file);
    }
    let has_script = tool.script.is_some_and(|flags| !options.has(flags));
    if run.name == "awk"
        && has_script
        && let Some(program) = options.first()
    {
        code::trace(tracer, Language::Awk, program, &[]);
    }
    let files = options.after(usize::from(has_script));
    let is_rewriting =
        (tool.role == Role::Rewrites || options.has(tool.in_place)) && !options.has(tool.dry);
    if !tool.formats.is_empty() && options.has("--help --version") {
        return unknown();
    }
    match tool.role {
        Role::Names => {}
        Role::Counts if tracer.is_sweep(files) => {}
        _ if is_rewriting && !tool.formats.is_empty() => {
            tracer.in_folder(options.value(tool.folder), |tracer| {
                format(tracer, run, tool, &options);
            });
        }
        _ if is_rewriting => {
            for file in files {
                tracer.read(file);
                tracer.write(file);
            }
        }
        Role::Overwrites => {
            for file in files {
                tracer.write(file);
            }
        }
        Role::Converts => match files.split_first() {
            Some((input, outputs)) => {
                tracer.read(input);
                for file in outputs {
                    tracer.write(file);
                }
            }
            None if run.name == "uniq" => return run.stdin.to_owned(),
            None => {}
        },
        Role::Queries => query(tracer, files, run.stdin),
        Role::Unknown => load_existing(tracer, &options),
        Role::Reads | Role::Counts | Role::Reorders | Role::Rewrites => {
            for file in files {
                tracer.read(file);
            }
            if run.name == "diff" && options.has("-r --recursive") {
                for folder in files {
                    tracer.touch_all(Action::Read, &tracer.path(folder));
                }
            }
        }
    }
    if tool.role == Role::Reorders {
        filters::input(tracer, files, run.stdin)
    } else {
        unknown()
    }
}

fn query(tracer: &mut Tracer, operands: &[String], stdin: &str) {
    let Some((database, statements)) = operands.split_first() else {
        return;
    };
    tracer.read(database);
    let sql = format!("{} {stdin}", statements.join(" ")).to_uppercase();
    let mut verbs = sql.split(';').filter_map(|it| it.split_whitespace().next());
    if verbs.any(|verb| listed(SQL_VERBS, verb)) {
        tracer.write(database);
    }
}

/// Takes each argument that names a file for one that the program reads.
fn load_existing(tracer: &mut Tracer, options: &Options) {
    if !tracer.watch.has(Action::Read) {
        return;
    }
    let values = options.flags.iter().filter_map(|(_, value)| value.as_ref());
    for word in options.operands.iter().chain(values) {
        // `@file` and `name=@file` are how many programs take a file's content.
        let file = word.rsplit(['@', '=']).next().unwrap_or(word);
        if tracer.exists(file) {
            tracer.load(file);
        }
    }
}

/// A formatter rewrites the files that it is given, and in a folder those of its kinds.
fn format(tracer: &mut Tracer, run: Run, tool: &Tool, options: &Options) {
    if !tracer.watch.has(Action::Edit) {
        return;
    }
    let mut words = Vec::new();
    for operand in &options.operands {
        words.extend(tracer.own_glob(operand));
    }
    if options.operands.is_empty() {
        words.push(".".to_owned());
    }
    let is_recursive = tool.recursive.is_none_or(|flags| options.has(flags));
    for word in words {
        let path = tracer.path(&word);
        if !tracer.is_folder(&word) {
            let is_excluded = tracer.is_protected(&word)
                && Exclusions::of(tracer, run, options, &path).covers(tracer, &path);
            if !is_excluded {
                tracer.write(&word);
            }
            continue;
        }
        let mut files = tracer.protected(Action::Edit, &path);
        files.retain(|file| {
            let extension = file.extension().unwrap_or_default().to_string_lossy();
            listed(tool.formats, &extension) && (is_recursive || file.parent() == Some(&path))
        });
        if files.is_empty() {
            continue;
        }
        let exclusions = Exclusions::of(tracer, run, options, &path);
        for file in files {
            if !exclusions.covers(tracer, &file) {
                tracer.write(&file.to_string_lossy());
            }
        }
    }
}
