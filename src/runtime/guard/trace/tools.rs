//! Tracing a program by its row in the table of tools.

use ignore::gitignore::Gitignore;

use super::{Run, Tracer, code, filters, unknown};
use crate::program::Language;
use crate::program::options::{Options, listed};
use crate::program::spellings::SQL_VERBS;
use crate::program::tools::{Role, Tool};
use crate::runtime::guard::policy::Action;
use crate::system::git;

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
    match tool.role {
        Role::Names => {}
        Role::Counts if tracer.is_sweep(files) => {}
        _ if is_rewriting && !tool.formats.is_empty() => format(tracer, run, tool, files),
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
fn format(tracer: &mut Tracer, run: Run, tool: &Tool, operands: &[String]) {
    let here = tracer.path(".");
    let ignored = match run.name {
        "prettier" => git::read_patterns(&here, &here.join(".prettierignore")),
        _ => None,
    };
    let mut words = Vec::new();
    for operand in operands {
        words.extend(tracer.own_glob(operand));
    }
    if operands.is_empty() {
        words.push(".".to_owned());
    }
    for word in words {
        let path = tracer.path(&word);
        let files = if tracer.is_folder(&word) {
            let mut files = tracer.protected(Action::Edit, &path);
            files.retain(|file| {
                listed(
                    tool.formats,
                    &file.extension().unwrap_or_default().to_string_lossy(),
                )
            });
            files
        } else {
            vec![path]
        };
        for file in files {
            let covers = |list: &Gitignore| {
                file.starts_with(list.path())
                    && list.matched_path_or_any_parents(&file, false).is_ignore()
            };
            if !ignored.as_ref().is_some_and(covers) {
                tracer.write(&file.to_string_lossy());
            }
        }
    }
}
