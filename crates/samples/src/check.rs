//! What some files of samples hold.

use plylab_formats::Watch;
use plylab_rules::Color;
use plylab_stats::Outcome;
use serde::Serialize;

use crate::{Dropped, Entry, Error, Inputs, Sample, Skipped};

/// Where the bands of White's score meet, in centipawns.
const SCORE_EDGES: [i16; 6] = [-1000, -300, -100, 100, 300, 1000];
/// Where the phases meet, in pieces on the board with kings and pawns.
const PHASE_EDGES: [u32; 3] = [9, 17, 25];
/// A side that is this many centipawns ahead should score well over half.
const CLEAR_LEAD: i16 = 300;
/// With fewer such positions, a few lost games could make it seem otherwise.
const MIN_CLEAR_LEADS: u64 = 2_000;

/// What [`check`] counted. These are the files' own figures, and no estimates.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// The games, in the formats that have them.
    pub games: u64,
    /// All positions.
    pub positions: u64,
    /// Those with White to move, which in bulletformat is all.
    pub white_to_move: u64,
    /// The positions by White's result: lost, drawn and won.
    pub results: [u64; 3],
    /// The games by the same.
    pub game_results: [u64; 3],
    /// The positions with a score in centipawns, by White's score.
    pub scores: Vec<Band>,
    /// The positions by the number of their pieces.
    pub phases: Vec<Band>,
    /// The positions that are unfit to train on.
    pub dropped: Dropped,
    /// The input that gave no positions.
    pub skipped: Skipped,
    /// What looks wrong.
    pub warnings: Vec<String>,
}

/// The positions for which some number lies in a range.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// The least number, unless there is no limit.
    pub from: Option<i32>,
    /// The greatest.
    pub to: Option<i32>,
    /// Its positions by White's result: lost, drawn and won.
    pub results: [u64; 3],
}

impl Band {
    fn between(edges: &[i32]) -> Vec<Self> {
        let band = |index: usize| Self {
            from: index.checked_sub(1).map(|below| edges[below]),
            to: edges.get(index).map(|edge| edge - 1),
            results: [0; 3],
        };
        (0..=edges.len()).map(band).collect()
    }

    /// How many it has.
    pub fn positions(&self) -> u64 {
        self.results.iter().sum()
    }

    /// White's mean points in them, if it has any.
    pub fn white_points(&self) -> Option<f64> {
        mean_points(self.results)
    }
}

fn mean_points(results: [u64; 3]) -> Option<f64> {
    let (all, [_, draws, wins]) = (results.iter().sum::<u64>(), results);
    (all > 0).then(|| (wins as f64 + draws as f64 / 2.0) / all as f64)
}

/// Reads every record, and counts what the files hold. It fails at the first that is not valid.
pub fn check(inputs: &Inputs, watch: &Watch) -> Result<Census, Error> {
    let mut census = Census {
        scores: Band::between(&SCORE_EDGES.map(i32::from)),
        phases: Band::between(&PHASE_EDGES.map(u32::cast_signed)),
        ..Census::default()
    };
    // By the side to move: the results of the side that the score puts clearly ahead.
    let mut leaders = [[0; 3]; 2];
    let inputs = Inputs { takes_any_side: true, ..inputs.clone() };
    census.skipped = inputs.read(watch, |entry| {
        if let Entry::Game(game) = &entry {
            census.games += 1;
            census.game_results[game.result.half_points()] += 1;
        }
        entry.each(|sample| {
            census.add(sample);
            if let Some(result) = leaders_result(sample) {
                leaders[sample.position.turn().index()][result.half_points()] += 1;
            }
            Ok::<_, Error>(())
        })
    })?;
    if census.positions == 0 {
        return Err(Error::nothing_left(0, &census.dropped, &census.skipped));
    }
    for (mover, results) in Color::ALL.into_iter().zip(leaders) {
        let is_enough = results.iter().sum::<u64>() >= MIN_CLEAR_LEADS;
        if let Some(points) = mean_points(results).filter(|&points| is_enough && points < 0.5) {
            census.warnings.push(format!(
                "with {mover} to move, the side that the score puts {CLEAR_LEAD} centipawns ahead gets \
                 only {:.0}% of the points; the scores or the results may be from the wrong side",
                100.0 * points
            ));
        }
    }
    Ok(census)
}

fn leaders_result(sample: &Sample) -> Option<Outcome> {
    let score = sample.score.centipawns().filter(|score| score.abs() >= CLEAR_LEAD)?;
    Some(if score > 0 { sample.result } else { sample.result.reversed() })
}

impl Census {
    fn add(&mut self, sample: &Sample) {
        let result = sample.result.half_points();
        self.positions += 1;
        self.white_to_move += u64::from(sample.position.turn() == Color::White);
        self.results[result] += 1;
        if let Some(score) = sample.score.centipawns() {
            self.scores[SCORE_EDGES.partition_point(|&edge| edge <= score)].results[result] += 1;
        }
        let pieces = sample.position.occupied().count();
        self.phases[PHASE_EDGES.partition_point(|&edge| edge <= pieces)].results[result] += 1;
        crate::drops(sample, &[], &mut self.dropped);
    }
}
