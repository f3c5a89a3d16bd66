//! What a policy needs in a settings file: its hook's events, and the rules that back it.

use indexmap::IndexSet;

use super::policy::Target;
use super::policy::{Action, Ban, Policy};
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions::Rule;
use crate::claude::facts::server::SERVER_PREFIX;
use crate::claude::facts::{Event, Scope, Tool};
use crate::program::options::listed;
use crate::program::shell;
use crate::program::spellings::SQL_VERBS;

/// The programs whose file arguments the client holds against `Edit` and `Read` rules.
const KNOWN_TO_THE_CLIENT: &[&str] = &[
    "awk", "cat", "cp", "cut", "diff", "grep", "head", "jq", "mkdir", "mv", "rg", "rm", "sed",
    "sort", "tail", "tee", "touch", "uniq", "wc",
];

const ANY_SERVER: &str = "mcp__.*";

/// One place where the hook goes. The handler is the same in each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    pub event: Event,
    pub matcher: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NativeRules {
    /// Each rule, with the list that it goes in.
    pub rules: Vec<(Decision, String)>,
    /// A sentence for each rule that was left out: why, and what someone without claudegen loses.
    pub losses: Vec<String>,
}

/// Why no permission rule can back a ban.
#[derive(Debug, thiserror::Error)]
enum Gap {
    #[error("it would also stop `{exception}`")]
    StopsException { exception: String },
    #[error("a rule in {scope} settings can't be anchored there")]
    NoAnchor { scope: Scope },
    #[error("a rule sees one command at a time")]
    SeveralCommands,
    #[error("a rule can't see into SQL")]
    Sql,
    #[error("a rule can't test its conditions")]
    Conditional,
    #[error("a rule would stop more than it does")]
    TooWide,
}

impl Policy {
    pub fn registrations(&self) -> Vec<Registration> {
        let on = |event, matcher| Registration { event, matcher };
        let mut registrations = vec![on(Event::PreToolUse, Self::matcher(&[self]))];
        if self.has_tripwire() {
            let opaque = format!("^({}|{ANY_SERVER})$", Tool::matcher(Tool::SHELLS));
            registrations.push(on(Event::PostToolUse, opaque.clone()));
            registrations.push(on(Event::PostToolUseFailure, opaque));
        }
        registrations
    }

    /// Whether files are compared before and after a call. A tripwire can't tell who changed a
    /// file, or where, so a ban with a condition has none. Nor has a ban on new files alone, which
    /// every build would trip.
    pub fn has_tripwire(&self) -> bool {
        let is_watched = |ban: &Ban| ban.action.is_edit() && ban.action != Action::Create;
        self.bans.iter().any(is_watched) && !self.is_conditional(Action::Edit)
    }

    /// Whether a limit narrows the bans on this action.
    pub(super) fn is_conditional(&self, action: Action) -> bool {
        let limits = Self {
            limits: self.limits.clone(),
            ..Self::default()
        };
        limits.flags().iter().any(|(flag, _)| flag.is_about(action))
    }

    /// The matcher for every call that one of these policies must see beforehand.
    pub fn matcher(policies: &[&Self]) -> String {
        let bans = || policies.iter().flat_map(|policy| &policy.bans);
        let has = |action| bans().any(|ban| ban.action == action);
        let mut tools = Tool::SHELLS.to_vec();
        if has(Action::Read) || bans().any(|ban| ban.action.is_edit() || ban.action.is_on_content())
        {
            tools.extend(Tool::EDITING);
        }
        if has(Action::Read) {
            tools.extend([Tool::Read, Tool::Grep]);
        }
        if has(Action::Fetch) {
            tools.push(Tool::WebFetch);
        }
        let mut patterns = IndexSet::new();
        // What a server's tool will write is unknown, but the tripwire can tell what it wrote.
        if policies.iter().any(|policy| policy.has_tripwire()) {
            patterns.insert(ANY_SERVER.to_owned());
        }
        for ban in bans().filter(|ban| ban.action == Action::Tool) {
            let parts: Vec<_> = ban.target.split('*').map(regex::escape).collect();
            patterns.insert(parts.join(".*").replace("\\-", "-"));
        }
        let names = Tool::matcher(&tools);
        if patterns.is_empty() {
            return names;
        }
        format!("^({names}|{})$", Vec::from_iter(patterns).join("|"))
    }

    /// Rules that match nothing which the hook would let through, since a rule has no exceptions.
    pub fn native_rules(&self, scope: Scope) -> NativeRules {
        let mut native = NativeRules::default();
        for ban in &self.bans {
            let rules = match ban.action {
                action if self.is_conditional(action) => Err(Gap::Conditional),
                Action::Run => self.command_rules(ban),
                Action::Edit | Action::Read => self.path_rules(ban, scope),
                Action::Tool => tool_rules(ban),
                Action::Fetch => domain_rules(ban),
                _ => Err(Gap::TooWide),
            };
            match rules {
                Ok(rules) => {
                    for rule in rules {
                        native.rules.push((ban.decision(), rule));
                    }
                }
                Err(gap) => native.losses.push(format!(
                    "No permission rule backs \"{ban}\", because {gap}. Without claudegen, \
                     nothing enforces it."
                )),
            }
        }
        native
    }

