//! Why a thing can't be changed as asked.

use crate::change::plan::PreviewError;
use crate::claude::facts::field::ValueError;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::PlacesError;
use crate::format::json::{JsonEditError, SyntaxError};
use crate::jobs::new::GenerateError;
use crate::jobs::test::trigger::TestFileError;
use crate::runtime::guard::PolicyError;
use crate::system::disk::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Places(#[from] PlacesError),
    #[error(transparent)]
    Preview(#[from] PreviewError),
    #[error(transparent)]
    Json(#[from] JsonEditError),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Tests(#[from] TestFileError),
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error("can't read {file}: {source}")]
    Unreadable { file: String, source: ReadError },
    #[error("--{flag} can't be used: {source}")]
    Value { flag: String, source: ValueError },
    #[error("--{flag} can't be changed in this {form}")]
    IdleFlag { flag: String, form: &'static str },
    #[error(
        "--{flag} can't be changed in place; `claudegen new hook {name} --force`, \
         with all its flags, replaces the hook"
    )]
    NeedsNewHook { flag: String, name: String },
    #[error("it has no `{what}` to take out")]
    NotSet { what: String },
    #[error("a {from} can't become a {to}; only a skill and a subagent turn into each other")]
    NoConversion { from: Kind, to: Kind },
    #[error(
        "only you can start this skill, but Claude can start any subagent; \
         if that is fine, add --unset disable-model-invocation"
    )]
    UserOnly,
    #[error("claudegen keeps no {kind} in {scope} scope")]
    NoScope { kind: Kind, scope: Scope },
    #[error("{file} already has a {kind} called {name}; --rename gives this one another name")]
    Taken {
        kind: Kind,
        name: String,
        file: String,
    },
    #[error("{file} is a link, and moving it would take files from elsewhere; move it by hand")]
    Linked { file: String },
    #[error("{file} is not in the usual place for its kind, so it can't be moved")]
    Unmovable { file: String },
    #[error("`{key}` can't be changed in frontmatter that is written like this; edit it by hand")]
    Frontmatter { key: String },
    #[error("{file} has a fault in this guard; mend that first, as `claudegen check` shows")]
    FaultyGuard { file: String },
    #[error("Claude Code gives this hook no name, so it can't be renamed")]
    Nameless,
    #[error("a line's name is in no file, so it changes only together with --from or --scope")]
    LineName,
    #[error(
        "a {form} has no instructions for --from to replace; \
         `claudegen new {kind} --help` lists the flags that change it"
    )]
    NoInstructions { form: &'static str, kind: Kind },
    #[error("--{flag} is no command that a shell would run: `{command}`")]
    BadCommand { flag: String, command: String },
    #[error("this server is in Claude Code's own state file; change it with `claude mcp`")]
    PersonalServer,
    #[error(
        "{file} has no fields; `claudegen edit {file}` alone opens it in your editor, \
         and `claudegen list` names the lines that can be changed by themselves"
    )]
    PlainFile { file: String },
}
