//! What a repository says about itself. It reads files and runs nothing.

mod node;
pub mod tools;

use crate::claude::project::Setup;
use crate::language::phrases::request::Chore;
use node::Package;

/// The command for a chore in a project that has this file. `package.json` names its own.
const CHORE_COMMANDS: &[(&str, Chore, &str)] = &[
    ("Cargo.toml", Chore::Test, "cargo test"),
    ("Cargo.toml", Chore::Lint, "cargo clippy"),
    ("Cargo.toml", Chore::Format, "cargo fmt"),
    ("Cargo.toml", Chore::Build, "cargo build"),
    ("go.mod", Chore::Test, "go test ./..."),
    ("go.mod", Chore::Lint, "go vet ./..."),
    ("go.mod", Chore::Build, "go build ./..."),
    ("pytest.ini", Chore::Test, "pytest"),
    ("pyproject.toml", Chore::Test, "pytest"),
];

/// The project at a setup's root.
pub struct Survey<'a> {
    setup: &'a Setup,
    package: Package,
}

impl<'a> Survey<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        Self {
            setup,
            package: Package::of(setup),
        }
    }

    /// The project's own command for a chore.
    pub fn command_for(&self, chore: Chore) -> Option<String> {
        if let Some(command) = self.package.command_for(chore) {
            return Some(command);
        }
        let mut rows = CHORE_COMMANDS.iter();
        let (.., command) =
            rows.find(|(file, known, _)| *known == chore && has(self.setup, file))?;
        Some((*command).to_owned())
    }

    /// The command lines that the project's script of this name runs.
    pub fn script_lines(&self, name: &str) -> Vec<&str> {
        self.package.script_lines(name)
    }

    /// Whether the package manager installed this program for the project, off the PATH.
    pub fn has_local_tool(&self, program: &str) -> bool {
        has(self.setup, &format!("node_modules/.bin/{program}"))
    }
}

fn has(setup: &Setup, file: &str) -> bool {
    setup.files.exists(&setup.places.root.join(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chore_gets_the_project_s_own_command() {
        let setup = crate::testing::setup_of([
            (
                "package.json",
                r#"{"scripts": {"test": "x", "posttest": "y"}}"#,
            ),
            ("yarn.lock", ""),
        ]);
        let survey = Survey::of(&setup);
        assert_eq!(
            survey.command_for(Chore::Test).as_deref(),
            Some("yarn run test")
        );
        assert_eq!(survey.command_for(Chore::Lint), None);
        assert_eq!(survey.script_lines("test"), ["x", "y"]);
    }
}
