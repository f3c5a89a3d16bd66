//! Sorting a program's arguments into flags and operands, as getopt would.
//!
//! The tables list names and flags as one string, separated by spaces.

pub fn listed(list: &str, word: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|entry| entry == word)
}

/// The entries of a list with commas between them, for entries that hold spaces.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|it| !it.is_empty())
}

/// A table's row for one run of a program.
pub(super) struct Found<'a, Row: 'static> {
    pub row: &'static Row,
    /// The flags that stood before the subcommand.
    pub global: Vec<Flag>,
    /// What follows the program's name and subcommand.
    pub arguments: &'a [String],
}

/// A row that lists `uv:run` includes the subcommand, and wins over one for `uv`. `valued` gives a
/// row's flags that take a value, which may also stand before the subcommand.
pub(super) fn row_for<'a, Row>(
    rows: &'static [Row],
    names: fn(&Row) -> &str,
    valued: fn(&Row) -> String,
    program: &str,
    arguments: &'a [String],
) -> Option<Found<'a, Row>> {
    for row in rows {
        let subcommands = names(row)
            .split(' ')
            .filter_map(|name| name.strip_prefix(program)?.strip_prefix(':'));
        for subcommand in subcommands {
            if let Some(found) = past_subcommand(row, subcommand, &valued(row), arguments) {
                return Some(found);
            }
        }
    }
    Some(Found {
        row: rows.iter().find(|row| listed(names(row), program))?,
        global: Vec::new(),
        arguments,
    })
}

fn past_subcommand<'a, Row>(
    row: &'static Row,
    subcommand: &str,
    valued: &str,
    mut arguments: &'a [String],
) -> Option<Found<'a, Row>> {
    let mut global = Vec::new();
    for word in subcommand.split(':') {
        let options = Options::leading(arguments, valued);
        if options.first() != Some(word) {
            return None;
        }
        arguments = &arguments[arguments.len() + 1 - options.operands.len()..];
        global.extend(options.flags);
    }
    Some(Found {
        row,
        global,
        arguments,
    })
}

/// A flag and its value.
pub type Flag = (String, Option<String>);

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub flags: Vec<Flag>,
    pub operands: Vec<String>,
    /// How many operands stood before `--`.
    pub separator: Option<usize>,
}

impl Options {
    /// `valued` lists the flags that take a value. One listed as `-i=` takes only a value that is
    /// attached to it, and one listed as `--arg+` takes a name before its value.
    pub fn parse(arguments: &[String], valued: &str) -> Self {
        Self::read(arguments, valued, false)
    }

    /// For a program whose flags end at its first operand, as when the rest is another command.
    pub fn leading(arguments: &[String], valued: &str) -> Self {
        Self::read(arguments, valued, true)
    }

    fn read(arguments: &[String], valued: &str, stop_at_operand: bool) -> Self {
        let mut options = Self::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            if word == "--" {
                options.separator = Some(options.operands.len());
                break;
            } else if !word.starts_with('-') || word == "-" {
                options.operands.push(word.clone());
                if stop_at_operand {
                    break;
                }
            } else if listed(valued, &format!("{word}+")) {
                options.flags.push((word.clone(), words.nth(1).cloned()));
            } else if listed(valued, word) {
                options.flags.push((word.clone(), words.next().cloned()));
            } else if let Some((flag, value)) = word.split_once('=')
                && (flag.starts_with("--") || listed(valued, flag))
            {
                let value = Some(value.to_owned());
                options.flags.push((flag.to_owned(), value));
            } else if word.starts_with("--") {
                options.flags.push((word.clone(), None));
            } else {
                options.read_cluster(word, valued, &mut words);
            }
        }
        options.operands.extend(words.cloned());
        options
    }

    fn read_cluster<'a>(
        &mut self,
        word: &str,
        valued: &str,
        later: &mut impl Iterator<Item = &'a String>,
    ) {
        let mut letters = word.chars();
        letters.next();
        while let Some(letter) = letters.next() {
            let flag = format!("-{letter}");
            let rest = letters.as_str();
            let value = match (listed(valued, &flag), rest) {
                (true, "") => later.next().cloned(),
                (true, _) => Some(rest.trim_start_matches('=').to_owned()),
                _ if listed(valued, &format!("{flag}=")) => Some(rest.to_owned()),
                _ => {
                    self.flags.push((flag, None));
                    continue;
                }
            };
            self.flags.push((flag, value));
            break;
        }
    }

    /// A flag listed as `--emit=stdout` counts only with that value.
    pub fn has(&self, flags: &str) -> bool {
        flags.split(' ').any(|entry| match entry.split_once('=') {
            Some((flag, value)) => self.value(flag) == Some(value),
            None => self.flags.iter().any(|(flag, _)| flag == entry),
        })
    }

    pub fn values<'a>(&'a self, flags: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags
            .iter()
            .filter(move |(flag, _)| listed(flags, flag))
            .filter_map(|(_, value)| value.as_deref())
    }

    pub fn value<'a>(&'a self, flags: &'a str) -> Option<&'a str> {
        self.values(flags).last()
    }

    /// The first operand.
    pub fn first(&self) -> Option<&str> {
        self.operands.first().map(String::as_str)
    }

    /// The last value of these flags, if it is a number.
    pub fn number(&self, flags: &str) -> Option<usize> {
        self.value(flags)?.parse().ok()
    }

    /// The operands, less the first `count`.
    pub fn after(&self, count: usize) -> &[String] {
        self.operands.get(count..).unwrap_or_default()
    }
}
