//! Package managers and `make`: the scripts and recipes that they would run.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::files::join;
use super::{Run, Tracer, UNKNOWN, interpreters, strings, tools, unknown};
use crate::format::terminal::command_line;
use crate::program::options::{Options, listed};
use crate::system::disk;

const FOLDER_FLAGS: &str = "-C --dir --prefix --cwd";
const VALUED: &str = "-C --dir --prefix --cwd --filter --filter-prod -F --workspace --package \
    --loglevel --registry --reporter --cache --userconfig --script-shell --workspace-concurrency \
    --resume-from --allow-build --cache-folder --modules-folder --mutex --network-timeout";
/// `-w` takes no value in pnpm.
const NPM_VALUED: &str = "-w --call -c";
/// The flags that pick some of a workspace's packages, and those that pick all.
const PICKING: &str = "--filter --filter-prod -F --workspace -w";
const PICKING_ALL: &str = "-r --recursive --workspaces";

/// The subcommands that run a program or a script, and those that npm takes for a script's name.
const EXECUTING: &str = "exec dlx x";
const RUNNING: &str = "run run-script";
const NPM_SHORTHANDS: &str = "test start stop restart";

/// What these managers do themselves. Any other word is a script, or else a program.
const OWN_SUBCOMMANDS: &str = "install i add remove rm uninstall update up upgrade link unlink \
    list ls why audit outdated publish pack init create config info view store dedupe prune patch \
    import rebuild version help cache env set";

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    scripts: BTreeMap<String, String>,
}

pub fn package_manager(tracer: &mut Tracer, run: Run) -> String {
    let is_npm = run.name == "npm";
    let valued = [VALUED, if is_npm { NPM_VALUED } else { "" }].join(" ");
    let outer = Options::leading(run.arguments, &valued);
    let Some(subcommand) = outer.first() else {
        // Alone, Yarn installs.
        if run.name == "yarn" && !outer.has("-v --version -h --help") {
            let words = [&["yarn".to_owned(), "install".to_owned()], run.arguments].concat();
            tracer.note_run(&words, "");
        }
        return interpreters::interpret(tracer, run).unwrap_or_else(unknown);
    };
    if run.name == "yarn" && listed("workspace workspaces", subcommand) {
        return yarn_workspaces(tracer, run, &outer);
    }
    // npm takes its own flags anywhere before a `--`. The others pass on what follows a name.
    let mut inner = if is_npm && !listed(EXECUTING, subcommand) {
        Options::parse(outer.after(1), &valued)
    } else if listed(EXECUTING, subcommand) {
        Options::leading(outer.after(1), &format!("{valued} -p"))
    } else if listed(RUNNING, subcommand) {
        Options::leading(outer.after(1), &valued)
    } else {
        Options::default()
    };
    inner.flags.extend(outer.flags.iter().cloned());
    let mut packages: Vec<_> = inner.values(PICKING).collect();
    let picks_all = inner.has(PICKING_ALL) || (is_npm && inner.has("-w=s"));
    if picks_all && (is_npm || packages.is_empty()) {
        packages = vec!["*"];
    }
    tracer.in_folder(inner.value(FOLDER_FLAGS), |tracer| {
        tracer.in_packages(&packages, |tracer| {
            task(tracer, run, &outer, &inner).unwrap_or_else(unknown)
        })
    })
}

/// `outer` starts at the subcommand. `inner` has what follows it, and all of the manager's flags.
fn task(tracer: &mut Tracer, run: Run, outer: &Options, inner: &Options) -> Option<String> {
    let is_npm = run.name == "npm";
    let words = match outer.first()? {
        name if listed(EXECUTING, name) => {
            // Yarn's `exec` always takes a line for a shell.
            let is_line =
                inner.has("-c --shell-mode") || (run.name == "yarn" && inner.operands.len() == 1);
            return Some(match inner.value("-c --call") {
                Some(line) => tracer.source(line, run.stdin),
                None if is_line => tracer.source(&inner.operands.join(" "), run.stdin),
                None => tracer.run(&inner.operands, run.stdin),
            });
        }
        name if listed(RUNNING, name) => inner.operands.clone(),
        "t" | "tst" => [&strings(&["test"]), outer.after(1)].concat(),
        name if listed(OWN_SUBCOMMANDS, name) || (is_npm && !listed(NPM_SHORTHANDS, name)) => {
            return None;
        }
        _ => outer.operands.clone(),
    };
    let (name, arguments) = words.split_first()?;
    package_script(tracer, name, arguments).or_else(|| match run.name {
        "npm" => None,
        "bun" if outer.flags.is_empty() => {
            let arguments = &words;
            interpreters::interpret(tracer, Run { arguments, ..run })
        }
        "bun" => interpreters::interpret(tracer, run),
        _ => Some(tracer.run(&words, run.stdin)),
    })
}

