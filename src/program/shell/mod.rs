//! Bash command lines and scripts, as a small typed tree.
//!
//! Nothing here runs or expands anything. A tree is never deeper than [`MAX_DEPTH`], so its users may recurse.

mod lower;
mod syntax;
mod word;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

pub use syntax::{
    Arm, Assignment, Command, Compound, Part, Redirect, RedirectKind, Script, Simple, Step, When,
    Word,
};
pub use word::unescape;

pub const MAX_BYTES: usize = 256 * 1024;
pub const MAX_DEPTH: usize = 48;

/// Some inputs make the parser backtrack without end. Real ones take microseconds.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseError {
    #[error("it is not valid shell: {problem}")]
    Syntax { line: usize, problem: String },
    #[error("it is longer than {} KiB", MAX_BYTES >> 10)]
    TooLong,
    #[error("it is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it is too tangled to parse")]
    TooTangled,
}

pub fn parse(source: &str) -> Result<Script, ParseError> {
    if source.len() > MAX_BYTES {
        return Err(ParseError::TooLong);
    }
    if expansion_depth(source) > MAX_DEPTH {
        return Err(ParseError::TooDeep);
    }
    // The parser can recurse once a byte. A thread of its own gives it the stack for that, of which only the used
    // part costs memory, and lets us outlive a panic and stop waiting.
    let (sender, receiver) = mpsc::channel();
    let owned = source.strip_prefix('\u{feff}').unwrap_or(source).to_owned();
    thread::Builder::new()
        .stack_size((128 << 20) + source.len() * 4096)
        .spawn(move || sender.send(lower::script(&owned, 0)))
        .map_err(|_| ParseError::TooLong)?;
    receiver
        .recv_timeout(PATIENCE)
        .unwrap_or(Err(ParseError::TooTangled))
}

/// Roughly how deeply `$(` and `${` nest, which is what the parser's time grows with.
fn expansion_depth(source: &str) -> usize {
    let depths = source.as_bytes().windows(2).scan(0_usize, |depth, pair| {
        *depth = match pair {
            [b'$' | b'<' | b'>', b'('] | [b'$', b'{'] => *depth + 1,
            [_, b')' | b'}'] => depth.saturating_sub(1),
            _ => *depth,
        };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// The name that a program goes by: `git` for `/usr/bin/git` and for `C:\bin\git.exe`.
pub fn program_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    [".exe", ".cmd", ".bat"]
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn commands(source: &str) -> Vec<String> {
        parse(source)
            .unwrap()
            .simple_commands()
            .iter()
            .map(|command| command.arguments().join("·"))
            .collect()
    }

    #[test]
    fn every_simple_command_is_listed() {
        for (source, expected) in [
            (
                "a 'b c' && d\\ e | f \"g $H\"; i &",
                &["a·b c", "d e", "f·g $H", "i"][..],
            ),
            (
                "X=$(a) b `c \\`d\\``",
                &["a", "d", "c·`d`", "b·`c \\`d\\``"],
            ),
            (
                "if a; then b; elif c; then d; else e; fi",
                &["a", "b", "c", "d", "e"],
            ),
            ("for x in $(a); do b; done > >(c)", &["a", "b", "c"]),
            (
                "f() { a; }; case $(b) in x) c;; esac; [[ -n $(d) ]]",
                &["a", "b", "c", "d"],
            ),
            (
                "a <<E\n$(b ')') \"x\nE\nc <<'E'\n$(d)\nE",
                &["b·)", "a", "c"],
            ),
            (
                "x=(1 \"$(a)\"); y=${z:-$(b)}$((1 + $(c)))",
                &["a", "", "b", "c", ""],
            ),
            ("x=$(y=$(z=$(w=$(畫))))", &["畫", "", "", "", ""]),
            (
                "x=\"$(cat <<'E'\nit's 1) \"\nE\n)$(case a in a) b;; esac)\"",
                &["cat", "b", ""],
            ),
            ("! time a $'b\\tc' # d", &["a·b\tc"]),
        ] {
            assert_eq!(commands(source), expected, "{source}");
        }
    }

    #[test]
    fn steps_know_what_they_wait_for() {
        let script = parse("a && b || c; d &\ne").unwrap();
        let steps: Vec<_> = script
            .steps
            .iter()
            .map(|step| (step.when, step.background))
            .collect();
        let (always, passed, failed) = (When::Always, When::AfterSuccess, When::AfterFailure);
        assert_eq!(
            steps,
            [
                (always, false),
                (passed, false),
                (failed, false),
                (always, true),
                (always, false)
            ]
        );
    }

    #[test]
    fn bombs_are_refused() {
        for opener in [
            "$(", "${x:-", "(", "{ ", "! ", "if ", "$((", "\"$(", "[[ ! ", "$(( -", "a=(", "@(",
        ] {
            assert!(parse(&opener.repeat(3000)).is_err(), "{opener}");
        }
        assert_eq!(
            parse(&format!("{}a{}", "( ".repeat(200), " )".repeat(200))),
            Err(ParseError::TooDeep)
        );
        assert_eq!(parse(&"a".repeat(MAX_BYTES + 1)), Err(ParseError::TooLong));
        assert_eq!(parse(&["a"; 2001].join(" && ")).unwrap().steps.len(), 2001);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn quoted_words_come_back(words in prop::collection::vec("[ -~畫\n]{0,12}", 0..5)) {
            let line = format!("run {}", shlex::try_join(words.iter().map(String::as_str)).unwrap());
            prop_assert_eq!(&parse(&line).unwrap().simple_commands()[0].arguments()[1..], words);
        }
    }
}
