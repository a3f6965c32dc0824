//! What the evaluation counts.

use plylab_rules::{Bitboard, Color, Position, Role, Square, attacks};

use super::terms::*;

/// Where the counts go: into a score, or into a trace.
pub(super) trait Tally {
    /// Counts a feature for White, or for Black if `count` is negative.
    fn add(&mut self, index: usize, count: i32);
}

/// Counts the features that depend on the pawns alone, and returns the passed pawns.
#[inline(always)]
pub(super) fn pawn_structure(position: &Position, tally: &mut impl Tally) -> Bitboard {
    Side { us: Color::White, position, tally }.pawns()
        | Side { us: Color::Black, position, tally }.pawns()
}

/// Counts all other features.
#[inline(always)]
pub(super) fn pieces(position: &Position, passed: Bitboard, tally: &mut impl Tally) {
    Side { us: Color::White, position, tally }.pieces(passed);
    Side { us: Color::Black, position, tally }.pieces(passed);
    tally.add(TEMPO, position.turn().pick(1, -1));
}

struct Side<'a, T> {
    us: Color,
    position: &'a Position,
    tally: &'a mut T,
}

/// The terms that each of knight, bishop, rook and queen has.
struct PieceTerms {
    material: usize,
    square: usize,
    mobility: usize,
    king_attack: usize,
}

impl PieceTerms {
    #[inline(always)]
    fn of(role: Role) -> Self {
        let (material, square, mobility, king_attack) = match role {
            Role::Knight => (KNIGHT, KNIGHT_SQUARE, KNIGHT_MOBILITY, KNIGHT_ATTACK),
            Role::Bishop => (BISHOP, BISHOP_SQUARE, BISHOP_MOBILITY, BISHOP_ATTACK),
            Role::Rook => (ROOK, ROOK_SQUARE, ROOK_MOBILITY, ROOK_ATTACK),
            _ => (QUEEN, QUEEN_SQUARE, QUEEN_MOBILITY, QUEEN_ATTACK),
        };
        Self { material, square, mobility, king_attack }
    }
}

#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    squares.west() | squares.east()
}

#[inline(always)]
fn files_of(pawns: Bitboard) -> Bitboard {
    pawns | pawns.front_span(Color::White) | pawns.front_span(Color::Black)
}

impl<T: Tally> Side<'_, T> {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.tally.add(index, self.us.pick(count, -count));
    }

    #[inline(always)]
    fn add_each(&mut self, index: usize, squares: Bitboard) {
        self.add(index, squares.count() as i32);
    }

    #[inline(always)]
    fn add_square(&mut self, table: usize, square: Square) {
        self.add(table + square.relative(self.us).index(), 1);
    }

    #[inline(always)]
    fn add_rank(&mut self, table: usize, pawn: Square, count: i32) {
        self.add(table - 1 + usize::from(pawn.relative(self.us).rank()), count);
    }

    #[inline(always)]
    fn ours(&self, role: Role) -> Bitboard {
        self.position.pieces(self.us, role)
    }

    #[inline(always)]
    fn pawns(&mut self) -> Bitboard {
        let us = self.us;
        let (ours, theirs) = (self.ours(Role::Pawn), self.position.pieces(!us, Role::Pawn));
        let doubled = ours & ours.front_span(!us);
        let stopped = theirs.front_span(!us);
        let passed = ours & !doubled & !stopped & !beside(stopped);

        self.add_each(PAWN, ours);
        self.add_each(DOUBLED, doubled);
        self.add_each(ISOLATED, ours & !beside(files_of(ours)));
        self.add_each(DEFENDED, ours & attacks::pawns(us, ours));
        for pawn in ours {
            self.add_square(PAWN_SQUARE, pawn);
        }
        for pawn in ours & beside(ours) {
            self.add_rank(PHALANX, pawn, 1);
        }
        for pawn in passed {
            self.add_rank(PASSED, pawn, 1);
        }
        passed
    }

    #[inline(always)]
    fn pieces(&mut self, passed: Bitboard) {
        let (us, position) = (self.us, self.position);
        let guarded = attacks::pawns(!us, position.pieces(!us, Role::Pawn));
        let reachable = !(guarded | self.ours(Role::Pawn) | self.ours(Role::King));
        self.activity(Role::Knight, reachable);
        self.activity(Role::Bishop, reachable);
        self.activity(Role::Rook, reachable);
        self.activity(Role::Queen, reachable);
        self.add(BISHOP_PAIR, self.ours(Role::Bishop).many().into());
        self.rook_files();
        self.king_shelter();
        self.passed_pawns(passed & position.by_color(us));
    }

    #[inline(always)]
    fn activity(&mut self, role: Role, reachable: Bitboard) {
        let terms = PieceTerms::of(role);
        let beside_their_king = attacks::king(self.position.king(!self.us));
        for square in self.ours(role) {
            let attacked = attacks::of(role.of(self.us), square, self.position.occupied());
            self.add(terms.material, 1);
            self.add_square(terms.square, square);
            self.add(terms.mobility + (attacked & reachable).count() as usize, 1);
            self.add_each(terms.king_attack, attacked & beside_their_king);
        }
    }

    #[inline(always)]
    fn rook_files(&mut self) {
        for rook in self.ours(Role::Rook) {
            let pawns = Bitboard::file(rook.file()) & self.position.by_role(Role::Pawn);
            let term = if pawns.is_empty() { ROOK_OPEN_FILE } else { ROOK_HALF_OPEN_FILE };
            self.add(term, (pawns & self.ours(Role::Pawn)).is_empty().into());
        }
    }

    #[inline(always)]
    fn king_shelter(&mut self) {
        let (king, pawns) = (self.position.king(self.us), self.ours(Role::Pawn));
        let near = (king.bit() | beside(king.bit())).forward(self.us);
        self.add_square(KING_SQUARE, king);
        self.add_each(SHELTER_NEAR, pawns & near);
        self.add_each(SHELTER_FAR, pawns & near.forward(self.us));
        self.add(KING_OPEN_FILE, (pawns & Bitboard::file(king.file())).is_empty().into());
    }

    #[inline(always)]
    fn passed_pawns(&mut self, passed: Bitboard) {
        let (us, position) = (self.us, self.position);
        for pawn in passed {
            let next = pawn.forward(us);
            let lead = i32::from(position.king(!us).distance(next))
                - i32::from(position.king(us).distance(next));
            self.add_rank(PASSED_BLOCKED, pawn, position.occupied().contains(next).into());
            self.add_rank(PASSED_ESCORT, pawn, lead);
        }
    }
}
