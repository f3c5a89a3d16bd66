//! What a script loads before it can do anything: modules, and files that it sources or runs.

use super::Code;
use crate::format::Span;
use crate::program::Language;
use crate::program::lexer::{Kind, Token};
use crate::program::shell::{Command, When};

/// Signs that a shell word is the folder of the running script.
const OWN_FOLDER: &[&str] = &[
    "dirname \"$0\"",
    "dirname $0",
    "dirname \"${BASH_SOURCE",
    "dirname \"$BASH_SOURCE",
    "dirname -- \"${BASH_SOURCE",
    "${0%/*}",
    "${BASH_SOURCE%/*}",
];

/// One that is loaded whatever happens: at the top level, and with nothing to catch its failure.
#[derive(Debug)]
pub struct Import {
    /// As it is named, but that a sourced file in the script's own folder starts with `./`.
    pub name: String,
    pub span: Span,
    /// Whether it is an `import` statement, and not a call or a command.
    pub is_statement: bool,
}

pub fn imported(language: Language, tokens: &[Token]) -> Vec<Import> {
    let mut found = Vec::new();
    let mut first = None;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        if depth == 0 && token.indent.is_some() {
            first = Some(token);
        }
        if token.kind == Kind::Mark {
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
        }
        let Some(first) = first.filter(|it| it.indent == Some(0) && depth == 0) else {
            continue;
        };
        let is_declaration = ["const", "let", "var", "require"]
            .iter()
            .any(|it| first.is(it));
        let (name, is_statement) = match (language, &tokens[index..]) {
            (Language::Python, [keyword, name, ..])
                if keyword.indent.is_some() && (keyword.is("import") || keyword.is("from")) =>
            {
                (name, true)
            }
            (Language::JavaScript, [keyword, name, ..])
                if first.is("import")
                    && (keyword.is("import") || keyword.is("from"))
                    && name.kind == Kind::String =>
            {
                (name, true)
            }
            (Language::JavaScript, [call, open, name, close, ..])
                if is_declaration
                    && call.is("require")
                    && open.is("(")
                    && name.kind == Kind::String
                    && close.is(")") =>
            {
                (name, false)
            }
            _ => continue,
        };
        found.push(Import {
            name: name.text.to_owned(),
            span: name.span.clone(),
            is_statement,
        });
    }
    found
}

pub fn sourced(code: &Code) -> Vec<Import> {
    let mut found = Vec::new();
    let mut folders = Vec::new();
    let steps = &code.script.steps;
    for (index, step) in steps.iter().enumerate() {
        let [Command::Simple(simple)] = &step.pipeline[..] else {
            continue;
        };
        for assignment in &simple.assignments {
            if is_own_folder(&assignment.value.text()) {
                folders.push(format!("${}", assignment.name));
            }
        }
        let mut pair = steps[index..].iter().take(2);
        let words = match &simple.words[..] {
            [first, rest @ ..] if first.source == "exec" => rest,
            words => words,
        };
        if let [program, file, ..] = words
            && ([".", "source"].contains(&program.source.as_str())
                || Language::of_interpreter(&program.source).is_some())
            && pair.all(|step| step.when == When::Always)
            && simple.redirects.is_empty()
        {
            let text = file.text();
            let cut = text.rfind([')', '}']).map(|end| end + 1).or(text.find('/'));
            let (head, rest) = text.split_at(cut.unwrap_or(0));
            let is_own = is_own_folder(head) || folders.iter().any(|it| it == head);
            let name = if is_own {
                format!(".{rest}")
            } else {
                text.clone()
            };
            if is_own || text.starts_with("$CLAUDE_") {
                found.push(Import {
                    name,
                    span: code.span_of(&file.source),
                    is_statement: false,
                });
            }
        }
    }
    found
}

fn is_own_folder(text: &str) -> bool {
    OWN_FOLDER.iter().any(|mark| text.contains(mark))
        && text.ends_with([')', '}'])
        && text.matches("dirname").count() <= 1
        && !text.contains("..")
        && !text.contains(")/")
        && !text.contains(")\"/")
}
