//! What a subagent needs: enough for its task, and no more.

use super::{Line, lines};
use crate::brief::Ability;
use crate::brief::outline::Clauses;
use crate::claude::facts::Kind;
use crate::language::lexicon::{Concept, LEXICON};
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{Need, Wording};
use crate::language::roles::{Role, Trait};
use crate::language::words::words;
use crate::language::writing::Stock;

/// From this chance on, the tagger is believed that the work needs the shell.
const LIKELY: f32 = 0.85;

/// The clauses that say what to do.
const ORDERS: &[Role] = &[Role::Task, Role::Step, Role::Convention, Role::Alternative];
/// Those, and the ones that say what it is done to.
const SUBJECTS: &[Role] = &[
    Role::Task,
    Role::Step,
    Role::Convention,
    Role::Alternative,
    Role::Given,
    Role::Files,
    Role::Occasion,
    Role::Condition,
];

/// The main part of a subagent's task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Editing,
    Research,
    Running,
    Reading,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Needs {
    pub abilities: Vec<Ability>,
    pub work: Work,
    /// The line that says where its input comes from.
    pub input: Stock,
    /// Whether the text says that the work is mechanical.
    pub is_routine: bool,
    /// Whether the text names something that takes judgement, such as security.
    pub takes_judgement: bool,
}

impl Needs {
    pub fn of(clauses: &Clauses) -> Self {
        let clauses = &*clauses.as_kind(Kind::Subagent);
        let orders = lines(clauses, ORDERS);
        let subjects = lines(clauses, SUBJECTS);
        let mentions = |need: Need| subjects.iter().any(|line| line.affirms(need));
        let is_edit = |line: &Line<'_>| line.orders(Need::Editing, Need::NoEditing);
        let is_run = |line: &Line<'_>| {
            line.orders(Need::Running, Need::NoRunning)
                || has_command(*line)
                || names_program(*line)
        };

        let runs = orders.iter().any(is_run) || mentions(Need::Program);
        let uses_git = [Need::Changes, Need::Staged, Need::History].map(mentions);
        // "Find them and fix them" ends where a report usually does.
        let last_words = lines(clauses, &[Role::Report]);
        let reports = |need: Need| last_words.iter().any(|line| line.affirms(need));
        let is_last_edit = |line: &Line<'_>| Need::Editing.starts(line.text) && is_edit(line);
        let edits = orders.iter().any(is_edit)
            || last_words.iter().any(is_last_edit)
            || reports(Need::EditsMade);
        // With no telling what the task is, too few tools would be the worse mistake.
        let has_report = !last_words.is_empty();
        let is_unknown = !edits && !runs && !has_report && !Need::Looking.is_in(&clauses.text);
        // The folder `research/` is no call for research.
        let uses_web = subjects.iter().any(|line| {
            let mut found = Need::Web.find(line.text);
            found.any(|it| !line.is_negated(it.start) && !line.is_code(it.start))
        });
        let seems_to_run = clauses.traits.chance(Trait::Shell) >= LIKELY;
        let wanted = [
            (Ability::Edit, edits || is_unknown),
            (
                Ability::Shell,
                runs || uses_git.contains(&true) || is_unknown || seems_to_run,
            ),
            (Ability::Web, uses_web || reports(Need::Links)),
        ];
        let mut abilities = Vec::new();
        for (ability, is_wanted) in wanted {
            if is_wanted && !is_ruled_out(clauses, ability) {
                abilities.push(ability);
            }
        }

        let has_shell = abilities.contains(&Ability::Shell);
        let work = if abilities.contains(&Ability::Edit) {
            Work::Editing
        } else if abilities.contains(&Ability::Web) {
            Work::Research
        } else if has_shell && runs {
            Work::Running
        } else {
            Work::Reading
        };
        let says_how = clauses.text.contains("git diff") || clauses.text.contains("pr diff");
        let is_named = Wording::Giving.is_in(&clauses.text);
        let input = match (has_shell && !says_how, is_named) {
            (true, _) if mentions(Need::Staged) => Stock::FromStaged,
            (true, _) if mentions(Need::Changes) => Stock::FromChanges,
            (_, true) => Stock::FromNamed,
            _ => Stock::FromRequest,
        };
        let takes_judgement = Need::Judgement.is_in(&clauses.text) || mentions(Need::Changes);
        Self {
            abilities,
            work,
            input,
            is_routine: !takes_judgement && Need::Routine.is_in(&clauses.text),
            takes_judgement,
        }
    }
}

/// Whether the text says outright that the subagent must do without the ability.
pub fn is_ruled_out(clauses: &Clauses, ability: Ability) -> bool {
    let objects = match ability {
        Ability::Shell => Need::AnyCommand,
        Ability::Web => Need::AnyWeb,
        Ability::Edit => Need::AnyEdit,
    };
    let limits = lines(clauses, &[Role::Ban, Role::Convention, Role::Fact]);
    let is_read_only = |line: &Line<'_>| Need::ReadOnly.ends(line.text) || is_bare_ban(line.text);
    if ability == Ability::Edit && limits.iter().any(is_read_only) {
        return true;
    }
    if ability == Ability::Web && limits.iter().any(|line| Need::Offline.ends(line.text)) {
        return true;
    }
    lines(clauses, &Role::ALL).iter().any(|line| {
        let is_kept = !line.role.is_chatter() && line.role != Role::Reason;
        is_kept
            && objects.find(line.text).any(|object| {
                let rest = &line.text[object.end..];
                // "Never edit anything under src/" leaves the rest open.
                let goes_on = rest.trim_start().starts_with(char::is_alphanumeric);
                let is_whole = !goes_on || Need::WholeBan.starts(rest);
                negation::is_negated(line.text, object.start) && is_whole
            })
    })
}

/// "Don't edit" and nothing more. Chinese puts the object of a narrower ban first.
fn is_bare_ban(text: &str) -> bool {
    let Some(negation) = negation::negations(text).into_iter().next() else {
        return false;
    };
    negation::starts_with_negation(text) && Need::Changing.is(&text[negation.end..])
}

/// Whether the line orders a command, as opposed to naming a path or a piece of code.
fn has_command(line: Line<'_>) -> bool {
    line.code().any(|(offset, code)| {
        let (program, arguments) = code.split_once(' ').unwrap_or((code, ""));
        let programs = [Concept::Program, Concept::WordProgram, Concept::Multitool];
        let is_name = program.starts_with(|c: char| c.is_ascii_lowercase())
            && !code.contains(['(', '{'])
            && !arguments.starts_with(['=', '*']);
        let is_command = LEXICON.word(program).has_any(&programs)
            || program.ends_with(".sh")
            || (program.starts_with("./") && !program.ends_with('/'))
            || (is_name && !arguments.is_empty());
        is_command && !line.is_negated(offset)
    })
}

/// Whether the line says which program to use: "filter it with awk".
fn names_program(line: Line<'_>) -> bool {
    Need::Using.find(line.text).any(|using| {
        let Some(next) = words(&line.text[using.end..]).next() else {
            return false;
        };
        let is_program = LEXICON
            .word(next.text)
            .has_any(&[Concept::Program, Concept::Multitool]);
        let is_search = ["grep", "rg"].contains(&next.text);
        is_program && !is_search && !line.is_negated(using.start)
    })
}
