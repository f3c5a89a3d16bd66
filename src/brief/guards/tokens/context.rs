//! What a token means in the company of the others.

use super::{Item, Token};
use crate::brief::guards::Project;
use crate::brief::guards::chunks::Pause;
use crate::brief::guards::object::{Object, concepts, is_name, is_program};
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Snippet, Verb, is_jargon};
use crate::language::phrases::{FileWord, Phrases};
use crate::language::words::is_sign;

/// What a token means beside its neighbours, if that is something else.
pub(super) fn by_neighbours(
    text: &str,
    tokens: &[Token],
    at: usize,
    project: &Project<'_>,
) -> Option<Item> {
    let token = &tokens[at];
    let typed = &text[token.span.clone()];
    let before = at.checked_sub(1).map(|it| &tokens[it]);
    let after = tokens.get(at + 1);
    let is_before = |markers: &[Marker]| after.is_some_and(|it| it.is_any(markers));
    let is_after = |markers: &[Marker]| before.is_some_and(|it| it.is_any(markers));
    let is_one_word = !typed.contains(|c: char| c == ' ' || is_sign(c));
    let is_branch =
        |at: usize| tokens.get(at).and_then(Token::object) == Some(&Object::Noun(Noun::Branch));
    let names_branch = is_branch(at + 1)
        || (is_before(&[Marker::And, Marker::Or])
            && is_branch(at + 3)
            && tokens[at + 2].verb().is_none()
            && !tokens[at + 2].is_any(&[Marker::Filler, Marker::New, Marker::Remote])
            && matches!(token.item, Item::Word(_)));
    let is_word = |it: &Token| matches!(&it.item, Item::Word(word) if word.is_ascii());
    let lead = tokens[..at].iter().rfind(|it| !it.is(Marker::Filler));
    // "No sensitive data" and "user data" name no folder.
    let stands_apart = !lead.is_some_and(|it| is_word(it) || it.is(Marker::Not))
        && (lead.is_none() || !after.is_some_and(is_word));
    let object = match &token.item {
        Item::Marker(Marker::Negation) => {
            let is_report = if typed.starts_with(is_sign) {
                after.and_then(Token::verb).is_none()
            } else {
                let mut judged = tokens[at + 1..].iter().filter(|it| !it.is(Marker::Filler));
                is_after(&[Marker::Copula])
                    && !judged
                        .next()
                        .is_some_and(|it| it.is_any(&[Marker::To, Marker::Allow]))
            };
            return Some(Item::Marker(if is_report {
                Marker::Report
            } else {
                Marker::Not
            }));
        }
        Item::Marker(Marker::Any) => {
            let is_alone = after.is_none_or(|it| {
                matches!(it.item, Item::Pause(_))
                    || it.is_any(&[Marker::In, Marker::Or, Marker::And])
                    || text[it.span.clone()].starts_with(is_sign)
            });
            if !is_alone {
                return Some(Item::Marker(Marker::Filler));
            }
            Object::Snippet(Snippet::AnyType, typed.to_owned())
        }
        Item::Object(Object::Noun(Noun::Root | Noun::Project | Noun::Home)) => return None,
        Item::Word(_) | Item::Object(Object::Noun(_) | Object::Name(_) | Object::Type(_))
            if is_one_word
                && is_before(&[Marker::FolderWord])
                && !FileWord::NoFolderName.matches(typed) =>
        {
            Object::Path(project.locate(&format!("{typed}/")))
        }
        Item::Verb(_) | Item::Marker(Marker::To | Marker::Existing)
            if is_before(&[Marker::FolderWord]) && project.is_folder(typed) =>
        {
            Object::Path(format!("{typed}/"))
        }
        Item::Word(_) | Item::Object(Object::Noun(_) | Object::Name(_) | Object::Path(_))
            if is_one_word && names_branch =>
        {
            let is_family = typed.ends_with('/');
            Object::Branch(format!("{typed}{}", if is_family { "*" } else { "" }))
        }
        Item::Marker(Marker::Over)
            if tokens[..at]
                .iter()
                .any(|it| it.is(Marker::Instead) || it.verb() == Some(Verb::Use)) =>
        {
            return Some(Item::Marker(Marker::InsteadOf));
        }
        Item::Object(Object::Command(command))
            if command == "git add" || command == "git commit" =>
        {
            let is_file = |it: &Token| {
                matches!(
                    it.object(),
                    Some(
                        Object::Path(_)
                            | Object::Type(_)
                            | Object::Noun(
                                Noun::Secrets | Noun::EnvFiles | Noun::Locks | Noun::Generated
                            )
                    )
                )
            };
            let next = tokens[at + 1..].iter().find(|it| !it.is(Marker::Filler));
            let is_last = next.is_none_or(|it| {
                matches!(it.item, Item::Pause(_)) || it.object() == Some(&Object::Pronoun)
            });
            let has_file = next.is_some_and(is_file)
                || (is_last && command == "git add" && tokens[..at].iter().any(is_file));
            return has_file.then_some(Item::Verb(Verb::Stage));
        }
        Item::Word(word) if project.is_file(word) => Object::Path(word.clone()),
        Item::Word(word)
            if after.and_then(Token::object) == Some(&Object::Noun(Noun::Files))
                && is_extension(word, project) =>
        {
            Object::Path(format!("*.{word}"))
        }
        Item::Word(word) if stands_apart && project.is_folder(word) => {
            Object::Path(project.locate(word))
        }
        Item::Object(Object::Name(name)) if project.is_folder(name) => {
            Object::Path(project.locate(name))
        }
        Item::Verb(Verb::Print)
            if before.and_then(Token::verb).is_some() || is_before(&[Marker::CodeWord]) =>
        {
            Object::Snippet(Snippet::DebugPrint, typed.to_owned())
        }
        Item::Marker(Marker::Over) => return Some(Item::Marker(Marker::Filler)),
        _ => return None,
    };
    Some(Item::Object(object))
}

