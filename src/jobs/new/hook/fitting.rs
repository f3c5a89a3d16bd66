//! Fitting the work that a text lists to the project: its own tools, started its own way, in the
//! right package, and on no more than the edited file.

use indexmap::{IndexMap, IndexSet};

use super::orders::{Order, What};
use crate::claude::facts::limits::BRACE_EXPANSIONS;
use crate::format::glob;
use crate::language::phrases::request::{Chore, Part};
use crate::language::phrases::{self, Phrases};
use crate::language::words::words;
use crate::runtime::hook::Placeholder;
use crate::survey::tools::{self, Tool};
use crate::survey::{self, Command, Ecosystem, Proof, Survey};

/// More commands than this for one chore are a guess, so the person is asked.
const MAX_PACKAGES: usize = 4;

pub(super) struct Fitting<'a> {
    pub survey: &'a Survey<'a>,
    /// Whether the commands are to work on the file that Claude has edited.
    pub is_for_file: bool,
    /// The files that the hook is about, if anything says.
    pub globs: &'a [String],
}

/// The part of the project that an item of the text narrows its work to.
#[derive(Clone, Copy, Default)]
struct Area<'a> {
    folder: &'a str,
    ecosystem: Option<Ecosystem>,
}

impl<'a> Fitting<'a> {
    /// The commands for all the orders, or else the item for which there is none.
    pub fn commands<'t>(&self, orders: &[Order<'t>]) -> Result<Vec<Command>, &'t str> {
        let mut commands = Vec::new();
        let mut area = Area::default();
        for order in orders {
            let own_area = self.area(order);
            let found = match &order.what {
                What::Command(line) => {
                    let folder = own_area.unwrap_or(area).folder;
                    self.named(line, folder, orders)
                }
                What::Task(name) => self.task(std::slice::from_ref(name), ""),
                What::Chore(chore) if is_done_by_command(*chore, order, orders) => continue,
                What::Chore(chore) => self.chore(*chore, order.item, own_area.unwrap_or_default()),
                What::Unknown => Vec::new(),
            };
            if found.is_empty() {
                return Err(order.item);
            }
            area = own_area.unwrap_or(area);
            for command in found {
                if !commands.contains(&command) {
                    commands.push(command);
                }
            }
        }
        Ok(commands)
    }

    /// The commands of a line as they have to be here. Only a plain chain of them is changed.
    pub fn line(&self, line: &str, folder: &str) -> Vec<Command> {
        let is_placed = line.starts_with("cd ") || line.contains(" cd ");
        if is_placed || Placeholder::is_in(line) || line.contains(['|', ';', '>', '#', '\n']) {
            return vec![Command::new("", line)];
        }
        let commands = line.split(" && ");
        commands.map(|it| self.command(it, folder)).collect()
    }

    /// A program that is named alone does the chores that the text names: "format with ruff".
    fn named(&self, line: &str, folder: &str, orders: &[Order<'_>]) -> Vec<Command> {
        let mut commands = Vec::new();
        for order in orders {
            if let What::Chore(chore) = order.what
                && let Some(tool) = Tool::of_program(line, chore)
            {
                commands.push(self.whole_tool(tool, folder));
            }
        }
        if commands.is_empty() {
            return self.line(line, folder);
        }
        commands
    }

    fn command(&self, line: &str, folder: &str) -> Command {
        let words: Vec<_> = line.split_whitespace().collect();
        let program = words.first().copied().unwrap_or_default();
        let found = Tool::within(&words);
        let mut command = Command::new("", line);
        let mut operand = Some(Placeholder::File.text());
        match &found {
            Some((tool, name)) if *name == (0..words.len()) && program == tool.program() => {
                return self.whole_tool(tool, folder);
            }
            Some((tool, name)) => {
                command = self.tool_with_arguments(tool, &words, name.clone(), folder);
                operand = tool.file_operand();
            }
            None if tools::works_on_whole_project(program) => operand = None,
            None => {
                if let Some(own) = self.survey.launcher_of_dependency(program) {
                    command = Command::new(&own.folder, line.replacen(program, &own.line, 1));
                }
            }
        }
        let names_files =
            |word: &&str| *word == "." || word.ends_with("/...") || word.ends_with('/');
        if let Some(operand) = operand
            && self.is_for_file
            && !words.iter().any(names_files)
        {
            command.line = format!("{} {operand}", command.line);
            if let Some((tool, _)) = found {
                let home = self.survey.home_of(tool, folder);
                command = self.survey.for_one_file(command, tool, home);
            }
        }
        command
    }

    fn whole_tool(&self, tool: &'static Tool, folder: &str) -> Command {
        let home = self.survey.home_of(tool, folder);
        if self.is_for_file {
            self.survey.on_file(tool, home)
        } else {
            self.survey.on_package(tool, home)
        }
    }

    /// The person's own arguments stay, and so does a runner that they named.
    fn tool_with_arguments(
        &self,
        tool: &'static Tool,
        words: &[&str],
        name: std::ops::Range<usize>,
        folder: &str,
    ) -> Command {
        let home = self.survey.home_of(tool, folder);
        let arguments = &words[name.end..];
        let is_path = |word: &&str| !word.starts_with('.') && self.survey.exists(word);
        let mut folder = home.map_or("", |package| &package.folder);
        if arguments.iter().any(is_path) {
            folder = "";
        }
        let mut line = words[..=name.start].join(" ");
        if line == tool.program() {
            line = self.survey.launcher(tool, home);
        }
        line += &tool.name[tool.program().len()..];
        if arguments.is_empty() && self.is_for_file {
            line += &tool.file_flags();
        }
        let pieces = [&[line.as_str()], arguments].concat();
        Command::new(folder, pieces.join(" "))
    }

    fn chore(&self, chore: Chore, item: &str, area: Area<'_>) -> Vec<Command> {
        let kinds = [Part::Integration, Part::EndToEnd];
        if chore == Chore::Test
            && let Some(kind) = kinds.into_iter().find(|kind| kind.is_in(item))
        {
            return self.task(&test_task_names(kind), area.folder);
        }
        if self.is_for_file && matches!(chore, Chore::Format | Chore::Lint) {
            let commands = self.file_tools(chore, area);
            // In a workspace, a script would work on every package after each edit.
            if !commands.is_empty() || self.survey.packages().len() > 1 {
                return commands;
            }
        }
        let mut found = Vec::new();
        if chore == Chore::Test && Part::Unit.is_in(item) {
            found = self.task(&test_task_names(Part::Unit), area.folder);
        }
        if found.is_empty() {
            let all = self.survey.commands_for(chore, area.folder, area.ecosystem);
            found.extend(all.into_iter().map(|command| command.value));
        }
        if found.is_empty() && area.folder.is_empty() && area.ecosystem.is_none() {
            found.extend(
                self.survey
                    .command_for(chore)
                    .map(|it| Command::new("", it)),
            );
        }
        if found.len() > MAX_PACKAGES {
            found.clear();
        }
        found
    }

    fn file_tools(&self, chore: Chore, area: Area<'_>) -> Vec<Command> {
        let mut tools = self.survey.file_tools(chore);
        tools.retain(|it| {
            let folder = it.folder();
            let is_near =
                survey::is_within(folder, area.folder) || survey::is_within(area.folder, folder);
            let understands = |glob: &String| understands(it.tool.files(), glob);
            is_near
                && area
                    .ecosystem
                    .is_none_or(|own| it.tool.ecosystem == Some(own))
                && (self.globs.is_empty() || self.globs.iter().any(understands))
        });
        if tools.iter().any(|it| it.proof > Proof::Present) {
            tools.retain(|it| it.proof > Proof::Present);
        }
        let tools = tools.iter();
        tools
            .map(|it| self.survey.on_file(it.tool, it.package))
            .collect()
    }

    /// The top task in a folder that has the first of these names that any has.
    fn task(&self, names: &[String], folder: &str) -> Vec<Command> {
        let mut tasks = names.iter().flat_map(|name| self.survey.tasks_named(name));
        let task = tasks.find(|task| survey::is_within(&task.folder, folder));
        Vec::from_iter(task.map(|task| Command::new(&task.folder, &task.command)))
    }

    /// The package or language that the order's item names, outside its command.
    fn area(&self, order: &Order<'_>) -> Option<Area<'a>> {
        let item = match &order.what {
            What::Command(line) | What::Task(line) => order.item.replace(line, " "),
            What::Chore(_) | What::Unknown => order.item.to_owned(),
        };
        let packages = self.survey.packages();
        let below = || packages.iter().filter(|it| !it.folder.is_empty());
        let is_named = |name: &str| {
            Chore::find_any(name).next().is_none()
                && (item.contains(&format!("/{name}")) || phrases::holds(&item, name))
        };
        let mut sides = [Part::Backend, Part::Frontend].into_iter();
        let side = sides.find(|side| side.is_in(&item));
        let package = below()
            .find(|it| is_named(it.name()))
            .or_else(|| below().find(|it| side.is_some_and(|side| side.is(it.name()))));
        if let Some(package) = package {
            let folder = &package.folder;
            return Some(Area {
                folder,
                ecosystem: None,
            });
        }
        let mut languages = words(&item).map(|word| word.text.to_lowercase());
        let ecosystem = languages.find_map(|name| Ecosystem::of_language(&name))?;
        let is_here = packages.iter().any(|it| it.ecosystem == ecosystem);
        is_here.then_some(Area {
            folder: "",
            ecosystem: Some(ecosystem),
        })
    }
}

/// Whether a chore's word only says what one of the text's commands is for.
pub(super) fn is_done_by_command(chore: Chore, order: &Order<'_>, orders: &[Order<'_>]) -> bool {
    orders.iter().any(|other| {
        let (What::Command(line) | What::Task(line)) = &other.what else {
            return false;
        };
        let words: Vec<_> = line.split_whitespace().collect();
        let tool = Tool::within(&words).map(|(tool, _)| tool);
        let says_how = tool.is_none() && other.item == order.item;
        says_how
            || chore.is_in(line)
            || tool.is_some_and(|tool| tool.chore == chore)
            || Tool::of_program(line, chore).is_some()
            || (chore != Chore::Test && other.item == order.item)
    })
}

