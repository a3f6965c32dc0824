//! The threats on the board, as inputs of a network.
//!
//! From pieces on squares alone, one hidden layer can hardly learn what attacks what. So it is told.
//! Only what is out of the ordinary counts as a threat, and a position has about three. They come and
//! go with nearly every move, so they are added when a position is evaluated, and never updated.
//!
//! Trained networks depend on these definitions, so none may change without a new format of the file.

use plylab_rules::{Bitboard, Color, Position, Role, Square, attacks};

use super::Architecture;
use crate::reach::Reach;

/// A piece that is loose, in 8 ways for each role but the king: see [`Side::loose_pieces`].
const LOOSE: u32 = 0;
/// A safe check, by a knight, bishop, rook or queen.
const CHECK: u32 = 40;
/// The furthest passed pawn that is free to step forward, on its ranks 2 to 7.
const PASSER: u32 = 44;
/// One, two or more weak squares beside the king, and the same with one of them attacked twice.
const WEAK_KING: u32 = 50;
/// A pawn that is pinned to the king, a piece that is, or an enemy that can uncover a check.
const BLOCKER: u32 = 56;
/// A pawn can step forward safely, and attack a piece.
const PAWN_PUSH: u32 = 59;
/// The threats that a side can be under.
pub(super) const KINDS: usize = 60;

/// A bit for each kind of threat against White, and from bit 64 for each against Black.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats(u128);

impl Threats {
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Self {
        Self::on(
            Color::ALL.map(|color| position.by_color(color)),
            Role::ALL.map(|role| position.by_role(role)),
        )
    }

    /// On a board that has a king for each side.
    #[inline(always)]
    pub fn on(by_color: [Bitboard; 2], by_role: [Bitboard; 6]) -> Self {
        let white = Side::new(Color::White, by_color, by_role);
        let black = Side::new(Color::Black, by_color, by_role);
        Self(u128::from(white.threats_from(&black)) | u128::from(black.threats_from(&white)) << 64)
    }
}

/// Each threat's input for White, and for Black. The threats against a side itself come first.
impl Iterator for Threats {
    type Item = [usize; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[usize; 2]> {
        let bit = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some([0, 1].map(|side| Architecture::INPUTS + KINDS * (side ^ (bit / 64)) + bit % 64))
    }
}

struct Side {
    color: Color,
    pieces: Bitboard,
    /// Of both sides.
    by_role: [Bitboard; 6],
    occupied: Bitboard,
    king: Square,
    reach: Reach,
}

impl Side {
    #[inline(always)]
    fn new(color: Color, by_color: [Bitboard; 2], by_role: [Bitboard; 6]) -> Self {
        let (pieces, occupied) = (by_color[color.index()], by_color[0] | by_color[1]);
        let own = |role: Role| pieces & by_role[role.index()];
        let (king, mut reach) = (own(Role::King).first().unwrap_or(Square::A1), Reach::default());
        reach.add(Role::King, attacks::king(king));
        reach.add(Role::Pawn, attacks::pawns(color, own(Role::Pawn)));
        for square in own(Role::Knight) {
            reach.add(Role::Knight, attacks::knight(square));
        }
        for square in own(Role::Bishop) {
            reach.add(Role::Bishop, attacks::bishop(square, occupied));
        }
        for square in own(Role::Rook) {
            reach.add(Role::Rook, attacks::rook(square, occupied));
        }
        for square in own(Role::Queen) {
            reach.add(Role::Queen, attacks::queen(square, occupied));
        }
        Self { color, pieces, by_role, occupied, king, reach }
    }

    #[inline(always)]
    fn own(&self, role: Role) -> Bitboard {
        self.pieces & self.by_role[role.index()]
    }

    /// The squares that the enemy attacks twice, and this side at most once.
    #[inline(always)]
    fn outnumbered(&self, enemy: &Self) -> Bitboard {
        enemy.reach.twice & !self.reach.twice
    }

