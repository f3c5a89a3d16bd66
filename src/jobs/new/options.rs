//! What steers the generator, as opposed to the fields of the file.

use indexmap::IndexMap;

use crate::claude::facts::Kind;
use crate::claude::facts::field::Field;
use crate::claude::facts::field::Type::{Bool, Globs, Strings, Text};
use crate::format::frontmatter;
use crate::runtime::guard::{self, BanKind, Takes};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For a skill, a subagent and a server's skill.
    pub prompts: Prompts,
    /// Whether `$1`, `` !`command` `` and `@path` in the text take effect.
    pub expand: Option<bool>,
    /// The file that a skill bundles.
    pub script: Option<String>,
    /// Whether a server comes with a skill.
    pub with_skill: Option<bool>,
    /// The heading for a memory line.
    pub heading: Option<String>,
    /// Whether to switch to an output style.
    pub select: Option<bool>,
    pub hook: HookOptions,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompts {
    /// Those that should start it, and that Claude is shown.
    pub shown: Vec<String>,
    /// Those that should start it, and are only tested.
    pub held_out: Vec<String>,
    pub unwanted: Vec<String>,
}

impl Prompts {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, Default)]
pub struct HookOptions {
    /// The targets of each kind of ban.
    pub bans: IndexMap<BanKind, Vec<String>>,
    /// The guard's conditions, its other exceptions and its offer, as typed.
    pub limits: IndexMap<guard::Flag, Vec<String>>,
    pub except: Vec<String>,
    pub reason: Option<String>,
    pub strict: Option<bool>,
    /// Whether what no hook can enforce becomes a memory line.
    pub remember: Option<bool>,
    pub allow: Vec<String>,
    pub run: Vec<String>,
    pub whole_project: Option<bool>,
    pub before: Vec<String>,
    pub paths: Vec<String>,
    pub say: Vec<String>,
    pub files: Vec<String>,
    pub event: Option<String>,
    pub matcher: Option<String>,
    pub blocks: Vec<String>,
    pub passes: Vec<String>,
}

/// Names one of the [`Options`], for a flag or a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opt {
    Trigger,
    NotTrigger,
    TestOnly,
    Expand,
    Script,
    WithSkill,
    Heading,
    Select,
    Ban(BanKind),
    /// Any other flag of a guard's policy.
    Limit(guard::Flag),
    Except,
    Reason,
    Strict,
    Remember,
    Allow,
    Run,
    WholeProject,
    Before,
    Paths,
    Say,
    File,
    Event,
    Matcher,
    Blocks,
    Passes,
}

impl Opt {
    pub fn of(kind: Kind) -> Vec<Self> {
        use Opt::*;
        match kind {
            Kind::Skill => vec![Trigger, NotTrigger, TestOnly, Expand, Script],
            Kind::Subagent => vec![Trigger, NotTrigger, TestOnly],
            Kind::Mcp => vec![WithSkill, Trigger, NotTrigger, TestOnly],
            Kind::Memory => vec![Heading, Expand],
            Kind::Rule => vec![Expand],
            Kind::OutputStyle => vec![Select],
            Kind::Workflow => Vec::new(),
            Kind::Hook => {
                let guard = [Except, Reason, Strict, Remember, Allow];
                let everyday = [Run, WholeProject, Before, Paths, Say, File];
                let general = [Event, Matcher, Blocks, Passes];
                let bans: Vec<_> = BanKind::all().map(Ban).collect();
                let limits: Vec<_> = limits().map(Limit).collect();
                [&bans[..], &limits, &guard, &everyday, &general].concat()
            }
        }
    }

    /// Its flag's name, type and help.
    #[rustfmt::skip]
    pub fn row(self) -> Field {
        let (name, value_type, help) = match self {
            Self::Ban(kind) => return policy_row(guard::Flag::Ban(kind)),
            Self::Limit(flag) => return policy_row(flag),
            Self::Except => return policy_row(guard::Flag::Except),
            Self::Reason => return policy_row(guard::Flag::Reason),
            Self::Trigger => ("trigger", Strings,
                "A prompt that should start it; shown to Claude and tested"),
            Self::NotTrigger => ("not-trigger", Strings,
                "A prompt that should not start it; tested"),
            Self::TestOnly => ("test-only", Strings,
                "A prompt that should start it; tested, and kept from Claude"),
            Self::Expand => ("expand", Bool,
                "Let $1, !`command` and @path in the text take effect"),
            Self::Script => ("script", Text, "A script file to bundle with it"),
            Self::WithSkill => ("with-skill", Bool,
                "Also write a skill that says when to use the server"),
            Self::Heading => ("heading", Text, "The heading to put it under"),
            Self::Select => ("select", Bool, "Switch to the style, even from another"),
            Self::Strict => (guard::Flag::Strict.name(), Bool,
                "Block when the hook itself fails; needs Claude Code 2.1.295"),
            Self::Remember => ("remember", Bool,
                "Put what no hook can enforce into CLAUDE.md, rather than refuse"),
            Self::Allow => ("allow", Strings, "A command that may run without a question"),
            Self::Run => ("run", Strings,
                "The command that the hook runs; {file} is the edited file"),
            Self::WholeProject => ("whole-project", Bool,
                "Don't add the edited file to the command"),
            Self::Before => ("before", Strings, "A command that waits until --run has passed"),
            Self::Paths => ("paths", Globs, "The files that it is about"),
            Self::Say => ("say", Strings, "Text to tell Claude at start-up or with each prompt"),
            Self::File => ("file", Strings,
                "A file to show Claude at start-up or with each prompt"),
            Self::Event => ("event", Text,
                "The event for a handler of your own, such as PreToolUse"),
            Self::Matcher => ("matcher", Text, "What the event must be about, such as Edit|Write"),
            Self::Blocks => ("blocks", Strings,
                "A command, file or prompt that your handler must block; tested"),
            Self::Passes => ("passes", Strings,
                "A command, file or prompt that it must let through; tested"),
        };
        Field::new(name, value_type, help)
    }
}

