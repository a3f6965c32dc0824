//! A lost game on a board, beside the graph of both players' scores.

use super::{game::Game, parting::centipawns};
use crate::{
    kit::{Html, Render, html},
    pages::viewer::Viewer,
};

/// The graph's edge, in centipawns.
const EDGE: i32 = 500;

/// It opens at the position at the place `shown`, which is marked in the graph if `is_marked`.
pub(super) fn viewer(game: &Game, names: [&str; 2], shown: usize, is_marked: bool) -> Html {
    let step = |ply: usize| html!("{} <i>{}</i>", game.moves[ply], game.score_text(ply));
    let viewer = Viewer {
        positions: &game.positions,
        bottom: game.color,
        steps: [html!("The opening")].into_iter().chain((0..game.moves.len()).map(step)).collect(),
        shown,
        is_marked,
        lines: game
            .first_moves()
            .into_iter()
            .zip(names)
            .map(|(first, name)| (name.into(), path(game, first)))
            .collect(),
        edge: EDGE,
        axis: [format!("+{}", EDGE / 100), "0".into(), format!("−{}", EDGE / 100)],
    };
    viewer.render()
}

/// The scores of the player who makes the move at the place `first`, each at the position after its move.
fn path(game: &Game, first: usize) -> Vec<(usize, Option<i32>)> {
    let own = game.scores.iter().enumerate().skip(first).step_by(2);
    own.map(|(ply, score)| (ply + 1, score.map(|score| centipawns(score, EDGE)))).collect()
}