    #[inline(always)]
    fn threats_from(&self, enemy: &Self) -> u64 {
        self.loose_pieces(enemy)
            | self.safe_checks(enemy)
            | self.weak_king(enemy)
            | self.blockers(enemy)
            | self.pawn_steps(enemy)
    }

    /// A piece is loose if its attacker is cheaper, if it has no defender, or if it has one against two.
    /// The kind tells its role, whether it is defended, and the cheapest attacker: a pawn, a minor
    /// piece, a rook, or else the queen or king.
    #[inline(always)]
    fn loose_pieces(&self, enemy: &Self) -> u64 {
        let [_, knights, bishops, rooks, queens, kings] = self.by_role;
        let by_pawn = enemy.reach.of(Role::Pawn);
        let by_minor = by_pawn | enemy.reach.of(Role::Knight) | enemy.reach.of(Role::Bishop);
        let by_rook = by_minor | enemy.reach.of(Role::Rook);
        let by_cheaper = (knights | bishops) & by_pawn | rooks & by_minor | queens & by_rook;
        let loose = by_cheaper | enemy.reach.once & !self.reach.once | self.outnumbered(enemy);
        let mut threats = 0;
        for square in loose & self.pieces & !kings {
            let is_in = |squares: Bitboard| u32::from(squares.contains(square));
            let role = is_in(knights | rooks) + 2 * is_in(bishops | rooks) + 4 * is_in(queens);
            let attacker = 3 - is_in(by_pawn) - is_in(by_minor) - is_in(by_rook);
            threats |= 1 << (LOOSE + 8 * role + 4 * is_in(self.reach.once) + attacker);
        }
        threats
    }

    /// A check is safe if it cannot be taken, or only by the king or queen and with a second attacker behind it.
    #[inline(always)]
    fn safe_checks(&self, enemy: &Self) -> u64 {
        let by_royals = self.reach.of(Role::King) | self.reach.of(Role::Queen);
        let safe = (!self.reach.once | self.outnumbered(enemy) & by_royals) & !enemy.pieces;
        let diagonal = attacks::bishop(self.king, self.occupied);
        let straight = attacks::rook(self.king, self.occupied);
        let check = |role: Role, from: Bitboard| {
            flag(CHECK + role as u32 - 1, from & safe & enemy.reach.of(role))
        };
        check(Role::Knight, attacks::knight(self.king))
            | check(Role::Bishop, diagonal)
            | check(Role::Rook, straight)
            | check(Role::Queen, diagonal | straight)
    }

    /// A square is weak if it is attacked, and only the king defends it.
    #[inline(always)]
    fn weak_king(&self, enemy: &Self) -> u64 {
        let weak = self.reach.of(Role::King) & enemy.reach.once & !self.reach.twice;
        let is_doubled = (weak & enemy.reach.twice).any();
        flag(WEAK_KING + 3 * u32::from(is_doubled) + weak.count().min(3) - 1, weak)
    }

    /// The pieces that stand alone between the king and an enemy that aims at it.
    #[inline(always)]
    fn blockers(&self, enemy: &Self) -> u64 {
        let [pawns, _, bishops, rooks, queens, _] = self.by_role;
        let snipers = attacks::bishop_rays(self.king) & (bishops | queens)
            | attacks::rook_rays(self.king) & (rooks | queens);
        let mut blockers = Bitboard::EMPTY;
        for sniper in snipers & enemy.pieces {
            let between = attacks::between(self.king, sniper) & self.occupied;
            blockers |= if between.many() { Bitboard::EMPTY } else { between };
        }
        flag(BLOCKER, blockers & self.pieces & pawns)
            | flag(BLOCKER + 1, blockers & self.pieces & !pawns)
            | flag(BLOCKER + 2, blockers & enemy.pieces)
    }

