//! Finding the words that name the task or the files, where the tagger missed them or took too
//! many.

use super::code;
use super::labels::Labels;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::roles::Role;
use crate::language::roles::classes::WordClass;

/// How many words a title has, such as "month end reconciliation".
const TITLE_WORDS: std::ops::RangeInclusive<usize> = 2..=5;

/// The most tokens that only lead from a start phrase to its steps: "should mean:".
const LONGEST_LINK: usize = 3;

impl Labels<'_> {
    /// Before the sentence that names the task, a sentence that is partly chatter is all chatter.
    pub fn leave_out_preamble(&mut self) {
        let starts_task = |token: &usize| {
            let is_verb = matches!(self.classes[*token], WordClass::Verb | WordClass::Gerund);
            is_verb && self.starts[*token] && self.roles[*token] == Role::Task
        };
        let Some(task) = (0..self.roles.len()).find(starts_task) else {
            return;
        };
        let preamble = 0..task;
        let is_one_sentence = self.classes[preamble.clone()]
            .iter()
            .position(|it| *it == WordClass::Stop)
            == task.checked_sub(1);
        let holds_content = self.classes[preamble.clone()].iter().any(|class| {
            class.is_technical() || matches!(class, WordClass::Number | WordClass::Negation)
        });
        let has_chatter = self.roles[preamble.clone()]
            .iter()
            .any(|role| role.is_chatter());
        if is_one_sentence && has_chatter && !holds_content && self.classes[0] != WordClass::Verb {
            self.set(preamble, Role::Aside);
        }
    }

    /// The complaint may be all that names the task: "it forgets how we do migrations".
    pub fn keep_named_task(&mut self) {
        let Some(first) = self.runs().into_iter().next() else {
            return;
        };
        let offset = self.reading.span(&first).start;
        if !self.roles[0].is_chatter() {
            return;
        }
        let Some(method) = Wording::Method.find(self.reading.typed(&first)).next() else {
            return;
        };
        let start = self.tokens_in(&(offset..offset + method.end)).end;
        let Some(task) = self.parts(start..first.end).into_iter().next() else {
            return;
        };
        let is_plain = !self.classes[task.clone()].iter().any(|it| it.is_chatty());
        if is_plain && task.len() > 2 && self.is_break(task.end - 1) {
            self.set(task, Role::Task);
        }
    }

    /// A title may run into the complaint: "every new background job I have to explain".
    pub fn keep_title(&mut self) {
        let Some(first) = self.runs().into_iter().next() else {
            return;
        };
        let is_lead_in = |class: &WordClass| class.is_function_word() || *class == WordClass::Again;
        let start = self
            .classes
            .iter()
            .take_while(|class| is_lead_in(class))
            .count();
        let is_in_title = |class: &&WordClass| {
            matches!(
                class,
                WordClass::Other
                    | WordClass::Plural
                    | WordClass::Verb
                    | WordClass::Gerund
                    | WordClass::Program
            )
        };
        let length = self.classes[start..].iter().take_while(is_in_title).count();
        let end = start + length;
        let links = self.classes[end..]
            .iter()
            .take_while(|class| matches!(class, WordClass::Comma | WordClass::Conjunction));
        let speaker = end + links.count();
        let is_before_complaint = matches!(
            self.classes.get(speaker),
            Some(WordClass::Me | WordClass::Claude)
        ) && self.roles[speaker].is_chatter()
            && !Wording::Particle.is(self.reading.word(speaker));
        let is_unnamed = self.roles[0].is_chatter()
            || matches!(self.roles[0], Role::Files | Role::Fact | Role::Convention);
        let has_steps = self.roles.contains(&Role::Step);
        if is_unnamed
            && has_steps
            && is_before_complaint
            && TITLE_WORDS.contains(&length)
            && end <= first.end
        {
            let comma = usize::from(self.classes[end] == WordClass::Comma);
            self.set(start..end + comma, Role::Task);
        }
    }

    /// A rule leaves out the words for its files, so they must not take in an order.
    pub fn end_files(&mut self) {
        for run in self.runs() {
            let starts_order = |token: &usize| {
                let object = self.classes.get(token + 1).copied();
                self.classes[*token] == WordClass::Verb
                    && !self.classes[token - 1].is_function_word()
                    && (object == Some(WordClass::Article)
                        || Wording::Dangling.is(self.reading.word(*token)))
            };
            let is_ordered =
                |token: &usize| starts_order(token) || self.classes[*token] == WordClass::Negation;
            if self.roles[run.start] == Role::Files
                && let Some(order) = (run.start + 1..run.end).find(is_ordered)
            {
                self.set(order..run.end, Role::Convention);
            }
        }
    }

    /// A start phrase ends with its quotation: `"ship it" should mean`.
    pub fn end_start_phrase(&mut self) {
        let enclosed = code::enclosed(self.reading.text);
        for run in self.runs() {
            let start = self.reading.span(&run).start;
            let quotation = enclosed.iter().find(|span| span.contains(&start));
            if self.roles[run.start] == Role::StartPhrase
                && let Some(quotation) = quotation
            {
                let rest = self.tokens_in(quotation).end.clamp(run.start + 1, run.end)..run.end;
                let is_link = rest.len() <= LONGEST_LINK
                    && !self.classes[rest.clone()]
                        .iter()
                        .any(|it| it.is_technical());
                let is_code = self.reading.tokens[rest.clone()]
                    .iter()
                    .any(|token| token.in_code);
                self.set(
                    rest,
                    if is_link && !is_code {
                        Role::Joiner
                    } else {
                        Role::Step
                    },
                );
            }
        }
    }

    /// A task ends at an equals sign, and without the verb that leads on: "deploying goes:".
    pub fn end_task(&mut self) {
        for run in self.runs() {
            if self.roles[run.start] != Role::Task {
                continue;
            }
            let after_sign = (run.start + 1..run.end)
                .find(|token| self.reading.gap_before(*token).trim() == "=");
            let last = run.clone().rfind(|token| !self.is_break(*token));
            if let Some(step) = after_sign {
                self.set(step..run.end, Role::Step);
            } else if let Some(last) = last
                && last > run.start + 1
                && Wording::Introducing.is(self.reading.word(last))
            {
                self.set(last..run.end, Role::Joiner);
            }
        }
    }
}
