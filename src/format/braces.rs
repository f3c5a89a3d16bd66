//! Brace expansion, for globs and for lists of phrases.

/// Expands `{a,b}` groups from left to right, giving up as soon as there would be more than `limit`
/// results.
pub fn expand(pattern: &str, limit: usize) -> Option<Vec<String>> {
    let mut done = Vec::new();
    let mut pending = vec![pattern.to_owned()];
    while let Some(text) = pending.pop() {
        let Some(marks) = first_group(&text) else {
            done.push(text);
            continue;
        };
        if done.len() + pending.len() + marks.len() - 1 > limit {
            return None;
        }
        let before = &text[..marks[0]];
        let after = &text[marks[marks.len() - 1] + 1..];
        pending.extend(
            marks
                .windows(2)
                .rev()
                .map(|pair| [before, &text[pair[0] + 1..pair[1]], after].concat()),
        );
    }
    Some(done)
}

/// The offsets of the opening brace, the commas and the closing brace of the leftmost group.
fn first_group(text: &str) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut found: Option<Vec<usize>> = None;
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'\\', _) => {
                bytes.next();
            }
            (b'{', _) => open.push(vec![offset]),
            (b',', Some(marks)) => marks.push(offset),
            (b'}', Some(marks)) => {
                marks.push(offset);
                let is_leftmost = found.as_ref().is_none_or(|inner| marks[0] < inner[0]);
                if marks.len() > 2 && is_leftmost {
                    found = open.pop();
                } else {
                    open.pop();
                }
            }
            _ => {}
        }
        if open.is_empty() && found.is_some() {
            break;
        }
    }
    found
}
