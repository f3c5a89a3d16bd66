//! The one-line command that does what an interview did.

use crate::claude::facts::Scope;
use crate::claude::facts::field::Type;
use crate::cli::output::{BOLD, TYPED, paint};
use crate::format::{secrets, terminal};
use crate::jobs::new::Request;

pub fn under(heading: &str, request: &Request) -> String {
    format!(
        "\n{}\n  {}",
        paint(BOLD, heading),
        paint(TYPED, command_line(request))
    )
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