    fn path_rules(&self, ban: &Ban, scope: Scope) -> Result<Vec<String>, Gap> {
        let is_known = |words: &Vec<String>| {
            words
                .first()
                .is_some_and(|program| KNOWN_TO_THE_CLIENT.contains(&shell::program_name(program)))
        };
        let known = self
            .exceptions
            .iter()
            .find(|command| commands(command).iter().any(is_known));
        if let Some(excepted) = known.or(self.spared.first()) {
            return Err(Gap::StopsException {
                exception: excepted.clone(),
            });
        }
        let tool = if ban.action == Action::Edit {
            Tool::Edit.name()
        } else {
            Tool::Read.name()
        };
        let rule = |target: &Target| {
            Some(format!(
                "{tool}({})",
                target.specifier(scope == Scope::Project)?
            ))
        };
        let rules: Option<_> = Target::all(&ban.target)
            .unwrap_or_default()
            .iter()
            .map(rule)
            .collect();
        rules.ok_or(Gap::NoAnchor { scope })
    }

    fn command_rules(&self, ban: &Ban) -> Result<Vec<String>, Gap> {
        let [words] = &commands(&ban.target)[..] else {
            return Err(Gap::SeveralCommands);
        };
        if words.first().is_some_and(|verb| listed(SQL_VERBS, verb)) {
            return Err(Gap::Sql);
        }
        let command = words.join(" ");
        let rule = format!("{}({} *)", Tool::Bash, command.trim_end_matches(" *"));
        let overlaps = |excepted: &Vec<String>| {
            words.starts_with(excepted)
                || Rule::parse(&rule).is_ok_and(|rule| rule.covers_command(&excepted.join(" ")))
        };
        match self
            .exceptions
            .iter()
            .find(|exception| commands(exception).iter().any(overlaps))
        {
            Some(exception) => Err(Gap::StopsException {
                exception: exception.clone(),
            }),
            None => Ok(vec![rule]),
        }
    }
}

/// A rule names one tool, or all of one server's.
fn tool_rules(ban: &Ban) -> Result<Vec<String>, Gap> {
    let server = ban
        .target
        .strip_suffix("__*")
        .filter(|it| it.starts_with(SERVER_PREFIX));
    if server.unwrap_or(&ban.target).contains(['*', '(']) {
        return Err(Gap::TooWide);
    }
    Ok(vec![ban.target.clone()])
}

fn domain_rules(ban: &Ban) -> Result<Vec<String>, Gap> {
    let tool = Tool::WebFetch.name();
    Ok(match ban.target.as_str() {
        "*" => vec![tool.to_owned()],
        domain if domain.contains('*') => return Err(Gap::TooWide),
        domain => vec![format!("{tool}(domain:{domain})")],
    })
}

fn commands(line: &str) -> Vec<Vec<String>> {
    shell::parse(line)
        .unwrap_or_default()
        .simple_commands()
        .iter()
        .map(|command| command.arguments())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_anchored_for_their_scope() {
        for (typed, shared, personal) in [
            ("data/*.json", "Edit(/data/*.json)", "Edit(./data/*.json)"),
            ("dist/**", "Edit(/dist/**)", ""),
            ("./Makefile", "Edit(/Makefile)", ""),
            (
                "**/*.{lock,sum}",
                "Edit(*.lock) Edit(*.sum)",
                "Edit(*.lock) Edit(*.sum)",
            ),
            ("~/.ssh/", "Edit(~/.ssh/)", "Edit(~/.ssh/)"),
            ("/etc/hosts", "Edit(//etc/hosts)", "Edit(//etc/hosts)"),
            ("../shared/x", "", ""),
        ] {
            for (scope, expected) in [(Scope::Project, shared), (Scope::User, personal)] {
                let native = Policy::of(&format!("--no-edit '{typed}'")).native_rules(scope);
                let rules: Vec<_> = native.rules.into_iter().map(|(_, rule)| rule).collect();
                assert_eq!(
                    (rules.join(" ").as_str(), native.losses.is_empty()),
                    (expected, !expected.is_empty())
                );
            }
        }
    }

    #[test]
    fn no_rule_is_wider_than_its_ban() {
        for (flags, expected) in [
            (
                "--no-create a --no-change a --no-delete a --no-commit a --no-add a",
                "",
            ),
            ("--no-edit a --no-run b --directly", ""),
            ("--no-run 'git commit' --on-branch main", ""),
            ("--no-run b --with c --no-read a", "Read(a)"),
            ("--no-tool 'mcp__a__*' --no-tool 'mcp__b__c*'", "mcp__a__*"),
            ("--no-fetch '*' --except-domain example.com", ""),
            ("--no-fetch example.com", "WebFetch(domain:example.com)"),
        ] {
            let native = Policy::of(flags).native_rules(Scope::Project);
            let rules: Vec<_> = native.rules.into_iter().map(|(_, rule)| rule).collect();
            assert_eq!(rules.join(" "), expected, "{flags}");
        }
    }

    #[test]
    fn a_rule_that_would_stop_an_exception_is_left_out() {
        let native = Policy::of("--no-run npm --ask-run 'git commit' --except 'npm audit'")
            .native_rules(Scope::Project);
        assert_eq!(
            native.rules,
            [(Decision::Ask, "Bash(git commit *)".to_owned())]
        );
        assert!(native.losses[0].contains("would also stop `npm audit`"));
        assert_eq!(
            Policy::of("--no-edit a/b --except 'cp seed a/b'")
                .native_rules(Scope::Project)
                .rules,
            []
        );
        assert_eq!(
            Policy::of("--no-edit a/b --except 'node seed.js'")
                .native_rules(Scope::Project)
                .rules
                .len(),
            1
        );
    }
}
