use proptest::prelude::*;

use super::*;
use crate::change::plan::Edit;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::testing::setup_of;

const STEPS: &str = "1. Bump the version in Cargo.toml and in the install script.\n\
    2. Move the unreleased notes under a new heading in the changelog.\n\
    3. Commit both, and tag the commit with the version.\n\
    4. Push the tag, and watch the pipeline until it is green.\n";

fn project(memory: &str) -> Setup {
    setup_of([("CLAUDE.md", memory)])
}

/// Each proposal's kind, name and doubts.
fn proposed(setup: &Setup) -> Vec<(Kind, String, Vec<Doubt>)> {
    let sources = Source::of_scope(setup, Scope::Project).unwrap();
    propose(setup, &sources)
        .into_iter()
        .map(|it| (it.destination.kind(), it.name.to_string(), it.doubts))
        .collect()
}

/// The text of every file that accepting all moves would write, the CLAUDE.md first.
fn after_moving(setup: &Setup) -> Vec<String> {
    let sources = Source::of_scope(setup, Scope::Project).unwrap();
    let proposals = propose(setup, &sources);
    let moves: Vec<_> = proposals
        .iter()
        .filter(|it| it.destination.kind() != Kind::Hook)
        .collect();
    let written = plan(setup, &moves)
        .unwrap()
        .steps
        .into_iter()
        .map(|step| match step.edit {
            Edit::Create { bytes, .. } | Edit::Rewrite { to: bytes, .. } => {
                String::from_utf8(bytes.0).unwrap()
            }
            other => panic!("{other:?}"),
        });
    written.collect()
}

#[test]
fn a_heading_says_whether_steps_are_occasional() {
    for (title, expected) in [
        ("🚀 Release process", Some(("release-process", vec![]))),
        ("发布流程", Some(("release", vec![]))),
        ("Adding a new command", Some(("adding-new-command", vec![]))),
        (
            "Build and release",
            Some(("build-release", vec![Doubt::Unsure])),
        ),
        (
            "Releases (MANDATORY)",
            Some(("releases", vec![Doubt::Insists])),
        ),
        ("Before every commit", None),
        ("Architecture", None),
    ] {
        let expected = expected.map(|(name, doubts)| (Kind::Skill, name.to_owned(), doubts));
        assert_eq!(
            proposed(&project(&format!("# App\n\n## {title}\n\n{STEPS}"))),
            Vec::from_iter(expected),
            "{title}"
        );
    }
}

#[test]
fn what_needs_rewriting_or_may_matter_elsewhere_is_in_doubt() {
    for (before, inside, doubt) in [
        ("", "See [the notes](docs/notes.md).", Doubt::Links),
        ("", "Run `./tag.sh $1`.", Doubt::Escapes),
        ("", "Never force push.", Doubt::Insists),
        ("", "<!-- ask Ops -->", Doubt::Html),
        ("<!-- BEGIN generated -->\n", "", Doubt::Html),
        ("First [this](#releasing).\n", "", Doubt::ReferredTo),
    ] {
        let found = proposed(&project(&format!(
            "{before}\n## Releasing\n\n{STEPS}\n{inside}\n"
        )));
        assert_eq!(found[0].2, [doubt], "{before}{inside}");
    }
}

#[test]
fn an_agents_file_and_a_taken_name_are_in_doubt() {
    let text = format!("## Releasing\n\n{STEPS}");
    let setup = setup_of([
        ("CLAUDE.md", "@AGENTS.md"),
        ("AGENTS.md", &text),
        (".claude/skills/releasing/SKILL.md", "x"),
    ]);
    let doubts = vec![
        Doubt::Shared("AGENTS.md"),
        Doubt::NameTaken("releasing".into()),
    ];
    assert_eq!(
        proposed(&setup),
        [(Kind::Skill, "releasing-2".into(), doubts)]
    );
}

