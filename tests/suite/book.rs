//! Each command's help opens with an example, and the book's links lead somewhere.

use std::fs;

use claudegen::internals::markdown;
use pulldown_cmark::{Event, Tag};

use crate::support::{Sandbox, checkout, files_under};

#[test]
fn each_help_opens_with_an_example() {
    let sandbox = Sandbox::new();
    let tree = claudegen::internals::command();
    let shown = tree.get_subcommands().filter(|it| !it.is_hide_set());
    for name in shown.map(|command| command.get_name()).chain([""]) {
        let help = sandbox.ok(&format!("{name} --help")).stdout;
        assert!(help.starts_with("Example"), "{name}:\n{help}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let slug = |title: &str| {
        title
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let pages = files_under("book/src")
        .into_iter()
        .chain([checkout().join("README.md")]);
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        // These are included in the page of measurements, and link from there.
        let folder = if page.parent().unwrap().ends_with("measurements") {
            checkout().join("book/src")
        } else {
            page.with_file_name("")
        };
        for (event, _) in markdown::events(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) =
                event
            else {
                continue;
            };
            let (file, heading) = link.split_once('#').unwrap_or((&link, ""));
            if !link.contains("://") {
                let mut text = fs::read_to_string(if file.is_empty() {
                    page.clone()
                } else {
                    folder.join(file)
                })
                .unwrap_or_else(|_| panic!("{}: {link}", page.display()));
                for included in text
                    .clone()
                    .split("{{#include ")
                    .skip(1)
                    .filter_map(|rest| rest.split_once("}}"))
                {
                    text +=
                        &fs::read_to_string(checkout().join("book/src").join(included.0)).unwrap();
                }
                assert!(
                    markdown::sections(&text)
                        .iter()
                        .any(|section| slug(section.title) == heading),
                    "{}: {link}",
                    page.display()
                );
            }
        }
    }
}
