//! An index for each `topic!` under `src/language/phrases`, and one of all negations.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use heck::ToKebabCase;

use crate::language::phrases::index::Compiler;
use crate::language::phrases::source;
use crate::{Result, read};

const FOLDER: &str = "src/language/phrases";

/// Writes the indexes, and `topics.rs`, which gives the index for a topic's module.
pub fn write(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut arms = String::new();
    for file in rust_files(Path::new(FOLDER))? {
        let Some(topic) = Topic::declared_in(&file)? else {
            continue;
        };
        let module = module_names(&file);
        let name = module.join("-") + ".bin";
        fs::write(out.join(&name), topic.compiler().finish())?;
        let path = format!("claudegen::{}", module.join("::"));
        writeln!(arms, "b{path:?} => include_bytes!({name:?}),")?;
    }
    let code = format!(
        "const fn compiled(module: &str) -> &'static [u8] {{
            match module.as_bytes() {{ {arms} _ => panic!(\"the build script missed a topic\") }}
        }}"
    );
    fs::write(out.join("topics.rs"), code)?;
    Ok(fs::write(out.join("negations.bin"), negations()?)?)
}

/// The lists of `Negating`, with the lexicon's idioms among its own, and then a list of the
/// lexicon's negations.
fn negations() -> Result<Vec<u8>> {
    let topic = Topic::declared_in(&Path::new(FOLDER).join("ban.rs"))?;
    let topic = topic.ok_or("ban.rs must declare a topic")?;
    let idiom = topic.lists.iter().position(|name| name == "idiom");
    let idiom = idiom.ok_or("ban.rs must have a list of idioms")?;
    let grammar = read("src/language/lexicon/grammar.txt")?;
    let mut compiler = topic.compiler();
    add_list(&mut compiler, &grammar, "idiom", idiom);
    for concept in ["not", "needless", "without"] {
        add_list(&mut compiler, &grammar, concept, topic.lists.len());
    }
    Ok(compiler.finish())
}

struct Topic {
    /// The text of its file of phrases.
    source: String,
    /// The headings, in the order of the enum.
    lists: Vec<String>,
}

impl Topic {
    /// A topic's own test fails if its declaration is misread here.
    fn declared_in(file: &Path) -> Result<Option<Self>> {
        let text = fs::read_to_string(file)?;
        let lines = text.lines().skip_while(|line| *line != "topic! {");
        let code: String = lines.filter(|it| !it.trim().starts_with("//")).collect();
        let Some((_, rest)) = code.split_once(" in \"") else {
            return Ok(None);
        };
        let malformed = || format!("{}: the topic can't be read", file.display());
        let (name, rest) = rest.split_once("\" {").ok_or_else(malformed)?;
        let (variants, _) = rest.split_once('}').ok_or_else(malformed)?;
        let variants = variants.trim().split_terminator(',');
        Ok(Some(Self {
            source: read(file.with_file_name(name))?,
            lists: variants.map(|variant| variant.to_kebab_case()).collect(),
        }))
    }

    fn compiler(&self) -> Compiler {
        let mut compiler = Compiler::default();
        for (number, heading) in self.lists.iter().enumerate() {
            add_list(&mut compiler, &self.source, heading, number);
        }
        compiler
    }
}

fn add_list(compiler: &mut Compiler, source: &str, heading: &str, number: usize) {
    for phrase in source::phrases_under(source, heading) {
        compiler.add(&phrase, number);
    }
}

fn rust_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(rust_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The way from the crate's root to a file's module.
fn module_names(file: &Path) -> Vec<String> {
    let path = file.with_extension("");
    let names = path.iter().skip(1).filter(|name| *name != "mod");
    names.map(|name| name.display().to_string()).collect()
}
