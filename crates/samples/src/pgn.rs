//! Games whose comments hold an engine's scores.

use plylab_pgn::{
    Game, GameResult, Writer,
    comment::{self, Eval},
};
use plylab_rules::Color;
use plylab_stats::Outcome;

use crate::{ScoredGame, WhiteScore};

/// Words of a `Termination` tag for a game that was not decided on the board.
const FORFEIT_WORDS: [&str; 17] = [
    "time",
    "timeout",
    "forfeit",
    "abandoned",
    "abandonment",
    "stalled",
    "stalls",
    "illegal",
    "infraction",
    "crash",
    "crashed",
    "crashes",
    "disconnect",
    "disconnects",
    "unterminated",
    "emergency",
    "death",
];

/// The same in a game's last comment, which may be anyone's prose.
const FORFEIT_PHRASES: [&str; 6] =
    ["on time", "disconnects", "connection stalls", "illegal move", "abandoned", "crashed"];

/// Whether a game was lost on time, by a crash or by leaving.
pub fn is_forfeit(game: &Game) -> bool {
    let tagged =
        ["Termination", "TerminationDetails"].into_iter().filter_map(|tag| game.tags.get(tag));
    let by_tag = tagged.map(str::to_ascii_lowercase).any(|text| {
        // chess.com starts with the winner's name, which could be any word.
        let reason = text.rsplit(" won ").next().unwrap_or(&text);
        reason.split(|c: char| !c.is_ascii_alphabetic()).any(|word| FORFEIT_WORDS.contains(&word))
    });
    let mut last_comments = game.comments(game.moves.len()).map(str::to_ascii_lowercase);
    by_tag || last_comments.any(|text| FORFEIT_PHRASES.iter().any(|phrase| text.contains(phrase)))
}

/// White's score for the position before each move. An `[%eval]` is of the position after its move,
/// and a match runner's score of the one before.
pub fn scores(game: &Game) -> impl Iterator<Item = Option<Eval>> {
    (0..game.moves.len()).map(|ply| {
        let mover = if ply.is_multiple_of(2) { game.start.turn() } else { !game.start.turn() };
        let mut searched = game.comments(ply + 1).filter(|text| comment::eval(text).is_none());
        let eval = game.comments(ply).find_map(comment::eval);
        eval.or_else(|| searched.find_map(|text| comment::score(text, mover)))
    })
}

/// `None` if the game was not decided on the board, so that its result says nothing of its positions.
pub(crate) fn decode(game: &Game) -> Option<ScoredGame> {
    let points = game.result.points(Color::White).filter(|_| !is_forfeit(game))?;
    let score = |eval| match eval {
        Some(Eval::Centipawns(score)) => WhiteScore::from_number(score as f32),
        Some(Eval::Mate(moves)) => WhiteScore::from_number(f32::MAX.copysign(moves as f32)),
        None => WhiteScore::NONE,
    };
    Some(ScoredGame {
        start: game.start,
        moves: game.moves.iter().copied().zip(scores(game).map(score)).collect(),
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
