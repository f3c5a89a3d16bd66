//! Finding a setup and parsing its files, from the disk or from the disk with a plan laid over it.
//!
//! This layer says what is there. What Claude Code makes of it is for `client`.

pub mod chezmoi;
mod document;
mod files;
pub mod guards_file;
mod manifest;
mod marketplace;
mod places;
mod plugins;
mod setup;
mod tree;

pub use document::{Document, JsonFile, JsonFileError};
pub use files::{DirEntry, Files};
pub use marketplace::listed_plugins;
pub use places::{Layout, Places, PlacesError};
pub use plugins::InstalledPlugin;
pub use setup::{Setup, Site};
pub use tree::Tree;
