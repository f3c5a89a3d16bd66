//! Random numbers that are the same on every run.

/// A linear congruential generator. A library's could change its sequence between releases.
pub struct Random(u64);

impl Random {
    pub fn seeded() -> Self {
        Self(2027)
    }

    pub fn fraction(&mut self) -> f32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.fraction() * limit as f32) as usize
    }

    pub fn around_zero(&mut self, reach: f32) -> f32 {
        (2.0 * self.fraction() - 1.0) * reach
    }

    /// A factor that hides a number this often, and leaves its mean as it is.
    pub fn dropout(&mut self, share: f32) -> f32 {
        if self.fraction() < share {
            0.0
        } else {
            1.0 / (1.0 - share)
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index));
        }
    }
}
