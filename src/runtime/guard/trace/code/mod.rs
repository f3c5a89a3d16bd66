//! Following the file names in a program in Python, JavaScript, Perl, Ruby, PHP or awk.
//!
//! This is no interpreter. It reads expressions wherever they stand, and takes a value to be the
//! list of the strings that it may be or hold. That follows a path through variables, loops, joins
//! and helper functions to the call that opens it, and leaves a path that is only printed or
//! compared alone.

mod bindings;
mod calls;
mod terms;

use rustc_hash::FxHashMap;

use super::files::{folder_name, join};
use super::{MAX_VALUE_BYTES, Tracer, UNKNOWN, unknown};
use crate::program::Language;
use crate::program::options::listed;
use crate::system::disk;
use terms::Term;

const MAX_NESTING: usize = 48;
const MAX_ALTERNATIVES: usize = 256;

/// The methods that hand each element of a list to a function or block.
const ITERATING: &str = "forEach map flatMap filter each each_with_index select";

type Value = Vec<String>;

#[derive(Default)]
struct Arguments {
    positional: Vec<Value>,
    named: Vec<(String, Value)>,
}

/// `arguments` starts with the script's own name.
pub fn trace(tracer: &mut Tracer, language: Language, source: &str, arguments: &[String]) {
    let terms = terms::of(source, language);
    let script = disk::slashed(&tracer.path(arguments.first().map_or("", String::as_str)));
    let own = [
        ("__file__", &*script),
        ("__FILE__", &script),
        ("__filename", &script),
        ("__dirname", folder_name(&script)),
        ("__dir__", folder_name(&script)),
    ];
    let mut names: FxHashMap<_, _> = own
        .iter()
        .map(|(name, value)| (name.to_string(), vec![value.to_string()]))
        .collect();
    names.extend(["argv", "ARGV"].map(|name| {
        (
            name.to_owned(),
            arguments
                .iter()
                .skip(1)
                .cloned()
                .chain([unknown()])
                .collect(),
        )
    }));
    let mut reader = Reader {
        tracer,
        language,
        terms: &terms,
        position: 0,
        nesting: 0,
        names,
        functions: FxHashMap::default(),
        loop_variable: "_",
        is_first_pass: true,
        is_inline: arguments.first().is_none_or(|name| !name.contains('.')),
    };
    // A function's body and a comprehension use a name before the text gives it a value, so the
    // first reading only gathers the values.
    for is_first_pass in [true, false] {
        let cwd = reader.tracer.shell.cwd.clone();
        reader.position = 0;
        reader.is_first_pass = is_first_pass;
        while reader.position < terms.len() {
            reader.list(None);
        }
        reader.tracer.shell.cwd = cwd;
    }
}

struct Reader<'r, 'a> {
    tracer: &'r mut Tracer<'a>,
    language: Language,
    terms: &'r [Term],
    position: usize,
    nesting: usize,
    /// Variables, and with a dot in front the members of any object.
    names: FxHashMap<String, Value>,
    /// The program's own functions: each parameter, and all that has been passed for it.
    functions: FxHashMap<String, Vec<(String, Value)>>,
    /// The variable of the last loop.
    loop_variable: &'r str,
    is_first_pass: bool,
    /// Whether the program has no file, which shifts Node's arguments by one.
    is_inline: bool,
}

