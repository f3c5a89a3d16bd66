//! The client obeys the settings that `new` writes beside a memory line.

use super::harness::isolated;
use crate::support::Sandbox;

#[test]
#[ignore = "needs the real client"]
fn the_language_and_plan_mode_take_effect() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let before = client.session(&sandbox).mode_from_settings().run([]);
        before.model_never_saw("Japanese");
        assert_ne!(before.init()["permissionMode"], "plan");

        // The line itself does not hold the English name, so only the setting can bring it.
        sandbox.ok("new memory --from '常に日本語で答えてください' --yes");
        sandbox.ok("new memory --from 'Always start in plan mode.' --yes");
        let after = client.session(&sandbox).mode_from_settings().run([]);
        after.model_saw("Always respond in Japanese");
        assert_eq!(after.init()["permissionMode"], "plan");
    });
}
