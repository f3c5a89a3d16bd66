//! An output style is never selected.

use crate::check::rules::loading::is_documentation;
use crate::check::rules::prelude::*;
use crate::check::rules::references::style_name;
use crate::claude::client::settings;
use crate::claude::facts::Scope;

pub const RULE: Rule = Rule {
    name: "style-not-selected",
    severity: Severity::Warning,
    summary: "An output style is never selected.",
    explanation: "\
A style does nothing until `outputStyle` in a settings file names it. When
another style is selected, or it is one of several to choose from, this is only
a hint.",
    bad: &[file(
        ".claude/output-styles/brief.md",
        "---\nkeep-coding-instructions: true\n---\nBe brief.\n",
    )],
    good: &[
        file(
            ".claude/output-styles/brief.md",
            "---\nkeep-coding-instructions: true\n---\nBe brief.\n",
        ),
        file(".claude/settings.local.json", r#"{"outputStyle": "brief"}"#),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for style in cx
        .subjects(&[Role::Style])
        .filter(|style| !style.is_in_plugin() && !is_documentation(&style.path))
    {
        let name = style_name(&style);
        let selected = settings::effective(cx.setup, &["outputStyle"])
            .and_then(|(file, node)| Some((file, node.as_str()?)));
        let cause = match selected {
            Some((_, selected)) if selected == name => continue,
            Some((file, selected)) => format!("{} selects `{selected}`", cx.show(&file.path)),
            None => "no settings file has `outputStyle`".to_owned(),
        };
        let is_a_choice =
            selected.is_some() || cx.setup.styles().len() > 1 || style.site.scope == Scope::User;
        report
            .at(
                style,
                &style.span_of_key(&["name"]),
                format!("{cause}, so this output style is not in use"),
            )
            .severity(if is_a_choice {
                Severity::Hint
            } else {
                Severity::Warning
            })
            .help(format!(
                "pick it in `/config`, or set \"outputStyle\": {}",
                serde_json::Value::from(name)
            ));
    }
}
