//! Walking a script: pipes, branches, loops, functions and redirects.

use std::rc::Rc;

use super::{Gap, Tracer, UNKNOWN, append, is_known, lines, unknown};
use crate::guard::options::listed;
use crate::guard::pattern::wildcard_fits;
use crate::shell::{self, Assignment, Command, Compound, Part, Redirect, RedirectKind, Script, Simple, When, Word};
use crate::text::terminal::command_line;

/// The builtins whose arguments are assignments.
const DECLARING: &str = "export local declare typeset readonly";

/// How many lines of a command that doesn't parse are tried one by one.
const MAX_LOOSE_LINES: usize = 200;

impl Tracer<'_> {
    /// Traces shell source, and returns what it would print.
    pub fn source(&mut self, source: &str, stdin: &str) -> String {
        match shell::parse(source) {
            Ok(script) => self.script(&script, stdin),
            Err(error) => {
                // A shell runs the lines before a fault, and zsh takes some that bash does not.
                let is_syntax = matches!(error, shell::ParseError::Syntax { .. });
                if !self.in_project_script {
                    self.trace.gap.get_or_insert(Gap::Unparsed(error));
                }
                for line in source.lines().flat_map(|line| line.split("&&")).take(MAX_LOOSE_LINES).filter(|_| is_syntax)
                {
                    if self.proceed() {
                        self.script(&shell::parse(line).unwrap_or_default(), stdin);
                    }
                }
                unknown()
            }
        }
    }

    pub fn script(&mut self, script: &Script, stdin: &str) -> String {
        self.deeper(|tracer| {
            let mut output = String::new();
            for step in &script.steps {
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

    fn branch(&mut self, is_taken: Option<bool>, work: impl FnOnce(&mut Self) -> String) -> String {
        match is_taken {
            Some(true) => work(self),
            Some(false) => String::new(),
            None => {
                self.doubts += 1;
                let output = work(self);
                self.doubts -= 1;
                self.status = None;
                output
            }
        }
    }

    fn pipeline(&mut self, commands: &[Command], stdin: &str) -> String {
        if let [command] = commands {
            return self.command(command, stdin);
        }
        commands.iter().enumerate().fold(stdin.to_owned(), |stdin, (position, command)| {
            let is_piped = position + 1 < commands.len();
            self.heard(is_piped, |tracer| tracer.in_subshell(|tracer| tracer.command(command, &stdin)))
        })
    }

    fn command(&mut self, command: &Command, stdin: &str) -> String {
        match command {
            _ if !self.proceed() => unknown(),
            Command::Simple(simple) => {
                self.redirected(&simple.redirects, stdin, |tracer, stdin| tracer.simple(simple, stdin))
            }
            Command::Compound(compound, redirects) => {
                self.redirected(redirects, stdin, |tracer, stdin| tracer.compound(compound, stdin))
            }
            Command::Function { name, body } => {
                self.shell.functions.insert(name.clone(), Rc::new(body.clone()));
                String::new()
            }
        }
    }

    fn redirected(
        &mut self,
        redirects: &[Redirect],
        stdin: &str,
        work: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let (mut input, mut output_file) = (None, None);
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
                        let before = if is_append && self.exists(&file) { self.content(&file) } else { String::new() };
                        self.write(&file);
                        if redirect.descriptor.is_none_or(|number| number == 1) {
                            output_file = Some((self.path(&file), before));
                        }
                    }
                }
            }
        }
        let is_kept = output_file.as_ref().is_some_and(|(path, _)| !path.starts_with("/dev"));
        let output = self.heard(is_kept, |tracer| work(tracer, input.as_deref().unwrap_or(stdin)));
        let Some((path, mut content)) = output_file else { return output };
        append(&mut content, &output);
        self.files.remember(path, content);
        String::new()
    }

    fn simple(&mut self, simple: &Simple, stdin: &str) -> String {
        let first = simple.words.first().map(|word| word.source.as_str()).unwrap_or_default();
        if listed(DECLARING, first) {
            for word in &simple.words[1..] {
                match word.assignment() {
                    Some(assignment) => self.assign(&assignment),
                    None => drop(self.fields(word)),
                }
            }
            self.status = None;
            return String::new();
        }
        let words: Vec<_> = simple.words.iter().flat_map(|word| self.fields(word)).collect();
        let outer = (!words.is_empty() && !simple.assignments.is_empty()).then(|| self.shell.variables.clone());
        let was_guessing = self.is_guessing;
        simple.assignments.iter().for_each(|assignment| self.assign(assignment));
        self.status = None;
        let output = match words.split_first() {
            // `$(< file)` prints the file.
            None if simple.assignments.is_empty()
                && simple.redirects.iter().any(|one| one.kind == RedirectKind::Read) =>
            {
                stdin.to_owned()
            }
            None => String::new(),
            Some((name, arguments)) => self.named(name, arguments, stdin).unwrap_or_else(|| self.run(&words, stdin)),
        };
        if let Some(mut outer) = outer {
            self.is_guessing = was_guessing;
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
        let outer = std::mem::replace(&mut self.shell.arguments, [&[inner], arguments].concat().into());
        let output = self.script(&body, stdin);
        (self.shell.arguments, self.status) = (outer, None);
        self.shell.functions.insert(name, body);
        Some(output)
    }

    fn assign(&mut self, Assignment { name, append, value }: &Assignment) {
        let earlier =
            self.shell.variables.get(name).filter(|_| *append).map(|values| values.to_vec()).unwrap_or_default();
        let values = match &value.parts[..] {
            [Part::Array(words)] => {
                earlier.into_iter().chain(words.iter().flat_map(|word| self.fields(word))).collect()
            }
            _ => vec![earlier.concat() + &self.text(value)],
        };
        self.set(name, values);
    }

    fn compound(&mut self, compound: &Compound, stdin: &str) -> String {
        let mut output = String::new();
        match compound {
            Compound::Group(body) => return self.script(body, stdin),
            Compound::Subshell(body) => return self.in_subshell(|tracer| tracer.script(body, stdin)),
            Compound::Test(words) => words.iter().for_each(|word| drop(self.text(word))),
            Compound::If { condition, then, otherwise } => {
                self.script(condition, stdin);
                let holds = self.status;
                output = self.branch(holds, |tracer| tracer.script(then, stdin));
                append(&mut output, &self.branch(holds.map(|holds| !holds), |tracer| tracer.script(otherwise, stdin)));
            }
            Compound::While { condition, body } => {
                let reads = condition
                    .simple_commands()
                    .iter()
                    .any(|one| one.words.first().is_some_and(|word| word.source == "read"));
                let mut rounds =
                    if reads { self.sample(lines(stdin).map(str::to_owned).collect()) } else { Vec::new() };
                if rounds.is_empty() {
                    rounds.push(unknown());
                }
                // Later rounds may see other values than the one that is traced.
                self.is_guessing |= !reads;
                for line in rounds {
                    self.script(condition, &line);
                    append(&mut output, &self.branch(None, |tracer| tracer.script(body, UNKNOWN)));
                }
            }
            Compound::For { variable, words, body } => {
                let items = words.iter().flat_map(|word| self.fields(word)).collect();
                for item in self.sample(items) {
                    self.shell.variables.insert(variable.clone(), [item].into());
                    append(&mut output, &self.script(body, stdin));
                }
            }
            Compound::Case { subject, arms } => {
                let subject = Some(self.text(subject)).filter(|subject| self.is_certain(subject));
                let mut is_open = Some(true);
                for arm in arms {
                    let fits = subject.as_ref().and_then(|subject| fits_any(&arm.patterns, subject));
                    append(
                        &mut output,
                        &self.branch(fits.and_then(|fits| if fits { is_open } else { Some(false) }), |tracer| {
                            tracer.script(&arm.body, stdin)
                        }),
                    );
                    match fits {
                        Some(true) => break,
                        Some(false) => {}
                        None => is_open = None,
                    }
                }
            }
        }
        self.status = None;
        output
    }

    /// Whether a value is sure enough to rule a branch out by.
    pub fn is_certain(&self, value: &str) -> bool {
        is_known(value) && !self.is_guessing
    }
}

fn fits_any(patterns: &[Word], subject: &str) -> Option<bool> {
    let patterns: Option<Vec<_>> = patterns.iter().map(Word::literal).collect();
    Some(patterns?.iter().any(|pattern| wildcard_fits(pattern, subject)))
}
