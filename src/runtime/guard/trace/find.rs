//! `find` and `fd`: which files they would pick, and what they would do with each.

use std::fs;
use std::iter::Peekable;
use std::slice::Iter;

use super::files::{Entry, base_name, folder_name, join};
use super::search::{Dialect, compile};
use super::{Run, Tracer, UNKNOWN, append, as_lines, is_known, strings, unknown};
use crate::program::options::{Options, listed};
use crate::runtime::guard::pattern::wildcard_fits;

const MAX_GROUP_DEPTH: usize = 16;

/// The tests and options that take no value. Any other that we don't know is taken to take one, and
/// to hold.
const BARE: &str = "-a -and -depth -xdev -mount -follow -daystart \
    -true -readable -writable -executable -ls -quit -noleaf";

/// Terms that must all hold, in alternatives of which one must.
type Expression<'a> = Vec<Vec<Term<'a>>>;

enum Term<'a> {
    Not(Box<Term<'a>>),
    Group(Expression<'a>),
    Test(&'a str, &'a str),
    Exec {
        in_folder: bool,
        words: Vec<&'a str>,
    },
}

fn parse<'a>(words: &mut Peekable<Iter<'a, String>>, depth: usize) -> Expression<'a> {
    let mut alternatives = Vec::new();
    let mut terms = Vec::new();
    let mut is_negated = false;
    while let Some(word) = words.next().map(String::as_str).filter(|word| *word != ")") {
        let term = match word {
            "-o" | "-or" => {
                alternatives.push(std::mem::take(&mut terms));
                continue;
            }
            "!" | "-not" => {
                is_negated ^= true;
                continue;
            }
            "(" if depth < MAX_GROUP_DEPTH => Term::Group(parse(words, depth + 1)),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let command = words
                    .by_ref()
                    .map(String::as_str)
                    .take_while(|word| !listed("; +", word));
                Term::Exec {
                    in_folder: word.ends_with("dir"),
                    words: command.collect(),
                }
            }
            _ if listed(BARE, word)
                || listed("-delete -print -print0 -prune -empty -false", word) =>
            {
                Term::Test(word, "")
            }
            _ => Term::Test(word, words.next().map_or("", String::as_str)),
        };
        terms.push(if std::mem::take(&mut is_negated) {
            Term::Not(Box::new(term))
        } else {
            term
        });
    }
    alternatives.push(terms);
    alternatives
}

/// One run of `find`. What it would do is gathered first, so that only a sample of a long list is
/// traced.
#[derive(Default)]
struct Finder<'a> {
    printed: Vec<String>,
    deleted: Vec<String>,
    executed: Vec<(&'a Term<'a>, Vec<String>)>,
    pruned: Vec<String>,
}

impl<'a> Finder<'a> {
    fn holds(
        &mut self,
        tracer: &Tracer,
        expression: &'a Expression<'a>,
        path: &str,
        is_folder: bool,
    ) -> bool {
        expression.iter().any(|terms| {
            terms
                .iter()
                .all(|term| self.term(tracer, term, path, is_folder))
        })
    }

    fn term(&mut self, tracer: &Tracer, term: &'a Term<'a>, path: &str, is_folder: bool) -> bool {
        let (test, value) = match term {
            Term::Not(inner) => return !self.term(tracer, inner, path, is_folder),
            Term::Group(inner) => return self.holds(tracer, inner, path, is_folder),
            Term::Test(test, value) => (*test, *value),
            Term::Exec { .. } => {
                match self
                    .executed
                    .iter_mut()
                    .find(|(known, _)| std::ptr::eq(*known, term))
                {
                    Some((_, paths)) => paths.push(path.to_owned()),
                    None => self.executed.push((term, vec![path.to_owned()])),
                }
                return true;
            }
        };
        let metadata = |word: &str| fs::metadata(tracer.path(word)).ok();
        let modified = |word: &str| metadata(word)?.modified().ok();
        let age = |unit: u64| Some(modified(path)?.elapsed().unwrap_or_default().as_secs() / unit);
        match test {
            "-print" | "-print0" => self.printed.push(path.to_owned()),
            "-printf" => self.printed.push(
                crate::program::shell::unescape(value)
                    .replace("%p", path)
                    .replace("%f", base_name(path))
                    .replace("%h", folder_name(path)),
            ),
            "-delete" => self.deleted.push(path.to_owned()),
            "-prune" => self.pruned.push(join(path, "")),
            _ if !is_known(value) => {}
            "-name" => return wildcard_fits(value, base_name(path)),
            "-iname" => {
                return wildcard_fits(&value.to_lowercase(), &base_name(path).to_lowercase());
            }
            "-path" | "-wholename" => return wildcard_fits(value, path),
            "-ipath" => return wildcard_fits(&value.to_lowercase(), &path.to_lowercase()),
            "-regex" => {
                return [Dialect::Basic, Dialect::Extended].iter().any(|dialect| {
                    compile(&format!("^{value}$"), *dialect, false)
                        .is_some_and(|regex| regex.is_match(path.as_bytes()))
                });
            }
            "-type" => return value.contains(if is_folder { 'd' } else { 'f' }),
            "-empty" => return !is_folder && metadata(path).is_some_and(|data| data.len() == 0),
            "-mtime" | "-ctime" | "-atime" => return compares(value, age(86_400)),
            "-mmin" | "-cmin" | "-amin" => return compares(value, age(60)),
            "-newer" => return modified(path) > modified(value),
            "-size" => {
                let unit = [('c', 1), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)]
                    .into_iter()
                    .find(|(letter, _)| value.ends_with(*letter));
                let size = metadata(path)
                    .map(|data| data.len().div_ceil(unit.map_or(512, |(_, bytes)| bytes)));
                return compares(value.trim_end_matches(char::is_alphabetic), size);
            }
            "-false" => return false,
            _ => {}
        }
        true
    }
}

