//! Finding descriptions that cover the same ground, so that each would only half trigger.
//!
//! Each entry is compared with a fixed number of others, found by its rarest words, so time grows with the count alone.

use super::clauses::Clauses;
use super::lexicon::{Lexicon, TermId, Token};
use crate::client::listing::{Entry, Listing, Standing};
use crate::text::words;

/// The cosine from which two descriptions are rivals.
const RIVALS_FROM: f32 = 0.39;
/// The weight from which one differing word sets two descriptions apart, as `staging` does and `create` doesn't.
const TELLING: f32 = 0.7;
/// How many holders of one word, and of all its words, an entry looks at.
const HOLDERS_PER_TERM: usize = 16;
const HOLDERS_PER_ENTRY: usize = 128;
/// How many of those it is then compared with in full.
const FINALISTS: usize = 4;
const WORDS_NAMED: usize = 5;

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
    let mut sums = vec![0.0; field.members.len()];
    let mut closest = |index: usize| {
        let rivals = field
            .finalists(index, &mut sums)
            .into_iter()
            .filter_map(|other| Some((other, field.similarity(index, other)?)));
        let (other, _) = rivals.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((index.min(other), index.max(other)))
    };
    let mut pairs: Vec<_> = (0..field.members.len()).filter_map(&mut closest).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().filter_map(|(first, second)| field.rivalry(first, second)).collect()
}

/// Every rival of one entry, closest first.
pub fn of<'a>(listing: &'a Listing<'a>, entry: &Entry<'_>) -> Vec<Rivalry<'a>> {
    let field = Field::new(listing);
    let own = field.members.iter().position(|member| member.entry.document.path == entry.document.path);
    let others = (0..field.members.len()).filter(|other| Some(*other) != own);
    let mut rivals: Vec<_> = others.filter_map(|other| field.rivalry(own?, other)).collect();
    rivals.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    rivals
}

struct Member<'a> {
    entry: &'a Entry<'a>,
    /// A unit vector, sorted by term.
    terms: Vec<(Token<'a>, f32)>,
}

struct Field<'a> {
    lexicon: Lexicon,
    members: Vec<Member<'a>>,
    /// For each term, the members that have it and its weight in them.
    holders: Vec<Vec<(usize, f32)>>,
}

impl<'a> Field<'a> {
    fn new(listing: &'a Listing<'a>) -> Self {
        let mut lexicon = Lexicon::default();
        let competes = |entry: &&Entry<'_>| {
            matches!(entry.standing, Standing::Listed | Standing::OverBudget)
                && entry.document.frontmatter.fields.get("description").is_some()
        };
        let member = |entry: &'a Entry<'a>| {
            let tokens = Clauses::of(&entry.text).wanted.into_iter().flat_map(|clause| lexicon.tokens(clause));
            let tokens: Vec<_> = tokens.collect();
            // A rewording in Chinese keeps the characters and breaks their pairs.
            let characters = tokens.iter().filter_map(|token| token.written.matches(words::is_unspaced).next());
            let characters = characters.flat_map(|character| lexicon.tokens(character));
            let mut terms: Vec<_> = tokens.iter().copied().chain(characters).map(|token| (token, 1.0)).collect();
            terms.sort_by_key(|(token, _)| token.term);
            terms.dedup_by(|again, first| {
                let is_repeat = again.0.term == first.0.term;
                first.1 += f32::from(is_repeat);
                is_repeat
            });
            Member { entry, terms }
        };
        let mut members: Vec<_> =
            listing.entries().filter(competes).map(member).filter(|it| it.terms.len() > 1).collect();

