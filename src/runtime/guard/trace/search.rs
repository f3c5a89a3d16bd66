//! grep and its kin.
//!
//! Searching a whole project is everyday work, so it counts as reading a protected file only if it
//! would print some of it. To tell, the search is tried on that file.

use std::path::Path;

use regex::bytes::{Regex, RegexBuilder};

use super::files::{base_name, join};
use super::{Run, Tracer, UNKNOWN, as_lines, filters, is_known, lines, strings, unknown};
use crate::claude::client::hook_io::ToolCall;
use crate::format::glob;
use crate::program::options::{Options, listed};
use crate::runtime::guard::pattern::wildcard_fits;
use crate::runtime::guard::policy::Action;
use crate::system::disk;

/// How many protected files a search is tried on. Any more are taken to match.
const MAX_FILES_TRIED: usize = 5_000;

const VALUED: &str = "-e --regexp -f --file -A -B -C -m --max-count --context --after-context \
    --before-context --include --exclude --exclude-dir --exclude-from --label --binary-files -d \
    --directories -D --devices --group-separator";
const RIPGREP_VALUED: &str = "-g --glob --iglob -t --type -T --type-not --type-add -r --replace \
    -M --max-columns -j --threads --max-depth --max-filesize -E --encoding --engine --color \
    --colors --sort --sortr --ignore-file --pre";

