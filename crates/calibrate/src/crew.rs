//! A judge or an engine that is asked about many positions at once.

use std::time::Duration;

use plylab_judge::Pool;
use plylab_players::{Context, Limit, Reply, Request, Spec};
use plylab_rules::Game;
use rayon::prelude::*;

use crate::{error::Result, work::Work};

const PATIENCE: Duration = Duration::from_secs(600);

pub(crate) struct Crew<'a> {
    pub(crate) pool: Pool<'a>,
}

impl<'a> Crew<'a> {
    /// `limit` applies if the spec has none.
    pub(crate) fn new(
        spec: &Spec,
        limit: Limit,
        context: &Context,
        work: &Work<'a>,
    ) -> Result<Self> {
        let limit = spec.limit().or(spec.default_limit()).unwrap_or(limit);
        Ok(Self { pool: Pool::new(spec.prepare(context)?, limit, &work.watch) })
    }

    pub(crate) fn name(&self) -> &str {
        self.pool.engine().spec().name()
    }

    /// As in `stockfish, depth=7`.
    pub(crate) fn label(&self) -> String {
        let limit = self.pool.limit();
        let search = self.pool.engine().spec().effort(limit).unwrap_or_else(|| limit.to_string());
        format!("{}, {search}", self.name())
    }

    /// A hash of all that decides its answers.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{} {}", self.pool.engine().fingerprint(), self.pool.limit())
    }

    /// The reply in each game, which comes with its seed.
    pub(crate) fn ask(&self, games: &[(Game, u64)]) -> Result<Vec<Reply>> {
        let ask = |(game, seed): &(Game, u64)| {
            let mut request = Request::new(game, self.pool.limit());
            (request.patience, request.seed) = (Some(PATIENCE), Some(*seed));
            Ok(self.pool.think(&request)?)
        };
        games.par_iter().map(ask).collect()
    }
}
