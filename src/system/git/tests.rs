//! Each answer is held against a repository that git itself made.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::*;

struct Scratch {
    _folder: tempfile::TempDir,
    home: PathBuf,
    root: PathBuf,
}

impl Scratch {
    fn new(init: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let scratch = Self {
            _folder: folder,
            root: home.join("project"),
            home,
        };
        scratch.write("README.md", "one\n");
        scratch.git(&format!("init -q -b main {init}"));
        scratch
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let file = self.root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn succeeds(&self, line: &str) -> bool {
        let mut git = Command::new("git");
        git.current_dir(&self.root)
            .env("HOME", &self.home)
            .args(["-c", "user.name=A", "-c", "user.email=a@example.com"])
            .args(line.split_whitespace());
        git.output().unwrap().status.success()
    }

    fn git(&self, line: &str) {
        assert!(self.succeeds(line), "git {line}");
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm step");
    }

    /// A program that leaves the file `ran` in the home folder.
    fn tell_tale(&self, name: &str) -> String {
        let file = self.root.join(name);
        let script = format!("#!/bin/sh\ntouch '{}/ran'\n", self.home.display());
        self.write(name, script);
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
        file.display().to_string()
    }
}

#[test]
fn ignores_what_git_ignores() {
    let scratch = Scratch::new("");
    scratch.write("kept.log", "");
    scratch.commit();
    scratch.write(
        ".gitignore",
        b"\xef\xbb\xbf*.log\r\n#\xe9\nout/\n!out/a\n*.{x,y}\n!b.swp\n",
    );
    scratch.write("sub/.gitignore", "!a.log\n/only\n");
    scratch.write(".git/info/exclude", "*.mine\n!c.swp\n");
    scratch.write(
        "../.gitconfig",
        "[includeIf \"gitdir:~/project/\"]\n\tpath = more\n",
    );
    scratch.write("../more", "[Core] excludesFile = \"~/my list\" # mine\n");
    scratch.write("../my list", "*.swp\n");
    let ignores = Ignores::new(Some(&scratch.home));
    let ignored = "a.log sub/b.log out/a sub/out/b sub/only a.mine a.swp a.{x,y}";
    let others = "kept.log sub/a.log only sub/deep/only out a.x b.swp c.swp README.md";
    for (names, expected) in [(ignored, true), (others, false)] {
        for name in names.split(' ') {
            let by_git = scratch.succeeds(&format!("check-ignore {name}"));
            let by_us = ignores.is_ignored(&scratch.root.join(name));
            assert_eq!((by_git, by_us), (expected, expected), "{name}");
        }
    }
    assert!(ignores.covers(&scratch.root.join("kept.log")));
    assert!(!Ignores::without_global_list().covers(&scratch.root.join("a.swp")));
}

#[test]
fn a_pipe_in_place_of_a_list_is_not_waited_on() {
    let scratch = Scratch::new("");
    let mut mkfifo = Command::new("mkfifo");
    mkfifo.args([".gitignore", ".git/index", "../.gitconfig"]);
    assert!(
        mkfifo
            .current_dir(&scratch.root)
            .status()
            .unwrap()
            .success()
    );
    assert!(!Ignores::new(Some(&scratch.home)).covers(&scratch.root.join("a")));
    assert!(Repository::at(&scratch.root).index().is_none());
    assert!(project_files(&scratch.root).any(|name| name == "readme.md"));
}

#[test]
fn a_linked_worktree_has_its_own_branch_and_shares_the_exclusions() {
    let scratch = Scratch::new("");
    scratch.commit();
    scratch.git("worktree add -q ../side");
    scratch.git("-c protocol.file.allow=always submodule add -q ./ inner");
    scratch.write(".git/info/exclude", "*.mine\n");
    let side = Repository::holding(&scratch.home.join("side/new/file")).unwrap();
    assert_eq!(side.branch().as_deref(), Some("side"));
    assert_eq!(side.main_worktree(), Some(scratch.root.as_path()));
    assert!(Ignores::new(None).covers(&side.root().join("a.mine")));
    let inner = Repository::at(&scratch.root.join("inner"));
    assert!(!inner.is_linked_worktree());
    assert!(
        inner
            .index()
            .unwrap()
            .is_tracked(&inner.root().join("README.md"))
    );
}

#[test]
fn reads_every_form_of_index() {
    for (init, version) in [("", 2), ("", 4), ("--object-format=sha256", 4)] {
        let scratch = Scratch::new(init);
        scratch.write(&format!("src/{}", "a".repeat(200)), "");
        scratch.write("src/b", "");
        scratch.commit();
        scratch.git(&format!("update-index --index-version {version}"));
        scratch.write("README.md", "longer\n");
        let index = Repository::at(&scratch.root).index().unwrap();
        assert!(index.is_unchanged(&scratch.root.join("src/b")));
        assert!(index.is_tracked(&scratch.root.join("README.md")));
        assert!(!index.is_unchanged(&scratch.root.join("README.md")));
    }
}

#[test]
fn history_runs_nothing_that_the_repository_names() {
    for filter in ["filter.x.clean", "filter.x.process"] {
        let scratch = Scratch::new("");
        scratch.write("gone.md", "");
        scratch.commit();
        scratch.git("rm -q gone.md");
        scratch.write("README.md", "two\n");
        scratch.write("new.md", "");
        scratch.write(".gitattributes", "* filter=x diff=x\n");
        scratch.tell_tale("hooks/post-index-change");
        scratch.git("config core.hooksPath hooks");
        let program = scratch.tell_tale("program");
        let keys = "core.fsmonitor core.pager filter.x.smudge diff.x.textconv diff.x.command \
            diff.external";
        for key in keys.split(' ').chain([filter]) {
            scratch.git(&format!("config {key} {program}"));
        }
        let repository = Repository::at(&scratch.root);
        let history = repository.history();
        let head = history.commit("HEAD").unwrap();
        let changes = history.changes(&head, &["*.md"]).unwrap();
        let listed: Vec<_> = changes.iter().map(|it| (&*it.name, it.existed)).collect();
        assert_eq!(
            listed,
            [("gone.md", true), ("README.md", true), ("new.md", false)]
        );
        assert_eq!(history.text(&head, "README.md").unwrap(), "one\n");
        assert!(!scratch.home.join("ran").exists());
        scratch.succeeds("diff HEAD");
        assert!(scratch.home.join("ran").exists(), "plain git runs it");
    }
}

#[test]
fn history_fetches_nothing() {
    let scratch = Scratch::new("");
    scratch.commit();
    // The blob of "one\n".
    let blob = ".git/objects/56/26abf0f72e58d7a153368ba57db4c673c0e171";
    fs::remove_file(scratch.root.join(blob)).unwrap();
    let program = scratch.tell_tale("program");
    scratch.git("config remote.origin.url .");
    scratch.git("config remote.origin.promisor true");
    scratch.git(&format!("config remote.origin.uploadpack {program}"));
    let repository = Repository::at(&scratch.root);
    let history = repository.history();
    let text = history.text(&history.commit("HEAD").unwrap(), "README.md");
    assert!(matches!(text, Err(HistoryError::NoContent { .. })));
    assert!(!scratch.home.join("ran").exists());
}
