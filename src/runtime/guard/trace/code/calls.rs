//! Tracing the call of a function: what it does to files, and which strings it returns.

use super::super::files::{base_name, folder_name, join};
use super::super::transfer::Transfer;
use super::super::{UNKNOWN, strings, unknown};
use super::terms::Term;
use super::{Arguments, Language, MAX_ALTERNATIVES, Reader, Value, is_opaque, joined, product};
use crate::program::functions::{Does, find};
use crate::program::options::listed;
use crate::program::shell;
use crate::system::disk;

fn without_suffix(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, suffix)| !suffix.contains('/'))
        .map_or(path, |(rest, _)| rest)
}

pub fn is_known(owner: &str, name: &str) -> bool {
    find_member(owner, name).or_else(|| find(name)).is_some()
}

fn find_member(owner: &str, name: &str) -> Option<Does> {
    if owner.is_empty() {
        return None;
    }
    find(&format!("{owner}.{name}"))
}

impl Reader<'_, '_> {
    /// The value of `owner.name`, where it is not called.
    pub(super) fn member(&self, owner: &str, name: &str, of: &Value) -> Value {
        let each =
            |change: fn(&str) -> &str| of.iter().map(|path| change(path).to_owned()).collect();
        match name {
            _ if owner == "env" => self.tracer.variable(name),
            "argv" => self.own(name),
            "url" | "filename" | "dirname" if owner == "meta" => self.own(if name == "dirname" {
                "__dirname"
            } else {
                "__filename"
            }),
            "O_WRONLY" | "O_RDWR" | "O_CREAT" | "O_TRUNC" => vec!["w".to_owned()],
            _ if is_opaque(of) => vec![unknown()],
            "stem" => each(|path| without_suffix(base_name(path))),
            "parent" => each(folder_name),
            "name" => each(base_name),
            "path" | "parents" | "to_s" => of.clone(),
            _ => self.own(&format!(".{name}")),
        }
    }

    fn own(&self, name: &str) -> Value {
        self.names
            .get(name)
            .cloned()
            .unwrap_or_else(|| vec![unknown()])
    }

    pub(super) fn call(
        &mut self,
        owner: &str,
        name: &str,
        receiver: Option<Value>,
        arguments: &Arguments,
    ) -> Value {
        if (owner.is_empty() || owner == "self")
            && let Some(parameters) = self.functions.get_mut(name)
        {
            for ((_, passed), value) in parameters.iter_mut().zip(&arguments.positional) {
                passed.extend(
                    value
                        .iter()
                        .take(MAX_ALTERNATIVES.saturating_sub(passed.len()))
                        .cloned(),
                );
            }
            return vec![unknown()];
        }
        // `require('dotenv').config()` has no name before its dot.
        let is_dotenv = name == "config"
            && self.terms[self.position.saturating_sub(16)..self.position]
                .contains(&Term::Text("dotenv".into()));
        let owner_in_table = if is_dotenv { "dotenv" } else { owner };
        let as_method = match &receiver {
            Some(value) if !is_opaque(value) || find(name).is_none() => find(&format!(".{name}")),
            _ => None,
        };
        let (does, receiver) = if let Some(does) = find_member(owner_in_table, name) {
            (does, None)
        } else if let Some(does) = as_method {
            (does, receiver)
        } else if let Some(does) = find(name) {
            (does, None)
        } else if receiver.is_none()
            && let Some(does) = find(&format!("{name}()"))
        {
            (does, None)
        } else {
            return vec![unknown()];
        };
        let values: Vec<&Value> = receiver.iter().chain(&arguments.positional).collect();
        // A path's `replace` has one argument, and a string's two.
        let does = if does == Does::Replace && values.len() == 2 {
            Does::Move
        } else {
            does
        };
        if !self.is_first_pass && self.tracer.proceed() {
            self.act(does, &values, arguments);
        }
        let value = self.value(does, owner, &values);
        if value.is_empty() {
            vec![unknown()]
        } else {
            value
        }
    }

