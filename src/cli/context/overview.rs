//! The whole setup, as text.

use super::bars;
use crate::claude::facts::limits;
use crate::claude::project::Places;
use crate::cli::output::{self, BOLD, DIM, paint};
use crate::format::terminal;
use crate::jobs::context::{Compaction, Item, ListingUse, Load, Part, Report, tokens};

/// How many skills and subagents a group lists without `--all`, and how many names a sentence does.
const SHOWN: usize = 8;

pub fn print(report: &Report, all: bool, places: &Places) {
    let shown = if all { usize::MAX } else { SHOWN };
    let always = tokens::show(report.tokens(Load::Always));
    output::result(paint(
        BOLD,
        format!("About {always} tokens load before you type a word."),
    ));
    if places.cwd != places.root {
        let folder = places.show(&places.cwd);
        say(&format!(
            "That is for a session started in {folder}/, \
             which doesn't read the root's shared settings."
        ));
    }
    output::result("");
    let most = Load::ALL
        .into_iter()
        .map(|load| report.tokens(load))
        .max()
        .unwrap_or(0);
    for load in Load::ALL {
        bars::row(Some(report.tokens(load)), most, load.label(), None);
    }
    for load in Load::ALL
        .into_iter()
        .filter(|load| report.loaded(*load).next().is_some())
    {
        print_group(report, load, shown, places);
    }
    if report
        .items
        .iter()
        .any(|item| item.part == Part::SkillDescription)
    {
        bars::heading("Skill listing");
        for listing in &report.listings {
            print_listing(listing, shown);
        }
    }
    print_compaction(report, shown, places);
    output::result("");
    for line in [
        "Token counts are estimates. They leave out Claude Code's own prompt, tools and",
        "skills, installed plugins, and what is marked `?`.",
    ] {
        output::result(paint(DIM, line));
    }
}

fn print_group(report: &Report, load: Load, shown: usize, places: &Places) {
    bars::heading(load.label());
    let most = bars::most(report.loaded(load));
    let mut named = 0;
    let mut rest = Vec::new();
    for item in report.loaded(load) {
        let is_one_of_many =
            item.name.is_some() && item.tokens.is_some() && item.part != Part::OutputStyle;
        named += usize::from(is_one_of_many);
        if is_one_of_many && named > shown {
            rest.extend(item.tokens)
        } else {
            bars::item(item, most, places)
        }
    }
    if !rest.is_empty() {
        bars::row(
            Some(rest.iter().sum()),
            most,
            &format!("{} more", rest.len()),
            Some("--all lists them"),
        );
    }
}

fn print_listing(ListingUse { budget, dropped }: &ListingUse, shown: usize) {
    let model = budget.window.name();
    let [wanted, limit, bundled] = [budget.wanted, budget.limit, budget.bundled].map(tokens::show);
    say(&format!(
        "On a {model} model: {wanted} of {limit} characters ({bundled} are Claude Code's own)."
    ));
    if !dropped.is_empty() {
        say(&format!(
            "Over budget, so listed by name alone: {}.",
            names(dropped.clone(), shown)
        ));
        say(&format!(
            "Shorten descriptions, or set `skillListingBudgetFraction` to {}.",
            budget.fraction_needed()
        ));
    }
}

fn print_compaction(report: &Report, shown: usize, places: &Places) {
    let with = |fate| {
        report
            .items
            .iter()
            .filter(move |item| item.after_compaction() == Some(fate))
    };
    let (descriptions, files): (Vec<&Item>, _) =
        with(Compaction::Lost).partition(|it| it.part == Part::SkillDescription);
    let cut: Vec<_> = with(Compaction::Cut)
        .filter_map(|skill| skill.name.clone())
        .collect();
    if descriptions.len() + files.len() + cut.len() > 0 {
        bars::heading("Doesn't come back after compaction");
    }
    if !files.is_empty() {
        let files = files.iter().map(|file| places.show(&file.path)).collect();
        say(&format!(
            "Until Claude reads a matching file again: {}.",
            names(files, shown)
        ));
    }
    if !descriptions.is_empty() {
        say(&format!(
            "The listing of {}. A skill that was used comes back.",
            terminal::count(descriptions.len(), "skill")
        ));
    }
    if !cut.is_empty() {
        let limit = tokens::show(limits::COMPACTED_SKILL_TOKENS);
        say(&format!(
            "All past the first {limit} tokens of: {}.",
            names(cut, shown)
        ));
    }
}

fn names(mut names: Vec<String>, shown: usize) -> String {
    let more = names.len().saturating_sub(shown);
    names.truncate(shown);
    let listed = names.join(", ");
    if more == 0 {
        return listed;
    }
    format!("{listed} and {more} more")
}

fn say(sentence: &str) {
    output::result(output::wrap(&terminal::clean(sentence), "  ", "    "));
}
