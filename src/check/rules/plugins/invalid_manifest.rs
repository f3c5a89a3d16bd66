//! A plugin's manifest keeps it from loading.

use super::{is_bad_name, parsed};
use crate::check::rules::prelude::*;
use crate::claude::facts::shape::Shape;
use crate::claude::facts::{Scope, plugin};
use crate::claude::project::{JsonFile, Layout, Site};
use crate::format::spelling;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "invalid-manifest",
    severity: Severity::Error,
    summary: "A plugin's manifest keeps it from loading.",
    explanation: "\
`plugin.json` is strict JSON and needs a `name` with no space, `:` or `@`. A
wrong type under most keys fails the whole plugin. Under descriptive keys such
as `author` and `keywords`, 2.1.358 drops the value, while earlier releases
refuse the plugin. Unknown keys are ignored.",
    bad: &[file(
        ".claude-plugin/plugin.json",
        r#"{"name": "team tools"}"#,
    )],
    good: &[file(
        ".claude-plugin/plugin.json",
        r#"{"name": "team-tools"}"#,
    )],
    check,
};

const FAILS: &str = "so the whole plugin fails to load";

fn check(cx: &Context, report: &mut Report) {
    for manifest in cx.setup.manifests() {
        let Some(root) = parsed(report, manifest, FAILS) else {
            continue;
        };
        check_shape(report, manifest, root);
        if let Some(name) = root.get("name").filter(|name| is_bad_name(name)) {
            let message =
                format!("a plugin's name can't be empty or hold a space, `:`, `@` or `/`, {FAILS}");
            report
                .at(manifest, &name.span, message)
                .help("write it in kebab-case");
        }
        check_unknown_keys(report, manifest, root);
        check_user_options(report, manifest, root);
    }
    for site in cx.sites().filter(|site| site.layout == Layout::Plugin) {
        check_language_servers(cx, report, site);
    }
}

fn check_shape(report: &mut Report, manifest: &JsonFile, root: &Node) {
    for mismatch in Shape::Object(plugin::MANIFEST_KEYS).mismatches("", root) {
        let (severity, effect) = if mismatch.is_lenient {
            let effect = "so Claude Code drops it, and earlier releases refuse the plugin";
            (Severity::Warning, effect)
        } else {
            (Severity::Error, FAILS)
        };
        let span = &mismatch.node.span;
        let problem = mismatch.problem().replace("`` lacks", "the manifest lacks");
        let finding = report.at(manifest, span, format!("{problem}, {effect}"));
        finding.severity(severity);
        match mismatch.meant() {
            Some(meant) => finding
                .help(format!("write {meant}"))
                .fix(Fix::replace(span, meant).waking_if(!mismatch.is_lenient)),
            None => finding.help(format!("give it {}", mismatch.wanted.describe())),
        };
    }
}

fn check_language_servers(cx: &Context, report: &mut Report, site: &Site) {
    let path = site.root.join(".lsp.json");
    let Some(file) = JsonFile::load(&cx.setup.files, site, Scope::Project, path) else {
        return;
    };
    let Some(root) = parsed(report, &file, "so no language server starts") else {
        return;
    };
    for mismatch in plugin::LANGUAGE_SERVERS.mismatches("", root) {
        let problem = mismatch.problem();
        // `$schema` and `_comment` are skipped as their author means them to be.
        if problem.starts_with("`$") || problem.starts_with("`_") {
            continue;
        }
        let message = format!("{problem}, so this language server is skipped");
        report
            .at(&file, &mismatch.node.span, message)
            .help("give each server a `command` and an `extensionToLanguage`");
    }
}

fn check_unknown_keys(report: &mut Report, manifest: &JsonFile, root: &Node) {
    let known = || plugin::MANIFEST_KEYS.iter().map(|key| key.name);
    for member in root
        .members()
        .iter()
        .filter(|member| known().all(|key| key != member.key))
    {
        let meant = spelling::nearest(&member.key, known())
            .or((member.key == "mcp").then_some("mcpServers"));
        let (message, mend) = match meant.filter(|meant| root.get(meant).is_none()) {
            Some(meant) => (
                format!("Claude Code reads `{meant}` and ignores `{}`", member.key),
                format!("rename it to `{meant}`"),
            ),
            None if ["rules", "permissions", "env"].contains(&&*member.key) => (
                format!(
                    "a plugin can't ship `{}`, so Claude Code ignores this key",
                    member.key
                ),
                "use a skill or a hook instead".to_owned(),
            ),
            None => continue,
        };
        report
            .at(manifest, &member.key_span, message)
            .severity(Severity::Warning)
            .help(mend);
    }
}

fn check_user_options(report: &mut Report, manifest: &JsonFile, root: &Node) {
    for option in root.get("userConfig").map_or(&[][..], Node::members) {
        if option.key.starts_with(|c: char| c.is_ascii_digit())
            || !option
                .key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            report
                .at(
                    manifest,
                    &option.key_span,
                    format!("a `userConfig` key must be an identifier, {FAILS}"),
                )
                .help("use letters, digits and `_`");
        }
        for member in option
            .node
            .members()
            .iter()
            .filter(|member| plugin::USER_OPTION.iter().all(|key| key.name != member.key))
        {
            let message = format!(
                "a `userConfig` option has no `{}`, \
                 and an unknown key there fails the whole plugin",
                member.key
            );
            report
                .at(manifest, &member.key_span, message)
                .severity(Severity::Warning)
                .help("remove it");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn grades_by_what_the_client_does() {
        for (given, wanted) in [
            ("{\"name\": \"a\",}", "error"),
            ("{}", "lacks `name`"),
            ("{\"name\": \"a\", \"version\": 1}", "error"),
            ("{\"name\": \"a\", \"author\": \"me\"}", "warning"),
            ("{\"name\": \"a\", \"mcp_servers\": {}}", "`mcpServers`"),
            (
                "{\"name\": \"A\", \"category\": \"x\", \"commands\": {\"a\": {}}}",
                "",
            ),
        ] {
            assert_finding(&RULE, &[(".claude-plugin/plugin.json", given)], wanted);
        }
    }
}
