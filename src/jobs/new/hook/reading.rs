//! What an everyday hook runs and is about: from flags, else from the text, else from the project.

use super::HookError;
use super::fitting::{self, Fitting};
use super::gate::{Proposal, Source};
use super::orders::{self, What};
use super::work::Work;
use crate::brief::{Mood, Slots};
use crate::format::{secrets, terminal};
use crate::jobs::blueprints::{Everyday, HookSection, Input};
use crate::jobs::new::Request;
use crate::jobs::new::fields::COMMAND;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{Chore, Fact, LeadIn, Signal};
use crate::survey::{self, Survey};

pub(super) struct Reading<'a> {
    pub request: &'a Request,
    pub slots: &'a Slots,
    pub action: Everyday,
    pub section: &'a HookSection,
}

impl Reading<'_> {
    /// What the flags give for one input.
    pub fn typed(&self, input: Input) -> Vec<String> {
        let options = &self.request.options.hook;
        let command = self.request.fields.text(COMMAND).map(str::to_owned);
        match input {
            Input::Run => options.run.iter().cloned().chain(command).collect(),
            Input::Command => Vec::from_iter(command),
            Input::Before => options.before.clone(),
            Input::Paths => super::split_paths(&options.paths),
            Input::File => options.files.clone(),
            Input::Say => options.say.clone(),
            // It is a field of the handler too, and is handed on from there.
            Input::Timeout => Vec::new(),
        }
    }

    /// What the flags, or else the text, give for one input.
    pub fn given(&self, input: Input) -> Vec<String> {
        let typed = self.typed(input);
        if !typed.is_empty() {
            return typed;
        }
        if self.action != Everyday::Context {
            return self.mentioned(input);
        }
        let inputs = [Input::Run, Input::File, Input::Say];
        if inputs
            .into_iter()
            .any(|input| !self.typed(input).is_empty())
        {
            return Vec::new();
        }
        self.context(input)
    }

    fn mentioned(&self, input: Input) -> Vec<String> {
        let slots = self.slots;
        let is_apart = |path: &&String| {
            let path = path.trim_start_matches("**/");
            !slots.commands.iter().any(|command| command.contains(path))
        };
        match input {
            Input::Run => Work::commands(slots).open(),
            Input::Before => slots.gated_command.iter().cloned().collect(),
            Input::Paths => slots.globs.iter().filter(is_apart).cloned().collect(),
            Input::File => self
                .files()
                .open()
                .iter()
                .filter(is_apart)
                .cloned()
                .collect(),
            Input::Say | Input::Command | Input::Timeout => Vec::new(),
        }
    }

    /// A text with a reminder asks for nothing else. One that names nothing to show is itself what
    /// to say.
    fn context(&self, input: Input) -> Vec<String> {
        let text = self.request.said();
        let mut run = self.mentioned(Input::Run);
        if run.is_empty() {
            let facts = self.facts().open().into_iter();
            run.extend(facts.map(|fact| command_showing(fact).to_owned()));
        }
        let files = self.mentioned(Input::File);
        let say = match reminder(text, &self.slots.commands) {
            None if run.is_empty() && files.is_empty() && !text.is_empty() => Some(text),
            reminder => reminder,
        };
        match (input, say) {
            (Input::Say, Some(say)) => vec![say.to_owned()],
            (Input::Run, None) => run,
            (Input::File, None) => files,
            _ => Vec::new(),
        }
    }

    fn files(&self) -> Work<String> {
        Work::files(self.request.said(), self.slots)
    }

    /// The facts that the text wants shown, if the hook shows anything.
    fn facts(&self) -> Work<Fact> {
        let shows = self.action == Everyday::Context;
        Work::in_words(if shows { self.request.said() } else { "" }, self.slots)
    }

    /// The work that the text names without its command, if the hook needs one.
    pub fn chores(&self) -> Work<Chore> {
        let needs_one = self.section.needs.contains_key(&Input::Run);
        Work::in_words(if needs_one { self.request.said() } else { "" }, self.slots)
    }

    /// Whether the text turns down some work, and leaves the hook nothing else to do.
    pub fn turns_all_down(&self) -> bool {
        let turns_some_down = !Work::commands(self.slots).turned_down().is_empty()
            || !self.chores().turned_down().is_empty()
            || !self.facts().turned_down().is_empty()
            || (self.section.has(Input::File) && !self.files().turned_down().is_empty());
        let has_other_work = match self.action {
            Everyday::Context => {
                reminder(self.request.said(), &self.slots.commands).is_some()
                    || !self.given(Input::File).is_empty()
                    || !self.typed(Input::Say).is_empty()
            }
            _ => !self.section.needs.contains_key(&Input::Run) || !self.chores().open().is_empty(),
        };
        turns_some_down && !has_other_work && self.given(Input::Run).is_empty()
    }

    fn source(&self) -> Source {
        if !self.typed(Input::Run).is_empty() {
            return Source::Flag;
        }
        let commands = Work::commands(self.slots);
        let is_ordered = if commands.open().is_empty() {
            self.chores().is_ordered() && self.facts().is_ordered()
        } else {
            commands.is_ordered()
        };
        Source::Text {
            is_ordered: is_ordered && !self.slots.is_declined,
        }
    }

    /// The command lines that the hook would run.
    pub fn proposal(&self, survey: &Survey<'_>) -> Result<Proposal, HookError> {
        let mut lines = self.given(Input::Run);
        let globs = self.given(Input::Paths);
        let is_on_edit = self.action == Everyday::OnEdit;
        let fitting = Fitting {
            survey,
            is_for_file: is_on_edit && self.request.options.hook.whole_project != Some(true),
            globs: &globs,
        };
        let source = self.source();
        if self.section.needs.contains_key(&Input::Run) && !matches!(source, Source::Flag) {
            return self.listed_work(&fitting);
        }
        if fitting.is_for_file {
            for line in &mut lines {
                *line = survey::chain(&fitting.line(line, ""));
            }
        }
        if lines.len() > 1 && self.action != Everyday::Context {
            lines = vec![lines.join(" && ")];
        }
        Ok(Proposal::new(lines, source))
    }

    /// All the work that the text lists, or none of it.
    fn listed_work(&self, fitting: &Fitting<'_>) -> Result<Proposal, HookError> {
        let orders = orders::read(self.request.said(), self.slots, fitting.survey);
        let commands = match fitting.commands(&orders) {
            Ok(commands) => commands,
            // With no other work, the question for the command says what is missing.
            Err(_) if orders.len() == 1 => Vec::new(),
            Err(item) => {
                let item = terminal::excerpt(&secrets::mask(item), 80);
                return Err(HookError::NotUnderstood { item });
            }
        };
        let is_ordered = orders.iter().all(|order| match order.what {
            What::Chore(chore) if fitting::is_done_by_command(chore, order, &orders) => true,
            What::Chore(chore) => orders
                .iter()
                .any(|it| it.what == What::Chore(chore) && it.mood == Mood::Ordered),
            _ => order.mood == Mood::Ordered,
        });
        let lines = if fitting.is_for_file || commands.is_empty() {
            fitting::lines_by_files(&commands)
        } else {
            vec![survey::chain(&commands)]
        };
        let is_ordered = is_ordered && !self.slots.is_declined;
        Ok(Proposal::new(lines, Source::Text { is_ordered }))
    }

    /// The values of one input, ready to be written. `run` is what has passed the gate.
    pub fn values(&self, input: Input, run: &[String]) -> Vec<String> {
        let mut given = self.given(input);
        if input == Input::Paths
            && self.typed(input).is_empty()
            && let [line] = run
        {
            given = fitting::narrowed(given, line);
        }
        // With its dot, `./src` would never match.
        let anchored = |path: String| match path.strip_prefix("./") {
            Some(rest) => format!("/{rest}"),
            None => path,
        };
        match input {
            Input::Run => run.to_vec(),
            Input::Paths if given.is_empty() => {
                let globs = run.iter().flat_map(|line| fitting::understood_by(line));
                globs.collect()
            }
            Input::Paths => given.into_iter().map(anchored).collect(),
            _ => given,
        }
    }
}

/// What the text wants Claude told: what it quotes, or else what follows its word for reminding.
fn reminder<'a>(text: &'a str, commands: &[String]) -> Option<&'a str> {
    let between = |(open, close)| Some(text.split_once(open)?.1.rsplit_once(close)?.0);
    let quoted = [('"', '"'), ('“', '”'), ('「', '」')]
        .into_iter()
        .find_map(between);
    let signal = Signal::Reminder.find(text).next();
    let mut said = match (quoted, signal) {
        (Some(quoted), None) if commands.iter().any(|command| command == quoted) => return None,
        (Some(quoted), _) => quoted,
        (None, signal) => &text[signal?.end..],
    };
    if let Some((_, rest)) = said.split_once([':', '：'])
        && !rest.starts_with('/')
    {
        said = rest;
    }
    let said = LeadIn::Link.after(said).unwrap_or(said).trim();
    (!said.is_empty()).then_some(said)
}

fn command_showing(fact: Fact) -> &'static str {
    match fact {
        Fact::Branch => "git branch --show-current",
        Fact::RecentCommits => "git log --oneline -10",
        Fact::Date => "date",
    }
}
