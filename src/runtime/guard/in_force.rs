//! The guards that one run of `claudegen guard` enforces: its own flags, or the guards files.

use std::path::{Path, PathBuf};

use super::BanKind;
use super::answer::{self, Guard};
use super::file::{GuardsFile, Inventory, Store};
use super::policy::{Action, Ban, Policy, PolicyError};
use super::reply::PREFIX;
use super::scratch::Scratch;
use super::site::Site;
use crate::claude::client::hook_io::{Decision, HookInput, Reply};
use crate::claude::facts::{Event, Scope};
use crate::claude::handler::FilesCall;
use crate::claude::project::{Files, Layout, Places, Setup, guards_file};
use crate::format::terminal;
use crate::system::disk;
use crate::system::git::Repository;
use crate::system::state::{self, State};

/// Past this many, faults are left to `claudegen check`.
const MAX_FAULTS_TOLD: usize = 3;

impl Policy {
    /// `misread` is what [`Policy::from_arguments`] could not understand.
    pub fn answer(&self, input: &HookInput, misread: Option<PolicyError>) -> Reply {
        let key = self.arguments().join("\0");
        if input.event != Event::PreToolUse {
            return answer::after(input, &key);
        }
        let guard = Guard {
            misread,
            ..Guard::new(self.clone(), Site::of(input))
        };
        answer::before(&[guard], input, &key)
    }
}

/// The answer of all the guards in the files that the call names.
pub fn answer_from_files(call: FilesCall<'_>, input: &HookInput) -> Reply {
    let key = call.file.unwrap_or_default();
    if input.event != Event::PreToolUse {
        return answer::after(input, key);
    }
    let site = Site::of(input);
    let config = state::path_variable("CLAUDE_CONFIG_DIR");
    let mut found = Found {
        places: Places::new(site.root.clone(), site.home.clone(), config),
        site,
        is_strict: call.is_strict,
        guards: Vec::new(),
        paths: Vec::new(),
        faults: Vec::new(),
    };
    match call.file {
        Some(path) => found.read_one(Path::new(path)),
        None => found.read_scopes(input),
    }
    found.guards.push(found.guard_of_the_files(input));
    let reply = answer::before(&found.guards, input, key);
    answer::merge([reply, found.tell_faults(input)])
}

/// These lay a guards file out anew with the rest of the project, and keep what it means.
const FORMATTERS: [&str; 5] = ["prettier", "oxfmt", "dprint fmt", "deno fmt", "yamlfmt"];

/// These put all uncommitted work aside, of which a new guards file is a part.
const TIDYING: [&str; 2] = ["git clean", "git stash"];

/// What the guards files gave.
struct Found {
    site: Site,
    places: Places,
    /// Whether a file that can't be used denies the call.
    is_strict: bool,
    guards: Vec<Guard>,
    /// Where a guards file is, or would be read if it were.
    paths: Vec<PathBuf>,
    /// Each with whether it denies the call.
    faults: Vec<(String, bool)>,
}

impl Found {
    fn read_one(&mut self, path: &Path) {
        self.paths.push(path.to_owned());
        match GuardsFile::load(&Files::default(), path.to_owned()) {
            Some(file) => self.add(&file, &self.site.root.clone()),
            None => self.add_missing(path),
        }
    }

    /// In a subfolder, the session's root may lie below that of the project, so every folder up to
    /// the top of the repository is asked. Each file's paths start at its own project.
    fn read_scopes(&mut self, input: &HookInput) {
        let setup = Setup::discover(&self.places, Files::default());
        let inventory = Inventory::of(&setup);
        let mut has_any = false;
        let mut is_told = false;
        let mut left_over = None;
        for store in &inventory.stores {
            let root = match store.site.layout {
                Layout::Plugin => continue,
                Layout::Config => &setup.places.root,
                Layout::Project => &*store.site.root,
            };
            self.paths.push(store.path.clone());
            if let Some(file) = store.file.clone().or_else(|| of_main_worktree(store)) {
                self.add(&file, root);
                has_any = true;
            } else if inventory.is_missing(store) {
                if store.scope == Scope::Local {
                    left_over = Some(store.settings_path());
                } else {
                    self.add_missing(&store.path);
                    is_told = true;
                }
            }
        }
        // Local settings outlast a switch to a branch without guards, so once is enough.
        if !is_told && (left_over.is_some() || !has_any) && is_first_time(input) {
            let settings = left_over.map_or("a setting".to_owned(), |it| self.places.show(&it));
            let text = format!(
                "{settings} starts the guards, but there is no {} or {}, so none of them holds.",
                guards_file::SHARED,
                guards_file::LOCAL,
            );
            self.faults.push((text, false));
        }
    }

