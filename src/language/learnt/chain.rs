//! Cutting a row of tokens into runs of classes: the best way, and the chances over all ways.

use std::ops::Range;

/// How many numbers a network gives for each token. Each tagger says what they stand for.
pub const COLUMNS: usize = 64;
/// The most classes that a chain may have.
pub const MOST_CLASSES: usize = 20;

/// A number for every column.
pub type Row = [f32; COLUMNS];

pub const ZERO: Row = [0.0; COLUMNS];

/// How often each column is expected to count, at each token and after each class.
pub struct Chances {
    pub tokens: Vec<Row>,
    pub links: Vec<Row>,
}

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
    pub const fn new(first_column: usize, classes: usize) -> Self {
        Self {
            first_column,
            classes,
        }
    }

    /// The first column after its own.
    pub const fn end(self) -> usize {
        self.first_column + 2 * self.classes
    }

    #[inline]
    pub fn member_column(self, class: usize) -> usize {
        self.first_column + class
    }

    #[inline]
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

impl Chances {
    /// By the forward-backward algorithm. The arguments are those of [`Chain::best_runs`].
    #[inline]
    pub fn of(chains: &[Chain], scores: &[Row], links: &[Row]) -> Self {
        let mut chances = Self {
            tokens: vec![ZERO; scores.len()],
            links: vec![ZERO; links.len()],
        };
        let odds: Vec<Odds> = scores.iter().map(|row| row.map(exp)).collect();
        let links: Vec<Odds> = links.iter().map(|row| row.map(exp)).collect();
        for &chain in chains {
            chances.add(chain, &odds, &links);
        }
        chances
    }

    #[inline]
    fn add(&mut self, chain: Chain, odds: &[Odds], links: &[Odds]) {
        let (forward, scales) = forward(chain, odds, links);
        let mut backward = [1.0; MOST_CLASSES];
        for token in (0..odds.len()).rev() {
            let mut earlier = [0.0; MOST_CLASSES];
            for class in 0..chain.classes {
                let member = chain.member_column(class);
                let start = chain.start_column(class);
                let is_member = (forward[token][class] * backward[class]) as f32;
                self.tokens[token][member] = is_member;
                if token == 0 {
                    self.tokens[token][start] = is_member;
                    continue;
                }
                let onward = odds[token][member] * backward[class] / scales[token];
                earlier[class] += onward;
                for from in 0..chain.classes {
                    let step = links[from][start] * odds[token][start] * onward;
                    earlier[from] += step;
                    let is_link = (forward[token - 1][from] * step) as f32;
                    self.tokens[token][start] += is_link;
                    self.links[from][start] += is_link;
                }
            }
            backward = earlier;
        }
    }
}

/// The exponential of each score of a [`Row`].
type Odds = [f64; COLUMNS];

/// Near enough to `f64::exp`, which differs between platforms and would make training differ too.
#[inline]
pub fn exp(score: f32) -> f64 {
    let mut power = 1.0 + f64::from(score) / 4096.0;
    for _ in 0..12 {
        power *= power;
    }
    power
}

/// For each token, the share of each class given the tokens so far, and what they summed to.
#[inline]
fn forward(chain: Chain, odds: &[Odds], links: &[Odds]) -> (Vec<[f64; MOST_CLASSES]>, Vec<f64>) {
    let mut shares: Vec<[f64; MOST_CLASSES]> = Vec::with_capacity(odds.len());
    let mut scales = Vec::with_capacity(odds.len());
    for row in odds {
        let mut totals = [0.0; MOST_CLASSES];
        for class in 0..chain.classes {
            let start = chain.start_column(class);
            let paths = shares.last().map_or(row[start], |before| {
                let linked = (0..chain.classes).map(|from| before[from] * links[from][start]);
                before[class] + linked.sum::<f64>() * row[start]
            });
            totals[class] = paths * row[chain.member_column(class)];
        }
        let scale: f64 = totals.iter().sum();
        shares.push(totals.map(|total| total / scale));
        scales.push(scale);
    }
    (shares, scales)
}

/// The index and the value of the highest score.
fn highest(scores: impl Iterator<Item = f32>) -> (usize, f32) {
    let best = scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    best.unwrap_or_default()
}
