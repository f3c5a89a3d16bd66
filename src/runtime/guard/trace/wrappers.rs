//! The programs that run another: `env`, `timeout`, `pnpm exec`, `xargs` and their like.

use super::{Run, Tracer, UNKNOWN, append, as_lines, lines, unknown};
use crate::format::terminal::command_line;
use crate::runtime::guard::options::{Options, listed};

/// Each text is a list of names or flags.
struct Wrapper {
    /// A name with a colon, such as `uv:run`, includes its subcommand.
    names: &'static str,
    /// The flags that take a value, besides those below.
    valued: &'static str,
    /// How many operands of its own come before the command.
    own: usize,
    /// The flags whose value is the folder to run in, a line for a shell, and a file that it loads.
    folder: &'static str,
    line: &'static str,
    loads: &'static str,
    /// With one of these, it only looks the command up.
    lookup: &'static str,
    /// Whether it hands its operands to a shell, rather than run them as they are.
    joins: bool,
}

const PLAIN: Wrapper = Wrapper {
    names: "",
    valued: "",
    own: 0,
    folder: "",
    line: "",
    loads: "",
    lookup: "",
    joins: false,
};

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    Wrapper { names: "nohup builtin setsid chronic unbuffer caffeinate busybox corepack cross-env shx noglob xvfb-run \
                      poetry:run pipenv:run pdm:run hatch:run pipx:run bundle:exec rbenv:exec pyenv:exec asdf:exec \
                      composer:exec",
              ..PLAIN },
    Wrapper { names: "command", lookup: "-v -V", ..PLAIN },
    Wrapper { names: "exec", valued: "-a", ..PLAIN },
    Wrapper { names: "env", valued: "-u --unset", folder: "-C --chdir", line: "-S --split-string", ..PLAIN },
    Wrapper { names: "sudo doas", valued: "-u --user -g -p", folder: "-D --chdir", lookup: "-l", ..PLAIN },
    Wrapper { names: "su runuser script", own: 1, line: "-c --command", ..PLAIN },
    Wrapper { names: "timeout gtimeout", valued: "-s --signal -k --kill-after", own: 1, ..PLAIN },
    Wrapper { names: "time strace ltrace", valued: "-f= -o -e --format", ..PLAIN },
    Wrapper { names: "nice ionice", valued: "-n -c --adjustment", ..PLAIN },
    Wrapper { names: "stdbuf", valued: "-i -o -e", ..PLAIN },
    Wrapper { names: "flock", valued: "-w --timeout", own: 1, line: "-c --command", ..PLAIN },
    Wrapper { names: "taskset chrt direnv:exec nvm:exec", own: 1, ..PLAIN },
    Wrapper { names: "watch", valued: "-n --interval", joins: true, ..PLAIN },
    Wrapper { names: "npx pnpx bunx uvx", valued: "-p --package --from --with", line: "-c --call", ..PLAIN },
    Wrapper { names: "uv:run", valued: "--with -p --python --package --group --extra --project", folder: "--directory",
              loads: "--env-file", ..PLAIN },
    Wrapper { names: "conda:run mamba:run micromamba:run", valued: "-n --name -p --prefix", folder: "--cwd", ..PLAIN },
    Wrapper { names: "volta:run fnm:exec", valued: "--node --npm --using", ..PLAIN },
    Wrapper { names: "dotenv env-cmd dotenvx:run", loads: "-e -f --env-file", ..PLAIN },
    Wrapper { names: "nix-shell", valued: "-p", line: "--run --command", ..PLAIN },
];

