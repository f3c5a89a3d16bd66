//! The types of handler that a hook can have.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerType {
    Command,
    Http,
    McpTool,
    Prompt,
    Agent,
}

impl HandlerType {
    pub const ALL: &[Self] = &[
        Self::Command,
        Self::Http,
        Self::McpTool,
        Self::Prompt,
        Self::Agent,
    ];

    /// The values of `type`, in the order of [`Self::ALL`].
    pub const NAMES: &[&str] = &["command", "http", "mcp_tool", "prompt", "agent"];

    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The fields without which the client drops the handler.
    pub fn required_fields(self) -> &'static [&'static str] {
        match self {
            Self::Command => &["command"],
            Self::Http => &["url"],
            Self::McpTool => &["server", "tool"],
            Self::Prompt | Self::Agent => &["prompt"],
        }
    }
}

impl fmt::Display for HandlerType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
