//! The programs whose output often names the files or commands that come next.

use super::files::{Made, base_name, folder_name, join};
use super::search::Dialect;
use super::sed::{edit_in_place, substituted};
use super::{Run, Tracer, UNKNOWN, append, as_lines, is_known, lines, tools, unknown};
use crate::program::options::{Options, listed};
use crate::program::shell::unescape;
use crate::system::disk;

/// How many of a program's files are opened to work out what it prints.
const MAX_FILES_OPENED: usize = 16;

pub fn echo(_: &mut Tracer, run: Run) -> String {
    let flags = run
        .arguments
        .iter()
        .take_while(|word| listed("-n -e -E -ne -en", word))
        .count();
    let (flags, words) = run.arguments.split_at(flags);
    let text = if flags.concat().contains('e') {
        unescape(&words.join(" "))
    } else {
        words.join(" ")
    };
    if flags.concat().contains('n') {
        text
    } else {
        text + "\n"
    }
}

pub fn printf(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::leading(run.arguments, "-v");
    let format = unescape(options.first().unwrap_or_default()).replace("%%", "\u{1}");
    let mut values = options.after(1).iter().peekable();
    let mut output = String::new();
    loop {
        let mut pieces = format.split('%');
        append(&mut output, pieces.next().unwrap_or_default());
        for piece in pieces {
            append(&mut output, values.next().map_or("", String::as_str));
            append(
                &mut output,
                piece
                    .split_once(|c: char| c.is_ascii_alphabetic())
                    .map_or("", |(_, rest)| rest),
            );
        }
        if values.peek().is_none() || !format.contains('%') {
            break;
        }
    }
    let output = output.replace('\u{1}', "%");
    match options.value("-v") {
        Some(name) => tracer.set(name, vec![output]),
        None => return output,
    }
    String::new()
}

pub fn cat(tracer: &mut Tracer, run: Run) -> String {
    let files = Options::parse(run.arguments, "").operands;
    for file in &files {
        tracer.read(file);
    }
    input(tracer, &files, run.stdin)
}

/// The text that a filter takes in.
pub fn input(tracer: &Tracer, files: &[String], stdin: &str) -> String {
    let mut text = String::new();
    match files.len() {
        _ if !tracer.is_heard => {}
        0 => text.push_str(stdin),
        1..=MAX_FILES_OPENED => {
            for file in files {
                append(
                    &mut text,
                    &if listed("- /dev/stdin", file) {
                        stdin.to_owned()
                    } else {
                        tracer.content(file)
                    },
                );
            }
        }
        _ => text.push_str(UNKNOWN),
    }
    text
}

pub fn tee(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "");
    for file in &options.operands {
        let mut text = if options.has("-a --append") && tracer.exists(file) {
            tracer.content(file)
        } else {
            String::new()
        };
        append(&mut text, run.stdin);
        tracer.write_text(file, text);
    }
    run.stdin.to_owned()
}

pub fn ls(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-I --ignore");
    let names = |folder: &str| {
        as_lines(
            tracer
                .names(folder)
                .iter()
                .filter(|name| options.has("-a -A") || !name.starts_with('.')),
        )
    };
    let sets: Vec<_> = options.operands.iter().map(|set| unescape(set)).collect();
    match &sets[..] {
        _ if !tracer.is_heard || options.has("-l -R") => unknown(),
        [] => names("."),
        [folder] if !options.has("-d") && tracer.is_folder(folder) => names(folder),
        files => as_lines(files),
    }
}

pub fn tr(_: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "");
    match &options
        .operands
        .iter()
        .map(|set| unescape(set))
        .collect::<Vec<_>>()[..]
    {
        [from] if from.len() == 1 && options.has("-d") => run.stdin.replace(from, ""),
        [from, to] if from.len() == 1 && to.len() == 1 => run.stdin.replace(from, to),
        _ => unknown(),
    }
}

pub fn sed(tracer: &mut Tracer, run: Run) -> String {
    tools::apply(tracer, run);
    let mut options = Options::parse(run.arguments, "-e --expression -f -i=");
    // BSD's `-i` takes an empty suffix as a word of its own.
    options.operands.retain(|word| !word.is_empty());
    let mut scripts: Vec<_> = options.values("-e --expression").collect();
    let files = options.after(usize::from(scripts.is_empty()));
    if scripts.is_empty() {
        scripts.extend(options.first());
    }
    // `w FILE` and `r FILE` end a line of the script, as a command or after the flags of `s`.
    let script_lines = scripts.iter().flat_map(|script| script.lines());
    for (command, file) in script_lines.filter_map(|line| line.rsplit_once(' ')) {
        match command.rsplit(|c: char| !c.is_ascii_alphabetic()).next() {
            Some("w" | "gw" | "pw") => tracer.write(file),
            Some("r") => tracer.read(file),
            _ => {}
        }
    }
    let dialect = if options.has("-E -r") {
        Dialect::Extended
    } else {
        Dialect::Basic
    };
    if options.has("-i --in-place") {
        for file in files {
            edit_in_place(tracer, file, &scripts, dialect);
        }
    }
    if !tracer.is_heard || options.has("-n -i -f") {
        return unknown();
    }
    let text = input(tracer, files, run.stdin);
    scripts
        .iter()
        .try_fold(text, |text, script| substituted(&text, script, dialect))
        .unwrap_or_else(unknown)
}

