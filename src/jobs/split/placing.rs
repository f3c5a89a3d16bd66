//! Where each chosen section goes, and what that saves.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::judge::Pick;
use super::naming::{self, Names};
use super::{Destination, Doubt, Proposal, Source, doubt, pointer, skill};
use crate::claude::client::listing::{Listing, Window};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::{lines, terminal};
use crate::jobs::context::tokens;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Occasion;
use crate::language::words;
use crate::system::disk;
use crate::system::git::Ignores;

/// Plain files go in the first of these folders that git doesn't ignore.
const REFERENCE_FOLDERS: [&str; 2] = [".claude/docs", ".agents/docs"];
/// From this share of words on, two descriptions compete for the same requests.
const RIVAL_OVERLAP: f32 = 0.6;
/// With less room in the listing than this, no description would fit.
const SHORTEST_LISTING: usize = 60;
/// After so many tasks were turned away, the rest go to plain files undescribed.
const MOST_TURNED_AWAY: usize = 20;
const MOST_EVIDENCE: usize = 3;

pub struct Placer<'a> {
    setup: &'a Setup,
    ignores: Ignores,
    names: Names,
    /// The plain files that are proposed.
    references: FxHashSet<PathBuf>,
    /// The name and description of each skill, those that are proposed included.
    skills: Vec<(String, String)>,
    /// The columns that are left in the skill listing.
    room: usize,
    /// How many tasks were turned away from the listing, each after the cost of describing it.
    turned_away: usize,
}

