//! One skill, command or subagent: its name, its text and its standing, as far as its own file decides them.

use std::path::PathBuf;

use crate::claude::client::hook_shape;
use crate::claude::client::memory::PathFilter;
use crate::claude::facts::{Kind, names};
use crate::claude::project::{Document, Layout, Places};
use crate::format::frontmatter::State;
use crate::format::tree::Node;
use crate::system::disk::ReadError;

/// Characters of the body's first line that stand in for a missing description.
const FIRST_LINE_CHARS: usize = 100;
const AGENT_NAME_CHARS: usize = 256;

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

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Listed,
    /// Listed by name alone, because the budget ran out.
    OverBudget,
    /// Listed by name alone, because `skillOverrides` says so.
    NameOnly,
    /// Unlisted until a file that matches its `paths` is read or written.
    Waiting {
        paths: Vec<String>,
    },
    /// It has `disable-model-invocation`.
    UserOnly,
    /// In a plugin, one without a description is left to `/name`.
    Undescribed,
    /// `skillOverrides` holds `off` or `user-invocable-only` for it.
    Overridden {
        value: String,
    },
    /// A deny rule refuses every call to it.
    Denied {
        rule: String,
    },
    /// Another file holds its name.
    Shadowed {
        by: PathBuf,
    },
    Skipped(Skip),
}

/// Why the client passes over a file without a word.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Skip {
    #[error("{0}")]
    Unreadable(ReadError),
    #[error("its folder name is reserved for skills synced from claude.ai")]
    ReservedFolder,
    #[error("it doesn't open with frontmatter between two `---` lines")]
    NoFrontmatter,
    #[error("its frontmatter is not valid YAML")]
    BrokenFrontmatter,
    #[error("it has no `name`")]
    NoName,
    #[error("its `name` starts with `-`, holds `:` or is over {AGENT_NAME_CHARS} characters long")]
    BadName,
    #[error("it has no `description` that is text")]
    NoDescription,
    #[error("its `hooks` are malformed")]
    BrokenHooks,
}

impl Standing {
    /// Why the model doesn't get the text, as a clause. `None` if it does.
    pub fn reason(&self, places: &Places) -> Option<String> {
        Some(match self {
            Self::Listed => return None,
            Self::OverBudget => {
                "the skill listing is over its budget, so only its name is shown".to_owned()
            }
            Self::NameOnly => {
                "`skillOverrides` has it as `name-only`, so only its name is shown".to_owned()
            }
            Self::Waiting { paths } => format!(
                "it is hidden until Claude reads or writes {}",
                paths.join(" or ")
            ),
            Self::UserOnly => {
                "it has `disable-model-invocation`, so only you can start it".to_owned()
            }
            Self::Undescribed => {
                "it is in a plugin and has no `description`, so only you can start it".to_owned()
            }
            Self::Overridden { value } => format!("`skillOverrides` has it as `{value}`"),
            Self::Denied { rule } => format!("the deny rule `{rule}` refuses it"),
            Self::Shadowed { by } => format!("{} has the same name and wins", places.show(by)),
            Self::Skipped(skip) => format!("it doesn't load: {skip}"),
        })
    }
}

impl<'a> Entry<'a> {
    pub(super) fn skill(document: &'a Document, plugin: Option<&str>, cap: usize) -> Self {
        let mut entry = Self::invocable(document, plugin, cap, "Skill");
        entry.alias = document
            .frontmatter
            .text("name")
            .filter(|name| !name.is_empty() && *name != document.slug);
        // The client ignores `paths` in a plugin.
        let filter = PathFilter::of(&document.frontmatter).filter(|_| plugin.is_none());
        if document.slug == names::SYNCED_SKILLS && plugin.is_none() {
            entry.standing = Standing::Skipped(Skip::ReservedFolder);
        } else if let (Standing::Listed, Some(PathFilter(paths))) = (&entry.standing, filter) {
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
        text.extend(field("when_to_use").map(|more| format!(" - {more}")));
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
        let (name, description) = (field("name"), field("description"));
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
        self.name
            .split_once(':')
            .filter(|_| in_plugin)
            .map_or(&self.name, |(_, name)| name)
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
        let (mut allowed, refused) = (list("tools"), list("disallowedTools"));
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
