//! Levels that err like people of a given rating.
//!
//! ```
//! use plylab_engine::levels::Levels;
//! use plylab_rules::Game;
//!
//! let (levels, game) = (Levels::shipped(), Game::default());
//! let mv = levels.pick(&game, 500, 7).expect("White has a move");
//! assert_eq!(levels.pick(&game, 500, 7), Some(mv));
//!
//! let chances = levels.probabilities(&game, 500);
//! assert_eq!(chances.len(), 20);
//! assert!((chances.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-9);
//! ```
//!
//! A [`Sight`] describes each legal move by what a beginner sees and misses, a [`Network`] turns
//! that and a rating into a logit for each move, and the move is drawn by those logits. None of
//! this uses the engine's search or evaluation, so a stronger engine never moves a measured level.
//! Above the measured range, the engine's search takes over by [`Rung`]s.

mod file;
mod glance;
mod gradient;
mod inputs;
mod network;
mod sight;
mod strength;
#[cfg(test)]
mod tests;

use std::{
    ops::RangeInclusive,
    sync::{Arc, LazyLock},
};

use plylab_rules::{Game, Move};
use plylab_stats::Rng;

pub(crate) use self::strength::{Plan, Strength};
pub use self::{
    file::LevelsError,
    network::{Network, softmax},
    sight::Sight,
};
use crate::{Engine, Evaluation, Limits};

/// The levels that there are. The last is the engine at full strength.
pub const RATINGS: RangeInclusive<u32> = 300..=3200;

/// The nodes of the last level when the caller sets no limit. Past the last rung, the levels grow
/// towards it.
pub const FULL_STRENGTH_NODES: u64 = 2_000_000;

/// A fitted set of levels: the contents of a `levels.toml`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// The people whose ratings the levels are named after.
    pub pool: String,
    /// The lowest and the highest level that was measured against people's moves.
    pub measured: [u32; 2],
    /// The inverse temperature at those two levels: the logits are multiplied by it, so that the
    /// level's moves lose as much Win% as people's do.
    pub sharpness: [f64; 2],
    /// The steps above the measured range, lowest first.
    pub rungs: Vec<Rung>,
    /// The move model.
    pub network: Network,
}

/// A level above the measured range, placed by games against the one below it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rung {
    /// Where the games placed it.
    pub rating: u32,
    /// The share of its moves that come from the search. The top measured level plays the rest.
    pub share: f64,
    /// The nodes of each search.
    pub nodes: u64,
}

impl Rung {
    /// A rung that searches `nodes` for a `share` of its moves.
    pub fn new(rating: u32, share: f64, nodes: u64) -> Self {
        Self { rating, share, nodes }
    }
}

/// Where a level's next move comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Model,
    Search { nodes: u64 },
    FullStrength,
}

impl Levels {
    /// Levels that play by `network` as it was fitted, with no rungs above them.
    pub fn new(pool: impl Into<String>, measured: [u32; 2], network: Network) -> Self {
        Self { pool: pool.into(), measured, sharpness: [1.0; 2], rungs: Vec::new(), network }
    }

