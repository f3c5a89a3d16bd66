//! Finding the best way to cut a row of tokens into runs of classes.

use std::ops::Range;

use super::Role;

const ROLES: usize = Role::ALL.len();

/// A score for every column of every chain.
pub type Row = [f32; 2 * ROLES + 8];

pub const ZERO: Row = [0.0; 2 * ROLES + 8];

/// One way of labelling tokens. For each class it has two columns in a [`Row`]: what a token
/// scores for being in a run of the class, and what it adds by being the first of that run.
#[derive(Clone, Copy, Debug)]
pub struct Chain {
    first_column: usize,
    pub classes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub class: usize,
    pub tokens: Range<usize>,
}

impl Chain {
    pub const ROLES: Self = Self::new(0, ROLES);
    pub const CODE: Self = Self::new(2 * ROLES, 2);
    pub const VALUES: Self = Self::new(2 * ROLES + 4, 2);

    /// In the chains of two classes, the class that is code or a value.
    pub const MARKED: usize = 1;

    const fn new(first_column: usize, classes: usize) -> Self {
        Self {
            first_column,
            classes,
        }
    }

    pub fn member_column(self, class: usize) -> usize {
        self.first_column + class
    }

    pub fn start_column(self, class: usize) -> usize {
        self.first_column + self.classes + class
    }

    /// The runs with the highest total, by Viterbi's algorithm. `scores` has a row for each token,
    /// and `links[class]` what each start scores for following a run of that class.
    pub fn best_runs(self, scores: &[Row], links: &[Row]) -> Vec<Run> {
        // For each token and class: the class before it, if the best path starts a run there.
        let mut starts: Vec<Vec<Option<usize>>> = Vec::with_capacity(scores.len());
        let mut totals = vec![0.0; self.classes];
        for (token, row) in scores.iter().enumerate() {
            let mut next = Vec::with_capacity(self.classes);
            let mut started = Vec::with_capacity(self.classes);
            for class in 0..self.classes {
                let start = self.start_column(class);
                let (before, linked) = match token {
                    0 => (0, 0.0),
                    _ => highest((0..self.classes).map(|from| totals[from] + links[from][start])),
                };
                let starting = linked + row[start];
                let is_start = token == 0 || starting > totals[class];
                let path = if is_start { starting } else { totals[class] };
                next.push(path + row[self.member_column(class)]);
                started.push(is_start.then_some(before));
            }
            totals = next;
            starts.push(started);
        }

        let mut runs = Vec::new();
        let (mut class, _) = highest(totals.into_iter());
        let mut end = scores.len();
        for (token, started) in starts.iter().enumerate().rev() {
            if let Some(before) = started[class] {
                runs.push(Run {
                    class,
                    tokens: token..end,
                });
                class = before;
                end = token;
            }
        }
        runs.reverse();
        runs
    }
}

/// The index and the value of the highest score.
fn highest(scores: impl Iterator<Item = f32>) -> (usize, f32) {
    let best = scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    best.unwrap_or_default()
}
