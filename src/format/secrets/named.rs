//! Values that a name announces: `API_KEY=…`, `"token": "…"`, "the password for staging is …".

use super::words::{self, Announced, WORDS};
use super::{Found, Span, leading, value};

/// How many words may stand between a name and its value in a sentence.
const REACH: usize = 10;
/// How many bytes of a value are judged. A longer one is still masked whole.
const JUDGED_BYTES: usize = 200;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// What is said of a value rather than part of it.
const SCHEMES: &[&str] = &["Bearer ", "bearer ", "Basic ", "Token ", "token "];
/// Parts of a name whose value is not secret after all.
const OPEN: &[&str] = &[
    "public",
    "publishable",
    "idempotency",
    "cache",
    "page",
    "next",
];

/// How a value is tied to its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    /// It can be nothing but the value: `NAME=value`, `--name value`, `name: "value"`.
    Literal,
    /// It may be a name in a program: `name: value`, `name = value`.
    Assigned,
    /// "The name is value".
    Said,
    /// It only follows the name.
    Adjacent,
}

pub fn find(text: &str) -> Vec<Found> {
    let words = words_of(text);
    let mut found: Vec<Found> = Vec::new();
    for (index, span) in words.iter().enumerate() {
        if found.last().is_some_and(|last| span.start < last.span.end) {
            continue;
        }
        let Some(announced) = words::announced_by(&text[span.clone()]) else {
            continue;
        };
        if announced != Announced::Password && is_open(text, &words[..=index]) {
            continue;
        }
        let name = Name {
            text,
            span: span.clone(),
            announced,
        };
        let value = name
            .next_value()
            .or_else(|| name.later_value(&words[index..]));
        found.extend(value.or_else(|| name.earlier_value(&words[..index])));
    }
    found
}

/// Whether the last of the words names nothing secret, as `publicKey` and "cache key" do.
fn is_open(text: &str, words: &[Span]) -> bool {
    let lower = |span: &Span| text[span.clone()].to_lowercase();
    match words {
        [.., before, name] if lower(name) == "key" && &text[before.end..name.start] == " " => {
            OPEN.contains(&lower(before).as_str())
        }
        [.., name] => {
            let name = lower(name);
            OPEN.iter().any(|part| name.contains(part))
        }
        [] => false,
    }
}

/// The names and words of a text, parted also where Latin letters meet another script.
fn words_of(text: &str) -> Vec<Span> {
    let is_latin_part =
        |c: char| words::is_latin(c) && (c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
    let is_other_part = |c: char| !words::is_latin(c) && c.is_alphabetic();
    let mut words = Vec::new();
    let mut end = 0;
    while let Some(offset) = text[end..].find(|c| is_latin_part(c) || is_other_part(c)) {
        let start = end + offset;
        let mut word = leading(&text[start..], is_latin_part);
        if word.is_empty() {
            word = leading(&text[start..], is_other_part);
        }
        end = start + word.len();
        words.push(start..start + word.trim_end_matches(['.', '_']).len());
    }
    words
}

struct Name<'a> {
    text: &'a str,
    span: Span,
    announced: Announced,
}

