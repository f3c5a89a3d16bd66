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

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, (self.fraction() * index as f32) as usize);
        }
    }
}
