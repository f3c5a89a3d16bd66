//! The room that the skill listing has, and who gets it.

use super::{Entry, Standing, setting};
use crate::claude::project::Setup;
use crate::format::tree::Node;
use crate::format::{frontmatter, terminal};

const DEFAULT_FRACTION: f64 = 0.01;
/// What the skills that ship with Claude Code 2.1.358 take. They never lose their descriptions.
const BUNDLED_CHARS: usize = 6_317;
/// What is left of that with `disableBundledSkills`.
const UNREMOVABLE_CHARS: usize = 276;
const DEFAULT_ALIAS: &str = "opus";
/// After a model's name, it asks for a 1M context.
const LARGE_SUFFIX: &str = "[1m]";
/// Parts of the ids of models with a 200k context.
const SMALL_MODELS: [&str; 8] = [
    "claude-3",
    "haiku-4",
    "sonnet-4",
    "opus-4-0",
    "opus-4-1",
    "opus-4-2025",
    "opus-4-5",
    "opus-4-6",
];

/// The size of a model's context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Window {
    /// Models before Opus 4.7.
    #[serde(rename = "200k")]
    Small,
    /// A later model, held to 200k by `CLAUDE_CODE_DISABLE_1M_CONTEXT`.
    #[serde(rename = "200k")]
    Reduced,
    /// The default model, and every current alias.
    #[serde(rename = "1M")]
    Large,
}

impl Window {
    /// That of the model which the settings and their `env` select.
    pub(super) fn of(setup: &Setup) -> Self {
        let variable = |name: &str| setting(setup, &["env", name]);
        let text = |name: &str| variable(name)?.as_str().filter(|text| !text.is_empty());
        let chosen = text("ANTHROPIC_MODEL")
            .or_else(|| setting(setup, &["model"])?.as_str())
            .filter(|model| *model != "default")
            .unwrap_or(DEFAULT_ALIAS);
        let alias = chosen.trim_end_matches(LARGE_SUFFIX);
        let pinned = text(&format!("ANTHROPIC_DEFAULT_{}_MODEL", alias.to_uppercase()));
        let model = pinned.unwrap_or(chosen);
        let is_held = variable("CLAUDE_CODE_DISABLE_1M_CONTEXT").is_some_and(|node| {
            frontmatter::parse_bool(node.to_json().to_string().trim_matches('"')) == Some(true)
        });
        let is_older = SMALL_MODELS.iter().any(|id| model.contains(id));
        let is_widened = [chosen, model].iter().any(|it| it.ends_with(LARGE_SUFFIX));
        if is_older && (is_held || !is_widened) {
            Self::Small
        } else if is_held {
            Self::Reduced
        } else {
            Self::Large
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Small | Self::Reduced => "200k",
            Self::Large => "1M",
        }
    }

    /// How many characters the client reckons that it holds.
    fn characters(self) -> f64 {
        match self {
            Self::Small => 800_000.0,
            Self::Reduced => 600_000.0,
            Self::Large => 3_000_000.0,
        }
    }
}

/// Sizes are in characters, of which a Chinese or Japanese one costs two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Budget {
    pub window: Window,
    pub limit: usize,
    /// The share of the skills that ship with the client.
    pub bundled: usize,
    /// The whole listing if nothing were dropped, bundled skills included.
    pub wanted: usize,
    /// The whole listing as it is sent.
    pub used: usize,
}

impl Budget {
    /// Every name is listed. Descriptions then go in one by one, and one that doesn't fit is passed
    /// over.
    pub(super) fn share_out(setup: &Setup, window: Window, skills: &mut [Entry<'_>]) -> Self {
        let number = |keys: &[&str]| {
            let node = setting(setup, keys)?;
            node.as_f64()
                .or_else(|| node.as_str()?.trim().parse().ok())
                .filter(|number| *number > 0.0)
        };
        let limit = number(&["env", "SLASH_COMMAND_TOOL_CHAR_BUDGET"]).unwrap_or_else(|| {
            window.characters()
                * number(&["skillListingBudgetFraction"]).unwrap_or(DEFAULT_FRACTION)
        }) as usize;
        let is_bare =
            setting(setup, &["disableBundledSkills"]).and_then(Node::as_bool) == Some(true);
        let bundled = if is_bare {
            UNREMOVABLE_CHARS
        } else {
            BUNDLED_CHARS
        };

        let named = skills
            .iter()
            .filter(|skill| matches!(skill.standing, Standing::Listed | Standing::NameOnly));
        let lines: usize = named
            .map(|skill| terminal::width(&skill.name_line()) + "\n".len())
            .sum();
        let mut used = (bundled + lines).saturating_sub("\n".len());
        let mut wanted = used;
        for skill in skills
            .iter_mut()
            .filter(|skill| skill.standing == Standing::Listed)
        {
            let cost = ": ".len() + terminal::width(&skill.text);
            wanted += cost;
            if used + cost <= limit {
                used += cost;
            } else {
                skill.standing = Standing::OverBudget;
            }
        }
        Self {
            window,
            limit,
            bundled,
            wanted,
            used,
        }
    }

    /// What the same fraction of another context comes to.
    pub fn limit_in(&self, window: Window) -> usize {
        (self.limit as f64 * window.characters() / self.window.characters()) as usize
    }

    /// The smallest `skillListingBudgetFraction`, in whole percents, at which everything fits.
    pub fn fraction_needed(&self) -> f64 {
        (self.wanted as f64 / self.window.characters() * 100.0).ceil() / 100.0
    }
}
