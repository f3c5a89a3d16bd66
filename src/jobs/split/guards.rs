//! Offering a guard for each ban that nothing enforces yet.

use rustc_hash::FxHashMap;

use super::{Destination, Doubt, Proposal, Source, outline};
use crate::brief::guards::Written;
use crate::check::Enforcement;
use crate::format::name::Name;
use crate::runtime::guard::Policy;

/// A sentence is offered only if guards would enforce every clause of it.
pub fn propose<'a>(
    source: &'a Source,
    written: Vec<Written>,
    enforcement: &Enforcement<'_>,
) -> Vec<Proposal<'a>> {
    let mut offered = FxHashMap::<String, Vec<_>>::default();
    let mut proposals = Vec::new();
    for written in written.into_iter().filter(|it| it.hooks.is_all_guards()) {
        let title = outline::plain(&source.text[written.span.clone()]);
        for guard in written.hooks.guards {
            let mut policy = guard.policy;
            let limits = policy.limits.clone();
            policy.bans.retain(|ban| {
                let alike = offered.entry(ban.target.clone()).or_default();
                let offer = (ban.clone(), limits.clone());
                if alike.contains(&offer) {
                    return false;
                }
                alike.push(offer);
                !enforcement.stops(ban.action, &ban.target)
            });
            let (Some(name), Ok(())) = (name(&policy), policy.validate()) else {
                continue;
            };
            policy.reason = Some(title.clone());
            proposals.push(Proposal {
                source,
                span: written.span.clone(),
                lead_start: written.span.start,
                title: title.clone(),
                name,
                destination: Destination::Guard(Box::new(policy)),
                pointer: String::new(),
                saves: 0,
                evidence: Vec::new(),
                doubts: vec![Doubt::Guard],
            });
        }
    }
    proposals
}

fn name(policy: &Policy) -> Option<Name> {
    let first = policy.bans.first()?;
    let titled = policy.name.as_deref().and_then(Name::from_words);
    Some(titled.unwrap_or_else(|| Name::joined(first.kind().name(), &first.target.to_lowercase())))
}
