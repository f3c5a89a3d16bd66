//! Archives and patches, which name the files that they write inside themselves.
//!
//! An archive that the call makes is remembered as the list of its members. Of those on the disk
//! only zip files are looked into; what a tar file holds is left to the tripwire.

use std::fs::File;

use super::files::{base_name, join};
use super::transfer::Transfer;
use super::{Run, Tracer, as_lines, lines, unknown};
use crate::program::options::Options;
use crate::runtime::guard::pattern::wildcard_fits;
use crate::runtime::guard::policy::Action;

pub fn tar(tracer: &mut Tracer, run: Run) -> String {
    let mut arguments = run.arguments.to_vec();
    // `tar xf` is `tar -xf`.
    if let Some(first) = arguments.first_mut()
        && !first.starts_with('-')
    {
        first.insert(0, '-');
    }
    let options = Options::parse(
        &arguments,
        "-f --file -C --directory --exclude --strip-components -T",
    );
    let archive = options.value("-f --file").filter(|file| *file != "-");
    let folder = options.value("-C --directory");
    let excluded: Vec<_> = options.values("--exclude").collect();
    if options.has("-c --create -r --append -u --update") {
        let members = tracer.in_folder(folder, |tracer| {
            pack(
                tracer,
                &options.operands,
                &excluded,
                options.has("--remove-files"),
            )
        });
        match archive {
            Some(file) => tracer.write_text(file, members),
            None => return members,
        }
    } else if options.has("-O --to-stdout") {
        for member in &options.operands {
            tracer.read(member);
        }
    } else if options.has("-x --extract --get") {
        let members = archive.map_or_else(
            || run.stdin.to_owned(),
            |file| remembered(tracer, file).unwrap_or_else(unknown),
        );
        let strip = options.number("--strip-components").unwrap_or(0);
        let transfer = Transfer {
            keeps_existing: options.has("-k --keep-old-files --skip-old-files"),
            excluded: &excluded,
            ..Transfer::default()
        };
        let members = chosen(&members, &options.operands, transfer);
        unpack(
            tracer,
            members.iter().filter_map(|member| stripped(member, strip)),
            folder,
            transfer,
        );
    }
    unknown()
}

pub fn zip(tracer: &mut Tracer, run: Run) -> String {
    let mut groups = run.arguments.split(|word| word == "-x");
    let options = Options::parse(groups.next().unwrap_or_default(), "");
    let excluded: Vec<_> = groups.flatten().map(String::as_str).collect();
    let members = pack(tracer, options.after(1), &excluded, options.has("-m"));
    let members = if options.has("-j") {
        as_lines(lines(&members).map(base_name))
    } else {
        members
    };
    if let Some(archive) = options.first() {
        tracer.write_text(archive, members);
    }
    unknown()
}

pub fn unzip(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-d -x");
    if options.has("-l -p -t -v -c -Z") {
        return unknown();
    }
    let Some(archive) = options.first() else {
        return unknown();
    };
    let on_disk = || {
        let path = Some(tracer.path(archive)).filter(|path| path.is_file())?;
        let archive = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
        Some(as_lines(
            archive
                .file_names()
                .flatten()
                .filter(|name| !name.ends_with('/')),
        ))
    };
    let members = remembered(tracer, archive)
        .or_else(on_disk)
        .unwrap_or_else(unknown);
    let excluded: Vec<_> = options.values("-x").collect();
    let transfer = Transfer {
        keeps_existing: options.has("-n"),
        excluded: &excluded,
        ..Transfer::default()
    };
    let members = chosen(&members, options.after(1), transfer);
    let names = members.iter().map(|member| {
        if options.has("-j") {
            base_name(member)
        } else {
            member
        }
    });
    unpack(tracer, names, options.value("-d"), transfer);
    unknown()
}

fn remembered(tracer: &Tracer, archive: &str) -> Option<String> {
    tracer
        .files
        .has_made(&tracer.path(archive))
        .then(|| tracer.content(archive))
}

