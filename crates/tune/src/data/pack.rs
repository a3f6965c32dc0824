//! From chosen positions to a block of packed ones.

use super::choose::Chosen;
use crate::evaluation::{Answer, Audit, Evaluation, Layout, Sink};
use crate::fit::{Block, Cursor, Packer, Part, STRAIGHT, add_to};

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
    evaluation: &'a Evaluation,
    layout: &'a Layout,
    packer: Packer,
    middlegame: f64,
    /// What the middlegame's score and the endgame's are multiplied by.
    phases: [f64; 2],
    offset: f64,
    parts: Vec<Part>,
    pub(super) block: Block,
    /// Where each position starts. One that is skipped takes no room.
    cursors: Vec<Cursor>,
    pub(super) usage: Usage,
    pub(super) audit: Audit,
}

impl<'a> Packing<'a> {
    pub(super) fn new(
        chosen: &'a [Chosen],
        evaluation: &'a Evaluation,
        layout: &'a Layout,
        audit: Audit,
    ) -> Self {
        Self {
            chosen,
            evaluation,
            layout,
            packer: Packer::new(layout.slots()),
            middlegame: 0.0,
            phases: [0.0; 2],
            offset: 0.0,
            parts: Vec::new(),
            block: Block::default(),
            cursors: Vec::with_capacity(chosen.len()),
            usage: Usage::new(evaluation.start.len()),
            audit,
        }
    }

    /// Where the chosen position of this number starts, or else the next that was not skipped.
    pub(super) fn cursor(&self, position: usize) -> Cursor {
        self.cursors.get(position).copied().unwrap_or_else(|| self.block.end())
    }

    /// The positions that were not skipped.
    pub(super) fn kept(&self) -> impl Iterator<Item = &Chosen> {
        let is_kept = |number: usize| self.cursor(number + 1).row > self.cursor(number).row;
        (0..).zip(self.chosen).filter_map(move |(number, chosen)| is_kept(number).then_some(chosen))
    }

    #[inline(always)]
    fn start(&mut self, middlegame: f64, phases: [f64; 2], offset: f64) {
        (self.middlegame, self.phases, self.offset) = (middlegame, phases, offset);
        add_to(&mut self.usage.positions, &phases);
    }

    #[inline(always)]
    fn note_usage(&mut self, feature: usize, times: f64) {
        add_to(&mut self.usage.features[feature], &self.phases.map(|share| share * times));
    }

    /// Adds a linear feature that is not fitted.
    #[inline(always)]
    fn add_to_offset(&mut self, feature: usize, count: f64) {
        let (shares, weight) =
            (self.phases.map(|share| share * count), self.evaluation.start[feature]);
        self.offset += shares[0] * weight[0] + shares[1] * weight[1];
    }
}

impl Sink for Packing<'_> {
    #[inline(always)]
    fn begin(&mut self, middlegame: f64) {
        self.start(middlegame, [middlegame, 1.0 - middlegame], 0.0);
    }

    #[inline(always)]
    fn count(&mut self, feature: usize, count: i32) {
        self.note_usage(feature, f64::from(count).abs());
        match self.layout.slot(feature) {
            Some(slot) => self.packer.add(slot, count),
            None => self.add_to_offset(feature, count.into()),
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
        let (offset, middlegame) = (self.offset as f32, self.middlegame as f32);
        self.packer.finish(&mut self.block, chosen.result, offset, middlegame);
    }

    fn answer(&mut self, answer: Option<&Answer>) {
        let Some(answer) = answer else { return self.cursors.push(self.block.end()) };
        self.audit.check(&self.chosen[self.cursors.len()].position, answer, self.evaluation);
        self.start(answer.middlegame, answer.phases(), answer.offset);
        self.parts.clear();
        for count in &answer.counts {
            let (feature, [white, black]) = (count.feature, count.sides);
            let net = white - black;
            self.note_usage(feature, white + black);
            match (self.layout.slot(feature), count.curve) {
                (None, STRAIGHT) => self.add_to_offset(feature, net),
                (Some(slot), STRAIGHT) if net == f64::from(net as i16) => {
                    self.packer.add(slot, net as i32);
                }
                (Some(slot), curve) => self.parts.push(Part::new(curve, slot, count.sides)),
                (None, curve) => self.parts.extend([0, 1].map(|phase| {
                    let weight = self.evaluation.start[feature][phase];
                    Part::frozen(curve, phase, [white * weight, black * weight])
                })),
            }
        }
        self.end();
        if !self.parts.is_empty() || answer.scale != [1.0; 2] {
            self.block.extend_last(self.phases, &mut self.parts);
        }
    }
}