fn is_extension(word: &str, project: &Project<'_>) -> bool {
    let is_known = concepts(&format!(".{word}")).has(Concept::Extension)
        && !FileWord::NoExtension.matches(word);
    is_name(word)
        && (is_known
            || (is_jargon(word)
                && !project
                    .survey
                    .files_matching(&format!("*.{word}"))
                    .is_empty()))
}

/// An unknown word that stands alone as an item is of the same kind as the text's other objects.
pub(super) fn by_company(text: &str, tokens: &[Token], at: usize) -> Option<Object> {
    let word = &text[tokens[at].span.clone()];
    let before = at.checked_sub(1).map(|it| &tokens[it]);
    let after = tokens.get(at + 1);
    let is_joint =
        |it: &Token| it.is_any(&[Marker::And, Marker::Or]) || it.item == Item::Pause(Pause::Comma);
    let is_code = |it: &Token| matches!(it.object(), Some(Object::Code(_) | Object::Snippet(..)));
    let is_beside_code = (before.is_some_and(is_joint) && at > 1 && is_code(&tokens[at - 2]))
        || (after.is_some_and(is_joint) && tokens.get(at + 2).is_some_and(is_code));
    if tokens[at].is(Marker::Copula)
        && is_beside_code
        && after.is_some_and(|it| it.is(Marker::Copula))
    {
        return Some(Object::Code(format!("{word}(")));
    }
    let is_alone = after.is_none_or(|it| {
        matches!(it.item, Item::Pause(_) | Item::Marker(_))
            || text[it.span.clone()].starts_with(is_sign)
    });
    let is_used = before.is_none_or(|it| {
        is_joint(it)
            || matches!(it.item, Item::Pause(_) | Item::Verb(Verb::Use | Verb::Run))
            || it.is_any(&[Marker::Not, Marker::InsteadOf, Marker::Fault, Marker::Via])
    });
    let is_unknown = matches!(tokens[at].item, Item::Word(_))
        && is_name(word)
        && !concepts(word).has_any(&[Concept::Technology, Concept::Service, Concept::Folder]);
    if !is_unknown || !is_alone || !is_used || !(is_jargon(word) || is_program(word)) {
        return None;
    }
    let has_command = tokens
        .iter()
        .any(|it| matches!(it.object(), Some(Object::Command(_))));
    if is_beside_code {
        Some(Object::Code(word.to_owned()))
    } else if has_command || is_program(word) || before.and_then(Token::verb) == Some(Verb::Run) {
        let follows_order = before.is_some_and(|it| !matches!(it.item, Item::Pause(_)));
        (follows_order || is_program(word)).then(|| Object::Command(word.to_owned()))
    } else {
        let is_in_code = tokens.iter().any(|it| {
            is_code(it)
                || matches!(
                    it.object(),
                    Some(Object::Type(_) | Object::Noun(Noun::Code | Noun::Tests))
                )
        });
        (is_in_code && before.is_some_and(|it| it.verb() == Some(Verb::Use)))
            .then(|| Object::Code(word.to_owned()))
    }
}
