//! Fits the move model by maximum likelihood: first its shape, and then once for each fold of
//! held-out players and once for all.
//!
//! The optimiser is Adam (Kingma and Ba, 2015) on small batches, which needs one or two passes
//! over the moves where a full-batch method would need hundreds.

use std::{collections::HashMap, mem};

use plylab_engine::levels::{Levels, Network, Sight};
use plylab_stats::Rng;
use rayon::prelude::*;

use crate::{
    Settings,
    error::Result,
    people::{Moment, People, Scale, fingerprint},
    work::Work,
};

/// The moves in a block. Their features are computed once, for the models of all folds.
const BLOCK: usize = 8_192;
const BATCH: usize = 512;
/// A batch is cut into this many parts whatever the threads, so that sums keep their order.
const PARTS: usize = 4;

/// The weights that one thread updates at a time.
const STRETCH: usize = 1 << 14;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.995;
/// Also damps the steps of weights that are seldom seen.
const EPSILON: f32 = 1e-5;
const WEIGHT_DECAY: f32 = 0.05;
/// The warm-up, as a share of all steps. After it, the learning rate falls linearly to zero.
const WARM_UP: f32 = 0.03;

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Schedule {
    passes: usize,
    rate: f32,
    /// How much faster the rating's weights learn. Its effect on any one move is so faint that at
    /// the common rate they stop well short, and the levels come out too much alike.
    rating_haste: f32,
}

const SHAPE: Schedule = Schedule { passes: 1, rate: 0.003, rating_haste: 4.0 };
/// The shape, from levels that have learnt one already.
const RESHAPE: Schedule = Schedule { passes: 1, rate: 0.001, rating_haste: 8.0 };
const SCALE: Schedule = Schedule { passes: 1, rate: 0.0006, rating_haste: 8.0 };

/// The fitted levels, with their sharpness still to be tuned.
pub(crate) struct Models {
    /// For each fold, the levels that never saw its players.
    pub(crate) held_out: Vec<Levels>,
    /// The levels fitted to all players.
    pub(crate) whole: Levels,
    pub(crate) shape_moves: usize,
}

pub(crate) fn fit(people: &People, settings: &Settings, work: &Work) -> Result<Models> {
    let levels =
        |network| Levels::new(&people.pool_name, [settings.lowest, settings.highest], network);
    let store = |learner: Learner| levels(learner.network).to_toml();
    let load = |text: &String| Levels::from_toml(text, "a fit in the cache");

    let (shape, pool) = (people.shape(settings.shape_moves), people.moments());
    let shape_moves = shape.len();
    let scale = levels(Network::zero());
    let given = settings.start.as_ref().map(Levels::load).transpose()?;
    let schedule = if given.is_some() { RESHAPE } else { SHAPE };
    let origin = (
        given.as_ref().map(|it| levels(it.network.clone()).to_toml()),
        Network::zero().weights().len(),
        people.site(),
    );
    let shape_key = (fingerprint(&shape), scale.measured, settings.seed, schedule, origin);
    let start = load(&work.remember("shape", &shape_key, || {
        let random = || Network::random(&mut Rng::new(settings.seed));
        let mut learners = [Learner::new(given.map_or_else(random, |it| it.network), None)];
        // Another site's ratings are on another scale, so the network is told only how far each of
        // its people stands above the others of the same scale.
        let means = mean_ratings(&shape);
        let site = people.site();
        let place = |it: &Moment| match it.scale() {
            (own, _) if own == site => scale.place(it.rating()),
            other => scale.place(it.rating()) - scale.place(means[&other]),
        };
        let course = Course { step: "learning the shape", schedule, seed: settings.seed };
        course.teach(&mut learners, shape, |it| (place(it), 0), work)?;
        let [learner] = learners;
        Ok(store(learner))
    })?)?;

    let key = (shape_key, fingerprint(&pool), &scale.pool, settings.folds, SCALE);
    let fits: Vec<String> = work.remember("fits", key, || {
        let folds = (0..settings.folds).map(Some).chain([None]);
        let mut learners: Vec<_> =
            folds.map(|it| Learner::new(start.network.clone(), it)).collect();
        let course = Course { step: "fitting the pool", schedule: SCALE, seed: settings.seed };
        course.teach(
            &mut learners,
            pool,
            |it| (scale.place(it.rating()), people.fold(it)),
            work,
        )?;
        Ok(learners.into_iter().map(store).collect())
    })?;
    let mut held_out = fits.iter().map(load).collect::<std::result::Result<Vec<_>, _>>()?;
    let whole = held_out.pop().unwrap_or(start);
    Ok(Models { held_out, whole, shape_moves })
}

fn mean_ratings(moments: &[Moment]) -> HashMap<Scale, f64> {
    let mut sums = HashMap::<Scale, (f64, f64)>::new();
    for moment in moments {
        let (sum, count) = sums.entry(moment.scale()).or_default();
        (*sum, *count) = (*sum + moment.rating(), *count + 1.0);
    }
    sums.into_iter().map(|(scale, (sum, count))| (scale, sum / count)).collect()
}

