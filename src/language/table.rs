//! A hash table that is used where it lies in the binary, so that nothing is parsed at start-up.

/// What a key maps to.
pub type Value = [u8; 8];

const MARK: usize = 4;
const SLOT: usize = MARK + size_of::<Value>();

/// The hash of some text, built up piece by piece. It is FNV-1a, which is the same on every
/// platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn byte(self, byte: u8) -> Self {
        Self((self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    }

    pub fn text(self, text: &str) -> Self {
        text.bytes().fold(self, Self::byte)
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    /// The first slot to try, and the mark that tells this key from others there. An empty slot's
    /// mark is zero.
    fn place(self, slots: usize) -> (usize, [u8; MARK]) {
        let mixed = (self.0 ^ (self.0 >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (
            (((mixed >> 32) * slots as u64) >> 32) as usize,
            (mixed as u32).max(1).to_le_bytes(),
        )
    }
}

/// Open addressing over slots of a mark and a value.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a>(&'a [[u8; SLOT]]);

impl<'a> Table<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    #[inline]
    pub fn get(self, key: Key) -> Option<Value> {
        let (mut index, mark) = key.place(self.0.len());
        // A table always has an empty slot.
        loop {
            let (held, value) = self.0.get(index)?.split_first_chunk()?;
            if *held == mark {
                return value.try_into().ok();
            }
            if *held == [0; MARK] {
                return None;
            }
            index += 1;
            if index == self.0.len() {
                index = 0;
            }
        }
    }
}

/// The bytes of a table of these entries, whose keys must differ.
pub fn build(entries: &[(Key, Value)]) -> Vec<u8> {
    build_with_slots(entries, entries.len() * 3 / 2 + 1)
}

/// The same, with this many slots, which must be more than the entries.
pub fn build_with_slots(entries: &[(Key, Value)], count: usize) -> Vec<u8> {
    let mut slots = vec![[0; SLOT]; count];
    for (key, value) in entries {
        let (mut index, mark) = key.place(slots.len());
        while slots[index][..MARK] != [0; MARK] {
            index = (index + 1) % slots.len();
        }
        slots[index][..MARK].copy_from_slice(&mark);
        slots[index][MARK..].copy_from_slice(value);
    }
    slots.into_flattened()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_table_holds_its_entries_and_no_others(
            map in prop::collection::btree_map("[a-z]{1,6}", any::<Value>(), 0..40)
        ) {
            let entries = map.iter().map(|(word, value)| (Key::EMPTY.text(word), *value));
            let entries: Vec<_> = entries.collect();
            let bytes = build(&entries);
            for (key, value) in entries {
                prop_assert_eq!(Table::new(&bytes).get(key), Some(value));
                prop_assert_eq!(Table::new(&bytes).get(key.byte(b'!')), None);
            }
        }
    }
}
