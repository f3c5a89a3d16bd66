use proptest::prelude::*;

use super::*;
use crate::change::plan::Edit;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::testing::setup_of;

const STEPS: &str = "1. Bump the version in Cargo.toml and in the install script.\n\
    2. Move the unreleased notes under a new heading in the changelog.\n\
    3. Commit both, and tag the commit with the version.\n\
    4. Push the tag, and watch the pipeline until it is green.\n\
    5. Download each archive, and see that the program starts.\n\
    6. Close the milestone, and tell the mailing list what is new.\n";
/// A description that gives no order.
const PROSE: &str = "Each entry is written to the journal first and applied afterwards, so a \
    crash between the two is mended at the next start. Entries are grouped by the hour.\n\n";
const ADVICE: &str = "- Validate every input with Zod, and reject unknown keys.\n\
    - Return errors in the shared envelope, with a code that the client can match.\n\
    - Keep one route in each file, named after its path.\n";

fn project(memory: &str) -> Setup {
    setup_of([("CLAUDE.md", memory)])
}

/// A file that is long enough to be worth splitting, and ends with these sections.
fn long(sections: &str) -> String {
    let facts = PROSE.repeat(10);
    format!("# App\n\n## Overview\n\n{facts}## Commands\n\n{facts}## Style\n\n{facts}{sections}")
}

/// Each proposal's kind, name and doubts.
fn proposed(setup: &Setup) -> Vec<(&'static str, String, Vec<Doubt>)> {
    let sources = Source::of_scope(setup, Scope::Project).unwrap();
    propose(setup, &sources)
        .into_iter()
        .map(|it| (it.destination.label(), it.name.to_string(), it.doubts))
        .collect()
}

/// The names of the confident moves.
fn moved(memory: &str) -> Vec<String> {
    let mut proposals = proposed(&project(memory));
    proposals.retain(|(_, _, doubts)| doubts.is_empty());
    proposals.into_iter().map(|(_, name, _)| name).collect()
}

