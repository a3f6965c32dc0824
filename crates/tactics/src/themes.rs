//! What the solution of a puzzle shows. A motif counts only if the solution cashes it in.

use plylab_rules::{Bitboard, Move, Position, Role, Square, attacks};

use crate::exchange::{self, value};
use crate::threats;

/// The idea of a short solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Theme {
    /// Mate at once.
    MateIn1,
    /// Mate on the second move.
    MateIn2,
    /// A piece is taken for nothing.
    HangingPiece,
    /// One piece attacks two, and takes one of them.
    Fork,
    /// A piece that cannot leave a line is lost, or fails to guard a square.
    Pin,
    /// A piece has to step aside, and the one behind it is lost.
    Skewer,
    /// Mate along the first rank, of a king shut in by its own side.
    BackRankMate,
    /// A pawn promotes.
    Promotion,
}

impl Theme {
    /// Every theme.
    pub const ALL: &[Self] = &[
        Self::MateIn1,
        Self::MateIn2,
        Self::HangingPiece,
        Self::Fork,
        Self::Pin,
        Self::Skewer,
        Self::BackRankMate,
        Self::Promotion,
    ];

    /// Its name in Lichess's puzzle database.
    pub const fn tag(self) -> &'static str {
        match self {
            Self::MateIn1 => "mateIn1",
            Self::MateIn2 => "mateIn2",
            Self::HangingPiece => "hangingPiece",
            Self::Fork => "fork",
            Self::Pin => "pin",
            Self::Skewer => "skewer",
            Self::BackRankMate => "backRankMate",
            Self::Promotion => "promotion",
        }
    }

    /// Its name in a sentence.
    pub const fn name(self) -> &'static str {
        match self {
            Self::MateIn1 => "mate in one",
            Self::MateIn2 => "mate in two",
            Self::HangingPiece => "hanging piece",
            Self::BackRankMate => "back rank",
            Self::Fork | Self::Pin | Self::Skewer | Self::Promotion => self.tag(),
        }
    }

    /// Whether `solution` shows it: the solver's legal moves from `start`, with the replies between.
    pub fn is_shown(self, start: &Position, solution: &[Move]) -> bool {
        let end = solution.iter().fold(*start, |position, &mv| position.after(mv));
        match (self, solution) {
            (Self::MateIn1, [_]) | (Self::MateIn2, [_, _, _]) => end.is_checkmate(),
            (Self::BackRankMate, _) => is_back_rank_mate(&end),
            (Self::Promotion, _) => solution.iter().step_by(2).any(|mv| mv.promotion().is_some()),
            (Self::Pin, &[only]) => uses_a_pin(start, only),
            _ if end.is_checkmate() => false,
            (Self::HangingPiece, &[first, ..]) => takes_for_nothing(start, first),
            (Self::Fork, &[first, _, last]) => threats::fork(start, first)
                .is_some_and(|targets| last.from() == first.to() && targets.contains(last.to())),
            (Self::Skewer, &[first, reply, last]) => {
                last.from() == first.to() && skewer(start, first) == Some((reply.from(), last.to()))
            }
            (Self::Pin, &[first, reply, last]) => {
                let pinned = pinned_by(start, first);
                let is_sold = pinned.contains(reply.from()) && last.to() == reply.to();
                is_sold || (pinned.contains(last.to()) && reply.from() != last.to())
            }
            _ => false,
        }
    }
}

/// Whether `mv` takes more than a pawn, and loses nothing in return.
pub fn takes_for_nothing(position: &Position, mv: Move) -> bool {
    let victim = position.captured(mv).filter(|&role| role != Role::Pawn);
    victim.is_some_and(|role| exchange::gain(position, mv) >= value(role))
}

