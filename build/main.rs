//! Compiles the word lists into tables, so that no command has to parse or index one.

mod background;
mod topics;

// The library's own code makes the keys, so that both sides spell a word alike.
#[path = "../src/format"]
mod format {
    pub mod braces;

    pub type Span = std::ops::Range<usize>;
}

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/language"]
mod language {
    pub mod fold;
    pub mod letters;
    pub mod phrases {
        pub mod index;
        pub mod source;
    }
    #[path = "../../build/simplified.rs"]
    pub mod simplified;
    pub mod table;
}

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    // include_dir notices edits to the files it has, but not new ones.
    println!("cargo::rerun-if-changed=blueprints");

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let pairs = &*language::simplified::SIMPLIFIED;
    fs::write(out.join("simplified.rs"), format!("&{pairs:?}"))?;
    fs::write(out.join("background.bin"), background::table()?)?;
    topics::write(&out)
}

/// A file's text. The script runs again when it changes.
fn read(path: impl AsRef<Path>) -> io::Result<String> {
    println!("cargo::rerun-if-changed={}", path.as_ref().display());
    fs::read_to_string(path)
}
