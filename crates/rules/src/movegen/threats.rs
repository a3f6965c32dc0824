//! All the squares that one side attacks, found for all its pieces at once and without a branch.
//!
//! Sliders are spread by doubling steps (a Kogge-Stone fill). Four directions go side by side, in
//! an array that the compiler keeps in one vector register.

use crate::{Bitboard, Position, Role, attacks};

type Lanes = [u64; 4];

const OFF_A: u64 = !Bitboard::file(0).0;
const OFF_H: u64 = !Bitboard::file(7).0;
const OFF_AB: u64 = OFF_A & !Bitboard::file(1).0;
const OFF_GH: u64 = OFF_H & !Bitboard::file(6).0;

/// Four steps and their opposites, with the squares that each reaches without wrapping round.
struct Steps {
    shifts: Lanes,
    up: Lanes,
    down: Lanes,
}

/// Two straight directions, and then two diagonal ones.
const SLIDES: Steps =
    Steps { shifts: [1, 8, 7, 9], up: [OFF_A, !0, OFF_H, OFF_A], down: [OFF_H, !0, OFF_A, OFF_H] };
const LEAPS: Steps = Steps {
    shifts: [6, 10, 15, 17],
    up: [OFF_GH, OFF_AB, OFF_H, OFF_A],
    down: [OFF_AB, OFF_GH, OFF_A, OFF_H],
};

impl Position {
    /// The squares that the side not to move attacks.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        self.threats_across(!self.occupied())
    }

    /// The same, if sliders pass over just the squares in `empty`.
    #[inline(always)]
    pub(super) fn threats_across(&self, empty: Bitboard) -> Bitboard {
        let them = !self.turn();
        let straight = (self.straight_sliders() & self.by_color(them)).0;
        let diagonal = (self.diagonal_sliders() & self.by_color(them)).0;
        let (sliders, knights) =
            ([straight, straight, diagonal, diagonal], self.pieces(them, Role::Knight).0);

        let up = slide(sliders, empty.0, SLIDES.up, |squares, shift| squares << shift);
        let down = slide(sliders, empty.0, SLIDES.down, |squares, shift| squares >> shift);
        let lanes = each_lane(
            #[inline(always)]
            |lane| {
                let leap = LEAPS.shifts[lane];
                (up[lane] | down[lane])
                    | (knights << leap & LEAPS.up[lane])
                    | (knights >> leap & LEAPS.down[lane])
            },
        );
        Bitboard(lanes.into_iter().fold(0, |all, lane| all | lane))
            | attacks::pawns(them, self.pieces(them, Role::Pawn))
            | attacks::king(self.king(them))
    }
}

#[inline(always)]
fn slide(sliders: Lanes, empty: u64, landings: Lanes, go: impl Fn(u64, u64) -> u64) -> Lanes {
    each_lane(
        #[inline(always)]
        |lane| {
            let step = SLIDES.shifts[lane];
            let (mut reached, mut open) = (sliders[lane], empty & landings[lane]);
            for distance in [step, 2 * step, 4 * step] {
                reached |= open & go(reached, distance);
                open &= go(open, distance);
            }
            go(reached, step) & landings[lane]
        },
    )
}

/// In a function as large as the search, `array::from_fn` is not inlined, and so is compiled without AVX2.
#[inline(always)]
fn each_lane(value: impl Fn(usize) -> u64) -> Lanes {
    [value(0), value(1), value(2), value(3)]
}
