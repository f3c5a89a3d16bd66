//! How the network's error on one text changes with each weight, by backpropagation.

use claudegen::internals::learnt::chain::Row;
use claudegen::internals::learnt::network::{
    self, GATES, Input, LAYER_ROWS, Layer, Network, Step, Vector, WIDTH, add_scaled,
};

use super::Lesson;
use crate::train::random::Random;

/// The share of the LSTMs' inputs and outputs that is hidden each time.
const DROPOUT: f32 = 0.25;
/// A dot product is summed in this many parts, which the processor works on at once.
const LANES: usize = 16;

/// Adds to `sums`, which is laid out like the network. Returns the gradient of each vector.
pub fn add(
    network: Network<'_>,
    vectors: &[Vector],
    lesson: &impl Lesson,
    sums: &mut [f32],
    random: &mut Random,
) -> Vec<Vector> {
    let mut mask = || -> Vector { std::array::from_fn(|_| random.dropout(DROPOUT)) };
    let masks: Vec<[Vector; 3]> = vectors.iter().map(|_| [mask(), mask(), mask()]).collect();
    let shown = vectors.iter().zip(&masks);
    let shown: Vec<_> = shown.map(|(it, [mask, ..])| product(it, mask)).collect();
    let forwards = network::read(network.forwards, shown.iter());
    let backwards = network::read(network.backwards, shown.iter().rev());
    let mut outputs = Vec::new();
    for ((left, right), mask) in forwards.iter().zip(backwards.iter().rev()).zip(&masks) {
        outputs.push([
            product(&left.output, &mask[1]),
            product(&right.output, &mask[2]),
        ]);
    }
    let score = |input| network::apply(network.output, input);
    let scores: Vec<Row> = outputs.iter().map(score).collect();
    let errors = lesson.errors(&scores, network.links);

    let (lstm_sums, rest) = sums.split_at_mut(2 * LAYER_ROWS * GATES);
    let (forward_sums, backward_sums) = lstm_sums.as_chunks_mut().0.split_at_mut(LAYER_ROWS);
    let (output_sums, link_sums) = rest.as_chunks_mut().0.split_at_mut(LAYER_ROWS);
    for (sums, error) in link_sums.iter_mut().zip(&errors.links) {
        add_scaled(sums, 1.0, error);
    }
    let mut of_forwards = Vec::new();
    let mut of_backwards = Vec::new();
    for ((input, error), mask) in outputs.iter().zip(&errors.tokens).zip(&masks) {
        let [left, right] = through_layer(network.output, input, error, output_sums);
        of_forwards.push(product(&left, &mask[1]));
        of_backwards.push(product(&right, &mask[2]));
    }
    of_backwards.reverse();
    let mut total = through_lstm(network.forwards, &forwards, &of_forwards, forward_sums);
    let other = through_lstm(network.backwards, &backwards, &of_backwards, backward_sums);
    for ((total, other), [mask, ..]) in total.iter_mut().zip(other.iter().rev()).zip(&masks) {
        add_scaled(total, 1.0, other);
        *total = product(total, mask);
    }
    total
}

/// From the gradient of a layer's outputs to that of its input, adding its weights' to `sums`.
fn through_layer<const OUTPUTS: usize>(
    layer: &Layer<OUTPUTS>,
    input: &Input,
    error: &[f32; OUTPUTS],
    sums: &mut Layer<OUTPUTS>,
) -> Input {
    let mut of_input = [[0.0; WIDTH]; 2];
    for (row, number) in input.as_flattened().iter().enumerate() {
        add_scaled(&mut sums[row], *number, error);
        of_input.as_flattened_mut()[row] = dot(&layer[row], error);
    }
    add_scaled(&mut sums[LAYER_ROWS - 1], 1.0, error);
    of_input
}

/// The same for an LSTM, from its last step back to its first.
fn through_lstm(
    layer: &Layer<GATES>,
    steps: &[Step],
    errors: &[Vector],
    sums: &mut Layer<GATES>,
) -> Vec<Vector> {
    let mut of_memory = [0.0; WIDTH];
    let mut of_next = [0.0; WIDTH];
    let mut of_tokens = Vec::new();
    for (step, error) in steps.iter().zip(errors).rev() {
        let mut of_gates = [0.0; GATES];
        for at in 0..WIDTH {
            let [forget, take, show, new] = step.gates.each_ref().map(|gate| gate[at]);
            let squashed = step.squashed_memory[at];
            let output = error[at] + of_next[at];
            let memory = of_memory[at] + output * show * (1.0 - squashed * squashed);
            of_gates[at] = memory * step.memory_before[at] * forget * (1.0 - forget);
            of_gates[WIDTH + at] = memory * new * take * (1.0 - take);
            of_gates[2 * WIDTH + at] = output * squashed * show * (1.0 - show);
            of_gates[3 * WIDTH + at] = memory * take * (1.0 - new * new);
            of_memory[at] = memory * forget;
        }
        let [of_token, of_output] = through_layer(layer, &step.input, &of_gates, sums);
        of_tokens.push(of_token);
        of_next = of_output;
    }
    of_tokens.reverse();
    of_tokens
}

fn product(left: &Vector, right: &Vector) -> Vector {
    std::array::from_fn(|at| left[at] * right[at])
}

fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut sums = [0.0; LANES];
    let chunks = left.as_chunks::<LANES>().0.iter();
    for (left, right) in chunks.zip(right.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum()
}
