//! Fixes, graded by what they can set in motion, and the plan that makes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Diagnostic, Severity};
use crate::change::plan::{Edit, Plan, Preview, PreviewError};
use crate::claude::project::{Files, Places};
use crate::format::encoding::Editable;
use crate::format::frontmatter::{Frontmatter, State};
use crate::format::{Span, json, lines};

/// One fix can bring a further fault to light, so fixing repeats, up to this many times.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Safety {
    Safe,
    /// It grants a tool, or wakes a hook, server or permission that was dormant.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub safety: Safety,
    change: Change,
}

#[derive(Clone, Debug, PartialEq)]
enum Change {
    Replace(Span, String),
    MoveTo(PathBuf),
    Edit(PathBuf, Edit),
    Edits(PathBuf, Vec<Edit>),
}

impl Fix {
    /// Replaces a span of the file that the finding is on.
    pub(super) fn replace(span: &Span, text: impl Into<String>) -> Self {
        Self {
            safety: Safety::Safe,
            change: Change::Replace(span.clone(), text.into()),
        }
    }

    /// Moves the file that the finding is on, unless something is in the way.
    pub(super) fn move_to(path: PathBuf) -> Self {
        Self {
            safety: Safety::Safe,
            change: Change::MoveTo(path),
        }
    }

    /// Makes any edit to any file.
    pub(super) fn edit(path: &Path, edit: Edit) -> Self {
        Self {
            safety: Safety::Safe,
            change: Change::Edit(path.to_owned(), edit),
        }
    }

    /// Makes edits that find their own place, to a file that need not exist.
    pub(super) fn edits(path: &Path, edits: Vec<Edit>) -> Self {
        Self {
            safety: Safety::Safe,
            change: Change::Edits(path.to_owned(), edits),
        }
    }

    /// Marks the fix as one that grants a tool or wakes something, and so needs its own flag.
    pub(super) fn waking(self) -> Self {
        self.waking_if(true)
    }

    pub(super) fn waking_if(self, wakes: bool) -> Self {
        Self {
            safety: if wakes { Safety::Unsafe } else { self.safety },
            ..self
        }
    }
}

#[derive(Debug)]
pub struct Fixed {
    pub plan: Plan,
    /// The findings that the plan mends.
    pub mended: Vec<Diagnostic>,
    /// The findings on the files as the plan leaves them.
    pub remaining: Vec<Diagnostic>,
    /// The files that had an error before any fix.
    faulty: BTreeSet<PathBuf>,
}

impl Fixed {
    /// The errors that the fixes bring to files that had none.
    /// In a file that was broken or out of place, a fix only uncovers what was there.
    pub fn new_errors(&self, preview: &Preview) -> Vec<Diagnostic> {
        let were_sound: BTreeSet<_> = preview
            .effective()
            .filter(|change| change.before.is_some() && !self.faulty.contains(&change.path))
            .map(|change| &change.path)
            .collect();
        self.remaining
            .iter()
            .filter(|found| found.severity == Severity::Error && were_sound.contains(&found.path))
            .cloned()
            .collect()
    }
}

/// Plans every fix that `is_wanted`, checking again with `check` after each round.
pub fn plan_fixes(
    places: &Places,
    check: impl Fn(&Files) -> Vec<Diagnostic>,
    is_wanted: impl Fn(&Diagnostic) -> bool,
) -> Result<Fixed, PreviewError> {
    let mut files = Files::default();
    let found = check(&files);
    let errors = found.iter().filter(|it| it.severity == Severity::Error);
    let mut fixed = Fixed {
        plan: Plan::new("check --fix"),
        mended: Vec::new(),
        faulty: errors.map(|error| error.path.clone()).collect(),
        remaining: found,
    };
    for _ in 0..MAX_ROUNDS {
        let mut by_file: BTreeMap<&Path, Vec<(&Diagnostic, &Change)>> = BTreeMap::new();
        for diagnostic in fixed
            .remaining
            .iter()
            .filter(|diagnostic| is_wanted(diagnostic))
        {
            let Some(Fix { change, .. }) = &diagnostic.fix else {
                continue;
            };
            let path = if let Change::Edit(path, _) | Change::Edits(path, _) = change {
                path
            } else {
                &diagnostic.path
            };
            by_file.entry(path).or_default().push((diagnostic, change));
        }
        let steps_before = fixed.plan.steps.len();
        for (path, fixes) in by_file {
            fixed.mended.extend(
                fix_file(&mut fixed.plan, &files, path, &fixes)
                    .into_iter()
                    .cloned(),
            );
        }
        if fixed.plan.steps.len() == steps_before {
            break;
        }
        files = fixed.plan.preview(places)?.files();
        fixed.remaining = check(&files);
    }
    Ok(fixed)
}

