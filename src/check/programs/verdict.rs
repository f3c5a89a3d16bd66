//! Finding a test whose failure becomes a shell script's own status, which is then 1.

use crate::program::shell::{Command, Compound, Script, Simple, When, Word};

/// The words of the first test that is the script's last command, or that ends it under `set -e`.
pub fn find(script: &Script) -> Option<&[Word]> {
    in_script(script, true, &mut false)
}

fn in_script<'a>(
    script: &'a Script,
    is_last: bool,
    stops_on_failure: &mut bool,
) -> Option<&'a [Word]> {
    script.steps.iter().enumerate().find_map(|(index, step)| {
        let next = script.steps.get(index + 1);
        // A test before `&&` or `||` only chooses what runs next.
        if next.is_some_and(|next| next.when != When::Always) {
            return None;
        }
        let is_last = is_last && next.is_none();
        let test = match step.pipeline.last()? {
            Command::Simple(simple) => {
                *stops_on_failure = errexit(simple).unwrap_or(*stops_on_failure);
                (step.negated || is_test(simple)).then_some(&simple.words[..])
            }
            Command::Compound(Compound::Test(words), _) => {
                words.iter().any(is_comparison).then_some(&words[..])
            }
            Command::Compound(
                Compound::If {
                    then, otherwise, ..
                },
                _,
            ) => {
                return [then, otherwise]
                    .into_iter()
                    .find_map(|body| in_script(body, is_last, stops_on_failure));
            }
            Command::Compound(Compound::Case { arms, .. }, _) => {
                return arms
                    .iter()
                    .find_map(|arm| in_script(&arm.body, is_last, stops_on_failure));
            }
            _ => None,
        };
        // After `||`, a test excuses a failure, as in `grep a || [ $? = 1 ]`.
        let ends_script = is_last || (*stops_on_failure && !step.negated);
        if step.when != When::AfterFailure && ends_script {
            test
        } else {
            None
        }
    })
}

/// What a `set` command makes of `-e`.
pub fn errexit(command: &Simple) -> Option<bool> {
    let (_, options) = command
        .words
        .split_first()
        .filter(|(program, _)| program.source == "set")?;
    options.iter().find_map(|word| match word.source.as_str() {
        "errexit" => Some(options[0].source.starts_with('-')),
        flags => {
            (flags.starts_with(['-', '+']) && flags.contains('e')).then(|| flags.starts_with('-'))
        }
    })
}

fn is_test(command: &Simple) -> bool {
    let is_quiet = |word: &Word| word.source.starts_with('-') && word.source.contains('q');
    match command.words.first().map(|word| word.source.as_str()) {
        Some("[" | "test" | "false") => true,
        Some("grep" | "egrep" | "rg") => command.words.iter().any(is_quiet),
        _ => false,
    }
}

/// Tells `[[ … ]]` from the arithmetic of `(( … ))`.
fn is_comparison(word: &Word) -> bool {
    ["==", "!=", "=~", "!", "-e", "-f", "-d", "-n", "-z"].contains(&word.source.as_str())
}