/// The king or great piece that `mv` attacks, and the lesser piece behind it on the same line.
pub fn skewer(position: &Position, mv: Move) -> Option<(Square, Square)> {
    let after = position.after(mv);
    let (attacker, theirs) = (after.piece_at(mv.to())?, after.by_color(after.turn()));
    let sees = |occupied| attacks::of(attacker, mv.to(), occupied) & theirs;
    let seen = sees(after.occupied());
    seen.into_iter().find_map(|front| {
        let behind = (sees(after.occupied() ^ front.bit()) & !seen).first()?;
        let (great, lesser) = (after.role_at(front)?, after.role_at(behind)?);
        let is_greater = great == Role::King || value(great) > value(lesser);
        (is_greater && !matches!(lesser, Role::Pawn | Role::King)).then_some((front, behind))
    })
}

/// The pieces, pawns apart, that `mv` pins, or attacks while they are pinned.
pub fn pinned_by(position: &Position, mv: Move) -> Bitboard {
    let after = position.after(mv);
    let Some(attacker) = after.piece_at(mv.to()) else { return Bitboard::EMPTY };
    let pinned: Bitboard = threats::pins(&after, after.turn()).map(|pin| pin.pinned).collect();
    pinned & attacks::of(attacker, mv.to(), after.occupied()) & !after.by_role(Role::Pawn)
}

/// Whether `mv` mates or takes a piece on a square that is guarded, but only by a pinned piece.
pub fn uses_a_pin(position: &Position, mv: Move) -> bool {
    let after = position.after(mv);
    let guards = after.attackers(mv.to(), after.occupied()) & after.by_color(after.turn());
    let takes_a_piece = position.captured(mv).is_some_and(|role| role != Role::Pawn);
    (guards & after.pinned()).any()
        && (after.is_checkmate()
            || takes_a_piece && after.legal_moves().iter().all(|reply| reply.to() != mv.to()))
}

fn is_back_rank_mate(position: &Position) -> bool {
    let loser = position.turn();
    let (king, back_rank) = (position.king(loser), Bitboard::relative_rank(loser, 0));
    let ways_out = attacks::king(king) & !back_rank;
    back_rank.contains(king)
        && (position.checkers() & back_rank).any()
        && (ways_out & !position.by_color(loser)).is_empty()
        && position.is_checkmate()
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    #[test]
    fn textbook_solutions_show_their_own_themes_and_no_others() {
        for (fen, line, expected) in [
            ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8", "mateIn1 backRankMate"),
            ("6k1/8/6K1/8/8/8/8/R7 w - -", "Ra8", "mateIn1"),
            ("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - -", "Re8 Rxe8 Rxe8", "mateIn2 backRankMate"),
            ("4k3/8/8/3n4/8/8/8/3RK3 w - -", "Rxd5", "hangingPiece"),
            ("4k3/8/4p3/3n4/8/8/8/3RK3 w - -", "Rxd5", ""),
            ("r3k3/8/8/3N4/8/8/8/4K3 w - -", "Nc7 Kd7 Nxa8", "fork"),
            ("r3k3/8/8/3N4/8/8/8/4K3 w - -", "Nc7 Kd7 Nb5", ""),
            ("8/8/8/2k3q1/8/8/8/R3K3 w - -", "Ra5 Kb4 Rxg5", "skewer"),
            ("4k3/8/4q3/8/8/8/5K2/R7 w - -", "Re1 Qxe1 Kxe1", "pin"),
            ("4k3/8/3p4/4n3/8/8/5P2/4R1K1 w - -", "f4 Kd7 fxe5", "pin"),
            ("6rk/6pp/8/4N3/8/8/8/K6R w - -", "Ng6", "mateIn1 pin"),
            ("8/P7/8/8/8/7k/8/4K3 w - -", "a8=Q", "promotion"),
        ] {
            let start: Position = fen.parse().unwrap();
            let mut position = start;
            let read = |san: &str| {
                let mv = san.parse::<San>().unwrap().to_move(&position).unwrap();
                position.play(mv);
                mv
            };
            let solution: Vec<Move> = line.split(' ').map(read).collect();
            let shown = Theme::ALL.iter().filter(|theme| theme.is_shown(&start, &solution));
            assert_eq!(shown.map(|theme| theme.tag()).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
