//! The evaluation: a sum of feature counts times [`Weights`], tapered by the material left.
//!
//! One function counts the features, for the search and for the tuner's [`Trace`] alike, so
//! the two cannot drift apart.
//!
//! ```
//! use plylab_engine::eval::{Trace, Weights};
//!
//! let rook_up = "4k3/8/8/8/8/8/8/R3K3 w - -".parse()?;
//! assert_eq!(Trace::of(&rook_up).centipawns(&Weights::beginner()), 500);
//! # Ok::<(), plylab_rules::FenError>(())
//! ```

mod counts;
mod evaluator;
mod features;
mod file;
mod folded;
mod terms;
mod trace;
mod weights;

pub use counts::each_count;
pub(crate) use evaluator::Evaluator;
pub use file::WeightsError;
use plylab_rules::{Position, Role};
pub use terms::{Shape, TERMS, Term, WEIGHT_COUNT};
pub use trace::{Feature, Trace};
pub use weights::{Weight, Weights};

/// The phase with all pieces on the board. With only kings and pawns it is 0.
pub const OPENING_PHASE: u8 = 24;

/// How much of the middlegame is left: 1 for each minor piece, 2 for a rook and 4 for a queen.
#[inline(always)]
pub fn phase(position: &Position) -> u8 {
    let minors = (position.by_role(Role::Knight) | position.by_role(Role::Bishop)).count();
    let (rooks, queens) =
        (position.by_role(Role::Rook).count(), position.by_role(Role::Queen).count());
    (minors + 2 * rooks + 4 * queens).min(OPENING_PHASE.into()) as u8
}

#[inline(always)]
fn taper(middlegame: i32, endgame: i32, phase: u8) -> i32 {
    let (phase, opening) = (i32::from(phase), i32::from(OPENING_PHASE));
    (middlegame * phase + endgame * (opening - phase)) / opening
}