impl<'r> Reader<'r, '_> {
    fn peek(&self, ahead: usize) -> Option<&'r Term> {
        self.terms.get(self.position + ahead)
    }

    fn name_at(&self, ahead: usize) -> Option<&'r str> {
        if let Term::Name(name) = self.peek(ahead)? {
            Some(name)
        } else {
            None
        }
    }

    fn is_at(&self, ahead: usize, marks: &str) -> bool {
        matches!(self.peek(ahead), Some(Term::Mark(mark)) if marks.contains(*mark))
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_there = self.peek(0) == Some(&Term::Mark(mark));
        self.position += usize::from(is_there);
        is_there
    }

    /// Reads up to and including `closer`. Each item between commas has the value of its first
    /// expression.
    fn list(&mut self, closer: Option<char>) -> Arguments {
        let mut arguments = Arguments::default();
        let mut is_new_item = true;
        self.nesting += 1;
        while self.position < self.terms.len() && !closer.is_some_and(|closer| self.eat(closer)) {
            let start = self.position;
            let label = if self.is_at(1, "=:") {
                self.name_at(0)
            } else {
                None
            };
            if label.is_some() && self.is_at(1, ":") && is_new_item && closer.is_some() {
                self.position += 2;
            }
            match (self.expression(), label) {
                (Some(value), Some(label)) => {
                    self.names.insert(format!(".{label}"), value.clone());
                    arguments.named.push((label.to_owned(), value));
                }
                // A dictionary is its keys and values by turns.
                (Some(key), None) if closer == Some('}') && is_new_item && self.eat(':') => {
                    let value = self
                        .expression()
                        .and_then(|value| value.into_iter().next())
                        .unwrap_or_else(unknown);
                    self.names
                        .insert(format!(".{}", key.concat()), vec![value.clone()]);
                    arguments.positional.extend([key, vec![value]]);
                }
                (Some(value), None) if is_new_item => arguments.positional.push(value),
                (Some(_), None) => {}
                (None, _) => {
                    is_new_item |= self.is_at(0, ",");
                    self.position += usize::from(self.position == start);
                    continue;
                }
            }
            is_new_item = false;
        }
        self.nesting -= 1;
        arguments
    }

    fn expression(&mut self) -> Option<Value> {
        if self.nesting > MAX_NESTING {
            return None;
        }
        self.nesting += 1;
        let value = self.binding().or_else(|| self.operation());
        self.nesting -= 1;
        value
    }

    fn operation(&mut self) -> Option<Value> {
        let mut left = self.chain()?;
        while let Some(Term::Mark(operator @ ('+' | '/' | '%' | '>' | '<'))) = self.peek(0) {
            self.position += 1 + usize::from(self.is_at(1, ">"));
            let Some(right) = self.chain() else { break };
            left = match operator {
                '+' => product(&left, &right, |left, right| [left, right].concat()),
                '/' => product(&left, &right, joined),
                '%' => product(&left, &right, |left, right| left.replacen("%s", right, 1)),
                _ => {
                    if self.is_redirecting() {
                        for file in right.iter() {
                            if *operator == '>' {
                                self.tracer.write(file)
                            } else {
                                self.tracer.read(file)
                            }
                        }
                    }
                    vec![unknown()]
                }
            };
        }
        Some(left)
    }

    /// Whether `>` or `<` here is awk's redirect rather than a comparison.
    fn is_redirecting(&self) -> bool {
        let statement = self.terms[..self.position]
            .iter()
            .rev()
            .take(64)
            .take_while(|term| !matches!(term, Term::Mark(';' | '{' | '}')));
        let mut names = statement.filter_map(|term| {
            if let Term::Name(name) = term {
                Some(name)
            } else {
                None
            }
        });
        self.language == Language::Awk
            && !self.is_first_pass
            && names.any(|name| listed("print printf getline", name))
    }

    /// A value with the calls, members and indices that follow it.
    fn chain(&mut self) -> Option<Value> {
        let mut owner = "";
        let mut name = "";
        let first = self.peek(0).filter(|term| {
            matches!(
                term,
                Term::Text(_) | Term::Name(_) | Term::Mark('(' | '[' | '{')
            )
        })?;
        self.position += 1;
        let mut value = match first {
            Term::Text(text) => vec![text.clone()],
            Term::Name(word) if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                vec![word.clone()]
            }
            Term::Name(word) => {
                name = word;
                self.names
                    .get(word)
                    .cloned()
                    .unwrap_or_else(|| vec![unknown()])
            }
            Term::Mark('(') => self.list(Some(')')).flattened(),
            Term::Mark('[') => self.list(Some(']')).flattened(),
            _ => self.list(Some('}')).flattened(),
        };
        let mut receiver = None;
        loop {
            let is_bare_call = matches!(self.language, Language::Perl | Language::Ruby)
                && matches!(self.peek(0), Some(Term::Text(_) | Term::Name(_)))
                && calls::is_known(owner, name);
            if listed(ITERATING, name) && receiver.is_some() {
                value = self.iterate(receiver.take().unwrap_or_default());
            } else if !name.is_empty() && (is_bare_call || self.eat('(')) {
                let arguments = if is_bare_call {
                    self.bare_arguments()
                } else {
                    self.list(Some(')'))
                };
                value = self.call(owner, name, receiver.take(), &arguments);
            } else if self.is_at(0, ".")
                && let Some(member) = self.name_at(1)
            {
                self.position += 2;
                owner = name;
                name = member;
                let of_member = self.member(owner, member, &value);
                receiver = Some(std::mem::replace(&mut value, of_member));
                continue;
            } else if self.eat('[') {
                let index = self.list(Some(']')).flattened();
                value = self.element(name, value, index.first().map_or("", String::as_str));
            } else {
                return Some(value);
            }
            owner = "";
            name = "";
        }
    }

    /// The arguments of a call without parentheses.
    fn bare_arguments(&mut self) -> Arguments {
        let mut positional = Vec::from_iter(self.expression());
        while self.eat(',') {
            positional.extend(self.expression());
        }
        Arguments {
            positional,
            named: Vec::new(),
        }
    }

    /// Gives the parameter of a function or block the list's elements, and returns those that its
    /// body keeps.
    fn iterate(&mut self, elements: Value) -> Value {
        let parameter = (0..5)
            .filter_map(|ahead| self.name_at(ahead))
            .find(|word| !listed("function do", word))
            .unwrap_or("_");
        self.names.insert(parameter.to_owned(), elements);
        if self.eat('(') {
            self.list(Some(')'));
        }
        self.names.get(parameter).cloned().unwrap_or_default()
    }

    fn element(&self, of: &str, value: Value, index: &str) -> Value {
        let skipped = match (of, self.language) {
            ("argv", Language::JavaScript) if !self.is_inline => 2,
            ("argv", _) => 1,
            _ => 0,
        };
        match (of, index.parse::<usize>()) {
            ("environ" | "env" | "ENV", _) => self.tracer.variable(index),
            ("parents", Ok(count)) => value
                .iter()
                .map(|path| join(path, &"../".repeat(count.min(16) + 1)))
                .collect(),
            // An index may be the start of a slice.
            ("argv" | "ARGV", Ok(position)) if !self.is_slice() => value
                .into_iter()
                .skip(position.saturating_sub(skipped))
                .take(1)
                .collect(),
            _ => self
                .names
                .get(&format!(".{index}"))
                .cloned()
                .unwrap_or(value),
        }
    }

    fn is_slice(&self) -> bool {
        self.position
            .checked_sub(2)
            .and_then(|before| self.terms.get(before))
            == Some(&Term::Mark(':'))
    }
}

impl Arguments {
    fn flattened(self) -> Value {
        let values = self
            .positional
            .into_iter()
            .chain(self.named.into_iter().map(|(_, value)| value));
        values.flatten().take(MAX_ALTERNATIVES).collect()
    }
}

/// Each of the left's strings combined with each of the right's.
fn product(left: &Value, right: &Value, combine: impl Fn(&str, &str) -> String) -> Value {
    let pairs = left
        .iter()
        .flat_map(|left| right.iter().map(move |right| (left, right)))
        .take(MAX_ALTERNATIVES);
    let is_small = |(left, right): (&String, &String)| {
        left.len() + right.len() < MAX_VALUE_BYTES / MAX_ALTERNATIVES
    };
    pairs
        .map(|pair| {
            if is_small(pair) {
                combine(pair.0, pair.1)
            } else {
                unknown()
            }
        })
        .collect()
}

fn joined(folder: &str, name: &str) -> String {
    if name.starts_with('/') {
        name.to_owned()
    } else {
        join(folder, name)
    }
}

fn is_opaque(value: &Value) -> bool {
    value.iter().all(|text| text == UNKNOWN)
}
