//! All that `split` offers for some files.

use super::ask::Verdicts;
use super::judge::Judge;
use super::paths::Project;
use super::placing::Placer;
use super::ties::Ties;
use super::{Proposal, Source, guards, outline};
use crate::brief::guards::{Project as GuardedProject, written};
use crate::check::Enforcement;
use crate::claude::project::Setup;

/// Moves in the order of the files, and then guards. No two moves overlap.
pub fn propose<'a>(setup: &Setup, sources: &'a [Source]) -> Vec<Proposal<'a>> {
    propose_with(setup, sources, &Verdicts::default())
}

/// The same, where Claude's verdicts outweigh the evidence. They lift no doubt.
pub fn propose_with<'a>(
    setup: &Setup,
    sources: &'a [Source],
    verdicts: &Verdicts,
) -> Vec<Proposal<'a>> {
    let project = Project::new(setup);
    let guarded = GuardedProject::of(setup);
    let enforcement = Enforcement::of(setup);
    let mut placer = Placer::new(setup);
    let mut proposals = Vec::new();
    let mut offered_guards = Vec::new();
    for source in sources {
        let bans: Vec<_> = written(&source.text, &guarded).collect();
        let judge = Judge {
            source,
            project: &project,
            ties: Ties::of(&source.text, &bans),
            verdicts,
        };
        let topics = outline::topics(&source.text);
        for pick in judge.picks(&topics) {
            proposals.extend(placer.place(pick, source));
        }
        offered_guards.extend(guards::propose(source, bans, &enforcement));
    }
    for mut guard in offered_guards {
        placer.rename(&mut guard);
        proposals.push(guard);
    }
    proposals
}
