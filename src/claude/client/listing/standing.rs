//! Whether a skill, command or subagent is shown to the model, and if not, why.

use std::path::PathBuf;

use crate::claude::facts::limits::AGENT_NAME_CHARS;
use crate::claude::project::Places;
use crate::system::disk::ReadError;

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
