//! The builtins that change the shell itself, or decide a branch.

use super::{Run, Tracer, UNKNOWN, is_known, lines};
use crate::program::options::Options;

pub fn cd(tracer: &mut Tracer, run: Run) -> String {
    let folder = match Options::parse(run.arguments, "").first() {
        Some("-") => tracer.variable("OLDPWD").concat(),
        Some(folder) => folder.to_owned(),
        None => tracer.variable("HOME").concat(),
    };
    let folder = tracer.path(&folder);
    let left = std::mem::replace(&mut tracer.shell.cwd, folder);
    tracer.shell.earlier.push(left);
    String::new()
}

pub fn popd(tracer: &mut Tracer, _: Run) -> String {
    if let Some(folder) = tracer.shell.earlier.pop() {
        tracer.shell.cwd = folder;
    }
    String::new()
}

pub fn eval(tracer: &mut Tracer, run: Run) -> String {
    tracer.source(&run.arguments.join(" "), run.stdin)
}

pub fn trap(tracer: &mut Tracer, run: Run) -> String {
    match run.arguments.first() {
        Some(action) if !action.starts_with('-') => {
            tracer.in_subshell(|tracer| tracer.source(action, UNKNOWN))
        }
        _ => String::new(),
    }
}

pub fn source(tracer: &mut Tracer, run: Run) -> String {
    let Some(file) = run.arguments.first() else {
        return String::new();
    };
    tracer.load(file);
    let outer = std::mem::replace(&mut tracer.shell.arguments, run.arguments.into());
    let output = tracer.script_file(run.arguments, |tracer, text| tracer.source(text, run.stdin));
    tracer.shell.arguments = outer;
    tracer.is_leaving = false;
    output
}

pub fn read(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-a -d -n -N -p -t -u");
    let line = lines(run.stdin).next().unwrap_or(UNKNOWN);
    let set = tracer.variable("IFS").concat();
    let separators = if is_known(&set) { &set } else { " \t" };
    let is_separator = |c: char| separators.contains(c);
    let names = if options.operands.is_empty() {
        &["REPLY".to_owned()][..]
    } else {
        &options.operands
    };
    let mut values = line
        .trim_matches(is_separator)
        .splitn(names.len(), is_separator);
    for name in names {
        tracer.bind(name, values.next().unwrap_or(UNKNOWN).to_owned());
    }
    if let Some(name) = options.value("-a") {
        tracer.set(name, line.split(is_separator).map(str::to_owned).collect());
    }
    String::new()
}

pub fn mapfile(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::parse(run.arguments, "-d -n -s -u");
    tracer.set(
        options.first().unwrap_or("MAPFILE"),
        lines(run.stdin).map(str::to_owned).collect(),
    );
    String::new()
}

pub fn set(tracer: &mut Tracer, run: Run) -> String {
    if let Some(start) = run.arguments.iter().position(|word| word == "--") {
        tracer.shell.arguments = tracer
            .variable("0")
            .into_iter()
            .chain(run.arguments[start + 1..].iter().cloned())
            .collect();
    }
    String::new()
}

pub fn shift(tracer: &mut Tracer, run: Run) -> String {
    let count = run
        .arguments
        .first()
        .and_then(|count| count.parse().ok())
        .unwrap_or(1);
    tracer.shell.arguments = tracer
        .variable("0")
        .into_iter()
        .chain(tracer.variable("@").into_iter().skip(count))
        .collect();
    if tracer.doubts > 0 {
        tracer.shell.guessed.insert("@".to_owned());
    }
    String::new()
}

pub fn alias(tracer: &mut Tracer, run: Run) -> String {
    let definitions = run.arguments.iter().filter_map(|word| word.split_once('='));
    tracer
        .shell
        .aliases
        .extend(definitions.map(|(name, text)| (name.to_owned(), text.to_owned())));
    String::new()
}

pub fn constant(tracer: &mut Tracer, run: Run) -> String {
    tracer.status = Some(run.name != "false");
    String::new()
}

pub fn test(tracer: &mut Tracer, run: Run) -> String {
    tracer.status = tracer.holds(
        run.arguments
            .strip_suffix(&["]".to_owned()])
            .unwrap_or(run.arguments),
        false,
    );
    String::new()
}

pub fn leave(tracer: &mut Tracer, _: Run) -> String {
    tracer.is_leaving = true;
    String::new()
}

pub fn unset(tracer: &mut Tracer, run: Run) -> String {
    for name in run.arguments {
        tracer.shell.variables.remove(name);
    }
    String::new()
}
