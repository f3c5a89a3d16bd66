//! The trycmd cases, and the console blocks of the README and the book. `TRYCMD=overwrite` renews
//! their output.

use std::fs;
use std::path::Path;

use trycmd::TestCases;

use crate::support::{Sandbox, checkout, files_under};

/// These pages work in the sample project. The others start from nothing.
const IN_BILLING: [&str; 2] = ["README.md", "tutorial.md"];

fn cases(sandbox: &Sandbox) -> TestCases {
    let cases = TestCases::new();
    for (name, folder) in [
        ("HOME", "~/"),
        ("CLAUDE_CONFIG_DIR", "~/.claude"),
        ("XDG_STATE_HOME", "~/.state"),
    ] {
        cases.env(name, sandbox.path(folder).to_string_lossy());
    }
    cases
        .env("PATH", Sandbox::search_path().to_string_lossy())
        .env("NO_COLOR", "1")
        .env("COLUMNS", "80");
    cases
}

#[test]
fn commands() {
    let sandbox = Sandbox::new();
    cases(&sandbox).case("tests/cmd/**/*.toml").run();
}

#[test]
fn console_blocks() {
    let pages = files_under("book/src")
        .into_iter()
        .chain([checkout().join("README.md")]);
    pages
        .filter(|page| fs::read_to_string(page).is_ok_and(|text| text.contains("```console")))
        .for_each(|page| run_page(&page));
}

/// trycmd runs a page in the folder beside it, so the page is copied out of the checkout first.
fn run_page(page: &Path) {
    let sandbox = Sandbox::new();
    let name = page.file_name().unwrap().to_str().unwrap();
    let copy = sandbox.path(name);
    let project = name.replace(".md", ".in");
    fs::copy(page, &copy).unwrap();
    fs::create_dir_all(sandbox.path(&project).join(".git")).unwrap();
    for file in files_under("tests/billing")
        .iter()
        .filter(|_| IN_BILLING.contains(&name))
    {
        let relative = file.strip_prefix(checkout().join("tests/billing")).unwrap();
        sandbox.write(
            &format!("{project}/{}", relative.display()),
            fs::read(file).unwrap(),
        );
    }
    cases(&sandbox).case(&copy).run();
    if std::env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
        fs::copy(&copy, page).unwrap();
    }
}
