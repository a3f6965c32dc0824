//! Lichess's measures of a move and of a game, so that the numbers mean what players know.
//!
//! The definitions are those of `Advice`, `AccuracyPercent` and `AccuracyCP` in lichess-org/lila.
//! Every evaluation here is from the view of the player who moves.

pub use plylab_judge::WinPercent;
use plylab_judge::capped;
use plylab_rules::Eval::{self, Centipawns, Mate};

/// What the standard start position counts as, for White.
pub(crate) const START: Eval = Centipawns(15);

pub(crate) fn centipawn_loss(before: Eval, after: Eval) -> i32 {
    (capped(before) - capped(after)).max(0)
}

/// How bad a bad move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgment {
    /// `?!`: 5 points of Win% or more.
    Inaccuracy,
    /// `?`: 10 or more.
    Mistake,
    /// `??`: 15 or more.
    Blunder,
}

impl Judgment {
    /// The judgment of a move that takes its player from `before` to `after`.
    pub fn of(before: Eval, after: Eval) -> Option<Self> {
        // Allowing a mate, or losing one, matters less in a game that is decided anyway.
        let by_lead = |lead: i32| match lead {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        };
        match (before, after) {
            (Centipawns(_), Centipawns(_)) => {
                match WinPercent::of(before).drop_to(WinPercent::of(after)) {
                    15.0.. => Some(Self::Blunder),
                    10.0.. => Some(Self::Mistake),
                    5.0.. => Some(Self::Inaccuracy),
                    _ => None,
                }
            }
            (Centipawns(before), Mate(..0)) => Some(by_lead(before.saturating_neg())),
            (Mate(1..), Centipawns(after)) => Some(by_lead(after)),
            (Mate(1..), Mate(..0)) => Some(Self::Blunder),
            _ => None,
        }
    }

    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// The annotation glyph of PGN.
    pub fn nag(self) -> u8 {
        match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        }
    }
}

/// A move's accuracy, from 0 to 100.
pub fn move_accuracy(before: Eval, after: Eval) -> f64 {
    const SCALE: f64 = 103.1668;
    const DECAY: f64 = 0.043_544;
    const OFFSET: f64 = -3.1669;
    /// For the engine's own errors.
    const BENEFIT_OF_THE_DOUBT: f64 = 1.0;
    let drop = WinPercent::capped(before).drop_to(WinPercent::capped(after));
    (SCALE * (-DECAY * drop).exp() + OFFSET + BENEFIT_OF_THE_DOUBT).clamp(0.0, 100.0)
}

/// One player's accuracy over a game: the mean of the harmonic mean of the moves' accuracies, and
/// of their mean weighted by how much the game swung around each.
///
/// `course` holds one side's capped Win% at the start and after each half-move, and `moves` the
/// player's half-moves, each as its index from 0 and its accuracy.
pub fn game_accuracy(
    course: &[WinPercent],
    moves: impl IntoIterator<Item = (usize, f64)>,
) -> Option<f64> {
    const PLIES_PER_WINDOW_PLY: usize = 10;
    const WINDOW: (usize, usize) = (2, 8);
    const WEIGHT: (f64, f64) = (0.5, 12.0);
    let plies = course.len().checked_sub(1)?;
    let width = (plies / PLIES_PER_WINDOW_PLY).clamp(WINDOW.0, WINDOW.1);
    let (mut count, mut reciprocals, mut weighted, mut weights) = (0.0, 0.0, 0.0, 0.0);
    for (index, accuracy) in moves {
        // The window ends with the move, but the first moves share the first whole window.
        let start = (index + 2).saturating_sub(width);
        let weight = deviation(course.get(start..start + width)?).clamp(WEIGHT.0, WEIGHT.1);
        count += 1.0;
        reciprocals += 1.0 / accuracy.max(1.0);
        weighted += weight * accuracy;
        weights += weight;
    }
    (count > 0.0).then(|| f64::midpoint(weighted / weights, count / reciprocals))
}

fn deviation(window: &[WinPercent]) -> f64 {
    let count = window.len() as f64;
    let mean = window.iter().map(|win| win.0).sum::<f64>() / count;
    (window.iter().map(|win| (win.0 - mean).powi(2)).sum::<f64>() / count).sqrt()
}
