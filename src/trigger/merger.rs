//! Merging the repeats in a list of numbered items, without sorting or hashing.

/// For each number, where it last stood in a merged list. A stale place is told by what stands
/// there now, so nothing is cleared between lists.
#[derive(Clone, Debug, Default)]
pub struct Merger(Vec<u32>);

impl Merger {
    /// Adds the item to `list`, or `merge`s it into the one with its number. Finish one list before
    /// the next.
    pub fn add<T>(
        &mut self,
        list: &mut Vec<(usize, T)>,
        (number, item): (usize, T),
        merge: impl FnOnce(&mut T, T),
    ) {
        if number >= self.0.len() {
            self.0.resize(number + 1, 0);
        }
        match list.get_mut(self.0[number] as usize) {
            Some((holder, first)) if *holder == number => merge(first, item),
            _ => {
                self.0[number] = list.len() as u32;
                list.push((number, item));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indexmap::IndexMap;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_list_is_affected_by_those_before_it(
            lists in prop::collection::vec(prop::collection::vec(0..6_usize, 0..8), 0..4)
        ) {
            let mut merger = Merger::default();
            for numbers in lists {
                let mut merged = Vec::new();
                let mut counts = IndexMap::new();
                for number in numbers {
                    merger.add(&mut merged, (number, 1), |count, more| *count += more);
                    *counts.entry(number).or_insert(0) += 1;
                }
                prop_assert_eq!(merged, Vec::from_iter(counts));
            }
        }
    }
}
