//! Working out what a tool call would write, read and run, without running any of it.
//!
//! The tracer acts the call out as a shell would, with [`UNKNOWN`] in place of any text that only
//! running it could give. Where it can't tell which way a branch goes, it takes both. What it knows
//! of each program is in the tables of `program`, and in `dispatch`.

mod archives;
mod bounds;
mod branches;
mod builtins;
mod code;
mod commit;
mod dispatch;
mod exclusions;
mod expand;
mod files;
mod filters;
mod find;
mod flow;
mod git;
mod interpreters;
mod powershell;
mod search;
mod sed;
mod tasks;
mod tools;
mod transfer;
mod workspaces;
mod wrappers;
mod written;

pub use written::Rewrite;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{Invocation, Pattern, UNKNOWN};
use super::policy::Action;
use super::site::Site;
use super::watch::Watch;
use crate::claude::client::hook_io::ToolCall;
use crate::claude::facts::Tool;
use crate::claude::facts::names::PROJECT_DIR;
use crate::program::shell::{ParseError, Script};
use crate::system::disk;

/// Real calls stay far below these. They end loops, recursion and values that double.
const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 64;
const MAX_VALUE_BYTES: usize = 1 << 20;
const MAX_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub struct Trace {
    /// The protected files that would be read, created, changed, deleted or committed.
    pub touches: Vec<(Action, PathBuf)>,
    pub runs: Vec<Invocation>,
    /// What would be written to the files that a ban on text is about.
    pub rewrites: Vec<Rewrite>,
    /// Of the commits that would be made.
    pub messages: Vec<String>,
    /// What would be fetched from the web.
    pub addresses: Vec<String>,
    /// The call's own tool, if it is used within the policy's limits.
    pub tool: Option<String>,
    /// An excepted command would run. Nothing of what it does is traced.
    pub has_exception: bool,
    /// Something would be written, and we can't tell where.
    pub writes_unseen: bool,
    pub gap: Option<Gap>,
}

/// Why part of a call went untraced.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Gap {
    #[error("the command can't be parsed, because {0}")]
    Unparsed(ParseError),
    #[error("the command has too many steps to follow")]
    TooIntricate,
}

pub fn of(call: ToolCall, site: &Site, watch: &Watch, exceptions: &[Pattern]) -> Trace {
    let mut tracer = Tracer::new(site, watch, exceptions);
    if tracer.is_run_in_bounds(&[]) {
        tracer.trace.tool = Some(call.name.to_owned());
    }
    match (call.tool(), call.command(), call.file().map(disk::slashed)) {
        (Some(Tool::PowerShell), Some(command), _) => powershell::source(&mut tracer, command),
        (_, Some(command), _) => {
            tracer.source(command, UNKNOWN);
        }
        (Some(Tool::Grep), ..) => search::tool(&mut tracer, call),
        (Some(Tool::WebFetch), ..) => tracer.fetch(call.text("url").unwrap_or_default()),
        (Some(Tool::Read), _, Some(file)) => tracer.read(&file),
        (Some(tool), _, Some(file)) if tool.is_editing() => {
            if tool != Tool::Write {
                tracer.read(&file);
            }
            // An edit that replaces something is of a file that exists.
            if call.text("old_string").is_some_and(|old| !old.is_empty()) {
                tracer.touch_through_links(Action::Change, &file);
            } else {
                tracer.write(&file);
            }
            written::tool(&mut tracer, call, &file);
        }
        _ => {}
    }
    for file in std::mem::take(&mut tracer.git.stashed) {
        tracer.touch(Action::Edit, &file);
    }
    tracer.trace
}

struct Tracer<'a> {
    site: &'a Site,
    watch: &'a Watch<'a>,
    exceptions: &'a [Pattern<'a>],
    trace: Trace,
    shell: Shell,
    files: files::Files,
    git: git::Memory,
    /// Whether the last command would succeed, where that is certain.
    status: Option<bool>,
    /// How many branches that may not be taken surround this point.
    doubts: usize,
    /// Whether `continue`, `return` or `exit` has surely run, so that the steps after it won't.
    is_leaving: bool,
    /// Whether anything takes in what the current command prints.
    is_heard: bool,
    /// Whether the current command's files were found by `find`, rather than named.
    is_sweeping: bool,
    /// Whether this is inside a script that the project has committed, rather than one of Claude's.
    in_project_script: bool,
    distance: bounds::Distance,
    steps: usize,
    depth: usize,
    started: Instant,
}

