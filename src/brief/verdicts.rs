//! The decision card: what each verdict is for, what it costs, and the question that tells two
//! apart.

use super::{Cue, Decision, Moment, Stance};
use crate::claude::facts::{Kind, Scope};

/// One row of the card.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What belongs there.
    pub purpose: &'static str,
    pub loaded: &'static str,
    pub enforced: &'static str,
    pub goes_to: &'static str,
    /// What a text of this kind has, to follow "little here points to".
    pub(super) needs: &'static str,
    /// A question whose "yes" means this kind.
    question: &'static str,
}

/// The spelling of a verdict on the command line and in JSON.
pub fn label(kind: Option<Kind>) -> &'static str {
    kind.map_or("none", Kind::as_str)
}

pub fn facts(kind: Option<Kind>) -> Facts {
    match kind {
        Some(Kind::Hook) => Facts {
            purpose: "something that must, or must never, happen",
            loaded: "never, so it costs no context",
            enforced: "yes",
            goes_to: ".claude/settings.json",
            needs: "a command, path or moment that a program can detect",
            question: "Must this hold every time, even if Claude forgets or disagrees?",
        },
        Some(Kind::Skill | Kind::Workflow) => Facts {
            purpose: "a procedure, or reference that only some tasks need",
            loaded: "on its task or /name; until then only its description",
            enforced: "no",
            goes_to: ".claude/skills/NAME/SKILL.md",
            needs: "steps or reference material for a task that comes back",
            question: "Is it steps or reference material that only some tasks need?",
        },
        Some(Kind::Subagent) => Facts {
            purpose: "side work that is noisy or needs fewer tools",
            loaded: "in a context of its own; only its report comes back",
            enforced: "only its list of tools",
            goes_to: ".claude/agents/NAME.md",
            needs: "work that can be done apart and reported back",
            question: "Should the work happen out of sight, with only its result coming back?",
        },
        Some(Kind::Mcp) => Facts {
            purpose: "data from a system that Claude can't see",
            loaded: "when one of its tools is used",
            enforced: "no",
            goes_to: ".mcp.json",
            needs: "an outside system that you copy from",
            question: "Does it come from another system, and change there?",
        },
        Some(Kind::Memory) => Facts {
            purpose: "a fact or convention for every task",
            loaded: "always, so it costs context in every session",
            enforced: "no",
            goes_to: "CLAUDE.md",
            needs: "a fact about the project that every task should know",
            question: "Will Claude need to know this in later sessions too?",
        },
        Some(Kind::Rule) => Facts {
            purpose: "a convention for some paths or file types",
            loaded: "when Claude works on those files",
            enforced: "no",
            goes_to: ".claude/rules/NAME.md",
            needs: "a convention that holds only in some files",
            question: "Does it apply only to certain folders or types of file?",
        },
        Some(Kind::OutputStyle) => Facts {
            purpose: "the tone or shape of every reply",
            loaded: "always, once it is selected",
            enforced: "no",
            goes_to: ".claude/output-styles/NAME.md",
            needs: "a wish about how replies sound",
            question: "Is it about how Claude talks to you, rather than about the work?",
        },
        None => Facts {
            purpose: "a one-off request, or advice whose breach costs nothing",
            loaded: "never",
            enforced: "no",
            goes_to: "nowhere: it would dilute the rest",
            needs: "a one-off request or a platitude",
            question: "Is this for just this once?",
        },
    }
}

/// Of two kinds, the earlier here has the sharper question.
const ASKED_FIRST: [Kind; 7] = [
    Kind::Mcp,
    Kind::Hook,
    Kind::OutputStyle,
    Kind::Subagent,
    Kind::Rule,
    Kind::Skill,
    Kind::Memory,
];

/// The one question that separates two verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub text: &'static str,
    pub yes: Option<Kind>,
    pub no: Option<Kind>,
}

impl Question {
    pub fn between(one: Option<Kind>, other: Option<Kind>) -> Self {
        let rank = |kind| {
            ASKED_FIRST
                .iter()
                .position(|&asked| Some(asked) == kind)
                .unwrap_or(ASKED_FIRST.len())
        };
        let (yes, no) = if rank(one) <= rank(other) {
            (one, other)
        } else {
            (other, one)
        };
        Self {
            text: facts(yes).question,
            yes,
            no,
        }
    }
}

impl Decision {
    /// The question that separates the two best candidates.
    pub fn question(&self) -> Question {
        Question::between(self.kind, self.runner_up())
    }

    /// The scope that the text most likely means.
    pub fn scope(&self) -> Scope {
        let is_own =
            self.slots.cues.contains(&Cue::Personal) || self.slots.moment == Some(Moment::Waiting);
        match self.kind {
            Some(Kind::Hook) if self.slots.stance == Some(Stance::Allow) => Scope::Local,
            Some(Kind::Hook | Kind::Memory | Kind::OutputStyle)
                if is_own && self.slots.paths.is_empty() =>
            {
                Scope::User
            }
            _ => Scope::Project,
        }
    }

    /// What is worth adding to this verdict, or doing instead.
    pub fn pairings(&self) -> Vec<&'static str> {
        let has = |cue| self.slots.cues.contains(&cue);
        let is = |kind| self.kind == Some(kind);
        let forbids = self
            .slots
            .policies
            .iter()
            .any(|policy| policy.stance == Stance::Deny);
        let advice = [
            (
                is(Kind::Hook) && forbids,
                "A line in CLAUDE.md with the reason saves Claude from trying: add --reason.",
            ),
            (
                (is(Kind::Memory) || is(Kind::Rule)) && forbids,
                "If it must never happen, add a guard too: \
                 `claudegen new hook` with the same text.",
            ),
            (
                is(Kind::Mcp),
                "A server gives the tools; a skill beside it can say how your team uses them.",
            ),
            (
                is(Kind::Skill)
                    && (has(Cue::Noisy) || has(Cue::Research))
                    && !has(Cue::NeedsHistory),
                "Fork the skill (--context fork) to keep its output out of the conversation.",
            ),
            (
                is(Kind::Skill) && has(Cue::SideEffects),
                "Its steps have side effects, so only you will be able to start it.",
            ),
            (
                is(Kind::Subagent) && has(Cue::NeedsHistory),
                "A subagent sees none of the conversation. \
                 If the work needs it, make a skill instead.",
            ),
            (
                has(Cue::ManyAgents)
                    && (is(Kind::Subagent) || is(Kind::Skill) || self.kind.is_none()),
                "This may outgrow one subagent. \
                 A workflow runs many from a script: `claudegen new workflow`.",
            ),
            (
                has(Cue::OneRun),
                "For one run only, write no file: start `claude --append-system-prompt TEXT`.",
            ),
        ];
        advice
            .into_iter()
            .filter_map(|(applies, text)| applies.then_some(text))
            .collect()
    }
}
