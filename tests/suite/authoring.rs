//! Files written from what a text says, and not from its wording.

use crate::support::Sandbox;

const CRON: &str = "every time we add a cron job I have to tell it, write the task in jobs/, \
                    register it in schedule.yml, test with bin/run-job --dry-run. no jobs at \
                    midnight btw";

fn body(file: &str) -> &str {
    file.split_once("\n---\n\n").unwrap().1
}

#[test]
fn a_chatty_text_becomes_steps_and_the_complaint_is_only_told() {
    let sandbox = Sandbox::new();
    sandbox
        .ok(&format!("new skill job --from '{CRON}' --yes"))
        .says("Left out");
    assert_eq!(
        body(&sandbox.read(".claude/skills/job/SKILL.md")),
        "To add a cron job:\n\n1. Write the task in `jobs/`.\n2. Register it in `schedule.yml`.\n\
         3. Test with `bin/run-job --dry-run`.\n\nNo jobs at midnight.\n"
    );
}

#[test]
fn a_text_with_a_description_stays_as_written() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "new skill job --description 'Adds jobs' --from '{CRON}' --yes"
    ));
    let skill = sandbox.read(".claude/skills/job/SKILL.md");
    assert_eq!(body(&skill), format!("# Job\n\n{CRON}\n"));
}

#[test]
fn a_blueprint_that_shows_text_gets_it_as_typed() {
    let folder = ".claude/blueprints/skill/own";
    let sandbox = Sandbox::new()
        .with(&format!("{folder}/blueprint.yaml"), "summary: Ours\n")
        .with(&format!("{folder}/body.tera"), "Ours: {{ text }}\n");
    sandbox.ok(&format!(
        "new skill job --blueprint own --from '{CRON}' --yes"
    ));
    let skill = sandbox.read(".claude/skills/job/SKILL.md");
    assert_eq!(body(&skill), format!("Ours: {CRON}\n"));
}

#[test]
fn classify_shows_the_brief() {
    let text = "To add a cron job: 1. write the task in jobs/ 2. register it 3. run make cron";
    let answer = Sandbox::new()
        .ok(&format!("classify '{text}' --format json"))
        .json();
    assert_eq!(answer["brief"]["kind"], "skill");
    assert_eq!(answer["brief"]["steps"][0], "Write the task in `jobs/`.");
}

#[test]
fn a_value_is_handed_to_its_placeholder() {
    let sandbox = Sandbox::new();
    sandbox.ok("new skill a --from 'triage issue 4410: gh issue view 4410, suggest labels' --yes");
    let skill = sandbox.read(".claude/skills/a/SKILL.md");
    for part in [
        "argument-hint: \"<issue>\"",
        "`gh issue view <issue>`",
        "$ARGUMENTS",
    ] {
        assert!(skill.contains(part) && !skill.contains("4410"), "{skill}");
    }
}

#[test]
fn a_start_phrase_can_start_a_skill_that_sends() {
    let sandbox = Sandbox::new();
    let steps = "run npm test, then npm publish";
    sandbox.ok(&format!("new skill a --from '{steps}' --yes"));
    sandbox.ok(&format!(
        "new skill b --from 'when I say \"ship it\" {steps}' --yes"
    ));
    let is_user_only = |file| {
        sandbox
            .read(file)
            .contains("disable-model-invocation: true")
    };
    assert!(is_user_only(".claude/skills/a/SKILL.md"));
    assert!(!is_user_only(".claude/skills/b/SKILL.md"));
}

#[test]
fn a_security_review_of_a_diff_has_the_shell_and_the_sessions_model() {
    let sandbox = Sandbox::new();
    sandbox.ok("new subagent a --from 'review my diff for security holes, never edit' --yes");
    let agent = sandbox.read(".claude/agents/a.md");
    assert!(
        agent.contains("tools: Read, Grep, Glob, Bash\n---") && agent.contains("`git diff`"),
        "{agent}"
    );
}

#[test]
fn a_subagent_keeps_the_server_that_its_task_names() {
    let servers = r#"{"mcpServers": {"sentry": {"type": "http", "url": "https://x.test/mcp"}}}"#;
    let sandbox = Sandbox::new().with(".mcp.json", servers);
    sandbox.ok("new subagent a --from 'list the newest errors in Sentry' --yes");
    assert!(
        sandbox
            .read(".claude/agents/a.md")
            .contains(", mcp__sentry\n")
    );
}

#[test]
fn a_rule_gets_the_projects_own_folder() {
    let sandbox = Sandbox::new()
        .with("apps/web/page.tsx", "")
        .with("apps/api/main.go", "");
    sandbox.ok("new rule a --from 'in the frontend use our own buttons, no raw fetch calls' --yes");
    assert!(
        sandbox
            .read(".claude/rules/a.md")
            .starts_with("---\npaths:\n  - \"apps/web/**\"\n---")
    );
}

#[test]
fn a_known_service_gets_its_preset() {
    let sandbox = Sandbox::new();
    sandbox.ok("new --from 'I keep copying tickets from Jira' --yes");
    assert!(sandbox.read_json(".mcp.json")["mcpServers"]["atlassian"].is_object());
}

#[test]
fn a_personal_style_is_kept_from_the_team() {
    let text = "I prefer short answers with no emoji, and a casual tone in every reply";
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("new --name mine --from '{text}' --yes"));
    assert!(
        sandbox.has("~/.claude/output-styles/mine.md") && !sandbox.has(".claude/output-styles")
    );
    sandbox.ok(&format!("new output-style own --from '{text}' --yes"));
    assert!(
        sandbox
            .read(".gitignore")
            .contains(".claude/output-styles/own.md\n")
    );
}