fn test_task_names(kind: Part) -> Vec<String> {
    let mut names = Vec::new();
    for word in kind.phrases() {
        for form in ["test:@", "test-@", "test_@", "@-test", "@-tests", "@"] {
            names.push(form.replace('@', &word));
        }
    }
    names
}

/// One line for each set of commands that shares its files. Each line gets a handler of its own.
pub(super) fn lines_by_files(commands: &[Command]) -> Vec<String> {
    let mut groups: IndexMap<_, Vec<&Command>> = IndexMap::new();
    for command in commands {
        let Some(tool) = tool_of(&command.line) else {
            return vec![survey::chain(commands)];
        };
        let key = (tool.ecosystem, &command.folder);
        groups.entry(key).or_default().push(command);
    }
    groups.into_values().map(survey::chain).collect()
}

/// The globs of the files that a line understands. None, which means all, if a tool is unknown.
pub(super) fn understood_by(line: &str) -> Vec<String> {
    let mut start = String::new();
    let mut globs = IndexSet::new();
    for command in line.split("&&") {
        let words = shlex::split(command).unwrap_or_default();
        if let [cd, folder] = &words[..]
            && cd == "cd"
        {
            let is_inside = globs.is_empty() && !folder.starts_with(['.', '/', '~', '$']);
            if !is_inside {
                return Vec::new();
            }
            start = format!("{}/**/", glob::escape(folder.trim_end_matches('/')));
            continue;
        }
        let Some(tool) = tool_of(command) else {
            return Vec::new();
        };
        globs.insert(format!("{start}{}", tool.files()));
    }
    globs.into_iter().collect()
}

