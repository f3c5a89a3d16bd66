//! The network that scores each token: one LSTM reads the text forwards and one backwards.
//!
//! The functions are `#[inline]` so that training compiles them with its own optimisation. They use
//! only basic arithmetic in a fixed order, so every platform gets the same bits.

use super::chain::{COLUMNS, MOST_CLASSES, Row};

/// The size of a token's vector, and of an LSTM's memory.
pub const WIDTH: usize = 64;
/// The forget, input and output gates of each cell, and its new value.
pub const GATES: usize = 4 * WIDTH;

pub type Vector = [f32; WIDTH];
/// What a layer takes: two vectors.
pub type Input = [Vector; 2];

/// A row of weights for each number of the input, and then a row of biases.
pub type Layer<const OUTPUTS: usize> = [[f32; OUTPUTS]];
pub const LAYER_ROWS: usize = 2 * WIDTH + 1;

#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub forwards: &'a Layer<GATES>,
    pub backwards: &'a Layer<GATES>,
    pub output: &'a Layer<COLUMNS>,
    /// For each class, what each start scores for following a run of it.
    pub links: &'a [Row],
}

/// An LSTM at one token, with all that training needs to retrace it.
pub struct Step {
    /// The token's vector, and the output at the token before.
    pub input: Input,
    pub gates: [Vector; 4],
    pub memory_before: Vector,
    pub squashed_memory: Vector,
    pub output: Vector,
}

impl<'a> Network<'a> {
    const LSTM_SIZE: usize = LAYER_ROWS * GATES;
    /// How many weights it has.
    pub const SIZE: usize = 2 * Self::LSTM_SIZE + (LAYER_ROWS + MOST_CLASSES) * COLUMNS;

    /// `weights` are the layers in the order of the fields.
    #[inline]
    pub fn new(weights: &'a [f32]) -> Self {
        let (forwards, rest) = weights.split_at(Self::LSTM_SIZE);
        let (backwards, rest) = rest.split_at(Self::LSTM_SIZE);
        let (output, links) = rest.as_chunks().0.split_at(LAYER_ROWS);
        Self {
            forwards: forwards.as_chunks().0,
            backwards: backwards.as_chunks().0,
            output,
            links,
        }
    }

    #[inline]
    pub fn scores(self, tokens: &[Vector]) -> Vec<Row> {
        let forwards = read(self.forwards, tokens.iter());
        let backwards = read(self.backwards, tokens.iter().rev());
        let both = forwards.iter().zip(backwards.iter().rev());
        both.map(|(left, right)| apply(self.output, &[left.output, right.output]))
            .collect()
    }
}

/// Runs an LSTM over the tokens.
#[inline]
pub fn read<'a>(layer: &Layer<GATES>, tokens: impl Iterator<Item = &'a Vector>) -> Vec<Step> {
    let mut memory = [0.0; WIDTH];
    let mut output = [0.0; WIDTH];
    let mut steps = Vec::new();
    for token in tokens {
        let input = [*token, output];
        let sums = apply(layer, &input);
        let sums: &[Vector] = sums.as_chunks().0;
        let [forget, take, show] = [0, 1, 2].map(|gate| sums[gate].map(sigmoid));
        let new = sums[3].map(tanh);
        let memory_before = memory;
        memory = std::array::from_fn(|at| forget[at] * memory[at] + take[at] * new[at]);
        let squashed_memory = memory.map(tanh);
        output = std::array::from_fn(|at| show[at] * squashed_memory[at]);
        steps.push(Step {
            input,
            gates: [forget, take, show, new],
            memory_before,
            squashed_memory,
            output,
        });
    }
    steps
}

#[inline]
pub fn apply<const OUTPUTS: usize>(layer: &Layer<OUTPUTS>, input: &Input) -> [f32; OUTPUTS] {
    /// This many sums stay in registers while all rows are added to them.
    const BLOCK: usize = 32;
    const { assert!(OUTPUTS.is_multiple_of(BLOCK)) };
    let mut sums = layer[LAYER_ROWS - 1];
    for (at, stored) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let mut block = *stored;
        for (number, weights) in input.as_flattened().iter().zip(layer) {
            add_scaled(&mut block, *number, &weights.as_chunks().0[at]);
        }
        *stored = block;
    }
    sums
}

#[inline]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    // An iterator would make the tests, which are not optimised, several times slower.
    let mut at = 0;
    while at < N {
        sums[at] += scale * terms[at];
        at += 1;
    }
}

/// A rational approximation.
#[inline]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-3.0, 3.0);
    x * (27.0 + x * x) / (27.0 + 9.0 * x * x)
}

#[inline]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}
