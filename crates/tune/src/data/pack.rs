//! From chosen positions to a block of packed ones.

use super::choose::Chosen;
use crate::evaluation::{Evaluation, Layout, Sink};
use crate::fit::{Block, Cursor, Packer};

/// A rating gap counts in units of this many points, up to a gap past which ratings say little.
pub(crate) const GAP_UNIT: f64 = 10.0;
const MAX_GAP: i32 = 800;

/// How often each feature occurs for either side, as a sum of the middlegame's and the endgame's shares.
#[derive(Clone, Debug)]
pub(crate) struct Usage {
    pub(crate) features: Vec<[f64; 2]>,
    /// The same for the positions themselves.
    pub(crate) positions: [f64; 2],
}

impl Usage {
    pub(super) fn new(features: usize) -> Self {
        Self { features: vec![[0.0; 2]; features], positions: [0.0; 2] }
    }

    pub(super) fn merge(&mut self, later: &Self) {
        crate::fit::add_to(self.features.as_flattened_mut(), later.features.as_flattened());
        crate::fit::add_to(&mut self.positions, &later.positions);
    }
}

/// Takes the traces of `chosen`, in order.
pub(super) struct Packing<'a> {
    chosen: &'a [Chosen],
    layout: &'a Layout,
    start: &'a [[f64; 2]],
    packer: Packer,
    phases: [f64; 2],
    offset: f64,
    pub(super) block: Block,
    /// Where each position starts.
    pub(super) cursors: Vec<Cursor>,
    pub(super) usage: Usage,
}

impl<'a> Packing<'a> {
    pub(super) fn new(
        chosen: &'a [Chosen],
        evaluation: &'a Evaluation,
        layout: &'a Layout,
    ) -> Self {
        Self {
            chosen,
            layout,
            start: &evaluation.start,
            packer: Packer::new(layout.slots()),
            phases: [0.0; 2],
            offset: 0.0,
            block: Block::default(),
            cursors: Vec::with_capacity(chosen.len()),
            usage: Usage::new(evaluation.start.len()),
        }
    }
}

impl Sink for Packing<'_> {
    #[inline(always)]
    fn begin(&mut self, middlegame: f64, offset: f64) {
        (self.phases, self.offset) = ([middlegame, 1.0 - middlegame], offset);
        crate::fit::add_to(&mut self.usage.positions, &self.phases);
    }

    #[inline(always)]
    fn count(&mut self, feature: usize, count: i32) {
        let shares = self.phases.map(|share| share * f64::from(count));
        crate::fit::add_to(&mut self.usage.features[feature], &shares.map(f64::abs));
        match self.layout.slot(feature) {
            Some(slot) => self.packer.add(slot, count),
            None => {
                self.offset +=
                    shares[0] * self.start[feature][0] + shares[1] * self.start[feature][1]
            }
        }
    }

    #[inline(always)]
    fn end(&mut self) {
        let chosen = &self.chosen[self.cursors.len()];
        if let Some(gap) = chosen.rating_gap {
            let units = (f64::from(gap.clamp(-MAX_GAP, MAX_GAP)) / GAP_UNIT).round();
            self.packer.add(self.layout.gap_slot(), units as i32);
        }
        self.cursors.push(self.block.end());
        self.packer.finish(
            &mut self.block,
            chosen.result,
            self.offset as f32,
            self.phases[0] as f32,
        );
    }
}
