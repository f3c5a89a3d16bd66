//! Whether this point of a call is within a policy's limits: its branch, its folder, and whether
//! Claude acts by hand.

use std::path::{Path, PathBuf};

use super::{Tracer, is_known};
use crate::program::options::{Options, listed};
use crate::program::shell::Simple;
use crate::program::spellings::family;
use crate::system::git::Repository;

/// Programs that run a command in the project's own environment, so that it doesn't run directly.
pub const ENVIRONMENTS: &str = "uv poetry pipenv pdm hatch rye pixi conda mamba micromamba bundle \
    mise nix nix-shell devbox direnv docker docker-compose podman";

/// Programs that write what Claude gives them. Any other makes its output itself.
pub const BY_HAND: &str = "echo printf cat tee sed awk jq yq sd ed ex vi vim nvim head tail grep \
    sort uniq tr cut truncate shred base64 : true";

/// What stands between Claude and the current command.
#[derive(Clone, Copy, Default)]
pub struct Distance {
    /// A script or task of the project's.
    pub in_task: bool,
    /// One of the [`ENVIRONMENTS`].
    pub in_environment: bool,
    /// A program that makes its output itself, as a generator or a formatter does.
    pub in_generator: bool,
}

impl Tracer<'_> {
    pub fn at_distance<T>(&mut self, more: Distance, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.distance;
        self.distance.in_task |= more.in_task;
        self.distance.in_environment |= more.in_environment;
        self.distance.in_generator |= more.in_generator;
        let result = work(self);
        self.distance = outer;
        result
    }

    pub fn in_generator<T>(&mut self, in_generator: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let distance = Distance {
            in_generator,
            ..Distance::default()
        };
        self.at_distance(distance, work)
    }

    /// What depends on the file alone is left to the watch.
    pub fn is_touch_in_bounds(&self, file: &Path) -> bool {
        let bounds = &self.watch.bounds;
        if bounds.limits.directly && (self.distance.in_task || self.distance.in_generator) {
            return false;
        }
        let folder = || file.ancestors().find(|above| above.is_dir());
        !bounds.tests_branch()
            || folder()
                .and_then(|folder| self.branch_in(folder))
                .is_some_and(|branch| bounds.has_branch(&branch))
    }

    /// With no words, it is about whatever the current command does.
    pub fn is_run_in_bounds(&self, words: &[String]) -> bool {
        let bounds = &self.watch.bounds;
        if bounds.limits.directly && (self.distance.in_task || self.distance.in_environment) {
            return false;
        }
        let git = match words.split_first() {
            Some((program, arguments)) if family(program) == "git" => {
                Options::leading(arguments, "-C -c --git-dir --work-tree --namespace")
            }
            _ => Options::default(),
        };
        let folder = self.path(&git.values("-C").collect::<PathBuf>().to_string_lossy());
        if !bounds.has_folder(&folder) {
            return false;
        }
        if !bounds.tests_branch() {
            return true;
        }
        let current = self.branch_in(&folder);
        let mut branches = Vec::new();
        if git.first() == Some("push") {
            let push = Options::parse(git.after(1), "-o --push-option");
            if push.has("--all --branches --mirror") {
                return true;
            }
            if push.has("--tags") && push.after(1).is_empty() {
                return false;
            }
            for refspec in push.after(1) {
                branches.push(match refspec.rsplit([':', '+']).next() {
                    Some("HEAD" | "@") | None => current.clone(),
                    Some(name) => Some(name.trim_start_matches("refs/heads/").to_owned()),
                });
            }
        }
        if branches.is_empty() {
            branches.push(current);
        }
        let mut known = branches.iter().flatten().filter(|name| is_known(name));
        known.any(|branch| bounds.has_branch(branch))
    }

    /// A folder that isn't there yet may be a new worktree, on a branch of its own.
    fn branch_in(&self, folder: &Path) -> Option<String> {
        if !folder.is_dir() {
            return None;
        }
        let switched = self.git.branch.clone();
        switched.or_else(|| Repository::holding(folder)?.branch())
    }
}

/// Whether what the command prints is its own work, rather than text that Claude gave it.
pub fn is_generator(command: &Simple) -> bool {
    let Some((program, arguments)) = command.words.split_first() else {
        return false;
    };
    let is_inline = arguments
        .iter()
        .any(|word| listed("-c -e -pe -", &word.source));
    !is_inline && !listed(BY_HAND, family(&program.source))
}
