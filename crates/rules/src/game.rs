//! A game's moves, and the rules that end it.

use std::fmt;

use crate::{Color, Move, Position, Variant};

/// The rule that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check and has no move.
    Checkmate,
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// Neither side has the material to mate.
    InsufficientMaterial,
    /// A hundred plies passed without a capture or a pawn move.
    FiftyMoves,
    /// The position occurred for the third time.
    Repetition,
    /// A flag fell.
    TimeForfeit,
    /// A flag fell, but the other side could not mate even with help.
    TimeForfeitNoMatingMaterial,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FiftyMoves => "fifty moves",
            Self::Repetition => "repetition",
            Self::TimeForfeit => "time forfeit",
            Self::TimeForfeitNoMatingMaterial => "time forfeit, no mating material",
        })
    }
}

/// How a game ended.
///
/// ```
/// use plylab_rules::{Ending, Fen, Game, Variant};
///
/// // White runs out of time, but a bare king cannot mate.
/// let start = "4k3/8/8/8/8/8/8/Q3K3 w - -".parse::<Fen>()?.to_position(Variant::Standard)?;
/// let outcome = Game::new(start, Variant::Standard).flag_fall();
/// assert_eq!((outcome.winner, outcome.ending), (None, Ending::TimeForfeitNoMatingMaterial));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<Color>,
    /// The rule that applied.
    pub ending: Ending,
}

/// A start position and the moves played from it.
///
/// ```
/// use plylab_rules::{Ending, Game, San};
///
/// let mut game = Game::default();
/// for text in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(2) {
///     game.play(text.parse::<San>()?.to_move(game.position())?);
/// }
/// assert_eq!(game.occurrences(), 3);
/// assert_eq!(game.outcome().map(|outcome| outcome.ending), Some(Ending::Repetition));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    variant: Variant,
    start: Position,
    position: Position,
    moves: Vec<Move>,
    earlier_keys: Vec<u64>,
}

impl Game {
    /// A game with no moves yet. It is Chess960 if `variant` or the castling rights say so.
    pub fn new(start: Position, variant: Variant) -> Self {
        let variant = if variant == Variant::Standard { start.variant() } else { variant };
        Self { variant, start, position: start, moves: Vec::new(), earlier_keys: Vec::new() }
    }

    /// Standard chess or Chess960.
    #[inline]
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The position before the first move.
    #[inline]
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The keys of the earlier positions that can still recur, oldest first.
    #[inline]
    pub fn repeatable_keys(&self) -> &[u64] {
        let reversible_plies = usize::from(self.position.halfmove_clock());
        &self.earlier_keys[self.earlier_keys.len().saturating_sub(reversible_plies)..]
    }

    /// Plays `mv`, which must be legal. It may follow a draw that nobody claimed.
    #[inline]
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.position.is_legal(mv), "{mv:?} is illegal in {}", self.position);
        self.earlier_keys.push(self.position.key());
        self.moves.push(mv);
        self.position.play(mv);
    }

    /// How often the current position has occurred, now included.
    pub fn occurrences(&self) -> usize {
        1 + self.repeatable_keys().iter().filter(|&&key| key == self.position.key()).count()
    }

    /// The outcome, if the rules end the game here. Draws need no claim, and a mate on the
    /// hundredth ply is a mate.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        let ending = match (position.count_moves(), position.is_check()) {
            (0, true) => Ending::Checkmate,
            (0, false) => Ending::Stalemate,
            _ if position.is_insufficient_material() => Ending::InsufficientMaterial,
            _ if position.halfmove_clock() >= 100 => Ending::FiftyMoves,
            _ if self.occurrences() >= 3 => Ending::Repetition,
            _ => return None,
        };
        Some(Outcome { winner: (ending == Ending::Checkmate).then_some(!position.turn()), ending })
    }

    /// The outcome if the side to move runs out of time.
    pub fn flag_fall(&self) -> Outcome {
        let opponent = !self.position.turn();
        if self.position.could_mate(opponent) {
            Outcome { winner: Some(opponent), ending: Ending::TimeForfeit }
        } else {
            Outcome { winner: None, ending: Ending::TimeForfeitNoMatingMaterial }
        }
    }
}
