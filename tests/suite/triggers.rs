//! `claudegen test` on skills and subagents, offline.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

pub const SKILL: &str = ".claude/skills/plots/SKILL.md";
pub const TESTS: &str = ".claude/skills/plots/evals/trigger-evals.json";
const DRAWS: &str = "Draws charts and graphs from CSV data.";
const USE_WHEN: &str = "Use when asked to plot or visualize numbers.";
const WEAKER: &str = "Makes a graph out of numbers.";

pub fn described(description: &str) -> String {
    format!("---\ndescription: {description}\n---\nDraw it.\n")
}

pub fn cases(yes: &[&str], no: &[&str]) -> String {
    let side = |queries: &[&str], label: bool| {
        queries
            .iter()
            .map(|query| json!({"query": query, "should_trigger": label}))
            .collect::<Vec<_>>()
    };
    Value::from([side(yes, true), side(no, false)].concat()).to_string()
}

pub fn plots() -> Sandbox {
    let yes = [
        "draw a chart of sales.csv",
        "visualize these numbers as a graph",
        "graph the CSV data for March",
    ];
    Sandbox::new()
        .with(SKILL, described(&format!("{DRAWS} {USE_WHEN}")))
        .with(TESTS, cases(&yes, &["fix the login bug"]))
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let mut git = sandbox.program("git");
    Run::of(
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"])
            .args(arguments.split(' ')),
        "",
    )
    .exits(0);
}

fn committed(sandbox: Sandbox) -> Sandbox {
    ["init -q", "add -A", "commit -qm first"]
        .iter()
        .for_each(|arguments| git(&sandbox, arguments));
    sandbox
}

