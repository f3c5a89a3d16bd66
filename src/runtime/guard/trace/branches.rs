//! Branches and loops.
//!
//! A branch is ruled out only by a test of values that are certain, as `case $1 in` is in a script
//! whose arguments we have seen. Otherwise every way is traced, one after the other.

use super::{Tracer, UNKNOWN, append, is_known, lines, unknown};
use crate::program::shell::{Arm, Compound, Part, Script, Word};
use crate::runtime::guard::pattern::wildcard_fits;

impl Tracer<'_> {
    pub fn compound(&mut self, compound: &Compound, stdin: &str) -> String {
        let output = match compound {
            Compound::Group(body) => return self.script(body, stdin),
            Compound::Subshell(body) => {
                return self.in_subshell(|tracer| tracer.script(body, stdin));
            }
            Compound::Test(words) => {
                let texts: Vec<_> = words.iter().map(|word| self.text(word)).collect();
                self.status = if self.are_certain(words) {
                    self.holds(&texts, true)
                } else {
                    None
                };
                // Arithmetic may have assigned to any variable.
                if words.len() == 1 {
                    self.doubt_every_variable();
                }
                return String::new();
            }
            Compound::If {
                condition,
                then,
                otherwise,
            } => {
                self.script(condition, stdin);
                let holds = self.status;
                let fails = holds.map(|holds| !holds);
                let output = self.branch(holds, |tracer| tracer.script(then, stdin));
                output + &self.branch(fails, |tracer| tracer.script(otherwise, stdin))
            }
            Compound::While { condition, body } => self.while_loop(condition, body, stdin),
            Compound::For {
                variable,
                words,
                body,
            } => {
                let items = words.iter().flat_map(|word| self.fields(word)).collect();
                let mut output = String::new();
                for item in self.sample(items) {
                    self.bind(variable, item);
                    append(&mut output, &self.script(body, stdin));
                    self.is_leaving = false;
                }
                output
            }
            Compound::Case { subject, arms } => self.case(subject, arms, stdin),
        };
        self.status = None;
        output
    }

    pub fn branch(
        &mut self,
        is_taken: Option<bool>,
        work: impl FnOnce(&mut Self) -> String,
    ) -> String {
        match is_taken {
            Some(true) => work(self),
            Some(false) => String::new(),
            None => {
                self.doubts += 1;
                let output = work(self);
                self.doubts -= 1;
                self.status = None;
                self.is_leaving = false;
                output
            }
        }
    }

    /// A loop over `read` is traced for each line of its input, and any other once.
    fn while_loop(&mut self, condition: &Script, body: &Script, stdin: &str) -> String {
        let commands = condition.simple_commands();
        let reads = commands
            .iter()
            .any(|one| one.words.first().is_some_and(|word| word.source == "read"));
        let mut rounds = if reads {
            self.sample(lines(stdin).map(str::to_owned).collect())
        } else {
            Vec::new()
        };
        if rounds.is_empty() {
            rounds.push(unknown());
            self.doubt_every_variable();
        }
        let mut output = String::new();
        for line in rounds {
            self.script(condition, &line);
            append(
                &mut output,
                &self.branch(None, |tracer| tracer.script(body, UNKNOWN)),
            );
        }
        output
    }

    fn case(&mut self, subject: &Word, arms: &[Arm], stdin: &str) -> String {
        let text = self.text(subject);
        let is_certain = is_known(&text) && self.are_certain(std::slice::from_ref(subject));
        let mut output = String::new();
        let mut is_reached = Some(true);
        for arm in arms {
            let patterns: Option<Vec<_>> = arm.patterns.iter().map(Word::literal).collect();
            let fits = match patterns {
                Some(patterns) if is_certain => {
                    Some(patterns.iter().any(|one| wildcard_fits(one, &text)))
                }
                _ => None,
            };
            match fits {
                Some(false) => {}
                Some(true) => {
                    return output
                        + &self.branch(is_reached, |tracer| tracer.script(&arm.body, stdin));
                }
                None => {
                    is_reached = None;
                    append(
                        &mut output,
                        &self.branch(None, |tracer| tracer.script(&arm.body, stdin)),
                    );
                }
            }
        }
        output
    }

    /// Whether a simple test holds. A missing file may yet be made by a program that we can't see
    /// into, so only its presence is certain.
    pub fn holds(&self, words: &[String], with_wildcards: bool) -> Option<bool> {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_negated = words.first() == Some(&"!");
        let words = &words[usize::from(is_negated)..];
        let holds = match *words {
            _ if !words.iter().all(|word| is_known(word)) => None,
            ["-e", file] => self.exists(file).then_some(true),
            [test @ ("-f" | "-d"), file] => self
                .exists(file)
                .then(|| self.is_folder(file) == (test == "-d")),
            [test @ ("-z" | "-n"), text] => Some(text.is_empty() == (test == "-z")),
            [left, test @ ("=" | "==" | "!="), right] => Some(
                (left == right || (with_wildcards && wildcard_fits(right, left))) != (test == "!="),
            ),
            _ => None,
        };
        holds.map(|holds| holds != is_negated)
    }

    /// Whether the words are made only of text, and of variables whose values are no guess.
    pub fn are_certain(&self, words: &[Word]) -> bool {
        words
            .iter()
            .flat_map(|word| &word.parts)
            .all(|part| match part {
                Part::Bare(_) | Part::Quoted(_) => true,
                Part::Parameter { name, .. } if name.parse::<usize>().is_ok() => {
                    !self.shell.guessed.contains("@")
                }
                Part::Parameter { name, .. } => {
                    self.shell.variables.contains_key(name) && !self.shell.guessed.contains(name)
                }
                _ => false,
            })
    }

    fn doubt_every_variable(&mut self) {
        self.shell
            .guessed
            .extend(self.shell.variables.keys().cloned().chain(["@".to_owned()]));
    }
}
