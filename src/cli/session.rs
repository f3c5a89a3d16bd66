//! What every command starts from.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::output;
use crate::change::apply;
use crate::claude::project::{Files, Layout, Places, Setup};
use crate::system::disk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Junit,
}

#[derive(Debug)]
pub struct Session {
    pub places: Places,
    pub format: Format,
}

impl Session {
    /// The same session, with a plugin's repository taken for an ordinary project.
    pub fn as_project(&self) -> Self {
        Self {
            places: Places {
                layout: Layout::Project,
                ..self.places.clone()
            },
            ..*self
        }
    }

    pub fn start(directory: Option<&Path>, format: Format) -> Result<Self, Failure> {
        let places = Places::find(directory.unwrap_or(Path::new("."))).map_err(Failure::misuse)?;
        if apply::recover()? {
            output::note("an earlier write was cut short, and has been taken back");
        }
        Ok(Self { places, format })
    }

    /// The setup as it is on disk.
    pub fn setup(&self) -> Setup {
        Setup::discover(&self.places, Files::default())
    }

    /// A path from the command line, made absolute.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        disk::normalise(&self.places.cwd.join(path))
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Whether a person is there to answer. Test this before any prompt: without one, nothing may
    /// wait.
    pub fn can_ask(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }
}
