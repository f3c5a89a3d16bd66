//! Walking a script's steps, compound commands and expansions.

use super::{Place, Reader, redirected};
use crate::check::programs::code::{Stream, Variable};
use crate::program::shell::{Command, Compound, Part, Script, Simple, When};

/// Programs whose failure is the script's own trouble, and no verdict on the event.
const PREPARATIONS: &[&str] = &[
    "cd", "pushd", "command", "which", "type", "hash", "mkdir", "mktemp", "source", ".",
];
const BASH_OPERATORS: &[&str] = &["//", "/", "^^", ",,", ":"];

impl Reader {
    pub(super) fn script(&mut self, script: &Script, outer: Place) {
        let mut place = outer;
        let mut previous = Vec::new();
        for step in &script.steps {
            place = match step.when {
                When::Always => outer,
                When::AfterSuccess if place.block != outer.block => place,
                _ => self.branch(outer, &previous),
            };
            previous.clear();
            let mut has_event = place.has_event;
            for (index, command) in step.pipeline.iter().enumerate() {
                let stream = if index + 1 < step.pipeline.len() {
                    Stream::Elsewhere
                } else {
                    place.stream
                };
                let piped = Place {
                    stream,
                    has_event: place.has_event && index == 0,
                    ..place
                };
                has_event = match command {
                    Command::Simple(simple) => {
                        previous.push(simple);
                        self.simple(simple, piped, has_event)
                    }
                    Command::Compound(compound, redirects) => {
                        let inner = redirected(piped, redirects);
                        let is_in_subshell = place.is_in_subshell
                            || step.pipeline.len() > 1
                            || matches!(compound, Compound::Subshell(_));
                        self.compound(
                            compound,
                            Place {
                                is_in_subshell,
                                ..inner
                            },
                        );
                        for redirect in redirects {
                            self.parts(&redirect.target.parts, place);
                        }
                        false
                    }
                    Command::Function { body, .. } => {
                        let inner = self.branch(place, &[]);
                        self.script(
                            body,
                            Place {
                                is_in_function: true,
                                ..inner
                            },
                        );
                        false
                    }
                };
            }
        }
    }

    fn compound(&mut self, compound: &Compound, place: Place) {
        let (words, scripts) = compound.children();
        for word in words {
            self.parts(&word.parts, place);
        }
        match compound {
            Compound::Group(body) | Compound::Subshell(body) => self.script(body, place),
            Compound::If {
                condition,
                then,
                otherwise,
            } => {
                self.script(condition, place);
                for body in [then, otherwise] {
                    let inner = self.branch(place, &condition.simple_commands());
                    self.script(body, inner);
                }
            }
            Compound::Test(_) => self.bashism("`[[ … ]]`", "[["),
            Compound::For { .. } | Compound::While { .. } | Compound::Case { .. } => {
                if let Compound::For { variable, .. } = compound {
                    self.assigned.insert(variable.clone());
                }
                for body in scripts {
                    let inner = self.branch(place, &[]);
                    self.script(body, inner);
                }
            }
        }
    }

    pub(super) fn parts(&mut self, parts: &[Part], place: Place) {
        for part in parts {
            match part {
                Part::Bare(_) | Part::Quoted(_) => {}
                Part::Parameter {
                    name,
                    operator,
                    operand,
                    ..
                } => {
                    if BASH_OPERATORS.contains(operator) {
                        self.bashism("this kind of `${…}`", &format!("${{{name}{operator}"));
                    }
                    let braced = format!("${{{name}");
                    let span = self.find(&if self.code.mentions(&braced) {
                        braced
                    } else {
                        format!("${name}")
                    });
                    if name == "1" && !place.is_in_function && !self.code.mentions("set --") {
                        self.code.argument.get_or_insert(span);
                    } else if name.starts_with(char::is_alphabetic) {
                        let has_default =
                            operator.ends_with(['-', '=', '+']) && !operand.is_empty();
                        self.code.variables.push(Variable {
                            name: name.clone(),
                            span,
                            has_default,
                        });
                    }
                    self.parts(operand, place);
                }
                Part::Substitution { script, .. } => self.script(
                    script,
                    Place {
                        stream: Stream::Elsewhere,
                        ..place
                    },
                ),
                Part::Process { script, source } => {
                    self.bashism("`<(…)`", source);
                    self.script(
                        script,
                        Place {
                            stream: Stream::Elsewhere,
                            has_event: false,
                            ..place
                        },
                    );
                }
                Part::Arithmetic(inner) => self.parts(inner, place),
                Part::Array(words) => {
                    self.bashism("an array", "=(");
                    for word in words {
                        self.parts(&word.parts, place);
                    }
                }
            }
        }
    }

    fn branch(&mut self, place: Place, condition: &[&Simple]) -> Place {
        self.blocks += 1;
        let prepares = |command: &&Simple| {
            let is_emptiness_test = command.words.iter().any(|word| word.source == "-z");
            is_emptiness_test
                || command
                    .words
                    .first()
                    .is_some_and(|word| PREPARATIONS.contains(&word.source.as_str()))
        };
        Place {
            block: self.blocks,
            is_conditional: true,
            is_on_error: place.is_on_error || condition.iter().any(prepares),
            ..place
        }
    }
}
