//! A guard that the survey calls for, and its tests.

use serde_json::{Map, Value};

use crate::claude::client::hook_io::ToolCall;
use crate::claude::facts::{Kind, Tool};
use crate::claude::project::Setup;
use crate::format::terminal;
use crate::jobs::init::Proposal;
use crate::jobs::new::Request;
use crate::jobs::test::hook::file::{Case, Expect};
use crate::runtime::guard::{self, Action, Ban, Flag, Policy};
use crate::survey::Evidence;

/// How many tests a guard gets of what it stops, and of what it lets through.
const MAX_CASES: usize = 8;

/// A guard, before it is known whether the setup has its like.
pub struct Wanted {
    pub name: String,
    pub summary: String,
    pub policy: Policy,
    pub evidence: Vec<Evidence>,
    pub doubt: Option<&'static str>,
    /// Calls that it stops, each a tool with its file or command.
    pub stops: Vec<(Tool, String)>,
    /// Ordinary calls that come near those.
    pub passes: Vec<(Tool, String)>,
}

impl Wanted {
    pub fn new(name: &str, summary: String) -> Self {
        Self {
            name: name.to_owned(),
            summary,
            policy: Policy::default(),
            evidence: Vec::new(),
            doubt: None,
            stops: Vec::new(),
            passes: Vec::new(),
        }
    }

    /// `target` is a command, or a glob in gitignore syntax.
    pub fn ban(&mut self, action: Action, target: &str) {
        let ban = Ban::deny(action, from_root(target));
        if !self.policy.bans.contains(&ban) {
            self.policy.bans.push(ban);
        }
    }

    /// Tests that a file may be read, and changed neither by a tool nor through the shell.
    pub fn freezes(&mut self, file: &str) {
        let edit = terminal::command_line(["sed", "-i", "s/a/b/", file]);
        self.stops.push((Tool::Write, file.to_owned()));
        self.stops.push((Tool::Bash, edit));
        self.passes.push((Tool::Read, file.to_owned()));
    }

    /// Whether there is a guard of its name, or others do all its work.
    pub fn is_among(&self, policies: &[Policy], setup: &Setup) -> bool {
        let is_stopped = |call| policies.iter().any(|policy| stops(policy, call, setup));
        policies
            .iter()
            .any(|it| it.name.as_ref() == Some(&self.name))
            || self.stops.iter().all(is_stopped)
    }

    pub fn into_proposal(self, setup: &Setup) -> Proposal<'static> {
        let mut request = Request::new(Kind::Hook);
        request.blueprint = Some("guard".to_owned());
        let options = &mut request.options.hook;
        for (flag, value) in self.policy.flags() {
            let value = if value.is_empty() { "true" } else { value }.to_owned();
            match flag {
                Flag::Ban(kind) => options.bans.entry(kind).or_default().push(value),
                Flag::Reason => options.reason = Some(value),
                Flag::Except => options.except.push(value),
                limit => options.limits.entry(limit).or_default().push(value),
            }
        }
        // A migration that isn't committed yet is not stopped.
        let stopped = self
            .stops
            .iter()
            .filter(|call| stops(&self.policy, call, setup));
        let stopped = stopped
            .take(MAX_CASES)
            .map(|call| case(call, Expect::Block));
        let passed = self
            .passes
            .iter()
            .take(MAX_CASES)
            .map(|call| case(call, Expect::Pass));
        let cases = stopped.chain(passed).collect();
        let mut proposal = Proposal::of_hook(&self.name, self.summary, request);
        proposal.cases = cases;
        Proposal {
            doubt: self.doubt,
            ..proposal.shown_by(self.evidence)
        }
    }
}

fn stops(policy: &Policy, (tool, subject): &(Tool, String), setup: &Setup) -> bool {
    let mut input = Map::new();
    if tool.is_shell() {
        input.insert("command".into(), Value::from(subject.as_str()));
    } else {
        let file = setup.places.root.join(subject);
        input.insert("file_path".into(), file.to_string_lossy().into());
    }
    let call = ToolCall {
        name: tool.name(),
        input: &input,
    };
    guard::verdict(policy, call, &setup.places).is_some()
}

fn case((tool, subject): &(Tool, String), expect: Expect) -> Case {
    let on_file = || Case::call(tool.name(), expect).with("file_path", subject.as_str());
    match tool {
        Tool::Bash => Case::bash(subject, expect),
        Tool::Write => on_file().with("content", ""),
        _ => on_file(),
    }
}

/// A guard takes `/a` for an absolute path, where a `.gitignore` starts from the project's root.
/// Its flags also end a path at a comma, so any character may stand for one.
pub fn from_root(glob: &str) -> String {
    let glob = glob.replace(',', "?");
    match glob.strip_prefix('/') {
        Some(rest) => format!("./{rest}"),
        None => glob,
    }
}
