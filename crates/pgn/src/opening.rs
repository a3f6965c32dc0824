//! The names of openings, from Lichess's list (CC0) as the `esca` crate has it.

use std::sync::{LazyLock, OnceLock};

use arrayvec::ArrayVec;
use esca::CLASSIC;
use plylab_rules::{Move, Position, Variant};

use crate::Game;

/// After this many half-moves without a name, a game is taken to have left the named lines.
const MAX_UNNAMED_PLIES: usize = 10;

/// What an opening is called.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening<'a> {
    /// Such as `B90`.
    pub eco: Option<&'a str>,
    /// As `Family: Variation`.
    pub name: Option<&'a str>,
}

impl<'a> Opening<'a> {
    /// That of one position, if the list has it.
    pub fn of_position(position: &Position) -> Option<Self> {
        Self::listed(&theirs(position)?)
    }

    fn listed(position: &esca::Position) -> Option<Self> {
        let found = esca::openings::lookup(position)?;
        Some(Self { eco: Some(found.eco), name: Some(found.name) })
    }

    /// The name without its variation: `Sicilian Defense`.
    pub fn family(&self) -> Option<&'a str> {
        self.name?.split([':', ',']).next()
    }
}

impl Game {
    /// The last position of the game that the list names, or else what its tags say.
    #[doc(hidden)]
    pub fn opening(&self) -> Opening<'_> {
        self.listed_opening().unwrap_or_else(|| Opening {
            eco: self.tags.known("ECO"),
            name: self.tags.known("Opening"),
        })
    }

    fn listed_opening(&self) -> Option<Opening<'static>> {
        static START: LazyLock<Option<esca::Position>> =
            LazyLock::new(|| theirs(&Position::default()));
        let start = match self.variant {
            Variant::Standard if self.start == Position::default() => START.clone()?,
            Variant::Standard => theirs(&self.start)?,
            Variant::Chess960 => return None,
        };
        // Only the last name counts, so each stretch of the game is looked through from its end.
        let (mut stretch, mut opening) = (ArrayVec::<_, { MAX_UNNAMED_PLIES + 1 }>::new(), None);
        let (mut position, mut played, mut named) = (start.clone(), 0, 0);
        stretch.push((0, start));
        loop {
            for &mv in self.moves.iter().take(named + MAX_UNNAMED_PLIES).skip(played) {
                (position, played) =
                    (position.play(&CLASSIC, their_move(&position, mv)?), played + 1);
                stretch.push((played, position.clone()));
            }
            match stretch.drain(..).rev().find_map(|(ply, it)| Some((ply, Opening::listed(&it)?))) {
                Some((ply, found)) => (named, opening) = (ply, Some(found)),
                None => return opening,
            }
        }
    }
}

fn theirs(position: &Position) -> Option<esca::Position> {
    esca::Position::from_fen(&position.to_string()).ok()
}

/// `esca` makes a move only by generating them all, which would take longer than reading the game.
/// What a move does to the board depends on its bits alone, so each is made once.
fn their_move(position: &esca::Position, mv: Move) -> Option<esca::Move> {
    static MADE: [OnceLock<esca::Move>; 1 << 16] = [const { OnceLock::new() }; 1 << 16];
    let made = &MADE[usize::from(mv.to_bits())];
    made.get().copied().or_else(|| {
        let theirs =
            position.parse_uci(&CLASSIC, &mv.to_uci(Variant::Standard).to_string()).ok()?;
        Some(*made.get_or_init(|| theirs))
    })
}

#[cfg(test)]
mod tests {
    use crate::{Reader, Text};

    #[test]
    fn an_opening_is_named_after_a_transposition_or_castling_and_else_by_its_tags() {
        for (pgn, eco, name) in [
            ("1. Nf3 Nc6 2. e4 e5 3. Bb5 h5 *", "C60", "Ruy Lopez"),
            ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Nxe4 *", "C80", "Ruy Lopez: Open"),
            (
                "[ECO \"Z99\"]\n[Opening \"Ours\"]\n[FEN \"7k/8/8/8/8/8/8/KR6 w - -\"]\n\n1. Rb2 *",
                "Z99",
                "Ours",
            ),
        ] {
            let (games, _) =
                Reader::from_text(Text::new("in", pgn.as_bytes()).unwrap()).collect().unwrap();
            let opening = games[0].opening();
            assert_eq!((opening.eco, opening.name), (Some(eco), Some(name)));
        }
    }
}
