//! Runs every rule on its own examples, and lets a rule's file try further ones.

use std::fs;

use tempfile::TempDir;

use crate::check::rule::ExampleFile;
use crate::check::{self, Diagnostic, Options, Rule, Severity, Targets};
use crate::claude::facts::Version;
use crate::claude::project::{Files, Places};
use crate::system::disk;

struct Project {
    _top: TempDir,
    places: Places,
}

impl Project {
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, String, bool)>) -> Self {
        let top = tempfile::tempdir().unwrap();
        let [root, home] =
            ["project", "home"].map(|name| dunce::canonicalize(top.path()).unwrap().join(name));
        fs::create_dir_all(root.join(".git")).unwrap();
        for (name, text, is_executable) in files {
            let path = name
                .strip_prefix("~/")
                .map_or_else(|| root.join(name), |name| home.join(name));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            if is_executable && let Some(permissions) = disk::permissions(0o755) {
                fs::set_permissions(path, permissions).unwrap();
            }
        }
        Self {
            _top: top,
            places: Places::new(root, Some(home), None),
        }
    }

    fn of(example: &[ExampleFile]) -> Self {
        Self::new(example.iter().map(|file| {
            (
                file.path,
                file.text.repeat(file.repeats),
                file.is_executable,
            )
        }))
    }

    fn check(&self, files: &Files, options: &Options) -> Vec<Diagnostic> {
        Targets::everything(&self.places).check(files, options)
    }

    fn findings(&self, rule: &Rule, options: &Options) -> Vec<Diagnostic> {
        let mut options = options.clone();
        for other in super::all().filter(|other| other.name != rule.name) {
            options.ignores.switch_off(other);
        }
        self.check(&Files::default(), &options)
    }
}

/// The rule's findings on a project of these files, each as `severity: message`.
/// A file with a `#!` is executable.
pub(super) fn findings(rule: &Rule, files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new(
        files
            .iter()
            .map(|(path, text)| (*path, (*text).to_owned(), text.starts_with("#!"))),
    );
    let found = project.findings(rule, &Options::default());
    found
        .iter()
        .map(|found| format!("{}: {}", found.severity, found.message))
        .collect()
}

/// Asserts that one of the rule's findings on these files holds the words, or with no words that
/// there is none.
#[track_caller]
pub(super) fn assert_finding(rule: &Rule, files: &[(&str, &str)], words: &str) {
    let found = findings(rule, files);
    let is_expected = if words.is_empty() {
        found.is_empty()
    } else {
        found.iter().any(|it| it.contains(words))
    };
    assert!(
        is_expected,
        "wanted {words:?}, found {found:?} in {files:?}"
    );
}

/// What is wrong with a rule's examples, if anything.
fn fault(rule: &Rule) -> Option<String> {
    let bad = Project::of(rule.bad);
    let good = Project::of(rule.good);
    let strictest = Options {
        portable: true,
        client_version: Some(Version(2, 1, 0)),
        ..Options::default()
    };
    let fires = |options: &Options| !bad.findings(rule, options).is_empty();
    let Some(options) = [Options::default(), strictest].into_iter().find(fires) else {
        // Without permission bits, no file lacks them.
        let is_about_mode = !cfg!(unix) && rule.good.iter().any(|file| file.is_executable);
        return (!is_about_mode).then(|| "is silent on its bad example".into());
    };
    let alarms = good.check(&Files::default(), &Options::default());
    let alarms = alarms
        .into_iter()
        .filter(|found| found.severity > Severity::Hint);
    if let Some(found) = alarms.chain(good.findings(rule, &options)).next() {
        return Some(format!(
            "has a good example that raises {}: {}",
            found.rule, found.message
        ));
    }
    let is_own = |found: &Diagnostic| found.rule == rule.name;
    let fixed = check::plan_fixes(&bad.places, |files| bad.check(files, &options), is_own).unwrap();
    let is_unmended = fixed
        .remaining
        .iter()
        .any(|found| is_own(found) && found.fix.is_some());
    let has_no_mend = bad
        .findings(rule, &options)
        .iter()
        .any(|found| found.help.is_none());
    let faults = [
        (is_unmended, "has a fix that doesn't mend its bad example"),
        (has_no_mend, "gives no mend"),
    ];
    faults
        .into_iter()
        .find(|(is_so, _)| *is_so)
        .map(|(_, fault)| fault.into())
}

#[test]
fn every_rule_fires_on_its_bad_example_and_none_on_a_good_one() {
    let faults: Vec<_> = super::all()
        .filter_map(|rule| Some(format!("{} {}", rule.name, fault(rule)?)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn names_are_unique() {
    assert!(
        super::all().all(|rule| super::all().filter(|other| other.name == rule.name).count() == 1)
    );
}
