//! Random choices that depend only on what is being chosen, so that they survive edits to the data.

/// A stream of random numbers (SplitMix64) that is the same in every release, as the cache needs.
pub struct Draws(u64);

impl Draws {
    /// The draws for the `copy`-th text of a `kind` about `subject`.
    pub fn new(kind: &str, subject: &str, copy: usize) -> Self {
        Self(mix(key(kind)
            ^ key(subject).rotate_left(1)
            ^ mix(copy as u64)))
    }

    fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number from `least` to `most`, both included.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + (self.draw() % (most - least + 1) as u64) as usize
    }

    /// One of the `candidates`, by rendezvous hashing: adding or removing a candidate changes
    /// only the choices that fall on it.
    pub fn choose(
        &mut self,
        candidates: impl IntoIterator<Item = usize>,
        keys: &[u64],
    ) -> Option<usize> {
        let draw = self.draw();
        candidates
            .into_iter()
            .max_by_key(|&candidate| mix(keys[candidate] ^ draw))
    }
}

/// Stands for a text in [`Draws::choose`].
pub fn key(text: &str) -> u64 {
    text.bytes().fold(1, |key, byte| mix(key ^ u64::from(byte)))
}

/// Scrambles 64 bits.
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The `i`-th of a `key`'s numbers from -1 to 1.
pub fn noise(key: u64, i: usize) -> f32 {
    (mix(key ^ i as u64) >> 40) as f32 / (1 << 23) as f32 - 1.0
}
