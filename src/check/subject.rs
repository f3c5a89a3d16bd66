//! A Markdown file of a setup with the role that its place gives it, and the spans that findings on
//! it point to.

use std::fmt;
use std::ops::Deref;

use crate::claude::facts::Kind;
use crate::claude::project::{Document, Layout, Setup};
use crate::format::tree::Member;
use crate::format::{Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Skill,
    Command,
    Agent,
    Rule,
    Style,
}

impl Role {
    pub const ALL: &[Self] = &[
        Self::Skill,
        Self::Command,
        Self::Agent,
        Self::Rule,
        Self::Style,
    ];
    /// What `/name` starts.
    pub const INVOCABLE: &[Self] = &[Self::Skill, Self::Command];

    /// The kind whose fields it has.
    pub fn kind(self) -> Kind {
        match self {
            Self::Skill | Self::Command => Kind::Skill,
            Self::Agent => Kind::Subagent,
            Self::Rule => Kind::Rule,
            Self::Style => Kind::OutputStyle,
        }
    }

    pub fn documents(self, setup: &Setup) -> &[Document] {
        match self {
            Self::Skill => setup.skills(),
            Self::Command => setup.commands(),
            Self::Agent => setup.agents(),
            Self::Rule => setup.rules(),
            Self::Style => setup.styles(),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Agent => "subagent",
            Self::Rule => "rule",
            Self::Style => "output style",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Subject<'a> {
    pub role: Role,
    pub document: &'a Document,
}

impl Deref for Subject<'_> {
    type Target = Document;

    fn deref(&self) -> &Document {
        self.document
    }
}

impl<'a> Subject<'a> {
    pub fn field(self, key: &str) -> Option<&'a Member> {
        self.document.frontmatter.fields.member(key)
    }

    /// A field that lists tools or names, and its items.
    pub fn list(self, key: &str) -> Option<(&'a Member, Vec<String>)> {
        self.field(key).zip(self.frontmatter.words(key))
    }

    pub fn fields(self) -> &'a [Member] {
        self.document.frontmatter.fields.members()
    }

    /// Whether the client reads this field, and not a later one with the same key.
    pub fn is_in_force(self, field: &Member) -> bool {
        self.field(&field.key)
            .is_some_and(|last| std::ptr::eq(last, field))
    }

    /// A field's value as it stands in the file.
    pub fn written(self, field: &Member) -> &'a str {
        self.document
            .text
            .get(field.node.span.clone())
            .unwrap_or_default()
    }

    /// Where `item` stands in a field's value, or else where the field's key does.
    pub fn span_of(self, field: &Member, item: &str) -> Span {
        let written = self.written(field);
        let is_inner = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole = |&(at, _): &(usize, &str)| {
            !written[..at].ends_with(is_inner) && !written[at + item.len()..].starts_with(is_inner)
        };
        let start = written
            .match_indices(item)
            .find(is_whole)
            .map(|(at, _)| field.node.span.start + at);
        start.map_or(field.key_span.clone(), |start| start..start + item.len())
    }

    /// The span of the first of these keys that it has, or else of its first line.
    pub fn span_of_key(self, keys: &[&str]) -> Span {
        let first_line = || {
            lines::with_spans(&self.text)
                .next()
                .map_or(0..0, |(span, _)| span)
        };
        keys.iter()
            .find_map(|key| self.field(key))
            .map_or_else(first_line, |field| field.key_span.clone())
    }

    /// The whole lines that a field takes up.
    pub fn lines_of(self, field: &Member) -> Span {
        lines::line_start(&self.text, field.key_span.start)
            ..lines::next_line_start(&self.text, field.node.span.end)
    }

    /// A span of the body, as a span of the file.
    pub fn in_body(self, span: Span) -> Span {
        span.start + self.frontmatter.body_start..span.end + self.frontmatter.body_start
    }

    /// Whether the body has one of these bytes, which is far quicker to rule out than a phrase.
    pub fn body_has(self, bytes: &[u8]) -> bool {
        bytes
            .iter()
            .any(|byte| memchr::memchr(*byte, self.body().as_bytes()).is_some())
    }

    pub fn is_in_plugin(self) -> bool {
        self.site.layout == Layout::Plugin
    }

    pub fn is_forked(self) -> bool {
        self.frontmatter.text("context").as_deref() == Some("fork")
    }

    /// Whether the frontmatter ends at a `---` inside a value, before the line that was meant to
    /// close it.
    pub fn is_cut_by_fence(self) -> bool {
        let end = self.frontmatter.yaml.end;
        let is_meant_to_close = |(_, line): (Span, &str)| line.trim_end() == "---";
        end > 0
            && !self.text[..end].ends_with('\n')
            && lines::with_spans(&self.text[end + 1..]).any(is_meant_to_close)
    }

    /// What becomes of it when the client reads none of its fields, as a clause.
    pub fn fate_without_fields(self) -> &'static str {
        match self.role {
            Role::Skill | Role::Command => "Claude Code drops every field, description included",
            Role::Agent if self.is_in_plugin() => {
                "Claude Code loads this subagent with no description and every tool"
            }
            Role::Agent => "Claude Code skips this subagent",
            Role::Rule => "Claude Code loads this rule in every session",
            Role::Style => "Claude Code drops every field, name included",
        }
    }
}

/// Whether a file, once the client reads it, could grant a tool or run something.
pub(super) fn could_wake(text: &str) -> bool {
    [
        "allowed-tools",
        "hooks",
        "mcpServers",
        "permissionMode",
        "memory:",
        "!`",
        "```!",
    ]
    .iter()
    .any(|mark| text.contains(mark))
}
