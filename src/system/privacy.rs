//! Whether a file is its owner's alone, going by its name, its permissions and git.

use std::fs;
use std::path::Path;

use super::disk;
use super::git::Ignores;

/// Parts of a name, after a dot, that mark a file as one person's or one machine's.
#[rustfmt::skip]
const PERSONAL_ENDINGS: &[&str] = &[
    "local", "env", "envrc", "log", "pem", "p12", "pfx", "p8", "ppk", "jks", "keystore", "kdbx",
    "netrc", "npmrc", "pypirc", "pgpass", "htpasswd", "tfstate", "tfvars", "ovpn", "keytab",
];
/// The same for the last part alone: keys, and what editors and merges leave behind.
#[rustfmt::skip]
const LAST_ENDINGS: &[&str] = &[
    "key", "token", "secret", "secrets", "credentials",
    "swp", "swo", "swn", "bak", "backup", "orig", "rej", "old", "save", "tmp",
];
/// The last part of the name of a file that only shows which settings there are.
pub const SAMPLE_ENDINGS: &[&str] = &["example", "sample", "template", "dist"];
/// Names that hold credentials, with no ending or one of [`DATA_ENDINGS`].
#[rustfmt::skip]
const CREDENTIAL_STEMS: &[&str] = &[
    "credentials", "secrets", "secret", "token", "password", "passwords", "cookies", "apikey",
    "api_key", "api-key", "client_secret", "service-account", "service_account", "kubeconfig",
    "pgpass", "_netrc", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
];
const DATA_ENDINGS: &[&str] = &[
    "", "txt", "json", "yaml", "yml", "toml", "ini", "conf", "pickle",
];
/// Folders of credentials, wherever a link leads into one.
const CREDENTIAL_FOLDERS: &[&str] = &[".ssh", ".aws", ".gnupg", ".kube", ".docker", ".git"];
/// A hidden name that holds one of these configures a tool for everyone. Any other is personal.
#[rustfmt::skip]
const SHARED_HIDDEN: &[&str] = &[
    "ignore", "lint", "prettier", "format", "version", "editorconfig", "gitattributes", "keep",
    "github", "gitlab-ci", "githooks", "husky", "pre-commit", "devcontainer", "claude-plugin",
    "nvmrc", "babelrc", "swcrc", "browserslist", "flake8", "ruff", "rubocop", "coveragerc", "clang",
    "shellcheck", "golangci", "rustfmt", "semgrep", "nojekyll", "mocharc", "storybook",
];

/// Why a file is not for others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Private {
    #[error("it is personal")]
    Personal,
    #[error("git ignores it")]
    Ignored,
    #[error("it is hidden; if it is for everyone, name it with --not-secret")]
    Hidden,
    #[error(
        "it is named like a credential or a backup; if it is neither, name it with --not-secret"
    )]
    Named,
    #[error("only its owner may read it; if it is for everyone, name it with --not-secret")]
    OwnerOnly,
}

impl Private {
    /// Why this file under `top` is private, if it is. A link is as private as its target.
    pub fn of(file: &Path, top: &Path, ignores: Option<&Ignores>) -> Option<Self> {
        let real = disk::real_path(file).unwrap_or_else(|_| file.to_owned());
        let is_credential_folder = |name: &&str| real.iter().any(|part| part == *name);
        let inside = file.strip_prefix(top).unwrap_or(file);
        let mut names = inside.iter().chain(real.file_name());
        if is_personal(file)
            || is_personal(&real)
            || CREDENTIAL_FOLDERS.iter().any(is_credential_folder)
        {
            Some(Self::Personal)
        } else if ignores
            .is_some_and(|it| it.covers(file) || it.is_ignored(&real) && file.is_symlink())
        {
            Some(Self::Ignored)
        } else if names.any(|name| is_hidden(&name.to_string_lossy())) {
            Some(Self::Hidden)
        } else if is_named_private(file) || is_named_private(&real) {
            Some(Self::Named)
        } else if is_owner_only(file, top) {
            Some(Self::OwnerOnly)
        } else {
            None
        }
    }

    /// Whether it is a guess, which the owner may overrule.
    pub fn is_guess(self) -> bool {
        !matches!(self, Self::Personal | Self::Ignored)
    }
}

/// Whether the name marks the file as one person's or one machine's, as `.env` and `x.local.md` do.
pub fn is_personal(file: &Path) -> bool {
    let name = lower_name(file);
    has_ending(&name, PERSONAL_ENDINGS) && !has_ending(&name, SAMPLE_ENDINGS)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
        && !matches!(name, ".claude" | ".mcp.json")
        && !has_ending(name, SAMPLE_ENDINGS)
        && !SHARED_HIDDEN.iter().any(|part| name.contains(part))
}

fn is_named_private(file: &Path) -> bool {
    let name = lower_name(file);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_editors = name.ends_with('~') || name.starts_with('#') || name.starts_with("~$");
    is_editors
        || LAST_ENDINGS.contains(&ending)
        || (CREDENTIAL_STEMS.contains(&stem) && DATA_ENDINGS.contains(&ending))
}

/// Whether the file or a folder above it is closed to others inside a folder that is open.
/// Where everything is closed, as under `umask 077`, that says nothing about one file.
fn is_owner_only(file: &Path, top: &Path) -> bool {
    let is_closed = |path: &Path| {
        let mode = fs::metadata(path).ok().and_then(|it| disk::mode(&it));
        mode.is_some_and(|mode| mode & 0o044 == 0)
    };
    let mut inside = file
        .ancestors()
        .take_while(|it| it.starts_with(top) && *it != top);
    inside.any(|path| is_closed(path) && path.parent().is_some_and(|folder| !is_closed(folder)))
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.split('.').skip(1).any(|part| endings.contains(&part))
}

fn lower_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}
