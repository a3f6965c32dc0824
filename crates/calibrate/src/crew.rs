//! A judge or an engine, started once for each thread and asked about many positions.

use std::time::Duration;

use plylab_players::{Context, Entrant, FaultKind, Limit, Player, Reply, Request, Spec};
use plylab_rules::{Game, Variant};
use rayon::prelude::*;

use crate::{Error, error::Result, work::Work};

const PATIENCE: Duration = Duration::from_secs(600);

pub(crate) struct Crew {
    entrant: Entrant,
    limit: Limit,
    players: Vec<Option<Box<dyn Player>>>,
}

impl Crew {
    /// `limit` applies if the spec has none.
    pub(crate) fn new(spec: &Spec, limit: Limit, context: &Context) -> Result<Self> {
        let limit = spec.limit().or(spec.default_limit()).unwrap_or(limit);
        let players = (0..rayon::current_num_threads()).map(|_| None).collect();
        Ok(Self { entrant: spec.prepare(context)?, limit, players })
    }

    pub(crate) fn name(&self) -> &str {
        self.entrant.spec().name()
    }

    /// As in `stockfish, depth=7`.
    pub(crate) fn label(&self) -> String {
        format!("{}, {}", self.name(), self.limit)
    }

    /// Stands for all that decides its answers.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{} {}", self.entrant.fingerprint(), self.limit)
    }

    /// The reply in each game, which comes with its seed. Each is a new game to the player, so
    /// that no answer depends on what it was asked before.
    pub(crate) fn ask(&mut self, games: &[(Game, u64)], work: &Work) -> Result<Vec<Reply>> {
        let (entrant, limit) = (&self.entrant, self.limit);
        let share = games.len().div_ceil(self.players.len()).max(1);
        let ask = |slot: &mut Option<Box<dyn Player>>, (game, seed): &(Game, u64)| {
            work.go_on()?;
            let mut request = Request::new(game, limit);
            (request.patience, request.seed) = (Some(PATIENCE), Some(*seed));
            let reply = slot.take().map_or_else(|| entrant.start(limit), Ok).and_then(|player| {
                let player = slot.insert(player);
                player.new_game(Variant::Standard)?;
                player.think(&request)
            });
            reply.map_err(|fault| match fault.kind {
                FaultKind::Interrupted => Error::Interrupted,
                // The signal that stops the run may have ended the process too.
                _ if work.go_on().is_err() => Error::Interrupted,
                _ => Error::Fault {
                    player: entrant.spec().name().into(),
                    cause: format!("{fault}, in {}", game.position()),
                },
            })
        };
        let shares = self.players.par_iter_mut().zip(games.par_chunks(share));
        let replies = shares.map(|(slot, games)| games.iter().map(|it| ask(slot, it)).collect());
        Ok(replies.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }
}
