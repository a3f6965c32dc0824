//! Follows an engine's line to where the material goes.

use std::fmt::Write;

use plylab_rules::{Color, Move, Position, Role, San};
use plylab_tactics::material::{self, PAWN};
use plylab_tactics::{exchange, threats};

/// The end of a line was searched too little to be trusted.
const TRUSTED_PLIES: usize = 10;
/// One pawn that falls later than this is seldom what a move is about.
const PAWN_PLIES: usize = 7;
/// The captures that may be added to finish an exchange.
const MAX_CLOSING_PLIES: usize = 6;

/// A line up to where its material has changed hands.
pub(super) struct Outcome {
    /// What the side that moves first gains.
    pub(super) net: i32,
    pub(super) moves: Vec<Move>,
    /// What that side takes, and what the other does.
    taken: [Vec<Role>; 2],
    has_promoted: [bool; 2],
}

impl Outcome {
    /// That of `line`. What its first `skipped` half-moves take is not counted.
    pub(super) fn of(start: &Position, line: &[Move], skipped: usize) -> Self {
        let mut moves = line[..line.len().min(TRUSTED_PLIES)].to_vec();
        let mut positions = vec![*start];
        for ply in 0..moves.len() + MAX_CLOSING_PLIES {
            let closing = || material::next_capture(&positions[ply]);
            let Some(mv) = moves.get(ply).copied().or_else(closing) else { break };
            moves.extend((ply == moves.len()).then_some(mv));
            positions.push(positions[ply].after(mv));
        }
        let lead = |ply: usize| {
            material::balance(&positions[ply]) * if ply.is_multiple_of(2) { 1 } else { -1 }
        };
        let gain = |ply| lead(ply) - lead(skipped);
        let whole = gain(moves.len());
        // The first quiet point that has all of the change, give or take a pawn that falls later.
        let has_it = |&ply: &usize| {
            let left = (whole - gain(ply)) * whole.signum();
            (left == 0 || (left.abs() == PAWN && whole.abs() > PAWN))
                && material::next_capture(&positions[ply]).is_none()
                && !can_take_back(&positions[ply], moves[ply - 1])
        };
        let end = (1..moves.len()).find(has_it).unwrap_or(moves.len());
        // Material that is given for a mate is no loss, and a mate is more than material.
        let is_mated = |ply: usize| positions[ply].is_checkmate();
        let is_about_mate = is_mated(end)
            || (is_mated(moves.len()) && moves.len().is_multiple_of(2) == (whole > 0));
        moves.truncate(end);
        let is_far_pawn = gain(end).abs() == PAWN && end > PAWN_PLIES;

        let (mut taken, mut has_promoted) = ([Vec::new(), Vec::new()], [false; 2]);
        for (ply, &mv) in moves.iter().enumerate().skip(skipped) {
            taken[ply % 2].extend(positions[ply].captured(mv));
            has_promoted[ply % 2] |= mv.promotion().is_some();
        }
        Self {
            net: if is_far_pawn || is_about_mate { 0 } else { gain(end) },
            moves,
            taken,
            has_promoted,
        }
    }

    /// What the side that gains comes away with: `a rook for a knight`, or `None` if it is by a
    /// promotion.
    pub(super) fn spoils(&self) -> Option<String> {
        let winner = usize::from(self.net < 0);
        match self.has_promoted {
            promoted if promoted[winner] && !promoted[1 - winner] => return None,
            [false, false] => {}
            _ => return Some("material".into()),
        }
        let (mut won, mut given) = (self.taken[winner].clone(), Vec::new());
        for &role in &self.taken[1 - winner] {
            // A trade of like for like first, and then a knight for a bishop.
            let same_worth =
                || won.iter().position(|&it| exchange::value(it) == exchange::value(role));
            match won.iter().position(|&it| it == role).or_else(same_worth) {
                Some(traded) => drop(won.remove(traded)),
                None => given.push(role),
            }
        }
        Some(if given.is_empty() { men(won) } else { format!("{} for {}", men(won), men(given)) })
    }
}

/// Whether the piece that has just moved can be taken at a profit. A line that stopped there would
/// look wrong, even if taking loses something else.
fn can_take_back(position: &Position, last: Move) -> bool {
    threats::hanging(position).contains(last.to())
}

/// `a rook and two pawns`.
fn men(mut roles: Vec<Role>) -> String {
    roles.sort_by(|a, b| b.cmp(a));
    let kinds = roles.chunk_by(|a, b| a == b).map(|kind| match kind.len() {
        1 => format!("a {}", kind[0]),
        2 => format!("two {}s", kind[0]),
        3 => format!("three {}s", kind[0]),
        more => format!("{more} {}s", kind[0]),
    });
    listed(kinds.collect())
}

/// `a, b and c`.
pub(super) fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `12...Nxe4 13.Qe2 Nxc3`.
pub(crate) fn numbered(start: &Position, moves: &[Move]) -> String {
    let (mut position, mut text) = (*start, String::new());
    for &mv in moves {
        let (is_first, number) = (text.is_empty(), position.fullmove_number());
        text.extend((!is_first).then_some(' '));
        if is_first || position.turn() == Color::White {
            _ = write!(text, "{number}{}", position.turn().pick(".", "..."));
        }
        _ = write!(text, "{}", San::with_suffix(&position, mv));
        position.play(mv);
    }
    text
}
