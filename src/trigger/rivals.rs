//! Finding descriptions that cover the same ground, so that each would only half trigger.
//!
//! Each entry is compared with a fixed number of others, found by its rarest words, so time grows
//! with the count alone.

use rayon::prelude::*;

use super::clauses::Clauses;
use super::lexicon::{Lexicon, TermId, Token};
use super::merger::Merger;
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::language::words;

/// The cosine from which two descriptions are rivals.
const RIVALS_FROM: f32 = 0.39;
/// The weight from which one differing word sets two descriptions apart, as `staging` does and
/// `create` doesn't.
const TELLING: f32 = 0.7;
/// How many holders of one word, and of all its words, an entry looks at.
const HOLDERS_PER_TERM: usize = 16;
const HOLDERS_PER_ENTRY: usize = 128;
/// How many of those it is then compared with in full.
const FINALISTS: usize = 4;
const WORDS_NAMED: usize = 5;
/// Fewer entries than this aren't worth a thread.
const BATCH: usize = 256;

#[derive(Debug)]
pub struct Rivalry<'a> {
    pub first: &'a Entry<'a>,
    pub second: &'a Entry<'a>,
    /// From 0 to 1.
    pub similarity: f32,
    /// The most telling words that both have, as `first` spells them.
    pub shared: Vec<String>,
}

/// Each entry with its closest rival. A pair comes once, with `first` the earlier in the listing.
pub fn pairs<'a>(listing: &'a Listing<'a>) -> Vec<Rivalry<'a>> {
    let field = Field::new(listing);
    let mut pairs = in_batches(&Vec::from_iter(0..field.members.len()), |batch| {
        let mut sums = vec![0.0; field.members.len()];
        let pair = |&index: &usize| {
            field
                .closest(index, &mut sums)
                .map(|other| (index.min(other), index.max(other)))
        };
        batch.iter().filter_map(pair).collect()
    });
    pairs.sort_unstable();
    pairs.dedup();
    in_batches(&pairs, |batch| {
        batch
            .iter()
            .filter_map(|&(first, second)| field.rivalry(first, second))
            .collect()
    })
}

/// Every rival of one entry, closest first.
pub fn of<'a>(listing: &'a Listing<'a>, entry: &Entry<'_>) -> Vec<Rivalry<'a>> {
    let field = Field::new(listing);
    let own = field
        .members
        .iter()
        .position(|member| member.entry.document.path == entry.document.path);
    let others = (0..field.members.len()).filter(|other| Some(*other) != own);
    let mut rivals: Vec<_> = others
        .filter_map(|other| field.rivalry(own?, other))
        .collect();
    rivals.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    rivals
}

/// The results of all batches, in order.
fn in_batches<T: Sync, U: Send>(items: &[T], job: impl Fn(&[T]) -> Vec<U> + Sync + Send) -> Vec<U> {
    if items.len() <= BATCH {
        job(items)
    } else {
        items.par_chunks(BATCH).flat_map_iter(job).collect()
    }
}

struct Member<'a> {
    entry: &'a Entry<'a>,
    /// A unit vector, sorted by term.
    terms: Vec<(TermId, Mention<'a>)>,
}

#[derive(Clone, Copy)]
struct Mention<'a> {
    /// As the entry first spells it.
    written: &'a str,
    weight: f32,
}

struct Field<'a> {
    lexicon: Lexicon,
    members: Vec<Member<'a>>,
    /// For each term, the members that have it and its weight in them.
    holders: Vec<Vec<(usize, f32)>>,
}

impl<'a> Member<'a> {
    /// Each term weighs as often as it is mentioned.
    fn new(
        entry: &'a Entry<'a>,
        clauses: Clauses<'a>,
        lexicon: &mut Lexicon,
        merger: &mut Merger,
    ) -> Self {
        let mut tokens = Vec::new();
        for clause in clauses.wanted {
            tokens.append(&mut lexicon.tokens(clause));
        }
        // A rewording in Chinese keeps the characters and breaks their pairs.
        let pairs = tokens
            .iter()
            .filter(|token| token.written.starts_with(words::is_unspaced));
        let characters = pairs.filter_map(|token| token.written.matches(words::is_unspaced).next());
        let characters: Vec<_> = characters
            .flat_map(|character| lexicon.tokens(character))
            .collect();
        let mut terms = Vec::with_capacity(tokens.len());
        for &Token { term, written, .. } in tokens.iter().chain(&characters) {
            let mention = Mention {
                written,
                weight: 1.0,
            };
            merger.add(&mut terms, (term, mention), |first, _| first.weight += 1.0);
        }
        terms.sort_unstable_by_key(|(term, _)| *term);
        Self { entry, terms }
    }
}

