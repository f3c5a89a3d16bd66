//! Writes derived files, or checks that the committed ones are current.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A committed file as it should be.
pub struct Derived {
    /// From the root of the checkout.
    pub path: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(clap::Args)]
pub struct Mode {
    /// Write nothing; fail if a committed file differs from what is built
    #[arg(long)]
    check: bool,
}

impl Mode {
    /// Touches only the files that differ, so that cargo rebuilds no more than it must.
    pub fn apply(&self, root: &Path, files: &[Derived], task: &str) -> Result<()> {
        let mut stale = Vec::new();
        for file in files {
            let path = root.join(file.path);
            if fs::read(&path).is_ok_and(|committed| committed == file.bytes) {
                continue;
            }
            if self.check {
                stale.push(file.path);
            } else {
                fs::write(&path, &file.bytes).context(file.path)?;
                println!("wrote {}", file.path);
            }
        }
        ensure!(
            stale.is_empty(),
            "out of date: {}\nrun `cargo xtask {task}`",
            stale.join(", ")
        );
        Ok(())
    }
}
