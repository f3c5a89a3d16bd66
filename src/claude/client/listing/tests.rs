//! The expected lines and counts are those of Claude Code 2.1.358.

use super::*;
use crate::testing::setup_of;

fn skill(name: &str, fields: &str) -> (String, String) {
    (
        format!(".claude/skills/{name}/SKILL.md"),
        format!("---\n{fields}\n---\n## First line\n"),
    )
}

fn file(path: &str, text: &str) -> (String, String) {
    (path.to_owned(), text.to_owned())
}

#[test]
fn the_window_follows_the_model_and_the_variables() {
    for (settings, window) in [
        (r#"{"model": "claude-sonnet-4-5[1m]"}"#, Window::Large),
        (
            r#"{"model": "opus", "env": {"ANTHROPIC_MODEL": "claude-sonnet-4-5"}}"#,
            Window::Small,
        ),
        (
            r#"{"env": {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-4-5"}}"#,
            Window::Small,
        ),
        (
            r#"{"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}"#,
            Window::Reduced,
        ),
        (
            r#"{"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "0"}}"#,
            Window::Large,
        ),
    ] {
        let setup = setup_of([file(".claude/settings.json", settings)]);
        assert_eq!(Listing::of(&setup).budget.window, window, "{settings}");
    }
}

#[test]
fn shows_what_the_client_shows() {
    let setup = setup_of([
        skill(
            "a",
            "name: other\ndescription: \"x  <b>\\n\\nz \"\nwhen_to_use: w",
        ),
        skill("b", "name: b"),
        skill("c", "description: c\npaths: '*.ts'"),
        skill("d", "description: d\ndisable-model-invocation: yes"),
        skill("e", "description: e"),
        skill("f", "description: loses"),
        file("~/.claude/skills/f/SKILL.md", "wins"),
        file(".claude/commands/b.md", "loses"),
        file(".claude/commands/ns/x.md", ""),
        file(
            ".claude/settings.json",
            r#"{"skillOverrides": {"e": "name-only"}, "permissions": {"deny": ["Agent(z)"]}}"#,
        ),
        file(
            "~/.claude/agents/x.md",
            "---\nname: x\ndescription: loses\n---\n",
        ),
        file(
            ".claude/agents/1.md",
            "---\nname: x\ndescription: wins\ndisallowedTools: Edit\n---\n",
        ),
        file(".claude/agents/y.md", "---\ndescription: nameless\n---\n"),
        file(
            ".claude/agents/z.md",
            "---\nname: z\ndescription: denied\n---\n",
        ),
    ]);
    let lines: Vec<_> = Listing::of(&setup)
        .entries()
        .filter_map(Entry::line)
        .collect();
    let expected = [
        "- f: wins",
        "- a (other): x  &lt;b&gt; z - w",
        "- b: First line",
        "- e",
        "- ns:x: Custom command",
        "- x: wins (Tools: All tools except Edit)",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_long_entry_is_cut_and_keeps_what_was_cut() {
    let setup = setup_of([skill(
        "a",
        &format!("description: {}end", "畫".repeat(1_535)),
    )]);
    let entry = &Listing::of(&setup).skills[0];
    assert_eq!(
        (
            entry.text.chars().count(),
            entry.text.ends_with('…'),
            entry.cut.as_str()
        ),
        (1_536, true, "end")
    );
}

#[test]
fn short_descriptions_still_fit_after_long_ones_fall_off() {
    let sized = |prefix: char, size| {
        move |n| {
            skill(
                &format!("{prefix}{n:02}"),
                &format!("description: {}", "x".repeat(size)),
            )
        }
    };
    let setup = setup_of(
        (0..90)
            .map(sized('s', 400))
            .chain((0..20).map(sized('t', 19))),
    );
    for (window, used, kept) in [
        (Window::Large, 29_995, 57 + 5),
        (Window::Small, 7_990, 2 + 10),
    ] {
        let listing = Listing::in_window(&setup, window);
        assert_eq!(
            (listing.budget.used, 110 - listing.over_budget().count()),
            (used, kept)
        );
    }
}