struct Example {
    sight: Sight,
    played: usize,
    place: f32,
    fold: usize,
}

struct Course<'a> {
    step: &'a str,
    schedule: Schedule,
    seed: u64,
}

impl Course<'_> {
    /// `describe` gives a moment's place on the rating scale, and its fold.
    fn teach(
        &self,
        learners: &mut [Learner],
        mut moments: Vec<Moment>,
        describe: impl Fn(&Moment) -> (f32, usize) + Sync,
        work: &Work,
    ) -> Result<()> {
        let mut rates = vec![self.schedule.rate; Network::zero().weights().len()];
        for weights in Network::RATING_WEIGHTS {
            rates[weights].fill(self.schedule.rate * self.schedule.rating_haste);
        }
        let (mut done, total) = (0, moments.len() * self.schedule.passes);
        let example = |moment: &Moment| {
            let (sight, (place, fold)) = (Sight::of(&moment.game()), describe(moment));
            let played = sight.moves().iter().position(|&mv| mv == moment.played())?;
            Some(Example { sight, played, place, fold })
        };
        for pass in 0..self.schedule.passes {
            Rng::stream(self.seed, pass as u64).shuffle(&mut moments);
            for block in moments.chunks(BLOCK) {
                work.progress(self.step, done, total)?;
                let examples: Vec<_> = block.par_iter().filter_map(example).collect();
                learners.par_iter_mut().for_each(|learner| {
                    let seen: Vec<_> =
                        examples.iter().filter(|it| Some(it.fold) != learner.held_out).collect();
                    let batches = seen.len().div_ceil(BATCH);
                    for (index, batch) in seen.chunks(BATCH).enumerate() {
                        let within = block.len() as f32 * (index as f32 + 0.5) / batches as f32;
                        let part = (done as f32 + within) / total as f32;
                        learner.learn(batch, &rates, (part / WARM_UP).min(1.0 - part));
                    }
                });
                done += block.len();
            }
        }
        Ok(())
    }
}

struct Learner {
    network: Network,
    held_out: Option<usize>,
    parts: [Network; PARTS],
    /// Running means of each weight's gradient, and of its square.
    means: Vec<f32>,
    squares: Vec<f32>,
    /// `beta1^t` and `beta2^t`, for Adam's bias correction.
    unfilled: [f32; 2],
}

impl Learner {
    fn new(network: Network, held_out: Option<usize>) -> Self {
        let zeros = vec![0.0; network.weights().len()];
        let parts = std::array::from_fn(|_| Network::zero());
        Self { network, held_out, parts, means: zeros.clone(), squares: zeros, unfilled: [1.0; 2] }
    }

    /// One step, in which each weight learns at `pace` times its own rate.
    fn learn(&mut self, batch: &[&Example], rates: &[f32], pace: f32) {
        let network = &self.network;
        self.parts.par_iter_mut().enumerate().for_each(|(part, gradient)| {
            for example in batch.iter().skip(part).step_by(PARTS) {
                network.surprise(&example.sight, example.place, example.played, gradient);
            }
        });

        self.unfilled = [self.unfilled[0] * MEAN_DECAY, self.unfilled[1] * SQUARE_DECAY];
        let [mean_scale, square_scale] = self.unfilled.map(|left| 1.0 / (1.0 - left));
        let [a, b, c, d] = self.parts.each_mut().map(|it| it.weights_mut().par_chunks_mut(STRETCH));
        let weights = self.network.weights_mut().par_chunks_mut(STRETCH);
        let moments = (self.means.par_chunks_mut(STRETCH), self.squares.par_chunks_mut(STRETCH));
        let stretches = (weights, rates.par_chunks(STRETCH), moments, (a, b, c, d));
        stretches.into_par_iter().for_each(
            |(weights, rates, (means, squares), (sums, b, c, d))| {
                for part in [b, c, d] {
                    sums.iter_mut().zip(part).for_each(|(sum, it)| *sum += mem::take(it));
                }
                let (weights, moments) =
                    (weights.iter_mut().zip(sums), means.iter_mut().zip(squares));
                for (((weight, sum), (mean, square)), rate) in weights.zip(moments).zip(rates) {
                    // The tiny term keeps unseen weights' means from decaying into slow subnormal numbers.
                    let slope = mem::take(sum) / BATCH as f32 + 1e-15;
                    *mean += (1.0 - MEAN_DECAY) * (slope - *mean);
                    *square += (1.0 - SQUARE_DECAY) * (slope * slope - *square);
                    let step = *mean * mean_scale / ((*square * square_scale).sqrt() + EPSILON);
                    *weight -= pace * rate * (step + WEIGHT_DECAY * *weight);
                }
            },
        );
    }
}
