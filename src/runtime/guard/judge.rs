//! Holding what a call would do against a policy.

use super::pattern::{Pattern, UNKNOWN, wildcard_fits};
use super::policy::Text;
use super::policy::Within;
use super::policy::{Action, Ban, Policy, PolicyError};
use super::site::Site;
use super::trace::{self, Gap, Trace};
use super::watch::Watch;
use super::{commands, content, domain};
use crate::claude::client::hook_io::ToolCall;
use crate::format::terminal;

pub struct Judgement<'a> {
    /// The strictest breach.
    pub breach: Option<Breach<'a>>,
    /// Whether the call runs an excepted command, and nothing else in it may write where we can't
    /// see.
    pub is_excused: bool,
    pub fault: Option<PolicyError>,
    pub gap: Option<Gap>,
}

pub struct Breach<'a> {
    pub ban: &'a Ban,
    /// What the call would do, to show: "delete data/a.json".
    pub deed: String,
}

pub fn judge<'a>(
    policy: &'a Policy,
    watch: &Watch<'a>,
    call: ToolCall,
    site: &Site,
) -> Judgement<'a> {
    let mut fault = None;
    let mut exceptions = Vec::new();
    if call.command().is_some() {
        for typed in &policy.exceptions {
            match pattern(typed, site) {
                Ok(pattern) => exceptions.push(pattern),
                Err(error) => fault = Some(error),
            }
        }
    }
    let trace = trace::of(call, site, watch, &exceptions);
    let case = Case {
        policy,
        watch,
        site,
        trace: &trace,
    };

    let mut breaches = Vec::from_iter(case.touch());
    for ban in &policy.bans {
        match case.deed(ban) {
            Ok(Some(deed)) => breaches.push(Breach { ban, deed }),
            Ok(None) => {}
            Err(error) => fault = Some(error),
        }
    }
    Judgement {
        breach: breaches.into_iter().min_by_key(|breach| breach.ban.ask),
        is_excused: trace.has_exception && !trace.writes_unseen,
        fault: fault.or_else(|| watch.fault()),
        gap: trace.gap,
    }
}

/// One traced call before one policy.
struct Case<'a, 'c> {
    policy: &'a Policy,
    watch: &'c Watch<'a>,
    site: &'c Site,
    trace: &'c Trace,
}

type Deed = Result<Option<String>, PolicyError>;

impl<'a> Case<'a, '_> {
    /// The strictest breach of a ban on files.
    fn touch(&self) -> Option<Breach<'a>> {
        let touches = self.trace.touches.iter();
        let (ban, action, path) = touches
            .filter_map(|(action, path)| Some((self.watch.ban(*action, path)?, action, path)))
            .min_by_key(|(ban, ..)| ban.ask)?;
        let verb = match action {
            _ if ban.action == Action::Edit => "change",
            Action::Read => "read",
            Action::Create => "create",
            Action::Delete => "delete",
            Action::Commit => "stage or commit",
            _ => "change",
        };
        let deed = format!("{verb} {}", shown(&self.site.show(path)));
        Some(Breach { ban, deed })
    }

    /// How the call breaks a ban that is not on files as such.
    fn deed(&self, ban: &Ban) -> Deed {
        match ban.action {
            Action::Run => self.run(ban),
            Action::Add | Action::Remove => self.rewrite(ban),
            Action::Message | Action::OtherMessage => self.message(ban),
            Action::Tool => Ok(self.tool(ban)),
            Action::Fetch => Ok(self.fetch(ban)),
            Action::Edit | Action::Create | Action::Change | Action::Delete => Ok(None),
            Action::Read | Action::Commit => Ok(None),
        }
    }

    fn run(&self, ban: &Ban) -> Deed {
        if self.trace.runs.is_empty() {
            return Ok(None);
        }
        let limits = &self.policy.limits;
        for text in limits.with.iter().chain(&limits.without) {
            Text::validate(text)?;
        }
        let run = pattern(&ban.target, self.site)?.find(&self.trace.runs, |run, operands| {
            commands::is_within(limits, &ban.target, run, operands, self.site)
        });
        Ok(run.map(|run| format!("run `{}`", shown(&run.words.join(" ")))))
    }

    fn rewrite(&self, ban: &Ban) -> Deed {
        for rewrite in &self.trace.rewrites {
            let file = &rewrite.file;
            if self.watch.bans(ban.action, file).any(|other| other == ban)
                && (!self.policy.limits.files.is_empty()
                    || content::is_covered_by_default(ban, file, self.site))
                && let Some(text) = content::breach(ban, rewrite)?
            {
                let [text, file] = [text, self.site.show(file)].map(|it| shown(&it));
                return Ok(Some(match ban.action {
                    Action::Add => format!("add {text} to {file}"),
                    _ => format!("remove or alter {text} in {file}"),
                }));
            }
        }
        Ok(None)
    }

    fn message(&self, ban: &Ban) -> Deed {
        for message in &self.trace.messages {
            let text = Text::parse(&ban.target)?;
            let is_breach = if ban.action == Action::Message {
                !text.find(message, Within::Words)?.is_empty()
            } else {
                // What only running the call would give may be the text that is required.
                let subject = message.lines().next().unwrap_or_default();
                text.find(message, Within::Whole)?.is_empty() && !subject.contains(UNKNOWN)
            };
            if is_breach {
                return Ok(Some(format!(
                    "commit with the message `{}`",
                    shown(message)
                )));
            }
        }
        Ok(None)
    }

    fn tool(&self, ban: &Ban) -> Option<String> {
        let tool = self.trace.tool.as_deref()?;
        let fits = |wanted: &String| wildcard_fits(wanted, tool);
        let is_excepted = self.policy.limits.except_tools.iter().any(fits);
        (fits(&ban.target) && !is_excepted).then(|| format!("use {}", shown(tool)))
    }

    fn fetch(&self, ban: &Ban) -> Option<String> {
        let excepted = &self.policy.limits.except_domains;
        let addresses = self.trace.addresses.iter();
        let host = addresses.filter_map(|it| domain::host(it)).find(|host| {
            domain::covers(&ban.target, host) && !excepted.iter().any(|it| domain::covers(it, host))
        })?;
        Some(format!("fetch from {}", shown(&host)))
    }
}

fn pattern<'s>(typed: &str, site: &'s Site) -> Result<Pattern<'s>, PolicyError> {
    let pattern = Pattern::new(typed, site);
    if pattern.is_empty() {
        return Err(PolicyError::Command(typed.to_owned()));
    }
    Ok(pattern)
}

fn shown(subject: &str) -> String {
    terminal::excerpt(&subject.replace(UNKNOWN, "…"), 160)
}
