//! Grouping vectors that say the same, in time that grows with their number and not its square.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::terms::Term;

/// The cosine from which two wordings, or the centres of two groups, are alike.
const ALIKE: f32 = 0.45;
/// The mean cosine between their members that two groups need too, which keeps a group from
/// drifting.
const COHERENT: f32 = 0.33;
/// One shared word is a topic and not an instruction, unless little else is said.
const ALIKE_BY_ONE_TERM: f32 = 0.62;
/// A wording is compared with those that share one of its rarest terms, and with no more than this
/// many.
const MOST_COMPARED: usize = 64;
/// Among more wordings than this, each is compared with half as many.
const CROWD: usize = 50_000;
const MOST_LINKS: usize = 4;
const MOST_TERMS: usize = 48;

/// Weights in order of their terms.
#[derive(Clone, Debug, Default)]
pub struct Vector {
    pub weights: Vec<(Term, f32)>,
    length: f32,
    /// Whether its wording holds a negation.
    pub is_negated: bool,
}

impl Vector {
    /// Keeps the heaviest terms, and scales them to length one.
    pub fn new(weights: Vec<(Term, f32)>) -> Self {
        let mut vector = Self::unscaled(weights);
        let length = std::mem::replace(&mut vector.length, 1.0);
        for (_, weight) in &mut vector.weights {
            *weight /= length;
        }
        vector
    }

    fn unscaled(mut weights: Vec<(Term, f32)>) -> Self {
        if weights.len() > MOST_TERMS {
            weights.sort_by(|a, b| b.1.total_cmp(&a.1));
            weights.truncate(MOST_TERMS);
            weights.sort_unstable_by_key(|(term, _)| *term);
        }
        Self {
            length: weights
                .iter()
                .map(|(_, weight)| weight * weight)
                .sum::<f32>()
                .sqrt()
                .max(f32::EPSILON),
            weights,
            is_negated: false,
        }
    }

    /// The dot product, and how many terms went into it.
    fn shared(&self, other: &Self) -> (f32, usize) {
        let mut ours = &self.weights[..];
        let mut theirs = &other.weights[..];
        let mut dot = 0.0;
        let mut count = 0;
        while let ([a, our_rest @ ..], [b, their_rest @ ..]) = (ours, theirs) {
            match a.0.cmp(&b.0) {
                Ordering::Less => ours = our_rest,
                Ordering::Greater => theirs = their_rest,
                Ordering::Equal => {
                    ours = our_rest;
                    theirs = their_rest;
                    dot += a.1 * b.1;
                    count += 1;
                }
            }
        }
        (dot, count)
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        self.shared(other).0 / (self.length * other.length)
    }

    fn plus(&self, other: &Self) -> Self {
        let mut weights = [&self.weights[..], &other.weights].concat();
        weights.sort_by_key(|(term, _)| *term);
        weights.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += next.1;
            }
            is_same
        });
        Self::unscaled(weights)
    }
}

#[derive(Debug, Default)]
pub struct Group {
    pub members: Vec<usize>,
    /// The sum of the members; empty for a group of one.
    sum: Vector,
}

impl Group {
    pub fn centre<'a>(&'a self, vector_of: impl Fn(usize) -> &'a Vector) -> &'a Vector {
        if let [only] = self.members[..] {
            vector_of(only)
        } else {
            &self.sum
        }
    }
}

/// Every vector in exactly one group. The closest pairs are joined first.
pub fn similar(vectors: &[&Vector]) -> Vec<Group> {
    let mut groups: Vec<_> = (0..vectors.len())
        .map(|index| Group {
            members: vec![index],
            sum: Vector::default(),
        })
        .collect();
    let mut group_of: Vec<_> = (0..vectors.len()).collect();
    for (_, a, b) in links(vectors) {
        let mut small = group_of[a as usize];
        let mut large = group_of[b as usize];
        if small == large {
            continue;
        }
        if groups[small].members.len() > groups[large].members.len() {
            std::mem::swap(&mut small, &mut large);
        }
        let [ours, theirs] =
            [small, large].map(|group| groups[group].centre(|member| vectors[member]));
        let dot = ours.shared(theirs).0;
        let pairs = groups[small].members.len() * groups[large].members.len();
        if dot >= COHERENT * pairs as f32 && dot >= ALIKE * ours.length * theirs.length {
            groups[large].sum = ours.plus(theirs);
            let moved = std::mem::take(&mut groups[small]).members;
            for member in &moved {
                group_of[*member] = large;
            }
            groups[large].members.extend(moved);
        }
    }
    groups.retain(|group| !group.members.is_empty());
    groups
}

/// Pairs that may belong together, closest first.
fn links(vectors: &[&Vector]) -> Vec<(f32, u32, u32)> {
    let mut holders = Vec::<Vec<u32>>::new();
    for (vector, index) in vectors.iter().zip(0..) {
        for (term, _) in &vector.weights {
            holders.resize_with(holders.len().max(*term as usize + 1), Vec::new);
            holders[*term as usize].push(index);
        }
    }
    let most = if vectors.len() > CROWD {
        MOST_COMPARED / 2
    } else {
        MOST_COMPARED
    };
    let nearest = |(index, vector): (usize, &&Vector)| {
        let mut links: Vec<_> = neighbours(index as u32, vector, &holders, most)
            .into_iter()
            .filter_map(|other| {
                let theirs = vectors[other as usize];
                let (cosine, shared) = vector.shared(theirs);
                // "commit and push" is no way to say "never push to main".
                if shared == 1 && vector.is_negated != theirs.is_negated {
                    return None;
                }
                let least = if shared > 1 {
                    COHERENT
                } else {
                    ALIKE_BY_ONE_TERM
                };
                (cosine >= least).then_some((cosine, index as u32, other))
            })
            .collect();
        links.sort_by(|a, b| b.0.total_cmp(&a.0));
        links.into_iter().take(MOST_LINKS)
    };
    let mut links: Vec<_> = vectors
        .par_iter()
        .enumerate()
        .flat_map_iter(nearest)
        .collect();
    links.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    links
}

fn neighbours(index: u32, vector: &Vector, holders: &[Vec<u32>], most: usize) -> Vec<u32> {
    let mut lists: Vec<_> = vector
        .weights
        .iter()
        .map(|(term, _)| &holders[*term as usize][..])
        .collect();
    lists.sort_unstable_by_key(|list| list.len());
    let mut found = Vec::with_capacity(most);
    for list in lists {
        let room = most - found.len();
        let start = if list.len() > room {
            list.partition_point(|other| *other < index)
                .saturating_sub(room / 2)
        } else {
            0
        };
        found.extend(
            list[start..]
                .iter()
                .filter(|other| **other != index)
                .take(room),
        );
        if found.len() == most {
            break;
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
