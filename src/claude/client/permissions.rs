//! Permission rules: reading one, where its path is anchored, and what it covers.

use std::path::{Component, Path, PathBuf, Prefix};

use super::hook_io::Decision;
use crate::claude::facts::server::SERVER_PREFIX;
use crate::claude::facts::{Scope, Tool, tools};
use crate::claude::project::{JsonFile, Layout, Places};
use crate::format::glob::{Case, GlobError, PathPattern};
use crate::format::tree::Node;
use crate::system::disk;

/// The keys of `permissions`, in the order that the client consults them.
pub const LISTS: [(&str, Decision); 3] = [
    ("deny", Decision::Deny),
    ("ask", Decision::Ask),
    ("allow", Decision::Allow),
];

/// The key of the list that holds the rules for a decision.
pub fn list_of(decision: Decision) -> &'static str {
    LISTS
        .iter()
        .find(|(_, listed)| *listed == decision)
        .map_or("", |(key, _)| key)
}

/// `Tool` or `Tool(specifier)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule<'a> {
    pub tool: &'a str,
    /// `None` for every use of the tool, which `Tool(*)` means too.
    pub specifier: Option<&'a str>,
}

/// Why the client drops a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("it names no tool")]
    NoTool,
    #[error("its parentheses don't pair up; write `Tool(specifier)`")]
    Parentheses,
    #[error("its parentheses are empty; leave them out to cover every use")]
    EmptySpecifier,
    #[error("a tool's name starts with a capital letter")]
    LowerCase,
}

impl<'a> Rule<'a> {
    pub fn parse(text: &'a str) -> Result<Self, RuleError> {
        let (tool, specifier) = match text.trim().split_once('(') {
            Some((tool, rest)) => (
                tool,
                Some(rest.strip_suffix(')').ok_or(RuleError::Parentheses)?),
            ),
            None => (text.trim(), None),
        };
        match (tool, specifier) {
            ("", _) => Err(RuleError::NoTool),
            _ if tool.contains(')') => Err(RuleError::Parentheses),
            (_, Some("")) => Err(RuleError::EmptySpecifier),
            _ if tool.starts_with(char::is_lowercase) && !tool.contains(['_', '*']) => {
                Err(RuleError::LowerCase)
            }
            _ => Ok(Self {
                tool,
                specifier: specifier.filter(|specifier| *specifier != "*"),
            }),
        }
    }

    /// The built-in tool that it is about, under its present name or a former one.
    pub fn built_in(&self) -> Option<Tool> {
        Tool::find(self.tool)
    }

    /// Whether its tool part names this tool: exactly, by an alias, by a wildcard, or as the tool's
    /// MCP server. A wildcard is not tested against aliases.
    pub fn names_tool(&self, name: &str) -> bool {
        let pattern = tools::current_name(self.tool);
        if let Some(tool) = Tool::find(name) {
            let fits = |tool: Tool| wildcard_matches(pattern, tool.name());
            return fits(tool) || tool.caught_with().is_some_and(fits);
        }
        let is_server = pattern.starts_with(SERVER_PREFIX) && pattern.matches("__").count() == 1;
        let rest = name.strip_prefix(pattern).unwrap_or_default();
        (is_server && rest.starts_with("__")) || wildcard_matches(pattern, name)
    }

    /// Whether its specifier covers one simple command, such as `git push origin`.
    pub fn covers_command(&self, command: &str) -> bool {
        let Some(pattern) = self.specifier else {
            return true;
        };
        match pattern
            .strip_suffix(" *")
            .or_else(|| pattern.strip_suffix(":*"))
        {
            Some(start) => {
                wildcard_matches(start, command) || wildcard_matches(&format!("{start} *"), command)
            }
            None => wildcard_matches(pattern, command),
        }
    }

    /// Its specifier, read as a path.
    pub fn path(&self) -> Option<RulePath<'a>> {
        let specifier = self.specifier?;
        let prefixes = [
            ("//", Anchor::Root),
            ("~/", Anchor::Home),
            ("/", Anchor::Source),
            ("./", Anchor::Start),
        ];
        let prefixed = prefixes
            .into_iter()
            .find_map(|(prefix, anchor)| Some((anchor, specifier.strip_prefix(prefix)?)));
        let (anchor, pattern) = prefixed.unwrap_or((Anchor::Start, specifier));
        Some(RulePath { anchor, pattern })
    }

    /// Whether its specifier covers the file at this absolute path, when it stands in the list for
    /// `decision`.
    pub fn covers_path(&self, file: &Path, decision: Decision, anchors: &Anchors) -> bool {
        let Some(path) = self.path() else {
            return true;
        };
        let Some(relative) = anchors.relative(path.anchor, file) else {
            return false;
        };
        path.compile(decision)
            .is_ok_and(|pattern| pattern.covers(&relative))
    }
}

/// What a rule's path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// `//path`: the root of the file system.
    Root,
    /// `~/path`.
    Home,
    /// `/path`: a folder that depends on the settings file.
    Source,
    /// `path` or `./path`: where the session started.
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RulePath<'a> {
    pub anchor: Anchor,
    /// What follows the anchor, in gitignore syntax.
    pub pattern: &'a str,
}

