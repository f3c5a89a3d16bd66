//! What a task's verb means, and which verbs can take its place.

use std::sync::LazyLock;

use super::sheet::{self, Section, in_script};
use crate::language::fold::folded;
use crate::language::writing::Tongue;
use crate::language::writing::english::{before_vowel, leading_verb};

static SHEET: LazyLock<Vec<Section>> = LazyLock::new(|| sheet::sections(include_str!("verbs.txt")));

/// How many of a row's Chinese verbs are fit to be written.
const WRITTEN: usize = 2;

pub struct Meaning {
    pub action: &'static str,
    pub doer: &'static str,
    pub synonyms: Vec<String>,
}

pub fn meaning(verb: &str) -> Option<Meaning> {
    let (_, row) = sheet::rows(&SHEET, "en").iter().find(|row| row.0 == verb)?;
    let mut values = row.split(" | ");
    Some(Meaning {
        action: values.next()?,
        doer: values.next()?,
        synonyms: values.map(str::to_owned).collect(),
    })
}

/// The verb of one who looks for something.
pub const SEEKING: &str = "find";

/// The verb for meeting a situation.
pub fn response(is_trouble: bool) -> &'static str {
    if is_trouble { "debug" } else { "handle" }
}

/// One word for a verb of two, where there is one: "import" for "bring in".
pub fn naming_verb(verb: &str) -> String {
    let synonyms = meaning(verb).map(|it| it.synonyms).unwrap_or_default();
    match verb.split_once(' ') {
        Some(("set" | "roll" | "back", particle)) if particle != "out" => verb.replace(' ', ""),
        Some((word, particle)) if leading_verb(particle).is_none() => {
            let single = synonyms.into_iter().find(|it| !it.contains(' '));
            single.unwrap_or_else(|| word.to_owned())
        }
        _ => verb.to_owned(),
    }
}

pub fn is_verb(word: &str) -> bool {
    meaning(word).is_some()
}

/// "reviewer" for "review". Without a verb, one who checks.
pub fn doer(verb: Option<&str>) -> String {
    let Some(verb) = verb else {
        return "checker".to_owned();
    };
    let word = verb.split(' ').next().unwrap_or(verb);
    if let Some(meaning) = meaning(verb).or_else(|| meaning(word)) {
        return meaning.doer.to_owned();
    }
    match word.strip_suffix("ate") {
        Some(stem) => format!("{stem}ator"),
        None if word.ends_with("fy") => format!("{}ier", word.trim_end_matches('y')),
        None => format!("{}er", before_vowel(word).trim_end_matches('e')),
    }
}

/// The action of a Chinese verb that others can replace, and those others.
pub fn chinese_synonyms(verb: &str, tongue: Tongue) -> Option<(&'static str, Vec<String>)> {
    let verb = folded(verb);
    let mut rows = sheet::rows(&SHEET, "zh").iter();
    let (action, row) = rows.find(|row| row.1.split(" | ").any(|it| folded(it) == verb))?;
    let others = row
        .split(" | ")
        .take(WRITTEN)
        .map(|it| in_script(it, tongue));
    let is_another = |other: &String| !folded(other).contains(&verb) && !verb.contains(other);
    Some((action, others.filter(is_another).collect()))
}

pub fn mainland_words() -> &'static [(&'static str, &'static str)] {
    sheet::rows(&SHEET, "mainland")
}
