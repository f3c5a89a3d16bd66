//! One parsed file of a setup. A broken file is kept with its fault, so it hides nothing in the
//! others.

use std::path::{Path, PathBuf};

use super::{Files, Site};
use crate::claude::facts::Scope;
use crate::format::frontmatter::Frontmatter;
use crate::format::json::{self, SyntaxError};
use crate::format::tree::Node;
use crate::system::disk::ReadError;

/// A skill, command, subagent, rule or output style.
#[derive(Clone, Debug)]
pub struct Document {
    pub site: Site,
    pub path: PathBuf,
    /// The name that its place gives it: a skill's folder, `group:command`, or the file's stem.
    pub slug: String,
    /// Empty if the file is unreadable.
    pub text: String,
    pub frontmatter: Frontmatter,
    pub unreadable: Option<ReadError>,
}

impl Document {
    /// `None` if there is no such file.
    pub fn load(files: &Files, site: &Site, path: PathBuf, slug: String) -> Option<Self> {
        let read = files.read_as_client(&path).transpose()?;
        let unreadable = read.as_ref().err().cloned();
        let text = read.unwrap_or_default();
        Some(Self {
            site: site.clone(),
            path,
            slug,
            frontmatter: Frontmatter::parse(&text),
            text,
            unreadable,
        })
    }

    pub fn body(&self) -> &str {
        &self.text[self.frontmatter.body_start..]
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum JsonFileError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
}

/// A settings file, a plugin's `hooks.json`, or a `.mcp.json`.
#[derive(Clone, Debug)]
pub struct JsonFile {
    pub site: Site,
    /// The site's scope, or local for `settings.local.json`.
    pub scope: Scope,
    pub path: PathBuf,
    pub text: String,
    pub root: Result<Node, JsonFileError>,
}

impl JsonFile {
    /// `None` if there is no such file.
    pub fn load(files: &Files, site: &Site, scope: Scope, path: PathBuf) -> Option<Self> {
        let read = files.read_as_client(&path).transpose()?;
        let root = read
            .as_ref()
            .map_err(|error| error.clone().into())
            .and_then(|text| Ok(json::parse(text)?));
        Some(Self {
            site: site.clone(),
            scope,
            path,
            text: read.unwrap_or_default(),
            root,
        })
    }

    /// The value under these keys, if the file parses and has one.
    pub fn at(&self, keys: &[&str]) -> Option<&Node> {
        self.root.as_ref().ok()?.at(keys)
    }
}