/// `yarn workspace web …` and `yarn workspaces foreach …` run yarn again, in packages.
fn yarn_workspaces(tracer: &mut Tracer, run: Run, outer: &Options) -> String {
    let each = Options::leading(outer.after(2), "-j --jobs --from --include --exclude");
    let (package, command) = match outer.operands.as_slice() {
        [one, package, command @ ..] if one == "workspace" => (package.as_str(), command),
        [_, how, ..] if listed("foreach run", how) => ("*", each.after(0)),
        _ => return unknown(),
    };
    let words = [&strings(&["yarn"]), command].concat();
    tracer.in_folder(outer.value(FOLDER_FLAGS), |tracer| {
        tracer.in_packages(&[package], |tracer| tracer.run(&words, run.stdin))
    })
}

/// Traces a script of the nearest package.json, if it has one of this name.
pub fn package_script(tracer: &mut Tracer, name: &str, arguments: &[String]) -> Option<String> {
    let folder = tracer
        .shell
        .cwd
        .ancestors()
        .map(disk::slashed)
        .find(|folder| tracer.exists(&join(folder, "package.json")))?;
    let file = join(&folder, "package.json");
    let scripts =
        serde_json::from_str::<Manifest>(tracer.content(&file).trim_start_matches('\u{feff}'))
            .ok()?
            .scripts;
    let line = format!(
        "{} {}",
        scripts.get(name)?,
        command_line(arguments.iter().filter(|word| *word != "--"))
    );
    let lines = [
        scripts.get(&format!("pre{name}")),
        Some(&line),
        scripts.get(&format!("post{name}")),
    ];
    for line in lines.into_iter().flatten() {
        tracer.in_folder(Some(&folder), |tracer| {
            tracer.in_script(&file, |tracer| tracer.source(line, UNKNOWN))
        });
    }
    Some(unknown())
}

pub fn make(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(
        run.arguments,
        "-C --directory -f --file --makefile -I --include-dir -o -W -E --eval -j= -l= -O=",
    );
    if options.has("-n --dry-run --just-print --recon -q --question") {
        return tools::apply(tracer, run);
    }
    tracer.in_folder(options.value("-C --directory"), |tracer| {
        let names = options.value("-f --file --makefile").map_or_else(
            || strings(&["GNUmakefile", "Makefile", "makefile"]),
            |file| strings(&[file]),
        );
        let Some(file) = names.iter().find(|name| tracer.exists(name)) else {
            return;
        };
        let text = tracer
            .content(file)
            .replace("\r\n", "\n")
            .replace("\\\n", " ");
        let (assignments, goals): (Vec<_>, Vec<_>) = options
            .operands
            .iter()
            .map(String::as_str)
            .partition(|word| word.contains('='));
        let makefile = Makefile::parse(text.lines().chain(assignments));
        for line in makefile.recipes(goals) {
            tracer.in_subshell(|tracer| {
                tracer.in_script(file, |tracer| tracer.source(&line, UNKNOWN))
            });
        }
    });
    unknown()
}

/// The plain rules and variables of a makefile.
#[derive(Default)]
struct Makefile<'a> {
    variables: BTreeMap<&'a str, &'a str>,
    rules: Vec<Rule<'a>>,
}

struct Rule<'a> {
    targets: &'a str,
    prerequisites: &'a str,
    recipe: Vec<&'a str>,
}

impl<'a> Makefile<'a> {
    fn parse(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut makefile = Self {
            variables: [("MAKE", "make")].into(),
            rules: Vec::new(),
        };
        for line in lines.filter(|line| !line.starts_with('#')) {
            if let Some(command) = line.strip_prefix('\t') {
                let command = command.trim_start_matches(['@', '-', '+', '\t']);
                if let Some(rule) = makefile.rules.last_mut() {
                    rule.recipe.push(command);
                }
            } else if let Some((name, value)) = line.split_once('=') {
                makefile
                    .variables
                    .insert(name.trim_end_matches([':', '?', ' ']), value.trim());
            } else if let Some((targets, prerequisites)) = line.split_once(':') {
                makefile.rules.push(Rule {
                    targets,
                    prerequisites,
                    recipe: Vec::new(),
                });
            }
        }
        makefile
    }

    /// The shell lines for these goals and all that they need.
    fn recipes(&self, mut goals: Vec<&'a str>) -> Vec<String> {
        if goals.is_empty() {
            let first = self
                .rules
                .iter()
                .find(|rule| !rule.targets.starts_with('.'));
            goals.extend(first.and_then(|rule| rule.targets.split(' ').next()));
        }
        let mut lines = Vec::new();
        let mut waiting: Vec<_> = self.rules.iter().collect();
        while let Some(goal) = goals.pop() {
            for rule in waiting.extract_if(.., |rule| listed(rule.targets, goal)) {
                goals.extend(rule.prerequisites.split_whitespace());
                lines.extend(
                    rule.recipe
                        .iter()
                        .map(|line| self.expand(&line.replace("$@", goal))),
                );
            }
        }
        lines
    }

    fn expand(&self, line: &str) -> String {
        let line = line.replace("$$", "\u{1}");
        let mut pieces = line.split("$(");
        let start = pieces.next().unwrap_or_default().to_owned();
        let expanded = pieces.fold(start, |line, piece| {
            let (name, rest) = piece.split_once(')').unwrap_or((piece, ""));
            line + self
                .variables
                .get(name)
                .filter(|value| !value.contains('$'))
                .unwrap_or(&UNKNOWN)
                + rest
        });
        expanded.replace('\u{1}', "$")
    }
}
