//! Scoring a prompt against everything in a listing at once, through an inverted index.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::estimate::{Basis, Estimate, Rival};
use super::lexicon::Lexicon;
use super::model::{self, Contest};
use super::profile::{Profile, Prompt, Shared};
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::claude::client::memory::PathFilter;
use crate::claude::facts::Kind;
use crate::format::glob::PathPattern;
use crate::language::words;

/// A sibling within this share of an entry's closeness ties with it.
const TIE: f32 = 0.03;

/// For each term or gram, the candidates that hold it and its share of their length.
#[derive(Debug, Default)]
struct Postings(Vec<Vec<(u32, f32)>>);

impl Postings {
    fn add(&mut self, key: usize, candidate: usize, share: f32) {
        self.0.resize_with(self.0.len().max(key + 1), Vec::new);
        self.0[key].push((candidate as u32, share));
    }

    fn accumulate(&self, key: usize, share: f32, sums: &mut [f32]) {
        for (candidate, theirs) in self.0.get(key).into_iter().flatten() {
            sums[*candidate as usize] += share * theirs;
        }
    }
}

#[derive(Debug)]
struct Candidate<'a> {
    entry: &'a Entry<'a>,
    profile: Profile,
}

/// A clone shares the index, and so is cheap enough to make one for each thread.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    listing: &'a Listing<'a>,
    lexicon: Lexicon,
    candidates: Arc<[Candidate<'a>]>,
    by_path: FxHashMap<&'a Path, usize>,
    /// The candidates that are hidden until a file is touched.
    waiting: Vec<(usize, Vec<PathPattern>)>,
    terms: Arc<Postings>,
    grams: Arc<Postings>,
}

/// One prompt, measured against every candidate.
struct Field<'t> {
    prompt: Prompt<'t>,
    /// The sum of two cosines, on terms and on grams. Negative for a candidate that this prompt
    /// leaves hidden.
    closeness: Vec<f32>,
    visible: usize,
    /// The two closest candidates, of those that share anything with it.
    leaders: [Option<usize>; 2],
}

impl Field<'_> {
    /// The sibling that this candidate has to beat.
    fn closest_to(&self, index: usize) -> Option<usize> {
        self.leaders
            .into_iter()
            .flatten()
            .find(|leader| *leader != index)
    }
}

impl<'a> Scorer<'a> {
    pub fn new(listing: &'a Listing<'a>) -> Self {
        let mut lexicon = Lexicon::default();
        let mut candidates = Vec::new();
        let mut waiting = Vec::new();
        let mut terms = Postings::default();
        let mut grams = Postings::default();
        for entry in listing.entries() {
            let index = candidates.len();
            let text = match &entry.standing {
                Standing::Listed => &entry.text,
                Standing::OverBudget | Standing::NameOnly => "",
                Standing::Waiting { paths } => {
                    waiting.push((index, PathFilter(paths.clone()).patterns().collect()));
                    &entry.text
                }
                _ => continue,
            };
            let name = format!(
                "{} {}",
                entry.short_name(),
                entry.alias.as_deref().unwrap_or_default()
            );
            let profile = Profile::new(&mut lexicon, &name, text);
            for (term, (_, weight)) in &profile.terms {
                terms.add(*term, index, weight / profile.lengths.terms);
            }
            for (gram, weight) in &profile.grams {
                grams.add(*gram, index, weight / profile.lengths.grams);
            }
            candidates.push(Candidate { entry, profile });
        }
        let by_path = candidates
            .iter()
            .zip(0..)
            .map(|(it, index)| (it.entry.document.path.as_path(), index))
            .collect();
        Self {
            listing,
            lexicon,
            candidates: candidates.into(),
            by_path,
            waiting,
            terms: terms.into(),
            grams: grams.into(),
        }
    }

    /// Whether the prompt would reach this entry, beside all the others.
    pub fn estimate(&mut self, entry: &Entry<'_>, prompt: &str) -> Estimate {
        if let Some(called) = self.called_by(prompt) {
            let is_own = called.document.path == entry.document.path;
            let rival = (!is_own).then(|| Rival {
                name: called.name.clone(),
                tied: false,
            });
            return Estimate {
                rival,
                ..Estimate::certain(is_own, Basis::Command)
            };
        }
        let field = self.measure(prompt);
        match self.by_path.get(entry.document.path.as_path()) {
            Some(&index) if field.closeness[index] >= 0.0 => self.judge(&field, index),
            _ => Estimate::certain(false, Basis::Hidden),
        }
    }

