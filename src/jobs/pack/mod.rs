//! Turning a setup into a plugin, or one skill into an archive for claude.ai.

mod archive;
mod bundle;
mod documents;
mod evals;
mod guards;
mod handlers;
mod leftovers;
mod manifest;
mod names;
mod neighbours;
mod path_text;
mod paths;
mod stranded;

use std::path::{Path, PathBuf};

pub use archive::archive;
use bundle::Bundle;
use clap::ValueEnum;
use indexmap::IndexSet;
use serde::Serialize;

use super::review::Review;
use super::share::placed::Placed;
use super::share::{LeftOut, Reason, ShareError, require_accepted};
use crate::change::plan::{Part, Plan, Preview};
use crate::claude::client::listing::Listing;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Files, Layout, Places, Setup, Site};
use crate::format::name::Name;
use crate::system::disk;

#[derive(Clone, Debug)]
pub struct Request {
    pub name: Name,
    /// Absolute. The plugin's own folder, or the one that gets the archive.
    pub out: PathBuf,
    /// Whose setup it is: the project's or the user's.
    pub scope: Scope,
    /// Names and kinds. None stands for everything.
    pub only: Vec<String>,
    pub marketplace: bool,
    pub description: Option<String>,
    pub version: Option<String>,
    pub author: Option<String>,
    /// Files that may travel although they seem to hold a secret.
    pub not_secret: Vec<PathBuf>,
}

impl Request {
    pub fn new(name: Name, out: PathBuf) -> Self {
        Self {
            name,
            out,
            scope: Scope::Project,
            only: Vec::new(),
            marketplace: false,
            description: None,
            version: None,
            author: None,
            not_secret: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Packed {
    pub kind: Kind,
    pub name: String,
}

#[derive(Debug)]
pub struct Package {
    pub plan: Plan,
    pub packed: Vec<Packed>,
    pub left_out: Vec<LeftOut>,
    /// What its users need, and what may not work for them.
    pub warnings: Vec<String>,
}

/// Decides what `--only` lets through, and remembers what there was to choose from.
struct Selection<'a> {
    only: &'a [String],
    used: IndexSet<&'a str>,
    passed_over: IndexSet<String>,
}

impl Selection<'_> {
    /// The first of `names` is the one that it is listed by.
    fn takes(&mut self, kind: Kind, names: &[&str]) -> bool {
        let names_kind = |word: &str| match word.trim_end_matches('s') {
            "server" => kind == Kind::Mcp,
            "style" => kind == Kind::OutputStyle,
            singular => Kind::from_str(singular, false) == Ok(kind),
        };
        let fitting: Vec<_> = self
            .only
            .iter()
            .map(String::as_str)
            .filter(|it| names.contains(it) || names_kind(it))
            .collect();
        let is_taken = self.only.is_empty() || !fitting.is_empty();
        self.used.extend(fitting);
        if !is_taken && let Some(name) = names.first() {
            self.passed_over.insert((*name).to_owned());
        }
        is_taken
    }
}

/// The one site that is packed. What lies above it, or in the other scope, is not.
fn own_setup(scope: Scope, places: &Places) -> Result<Setup, ShareError> {
    let layout = if scope == Scope::User {
        Layout::Config
    } else {
        Layout::Project
    };
    Ok(Setup::of_sites(
        places,
        Files::default(),
        vec![Site::new(layout, places.boundary(scope)?)],
    ))
}

pub fn plugin(
    request: &Request,
    places: &Places,
    recorded: &[Part],
) -> Result<Package, ShareError> {
    let setup = own_setup(request.scope, places)?;
    let site = &setup.sites[0];
    require_apart(&request.out, site)?;
    let shared = || {
        setup
            .settings()
            .iter()
            .filter(|file| file.scope != Scope::Local)
    };
    for file in shared() {
        require_accepted(file, places)?;
    }

    let listing = Listing::of(&setup);
    let mut selection = Selection {
        only: &request.only,
        used: IndexSet::new(),
        passed_over: IndexSet::new(),
    };
    let mut bundle = Bundle::new(request, &setup, site);
    // Everything is chosen before anything is copied, since each part may refer to any other.
    let documents = documents::choose(&listing, &mut selection, &mut bundle);
    let servers = handlers::choose_servers(&mut selection, &mut bundle)?;
    for document in &documents {
        documents::add(document, &mut bundle);
    }
    handlers::add_servers(servers, &mut bundle);
    let in_file = guards::add(&mut selection, &mut bundle)?;
    let guards = handlers::add_hooks(shared(), in_file, &mut selection, &mut bundle);
    if let Some(name) = request
        .only
        .iter()
        .find(|name| !selection.used.contains(name.as_str()))
    {
        let known = selection
            .passed_over
            .into_iter()
            .chain(bundle.packed.into_iter().map(|it| it.name))
            .collect();
        return Err(ShareError::NoSuchPart {
            name: name.clone(),
            known,
        });
    }
    if bundle.packed.is_empty() {
        let nothing = ShareError::NothingToPack(disk::slashed(&site.setup_folder()));
        return Err(bundle
            .left_out
            .into_iter()
            .next()
            .map_or(nothing, ShareError::Unpackable));
    }
    bundle.left_out.extend(
        selection
            .passed_over
            .into_iter()
            .map(|name| LeftOut::new(name, Reason::NotChosen)),
    );
    leftovers::list(&guards, &mut bundle);

    let plan = plan(&mut bundle, places, recorded)?;
    Ok(bundle.into_package(plan))
}

fn require_apart(out: &Path, site: &Site) -> Result<(), ShareError> {
    let real = disk::real_path(out).unwrap_or_else(|_| out.to_owned());
    let setup = site.setup_folder();
    if real.starts_with(&setup) || out.starts_with(&setup) || site.root.starts_with(&real) {
        return Err(ShareError::OutInsideSetup(disk::slashed(out)));
    }
    Ok(())
}

/// Takes the bundle's files into a plan, which also deletes what an earlier run left behind.
fn plan(bundle: &mut Bundle, places: &Places, recorded: &[Part]) -> Result<Plan, ShareError> {
    let request = bundle.request;
    let placed = Placed::by(&request.out, Scope::Project, recorded);
    let mut plan = Plan::new(format!("pack {}", request.name));
    for (name, content) in std::mem::take(&mut bundle.files) {
        placed.put(&mut plan, &request.out.join(name), content);
    }
    for (path, bytes) in placed.stale_files(&plan) {
        plan.delete(path, bytes.0);
    }
    plan.assign_to(&placed.owner);
    // Unassigned: once they are there, these two are their author's to edit.
    manifest::add(request, &bundle.packed, places, &mut plan)?;
    Ok(plan)
}

/// The review of the plugin as it would be written. The bundle has left out each source with a
/// secret; this also sees what was written anew, such as the manifest.
pub fn review(request: &Request, places: &Places, preview: &Preview) -> Review {
    let site = Site::new(Layout::Plugin, &request.out);
    Review::of_site(site, places, preview, |_| true)
}