impl RulePath<'_> {
    /// The pattern for paths below the anchor. `data/**` denies at any depth, but allows only at
    /// the top.
    pub fn compile(&self, decision: Decision) -> Result<PathPattern, GlobError> {
        let is_one_folder = self
            .pattern
            .strip_suffix("/**")
            .is_some_and(|folder| !folder.contains('/'));
        let depth = match self.anchor {
            Anchor::Start if is_one_folder && decision != Decision::Allow => "**/",
            Anchor::Start => "",
            Anchor::Root | Anchor::Home | Anchor::Source => "/",
        };
        PathPattern::new(&[depth, self.pattern].concat(), Case::Ignored)
    }
}

/// The folders that the paths in one settings file start from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchors {
    pub source: PathBuf,
    pub start: PathBuf,
    pub home: Option<PathBuf>,
}

impl Anchors {
    /// For a session started at the project's root.
    pub fn of(file: &JsonFile, places: &Places) -> Self {
        let has_own_folder = file.scope != Scope::Local && file.site.layout != Layout::Plugin;
        let source = if has_own_folder {
            file.site.root.to_path_buf()
        } else {
            places.root.clone()
        };
        Self {
            source,
            start: places.root.clone(),
            home: places.home.clone(),
        }
    }

    /// An absolute path as a pattern with this anchor sees it, if it lies below the anchor.
    pub fn relative(&self, anchor: Anchor, path: &Path) -> Option<String> {
        let folder = match anchor {
            Anchor::Root => return Some(from_root(path)),
            Anchor::Home => self.home.as_ref()?,
            Anchor::Source => &self.source,
            Anchor::Start => &self.start,
        };
        path.strip_prefix(folder).ok().map(disk::slashed)
    }
}

/// An absolute path as it follows `//` in a rule: `C:\Users` is `c/Users`.
pub fn from_root(path: &Path) -> String {
    let names = path.components().filter_map(|component| match component {
        Component::Prefix(prefix) => match prefix.kind() {
            Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
                Some(char::from(letter).to_lowercase().collect())
            }
            _ => None,
        },
        Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    names.collect::<Vec<_>>().join("/")
}

/// One string in a settings file's `permissions` lists.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub file: &'a JsonFile,
    pub decision: Decision,
    pub node: &'a Node,
    pub text: &'a str,
}

impl<'a> Entry<'a> {
    pub fn rule(&self) -> Result<Rule<'a>, RuleError> {
        Rule::parse(self.text)
    }
}

/// A file's rules: deny, then ask, then allow. A plugin can't ship any.
pub fn entries(file: &JsonFile) -> impl Iterator<Item = Entry<'_>> {
    let lists: &[_] = if file.site.layout == Layout::Plugin {
        &[]
    } else {
        &LISTS
    };
    lists.iter().flat_map(move |&(key, decision)| {
        let nodes = file.at(&["permissions", key]).map_or(&[][..], Node::items);
        nodes.iter().filter_map(move |node| {
            let text = node.as_str()?;
            Some(Entry {
                file,
                decision,
                node,
                text,
            })
        })
    })
}

/// Whether the whole text matches a pattern in which `*` stands for anything, spaces and slashes
/// included.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = text.strip_prefix(parts.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    parts
        .try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule<'_> {
        Rule::parse(text).unwrap()
    }

    #[test]
    fn a_malformed_rule_says_why() {
        assert_eq!(Rule::parse("Bash(npm"), Err(RuleError::Parentheses));
        assert_eq!(Rule::parse("bash(x)"), Err(RuleError::LowerCase));
        assert_eq!(
            Rule::parse("Bash(*)"),
            Ok(Rule {
                tool: "Bash",
                specifier: None
            })
        );
        assert!(
            rule("mcp__db").names_tool("mcp__db__query")
                && !rule("mcp__db").names_tool("mcp__dbx__query")
        );
    }

    #[test]
    fn a_former_name_counts_only_when_it_is_written_in_full() {
        assert!(rule("KillShell").names_tool("TaskStop"));
        assert!(rule("TaskStop").names_tool("KillBash"));
        assert!(!rule("Kill*").names_tool("TaskStop"));
        assert!(!rule("Task*").names_tool("Agent"));
    }

    #[test]
    fn a_trailing_wildcard_keeps_to_a_word_boundary() {
        for (text, command, covered) in [
            ("Bash(git push *)", "git push", true),
            ("Bash(git push:*)", "git push origin", true),
            ("Bash(git push *)", "git -C . push", false),
            ("Bash(ls *)", "lsof", false),
            ("Bash(ls*)", "lsof", true),
            ("Bash(git * main)", "git push origin main", true),
            ("Bash(npm test)", "npm test -- x", false),
        ] {
            assert_eq!(
                rule(text).covers_command(command),
                covered,
                "{text} {command}"
            );
        }
    }

    #[test]
    fn a_path_starts_from_its_anchor() {
        let anchors = Anchors {
            source: "/h/.claude".into(),
            start: "/p".into(),
            home: Some("/h".into()),
        };
        for (text, decision, file, covered) in [
            ("Edit(/data/**)", Decision::Deny, "/p/data/a", false),
            ("Edit(//p/data/**)", Decision::Deny, "/p/data/a", true),
            ("Edit(~/x)", Decision::Deny, "/h/x", true),
            ("Edit(data/**)", Decision::Deny, "/p/src/DATA/a", true),
            ("Edit(data/**)", Decision::Allow, "/p/src/data/a", false),
            ("Edit(./x.lock)", Decision::Deny, "/p/a/x.lock", true),
            ("Edit(*.{a,b})", Decision::Deny, "/p/x.a", false),
        ] {
            assert_eq!(
                rule(text).covers_path(Path::new(file), decision, &anchors),
                covered,
                "{text} {file}"
            );
        }
    }
}