        let mut counts = vec![0.0_f32; lexicon.len()];
        members.iter().flat_map(|member| &member.terms).for_each(|(token, _)| counts[token.term] += 1.0);
        // Wording that many entries share is their author's habit rather than their subject.
        let rarity = |term: TermId| lexicon.weight(term).powi(2) / (counts[term] / 3.0).max(1.0).sqrt();
        let mut holders = vec![Vec::new(); lexicon.len()];
        for (index, Member { terms, .. }) in members.iter_mut().enumerate() {
            terms.iter_mut().for_each(|(token, weight)| *weight = weight.sqrt() * rarity(token.term));
            let length = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            for (token, weight) in terms {
                *weight /= length;
                holders[token.term].push((index, *weight));
            }
        }
        Self { lexicon, members, holders }
    }

    /// The members that share most of this one's rarest words. `sums` is all zeros before and after.
    fn finalists(&self, index: usize, sums: &mut [f32]) -> Vec<usize> {
        let mut rarest: Vec<_> = self.members[index].terms.iter().collect();
        rarest.sort_by_key(|(token, _)| self.holders[token.term].len());
        let visits = rarest.into_iter().flat_map(|(token, weight)| {
            let holders = &self.holders[token.term];
            let own = holders.partition_point(|(holder, _)| *holder < index);
            let start = own.saturating_sub(HOLDERS_PER_TERM / 2).min(holders.len().saturating_sub(HOLDERS_PER_TERM));
            holders[start..].iter().take(HOLDERS_PER_TERM).map(move |(holder, theirs)| (*holder, weight * theirs))
        });
        let mut seen = Vec::new();
        for (holder, product) in visits.filter(|(holder, _)| *holder != index).take(HOLDERS_PER_ENTRY) {
            seen.extend((sums[holder] == 0.0).then_some(holder));
            sums[holder] += product;
        }
        if seen.len() > FINALISTS {
            seen.select_nth_unstable_by(FINALISTS, |a, b| sums[*b].total_cmp(&sums[*a]));
        }
        seen.iter().for_each(|holder| sums[*holder] = 0.0);
        seen.truncate(FINALISTS);
        seen
    }

    /// The terms that two members share, each with its part in their cosine.
    fn shared(&self, first: usize, second: usize) -> impl Iterator<Item = (Token<'a>, f32)> {
        let theirs = &self.members[second].terms;
        self.members[first].terms.iter().filter_map(|(token, weight)| {
            let found = theirs.binary_search_by_key(&token.term, |(token, _)| token.term).ok()?;
            Some((*token, weight * theirs[found].1))
        })
    }

    /// `None` unless they are rivals.
    fn similarity(&self, first: usize, second: usize) -> Option<f32> {
        let cosine: f32 = self.shared(first, second).map(|(_, part)| part).sum();
        let is_settled = || self.contrast(first, second) || self.defers(first, second) || self.defers(second, first);
        (cosine >= RIVALS_FROM && !is_settled()).then_some(cosine.min(1.0))
    }

    /// Whether they are one sentence about two subjects, such as staging and production.
    fn contrast(&self, first: usize, second: usize) -> bool {
        let sole_word = |own: usize, other: usize| {
            let is_shared = |term| self.members[other].terms.binary_search_by_key(&term, |it| it.0.term).is_ok();
            let mut own = self.members[own].terms.iter().map(|(token, _)| token.term).filter(|term| !is_shared(*term));
            own.next().filter(|_| own.next().is_none()).map(|term| self.lexicon.weight(term))
        };
        sole_word(first, second).zip(sole_word(second, first)).is_some_and(|(one, other)| one.max(other) >= TELLING)
    }

    /// Whether one says when to use the other.
    fn defers(&self, from: usize, to: usize) -> bool {
        let (text, name) = (&self.members[from].entry.text, self.members[to].entry.short_name());
        let names_it =
            |clause: &&str| clause.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').any(|it| it == name);
        text.contains(name) && Clauses::of(text).unwanted.iter().any(names_it)
    }

    fn rivalry(&self, first: usize, second: usize) -> Option<Rivalry<'a>> {
        let similarity = self.similarity(first, second)?;
        let mut shared: Vec<_> = self.shared(first, second).collect();
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        let whole_words = shared.iter().map(|(token, _)| token.written).filter(|word| word.chars().nth(1).is_some());
        let shared = whole_words.take(WORDS_NAMED).map(str::to_lowercase).collect();
        Some(Rivalry { first: self.members[first].entry, second: self.members[second].entry, similarity, shared })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::setup_of;

    fn rivals_among<T: AsRef<str>>(descriptions: impl IntoIterator<Item = T>) -> Vec<String> {
        let file = |(text, n): (T, u32)| {
            (format!(".claude/skills/s{n:03}/SKILL.md"), format!("---\ndescription: {}\n---\n", text.as_ref()))
        };
        let setup = setup_of(descriptions.into_iter().zip(0..).map(file));
        pairs(&Listing::of(&setup)).iter().map(|pair| format!("{} {}", pair.first.name, pair.second.name)).collect()
    }

    #[test]
    fn rewordings_are_rivals_and_neighbours_are_not() {
        let found = rivals_among([
            "Reviews pull requests for bugs and style problems. Use when the user asks for a code review.",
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
        let templated =
            |n| format!("Use this skill whenever the user wants to inspect or repair alpha{n} and beta{n} files.");
        assert_eq!(rivals_among((0..300).chain([7]).map(templated)), ["s007 s300"]);
    }
}
