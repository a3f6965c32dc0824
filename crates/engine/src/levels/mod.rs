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
//! A [`Sight`] describes each legal move by what people see, calculate and miss, a [`Network`] turns
//! that and a rating into a logit for each move, and the move is drawn by those logits. None of
//! this uses the engine's search or evaluation, so a stronger engine never moves a measured level.
//! Above the measured range, the engine's search takes over by [`Rung`]s.

mod file;
mod foresight;
mod gauge;
mod glance;
mod gradient;
mod inputs;
mod network;
mod person;
mod sight;
mod strength;
#[cfg(test)]
mod tests;

use std::{
    ops::RangeInclusive,
    path::Path,
    sync::{Arc, LazyLock},
};

use plylab_rules::{Game, Move, Position};
use plylab_stats::Rng;

pub(crate) use self::strength::{Plan, Strength};
pub use self::{
    file::LevelsError,
    network::{Network, softmax},
    sight::Sight,
};
#[doc(hidden)]
pub use self::{
    gauge::{Evidence, Gauge},
    person::Person,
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
    /// The ratings that the model plays at, for evenly spaced levels from the lowest measured one to
    /// the highest. They bring each level's loss to that of its people. With none, each level plays at its own.
    #[doc(hidden)]
    pub aims: Vec<f64>,
    /// What turns a player's moves into a rating.
    #[doc(hidden)]
    pub gauge: Option<Gauge>,
    /// The person whom the levels play like.
    #[doc(hidden)]
    pub person: Option<Person>,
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
    /// The names of the built-in sets. The first is [`shipped`](Self::shipped).
    pub const NAMES: &[&str] = &["chesscom-rapid", "lichess-rapid"];

    /// Levels that play by `network` as it was fitted, with no rungs above them.
    pub fn new(pool: impl Into<String>, measured: [u32; 2], network: Network) -> Self {
        let (pool, sharpness, rungs, aims) = (pool.into(), [1.0; 2], Vec::new(), Vec::new());
        Self { pool, measured, sharpness, rungs, network, aims, gauge: None, person: None }
    }

    /// The levels that are played unless others are named, fitted to chess.com rapid games.
    pub fn shipped() -> &'static Arc<Self> {
        static SHIPPED: LazyLock<Arc<Levels>> =
            LazyLock::new(|| Levels::built_in(include_str!("../../../../data/levels.toml")));
        &SHIPPED
    }

    /// The built-in set that has one of [`NAMES`](Self::NAMES).
    pub fn named(name: &str) -> Option<&'static Arc<Self>> {
        static LICHESS: LazyLock<Arc<Levels>> = LazyLock::new(|| {
            Levels::built_in(include_str!("../../../../data/levels-lichess.toml"))
        });
        match Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))? {
            0 => Some(Self::shipped()),
            _ => Some(&LICHESS),
        }
    }

    /// The name of the built-in set for the players of `site`: Lichess's own, or else the shipped one.
    #[doc(hidden)]
    pub fn name_for(site: Option<&str>) -> &'static str {
        Self::NAMES[usize::from(site == Some("Lichess"))]
    }

    /// That set.
    #[doc(hidden)]
    pub fn of_site(site: Option<&str>) -> &'static Arc<Self> {
        Self::named(Self::name_for(site)).unwrap_or_else(Self::shipped)
    }

    /// The levels in a file or, where there is no such file, the built-in ones of that name.
    #[doc(hidden)]
    pub fn shared(path: impl AsRef<Path>) -> Result<Arc<Self>, LevelsError> {
        Self::meant_by(path.as_ref()).cloned().map_or_else(|| Self::load(path).map(Arc::new), Ok)
    }

    /// The built-in set that `path` names, if it is no file.
    #[doc(hidden)]
    pub fn meant_by(path: &Path) -> Option<&'static Arc<Self>> {
        path.to_str().filter(|_| !path.is_file()).and_then(Self::named)
    }

    fn built_in(text: &str) -> Arc<Self> {
        Arc::new(Self::from_toml(text, "levels.toml").expect("the built-in levels are valid"))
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
        let logits = self.level_logits(game.position(), &sight, rating);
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

    /// The rating that the model plays level `level` at. Where the measured range starts above the
    /// lowest level, the model is followed for at most half that range below it.
    #[doc(hidden)]
    pub fn aim(&self, level: f64) -> f64 {
        let [low, high] = self.measured.map(f64::from);
        let level = level.max(low - (high - low) / 2.0);
        let Some(steps) = self.aims.len().checked_sub(1).filter(|&it| it > 0) else { return level };
        let along = (level - low) / (high - low) * steps as f64;
        let below = (along as usize).min(steps - 1);
        self.aims[below] + (along - below as f64) * (self.aims[below + 1] - self.aims[below])
    }

    /// The logits that level `level` draws by. `sight` is of `position`.
    #[doc(hidden)]
    pub fn level_logits(&self, position: &Position, sight: &Sight, level: u32) -> Vec<f32> {
        let mut logits = self.logits(sight, self.aim(level.min(self.measured[1]).into()));
        if let Some(person) = &self.person {
            person.sway(position, sight, &mut logits);
        }
        logits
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
        let mut logits = self.level_logits(game.position(), &sight, rating);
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
