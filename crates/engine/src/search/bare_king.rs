//! The way to mate a bare king. Games cannot teach it: every such position is won, so a fit finds
//! no slope in them, and the search would wander until the fifty moves were up.

use plylab_rules::{Bitboard, Color, Position, Role, Square};
use plylab_tactics::exchange;

use crate::Score;

/// Material counts double, so that taking their last man never looks like a loss.
const MATERIAL_FACTOR: i32 = 2;
/// Centipawns for each step of the bare king towards a corner, and of the other king towards it.
const CORNERING: i32 = 20;
const CLOSING_IN: i32 = 10;
/// And for each step of a pawn, since a new queen is the surest way.
const ADVANCING: i32 = 40;

/// The score for the side to move, if a bare king faces a queen, a rook or both bishops.
#[inline(always)]
pub(super) fn score(position: &Position) -> Option<Score> {
    let is_bare = |color| !position.by_color(color).many();
    if is_bare(Color::White) | is_bare(Color::Black) {
        hunt(position, if is_bare(Color::White) { Color::Black } else { Color::White })
    } else {
        None
    }
}

#[cold]
fn hunt(position: &Position, hunter: Color) -> Option<Score> {
    let bishops = position.by_role(Role::Bishop);
    let has_both_bishops = (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any();
    if position.straight_sliders().is_empty() && !has_both_bishops {
        return None;
    }
    if position.turn() != hunter && position.is_stalemate() {
        return Some(Score::DRAW);
    }
    let worth = |role| exchange::value(role) * position.by_role(role).count() as i32;
    let (king, prey) = (position.king(hunter), position.king(!hunter));
    let corners = [Square::A1, Square::H1, Square::A8, Square::H8];
    let to_corner = corners.into_iter().map(|corner| steps(prey, corner)).min()?;
    let rank = |pawn: Square| i32::from(pawn.relative(hunter).rank());
    let score = MATERIAL_FACTOR * Role::ALL.into_iter().map(worth).sum::<i32>()
        + ADVANCING * position.by_role(Role::Pawn).into_iter().map(rank).sum::<i32>()
        - CORNERING * to_corner
        - CLOSING_IN * steps(king, prey);
    Some(Score::from_centipawns(if position.turn() == hunter { score } else { -score }))
}

/// Along files and ranks.
fn steps(a: Square, b: Square) -> i32 {
    (a.file().abs_diff(b.file()) + a.rank().abs_diff(b.rank())).into()
}