/// The globs that a text gives, less the files that the line's tools would not understand.
pub(super) fn narrowed(globs: Vec<String>, line: &str) -> Vec<String> {
    let understood = understood_by(line);
    let mut narrowed = Vec::new();
    for glob in &globs {
        let folder = glob.strip_suffix("/**").or(glob.strip_suffix('/'));
        for files in &understood {
            let (_, name) = survey::split(files);
            match folder {
                Some(folder) => narrowed.push(format!("{folder}/**/{name}")),
                None if understands(name, glob) && name != files && !glob.contains('/') => {
                    narrowed.push(files.replace(name, glob));
                }
                None if understands(name, glob) => narrowed.push(glob.clone()),
                None => {}
            }
        }
    }
    narrowed.dedup();
    if narrowed.is_empty() { globs } else { narrowed }
}

/// Whether a tool for these files has work among those that a glob covers.
fn understands(files: &str, glob: &str) -> bool {
    let sample = super::samples::path(glob);
    !survey::split(&sample).1.contains('.')
        || glob::any_covers(&[files], &sample, BRACE_EXPANSIONS).unwrap_or(false)
}

fn tool_of(command: &str) -> Option<&'static Tool> {
    let words: Vec<_> = command.split_whitespace().collect();
    let (tool, _) = Tool::within(&words)?;
    Some(tool)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_added_only_where_it_belongs() {
        let setup = crate::testing::setup_of([("node_modules/.bin/eslint", "")]);
        let fitting = Fitting {
            survey: &Survey::of(&setup),
            is_for_file: true,
            globs: &[],
        };
        for (typed, meant) in [
            ("prettier", "prettier --write {file}"),
            ("npx prettier", "npx prettier --write {file}"),
            ("eslint --fix", "npx --no-install eslint --fix {file}"),
            (
                "pnpm exec biome format && ./mine",
                "pnpm exec biome format --write {file} && ./mine {file}",
            ),
            ("go vet", "go vet {folder}"),
            ("npm run lint", "npm run lint"),
            ("black .", "black ."),
            ("./mine | head", "./mine | head"),
        ] {
            assert_eq!(survey::chain(&fitting.line(typed, "")), meant);
        }
    }
}
