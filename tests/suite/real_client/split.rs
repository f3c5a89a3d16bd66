//! What `split` moves still reaches the model, when its task or its file comes up.

use serde_json::json;

use super::harness::{call, isolated, read, write};
use crate::split::{RELEASE, shop};
use crate::support::Sandbox;

#[test]
#[ignore = "needs the real client"]
fn moved_text_comes_back_on_its_occasion() {
    isolated(|client| {
        let sandbox = shop();
        sandbox.ok("split --yes --accept no-edit-data-json");
        let calls = [
            call("Skill", json!({"skill": "releasing"})),
            read(sandbox.path("src/api/users.ts")),
            write(sandbox.path("data/a.json"), "{}"),
        ];
        let seen = client.session(&sandbox).run(calls);
        let first = seen.requests[0].text();
        assert!(
            first.contains("- releasing: Releasing") && first.contains("Never edit `data/*.json`")
        );
        assert!(!first.contains("announce it") && !first.contains("with Zod"));
        seen.model_saw(RELEASE.trim_end()).model_saw("with Zod");
        assert!(seen.results[2].is_error && !sandbox.has("data/a.json"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn imports_and_dollars_still_mean_the_same() {
    isolated(|client| {
        let memory = format!(
            "{RELEASE}5. Run `./tag.sh $1`, as @../docs/tags.md says.\n\n## Handlers \
             (`api/**`)\n\nGo by all that @../docs/api.md says on inputs.\n"
        );
        let sandbox = Sandbox::new()
            .with(".claude/CLAUDE.md", memory)
            .with("docs/tags.md", "SIGN TAGS")
            .with("docs/api.md", "USE ZOD");
        sandbox.ok("split --yes").says("Nothing was moved");
        sandbox.ok("split --yes --accept releasing,handlers");
        let seen = client.session(&sandbox).run([call(
            "Skill",
            json!({"skill": "releasing", "args": "one two"}),
        )]);
        assert!(!seen.requests[0].text().contains("SIGN TAGS"));
        seen.model_saw("`./tag.sh $1`")
            .model_saw("SIGN TAGS")
            .model_saw("USE ZOD");
    });
}
