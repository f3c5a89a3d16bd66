//! The commands that are known to push, commit, publish or deploy.

use std::fmt;

use super::{entries, scripts};
use crate::program::Language;
use crate::program::options::{Options, listed};
use crate::program::shell;
use crate::program::wrappers::{MAX_WRAPPERS, TOOL_RUNNERS, Wrapped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outward {
    Pushes,
    Commits,
    Publishes,
    Deploys,
}

impl fmt::Display for Outward {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pushes => "pushes",
            Self::Commits => "commits",
            Self::Publishes => "publishes",
            Self::Deploys => "deploys",
        })
    }
}

const COMMANDS: [(Outward, &str); 4] = [
    (
        Outward::Pushes,
        "git push, hg push, jj git push, gh pr merge, gh pr create",
    ),
    (
        Outward::Commits,
        "git commit, git merge, git rebase, git cherry-pick, git revert, hg commit, svn commit, \
         jj commit",
    ),
    (
        Outward::Publishes,
        "npm publish, npm unpublish, pnpm publish, yarn publish, yarn npm publish, bun publish, \
         deno publish, lerna publish, changeset publish, semantic-release, cargo publish, \
         cargo release, twine upload, uv publish, poetry publish, hatch publish, flit publish, \
         pdm publish, gem push, dotnet nuget push, mix hex.publish, docker push, podman push, \
         docker compose push, helm push, gh release create, goreleaser release, vsce publish",
    ),
    (
        Outward::Deploys,
        "terraform apply, terraform destroy, tofu apply, tofu destroy, terragrunt apply, \
         pulumi up, pulumi destroy, kubectl apply, kubectl delete, kubectl rollout restart, \
         helm install, helm upgrade, helm uninstall, cdk deploy, sam deploy, serverless deploy, \
         sls deploy, fly deploy, flyctl deploy, vercel, netlify deploy, firebase deploy, \
         wrangler deploy, wrangler publish, gcloud app deploy, gcloud run deploy, \
         gcloud functions deploy, aws cloudformation deploy, aws s3 sync, eb deploy, railway up, \
         kamal deploy, ansible-playbook, prisma migrate deploy, prisma db push, supabase db push",
    ),
];

/// Parts of a script's name that say what it does.
const NAME_PARTS: [(Outward, &str); 4] = [
    (Outward::Pushes, "push"),
    (Outward::Commits, "commit"),
    (Outward::Publishes, "publish release upload"),
    (Outward::Deploys, "deploy ship"),
];

/// Flags before a subcommand that take a value.
const VALUED_FLAGS: &str = "-C -c -n -w -F --git-dir --work-tree --prefix --filter --workspace \
    --cwd --context --namespace --kubeconfig --profile --project --region";

/// The first thing in a line that pushes, commits, publishes or deploys, also behind a wrapper.
pub fn outward(line: &str) -> Option<Outward> {
    of_line(line, 0)
}

fn of_line(line: &str, depth: usize) -> Option<Outward> {
    let script = shell::parse(line).ok()?;
    let commands = script.simple_commands();
    commands
        .iter()
        .find_map(|command| of_command(&command.arguments(), depth))
}

fn of_command(words: &[String], depth: usize) -> Option<Outward> {
    if depth > MAX_WRAPPERS || words.iter().any(|word| word.starts_with("--dry-run")) {
        return None;
    }
    let operands = without_flags(words);
    for (effect, starts) in COMMANDS {
        if entries(starts).any(|start| super::after(&operands, start).is_some()) {
            return Some(effect);
        }
    }
    if let Some(line) = shell_line(words) {
        return of_line(&line, depth + 1);
    }
    let started = scripts::started(&operands);
    let named = started.and_then(|started| started.names.into_iter().find_map(of_name));
    named.or_else(|| of_command(inner_command(words)?, depth + 1))
}

/// The line that the command hands to a shell.
fn shell_line(words: &[String]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    if program == "eval" {
        return Some(arguments.join(" "));
    }
    if Language::of_interpreter(program) == Some(Language::Shell) {
        let options = Options::leading(arguments, "-c");
        return options.value("-c").map(str::to_owned);
    }
    Wrapped::of(program, arguments)?.shell_line()
}

/// The command that a wrapper or a package manager runs.
fn inner_command(words: &[String]) -> Option<&[String]> {
    let (program, arguments) = words.split_first()?;
    match Wrapped::of(program, arguments) {
        Some(wrapped) if wrapped.is_lookup() => None,
        Some(wrapped) => Some(wrapped.command),
        None => entries(TOOL_RUNNERS).find_map(|runner| super::after(words, runner)),
    }
}

fn without_flags(words: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        if listed(VALUED_FLAGS, word) {
            words.next();
        } else if !word.starts_with('-') {
            kept.push(word.clone());
        }
    }
    kept
}

/// What a script's name says that it does. `pre-commit` and `prepush` only name when it checks.
pub(super) fn of_name(name: &str) -> Option<Outward> {
    let parts = scripts::name_parts(name);
    if parts.iter().any(|part| part == "pre") || name.contains('=') {
        return None;
    }
    let is_named = |words: &str| parts.iter().any(|part| listed(words, part));
    let (effect, _) = NAME_PARTS.into_iter().find(|(_, words)| is_named(words))?;
    Some(effect)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_found_in_a_chain_and_behind_a_wrapper() {
        for (line, expected) in [
            (
                "cargo test && git -C web push origin",
                Some(Outward::Pushes),
            ),
            (
                "sudo env A=1 timeout 5 git commit -am x",
                Some(Outward::Commits),
            ),
            ("bash -c 'npm test; npm publish'", Some(Outward::Publishes)),
            ("npx wrangler deploy", Some(Outward::Deploys)),
            ("terraform -chdir=infra apply", Some(Outward::Deploys)),
            ("npm run test-and-deploy", Some(Outward::Deploys)),
            ("./scripts/release.sh", Some(Outward::Publishes)),
            ("echo git push", None),
            ("git stash push", None),
            ("git log --grep commit", None),
            ("cargo publish --dry-run", None),
            ("cargo build --release", None),
            ("make pre-commit", None),
        ] {
            assert_eq!(outward(line), expected, "{line}");
        }
    }
}