/// The flags of a policy that have no option of their own.
fn limits() -> impl Iterator<Item = guard::Flag> {
    use guard::Flag::{Except, Name, Reason, Strict};
    let others = guard::Flag::OTHERS.into_iter();
    others.filter(|flag| !matches!(flag, Except | Name | Reason | Strict))
}

fn policy_row(flag: guard::Flag) -> Field {
    let value_type = match flag.takes() {
        Takes::Path | Takes::Command | Takes::Match | Takes::Name => Strings,
        Takes::Text => Text,
        Takes::Nothing => Bool,
    };
    Field::new(flag.name(), value_type, flag.help())
}

impl Options {
    /// Keeps what was typed for an option, which its row has found valid.
    pub(super) fn set(&mut self, option: Opt, typed: Vec<String>) {
        let last = typed.last().cloned();
        let switch = last.as_deref().and_then(frontmatter::parse_bool);
        let hook = &mut self.hook;
        match option {
            Opt::Trigger => self.prompts.shown = typed,
            Opt::NotTrigger => self.prompts.unwanted = typed,
            Opt::TestOnly => self.prompts.held_out = typed,
            Opt::Expand => self.expand = switch,
            Opt::Script => self.script = last,
            Opt::WithSkill => self.with_skill = switch,
            Opt::Heading => self.heading = last,
            Opt::Select => self.select = switch,
            Opt::Ban(kind) => *hook.bans.entry(kind).or_default() = typed,
            Opt::Limit(flag) => *hook.limits.entry(flag).or_default() = typed,
            Opt::Except => hook.except = typed,
            Opt::Reason => hook.reason = last,
            Opt::Strict => hook.strict = switch,
            Opt::Remember => hook.remember = switch,
            Opt::Allow => hook.allow = typed,
            Opt::Run => hook.run = typed,
            Opt::WholeProject => hook.whole_project = switch,
            Opt::Before => hook.before = typed,
            Opt::Paths => hook.paths = typed,
            Opt::Say => hook.say = typed,
            Opt::File => hook.files = typed,
            Opt::Event => hook.event = last,
            Opt::Matcher => hook.matcher = last,
            Opt::Blocks => hook.blocks = typed,
            Opt::Passes => hook.passes = typed,
        }
    }

    /// What would be typed to give an option its value.
    pub(super) fn typed(&self, option: Opt) -> Vec<String> {
        fn one(value: &Option<impl ToString>) -> Vec<String> {
            value.iter().map(ToString::to_string).collect()
        }
        let hook = &self.hook;
        match option {
            Opt::Trigger => self.prompts.shown.clone(),
            Opt::NotTrigger => self.prompts.unwanted.clone(),
            Opt::TestOnly => self.prompts.held_out.clone(),
            Opt::Expand => one(&self.expand),
            Opt::Script => one(&self.script),
            Opt::WithSkill => one(&self.with_skill),
            Opt::Heading => one(&self.heading),
            Opt::Select => one(&self.select),
            Opt::Ban(kind) => hook.bans.get(&kind).cloned().unwrap_or_default(),
            Opt::Limit(flag) => hook.limits.get(&flag).cloned().unwrap_or_default(),
            Opt::Except => hook.except.clone(),
            Opt::Reason => one(&hook.reason),
            Opt::Strict => one(&hook.strict),
            Opt::Remember => one(&hook.remember),
            Opt::Allow => hook.allow.clone(),
            Opt::Run => hook.run.clone(),
            Opt::WholeProject => one(&hook.whole_project),
            Opt::Before => hook.before.clone(),
            Opt::Paths => hook.paths.clone(),
            Opt::Say => hook.say.clone(),
            Opt::File => hook.files.clone(),
            Opt::Event => one(&hook.event),
            Opt::Matcher => one(&hook.matcher),
            Opt::Blocks => hook.blocks.clone(),
            Opt::Passes => hook.passes.clone(),
        }
    }
}
