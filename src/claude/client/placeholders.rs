//! What the client fills in, or runs, in the body of a skill.

use crate::format::Span;

/// The variables that are filled in, and only when written exactly as `${NAME}`. Claude's shell
/// has none of them.
#[rustfmt::skip]
pub const VARIABLES: &[&str] = &[
    "CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_SESSION_ID", "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA",
];

/// How far from a `$1` the awk program around it is looked for.
const LONGEST_PRINT: usize = 80;

/// Where each `$` and digit stands that is replaced by an argument, if there is one of that number.
pub fn positional(body: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'$', body.as_bytes()).filter(move |&at| {
        let Some(after) = body[at + 1..].strip_prefix(|c: char| c.is_ascii_digit()) else {
            return false;
        };
        !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && !body[..at].ends_with('\\')
            && !continues_amount(after)
            && !is_in_plain_print(body, at)
    })
}

/// The `.50` of `$1.50`, or the `,000` of `$1,000`.
fn continues_amount(after: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    after.strip_prefix('.').is_some_and(|it| digits(it) > 0)
        || after.strip_prefix(',').is_some_and(|it| digits(it) == 3)
}

/// The client spares an awk program that only prints numbered fields, as `'{print $1, $2}'` does.
fn is_in_plain_print(body: &str, at: usize) -> bool {
    let is_fields = |c: char| c.is_ascii_digit() || "$, ".contains(c);
    let before = &body[body.floor_char_boundary(at.saturating_sub(LONGEST_PRINT))..at];
    let after = &body[at..body.floor_char_boundary(at + LONGEST_PRINT)];
    let opening = before.trim_end_matches(is_fields).strip_suffix("print");
    opening.is_some_and(|it| it.trim_end().ends_with("'{"))
        && after.trim_start_matches(is_fields).starts_with("}'")
}

/// The command lines that are run when the skill starts.
pub fn inline_commands(body: &str) -> impl Iterator<Item = Span> {
    let closed = |start: usize, end: &str| Some(start..start + body[start..].find(end)?);
    let command_at = move |mark: usize| {
        let before = &body[..mark];
        if before.ends_with("```") {
            return closed(mark + 1, "```");
        }
        let stands_apart = before.chars().next_back().is_none_or(char::is_whitespace);
        if stands_apart && body[mark..].starts_with("!`") && !closes_code(before) {
            return closed(mark + 2, "`");
        }
        None
    };
    memchr::memchr_iter(b'!', body.as_bytes())
        .filter_map(command_at)
        .filter(|span| !span.is_empty())
}

/// Whether the next backtick ends a code span that the line has opened.
fn closes_code(before: &str) -> bool {
    let line = before.bytes().rev().take_while(|byte| *byte != b'\n');
    line.take(1_000).filter(|byte| *byte == b'`').count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn amounts_and_plain_awk_are_spared() {
        for (body, count) in [
            ("awk '{ print $1, $2 }'", 0),
            ("$1.50, $2,000, $10, $1k, \\$1", 0),
            ("awk 'NR>1 {print $1}'", 1),
            ("awk '{print $1 \":\" $2}'", 2),
            ("$5 each, for $0.", 2),
        ] {
            assert_eq!(positional(body).count(), count, "{body}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_body_gives_places_inside_it(body in "[$1!`畫 \n]{0,120}") {
            prop_assert!(positional(&body).all(|at| body.get(at..at + 2).is_some()));
            prop_assert!(inline_commands(&body).all(|span| body.get(span).is_some()));
        }
    }
}
