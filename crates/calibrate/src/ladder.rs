//! Games between levels: they place the rungs above the measured range, and test every step.

use std::sync::Arc;

use plylab_engine::{
    Engine,
    levels::{FULL_STRENGTH_NODES, Levels, RATINGS, Rung},
};
use plylab_players::{Limit, Player};
use plylab_rules::{Color, Game};
use plylab_stats::{Estimate, Model, Outcome, Pentanomial, Rng, SequentialTest, Sprt, Verdict};
use rayon::prelude::*;

use crate::{
    Check, Error, Placing, Settings, Status, Step, Test, Unit, error::Result, settings::STEP,
    verdict::Topic, work::Work,
};

/// Each rung's share of searched moves, and its nodes.
const RUNGS: [(f64, u64); 7] =
    [(0.25, 300), (0.5, 300), (0.75, 300), (1.0, 300), (1.0, 800), (1.0, 2_000), (1.0, 5_000)];
/// Games with a search are slow, so they get only this fraction of `--games`.
const RUNG_EFFORT: u64 = 8;
const STEP_EFFORT: u64 = 20;
const PAIRS_A_ROUND: u64 = 4;
/// A search always plays the same moves, so the top measured level plays the openings, to vary them.
const OPENING_PLIES: usize = 6;
/// The test asks only whether a level is the stronger. It may go either way for a gap between its
/// bounds, so the upper one lies far below any step.
const SPRT_ELO: [f64; 2] = [0.0, 30.0];
const SPRT_ERROR: f64 = 0.05;
/// The lead that a measured level should have over the one below.
const GAP: [f64; 2] = [140.0, 260.0];

pub(crate) struct Ladder<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) work: &'a Work<'a>,
}

impl Ladder<'_> {
    /// Gives `levels` its rungs, each rated by a match against the one below.
    pub(crate) fn place_rungs(&self, levels: &mut Levels) -> Result<Vec<Placing>> {
        let top = levels.measured[1];
        levels.rungs =
            (1..).zip(RUNGS).map(|(n, (share, nodes))| Rung::new(top + n, share, nodes)).collect();
        let numbered = Arc::new(levels.clone());
        let (mut placings, mut last) = (Vec::new(), top);
        levels.rungs.clear();
        let games = self.settings.games.div_ceil(RUNG_EFFORT);
        for &Rung { rating: number, share, nodes, .. } in &numbered.rungs {
            let Step { games, gap, .. } = self.play(&numbered, [last, number], [games; 2])?;
            let below = levels.rungs.last().map_or(top, |rung| rung.rating);
            let placed = ((f64::from(below) + gap.value) / 10.0).round() as u32 * 10;
            // A rung that came out no higher than the last is left out.
            if (below + 1..*RATINGS.end()).contains(&placed) {
                last = number;
                levels.rungs.push(Rung::new(placed, share, nodes));
                placings.push(Placing {
                    rating: placed,
                    share,
                    nodes,
                    games,
                    gap,
                    _non_exhaustive: (),
                });
            }
        }
        Ok(placings)
    }

    /// Plays each level up to the last rung against the one below it.
    pub(crate) fn climb(&self, levels: &Arc<Levels>) -> Result<Vec<Step>> {
        let top = levels.rungs.last().map_or(levels.measured[1], |rung| rung.rating);
        let lowest = levels.measured[0].max(*RATINGS.start());
        let higher = (lowest + STEP..=top.min(RATINGS.end() - 1)).step_by(STEP as usize);
        let games = self.settings.games;
        let least =
            |level| if levels.is_measured(level) { games } else { games.div_ceil(STEP_EFFORT) };
        higher
            .map(|level| self.play(levels, [level - STEP, level], [least(level), games]))
            .collect()
    }

    /// Plays `games`, and then up to `most` while the SPRT is undecided.
    fn play(
        &self,
        levels: &Arc<Levels>,
        ratings: [u32; 2],
        [games, most]: [u64; 2],
    ) -> Result<Step> {
        let seed = self.settings.seed;
        let is_searched = ratings[1] > levels.measured[1];
        let engine = is_searched.then(plylab_engine::fingerprint);
        self.work.remember("match", (levels.to_toml(), engine, ratings, games, most, seed), || {
            let sprt = Sprt::new(Model::Logistic, SPRT_ELO[0], SPRT_ELO[1], SPRT_ERROR, SPRT_ERROR);
            let mut test =
                SequentialTest::<5>::new(sprt.map_err(|it| Error::Input(it.to_string()))?);
            let mut pairs = Pentanomial::default();
            let step = format!("playing level {} against {}", ratings[1], ratings[0]);
            while pairs.games() < games
                || (test.verdict() == Verdict::Undecided && pairs.games() < most)
            {
                self.work.progress(&step, pairs.games().min(games) as usize, games as usize)?;
                let left = games.saturating_sub(pairs.games()).div_ceil(2);
                let round = if left == 0 { PAIRS_A_ROUND } else { left.min(16 * PAIRS_A_ROUND) };
                let pair = |number| {
                    self.work.go_on()?;
                    play_pair(
                        levels,
                        ratings,
                        Rng::stream(seed ^ Rng::mix(ratings[1].into()), number),
                    )
                };
                let numbers = (pairs.total()..pairs.total() + round).into_par_iter();
                for pair in numbers.map(pair).collect::<Result<Vec<_>>>()? {
                    pairs.add(pair);
                    test.push(pair);
                }
            }
            let estimate = pairs.estimate();
            Ok(Step {
                levels: ratings,
                games: pairs.games(),
                gap: Estimate { value: estimate.elo, ci95: estimate.elo_ci95 },
                verdict: test.verdict(),
                sprt_games: test.counts().games(),
                _non_exhaustive: (),
            })
        })
    }
}

