//! One thing that `init` offers to write.

use std::fmt::Display;

use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Places;
use crate::format::name::Name;
use crate::format::{secrets, terminal};
use crate::jobs::context::tokens;
use crate::jobs::new::Request;
use crate::jobs::split::{self, Destination};
use crate::jobs::test::hook::file::Case;

/// How many pieces of evidence a proposal shows, and how wide a quotation may be.
const MOST_EVIDENCE: usize = 3;
pub(super) const QUOTED_COLUMNS: usize = 120;

#[derive(Debug)]
pub struct Proposal<'a> {
    /// Unique among the proposals, and the name of what it writes.
    pub name: String,
    pub kind: Kind,
    /// What it does, in a line.
    pub summary: String,
    /// What in the repository speaks for it.
    pub evidence: Vec<String>,
    /// Why it waits for a person to accept it.
    pub doubt: Option<&'static str>,
    pub(super) work: Work<'a>,
    /// A hook's tests on the project's own files, in place of those that `new` makes up.
    pub(super) cases: Vec<Case>,
}

#[derive(Debug)]
pub(super) enum Work<'a> {
    /// What `new` writes for this request.
    New(Box<Request>),
    /// Lines for the project's memory.
    Commands(Vec<String>),
    Split(Box<split::Proposal<'a>>),
    LocalHandler,
}

impl<'a> Proposal<'a> {
    pub fn is_confident(&self) -> bool {
        self.doubt.is_none()
    }

    /// A confident one for a hook that the team shares. `request` has only the hook's options.
    pub(super) fn of_hook(name: &str, summary: String, mut request: Request) -> Self {
        request.name = Name::from_words(name);
        request.scope = Some(Scope::Project);
        Self {
            name: request.name.iter().map(Name::to_string).collect(),
            kind: Kind::Hook,
            summary,
            evidence: Vec::new(),
            doubt: None,
            work: Work::New(Box::new(request)),
            cases: Vec::new(),
        }
    }

    pub(super) fn of_split(inner: split::Proposal<'a>, places: &Places) -> Self {
        let (line, _) = inner.lines();
        let title = terminal::excerpt(&secrets::mask(&inner.title), QUOTED_COLUMNS);
        let evidence = format!("{}:{line} {title}", places.show(&inner.source.path));
        let kind = inner.destination.kind();
        let (summary, doubt) = match &inner.destination {
            Destination::Guard(policy) => {
                let bans: Vec<_> = policy.bans.iter().map(ToString::to_string).collect();
                let summary = format!("Enforce this line: {}", bans.join("; "));
                (summary, "it was read from prose")
            }
            moved => {
                let to = match moved {
                    Destination::Reference { .. } => "linked file",
                    _ => kind.as_str(),
                };
                let saved = tokens::show(inner.saves);
                let summary = format!("Move this section to a {to}, saving about {saved} tokens");
                (summary, "it rewrites your instructions")
            }
        };
        Self {
            name: inner.name.to_string(),
            kind,
            summary,
            evidence: vec![evidence],
            doubt: Some(doubt),
            work: Work::Split(Box::new(inner)),
            cases: Vec::new(),
        }
    }

    pub(super) fn shown_by(mut self, evidence: impl IntoIterator<Item = impl Display>) -> Self {
        for piece in evidence {
            let piece = piece.to_string();
            if self.evidence.len() < MOST_EVIDENCE && !self.evidence.contains(&piece) {
                self.evidence.push(piece);
            }
        }
        self
    }

    pub(super) fn in_doubt(mut self, doubt: &'static str) -> Self {
        self.doubt = Some(doubt);
        self
    }
}

/// The first few of some names, and how many more there are.
pub(super) fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 4;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
