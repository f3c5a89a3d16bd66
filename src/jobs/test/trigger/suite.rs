//! The results of one skill's or subagent's prompts, and the rules by which they pass.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::live::Rate;
use super::{Subject, TestFileError};
use crate::claude::client::listing::{Entry, Standing};
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::format::frontmatter::State;
use crate::format::terminal::count;
use crate::language::words;
use crate::trigger::cases::Case;
use crate::trigger::{Basis, Estimate, Scorer, Verdict};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    File(#[from] TestFileError),
    #[error("its test file has no cases")]
    NoCases,
    #[error("Claude Code finds no {0} to go with these tests; `claudegen check` may say why")]
    NotFound(Kind),
    #[error("Claude can't choose it: {reason}")]
    Unseen { reason: String },
    #[error("its frontmatter is not valid YAML ({problem}), so Claude never sees its description")]
    BrokenFrontmatter { problem: String },
    #[error(
        "the last {} of its text are cut off; shorten it, or put the main use first",
        count(*.0, "character")
    )]
    CutOff(usize),
    #[error("only {reached} of its {counted} should-trigger prompts reach it")]
    TooFewReach { reached: usize, counted: usize },
    #[error("it misses {}", count(*.0, "should-trigger prompt"))]
    Misses(usize),
    #[error("it matches {}", count(*.0, "should-not prompt"))]
    FalseMatches(usize),
    #[error(
        "unproven: no should-trigger prompt is worded differently from its description, \
         so this proves nothing"
    )]
    NothingProved,
    #[error(
        "{} in a language of which the description has few words can't be estimated; \
         --live can tell",
        count(*.0, "prompt")
    )]
    Unjudged(usize),
    #[error("unproven: it has no should-trigger prompt, so nothing shows that it ever triggers")]
    NoShouldTrigger,
    #[error("{sibling} is closer to {} of its {}", .prompts, count(*.all, "should-trigger prompt"))]
    Outmatched {
        sibling: String,
        prompts: usize,
        all: usize,
    },
    #[error("{} got no answer: {first}", count(*.prompts, "prompt"))]
    Unanswered { prompts: usize, first: String },
    #[error("its description is worse than at {revision}: {how}")]
    Worse { revision: String, how: String },
    #[error("since {revision}, {sibling} takes {} from it", count(*.prompts, "prompt"))]
    Stolen {
        revision: String,
        sibling: String,
        prompts: usize,
    },
}

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub case: Case,
    pub estimate: Estimate,
    pub live: Option<Rate>,
}

impl CaseResult {
    /// The live verdict if there is one.
    pub fn verdict(&self) -> Verdict {
        self.live
            .as_ref()
            .map_or(self.estimate.verdict, |rate| rate.verdict)
    }

    pub fn reaches(&self) -> bool {
        self.live.as_ref().map_or_else(
            || self.estimate.reaches(),
            |rate| rate.verdict == Verdict::Match,
        )
    }

    /// Whether the verdict is the opposite of the label.
    pub fn is_wrong(&self) -> bool {
        self.verdict()
            == if self.case.should_trigger {
                Verdict::NoMatch
            } else {
                Verdict::Match
            }
    }

    /// Offline, a prompt that the description quotes can only match.
    /// Live, Claude still has to choose.
    pub fn proves_nothing(&self) -> bool {
        self.live.is_none() && self.estimate.basis == Basis::Quoted
    }

    /// Offline, one trigger in a second language says nothing about other wordings in it.
    fn is_unjudged(&self) -> bool {
        self.live.is_none() && self.estimate.basis == Basis::PartlyOtherScript
    }
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: String,
    pub kind: Kind,
    pub file: String,
    /// Its line in the listing.
    pub shown: Option<String>,
    pub cases: Vec<CaseResult>,
    /// Whether single wrong verdicts fail it, and so does having no fair prompt.
    pub strict: bool,
    /// What fails it whatever the verdicts are.
    pub(super) faults: Vec<Problem>,
    /// What explains a failure, and is otherwise only worth knowing.
    pub(super) hindrances: Vec<Problem>,
}

