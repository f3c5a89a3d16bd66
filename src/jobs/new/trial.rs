//! Trying a description on its prompts, among the siblings that it will have.

use super::{GenerateError, Job};
use crate::brief::prompts::{self, Prompts, Score};
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::claude::facts::Kind;
use crate::claude::project::{Document, Layout, Site};
use crate::format::frontmatter::Frontmatter;
use crate::trigger::{Basis, Scorer, Verdict};

/// The description, and the prompts that test it. One of our own is revised until they reach it.
pub(super) fn description_and_prompts(job: &Job<'_>) -> Result<(String, Prompts), GenerateError> {
    let description = job.description();
    let given = &job.request.options.prompts;
    let has_own_prompts = !given.shown.is_empty()
        || !given.held_out.is_empty()
        || !job.blueprint.manifest.should_trigger.is_empty();
    let topic = match &job.topic {
        Some(topic) if !has_own_prompts && job.brief.should_trigger.is_empty() => topic,
        _ => {
            let briefed = Prompts {
                should_trigger: job.brief.should_trigger.clone(),
                should_not_trigger: job.brief.should_not_trigger.clone(),
            };
            return Ok((description, briefed));
        }
    };

    let document = Document {
        site: Site::new(Layout::Project, &job.setup.places.root),
        path: job.file()?,
        slug: job.name.to_string(),
        text: String::new(),
        frontmatter: Frontmatter::parse(""),
        unreadable: None,
    };
    let mut listing = Listing::of(job.setup);
    for entries in [&mut listing.skills, &mut listing.agents] {
        entries.retain(|entry| entry.document.path != document.path);
    }
    let listed = listing
        .entries()
        .filter(|it| it.standing == Standing::Listed);
    let siblings: Vec<_> = listed.map(|entry| entry.text.as_str()).collect();
    let mut drafted = Prompts::of(topic, &siblings);
    drafted
        .should_trigger
        .retain(|it| !given.unwanted.contains(it));

    let judge = |description: &str, prompts: &[&str]| {
        let entry = Entry {
            kind: job.request.kind,
            document: &document,
            name: job.command_name(),
            alias: None,
            text: description.to_owned(),
            cut: String::new(),
            standing: Standing::Listed,
        };
        scores(listing.clone(), &entry, prompts)
    };
    if job.given_description().is_some() || job.request.brief.is_some() {
        let fair = drafted.fair(&description, judge);
        return Ok((description, fair));
    }
    Ok(prompts::revise(topic, description, drafted, judge))
}

fn scores<'a>(mut listing: Listing<'a>, entry: &Entry<'a>, prompts: &[&str]) -> Vec<Score> {
    match entry.kind {
        Kind::Subagent => listing.agents.push(entry.clone()),
        _ => listing.skills.push(entry.clone()),
    }
    let mut scorer = Scorer::new(&listing);
    let score = |prompt: &&str| {
        let estimate = scorer.estimate(entry, prompt);
        Score {
            reaches: estimate.reaches(),
            fires: estimate.verdict == Verdict::Match,
            is_quoted: estimate.basis == Basis::Quoted,
            is_taken: estimate.rival.is_some(),
        }
    };
    prompts.iter().map(score).collect()
}
