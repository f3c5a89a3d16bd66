//! One skill, command or subagent: its name, its text and its standing, as far as its own file
//! decides them.

use super::{Skip, Standing};
use crate::claude::client::hook_shape;
use crate::claude::client::memory::PathFilter;
use crate::claude::facts::limits::{AGENT_NAME_CHARS, FIRST_LINE_CHARS};
use crate::claude::facts::{Kind, names};
use crate::claude::project::{Document, Layout};
use crate::format::frontmatter::State;
use crate::format::tree::Node;

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// [`Kind::Skill`], which includes commands, or [`Kind::Subagent`].
    pub kind: Kind,
    pub document: &'a Document,
    /// What the model calls it by, with `plugin:` in front in a plugin.
    pub name: String,
    /// A skill's `name` field, where that differs from its folder.
    pub alias: Option<String>,
    /// The description and `when_to_use` as the model gets them, if its standing lets it.
    pub text: String,
    /// What the cap on one entry took off the end of the text.
    pub cut: String,
    pub standing: Standing,
}

impl<'a> Entry<'a> {
    pub(super) fn skill(document: &'a Document, plugin: Option<&str>, cap: usize) -> Self {
        let mut entry = Self::invocable(document, plugin, cap, "Skill");
        entry.alias = document
            .frontmatter
            .text("name")
            .filter(|name| !name.is_empty() && *name != document.slug);
        // In a plugin, no folder name is reserved and the client ignores `paths`.
        if plugin.is_some() {
            return entry;
        }
        if document.slug == names::SYNCED_SKILLS {
            entry.standing = Standing::Skipped(Skip::ReservedFolder);
        } else if entry.standing == Standing::Listed
            && let Some(PathFilter(paths)) = PathFilter::of(&document.frontmatter)
        {
            entry.standing = Standing::Waiting { paths };
        }
        entry
    }

    pub(super) fn command(document: &'a Document, plugin: Option<&str>, cap: usize) -> Self {
        Self::invocable(document, plugin, cap, "Custom command")
    }

    fn invocable(
        document: &'a Document,
        plugin: Option<&str>,
        cap: usize,
        last_resort: &str,
    ) -> Self {
        let field = |key| {
            document
                .frontmatter
                .text(key)
                .map(|text| one_line(&text))
                .filter(|text| !text.is_empty())
        };
        let mut text = field("description")
            .or_else(|| first_line(document.body()))
            .unwrap_or(last_resort.to_owned());
        if let Some(more) = field("when_to_use") {
            text = format!("{text} - {more}");
        }
        let mut text = text.replace('<', "&lt;").replace('>', "&gt;");
        let cut = cut_to(&mut text, cap, "…");
        let standing = match &document.unreadable {
            Some(error) => Standing::Skipped(Skip::Unreadable(error.clone())),
            None if document.frontmatter.flag("disable-model-invocation") == Some(true) => {
                Standing::UserOnly
            }
            None if plugin.is_some()
                && field("description")
                    .or_else(|| field("when_to_use"))
                    .is_none() =>
            {
                Standing::Undescribed
            }
            None => Standing::Listed,
        };
        Self {
            kind: Kind::Skill,
            document,
            name: prefixed(plugin, &document.slug),
            alias: None,
            text,
            cut,
            standing,
        }
    }

    pub(super) fn agent(document: &'a Document, plugin: Option<&str>) -> Self {
        let field = |key| {
            document
                .frontmatter
                .fields
                .get(key)
                .and_then(Node::as_str)
                .filter(|text| !text.is_empty())
        };
        let name = field("name");
        let description = field("description");
        let is_bad = |name: &str| {
            name.starts_with('-') || name.contains(':') || name.chars().count() > AGENT_NAME_CHARS
        };
        let hooks = document.frontmatter.fields.get("hooks");
        let skip = match (&document.unreadable, &document.frontmatter.state) {
            (Some(error), _) => Some(Skip::Unreadable(error.clone())),
            // A plugin's subagent falls back on its file name and a stock description.
            _ if plugin.is_some() => None,
            (_, State::Absent) => Some(Skip::NoFrontmatter),
            (_, State::Broken { .. }) => Some(Skip::BrokenFrontmatter),
            _ if name.is_none() => Some(Skip::NoName),
            _ if name.is_some_and(is_bad) => Some(Skip::BadName),
            _ if description.is_none() => Some(Skip::NoDescription),
            _ => hooks
                .is_some_and(|hooks| !hook_shape::of_events(hooks).is_empty())
                .then_some(Skip::BrokenHooks),
        };
        let stock = || {
            plugin
                .map(|plugin| format!("Agent from {plugin} plugin"))
                .unwrap_or_default()
        };
        Self {
            kind: Kind::Subagent,
            document,
            name: prefixed(
                plugin,
                &(plugin.map(|_| groups(document)).unwrap_or_default()
                    + name.unwrap_or(&document.slug)),
            ),
            alias: None,
            text: description.map_or_else(stock, |text| text.replace("\\n", "\n")),
            cut: String::new(),
            standing: skip.map_or(Standing::Listed, Standing::Skipped),
        }
    }