    fn act(&mut self, does: Does, values: &[&Value], arguments: &Arguments) {
        let named = |names: &str| {
            arguments
                .named
                .iter()
                .find(|(name, _)| listed(names, name))
                .map(|(_, value)| value)
        };
        let nothing = Value::new();
        let first = values
            .first()
            .copied()
            .or_else(|| named("file path dotenv_path files"))
            .unwrap_or(&nothing);
        let second = values.get(1).copied().unwrap_or(&nothing);
        let tracer = &mut *self.tracer;
        let pairs = first
            .iter()
            .flat_map(|from| second.iter().map(move |to| (from, to)))
            .take(MAX_ALTERNATIVES);
        match does {
            Does::Open if self.language == Language::Perl => {
                for text in product(
                    second,
                    values.get(2).copied().unwrap_or(&vec![String::new()]),
                    |mode, file| [mode.split(':').next().unwrap_or(mode), file].concat(),
                ) {
                    let file = text.trim_start_matches(['<', '>', '+', ' ']);
                    if text.starts_with(['>', '+']) {
                        tracer.write(file)
                    } else {
                        tracer.load(file)
                    }
                }
            }
            Does::Open => {
                let mode = named("mode flag flags").unwrap_or(second).concat();
                let writes = (mode.len() <= 3 && mode.contains(['w', 'a', 'x', '+']))
                    || named("inplace").is_some();
                for file in first {
                    if writes {
                        tracer.write(file)
                    } else {
                        tracer.load(file)
                    }
                }
            }
            Does::ReadEnvironment if is_opaque(first) => tracer.load(".env"),
            Does::Read | Does::ReadEnvironment => {
                for file in first {
                    tracer.load(file);
                }
            }
            Does::Write => {
                for file in first {
                    tracer.write(file);
                }
            }
            Does::Remove => {
                for file in first {
                    tracer.remove(file, true);
                }
            }
            Does::Move | Does::Copy => {
                for (from, to) in pairs {
                    let transfer = Transfer {
                        moves: does == Does::Move,
                        ..Transfer::default()
                    };
                    if tracer.is_folder(from) {
                        transfer.onto(tracer, from, to)
                    } else {
                        transfer.to(tracer, from, to)
                    }
                }
            }
            Does::Link => {
                for (target, name) in pairs {
                    tracer.run(&strings(&["ln", "-s", target, name]), "");
                }
            }
            Does::Run => {
                let folder = named("cwd chdir").and_then(|folders| folders.first());
                let words: Vec<_> = values.iter().copied().flatten().cloned().collect();
                tracer.in_folder(folder.map(String::as_str), |tracer| match first.first() {
                    // Many a `run` and `call` is given something other than a command.
                    Some(line) if line.contains(' ') => {
                        for line in first {
                            tracer.script(&shell::parse(line).unwrap_or_default(), UNKNOWN);
                        }
                    }
                    Some(program) if program != UNKNOWN => {
                        tracer.run(&words, UNKNOWN);
                    }
                    _ => {}
                });
            }
            _ => {}
        }
    }

    fn value(&mut self, does: Does, owner: &str, values: &[&Value]) -> Value {
        let here = vec![".".to_owned()];
        let (first, rest) = values
            .split_first()
            .map_or((&here, values), |(first, rest)| (*first, rest));
        let second = rest
            .first()
            .and_then(|value| value.first())
            .map_or("", String::as_str);
        let tracer = &mut *self.tracer;
        let each = |change: &mut dyn FnMut(&str) -> Value| {
            first.iter().flat_map(|text| change(text)).collect()
        };
        let fold = |combine: &dyn Fn(&str, &str) -> String| {
            rest.iter()
                .fold(first.clone(), |left, right| product(&left, right, combine))
        };
        let value = match does {
            Does::Same => first.clone(),
            Does::JoinPaths => fold(&joined),
            Does::Beside => fold(&|path, script| joined(folder_name(script), path)),
            Does::WithSuffix => fold(&|path, suffix| [without_suffix(path), suffix].concat()),
            Does::WithName => fold(&|path, name| join(folder_name(path), name)),
            Does::JoinText if self.language == Language::Python => {
                vec![
                    rest.first()
                        .map(|list| list.join(&first.concat()))
                        .unwrap_or_default(),
                ]
            }
            Does::JoinText => vec![first.join(second)],
            Does::Split => each(&mut |text| {
                text.split(if second.is_empty() { " " } else { second })
                    .map(str::to_owned)
                    .collect()
            }),
            Does::Format => fold(&|text, value| text.replacen("{}", value, 1)),
            Does::Replace => match rest {
                [_, to] if !second.is_empty() => {
                    product(first, to, |text, to| text.replacen(second, to, 1))
                }
                _ => Value::new(),
            },
            Does::Folder => each(&mut |path| vec![folder_name(path).to_owned()]),
            Does::Name => each(&mut |path| vec![base_name(path).to_owned()]),
            Does::Glob if rest.is_empty() || listed("glob Dir fs", owner) => {
                each(&mut |pattern| tracer.own_glob(pattern))
            }
            Does::Glob => each(&mut |folder| tracer.own_glob(&join(folder, second))),
            Does::GlobBelow => {
                each(&mut |folder| tracer.own_glob(&join(folder, &join("**", second))))
            }
            Does::ListNames => {
                return each(&mut |folder| {
                    tracer
                        .names(folder)
                        .into_iter()
                        .take(MAX_ALTERNATIVES)
                        .collect()
                });
            }
            Does::ListPaths => each(&mut |folder| {
                tracer
                    .names(folder)
                    .iter()
                    .map(|name| join(folder, name))
                    .collect()
            }),
            Does::Walk => each(&mut |folder| {
                tracer
                    .tree(folder)
                    .iter()
                    .filter(|entry| !entry.is_folder)
                    .map(|entry| join(folder, &entry.relative))
                    .collect()
            }),
            Does::CurrentFolder => vec![disk::slashed(&tracer.shell.cwd)],
            Does::Home if values.is_empty() => tracer.variable("HOME"),
            Does::Home => {
                each(&mut |path| vec![path.replacen('~', &tracer.variable("HOME").concat(), 1)])
            }
            Does::Variable => each(&mut |name| tracer.variable(name)),
            Does::ChangeFolder => {
                tracer.shell.cwd = tracer.path(first.first().map_or(UNKNOWN, String::as_str));
                Value::new()
            }
            Does::EndsWith => {
                let fits = |text: &String| {
                    rest.iter()
                        .copied()
                        .flatten()
                        .any(|end| text.ends_with(end))
                };
                if let Some(value) = self.names.get_mut(owner) {
                    value.retain(fits);
                }
                Value::new()
            }
            _ => Value::new(),
        };
        self.tracer
            .sample(value)
            .into_iter()
            .filter(|text| text.len() <= shell::MAX_BYTES)
            .collect()
    }
}
