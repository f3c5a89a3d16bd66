//! Reducing the many ways to type a command to one.

use std::path::Path;

use super::pattern::{Invocation, wildcard_fits};
use crate::program::cmdlets::{self, Parameter};
use crate::program::options::listed;
use crate::program::spellings::{
    IMPLIED, SCRIPT_RUNNERS, SPELLINGS, SQL_CLIENTS, SQL_VERBS, VALUED, family,
};

/// A command in the one spelling that all of its spellings share.
#[derive(Default)]
pub(super) struct Spelling {
    pub path: String,
    pub program: String,
    subcommand: Option<String>,
    /// Without their dashes.
    pub flags: Vec<String>,
    pub operands: Vec<Operand>,
    /// Those of the operands that are surely a flag's value.
    values: Vec<String>,
    /// How many operands stood before `--`.
    pub separator: Option<usize>,
}

pub(super) struct Operand {
    pub text: String,
    /// It follows a flag that may take a value.
    pub may_be_value: bool,
}

impl Spelling {
    /// The program, and the subcommand that its name includes.
    pub fn program(word: &str) -> (&str, Option<&str>) {
        match family(word) {
            "docker-compose" => ("docker", Some("compose")),
            name if name.contains('-') => {
                let cmdlet = cmdlets::full_name(&name.to_lowercase());
                (cmdlet.unwrap_or(name), None)
            }
            name => (name, None),
        }
    }

    pub fn of(words: &[String]) -> Option<Self> {
        let (path, arguments) = words.split_first()?;
        let (program, included) = Self::program(path);
        let mut spelling = Self {
            path: path.clone(),
            program: program.to_owned(),
            ..Self::default()
        };
        let mut words = included
            .into_iter()
            .chain(arguments.iter().map(String::as_str))
            .peekable();
        let mut after_flag = false;
        while let Some(word) = words.next() {
            if word == "--" {
                after_flag = false;
                spelling.separator.get_or_insert(spelling.operands.len());
            } else if word.starts_with('-') && word.len() > 1 && spelling.separator.is_none() {
                after_flag = spelling.add_flag(word, &mut words);
            } else if word != "*" || words.peek().is_some() {
                let is_filler = listed("run run-script", word) && listed(SCRIPT_RUNNERS, program);
                if !(is_filler && words.peek().is_some()) {
                    spelling.add_operand(word, after_flag);
                }
                after_flag = false;
            }
        }
        let also = IMPLIED.iter().find(|(of, flag, _)| {
            spelling.is(of) && spelling.flags.iter().any(|given| given == flag)
        });
        if let Some((.., subcommand)) = also {
            let operand = Operand {
                text: (*subcommand).to_owned(),
                may_be_value: true,
            };
            spelling.operands.insert(0, operand);
        }
        Some(spelling)
    }

    /// Whether a table's row is about this program, as far as its arguments have been read.
    fn is(&self, row: &str) -> bool {
        let (program, subcommand) = row
            .split_once(' ')
            .map_or((row, None), |(program, rest)| (program, Some(rest)));
        program == self.program
            && (subcommand.is_none() || subcommand == self.subcommand.as_deref())
    }

