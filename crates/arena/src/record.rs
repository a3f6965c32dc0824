//! A finished game, as the journal keeps it.

use std::fmt::{self, Write};

use plylab_players::{Reply, Score};
use plylab_rules::{Color, Game, Position, UciMove, Variant};
use plylab_samples::{ScoredGame, WhiteScore};
use plylab_stats::Outcome;
use serde::{Deserialize, Serialize};

use crate::{End, Error, comments::MoveDetails};

/// A mate in `n` moves is stored as this plus `n`, negated for the side that is mated.
const STORED_MATE: i32 = 1_000_000;

/// What a player said of one move: its score, its depth, and the microseconds it took.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SearchInfo(Option<i32>, u32, u64);

impl SearchInfo {
    pub(crate) fn of(reply: &Reply) -> Self {
        let stored = |score: Score| match score.mate_in() {
            Some(moves @ 1..) => Some(STORED_MATE + moves),
            Some(moves) => Some(moves - STORED_MATE),
            None => score.centipawns(),
        };
        Self(reply.score.and_then(stored), reply.depth, reply.elapsed.as_micros() as u64)
    }

    pub(crate) fn score(self) -> Option<Score> {
        self.0.map(|score| match score.saturating_abs() - STORED_MATE {
            moves @ 0.. => Score::from_mate_in(moves * score.signum()),
            _ => Score::from_centipawns(score),
        })
    }

    pub(crate) fn depth(self) -> u32 {
        self.1
    }

    pub(crate) fn seconds(self) -> f64 {
        self.2 as f64 / 1e6
    }
}

/// The comment that match runners write: `+0.92/22 5.700s`, and a mate in plies as `-M8/30 0.100s`.
impl fmt::Display for SearchInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(score, depth, microseconds) = *self;
        if let Some(score) = score {
            let (sign, size) = (if score < 0 { '-' } else { '+' }, score.saturating_abs());
            match size - STORED_MATE {
                moves @ 0.. => {
                    write!(f, "{sign}M{}/{depth} ", 2 * i64::from(moves) - i64::from(score > 0))?
                }
                _ => write!(f, "{sign}{}.{:02}/{depth} ", size / 100, size % 100)?,
            }
        }
        write!(f, "{}.{:03}s", microseconds / 1_000_000, microseconds / 1000 % 1000)
    }
}

/// A finished game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// Its place in start order, from 1.
    pub number: u64,
    /// White's and Black's place among the run's players, from 0.
    pub players: [usize; 2],
    /// White's result.
    pub result: Outcome,
    /// How it ended.
    pub end: End,
    /// The same in words.
    pub reason: String,
    /// Its opening's number, from 1.
    pub(crate) opening: u64,
    pub(crate) opening_name: String,
    /// In a tuning run, the first and the second player's value of each parameter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tried: Option<[Vec<f64>; 2]>,
    /// The key of the position in which the players took over.
    pub(crate) opening_key: u64,
    /// Absent for the standard start position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fen: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) chess960: bool,
    /// The opening's moves, and then the players', in UCI with spaces between.
    pub(crate) book_moves: String,
    pub(crate) moves: String,
    /// One for each of `moves`.
    pub(crate) thoughts: Vec<SearchInfo>,
    #[serde(default, skip_serializing_if = "MoveDetails::is_empty")]
    pub(crate) details: MoveDetails,
    /// White's and Black's.
    pub(crate) nodes: [u64; 2],
    /// The factor on the time limits, if they were scaled to the machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) clock_scale: Option<f64>,
    /// Seconds since 1970.
    pub(crate) ended_at: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
    /// After a forfeit, the last lines exchanged with the player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) transcript: Vec<String>,
}

impl GameRecord {
    /// The result of the player at this place among the run's players.
    pub(crate) fn outcome_of(&self, player: usize) -> Outcome {
        if self.players[0] == player { self.result } else { self.result.reversed() }
    }

    /// The winner, if there is one.
    pub fn winner(&self) -> Option<Color> {
        match self.result {
            Outcome::Win => Some(Color::White),
            Outcome::Draw => None,
            Outcome::Loss => Some(Color::Black),
        }
    }

    /// The first two moves in a row at which both players claimed to mate, or both to be mated: the
    /// side that made the first of them, and the two distances in moves.
    #[doc(hidden)]
    pub fn rival_mates(&self) -> Option<(Color, [i32; 2])> {
        let mate = |thought: &SearchInfo| thought.score()?.mate_in();
        let (ply, mates) = self.thoughts.windows(2).enumerate().find_map(|(ply, pair)| {
            let mates = [mate(&pair[0])?, mate(&pair[1])?];
            (mates[0].signum() * mates[1].signum() > 0).then_some((ply, mates))
        })?;
        let next = self.game().ok()?.position().turn();
        Some((if (self.thoughts.len() - ply).is_multiple_of(2) { next } else { !next }, mates))
    }

    /// The misconduct in the game, and its forfeit.
    pub(crate) fn incidents(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter().chain(self.end.is_forfeit().then_some(&self.reason))
    }

    /// The players' moves and scores, from where the opening ends.
    pub(crate) fn scored_game(&self) -> Result<ScoredGame, Error> {
        let game = self.game()?;
        let (opening, moves) = game.moves().split_at(game.moves().len() - self.thoughts.len());
        let start = opening.iter().fold(*game.start(), |position, &mv| position.after(mv));
        let movers = [start.turn(), !start.turn()].into_iter().cycle();
        let scores = self.thoughts.iter().zip(movers);
        let scores = scores.map(|(thought, mover)| WhiteScore::new(thought.score(), mover));
        Ok(ScoredGame {
            start,
            moves: moves.iter().copied().zip(scores).collect(),
            result: self.result,
        })
    }

    /// Replays the moves.
    pub(crate) fn game(&self) -> Result<Game, Error> {
        let replay = || -> Result<Game, Box<dyn std::error::Error>> {
            let start = self.fen.as_deref().map_or(Ok(Position::default()), str::parse)?;
            let mut game =
                Game::new(start, if self.chess960 { Variant::Chess960 } else { Variant::Standard });
            for text in
                self.book_moves.split_ascii_whitespace().chain(self.moves.split_ascii_whitespace())
            {
                game.play(text.parse::<UciMove>()?.to_move(game.position())?);
            }
            Ok(game)
        };
        replay().map_err(|cause| Error::Record { game: self.number, cause: cause.to_string() })
    }
}

/// Part of a game's moves, as a record holds them.
pub(crate) fn move_text(game: &Game, plies: std::ops::Range<usize>) -> String {
    let mut text = String::with_capacity(5 * plies.len());
    for mv in &game.moves()[plies] {
        let _ = write!(text, "{} ", mv.to_uci(game.variant()));
    }
    text.pop();
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thought_is_written_as_match_runners_write_it() {
        for (thought, comment) in [
            (SearchInfo(Some(92), 22, 5_700_999), "+0.92/22 5.700s"),
            (SearchInfo(Some(-5), 1, 0), "-0.05/1 0.000s"),
            (SearchInfo(Some(STORED_MATE + 3), 9, 1_000), "+M5/9 0.001s"),
            (SearchInfo(Some(-STORED_MATE - 3), 9, 1_000), "-M6/9 0.001s"),
            (SearchInfo(None, 0, 20_000), "0.020s"),
        ] {
            assert_eq!(thought.to_string(), comment);
        }
    }
}
