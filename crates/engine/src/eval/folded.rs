//! The weights of each [`Placement`] summed beforehand, so that the search looks a piece up once,
//! however many terms there are.

use std::array::from_fn;

use plylab_rules::{Role, Square};

use super::{features::Placement, weights::Packed};

/// By the king's square, and the piece's role and square.
#[derive(Clone)]
pub(super) struct Folded(Box<[[[Packed; 64]; 5]; 64]>);

impl Folded {
    pub(super) fn new(weights: &[Packed]) -> Self {
        let sum = |own_king, role: usize, square| {
            let (role, square) = (Role::ALL[role], Square::from_index(square));
            Placement { role, square, own_king }.features().map(|index| weights[index]).iter().sum()
        };
        let kings = (0..64).map(Square::from_index);
        let boards = kings.map(|king| from_fn(|role| from_fn(|square| sum(king, role, square))));
        Self(boards.collect::<Box<[_]>>().try_into().expect("there is one for each square"))
    }

    #[inline(always)]
    pub(super) fn get(&self, placement: Placement) -> Packed {
        self.0[placement.own_king.index()][placement.role.index()][placement.square.index()]
    }
}