    /// The entries that share most with the prompt, likeliest first.
    pub fn rank(&mut self, prompt: &str, limit: usize) -> Vec<(&'a Entry<'a>, Estimate)> {
        if let Some(called) = self.called_by(prompt) {
            return vec![(called, Estimate::certain(true, Basis::Command))];
        }
        let field = self.measure(prompt);
        let mut closest: Vec<_> = (0..self.candidates.len())
            .filter(|index| field.closeness[*index] > 0.0)
            .collect();
        closest.sort_by(|a, b| field.closeness[*b].total_cmp(&field.closeness[*a]));
        let judged = closest
            .into_iter()
            .take(limit)
            .map(|index| (self.candidates[index].entry, self.judge(&field, index)));
        let mut ranked: Vec<_> = judged.collect();
        ranked.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        ranked
    }

    /// The skill that the prompt starts by `/name`.
    fn called_by(&self, prompt: &str) -> Option<&'a Entry<'a>> {
        let name = prompt
            .strip_prefix('/')?
            .split(char::is_whitespace)
            .next()?;
        self.listing.entries().find(|entry| {
            let is_callable = match &entry.standing {
                Standing::Waiting { .. } => false,
                Standing::Overridden { value } => value != "off",
                _ => entry.kind == Kind::Skill && entry.loads(),
            };
            is_callable
                && entry.answers_to(name)
                && entry.document.frontmatter.flag("user-invocable") != Some(false)
        })
    }

    fn measure<'t>(&mut self, text: &'t str) -> Field<'t> {
        let prompt = Prompt::new(&mut self.lexicon, text);
        let mut closeness = vec![0.0; self.candidates.len()];
        for (term, weight) in &prompt.terms {
            self.terms
                .accumulate(*term, weight / prompt.lengths.terms, &mut closeness);
        }
        for (gram, weight) in &prompt.grams {
            self.grams
                .accumulate(*gram, weight / prompt.lengths.grams, &mut closeness);
        }
        let mut visible = closeness.len();
        let files: Vec<_> = if self.waiting.is_empty() {
            Vec::new()
        } else {
            file_names(text).collect()
        };
        for (index, patterns) in &self.waiting {
            if !files
                .iter()
                .any(|file| patterns.iter().any(|pattern| pattern.covers(file)))
            {
                closeness[*index] = -1.0;
                visible -= 1;
            }
        }
        let mut leaders = [None; 2];
        let mut to_beat = [0.0; 2];
        for (index, &closeness) in closeness.iter().enumerate() {
            if closeness > to_beat[0] {
                leaders = [Some(index), leaders[0]];
                to_beat = [closeness, to_beat[0]];
            } else if closeness > to_beat[1] {
                leaders[1] = Some(index);
                to_beat[1] = closeness;
            }
        }
        Field {
            prompt,
            closeness,
            visible,
            leaders,
        }
    }

    fn judge(&self, field: &Field<'_>, index: usize) -> Estimate {
        let chance = |index: usize| {
            self.probability(
                field,
                index,
                &self.candidates[index].profile.shared_with(&field.prompt),
            )
        };
        let rival = field.closest_to(index).and_then(|sibling| {
            let ratio = (field.closeness[sibling] / field.closeness[index]).sqrt();
            let is_serious = ratio >= 1.0 - TIE && chance(sibling) >= 0.5;
            is_serious.then(|| Rival {
                name: self.candidates[sibling].entry.name.clone(),
                tied: ratio <= 1.0 + TIE,
            })
        });
        let profile = &self.candidates[index].profile;
        let shared = profile.shared_with(&field.prompt);
        Estimate::new(
            &self.lexicon,
            &field.prompt,
            profile,
            &shared,
            self.probability(field, index, &shared),
            rival,
        )
    }

    fn probability(&self, field: &Field<'_>, index: usize, shared: &[Shared]) -> f32 {
        let contest = Contest {
            own: field.closeness[index].sqrt(),
            best_sibling: field
                .closest_to(index)
                .map_or(0.0, |sibling| field.closeness[sibling].sqrt()),
            siblings: field.visible - 1,
        };
        model::probability(
            &self.lexicon,
            &field.prompt,
            &self.candidates[index].profile,
            shared,
            contest,
        )
    }
}

