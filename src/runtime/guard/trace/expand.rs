//! Expanding a word: variables, substitutions, `~`, braces, splitting and globs.

use super::{MAX_VALUE_BYTES, Tracer, UNKNOWN, unknown};
use crate::format::glob::{self, Case, Glob, escaped};
use crate::program::shell::{Part, Script, Word};
use crate::runtime::guard::pattern::wildcard_fits;
use crate::system::disk;

pub const MAX_BRACE_EXPANSIONS: usize = 1024;

/// The longest value whose ends are matched against a wildcard, as `${name%.*}` does.
const MAX_TRIMMED_BYTES: usize = 4096;

/// While a word is a glob pattern, these mark where it splits, and quotes that held nothing.
const BREAK: char = '\u{e001}';
const EMPTY: char = '\u{e002}';

enum Piece {
    Bare(String),
    Quoted(String),
    /// The value of an expansion outside quotes, which is split and globbed.
    Loose(String),
    /// The gap between two elements of an array.
    Break,
}

impl Tracer<'_> {
    /// The word as one value, as an assignment or a here-document takes it.
    pub fn text(&mut self, word: &Word) -> String {
        self.joined(&word.parts)
    }

    /// The arguments that the word becomes.
    pub fn fields(&mut self, word: &Word) -> Vec<String> {
        let mut pattern = String::new();
        for piece in self.pieces(&word.parts) {
            match piece {
                Piece::Bare(text) => pattern.push_str(&text),
                Piece::Quoted(text) => {
                    pattern.push(EMPTY);
                    pattern += &escaped(&text, "\\*?[]{},");
                }
                Piece::Loose(text) => {
                    for c in escaped(&text, "\\{},").chars() {
                        pattern.push(if c.is_ascii_whitespace() { BREAK } else { c });
                    }
                }
                Piece::Break => pattern.push(BREAK),
            }
        }
        let patterns = self.braces(pattern);
        let fields = patterns
            .iter()
            .flat_map(|pattern| pattern.split(BREAK))
            .filter(|field| !field.is_empty());
        fields
            .flat_map(|field| self.glob_or_text(&field.replace(EMPTY, "")))
            .collect()
    }

    /// The files that a glob names, as programs that expand their own arguments find them.
    pub fn own_glob(&mut self, pattern: &str) -> Vec<String> {
        self.braces(pattern.to_owned())
            .iter()
            .flat_map(|pattern| self.glob_or_text(pattern))
            .collect()
    }

    fn braces(&mut self, pattern: String) -> Vec<String> {
        if !has_unescaped(&pattern, "{") || pattern.len() > MAX_TRIMMED_BYTES {
            return vec![pattern];
        }
        glob::expand_braces(&pattern, MAX_BRACE_EXPANSIONS).unwrap_or_else(|_| {
            self.trace.gap.get_or_insert(super::Gap::TooIntricate);
            vec![unknown()]
        })
    }

    fn glob_or_text(&mut self, pattern: &str) -> Vec<String> {
        // zsh's `*(.)` parses as bash too, but means some of what `*` matches.
        let pattern = match pattern.rsplit_once('(') {
            Some((glob, qualifier)) if glob.ends_with('*') && qualifier.ends_with(')') => glob,
            _ => pattern,
        };
        let is_glob = has_unescaped(pattern, "*?")
            || (has_unescaped(pattern, "[") && has_unescaped(pattern, "]"));
        let found = if is_glob && self.proceed() {
            self.glob(pattern)
        } else {
            Vec::new()
        };
        if found.is_empty() {
            vec![unescaped(pattern)]
        } else {
            found
        }
    }

    fn glob(&mut self, pattern: &str) -> Vec<String> {
        let mut found = vec![String::new()];
        let mut segments = pattern.split('/').peekable();
        let mut is_listed = true;
        while let Some(segment) = segments.next() {
            let slash = if segments.peek().is_some() { "/" } else { "" };
            let here = |folder: &str| {
                if folder.is_empty() {
                    ".".to_owned()
                } else {
                    folder.to_owned()
                }
            };
            is_listed = has_unescaped(segment, "*?[")
                || (is_listed && segment.is_empty() && slash.is_empty());
            let mut next = Vec::new();
            if segment == "**" {
                for folder in found {
                    let below = self
                        .tree(&here(&folder))
                        .into_iter()
                        .filter(|entry| entry.is_folder || slash.is_empty());
                    next.extend(below.map(|entry| format!("{folder}{}{slash}", entry.relative)));
                    if !slash.is_empty() {
                        next.push(folder);
                    }
                }
            } else if has_unescaped(segment, "*?[") {
                let Ok(glob) = Glob::new(segment, Case::Sensitive) else {
                    return Vec::new();
                };
                let fits = |name: &String| {
                    (segment.starts_with('.') || !name.starts_with('.')) && glob.matches(name)
                };
                for folder in &found {
                    if self.started.elapsed() >= super::MAX_TIME {
                        break;
                    }
                    let paths = self
                        .names(&here(folder))
                        .into_iter()
                        .filter(fits)
                        .map(|name| format!("{folder}{name}{slash}"));
                    next.extend(paths.filter(|path| slash.is_empty() || self.is_folder(path)));
                }
            } else {
                next.extend(
                    found
                        .iter()
                        .map(|folder| format!("{folder}{}{slash}", unescaped(segment))),
                );
            }
            if !self.proceed() || next.len() > MAX_VALUE_BYTES {
                return Vec::new();
            }
            found = next;
        }
        found.retain(|path| is_listed || self.exists(path));
        found
    }

    fn joined(&mut self, parts: &[Part]) -> String {
        let pieces = self.pieces(parts);
        let texts = pieces.iter().map(|piece| match piece {
            Piece::Bare(text) | Piece::Quoted(text) | Piece::Loose(text) => text.as_str(),
            Piece::Break => " ",
        });
        texts.collect()
    }

    fn pieces(&mut self, parts: &[Part]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut bytes = 0;
        for (position, part) in parts.iter().enumerate() {
            let (values, quoted) = match part {
                Part::Bare(text) => {
                    match text.strip_prefix('~') {
                        Some(rest)
                            if position == 0 && (rest.is_empty() || rest.starts_with('/')) =>
                        {
                            pieces.push(Piece::Quoted(self.variable("HOME").concat()));
                            pieces.push(Piece::Bare(rest.to_owned()));
                        }
                        _ => pieces.push(Piece::Bare(text.clone())),
                    }
                    continue;
                }
                Part::Quoted(text) => (vec![text.clone()], true),
                Part::Parameter {
                    name,
                    index,
                    operator,
                    operand,
                    quoted,
                } => {
                    let values = self.elements(name, index.as_deref());
                    (
                        self.deeper(|tracer| tracer.modified(name, values, operator, operand)),
                        *quoted,
                    )
                }
                Part::Substitution { script, quoted, .. } => {
                    let output = self.output_of(script);
                    (vec![output.trim_end_matches('\n').to_owned()], *quoted)
                }
                Part::Process { script, .. } => {
                    let output = self.output_of(script);
                    let name = format!("/dev/fd/{}", self.steps + 63);
                    self.files.remember(self.path(&name), output);
                    (vec![name], true)
                }
                Part::Arithmetic(inner) => {
                    self.deeper(|tracer| tracer.joined(inner));
                    (vec![unknown()], true)
                }
                Part::Array(_) => (vec![unknown()], true),
            };
            bytes += values.iter().map(String::len).sum::<usize>();
            let values = if bytes > MAX_VALUE_BYTES {
                vec![unknown()]
            } else {
                values
            };
            for (position, value) in values.into_iter().enumerate() {
                if position > 0 {
                    pieces.push(Piece::Break);
                }
                pieces.push(if quoted {
                    Piece::Quoted(value)
                } else {
                    Piece::Loose(value)
                });
            }
        }
        pieces
    }

    fn output_of(&mut self, script: &Script) -> String {
        self.heard(true, |tracer| {
            tracer.in_subshell(|tracer| tracer.script(script, UNKNOWN))
        })
    }

    pub fn variable(&self, name: &str) -> Vec<String> {
        let arguments = &self.shell.arguments;
        match (name, name.parse::<usize>()) {
            ("@" | "*", _) => arguments.iter().skip(1).cloned().collect(),
            ("#", _) => vec![arguments.len().saturating_sub(1).to_string()],
            ("PWD", _) => vec![disk::slashed(&self.shell.cwd)],
            ("OLDPWD", _) => vec![
                self.shell
                    .earlier
                    .last()
                    .map_or_else(unknown, |folder| disk::slashed(folder)),
            ],
            ("BASH_SOURCE", _) => self.variable("0"),
            (_, Ok(position)) => vec![arguments.get(position).cloned().unwrap_or_default()],
            _ => self
                .shell
                .variables
                .get(name)
                .map_or_else(|| vec![self.inherited(name)], |values| values.to_vec()),
        }
    }

    /// A variable from the environment. One that the policy looks for keeps its name.
    fn inherited(&self, name: &str) -> String {
        let mut sought = self.watch.bounds.limits.with.iter();
        let own = sought.find(|it| it.strip_prefix('$') == Some(name));
        own.cloned().unwrap_or_else(unknown)
    }

    fn elements(&self, name: &str, index: Option<&str>) -> Vec<String> {
        let values = self.variable(name);
        match index.unwrap_or("0").parse::<usize>() {
            Ok(position) if !matches!(name, "@" | "*") => {
                values.into_iter().skip(position).take(1).collect()
            }
            _ => values,
        }
    }

    fn modified(
        &mut self,
        name: &str,
        values: Vec<String>,
        operator: &str,
        operand: &[Part],
    ) -> Vec<String> {
        let operand = self.joined(operand);
        let is_unset = values
            .iter()
            .all(|value| value.is_empty() || value == UNKNOWN);
        match operator {
            "" | "?" | ":?" => values,
            "-" | ":-" | "=" | ":=" if is_unset => {
                if operator.ends_with('=') {
                    self.set(name, vec![operand.clone()]);
                }
                vec![operand]
            }
            "-" | ":-" | "=" | ":=" => values,
            "+" | ":+" => vec![if values.concat().is_empty() {
                String::new()
            } else {
                operand
            }],
            _ => values
                .iter()
                .map(|value| edited(value, operator, &operand).unwrap_or_else(unknown))
                .collect(),
        }
    }
}

