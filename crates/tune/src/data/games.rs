//! What the tuner keeps of a game, and what it reads from the tags.

use plylab_pgn::comment::Eval;
use plylab_pgn::{Game, PairKey, Scores, TimeClass};
use plylab_rules::{Color, Move, Position};
use plylab_samples::{ScoredGame, WhiteScore, game_hash, pgn};

use crate::{RatingGap, Settings};

/// A mate, and any score beyond this many centipawns, counts as this.
pub(super) const MAX_SCORE: f32 = 3_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Site {
    Lichess,
    ChessCom,
    Other,
}

/// Players whose ratings are on one scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pool(Site, Option<TimeClass>);

impl std::fmt::Display for Pool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.0 {
            Site::Lichess => "Lichess",
            Site::ChessCom => "chess.com",
            Site::Other => "other",
        })?;
        self.1.map_or(Ok(()), |class| write!(f, " {}", class.as_str()))
    }
}

/// What decides a game's cluster and its band.
#[derive(Clone, Debug)]
pub(super) struct Identity {
    /// The same for duplicates.
    pub(super) hash: u64,
    /// A game from PGN, and not some labelled lines of one.
    pub(super) is_whole: bool,
    pub(super) pair: Option<PairKey>,
    /// With the mean of the two ratings.
    pub(super) pool: Option<(Pool, u16)>,
}

pub(super) struct Record {
    pub(super) identity: Identity,
    pub(super) start: Position,
    pub(super) moves: Vec<Move>,
    /// White's points, if the game was finished.
    pub(super) result: Option<f32>,
    pub(super) is_forfeit: bool,
    /// Moves that the comments say came from a book.
    pub(super) book_plies: usize,
    /// White's score for the position before each move. Empty if scores are not wanted.
    pub(super) scores: Vec<Option<f32>>,
    /// White's rating less Black's, where that may be used.
    pub(super) rating_gap: Option<i32>,
}

impl Record {
    pub(super) fn new(game: &Game, scores: &Scores, settings: &Settings) -> Self {
        let site = site(game);
        let ratings = game.rating(Color::White).zip(game.rating(Color::Black));
        let uses_gap = match settings.rating_gap {
            RatingGap::Lichess => site == Site::Lichess,
            RatingGap::All => site != Site::ChessCom,
            RatingGap::Off => false,
        };
        let hash = game_hash(&game.start, game.moves.iter().copied());
        let pool =
            ratings.map(|(white, black)| (Pool(site, game.time_class()), white.midpoint(black)));
        Self {
            identity: Identity { hash, is_whole: true, pair: PairKey::of(game), pool },
            start: game.start,
            moves: game.moves.clone(),
            result: game.result.points(Color::White).map(|points| points as f32),
            is_forfeit: game.is_forfeit(),
            book_plies: game.book_plies(),
            scores: centipawns(scores, game.moves.len()),
            rating_gap: ratings
                .filter(|_| uses_gap)
                .map(|(white, black)| i32::from(white) - i32::from(black)),
        }
    }

    /// A game of a binary file, which has no tags.
    pub(super) fn of_stored(game: &ScoredGame) -> Self {
        Self {
            identity: Identity { hash: game.hash(), is_whole: true, pair: None, pool: None },
            start: game.start,
            moves: game.moves.iter().map(|&(mv, _)| mv).collect(),
            result: Some(game.result.score() as f32),
            is_forfeit: false,
            book_plies: 0,
            scores: game.moves.iter().map(|&(_, score)| stored_score(score)).collect(),
            rating_gap: None,
        }
    }
}

fn site(game: &Game) -> Site {
    let names = |word| {
        let values = ["Site", "Link"].into_iter().filter_map(|tag| game.tags.get(tag));
        // TCEC's address ends in `-chess.com`.
        values.map(str::to_ascii_lowercase).any(|value| {
            value.split(['/', ' ']).any(|part| part.trim_start_matches("www.").starts_with(word))
        })
    };
    if names("chess.com") {
        Site::ChessCom
    } else if names("lichess") {
        Site::Lichess
    } else {
        Site::Other
    }
}

fn centipawns(scores: &Scores, plies: usize) -> Vec<Option<f32>> {
    let number = |eval| match eval {
        Eval::Centipawns(score) => score as f32,
        Eval::Mate(moves) => MAX_SCORE.copysign(moves as f32),
    };
    pgn::before_moves(scores).take(plies).map(|eval| eval.map(number)).collect()
}

/// The same from a binary file.
pub(super) fn stored_score(score: WhiteScore) -> Option<f32> {
    let mate = score.mating_side().map(|side| side.pick(MAX_SCORE, -MAX_SCORE));
    score.centipawns().map(f32::from).or(mate)
}

#[cfg(test)]
mod tests {
    use plylab_pgn::{Reader, Text};

    use super::*;

    fn record(pgn: &str) -> Record {
        let text = Text::new("test", std::io::Cursor::new(pgn.to_owned())).unwrap();
        let games = Reader::from_text(text).collect().unwrap().0;
        Record::new(
            &games[0],
            &games[0].scores(Default::default()),
            &Settings { lambda: 0.5, rating_gap: RatingGap::All, ..Settings::default() },
        )
    }

    #[test]
    fn scores_are_whites_and_belong_to_the_position_that_was_searched() {
        let runner = record("1. e4 {+0.92/22 5.7s} e5 {+0.30/20 1s} 2. Nf3 {-M8/30 1s} 1-0");
        assert_eq!(runner.scores, [Some(92.0), Some(-30.0), Some(-MAX_SCORE)]);
        let lichess = record("1. e4 {[%eval 0.2]} e5 {[%eval 0.3]} 2. Nf3 {[%eval 0.4]} 1-0");
        assert_eq!(lichess.scores, [None, Some(20.0), Some(30.0)]);
    }

    #[test]
    fn the_rating_gap_is_never_taken_from_chess_com() {
        let gap = |site| {
            record(&format!(
                "[Site \"{site}\"]\n[WhiteElo \"900\"]\n[BlackElo \"800\"]\n\n1. e4 1-0"
            ))
            .rating_gap
        };
        assert_eq!(["Chess.com", "https://www.chess.com/game/1"].map(gap), [None; 2]);
        assert_eq!(["https://lichess.org/abc", "https://tcec-chess.com"].map(gap), [Some(100); 2]);
    }

    #[test]
    fn forfeits_are_told_from_games_decided_on_the_board() {
        let forfeit = |text| record(&format!("[Termination \"{text}\"]\n\n1. e4 1-0")).is_forfeit;
        assert_eq!(
            ["Time forfeit", "stalled connection", "ann won on time"].map(forfeit),
            [true; 3]
        );
        assert_eq!(
            ["Normal", "adjudication", "big_time won by resignation"].map(forfeit),
            [false; 3]
        );
        assert!(record("1. e4 {+0.1/5 9s, Black loses on time} 1-0").is_forfeit);
    }
}
