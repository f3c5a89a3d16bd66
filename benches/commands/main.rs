//! Times every command as a whole process, on small and large inputs, beside its peer, with peak
//! memory.
//!
//! ```text
//! [CLAUDE_CODE_BINARY=…] [AGNIX_BINARY=…] cargo bench --bench commands [-- FILTER]
//! ```
//!
//! A peer that isn't there is left out. Peak memory needs GNU time at `/usr/bin/time`.

mod inputs;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/support.rs"]
mod support;

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{BINARY, Sandbox};

const BUDGET: Duration = Duration::from_secs(2);
const RUNS: std::ops::Range<usize> = 3..200;

const NEW_SKILL: &str = "new skill plot --description 'Draws charts' \
    --from 'Use matplotlib.' --trigger 'plot this' --yes";
const GUARD: &str = "new hook --from 'never edit data/*.json' --yes";
const JQ_HOOK: &str =
    r#"-c 'jq -r .tool_input.file_path | grep -q "^data/.*\.json$" && exit 2; exit 0'"#;
const JQ_PROMPTS: &str = concat!(
    r#"-c 'jq -r "select(.promptSource == \"typed\") | .message.content" "#,
    "~/.claude/projects/*/*.jsonl'"
);

/// A program and its arguments.
struct Invocation<'a>(&'a str, &'a str);

#[derive(Default)]
struct Case<'a> {
    arguments: &'a str,
    /// A file in the project to read as standard input.
    input: Option<&'a str>,
    /// The input of a second run, which is timed together with the first.
    next_input: Option<&'a str>,
    /// Untimed claudegen arguments to run before and after each run.
    before: Option<&'a str>,
    after: Option<&'a str>,
    peer: Option<Invocation<'a>>,
}

fn main() {
    let variable = |name| std::env::var(name).ok();
    let claude = variable("CLAUDE_CODE_BINARY");
    let agnix = variable("AGNIX_BINARY");
    let lint = || agnix.as_deref().map(|agnix| Invocation(agnix, "."));
    let jq = |script| {
        Command::new("jq")
            .arg("--version")
            .output()
            .ok()
            .map(|_| Invocation("/bin/sh", script))
    };
    let plain = |arguments| Case {
        arguments,
        ..Case::default()
    };
    let undone = |arguments| Case {
        after: Some("undo"),
        ..plain(arguments)
    };
    let small = || inputs::project(5);
    let large = || inputs::project(2_000);

    println!(
        "| Command | Input | Median | Peak memory | Peer | Ratio |\n|---|---|--:|--:|--:|--:|"
    );
    let init = claude
        .as_deref()
        .map(|claude| Invocation(claude, "plugin init plot --force"));
    row(
        "new skill",
        "5 skills",
        small,
        Case {
            peer: init,
            ..undone(NEW_SKILL)
        },
    );
    row("new skill", "2,000 skills", large, undone(NEW_SKILL));
    row("new hook", "5 skills", small, undone(GUARD));
    row(
        "new memory",
        "5 skills",
        small,
        undone("new memory --from 'Use tabs.' --yes"),
    );
    row(
        "undo",
        "one skill",
        small,
        Case {
            before: Some(NEW_SKILL),
            ..plain("undo")
        },
    );
    row(
        "remove",
        "one skill",
        small,
        Case {
            before: Some(NEW_SKILL),
            ..plain("remove plot --yes")
        },
    );
    row(
        "classify",
        "one sentence",
        small,
        plain("classify 'keep your hands off vendor/'"),
    );
    row(
        "classify --batch",
        "20,000 lines",
        inputs::batch,
        Case {
            input: Some("batch.jsonl"),
            ..plain("classify --batch --format json")
        },
    );
    for (label, files) in [
        ("10 protected files", 10),
        ("10,000 protected files", 10_000),
    ] {
        let guard = || Case {
            input: Some("before.json"),
            ..plain("guard --no-edit data/*.json")
        };
        row(
            "guard",
            label,
            || inputs::guarded(files),
            Case {
                peer: if files == 10 { jq(JQ_HOOK) } else { None },
                ..guard()
            },
        );
    }
    for (label, files) in [
        ("10 guards, 50,000 files", 50_000),
        ("10 guards, 300,000 files", 300_000),
    ] {
        row(
            "guard, before and after",
            label,
            || inputs::ten_guards(files),
            Case {
                input: Some("before.json"),
                next_input: Some("after.json"),
                ..plain("guard --from-files")
            },
        );
    }
    row(
        "hook",
        "one call",
        || inputs::guarded(0),
        Case {
            input: Some("before.json"),
            ..plain("hook allow ls")
        },
    );
    for (label, skills) in [
        ("5 skills", 5),
        ("200 skills", 200),
        ("2,000 skills", 2_000),
    ] {
        row(
            "check",
            label,
            || inputs::project(skills),
            Case {
                peer: lint(),
                ..plain("check")
            },
        );
    }
    for (label, skills) in [
        ("5 skills, 20 prompts each", 5),
        ("200 skills, 20 prompts each", 200),
    ] {
        row("test", label, || inputs::tested(skills), plain("test"));
    }
    for (label, files) in [
        ("100 files", 100),
        ("5,000 files", 5_000),
        ("50,000 files", 50_000),
    ] {
        row(
            "init",
            label,
            || inputs::repository(files),
            undone("init --yes"),
        );
    }
    for (label, skills) in [("5 skills", 5), ("2,000 skills", 2_000)] {
        let project = || inputs::project(skills);
        row("list", label, project, plain("list"));
        row(
            "edit",
            label,
            project,
            undone("edit skill-1 --rename plot --yes"),
        );
        row(
            "test --draft",
            label,
            project,
            plain("test --draft --dry-run"),
        );
    }
    row("context", "5 skills", small, plain("context"));
    row("context", "2,000 skills", large, plain("context"));
    row(
        "split",
        "200 lines",
        || inputs::memory(200),
        plain("split --dry-run"),
    );
    row(
        "split",
        "5,000 lines",
        || inputs::memory(5_000),
        plain("split --dry-run"),
    );
    row(
        "mine",
        "1,000 prompts",
        || inputs::history(1_000),
        plain("mine"),
    );
    row(
        "mine",
        "100,000 prompts",
        || inputs::history(100_000),
        plain("mine"),
    );
    row(
        "mine",
        "1 GB of transcripts",
        inputs::transcripts,
        Case {
            peer: jq(JQ_PROMPTS),
            ..plain("mine")
        },
    );
    for (label, skills) in [("5 skills", 5), ("200 skills", 200)] {
        row(
            "pack",
            label,
            || inputs::project(skills),
            undone("pack kit --out kit --yes"),
        );
        row(
            "deploy",
            label,
            || inputs::project(skills),
            undone("deploy .claude --yes"),
        );
    }
    row("blueprints", "built in", small, plain("blueprints"));
}

