//! Copying, moving, linking, deleting and downloading.

use super::files::{Made, base_name, folder_name, join};
use super::{Run, Tracer, unknown};
use crate::program::options::Options;
use crate::runtime::guard::pattern::wildcard_fits;
use crate::runtime::guard::policy::Action;
use crate::system::disk;

/// How one file or folder gets to its new place.
#[derive(Clone, Copy, Default)]
pub struct Transfer<'a> {
    pub moves: bool,
    pub keeps_existing: bool,
    /// It deletes what the destination has and the source has not.
    pub mirrors: bool,
    pub excluded: &'a [&'a str],
}

impl Transfer<'_> {
    /// Into `destination` if that is a folder, and otherwise onto it.
    pub fn to(self, tracer: &mut Tracer, source: &str, destination: &str) {
        let is_folder = destination.ends_with('/') || tracer.is_folder(destination);
        if is_folder {
            self.onto(tracer, source, &join(destination, base_name(source)));
        } else {
            self.onto(tracer, source, destination);
        }
    }

    pub fn onto(self, tracer: &mut Tracer, source: &str, destination: &str) {
        if tracer.is_folder(source) {
            self.folder(tracer, source, destination);
        } else if !(self.is_excluded(base_name(source))
            || self.keeps_existing && tracer.exists(destination))
        {
            tracer.read(source);
            tracer.write(destination);
            // A text that was on the disk already is not added by moving it.
            if tracer.files.has_made(&tracer.path(source)) && tracer.watches_text(destination) {
                let before = tracer.content_on_disk(&tracer.path(destination));
                tracer.note_rewrite(destination, before, tracer.content(source));
            }
        } else {
            return;
        }
        if !(tracer.is_folder(destination)
            || self.excluded.iter().any(|pattern| !pattern.is_empty()))
        {
            tracer
                .files
                .note(tracer.path(destination), Made::Copy(tracer.path(source)));
        }
        if self.moves {
            tracer.remove(source, true);
        }
    }

    /// Copying a folder is no read of its files, but reading a copy counts as reading the original.
    fn folder(self, tracer: &mut Tracer, source: &str, destination: &str) {
        let from = tracer.path(source);
        let to = tracer.path(destination);
        if tracer.watch.ban(Action::Read, &from.join("any")).is_some() {
            tracer.touch_all(Action::Read, &from);
        }
        for entry in tracer
            .tree(source)
            .iter()
            .filter(|entry| !entry.is_folder && !self.is_excluded(&entry.relative))
        {
            let file = join(destination, &entry.relative);
            if tracer.is_protected(&file) && !(self.keeps_existing && tracer.exists(&file)) {
                tracer.write(&file);
            }
            if tracer
                .watch
                .ban(Action::Read, &from.join(&entry.relative))
                .is_some()
            {
                tracer
                    .files
                    .note(tracer.path(&file), Made::Copy(from.join(&entry.relative)));
            }
        }
        for file in tracer.protected(Action::Edit, &to) {
            let relative = disk::slashed(file.strip_prefix(&to).unwrap_or(&file));
            let is_replaced = !self.keeps_existing && tracer.exists(&join(source, &relative));
            if (self.mirrors || is_replaced) && !self.is_excluded(&relative) {
                let action = if is_replaced {
                    Action::Change
                } else {
                    Action::Delete
                };
                tracer.touch(action, &file);
            }
        }
    }

    pub fn is_excluded(self, relative: &str) -> bool {
        let mut names = relative.split('/').chain([relative]);
        names.any(|name| {
            self.excluded.iter().any(|pattern| {
                wildcard_fits(pattern.trim_start_matches("./").trim_matches('/'), name)
            })
        })
    }
}

pub fn copy(tracer: &mut Tracer, run: Run) -> String {
    let is_rsync = run.name == "rsync";
    let valued = match run.name {
        "rsync" => "-e --exclude --include -f --filter",
        "scp" => "-i -P -o",
        "install" => "-t --target-directory -m --mode -o -g",
        _ => "-t --target-directory -S",
    };
    let options = Options::parse(run.arguments, valued);
    if (is_rsync && options.has("-n --dry-run")) || (run.name == "install" && options.has("-d")) {
        return unknown();
    }
    // With an `--include`, what is left out depends on the order of the rules.
    let excluded: Vec<_> = if options.has("--include") {
        Vec::new()
    } else {
        options.values("--exclude").collect()
    };
    let transfer = Transfer {
        moves: run.name == "mv" || options.has("--remove-source-files"),
        keeps_existing: options.has("-n --no-clobber --ignore-existing")
            || options.value("--update") == Some("none"),
        mirrors: options
            .flags
            .iter()
            .any(|(flag, _)| flag.starts_with("--del")),
        excluded: &excluded,
    };
    let (destination, sources) = match (
        options.value("-t --target-directory"),
        options.operands.split_last(),
    ) {
        (Some(folder), _) => (join(folder, ""), &options.operands[..]),
        (None, Some((last, sources))) => (last.clone(), sources),
        (None, None) => return unknown(),
    };
    for source in sources {
        if options.has("-T --no-target-directory") || (is_rsync && source.ends_with('/')) {
            transfer.onto(tracer, source, &destination);
        } else if options.has("--parents") {
            transfer.onto(tracer, source, &join(&destination, source));
        } else {
            transfer.to(tracer, source, &destination);
        }
    }
    unknown()
}

