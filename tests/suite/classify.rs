//! `claudegen classify`.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn the_answer_says_what_why_what_it_costs_and_how_to_create_it() {
    Sandbox::new()
        .ok("classify 'never edit data/*.json'")
        .says("hook: ")
        .says("\"never\" (a ban)")
        .says("came second")
        .says("never edit `data/*.json`")
        .says("Enforced  yes")
        .says("claudegen new hook --from 'never edit data/*.json'");
}

#[test]
fn the_printed_command_works_as_printed() {
    for (text, file) in [
        (
            "don't edit data/*.json, it's \"$generated\"",
            ".claude/settings.json",
        ),
        ("- Use 2-space indentation.", "CLAUDE.md"),
        (
            "In src/api/**, validate every input with Zod.",
            ".claude/rules",
        ),
    ] {
        let sandbox = Sandbox::new();
        let answer = sandbox
            .run_with_input("classify --format json", text)
            .exits(0)
            .json();
        let arguments = answer["command"]
            .as_str()
            .unwrap()
            .strip_prefix("claudegen ")
            .unwrap();
        sandbox.ok(&format!("{arguments} --yes"));
        assert!(sandbox.has(file), "{text}");
    }
}

#[test]
fn json_holds_paths_and_commands_only_as_typed() {
    let answer = Sandbox::new()
        .ok("classify --format json '不要改data/*.json，也不准强推'")
        .json();
    assert_eq!(answer["kind"], "hook");
    assert_eq!(answer["candidates"][0]["kind"], "hook");
    assert_eq!(
        (&answer["paths"], &answer["commands"]),
        (&json!(["data/*.json"]), &json!([]))
    );
    assert_eq!(
        answer["policies"][1]["targets"],
        json!(["git push --force"])
    );
}

#[test]
fn an_unsure_answer_shows_two_and_the_question_between_them() {
    Sandbox::new()
        .ok("classify 'никогда не меняй data/*.json'")
        .says("unsure: ")
        .says("language")
        .says("  Yes")
        .says("  No");
}

#[test]
fn several_instructions_are_answered_one_by_one() {
    let run = Sandbox::new().run_with_input(
        "classify -",
        "\u{feff}- never read .env\r\n- answer in French\r\n",
    );
    run.exits(0)
        .says("2 instructions")
        .says("new hook --from 'never read .env'")
        .says("new output-style");
}

#[test]
fn one_run_and_many_agents_get_their_own_advice() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("classify 'answer in French just for this session'")
        .says("--append-system-prompt");
    sandbox
        .ok("classify 'audit hundreds of files with one agent per package'")
        .says("claudegen new workflow");
}

#[test]
fn a_batch_keeps_its_results_in_step_with_its_lines() {
    let input =
        b"\xef\xbb\xbf{\"text\": \"never read .env\"}\r\n\n{\"txt\": 1}\n\xff\n{\"text\": \"be \
         terse\", \"id\": 4}";
    let run = Sandbox::new()
        .run_with_input("classify --batch --format json", input)
        .exits(1);
    let results: Vec<Value> = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let summary: Vec<_> = results
        .iter()
        .map(|result| result.get("kind").unwrap_or(&result["line"]).clone())
        .collect();
    assert_eq!(
        summary,
        [json!("hook"), json!(3), json!(4), json!("output-style")]
    );
}

#[test]
fn no_text_is_misuse_and_escapes_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.run("classify").exits(2).says("no text");
    sandbox
        .run_with_input("classify", b"never \xff")
        .exits(1)
        .says("UTF-8");
    sandbox
        .run_with_input("classify", "never run `rm \x1b[2J -rf`")
        .exits(0)
        .never_says("\x1b");
}

#[test]
fn every_command_knows_the_same_bans() {
    let wordings = [
        (
            "Never edit `data/*.json`.",
            "Never use it for maps.",
            "maps",
        ),
        ("Nunca edites `data/*.json`.", "Nunca para mapas.", "mapas"),
        ("切勿修改 `data/*.json`。", "切勿用于地图。", "地圖"),
        ("請勿編輯 `data/*.json`。", "請勿用於地圖。", "地图"),
        ("Jangan ubah `data/*.json`.", "Jangan untuk peta.", "peta"),
    ];
    for (ban, exclusion, excluded) in wordings {
        let skill = format!("---\ndescription: Draws charts. {exclusion}\n---\nDraw it.\n");
        let sandbox = Sandbox::new()
            .with("CLAUDE.md", format!("# Shop\n\n- {ban}\n"))
            .with("data/prices.json", "{}")
            .with(".claude/skills/charts/SKILL.md", skill);
        let findings = sandbox.run("check --format json");
        findings.says("belongs-elsewhere");
        sandbox.ok("split --dry-run").says("no-edit-data-json");
        let tried = sandbox.run(&format!("test --try 'draw charts, {excluded}'"));
        tried.says(&format!("ruled out: {excluded}"));
        sandbox.ok(&format!("new hook data --from '{ban}' --yes"));
        assert!(
            sandbox
                .read(".claude/settings.json")
                .contains("Edit(/data/*.json)"),
            "{ban}"
        );
    }

    let bans = [
        "never edit the tests",
        "nunca modificar pruebas",
        "切勿修改測試",
    ];
    let rows = bans.map(|text| format!("{}\n", serde_json::json!({"display": text})));
    let sandbox = Sandbox::new().with("~/.claude/history.jsonl", rows.concat());
    let found = sandbox.ok("mine --all --format json").json();
    assert_eq!(found["candidates"][0]["count"], bans.len());
}