/// The file types of ripgrep that are not named after their one extension.
const TYPES: &[(&str, &str)] = &[
    ("rust", "rs"),
    ("python", "py"),
    ("ruby", "rb"),
    ("yaml", "yaml yml"),
    ("js", "js jsx mjs"),
    ("ts", "ts tsx"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Fixed,
    Basic,
    Extended,
}

pub fn compile(pattern: &str, dialect: Dialect, ignores_case: bool) -> Option<Regex> {
    let mut translated = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        // In the basic dialect a backslash turns these on, rather than off.
        let is_swapped = |c: char| dialect == Dialect::Basic && "(){}|+?".contains(c);
        let escaped = if c == '\\' { chars.next() } else { None };
        match escaped {
            Some(next) if is_swapped(next) => translated.push(next),
            Some(next) => translated.extend([c, next]),
            None if is_swapped(c) => translated.extend(['\\', c]),
            None => translated.push(c),
        }
    }
    let pattern = if dialect == Dialect::Fixed {
        regex::escape(pattern)
    } else {
        translated
    };
    if !is_known(&pattern) {
        return None;
    }
    RegexBuilder::new(&pattern)
        .unicode(false)
        .case_insensitive(ignores_case)
        .build()
        .ok()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Prints {
    #[default]
    Lines,
    Names,
    Nothing,
}

#[derive(Default)]
pub struct Search {
    /// `None` if a pattern is unknown or beyond us. Then every line may match.
    regexes: Option<Vec<Regex>>,
    is_inverted: bool,
    prints: Prints,
    included: Vec<String>,
    excluded: Vec<String>,
    skips_hidden: bool,
    skips_ignored: bool,
}

impl Search {
    /// The search that a grep's flags describe, and its operands after the pattern.
    pub fn new<'a>(tracer: &Tracer, name: &str, options: &'a Options) -> (Self, &'a [String]) {
        let is_modern = listed("rg ag ack", name);
        let dialect = match name {
            _ if name == "fgrep" || options.has("-F --fixed-strings") => Dialect::Fixed,
            _ if name == "egrep"
                || is_modern
                || options.has("-E --extended-regexp -P --perl-regexp") =>
            {
                Dialect::Extended
            }
            _ => Dialect::Basic,
        };
        let has_pattern_flag = options.has("-e --regexp -f --file --files");
        let mut patterns: Vec<_> = options.values("-e --regexp").collect();
        if !has_pattern_flag {
            patterns.extend(options.first());
        }
        let ignores_case = options.has("-i --ignore-case -S --smart-case");
        let is_needed = tracer.is_heard || tracer.watch.has(Action::Read);
        let bounded = |pattern: &str| {
            let regex = compile(pattern, dialect, ignores_case)?;
            if !options.has("-w --word-regexp") {
                return Some(regex);
            }
            compile(
                &format!(r"\b(?:{regex})\b"),
                Dialect::Extended,
                ignores_case,
            )
        };
        let unrestricted = options
            .flags
            .iter()
            .filter(|(flag, _)| listed("-u --unrestricted", flag))
            .count();
        let regexes = if is_needed && !options.has("-f --file --files") {
            patterns.into_iter().map(bounded).collect()
        } else {
            None
        };
        let is_quiet = options.has("-q --quiet -c --count --files-without-match")
            || (!is_modern && options.has("-L"));
        let prints = if options.has("-l --files-with-matches --files --name-only") {
            Prints::Names
        } else if is_quiet {
            Prints::Nothing
        } else {
            Prints::Lines
        };
        let mut search = Self {
            regexes,
            is_inverted: options.has("-v --invert-match"),
            prints,
            included: options.values("--include").map(str::to_owned).collect(),
            excluded: options
                .values("--exclude --exclude-dir")
                .map(str::to_owned)
                .collect(),
            skips_hidden: is_modern && !options.has("--hidden -.") && unrestricted < 2,
            // Claude Code's own `grep` skips ignored files too, but a session that is given the
            // Grep tool has the system's, and a hook isn't told which.
            skips_ignored: is_modern
                && !options.has("--no-ignore --no-ignore-vcs")
                && unrestricted == 0,
        };
        search.narrow(
            options.values("-g --glob --iglob"),
            options.values("-t --type"),
        );
        (search, options.after(usize::from(!has_pattern_flag)))
    }

    /// Adds ripgrep's globs and types. A file that a glob names is searched even if it is hidden or
    /// ignored.
    fn narrow<'a>(
        &mut self,
        globs: impl Iterator<Item = &'a str>,
        types: impl Iterator<Item = &'a str>,
    ) {
        for glob in globs.flat_map(|glob| {
            glob::expand_braces(glob, super::expand::MAX_BRACE_EXPANSIONS).unwrap_or_default()
        }) {
            match glob.strip_prefix('!') {
                Some(excluded) => self.excluded.push(excluded.to_owned()),
                None => {
                    self.skips_hidden = false;
                    self.skips_ignored = false;
                    self.included.push(glob);
                }
            }
        }
        let extensions = types.map(|name| {
            TYPES
                .iter()
                .find(|(known, _)| *known == name)
                .map_or(name, |(_, extensions)| extensions)
        });
        self.included.extend(
            extensions
                .flat_map(|list| list.split(' '))
                .map(|extension| format!("*.{extension}")),
        );
    }

    fn selects(&self, line: &str) -> bool {
        let fits = |regexes: &Vec<Regex>| {
            regexes.iter().any(|regex| regex.is_match(line.as_bytes())) != self.is_inverted
        };
        !is_known(line) || self.regexes.as_ref().is_none_or(fits)
    }

    fn finds_in(&self, tracer: &Tracer, file: &str) -> bool {
        if self.regexes.is_none() {
            return true;
        }
        let content = tracer.content_to_search(file);
        content.lines().any(|line| self.selects(line))
    }

    fn opens(&self, tracer: &Tracer, path: &Path, relative: &str) -> bool {
        let fits = |pattern: &String, name: &str| {
            wildcard_fits(pattern.trim_start_matches("**/").trim_matches('/'), name)
        };
        let is_excluded = self.excluded.iter().any(|pattern| {
            relative
                .split('/')
                .chain([relative])
                .any(|name| fits(pattern, name))
        });
        let is_included = self.included.is_empty()
            || self
                .included
                .iter()
                .any(|pattern| fits(pattern, base_name(relative)) || fits(pattern, relative));
        let is_hidden = self.skips_hidden && relative.split('/').any(|name| name.starts_with('.'));
        is_included
            && !(is_excluded || is_hidden || (self.skips_ignored && tracer.ignores().covers(path)))
    }

    /// Searches the protected files below a folder that `is_wanted` picks. Returns the names that
    /// it would print.
    pub fn folder(
        &self,
        tracer: &mut Tracer,
        folder: &str,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Vec<String> {
        let top = tracer.path(folder);
        let actions: &[Action] = match self.prints {
            Prints::Lines => &[Action::Read],
            Prints::Names if tracer.is_heard => &[Action::Edit, Action::Read],
            _ => &[],
        };
        // To search a protected folder by name is to read it, whatever is found.
        let is_named = tracer.watch.has_folder(Action::Read, &top);
        let mut found = vec![unknown()];
        let mut paths: Vec<_> = actions
            .iter()
            .flat_map(|action| tracer.protected(*action, &top))
            .collect();
        paths.retain(|path| is_wanted(path) && tracer.watch.bounds.has_file(path));
        for (position, path) in paths.iter().enumerate() {
            let relative = disk::slashed(path.strip_prefix(&top).unwrap_or(path));
            let file = join(folder, &relative);
            if self.opens(tracer, path, &relative)
                && (is_named || position > MAX_FILES_TRIED || self.finds_in(tracer, &file))
            {
                match self.prints {
                    Prints::Lines => tracer.read(&file),
                    _ => found.push(file),
                }
            }
        }
        found
    }
}