#[test]
fn a_good_description_passes_and_a_vague_one_fails() {
    let sandbox = plots();
    let before = sandbox.snapshot();
    let suite = &sandbox.ok("test --format json").json()["suites"][0];
    let verdicts: Vec<_> = suite["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["verdict"])
        .collect();
    assert_eq!(verdicts, ["match", "match", "match", "no-match"]);
    assert_eq!(sandbox.snapshot(), before);
    sandbox.write(SKILL, described("Helps with various tasks."));
    sandbox
        .run("test")
        .exits(1)
        .says("only 0 of its 3")
        .says("missing: draw, chart")
        .says("Claude sees: plots: Helps");
}

#[test]
fn what_the_model_cannot_see_fails_with_the_reason() {
    let with_field = |field: &str| (SKILL, described(&format!("{DRAWS} {USE_WHEN}\n{field}")));
    for ((file, text), reason) in [
        (
            with_field("disable-model-invocation: true"),
            "only you can start it",
        ),
        (
            with_field("paths: '*.ts'"),
            "hidden until Claude reads or writes *.ts",
        ),
        (with_field("stray prose"), "not valid YAML"),
        (
            (
                SKILL,
                described(&format!("{}{DRAWS} {USE_WHEN}", "Filler. ".repeat(200))),
            ),
            "are cut off",
        ),
        (
            ("~/.claude/skills/plots/SKILL.md", described(DRAWS)),
            "has the same name and wins",
        ),
        (
            (
                ".claude/settings.json",
                r#"{"skillListingBudgetFraction": 0.001}"#.into(),
            ),
            "over its budget",
        ),
        (
            (
                ".claude/settings.local.json",
                r#"{"skillOverrides": {"plots": "off"}}"#.into(),
            ),
            "`skillOverrides`",
        ),
        (
            (".claude/evals/agents/gone.json", cases(&["audit it"], &[])),
            "finds no subagent",
        ),
        (
            (
                ".claude/skills/group/deep/evals/eval_queries.json",
                cases(&["a"], &[]),
            ),
            "finds no skill",
        ),
        (
            (TESTS, "[{\"query\": \"a\"},]".into()),
            "trigger-evals.json",
        ),
        ((TESTS, "[]".into()), "no cases"),
    ] {
        plots().with(file, text).run("test").exits(1).says(reason);
    }
}

#[test]
fn one_miss_is_a_warning_unless_strict() {
    let sandbox = plots();
    sandbox
        .ok("test plots --add 'make it pretty <&>'")
        .says("misses 1 should-trigger prompt");
    sandbox
        .ok("test --format junit")
        .says("failures=\"0\"")
        .says("pretty &lt;&amp;&gt;");
    sandbox
        .run("test --strict --format junit")
        .exits(1)
        .says("failures=\"2\"");
}

#[test]
fn a_quoted_prompt_proves_nothing() {
    let sandbox = plots().with(TESTS, cases(&["Visualize numbers!"], &[]));
    sandbox
        .ok("test")
        .says("quoted in the description")
        .says("this proves nothing");
}

#[test]
fn a_suite_with_no_fair_prompt_is_unproven_and_fails_under_strict() {
    for wanted in [&["Visualize numbers!"][..], &[]] {
        let sandbox = plots().with(TESTS, cases(wanted, &["fix the login bug"]));
        sandbox
            .ok("test")
            .says("unproven skill plots")
            .says("0 suites passed, 1 unproven, 0 failed.");
        let report = sandbox.ok("test --format json").json();
        assert_eq!(report["suites"][0]["unproven"], true);
        sandbox
            .ok("test --format junit")
            .says("<skipped message=\"unproven: ");
        for format in ["text", "json", "junit"] {
            sandbox
                .run(&format!("test --strict --format {format}"))
                .exits(1)
                .says("unproven: ");
        }
    }
    let report = plots().ok("test --format json").json();
    assert_eq!(report["suites"][0]["unproven"], false);
}

#[test]
fn a_pass_that_shows_little_says_so() {
    plots()
        .with(TESTS, cases(&[], &["fix the login bug"]))
        .ok("test")
        .says("no should-trigger prompt");
    let twin = described(
        "Draw a chart of the sales CSV, visualize numbers as a graph, graph CSV data for March.",
    );
    plots()
        .with(".claude/skills/graph-chart/SKILL.md", twin)
        .run("test")
        .says("warning: graph-chart is closer to");
}

#[test]
fn no_tests_is_no_pass() {
    let sandbox = Sandbox::new().with(SKILL, described(DRAWS));
    assert_eq!(
        sandbox
            .run("test --format json")
            .exits(1)
            .says("found no tests")
            .json()["passed"],
        false
    );
    sandbox
        .run("test plots")
        .exits(1)
        .says("found no tests for plots");
    sandbox
        .run("test plost")
        .exits(2)
        .says("did you mean plots?");
}

#[test]
fn finds_a_plugins_skills_and_subagents_under_any_usual_file_name() {
    let sandbox = Sandbox::new()
        .with(".claude-plugin/plugin.json", r#"{"name": "kit"}"#)
        .with("skills/plots/SKILL.md", described(DRAWS))
        .with(
            "skills/plots/evals/trigger_eval.json",
            cases(&["draw a chart of sales.csv"], &[]),
        )
        .with(
            "agents/file.md",
            "---\nname: auditor\ndescription: Audits dependencies for known vulnerabilities\n---\n",
        );
    sandbox.ok("test kit:auditor --add 'any vulnerable dependencies?' --add-not 'draw a graph'");
    assert!(sandbox.has("evals/agents/auditor.json"));
    sandbox.ok("test").says("2 suites passed");
    assert_eq!(
        sandbox
            .ok("test --try 'audit our dependencies' --format json")
            .json()["candidates"][0]["name"],
        "kit:auditor"
    );
}

#[test]
fn adding_keeps_the_file_and_refuses_a_contradiction() {
    let old =
        "{\r\n\t\"evals\": [\r\n\t\t{\"query\": \"graph it\", \"should_trigger\": true, \"id\": 1}";
    let sandbox = plots().with(TESTS, format!("{old}\r\n\t]\r\n}}\r\n"));
    sandbox.ok("test plots --add 'graph it' --add-not 修好登入");
    assert!(sandbox.read(TESTS).starts_with(old));
    assert_eq!(
        sandbox.read_json(TESTS)["evals"][1],
        json!({"query": "修好登入", "should_trigger": false})
    );
    sandbox
        .run("test plots --add 修好登入")
        .exits(1)
        .says("opposite label");
}

#[test]
fn since_flags_a_worse_description_and_a_thief_but_not_a_reordering() {
    let sandbox = committed(plots());
    sandbox.write(SKILL, described(&format!("{USE_WHEN} {DRAWS}")));
    sandbox.ok("test --since HEAD");
    sandbox.write(SKILL, described(WEAKER));
    sandbox.ok("test");
    sandbox
        .run("test --since HEAD")
        .exits(1)
        .says("worse than at HEAD");
    git(&sandbox, "checkout -q .");
    sandbox.write(
        ".claude/skills/chart/SKILL.md",
        described("Draws a chart of sales from a CSV."),
    );
    sandbox
        .run("test --since HEAD")
        .exits(1)
        .says("chart takes 1 prompt");
    sandbox
        .run("test --since nowhere")
        .exits(2)
        .says("no commit `nowhere`");
}

#[test]
fn since_flags_a_description_that_only_repeats_the_name() {
    let yes = [
        "plots of the signups as charts",
        "I need plots for these numbers",
        "plots from March's data",
    ];
    let sandbox = committed(plots().with(TESTS, cases(&yes, &[])));
    sandbox.write(SKILL, described("Helps with plots stuff."));
    sandbox
        .run("test --since HEAD")
        .exits(1)
        .says("its name aside");
}

#[test]
fn one_trigger_in_a_second_language_fails_no_other_wording_in_it() {
    let sandbox = plots().with(
        TESTS,
        cases(
            &["視覺化銷售數據", "做一個長條圖給我", "把它變成圓餅圖"],
            &[],
        ),
    );
    sandbox
        .run("test")
        .exits(1)
        .says("no words in this language");
    sandbox.write(
        SKILL,
        described(&format!("{DRAWS} {USE_WHEN} Or like \"幫我畫一張圖表\".")),
    );
    sandbox.ok("test --strict").says("3 prompts in a language");
}

#[test]
fn a_score_does_not_depend_on_which_suites_ran_before() {
    let sandbox = plots().with(".claude/skills/atlas/SKILL.md", described("Draws maps."));
    sandbox.ok("test atlas --add 'March numbers and sales, visualized on a map'");
    let [all, alone] =
        ["", " plots"].map(|name| sandbox.run(&format!("test --format json{name}")).json());
    assert_eq!(all["suites"][1], alone["suites"][0]);
}

#[cfg(unix)]
#[test]
fn since_follows_a_skill_that_is_a_symlink() {
    let sandbox = plots();
    std::fs::rename(sandbox.path(".claude/skills/plots"), sandbox.path("shared")).unwrap();
    std::os::unix::fs::symlink("../../shared", sandbox.path(".claude/skills/plots")).unwrap();
    committed(sandbox)
        .with(SKILL, described(WEAKER))
        .run("test --since HEAD")
        .exits(1)
        .says("worse than at HEAD");
}