/// Traces the inner command, if the program is a wrapper.
pub fn unwrap(tracer: &mut Tracer, run: Run) -> Option<String> {
    let with_subcommand = format!(
        "{}:{}",
        run.name,
        run.arguments.first().map_or("", String::as_str)
    );
    let find = |name: &str| WRAPPERS.iter().find(|wrapper| listed(wrapper.names, name));
    let (wrapper, arguments) = match find(&with_subcommand) {
        Some(wrapper) => (wrapper, run.arguments.get(1..)?),
        None => (find(run.name)?, run.arguments),
    };
    let valued = [wrapper.valued, wrapper.folder, wrapper.line, wrapper.loads].join(" ");
    let mut options = Options::leading(arguments, &valued);
    if wrapper.own > 0 {
        let later = Options::leading(options.after(wrapper.own), &valued);
        options = Options {
            flags: [options.flags, later.flags].concat(),
            ..later
        };
    }
    if options.has(wrapper.lookup) {
        return Some(as_lines(&options.operands));
    }
    options
        .values(wrapper.loads)
        .for_each(|file| tracer.load(file));
    let assignments: Vec<_> = options
        .operands
        .iter()
        .map_while(|word| word.split_once('=').filter(|_| !wrapper.joins))
        .collect();
    let words = options.after(assignments.len());
    let inner = |tracer: &mut Tracer| {
        tracer.shell.variables.extend(
            assignments
                .iter()
                .map(|(name, value)| (name.to_string(), [value.to_string()].into())),
        );
        match options.value(wrapper.line) {
            Some(line) => tracer.source(line, run.stdin),
            None if wrapper.joins => tracer.source(&words.join(" "), run.stdin),
            None => tracer.run(words, run.stdin),
        }
    };
    // These two run a builtin such as `cd` in this very shell.
    Some(if listed("builtin command", run.name) {
        inner(tracer)
    } else {
        tracer.in_folder(options.value(wrapper.folder), inner)
    })
}

pub fn xargs(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::leading(
        run.arguments,
        "-I -J -n -L -P -d -a -s -E -i= --max-args --max-procs --arg-file --delimiter",
    );
    let file = options.value("-a --arg-file");
    file.into_iter().for_each(|file| tracer.read(file));
    let input = file.map_or_else(|| run.stdin.to_owned(), |file| tracer.content(file));
    let command = if options.operands.is_empty() {
        &["echo".to_owned()][..]
    } else {
        &options.operands
    };
    let marker = options
        .value("-I -J --replace -i")
        .filter(|marker| !marker.is_empty());
    let marker = marker.or(options.has("-i --replace").then_some("{}"));
    let items: Vec<_> = match marker.is_some() || options.has("-0 --null -d --delimiter") {
        true => lines(&input).map(str::to_owned).collect(),
        false => shlex::split(&input).unwrap_or_else(|| vec![unknown()]),
    };
    let items = tracer.sample(items);
    let commands: Vec<Vec<String>> = match (
        marker,
        options
            .value("-n --max-args")
            .and_then(|count| count.parse().ok()),
    ) {
        (Some(marker), _) => items
            .iter()
            .map(|item| {
                command
                    .iter()
                    .map(|word| word.replace(marker, item))
                    .collect()
            })
            .collect(),
        (None, Some(count @ 1..)) => items
            .chunks(count)
            .map(|chunk| [command, chunk].concat())
            .collect(),
        (None, _) if options.has("-L") => lines(&input)
            .map(|line| [command, &shlex::split(line).unwrap_or_default()].concat())
            .collect(),
        (None, _) => vec![[command, &items].concat()],
    };
    let mut output = String::new();
    for words in commands {
        append(
            &mut output,
            &tracer.in_subshell(|tracer| tracer.run(&words, UNKNOWN)),
        );
    }
    output
}

pub fn parallel(tracer: &mut Tracer, run: Run) -> String {
    let options = Options::leading(run.arguments, "-j --jobs");
    let mut groups = options.operands.split(|word| word == ":::");
    let line = groups.next().unwrap_or_default().join(" ");
    let items = groups.next().map_or_else(
        || lines(run.stdin).map(str::to_owned).collect(),
        <[String]>::to_vec,
    );
    for item in tracer.sample(items) {
        let line = match command_line([&item]) {
            _ if line.is_empty() => item,
            quoted if line.contains("{}") => line.replace("{}", &quoted),
            quoted => format!("{line} {quoted}"),
        };
        tracer.in_subshell(|tracer| tracer.source(&line, UNKNOWN));
    }
    unknown()
}
