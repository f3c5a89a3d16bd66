//! The one-line command that does what an interview did.

use super::batch::Item;
use crate::claude::facts::Scope;
use crate::claude::facts::field::Type;
use crate::cli::failure::Failure;
use crate::cli::output::{self, BOLD, TYPED, paint};
use crate::format::{secrets, terminal};
use crate::jobs::new::Request;

/// Prints the commands, unless a draft was changed in a way that no flag says.
pub fn print(items: &[Item], result: &Result<(), Failure>) {
    let is_reworded = |item: &Item| item.request.brief.is_some() || item.edited.is_some();
    if items.iter().any(is_reworded) {
        return;
    }
    let under = |heading| {
        let mut text = format!("\n{}", paint(BOLD, heading));
        for item in items {
            text += &format!("\n  {}", paint(TYPED, command_line(&item.request)));
        }
        text
    };
    match result {
        Ok(()) => output::result(under("To do the same from a script")),
        Err(Failure::Cancelled) => {}
        Err(_) => output::aside(under("Your answers, to change and run again") + "\n"),
    }
}

fn command_line(request: &Request) -> String {
    let mut words = vec![
        "claudegen".to_owned(),
        "new".to_owned(),
        request.kind.to_string(),
    ];
    words.extend(request.name.as_ref().map(ToString::to_string));
    let mut flag = |flag: &str, value: Option<&str>| {
        words.push(format!("--{flag}"));
        words.extend(value.map(secrets::mask));
    };
    if let Some(text) = request.body() {
        flag("from", Some(text));
    }
    if let Some(blueprint) = &request.blueprint {
        flag("blueprint", Some(blueprint));
    }
    for given in request.given() {
        let name = given.name();
        for typed in request.typed(given) {
            match given.row().value_type {
                Type::Bool if typed == "true" => flag(&name, None),
                Type::Bool => flag(&format!("{name}={typed}"), None),
                _ => flag(&name, Some(&typed)),
            }
        }
    }
    for (key, answers) in &request.own_answers {
        for answer in answers {
            flag("set", Some(&format!("{key}={answer}")));
        }
    }
    if let Some(scope) = request.scope.filter(|scope| *scope != Scope::Project) {
        flag("scope", Some(&scope.to_string()));
    }
    flag("yes", None);
    words
        .iter()
        .map(|word| on_one_line(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A word with line breaks takes the `$'…'` quotes of bash and zsh.
fn on_one_line(word: &str) -> String {
    if !word.contains(['\n', '\t']) {
        return terminal::command_line([word]);
    }
    format!(
        "$'{}'",
        word.replace('\\', r"\\")
            .replace('\'', r"\'")
            .replace('\n', r"\n")
            .replace('\t', r"\t")
    )
}