impl Suite {
    pub(super) fn estimate(
        setup: &Setup,
        subject: &Subject<'_>,
        scorer: &mut Scorer<'_>,
        strict: bool,
    ) -> Self {
        let (cases, faults) = match subject.cases(setup) {
            Ok(cases) if cases.is_empty() => (cases, vec![Problem::NoCases]),
            Ok(cases) => (cases, Vec::new()),
            Err(error) => (Vec::new(), vec![error.into()]),
        };
        let result = |case: Case| {
            let estimate = subject
                .entry
                .map(|entry| scorer.estimate(entry, &case.query));
            CaseResult {
                case,
                estimate: estimate.unwrap_or(Estimate::certain(false, Basis::Hidden)),
                live: None,
            }
        };
        let mut suite = Self {
            name: subject.name.clone(),
            kind: subject.kind,
            file: setup.places.show(&subject.file),
            shown: subject.entry.and_then(Entry::line),
            cases: cases.into_iter().map(result).collect(),
            strict,
            faults,
            hindrances: Vec::new(),
        };
        match subject.entry {
            Some(entry) => suite.note_what_is_withheld(setup, entry),
            None => suite.faults.push(Problem::NotFound(subject.kind)),
        }
        suite
    }

    fn note_what_is_withheld(&mut self, setup: &Setup, entry: &Entry<'_>) {
        let chosen_by_model = || {
            self.should_trigger()
                .filter(|it| it.estimate.basis != Basis::Command)
        };
        let is_needed = chosen_by_model().next().is_some();
        let is_ever_hidden = chosen_by_model().any(|it| it.estimate.basis == Basis::Hidden);
        let cut = words::terms(&entry.cut);
        let lost_to_the_cut = |it: &CaseResult| {
            let missing = words::terms(&it.estimate.missing.join(" "));
            !it.estimate.reaches()
                && missing.iter().filter(|term| cut.contains(term)).count() * 2 > missing.len()
        };
        let is_cut_short = !cut.is_empty() && chosen_by_model().any(lost_to_the_cut);

        let mut note = |problem, is_fatal| {
            if is_fatal {
                &mut self.faults
            } else {
                &mut self.hindrances
            }
            .push(problem)
        };
        match (
            entry.standing.reason(&setup.places),
            &entry.standing,
            &entry.document.frontmatter.state,
        ) {
            (Some(reason), Standing::Waiting { .. }, _) if is_ever_hidden => {
                note(Problem::Unseen { reason }, false)
            }
            (_, Standing::Waiting { .. }, _) => {}
            (Some(reason), ..) if is_needed || !entry.loads() => {
                note(Problem::Unseen { reason }, true)
            }
            (_, _, State::Broken { problem, .. }) => note(
                Problem::BrokenFrontmatter {
                    problem: problem.clone(),
                },
                true,
            ),
            _ => {}
        }
        if !entry.cut.is_empty() {
            note(Problem::CutOff(entry.cut.chars().count()), is_cut_short);
        }
    }

    pub fn should_trigger(&self) -> impl Iterator<Item = &CaseResult> + Clone {
        self.cases.iter().filter(|it| it.case.should_trigger)
    }

    /// How many should-trigger prompts reach it, and how many count.
    pub fn reach(&self) -> (usize, usize) {
        let counted = self.should_trigger().filter(|it| {
            !it.proves_nothing() && !it.is_unjudged() && it.verdict() != Verdict::Error
        });
        (
            counted.clone().filter(|it| it.reaches()).count(),
            counted.count(),
        )
    }

    /// Why it can't show that anything triggers, if it has no fair prompt.
    pub fn unproven(&self) -> Option<Problem> {
        if self.should_trigger().next().is_none() {
            // Near misses alone are a whole test of something that Claude must never choose.
            let is_offered = self.shown.is_some() && !self.cases.is_empty();
            return is_offered.then_some(Problem::NoShouldTrigger);
        }
        let is_all_quoted = self.should_trigger().all(CaseResult::proves_nothing);
        is_all_quoted.then_some(Problem::NothingProved)
    }

    pub fn passed(&self) -> bool {
        self.failures().is_empty()
    }

