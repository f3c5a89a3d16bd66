//! Shells and other interpreters, and the scripts that they are given inline, on their input or as
//! files.

use super::bounds::Distance;
use super::search::Dialect;
use super::{Run, Tracer, code, is_known, powershell, sed, strings, unknown};
use crate::program::options::{Options, listed};
use crate::program::{Interpreter, Language};
use crate::system::disk;

/// Traces the program, if `run` is an interpreter's.
pub fn interpret(tracer: &mut Tracer, run: Run) -> Option<String> {
    let interpreter = Interpreter::find(run.name)?;
    let arguments = match (run.name, run.arguments.split_first()) {
        ("deno", Some((first, rest))) if first == "run" => rest.to_vec(),
        ("deno", Some((first, rest))) if first == "eval" => [&["-e".to_owned()], rest].concat(),
        ("deno", _) => return None,
        ("pwsh", _) => powershell::plain_arguments(run.arguments),
        _ => run.arguments.to_vec(),
    };
    if run.name == "python"
        && let Some(start @ 1..) = arguments.iter().position(|word| !word.starts_with('-'))
        && arguments[start - 1] == "-m"
    {
        return Some(tracer.run(&arguments[start..], run.stdin));
    }
    let options = Options::leading(
        &arguments,
        &[interpreter.inline, interpreter.valued].join(" "),
    );
    if options.has(interpreter.checks) {
        return Some(unknown());
    }
    for file in options.values("--env-file") {
        tracer.load(file);
    }
    if options
        .values("-r --require --import")
        .any(|module| module == "dotenv/config")
        && options.has(interpreter.inline)
    {
        tracer.load(".env");
    }
    if let Some(script) = options.value("--run") {
        return Some(
            super::tasks::package_script(tracer, script, &options.operands).unwrap_or_else(unknown),
        );
    }
    Some(tracer.in_subshell(|tracer| start(interpreter, tracer, &options, run)))
}

fn start(interpreter: &Interpreter, tracer: &mut Tracer, options: &Options, run: Run) -> String {
    let inline: Vec<_> = options.values(interpreter.inline).collect();
    let first = options.first();
    let is_inline = !inline.is_empty();
    if listed("perl ruby", run.name)
        && (options.has("-i -n -p")
            || inline
                .iter()
                .any(|code| code.contains("<>") || code.contains("ARGF")))
    {
        for file in options.after(usize::from(!is_inline)) {
            tracer.read(file);
            if options.has("-i") {
                tracer.write(file);
                sed::edit_in_place(tracer, file, &inline, Dialect::Extended);
            }
        }
    }
    let named = |rest: &[String]| [&[run.name.to_owned()], rest].concat();
    match first {
        Some(line) if interpreter.language == Language::Shell && options.has("-c") => {
            trace(interpreter, tracer, line, options.after(1), run.stdin)
        }
        _ if is_inline => trace(
            interpreter,
            tracer,
            &inline.join("\n"),
            &named(&options.operands),
            run.stdin,
        ),
        Some("-" | "/dev/stdin") => trace(interpreter, tracer, run.stdin, &options.operands, ""),
        Some(_) if !options.has("-s") || interpreter.language != Language::Shell => tracer
            .script_file(&options.operands, |tracer, text| {
                trace(interpreter, tracer, text, &options.operands, run.stdin)
            }),
        _ => trace(
            interpreter,
            tracer,
            run.stdin,
            &named(&options.operands),
            "",
        ),
    }
}

/// `arguments` starts with the script's own name.
fn trace(
    interpreter: &Interpreter,
    tracer: &mut Tracer,
    text: &str,
    arguments: &[String],
    stdin: &str,
) -> String {
    match interpreter.language {
        Language::Shell => {
            tracer.shell.arguments = arguments.into();
            return tracer.source(text, stdin);
        }
        Language::PowerShell => powershell::source(tracer, text),
        language => code::trace(tracer, language, text, arguments),
    }
    unknown()
}

/// Traces a program that is named by its path, if it is a script of the project's or one that the
/// call wrote.
pub fn executable(tracer: &mut Tracer, program: &str, run: Run) -> Option<String> {
    let path = tracer.path(program);
    let is_ours = path.starts_with(&tracer.site.root)
        && !program.contains("node_modules")
        && !program.contains("venv/");
    if !program.contains('/')
        || !(is_ours || tracer.files.has_made(&path) || path.extension().is_some())
    {
        return None;
    }
    let text = Some(tracer.content(program)).filter(|text| text != super::UNKNOWN)?;
    let first_line = text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"))
        .unwrap_or("sh");
    let (name, interpreter) = first_line
        .split_whitespace()
        .find_map(|word| Some((word, Interpreter::find(word)?)))?;
    let words = [&[program.to_owned()], run.arguments].concat();
    if tracer.note_run(&[&strings(&[name]), &words[..]].concat(), "") {
        return Some(unknown());
    }
    Some(tracer.in_subshell(|tracer| {
        tracer.in_script(program, |tracer| {
            trace(interpreter, tracer, &text, &words, run.stdin)
        })
    }))
}

impl Tracer<'_> {
    /// Traces the script that the first word names. It counts as a program of its own, so a policy
    /// can name it.
    pub fn script_file(
        &mut self,
        words: &[String],
        trace: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let Some(file) = words.first().filter(|file| is_known(file)) else {
            return unknown();
        };
        let as_program = disk::slashed(&self.path(file));
        if self.note_run(&[&[as_program], &words[1..]].concat(), "") {
            return unknown();
        }
        self.load(file);
        let text = self.content(file);
        self.in_script(file, |tracer| trace(tracer, &text))
    }

    pub fn in_script<T>(&mut self, file: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let path = self.path(file);
        let is_committed = !self.files.has_made(&path)
            && self
                .git_index()
                .is_some_and(|index| index.is_unchanged(&path));
        let outer = std::mem::replace(&mut self.in_project_script, is_committed);
        let in_task = self.watch.bounds.limits.directly
            && !self.files.has_made(&path)
            && path.starts_with(&self.site.root)
            && self.git_index().is_none_or(|index| index.is_tracked(&path));
        let distance = Distance {
            in_task,
            ..Distance::default()
        };
        let result = self.at_distance(distance, work);
        self.in_project_script = outer;
        result
    }
}
