//! What the client takes from one memory file: its text and its imports.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Tag};

use crate::format::markdown;
use crate::system::disk;

/// A file with any other extension is not imported. One with none is.
const TEXT_EXTENSIONS: &str = "\
    md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts \
    cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash \
    zsh fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte \
    astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml \
    mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock log \
    diff patch";

/// What the client takes off the end of an import that leads nowhere as it is written.
pub const SENTENCE_ENDS: [char; 7] = ['.', ',', ';', ':', '!', '?', ')'];

pub fn is_importable(path: &Path) -> bool {
    path.extension().is_none_or(|given| {
        TEXT_EXTENSIONS
            .split(' ')
            .any(|known| given.eq_ignore_ascii_case(known))
    })
}

/// The file that `@written` names from this folder. `None` for `~/` with no home folder.
pub fn import_target(written: &str, folder: &Path, home: Option<&Path>) -> Option<PathBuf> {
    let (base, rest) = written
        .strip_prefix("~/")
        .map_or((Some(folder), written), |rest| (home, rest));
    Some(disk::normalise(&base?.join(rest)))
}

/// The text without the comments that stand as blocks of their own. One in a paragraph or a list
/// stays.
pub fn without_comments(body: &str) -> String {
    if !body.contains("<!--") {
        return body.trim().to_owned();
    }
    let mut kept = String::new();
    let mut done = 0;
    let mut depth = 0_usize;
    for (event, span) in markdown::events(body) {
        if depth == 0
            && event == Event::Start(Tag::HtmlBlock)
            && body[span.clone()].trim_start().starts_with("<!--")
        {
            kept.push_str(&body[done..span.start]);
            let mut rest = &body[span.clone()];
            while let Some((before, after)) = around_comment(rest) {
                kept.push_str(before);
                rest = after;
            }
            if !rest.trim().is_empty() {
                kept.push_str(rest);
            }
            done = span.end;
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    kept.push_str(&body[done..]);
    kept.trim().to_owned()
}

fn around_comment(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = text.split_once("<!--")?;
    Some((before, rest.split_once("-->")?.1))
}
