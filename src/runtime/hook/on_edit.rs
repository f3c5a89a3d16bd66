//! `on-edit`: a formatter or linter after each edit.

use super::job::Job;
use super::{HookError, Occasion, PREFIX, Placeholder};
use crate::claude::client::hook_io::{Decision, Reply};
use crate::claude::facts::limits::BRACE_EXPANSIONS;
use crate::format::glob;
use crate::survey::tools::Tool;
use crate::system::disk;

/// Run a command after Claude edits a file, and show Claude if it fails (PostToolUse)
#[derive(Debug, clap::Args)]
#[command(
    before_help = "Example:\n  claudegen hook on-edit --run \"ruff format {file}\" --paths \"*.py\""
)]
pub struct OnEdit {
    #[command(flatten)]
    job: Job,

    /// Only for files that match; repeatable
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    paths: Vec<String>,
}

impl OnEdit {
    pub fn answer(&self, occasion: &Occasion) -> Result<Reply, HookError> {
        let Some(file) = occasion.input.call().edited_file() else {
            return Ok(Reply::default());
        };
        let file = occasion.root.join(file);
        let real = disk::real_path(&file).unwrap_or_else(|_| file.clone());
        // Claude also writes plans and notes outside the project, which are not the project's to
        // format.
        let inside = [&real, &file]
            .into_iter()
            .find_map(|path| path.strip_prefix(&occasion.root).ok());
        let Some(name) = inside.map(disk::slashed) else {
            return Ok(Reply::default());
        };
        if !self.paths.is_empty() && !glob::any_covers(&self.paths, &name, BRACE_EXPANSIONS)? {
            return Ok(Reply::default());
        }
        let values = Placeholder::ALL.map(|it| (it.variable(), it.value(&file, &name)));
        let variables = values.each_ref().map(|(name, value)| (*name, &**value));
        let Err(failed) = self.job.output(occasion, &variables) else {
            return Ok(Reply::default());
        };
        if failed.code.is_some() && failed.code == self.mended_code() {
            return Ok(Reply::default());
        }
        // That is no fault of the edit's, so Claude isn't sent to mend it.
        if failed.is_missing() {
            let notice = format!("{PREFIX} {failed}; is its program installed?");
            return Ok(Reply::default().with_notice(notice));
        }
        let reason = format!("{PREFIX} {name} is saved, but {}", failed.in_full());
        Ok(Reply::decide(Decision::Deny, reason))
    }

    /// The exit code with which the formatter says that it has done its work.
    fn mended_code(&self) -> Option<i32> {
        let last = self.job.run.rsplit("&&").next()?;
        let words: Vec<_> = last.split_whitespace().collect();
        let (tool, _) = Tool::within(&words)?;
        tool.mended_code
    }
}
