//! A skill is not at `skills/NAME/SKILL.md`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::is_documentation;
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::claude::facts::{names, plugin};
use crate::claude::project::{Layout, Site, chezmoi};
use crate::format::frontmatter::Frontmatter;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;

pub const RULE: Rule = Rule {
    name: "misplaced-skill",
    severity: Severity::Error,
    summary: "A skill is not at `skills/NAME/SKILL.md`.",
    explanation: "\
Claude Code reads a skill from exactly one place: a file called `SKILL.md`, in
capitals, in a folder directly under `.claude/skills`. It passes over a loose
Markdown file, `skill.md`, a skill inside a category folder, the folder name
`synced`, and other agents' folders such as `.agents/skills`. Where a plugin
lists its skills, one that the list leaves out is only a hint.",
    bad: &[file(
        ".claude/skills/changelog.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

/// Where other agents keep skills.
const OTHER_AGENTS: &[&str] = &[".agents/skills", ".agent/skills"];
/// What shows that a repository's `skills/` is there to be shared, rather than to be loaded in
/// place.
const SHARED_MARKS: &[&str] = &[
    ".claude-plugin",
    "README.md",
    "CLAUDE.md",
    "settings.json",
    "agents",
    "commands",
];

fn check(cx: &Context, report: &mut Report) {
    let loaded: FxHashSet<_> = cx
        .setup
        .skills()
        .iter()
        .map(|skill| skill.folder().as_os_str())
        .collect();
    for site in cx.sites() {
        let home = site.setup_folder().join("skills");
        for (name, entry) in cx
            .list(&home)
            .into_iter()
            .filter(|(_, entry)| cx.reaches(&entry.path))
        {
            let is_loaded = loaded.contains(entry.path.as_os_str());
            if name.eq_ignore_ascii_case(names::SYNCED_SKILLS) && site.layout != Layout::Plugin {
                if is_loaded {
                    let message =
                        "the folder name `synced` is reserved, so Claude Code skips this skill";
                    report
                        .file(&entry.path.join("SKILL.md"), message)
                        .help("rename the folder");
                }
            } else if !entry.is_folder {
                loose_file(cx, report, &home, &entry.path);
            } else if !is_loaded
                && !name.starts_with(['.', '_'])
                && !Skill::PutAway.is(&name)
                && !cx.exists(&entry.path.join(".claude-plugin"))
            {
                unloaded_folder(cx, report, site, &entry.path, &loaded);
            }
        }
        if site.layout == Layout::Project {
            elsewhere(cx, report, site);
        }
    }
    for site in cx.sites().filter(|site| site.layout == Layout::Plugin) {
        let path = site.root.join("SKILL.md");
        if cx.exists(&path) && !loaded.contains(site.root.as_os_str()) {
            report
                .file(
                    &path,
                    "a `SKILL.md` at a plugin's root loads only when the plugin has no other \
                     skills",
                )
                .severity(Severity::Warning)
                .help(
                    "move it to `skills/NAME/SKILL.md`, or add \"./\" to `skills` in plugin.json",
                );
        }
    }
}

fn loose_file(cx: &Context, report: &mut Report, home: &Path, path: &Path) {
    let is_archive = path
        .extension()
        .is_some_and(|ending| ending == "zip" || ending == "skill");
    if is_archive && !cx.exists(&path.with_extension("")) {
        report
            .file(
                path,
                "Claude Code doesn't unpack a skill's archive, so this never loads",
            )
            .help("unpack it here");
    }
    if is_archive || path.extension().is_none_or(|ending| ending != "md") || is_documentation(path)
    {
        return;
    }
    let text = cx.text(path);
    let fields = Frontmatter::parse(&text);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = match fields.text("name") {
        Some(name) if stem.eq_ignore_ascii_case("skill") => name,
        _ => stem.into_owned(),
    };
    let name = name.replace(['/', '\\', '.'], "-");
    let is_surely_one = fields.text("description").is_some();
    let is_material = || {
        cx.setup
            .skills()
            .iter()
            .any(|skill| skill.text.contains(&format!("{name}.md")))
    };
    if is_surely_one || !is_material() {
        let message = "a skill needs a folder of its own with a `SKILL.md`, \
             so Claude Code never loads this loose file";
        let found = report.file(path, message);
        let to = home.join(&name).join("SKILL.md");
        found.help(format!("move it to {}", cx.show(&to)));
        if cx.exists(&to) {
            // The skill has been moved already, and this is what was left behind.
            found.severity(Severity::Hint).help("remove it");
        } else if is_surely_one {
            found.fix(Fix::move_to(to).waking_if(could_wake(&text)));
        } else {
            found.severity(Severity::Warning);
        }
    }
}

fn unloaded_folder(
    cx: &Context,
    report: &mut Report,
    site: &Site,
    folder: &Path,
    loaded: &FxHashSet<&std::ffi::OsStr>,
) {
    let home = site.setup_folder().join("skills");
    let files = cx.setup.files.walk(folder);
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let own = || files.iter().filter(|path| path.parent() == Some(folder));
    if own().any(|path| chezmoi::target_name(&name(path)) == "SKILL.md") {
        return;
    }
    let is_near = |path: &&PathBuf| {
        let name = name(path).to_lowercase();
        name.starts_with("skill.") && name.contains("md")
            || ["skills.md", "skill", "skill.txt", "skill.markdown"].contains(&&*name)
    };
    let is_described = |path: &&PathBuf| {
        name(path).ends_with(".md")
            && Frontmatter::parse(&cx.text(path))
                .text("description")
                .is_some()
    };
    if let Some(path) = own().find(is_near).or_else(|| own().find(is_described)) {
        let message = format!(
            "Claude Code reads only `SKILL.md`, in capitals, so it never loads `{}`",
            name(path)
        );
        let fix = Fix::move_to(folder.join("SKILL.md")).waking_if(could_wake(&cx.text(path)));
        report
            .file(path, message)
            .help("rename it to `SKILL.md`")
            .fix(fix);
        return;
    }
    let deep: Vec<_> = files
        .iter()
        .filter(|path| path.ends_with("SKILL.md"))
        .filter_map(|path| path.parent())
        .collect();
    for skill in deep.iter().filter(|skill| {
        !loaded.contains(skill.as_os_str()) && !cx.exists(&home.join(name(skill)).join("SKILL.md"))
    }) {
        let message = format!(
            "skills are read one folder deep, so Claude Code never loads this one inside `{}/`",
            name(folder)
        );
        let mend = format!("move its folder to {}", cx.show(&home.join(name(skill))));
        let found = report.file(&skill.join("SKILL.md"), message).help(mend);
        if lists_its_skills(cx, site) {
            found.severity(Severity::Hint);
        }
    }
    let is_material = || {
        cx.setup
            .skills()
            .iter()
            .any(|skill| skill.text.contains(&format!("{}/", name(folder))))
    };
    if deep.is_empty()
        && let Some(path) = own().find(|path| name(path).ends_with(".md"))
        && !Skill::Material.is_in(&name(folder))
        && !is_material()
    {
        report
            .file(
                path,
                format!(
                    "`{}/` has no `SKILL.md`, so Claude Code loads no skill from it",
                    name(folder)
                ),
            )
            .severity(Severity::Warning)
            .help("name the skill's main file `SKILL.md`");
    }
}

/// Whether a plugin's manifest, or its marketplace, names the skills to ship.
fn lists_its_skills(cx: &Context, site: &Site) -> bool {
    let is_in_catalogue = |top: &Path| {
        cx.text(&top.join(plugin::CATALOGUE))
            .contains("\"skills\":")
    };
    site.layout == Layout::Plugin
        && (cx.setup.declared(site, "skills").is_some()
            || site.root.ancestors().take(3).any(is_in_catalogue))
}

/// Skills in a folder that the client doesn't read, and that nothing it does read stands for.
fn elsewhere(cx: &Context, report: &mut Report, site: &Site) {
    let has = |name: &str| cx.exists(&site.root.join(name));
    let mut folders = [OTHER_AGENTS, &[".claude"]].concat();
    if !SHARED_MARKS.iter().any(|mark| has(mark)) {
        folders.push("skills");
    }
    let skills = cx.setup.skills();
    for folder in folders {
        for (name, entry) in cx.list(&site.root.join(folder)) {
            let path = entry.path.join("SKILL.md");
            let is_skill = name != "skills" && entry.is_folder && cx.exists(&path);
            if !is_skill || skills.iter().any(|skill| skill.slug == name) {
                continue;
            }
            let top = cx.setup.places.git_root.as_deref();
            let is_for_claude = top.is_none_or(|top| *top == *site.root)
                && (has("CLAUDE.md") || has(".claude") || folder == "skills");
            let is_shared = has("AGENTS.md") || cx.serves_other_products(site);
            let is_deliberate = skills.iter().any(|it| it.site == *site)
                || has(".claude-plugin")
                || (folder != ".claude" && (is_shared || !is_for_claude));
            let severity = if is_deliberate {
                Severity::Hint
            } else {
                Severity::Warning
            };
            let message = format!(
                "Claude Code doesn't look for skills in `{folder}/`, so it never loads this one"
            );
            report
                .file(&path, message)
                .severity(severity)
                .help(format!("move or link its folder to .claude/skills/{name}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn names_each_wrong_place() {
        for (path, cause) in [
            (".claude/skills/a/skill.md", "in capitals"),
            (".claude/skills/a/a.md", "in capitals"),
            (".claude/skills/group/a/SKILL.md", "one folder deep"),
            (".claude/skills/Synced/SKILL.md", "reserved"),
            (".agents/skills/a/SKILL.md", "in `.agents/skills/`"),
            (".claude/a/SKILL.md", "in `.claude/`"),
        ] {
            assert!(
                findings(&RULE, &[(path, "---\ndescription: a\n---\n")])
                    .concat()
                    .contains(cause),
                "{path}"
            );
        }
    }

    #[test]
    fn leaves_notes_and_a_plugin_among_the_skills_alone() {
        let files = [
            (".claude/skills/README.md", "# Skills"),
            (
                ".claude/skills/kit/.claude-plugin/plugin.json",
                r#"{"name": "kit"}"#,
            ),
            (".claude/skills/kit/skills/a/SKILL.md", "A"),
        ];
        assert_eq!(findings(&RULE, &files), [""; 0]);
    }
}