pub fn mktemp(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-p --suffix");
    let name = options
        .first()
        .unwrap_or("tmp.XXX")
        .replace("XXX", &tracer.steps.to_string());
    let temporary = tracer.variable("TMPDIR").concat();
    let folder = options
        .value("-p --tmpdir")
        .or((options.operands.is_empty() || options.has("-t")).then_some(&temporary));
    let file = folder.map_or(name.clone(), |folder| join(folder, &name))
        + options.value("--suffix").unwrap_or_default();
    tracer.files.note(
        tracer.path(&file),
        if options.has("-d") {
            Made::Folder
        } else {
            Made::Text(String::new())
        },
    );
    file + "\n"
}

pub fn path(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-s");
    let words = options.operands.iter().map(String::as_str);
    match (run.name, &options.operands[..]) {
        ("pwd", _) => as_lines(tracer.variable("PWD")),
        ("dirname", _) => as_lines(words.map(|word| {
            if is_known(word) {
                folder_name(word)
            } else {
                UNKNOWN
            }
        })),
        ("basename", [word, suffix]) if !options.has("-a -s") => as_lines([base_name(word)
            .strip_suffix(suffix)
            .unwrap_or(base_name(word))]),
        ("basename", _) => as_lines(
            words.map(|word| base_name(word).trim_end_matches(options.value("-s").unwrap_or("/"))),
        ),
        ("which", _) => as_lines(words),
        _ => as_lines(words.map(|word| disk::slashed(&tracer.path(word)))),
    }
}

/// `cut`, and awk with a program that prints one field.
pub fn column(tracer: &mut Tracer, run: Run) -> String {
    tools::apply(tracer, run);
    let options = Options::parse(run.arguments, "-c -d -f -F");
    let range = if run.name == "awk" {
        options.first().and_then(printed_field)
    } else {
        options.value("-c -f").map(str::to_owned)
    };
    let Some(range) = range else {
        return unknown();
    };
    let first = range
        .trim_end_matches('-')
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(1));
    let pick = |line: &str| match (first, options.value("-d -F")) {
        (Some(first), _) if options.has("-c") => Some(line.chars().skip(first).collect()),
        (Some(first), Some(separator)) => line.split(separator).nth(first).map(str::to_owned),
        (Some(first), None) => line.split_whitespace().nth(first).map(str::to_owned),
        (None, _) if range == "NF" => line.split_whitespace().last().map(str::to_owned),
        (None, _) => None,
    };
    let text = input(
        tracer,
        options.after(usize::from(run.name == "awk")),
        run.stdin,
    );
    as_lines(lines(&text).map(|line| match pick(line) {
        Some(field) if is_known(line) => field,
        _ => unknown(),
    }))
}

/// The `2` of the awk program `{ print $2 }`.
fn printed_field(program: &str) -> Option<String> {
    let compact = program.replace(' ', "");
    let field = compact.strip_prefix("{print$")?.strip_suffix('}')?;
    Some(field.to_owned())
}

pub fn head_or_tail(tracer: &mut Tracer, run: Run) -> String {
    tools::apply(tracer, run);
    let options = Options::parse(run.arguments, "-n -c --lines");
    let text = input(tracer, &options.operands, run.stdin);
    let bare = run.arguments.iter().find_map(|word| {
        word.strip_prefix('-')
            .filter(|count| count.parse::<usize>().is_ok())
    });
    let count = options
        .value("-n --lines")
        .or(bare)
        .filter(|count| !count.starts_with('+'))
        .and_then(|count| count.parse().ok());
    let (known, others): (Vec<_>, Vec<_>) = lines(&text).partition(|line| is_known(line));
    let count = count.unwrap_or(usize::MAX).min(known.len());
    let kept = if run.name == "head" {
        &known[..count]
    } else {
        &known[known.len() - count..]
    };
    if kept.len() < known.len() || count == 1 {
        as_lines(kept)
    } else {
        as_lines([kept, &others].concat())
    }
}