#[test]
fn only_guidance_that_names_its_files_becomes_a_rule() {
    let advice = "- Validate every input with Zod.\n- Return errors in the shared envelope.\n";
    for (opening, is_rule) in [
        ("## Handlers (`src/api/**`)\n\n", true),
        (
            "## Handlers\n\nWhen editing files in `src/api/**`:\n\n",
            true,
        ),
        ("## Handlers\n\n- The routes are in `src/api/**`.\n", false),
        ("## Database (`src/db.ts`)\n\n", false),
        ("## Layout of `src/api/**`\n\n", false),
        ("## Conventions for `src/**`\n\n", false),
        (
            "## Sync\n\nAfter any work, update the `notes/*.md` files.\n\n",
            false,
        ),
        (
            "## Inputs\n\nConvert all `vars.*` values to strings.\n\n",
            false,
        ),
        ("## Key directories\n\n", false),
    ] {
        let found = proposed(&project(&format!("{opening}{advice}")));
        assert_eq!(
            found,
            Vec::from_iter(is_rule.then(|| (Kind::Rule, "handlers".into(), vec![]))),
            "{opening}"
        );
    }
}

#[test]
fn only_an_order_that_is_not_enforced_yet_suggests_a_guard() {
    let memory = "- Use tabs. Never edit `data/*.json`.\n- Do not run `rails server`.\n\
        - The hook blocks `git commit`.\n\
        - If a step fails, do not run `git push`.\n- 不要修改 `dist/` 里的文件。\n\n\
        ```\nNever run `make`.\n```\n";
    let settings = r#"{"permissions": {"deny": ["Bash(rails server *)"]}}"#;
    let found = proposed(&setup_of([
        ("CLAUDE.md", memory),
        (".claude/settings.json", settings),
    ]));
    assert_eq!(
        found,
        ["no-edit-data-json", "no-edit-dist"].map(|name| (
            Kind::Hook,
            name.into(),
            vec![Doubt::Guard]
        ))
    );
}

#[test]
fn links_lead_where_they_did() {
    let links = "[a](docs/a.md#top) ![b](<my pic.png>) [c](#style) \
        [d](#releasing) [e](https://x.test) \
         `[f](g.md)`";
    let files = after_moving(&project(&format!(
        "## Style\n\n[how](#releasing)\n\n## Releasing\n\n{STEPS}\n{links}\n"
    )));
    assert_eq!(
        files[0],
        "## Style\n\n[how](.claude/skills/releasing/SKILL.md#releasing)\n"
    );
    let moved = "[a](../../../docs/a.md#top) ![b](<../../../my pic.png>) \
        [c](../../../CLAUDE.md#style) [d](#releasing) \
        [e](https://x.test) `[f](g.md)`";
    assert!(files[1].contains(moved), "{}", files[1]);
}

fn memory_file() -> impl Strategy<Value = String> {
    let block = prop::sample::select(vec![
        "# App",
        "## Releasing",
        "### Deploy",
        "## 部署",
        "## Handlers (`api/**`)",
        "## Facts",
        "Troubleshooting\n---",
        "#### Adding a page",
        STEPS,
        STEPS,
        "- Use tabs.",
        "畫一張圖",
        "```sh\n## Releasing\n\n  make\n```",
        "```",
        "---",
        "> ## Deploy",
        "\tindented",
        "| a | b |",
        "<!-- note -->",
        "echo $ARGUMENTS",
        "{{ name }} {% raw %}",
        "",
    ]);
    let saved = (
        prop::sample::select(vec!["", "\u{feff}"]),
        prop::sample::select(vec!["\n", "\r\n"]),
    );
    (prop::collection::vec(block, 1..14), saved).prop_map(|(blocks, (bom, ending))| {
        format!("{bom}Facts.\n\n{}", blocks.join("\n\n")).replace('\n', ending)
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_line_is_lost(memory in memory_file()) {
        let files = after_moving(&project(&memory));
        prop_assume!(!files.is_empty());
        let mut kept: Vec<_> = files.iter().flat_map(|file| file.lines()).collect();
        for line in memory.lines().filter(|line| !line.is_empty()) {
            let at = kept.iter().position(|held| *held == line);
            prop_assert!(at.is_some(), "{line:?} is not in {files:#?}");
            kept.swap_remove(at.unwrap());
        }
    }

    #[test]
    fn any_text_can_be_split(text in
        "(## Releasing\n|\n|\r|1\\. |\\[|\\]|\\]\\(|\\)|\\]: \
         |<|#|@|~/|a\\.md|畫|Never edit |`| ){0,24}") {
        let files = after_moving(&project(&format!("## Deploy\n\n{STEPS}\n{text}")));
        prop_assert!(files.is_empty() || files.iter().any(|file| file.contains(STEPS.trim_end())));
    }
}
