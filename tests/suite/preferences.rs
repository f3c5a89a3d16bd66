//! A wish that Claude Code has a setting for gets the setting too.

use serde_json::json;

use crate::support::Sandbox;

const SHARED: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

#[test]
fn a_personal_wish_is_set_locally_and_remove_takes_it_out() {
    let sandbox = Sandbox::new().with(LOCAL, r#"{"model": "opus"}"#);
    sandbox
        .ok("new memory tongue --from 'always answer me in Japanese' --yes")
        .says("The setting language is also set");
    assert_eq!(sandbox.read_json(LOCAL)["language"], "Japanese");
    assert!(!sandbox.has(SHARED));
    sandbox.ok("remove tongue --yes");
    assert_eq!(sandbox.read_json(LOCAL), json!({"model": "opus"}));
}

#[test]
fn asked_for_as_a_hook_it_is_a_line_and_a_setting_and_undo_takes_both_out() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("new hook --from 'always start in plan mode' --yes")
        .says("It is no hook");
    let expected = json!({"permissions": {"defaultMode": "plan"}});
    assert_eq!(sandbox.read_json(SHARED), expected);
    assert!(sandbox.read("CLAUDE.md").contains("plan mode"));
    sandbox.ok("undo --yes");
    assert!(!sandbox.has(SHARED) && !sandbox.has("CLAUDE.md"));
}

#[test]
fn another_value_stays_and_is_told() {
    let sandbox = Sandbox::new().with(SHARED, r#"{"language": "French"}"#);
    sandbox
        .ok("new memory --from 'Always reply in German.' --yes")
        .says(r#"language stays "French""#);
    assert_eq!(sandbox.read_json(SHARED), json!({"language": "French"}));
}

#[test]
fn a_style_sets_the_language_only_where_it_is_selected() {
    let sandbox = Sandbox::new();
    sandbox.ok("new output-style de --from 'Reply in German.' --select=false --yes");
    assert!(!sandbox.has(LOCAL) && !sandbox.has(SHARED));
    sandbox.ok("new output-style zh --from '用中文回我' --yes");
    assert_eq!(sandbox.read_json(LOCAL)["language"], "Chinese");
}
