//! How hard a puzzle is, from how often the levels find its solution.

use plylab_engine::levels::{Levels, Sight, softmax};
pub use plylab_formats::puzzles::Agreement;
use plylab_rules::{Game, Variant};
use plylab_stats::{Estimate, Z95};
use rayon::prelude::*;

use crate::Puzzle;

const LEVELS: [f64; 5] = [300.0, 500.0, 700.0, 900.0, 1100.0];
/// The model's chances are not trusted beyond these.
const CHANCES: (f64, f64) = (1e-6, 0.99);
const LOWEST_RATING: f64 = 100.0;
/// What stands in the column for the deviation: the rating is an estimate, but no placeholder.
const DEVIATION: u32 = 300;
/// The most puzzles of a reference that are rated. They are spread evenly over the file.
const MOST_COMPARED: usize = 4000;

/// Gives `puzzle` its estimated rating.
pub fn rate(puzzle: &mut Puzzle) {
    (puzzle.rating, puzzle.deviation) =
        (estimate(puzzle).max(LOWEST_RATING).round() as u32, DEVIATION);
}

/// The rating of the opponent against whom each level would score its chance of solving the
/// puzzle, by Elo's formula, averaged over the levels.
fn estimate(puzzle: &Puzzle) -> f64 {
    let mut game = Game::new(puzzle.position, Variant::Standard);
    let mut chances = [1.0; LEVELS.len()];
    for (ply, &mv) in puzzle.moves.iter().enumerate() {
        if ply % 2 == 1 {
            let (sight, position) = (Sight::of(&game), game.position());
            let solves =
                sight.moves().iter().map(|&it| it == mv || position.after(it).is_checkmate());
            let solves: Vec<bool> = solves.collect();
            for (chance, level) in chances.iter_mut().zip(LEVELS) {
                let probabilities = softmax(&Levels::shipped().logits(&sight, level));
                *chance *= probabilities
                    .iter()
                    .zip(&solves)
                    .filter(|it| *it.1)
                    .map(|it| it.0)
                    .sum::<f64>();
            }
        }
        game.play(mv);
    }
    let implied = |(level, chance): (f64, f64)| {
        let chance = chance.clamp(CHANCES.0, CHANCES.1);
        level - 400.0 * (chance / (1.0 - chance)).log10()
    };
    LEVELS.into_iter().zip(chances).map(implied).sum::<f64>() / LEVELS.len() as f64
}

/// `None` if there are too few puzzles, or their ratings are all alike.
pub(crate) fn agreement(reference: &[&Puzzle]) -> Option<Agreement> {
    let sample: Vec<_> =
        reference.iter().step_by(reference.len().div_ceil(MOST_COMPARED).max(1)).collect();
    let (ours, theirs): (Vec<f64>, Vec<f64>) =
        sample.par_iter().map(|puzzle| (estimate(puzzle), f64::from(puzzle.rating))).unzip();
    spearman(&ours, &theirs).map(|correlation| Agreement {
        puzzles: ours.len(),
        correlation,
        _non_exhaustive: (),
    })
}

/// The interval is that of Bonett and Wright (2000), on Fisher's z.
fn spearman(a: &[f64], b: &[f64]) -> Option<Estimate> {
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let value = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
    let margin = Z95 * ((1.0 + value * value / 2.0) / (a.len() as f64 - 3.0)).sqrt();
    let ci95 = [-margin, margin].map(|side| (value.atanh() + side).tanh());
    margin.is_finite().then_some(Estimate { value, ci95 })
}

/// Ranks with a mean of 0. Ties share theirs.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        let (below, up_to) =
            (sorted.partition_point(|it| it < value), sorted.partition_point(|it| it <= value));
        ((below + up_to) as f64 - values.len() as f64) / 2.0
    };
    values.iter().map(rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rank_correlation_is_the_one_worked_out_on_paper() {
        // The ranks differ by 1, 1, 1, 1 and 0: 1 − 6·4 / (5·24).
        let found = spearman(&[1.0, 2.0, 3.0, 4.0, 50.0], &[20.0, 10.0, 40.0, 30.0, 41.0]).unwrap();
        assert!((found.value - 0.8).abs() < 1e-12);
        assert_eq!(centred_ranks(&[7.0, 1.0, 7.0]), [0.5, -1.0, 0.5]);
        assert!(spearman(&[1.0; 5], &[1.0, 2.0, 3.0, 4.0, 5.0]).is_none());
    }
}
