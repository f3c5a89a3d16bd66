//! What an everyday hook runs and is about: from flags, else from the text, else from the project.

use super::commands;
use crate::brief::Slots;
use crate::claude::project::Setup;
use crate::format::frontmatter;
use crate::jobs::blueprints::Blueprint;
use crate::jobs::new::{Choice, Request};
use crate::runtime::hook::FILE_PLACEHOLDER;

/// Facts that people want Claude told, and the commands that print them.
const FACTS: &[(&[&str], &str)] = &[
    (&["branch", "分支"], "git branch --show-current"),
    (
        &["recent commits", "last commits", "latest commits"],
        "git log --oneline -10",
    ),
    (
        &[
            "the date",
            "s date",
            "current date",
            "current time",
            "the time",
            "日期",
        ],
        "date",
    ),
];

/// After one of these comes something to say. A command in it is only mentioned, and must not be run.
#[rustfmt::skip]
const REMINDERS: &[&str] = &[
    "remind claude", "remind yourself", "remind it", "remind", "tell claude that", "tell claude to", "tell it that", "提醒",
];

pub(super) struct Reading<'a> {
    request: &'a Request,
    slots: &'a Slots,
    action: &'a str,
    /// The request's text in ASCII lower case, which keeps its offsets.
    lower: String,
    /// The work that the text names without its command, if the hook needs one.
    pub chores: Vec<&'static str>,
}

impl<'a> Reading<'a> {
    pub fn of(request: &'a Request, slots: &'a Slots, blueprint: &'a Blueprint) -> Self {
        let (section, lower) = (
            &blueprint.manifest.hook,
            request
                .text
                .as_deref()
                .unwrap_or_default()
                .to_ascii_lowercase(),
        );
        let work = slots
            .gated_command
            .as_ref()
            .map_or_else(|| lower.clone(), |gated| lower.replace(gated, ""));
        let chores = if section.needs.contains_key("run") {
            commands::chores(&work)
        } else {
            Vec::new()
        };
        Self {
            request,
            slots,
            action: section.action.as_deref().unwrap_or_default(),
            lower,
            chores,
        }
    }

    /// What the flags, or else the text, give for one flag of the action.
    pub fn given(&self, key: &str) -> Vec<String> {
        let answers = &self.request.answers;
        let typed = match key {
            "run" => [answers.all("run"), answers.all("command")].concat(),
            "paths" => answers
                .all(key)
                .iter()
                .flat_map(|list| frontmatter::split_list(list, |c| c == ','))
                .collect(),
            _ => answers.all(key).to_vec(),
        };
        match self.action {
            _ if !typed.is_empty() => typed,
            "context"
                if ["run", "command", "file", "say"]
                    .iter()
                    .any(|flag| answers.has(flag)) =>
            {
                Vec::new()
            }
            "context" => self.context(key),
            _ => self.mentioned(key),
        }
    }

    fn mentioned(&self, key: &str) -> Vec<String> {
        let Slots {
            commands,
            gated_command,
            globs,
            paths,
            ..
        } = self.slots;
        let is_apart = |path: &&String| {
            !commands
                .iter()
                .any(|command| command.contains(path.trim_start_matches("**/")))
        };
        match key {
            "run" => commands.clone(),
            "before" => gated_command.iter().cloned().collect(),
            "paths" => globs.iter().filter(is_apart).cloned().collect(),
            "file" => paths.iter().filter(is_apart).cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// A reminder is all that such a text asks for. One that names nothing to show is itself what to say.
    fn context(&self, key: &str) -> Vec<String> {
        let (mut run, file) = (self.mentioned("run"), self.mentioned("file"));
        if run.is_empty() {
            let named = FACTS
                .iter()
                .filter(|(words, _)| words.iter().any(|word| self.lower.contains(word)));
            run.extend(named.map(|(_, command)| (*command).to_owned()));
        }
        let say = self.reminder().or_else(|| {
            self.request
                .text
                .clone()
                .filter(|_| run.is_empty() && file.is_empty())
        });
        match (key, say) {
            ("say", Some(say)) => vec![say],
            ("run", None) => run,
            ("file", None) => file,
            _ => Vec::new(),
        }
    }

    /// The values of one flag of the action, ready to be written.
    pub fn values(&self, key: &str, setup: &Setup) -> Vec<String> {
        let given = self.given(key);
        match key {
            "run" if self.action != "context" => {
                let own = || {
                    self.chores
                        .iter()
                        .map(|chore| commands::for_chore(chore, setup))
                        .collect::<Option<_>>()
                };
                let mut lines = if given.is_empty() {
                    own().unwrap_or_default()
                } else {
                    given
                };
                if self.action == "on-edit"
                    && self.request.answers.switch("whole-project") != Some(true)
                {
                    lines = lines
                        .iter()
                        .map(|line| commands::on_edited_file(line, setup))
                        .collect();
                }
                (!lines.is_empty())
                    .then(|| lines.join(" && "))
                    .into_iter()
                    .collect()
            }
            "paths" if given.is_empty() => {
                commands::understood_files(&self.values("run", setup).concat())
            }
            // With its dot, `./src` would never match.
            "paths" => given
                .iter()
                .map(|it| {
                    it.strip_prefix("./")
                        .map_or(it.clone(), |rest| format!("/{rest}"))
                })
                .collect(),
            _ => given,
        }
    }

    /// What to tell the person about values that they didn't type as they stand.
    pub fn choice(&self, key: &str, values: &[String]) -> Option<Choice> {
        let (lead, reverse) = match key {
            "run" if values.concat().contains(FILE_PLACEHOLDER) => {
                ("On the edited file it runs", "--run or --whole-project")
            }
            "run" => ("It runs", "--run"),
            "before" => ("It holds back", "--before"),
            "paths" => ("It covers", "--paths"),
            "file" => ("Claude is shown", "--file"),
            "say" => ("Claude is told", "--say"),
            _ => return None,
        };
        Some(Choice {
            decision: format!("{lead} `{}`.", values.join("`, `")),
            reverse: reverse.to_owned(),
        })
    }

    fn reminder(&self) -> Option<String> {
        let text = self.request.text.as_deref()?;
        let quoted = ["\"\"", "“”", "「」"].iter().find_map(|marks| {
            let mut marks = marks.chars();
            Some(
                text.split_once(marks.next()?)?
                    .1
                    .rsplit_once(marks.next()?)?
                    .0,
            )
        });
        let is_command = |said: &&str| self.slots.commands.iter().any(|command| command == said);
        let after_cue = REMINDERS
            .iter()
            .find_map(|cue| text.get(self.lower.find(cue)? + cue.len()..));
        let said = quoted
            .filter(|said| after_cue.is_some() || !is_command(said))
            .or(after_cue)?;
        let said = said
            .split_once([':', '：'])
            .filter(|(_, rest)| !rest.starts_with('/'))
            .map_or(said, |(_, rest)| rest)
            .trim();
        let said = ["that ", "to "]
            .iter()
            .find_map(|word| said.strip_prefix(word))
            .unwrap_or(said);
        (!said.is_empty()).then(|| said.to_owned())
    }
}
