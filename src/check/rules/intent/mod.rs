//! Files that load, and yet do something other than what they say.

mod allowed_tools_as_limit;
mod description_cut;
mod empty_body;
mod fork_needs_history;
mod listing_over_budget;
mod model_can_deploy;
mod read_only;
mod read_only_agent_writes;
mod rival_descriptions;
mod skill_without_description;
mod style_drops_coding;
mod style_not_selected;
mod unstartable_skill;

use super::prelude::Group;

pub(super) const GROUP: Group = Group {
    title: "Intent against effect",
    rules: &[
        read_only_agent_writes::RULE,
        allowed_tools_as_limit::RULE,
        unstartable_skill::RULE,
        model_can_deploy::RULE,
        rival_descriptions::RULE,
        skill_without_description::RULE,
        description_cut::RULE,
        listing_over_budget::RULE,
        fork_needs_history::RULE,
        empty_body::RULE,
        style_not_selected::RULE,
        style_drops_coding::RULE,
    ],
};
