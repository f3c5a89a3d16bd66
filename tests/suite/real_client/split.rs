//! What `split` moves still reaches the model, when its task or its file comes up.

use serde_json::json;

use super::harness::{Model, call, isolated, read, write};
use crate::split::{RELEASE, ROADMAP, shop};
use crate::support::{Run, Sandbox};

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
            first.contains("- releasing: Releases a new version")
                && first.contains("Never edit `data/*.json`")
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
            "{RELEASE}6. Run `./tag.sh $1`, as @../docs/tags.md says.\n\n## Handlers \
             (`api/**`)\n\nGo by all that @../docs/api.md says on inputs, and on the errors \
             that a handler returns for them.\n"
        );
        let sandbox = Sandbox::new()
            .with(".claude/CLAUDE.md", memory)
            .with("api/users.ts", "")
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

#[test]
#[ignore = "needs the real client"]
fn a_linked_file_loads_only_when_it_is_read() {
    isolated(|client| {
        let sandbox = Sandbox::new().with("CLAUDE.md", ROADMAP);
        sandbox.ok("split --yes");
        let calls = [read(sandbox.path(".claude/docs/roadmap.md"))];
        let seen = client.session(&sandbox).run(calls);
        let first = seen.requests[0].text();
        assert!(first.contains("read [roadmap.md](.claude/docs/roadmap.md)"));
        assert!(!first.contains("Gift cards") && !seen.results[0].is_error);
        seen.model_saw("Gift cards");
    });
}

#[test]
#[ignore = "needs the real client"]
fn claude_judges_the_sections_in_one_request_with_no_tools() {
    isolated(|client| {
        let principles = ROADMAP.replace("Roadmap", "Principles");
        let sandbox = Sandbox::new()
            .with("CLAUDE.md", [RELEASE, &principles].join("\n"))
            .with("~/.claude/CLAUDE.md", "USER-MEMORY");
        let verdicts = json!({"move": [1], "stay": [0]});
        let model = Model::scripted([call("StructuredOutput", verdicts)]);
        let mut command = sandbox.command("split --with-claude --yes --format json --claude");
        command.arg(&client.path).env("TMPDIR", sandbox.outside(""));
        let run = Run::of(model.connect(&mut command), "").exits(0);
        assert_eq!(run.json()["claude"]["used"], true, "{run:#?}");
        assert_eq!(sandbox.read(".claude/docs/principles.md"), principles);
        assert!(sandbox.read("CLAUDE.md").contains(RELEASE));

        let requests = model.requests();
        assert_eq!(requests.len(), 1);
        assert_eq!(requests[0].tools(), ["StructuredOutput"]);
        let sent = requests[0].text();
        assert!(sent.contains("Gift cards") && !sent.contains("USER-MEMORY"));
    });
}
