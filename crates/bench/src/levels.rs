//! How long a level takes over a move.

use std::time::{Duration, Instant};

use plylab_engine::levels::Levels;
use plylab_rules::Game;

use crate::Result;

/// The time of a level's moves, in games against itself
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The level
    #[arg(long, default_value_t = 500)]
    level: u32,

    /// The games to play
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let started = Instant::now();
        let levels = Levels::shipped();
        println!("reading the shipped levels, once: {:.1?}", started.elapsed());

        let mut times = Vec::new();
        for seed in 0..self.games {
            let mut game = Game::default();
            while game.outcome().is_none() {
                let started = Instant::now();
                let mv = levels.pick(&game, self.level, seed).ok_or("the level gave no move")?;
                times.push(started.elapsed());
                game.play(mv);
            }
        }
        times.sort();
        let mean = times.iter().sum::<Duration>().div_f64(times.len() as f64);
        let [most, slowest] = [times.len() * 99 / 100, times.len() - 1].map(|place| times[place]);
        println!(
            "level {}, {} moves: mean {mean:.0?}, 99% within {most:.0?}, slowest {slowest:.1?}",
            self.level,
            times.len()
        );
        Ok(())
    }
}
