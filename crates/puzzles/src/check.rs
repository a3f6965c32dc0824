//! An outside engine's verdict on a puzzle.

use plylab_judge::Pool;
use plylab_players::Request;
use plylab_rules::{Game, Move, Variant};
use serde::{Deserialize, Serialize};

use crate::{Error, Puzzle, win_percent};

/// How far above every other move each move of a solution has to be, in Win%.
const MIN_GAP: f64 = 35.0;

/// One line of `journal.checked`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(crate) id: String,
    /// The smallest gap of the solver's moves. A move that mates needs none, since any mate is
    /// accepted, so a mate in one has `None`.
    pub(crate) gap: Option<f64>,
}

impl Verdict {
    pub(crate) fn is_clear(&self) -> bool {
        self.gap.is_none_or(|gap| gap >= MIN_GAP)
    }
}

pub(crate) fn verdict(puzzle: &Puzzle, judge: &Pool) -> Result<Verdict, Error> {
    let (mut game, mut gaps) = (Game::new(puzzle.position, Variant::Standard), Vec::new());
    for (ply, &mv) in puzzle.moves.iter().enumerate() {
        if ply % 2 == 1 && !game.position().after(mv).is_checkmate() {
            let mut others = game.position().legal_moves();
            others.retain(|other| *other != mv);
            gaps.push(best_of(judge, &game, &[mv])? - best_of(judge, &game, &others)?);
        }
        game.play(mv);
    }
    Ok(Verdict { id: puzzle.id.clone(), gap: gaps.into_iter().reduce(f64::min) })
}

/// The Win% of the best of `moves`.
fn best_of(judge: &Pool, game: &Game, moves: &[Move]) -> Result<f64, Error> {
    let mut request = Request::new(game, judge.limit());
    request.root_moves = moves;
    Ok(judge.think(&request)?.score.map(win_percent).ok_or_else(|| judge.no_score(game))?)
}
