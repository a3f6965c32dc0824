//! Syzygy tablebases: opening them, and what they say of a position.

#[cfg_attr(target_env = "msvc", path = "absent.rs")]
mod fathom;
mod files;
mod root;

use std::sync::{Arc, Mutex, PoisonError, Weak};

use plylab_rules::Position;

use crate::Score;

/// Tablebases that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct SyzygyError {
    /// The folder or the file.
    place: String,
    cause: String,
}

impl SyzygyError {
    fn new(place: impl ToString, cause: impl ToString) -> Self {
        Self { place: place.to_string(), cause: cause.to_string() }
    }
}

/// The result for the side to move. A cursed win and a blessed loss are drawn by the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Wdl {
    Loss,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Wdl {
    /// A win is the better the nearer it is to the root.
    fn score(self, ply: usize) -> Score {
        match self {
            Self::Win => Score::tablebase_win_at(ply),
            Self::Loss => -Score::tablebase_win_at(ply),
            _ => Score::DRAW,
        }
    }
}

/// The open tables. Fathom keeps one set for the whole process, so all engines share this.
pub(crate) struct Tablebases {
    path: String,
    tables: fathom::Tables,
}

impl Tablebases {
    /// Makes `held` the tables in the folders of `path`, which are parted as in the `PATH` variable.
    pub(crate) fn open(path: &str, held: &mut Option<Arc<Self>>) -> Result<(), SyzygyError> {
        static OPEN: Mutex<Weak<Tablebases>> = Mutex::new(Weak::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = open.upgrade().filter(|it| it.path == path) {
            *held = Some(same);
            return Ok(());
        }
        files::check(path)?;
        if open.strong_count() > usize::from(held.is_some()) {
            let cause =
                "another built-in engine has other tablebases, and a process can hold only one set";
            return Err(SyzygyError::new(path, cause));
        }
        *held = None;
        // SAFETY: no other `Tables` is left, and the lock keeps any from being made.
        let tables =
            unsafe { fathom::Tables::open(path) }.map_err(|cause| SyzygyError::new(path, cause))?;
        *open = Arc::downgrade(held.insert(Arc::new(Self { path: path.into(), tables })));
        Ok(())
    }

    #[inline(always)]
    fn may_cover(&self, position: &Position) -> bool {
        position.occupied().count() <= self.tables.most_pieces
            && position.castling_rooks().is_empty()
    }

    /// The score of a position just after a capture or a pawn move. Later on, the result depends on how
    /// many of the fifty moves are left, which only the slower tables of distances can tell.
    #[inline(always)]
    pub(crate) fn score(&self, position: &Position, ply: usize) -> Option<Score> {
        if position.halfmove_clock() > 0 || !self.may_cover(position) {
            return None;
        }
        Some(self.tables.wdl(position)?.score(ply))
    }
}
