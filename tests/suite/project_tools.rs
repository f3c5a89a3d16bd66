//! Everyday hooks run the project's own tools, and all the work that their sentence lists.

use serde_json::json;

use crate::support::{Run, Sandbox};

type Project = fn() -> Sandbox;

fn workspace() -> Sandbox {
    let web = json!({
        "scripts": {"test": "playwright test", "format": "oxfmt ."},
        "devDependencies": {"oxfmt": "1"},
    });
    let backend = "[dependency-groups]\ndev = ['pytest', 'mypy', 'ruff']\n[tool.ruff]";
    Sandbox::new()
        .with("web/package.json", web.to_string())
        .with("web/yarn.lock", "")
        .with("backend/pyproject.toml", backend)
        .with("backend/uv.lock", "")
}

fn go_module() -> Sandbox {
    Sandbox::new().with("go.mod", "").with(".golangci.yml", "")
}

fn new_hook(sandbox: &Sandbox, text: &str) -> Run {
    let text = shlex::try_quote(text).unwrap();
    sandbox.run(&format!("new hook --from {text} --yes"))
}

/// The value of `--run` in each handler.
fn lines(sandbox: &Sandbox) -> Vec<String> {
    let settings = sandbox.read_json(".claude/settings.json");
    let mut lines = Vec::new();
    for groups in settings["hooks"].as_object().unwrap().values() {
        for group in groups.as_array().unwrap() {
            let args = group["hooks"][0]["args"].as_array().into_iter().flatten();
            let run = args.skip_while(|arg| *arg != "--run").nth(1);
            lines.extend(run.and_then(|it| it.as_str()).map(str::to_owned));
        }
    }
    lines
}

#[test]
fn a_sentence_gets_the_project_s_own_commands() {
    let ruff = "cd backend && uv run ruff format {file}";
    let oxfmt = "cd web && yarn oxfmt {file}";
    let cases: [(Project, &str, &[&str]); 11] = [
        (workspace, "format python files after editing", &[ruff]),
        (workspace, "format with ruff after every edit", &[ruff]),
        (workspace, "run oxfmt after every edit", &[oxfmt]),
        (workspace, "format files after every edit", &[ruff, oxfmt]),
        (
            workspace,
            "before you tell me you're done run the backend tests and mypy, I'm tired of CI",
            &["cd backend && uv run pytest && uv run mypy ."],
        ),
        (
            workspace,
            "run the frontend tests before you finish",
            &["cd web && yarn run test"],
        ),
        (
            workspace,
            "结束前跑后端测试和 mypy",
            &["cd backend && uv run pytest && uv run mypy ."],
        ),
        (
            go_module,
            "gofmt after every edit pls, and run go vet on the package too",
            &["gofmt -w {file} && go vet {folder}"],
        ),
        (
            go_module,
            "run gofmt on test files after every edit",
            &["gofmt -w {file}"],
        ),
        (
            go_module,
            "run the linter before every commit",
            &["golangci-lint run"],
        ),
        (
            go_module,
            "run golangci-lint and the tests before every commit and fix the problems",
            &["golangci-lint run && go test ./..."],
        ),
    ];
    for (project, text, expected) in cases {
        let sandbox = project();
        new_hook(&sandbox, text).exits(0);
        assert_eq!(lines(&sandbox), expected, "{text}");
        sandbox.ok("test");
    }
}

#[test]
fn work_without_a_command_is_quoted_and_nothing_is_written() {
    for (text, quoted) in [
        (
            "run the tests and the security scan before every commit",
            "\"the security scan\"",
        ),
        (
            "run go vet and the integration tests before you finish",
            "the integration tests",
        ),
    ] {
        let sandbox = go_module();
        let before = sandbox.snapshot();
        new_hook(&sandbox, text).exits(2).says(quoted).says("--run");
        assert_eq!(sandbox.snapshot(), before, "{text}");
    }
}

#[test]
fn a_target_that_pushes_is_held_whatever_its_name() {
    let sandbox = go_module().with("Makefile", "test: sync\n\tgo test\nsync:\n\tgit push\n");
    new_hook(&sandbox, "run the tests before you finish")
        .exits(2)
        .says("by itself");
}

#[test]
fn require_denies_a_line_that_changes_the_project_first() {
    let sandbox = Sandbox::new()
        .with("a.txt", "a")
        .with(".gitignore", "*.log");
    let action = "hook --rehearse passes require --run 'npm test' --before 'git commit'";
    for (line, is_denied) in [
        ("sed -i s/a/b/ a.txt && git commit -am x", true),
        (
            "bash -c 'echo b > b.txt; git add . && git commit -m x'",
            true,
        ),
        ("git commit -m x && rm a.txt && git commit -am y", true),
        ("git stash pop\ngit commit -am x", true),
        ("git add -A && git commit -m 'a; echo > b && c'", false),
        ("git commit -m x && echo b > a.txt && git pull", false),
        ("npm test > test.log && git commit -m x", false),
        ("git checkout -b work && git commit -m x", false),
        ("sed -i s/a/b/ a.txt", false),
    ] {
        let event = json!({
            "hook_event_name": "PreToolUse",
            "cwd": sandbox.root,
            "tool_name": "Bash",
            "tool_input": {"command": line},
        });
        let reply = sandbox.run_with_input(action, event.to_string()).exits(0);
        assert_eq!(reply.stdout.contains("in the next"), is_denied, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_formatter_is_told_to_the_person_and_not_to_claude() {
    let sandbox = Sandbox::new();
    let event = json!({
        "hook_event_name": "PostToolUse",
        "cwd": sandbox.root,
        "tool_name": "Write",
        "tool_input": {"file_path": "a.py"},
    });
    let action = "hook on-edit --run 'no-such-formatter {file}'";
    let reply = sandbox.run_with_input(action, event.to_string()).json();
    assert!(reply["systemMessage"].is_string() && reply["decision"].is_null());
}
