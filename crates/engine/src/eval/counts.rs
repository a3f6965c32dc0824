use plylab_rules::Position;

use super::features::{self, Tally};

struct Visitor<F>(F);

impl<F: FnMut(usize, i32)> Tally for Visitor<F> {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        if count != 0 {
            (self.0)(index, count);
        }
    }
}

/// Calls `visit` with a weight's index and a count for each feature of `position`, negated for
/// Black. Unlike in a [`Trace`](super::Trace) the two sides have not cancelled, so an index may repeat.
#[inline(always)]
pub fn each_count(position: &Position, visit: impl FnMut(usize, i32)) {
    let mut visitor = Visitor(visit);
    let passed = features::pawns_and_kings(position, &mut visitor);
    features::pieces(position, passed, &mut visitor);
}