/// What a subshell gets a copy of.
#[derive(Clone, Default)]
struct Shell {
    cwd: PathBuf,
    /// Where `cd -` and `popd` go back to.
    earlier: Vec<PathBuf>,
    /// A plain variable is an array of one.
    variables: FxHashMap<String, Rc<[String]>>,
    /// The variables that may hold another value than the one we have. `@` stands for the
    /// arguments.
    guessed: FxHashSet<String>,
    /// From `$0` on.
    arguments: Rc<[String]>,
    functions: FxHashMap<String, Rc<Script>>,
    aliases: FxHashMap<String, String>,
}

/// One program's run, as its handler sees it.
#[derive(Clone, Copy)]
struct Run<'a> {
    /// The name that the tables know it by.
    name: &'a str,
    arguments: &'a [String],
    stdin: &'a str,
}

impl<'a> Tracer<'a> {
    fn new(site: &'a Site, watch: &'a Watch<'a>, exceptions: &'a [Pattern<'a>]) -> Self {
        let temporary = std::env::temp_dir();
        let known = [
            ("HOME", site.home.as_ref()),
            (PROJECT_DIR, Some(&site.root)),
            ("TMPDIR", Some(&temporary)),
        ];
        let variables = known.iter().filter_map(|(name, path)| {
            Some((name.to_string(), [disk::slashed(path.as_ref()?)].into()))
        });
        Self {
            site,
            watch,
            exceptions,
            trace: Trace::default(),
            shell: Shell {
                cwd: site.cwd.clone(),
                variables: variables.collect(),
                ..Shell::default()
            },
            files: files::Files::default(),
            git: git::Memory::default(),
            status: None,
            doubts: 0,
            is_leaving: false,
            is_heard: false,
            is_sweeping: false,
            in_project_script: false,
            distance: bounds::Distance::default(),
            steps: 0,
            depth: 0,
            started: Instant::now(),
        }
    }

    fn fetch(&mut self, address: &str) {
        if self.is_run_in_bounds(&[]) {
            self.trace.addresses.push(address.to_owned());
        }
    }

    /// Counts one step, and says whether to go on.
    fn proceed(&mut self) -> bool {
        self.steps += 1;
        let may =
            self.steps <= MAX_STEPS && self.depth <= MAX_DEPTH && self.started.elapsed() < MAX_TIME;
        if !may {
            self.trace.gap.get_or_insert(Gap::TooIntricate);
        }
        may
    }

    /// Does one step a level deeper. Every recursion passes through here.
    fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = if self.proceed() {
            work(self)
        } else {
            T::default()
        };
        self.depth -= 1;
        result
    }

    fn in_subshell<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.shell.clone();
        let result = work(self);
        self.shell = saved;
        self.is_leaving = false;
        result
    }

    fn heard<T>(&mut self, is_heard: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_heard = self.is_heard;
        self.is_heard |= is_heard;
        let result = work(self);
        self.is_heard = was_heard;
        result
    }

    /// Gives a loop's variable its value for one round.
    fn bind(&mut self, name: &str, value: String) {
        self.set(name, vec![value]);
        self.shell.guessed.remove(name);
    }

    fn set(&mut self, name: &str, values: Vec<String>) {
        self.shell.guessed.insert(name.to_owned());
        let is_huge = values.iter().map(|value| value.len() + 1).sum::<usize>() > MAX_VALUE_BYTES;
        self.shell.variables.insert(
            name.to_owned(),
            if is_huge { vec![unknown()] } else { values }.into(),
        );
    }
}

fn unknown() -> String {
    UNKNOWN.to_owned()
}

fn is_known(text: &str) -> bool {
    !text.contains(UNKNOWN)
}

/// The items of a list that a program printed.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\0']).filter(|line| !line.is_empty())
}

fn as_lines(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for item in items {
        text.push_str(item.as_ref());
        text.push('\n');
    }
    text
}

fn append(output: &mut String, more: &str) {
    output.push_str(if output.len() + more.len() > MAX_VALUE_BYTES {
        UNKNOWN
    } else {
        more
    });
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