    /// The levels that are built in, fitted to chess.com rapid games.
    pub fn shipped() -> &'static Arc<Self> {
        static SHIPPED: LazyLock<Arc<Levels>> = LazyLock::new(|| {
            let text = include_str!("../../../../data/levels.toml");
            Arc::new(Levels::from_toml(text, "levels.toml").expect("the shipped levels are valid"))
        });
        &SHIPPED
    }

    /// Whether this level lies in the range that was measured against people.
    pub fn is_measured(&self, rating: u32) -> bool {
        (self.measured[0]..=self.measured[1]).contains(&rating)
    }

    /// The move of level `rating`, or `None` if there is no legal move. It depends on the
    /// arguments alone, and one `seed` serves a whole game.
    ///
    /// Up to the top of the measured range it uses no threads, files or clock.
    pub fn pick(&self, game: &Game, rating: u32, seed: u64) -> Option<Move> {
        let (mut engine, nodes) = match self.source(game, rating, seed) {
            Source::Model => return self.pick_among(game, rating, seed, &[]).map(|(mv, _)| mv),
            Source::Search { nodes } => (Engine::with_evaluation(Evaluation::linear()), nodes),
            Source::FullStrength => (Engine::default(), FULL_STRENGTH_NODES),
        };
        let found = engine.search(game, &Limits::default().nodes(nodes));
        found.best().map(|line| line.moves[0])
    }

    /// Each legal move, with the probability that level `rating` plays it. A level above the
    /// measured range gets those of the highest measured one.
    pub fn probabilities(&self, game: &Game, rating: u32) -> Vec<(Move, f64)> {
        let sight = Sight::of(game);
        let logits = self.logits(&sight, self.model_rating(rating));
        sight.moves().iter().copied().zip(softmax(&logits)).collect()
    }

    /// The logarithm of each move's probability for a person of this rating, up to a constant.
    pub fn logits(&self, sight: &Sight, rating: f64) -> Vec<f32> {
        let place = self.place(rating);
        let [low, high] = self.sharpness;
        let sharpness = (low + (high - low) * (f64::from(place) + 1.0) / 2.0) as f32;
        let mut logits = self.network.logits(sight, place);
        // Sharpening the first moves would save no loss, and only narrow the choice of openings.
        if !sight.is_habit {
            logits.iter_mut().for_each(|logit| *logit *= sharpness);
        }
        logits
    }

    /// The former name of [`logits`](Self::logits).
    #[deprecated(note = "renamed to `logits`")]
    pub fn likings(&self, sight: &Sight, rating: f64) -> Vec<f32> {
        self.logits(sight, rating)
    }

    /// A rating as the network takes it: −1 and 1 at the ends of the measured range.
    pub fn place(&self, rating: f64) -> f32 {
        let [low, high] = self.measured.map(f64::from);
        ((2.0 * rating - low - high) / (high - low).max(1.0)) as f32
    }

    /// For a pool whose measured range starts above the lowest level, the model is followed for
    /// at most half that range below it.
    fn model_rating(&self, rating: u32) -> f64 {
        let [low, high] = self.measured.map(f64::from);
        f64::from(rating).max(low - (high - low) / 2.0).min(high)
    }

    /// The model's move among those of `allowed` that are legal, or among all if none is, and the
    /// material that it expects to be ahead by.
    fn pick_among(
        &self,
        game: &Game,
        rating: u32,
        seed: u64,
        allowed: &[Move],
    ) -> Option<(Move, i32)> {
        let sight = Sight::of(game);
        let mut logits = self.logits(&sight, self.model_rating(rating));
        if sight.moves().iter().any(|mv| allowed.contains(mv)) {
            let others = logits.iter_mut().zip(sight.moves());
            others.filter(|(_, mv)| !allowed.contains(mv)).for_each(|(it, _)| *it = f32::MIN);
        }
        let mv = sight.moves()[sight.draw(&logits, seed)?];
        Some((mv, glance::after_move(&game.position().after(mv))))
    }

    fn source(&self, game: &Game, rating: u32, seed: u64) -> Source {
        if rating >= *RATINGS.end() {
            return Source::FullStrength;
        }
        match self.rung_at(rating) {
            Some(rung) if Rng::stream(seed, game.moves().len() as u64).chance(rung.share) => {
                Source::Search { nodes: rung.nodes }
            }
            _ => Source::Model,
        }
    }

    /// Between two rungs the share grows evenly, and the nodes geometrically. Full strength
    /// serves as the rung after the last.
    fn rung_at(&self, rating: u32) -> Option<Rung> {
        let first = self.rungs.first().filter(|_| rating > self.measured[1])?;
        let passed = self.rungs.partition_point(|rung| rung.rating <= rating);
        let foot = Rung::new(self.measured[1], 0.0, first.nodes);
        let below = passed.checked_sub(1).map_or(foot, |last| self.rungs[last]);
        let top = Rung::new(*RATINGS.end(), 1.0, FULL_STRENGTH_NODES.max(below.nodes));
        let above = self.rungs.get(passed).unwrap_or(&top);
        let part = f64::from(rating - below.rating) / f64::from(above.rating - below.rating);
        let share = below.share + part * (above.share - below.share);
        let growth = libm::pow(above.nodes as f64 / below.nodes as f64, part);
        Some(Rung::new(rating, share, (below.nodes as f64 * growth).round() as u64))
    }
}
