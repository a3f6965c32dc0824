//! What decides each pair's values and learns from its result. It plays no games.

use plylab_formats::spsa::Method;

use super::{
    Axis,
    model::{Finding, Model},
    steering::Steering,
    walk::{LAG, Walk},
};

enum Guide<'a> {
    Model(Steering),
    Plain(Walk<'a>),
}

/// A tuning run without its games, so that a benchmark can simulate them.
pub struct Tuner<'a> {
    model: Model<'a>,
    guide: Guide<'a>,
    pairs: u64,
}

impl<'a> Tuner<'a> {
    /// Only the plain method heeds `rate`, and the `planned` pairs.
    pub fn new(axes: &'a [Axis], method: Method, rate: f64, planned: u64, seed: u64) -> Self {
        let mut model = Model::new(axes);
        let guide = match method {
            Method::Plain => Guide::Plain(Walk::new(axes, rate, planned, seed)),
            _ => Guide::Model(Steering::new(&mut model, seed)),
        };
        Self { model, guide, pairs: 0 }
    }

    /// The pairs that have been learnt from.
    pub(super) fn pairs(&self) -> u64 {
        self.pairs
    }

    /// The first pair that must wait for a result.
    pub(super) fn horizon(&self) -> u64 {
        match &self.guide {
            Guide::Model(steering) => steering.horizon(),
            Guide::Plain(_) => self.pairs + LAG,
        }
    }

    /// The current values.
    pub(super) fn values(&self) -> &[f64] {
        match &self.guide {
            Guide::Model(steering) => &steering.values,
            Guide::Plain(walk) => walk.values(),
        }
    }

    /// The values of the two players of a pair, counted from 0, unless it must wait for a result.
    pub fn players(&self, pair: u64) -> Option<[Vec<f64>; 2]> {
        match &self.guide {
            Guide::Model(steering) => steering.players(pair),
            Guide::Plain(walk) => walk.players(pair),
        }
    }

    /// Learns from the next pair, given its players' values, and the first one's wins less its losses.
    pub fn learn(&mut self, players: Option<&[Vec<f64>; 2]>, lead: f64) {
        if let Some(players) = players {
            self.model.add(players, lead);
        }
        self.pairs += 1;
        match &mut self.guide {
            Guide::Model(steering) => steering.advance(&mut self.model, self.pairs),
            Guide::Plain(walk) => walk.learn(lead),
        }
    }

    /// What the model makes of all the pairs so far.
    pub fn findings(&self) -> Vec<Finding> {
        self.model.findings()
    }
}