    fn meaning(&self, word: &str) -> Option<&'static str> {
        let row = SPELLINGS
            .iter()
            .find(|(of, spellings, _)| (of.is_empty() || self.is(of)) && listed(spellings, word));
        row.map(|(.., meaning)| *meaning)
    }

    fn add(&mut self, word: &str, may_be_value: bool) {
        for word in self
            .meaning(word)
            .map_or_else(|| vec![word], |meaning| meaning.split(' ').collect())
        {
            match word.strip_prefix('-') {
                Some(flag) => self.flags.push(flag.trim_start_matches('-').to_owned()),
                None => self.operands.push(Operand {
                    text: word.to_owned(),
                    may_be_value,
                }),
            }
        }
    }

    /// Returns whether the next word may be its value.
    fn add_flag<'w>(&mut self, word: &'w str, later: &mut impl Iterator<Item = &'w str>) -> bool {
        if self.program.contains('-') && cmdlets::find(&self.program).is_some() {
            let typed = word[1..].split(':').next().unwrap_or_default();
            let parameter = Parameter::named(&self.program, typed);
            self.flags.push(parameter.name);
            return !parameter.is_switch;
        }
        let valued = VALUED
            .iter()
            .rfind(|(of, _)| self.is(of))
            .map_or("", |(_, flags)| flags);
        let (name, mut value) = word
            .split_once('=')
            .map_or((word, None), |(name, value)| (name, Some(value)));
        let is_short_valued =
            |end: usize| name.get(..end).is_some_and(|start| listed(valued, start));
        let is_long = name.starts_with("--")
            || self.meaning(name).is_some()
            || (name.len() > 6 && !is_short_valued(2));
        let mut last = name.to_owned();
        if is_long {
            self.add(name, false);
        } else {
            let mut letters = name.chars();
            letters.next();
            while let Some(letter) = letters.next() {
                last = format!("-{letter}");
                self.add(&last, false);
                if listed(valued, &last) || listed(valued, &format!("{last}=")) {
                    value = Some(letters.as_str())
                        .filter(|rest| !rest.is_empty())
                        .or(value);
                    break;
                }
            }
        }
        if value.is_none() && listed(valued, &last) {
            value = later.next();
        }
        self.values.extend(value.map(str::to_owned));
        match value {
            Some(value) => self.operands.push(Operand {
                text: value.to_owned(),
                may_be_value: true,
            }),
            // Git's own flags are all in the table.
            None => return self.program != "git",
        }
        false
    }

    fn add_operand(&mut self, word: &str, may_be_value: bool) {
        if self.is("git push") {
            // A refspec forces with `+`, deletes with an empty source, and names its destination
            // last.
            if word.starts_with('+') {
                self.flags.push("force".to_owned());
            } else if word.starts_with(':') {
                self.flags.push("delete".to_owned());
            }
            let destination = word.rsplit([':', '+']).next().unwrap_or(word);
            return self.add(destination.trim_start_matches("refs/heads/"), may_be_value);
        }
        self.add(word, may_be_value);
        if self.subcommand.is_none() && !may_be_value {
            self.subcommand = Some(word.to_owned());
        }
    }

    /// What the run names beyond this command. A number after a flag is taken for its value.
    pub fn further_operands(&self, run: &Invocation) -> Vec<String> {
        let Some(call) = Self::of(&run.words) else {
            return Vec::new();
        };
        let mut operands = call.operands;
        let own = self.operands.iter().map(|operand| &operand.text);
        for taken in own.chain(&call.values) {
            if let Some(at) = operands
                .iter()
                .position(|it| wildcard_fits(taken, &it.text))
            {
                operands.remove(at);
            }
        }
        operands.retain(|it| !it.may_be_value || it.text.parse::<f64>().is_err());
        operands.into_iter().map(|operand| operand.text).collect()
    }

    /// Whether it has a `--`, or means the same without: `git checkout .`, but not `git checkout
    /// main`.
    pub fn names_paths(&self, cwd: &Path) -> bool {
        if !self.is("git checkout") {
            return self.separator.is_some();
        }
        // A folder's bare name may also be a branch's, which git prefers.
        let is_on_disk = |word: &str| {
            let path = cwd.join(word);
            word == "." || word.contains('*') || path.is_file() || (is_path(word) && path.is_dir())
        };
        let mut named = self.operands.iter().filter(|it| !it.may_be_value).skip(1);
        self.separator.is_some() || named.any(|it| is_on_disk(&it.text))
    }

    /// Whether it only shows what it would do. Few programs can be trusted to know `--dry-run`.
    pub fn is_dry_run(&self) -> bool {
        self.flags
            .iter()
            .any(|flag| flag == "help" || (flag == "dry-run" && self.program == "git"))
    }

    pub fn is_sql_in(&self, run: &Invocation) -> bool {
        let is_client = run
            .words
            .iter()
            .any(|word| listed(SQL_CLIENTS, family(word)));
        if !listed(SQL_VERBS, &self.program.to_uppercase()) || !is_client {
            return false;
        }
        let wanted: Vec<_> = [&self.program]
            .into_iter()
            .chain(self.operands.iter().map(|word| &word.text))
            .collect();
        let texts = run.words.iter().chain([&run.sql]);
        let given: Vec<_> = texts
            .flat_map(|text| text.split([' ', '\n', '\t', ';']))
            .filter(|word| !word.is_empty())
            .collect();
        given.windows(wanted.len()).any(|run| {
            run.iter()
                .zip(&wanted)
                .all(|(word, wanted)| word.eq_ignore_ascii_case(wanted))
        })
    }
}

/// Whether the run has these flags, with their values, in any spelling.
pub fn has_flags(run: &Invocation, typed: &str) -> bool {
    let Some(call) = Spelling::of(&run.words) else {
        return false;
    };
    let mut words = vec![call.program.clone()];
    words.extend(call.subcommand.clone());
    words.extend(shlex::split(typed).unwrap_or_default());
    let Some(wanted) = Spelling::of(&words) else {
        return false;
    };
    let is_given = |wanted: &Operand| {
        let mut given = call.operands.iter();
        given.any(|word| wildcard_fits(&wanted.text, &word.text))
    };
    wanted.flags.iter().all(|flag| call.flags.contains(flag))
        && wanted.operands.iter().all(is_given)
}

pub(super) fn is_path(word: &str) -> bool {
    word.contains(['/', '.', '~', '*'])
}
