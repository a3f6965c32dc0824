//! One round: two new players search every position once.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use plylab_formats::Watch;
use plylab_players::{Fault, FaultKind, Limit, Player, Reply, Score, Spec};
use plylab_rules::Game;
use plylab_stats::Rng;

use crate::{Error, search};

/// The two engines, and their work.
pub(super) struct Bench<'a> {
    pub(super) specs: [&'a Spec; 2],
    /// Starts a player of the first or the second.
    pub(super) start: &'a dyn Fn(usize) -> Result<Box<dyn Player>, Fault>,
    pub(super) games: &'a [Game],
    pub(super) limit: Limit,
}

/// What one engine did in a round.
#[derive(Default)]
pub(super) struct Work {
    pub(super) nodes: u64,
    elapsed: Duration,
    searches: DefaultHasher,
}

pub(super) type Round = [Work; 2];

impl Work {
    fn add(&mut self, reply: &Reply) {
        self.nodes = self.nodes.saturating_add(reply.nodes);
        self.elapsed += reply.elapsed;
        let score = reply.score.map(|score: Score| (score.centipawns(), score.mate_in()));
        (reply.nodes, reply.mv, score).hash(&mut self.searches);
    }

    pub(super) fn speed(&self) -> f64 {
        self.nodes as f64 / self.elapsed.max(Duration::from_nanos(1)).as_secs_f64()
    }

    /// Stands for the nodes, the move and the score of every search.
    pub(super) fn signature(&self) -> u64 {
        self.searches.finish()
    }
}

impl Bench<'_> {
    pub(super) fn round(&self, rng: &mut Rng, watch: &Watch) -> Result<Round, Error> {
        let blame = |side: usize| {
            move |fault| Error::Engine { engine: self.specs[side].to_string(), fault }
        };
        let mut sides = Vec::new();
        // Even the order in which the two start is drawn, since it decides where their memory lies.
        let first = rng.index(2);
        for side in [first, 1 - first] {
            sides.push((side, (self.start)(side).map_err(blame(side))?));
        }
        let mut round = Round::default();
        // The first search of each is not counted: it pays for loading the program.
        for (place, game) in self.games[..1].iter().chain(self.games).enumerate() {
            rng.shuffle(&mut sides);
            for (side, player) in &mut sides {
                if watch.is_stopped() {
                    return Err(Error::Interrupted);
                }
                player.new_game(game.variant()).map_err(blame(*side))?;
                let reply =
                    player.think(&search::request(game, self.limit)).map_err(blame(*side))?;
                if place > 0 {
                    round[*side].add(&reply);
                }
            }
        }
        match round.iter().position(|work| work.nodes == 0) {
            Some(side) => Err(blame(side)(Fault::new(FaultKind::Setup, "reports no nodes"))),
            None => Ok(round),
        }
    }
}
