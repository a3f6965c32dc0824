//! Counting the leaves of the move tree, which tests and times the generator.

use crate::{
    Position,
    cpu::{Avx2, Isa, Portable},
};

/// The number of move sequences of `depth` plies. There is no hash table, and the last ply is
/// counted in bulk.
///
/// ```
/// assert_eq!(plylab_rules::perft(&Default::default(), 3), 8_902);
/// ```
pub fn perft(position: &Position, depth: u8) -> u64 {
    match Avx2::detect() {
        Some(isa) => perft_on(isa, position, depth),
        None => perft_on(Portable, position, depth),
    }
}

/// [`perft`] on a given instruction set.
pub fn perft_on(isa: impl Isa, position: &Position, depth: u8) -> u64 {
    isa.run(
        #[inline(always)]
        || {
            let mut leaves = 0;
            match depth {
                0 => leaves = 1,
                1 => leaves = position.count_moves().into(),
                2 => {
                    for &mv in &position.legal_moves() {
                        let mut child = *position;
                        child.play(mv);
                        leaves += u64::from(child.count_moves());
                    }
                }
                _ => {
                    for &mv in &position.legal_moves() {
                        let mut child = *position;
                        child.play(mv);
                        leaves += perft_on(isa, &child, depth - 1);
                    }
                }
            }
            leaves
        },
    )
}
