//! Fitting the tagger: Adam for the network's layers, and AdaGrad for the features' vectors.

use claudegen::internals::Key;
use claudegen::internals::roles::network::{GATES, LAYER_ROWS, Network, Vector, WIDTH, add_scaled};
use claudegen::internals::roles::{Trait, features, weights};
use rustc_hash::FxHashMap;

use super::example::{Example, Token};
use super::gradient;
use super::mixing::Mixer;
use crate::train::random::Random;

const EPOCHS: usize = 30;
/// How many texts make one step of the layers.
const BATCH: usize = 8;
const LAYER_RATE: f32 = 0.004;
const VECTOR_RATE: f32 = 0.1;
const WEIGHT_DECAY: f32 = 0.05;
/// The rates rise over this share of the training, and fall to zero over that one.
const WARMING: f32 = 0.01;
const COOLING: f32 = 0.7;
/// The share of a token's features that is hidden each time it is seen.
const FEATURE_DROPOUT: f32 = 0.4;
/// The share of the texts that are mixed with others each time.
const MIXED: f32 = 0.7;
/// A feature of fewer tokens than this is left out.
const LEAST_SEEN: usize = 3;

/// The bytes of a tagger that has learnt from the examples.
pub fn fit(examples: &[&Example]) -> Vec<u8> {
    let mut model = Model::new(examples);
    let mixer = Mixer::new(examples);
    let mut order = examples.to_vec();
    let mut seen = 0;
    for _ in 0..EPOCHS {
        model.random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            seen += batch.len();
            let done = seen as f32 / (EPOCHS * examples.len()) as f32;
            let pace = (done / WARMING).min((1.0 - done) / COOLING).min(1.0);
            for example in batch {
                let kind = features::kind(&example.kind);
                if model.random.fraction() < MIXED {
                    let tokens = mixer.mix(example, &mut model.random);
                    model.learn(&tokens, kind, &[], pace);
                } else {
                    model.learn(
                        &Vec::from_iter(&example.tokens),
                        kind,
                        &example.traits,
                        pace,
                    );
                }
            }
            model.layers.step(pace);
        }
    }
    model.into_bytes()
}

struct Model {
    layers: Adam,
    features: FxHashMap<Key, Feature>,
    random: Random,
}

struct Feature {
    vector: Vector,
    squared_gradients: Vector,
}

impl Model {
    fn new(examples: &[&Example]) -> Self {
        let mut random = Random::seeded();
        let mut layers = Adam::new(Network::SIZE, &mut random);
        // A memory that starts out keeping what it has learns sooner.
        for lstm in 1..=2 {
            layers.weights[(lstm * LAYER_ROWS - 1) * GATES..][..WIDTH].fill(1.0);
        }
        let mut counts = FxHashMap::<Key, usize>::default();
        let mut features = FxHashMap::default();
        let kinds = examples.iter().map(|it| features::kind(&it.kind));
        let tokens = examples.iter().flat_map(|it| &it.tokens);
        for key in kinds.chain(tokens.flat_map(|it| it.features.iter().copied())) {
            let count = counts.entry(key).or_default();
            *count += 1;
            if *count == LEAST_SEEN {
                let feature = Feature {
                    vector: std::array::from_fn(|_| random.around_zero(0.05)),
                    squared_gradients: [0.1; WIDTH],
                };
                features.insert(key, feature);
            }
        }
        Self {
            layers,
            features,
            random,
        }
    }

    fn learn(&mut self, tokens: &[&Token], kind: Key, traits: &[(Trait, bool)], pace: f32) {
        let mut vectors = Vec::new();
        let mut shown = Vec::new();
        for token in tokens {
            let mut vector = [0.0; WIDTH];
            let mut keys = [token.features.as_slice(), &[kind]].concat();
            keys.retain(|_| self.random.fraction() >= FEATURE_DROPOUT);
            for feature in keys.iter().filter_map(|key| self.features.get(key)) {
                add_scaled(&mut vector, 1.0 / (1.0 - FEATURE_DROPOUT), &feature.vector);
            }
            vectors.push(vector);
            shown.push(keys);
        }
        let network = Network::new(&self.layers.weights);
        let sums = &mut self.layers.gradients;
        let errors = gradient::add(network, &vectors, (tokens, traits), sums, &mut self.random);
        for (keys, error) in shown.into_iter().zip(&errors) {
            for key in keys {
                if let Some(feature) = self.features.get_mut(&key) {
                    feature.descend(error, pace);
                }
            }
        }
    }

    fn into_bytes(self) -> Vec<u8> {
        let mut vectors = Vec::from_iter(self.features.iter().map(|(key, it)| (*key, it.vector)));
        vectors.sort_by_key(|(key, _)| *key);
        weights::to_bytes(&self.layers.weights, &vectors)
    }
}

impl Feature {
    fn descend(&mut self, error: &Vector, pace: f32) {
        let squares = &mut self.squared_gradients;
        for ((weight, square), error) in self.vector.iter_mut().zip(squares).zip(error) {
            *square += error * error;
            *weight -= pace * VECTOR_RATE * error / square.sqrt();
        }
    }
}

struct Adam {
    weights: Vec<f32>,
    /// Summed since the last step.
    gradients: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Adam {
    /// Keeps idle weights' sums out of the subnormal numbers, which are slow.
    const TINY: f32 = 1e-12;

    fn new(size: usize, random: &mut Random) -> Self {
        Self {
            weights: (0..size).map(|_| random.around_zero(0.11)).collect(),
            gradients: vec![0.0; size],
            means: vec![0.0; size],
            squares: vec![0.0; size],
        }
    }

    fn step(&mut self, pace: f32) {
        let weights = self.weights.iter_mut().zip(&mut self.gradients);
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, gradient), (mean, square)) in weights.zip(moments) {
            *mean = 0.9 * *mean + 0.1 * *gradient;
            *square = 0.99 * *square + 0.01 * *gradient * *gradient;
            let change = *mean / (square.sqrt() + 1e-4) + WEIGHT_DECAY * *weight;
            *weight -= pace * LAYER_RATE * change;
            *gradient = Self::TINY;
        }
    }
}
