//! The first law: each instruction arrives, with its commands, paths, numbers and negation.

use rustc_hash::FxHashSet;

use super::{Fault, holds, plain};
use crate::brief::Brief;
use crate::brief::outline::{Clause, Clauses};
use crate::claude::facts::Kind;
use crate::language::roles::Role;
use crate::language::writing::without_closing_marks;
use crate::language::{clauses, negation, words};

/// A reworded instruction keeps at least one in this many of its terms.
const TERM_SHARE: usize = 3;

type Terms = FxHashSet<String>;

/// A sentence of the brief.
struct Sentence {
    text: String,
    terms: Terms,
}

/// All of a brief that reaches the file or is quoted to the person. `left_out` is no part of it.
struct Carried<'a> {
    brief: &'a Brief,
    sentences: Vec<Sentence>,
    /// The sentences, and the examples that arguments stand for.
    text: String,
    terms: Terms,
}

pub fn faults(brief: &Brief, clauses: &Clauses) -> Vec<Fault> {
    let carried = Carried::of(brief);
    let mut faults = Vec::new();
    for clause in &clauses.list {
        let typed = plain(without_closing_marks(&clauses.text[clause.span.clone()]));
        let is_quoted = |quoted: &String| plain(quoted).contains(&typed);
        if clause.role.is_left_out() || brief.not_understood.iter().any(is_quoted) {
            continue;
        }
        if !carried.has_instruction(clause.role, &typed) {
            let is_excused = brief.left_out.iter().any(is_quoted);
            faults.push(if is_excused {
                Fault::Excused(typed)
            } else {
                Fault::DroppedClause(typed)
            });
            continue;
        }
        faults.extend(carried.literal_faults(clauses, clause, &typed));
        if carried.loses_negation(clause.role, &typed) {
            faults.push(Fault::DroppedNegation(typed));
        }
    }
    faults
}

impl<'a> Carried<'a> {
    fn of(brief: &'a Brief) -> Self {
        let mut sentences = Vec::new();
        let mut text = String::new();
        for line in brief.written_lines() {
            let filled = plain(&brief.with_examples(line));
            for span in clauses::sentences(&filled) {
                let text = filled[span].to_owned();
                let terms = words::terms(&text).into_iter().collect();
                sentences.push(Sentence { text, terms });
            }
            text += &format!("{} {filled} ", plain(line));
        }
        for argument in &brief.arguments {
            let example = argument.example.as_deref().unwrap_or_default();
            text += &format!("<{}> {example} ", argument.name);
        }
        text += &brief.start_phrases.join(" ");
        Self {
            brief,
            terms: sentences.iter().flat_map(|it| it.terms.clone()).collect(),
            sentences,
            text,
        }
    }

    fn has_instruction(&self, role: Role, typed: &str) -> bool {
        let terms = words::terms(typed);
        let kept = terms.iter().filter(|term| self.terms.contains(*term));
        // One or two words are too few to tell a loss from a mended spelling.
        let is_telling = terms.len() >= TERM_SHARE || self.is_listed_as_left_out(typed);
        !role.instructs() || !is_telling || kept.count() * TERM_SHARE >= terms.len()
    }

    fn is_listed_as_left_out(&self, typed: &str) -> bool {
        let mut listed = self.brief.left_out.iter();
        listed.any(|it| plain(it).contains(typed))
    }

    fn literal_faults(&self, clauses: &Clauses, clause: &Clause, typed: &str) -> Vec<Fault> {
        // A rule's globs and a skill's arguments say these in their own way.
        let is_scope = matches!(clause.role, Role::Files | Role::Task | Role::Occasion);
        let is_replaced = match self.brief.kind {
            Kind::Rule => is_scope && !self.brief.paths.is_empty(),
            Kind::Skill => clause.role == Role::Given && !self.brief.arguments.is_empty(),
            _ => false,
        };
        let mut faults = Vec::new();
        let code = clauses.code.iter();
        for span in code.filter(|it| it.start < clause.span.end && clause.span.start < it.end) {
            let code = plain(&clauses.text[span.clone()]);
            if holds(&self.text, &code) {
                if self.forbids_an_order(clauses, clause, &code) {
                    faults.push(Fault::InventedNegation(code));
                }
            } else if !is_replaced || (is_scope && !self.is_in_globs(&code)) {
                faults.push(Fault::DroppedCode(code));
            }
        }
        if let Some(word) = cut_word(clauses, clause)
            && !is_replaced
            && !self.text.contains(word)
        {
            faults.push(Fault::DroppedCode(word.to_owned()));
        }
        if faults.is_empty() && !is_replaced {
            let carried: FxHashSet<_> = numbers(&self.text).collect();
            let lost = numbers(typed).filter(|number| !carried.contains(number));
            faults.extend(lost.map(|number| Fault::DroppedNumber(number.to_owned())));
        }
        faults
    }

    fn is_in_globs(&self, path: &str) -> bool {
        let globs = self.brief.paths.join(" ");
        words::words(path).all(|word| globs.contains(word.text))
    }

    /// Whether a step's command stands only in bans, though nothing near it was negated.
    fn forbids_an_order(&self, clauses: &Clauses, clause: &Clause, code: &str) -> bool {
        let mut holders = self.sentences.iter().filter(|it| holds(&it.text, code));
        let is_ban = |it: &Sentence| negation::starts_with_negation(&it.text);
        let last = clauses
            .text
            .floor_char_boundary(clause.span.end.saturating_sub(1));
        clause.role == Role::Step
            && holders.next().is_some_and(is_ban)
            && holders.all(is_ban)
            && !negation::is_negated(&clauses.text, last)
            && !negation::has_negation(&clauses.text[clause.span.clone()])
    }

    /// Whether the sentences that are most like a negated clause all lack a negation.
    fn loses_negation(&self, role: Role, typed: &str) -> bool {
        let may_go = matches!(role, Role::Reason | Role::StartPhrase | Role::Given);
        if may_go || !negation::has_negation(typed) {
            return false;
        }
        let terms = words::terms(typed);
        let shared = |it: &Sentence| terms.iter().filter(|term| it.terms.contains(*term)).count();
        let most = self.sentences.iter().map(shared).max().unwrap_or_default();
        let mut closest = self.sentences.iter().filter(|it| shared(it) == most);
        let is_missing = most == 0 && !terms.is_empty();
        is_missing || !closest.any(|it| negation::has_negation(&it.text))
    }
}

/// The name from code that the clause starts or ends in the middle of, such as `a::b()`.
fn cut_word<'a>(clauses: &'a Clauses, clause: &Clause) -> Option<&'a str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_:".contains(c);
    [clause.span.start, clause.span.end]
        .into_iter()
        .find_map(|cut| {
            let (before, after) = clauses.text.split_at(cut);
            let start = before.trim_end_matches(is_in_name).len();
            let end = clauses.text.len() - after.trim_start_matches(is_in_name).len();
            let word = clauses.text[start..end].trim_matches(':');
            (start < cut && cut < end && word.contains("::")).then_some(word)
        })
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    runs.map(|run| run.trim_matches('.'))
        .filter(|run| !run.is_empty())
}
