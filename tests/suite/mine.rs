//! `claudegen mine`, on histories in the client's formats.

use serde_json::{Value, json};

use crate::support::Sandbox;

const CHATTER: [&str; 12] = [
    "yes",
    "try again",
    "ok go ahead",
    "好的",
    "继续",
    "looks good, thanks",
    "/clear",
    "/review the pr",
    "!git status",
    "weiter",
    "お願いします",
    "still not working",
];

fn history<'a>(sandbox: &Sandbox, prompts: impl IntoIterator<Item = &'a str>) {
    let row = |(index, text)| {
        json!({"display": text, "pastedContents": {}, "timestamp": index,
        "project": sandbox.root, "sessionId": format!("s{index}")})
    };
    sandbox.write(
        "~/.claude/history.jsonl",
        prompts
            .into_iter()
            .enumerate()
            .map(|prompt| format!("{}\n", row(prompt)))
            .collect::<String>(),
    );
}

fn candidates(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.ok(&format!("mine --format json {flags}")).json()["candidates"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn planted_repeats_rise_above_one_offs_and_chatter() {
    let planted = include_str!("../corpus/mine/repeats.txt").replace('\r', "");
    let repeats: Vec<Vec<_>> = planted
        .split("\n\n")
        .skip(1)
        .map(|block| block.lines().collect())
        .collect();
    let rows = include_str!("../corpus/card/typed-english.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let one_offs: Vec<_> = rows
        .filter(|row| row["label"] == "none")
        .take(200)
        .collect();
    for ten in repeats.chunks(10) {
        let sandbox = Sandbox::new();
        let others = one_offs
            .iter()
            .map(|row| row["text"].as_str().unwrap())
            .chain(CHATTER.into_iter().cycle().take(120));
        history(&sandbox, ten.concat().into_iter().chain(others));
        let found = candidates(&sandbox, "");
        let holds = |candidate: &Value, wordings: &[&str]| {
            candidate["examples"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|example| wordings.contains(&example.as_str().unwrap()))
                .count()
        };
        let missed: Vec<_> = ten
            .iter()
            .filter(|wordings| found.iter().all(|candidate| holds(candidate, wordings) < 3))
            .collect();
        assert!(missed.len() <= 2, "{missed:#?}\n{found:#?}");
        assert!(
            found
                .iter()
                .all(|candidate| holds(candidate, &CHATTER) == 0),
            "{found:#?}"
        );
    }
}

#[test]
fn only_what_a_person_typed_counts_and_once_each() {
    let sandbox = Sandbox::new();
    let text = "indent with tabs, not spaces";
    history(&sandbox, [text]);
    let row = |id: &str, more: Value| {
        let mut row = json!({"type": "user", "uuid": id, "sessionId": "s0", "cwd": sandbox.root,
            "origin": {"kind": "human"}, "promptSource": "typed", "message": {"content": text}});
        row.as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        format!("{row}\r\n")
    };
    let queued = json!({"type": "attachment", "attachment": {"type": "queued_command",
        "origin": {"kind": "human"}, "prompt": text}});
    let rows = [
        row("in-history-too", json!({})),
        row("immediate-repeat", json!({})),
        row("queued", queued),
        row("meta", json!({"isMeta": true})),
        row("subagent", json!({"isSidechain": true})),
        row(
            "script",
            json!({"promptSource": "sdk", "entrypoint": "sdk-cli"}),
        ),
        row(
            "elsewhere",
            json!({"cwd": format!("{}-two", sandbox.root.display())}),
        ),
        "{\"type\": \"user\", \"torn\n\n".to_owned(),
    ];
    let folder = sandbox
        .root
        .to_string_lossy()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.write(
        &format!("~/.claude/projects/{folder}/s0.jsonl"),
        format!("\u{feff}{}", rows.concat()),
    );
    sandbox.write(
        &format!("~/.claude/projects/{folder}/a-fork.jsonl"),
        row("in-history-too", json!({"sessionId": "fork"})),
    );
    let before = sandbox.snapshot();
    let report = sandbox.ok("mine --format json").json();
    assert_eq!(
        (&report["candidates"][0]["count"], &report["skipped_lines"]),
        (&json!(3), &json!(1))
    );
    sandbox
        .ok("mine --all")
        .says("typed 4 times")
        .says("Seen in 2 projects");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_paste_is_read_from_the_cache() {
    let list = "1. Dump the staging database\n2. Scrub the emails\n3. Load it locally";
    let sandbox = Sandbox::new().with("~/.claude/paste-cache/abc1.txt", list);
    let row = |paste| {
        json!({"display": "[Pasted text #1 +3 lines]",
        "pastedContents": {"1": paste}, "project": sandbox.root})
    };
    sandbox.write(
        "~/.claude/history.jsonl",
        format!(
            "{}\n{}\n",
            row(json!({"content": list})),
            row(json!({"contentHash": "abc1"}))
        ),
    );
    let found = candidates(&sandbox, "");
    assert_eq!(
        (found.len(), &found[0]["text"], &found[0]["count"]),
        (1, &json!(list), &json!(2))
    );
}

#[test]
fn what_the_setup_already_says_is_pointed_out() {
    let sandbox = Sandbox::new().with(
        "CLAUDE.md",
        "- Amounts are in cents.\n- Use pnpm, never npm.\n",
    );
    history(
        &sandbox,
        [
            "use pnpm, not npm",
            "pnpm here, never npm",
            "indent with tabs",
            "indent with tabs",
        ],
    );
    let files: Vec<_> = candidates(&sandbox, "")
        .iter()
        .map(|candidate| {
            (
                candidate["text"].as_str().unwrap().contains("pnpm"),
                candidate["existing"]["file"].clone(),
            )
        })
        .collect();
    assert!(
        files.contains(&(true, json!("CLAUDE.md"))) && files.contains(&(false, Value::Null)),
        "{files:?}"
    );
    sandbox
        .ok("mine")
        .says("CLAUDE.md exists, but you still retype it");
}

#[test]
fn a_pick_is_written_with_its_wordings_as_tests_and_without_its_secret() {
    let sandbox = Sandbox::new();
    let secret = "Zq81hTn5Vw2Lx9Kc4Rb7Md03";
    let steps = "load sales.csv with pandas, plot revenue by week, then save the chart as a PNG";
    let first = format!("Weekly chart steps using {secret}: {steps}");
    let second = format!("steps for the weekly chart: {steps}, password: hunter22");
    history(&sandbox, [&*first, &second]);
    sandbox.ok("mine").never_says(secret).never_says("hunter22");
    let written = sandbox
        .ok("mine --pick 1 --yes --format json")
        .never_says(secret)
        .never_says("hunter22")
        .json();
    assert_eq!(
        written["tests"]["cases"].as_array().unwrap().len(),
        2,
        "{written:#}"
    );
    sandbox
        .run("mine --pick 2 --yes")
        .exits(2)
        .says("no candidate 2");
}

#[test]
fn prompts_from_an_editor_or_the_desktop_app_count() {
    let sandbox = Sandbox::new();
    let text = "indent with tabs, not spaces";
    let opened = "<ide_opened_file>The user opened a.rs</ide_opened_file>";
    let blocks = json!([{"type": "text", "text": opened}, {"type": "text", "text": text}]);
    let result = json!([{"type": "tool_result", "content": text}]);
    let row = |entrypoint: &str, origin: Value, content: &Value| {
        let row = json!({
            "type": "user", "cwd": sandbox.root, "promptSource": "sdk", "entrypoint": entrypoint,
            "origin": origin, "message": {"content": content},
        });
        format!("{row}\n")
    };
    let rows = [
        row("claude-vscode", json!({"kind": "human"}), &blocks),
        row("claude-vscode", Value::Null, &blocks),
        row("claude-desktop", Value::Null, &json!(text)),
        row("claude-desktop", Value::Null, &result),
        row("claude-desktop", json!({"kind": "task"}), &json!(text)),
        row("sdk-cli", Value::Null, &json!(text)),
    ];
    let root = sandbox.root.to_string_lossy();
    let folder = root.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let transcript = format!("~/.claude/projects/{folder}/s.jsonl");
    sandbox.write(&transcript, rows.concat());
    let found = candidates(&sandbox, "");
    assert_eq!(found[0]["count"], 3);
    assert_eq!(found[0]["examples"], json!([text]));
}

#[test]
fn a_task_that_recurs_is_a_skill_and_a_correction_is_not() {
    for (text, kinds) in [
        ("address the review comments on my PR", &["skill"][..]),
        ("summarize what changed since yesterday", &["skill"]),
        ("triage issue 9733", &["skill"]),
        ("put tests next to the source", &["memory", "rule"]),
        ("run the tests before you commit", &["hook"]),
    ] {
        let sandbox = Sandbox::new();
        history(&sandbox, [text; 4]);
        let kind = &candidates(&sandbox, "")[0]["kind"];
        assert!(kinds.iter().any(|it| kind == it), "{text}: {kind}");
    }
}

#[test]
fn what_varies_becomes_the_argument_and_the_wordings_become_tests() {
    let sandbox = Sandbox::new();
    let wordings = [
        "triage issue 9733",
        "triage issue 9801",
        "can you triage issue #41",
    ];
    history(&sandbox, wordings);
    assert_eq!(candidates(&sandbox, "")[0]["argument"]["name"], "issue");
    sandbox.ok("mine --pick 1 --yes");
    let skill = sandbox.read(".claude/skills/triage-issue/SKILL.md");
    assert!(
        skill.contains("$ARGUMENTS") && !skill.contains("9733"),
        "{skill}"
    );
    let tests = sandbox.read(".claude/skills/triage-issue/evals/trigger-evals.json");
    assert!(wordings.iter().all(|it| tests.contains(it)), "{tests}");
}

#[test]
fn only_what_does_the_job_covers_a_repeat() {
    let skill = ".claude/skills/helper/SKILL.md";
    let task = "address the review comments on my PR";
    for (file, content, text, is_covered) in [
        (
            "CLAUDE.md",
            "Use npm, never pnpm.",
            "use pnpm, not npm",
            false,
        ),
        (
            "CLAUDE.md",
            "Always push to main.",
            "never push to main",
            false,
        ),
        (
            "CLAUDE.md",
            "We address PR review comments daily.",
            task,
            false,
        ),
        (skill, "Reviews a PR and leaves comments.", task, false),
        (
            skill,
            "Moves a project from npm to pnpm.",
            "use pnpm, not npm",
            false,
        ),
        (skill, "Addresses the review comments on a PR.", task, true),
        (skill, "Triages a GitHub issue.", "triage issue 9733", true),
    ] {
        let content = if file == skill {
            format!("---\ndescription: {content}\n---\nGo.\n")
        } else {
            content.to_owned()
        };
        let sandbox = Sandbox::new().with(file, &content);
        history(&sandbox, [text; 3]);
        let existing = &candidates(&sandbox, "")[0]["existing"];
        assert_eq!(!existing.is_null(), is_covered, "{text} by {content}");
    }
}

#[test]
fn a_task_and_a_ban_that_share_a_word_stay_apart() {
    let sandbox = Sandbox::new();
    let typed = ["commit and push", "never push to main"];
    history(&sandbox, typed.repeat(3));
    let found = candidates(&sandbox, "");
    let ban = found.iter().find(|it| it["text"] == typed[1]).unwrap();
    assert_eq!(ban["count"], 3);
}

#[test]
fn a_repeat_that_init_writes_is_tested_on_its_wordings() {
    let sandbox = Sandbox::new();
    history(
        &sandbox,
        ["triage issue 9733", "triage issue 12", "triage issue 407"],
    );
    let report = sandbox.ok("init --dry-run --format json").json();
    let name = report["proposals"][0]["name"].as_str().unwrap();
    sandbox.ok(&format!("init --yes --accept {name}"));
    let tests = sandbox.read(&format!(".claude/skills/{name}/evals/trigger-evals.json"));
    assert!(tests.contains("triage issue 407"), "{tests}");
}
