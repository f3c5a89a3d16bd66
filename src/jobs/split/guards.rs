//! Offering a guard for each ban that nothing enforces yet.

use super::{Destination, Doubt, Proposal, Source, outline};
use crate::brief::guards::{self, Project};
use crate::check::Enforcement;
use crate::format::name::Name;
use crate::runtime::guard::Policy;

/// A sentence is offered only if guards would enforce every clause of it.
pub fn propose<'a>(
    source: &'a Source,
    project: &Project<'_>,
    enforcement: &Enforcement<'_>,
) -> Vec<Proposal<'a>> {
    let mut offered = Vec::new();
    let mut proposals = Vec::new();
    let written = guards::written(&source.text, project);
    for written in written.filter(|it| it.hooks.is_all_guards()) {
        let title = outline::plain(&source.text[written.span.clone()]);
        for guard in written.hooks.guards {
            let mut policy = guard.policy;
            let limits = policy.limits.clone();
            policy.bans.retain(|ban| {
                let is_first = !offered.contains(&(ban.clone(), limits.clone()));
                offered.push((ban.clone(), limits.clone()));
                is_first && !enforcement.stops(ban.action, &ban.target)
            });
            let (Some(name), Ok(())) = (name(&policy), policy.validate()) else {
                continue;
            };
            policy.reason = Some(title.clone());
            proposals.push(Proposal {
                source,
                span: written.span.clone(),
                title: title.clone(),
                name,
                destination: Destination::Guard(Box::new(policy)),
                saves: 0,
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