/// A value after `${name#…}`, `${name%…}`, `${name/…/…}` or a change of case.
fn edited(value: &str, operator: &str, operand: &str) -> Option<String> {
    if value.len() > MAX_TRIMMED_BYTES {
        return None;
    }
    let mut cuts: Vec<_> = (0..=value.len())
        .filter_map(|offset| value.split_at_checked(offset))
        .collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    let (from, to) = operand.split_once('/').unwrap_or((operand, ""));
    let edited = match operator {
        "#" | "##" => cuts
            .iter()
            .find(|(start, _)| wildcard_fits(operand, start))
            .map_or(value, |(_, rest)| rest)
            .into(),
        "%" | "%%" => cuts
            .iter()
            .find(|(_, end)| wildcard_fits(operand, end))
            .map_or(value, |(rest, _)| rest)
            .into(),
        "/" | "//" if glob::has_wildcard(from) || from.is_empty() || to.len() > 255 => return None,
        "/" => value.replacen(from.trim_start_matches(['#', '%']), to, 1),
        "//" => value.replace(from, to),
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        _ => return None,
    };
    Some(edited)
}

/// Each character of a pattern, and whether a backslash stood before it.
fn characters(pattern: &str) -> impl Iterator<Item = (char, bool)> {
    let mut chars = pattern.chars();
    std::iter::from_fn(move || match chars.next()? {
        '\\' => Some((chars.next().unwrap_or('\\'), true)),
        c => Some((c, false)),
    })
}

fn has_unescaped(pattern: &str, special: &str) -> bool {
    characters(pattern).any(|(c, escaped)| !escaped && special.contains(c))
}

fn unescaped(pattern: &str) -> String {
    characters(pattern).map(|(c, _)| c).collect()
}