/// The words of a prompt as paths: Claude would open a file that is named, and so wake a skill that
/// waits for it.
fn file_names(prompt: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |c: char| {
        (c.is_alphanumeric() && !words::is_unspaced(c)) || words::is_mark(c) || "./_-[]".contains(c)
    };
    let names = prompt
        .split(move |c| !is_in_path(c))
        .map(|name| name.trim_start_matches("./").trim_end_matches('.'));
    names.filter(|name| name.contains(['.', '/']) || name.starts_with(char::is_uppercase))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::setup_of;
    use crate::trigger::Verdict::{self, Match, NoMatch, Unsure};

    const SKILLS: [(&str, &str); 6] = [
        (
            "plots",
            "description: Draws charts and graphs from CSV data. \
             Do not use for maps or floor plans.",
        ),
        (
            "notes",
            "description: Writes release notes from commits. \
             Use for \"what shipped\" and changelogs.",
        ),
        (
            "fanyi",
            "description: 將技術文件翻譯成英文，並保留程式碼區塊。",
        ),
        ("gijiroku", "description: 会議の議事録を作成して要約する。"),
        (
            "schema",
            "description: Reviews database migrations for locking\npaths: '*.sql'",
        ),
        (
            "ship",
            "description: Deploys the site to production\ndisable-model-invocation: true",
        ),
    ];

    fn estimate(name: &str, prompt: &str) -> Estimate {
        estimate_among(SKILLS, name, prompt)
    }

    fn estimate_among<const N: usize>(
        skills: [(&str, &str); N],
        name: &str,
        prompt: &str,
    ) -> Estimate {
        let file = |(name, fields)| {
            (
                format!(".claude/skills/{name}/SKILL.md"),
                format!("---\n{fields}\n---\n"),
            )
        };
        let setup = setup_of(skills.map(file));
        let listing = Listing::of(&setup);
        Scorer::new(&listing).estimate(
            listing.entries().find(|entry| entry.name == name).unwrap(),
            prompt,
        )
    }

    #[test]
    fn verdicts_follow_what_the_model_is_shown() {
        let cases: [(_, _, Verdict, _); 12] = [
            (
                "plots",
                "draw a chart of sales.csv",
                Match,
                Basis::Description,
            ),
            ("plots", "fix the login bug", NoMatch, Basis::Thin),
            ("plots", "a map of the floor plan", NoMatch, Basis::Thin),
            ("plots", "幫我畫一張圖表", Unsure, Basis::OtherScript),
            ("notes", "What shipped?", Match, Basis::Quoted),
            (
                "fanyi",
                "幫我把這份文件翻譯成英文",
                Match,
                Basis::Description,
            ),
            ("fanyi", "幫我修這個登入錯誤", NoMatch, Basis::Thin),
            (
                "gijiroku",
                "昨日の会議の議事録をまとめて",
                Match,
                Basis::Description,
            ),
            (
                "schema",
                "review the database migration",
                NoMatch,
                Basis::Hidden,
            ),
            (
                "schema",
                "review the database migration in db/007.sql.",
                Match,
                Basis::Description,
            ),
            (
                "ship",
                "deploy the site to production",
                NoMatch,
                Basis::Hidden,
            ),
            ("ship", "/ship now", Match, Basis::Command),
        ];
        for (name, prompt, verdict, basis) in cases {
            let found = estimate(name, prompt);
            assert_eq!(
                (found.verdict, found.basis),
                (verdict, basis),
                "{prompt}: {found:?}"
            );
        }
    }

    #[test]
    fn another_spelling_of_the_same_words_scores_the_same() {
        let skills = [
            ("cv", "description: Rédige un résumé des réunions."),
            SKILLS[2],
        ];
        for (name, one, other) in [
            (
                "cv",
                "le résumé de la réunion",
                "le re\u{301}sume\u{301} de la re\u{301}union",
            ),
            (
                "cv",
                "Rédige un résumé",
                "Re\u{301}dige un re\u{301}sume\u{301}",
            ),
            (
                "fanyi",
                "幫我把這份文件翻譯成英文",
                "帮我把这份文件翻译成英文",
            ),
        ] {
            let [one, other] = [one, other].map(|prompt| estimate_among(skills, name, prompt));
            assert!(one.reaches());
            assert_eq!((one.score, one.basis), (other.score, other.basis));
        }
    }

    #[test]
    fn names_the_words_and_the_sibling_that_wins() {
        let found = estimate("plots", "Write release notes on the charts and maps");
        assert_eq!(
            (found.matched, found.excluded),
            (vec!["charts".to_owned()], vec!["maps".to_owned()])
        );
        assert!(found.missing.contains(&"release".to_owned()));
        assert_eq!(
            found.rival,
            Some(Rival {
                name: "notes".into(),
                tied: false
            })
        );
        assert_eq!(
            estimate("fanyi", "請翻譯成英文給他").matched,
            ["翻譯成英文"]
        );
    }
}
