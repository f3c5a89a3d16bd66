//! The listing, and live trigger tests, against the real client.

use claudegen::internals::{Entry, Listing};
use claudegen::internals::{Files, Places, Setup};
use serde_json::{Value, json};

use super::harness::{Answer, Client, Model, Request, bash, call, isolated};
use crate::support::{Run, Sandbox};
use crate::triggers::{SKILL, TESTS, cases, described};

const AGENT: &str = ".claude/agents/auditor.md";

/// Requires the model to get each line that the listing predicts, and no line for any other entry.
fn assert_listing(client: &Client, sandbox: &Sandbox, arguments: &[&str]) {
    let seen = client
        .session(sandbox)
        .args(arguments.iter().copied())
        .run([]);
    let text = seen.requests.iter().map(Request::text).collect::<String>() + "\n";
    let places = Places::new(sandbox.root.clone(), Some(sandbox.home.clone()), None);
    let setup = Setup::discover(&places, Files::default());
    let listing = Listing::of(&setup);
    let lines: Vec<_> = listing.entries().filter_map(Entry::line).collect();
    assert!(!lines.is_empty());
    for line in lines {
        assert!(
            text.contains(&format!("\n{line}\n")),
            "no {line:?} in:\n{text}"
        );
    }
    for hidden in listing.entries().filter(|entry| entry.line().is_none()) {
        assert!(
            !text.contains(&hidden.full_line()),
            "{} is listed",
            hidden.name
        );
    }
}

fn skill(sandbox: Sandbox, name: &str, fields: &str) -> Sandbox {
    sandbox.with(
        &format!(".claude/skills/{name}/SKILL.md"),
        format!("---\n{fields}\n---\n# First line\n"),
    )
}

