//! Distance-to-mate tables of up to four pieces, made by retrograde analysis when first needed.
//!
//! ```
//! use plylab_endgames::{Tables, Verdict};
//!
//! let tables = Tables::default();
//! let position = "k7/8/2K5/8/8/8/8/7R w - -".parse()?;
//! assert_eq!(tables.probe(&position), Some(Verdict::Win(2)));
//! # Ok::<(), plylab_rules::FenError>(())
//! ```
//!
//! The tables know nothing of the fifty-move rule. They leave out positions with a right to castle,
//! and pawn against pawn, the one ending of four pieces that has en passant.

mod disk;
mod material;
mod retrograde;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use plylab_rules::{Move, Position};

use crate::{material::Material, retrograde::Table};

/// The most pieces of a position in the tables, kings included.
pub const MAX_PIECES: usize = 4;

/// What best play gives the side to move. Verdicts are ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is mated after this many moves of the other side.
    Loss(u8),
    /// Neither side can force mate.
    Draw,
    /// It mates in this many moves.
    Win(u8),
}

impl Verdict {
    /// What a move into a position with this verdict is worth to the side that makes it.
    #[must_use]
    pub fn for_mover(self) -> Self {
        match self {
            Self::Loss(moves) => Self::Win(moves + 1),
            Self::Draw => Self::Draw,
            Self::Win(moves) => Self::Loss(moves),
        }
    }

    fn rank(self) -> i16 {
        match self {
            Self::Loss(moves) => i16::MIN + i16::from(moves),
            Self::Draw => 0,
            Self::Win(moves) => i16::MAX - i16::from(moves),
        }
    }
}

impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The tables made so far. A thread waits only for a table that it needs itself.
#[derive(Default)]
pub struct Tables {
    made: Mutex<HashMap<Material, Arc<OnceLock<Arc<Table>>>>>,
    folder: Option<PathBuf>,
}

impl Tables {
    /// Tables that are saved in `folder`, so that each is made only once.
    #[doc(hidden)]
    pub fn kept_in(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// The verdict on `position`, or `None` if the tables leave it out. The first probe of an
    /// ending makes its table, and those of the endings that it can turn into.
    pub fn probe(&self, position: &Position) -> Option<Verdict> {
        let material = Material::of(position).filter(|_| position.castling_rooks().is_empty())?;
        Some(self.table(material).probe(position))
    }

    /// Each legal move, with what it is worth to the side that makes it.
    pub fn moves(&self, position: &Position) -> Option<Vec<(Move, Verdict)>> {
        self.probe(position)?;
        let judge = |mv| Some((mv, self.probe(&position.after(mv))?.for_mover()));
        position.legal_moves().into_iter().map(judge).collect()
    }

    fn table(&self, material: Material) -> Arc<Table> {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(made.entry(material).or_default());
        drop(made);
        let saved = || disk::read(self.folder.as_ref()?, material);
        Arc::clone(slot.get_or_init(|| Arc::new(saved().unwrap_or_else(|| self.make(material)))))
    }

    fn make(&self, material: Material) -> Table {
        // Most of a table is made by one thread, so those of the promotions go side by side.
        thread::scope(|scope| {
            for next in material.successors() {
                scope.spawn(move || self.table(next));
            }
        });
        let successors: Vec<_> = material.successors().map(|next| self.table(next)).collect();
        let table = Table::solve(material, &successors);
        if let Some(folder) = &self.folder {
            // A table that cannot be saved is as good, and is only made again the next time.
            _ = disk::write(folder, &table);
        }
        table
    }
}
