//! Patterns in shell code that are written for another tester than the one they are given to.

use super::Code;
use crate::program::shell::{Command, Compound, Part, Simple, Word};

/// A piece of shell code that can't do its job.
pub struct Flaw<'a> {
    /// As it stands in the code.
    pub written: &'a str,
    pub problem: &'static str,
    pub mend: &'static str,
}

impl<'a> Flaw<'a> {
    pub(super) fn new(word: &'a Word, problem: &'static str, mend: &'static str) -> Self {
        Self {
            written: &word.source,
            problem,
            mend,
        }
    }
}

const LOOKAROUNDS: &[&str] = &["(?!", "(?=", "(?<"];

/// The options of grep that a quoted word could be meant as.
const GREP_OPTIONS: &[&str] = &["--include", "--exclude", "--color", "--regexp"];

pub fn dead(code: &Code) -> Vec<Flaw<'_>> {
    let mut found = Vec::new();
    for simple in code.script.simple_commands() {
        match simple.words.first().map(|word| word.source.as_str()) {
            Some("grep" | "egrep") => found.extend(of_grep(simple)),
            Some("[" | "test") => found.extend(of_plain_test(&simple.words)),
            _ => {}
        }
    }
    let steps = code.sequences().into_iter().flat_map(|it| &it.steps);
    for command in steps.flat_map(|step| &step.pipeline) {
        if let Command::Compound(Compound::Test(words), _) = command {
            found.extend(of_bash_test(words));
        }
    }
    found
}

fn of_grep(command: &Simple) -> Option<Flaw<'_>> {
    let (program, arguments) = command.words.split_first()?;
    let count = arguments
        .iter()
        .take_while(|word| word.source.starts_with('-'))
        .count();
    let (options, operands) = arguments.split_at(count);
    let has = |letter| {
        let mut short = options.iter().filter(|it| !it.source.starts_with("--"));
        short.any(|option| option.source.contains(letter))
    };
    let word = operands.first()?;
    let pattern = word.literal()?;
    let is_marked = has('e') || options.iter().any(|it| it.source == "--");
    if pattern.starts_with("--")
        && !is_marked
        && !GREP_OPTIONS.iter().any(|it| pattern.starts_with(it))
    {
        let problem = "grep takes this pattern for an option, and fails";
        return Some(Flaw::new(word, problem, "put `--` before it"));
    }
    if has_spaced_key(&pattern) {
        let problem = "the event is JSON without a space after its colons";
        return Some(Flaw::new(word, problem, "read it with jq"));
    }
    if has('P')
        || has('F')
        || options
            .iter()
            .any(|it| it.source.len() > 2 && it.source.starts_with("--"))
    {
        return None;
    }
    if cfg!(target_os = "linux") && pattern.contains("\\d") && !pattern.contains("\\\\d") {
        return Some(Flaw::new(word, "GNU grep has no `\\d`", "write `[0-9]`"));
    }
    let is_extended = has('E') || program.source == "egrep";
    if is_extended && LOOKAROUNDS.iter().any(|group| pattern.contains(group)) {
        let problem = "`grep -E` has none of Perl's `(?…)` groups";
        return Some(Flaw::new(word, problem, "use two tests, or `grep -P`"));
    }
    (!is_extended && has_alternatives(&pattern)).then(|| {
        let problem = "without `-E`, grep takes `|` as plain text";
        Flaw::new(word, problem, "add `-E`")
    })
}

fn has_spaced_key(pattern: &str) -> bool {
    [
        "command",
        "file_path",
        "tool_name",
        "prompt",
        "stop_hook_active",
    ]
    .iter()
    .any(|key| {
        let value = pattern.split_once(&format!("\"{key}\": "));
        value.is_some_and(|(_, value)| value.starts_with(['"', 't']))
    })
}

/// Whether a `|` stands right between two words, as a pipe in a command or a table seldom does.
fn has_alternatives(pattern: &str) -> bool {
    !pattern.contains("\\|")
        && !pattern.contains('[')
        && pattern.split_once('|').is_some_and(|(before, after)| {
            before.ends_with(|c: char| c.is_alphabetic() || c == '$')
                && after.starts_with(|c: char| c.is_alphabetic() || c == '\\')
        })
}

fn of_plain_test(words: &[Word]) -> Option<Flaw<'_>> {
    let pair = words.windows(2).find(|pair| {
        let is_wild = |part: &Part| matches!(part, Part::Bare(text) if text.contains('*'));
        ["=", "=="].contains(&pair[0].source.as_str()) && pair[1].parts.iter().any(is_wild)
    })?;
    let problem = "`[` compares plain text and knows no wildcards";
    Some(Flaw::new(
        &pair[1],
        problem,
        "use `case`, or `[[ … ]]` in bash",
    ))
}

fn of_bash_test(words: &[Word]) -> Option<Flaw<'_>> {
    words.windows(2).find_map(|pair| {
        let word = &pair[1];
        if pair[0].source == "=~" && word.source.contains("\\d") {
            return Some(Flaw::new(word, "bash's `=~` has no `\\d`", "write `[0-9]`"));
        }
        let text = word.literal()?;
        if !word.parts.iter().all(|it| matches!(it, Part::Quoted(_)))
            || word.source.starts_with('\\')
        {
            return None;
        }
        let is_pattern = match pair[0].source.as_str() {
            "=~" => {
                text.starts_with('^')
                    || [".*", "\\s", "\\.", "[[:"]
                        .iter()
                        .any(|it| text.contains(it))
            }
            "=" | "==" => text.len() > 2 && text.starts_with('*') && !text.starts_with("**"),
            _ => false,
        };
        let problem = "in `[[ … ]]` a quoted pattern is plain text";
        is_pattern.then(|| Flaw::new(word, problem, "take the quotes off its special characters"))
    })
}
