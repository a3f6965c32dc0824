//! The weights of each [`Placement`] summed beforehand, so that the search looks a piece up once
//! for each king, however many terms there are.

use plylab_rules::{Role, Square};

use super::{features::Placement, weights::Packed};

/// By the king's square, and the piece's role and square.
type ByKing = [[[Packed; 64]; 5]; 64];

#[derive(Clone)]
pub(super) struct Folded {
    /// It includes what depends on neither king.
    own_king: Box<ByKing>,
}

impl Folded {
    pub(super) fn new(weights: &[Packed]) -> Self {
        let sum = |indexes: [usize; 2]| weights[indexes[0]] + weights[indexes[1]];
        Self {
            own_king: tabulate(|placement| sum(placement.alone()) + sum(placement.by_own_king())),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, placement: Placement) -> Packed {
        let (role, square) = (placement.role.index(), placement.square.index());
        self.own_king[placement.own_king.index()][role][square]
    }
}

fn tabulate(value: impl Fn(Placement) -> Packed) -> Box<ByKing> {
    let boards = (0..64).map(Square::from_index).map(|king| {
        std::array::from_fn(|role| {
            std::array::from_fn(|square| {
                let (role, square) = (Role::ALL[role], Square::from_index(square));
                value(Placement { role, square, own_king: king })
            })
        })
    });
    boards.collect::<Box<[_]>>().try_into().expect("there is one for each square")
}
