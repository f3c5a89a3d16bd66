//! What a script of sed's, or one like it of Perl's, makes of a text.

use super::search::{Dialect, compile};
use super::{MAX_VALUE_BYTES, Tracer, append, as_lines, lines};

/// Notes what the scripts would leave in a file that is edited in place.
pub fn edit_in_place(tracer: &mut Tracer, file: &str, scripts: &[&str], dialect: Dialect) {
    if !tracer.watches_text(file) {
        return;
    }
    let before = as_lines(lines(&tracer.content(file)));
    let mut after = before.clone();
    for script in scripts {
        match edited(&after, script, dialect) {
            Some(text) => after = text,
            None => {
                for command in script.split([';', '\n']) {
                    after = edited(&after, command, dialect).unwrap_or(after);
                }
            }
        }
    }
    tracer.note_rewrite(file, before, after);
}

/// The text after one command, near enough to count what it holds: a substitution is taken to reach
/// every line, and an insertion goes at the end.
fn edited(text: &str, script: &str, dialect: Dialect) -> Option<String> {
    let is_line_number = |c: char| c.is_ascii_digit() || " ,$".contains(c);
    let rest = script.trim_start_matches(is_line_number);
    let (address, command) = match rest.strip_prefix('/') {
        Some(rest) => {
            let mut ends = rest.match_indices('/').map(|(end, _)| end);
            let end = ends.find(|end| !rest[..*end].ends_with('\\'))?;
            (Some(&rest[..end]), rest[end + 1..].trim_start())
        }
        None => (None, rest),
    };
    if let Some(inserted) = command.strip_prefix(['a', 'i', 'c']) {
        let inserted = inserted.replace("\\n", "\n").replace('\\', "");
        return Some(format!("{text}{}\n", inserted.trim_start()));
    }
    if command == "d" {
        let regex = compile(address?, dialect, false)?;
        let kept = lines(text).filter(|line| !regex.is_match(line.as_bytes()));
        return Some(as_lines(kept));
    }
    substituted(text, &command.replace("\\n", "\n"), dialect)
}

/// The text after a script that is one `s` command.
pub fn substituted(text: &str, script: &str, dialect: Dialect) -> Option<String> {
    let mut rest = script.strip_prefix('s')?.chars();
    let delimiter = rest.next()?;
    let rest = rest.as_str().replace(&format!("\\{delimiter}"), "\u{1}");
    let fields: Vec<_> = rest
        .split(delimiter)
        .map(|field| field.replace('\u{1}', &delimiter.to_string()))
        .collect();
    let [from, to, flags] = &fields[..] else {
        return None;
    };
    let groups = (1..=9).fold(to.replace('$', "$$").replace('&', "${0}"), |to, n| {
        to.replace(&format!("\\{n}"), &format!("${{{n}}}"))
    });
    let regex = compile(from, dialect, false)?;
    let limit = usize::from(!flags.contains('g'));
    let mut output = String::new();
    for line in lines(text).take_while(|line| line.len() * to.len() < MAX_VALUE_BYTES) {
        append(
            &mut output,
            &(String::from_utf8_lossy(&regex.replacen(line.as_bytes(), limit, groups.as_bytes()))
                + "\n"),
        );
    }
    Some(output)
}