impl<'a> Field<'a> {
    fn new(listing: &'a Listing<'a>) -> Self {
        let mut lexicon = Lexicon::default();
        let mut merger = Merger::default();
        let competes = |entry: &&Entry<'_>| {
            matches!(entry.standing, Standing::Listed | Standing::OverBudget)
                && entry
                    .document
                    .frontmatter
                    .fields
                    .get("description")
                    .is_some()
        };
        let entries: Vec<&'a Entry<'a>> = listing.entries().filter(competes).collect();
        let clauses = in_batches(&entries, |batch| {
            batch
                .iter()
                .map(|&entry| Clauses::of(&entry.text))
                .collect()
        });
        let mut members = Vec::new();
        for (entry, clauses) in entries.into_iter().zip(clauses) {
            let member = Member::new(entry, clauses, &mut lexicon, &mut merger);
            if member.terms.len() > 1 {
                members.push(member);
            }
        }

        let mut counts = vec![0.0_f32; lexicon.len()];
        for (term, _) in members.iter().flat_map(|member| &member.terms) {
            counts[*term] += 1.0;
        }
        // Wording that many entries share is their author's habit rather than their subject.
        let rarity = |(term, count): (TermId, &f32)| {
            lexicon.weight(term).powi(2) / (count / 3.0).max(1.0).sqrt()
        };
        let rarities: Vec<_> = counts.iter().enumerate().map(rarity).collect();
        let mut holders: Vec<_> = counts
            .iter()
            .map(|count| Vec::with_capacity(*count as usize))
            .collect();
        for (index, Member { terms, .. }) in members.iter_mut().enumerate() {
            for (term, mention) in terms.iter_mut() {
                mention.weight = mention.weight.sqrt() * rarities[*term];
            }
            let length = terms
                .iter()
                .map(|(_, it)| it.weight * it.weight)
                .sum::<f32>()
                .sqrt();
            for (term, Mention { weight, .. }) in terms {
                *weight /= length;
                holders[*term].push((index, *weight));
            }
        }
        Self {
            lexicon,
            members,
            holders,
        }
    }

    /// This member's closest rival, if it has any.
    fn closest(&self, index: usize, sums: &mut [f32]) -> Option<usize> {
        let finalists = self.finalists(index, sums).into_iter();
        let mut rivals: Vec<_> = finalists
            .map(|other| (other, self.cosine(index, other)))
            .collect();
        rivals.sort_by(|a, b| a.1.total_cmp(&b.1));
        rivals
            .into_iter()
            .rfind(|(other, cosine)| self.are_rivals(index, *other, *cosine))
            .map(|(other, _)| other)
    }

    /// The members that share most of this one's rarest words. `sums` is all zeros before and
    /// after.
    fn finalists(&self, index: usize, sums: &mut [f32]) -> Vec<usize> {
        let terms = &self.members[index].terms;
        let counted = terms
            .iter()
            .zip(0_u32..)
            .map(|((term, _), place)| (self.holders[*term].len() as u32, place));
        let mut rarest: Vec<_> = counted.filter(|(holders, _)| *holders > 1).collect();
        rarest.sort_unstable();
        let visits = rarest.into_iter().flat_map(|(_, place)| {
            let (term, Mention { weight, .. }) = terms[place as usize];
            let holders = &self.holders[term];
            let own = holders.partition_point(|(holder, _)| *holder < index);
            let start = own
                .saturating_sub(HOLDERS_PER_TERM / 2)
                .min(holders.len().saturating_sub(HOLDERS_PER_TERM));
            holders[start..]
                .iter()
                .take(HOLDERS_PER_TERM)
                .map(move |(holder, theirs)| (*holder, weight * theirs))
        });
        let mut seen = Vec::with_capacity(HOLDERS_PER_ENTRY);
        for (holder, product) in visits
            .filter(|(holder, _)| *holder != index)
            .take(HOLDERS_PER_ENTRY)
        {
            if sums[holder] == 0.0 {
                seen.push(holder);
            }
            sums[holder] += product;
        }
        if seen.len() > FINALISTS {
            seen.select_nth_unstable_by(FINALISTS, |a, b| sums[*b].total_cmp(&sums[*a]));
        }
        for holder in &seen {
            sums[*holder] = 0.0;
        }
        seen.truncate(FINALISTS);
        seen
    }

    /// The words that two members share, as the first spells them, each with its part in their
    /// cosine.
    fn shared(&self, first: usize, second: usize) -> impl Iterator<Item = (&'a str, f32)> {
        let ours = &self.members[first].terms;
        let theirs = &self.members[second].terms;
        let mut own = 0;
        let mut other = 0;
        std::iter::from_fn(move || {
            loop {
                let a = ours.get(own)?;
                let b = theirs.get(other)?;
                let order = a.0.cmp(&b.0);
                own += usize::from(order.is_le());
                other += usize::from(order.is_ge());
                if order.is_eq() {
                    return Some((a.1.written, a.1.weight * b.1.weight));
                }
            }
        })
    }

    fn cosine(&self, first: usize, second: usize) -> f32 {
        self.shared(first, second).map(|(_, part)| part).sum()
    }

    fn are_rivals(&self, first: usize, second: usize, cosine: f32) -> bool {
        let is_settled = || {
            self.contrast(first, second) || self.defers(first, second) || self.defers(second, first)
        };
        cosine >= RIVALS_FROM && !is_settled()
    }

    /// Whether they are one sentence about two subjects, such as staging and production.
    fn contrast(&self, first: usize, second: usize) -> bool {
        let [ours, theirs] = [first, second].map(|member| &self.members[member].terms);
        let has_telling_word = |own: &[(TermId, Mention<'_>)], other: &[(TermId, Mention<'_>)]| {
            let is_own =
                |term: &TermId| other.binary_search_by_key(term, |(term, _)| *term).is_err();
            own.iter()
                .any(|(term, _)| self.lexicon.weight(*term) >= TELLING && is_own(term))
        };
        let differ_in_one_word =
            ours.len() == theirs.len() && self.shared(first, second).count() + 1 == ours.len();
        differ_in_one_word && (has_telling_word(ours, theirs) || has_telling_word(theirs, ours))
    }

    /// Whether one says when to use the other.
    fn defers(&self, from: usize, to: usize) -> bool {
        let text = &self.members[from].entry.text;
        let name = self.members[to].entry.short_name();
        let names_it = |clause: &&str| {
            clause
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
                .any(|it| it == name)
        };
        text.contains(name) && Clauses::of(text).unwanted.iter().any(names_it)
    }

    fn rivalry(&self, first: usize, second: usize) -> Option<Rivalry<'a>> {
        let cosine = self.cosine(first, second);
        if !self.are_rivals(first, second, cosine) {
            return None;
        }
        let similarity = cosine.min(1.0);
        let mut shared: Vec<_> = self.shared(first, second).collect();
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        let whole_words = shared
            .iter()
            .map(|(word, _)| *word)
            .filter(|word| word.chars().nth(1).is_some());
        let shared = whole_words
            .take(WORDS_NAMED)
            .map(str::to_lowercase)
            .collect();
        Some(Rivalry {
            first: self.members[first].entry,
            second: self.members[second].entry,
            similarity,
            shared,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::setup_of;

    fn rivals_among<T: AsRef<str>>(descriptions: impl IntoIterator<Item = T>) -> Vec<String> {
        let file = |(text, n): (T, u32)| {
            (
                format!(".claude/skills/s{n:03}/SKILL.md"),
                format!("---\ndescription: {}\n---\n", text.as_ref()),
            )
        };
        let setup = setup_of(descriptions.into_iter().zip(0..).map(file));
        pairs(&Listing::of(&setup))
            .iter()
            .map(|pair| format!("{} {}", pair.first.name, pair.second.name))
            .collect()
    }

    #[test]
    fn rewordings_are_rivals_and_neighbours_are_not() {
        let found = rivals_among([
            "Reviews pull requests for bugs and style problems. \
             Use when the user asks for a code review.",
            "Review a pull request for bugs, style and security. Use when asked to review code.",
            "Opens a pull request with a title and summary. Use when the user asks to open one.",
            "Deploys the site to staging. For production, use s004 instead.",
            "Deploys the site to production.",
            "根據資料繪製圖表，例如長條圖和折線圖。",
            "從資料繪製長條圖、折線圖等圖表。",
            "Write unit tests for Python code.",
            "Write unit tests for TypeScript code.",
            "當使用者要求翻譯文件時使用",
            "當使用者要求部署網站時使用",
            "Write commit messages following conventional commits. Use when committing changes.",
            "Generate a commit message from the staged diff.",
        ]);
        assert_eq!(found, ["s000 s001", "s005 s006", "s011 s012"]);
    }

    #[test]
    fn a_shared_template_makes_no_rivals_and_hides_none() {
        let templated = |n| {
            format!(
                "Use this skill whenever the user wants to inspect or repair \
                 alpha{n} and beta{n} files."
            )
        };
        assert_eq!(
            rivals_among((0..300).chain([7]).map(templated)),
            ["s007 s300"]
        );
    }
}
