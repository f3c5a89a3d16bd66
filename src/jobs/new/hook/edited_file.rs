//! Fitting a command to the one file that Claude has edited.

use indexmap::IndexSet;

use crate::runtime::hook::FILE_PLACEHOLDER;
use crate::survey::Survey;
use crate::survey::tools::{self, FileTool};

/// The globs of the files that a line understands. None, which means all, if a tool is unknown.
pub(super) fn understood_by(line: &str) -> Vec<String> {
    let globs: Option<IndexSet<_>> = line
        .split("&&")
        .map(|command| Some(FileTool::of(command)?.files))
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
    let mut program = words.first().copied().unwrap_or_default();
    let mut pieces = vec![command];
    if let Some(tool) = FileTool::of(command) {
        if program == tool.program && survey.has_local_tool(program) {
            pieces.insert(0, "npx --no-install");
        }
        if words.last() == Some(&tool.program) && !tool.options.is_empty() {
            pieces.push(tool.options);
        }
        program = tool.program;
    }
    let names_files = |word: &&str| matches!(*word, "." | "./..." | "cd") || word.ends_with('/');
    if !tools::works_on_whole_project(program) && !words.iter().any(names_files) {
        pieces.push(FILE_PLACEHOLDER);
    }
    pieces.join(" ")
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
