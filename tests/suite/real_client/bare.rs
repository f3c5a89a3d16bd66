//! Our hooks as a client that drops `args` runs them.

use serde_json::json;

use super::harness::{bash, isolated};
use crate::support::Sandbox;

#[test]
#[ignore = "needs the real client"]
fn without_its_arguments_a_hook_blocks_nothing_and_tells_only_the_person() {
    isolated(|client| {
        let groups = json!([{"hooks": [{"type": "command", "command": "claudegen"}]}]);
        let settings = json!({"hooks": {
            "SessionStart": groups,
            "UserPromptSubmit": groups,
            "PreToolUse": groups,
            "PostToolUse": groups,
            "Stop": groups,
        }});
        let sandbox = Sandbox::new().with(".claude/settings.json", settings.to_string());
        let session = client.session(&sandbox).prompt("my own words");
        let seen = session.run([bash("echo fine")]);
        assert_eq!(seen.ran(0), "fine");
        seen.model_saw("my own words").model_never_saw("2.1.139");
        assert!(seen.notices().iter().any(|it| it.contains("2.1.139")));
    });
}