pub fn grep(tracer: &mut Tracer, run: Run) -> String {
    let is_modern = listed("rg ag ack", run.name);
    let options = Options::parse(
        run.arguments,
        &[VALUED, if is_modern { RIPGREP_VALUED } else { "" }].join(" "),
    );
    let (search, files) = Search::new(tracer, run.name, &options);
    for file in options.values("-f --file") {
        tracer.read(file);
    }
    let is_recursive = is_modern
        || options.has("-r -R --recursive --dereference-recursive")
        || options.has("-d=recurse --directories=recurse");
    let here = strings(&["."]);
    let files = if files.is_empty() && is_recursive && (!is_modern || run.stdin == UNKNOWN) {
        &here
    } else {
        files
    };
    let mut names = Vec::new();
    for (position, file) in files.iter().enumerate() {
        if tracer.is_folder(file) {
            if is_recursive {
                names.extend(search.folder(tracer, file, |_| true));
            }
            continue;
        }
        let is_incidental = tracer.is_sweep(files);
        let is_found =
            |tracer: &Tracer| position > MAX_FILES_TRIED || search.finds_in(tracer, file);
        if tracer.watch.has(Action::Read)
            && (!is_incidental
                || (search.prints == Prints::Lines
                    && tracer.is_protected(file)
                    && is_found(tracer)))
        {
            tracer.read(file);
        }
        if search.prints == Prints::Names && tracer.is_heard && is_found(tracer) {
            names.push(file.clone());
        }
    }
    match search.prints {
        Prints::Names => as_lines(names),
        Prints::Lines if names.is_empty() && options.has("-o --only-matching") => {
            let text = filters::input(tracer, files, run.stdin);
            let found = search
                .regexes
                .iter()
                .flatten()
                .flat_map(|regex| regex.find_iter(text.as_bytes()))
                .filter_map(|found| text.get(found.range()));
            as_lines(found.chain([UNKNOWN]))
        }
        Prints::Lines if names.is_empty() => as_lines(
            lines(&filters::input(tracer, files, run.stdin)).filter(|line| search.selects(line)),
        ),
        _ => unknown(),
    }
}

/// The Grep tool, which is ripgrep with hidden files.
pub fn tool(tracer: &mut Tracer, call: ToolCall) {
    let path = call.text("path").unwrap_or(".");
    let path = path.strip_prefix("~/").map_or_else(
        || path.to_owned(),
        |rest| join(&tracer.variable("HOME").concat(), rest),
    );
    if !tracer.is_folder(&path) {
        return tracer.read(&path);
    }
    let ignores_case = call.input.get("-i").is_some_and(|flag| flag == true);
    let is_multiline = call.input.get("multiline").is_some_and(|flag| flag == true);
    let pattern = if is_multiline {
        None
    } else {
        call.text("pattern")
    };
    let mut search = Search {
        regexes: pattern
            .and_then(|pattern| compile(pattern, Dialect::Extended, ignores_case))
            .map(|regex| vec![regex]),
        prints: if call.text("output_mode") == Some("content") {
            Prints::Lines
        } else {
            Prints::Nothing
        },
        skips_ignored: true,
        ..Search::default()
    };
    search.narrow(
        call.text("glob")
            .into_iter()
            .flat_map(str::split_whitespace),
        call.text("type").into_iter(),
    );
    search.folder(tracer, &path, |_| true);
}
