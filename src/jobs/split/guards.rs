//! Offering a guard for each ban that nothing enforces yet.

use rustc_hash::FxHashSet;

use super::{Destination, Doubt, Proposal, Source, outline};
use crate::brief::{self, Forbidden};
use crate::check::Enforcement;
use crate::format::name::Name;
use crate::runtime::guard::{Ban, BanKind, Policy};

pub fn propose<'a>(source: &'a Source, enforcement: &Enforcement<'_>) -> Vec<Proposal<'a>> {
    let mut offered = FxHashSet::default();
    let mut proposals = Vec::new();
    for written in brief::written_bans(&source.text) {
        let mut bans = Vec::new();
        for ban in written.targets.into_iter().filter_map(ban) {
            let is_first = offered.insert((ban.kind(), ban.target.clone()));
            if is_first && !enforcement.stops(ban.action, &ban.target) {
                bans.push(ban);
            }
        }
        let Some(first) = bans.first() else { continue };
        let name = Name::joined(first.kind().name(), &first.target.to_lowercase());
        let title = outline::plain(&source.text[written.span.clone()]);
        let policy = Policy {
            bans,
            exceptions: written.exceptions,
            reason: Some(title.clone()),
            ..Policy::default()
        };
        if policy.validate().is_err() {
            continue;
        }
        proposals.push(Proposal {
            source,
            span: written.span,
            title,
            name,
            destination: Destination::Guard(Box::new(policy)),
            saves: 0,
            doubts: vec![Doubt::Guard],
        });
    }
    proposals
}

fn ban(forbidden: Forbidden) -> Option<Ban> {
    let kind = BanKind::of(forbidden.stance, forbidden.action)?;
    Some(Ban::new(kind, forbidden.target))
}
