//! Games whose comments hold an engine's scores.

use plylab_pgn::{Game, GameResult, Scores, Writer, comment::Eval};
use plylab_rules::Color;
use plylab_stats::Outcome;

use crate::{ScoredGame, WhiteScore};

/// White's score for the position before each move, as far as there are any. An `[%eval]` is of the
/// position after its move, and a player's own score of the one before.
pub fn before_moves(scores: &Scores) -> impl Iterator<Item = Option<Eval>> {
    scores.evals.iter().copied().skip(scores.are_own.into())
}

/// `None` if the game was not decided on the board, so that its result says nothing of its positions.
pub(crate) fn decode(game: &Game, scores: &Scores) -> Option<ScoredGame> {
    let points = game.result.points(Color::White).filter(|_| !game.is_forfeit())?;
    let evals = before_moves(scores).chain(std::iter::repeat(None));
    let score = |eval| match eval {
        Some(Eval::Centipawns(score)) => WhiteScore::from_number(score as f32),
        Some(Eval::Mate(moves)) => WhiteScore::from_number(f32::MAX.copysign(moves as f32)),
        None => WhiteScore::NONE,
    };
    Some(ScoredGame {
        start: game.start,
        moves: game.moves.iter().copied().zip(evals.map(score)).collect(),
        result: Outcome::ALL.into_iter().find(|result| result.score() == points)?,
    })
}

/// Each move gets its mover's score in pawns, as match runners write it. The depth is not known, and
/// nor is the distance of a mate, which keeps its stored number.
pub(crate) fn encode(game: &ScoredGame, bytes: &mut Vec<u8>) {
    let result = match game.result {
        Outcome::Win => GameResult::WhiteWins,
        Outcome::Draw => GameResult::Draw,
        Outcome::Loss => GameResult::BlackWins,
    };
    let (mut text, no_tags): (_, &[(&str, &str)]) = (String::new(), &[]);
    let mut writer = Writer::new(&mut text, no_tags, game.start, game.start.variant(), result);
    for (sample, &(mv, score)) in game.samples().zip(&game.moves) {
        writer.play(mv);
        if score != WhiteScore::NONE {
            let pawns = f64::from(score.0 * sample.position.turn().pick(1, -1)) / 100.0;
            writer.comment(format_args!("{pawns:+.2}/0"));
        }
    }
    writer.finish();
    bytes.extend(text.bytes());
}