impl Name<'_> {
    /// The value right after the name.
    fn next_value(&self) -> Option<Found> {
        let name = &self.text[self.span.clone()];
        let gap = gap_at(self.text, self.span.end);
        let is_assigned = gap.contains(['=', ':', '：', '>']);
        let is_flag = name.starts_with('-');
        let is_variable = gap == "=" && !name.contains(char::is_lowercase);
        if gap.is_empty() && name.starts_with(words::is_latin) {
            return None;
        }
        // A file such as `.htpasswd`, and the next argument.
        if name.starts_with('.') && gap == " " {
            return None;
        }
        if gap.contains(',') && !(is_flag && gap.starts_with(QUOTES)) {
            return None;
        }
        let is_quoted = gap.ends_with(['"', '\'']);
        let tie = if is_variable || (is_flag && gap == "=") || (is_assigned && is_quoted) {
            Tie::Literal
        } else if is_assigned || is_flag {
            Tie::Assigned
        } else {
            Tie::Adjacent
        };
        self.judge(self.span.end + gap.len(), tie)
    }

    /// The value further on in the sentence, after a word such as "is" or a colon.
    fn later_value(&self, words: &[Span]) -> Option<Found> {
        let mut is_past_comma = false;
        for (distance, span) in words.iter().take(REACH).enumerate() {
            let end = span.end + usize::from(self.text[span.end..].starts_with(')'));
            let gap = gap_at(self.text, end);
            let is_contraction =
                distance == 1 && span.len() == 1 && self.text[..span.start].ends_with(['\'', '’']);
            let is_link = is_contraction || words::is_among(&WORDS.link, &self.text[span.clone()]);
            // In a program, a colon after a comma belongs to the next field.
            let is_label = gap.contains([':', '：', '=']) && !is_past_comma;
            if distance == 0 && is_label && !is_link {
                return None;
            }
            if is_link || is_label {
                let is_plain = is_link && gap.ends_with(QUOTES);
                let tie = if is_plain { Tie::Literal } else { Tie::Said };
                if let Some(found) = self.judge(end + gap.len(), tie) {
                    // Someone who writes "the password is admin123" means it.
                    return Some(Found::secret(found.span));
                }
            }
            let between = &self.text[span.end..words.get(distance + 1)?.start];
            is_past_comma |= between.contains(',');
            let is_in_address = distance == 0 && between.starts_with(['@', '/']);
            if is_in_address || between.contains(|c| "\n.。;!?{=".contains(c)) {
                return None;
            }
        }
        None
    }

    /// The value of "use … as the password".
    fn earlier_value(&self, before: &[Span]) -> Option<Found> {
        if self.announced != Announced::Password {
            return None;
        }
        let mut near = before.iter().rev().take(3);
        let link =
            near.find(|span| words::is_among(&WORDS.backlink, &self.text[(*span).clone()]))?;
        if self.text[link.end..self.span.start].contains(['\n', '.', ',']) {
            return None;
        }
        let from = self
            .text
            .ceil_char_boundary(link.start.saturating_sub(JUDGED_BYTES));
        let lead = self.text[from..link.start].trim_end_matches(' ');
        let word = lead.rsplit(|c: char| !c.is_ascii_graphic()).next()?;
        let start = from + lead.len() - word.len();
        self.judge(start + gap_at(self.text, start).len(), Tie::Adjacent)
    }

    fn judge(&self, mut start: usize, tie: Tie) -> Option<Found> {
        let scheme = SCHEMES
            .iter()
            .find(|it| self.text[start..].starts_with(**it));
        start += scheme.map_or(0, |scheme| scheme.len());
        let judged = &self.text[..self.text.floor_char_boundary(start + JUDGED_BYTES)];
        let value = self.value_at(judged, start);
        let after = &self.text[start + value.len()..];
        let is_code = after.starts_with(['(', '[', '<']) && !after.starts_with("</");
        let is_sentence = self.text[..start].ends_with(QUOTES) && after.starts_with(' ');
        let tie = if is_sentence { Tie::Adjacent } else { tie };
        let is_cut_short = after.starts_with("...") || after.starts_with('…');
        if is_code || is_cut_short || value::is_placeholder(value) || !self.could_be(value, tie) {
            return None;
        }
        Some(Found {
            span: start..start + self.value_at(self.text, start).len(),
            is_stock: value::is_stock(value),
        })
    }

    fn could_be(&self, value: &str, tie: Tie) -> bool {
        let is_file = value.rsplit_once('.').is_some_and(|(_, ending)| {
            (2..=4).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_lowercase())
        });
        if value.len() < 6 || is_file || is_measure(value) {
            return false;
        }
        let is_assigned = matches!(tie, Tie::Literal | Tie::Assigned);
        let is_number = value.chars().all(|c| c.is_ascii_digit());
        let is_mixed = value::is_mixed(value);
        match self.announced {
            Announced::Perhaps => {
                let shortest = if is_assigned || !value.contains(['_', '-']) {
                    12
                } else {
                    24
                };
                is_mixed && value::is_random(value, shortest) && !value.contains(['[', '(', '"'])
            }
            Announced::Key if is_number => is_assigned && value.len() >= 12,
            Announced::Key if is_assigned => {
                (is_mixed && !value::is_identifier(value)) || value::is_random(value, 20)
            }
            Announced::Key => is_mixed && value::is_random(value, 8),
            Announced::Password if is_number => tie != Tie::Adjacent,
            Announced::Password if tie == Tie::Literal => {
                is_mixed || (value.len() >= 8 && !value::has_stock_word(value))
            }
            Announced::Password => {
                let is_name = value::is_identifier(value) && value::has_stock_word(value);
                let has_symbol = value
                    .trim_end_matches('!')
                    .contains(['!', '@', '#', '$', '%', '^', '&']);
                (is_mixed && !is_name)
                    || (is_passphrase(value) && tie != Tie::Adjacent)
                    || (has_symbol && tie != Tie::Adjacent)
                    || value::is_random(value, 16)
            }
        }
    }

    /// The value that starts here, without the punctuation and emphasis that close it.
    fn value_at<'t>(&self, text: &'t str, start: usize) -> &'t str {
        let rest = &text[start..];
        let is_visible = |c: char| words::is_latin(c) && !c.is_whitespace() && !c.is_control();
        if let Some(quote) = text[..start]
            .chars()
            .next_back()
            .filter(|c| QUOTES.contains(c))
        {
            return leading(rest, |c| is_visible(c) && c != quote).trim_end_matches('\\');
        }
        let is_in_query = self.text[..self.span.start].ends_with(['?', '&']);
        let value = leading(rest, |c| {
            is_visible(c) && !"\"'`<>()[]{},;|\\".contains(c) && !(is_in_query && c == '&')
        });
        value.trim_end_matches(['.', '*', '_', '~', ':', '?'])
    }
}

