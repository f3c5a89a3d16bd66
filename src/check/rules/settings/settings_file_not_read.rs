//! Settings or hooks in a file that the client never opens.

use std::path::{Path, PathBuf};

use crate::check::declared;
use crate::check::rules::prelude::*;
use crate::claude::facts::Event;
use crate::claude::facts::files::{LOCAL_SETTINGS_FILE, SETTINGS_FILE};
use crate::claude::facts::settings;
use crate::claude::project::{JsonFile, Layout, Site};
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "settings-file-not-read",
    severity: Severity::Error,
    summary: "Settings or hooks stand in a file that the client never reads.",
    explanation: "\
A project's settings and hooks are read from `.claude/settings.json` and
`.claude/settings.local.json`, and from nowhere else. Only a plugin has a
`hooks/hooks.json`, and its `settings.json` takes only `agent` and
`subagentStatusLine`. There is no `.claudeignore`.",
    bad: &[file(
        ".claude/setting.json",
        r#"{"permissions": {"deny": ["Read(./.env)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)"]}}"#,
    )],
    check,
};

/// The words that the names of misplaced settings files are made of.
const USUAL_WORDS: [&str; 6] = [
    "settings",
    "local",
    "hooks",
    "permissions",
    "config",
    "claude",
];

/// Names that say on their own that the file is a copy, kept on purpose.
const COPIES: &[&str] = &[
    "example", "sample", "template", "bak", "orig", "old", "dist", "schema",
];

fn check(cx: &Context, report: &mut Report) {
    for site in &cx.setup.sites {
        if site.layout == Layout::Plugin {
            check_plugin(cx, report, site);
            continue;
        }
        for path in candidates(cx, site)
            .into_iter()
            .filter(|path| cx.reports(path))
        {
            let Some(severity) = severity_of(cx, site, &path) else {
                continue;
            };
            let is_movable = path
                .extension()
                .is_some_and(|extension| extension == "json");
            let is_personal = file_name(&path).contains("local") && site.layout == Layout::Project;
            let name = if is_personal {
                LOCAL_SETTINGS_FILE
            } else {
                SETTINGS_FILE
            };
            let right = site.setup_folder().join(name);
            let shown = cx.show(&right);
            let message =
                format!("Claude Code never reads this file: settings and hooks belong in {shown}");
            report
                .file(&path, message)
                .severity(severity)
                .help(format!("move what it holds into {shown}"))
                .fix(is_movable.then(|| Fix::move_to(right).waking()));
        }
        let ignore_file = site.root.join(".claudeignore");
        if cx.setup.files.exists(&ignore_file) {
            let message =
                "Claude Code has no `.claudeignore`, so it can still read every file listed here";
            report
                .file(&ignore_file, message)
                .severity(Severity::Warning)
                .help("add a `Read(path)` rule for each to `permissions.deny`");
        }
    }
}

fn candidates(cx: &Context, site: &Site) -> Vec<PathBuf> {
    let folder = site.setup_folder();
    let mut found = Vec::new();
    for entry in cx.setup.files.list(&folder) {
        // The home folder's `.claude` is a project's too, so its local file may be read as well.
        let is_read = [SETTINGS_FILE, LOCAL_SETTINGS_FILE].contains(&&*file_name(&entry.path));
        if !entry.is_folder && !is_read {
            found.push(entry.path);
        }
    }
    // A plugin's own files lie at the top of its repository.
    if !cx.setup.files.exists(&folder.join(".claude-plugin")) {
        found.extend(["hooks/hooks.json", "hooks/settings.json"].map(|name| folder.join(name)));
    }
    if site.layout == Layout::Project && cx.setup.places.home.as_deref() != Some(&site.root) {
        let at_root = |name| site.root.join(name);
        found.extend([".claude.json", "claude.json", ".claude-settings.json"].map(at_root));
        // Without a `.claude` beside them, these would be the files of a repository of dotfiles.
        if cx.exists(&folder) && !cx.exists(&folder.join(SETTINGS_FILE)) {
            found.extend([SETTINGS_FILE, LOCAL_SETTINGS_FILE].map(at_root));
        }
    }
    found
}

/// `None` for a file that doesn't look like settings.
fn severity_of(cx: &Context, site: &Site, path: &Path) -> Option<Severity> {
    let name = file_name(path).to_lowercase();
    let (stem, extension) = name.rsplit_once('.')?;
    let parts = || stem.split(['.', '-', '_']).filter(|part| !part.is_empty());
    let is_usual = |part| spelling::nearest(part, USUAL_WORDS).is_some();
    let is_client_state = site.layout == Layout::Config && name == ".claude.json";
    if is_client_state || parts().any(|part| COPIES.contains(&part)) || !parts().all(is_usual) {
        return None;
    }
    if ["jsonc", "json5", "yaml", "yml", "toml"].contains(&extension) {
        return stem.starts_with("settings").then_some(Severity::Warning);
    }
    if extension != "json" {
        return None;
    }
    let file = JsonFile::load(&cx.setup.files, site, site.scope, path.to_owned())?;
    let is_setting = |key: &str| {
        Event::find(key).is_some() || ["hooks", "permissions", "allowedTools"].contains(&key)
    };
    let is_named_so = |key: &str| {
        stem.contains("sett")
            && path.starts_with(site.setup_folder())
            && settings::find(&[key]).is_some()
    };
    file.root
        .ok()?
        .members()
        .iter()
        .any(|it| is_setting(&it.key) || is_named_so(&it.key))
        .then_some(Severity::Error)
}

fn check_plugin(cx: &Context, report: &mut Report, site: &Site) {
    let load = |name| JsonFile::load(&cx.setup.files, site, site.scope, site.root.join(name));
    if let Some(file) = load(SETTINGS_FILE) {
        let members = file.root.iter().flat_map(|root| root.read_members());
        for member in members
            .filter(|it| settings::find(&[&it.key]).is_some_and(|key| !key.name.starts_with('$')))
        {
            if !settings::PLUGIN_KEYS.contains(&member.key.as_str()) {
                let message = format!(
                    "a plugin's settings.json can't set `{}`, so Claude Code ignores it",
                    member.key
                );
                report.at(&file, &member.key_span, message).help(
                    "put hooks in hooks/hooks.json, \
                           and other settings in the project that uses the plugin",
                );
            }
        }
    }
    let is_declared = |file: &JsonFile| {
        cx.hook_files()
            .any(|it| it.path == file.path || declared::is_manifest(it))
    };
    for file in ["hooks.json", "hooks/hook.json"]
        .into_iter()
        .filter_map(load)
        .filter(|file| !is_declared(file))
    {
        let right = site.root.join("hooks/hooks.json");
        // Beside the real file, it is most likely another product's.
        if !cx.setup.files.exists(&right) {
            let message =
                "Claude Code never reads this file: a plugin's hooks belong in hooks/hooks.json";
            report
                .file(&file.path, message)
                .help("move it there, or name it under `hooks` in plugin.json")
                .fix(Fix::move_to(right).waking());
        }
    }
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
