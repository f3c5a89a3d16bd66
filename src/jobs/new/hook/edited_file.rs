//! Fitting a command to the one file that Claude has edited.

use indexmap::IndexSet;

use crate::runtime::hook::FILE_PLACEHOLDER;
use crate::survey::Survey;
use crate::survey::tools::{self, Tool};

/// The globs of the files that a line understands. None, which means all, if a tool is unknown.
pub(super) fn understood_by(line: &str) -> Vec<String> {
    let globs: Option<IndexSet<_>> = line
        .split("&&")
        .map(|command| {
            let words: Vec<_> = command.split_whitespace().collect();
            match Tool::within(&words) {
                Some((tool, _)) => Some(tool.files()),
                None => None,
            }
        })
        .collect();
    globs.into_iter().flatten().map(str::to_owned).collect()
}

/// The line as it has to be to work on the edited file. Only a chain of commands is changed.
pub(super) fn fitted(line: &str, survey: &Survey<'_>) -> String {
    if line.contains(FILE_PLACEHOLDER) || line.contains(['|', ';', '>', '#', '\n']) {
        return line.to_owned();
    }
    let commands: Vec<_> = line
        .split(" && ")
        .map(|command| with_file(command, survey))
        .collect();
    commands.join(" && ")
}

fn with_file(command: &str, survey: &Survey<'_>) -> String {
    let words: Vec<_> = command.split_whitespace().collect();
    let program = words.first().copied().unwrap_or_default();
    let names_files = |word: &&str| matches!(*word, "." | "./..." | "cd") || word.ends_with('/');
    let Some((tool, name)) = Tool::within(&words) else {
        if tools::works_on_whole_project(program) || words.iter().any(names_files) {
            return command.to_owned();
        }
        return format!("{command} {FILE_PLACEHOLDER}");
    };
    let home = survey.home_of(tool, "");
    if name == (0..words.len()) {
        let line = crate::survey::chain([&survey.on_file(tool, home)]);
        return line.replace("{folder}", "./...");
    }
    let mut line = command.to_owned();
    if program == tool.program() {
        line.replace_range(..program.len(), &survey.launcher(tool, home));
    }
    match tool.file_operand() {
        Some(operand) if !words.iter().any(names_files) => {
            format!("{line} {}", operand.replace("{folder}", "./..."))
        }
        _ => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_added_only_where_it_belongs() {
        let setup = crate::testing::setup_of([("node_modules/.bin/eslint", "")]);
        for (typed, meant) in [
            ("prettier", "prettier --write {file}"),
            ("eslint --fix", "npx --no-install eslint --fix {file}"),
            (
                "pnpm exec biome format && ./mine",
                "pnpm exec biome format {file} && ./mine {file}",
            ),
            ("npm run lint", "npm run lint"),
            ("black .", "black ."),
            ("./mine | head", "./mine | head"),
        ] {
            assert_eq!(fitted(typed, &Survey::of(&setup)), meant);
        }
    }
}
