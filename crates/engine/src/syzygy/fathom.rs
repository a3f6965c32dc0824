//! The calls into Fathom, a C library under the MIT licence.

use std::{
    ffi::CString,
    sync::{Mutex, PoisonError},
};

use fathom_syzygy_sys as fathom;
use plylab_rules::{Color, Position, Role};

use super::{Wdl, root::RootMove};

/// Fathom writes a word for each move, and one to end them.
const MAX_RESULTS: usize = 256;
/// By Fathom's numbers.
const WDLS: [Wdl; 5] = [Wdl::Loss, Wdl::BlessedLoss, Wdl::Draw, Wdl::CursedWin, Wdl::Win];
const PROMOTIONS: [Option<Role>; 5] =
    [None, Some(Role::Queen), Some(Role::Rook), Some(Role::Bishop), Some(Role::Knight)];

/// Proof that Fathom has tables open.
pub(super) struct Tables {
    pub(super) most_pieces: u32,
    /// Only one thread at a time may ask for distances.
    distances: Mutex<()>,
}

impl Tables {
    /// # Safety
    ///
    /// No other `Tables` may exist or be in the making, since this closes its files.
    pub(super) unsafe fn open(path: &str) -> Result<Self, &'static str> {
        let path = CString::new(path).map_err(|_| "a path cannot hold a NUL")?;
        // SAFETY: the string ends in a NUL, and nothing else is in the library. The binding declares
        // the number as a constant, which it is not.
        let most_pieces = unsafe {
            fathom::tb_init(path.as_ptr().cast());
            (&raw const fathom::TB_LARGEST).read_volatile()
        };
        match most_pieces {
            0 => Err("no table there can be opened; on Windows, try a path of plain ASCII"),
            _ => Ok(Self { most_pieces, distances: Mutex::new(()) }),
        }
    }

    /// The result if none of the fifty moves were gone, unless a table is missing.
    #[cold]
    pub(super) fn wdl(&self, position: &Position) -> Option<Wdl> {
        let ([w, b, k, q, r, bishops, n, p], en_passant, turn) = describe(position);
        // SAFETY: the tables are open, the position is legal, and any thread may ask this.
        let result =
            unsafe { fathom::tb_probe_wdl(w, b, k, q, r, bishops, n, p, 0, 0, en_passant, turn) };
        WDLS.get(result as usize).copied()
    }

    /// Every legal move's result and distance, unless a table is missing.
    pub(super) fn moves(&self, position: &Position) -> Option<Vec<RootMove>> {
        let ([w, b, k, q, r, bishops, n, p], en_passant, turn) = describe(position);
        let clock = position.halfmove_clock().min(100).into();
        let mut results = [fathom::TB_RESULT_FAILED; MAX_RESULTS];
        let _alone = self.distances.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: as above, with the lock held and room for every move.
        let best = unsafe {
            let results = results.as_mut_ptr();
            fathom::tb_probe_root(w, b, k, q, r, bishops, n, p, clock, 0, en_passant, turn, results)
        };
        let results = results.into_iter().take_while(|&it| it != fathom::TB_RESULT_FAILED);
        (best != fathom::TB_RESULT_FAILED)
            .then(|| results.map(|it| root_move(position, it)).collect())?
    }
}

/// The bitboards in Fathom's order, the en passant square or 0, and whether White is to move.
fn describe(position: &Position) -> ([u64; 8], u32, u8) {
    let [white, black] = [Color::White, Color::Black].map(|color| position.by_color(color).0);
    let [k, q, r, b, n, p] =
        [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn]
            .map(|role| position.by_role(role).0);
    let en_passant = position.en_passant().map_or(0, |square| square.index() as u32);
    ([white, black, k, q, r, b, n, p], en_passant, position.turn().pick(1, 0))
}

/// The fields are cut by their widths, since the binding has two of the masks the wrong way round.
fn root_move(position: &Position, result: u32) -> Option<RootMove> {
    let field = |shift: u32, bits: u32| (result >> shift & ((1 << bits) - 1)) as usize;
    let squares = [fathom::TB_RESULT_FROM_SHIFT, fathom::TB_RESULT_TO_SHIFT].map(|it| field(it, 6));
    let promotion = *PROMOTIONS.get(field(fathom::TB_RESULT_PROMOTES_SHIFT, 3))?;
    let mv = (position.legal_moves().into_iter()).find(|mv| {
        [mv.from().index(), mv.to().index()] == squares && mv.promotion() == promotion
    })?;
    let wdl = *WDLS.get(field(fathom::TB_RESULT_WDL_SHIFT, 4))?;
    Some(RootMove { mv, wdl, dtz: result >> fathom::TB_RESULT_DTZ_SHIFT })
}
