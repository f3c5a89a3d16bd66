//! Walking a script: its steps, pipes, redirects, assignments and functions.

use std::rc::Rc;

use super::{Gap, Tracer, append, bounds, is_known, unknown};
use crate::format::terminal::command_line;
use crate::program::options::listed;
use crate::program::shell::{
    self, Assignment, Command, Part, Redirect, RedirectKind, Script, Simple, When,
};

/// The builtins whose arguments are assignments.
const DECLARING: &str = "export local declare typeset readonly";

/// How many lines of a command that doesn't parse are tried one by one.
const MAX_LOOSE_LINES: usize = 200;

impl Tracer<'_> {
    /// Traces shell source, and returns what it would print.
    pub fn source(&mut self, source: &str, stdin: &str) -> String {
        let error = match shell::parse(source) {
            Ok(script) => return self.script(&script, stdin),
            Err(error) => error,
        };
        let is_syntax = matches!(error, shell::ParseError::Syntax { .. });
        if is_syntax && let Ok(script) = shell::parse(&shell::without_zsh_globs(source)) {
            return self.script(&script, stdin);
        }
        if !self.in_project_script {
            self.trace.gap.get_or_insert(Gap::Unparsed(error));
        }
        if is_syntax {
            self.loose_lines(source, stdin);
        }
        unknown()
    }

    /// A shell runs the lines before a fault, and zsh takes some that bash does not.
    fn loose_lines(&mut self, source: &str, stdin: &str) {
        for line in source.lines().take(MAX_LOOSE_LINES) {
            if !self.proceed() {
                return;
            }
            let line = shell::without_zsh_globs(line);
            let scripts = match shell::parse(&line) {
                Ok(script) => vec![script],
                Err(_) => shell::loose_commands(&line)
                    .iter()
                    .take(MAX_LOOSE_LINES)
                    .filter_map(|command| shell::parse(command).ok())
                    .collect(),
            };
            for script in scripts {
                self.branch(None, |tracer| tracer.script(&script, stdin));
            }
        }
    }

    pub fn script(&mut self, script: &Script, stdin: &str) -> String {
        self.deeper(|tracer| {
            let mut output = String::new();
            for step in &script.steps {
                if tracer.is_leaving {
                    break;
                }
                let is_taken = match step.when {
                    When::Always => Some(true),
                    When::AfterSuccess => tracer.status,
                    When::AfterFailure => tracer.status.map(|passed| !passed),
                };
                let printed = tracer.branch(is_taken, |tracer| {
                    let printed = tracer.pipeline(&step.pipeline, stdin);
                    tracer.status = tracer.status.map(|passed| passed != step.negated);
                    printed
                });
                // `a || b` is mostly written to give b's output only when a has none.
                if step.when != When::AfterFailure || is_taken == Some(true) || !is_known(&output) {
                    append(&mut output, &printed);
                }
            }
            output
        })
    }

    fn pipeline(&mut self, commands: &[Command], stdin: &str) -> String {
        if let [command] = commands {
            return self.command(command, stdin);
        }
        let mut text = stdin.to_owned();
        for (position, command) in commands.iter().enumerate() {
            let is_piped = position + 1 < commands.len();
            text = self.heard(is_piped, |tracer| {
                tracer.in_subshell(|tracer| tracer.command(command, &text))
            });
        }
        text
    }

    fn command(&mut self, command: &Command, stdin: &str) -> String {
        match command {
            _ if !self.proceed() => unknown(),
            Command::Simple(simple) => {
                let is_generator = !simple.redirects.is_empty() && bounds::is_generator(simple);
                self.redirected(&simple.redirects, is_generator, stdin, |tracer, stdin| {
                    tracer.simple(simple, stdin)
                })
            }
            Command::Compound(compound, redirects) => {
                self.redirected(redirects, false, stdin, |tracer, stdin| {
                    tracer.compound(compound, stdin)
                })
            }
            Command::Function { name, body } => {
                self.shell
                    .functions
                    .insert(name.clone(), Rc::new(body.clone()));
                String::new()
            }
        }
    }

    fn redirected(
        &mut self,
        redirects: &[Redirect],
        is_generator: bool,
        stdin: &str,
        work: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let mut input = None;
        let mut output_file = None;
        for redirect in redirects {
            let is_append = redirect.kind == RedirectKind::Append;
            match redirect.kind {
                RedirectKind::Duplicate => {}
                RedirectKind::Text => input = Some(self.text(&redirect.target)),
                RedirectKind::Read => {
                    for file in self.fields(&redirect.target) {
                        self.read(&file);
                        input = Some(self.content(&file));
                    }
                }
                RedirectKind::Write | RedirectKind::Append => {
                    for file in self.fields(&redirect.target) {
                        let before = if is_append && self.exists(&file) {
                            self.content(&file)
                        } else {
                            String::new()
                        };
                        self.in_generator(is_generator, |tracer| tracer.write(&file));
                        if redirect.descriptor.is_none_or(|number| number == 1) {
                            output_file = Some((self.path(&file), before));
                        }
                    }
                }
            }
        }
        let is_kept = output_file
            .as_ref()
            .is_some_and(|(path, _)| !path.starts_with("/dev"));
        let output = self.heard(is_kept, |tracer| {
            work(tracer, input.as_deref().unwrap_or(stdin))
        });
        let Some((path, mut content)) = output_file else {
            return output;
        };
        append(&mut content, &output);
        self.in_generator(is_generator, |tracer| {
            tracer.keep_text(&path.to_string_lossy(), content)
        });
        String::new()
    }

    fn simple(&mut self, simple: &Simple, stdin: &str) -> String {
        let first = simple
            .words
            .first()
            .map(|word| word.source.as_str())
            .unwrap_or_default();
        if listed(DECLARING, first) {
            for word in &simple.words[1..] {
                match word.assignment() {
                    Some(assignment) => self.assign(&assignment),
                    None => {
                        self.fields(word);
                    }
                }
            }
            self.status = None;
            return String::new();
        }
        let words: Vec<_> = simple
            .words
            .iter()
            .flat_map(|word| self.fields(word))
            .collect();
        let outer = (!words.is_empty() && !simple.assignments.is_empty())
            .then(|| self.shell.variables.clone());
        let is_certain = self.are_certain(&simple.words);
        for assignment in &simple.assignments {
            self.assign(assignment);
        }
        self.status = None;
        let output = match words.split_first() {
            // `$(< file)` prints the file.
            None if simple.assignments.is_empty()
                && simple
                    .redirects
                    .iter()
                    .any(|one| one.kind == RedirectKind::Read) =>
            {
                stdin.to_owned()
            }
            None => String::new(),
            Some((name, arguments)) => self
                .named(name, arguments, stdin)
                .unwrap_or_else(|| self.run(&words, stdin)),
        };
        if !is_certain {
            self.status = None;
        }
        if let Some(mut outer) = outer {
            for name in simple.assignments.iter().map(|assignment| &assignment.name) {
                self.shell.variables.remove(name);
                self.shell.variables.extend(outer.remove_entry(name));
            }
        }
        output
    }

    /// Runs the alias or function of this name, if there is one.
    fn named(&mut self, name: &str, arguments: &[String], stdin: &str) -> Option<String> {
        if let Some((name, text)) = self.shell.aliases.remove_entry(name) {
            let output = self.source(&format!("{text} {}", command_line(arguments)), stdin);
            self.shell.aliases.insert(name, text);
            return Some(output);
        }
        // It is put aside while it runs, so that a recursive function is traced once.
        let (name, body) = self.shell.functions.remove_entry(name)?;
        let inner = self.shell.arguments.first().unwrap_or(&name).clone();
        let outer = std::mem::replace(
            &mut self.shell.arguments,
            [&[inner], arguments].concat().into(),
        );
        let output = self.script(&body, stdin);
        self.shell.arguments = outer;
        self.status = None;
        self.is_leaving = false;
        self.shell.functions.insert(name, body);
        Some(output)
    }

    fn assign(&mut self, assignment: &Assignment) {
        let Assignment {
            name,
            append,
            value,
        } = assignment;
        let mut values = match self.shell.variables.get(name) {
            Some(earlier) if *append => earlier.to_vec(),
            _ => Vec::new(),
        };
        match &value.parts[..] {
            [Part::Array(words)] => {
                for word in words {
                    values.extend(self.fields(word).into_iter().map(without_key));
                }
            }
            _ => values = vec![values.concat() + &self.text(value)],
        }
        let is_certain =
            self.doubts == 0 && !append && self.are_certain(std::slice::from_ref(value));
        self.set(name, values);
        if is_certain {
            self.shell.guessed.remove(name);
        }
    }
}

/// The value of an associative array's `[key]=value`.
fn without_key(element: String) -> String {
    match element.split_once("]=") {
        Some((key, value)) if key.starts_with('[') => value.to_owned(),
        _ => element,
    }
}