    pub fn failures(&self) -> Vec<Problem> {
        let mut failures = self.faults.clone();
        let errors = self
            .cases
            .iter()
            .filter(|it| it.verdict() == Verdict::Error);
        let first = errors
            .clone()
            .find_map(|it| it.live.as_ref()?.error.clone());
        failures.extend(first.map(|first| Problem::Unanswered {
            prompts: errors.count(),
            first,
        }));
        let (reached, counted) = self.reach();
        // One miss is only a warning, unless there is nothing else to go by.
        let is_single = counted - reached == 1 && self.should_trigger().nth(1).is_some();
        if reached * 2 < counted && !is_single {
            failures.push(Problem::TooFewReach { reached, counted });
        }
        if self.strict {
            failures.extend(self.wrong_verdicts());
            failures.extend(self.unproven());
        }
        failures
    }

    pub fn warnings(&self) -> Vec<Problem> {
        let mut warnings = self.hindrances.clone();
        if !self.strict && self.passed() {
            warnings.extend(self.wrong_verdicts());
        }
        if !self.strict {
            warnings.extend(self.unproven());
        }
        warnings.extend(self.outmatched());
        let unjudged = self.should_trigger().filter(|it| it.is_unjudged()).count();
        if unjudged > 0 {
            warnings.push(Problem::Unjudged(unjudged));
        }
        warnings
    }

    /// A sibling that wins most of its prompts.
    /// That is no failure: suites that work often have one, by words alone.
    fn outmatched(&self) -> Option<Problem> {
        let rivals = self
            .should_trigger()
            .filter(|it| it.live.is_none())
            .filter_map(|it| it.estimate.rival.as_ref());
        let mut wins = BTreeMap::<&str, usize>::new();
        for rival in rivals.filter(|rival| !rival.tied) {
            *wins.entry(&rival.name).or_default() += 1;
        }
        let all = self.should_trigger().count();
        let (sibling, prompts) = wins.into_iter().find(|(_, prompts)| prompts * 2 > all)?;
        Some(Problem::Outmatched {
            sibling: sibling.to_owned(),
            prompts,
            all,
        })
    }

    fn wrong_verdicts(&self) -> impl Iterator<Item = Problem> {
        let wrong = |label| {
            self.cases
                .iter()
                .filter(|it| it.is_wrong() && it.case.should_trigger == label)
                .count()
        };
        let found = |number, problem: fn(usize) -> Problem| (number > 0).then(|| problem(number));
        found(wrong(true), Problem::Misses)
            .into_iter()
            .chain(found(wrong(false), Problem::FalseMatches))
    }
}

impl Serialize for Suite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            name: &'a str,
            kind: Kind,
            file: &'a str,
            passed: bool,
            unproven: bool,
            failures: Vec<String>,
            warnings: Vec<String>,
            shown: Option<&'a str>,
            cases: &'a [CaseResult],
        }
        let Self {
            name,
            kind,
            file,
            shown,
            cases,
            ..
        } = self;
        let [failures, warnings] = [self.failures(), self.warnings()]
            .map(|problems| problems.iter().map(Problem::to_string).collect());
        Report {
            name,
            kind: *kind,
            file,
            passed: self.passed(),
            unproven: self.unproven().is_some(),
            failures,
            warnings,
            shown: shown.as_deref(),
            cases,
        }
        .serialize(serializer)
    }
}

/// `score` and `verdict` are the live result where there is one, and the estimate then goes under
/// `offline`.
impl Serialize for CaseResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            #[serde(flatten)]
            case: &'a Case,
            #[serde(flatten)]
            live: Option<&'a Rate>,
            #[serde(flatten)]
            estimate: Option<&'a Estimate>,
            #[serde(skip_serializing_if = "Option::is_none")]
            offline: Option<&'a Estimate>,
        }
        let live = self.live.as_ref();
        let estimate = Some(&self.estimate);
        let (estimate, offline) = if live.is_some() {
            (None, estimate)
        } else {
            (estimate, None)
        };
        Report {
            case: &self.case,
            live,
            estimate,
            offline,
        }
        .serialize(serializer)
    }
}