/// The punctuation, spaces and emphasis at this offset. After a colon it may reach the next line.
fn gap_at(text: &str, start: usize) -> &str {
    let is_part = |c: char| " \t\u{a0}\u{3000}=:：>|*_,\"'`\\“”«»「」—–→".contains(c);
    let mut gap = leading(&text[start..], is_part);
    if text[start + gap.len()..].starts_with("- ") {
        gap = &text[start..start + gap.len() + "- ".len()];
    }
    let rest = &text[start + gap.len()..];
    if !gap.contains(':') || !rest.starts_with(['\r', '\n']) {
        return gap;
    }
    let blank = leading(rest, |c| c.is_whitespace() || c == '`');
    let word = leading(&rest[blank.len()..], |c| {
        !c.is_whitespace() && c != ':' && c != '='
    });
    let after = &rest[blank.len() + word.len()..];
    if after.is_empty() || after.starts_with(['\r', '\n']) {
        return &text[start..start + gap.len() + blank.len()];
    }
    gap
}

/// Several words, run together or joined by hyphens.
fn is_passphrase(value: &str) -> bool {
    let is_letters = value.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    // With fewer hyphens or with short words, it is a description such as `auto-generated`.
    let words: Vec<_> = value.split('-').collect();
    let is_list = words.len() >= 3
        && words.iter().all(|word| word.len() >= 4)
        && !words.last().is_some_and(|last| value::is_stock(last));
    value.len() >= 16 && is_letters && (words.len() == 1 || is_list)
}

/// A quantity or a version: `15-minute`, `256bit`, `v1.2.3`.
fn is_measure(value: &str) -> bool {
    let number = leading(value.trim_start_matches('v'), |c| {
        c.is_ascii_digit() || ".-+".contains(c)
    });
    let unit = &value.trim_start_matches('v')[number.len()..];
    let is_unit = unit.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    number.contains(['.', '-', '+']) && is_unit
}
