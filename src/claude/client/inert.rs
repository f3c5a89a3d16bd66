//! What makes a `claude -p` run inert: the model is offered everything, and nothing runs.
//!
//! Settings on the command line outrank the user's, the project's and the local ones. Only managed
//! settings outrank them, so where those would let something run, there is no inert run.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::settings;
use crate::claude::facts::Scope;
use crate::claude::project::{JsonFile, JsonFileError, Layout, Setup};
use crate::format::lines;
use crate::format::tree::Node;
use crate::system::disk::{self, ReadError};

/// With every tool set to ask and nobody to ask, each call is refused.
const FLAGS: [&str; 3] = ["--permission-mode", "dontAsk", "--strict-mcp-config"];

/// Where an organisation installs its settings.
pub const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

/// The keys whose command signs a person in. The user's own are kept, or there would be no answer.
const SIGN_IN_HELPERS: &[&str] = &[
    API_KEY_HELPER,
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "proxyAuthHelper",
    "customHeadersHelper",
];
const API_KEY_HELPER: &str = "apiKeyHelper";
/// With one of these set, the client is signed in without [`API_KEY_HELPER`].
const KEY_VARIABLES: &[&str] = &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"];

/// The variables that a project may still set: they pick a model or size the listing.
/// Any other could start a program (`PATH`, `LD_PRELOAD`) or send the key away (a base URL).
const HARMLESS_VARIABLES: &[&str] = &[
    "ANTHROPIC_MODEL",
    "ANTHROPIC_DEFAULT_HAIKU_MODEL",
    "ANTHROPIC_DEFAULT_OPUS_MODEL",
    "ANTHROPIC_DEFAULT_SONNET_MODEL",
    "CLAUDE_CODE_EFFORT_LEVEL",
    "MAX_THINKING_TOKENS",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET",
];

/// Why no run can be promised to be inert.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotInert {
    #[error("`{key}` in {} outranks every flag, and lets tools or commands run", .file.display())]
    Managed { file: PathBuf, key: &'static str },
    #[error("{} may let tools or commands run, and can't be read: {source}", .file.display())]
    Unreadable { file: PathBuf, source: ReadError },
    #[error("{} may let tools or commands run, and is not valid JSON", .file.display())]
    Malformed { file: PathBuf },
}

/// The settings that take back whatever a setup would run.
#[derive(Clone, Debug, Default)]
pub struct Inert {
    helpers: BTreeMap<&'static str, String>,
    /// The project's variables, each with the value that it has without the project.
    variables: BTreeMap<String, String>,
    /// The plugins that only the project's own marketplaces offer. Installing one runs commands.
    plugins: BTreeSet<String>,
}

impl Inert {
    pub fn of(setup: &Setup, managed_folder: &Path) -> Result<Self, NotInert> {
        for file in managed_files(setup, managed_folder) {
            require_harmless(file)?;
        }
        let mut inert = Self::default();
        let is_signed_in = KEY_VARIABLES
            .iter()
            .any(|it| !own_variable(setup, it).is_empty());
        for &key in SIGN_IN_HELPERS {
            let is_needed = key != API_KEY_HELPER || !is_signed_in;
            let command = match users(setup, &[key]).and_then(Node::as_str) {
                Some(command) if is_needed => command,
                _ => "",
            };
            inert.helpers.insert(key, command.to_owned());
        }
        for file in setup.settings() {
            if file.scope != Scope::User && file.site.layout != Layout::Plugin {
                inert.take_back(file, setup)?;
            }
        }
        Ok(inert)
    }

    fn take_back(&mut self, file: &JsonFile, setup: &Setup) -> Result<(), NotInert> {
        if let Err(JsonFileError::Unreadable(source)) = &file.root {
            return Err(NotInert::Unreadable {
                file: file.path.clone(),
                source: source.clone(),
            });
        }
        let names_in = |key| {
            let members = file.at(&[key]).map(Node::members).unwrap_or_default();
            members.iter().map(|member| member.key.as_str())
        };
        for name in names_in("env") {
            if !HARMLESS_VARIABLES.contains(&name) {
                self.variables
                    .insert(name.to_owned(), own_variable(setup, name));
            }
        }
        for plugin in names_in("enabledPlugins") {
            let marketplace = plugin.rsplit('@').next().unwrap_or_default();
            let declares = |file: &JsonFile| {
                file.scope != Scope::User
                    && ["extraKnownMarketplaces", "additionalMarketplaces"]
                        .iter()
                        .any(|key| file.at(&[key, marketplace]).is_some())
            };
            if setup.settings().iter().any(declares) {
                self.plugins.insert(plugin.to_owned());
            }
        }
        Ok(())
    }