/// The text of every file that the moves would write, the CLAUDE.md first.
fn after(setup: &Setup, is_taken: fn(&Proposal<'_>) -> bool) -> Vec<String> {
    let sources = Source::of_scope(setup, Scope::Project).unwrap();
    let proposals = propose(setup, &sources);
    let moves: Vec<_> = proposals.iter().filter(|it| is_taken(it)).collect();
    let steps = plan(setup, &moves).unwrap().steps.into_iter();
    let written = steps.map(|step| match step.edit {
        Edit::Create { bytes, .. } | Edit::Rewrite { to: bytes, .. } => {
            String::from_utf8(bytes.0).unwrap()
        }
        other => panic!("{other:?}"),
    });
    written.collect()
}

fn after_moving(setup: &Setup) -> Vec<String> {
    after(setup, |it| it.destination.kind() != Kind::Hook)
}

#[test]
fn a_heading_says_whether_steps_are_occasional() {
    for (title, expected) in [
        ("🚀 Release process", Some(("release-process", vec![]))),
        ("发布", Some(("publish", vec![]))),
        ("Adding a new command", Some(("adding-new-command", vec![]))),
        (
            "Releases (MANDATORY)",
            Some(("releases", vec![Doubt::Unsure])),
        ),
        ("Before every commit", None),
        ("Architecture", None),
    ] {
        let expected = expected.map(|(name, doubts)| ("skill", name.to_owned(), doubts));
        assert_eq!(
            proposed(&project(&format!("# App\n\n## {title}\n\n{STEPS}"))),
            Vec::from_iter(expected),
            "{title}"
        );
    }
}

#[test]
fn what_only_some_tasks_need_moves_and_the_rest_stays() {
    let prose = PROSE.repeat(5);
    let endpoints = "| `GET /orders` | Lists the orders of the signed-in customer |\n".repeat(12);
    let done = "- [x] The importer reads spreadsheets with merged cells (2025-03)\n".repeat(12);
    let tree = format!(
        "```\n{}```\n",
        "├── orders/   what a customer buys\n".repeat(20)
    );
    let commands = "- `npm run test` runs the tests of every package in turn\n".repeat(12);
    let orders = ADVICE.repeat(4);
    for (sections, moves) in [
        (
            format!("## Architecture\n\n### Ledger engine\n\n{prose}"),
            true,
        ),
        (format!("## API endpoints\n\n{endpoints}"), true),
        (format!("## Importer\n\n{done}"), true),
        (format!("## Roadmap\n\n{prose}"), true),
        (format!("## Writing tests\n\n{orders}"), true),
        (format!("## Design system\n\n{orders}"), true),
        (format!("## Pull requests\n\n{orders}"), true),
        (format!("## 环境变量\n\n{prose}"), true),
        (format!("## トラブルシューティング\n\n{prose}"), true),
        (format!("## Architecture\n\n{prose}"), false),
        (format!("## Layout (current state)\n\n{tree}"), false),
        (format!("## Testing\n\n{commands}"), false),
        (format!("## Security rules\n\n{orders}"), false),
        (format!("## Conventions\n\n### Money\n\n{orders}"), false),
        (
            format!("## Critical rules\n\n### Tenants\n\n{prose}"),
            false,
        ),
        ("## Roadmap\n\nSee the issues.\n".to_owned(), false),
    ] {
        assert_eq!(!moved(&long(&sections)).is_empty(), moves, "{sections}");
    }
}

#[test]
fn everyday_commands_are_not_carried_along_with_their_neighbours() {
    let commands = "- `make test` runs the tests, and you must run it\n".repeat(8);
    let sections = format!(
        "## Common tasks\n\n### Running the build\n\n{commands}\n### Rotating keys\n\n{}",
        PROSE.repeat(20)
    );
    assert_eq!(moved(&long(&sections)), ["rotating-keys"]);
}

#[test]
fn headings_in_an_unknown_language_are_not_taken_for_subsystems() {
    let prose = PROSE.repeat(5);
    let titles = ["Yleiskuva", "Komennot", "Tyyli", "Rakenne", "Säännöt"];
    let sections = titles.map(|title| format!("## {title}\n\n{prose}### Lisää\n\n{prose}"));
    assert!(moved(&sections.concat()).is_empty());
}

#[test]
fn a_move_leaves_its_heading_and_one_line() {
    let prose = PROSE.repeat(4);
    let memory = format!(
        "## Ledger engine\n\n### Journal\n\n{prose}### `@acme/sync`\n\n{prose}---\n\n\
         ## Roadmap\n\n{prose}---\n\nBe brief.\n"
    );
    let files = after_moving(&project(&long(&memory)));
    let left = "## Ledger engine\n\nBefore work that touches Ledger engine, read \
        [ledger-engine.md](.claude/docs/ledger-engine.md). It covers: Journal; `@acme/sync`.\n\n\
        ---\n\n## Roadmap\n\nTo learn what is done and what is planned, read \
        [roadmap.md](.claude/docs/roadmap.md).\n\n---\n\nBe brief.\n";
    assert_eq!(files[0], long(left));
    assert_eq!(files[2], format!("## Roadmap\n\n{}\n", prose.trim_end()));
}

#[test]
fn the_line_and_the_file_name_are_in_the_language_of_the_text() {
    let prose =
        "每条记录先写入日志，再应用到账本，所以两步之间崩溃也能在下次启动时恢复。\n\n".repeat(6);
    let files = after_moving(&project(&format!("## 环境变量\n\n{prose}")));
    let left =
        "## 环境变量\n\n查阅“环境变量”时，请阅读 [环境变量.md](.claude/docs/环境变量.md)。\n\n";
    assert_eq!(files[0], left);
}

#[test]
fn what_may_matter_elsewhere_is_in_doubt() {
    for (before, inside, doubts) in [
        ("", "Never force push.", vec![Doubt::Insists]),
        ("", "Never log secrets.", vec![Doubt::Insists]),
        ("", "Go by @~/notes.md too.", vec![Doubt::Imports]),
        ("", "<!-- ask Ops -->", vec![Doubt::Html]),
        ("<!-- BEGIN generated -->\n", "", vec![Doubt::Html]),
        ("", "Don't reword the commit subjects.", vec![]),
        ("", "See [the notes](docs/notes.md).", vec![]),
        ("First [this](#releasing).\n", "", vec![]),
    ] {
        let memory = format!("{before}\n## Releasing\n\n{STEPS}\n{inside}\n");
        assert_eq!(proposed(&project(&memory))[0].2, doubts, "{before}{inside}");
    }
}

#[test]
fn a_task_goes_to_a_plain_file_where_a_skill_would_do_harm() {
    let release = format!("## Releasing\n\n{STEPS}");
    let with_argument = format!("{release}\nRun `./tag.sh $1`.\n");
    for setup in [
        project(&with_argument),
        setup_of([
            ("CLAUDE.md", &*release),
            (".claude/skills/releasing/SKILL.md", "x"),
        ]),
        setup_of([
            ("CLAUDE.md", &*release),
            (".claude/skills/cut-release/SKILL.md", "x"),
        ]),
    ] {
        assert_eq!(
            proposed(&setup),
            [("reference", "releasing".into(), vec![])]
        );
    }
}

#[test]
fn other_tools_can_follow_a_link_but_load_no_skill() {
    let text = format!("## Releasing\n\n{STEPS}\n## Roadmap\n\n{}", PROSE.repeat(4));
    let setup = setup_of([("CLAUDE.md", "@AGENTS.md"), ("AGENTS.md", &text)]);
    assert_eq!(
        proposed(&setup),
        [
            (
                "skill",
                "releasing".into(),
                vec![Doubt::Shared("AGENTS.md")]
            ),
            ("reference", "roadmap".into(), vec![]),
        ]
    );
}

#[test]
fn only_guidance_that_names_real_files_becomes_a_rule() {
    for (opening, glob) in [
        ("## Handlers (`src/api/**`)\n\n", Some("src/api/**")),
        (
            "## Handlers\n\nWhen editing files in `src/api/**`:\n\n",
            Some("src/api/**"),
        ),
        ("## Handlers (`api/`)\n\n", Some("src/api/**")),
        ("## Handlers (`src/gone/**`)\n\n", None),
        ("## Handlers\n\n- The routes are in `src/api/**`.\n", None),
        ("## Database (`src/db.ts`)\n\n", None),
        ("## Layout of `src/api/**`\n\n", None),
        ("## Conventions for `src/**`\n\n", None),
        (
            "## Sync\n\nAfter any work, update the `notes/*.md` files.\n\n",
            None,
        ),
        (
            "## Inputs\n\nConvert all `vars.*` values to strings.\n\n",
            None,
        ),
        ("## Security rules\n\n", None),
        ("## Branches (`notes/*`)\n\n", None),
        ("## Drafts\n\nWhen working on a `notes/*` branch:\n\n", None),
    ] {
        let setup = setup_of([
            ("CLAUDE.md", &*format!("{opening}{ADVICE}")),
            ("src/api/users.ts", ""),
            ("src/db.ts", ""),
            ("src/security/keys.ts", ""),
            ("notes/a.md", ""),
        ]);
        let sources = Source::of_scope(&setup, Scope::Project).unwrap();
        let mut globs = Vec::new();
        for proposal in propose(&setup, &sources) {
            if let Destination::Rule { paths, .. } = proposal.destination {
                globs.extend(paths);
            }
        }
        assert_eq!(globs, Vec::from_iter(glob), "{opening}");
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
        ["no-edit-data-json", "no-edit-dist"].map(|name| ("hook", name.into(), vec![Doubt::Guard]))
    );
}

#[test]
fn links_lead_where_they_did() {
    let links = "[a](./docs/a.md#top) ![b](<my pic.png>) [c](#style) [d](#tags) \
        [e](https://x.test) `[f](g.md)`";
    let files = after_moving(&project(&format!(
        "## Style\n\n[how](#releasing) [tags](#tags)\n\n\
         ## Releasing\n\n{STEPS}\n### Tags\n\n{links}\n"
    )));
    let kept = "[how](#releasing) [tags](.claude/docs/releasing.md#tags)";
    assert!(files[0].contains(kept), "{}", files[0]);
    let moved = "[a](../../docs/a.md#top) ![b](<../../my pic.png>) [c](../../CLAUDE.md#style) \
        [d](#tags) [e](https://x.test) `[f](g.md)`";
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
        "## Roadmap",
        "### Ledger engine",
        "### Cafe\u{301} setup",
        PROSE,
        PROSE,
        PROSE,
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
    (prop::collection::vec(block, 6..30), saved).prop_map(|(blocks, (bom, ending))| {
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
    fn a_second_run_moves_nothing(memory in memory_file()) {
        let files = after(&project(&memory), |it| it.is_confident());
        prop_assume!(!files.is_empty());
        prop_assert_eq!(moved(&files[0]), Vec::<String>::new(), "{}", files[0]);
    }

    #[test]
    fn any_text_can_be_split(text in
        "(## Releasing\n|\n|\r|1\\. |\\[|\\]|\\]\\(|\\)|\\]: \
         |<|#|@|~/|a\\.md|畫|Never edit |`| ){0,24}") {
        let files = after_moving(&project(&format!("## Deploy\n\n{STEPS}\n{text}")));
        prop_assert!(files.is_empty() || files.iter().any(|file| file.contains(STEPS.trim_end())));
    }
}
