//! Where a command starts and ends in running text.

use super::{Item, Reader, Token};
use crate::brief::guards::chunks::{Pause, Shape};
use crate::brief::guards::object::{Object, concepts, is_name, is_program, is_subcommand};
use crate::brief::guards::runs::without_flags;
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Verb, is_jargon};
use crate::language::words::is_sign;
use crate::program::options::listed;

impl Reader<'_> {
    /// The `terraform destroy` of "terraform apply or destroy".
    pub(super) fn sibling_command(&self) -> Option<String> {
        let word = self.typed(self.next);
        let is_joint = |token: &&Token| {
            token.is_any(&[Marker::And, Marker::Or]) || token.item == Item::Pause(Pause::Comma)
        };
        let joint = self.tokens.last().filter(|it| {
            is_joint(it) || it.is_any(&[Marker::But, Marker::Not, Marker::Negation])
        })?;
        let is_verdict = |it: &&Token| {
            it.is_any(&[
                Marker::But,
                Marker::Not,
                Marker::Negation,
                Marker::Copula,
                Marker::Allow,
            ])
        };
        let earlier = self
            .tokens
            .iter()
            .rfind(|it| !is_joint(it) && !is_verdict(it))?;
        let Object::Command(command) = earlier.object()? else {
            return None;
        };
        let (start, _) = without_flags(command).rsplit_once(' ')?;
        let after = self.phrase(self.next + 1).map(|(_, item)| item);
        let goes_on = matches!(after, Some(Item::Marker(Marker::Or | Marker::Copula)))
            || matches!(
                self.shape(self.next + 1),
                Some(Shape::Pause(Pause::Comma | Pause::Item))
            );
        let is_item = goes_on
            || (!matches!(joint.item, Item::Pause(_))
                && self.ends_clause(self.next + 1)
                && !self.typed(self.next + 1).starts_with('-')
                && self.shape(self.next + 1) != Some(Shape::Symbols)
                && after != Some(Item::Marker(Marker::Filler)));
        let is_own_deed = matches!(
            self.phrase(self.next),
            Some((
                _,
                Item::Verb(Verb::Commit | Verb::Push | Verb::Deploy | Verb::Publish)
            ))
        );
        let is_sibling = (is_subcommand(word) || self.project.has_task(word))
            && !is_program(word)
            && !is_own_deed;
        (is_item && is_sibling).then(|| format!("{start} {word}"))
    }

    /// `meaning` is what the word means if it is no program.
    pub(super) fn starts_command(&self, meaning: Option<&Item>) -> bool {
        let typed = self.typed(self.next).to_lowercase();
        let following = self.typed(self.next + 1);
        let concepts = concepts(&typed);
        let after = self.phrase(self.next + 1).map(|(_, item)| item);
        let names_files = matches!(
            after,
            Some(Item::Object(Object::Noun(
                Noun::Files | Noun::Code | Noun::Scripts | Noun::Tests
            ))) | Some(Item::Marker(Marker::FolderWord | Marker::Within))
        );
        if following.starts_with('-') && self.shape(self.next + 1) == Some(Shape::Symbols) {
            return is_program(&typed) || (meaning.is_none() && is_name(&typed));
        }
        if concepts.has(Concept::Program) {
            return !matches!(meaning, Some(Item::Object(_))) || !names_files && self.follows_use();
        }
        let has_subcommand = is_subcommand(following) || self.project.has_task(following);
        if !concepts.has(Concept::WordProgram) {
            let is_verb = matches!(after, Some(Item::Object(_)));
            let has_subcommand = has_subcommand
                || (matches!(after, Some(Item::Verb(_)))
                    && is_jargon(&typed)
                    && self.ends_clause(self.next + 2));
            return meaning.is_none()
                && is_name(&typed)
                && self.follows_use()
                && has_subcommand
                && !is_verb;
        }
        let is_script = self.shape(self.next + 1) == Some(Shape::Symbols) && meaning.is_none();
        match meaning {
            Some(Item::Object(Object::Snippet(..))) => false,
            _ if names_files => false,
            _ if concepts.has(Concept::Multitool) && has_subcommand => {
                !matches!(meaning, Some(Item::Marker(Marker::Instead))) || self.follows_use()
            }
            Some(Item::Marker(_)) => after == Some(Item::Marker(Marker::CommandWord)),
            None => {
                is_script || self.follows_use() || self.follows(&[Marker::Not, Marker::Negation])
            }
            Some(Item::Object(_)) => self.follows_use() || following.contains('.'),
            Some(_) => self.follows_use(),
        }
    }

    pub(super) fn previous(&self) -> impl Iterator<Item = &Token> {
        let is_slight =
            |token: &&Token| token.is_any(&[Marker::Whole, Marker::Directly, Marker::Global]);
        self.tokens
            .iter()
            .rev()
            .filter(move |token| !is_slight(token))
    }

    pub(super) fn follows(&self, markers: &[Marker]) -> bool {
        self.previous()
            .next()
            .is_some_and(|token| token.is_any(markers))
    }

    /// Whether the next chunk is what is run or used, or goes on with a list of commands.
    pub(super) fn follows_use(&self) -> bool {
        let is_joint = |token: &&Token| {
            token.is_any(&[Marker::And, Marker::Or]) || token.item == Item::Pause(Pause::Comma)
        };
        let Some(last) = self.previous().next() else {
            return false;
        };
        if is_joint(&last) {
            let listed = self.previous().find(|token| !is_joint(token));
            let is_order = self
                .phrase(self.next)
                .is_some_and(|(_, it)| matches!(it, Item::Verb(_)))
                && self.phrase(self.next + 1).is_some_and(|(_, it)| {
                    !matches!(
                        it,
                        Item::Marker(Marker::Or | Marker::And | Marker::To | Marker::For)
                    )
                });
            return !is_order && matches!(listed.and_then(Token::object), Some(Object::Command(_)));
        }
        matches!(last.verb(), Some(Verb::Run | Verb::Use))
            || last.is_any(&[Marker::InsteadOf, Marker::Via, Marker::With])
            || (last.is(Marker::Instead) && self.text[last.span.clone()].starts_with(is_sign))
            || self
                .tokens
                .last()
                .is_some_and(|token| token.is(Marker::Whole))
    }

    /// Whether a word can be the value of the flag before it.
    pub(super) fn is_value(&self, index: usize) -> bool {
        let flag = self.typed(index - 1);
        let is_long = flag.starts_with("--") && !flag.starts_with("--no-") && !flag.contains('=');
        let takes_one = (is_long && !listed(SWITCHES, flag)) || listed(VALUED_LETTERS, flag);
        takes_one
            && self.shape(index) == Some(Shape::Word)
            && matches!(
                self.phrase(index),
                None | Some((
                    _,
                    Item::Object(Object::Branch(_) | Object::Noun(Noun::Production))
                ))
            )
            && !is_program(self.typed(index))
    }

    /// The program at the next chunk, with the arguments that follow it.
    pub(super) fn command(&self) -> (usize, Item) {
        let first = self.typed(self.next);
        let program = if first.contains('/') {
            first.to_owned()
        } else {
            first.to_lowercase()
        };
        let concepts = concepts(&program);
        let has_subcommands = concepts.has(Concept::Multitool) || !is_program(&program);
        let mut words = vec![program.as_str()];
        let mut last = self.next;
        loop {
            let word = self.typed(last + 1);
            let before = words[words.len() - 1];
            let meaning = self.phrase(last + 1);
            let is_phrase = meaning
                .as_ref()
                .is_some_and(|(end, _)| *end > self.chunks[last + 1].span.end);
            let is_grammar = matches!(meaning, Some((_, Item::Marker(_))));
            let is_argument = match self.shape(last + 1) {
                Some(Shape::Symbols) => !matches!(word, "e.g" | "i.e" | "w/o"),
                Some(Shape::Word) if word.contains(char::is_uppercase) => {
                    word == "HEAD" || before == "-X"
                }
                Some(Shape::Word) => {
                    let is_task = words.len() <= 2 && self.project.has_task(word);
                    word.starts_with(|c: char| c.is_ascii_digit())
                        || matches!(before, "|" | "&&")
                        || (listed(RUNNERS, before) && !is_grammar && (!is_phrase || is_task))
                        || (before.starts_with('-')
                            && (self.is_value(last + 1) || is_program(word)))
                        || (before == "origin" && !is_grammar)
                        || (words.len() == 2
                            && listed(GROUPS, before)
                            && !is_grammar
                            && !is_phrase
                            && self.ends_clause(last + 2))
                        || (words.len() == 1 && !is_program(&program) && !is_grammar && !is_phrase)
                        || (has_subcommands && is_task && !is_grammar)
                        || ((has_subcommands || words.len() > 1)
                            && is_subcommand(word)
                            && !is_phrase)
                        || (has_subcommands
                            && words.len() == 1
                            && meaning.is_none()
                            && self.ends_clause(last + 2))
                }
                _ => false,
            };
            if !is_argument {
                let command = Object::Command(words.join(" "));
                return (self.chunks[last].span.end, Item::Object(command));
            }
            words.push(word);
            last += 1;
        }
    }

    pub(super) fn ends_clause(&self, index: usize) -> bool {
        !matches!(self.shape(index), Some(Shape::Word))
            || matches!(self.phrase(index), Some((_, Item::Marker(_))))
    }
}

/// After these, any word may be the name of what is run.
const RUNNERS: &str = "run exec npx pnpx bunx uvx dlx sudo artisan manage.py rake -m";

/// The flags that take no value, though a word follows.
const SWITCHES: &str = "--force --hard --soft --all --amend --rebase --global --yes \
    --fix --write --watch --squash --delete --tags --recursive --mirror --force-with-lease \
    --auto-approve --legacy-peer-deps --break-system-packages --prod --volumes --admin";

const VALUED_LETTERS: &str = "-n -p -X -o -e -t -c -b -B -k -m";

/// Subcommands that take one of their own.
const GROUPS: &str = "auth get delete describe pr issue repo release secret secrets s3 \
    iam ec2 db config compose system volume image container migrate state stash worktree \
    submodule workflow";
