//! A game as calibration needs it, whoever played it.

use plylab_pgn::GameResult;
use plylab_rules::{Color, Ending, Game, Move};
use serde::{Deserialize, Serialize};

/// How a game came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Finish {
    Mate,
    Stalemate,
    /// By repetition, fifty moves or insufficient material.
    OtherDraw,
    /// By resignation, or by agreement.
    GivenUp,
    /// On time, by leaving, or with no result.
    CutShort,
}

/// A game from the standard start position.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) moves: Vec<Move>,
    pub(crate) winner: Option<Color>,
    pub(crate) finish: Finish,
}

impl Record {
    pub(crate) fn read(game: &plylab_pgn::Game) -> Self {
        let mut record = Self::of(&replay(&game.moves));
        if record.finish == Finish::CutShort {
            let termination = game.tags.known("Termination").unwrap_or_default().to_lowercase();
            record.winner = Color::ALL.into_iter().find(|&it| game.result.points(it) == Some(1.0));
            // chess.com writes the winner's name first, and any word may be part of a name.
            let is_cut = ["time", "on time", "time forfeit", "time vs insufficient material"]
                .iter()
                .any(|words| termination == *words || termination.ends_with(&format!(" {words}")))
                || termination.ends_with("abandoned")
                || termination.contains("by timeout");
            if !is_cut && game.result != GameResult::default() {
                record.finish = Finish::GivenUp;
            }
        }
        record
    }

    pub(crate) fn of(game: &Game) -> Self {
        let outcome = game.outcome();
        let finish = match outcome.map(|outcome| outcome.ending) {
            Some(Ending::Checkmate) => Finish::Mate,
            Some(Ending::Stalemate) => Finish::Stalemate,
            Some(_) => Finish::OtherDraw,
            None => Finish::CutShort,
        };
        Self { moves: game.moves().to_vec(), winner: outcome.and_then(|it| it.winner), finish }
    }
}

pub(crate) fn replay(moves: &[Move]) -> Game {
    let mut game = Game::default();
    moves.iter().for_each(|&mv| game.play(mv));
    game
}