    fn add(&mut self, file: &GuardsFile, root: &Path) {
        let site = Site {
            root: root.to_owned(),
            ..self.site.clone()
        };
        for entry in &file.entries {
            let guard = Guard::new(entry.policy.clone(), site.clone());
            self.guards.push(guard);
        }
        let shown = self.places.show(&file.path);
        for fault in &file.faults {
            let told = terminal::excerpt(&file.describe(fault), 300);
            let text = format!("{shown}, {told}. Only what can be read of the file holds.");
            let denies = fault.is_strict || (self.is_strict && fault.guard.is_none());
            self.faults.push((text, denies));
        }
    }

    fn add_missing(&mut self, path: &Path) {
        let shown = self.places.show(path);
        let text = format!("{shown} is missing, so none of its guards holds.");
        self.faults.push((text, self.is_strict));
    }

    /// Whoever can change the files can switch every guard off, so the person is asked.
    fn guard_of_the_files(&self, input: &HookInput) -> Guard {
        // Without permission checks, the client drops a hook's question about a file in `.claude`.
        let can_ask = !input.bypasses_permissions();
        let mut bans = Vec::new();
        for path in &self.paths {
            let target = match path.strip_prefix(&self.site.root) {
                Ok(inside) => format!("./{}", disk::slashed(inside)),
                Err(_) => disk::slashed(path),
            };
            bans.push(Ban::new(BanKind::new(Action::Edit, can_ask), target));
        }
        let command = input.call().command().unwrap_or_default();
        if command.contains("claudegen") {
            let mut changes = vec!["undo".to_owned(), "new hook --force".to_owned()];
            for name in self
                .guards
                .iter()
                .filter_map(|it| it.policy.name.as_deref())
            {
                changes.extend(["remove", "edit"].map(|job| terminal::command_line([job, name])));
            }
            for change in changes {
                let kind = BanKind::new(Action::Run, true);
                bans.push(Ban::new(kind, format!("claudegen {change}")));
            }
        }
        let reason = if can_ask {
            "the guards are the user's to change"
        } else {
            "the guards are the user's to change, and while permissions are bypassed Claude Code \
             would not ask them"
        };
        let mut exceptions = FORMATTERS.map(str::to_owned).to_vec();
        if !command.contains(".claude") && !command.contains("guards.") {
            exceptions.extend(TIDYING.map(str::to_owned));
        }
        let policy = Policy {
            bans,
            exceptions,
            reason: Some(reason.to_owned()),
            ..Policy::default()
        };
        Guard::new(policy, self.site.clone())
    }

    fn tell_faults(&self, input: &HookInput) -> Reply {
        if self.faults.is_empty() {
            return Reply::default();
        }
        let told = self.faults.iter().take(MAX_FAULTS_TOLD);
        let told: Vec<_> = told.map(|(text, _)| text.as_str()).collect();
        let text = format!("{PREFIX} {} `claudegen check` says more.", told.join(" "));
        // Reading or mending the file must stay possible.
        let named = input.call().file();
        let is_mending = self.paths.iter().any(|path| Some(&**path) == named);
        if self.faults.iter().any(|(_, denies)| *denies) && !is_mending {
            let text = format!("{text} A guard is strict, so the call is denied.");
            return Reply::decide(Decision::Deny, &text).with_notice(text);
        }
        let context = format!("{text} Tell the user.");
        Reply::default().with_context(context).with_notice(text)
    }
}

/// A linked worktree has none of the files that git ignores, so the local guards are those of the
/// checkout that it was added to.
fn of_main_worktree(store: &Store) -> Option<GuardsFile> {
    if store.scope != Scope::Local {
        return None;
    }
    let inside = store.path.strip_prefix(&store.site.root).ok()?;
    let path = Repository::at(&store.site.root)
        .main_worktree()?
        .join(inside);
    GuardsFile::load(&Files::default(), path)
}

/// Whether this session asks for the first time. With nowhere to note it, every time is the first.
fn is_first_time(input: &HookInput) -> bool {
    let Ok(state) = State::from_environment() else {
        return true;
    };
    let note = Scratch::new(&state, "told", &input.session_id);
    if matches!(note.read(), Ok(Some(_))) {
        return false;
    }
    let _ = note.write(&[]);
    true
}
