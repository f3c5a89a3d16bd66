//! New sentences out of old ones, so that the model learns from their grammar and not their names.

use rustc_hash::FxHashMap;

use crate::train::random::Random;

/// How often a spelt thing is swapped for another, and how often it gains a second item.
const SWAPPED: f32 = 0.7;
const LISTED: f32 = 0.12;
/// How often a sentence gains a remark, and how often a second sentence.
const REMARKED: f32 = 0.25;
const JOINED: f32 = 0.08;

/// The labels whose spelt things can take one another's place.
const FAMILIES: [&str; 7] = [
    "edit create delete read touch stage in",
    "run check",
    "add",
    "dep",
    "on",
    "fetch",
    "server",
];

/// A variant of each marked line.
pub fn of(lines: &[&str]) -> Vec<String> {
    let stock = Stock::of(lines);
    let mut random = Random::seeded();
    lines
        .iter()
        .map(|line| stock.vary(line, &mut random))
        .collect()
}

#[derive(Default)]
struct Stock<'a> {
    /// Spelt things, by their family and whether they are a flag.
    things: FxHashMap<(usize, bool), Vec<&'a str>>,
    /// Closing clauses that ban nothing, by whether they are ASCII.
    remarks: FxHashMap<bool, Vec<&'a str>>,
    sentences: FxHashMap<bool, Vec<&'a str>>,
}

fn place(label: &str, thing: &str) -> Option<(usize, bool)> {
    let has_label = |family: &&str| family.split(' ').any(|it| it == label);
    Some((FAMILIES.iter().position(has_label)?, thing.starts_with('-')))
}

fn is_ascii(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii() || "«»‹›’—".contains(c))
}

fn pick<'a>(all: &[&'a str], random: &mut Random) -> &'a str {
    all[random.below(all.len())]
}

impl<'a> Stock<'a> {
    fn of(lines: &[&'a str]) -> Self {
        let mut stock = Self::default();
        for line in lines {
            let marks = line
                .split('«')
                .filter_map(|it| it.split_once('»')?.0.split_once(' '));
            for (label, thing) in marks {
                if let Some(place) = place(label, thing) {
                    stock.things.entry(place).or_default().push(thing);
                }
            }

            let (start, remark) = line.rsplit_once([',', '，']).unwrap_or_default();
            let forbids = claudegen::internals::bans::tokens(remark)
                .iter()
                .any(|it| it.forbids());
            let mut marks = remark.split(['«', '‹']).skip(1);
            let is_whole = remark.matches(['«', '‹']).count() == remark.matches(['»', '›']).count();
            let only_offers = marks.all(|it| it.starts_with("alt "));
            if start.contains(['«', '‹'])
                && is_whole
                && only_offers
                && remark.len() > 15
                && !forbids
            {
                stock
                    .remarks
                    .entry(is_ascii(line))
                    .or_default()
                    .push(remark);
            }
            stock
                .sentences
                .entry(is_ascii(line))
                .or_default()
                .push(line);
        }
        stock
    }

    fn vary(&self, line: &str, random: &mut Random) -> String {
        let is_ascii = is_ascii(line);
        let (comma, stop) = if is_ascii {
            (",", ". ")
        } else {
            ("，", "。")
        };
        let mut varied = self.with_other_things(line, random);
        let unclosed = varied.trim_end_matches(['.', '。']);
        let choice = random.fraction();
        if choice < JOINED {
            varied = format!(
                "{unclosed}{stop}{}",
                pick(&self.sentences[&is_ascii], random)
            );
        } else if choice < JOINED + REMARKED
            && let Some(remarks) = self.remarks.get(&is_ascii)
        {
            let remark = pick(remarks, random);
            varied = match random.below(3) {
                0 => format!(
                    "{}{stop}{varied}",
                    remark.trim().trim_end_matches(['.', '。'])
                ),
                _ => format!("{unclosed}{comma}{remark}"),
            };
        }
        if random.below(3) == 0 {
            varied = varied.replace('`', "");
        }
        varied
    }

    fn with_other_things(&self, line: &str, random: &mut Random) -> String {
        let mut pieces = line.split('«');
        let mut varied = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (mark, after) = piece.split_once('»').unwrap_or_default();
            let (label, mut thing) = mark.split_once(' ').unwrap_or_default();
            let others = place(label, thing).and_then(|it| self.things.get(&it));
            if let Some(others) = others {
                if random.fraction() < LISTED && !after.starts_with(['`', '"']) {
                    let joints: &[&str] = if is_ascii(line) {
                        &[" or ", " and ", ", "]
                    } else {
                        &["、", " 和 ", " 或 "]
                    };
                    varied +=
                        &format!("«{label} {}»{}", pick(others, random), pick(joints, random));
                }
                if random.fraction() < SWAPPED {
                    thing = pick(others, random);
                }
            }
            varied += &format!("«{label} {thing}»{after}");
        }
        varied
    }
}
