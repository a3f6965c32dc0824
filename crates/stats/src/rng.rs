//! A small seeded generator whose values never change between releases or platforms.

/// xoshiro256++ (Blackman and Vigna), seeded through SplitMix64. Not for secrets.
///
/// ```
/// use plylab_stats::Rng;
///
/// // Game 7 of a run draws the same numbers wherever and whenever it is played.
/// assert_eq!(Rng::stream(1, 7).next_u64(), Rng::stream(1, 7).next_u64());
/// assert_ne!(Rng::stream(1, 7).next_u64(), Rng::stream(1, 8).next_u64());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng {
    state: [u64; 4],
}

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

impl Rng {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Self {
        let word = |i: u64| Self::mix(seed.wrapping_add(GOLDEN_GAMMA.wrapping_mul(i)));
        Self { state: [word(1), word(2), word(3), word(4)] }
    }

    /// One of a seed's independent streams. Streams of neighbouring seeds are unrelated too.
    pub fn stream(seed: u64, number: u64) -> Self {
        let family = Self::mix(seed.wrapping_add(GOLDEN_GAMMA));
        Self::new(Self::mix(family.wrapping_add(number)))
    }

    /// SplitMix64's finaliser: a one-to-one scramble, good as a hash of one word.
    #[inline]
    pub const fn mix(mut word: u64) -> u64 {
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let [a, b, c, d] = self.state;
        let (c, d_mixed) = (c ^ a, d ^ b);
        self.state = [a ^ d_mixed, b ^ c, c ^ (b << 17), d_mixed.rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// Uniform in `0..bound`, with a bias under `bound / 2^64`; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A uniform index into `len` items.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// Uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A standard normal value, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.unit())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }

    /// An index drawn in proportion to `weights`; 0 if there are none.
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let mut left = self.unit() * weights.iter().sum::<f64>();
        let reached = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        reached.unwrap_or(weights.len().saturating_sub(1))
    }

    /// One of `items`, or `None` if there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_reference_outputs_of_both_algorithms() {
        let mut rng = Rng { state: [1, 2, 3, 4] };
        let outputs = [41_943_041, 58_720_359, 3_588_806_011_781_223, 3_591_011_842_654_386];
        assert_eq!(outputs.map(|_| rng.next_u64()), outputs);
        assert_eq!(Rng::new(0).state[..2], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn streams_of_neighbouring_seeds_do_not_overlap() {
        let firsts: std::collections::HashSet<_> =
            (0..10_000).map(|i| Rng::stream(i / 100, i % 100).next_u64()).collect();
        assert_eq!(firsts.len(), 10_000);
    }

    #[test]
    fn every_order_of_a_shuffle_is_equally_likely() {
        let mut rng = Rng::new(1);
        let mut seen = std::collections::HashMap::new();
        for _ in 0..60_000 {
            let mut items = [0, 1, 2];
            rng.shuffle(&mut items);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 6);
        assert!(seen.values().all(|n| (9_600..10_400).contains(n)), "{seen:?}");
    }

    #[test]
    fn normal_values_fall_within_z95_as_often_as_they_should() {
        let mut rng = Rng::new(2);
        let inside = (0..100_000).filter(|_| rng.normal().abs() < crate::Z95).count();
        assert!((94_750..95_250).contains(&inside), "{inside}");
    }
}