/// Whether a number is more than `+N`, less than `-N`, or just `N`.
fn compares(bound: &str, number: Option<u64>) -> bool {
    let (Some(number), Ok(limit)) = (number, bound.trim_start_matches(['+', '-']).parse::<u64>())
    else {
        return true;
    };
    match bound.chars().next() {
        Some('+') => number > limit,
        Some('-') => number < limit,
        _ => number == limit,
    }
}

pub fn find(tracer: &mut Tracer, run: Run) -> String {
    let flags = run
        .arguments
        .iter()
        .take_while(|word| listed("-L -H -P -E", word));
    let arguments = &run.arguments[flags.count()..];
    let roots = arguments
        .iter()
        .take_while(|word| !word.starts_with(['-', '(', '!']));
    let (roots, rest) = arguments.split_at(roots.count());
    let has = |actions: &str| rest.iter().any(|word| listed(actions, word));
    let acts = has("-delete -exec -execdir -ok -okdir");
    if !acts && !tracer.is_heard {
        return unknown();
    }
    let limit = |flag: &str| {
        rest.windows(2)
            .find(|pair| pair[0] == flag)
            .and_then(|pair| pair[1].parse::<usize>().ok())
    };
    let depths = limit("-mindepth").unwrap_or(0)..=limit("-maxdepth").unwrap_or(usize::MAX);
    let expression = parse(&mut rest.iter().peekable(), 0);
    let mut finder = Finder::default();
    let roots = if roots.is_empty() {
        strings(&["."])
    } else {
        roots.to_vec()
    };
    for root in roots {
        let top = Entry {
            relative: String::new(),
            is_folder: tracer.is_folder(&root),
        };
        for entry in [top].into_iter().chain(tracer.tree(&root)) {
            let Entry {
                relative,
                is_folder,
            } = entry;
            let (path, depth) = if relative.is_empty() {
                (root.clone(), 0)
            } else {
                (join(&root, &relative), relative.split('/').count())
            };
            let is_reached = depths.contains(&depth)
                && !finder.pruned.iter().any(|folder| path.starts_with(folder));
            if is_reached
                && finder.holds(tracer, &expression, &path, is_folder)
                && !acts
                && !has("-print -print0 -printf")
            {
                finder.printed.push(path);
            }
        }
    }
    for path in &finder.deleted {
        tracer.remove(path, false);
    }
    // The files may be among those not listed, or not made yet, so each command runs at least once.
    let unused = expression.iter().flatten().filter(|term| {
        !finder
            .executed
            .iter()
            .any(|(used, _)| std::ptr::eq(*used, *term))
    });
    let unused: Vec<_> = unused.map(|term| (term, vec![unknown()])).collect();
    let mut output = as_lines(&finder.printed);
    for (term, paths) in finder.executed.into_iter().chain(unused) {
        if let Term::Exec { in_folder, words } = term {
            append(&mut output, &execute(tracer, words, paths, *in_folder));
        }
    }
    if output.is_empty() { unknown() } else { output }
}

fn execute(tracer: &mut Tracer, words: &[&str], paths: Vec<String>, in_folder: bool) -> String {
    let mut output = String::new();
    let was_sweeping = tracer.is_sweeping;
    tracer.is_sweeping = tracer.is_sweep(&paths);
    for path in tracer.sample(paths) {
        let (folder, name) = if in_folder {
            (Some(folder_name(&path)), join(".", base_name(&path)))
        } else {
            (None, path.clone())
        };
        let words: Vec<_> = words.iter().map(|word| word.replace("{}", &name)).collect();
        append(
            &mut output,
            &tracer.in_folder(folder, |tracer| tracer.run(&words, UNKNOWN)),
        );
    }
    tracer.is_sweeping = was_sweeping;
    output
}

pub fn fd(tracer: &mut Tracer, run: Run) -> String {
    let mut groups = run
        .arguments
        .splitn(2, |word| listed("-x --exec -X --exec-batch", word));
    let options = Options::parse(
        groups.next().unwrap_or_default(),
        "-e --extension -t --type -E --exclude -d --max-depth",
    );
    let pattern = options.first().unwrap_or_default();
    let root = options.operands.get(1).map_or(".", String::as_str);
    let regex = if options.has("-g --glob") {
        None
    } else {
        compile(pattern, Dialect::Extended, true)
    };
    let mut paths = vec![unknown()];
    for entry in tracer.tree(root).iter().filter(|entry| !entry.is_folder) {
        let name = base_name(&entry.relative);
        let path = join(root, &entry.relative);
        let has_name = match &regex {
            Some(regex) => regex.is_match(name.as_bytes()),
            None => wildcard_fits(pattern, name),
        };
        let has_extension = !options.has("-e --extension")
            || options
                .values("-e --extension")
                .any(|it| name.ends_with(it));
        let is_excluded = options.values("-E --exclude").any(|excluded| {
            entry
                .relative
                .split('/')
                .any(|name| wildcard_fits(excluded, name))
        });
        let is_hidden = !options.has("-H --hidden -u") && name.starts_with('.');
        if !has_name || !has_extension || is_excluded || is_hidden {
            continue;
        }
        let is_ignored = !options.has("-I --no-ignore -u")
            && tracer.is_protected(&path)
            && tracer.ignores().covers(&tracer.path(&path));
        if !is_ignored {
            paths.push(path);
        }
    }
    let Some(command) = groups.next() else {
        return as_lines(paths);
    };
    let mut words: Vec<_> = command.iter().map(String::as_str).collect();
    if !words.iter().any(|word| word.contains("{}")) {
        words.push("{}");
    }
    execute(tracer, &words, paths, false)
}
