//! The statements that give names their values: assignments, loops and the heads of functions.

use super::super::unknown;
use super::terms::Term;
use super::{Language, Reader, Value};
use crate::program::options::listed;

/// How many terms ahead or behind a statement's shape is looked for.
const REACH: usize = 32;

impl<'r> Reader<'r, '_> {
    /// Reads such a statement, if one starts here.
    pub(super) fn binding(&mut self) -> Option<Value> {
        let name = self.name_at(0)?;
        if listed("def function sub", name) && self.is_at(2, "(") {
            self.define(self.name_at(1)?);
        } else if self.is_at(1, "=") && self.is_at(2, "(") && self.is_arrow(3) {
            self.define(name);
        } else if listed("for foreach", name) {
            self.loop_head()?;
        } else if listed("continue next", name) {
            self.skip_excluded();
            return None;
        } else {
            return self.assignment(name);
        }
        Some(vec![unknown()])
    }

    /// `a = x`, and at the start of a statement also `a: Type = x` and `a, b = x, y`.
    fn assignment(&mut self, name: &'r str) -> Option<Value> {
        let starts_statement = self.nesting <= 2
            && !listed("else try finally", name)
            && self
                .position
                .checked_sub(1)
                .is_none_or(|before| self.terms[before] == Term::Mark(';'));
        let (names, sign) = if self.is_at(1, "=") {
            (vec![name], 1)
        } else if starts_statement && self.is_at(1, ":") && self.is_at(3, "=") {
            (vec![name], 3)
        } else if starts_statement && self.is_at(1, ",") {
            let sign = (1..REACH)
                .step_by(2)
                .find(|ahead| !self.is_at(*ahead, ","))
                .filter(|sign| self.is_at(*sign, "="))?;
            (
                (0..sign).filter_map(|ahead| self.name_at(ahead)).collect(),
                sign,
            )
        } else {
            return None;
        };
        self.position += sign + 1;
        let mut value = Value::new();
        for (position, name) in names.into_iter().enumerate() {
            let is_given = position == 0 || self.eat(',');
            let given = if is_given { self.expression() } else { None };
            value = given.unwrap_or_else(|| vec![unknown()]);
            self.names.insert(name.to_owned(), value.clone());
        }
        Some(value)
    }

    fn loop_head(&mut self) -> Option<()> {
        let keyword = (1..8).find(|ahead| {
            self.name_at(*ahead)
                .is_some_and(|word| listed("in of", word))
        });
        let end = keyword.or((self.language == Language::Perl).then_some(1))?;
        let names: Vec<_> = (1..=end)
            .filter_map(|ahead| self.name_at(ahead))
            .filter(|word| !listed("in of", word))
            .collect();
        let is_enclosed = self.language == Language::JavaScript && self.is_at(1, "(");
        self.position += if names.is_empty() { 1 } else { end + 1 };
        // Of `root, folders, files` from `os.walk`, and of `number, file` from `enumerate`, the
        // last holds whole paths.
        let is_tuples = !self
            .name_at(0)
            .is_some_and(|source| listed("os walk enumerate zip", source));
        let value = self.expression().unwrap_or_default();
        self.position += usize::from(is_enclosed && self.is_at(0, ")"));
        self.loop_variable = names.last().unwrap_or(&"_");
        if is_tuples && value.len().is_multiple_of(names.len()) {
            let column = |position| {
                value
                    .iter()
                    .skip(position)
                    .step_by(names.len())
                    .cloned()
                    .collect()
            };
            self.names.extend(
                names
                    .iter()
                    .enumerate()
                    .map(|(position, name)| (name.to_string(), column(position))),
            );
        } else {
            self.names.extend(
                names
                    .iter()
                    .map(|name| (name.to_string(), vec![".".to_owned()])),
            );
            self.names.insert(self.loop_variable.to_owned(), value);
        }
        Some(())
    }

    /// After `if "data" in path: continue`, the loop's variable no longer stands for paths that
    /// hold that text.
    fn skip_excluded(&mut self) {
        let is_word = |term: &Term, word: &str| matches!(term, Term::Name(name) if name == word);
        let before = self.terms[..self.position].iter().rev().take(REACH);
        let condition: Vec<_> = before.take_while(|term| !is_word(term, "if")).collect();
        let is_negated = condition
            .iter()
            .any(|term| is_word(term, "not") || **term == Term::Mark('!'));
        let excludes = |path: &String| {
            condition
                .iter()
                .any(|term| matches!(term, Term::Text(text) if path.contains(text)))
        };
        if !is_negated
            && condition.len() < REACH
            && let Some(paths) = self.names.get_mut(self.loop_variable)
        {
            paths.retain(|path| !excludes(path));
        }
    }

    fn is_arrow(&self, ahead: usize) -> bool {
        let end =
            (ahead..REACH).find(|ahead| self.name_at(*ahead).is_none() && !self.is_at(*ahead, ","));
        end.is_some_and(|end| self.is_at(end, ")") && self.peek(end + 1) == Some(&Term::Other))
    }

    /// Gives a function's parameters the values that the first reading saw passed to them.
    fn define(&mut self, function: &str) {
        // Both `def name (` and `name = (` are three terms.
        self.position += 3;
        let end = (0..REACH)
            .find(|ahead| self.is_at(*ahead, ")"))
            .unwrap_or(0);
        let names = (0..end)
            .filter(|ahead| *ahead == 0 || self.is_at(ahead - 1, ","))
            .filter_map(|ahead| self.name_at(ahead));
        let parameters: Vec<_> = names
            .filter(|name| *name != "self")
            .map(|name| (name.to_owned(), Value::new()))
            .collect();
        let defaults = self.list(Some(')')).named;
        for (name, passed) in self
            .functions
            .entry(function.to_owned())
            .or_insert(parameters)
        {
            let default = defaults
                .iter()
                .find(|(known, _)| known == name)
                .map_or_else(|| vec![unknown()], |(_, value)| value.clone());
            self.names.insert(
                name.clone(),
                if passed.is_empty() {
                    default
                } else {
                    passed.clone()
                },
            );
        }
    }
}
