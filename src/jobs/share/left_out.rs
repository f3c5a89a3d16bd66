//! What stays behind when a setup is packed or deployed, and why.

use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};

use super::source::Obstacle;
use crate::format::yaml_map::MemberEditError;
use crate::jobs::test::trigger::TestFileError;

#[derive(Debug, PartialEq, Serialize)]
pub struct LeftOut {
    pub what: String,
    pub why: Reason,
}

impl LeftOut {
    pub fn new(what: impl Into<String>, why: impl Into<Reason>) -> Self {
        Self {
            what: what.into(),
            why: why.into(),
        }
    }
}

impl Eq for LeftOut {}

/// One thing has few reasons, so its name is enough to spread them.
impl Hash for LeftOut {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.what.hash(state);
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Reason {
    #[error(transparent)]
    File(#[from] Obstacle),
    #[error(transparent)]
    Tests(#[from] TestFileError),
    #[error(transparent)]
    Guard(#[from] MemberEditError),
    /// The client skips it, or another file has its name.
    #[error("{reason}")]
    NotLoaded { reason: String },
    #[error("{skill} names it, but it lies outside that skill's folder")]
    OutsideSkill { skill: String },
    #[error("its users set {variable} to their own")]
    ReplacedSecret { variable: String },
    #[error(
        "you changed or removed it after it was deployed, so it is left as you have it; \
         --restore puts it back"
    )]
    Changed,
    #[error("yours differs, and is kept")]
    Kept,
    #[error("Claude Code keeps that folder for itself")]
    ReservedFolder,
    #[error("no part of a setup, and nothing refers to it")]
    NoPartOfSetup,
    #[error("not chosen")]
    NotChosen,
    #[error("it is personal")]
    Personal,
    #[error("nothing in the plugin refers to it")]
    Unreferenced,
    #[error("Claude Code doesn't load it")]
    Stray,
    #[error("its frontmatter is not valid YAML; `claudegen check` shows where")]
    BrokenFrontmatter,
    #[error("Claude Code doesn't run it; `claudegen check` says why")]
    DeadHook,
    #[error("its entry is not an object")]
    MalformedServer,
    #[error("it seems to hold a secret; if it is none, name the file with --not-secret")]
    SeemsSecret,
    #[error("its script can't travel")]
    StrandedScript,
    #[error("only a person can start it")]
    UserOnly,
    #[error("Claude Code ignores it in a plugin")]
    IgnoredInPlugin,
    #[error("Claude Code keeps them in a file of its own")]
    UserServers,
    #[error("a plugin can't carry rules; a skill with `paths` comes close")]
    Rule,
    #[error("a plugin can't carry memory; put what its users need in a skill")]
    Memory,
    #[error("a plugin can't carry settings")]
    Setting,
    #[error("a plugin can't carry permission rules; its users have to add these to their settings")]
    Permission,
    #[error("a plugin can't carry permission rules; the packed guard's hook enforces these")]
    GuardedPermission,
    #[error("claude.ai runs no tests")]
    TestsInUpload,
    #[error("upload rejects a skill with this field")]
    FieldInUpload,
    #[error("upload rejects it, so its text joins the description")]
    JoinsDescription,
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
