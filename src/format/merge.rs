//! Making a change in a file that somebody else has changed too.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::encoding::{self, Editable};
use super::{json, lines};

/// Past this, the comparison of huge files gets coarser, and so finds more clashes.
const PATIENCE: Duration = Duration::from_secs(2);

/// `current` with the change that leads from `base` to `wanted`. `None` if the two changes touch
/// the same line, or in JSON the same word.
pub fn three_way(base: &[u8], wanted: &[u8], current: &[u8]) -> Option<Vec<u8>> {
    let texts = [base, wanted, current].map(as_utf8);
    let versions = texts.each_ref().map(|text| without_bom(text));
    let is_json = |text: &[u8]| json::parse_extended(&String::from_utf8_lossy(text)).is_some();
    let merged = if versions.into_iter().all(is_json) {
        let by_line = merge(versions, Unit::Line).filter(|merged| is_json(merged));
        by_line.or_else(|| merge(versions, Unit::Word).filter(|merged| is_json(merged)))?
    } else {
        merge(versions, Unit::Line)?
    };
    let mark = &texts[2][..texts[2].len() - versions[2].len()];
    let merged = [mark, &merged].concat();
    if encoding::is_utf16(current) {
        let file = Editable::decode(current).ok()?;
        return Some(file.encode(str::from_utf8(&merged).ok()?));
    }
    Some(merged)
}

fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    if encoding::is_utf16(bytes) {
        Cow::Owned(encoding::decode_lossy(bytes).into_owned().into_bytes())
    } else {
        Cow::Borrowed(bytes)
    }
}

fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(lines::BOM.as_bytes()).unwrap_or(text)
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Line,
    Word,
}

impl Unit {
    fn split(self, text: &[u8]) -> Vec<&[u8]> {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        match self {
            Self::Line => text.split_inclusive(|byte| *byte == b'\n').collect(),
            Self::Word => text.chunk_by(|a, b| in_word(a) && in_word(b)).collect(),
        }
    }

    /// What counts in a comparison. A checkout may change the line endings.
    fn key(self, piece: &[u8]) -> &[u8] {
        if self == Self::Word {
            return piece;
        }
        let line = piece.strip_suffix(b"\n").unwrap_or(piece);
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    fn compare(self, old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
        let old: Vec<_> = old.iter().map(|piece| self.key(piece)).collect();
        let new: Vec<_> = new.iter().map(|piece| self.key(piece)).collect();
        let deadline = Instant::now() + PATIENCE;
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline))
    }
}

fn merge(versions: [&[u8]; 3], unit: Unit) -> Option<Vec<u8>> {
    let [base, wanted, current] = versions.map(|text| unit.split(text));
    let theirs = unit.compare(&base, &current);
    // Somebody has made our change already, and making it again would repeat its insertions.
    if size(&unit.compare(&wanted, &current)) < size(&theirs) {
        return None;
    }
    let alignment = Alignment::of(&theirs, base.len(), current.len());
    let ending = lines::ending(&String::from_utf8_lossy(versions[2])).as_bytes();
    let has_new_endings = lines::ending(&String::from_utf8_lossy(versions[0])).as_bytes() != ending;

    let mut pieces: Vec<Option<&[u8]>> = current.into_iter().map(Some).collect();
    let mut insertions: Vec<Vec<&[u8]>> = vec![Vec::new(); pieces.len() + 1];
    for ours in unit.compare(&base, &wanted) {
        if ours.tag() == DiffTag::Equal {
            continue;
        }
        for index in ours.old_range() {
            pieces[alignment.kept[index]?] = None;
        }
        let inserted = wanted[ours.new_range()].iter().map(|piece| {
            if has_new_endings {
                unit.key(piece)
            } else {
                piece
            }
        });
        insertions[alignment.gaps[ours.old_range().start]?].extend(inserted);
    }

    let mut merged = Vec::new();
    let mut is_line_open = false;
    pieces.push(None);
    for (inserted, kept) in insertions.into_iter().zip(pieces) {
        for piece in inserted.into_iter().chain(kept) {
            if is_line_open {
                merged.extend(ending);
            }
            merged.extend(piece);
            is_line_open = unit == Unit::Line && !piece.ends_with(b"\n");
        }
    }
    if is_line_open && versions[2].ends_with(b"\n") {
        merged.extend(ending);
    }
    Some(merged)
}

/// How many pieces a change deletes and inserts.
fn size(operations: &[DiffOp]) -> usize {
    let changed = operations.iter().filter(|it| it.tag() != DiffTag::Equal);
    changed
        .map(|it| it.old_range().len() + it.new_range().len())
        .sum()
}

/// Where the pieces of the base are in the current file.
struct Alignment {
    /// `None` for a piece that was changed or deleted.
    kept: Vec<Option<usize>>,
    /// The place just before each piece, and the end. It is after whatever was inserted there, so
    /// that a later line stays under the heading where it was written.
    gaps: Vec<Option<usize>>,
}

impl Alignment {
    fn of(operations: &[DiffOp], base_length: usize, current_length: usize) -> Self {
        let mut kept = vec![None; base_length];
        let mut gaps = vec![None; base_length];
        gaps.push(Some(current_length));
        let mut next = 0;
        for operation in operations {
            let old = operation.old_range();
            match operation.tag() {
                DiffTag::Equal => {
                    for (offset, index) in old.enumerate() {
                        kept[index] = Some(next + offset);
                        gaps[index] = Some(next + offset);
                    }
                }
                DiffTag::Delete => gaps[old].fill(Some(next)),
                DiffTag::Replace => gaps[old.start] = Some(next),
                DiffTag::Insert => {}
            }
            next += operation.new_range().len();
        }
        Self { kept, gaps }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn merged(base: &str, wanted: &str, current: &str) -> Option<String> {
        let bytes = three_way(base.as_bytes(), wanted.as_bytes(), current.as_bytes())?;
        Some(String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn changes_to_neighbouring_lines_are_both_kept() {
        assert_eq!(merged("a\n", "a\n\nb\n", "a\nc").unwrap(), "a\nc\n\nb\n");
        assert_eq!(merged("a\nb\n", "A\nb\n", "a\nB\n").unwrap(), "A\nB\n");
        assert_eq!(
            merged("a\n", "a\n\nb\n", "\u{feff}c\r\na\r\n").unwrap(),
            "\u{feff}c\r\na\r\n\r\nb\r\n"
        );
    }

    #[test]
    fn changes_to_one_line_clash_unless_it_is_json() {
        assert_eq!(merged("a b\n", "A b\n", "a B\n"), None);
        assert_eq!(
            merged(r#"{"a": 1}"#, r#"{"A": 1}"#, r#"{"a": 1, "b": 2}"#).unwrap(),
            r#"{"A": 1, "b": 2}"#
        );
    }

    #[test]
    fn a_change_is_not_made_twice() {
        assert_eq!(merged("a\n", "a\nb\nc\n", "a\nb\nc\nd\n"), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_later_line_survives_with_the_wanted_ones(
            base in "([a-d]?\n){0,8}",
            wanted in "([a-d]?\n){0,8}",
            place in any::<prop::sample::Index>(),
        ) {
            let mut lines: Vec<_> = base.split_inclusive('\n').collect();
            lines.insert(place.index(lines.len() + 1), "later\n");
            let result = merged(&base, &wanted, &lines.concat()).unwrap();
            prop_assert!(result.contains("later\n"));
            prop_assert_eq!(result.replace("later\n", ""), wanted);
        }
    }
}
