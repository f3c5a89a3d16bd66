//! The different ways to spell one program, subcommand or flag.

use super::options::listed;
use super::shell;

/// The name that the tables know a program by.
pub fn family(program: &str) -> &str {
    let name = shell::program_name(program);
    let name = name.split_once("==").map_or(name, |(package, _)| package);
    let name = name.split_once('@').map_or(name, |(package, _)| package);
    if let Some(names) = FAMILIES.iter().find(|names| listed(names, name)) {
        return names.split(' ').next().unwrap_or(name);
    }
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if listed(VERSIONED, unversioned) {
        unversioned
    } else {
        name
    }
}

/// Programs that stand for one another. The first is the name that they share.
const FAMILIES: &[&str] = &[
    "sh bash zsh dash ksh",
    "node nodejs",
    "sed gsed",
    "awk gawk mawk",
    "pwsh powershell",
];

/// Programs that also come with a version in their name: `python3.12`, `pip3`.
const VERSIONED: &str = "python pip ruby perl php";

/// Programs whose `run` may be left out before a script's name.
pub const SCRIPT_RUNNERS: &str = "npm pnpm yarn bun";

/// Programs that take SQL, which a ban may name in place of a command.
pub const SQL_CLIENTS: &str = "psql pgcli mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client";
pub const SQL_VERBS: &str = "DROP TRUNCATE DELETE ALTER UPDATE INSERT CREATE GRANT REPLACE";

/// A program with or without its subcommand, and its flags that take a value.
#[rustfmt::skip]
pub const VALUED: &[(&str, &str)] = &[
    ("git", "-C -c --git-dir --work-tree --namespace --config-env"),
    ("git commit", "-m --message -F --file -C -c -t --author --date --fixup --squash --trailer \
        --cleanup -u= -S="),
    ("git push", "-o --push-option --repo --receive-pack --exec"),
    ("git stash", "-m --message"),
    ("git tag", "-m --message -F --file -u"),
    ("git merge", "-m --message -F -s --strategy -X --strategy-option"),
    ("git clean", "-e --exclude"),
    ("git checkout", "-b -B --orphan"),
    ("git switch", "-c -C --create --force-create --orphan"),
    ("git restore", "-s --source"),
    ("kubectl", "-n --namespace -f --filename -l --selector -o --output -c --container \
        --context --kubeconfig --cluster --user --as"),
    ("helm", "-n --namespace -f --values --set --kube-context --kubeconfig --version"),
    ("curl", "-X --request -H --header -d --data -o --output -u --user"),
    ("pytest", "-k -m -c -p -o -W -n -r --maxfail --tb --rootdir --ignore --ignore-glob \
        --deselect --durations --junitxml --junit-xml --cov-report --timeout --log-level"),
    ("gh", "-R --repo"),
    ("gh pr", "-R --repo -B --base -H --head -t --title -b --body -F --body-file -l --label"),
    ("npm", "-w --workspace -C --prefix --registry --tag --omit --include --loglevel --cache \
        --access --otp"),
    ("pnpm", "-F --filter -C --dir --registry --reporter --loglevel --tag"),
    ("yarn", "--cwd --registry --network-timeout --cache-folder"),
    ("pip", "-r --requirement -c --constraint -i --index-url --extra-index-url -f --find-links \
        -t --target --prefix --python --cache-dir --timeout"),
    ("uv", "-p --python --directory --project --group --extra --package --index --index-url -r \
        --requirements --color"),
];

/// A program with or without its subcommand, some of its spellings, and all that each of them
/// amounts to. The first row that fits is taken. Those with no program hold for every other.
#[rustfmt::skip]
pub const SPELLINGS: &[(&str, &str, &str)] = &[
    ("git push", "--force-with-lease", "--force-with-lease --force"),
    ("git push", "--mirror", "--mirror --force --delete"),
    ("git push", "--branches", "--all"),
    ("git push", "-d", "--delete"),
    ("git push", "-n", "--dry-run"),
    ("git push", "-u", "--set-upstream"),
    ("git commit", "-n", "--no-verify"),
    ("git commit", "-m", "--message"),
    ("git commit", "-s", "--signoff"),
    ("git branch", "-D", "--delete --force"),
    ("git branch", "-M", "--move --force"),
    ("git branch", "-m", "--move"),
    ("git branch", "-d", "--delete"),
    ("git tag", "-d", "--delete"),
    ("git clean", "-n", "--dry-run"),
    ("git add", "-A", "--all"),
    ("git add", "-u", "--update"),
    ("git add", "-n", "--dry-run"),
    ("git switch", "-c", "--create"),
    ("git restore", "-S", "--staged"),
    ("git pull", "-r", "--rebase"),
    ("git rebase", "-i", "--interactive"),
    ("git stash", "-u", "--include-untracked"),
    ("gh", "-R", "--repo"),
    ("gh pr", "-B", "--base"),
    ("gh pr", "-H", "--head"),
    ("gh pr", "-t", "--title"),
        ("gh pr", "-b", "--body"),
    ("sops", "-d decrypt", "--decrypt"),
    ("npm", "i add in ins inst insta instal isntall", "install"),
    ("npm", "un r rm remove unlink", "uninstall"),
    ("npm", "clean-install ic", "ci"),
    ("npm", "x", "exec"),
    ("npm", "-D", "--save-dev"),
    ("npm", "t tst", "test"),
    ("npm", "up upgrade", "update"),
    ("npm", "-g", "--global"),
    ("pnpm", "i", "install"),
    ("pnpm", "t", "test"),
    ("pnpm", "rm uninstall un", "remove"),
    ("pnpm", "up upgrade", "update"),
    ("pnpm", "-g", "--global"),
    ("pnpm", "-F", "--filter"),
    ("pnpm", "-D", "--save-dev"),
    ("bun", "i", "install"),
    ("bun", "a", "add"),
    ("bun", "rm", "remove"),
    ("bun", "-g", "--global"),
    ("pip", "-U", "--upgrade"),
    ("pip", "-r", "--requirement"),
    ("cargo", "b", "build"),
    ("cargo", "c", "check"),
    ("cargo", "t", "test"),
    ("cargo", "r", "run"),
    ("cargo", "-r", "--release"),
    ("docker compose", "-v --volume", "--volumes"),
    ("docker compose", "-f", "--file"),
    ("docker build", "-f", "--file"),
    ("kubectl", "-f", "--filename"),
    ("kubectl", "-n", "--namespace"),
    ("kubectl", "-A", "--all-namespaces"),
    ("kubectl", "ns namespaces", "namespace"),
    ("kubectl", "po pods", "pod"),
    ("kubectl", "secrets", "secret"),
    ("kubectl", "deploy deployments", "deployment"),
    ("helm", "-f", "--values"),
    ("helm", "-n", "--namespace"),
    ("helm", "delete del un", "uninstall"),
    ("make", "-f", "--file"),
    ("psql", "-f", "--file"),
    ("sed", "-i", "--in-place"),
    ("curl", "-X", "--request"),
    ("curl", "-k", "--insecure"),
    ("chmod", "0777 a+rwx", "777"),
    ("kill", "-KILL -SIGKILL", "-9"),
    ("rsync", "--del --delete-after --delete-before --delete-during", "--delete"),
    ("", "-f", "--force"),
    ("", "-r -R", "--recursive"),
    ("", "-a", "--all"),
    ("", "-y", "--yes"),
];

/// A subcommand, a flag of it, and the other subcommand that the two amount to.
pub const IMPLIED: &[(&str, &str, &str)] = &[
    ("terraform apply", "destroy", "destroy"),
    ("tofu apply", "destroy", "destroy"),
];
