//! Finding the likeliest markings, by beam search.

use super::{BANNED, Banned, LITERAL, Mark, Marking, PARTS, Part, UNMARKED};
use crate::language::learnt::chain::Row;

/// How many markings are kept after each token.
const BEAM: usize = 24;
/// One that scores this much less than the best is too unlikely to keep.
const HOPELESS: f32 = 9.0;

#[derive(Clone, Default)]
struct Path {
    marks: Vec<Mark>,
    /// The class of the last token, if there is one.
    class: Option<usize>,
    score: f32,
}

/// One way for a path to take in the next token.
struct Step {
    path: usize,
    class: usize,
    starts: bool,
    banned: Option<Banned>,
    score: f32,
}

/// `scores` has a row for each token, and `links[class]` what a start scores after that class.
pub fn likeliest(scores: &[Row], links: &[Row]) -> Vec<Marking> {
    let mut paths = vec![Path::default()];
    for (token, row) in scores.iter().enumerate() {
        let mut steps = steps(&paths, row, links);
        let best = steps.iter().map(|it| it.score).fold(f32::MIN, f32::max);
        steps.retain(|step| step.score > best - HOPELESS);
        steps.sort_by(|a, b| b.score.total_cmp(&a.score));
        steps.truncate(BEAM);
        let take = |step: &Step| paths[step.path].taking(step, token, row);
        paths = steps.iter().map(take).collect();
    }
    let best = paths[0].score;
    let total: f32 = paths.iter().map(|path| (path.score - best).exp()).sum();
    let marking = |path: Path| Marking {
        chance: (path.score - best).exp() / total,
        marks: path.marks,
    };
    paths.into_iter().map(marking).collect()
}

fn steps(paths: &[Path], row: &Row, links: &[Row]) -> Vec<Step> {
    let odds = &row[BANNED];
    let all_odds = odds.iter().map(|score| score.exp()).sum::<f32>().ln();
    let mut steps = Vec::new();
    for (number, path) in paths.iter().enumerate() {
        let mut add = |class, starts, banned, score: f32| {
            steps.push(Step {
                path: number,
                class,
                starts,
                banned,
                score: path.score + row[PARTS.member_column(class)] + score,
            });
        };
        if let Some(class) = path.class {
            add(class, false, None, 0.0);
        }
        for class in 0..PARTS.classes {
            let start = PARTS.start_column(class);
            let score = row[start] + path.class.map_or(0.0, |before| links[before][start]);
            if class == Part::Ban as usize {
                for (banned, odds) in Banned::ALL.into_iter().zip(odds) {
                    add(class, true, Some(banned), score + odds - all_odds);
                }
            } else if class != UNMARKED || path.class != Some(UNMARKED) {
                add(class, true, None, score);
            }
        }
    }
    steps
}

impl Path {
    fn taking(&self, step: &Step, token: usize, row: &Row) -> Self {
        let mut marks = self.marks.clone();
        match (Part::ALL.get(step.class), marks.last_mut()) {
            (None, _) => {}
            (Some(_), Some(last)) if !step.starts => last.tokens.end += 1,
            (Some(&part), _) => marks.push(Mark {
                part,
                banned: step.banned,
                is_literal: row[LITERAL.start + 1] > row[LITERAL.start],
                tokens: token..token + 1,
            }),
        }
        Self {
            marks,
            class: Some(step.class),
            score: step.score,
        }
    }
}
