//! Cutting any text into the words of command lines, whether a shell or a JSON list holds them.

/// A word of a command line, or a string of a list of arguments, without its outer quotes.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub start: usize,
    pub word: &'a str,
    /// What stands between it and the word before.
    pub gap: &'a str,
}

impl Argument<'_> {
    /// A line's end ends a command, unless the line is continued or is an item of a list.
    pub fn starts_line(&self) -> bool {
        let gap = self.gap;
        gap.contains('`') || (gap.contains('\n') && !gap.contains(['\\', ',', '[']))
    }

    pub fn is_quoted(&self) -> bool {
        self.gap.ends_with(['\'', '"'])
    }
}

pub fn of(text: &str) -> Vec<Argument<'_>> {
    let is_part = |c: char| c.is_ascii_graphic() && c != '`';
    let is_edge = |c: char| matches!(c, '"' | '\'' | '\\' | ',' | '[' | ']');
    let mut arguments = Vec::new();
    let mut end = 0;
    while let Some(offset) = text[end..].find(|c| is_part(c) && !is_edge(c) && c != ':') {
        let start = end + offset;
        let rest = &text[start..];
        let mut previous = ' ';
        // In compact JSON, only `",` and `":` part the strings.
        let length = rest.find(|c| {
            let is_end = !is_part(c) || (previous == '"' && ",:]".contains(c));
            previous = c;
            is_end
        });
        let word = rest[..length.unwrap_or(rest.len())].trim_end_matches(is_edge);
        let gap = &text[end..start];
        arguments.push(Argument { start, word, gap });
        end = start + word.len();
    }
    arguments
}

/// A part of a word without its quotes and the punctuation after it, and where that starts.
pub fn unquoted(start: usize, argument: &str) -> (usize, &str) {
    let rest = argument.trim_start_matches(['"', '\'', '\\']);
    let inner = rest.trim_end_matches(['"', '\'', '\\', '.', ',', ';', ')']);
    (start + argument.len() - rest.len(), inner)
}
