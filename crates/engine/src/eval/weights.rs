use std::{
    fmt,
    sync::{Arc, LazyLock, OnceLock},
};

use super::{
    folded::Folded,
    terms::{BISHOP, KNIGHT, PAWN, QUEEN, ROOK, WEIGHT_COUNT},
};

/// What one feature is worth, in centipawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    /// With all pieces on the board.
    pub middlegame: i16,
    /// With only kings and pawns.
    pub endgame: i16,
}

/// Middlegame and endgame values in the halves of one integer, so that one addition sums both.
pub(super) type Packed = i64;

#[inline(always)]
pub(super) fn unpack(packed: Packed) -> (i32, i32) {
    (packed as i32, ((packed + (1 << 31)) >> 32) as i32)
}

/// A value for every weight of the evaluation. The default is the fitted set that ships.
#[derive(Clone)]
pub struct Weights {
    pub(super) packed: [Packed; WEIGHT_COUNT],
    /// Made on first use, and shared by all engines that share the weights.
    folded: OnceLock<Folded>,
}

impl Weights {
    /// Every weight zero.
    pub fn zero() -> Self {
        Self { packed: [0; WEIGHT_COUNT], folded: OnceLock::new() }
    }

    /// The default ones, read once for all engines.
    pub(crate) fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let text = include_str!("../../../../data/weights.toml");
            let weights = Weights::from_toml(text, "data/weights.toml");
            Arc::new(weights.expect("the shipped weights are well formed"))
        });
        SHIPPED.clone()
    }

    /// What a beginner is taught: 1, 3, 3, 5 and 9 pawns, and nothing else.
    pub fn beginner() -> Self {
        let mut weights = Self::zero();
        for (index, value) in [(PAWN, 100), (KNIGHT, 300), (BISHOP, 300), (ROOK, 500), (QUEEN, 900)]
        {
            weights.set(index, Weight { middlegame: value, endgame: value });
        }
        weights
    }

    /// The weight at `index`, which must be below [`WEIGHT_COUNT`].
    #[inline]
    pub fn get(&self, index: usize) -> Weight {
        let (middlegame, endgame) = unpack(self.packed[index]);
        Weight { middlegame: middlegame as i16, endgame: endgame as i16 }
    }

    /// Changes the weight at `index`, which must be below [`WEIGHT_COUNT`].
    pub fn set(&mut self, index: usize, weight: Weight) {
        self.packed[index] = Packed::from(weight.middlegame) + (Packed::from(weight.endgame) << 32);
        self.folded.take();
    }

    #[inline(always)]
    pub(super) fn folded(&self) -> &Folded {
        self.folded.get_or_init(|| Folded::new(&self.packed))
    }
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.packed == other.packed
    }
}

impl Eq for Weights {}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_toml())
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self::clone(&Self::shipped())
    }
}