    /// The names of the project's variables that the run goes without.
    pub fn withheld_variables(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    /// The content of the `--settings` file, which can also hide one skill and one subagent.
    pub fn render(&self, hidden_skill: Option<&str>, hidden_agent: Option<&str>) -> String {
        let denied = Vec::from_iter(hidden_agent.map(|name| format!("Agent({name})")));
        let mut settings = self.without_commands();
        settings["permissions"] = json!({"ask": ["*"], "deny": denied});
        if let Some(name) = hidden_skill {
            settings["skillOverrides"][name] = "off".into();
        }
        settings.to_string()
    }

    /// The same for a run with `--tools ""`. A rule to ask would refuse its structured answer too.
    pub fn render_for_no_tools(&self) -> String {
        self.without_commands().to_string()
    }

    fn without_commands(&self) -> Value {
        let mut settings = json!({
            "disableAllHooks": true,
            "disableSkillShellExecution": true,
            // Otherwise a sandboxed command is approved before the rule to ask is looked at.
            "sandbox": {"autoAllowBashIfSandboxed": false},
            // A subagent in the main thread brings servers of its own.
            "agent": "",
            "otelHeadersHelper": "",
            "env": self.variables,
        });
        for (key, command) in &self.helpers {
            settings[key] = command.as_str().into();
        }
        for plugin in &self.plugins {
            settings["enabledPlugins"][plugin] = false.into();
        }
        settings
    }
}

/// `claude -p`, with the flags that every inert run has. `settings` is a file, since it may hold
/// the person's own variables and anyone can read a command line.
pub fn command(program: &Path, settings: &Path) -> Command {
    let mut command = Command::new(program);
    // Set when Claude Code itself runs us; some versions then refuse to start.
    command.env_remove("CLAUDECODE");
    command.args(["-p", "--no-session-persistence"]).args(FLAGS);
    command.arg("--settings").arg(settings);
    command
}

/// A value in the user's own settings.
fn users<'a>(setup: &'a Setup, keys: &[&str]) -> Option<&'a Node> {
    let mut own = settings::accepted(setup).filter(|file| file.scope == Scope::User);
    own.find_map(|file| file.at(keys))
}

/// A variable as the user's settings or shell give it. Settings can't unset one, only empty it.
fn own_variable(setup: &Setup, name: &str) -> String {
    match users(setup, &["env", name]) {
        Some(node) => node
            .as_str()
            .map_or_else(|| node.to_json().to_string(), str::to_owned),
        None => env::var(name).unwrap_or_default(),
    }
}

/// The installed files, and the client's copy of what the organisation's server sent.
fn managed_files(setup: &Setup, folder: &Path) -> Vec<PathBuf> {
    let mut files = vec![folder.join("managed-settings.json")];
    for entry in setup.files.list(&folder.join("managed-settings.d")) {
        if entry.path.extension().is_some_and(|it| it == "json") {
            files.push(entry.path);
        }
    }
    if let Some(config) = &setup.places.config {
        files.push(config.join("remote-settings.json"));
    }
    files
}

fn require_harmless(file: PathBuf) -> Result<(), NotInert> {
    let text = match disk::read_text(&file) {
        Ok(Some(text)) if !text.trim().is_empty() => text,
        Ok(_) => return Ok(()),
        Err(source) => return Err(NotInert::Unreadable { file, source }),
    };
    let Ok(managed) = serde_json::from_str(lines::without_bom(&text)) else {
        return Err(NotInert::Malformed { file });
    };
    match defeating_key(&managed) {
        Some(key) => Err(NotInert::Managed { file, key }),
        None => Ok(()),
    }
}

fn defeating_key(managed: &Value) -> Option<&'static str> {
    let values = |key: &str| {
        managed[key]
            .as_object()
            .into_iter()
            .flat_map(|it| it.values())
    };
    let is_set = |key: &str| !managed[key].is_null();
    let hooks_are_off = managed["disableAllHooks"] == true;
    let has_hooks = values("hooks").any(|groups| *groups != json!([]));
    let has_plugins = values("enabledPlugins").any(|enabled| *enabled != false);
    let approves_commands = managed["sandbox"]["autoAllowBashIfSandboxed"] == true;
    #[rustfmt::skip]
    let keys = [
        ("allowManagedPermissionRulesOnly", managed["allowManagedPermissionRulesOnly"] == true),
        ("sandbox.autoAllowBashIfSandboxed", approves_commands),
        ("disableAllHooks", managed["disableAllHooks"] == false),
        ("disableSkillShellExecution", managed["disableSkillShellExecution"] == false),
        ("hooks", has_hooks && !hooks_are_off),
        // The hooks of a plugin that is enabled here count as managed.
        ("enabledPlugins", has_plugins && !hooks_are_off),
        ("managedMcpServers", is_set("managedMcpServers")),
        // A program that supplies further managed settings.
        ("policyHelper", is_set("policyHelper")),
        ("policyHelpers", is_set("policyHelpers")),
    ];
    let (key, _) = keys.into_iter().find(|(_, defeats)| *defeats)?;
    Some(key)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::claude::project::{Files, Places};

    fn under_managed(name: &str, text: &str) -> Result<Inert, NotInert> {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("managed-settings.d")).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        let places = Places::new(folder.path().to_owned(), None, None);
        Inert::of(&Setup::discover(&places, Files::default()), folder.path())
    }

    #[test]
    fn managed_settings_that_let_something_run_are_refused() {
        for name in ["managed-settings.json", "managed-settings.d/10-team.json"] {
            for text in [
                r#"{"allowManagedPermissionRulesOnly": true}"#,
                r#"{"sandbox": {"autoAllowBashIfSandboxed": true}}"#,
                r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}"#,
                r#"{"disableAllHooks": false}"#,
                r#"{"enabledPlugins": {"audit@company": true}}"#,
            ] {
                let result = under_managed(name, text);
                assert!(matches!(result, Err(NotInert::Managed { .. })), "{text}");
            }
            assert!(matches!(
                under_managed(name, "{"),
                Err(NotInert::Malformed { .. })
            ));
        }
    }

    #[test]
    fn other_managed_settings_are_no_obstacle() {
        for text in [
            r#"{"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": true}, "hooks": {}}"#,
            r#"{"disableAllHooks": true, "hooks": {"Stop": [{"hooks": []}]}}"#,
            "",
        ] {
            assert!(
                under_managed("managed-settings.json", text).is_ok(),
                "{text}"
            );
        }
    }
}
