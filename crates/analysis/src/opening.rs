//! The name of a game's opening, and the phase of each position.

use plylab_pgn::Game;
use plylab_rules::{Bitboard, Color, Position, Role, Variant};

use crate::assess::Node;

/// After this many half-moves without a name, a game is taken to have left the named lines.
const MAX_UNNAMED_PLIES: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Opening<'a> {
    pub(crate) eco: Option<&'a str>,
    /// As `Family: Variation`.
    pub(crate) name: Option<&'a str>,
}

impl<'a> Opening<'a> {
    /// The last position of the game that Lichess's list names, or else what its tags say.
    pub(crate) fn of(game: &'a Game, nodes: &[Node]) -> Self {
        let mut opening = Self { eco: game.tags.known("ECO"), name: game.tags.known("Opening") };
        let mut last_named = 0;
        for (ply, node) in nodes.iter().enumerate() {
            if game.variant != Variant::Standard || ply > last_named + MAX_UNNAMED_PLIES {
                break;
            }
            let position = esca::Position::from_fen(&node.position.to_string()).ok();
            if let Some(found) = position.as_ref().and_then(esca::openings::lookup) {
                (opening, last_named) =
                    (Self { eco: Some(found.eco), name: Some(found.name) }, ply);
            }
        }
        opening
    }

    /// The name without its variation: `Sicilian Defense`.
    pub(crate) fn family(&self) -> Option<&'a str> {
        self.name?.split([':', ',']).next()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    /// Counts of knights, bishops, rooks and queens, of both sides together.
    const MAX_MIDDLEGAME_PIECES: u32 = 10;
    const MAX_ENDGAME_PIECES: u32 = 6;
    /// A side with fewer men than this on its first rank has developed.
    const UNDEVELOPED_RANK: u32 = 4;
    const LAST_OPENING_MOVE: u16 = 15;

    /// The phase that a position looks like. A game never goes back to an earlier one.
    pub(crate) fn of(position: &Position) -> Self {
        let pieces =
            (position.occupied() & !position.by_role(Role::Pawn) & !position.by_role(Role::King))
                .count();
        let has_developed = |color| {
            (position.by_color(color) & Bitboard::relative_rank(color, 0)).count()
                < Self::UNDEVELOPED_RANK
        };
        if pieces <= Self::MAX_ENDGAME_PIECES {
            Self::Endgame
        } else if pieces <= Self::MAX_MIDDLEGAME_PIECES
            || position.fullmove_number() > Self::LAST_OPENING_MOVE
            || Color::ALL.into_iter().any(has_developed)
        {
            Self::Middlegame
        } else {
            Self::Opening
        }
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middlegame => "middlegame",
            Self::Endgame => "endgame",
        }
    }
}
