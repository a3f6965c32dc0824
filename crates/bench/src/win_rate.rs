//! Makes `data/wdl.toml`.

use std::{array::from_fn, path::PathBuf};

use plylab_engine::wdl::{WinRate, material};
use plylab_pgn::{Game, Reader, ScoreRules};
use plylab_rules::Eval;
use plylab_stats::{
    Z95,
    optimise::{Minimiser, Objective},
};

use crate::Result;

/// Where the fit starts: a lead of 150 wins half of its games, and the spread is 55.
const START: [f64; 6] = [5.0, 0.0, 0.0, 4.0, 0.0, 0.0];
const TOLERANCE: f64 = 1e-9;
/// The step of the gradient's central differences.
const STEP: f64 = 1e-5;
/// The check groups positions by their forecast, into this many bands.
const BANDS: usize = 5;

/// Print the model behind UCI_ShowWDL, and check it on games that it has not seen
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The engine's games against itself, with its scores
    fit: PathBuf,

    /// Other such games, to check the model on
    check: PathBuf,
}

/// A position from the mover's side.
struct Sample {
    centipawns: f64,
    material: f64,
    /// 0 for a win, 1 for a draw and 2 for a loss.
    outcome: usize,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let likelihood = Likelihood(read(self.fit)?.into_iter().flatten().collect());
        let mut fit = Minimiser::new(&likelihood, START.into());
        while fit.step(TOLERANCE) {}
        let model = model(fit.point());
        check(&model, &read(self.check)?);
        println!("# The model of UCI_ShowWDL, written by `plylab-bench win-rate`.\nversion = 1");
        println!("lead = {:.3?}\nspread = {:.3?}", model.lead, model.spread);
        Ok(())
    }
}

/// The samples of each game.
fn read(file: PathBuf) -> Result<Vec<Vec<Sample>>> {
    let (games, _) = Reader::new([&file]).strict(true).collect()?;
    let games: Vec<_> = games.iter().map(samples).filter(|it| !it.is_empty()).collect();
    if games.is_empty() {
        return Err(format!("{}: no finished game has scores", file.display()).into());
    }
    Ok(games)
}

/// A player's score stands after its move, and is of the position before it.
fn samples(game: &Game) -> Vec<Sample> {
    let scores = game.scores(ScoreRules::default()).evals.into_iter().skip(1);
    let samples = game.plies().zip(scores).filter_map(|((position, _), score)| {
        let Eval::Centipawns(centipawns) = score?.relative(position.turn()) else { return None };
        let outcome = (2.0 - 2.0 * game.result.points(position.turn())?) as usize;
        Some(Sample { centipawns: centipawns.into(), material: material(&position), outcome })
    });
    samples.collect()
}

fn model(point: &[f64]) -> WinRate {
    WinRate { lead: from_fn(|index| point[index]), spread: from_fn(|index| point[3 + index]) }
}

/// The mean of −ln(the chance that the model gave to what happened).
struct Likelihood(Vec<Sample>);

impl Likelihood {
    fn loss(&self, point: &[f64]) -> f64 {
        let model = model(point);
        let chance = |it: &Sample| model.chances(it.centipawns, it.material)[it.outcome];
        -self.0.iter().map(|it| chance(it).max(f64::EPSILON).ln()).sum::<f64>()
            / self.0.len() as f64
    }
}

impl Objective for Likelihood {
    fn evaluate(&self, point: &[f64]) -> (f64, Vec<f64>) {
        let moved = |index: usize, step: f64| {
            let mut point = point.to_vec();
            point[index] += step;
            self.loss(&point)
        };
        let slope = |index| (moved(index, STEP) - moved(index, -STEP)) / (2.0 * STEP);
        (self.loss(point), (0..point.len()).map(slope).collect())
    }
}

/// Prints how often the mover won, by the forecast. The interval takes a game as one observation.
fn check(model: &WinRate, games: &[Vec<Sample>]) {
    for band in 0..BANDS {
        // Each game's positions in the band, their forecasts and their wins.
        let totals = games.iter().map(|game| {
            let forecasts =
                game.iter().map(|it| (model.chances(it.centipawns, it.material)[0], it));
            let within =
                forecasts.filter(|(win, _)| ((win * BANDS as f64) as usize).min(BANDS - 1) == band);
            within.fold([0.0; 3], |[count, forecast, won], (win, it)| {
                [count + 1.0, forecast + win, won + f64::from(it.outcome == 0)]
            })
        });
        let totals: Vec<_> = totals.collect();
        let [count, forecast, won] = from_fn(|part| totals.iter().map(|it| it[part]).sum::<f64>());
        let squares: f64 = totals.iter().map(|it| (it[2] - it[0] * won / count).powi(2)).sum();
        let [forecast, won, margin] =
            [forecast, won, Z95 * squares.sqrt()].map(|it| 100.0 * it / count);
        eprintln!("{count} positions: {forecast:.1}% forecast, {won:.1}% ± {margin:.1} won");
    }
}
