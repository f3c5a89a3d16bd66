//! The tagger's weights as they lie in the binary: the network's layers, the number of features, a
//! vector for each, and a table from each feature to its vector's number.

use super::network::{Network, Vector, WIDTH};
use crate::language::table::{self, Key, Table};

/// What one step of a vector's stored number is worth.
const STEP: f32 = 1.0 / 48.0;
const LAYER_BYTES: usize = Network::SIZE * size_of::<f32>();

#[derive(Clone, Copy, Debug)]
pub struct Weights<'a> {
    layers: &'a [[u8; size_of::<f32>()]],
    vectors: &'a [[u8; WIDTH]],
    features: Table<'a>,
}

impl<'a> Weights<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        let (layers, rest) = bytes.split_at(LAYER_BYTES);
        let (count, rest) = rest.split_at(size_of::<u32>());
        let count = u32::from_le_bytes(count.as_chunks().0[0]) as usize;
        let (vectors, features) = rest.split_at(count * WIDTH);
        Self {
            layers: layers.as_chunks().0,
            vectors: vectors.as_chunks().0,
            features: Table::new(features),
        }
    }

    pub fn layers(self) -> Vec<f32> {
        let numbers = self.layers.iter();
        numbers.map(|bytes| f32::from_le_bytes(*bytes)).collect()
    }

    /// The sum of the features' vectors.
    pub fn vector(self, features: &[Key]) -> Vector {
        let mut sums = [0.0; WIDTH];
        for number in features.iter().filter_map(|key| self.features.get(*key)) {
            let vector = &self.vectors[u64::from_le_bytes(number) as usize];
            for (sum, stored) in sums.iter_mut().zip(vector) {
                *sum += f32::from(stored.cast_signed()) * STEP;
            }
        }
        sums
    }
}

/// The bytes that [`Weights`] reads these from.
pub fn to_bytes(layers: &[f32], features: &[(Key, Vector)]) -> Vec<u8> {
    let mut bytes: Vec<u8> = layers.iter().flat_map(|it| it.to_le_bytes()).collect();
    bytes.extend((features.len() as u32).to_le_bytes());
    let mut entries = Vec::new();
    for (number, (key, vector)) in (0_u64..).zip(features) {
        bytes.extend(vector.map(|it| ((it / STEP).round() as i8).cast_unsigned()));
        entries.push((*key, number.to_le_bytes()));
    }
    bytes.extend(table::build(&entries));
    bytes
}
