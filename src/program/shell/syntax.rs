//! The tree, and the ways to look through it.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub steps: Vec<Step>,
}

/// One pipeline of a script.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub when: When,
    pub pipeline: Vec<Command>,
    /// It starts with `!`.
    pub negated: bool,
    /// It ends with `&`.
    pub background: bool,
}

/// How a step depends on the one before: not at all, by `&&`, or by `||`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    AfterSuccess,
    AfterFailure,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Simple(Simple),
    Compound(Compound, Vec<Redirect>),
    Function { name: String, body: Script },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Compound {
    Group(Script),
    Subshell(Script),
    If {
        condition: Script,
        then: Script,
        otherwise: Script,
    },
    /// `while`, `until` and the arithmetic `for`.
    While {
        condition: Script,
        body: Script,
    },
    For {
        variable: String,
        words: Vec<Word>,
        body: Script,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    /// `[[ … ]]` and `(( … ))`, as their operands and operators in order.
    Test(Vec<Word>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: Script,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    /// The program and its arguments. Empty for a command that only assigns or redirects.
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub append: bool,
    pub value: Word,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    /// The number before the operator.
    pub descriptor: Option<u32>,
    pub kind: RedirectKind,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    /// `>&2` and the like: the target is a descriptor.
    Duplicate,
    /// A here-document or here-string: the target is the text.
    Text,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// As typed, quotes and all.
    pub source: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Unquoted text, in which globs, braces and `~` are live.
    Bare(String),
    /// Text that stands for itself, without its quotes and escapes.
    Quoted(String),
    /// `$name`, or `${name[index]` `operator` `operand}`.
    Parameter {
        name: String,
        index: Option<String>,
        operator: &'static str,
        operand: Vec<Part>,
        quoted: bool,
    },
    /// `$(…)` or backticks.
    Substitution {
        source: String,
        script: Script,
        quoted: bool,
    },
    /// `<(…)` or `>(…)`.
    Process { source: String, script: Script },
    /// `$((…))`, as its inner parts.
    Arithmetic(Vec<Part>),
    /// The `(a b)` of an assignment.
    Array(Vec<Word>),
}

impl Script {
    /// Every simple command, wherever it stands: in pipes, branches, loops, functions and
    /// substitutions. Those in a command's substitutions come before it, as they run.
    pub fn simple_commands(&self) -> Vec<&Simple> {
        let mut found = Vec::new();
        self.collect(&mut found);
        found
    }

    fn collect<'a>(&'a self, found: &mut Vec<&'a Simple>) {
        for command in self.steps.iter().flat_map(|step| &step.pipeline) {
            match command {
                Command::Simple(simple) => {
                    for word in simple.all_words() {
                        collect(&word.parts, found);
                    }
                    found.push(simple);
                }
                Command::Compound(compound, redirects) => {
                    let (words, scripts) = compound.children();
                    for word in words {
                        collect(&word.parts, found);
                    }
                    for script in scripts.into_iter() {
                        script.collect(found);
                    }
                    for redirect in redirects {
                        collect(&redirect.target.parts, found);
                    }
                }
                Command::Function { body, .. } => body.collect(found),
            }
        }
    }
}

fn collect<'a>(parts: &'a [Part], found: &mut Vec<&'a Simple>) {
    for part in parts {
        match part {
            Part::Bare(_) | Part::Quoted(_) => {}
            Part::Parameter { operand: inner, .. } | Part::Arithmetic(inner) => {
                collect(inner, found)
            }
            Part::Substitution { script, .. } | Part::Process { script, .. } => {
                script.collect(found)
            }
            Part::Array(words) => {
                for word in words {
                    collect(&word.parts, found);
                }
            }
        }
    }
}

impl Compound {
    /// The words and the scripts directly inside it.
    pub fn children(&self) -> (&[Word], Vec<&Script>) {
        match self {
            Self::Group(body) | Self::Subshell(body) => (&[], vec![body]),
            Self::If {
                condition,
                then,
                otherwise,
            } => (&[], vec![condition, then, otherwise]),
            Self::While { condition, body } => (&[], vec![condition, body]),
            Self::For { words, body, .. } => (words, vec![body]),
            Self::Case { subject, arms } => (
                std::slice::from_ref(subject),
                arms.iter().map(|arm| &arm.body).collect(),
            ),
            Self::Test(words) => (words, Vec::new()),
        }
    }
}

impl Simple {
    /// The values of its assignments, its words, and the targets of its redirects.
    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        let values = self.assignments.iter().map(|assignment| &assignment.value);
        let targets = self.redirects.iter().map(|redirect| &redirect.target);
        values.chain(&self.words).chain(targets)
    }

    /// The program and its arguments, each as [`Word::text`].
    pub fn arguments(&self) -> Vec<String> {
        self.words.iter().map(Word::text).collect()
    }
}

impl Word {
    /// The word without its quotes. Expansions stay, a plain variable always spelt `$NAME`.
    pub fn text(&self) -> String {
        text(&self.parts)
    }

    /// The word without its quotes, unless it holds an expansion.
    pub fn literal(&self) -> Option<String> {
        self.parts
            .iter()
            .all(|part| matches!(part, Part::Bare(_) | Part::Quoted(_)))
            .then(|| self.text())
    }

    /// The word read as `NAME=value` or `NAME+=value`, as `export` and `local` read their
    /// arguments.
    pub fn assignment(&self) -> Option<Assignment> {
        let (Part::Bare(first), rest) = self.parts.split_first()? else {
            return None;
        };
        let (left, value) = first.split_once('=')?;
        let name = left.split(['[', '+']).next()?;
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return None;
        }
        let first = (!value.is_empty()).then(|| Part::Bare(value.to_owned()));
        let source = self.source.split_once('=')?.1.to_owned();
        let value = Self {
            source,
            parts: first.into_iter().chain(rest.iter().cloned()).collect(),
        };
        Some(Assignment {
            name: name.to_owned(),
            append: left.ends_with('+'),
            value,
        })
    }
}

fn text(parts: &[Part]) -> String {
    let piece = |part: &Part| match part {
        Part::Bare(text) | Part::Quoted(text) => text.clone(),
        Part::Substitution { source, .. } | Part::Process { source, .. } => source.clone(),
        Part::Parameter {
            name,
            index: None,
            operator: "",
            ..
        } => format!("${name}"),
        Part::Parameter {
            name,
            index,
            operator,
            operand,
            ..
        } => {
            let index = index
                .as_ref()
                .map(|index| format!("[{index}]"))
                .unwrap_or_default();
            format!("${{{name}{index}{operator}{}}}", text(operand))
        }
        Part::Arithmetic(inner) => format!("$(({}))", text(inner)),
        Part::Array(words) => format!(
            "({})",
            words.iter().map(Word::text).collect::<Vec<_>>().join(" ")
        ),
    };
    parts.iter().map(piece).collect()
}
