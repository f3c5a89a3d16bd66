//! `claudegen pack`.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::json;

use super::check;
use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, TYPED, paint};
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::change::apply::Ledger;
use crate::change::plan::Status;
use crate::claude::facts::Scope;
use crate::format::name::Name;
use crate::format::terminal;
use crate::jobs::pack::{self, Package, Request};
use crate::jobs::review::{Overruled, Review};
use crate::jobs::share::{LeftOut, ShareError};
use crate::system::state::State;

/// Turn this setup into a plugin, or one skill into an archive for claude.ai
#[derive(Debug, clap::Args)]
#[command(before_help = "Examples:
  claudegen pack team-tools --out ../team-tools --marketplace --yes
  claudegen pack release --archive --out dist --yes")]
pub struct Args {
    /// What to call the plugin; with --archive, the skill to pack
    name: Name,

    /// The folder that becomes the plugin; with --archive, the one to put it in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Pack only these: names, or kinds such as `skills` and `hooks`
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        conflicts_with = "archive"
    )]
    only: Vec<String>,

    /// Add a marketplace file, so that the folder can be installed from
    #[arg(long, conflicts_with = "archive")]
    marketplace: bool,

    /// Write NAME.skill, to upload to claude.ai
    #[arg(long)]
    archive: bool,

    /// What the plugin is for [default: a list of its parts]
    #[arg(long, value_name = "TEXT", conflicts_with = "archive")]
    description: Option<String>,

    /// The plugin's version; its users get an update only when this changes [default: 0.1.0]
    #[arg(long, value_name = "VERSION", conflicts_with = "archive")]
    version: Option<String>,

    /// Who makes the plugin
    #[arg(long, value_name = "NAME", conflicts_with = "archive")]
    author: Option<String>,

    /// Pack this file although it seems private or to hold a secret; repeatable
    #[arg(long, value_name = "FILE")]
    not_secret: Vec<PathBuf>,

    /// Write the plugin even if `claudegen check` finds errors in it
    #[arg(long, conflicts_with = "archive")]
    despite_errors: bool,

    /// Whose setup to pack
    #[arg(long, value_enum, default_value_t)]
    scope: Scope,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    if args.scope == Scope::Local {
        return Err(Failure::misuse(
            "local scope is never packed; use --scope project or --scope user",
        ));
    }
    let places = &session.places;
    let is_archive = args.archive || args.out.extension().is_some_and(|it| it == "skill");
    let request = args.request(session);
    let ledger = Ledger::read(&State::from_environment()?, places)?;
    let make = if is_archive {
        pack::archive
    } else {
        pack::plugin
    };
    let Package {
        plan,
        packed,
        left_out,
        mut warnings,
    } = make(&request, places, ledger.parts()).map_err(refusal)?;
    let preview = plan.preview(places)?;
    let review = if is_archive {
        Review::default()
    } else {
        pack::review(&request, places, &preview)
    };
    let is_update = preview.effective().any(|it| it.status() != Status::Create);
    if is_update && !is_archive && args.version.is_none() {
        warnings.push(
            "those who installed the plugin get these changes only once you raise --version"
                .to_owned(),
        );
    }
    let overruled = Overruled {
        errors: args.despite_errors,
        secrets: !args.not_secret.is_empty(),
    };
    let advice = "Mend them, choose other parts with --only, or pass --despite-errors.";
    write::pass(&review, overruled, advice, places)?;
    for warning in &warnings {
        output::warning(warning);
    }

    let written = write::commit(&plan, args.write, session)?;
    if session.is_json() {
        output::json(&json!({
            "name": args.name,
            "written": written.written,
            "files": written.files,
            "packed": packed,
            "left_out": left_out,
            "warnings": warnings,
            "diagnostics": check::entries(&review.findings, places),
        }));
        return Ok(Outcome::Success);
    }
    print_left_out(&left_out);
    if written.written && !is_archive {
        print_next(args);
    }
    Ok(Outcome::Success)
}

impl Args {
    fn request(&self, session: &Session) -> Request {
        Request {
            scope: self.scope,
            only: self.only.clone(),
            marketplace: self.marketplace,
            description: self.description.clone(),
            version: self.version.clone(),
            author: self.author.clone(),
            not_secret: self
                .not_secret
                .iter()
                .map(|file| session.absolute(file))
                .collect(),
            ..Request::new(self.name.clone(), session.absolute(&self.out))
        }
    }
}

fn print_next(args: &Args) {
    let out = args.out.to_string_lossy();
    let plugin = format!("{0}@{0}", args.name);
    // Without its dot, a relative path would be taken for a repository on GitHub.
    let source = if out.starts_with('.') || args.out.is_absolute() {
        out.to_string()
    } else {
        format!("./{out}")
    };
    let typed = |words: &[&str]| {
        output::result(format!(
            "    {}",
            paint(TYPED, terminal::command_line(words))
        ))
    };
    output::result(format!(
        "\n{}\n  To try it, in another project:",
        paint(BOLD, "Next")
    ));
    typed(&["claude", "--plugin-dir", &out]);
    if args.marketplace {
        output::result("  To install it, from this folder or a repository that holds it:");
        typed(&["claude", "plugin", "marketplace", "add", &source]);
        typed(&["claude", "plugin", "install", &plugin]);
    }
}

pub(super) fn refusal(error: ShareError) -> Failure {
    if error.is_misuse() {
        Failure::misuse(error)
    } else {
        error.into()
    }
}

/// Each reason once, with all that it holds for.
pub(super) fn print_left_out(left_out: &[LeftOut]) {
    let mut by_reason = IndexMap::<_, Vec<_>>::new();
    for it in left_out {
        by_reason
            .entry(it.why.to_string())
            .or_default()
            .push(&it.what);
    }
    if !by_reason.is_empty() {
        output::result(format!("\n{}", paint(BOLD, "Left out")));
    }
    for (why, things) in by_reason {
        output::result(output::wrap(
            &format!("{}:", terminal::clean(&why)),
            "  ",
            "  ",
        ));
        for what in things {
            output::result(format!("    {}", paint(BOLD, what)));
        }
    }
}
