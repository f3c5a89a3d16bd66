//! Finding what a hook's script plainly refuses, by reading it.
//!
//! Only two shapes count: a test of the input that leads straight to a refusal, and a list that is
//! named for what it refuses. Anything with a further condition is left to the person.

use std::sync::LazyLock;

use heck::ToTitleCase;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::jobs::test::hook::file::Expect;
use crate::language::phrases::{Framing, Phrases};

/// How many lines after a test its verdict is looked for.
const REACH: usize = 10;
const MOST_SAMPLES: usize = 12;
const LONGEST_LINE: usize = 400;

#[expect(clippy::expect_used, reason = "the patterns are constants, and tested")]
fn compiled(pattern: &str) -> Regex {
    let built = RegexBuilder::new(pattern).unicode(false).build();
    built.expect("the pattern is a constant")
}

static BLOCKS: LazyLock<Regex> = LazyLock::new(|| {
    compiled(concat!(
        r"\b(exit|return)[ (]+2\b|^\s*(deny|block)[ (]",
        r#"|["'](deny|block)\\?["']"#
    ))
});
static ASKS: LazyLock<Regex> = LazyLock::new(|| compiled(r#"\\?["']ask\\?["']"#));
/// What ends the branch of a test, or puts a further condition on it.
static LEAVES: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"\bexit[ (]+0|^\s*(if|elif|else|fi|case|esac|for)\b|;;|&&|\|\|"));
static TESTS: LazyLock<Regex> = LazyLock::new(|| {
    compiled(r"\bgrep\b|=~|==| in |\.(test|search|match|includes|(starts|ends)[wW]ith)\(")
});
/// A negation, or a second condition that has to hold too.
static QUALIFIES: LazyLock<Regex> = LazyLock::new(|| {
    compiled(concat!(
        r"(if|&&|\|\|) *\(?\[* *!|\bnot\b|!=| -\w*v\w* |\|\| *(exit|\{)",
        r"| and |&&.*(grep|=~|==|\[|\.test|\.includes)"
    ))
});
/// A string, a regex between slashes, or the bare regex of a shell's `=~`.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    compiled(concat!(
        r#"'([^']*)'|"((?:[^"\\]|\\.)*)""#,
        r"|(?:^|[\s(\[,])/((?:[^/\\]|\\.)+)/[a-z]*(?:[.,\])]|$)",
        r#"|=~ +([^"'$ ](?:\\ |[^ ])*)"#,
    ))
});

/// Which part of a tool's input a script is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Command,
    Path,
}

impl Input {
    fn is_named_in(self, code: &str) -> bool {
        let names = match self {
            Self::Command => ["command", "cmd"],
            Self::Path => ["path", "file"],
        };
        let code = code.to_lowercase();
        names.iter().any(|name| code.contains(name))
    }

