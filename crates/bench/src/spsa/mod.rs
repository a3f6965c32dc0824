//! The Elo that tuning leaves on the table, on simulated engines whose optimum is known.

mod engine;
mod openbench;
mod trial;

use plylab_stats::{Estimate, Rng};
use rayon::prelude::*;

use self::{
    engine::{Engine, FAMILIES},
    trial::{BOOST, Trial, ratio},
};
use crate::Result;

/// `plylab spsa` beside OpenBench's schedule, on simulated engines of 10 to 30 parameters
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The games of each run
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(16..))]
    games: u64,

    /// The engines of each family
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u64).range(2..))]
    engines: u64,

    /// The seed of the engines and of their games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        println!("Mean Elo below the optimum after {} games, with 95% intervals", self.games);
        let means = format!("start\tOpenBench\t{BOOST} times its rate\tplylab");
        println!("engines\t{means}\tplylab / OpenBench\tintervals that cover");
        let mut all = Vec::new();
        for (place, family) in (0..).zip(&FAMILIES) {
            let trial = |number| {
                let mut rng = Rng::stream(self.seed, place * self.engines + number);
                let engine = Engine::draw(family, 10 + rng.index(21), &mut rng);
                Trial::run(&engine, self.games / 2, &mut rng)
            };
            let trials: Vec<Trial> = (0..self.engines).into_par_iter().map(trial).collect();
            print_row(family.name, &trials);
            all.extend(trials);
        }
        print_row("all", &all);
        println!("effects that are seen: {}", percent(ratio(&all, |it| it.seen)));
        println!(
            "idle parameters said to have one: {}",
            percent(ratio(&all, |it| it.false_effects))
        );
        Ok(())
    }
}

fn print_row(name: &str, trials: &[Trial]) {
    let shown = |it: Estimate, digits| format!("{:.digits$} ± {:.digits$}", it.value, it.margin());
    let means = [0, 1, 2, 3].map(|at| shown(ratio(trials, |it| [it.left[at], 1.0]), 1));
    let share = shown(ratio(trials, |it| [it.left[3], it.left[1]]), 2);
    let covered = percent(ratio(trials, |it| it.covered));
    println!("{name}\t{}\t{share}\t{covered}", means.join("\t"));
}

fn percent(share: Estimate) -> String {
    format!("{:.1}% ± {:.1}", 100.0 * share.value, 100.0 * share.margin())
}
