//! Fitting a tagger's network: Adam for its layers, and AdaGrad for the features' vectors.

mod gradient;

use claudegen::internals::Key;
use claudegen::internals::learnt::chain::{Chain, Chances, Row};
use claudegen::internals::learnt::network::{
    GATES, LAYER_ROWS, Network, Vector, WIDTH, add_scaled,
};
use claudegen::internals::learnt::weights;
use rustc_hash::FxHashMap;

use super::random::Random;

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
/// A feature of fewer tokens than this is left out.
const LEAST_SEEN: usize = 3;

/// A text with its right answers.
pub trait Lesson {
    /// The features of each token.
    fn features(&self) -> impl Iterator<Item = Vec<Key>>;

    /// How often the model expects each column to count, less how often it really does.
    fn errors(&self, scores: &[Row], links: &[Row]) -> Chances;
}

/// The right answer for one token in one chain.
#[derive(Clone, Copy)]
pub struct Label {
    pub class: usize,
    pub starts_run: bool,
}

/// Takes the counts of the right path off what was expected.
pub fn subtract_right(errors: &mut Chances, chain: Chain, labels: impl Iterator<Item = Label>) {
    let mut before = None;
    for (label, row) in labels.zip(&mut errors.tokens) {
        row[chain.member_column(label.class)] -= 1.0;
        if label.starts_run || before != Some(label.class) {
            let start = chain.start_column(label.class);
            row[start] -= 1.0;
            if let Some(before) = before {
                errors.links[before][start] -= 1.0;
            }
        }
        before = Some(label.class);
    }
}

/// The bytes of the weights that the lessons teach. `vary` gives one as it is to be seen this time.
pub fn fit<L: Lesson>(
    lessons: &[L],
    epochs: usize,
    vary: impl Fn(&L, &mut Random) -> L,
) -> Vec<u8> {
    let mut model = Model::new(lessons);
    let mut order = Vec::from_iter(lessons);
    let mut seen = 0;
    for _ in 0..epochs {
        model.random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            seen += batch.len();
            let done = seen as f32 / (epochs * lessons.len()) as f32;
            let pace = (done / WARMING).min((1.0 - done) / COOLING).min(1.0);
            for lesson in batch {
                let varied = vary(lesson, &mut model.random);
                model.learn(&varied, pace);
            }
            model.layers.step(pace);
        }
    }
    let mut vectors = Vec::from_iter(model.features.iter().map(|(key, it)| (*key, it.vector)));
    vectors.sort_by_key(|(key, _)| *key);
    weights::to_bytes(&model.layers.weights, &vectors)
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
    fn new(lessons: &[impl Lesson]) -> Self {
        let mut random = Random::seeded();
        let mut layers = Adam::new(Network::SIZE, &mut random);
        // A memory that starts out keeping what it has learns sooner.
        for lstm in 1..=2 {
            layers.weights[(lstm * LAYER_ROWS - 1) * GATES..][..WIDTH].fill(1.0);
        }
        let mut counts = FxHashMap::<Key, usize>::default();
        let mut features = FxHashMap::default();
        for key in lessons.iter().flat_map(Lesson::features).flatten() {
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

    fn learn(&mut self, lesson: &impl Lesson, pace: f32) {
        let mut vectors = Vec::new();
        let mut shown = Vec::new();
        for mut keys in lesson.features() {
            keys.retain(|_| self.random.fraction() >= FEATURE_DROPOUT);
            let mut vector = [0.0; WIDTH];
            for feature in keys.iter().filter_map(|key| self.features.get(key)) {
                add_scaled(&mut vector, 1.0 / (1.0 - FEATURE_DROPOUT), &feature.vector);
            }
            vectors.push(vector);
            shown.push(keys);
        }
        let network = Network::new(&self.layers.weights);
        let sums = &mut self.layers.gradients;
        let errors = gradient::add(network, &vectors, lesson, sums, &mut self.random);
        for (keys, error) in shown.into_iter().zip(&errors) {
            for key in keys {
                if let Some(feature) = self.features.get_mut(&key) {
                    feature.descend(error, pace);
                }
            }
        }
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