pub fn link(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "");
    let (name, targets) = match options.operands.split_last() {
        Some((name, targets)) if !targets.is_empty() => (name.as_str(), targets),
        _ => (".", &options.operands[..]),
    };
    for target in targets {
        let is_inside = tracer.is_folder(name) && !options.has("-n -T");
        let name = if is_inside {
            join(name, base_name(target))
        } else {
            name.to_owned()
        };
        let from = if options.has("-s --symbolic") && !options.has("-r") {
            folder_name(&name)
        } else {
            "."
        };
        let path = tracer.path(&name);
        tracer.touch(Action::Edit, &path);
        tracer.files.note(
            path,
            Made::Link(disk::normalise(&tracer.path(from).join(target))),
        );
    }
    String::new()
}

pub fn remove(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "");
    let is_plain = matches!(run.name, "rm" | "rmdir" | "unlink");
    for operand in &options.operands {
        let files = if is_plain {
            vec![operand.clone()]
        } else {
            tracer.own_glob(operand)
        };
        for file in files {
            tracer.remove(&file, !is_plain || options.has("-r -R --recursive"));
        }
    }
    String::new()
}

pub fn create(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-m -d -t -r");
    for name in &options.operands {
        match run.name {
            _ if tracer.exists(name) || options.has("-c") => {}
            "mkdir" => tracer.files.note(tracer.path(name), Made::Folder),
            _ => tracer.write_text(name, String::new()),
        }
    }
    String::new()
}

pub fn dd(tracer: &mut Tracer, run: Run) -> String {
    for (key, file) in run.arguments.iter().filter_map(|word| word.split_once('=')) {
        match key {
            "if" => tracer.read(file),
            "of" => tracer.write(file),
            _ => {}
        }
    }
    unknown()
}

pub fn download(tracer: &mut Tracer, run: Run) -> String {
    let (outputs, folders, uploads, valued) = match run.name {
        "curl" => (
            "-o --output",
            "--output-dir",
            "-T --upload-file -K --config",
            "-d --data --data-binary --data-urlencode --json -F --form -H -X -u",
        ),
        _ => (
            "-O --output-document",
            "-P --directory-prefix",
            "--post-file --body-file",
            "--header",
        ),
    };
    let options = Options::parse(
        run.arguments,
        &[outputs, folders, uploads, valued].join(" "),
    );
    let attached = options
        .values(valued)
        .filter_map(|value| Some(value.split_once('@')?.1));
    let local = options
        .operands
        .iter()
        .filter_map(|url| url.strip_prefix("file://"));
    for file in options.values(uploads).chain(attached).chain(local) {
        tracer.read(file);
    }
    // Without a scheme, an address can't be told from the value of a flag that isn't listed.
    let has_scheme = run.arguments.iter().any(|word| word.contains("://"));
    let operands = options.operands.iter().map(String::as_str);
    for word in operands.chain(options.values("--url")) {
        if word.contains("://") || (!has_scheme && word.starts_with(char::is_alphabetic)) {
            tracer.fetch(word);
        }
    }
    let keeps_name = if run.name == "curl" {
        options.has("-O --remote-name")
    } else {
        !options.has(outputs)
    };
    let urls = if keeps_name {
        &options.operands[..]
    } else {
        &[]
    };
    let names = urls
        .iter()
        .filter_map(|url| base_name(url).split('?').next());
    tracer.in_folder(options.value(folders), |tracer| {
        for file in options.values(outputs).chain(names) {
            tracer.write(file);
        }
    });
    unknown()
}

/// Perl's takes an expression before the files, and util-linux's two strings.
pub fn rename(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "");
    let is_perl = options
        .operands
        .first()
        .is_some_and(|first| first.starts_with(['s', 'y']) && first.contains('/'));
    if !options.has("-n --no-act --nono") {
        for file in options.after(if is_perl { 1 } else { 2 }) {
            tracer.remove(file, true);
        }
    }
    unknown()
}
