use plylab_rules::{Bitboard, Position, cpu};

use super::{
    WEIGHT_COUNT, Weights,
    features::{self, Tally},
    phase, taper,
};

/// How often White has a feature, less how often Black has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// The index of its weight.
    pub index: u16,
    /// Never zero.
    pub count: i16,
}

/// A position as the evaluation sees it, before any weights: what a tuner fits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    features: Vec<Feature>,
    phase: u8,
}

struct Counts {
    by_index: [i16; WEIGHT_COUNT],
    /// A bit for each index that was added to.
    touched: [u64; WEIGHT_COUNT.div_ceil(64)],
}

impl Tally for Counts {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.by_index[index] += count as i16;
        self.touched[index / 64] |= 1 << (index % 64);
    }
}

impl Trace {
    /// The trace of `position`.
    pub fn of(position: &Position) -> Self {
        let mut trace = Self::default();
        trace.fill(position);
        trace
    }

    /// Replaces this with the trace of `position`, reusing its memory.
    pub fn fill(&mut self, position: &Position) {
        cpu::fastest(
            #[inline(always)]
            || {
                let mut counts = Counts { by_index: [0; _], touched: [0; _] };
                let passed = features::pawns_and_kings(position, &mut counts);
                features::pieces(position, passed, &mut counts);
                self.phase = phase(position);
                self.features.clear();
                for (word, &bits) in counts.touched.iter().enumerate() {
                    for bit in Bitboard(bits) {
                        let index = 64 * word + bit.index();
                        if counts.by_index[index] != 0 {
                            self.features.push(Feature {
                                index: index as u16,
                                count: counts.by_index[index],
                            });
                        }
                    }
                }
            },
        );
    }

    /// The features that do not cancel, by rising index.
    #[inline]
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The share of the middlegame values, out of [`OPENING_PHASE`](super::OPENING_PHASE).
    #[inline]
    pub fn phase(&self) -> u8 {
        self.phase
    }

    /// The evaluation under `weights`, from White's side.
    pub fn centipawns(&self, weights: &Weights) -> i32 {
        let (mut middlegame, mut endgame) = (0, 0);
        for feature in &self.features {
            let weight = weights.get(feature.index.into());
            middlegame += i32::from(feature.count) * i32::from(weight.middlegame);
            endgame += i32::from(feature.count) * i32::from(weight.endgame);
        }
        taper(middlegame, endgame, self.phase)
    }
}
