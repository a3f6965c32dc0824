//! Makes `data/judge.toml`.

use std::{ops::ControlFlow::Continue, path::PathBuf};

use plylab_analysis::{DEFAULT_LIMIT, ScoreMap};
use plylab_engine::nnue::Network;
use plylab_pgn::{Date, Filter, Game, Reader, ScoreRules};
use plylab_players::{Context, Entrant, Fault, Request, Spec};
use plylab_rules::{Eval, Position, Variant};
use rayon::prelude::*;

use crate::Result;

/// Print the map from the built-in network's scores to Lichess's
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games with Lichess's [%eval] comments
    file: PathBuf,

    /// The year to take games from. `marks` has to be run on another
    #[arg(long, default_value = "2021")]
    year: Date,

    /// How many games to take, in the order of their ids
    #[arg(long, default_value_t = 250)]
    games: usize,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let (mut filter, mut games) = (Filter::default(), Vec::new());
        (filter.since, filter.until) = (Some(self.year), Some(self.year));
        let keep = |game| {
            games.push(game);
            Continue(())
        };
        Reader::new([&self.file]).filter(filter).read(Game::clone, keep, drop)?;
        games.sort_by_cached_key(Game::id);
        games.truncate(self.games);

        let engine = "builtin".parse::<Spec>()?.prepare(&Context::default())?;
        let samples: std::result::Result<Vec<_>, Fault> =
            games.par_iter().map(|game| samples(game, &engine)).collect();
        let samples = samples?.concat();
        let network = plylab_store::hash_bytes(&Network::load("default")?.to_bytes());
        let map = ScoreMap::fit(network, &samples).ok_or("no game of that year has scores")?;
        eprintln!(
            "{} positions, with an error of {:.1} points of Win%",
            samples.len(),
            map.error(&samples)
        );
        print!("{map}");
        Ok(())
    }
}

/// The positions that both judges score, with our centipawns and Lichess's score for the side to move.
fn samples(
    game: &Game,
    engine: &Entrant,
) -> std::result::Result<Vec<(Position, i32, Eval)>, Fault> {
    let (mut player, mut samples) = (engine.start(DEFAULT_LIMIT)?, Vec::new());
    for ((position, _), theirs) in game.plies().zip(game.scores(ScoreRules::default()).evals) {
        let Some(theirs) = theirs else { continue };
        player.new_game(Variant::Standard)?;
        let alone = plylab_rules::Game::new(position, Variant::Standard);
        if let Some(Eval::Centipawns(ours)) =
            player.think(&Request::new(&alone, DEFAULT_LIMIT))?.score.map(Eval::from)
        {
            samples.push((position, ours, theirs.relative(position.turn())));
        }
    }
    Ok(samples)
}
