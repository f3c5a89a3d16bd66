//! Keeping Claude's draft from allowing or running more than the offline one.

use super::Rejection;
use crate::brief::Brief;
use crate::change::plan::Edit;
use crate::claude::project::Setup;
use crate::format::frontmatter::Frontmatter;
use crate::format::inert;
use crate::jobs::new::fields::{ALLOWED_TOOLS, TOOLS};
use crate::jobs::new::{self, Draft, Request};

/// Takes out each grant that the offline brief lacks, and returns them.
pub fn hold_to(brief: &mut Brief, own: &Brief) -> Vec<String> {
    let mut withheld = Vec::new();
    let is_more = |ability: &mut _| !own.abilities.contains(ability);
    for ability in brief.abilities.extract_if(.., is_more) {
        withheld.push(format!("the ability `{ability}` (--tools grants it)"));
    }
    if own.user_only && !brief.user_only {
        brief.user_only = true;
        withheld.push("a start by Claude (--disable-model-invocation=false grants it)".to_owned());
    }
    withheld
}

/// Looks at the files themselves, since wording can grant too: naming a server gives its tools.
pub fn require_no_wider(
    draft: &Draft,
    request: &Request,
    offline: &Request,
    setup: &Setup,
) -> Result<(), Rejection> {
    let offline = Request {
        name: draft.thing.name.parse().ok(),
        // Otherwise a rule whose files only Claude could tell has no offline draft.
        classified: false,
        ..offline.clone()
    };
    let allowed = Power::all_in(&new::draft(&offline, setup)?);
    let added = Power::all_in(draft)
        .into_iter()
        .find(|power| !allowed.contains(power));
    match added {
        Some(Power::Tool(tool)) => return Err(Rejection::AddsTool { tool }),
        Some(Power::Script(_)) => return Err(Rejection::AddsScript),
        None => {}
    }
    match added_expansion(request) {
        Some(line) => Err(Rejection::AddsExpansion { line }),
        None => Ok(()),
    }
}

#[derive(PartialEq)]
enum Power {
    Tool(String),
    Script(Vec<u8>),
}

impl Power {
    fn all_in(draft: &Draft) -> Vec<Self> {
        let mut powers = Vec::new();
        for step in &draft.plan.steps {
            let Edit::Create { bytes, executable } = &step.edit else {
                continue;
            };
            if *executable {
                powers.push(Self::Script(bytes.0.clone()));
            }
            let frontmatter = Frontmatter::parse(&String::from_utf8_lossy(&bytes.0));
            for field in [TOOLS, ALLOWED_TOOLS] {
                let tools = frontmatter.list(field.key).unwrap_or_default();
                powers.extend(tools.into_iter().map(Self::Tool));
            }
        }
        powers
    }
}

/// A line that the client would act on, and that the person didn't type.
/// Without `--expand` there is none, since every such mark is escaped.
fn added_expansion(request: &Request) -> Option<String> {
    let brief = request.brief.as_ref()?;
    if request.options.expand != Some(true) {
        return None;
    }
    let is_live =
        |line: &&str| inert::for_skill(line, true) != *line || inert::for_memory(line) != *line;
    let body = brief.instructions();
    let mut live = body.lines().filter(is_live);
    let is_typed = |line: &str| {
        let unlisted = line.trim_start_matches(|c: char| c.is_ascii_digit() || ".- ".contains(c));
        request.said().contains(unlisted.trim_end_matches('.'))
    };
    live.find(|line| !is_typed(line)).map(str::to_owned)
}