/// Plans those fixes to one file that can be made together, and returns the findings that they
/// mend.
fn fix_file<'d>(
    plan: &mut Plan,
    files: &Files,
    path: &Path,
    fixes: &[(&'d Diagnostic, &Change)],
) -> Vec<&'d Diagnostic> {
    // They move the text, so the file's other fixes wait for the next round.
    for (diagnostic, change) in fixes {
        if let Change::Edits(_, edits) = change {
            plan.extend(path, edits.iter().cloned());
            return vec![*diagnostic];
        }
    }
    let Ok(Some(bytes)) = files.read(path) else {
        return Vec::new();
    };
    let mut mended = Vec::new();
    if let Ok(before) = Editable::decode(&bytes) {
        let after;
        (after, mended) = replace_all(path, &before, fixes);
        if !mended.is_empty() {
            plan.rewrite_text(path, &before, &after);
        }
    }
    // Only a change of mode can go with a rewrite. The others wait for the next round.
    let is_rewritten = !mended.is_empty();
    let can_follow = |change: &Change| {
        !is_rewritten || matches!(change, Change::Edit(_, Edit::SetExecutable(_)))
    };
    for (diagnostic, change) in fixes.iter().filter(|(_, change)| can_follow(change)) {
        match change {
            Change::Edit(_, edit)
                if !plan
                    .steps
                    .iter()
                    .any(|step| step.path == path && step.edit == *edit) =>
            {
                plan.push(path, edit.clone());
                mended.push(*diagnostic);
            }
            Change::MoveTo(to)
                if mended.is_empty() && is_free(plan, files, to) && !path.is_symlink() =>
            {
                plan.move_file(path, to, bytes);
                return vec![*diagnostic];
            }
            _ => {}
        }
    }
    mended
}

fn is_free(plan: &Plan, files: &Files, path: &Path) -> bool {
    !files.exists(path) && !plan.steps.iter().any(|step| step.path == path)
}

/// Makes the replacements from the last to the first, leaving out any that overlap or would break
/// the file.
fn replace_all<'d>(
    path: &Path,
    file: &Editable,
    fixes: &[(&'d Diagnostic, &Change)],
) -> (String, Vec<&'d Diagnostic>) {
    let mut replacements: Vec<_> = fixes
        .iter()
        .filter_map(|(diagnostic, change)| match change {
            Change::Replace(span, with) => {
                Some((span, file.adopt(span.clone(), with)?, *diagnostic))
            }
            _ => None,
        })
        .collect();
    replacements.sort_by_key(|(span, ..)| std::cmp::Reverse(span.start));
    let mut text = file.text().to_owned();
    let mut mended = Vec::new();
    let mut untouched = usize::MAX;
    for (span, with, diagnostic) in replacements {
        if span.end >= untouched || text.get(span.clone()).is_none_or(|old| old == with) {
            continue;
        }
        let edited = lines::splice(&text, span.clone(), &with);
        if parses(path, &edited) || !parses(path, &text) {
            text = edited;
            untouched = span.start;
            mended.push(diagnostic);
        }
    }
    (text, mended)
}

fn parses(path: &Path, text: &str) -> bool {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => json::parse(text).is_ok(),
        Some("md") => !matches!(Frontmatter::parse(text).state, State::Broken { .. }),
        _ => true,
    }
}