/// The members of a new archive, one on each line.
fn pack(tracer: &mut Tracer, operands: &[String], excluded: &[&str], moves: bool) -> String {
    let mut members = Vec::new();
    for operand in operands {
        if tracer.is_folder(operand) {
            let files = tracer
                .tree(operand)
                .into_iter()
                .filter(|entry| !entry.is_folder);
            members.extend(files.map(|entry| join(operand, &entry.relative)));
        } else {
            tracer.read(operand);
            members.push(operand.clone());
        }
        if moves {
            tracer.remove(operand, true);
        }
    }
    let transfer = Transfer {
        excluded,
        ..Transfer::default()
    };
    as_lines(
        members
            .iter()
            .filter(|member| !transfer.is_excluded(member)),
    )
}

/// The members that are asked for. A name that is asked for counts even if the archive can't be
/// read.
fn chosen(members: &str, asked: &[String], transfer: Transfer) -> Vec<String> {
    let is_asked = |member: &&str| {
        asked.is_empty()
            || asked
                .iter()
                .any(|name| member.starts_with(name) || wildcard_fits(name, member))
    };
    let members = lines(members)
        .filter(is_asked)
        .chain(asked.iter().map(String::as_str));
    members
        .filter(|member| !transfer.is_excluded(member))
        .map(str::to_owned)
        .collect()
}

fn unpack<'a>(
    tracer: &mut Tracer,
    members: impl Iterator<Item = &'a str>,
    folder: Option<&str>,
    transfer: Transfer,
) {
    for file in members.map(|member| join(folder.unwrap_or("."), member)) {
        if !(transfer.keeps_existing && tracer.exists(&file)) {
            tracer.write(&file);
        }
    }
}

fn stripped(path: &str, count: usize) -> Option<&str> {
    path.splitn(count.saturating_add(1), '/').nth(count)
}

/// These replace each file with its compressed form, or the other way round.
pub fn compress(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-S");
    let expands = run.name.contains("un") || options.has("-d --decompress");
    for file in &options.operands {
        tracer.read(file);
        if options.has("-c --stdout -l -t") {
            continue;
        }
        if expands && let Some((original, _)) = file.rsplit_once('.') {
            tracer.write(original);
        }
        if !options.has("-k --keep") {
            tracer.remove(file, options.has("-r") && !expands);
        }
    }
    unknown()
}

pub fn patch(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(
        run.arguments,
        "-p --strip -i --input -d --directory -o --output -F",
    );
    if options.has("--dry-run") {
        return unknown();
    }
    tracer.in_folder(options.value("-d --directory"), |tracer| {
        let file = options
            .value("-i --input")
            .or(options.operands.get(1).map(String::as_str));
        let diff = file.map_or_else(|| run.stdin.to_owned(), |file| tracer.content(file));
        match options.value("-o --output").or(options.first()) {
            Some(target) => tracer.write(target),
            None => apply(tracer, &diff, options.number("-p --strip")),
        }
    });
    unknown()
}

/// Notes the files that a diff changes. With no count of folders to strip, a name loses them all
/// unless it exists.
pub fn apply(tracer: &mut Tracer, diff: &str, strip: Option<usize>) {
    tracer.trace.writes_unseen |= !super::is_known(diff);
    let lines: Vec<_> = diff.lines().collect();
    let headers = lines.windows(2).enumerate().filter_map(|(at, pair)| {
        let old = pair[0].strip_prefix("--- ")?;
        let new = pair[1].strip_prefix("+++ ")?;
        let is_deleted = new.starts_with("/dev/null");
        Some([(old, is_deleted, &[][..]), (new, false, &lines[at + 2..])])
    });
    for (header, is_deleted, hunks) in headers.flatten() {
        let name = header
            .split('\t')
            .next()
            .unwrap_or(header)
            .trim_matches('"');
        let file = match strip {
            _ if name == "/dev/null" => None,
            Some(count) => stripped(name, count),
            None if tracer.exists(name) => Some(name),
            None => Some(base_name(name)),
        };
        match file {
            Some(file) if is_deleted => tracer.touch(Action::Delete, &tracer.path(file)),
            Some(file) => {
                tracer.write(file);
                super::written::hunks(tracer, file, hunks);
            }
            None => {}
        }
    }
    for line in &lines {
        if let Some(file) = line.strip_prefix("rename from ") {
            tracer.touch(Action::Delete, &tracer.path(file));
        } else if let Some(file) = line.strip_prefix("rename to ") {
            tracer.touch(Action::Edit, &tracer.path(file));
        }
    }
}