fn row(command: &str, input: &str, prepare: impl Fn() -> Sandbox, case: Case<'_>) {
    if std::env::args()
        .skip(1)
        .any(|filter| !filter.starts_with('-') && !command.contains(&filter))
    {
        return;
    }
    let sandbox = prepare();
    let own = Invocation(BINARY, case.arguments);
    let time = median(&sandbox, &own, &case);
    let memory = peak_megabytes(&sandbox, &own, &case);
    let peer = case.peer.as_ref().map(|peer| {
        median(
            &sandbox,
            peer,
            &Case {
                input: case.input,
                ..Case::default()
            },
        )
    });
    let milliseconds = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1000.0);
    let ratio = peer.map(|peer| {
        format!(
            "{:.1}×",
            (peer.div_duration_f64(time) * 10.0).floor() / 10.0
        )
    });
    let [memory, peer, ratio] = [
        memory.map(|memory| format!("{memory} MB")),
        peer.map(milliseconds),
        ratio,
    ]
    .map(Option::unwrap_or_default);
    println!(
        "| `{command}` | {input} | {} | {memory} | {peer} | {ratio} |",
        milliseconds(time)
    );
}

fn median(sandbox: &Sandbox, invocation: &Invocation<'_>, case: &Case<'_>) -> Duration {
    let start = Instant::now();
    let mut times = Vec::new();
    while times.len() < RUNS.start || (times.len() < RUNS.end && start.elapsed() < BUDGET) {
        let program = || sandbox.program(invocation.0);
        let mut time = time_once(sandbox, program(), invocation, case);
        if case.next_input.is_some() {
            let next = Case {
                input: case.next_input,
                ..Case::default()
            };
            time += time_once(sandbox, program(), invocation, &next);
        }
        times.push(time);
    }
    times.sort();
    times[times.len() / 2]
}

fn peak_megabytes(sandbox: &Sandbox, invocation: &Invocation<'_>, case: &Case<'_>) -> Option<u64> {
    let report = sandbox.outside("memory");
    let mut timed = sandbox.program("/usr/bin/time");
    Command::new("/usr/bin/time")
        .arg("--version")
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    timed
        .args(["-q", "-f", "%M", "-o"])
        .arg(&report)
        .arg(invocation.0);
    time_once(sandbox, timed, invocation, case);
    Some(
        std::fs::read_to_string(report)
            .ok()?
            .trim()
            .parse::<u64>()
            .ok()?
            .div_ceil(1000),
    )
}

fn time_once(
    sandbox: &Sandbox,
    mut command: Command,
    Invocation(_, arguments): &Invocation<'_>,
    case: &Case<'_>,
) -> Duration {
    case.before.map(|arguments| sandbox.ok(arguments));
    let input = case.input.map_or_else(Stdio::null, |name| {
        File::open(sandbox.path(name)).unwrap().into()
    });
    command
        .args(shlex::split(arguments).unwrap())
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
        .env("CLAUDE_PROJECT_DIR", &sandbox.root)
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let start = Instant::now();
    let status = command.status().unwrap();
    let time = start.elapsed();
    assert!(
        matches!(status.code(), Some(0 | 1)),
        "{arguments}: {status}"
    );
    case.after.map(|arguments| sandbox.ok(arguments));
    time
}
