//! Bash command lines and scripts, as a small typed tree.
//!
//! Nothing here runs or expands anything. A tree is never deeper than [`MAX_DEPTH`], so its users
//! may recurse.
//!
//! The grammar is rable's. Of the parsers tried it alone takes all the bash that guards meet:
//! brush-parser lacks `select` and `case` in a substitution, and can panic or hang, and
//! tree-sitter-bash lacks `<>` and a command after a here-document's operator, and needs a C
//! compiler for each target.
//!
//! rable recurses freely, and backtracks in substitutions. So it is given one level of a script at
//! a time, with a bounded number of operators, on a stack that holds that many.

mod lower;
mod nested;
mod salvage;
mod syntax;
mod word;

use std::{panic, thread};

pub use salvage::{loose_commands, without_zsh_globs};
pub use syntax::{
    Arm, Assignment, Command, Compound, Part, Redirect, RedirectKind, Script, Simple, Step, When,
    Word,
};
pub use word::unescape;

pub const MAX_BYTES: usize = 256 * 1024;
pub const MAX_DEPTH: usize = 48;

/// How many of `(`, `{` and `!` one level may have outside its quotes, comments and here-documents.
const MAX_OPENERS: usize = 2048;
/// The same for the operators and line breaks, which cost the parser less.
const MAX_OPERATORS: usize = 16 * 1024;
/// Enough for those limits in a debug build. Only the part that is used costs memory.
const STACK_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseError {
    #[error("it is not valid shell: {problem}")]
    Syntax { line: usize, problem: String },
    #[error("it is longer than {} KiB", MAX_BYTES >> 10)]
    TooLong,
    #[error("it is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it has too many brackets or operators to parse")]
    TooTangled,
}

pub fn parse(source: &str) -> Result<Script, ParseError> {
    if source.len() > MAX_BYTES {
        return Err(ParseError::TooLong);
    }
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    thread::scope(|scope| {
        let parser = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || lower::script(source, 0))
            .map_err(|_| ParseError::TooLong)?;
        parser
            .join()
            .unwrap_or_else(|fault| panic::resume_unwind(fault))
    })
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
            ("x[$(a)]=$(b) c", &["a", "b", "c"]),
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
        let always = When::Always;
        let passed = When::AfterSuccess;
        let failed = When::AfterFailure;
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

    /// Each of these makes the parser recurse or backtrack. None may overflow the stack or hang.
    #[test]
    fn long_chains_end_at_a_limit_or_parse() {
        for (start, link, end) in [
            ("", "a;", ""),
            ("{ ", "a\n", "}"),
            ("", "a|", "a"),
            ("", "( ", "a"),
            ("", "f() ", "a"),
            ("", "if ", "a"),
            ("", "coproc ", "a"),
            ("if a; then b; ", "elif a; then b; ", "fi"),
            ("[[ ", "! ", "a ]]"),
            ("[[ ", "( ", "a ]]"),
            ("[[ ", "a&&", "a ]]"),
            ("((", "~", "1))"),
            ("((", "a=", "1))"),
            ("((", "1+", "1))"),
            ("((", "1?1:", "1))"),
            ("", "\"`", ""),
            ("", "`$(", ""),
            ("", "$(')'", ""),
            ("", "${a:-'}'", ""),
            ("", "a=(", ""),
            ("cat <<E\n", "$(`", ""),
        ] {
            for count in [
                MAX_OPENERS - 4,
                MAX_OPERATORS / 2 - 4,
                MAX_OPERATORS - 4,
                MAX_BYTES / 4,
            ] {
                let result = parse(&[start, &link.repeat(count), end].concat());
                let is_past_limits = count > MAX_OPERATORS && !link.contains('`');
                assert!(result.is_err() || !is_past_limits, "{link}");
            }
        }
    }

    #[test]
    fn quoted_text_counts_towards_no_limit() {
        let text = "it's `a` ({!;\n".repeat(5000);
        let script = parse(&format!("a \"$(cat <<'E'\n{text}E\n)\"")).unwrap();
        assert_eq!(script.simple_commands()[0].redirects[0].target.text(), text);
    }

    #[test]
    fn a_fault_names_its_line() {
        for source in ["a '\n'\nfi\nb", "a\nb $(\nfi)\nc", "a\n\nb \"\nc"] {
            let result = parse(source);
            assert!(
                matches!(result, Err(ParseError::Syntax { line: 3, .. })),
                "{result:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn quoted_words_come_back(words in prop::collection::vec("[ -~畫\n]{0,12}", 0..5)) {
            let quoted = shlex::try_join(words.iter().map(String::as_str)).unwrap();
            let script = parse(&format!("run {quoted}")).unwrap();
            prop_assert_eq!(&script.simple_commands()[0].arguments()[1..], words);
        }

        #[test]
        fn hiding_loses_nothing(source in r#"(\$\(|\$\{|<<E|case |[E(){}<'"`\\#畫; \n]){0,24}"#) {
            if let Ok(flat) = nested::hide(&source) {
                prop_assert!(!flat.contains(['$', '`']));
                prop_assert_eq!(nested::reveal(&flat), source.as_str());
            }
            let _ = parse(&source);
        }
    }
}