    /// What the enemy's pawns threaten by a step that is safe: unattacked, or defended and out of a pawn's reach.
    #[inline(always)]
    fn pawn_steps(&self, enemy: &Self) -> u64 {
        let (pawns, by_pawn) = (self.own(Role::Pawn), self.reach.of(Role::Pawn));
        let safe = (!self.reach.once | enemy.reach.once & !by_pawn) & !self.occupied;
        let steps = enemy.own(Role::Pawn).forward(enemy.color) & safe;
        let passed = steps & !(pawns | by_pawn).front_span(self.color);
        let ranks_to_go = self.color.pick(passed.0.trailing_zeros(), passed.0.leading_zeros()) / 8;
        flag(PASSER + 5 - ranks_to_go.min(5), passed)
            | flag(PAWN_PUSH, attacks::pawns(enemy.color, steps) & self.pieces & !pawns)
    }
}

/// The bit of a kind of threat, if it is on any square.
#[inline(always)]
fn flag(kind: u32, squares: Bitboard) -> u64 {
    u64::from(squares.any()) << kind
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The kinds of threat against the side to move.
    fn kinds(fen: String) -> Vec<u32> {
        let position: Position = fen.parse().unwrap();
        let bits = Threats::of(&position).0 >> (64 * position.turn().index());
        (0..64).filter(|kind| bits >> kind & 1 != 0).collect()
    }

    #[test]
    fn each_kind_of_threat_is_seen_for_either_colour() {
        let loose = |role: Role, is_defended: bool, attacker: u32| {
            LOOSE + 8 * role as u32 + 4 * u32::from(is_defended) + attacker
        };
        let cases: [(&str, &[u32]); 17] = [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", &[]),
            // A knight is attacked by a pawn, and then by a rook with and without a defender.
            ("k7/8/8/2p5/2PN4/4P3/8/7K", &[loose(Role::Knight, true, 0)]),
            ("k2r4/8/8/8/3N4/8/6PP/7K", &[loose(Role::Knight, false, 2)]),
            ("k2r4/8/8/8/3N4/4P3/6PP/7K", &[]),
            // A pawn has one defender against two attackers.
            ("k2r4/8/2n5/8/3P4/4P3/6PP/7K", &[loose(Role::Pawn, true, 1)]),
            ("k2r4/8/8/8/3Q4/4P3/6PP/7K", &[loose(Role::Queen, true, 2)]),
            // The knight checks from f2, unless the rook guards that square.
            ("k7/8/8/8/4n3/8/6PP/7K", &[CHECK]),
            ("1k6/8/8/8/4n3/8/R5PP/7K", &[]),
            ("k2r4/8/8/8/8/8/6PP/7K", &[CHECK + 2]),
            // The queen and the bishop bear on h2, which only the king defends.
            (
                "k7/8/3b4/8/7q/8/5PPP/5RK1",
                &[loose(Role::Pawn, true, 1), CHECK + 1, CHECK + 3, WEAK_KING + 3],
            ),
            ("k7/8/8/8/8/1p6/8/7K", &[PASSER + 4]),
            ("k7/8/1p6/8/8/8/8/7K", &[PASSER + 1]),
            ("k7/8/1p6/8/8/8/P7/7K", &[]),
            ("k7/8/2b5/8/8/8/6P1/6RK", &[BLOCKER]),
            ("k7/8/2b5/8/8/5N2/4P3/7K", &[BLOCKER + 1]),
            ("k7/8/2b5/3n4/8/8/8/6RK", &[BLOCKER + 2]),
            ("k7/8/2p5/8/3N4/8/1P6/7K", &[PAWN_PUSH]),
        ];
        for (board, expected) in cases {
            assert_eq!(kinds(format!("{board} w - -")), expected, "{board}");
            let swap_case = |it: char| (it as u8 ^ if it.is_alphabetic() { 32 } else { 0 }) as char;
            let turned: String = board.chars().rev().map(swap_case).collect();
            assert_eq!(kinds(format!("{turned} b - -")), expected, "{turned}");
        }
    }
}