    /// The sample as a whole input, if it can be one.
    fn complete(self, sample: &str) -> Option<String> {
        let sample = sample.trim_start_matches([' ', ';', '&', '|']).trim_end();
        let is_plain = |marks: &str, text: &str| {
            text.chars()
                .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        if sample.contains("tool_") {
            return None;
        }
        match self {
            Self::Command => {
                let program = sample.split(' ').next()?;
                let is_command = program.starts_with(|c: char| c.is_ascii_lowercase())
                    && is_plain("-", program)
                    && is_plain(" -_./=~*|:+", sample);
                is_command.then(|| sample.to_owned())
            }
            Self::Path => {
                let path = sample.trim_start_matches('/');
                let is_path = path.len() > 2 && path.contains(['.', '/']) && !path.contains("..");
                let name = if path.ends_with('/') {
                    "example.txt"
                } else {
                    ""
                };
                (is_path && is_plain("-_./", path)).then(|| format!("{path}{name}"))
            }
        }
    }
}

/// Inputs that the script would stop, each with how it does.
pub fn refused(script: &str, input: Input) -> Vec<(String, Expect)> {
    let is_code = |line: &&str| {
        !line.is_empty()
            && !line.starts_with('#')
            && !line.starts_with("//")
            && line.len() <= LONGEST_LINE
    };
    let lines: Vec<_> = script.lines().map(str::trim).filter(is_code).collect();
    let any_verdict = lines.iter().find_map(|line| verdict(line));
    let mut found = Vec::new();
    let mut is_in_list = false;
    let mut is_in_case = false;
    for (index, line) in lines.iter().enumerate() {
        let mut samples = Vec::new();
        let mut expect = verdict_after(&lines[index..]);
        if let Some(items) = opens_blocklist(line) {
            is_in_list = !items.ends_with([')', ']', ';']);
            samples = list_samples(literals(items), input);
            expect = any_verdict;
        } else if is_in_list {
            is_in_list = !line.starts_with([')', ']', '}']);
            let mut items = literals(line);
            // The rest of a row is its message.
            if line.starts_with(['(', '[', '{']) {
                items.truncate(1);
            }
            samples = list_samples(items, input);
            expect = any_verdict;
        } else if line.starts_with("case ") || line.starts_with("esac") {
            is_in_case = input.is_named_in(line);
        } else if is_in_case && let Some((arm, _)) = line.split_once(')') {
            samples = arm.split('|').map(glob_sample).collect();
        } else if is_plain_test(line, input) {
            let test = line.split_once("; then").map_or(*line, |(test, _)| test);
            let test = test.split_once("&&").map_or(test, |(test, _)| test);
            samples = literals(test).into_iter().flat_map(regex_samples).collect();
        }
        for sample in samples {
            if let (Some(sample), Some(expect)) = (input.complete(&sample), expect)
                && found.iter().all(|(known, _)| *known != sample)
            {
                found.push((sample, expect));
            }
        }
    }
    found
}

fn verdict(line: &str) -> Option<Expect> {
    if BLOCKS.is_match(line.as_bytes()) {
        Some(Expect::Block)
    } else {
        ASKS.is_match(line.as_bytes()).then_some(Expect::Ask)
    }
}

/// The refusal that the first line leads to, with no further condition.
fn verdict_after(lines: &[&str]) -> Option<Expect> {
    for (index, line) in lines.iter().take(REACH).enumerate() {
        let leaves = LEAVES.is_match(line.as_bytes());
        let is_arm_end = line.ends_with(";;");
        if (index == 0 || !leaves || is_arm_end) && verdict(line).is_some() {
            return verdict(line);
        }
        if is_arm_end || (index > 0 && leaves) || line.contains("exit 0") {
            return None;
        }
    }
    None
}

fn is_plain_test(line: &str, input: Input) -> bool {
    let code = LITERAL.replace_all(line.as_bytes(), &b" "[..]);
    TESTS.is_match(line.as_bytes()) && input.is_named_in(line) && !QUALIFIES.is_match(&code)
}

/// What follows the bracket, if the line starts a list that is named for what it refuses.
fn opens_blocklist(line: &str) -> Option<&str> {
    let (name, value) = line.split_once('=')?;
    let items = value.trim_start().strip_prefix(['(', '[', '{'])?;
    let name = name.to_title_case();
    (Framing::Blocklist.is_in(&name) && !Framing::Allowlist.is_in(&name)).then_some(items)
}

fn list_samples(items: Vec<&str>, input: Input) -> Vec<String> {
    let mut samples: Vec<_> = items.into_iter().flat_map(regex_samples).collect();
    // A lone word may as well be a branch or a table.
    if input == Input::Command {
        samples.retain(|sample| sample.trim().contains(' '));
    }
    samples
}

fn literals(code: &str) -> Vec<&str> {
    let found = LITERAL.captures_iter(code.as_bytes());
    let spans = found.filter_map(|it| Some(it.iter().skip(1).flatten().next()?.range()));
    let texts = spans.filter_map(|span| code.get(span));
    texts.filter(|it| !it.starts_with('$')).collect()
}

fn glob_sample(glob: &str) -> String {
    let glob = glob.trim().replace(['"', '\'', '\\'], "");
    glob.trim_matches('*').replace('*', " ")
}

/// A text for each way that the pattern can match. A dot stands for itself, so a name is its own
/// sample.
fn regex_samples(pattern: &str) -> Vec<String> {
    let pattern = pattern.replace(r"\\", r"\");
    let pattern = pattern.strip_prefix('*').unwrap_or(&pattern);
    let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
    parser
        .parse(pattern)
        .map_or_else(|_| Vec::new(), |it| samples(&it))
}

fn samples(pattern: &Hir) -> Vec<String> {
    let mut all = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(bytes) => vec![String::from_utf8_lossy(&bytes.0).into_owned()],
        HirKind::Class(class) => Vec::from_iter(member(class, ". ").map(String::from)),
        HirKind::Capture(group) => samples(&group.sub),
        HirKind::Alternation(branches) => branches.iter().flat_map(samples).collect(),
        HirKind::Repetition(repeated) => match repeated.sub.kind() {
            // A gap between two words.
            HirKind::Class(class) if repeated.max.is_none() && member(class, " ") == Some(' ') => {
                vec![" ".to_owned()]
            }
            _ => {
                let times = (repeated.min as usize).min(LONGEST_LINE);
                let once = samples(&repeated.sub).into_iter();
                let mut all: Vec<_> = once.map(|it| it.repeat(times)).collect();
                all.retain(|it| it.len() <= LONGEST_LINE);
                all
            }
        },
        HirKind::Concat(parts) => parts.iter().fold(vec![String::new()], |starts, part| {
            let mut longer = Vec::new();
            for end in samples(part) {
                longer.extend(starts.iter().map(|start| joined(start, &end)));
            }
            longer.truncate(MOST_SAMPLES);
            longer
        }),
    };
    all.dedup();
    all.truncate(MOST_SAMPLES);
    all
}

fn joined(start: &str, end: &str) -> String {
    if start.ends_with(' ') {
        format!("{start}{}", end.trim_start())
    } else {
        format!("{start}{end}")
    }
}

/// The first of the preferred characters that the class holds, or else a printable one.
fn member(class: &Class, preferred: &str) -> Option<char> {
    let bytes = match class {
        Class::Bytes(bytes) => bytes.clone(),
        Class::Unicode(unicode) => unicode.to_byte_class()?,
    };
    let holds = |byte: &u8| {
        bytes
            .iter()
            .any(|it| (it.start()..=it.end()).contains(byte))
    };
    let mut candidates = preferred.bytes().chain(b'a'..=b'z').chain(b'!'..=b'~');
    candidates.find(holds).map(char::from)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Input::{Command, Path};
    use super::*;

    #[test]
    fn only_what_is_plainly_refused_is_found() {
        for (script, input, expected) in [
            (
                "if echo \"$CMD\" | grep -qE 'git\\s+push.*(--force|-f)'; then\nexit 2\nfi",
                Command,
                "git push --force, git push -f",
            ),
            (
                "case \"$cmd\" in\n*\"rm -rf\"*) exit 2;;\nls*) exit 0;;\nesac",
                Command,
                "rm -rf",
            ),
            (
                "if re.search(r'\\bsudo\\b', command):\n  sys.exit(2)",
                Command,
                "sudo",
            ),
            (
                "if (/^npm i/.test(cmd)) {\nprocess.exit(2)\n}",
                Command,
                "npm i",
            ),
            (
                "PROTECTED = [\n'.env',\n'vendor/',\n]\nexit(2)",
                Path,
                ".env, vendor/example.txt",
            ),
            ("SAFE_FILES = ['a.txt']\nexit(2)", Path, ""),
            (
                "if [[ $cmd =~ 'git commit' ]]; then\nnpm test || exit 2\nfi",
                Command,
                "",
            ),
            (
                "if ! echo $cmd | grep -q 'git commit'; then\nexit 2\nfi",
                Command,
                "",
            ),
            (
                "if 'git push' in cmd and on_main():\n  exit(2)",
                Command,
                "",
            ),
        ] {
            let found: Vec<_> = refused(script, input).into_iter().map(|it| it.0).collect();
            assert_eq!(found.join(", "), expected, "{script}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_pattern_gives_few_samples(pattern in r"[a畫.*+?|()\[\]{}9\\' ]{0,24}") {
            let script = format!("echo $cmd | grep '{pattern}' && exit 2");
            prop_assert!(refused(&script, Command).len() <= MOST_SAMPLES * pattern.len().max(1));
        }
    }
}