    /// Whether the client keeps it at all, for the model or for `/name`.
    pub fn loads(&self) -> bool {
        !matches!(
            self.standing,
            Standing::Shadowed { .. } | Standing::Skipped(_)
        )
    }

    /// The name without its plugin's.
    pub fn short_name(&self) -> &str {
        let in_plugin = self.document.site.layout == Layout::Plugin;
        match self.name.split_once(':') {
            Some((_, name)) if in_plugin => name,
            _ => &self.name,
        }
    }

    /// Whether a person or the model would mean it by this name.
    pub fn answers_to(&self, name: &str) -> bool {
        let bare = name.strip_prefix(self.plugin_prefix()).unwrap_or(name);
        bare == self.short_name() || Some(bare) == self.alias.as_deref()
    }

    fn plugin_prefix(&self) -> &str {
        self.name
            .strip_suffix(self.short_name())
            .unwrap_or_default()
    }

    /// Its line in the first turn's listing, if it has one.
    pub fn line(&self) -> Option<String> {
        match self.standing {
            Standing::Listed => Some(self.full_line()),
            Standing::Denied { .. } if self.kind == Kind::Skill => Some(self.full_line()),
            Standing::OverBudget | Standing::NameOnly => Some(self.name_line()),
            _ => None,
        }
    }

    /// The line that it has when nothing holds it back.
    pub fn full_line(&self) -> String {
        let tools = if self.kind == Kind::Subagent {
            format!(" (Tools: {})", self.tools())
        } else {
            String::new()
        };
        format!("{}: {}{tools}", self.name_line(), self.text)
    }

    pub(super) fn name_line(&self) -> String {
        self.alias.as_ref().map_or_else(
            || format!("- {}", self.name),
            |alias| format!("- {} ({}{alias})", self.name, self.plugin_prefix()),
        )
    }

    fn tools(&self) -> String {
        let list = |key| self.document.frontmatter.words(key).unwrap_or_default();
        let mut allowed = list("tools");
        let refused = list("disallowedTools");
        if allowed.is_empty() || allowed == ["*"] {
            let except = if refused.is_empty() { "" } else { " except " };
            return format!("All tools{except}{}", refused.join(", "));
        }
        allowed.retain(|tool| !refused.contains(tool));
        if allowed.is_empty() {
            "None".to_owned()
        } else {
            allowed.join(", ")
        }
    }
}

fn prefixed(plugin: Option<&str>, name: &str) -> String {
    plugin.map_or_else(|| name.to_owned(), |plugin| format!("{plugin}:{name}"))
}

/// The folders between `agents/` and the file, each with a colon after it.
fn groups(agent: &Document) -> String {
    let folders = agent
        .folder()
        .strip_prefix(agent.site.setup_folder().join("agents"));
    folders
        .into_iter()
        .flatten()
        .map(|folder| format!("{}:", folder.display()))
        .collect()
}

/// Each run of line breaks becomes a space. Other spacing stays.
fn one_line(text: &str) -> String {
    text.trim()
        .split('\n')
        .flat_map(|line| line.split('\r'))
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn first_line(body: &str) -> Option<String> {
    let line = body.lines().map(str::trim).find(|line| !line.is_empty())?;
    let heading = line.trim_start_matches('#');
    let mut line = if heading.starts_with(char::is_whitespace) {
        heading.trim_start()
    } else {
        line
    }
    .to_owned();
    cut_to(&mut line, FIRST_LINE_CHARS, "...");
    Some(line)
}

/// Shortens a longer text to `limit` characters, `mark` included, and returns what it took off.
fn cut_to(text: &mut String, limit: usize, mark: &str) -> String {
    if text.len() <= limit {
        return String::new();
    }
    let offset = |index| text.char_indices().nth(index).map(|(offset, _)| offset);
    let Some(end) = offset(limit).and_then(|_| offset(limit.saturating_sub(mark.chars().count())))
    else {
        return String::new();
    };
    let cut = text.split_off(end);
    text.push_str(mark);
    cut
}
