//! The accumulators along the search's path, each made from the one a ply above it.
//!
//! An update goes by the squares on which the two boards differ, and not by the move. So castling,
//! en passant, promotion and a pass need no code of their own, and nothing has to be unmade.

use std::sync::Arc;

use plylab_rules::{Bitboard, Color, Position, Role};

use super::{
    Network,
    simd::{LANES, Lanes, Simd},
};

/// Few searches go deeper, so its memory is reckoned for this many plies.
const USUAL_PLIES: usize = 32;
/// The length of a row of the shipped network.
pub(super) const USUAL_LENGTH: usize = 192 / LANES;

pub(crate) struct Accumulators {
    network: Arc<Network>,
    /// For each ply reached so far, the position that its accumulators are for.
    positions: Vec<Position>,
    /// For each of those, White's and then Black's.
    sums: Vec<Lanes>,
    /// Room for one more pair, to which the threats are added.
    scratch: Vec<Lanes>,
}

impl Accumulators {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        let scratch = vec![Lanes::ZERO; 2 * network.row_length()];
        Self { network, positions: Vec::new(), sums: Vec::new(), scratch }
    }

    /// About what it holds on the heap.
    pub(crate) fn memory(&self) -> usize {
        USUAL_PLIES * (size_of::<Position>() + 2 * self.network.row_length() * size_of::<Lanes>())
    }

    /// The centipawns for the side to move. It calls [`update`](Self::update).
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, isa: impl Simd, position: &Position, ply: usize) -> i32 {
        // First, so that the tables of attacks can load during the update.
        let threats = self.network.threats(position);
        self.update(isa, position, ply);
        unrolled(
            self.network.row_length(),
            #[inline(always)]
            |length| {
                let sums = &self.sums[2 * ply * length..][..2 * length];
                self.network.output(isa, position, threats, sums, &mut self.scratch)
            },
        )
    }

    /// Makes the accumulators at `ply` those of `position`. Below the root, the last update at the ply
    /// above must have been for the position from which one move, or a pass, leads here.
    #[inline(always)]
    pub(crate) fn update(&mut self, isa: impl Simd, position: &Position, ply: usize) {
        match self.positions.get_mut(ply) {
            Some(held) if held.key() == position.key() => return,
            Some(held) => *held = *position,
            None => self.grow(position),
        }
        isa.run(
            #[inline(always)]
            || {
                unrolled(
                    self.network.row_length(),
                    #[inline(always)]
                    |length| self.compute(isa, position, ply, length),
                )
            },
        );
    }

    #[cold]
    fn grow(&mut self, position: &Position) {
        self.positions.push(*position);
        self.sums.resize(2 * self.positions.len() * self.network.row_length(), Lanes::ZERO);
    }

    #[inline(always)]
    fn compute(&mut self, isa: impl Simd, position: &Position, ply: usize, length: usize) {
        let network = &*self.network;
        let (above, here) = self.sums.split_at_mut(2 * ply * length);
        let parent = self.positions[..ply].last();
        for side in Color::ALL {
            let sum = &mut here[side.index() * length..][..length];
            let view =
                |position: &Position| network.architecture().perspective(side, position.king(side));
            let perspective = view(position);
            // A king that crosses the middle of a mirrored network's board changes every input.
            let Some(parent) = parent.filter(|parent| view(parent) == perspective) else {
                network.refresh(isa, position, side, sum);
                continue;
            };
            let before = &above[(2 * (ply - 1) + side.index()) * length..][..length];
            let changed = changed_squares(parent, position);
            let (mut gone, mut come) = (
                (changed & parent.occupied()).into_iter(),
                (changed & position.occupied()).into_iter(),
            );
            let row = |position: &Position, square: Option<_>| {
                let square = square?;
                Some(network.row(perspective.input(position.piece_at(square)?, square), length))
            };
            let gone = [row(parent, gone.next()), row(parent, gone.next())];
            let come = [row(position, come.next()), row(position, come.next())];
            match (gone, come) {
                ([Some(a), None], [Some(b), _]) => apply(isa, before, [a], [b], sum),
                ([Some(a), Some(b)], [Some(c), None]) => apply(isa, before, [a, b], [c], sum),
                ([Some(a), Some(b)], [Some(c), Some(d)]) => apply(isa, before, [a, b], [c, d], sum),
                _ => sum.copy_from_slice(before),
            }
        }
    }
}

/// Has `work` compiled once more for the usual `length`, whose loops are then unrolled.
#[inline(always)]
fn unrolled<R>(length: usize, work: impl FnOnce(usize) -> R) -> R {
    if length == USUAL_LENGTH { work(USUAL_LENGTH) } else { work(length) }
}

/// One move changes the colour on each square that it touches, except that castling in Chess960 can
/// put the king where the rook stood, or the rook where the king did.
#[inline(always)]
fn changed_squares(before: &Position, after: &Position) -> Bitboard {
    (before.by_color(Color::White) ^ after.by_color(Color::White))
        | (before.by_color(Color::Black) ^ after.by_color(Color::Black))
        | (before.by_role(Role::King) ^ after.by_role(Role::King))
}

/// `after = before − gone + come`, in one pass.
#[inline(always)]
fn apply<const GONE: usize, const COME: usize>(
    isa: impl Simd,
    before: &[Lanes],
    gone: [&[Lanes]; GONE],
    come: [&[Lanes]; COME],
    after: &mut [Lanes],
) {
    for (index, (after, &before)) in after.iter_mut().zip(before).enumerate() {
        let mut sum = before;
        for row in gone {
            sum = isa.subtract(sum, row[index]);
        }
        for row in come {
            sum = isa.add(sum, row[index]);
        }
        *after = sum;
    }
}
