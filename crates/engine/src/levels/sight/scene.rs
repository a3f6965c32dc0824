//! What is seen before any move is considered.

use arrayvec::ArrayVec;
use plylab_rules::{Bitboard, Color, Game, Move, Position, Role, Square, attacks};
use plylab_tactics::threats;

use crate::levels::{
    glance,
    inputs::{Input, PositionRows, class, swing},
};

/// With more material than this, in centipawns, a king is not being cornered.
const CORNERED_MATERIAL: i32 = 800;
/// The turns of its own that a player remembers.
const TURNS: usize = 3;

pub(super) struct Scene<'a> {
    pub(super) game: &'a Game,
    pub(super) position: &'a Position,
    pub(super) us: Color,
    pub(super) balance: i32,
    /// The last move, and what it captured.
    pub(super) last: Option<(Move, Option<Role>)>,
    /// The mover's own last move, and the one before.
    pub(super) own: [Option<Move>; 2],
    /// The positions of the mover's last turns, the latest first.
    pub(super) turns: ArrayVec<Position, TURNS>,
    /// The greatest of the mover's pieces that the piece which moved last attacks.
    pub(super) menaced: Option<Square>,
    /// The position that the opponent's last move was played in.
    previous: Option<Position>,
    /// For each square, the last ply in which a piece went there.
    arrivals: [Option<usize>; 64],
    /// The mover's pieces that the opponent could take at a profit.
    pub(super) hanging: Bitboard,
    /// The squares that the opponent's king can walk to, in an ending.
    pub(super) room: Option<u32>,
    danger: i32,
}

impl<'a> Scene<'a> {
    pub(super) fn of(game: &'a Game) -> Self {
        let (position, moves) = (game.position(), game.moves());
        let us = position.turn();
        let ago = |plies: usize| moves.len().checked_sub(plies);
        let (mut earlier, mut arrivals) = (*game.start(), [None; 64]);
        let (mut turns, mut previous) = (ArrayVec::new(), None);
        for (ply, &mv) in moves.iter().enumerate() {
            match moves.len() - ply {
                1 => previous = Some(earlier),
                plies if plies % 2 == 0 && plies <= 2 * TURNS => turns.insert(0, earlier),
                _ => {}
            }
            arrivals[mv.to().index()] = Some(ply);
            earlier.play(mv);
        }
        let last = moves.last().copied();
        let attacked = last.map_or(Bitboard::EMPTY, |mv| reach(position, mv.to()));
        let attacked = (attacked & position.by_color(us)).into_iter();
        let passed = position.after_null_move();
        let balance = glance::balance(position);
        let is_ending = glance::material(position, !us) <= CORNERED_MATERIAL;
        Self {
            game,
            position,
            us,
            balance,
            last: last.zip(previous).map(|(mv, previous)| (mv, previous.captured(mv))),
            own: [2, 4].map(|plies| ago(plies).map(|ply| moves[ply])),
            turns,
            menaced: attacked.max_by_key(|&it| position.role_at(it).map(Role::index)),
            previous,
            arrivals,
            hanging: passed.as_ref().map_or(Bitboard::EMPTY, threats::hanging),
            room: is_ending.then(|| room(position, !us)),
            danger: passed.map_or(0, |passed| glance::score(&passed) + balance),
        }
    }

    /// `best` is the score of the best move.
    pub(super) fn rows(&self, best: i32) -> PositionRows {
        let (position, us) = (self.position, self.us);
        let mut rows = PositionRows::new();
        for square in position.occupied() {
            let side = usize::from(!position.by_color(us).contains(square));
            let role = position.role_at(square).map_or(0, Role::index);
            rows.push(Input::Board.row((side * 6 + role) * 64 + self.index(square)));
        }
        let pieces = (position.occupied() & !position.by_role(Role::Pawn)).count();
        let may_castle = (position.castling_rooks() & position.by_color(us)).any();
        let last_move = self.last.map_or(6 * 64, |(mv, _)| {
            position.role_at(mv.to()).unwrap_or(Role::King).index() * 64 + self.index(mv.to())
        });
        let own_move = self.own[0].zip(self.turns.first()).map_or(6 * 2 * 2, |(mv, then)| {
            let was_check = self.previous.is_some_and(|it| it.is_check());
            (then.mover(mv).index() * 2 + usize::from(then.is_noisy(mv))) * 2
                + usize::from(was_check)
        });
        let move_number =
            class(position.fullmove_number(), &[2, 3, 4, 5, 6, 8, 10, 13, 18, 25, 40]);
        rows.extend([
            Input::Phase.row(class(pieces, &[3, 4, 6, 8, 11, 14, 16])),
            Input::MoveNumber.row(move_number),
            Input::Balance.row(swing(self.balance)),
            Input::Opposition.row(class(glance::material(position, !us), &[1, 400, 900, 1_800])),
            Input::State.row(
                us.index() * 4 + usize::from(position.is_check()) * 2 + usize::from(may_castle),
            ),
            Input::Danger.row(swing(self.danger)),
            Input::Chance.row(swing(best - self.balance)),
            Input::LastMove.row(last_move),
            Input::LastCapture.row(role_or_none(self.last.and_then(|(_, captured)| captured))),
            Input::Idle.row(class(position.halfmove_clock(), &[1, 4, 10, 24])),
            Input::OwnMove.row(own_move),
        ]);
        rows
    }

    /// For how many plies the piece on `square` has stood there, if it has moved at all.
    pub(super) fn plies_on(&self, square: Square) -> Option<usize> {
        self.arrivals[square.index()].map(|ply| self.game.moves().len() - ply)
    }

    /// A square's number as the mover sees the board.
    pub(super) fn index(&self, square: Square) -> usize {
        square.relative(self.us).index()
    }
}

/// One of seven answers.
pub(super) fn role_or_none(role: Option<Role>) -> usize {
    role.map_or(6, Role::index)
}

/// The squares that the piece on `square` attacks.
pub(super) fn reach(position: &Position, square: Square) -> Bitboard {
    let piece = position.piece_at(square);
    piece.map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.occupied()))
}

/// The squares that `color`'s bishops, rooks and queens attack, but for the one on `except`.
pub(super) fn slider_reach(position: &Position, color: Color, except: Square) -> Bitboard {
    let sliders = position.diagonal_sliders() | position.straight_sliders();
    let others = (sliders & position.by_color(color) & !except.bit()).into_iter();
    others.fold(Bitboard::EMPTY, |all, it| all | reach(position, it)) & !position.by_color(color)
}

/// How many squares `color`'s king could walk to if nothing else moved.
pub(super) fn room(position: &Position, color: Color) -> u32 {
    let guards = position.by_color(!color).into_iter();
    let barred = guards.fold(position.by_color(color), |all, guard| all | reach(position, guard));
    let mut room = position.king(color).bit();
    loop {
        let row = room | room.west() | room.east();
        let wider = room | ((row | row.forward(color) | row.forward(!color)) & !barred);
        if wider == room {
            return room.count();
        }
        room = wider;
    }
}