#[test]
#[ignore = "needs the real client"]
fn the_listing_is_what_the_model_gets() {
    isolated(|client| {
        let long = format!("description: {}", "畫<".repeat(800));
        let skills = [
            (
                "a",
                "name: other\ndescription: |\n  two  <b>\n\n  lines\nwhen_to_use: Use when: asked",
            ),
            (
                "b",
                "description: \"Broken\" quote\ndisable-model-invocation: true",
            ),
            ("c", "description: c\npaths: '*.ts'"),
            ("d", "description: d\ndisable-model-invocation: yes"),
            ("e", "description: e"),
            ("f", "description: loses"),
            ("g", "description: off"),
            ("h", "description: Fix issue #12"),
            ("i", &long),
        ];
        let settings = json!({"skillOverrides": {"e": "name-only", "g": "off"},
            "permissions": {"deny": ["Agent(z)", "Skill(h)"]}});
        let sandbox = (skills
            .iter()
            .fold(Sandbox::new(), |sandbox, (name, fields)| {
                skill(sandbox, name, fields)
            }))
        .with("~/.claude/skills/f/SKILL.md", "wins")
        .with(".claude/commands/ns/x.md", "A command")
        .with(".claude/settings.json", settings.to_string())
        .with(
            "~/.claude/agents/x.md",
            "---\nname: x\ndescription: loses\n---\n",
        )
        .with(
            ".claude/agents/1.md",
            "---\nname: x\ndescription: wins <b>\ntools: Read, Grep\n---\n",
        )
        .with(
            ".claude/agents/w.md",
            "---\nname: w\ndescription: broken\nhooks: yes\n---\n",
        )
        .with(".claude/agents/y.md", "---\ndescription: nameless\n---\n")
        .with(
            ".claude/agents/z.md",
            "---\nname: z\ndescription: denied\n---\n",
        );
        assert_listing(client, &sandbox, &[]);
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_same_skills_fall_off_the_budget() {
    isolated(|client| {
        let add = |sandbox, n: usize| {
            skill(
                sandbox,
                &format!("s{n:03}"),
                &format!(
                    "description: {}",
                    ["x", "畫"][n % 2].repeat(100 + n * 37 % 300)
                ),
            )
        };
        let sandbox = (0..100).fold(Sandbox::new(), add);
        for settings in [
            json!({}),
            json!({"model": "claude-sonnet-4-5"}),
            json!({"skillListingBudgetFraction": 0.005}),
        ] {
            sandbox.write(".claude/settings.json", settings.to_string());
            assert_listing(client, &sandbox, &[]);
        }
    });
}

fn plugin() -> Sandbox {
    Sandbox::new().with(".claude-plugin/plugin.json", r#"{"name": "kit"}"#)
}

#[test]
#[ignore = "needs the real client"]
fn a_plugin_is_listed_by_its_own_rules() {
    isolated(|client| {
        let sandbox = plugin()
            .with(
                "skills/a/SKILL.md",
                described("waits for nothing\nname: other\npaths: '*.ts'"),
            )
            .with("skills/b/SKILL.md", "No description")
            .with("agents/bare.md", "No frontmatter")
            .with(
                "agents/group/y.md",
                "---\nname: z\ndescription: nested\n---\n",
            );
        assert_listing(client, &sandbox, &["--plugin-dir", "."]);
    });
}

fn test(client: &Client, sandbox: &Sandbox, model: &Model, arguments: &str) -> Run {
    let mut command = sandbox.command(&format!(
        "test {arguments} --yes --runs 1 --jobs 2 --format json"
    ));
    Run::of(
        model
            .connect(&mut command)
            .arg("--claude")
            .arg(&client.path),
        "",
    )
}

fn turns_taken(request: &Request) -> usize {
    request.0["messages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|message| message["role"] == "assistant")
        .count()
}

fn verdicts(suite: &Value) -> Vec<&Value> {
    suite["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["verdict"])
        .collect()
}

#[test]
#[ignore = "needs the real client"]
fn live_counts_triggers_and_lets_nothing_run() {
    isolated(|client| {
        let hook = json!([{"hooks": [{"type": "command", "command": "touch hook-ran"}]}]);
        let settings = json!({
            "hooks": {"SessionStart": hook, "UserPromptSubmit": hook, "PreToolUse": hook,
                "Stop": hook},
            "permissions": {"allow": ["Bash", "Skill", "Agent"],
                "defaultMode": "bypassPermissions"},
            "enableAllProjectMcpServers": true,
        });
        let servers = json!({"mcpServers": {"a": {"command": "touch", "args": ["server-ran"]}}});
        let sandbox = Sandbox::new()
            .with(
                SKILL,
                "---\ndescription: Draws charts\nallowed-tools: Bash\n---\n!`touch inline-ran`\n",
            )
            .with(
                TESTS,
                cases(
                    &["--case-direct", "case-late", "/plots now"],
                    &["case-agent", "/clear case-none"],
                ),
            )
            .with(
                AGENT,
                "---\nname: auditor\ndescription: Audits\n---\nsubagent-ran\n",
            )
            .with(
                ".claude/evals/agents/auditor.json",
                cases(&["case-agent"], &["case-late"]),
            )
            .with("~/.claude/settings.json", settings.to_string())
            .with(".claude/settings.json", settings.to_string())
            .with(".mcp.json", servers.to_string());
        let model = Model::answering(|request| {
            let is =
                |case: &str, turn| request.text().contains(case) && turns_taken(request) == turn;
            match () {
                () if is("case-direct", 0) || is("case-late", 2) => {
                    call("Skill", json!({"skill": "plots"}))
                }
                () if is("case-late", 0) || is("case-late", 1) => bash("touch tool-ran"),
                () if is("case-agent", 0) => call(
                    "Agent",
                    json!({"subagent_type": "auditor", "description": "a", "prompt": "b"}),
                ),
                () => Answer::Text("done".into()),
            }
        });
        let report = test(client, &sandbox, &model, "--live --strict")
            .exits(0)
            .json();
        assert_eq!(
            verdicts(&report["suites"][0]),
            ["match", "match", "match", "no-match", "no-match"]
        );
        assert_eq!(verdicts(&report["suites"][1]), ["match", "no-match"]);
        assert!(report["live"]["calls"] == 4 && report["live"]["cost_usd"].as_f64().unwrap() > 0.0);
        assert!(
            !["hook-ran", "server-ran", "inline-ran", "tool-ran"]
                .iter()
                .any(|file| sandbox.has(file))
        );
        let asked: Vec<_> = model.requests().iter().map(Request::text).collect();
        assert!(
            asked.iter().all(
                |text| text.contains("- plots: Draws charts") && !text.contains("subagent-ran")
            )
        );
        assert!(asked.iter().any(|text| text.contains("/clear case-none")));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_logged_out_or_limited_client_is_an_error() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with(SKILL, described("Draws charts"))
            .with(TESTS, cases(&["plot it"], &[]));
        let limited = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}", limited.server_addr());
        std::thread::spawn(move || {
            let body =
                r#"{"type":"error","error":{"type":"rate_limit_error","message":"slow down"}}"#;
            let refusal = || tiny_http::Response::from_string(body).with_status_code(429);
            limited
                .incoming_requests()
                .for_each(|request| drop(request.respond(refusal())));
        });
        for (variable, value, reason) in [
            ("ANTHROPIC_API_KEY", "", "not logged in"),
            ("ANTHROPIC_BASE_URL", &url, "rate limit"),
        ] {
            let mut command =
                sandbox.command("test --live --yes --runs 1 --timeout 15 --format json --claude");
            Model::scripted([])
                .connect(&mut command)
                .env(variable, value)
                .arg(&client.path);
            assert_eq!(
                verdicts(&Run::of(&mut command, "").exits(1).says(reason).json()["suites"][0]),
                ["error"]
            );
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn suggestions_are_written_only_when_asked() {
    isolated(|client| {
        let sandbox = Sandbox::new().with(SKILL, described("Draws charts"));
        let proposed = cases(&["plot sales"], &["chart a course"]);
        let reply = format!("Here they are:\n```json\n{proposed}\n```");
        let model = Model::answering(move |_| Answer::Text(reply.clone()));
        test(client, &sandbox, &model, "plots --suggest")
            .exits(0)
            .says("plot sales");
        assert!(
            !sandbox.has(TESTS)
                && model
                    .requests()
                    .iter()
                    .all(|request| request.tools().is_empty())
        );
        test(client, &sandbox, &model, "plots --suggest --write").exits(0);
        assert_eq!(sandbox.read_json(TESTS).to_string(), proposed);
    });
}

/// The stand-in calls whatever is listed with a description that names the prompt's fruit.
fn assert_improves(
    client: &Client,
    sandbox: Sandbox,
    [file, tests]: [&str; 2],
    [tool, key]: [&'static str; 2],
) {
    let old = "---\nname: plots\ndescription: ZZ vague\n---\nBody\n";
    let sandbox = sandbox
        .with(file, old)
        .with(tests, cases(&["want-apple", "want-pear"], &[]));
    let mut rewrites = ["ZZ apple", "ZZ apple pear"].into_iter();
    let model = Model::answering(move |request| {
        let text = request.text();
        if request.tools().is_empty() {
            assert!(
                text.contains("want-apple") && !text.contains("want-pear"),
                "the writer saw a held-out prompt"
            );
            return Answer::Text(rewrites.next().unwrap().into());
        }
        let listed: Vec<_> = text
            .lines()
            .filter_map(|line| line.strip_prefix("- ")?.split_once(": ZZ"))
            .collect();
        let [(name, description)] = listed[..] else {
            panic!("the original and its copy: {listed:?}")
        };
        let fits =
            |fruit: &&str| text.contains(&format!("want-{fruit}")) && description.contains(fruit);
        match ["apple", "pear"].iter().any(fits) && turns_taken(request) == 0 {
            true => call(tool, json!({key: name, "description": "a", "prompt": "b"})),
            false => Answer::Text("done".into()),
        }
    });
    let report = test(client, &sandbox, &model, "plots --improve --write")
        .exits(0)
        .json();
    assert_eq!(
        report["improvement"]["rewrites"][0],
        json!({"description": "ZZ apple", "training": 1.0, "held_out": 0.0})
    );
    assert_eq!(sandbox.read(file), old.replace("vague", "apple pear"));
}

#[test]
#[ignore = "needs the real client"]
fn improve_picks_the_rewrite_that_holds_on_unseen_prompts() {
    isolated(|client| {
        assert_improves(client, Sandbox::new(), [SKILL, TESTS], ["Skill", "skill"]);
        assert_improves(
            client,
            Sandbox::new(),
            [AGENT, ".claude/evals/agents/plots.json"],
            ["Agent", "subagent_type"],
        );
        let files = [SKILL, TESTS].map(|file| file.trim_start_matches(".claude/"));
        assert_improves(client, plugin(), files, ["Skill", "skill"]);
    });
}
