//! How the engine plays a level: the state behind `UCI_LimitStrength`, `UCI_Elo`, `Levels` and `Seed`.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Instant,
};

use plylab_rules::Game;
use plylab_stats::Rng;

use super::{Levels, RATINGS, Rung, Source, glance::MATE};
use crate::{Engine, Found, Limits, Line, Score};

pub(crate) struct Strength {
    pub(crate) is_limited: bool,
    pub(crate) rating: u32,
    /// `None` for the shipped ones, which are read only when they are needed.
    pub(crate) levels: Option<Arc<Levels>>,
    /// The `Seed` option; 0 for none.
    seed: u64,
    /// The games in which it has moved since the seed was set.
    games: u64,
    game_seed: Option<u64>,
}

/// What a search is to do.
pub(crate) enum Plan {
    Play(Found),
    Search(Limits),
}

impl Strength {
    pub(crate) const DEFAULT_RATING: u32 = 500;
    pub(crate) const FULL: Self = Self {
        is_limited: false,
        rating: Self::DEFAULT_RATING,
        levels: None,
        seed: 0,
        games: 0,
        game_seed: None,
    };

    pub(crate) fn set_seed(&mut self, seed: u64) {
        (self.seed, self.games, self.game_seed) = (seed, 0, None);
    }

    pub(crate) fn new_game(&mut self) {
        self.games += u64::from(self.game_seed.take().is_some());
    }

    /// Reads the shipped levels now if they will be needed, so that no move waits for it.
    pub(crate) fn prepare(&self) {
        if self.is_limited {
            self.levels();
        }
    }

    /// The level that is played, if any. A person's levels play at theirs unless another is asked for.
    pub(crate) fn level(&self) -> Option<u32> {
        let own = || Some(self.levels.as_ref()?.person.as_ref()?.rating);
        self.is_limited.then_some(self.rating).or_else(own)
    }

    fn levels(&self) -> &Levels {
        self.levels.as_ref().unwrap_or_else(|| Levels::shipped())
    }

    /// `None` at full strength.
    pub(crate) fn plan(&mut self, game: &Game, limits: &Limits) -> Option<Plan> {
        let rating = self.level()?;
        let started = Instant::now();
        let seed = *self.game_seed.get_or_insert_with(|| match self.seed {
            0 => RandomState::new().hash_one(started),
            seed => Rng::stream(seed, self.games).next_u64(),
        });
        match self.levels().source(game, rating, seed) {
            Source::FullStrength => None,
            Source::Search { nodes } => Some(Plan::Search(limits.with_work_of(nodes))),
            Source::Model => {
                let picked = self.levels().pick_among(game, rating, seed, limits.allowed_moves());
                let lines = picked.map(|(mv, balance)| {
                    let score = match balance {
                        MATE if game.position().after(mv).is_checkmate() => Score::from_mate_in(1),
                        _ => Score::from_centipawns(balance),
                    };
                    Line::new(vec![mv], score, 1)
                });
                let (lines, elapsed) = (lines.into_iter().collect(), started.elapsed());
                Some(Plan::Play(Found {
                    lines,
                    nodes: 1,
                    deepest_ply: 1,
                    elapsed,
                    ..Found::default()
                }))
            }
        }
    }
}

impl Engine {
    /// What its level searches for a move, in words. `None` if it searches as its limits say.
    #[doc(hidden)]
    pub fn level_effort(&self) -> Option<String> {
        let level = self.strength.level().filter(|level| level < RATINGS.end())?;
        Some(match self.strength.levels().rung_at(level) {
            None => "no search".into(),
            Some(Rung { share: 1.0, nodes, .. }) => format!("nodes={nodes}"),
            Some(Rung { share, nodes, .. }) => {
                format!("nodes={nodes} for {:.0}% of moves", 100.0 * share)
            }
        })
    }

    /// Has the levels come from `levels`, as the option `Levels` does from a file.
    pub fn set_levels(&mut self, levels: Arc<Levels>) {
        self.strength.levels = Some(levels);
    }

    /// Has a level draw its moves by `seed` until the next [`new_game`](Self::new_game). The
    /// option `Seed`, if it is set, chooses among the streams of this one.
    pub fn seed_game(&mut self, seed: u64) {
        self.strength.game_seed = Some(seed ^ Rng::mix(self.strength.seed));
    }
}