impl<'a> Placer<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let listing = Listing::of(setup);
        let skills = listing.skills.iter();
        // A teammate may use a model with a smaller context.
        let limit = listing
            .budget
            .limit
            .min(listing.budget.limit_in(Window::Small));
        Self {
            setup,
            ignores: Ignores::new(setup.places.home.as_deref()),
            names: Names::default(),
            references: FxHashSet::default(),
            skills: skills
                .map(|it| (it.name.clone(), it.text.clone()))
                .collect(),
            room: limit.saturating_sub(listing.budget.wanted),
            turned_away: 0,
        }
    }

    /// Gives a guard's proposal a name that no move has.
    pub fn rename(&mut self, guard: &mut Proposal<'_>) {
        guard.name = self.names.give(guard.name.clone(), |_| false);
    }

    /// `None` if the scope has no place for it.
    pub fn place<'s>(&mut self, pick: Pick<'_>, source: &'s Source) -> Option<Proposal<'s>> {
        let wanted = naming::of_section(&pick, source.tongue);
        let (name, destination) = self.destination(&pick, wanted, source)?;
        let topic = pick.topic;
        let pointer = pointer::line(&pick, &name, &destination, source, &self.setup.places);
        let own_end = topic.span.start + topic.own_text().len();
        let end = lines::next_line_start(&source.text, own_end).min(topic.span.end);
        let listed = listing_line(&name, &destination);
        let stays = tokens::estimate(&pointer) + tokens::estimate(&listed);
        let leaves = source.text.get(topic.lead_start..end)?;
        let saves = tokens::estimate(leaves).saturating_sub(stays);

        let mut doubts = pick.doubts;
        if saves == 0 {
            doubts.push(Doubt::SavesNothing);
        }
        doubts.extend(self.doubts(&name, &destination, source));
        let columns = terminal::width(&listed);
        if columns > self.room {
            doubts.push(Doubt::ListingFull);
        }
        self.room = self.room.saturating_sub(columns);
        let signs = pick.signs.iter().take(MOST_EVIDENCE);
        Some(Proposal {
            source,
            span: topic.span.start..end,
            lead_start: topic.lead_start,
            title: topic.title.text.clone(),
            name,
            destination,
            pointer,
            saves,
            evidence: signs.map(|sign| sign.words()).collect(),
            doubts,
        })
    }

    /// A rule if it names its files, a skill if it is a task, and otherwise a plain file.
    fn destination(
        &mut self,
        pick: &Pick<'_>,
        wanted: Name,
        source: &Source,
    ) -> Option<(Name, Destination)> {
        let scope = source.scope;
        if let Some(paths) = &pick.globs
            && self.has_place_for(Kind::Rule, &wanted, scope)
        {
            return self.as_rule(paths.clone(), wanted, scope);
        }
        if scope == Scope::User {
            // Claude must ask before it reads a file outside the project, but not to use a skill.
            return self.as_skill(pick, wanted, source);
        }
        self.as_fitting_skill(pick, &wanted, source)
            .or_else(|| self.as_reference(pick, wanted))
    }

    fn as_rule(
        &mut self,
        paths: Vec<String>,
        wanted: Name,
        scope: Scope,
    ) -> Option<(Name, Destination)> {
        let (name, file) = self.free_file(Kind::Rule, wanted, scope)?;
        Some((name, Destination::Rule { paths, file }))
    }

    fn as_skill(
        &mut self,
        pick: &Pick<'_>,
        wanted: Name,
        source: &Source,
    ) -> Option<(Name, Destination)> {
        let (name, main) = self.free_file(Kind::Skill, naming::for_skill(wanted), source.scope)?;
        let brief = Box::new(skill::brief(pick, &name, source, self.setup).ok()?);
        let file = skill::text_file(&main, pick.topic.own_text());
        Some((name, Destination::Skill { brief, file }))
    }

    /// The section as a skill, if it is a task that has room in the listing and no rival there.
    fn as_fitting_skill(
        &mut self,
        pick: &Pick<'_>,
        wanted: &Name,
        source: &Source,
    ) -> Option<(Name, Destination)> {
        let has_room = self.room >= SHORTEST_LISTING && self.turned_away < MOST_TURNED_AWAY;
        if !has_room || !skill::is_task(pick) || !skill::can_hold(pick.topic.own_text(), source) {
            return None;
        }
        let wanted = naming::for_skill(wanted.clone());
        if !self.has_place_for(Kind::Skill, &wanted, source.scope) {
            return None;
        }
        let brief = Box::new(skill::brief(pick, &wanted, source, self.setup).ok()?);
        let columns = terminal::width(&listed(&wanted, &brief.description));
        if columns > self.room || self.has_rival(pick, &wanted, &brief.description) {
            self.turned_away += 1;
            return None;
        }
        let (name, file) = self.free_file(Kind::Skill, wanted, source.scope)?;
        self.skills
            .push((name.to_string(), brief.description.clone()));
        Some((name, Destination::Skill { brief, file }))
    }

    fn has_rival(&self, pick: &Pick<'_>, wanted: &Name, description: &str) -> bool {
        let overlap = words::overlap_with(description);
        // There are many things to add, but one way to release.
        let occasion = pick.occasion.filter(|it| *it != Occasion::HowTo);
        self.skills.iter().any(|(name, text)| {
            name == wanted.as_str()
                || overlap(text) >= RIVAL_OVERLAP
                || occasion.is_some_and(|it| it.is_in(name))
        })
    }

    fn as_reference(&mut self, pick: &Pick<'_>, wanted: Name) -> Option<(Name, Destination)> {
        let setup = self.setup;
        let mut folders = REFERENCE_FOLDERS.to_vec();
        let example = |folder: &str| reference_file(setup, folder, wanted.as_str());
        folders.retain(|folder| self.can_create(&example(folder)));
        let is_kept = |folder: &&&str| !doubt::is_ignored(&example(folder), &self.ignores);
        let folder = folders.iter().find(is_kept).or(folders.first())?;

        let exists = |name: &Name| {
            setup
                .files
                .exists(&reference_file(setup, folder, name.as_str()))
        };
        let name = self.names.give(wanted, exists);
        let stem = naming::file_stem(pick, &name);
        let mut file = reference_file(setup, folder, &stem);
        if setup.files.exists(&file) || self.references.contains(&file) {
            file = reference_file(setup, folder, &format!("{stem}-{name}"));
        }
        self.references.insert(file.clone());
        Some((name, Destination::Reference { file }))
    }

    /// A name that nothing of this kind has, and its main file.
    fn free_file(&mut self, kind: Kind, wanted: Name, scope: Scope) -> Option<(Name, PathBuf)> {
        let setup = self.setup;
        let file_of = |name: &Name| setup.places.file_of(kind, name.as_str(), scope).ok();
        let exists = |name: &Name| file_of(name).is_some_and(|file| setup.files.exists(&file));
        let name = self.names.give(wanted, exists);
        let file = file_of(&name)?;
        Some((name, file))
    }

    fn has_place_for(&self, kind: Kind, name: &Name, scope: Scope) -> bool {
        let file = self.setup.places.file_of(kind, name.as_str(), scope);
        file.is_ok_and(|file| self.can_create(&file))
    }

    /// A folder above it may be a link out of the project, or a link that git wrote as a file.
    fn can_create(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().skip(1);
        let Some(nearest) = folders.find(|it| it.symlink_metadata().is_ok()) else {
            return false;
        };
        let leads_out = |real: PathBuf| self.setup.places.leads_out(nearest, &real);
        nearest.is_dir() && !disk::real_path(nearest).is_ok_and(leads_out)
    }

    /// The doubts that come with a destination.
    fn doubts(&self, name: &Name, destination: &Destination, source: &Source) -> Vec<Doubt> {
        let places = &self.setup.places;
        let mut doubts = Vec::new();
        let mut files = Vec::from_iter(destination.file().map(PathBuf::from));
        // Any tool can follow a link to a plain file.
        if !matches!(destination, Destination::Reference { .. }) {
            doubts.extend(source.shared_as.map(Doubt::Shared));
            files.extend(places.file_of(destination.kind(), name.as_str(), source.scope));
        }
        doubts.extend(doubt::about_git(source, &files, places, &self.ignores));
        doubts
    }
}

/// Whether a section was moved to a plain file of this name.
pub fn has_reference(setup: &Setup, name: &str) -> bool {
    let mut folders = REFERENCE_FOLDERS.into_iter();
    folders.any(|folder| setup.files.exists(&reference_file(setup, folder, name)))
}

fn reference_file(setup: &Setup, folder: &str, name: &str) -> PathBuf {
    let mut file = setup.places.root.clone();
    file.extend(folder.split('/'));
    file.join(format!("{name}.md"))
}

/// What a skill adds to every session.
fn listing_line(name: &Name, destination: &Destination) -> String {
    match destination {
        Destination::Skill { brief, .. } => listed(name, &brief.description),
        _ => String::new(),
    }
}

fn listed(name: &Name, description: &str) -> String {
    format!("- {name}: {description}\n")
}
