//! An outside engine's verdict on a puzzle.

use plylab_players::{Fault, FaultKind, Limit, Player, Request};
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

pub(crate) fn verdict(
    puzzle: &Puzzle,
    judge: &mut dyn Player,
    limit: Limit,
) -> Result<Verdict, Error> {
    let (mut game, mut gaps) = (Game::new(puzzle.position, Variant::Standard), Vec::new());
    for (ply, &mv) in puzzle.moves.iter().enumerate() {
        if ply % 2 == 1 && !game.position().after(mv).is_checkmate() {
            let mut others = game.position().legal_moves();
            others.retain(|other| *other != mv);
            let mut worth = |moves: &[Move]| {
                best_of(judge, &game, moves, limit)
                    .map_err(|fault| Error::Judge { fen: game.position().to_string(), fault })
            };
            gaps.push(worth(&[mv])? - worth(&others)?);
        }
        game.play(mv);
    }
    Ok(Verdict { id: puzzle.id.clone(), gap: gaps.into_iter().reduce(f64::min) })
}

/// The Win% of the best of `moves`, searched from cleared state.
fn best_of(
    judge: &mut dyn Player,
    game: &Game,
    moves: &[Move],
    limit: Limit,
) -> Result<f64, Fault> {
    let mut request = Request::new(game, limit);
    request.root_moves = moves;
    judge.new_game(Variant::Standard)?;
    let score = judge.think(&request)?.score;
    score.map(win_percent).ok_or_else(|| Fault::new(FaultKind::Setup, "it gives no `info score`"))
}
