//! Which skills, commands and subagents load, and what the model is shown of each.
//!
//! It describes the first turn on a machine where no skill has been used yet, so it is the same for
//! a whole team.

mod budget;
mod entry;
mod standing;

pub use budget::{Budget, Window};
pub use entry::Entry;
use rustc_hash::FxHashMap;
pub use standing::{Skip, Standing};

use super::settings;
use crate::claude::facts::{Kind, Scope, limits};
use crate::claude::project::{Document, Layout, Setup, Site};
use crate::format::json;
use crate::format::tree::Node;

#[derive(Clone, Debug)]
pub struct Listing<'a> {
    /// Skills and then commands, in the order in which they claim a name and a share of the budget.
    pub skills: Vec<Entry<'a>>,
    pub agents: Vec<Entry<'a>>,
    pub budget: Budget,
}

impl<'a> Listing<'a> {
    /// The listing for the model that the settings select.
    pub fn of(setup: &'a Setup) -> Self {
        Self::in_window(setup, Window::of(setup))
    }

    pub fn in_window(setup: &'a Setup, window: Window) -> Self {
        let cap = setting(setup, &["skillListingMaxDescChars"])
            .and_then(Node::as_f64)
            .filter(|cap| *cap >= 1.0);
        let cap = cap.map_or(limits::LISTING_ENTRY_CHARS, |cap| cap as usize);
        let plugins = plugin_names(setup);
        let plugin = |document: &Document| {
            plugins
                .iter()
                .find(|(site, _)| **site == document.site)
                .map(|(_, name)| &**name)
        };

        let skills =
            user_then_nearest(setup.skills()).map(|skill| Entry::skill(skill, plugin(skill), cap));
        let commands =
            user_then_nearest(setup.commands()).map(|file| Entry::command(file, plugin(file), cap));
        let mut skills: Vec<_> = skills.chain(commands).collect();
        shadow_skills(&mut skills, setup.skills().len());
        // Among subagents the last wins: the project's over the user's, and the nearest folder's
        // over the rest.
        let mut agents: Vec<_> = setup
            .agents()
            .iter()
            .map(|agent| Entry::agent(agent, plugin(agent)))
            .collect();
        shadow(agents.iter_mut().rev());

        override_standings(setup, &mut skills);
        let budget = Budget::share_out(setup, window, &mut skills);
        // A denied skill is still listed, and so has had its share.
        let denied = denied_rules(setup);
        for entry in skills
            .iter_mut()
            .chain(&mut agents)
            .filter(|entry| entry.loads())
        {
            if let Some(standing) = denial(entry, &denied) {
                entry.standing = standing;
            }
        }
        Self {
            skills,
            agents,
            budget,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.skills.iter().chain(&self.agents)
    }

    /// The skills whose descriptions don't fit.
    pub fn over_budget(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.skills
            .iter()
            .filter(|entry| entry.standing == Standing::OverBudget)
    }
}

/// The value that wins among the settings files.
fn setting<'a>(setup: &'a Setup, keys: &[&str]) -> Option<&'a Node> {
    settings::effective(setup, keys).map(|(_, node)| node)
}

fn user_then_nearest(documents: &[Document]) -> impl Iterator<Item = &Document> {
    let mut sorted: Vec<_> = documents.iter().collect();
    sorted.sort_by_cached_key(|Document { site, slug, .. }| {
        let depth = site.root.components().count();
        (
            site.scope != Scope::User,
            site.layout == Layout::Plugin,
            std::cmp::Reverse(depth),
            slug.to_lowercase(),
        )
    });
    sorted.into_iter()
}

fn plugin_names(setup: &Setup) -> Vec<(&Site, String)> {
    let name = |site: &Site| {
        let manifest = setup
            .files
            .read_text(&site.root.join(".claude-plugin/plugin.json"))
            .ok()??;
        Some(
            json::parse(&manifest)
                .ok()?
                .get("name")?
                .as_str()?
                .to_owned(),
        )
    };
    let folder = |site: &Site| {
        site.root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let plugins = setup
        .sites
        .iter()
        .filter(|site| site.layout == Layout::Plugin);
    plugins
        .map(|site| (site, name(site).unwrap_or_else(|| folder(site))))
        .collect()
}

/// A skill wins over a command, except in a plugin. There a command that only a person can start
/// leaves the skill to the model, and any other takes its place.
fn shadow_skills(entries: &mut [Entry<'_>], first_command: usize) {
    let is_in_plugin = |entry: &&mut Entry<'_>| entry.document.site.layout == Layout::Plugin;
    let (skills, commands) = entries.split_at_mut(first_command);
    let (mut of_plugins, others): (Vec<_>, Vec<_>) = commands.iter_mut().partition(is_in_plugin);
    of_plugins.retain(|command| command.standing != Standing::UserOnly);
    shadow(of_plugins.into_iter().chain(skills).chain(others));
}

/// Gives each name to the first entry that claims it.
fn shadow<'e, 'a: 'e>(entries: impl Iterator<Item = &'e mut Entry<'a>>) {
    let mut holders = FxHashMap::default();
    for entry in entries.filter(|entry| entry.loads()) {
        let holder: &Document = holders.entry(entry.name.clone()).or_insert(entry.document);
        if holder.path != entry.document.path {
            entry.standing = Standing::Shadowed {
                by: holder.path.clone(),
            };
        }
    }
}

fn denied_rules(setup: &Setup) -> Vec<&str> {
    let lists = settings::accepted(setup).filter_map(|file| file.at(&["permissions", "deny"]));
    lists
        .flat_map(Node::items)
        .filter_map(Node::as_str)
        .collect()
}

fn denial(entry: &Entry<'_>, denied: &[&str]) -> Option<Standing> {
    let tools: &[&str] = if entry.kind == Kind::Skill {
        &["Skill"]
    } else {
        &["Agent", "Task"]
    };
    let covers = |rule: &&&str| {
        let (tool, name) = rule
            .strip_suffix(')')
            .and_then(|rule| rule.split_once('('))
            .unwrap_or((rule, &entry.name));
        tools.contains(&tool) && name.trim_end_matches(" *") == entry.name
    };
    denied.iter().find(covers).map(|rule| Standing::Denied {
        rule: (*rule).to_owned(),
    })
}

fn override_standings(setup: &Setup, skills: &mut [Entry<'_>]) {
    let maps = settings::accepted(setup).filter_map(|file| file.at(&["skillOverrides"]));
    let overrides: FxHashMap<_, _> = maps
        .flat_map(Node::members)
        .map(|it| (it.key.as_str(), it.node.as_str()))
        .collect();
    for skill in skills
        .iter_mut()
        .filter(|skill| skill.loads() && skill.document.site.layout != Layout::Plugin)
    {
        skill.standing = match overrides.get(skill.name.as_str()).copied().flatten() {
            Some("name-only") if skill.standing == Standing::Listed => Standing::NameOnly,
            Some(value @ ("off" | "user-invocable-only")) => Standing::Overridden {
                value: value.to_owned(),
            },
            _ => continue,
        };
    }
}

#[cfg(test)]
mod tests;