/// The higher level's results with White and with Black.
fn play_pair(levels: &Arc<Levels>, ratings: [u32; 2], mut rng: Rng) -> Result<[Outcome; 2]> {
    let (mut opening, top, seed) = (Game::default(), levels.measured[1], rng.next_u64());
    while ratings[1] > top
        && opening.moves().len() < OPENING_PLIES
        && let Some(mv) = levels.pick(&opening, top, seed)
    {
        opening.play(mv);
    }
    let mut outcomes = [Outcome::Draw; 2];
    for (outcome, higher) in outcomes.iter_mut().zip(Color::ALL) {
        let seat = |rating, seed| {
            Ok::<_, Error>((Box::new(engine(levels, rating)?) as Box<dyn Player>, seed))
        };
        let (weak, strong) = (seat(ratings[0], rng.next_u64())?, seat(ratings[1], rng.next_u64())?);
        let seats = if higher == Color::White { [strong, weak] } else { [weak, strong] };
        let white = plylab_arena::play_one(&opening, seats, Limit::Nodes(FULL_STRENGTH_NODES))
            .map_err(|cause| Error::Fault {
                player: "a level".into(),
                cause: format!("failed: {cause}"),
            })?;
        *outcome = higher.pick(white, white.reversed());
    }
    Ok(outcomes)
}

/// The level as a user gets it.
fn engine(levels: &Arc<Levels>, rating: u32) -> Result<Engine> {
    let mut engine = Engine::default();
    engine.set_levels(levels.clone());
    for (name, value) in [("UCI_LimitStrength", "true"), ("UCI_Elo", &rating.to_string())] {
        engine.set_option(name, value).map_err(|cause| Error::Input(cause.to_string()))?;
    }
    Ok(engine)
}

/// Every step has to pass its SPRT, and those within the measured range have bounds too.
pub(crate) fn test(steps: &[Step], levels: &Levels) -> Test {
    let check = |step: &Step| {
        let [lower, higher] = step.levels;
        let bounds = if levels.is_measured(higher) { GAP } else { [0.0, f64::MAX] };
        let check = Check::new(format!("{higher} over {lower}"), Unit::Elo, Some(step.gap), bounds);
        let by_sprt = match step.verdict {
            Verdict::Passed => Status::Passed,
            Verdict::Undecided => Status::Undecided,
            Verdict::Failed => Status::Failed,
        };
        Check { status: check.status.max(by_sprt), ..check }
    };
    Topic::Ladder.test(steps.iter().map(check).collect())
}
