//! The likelihood, its maximum by Fisher scoring, and the uncertainty of that maximum.

use super::groups::Groups;
use super::results::{Pairing, Results};
use super::system::{Block, System};
use crate::optimise::dot;
use crate::{Z95, elo};

/// A wide prior on the advantage, which matters only when nobody has played both colours.
const ADVANTAGE_PRIOR_ELO: f64 = 250.0;
const ADVANTAGE_PRIOR: f64 =
    (elo::PER_LOGIT / ADVANTAGE_PRIOR_ELO) * (elo::PER_LOGIT / ADVANTAGE_PRIOR_ELO);

const MAX_ROUNDS: usize = 300;

/// The spread of a Swiss's ratings is fitted as if one more player stood this far from the mean,
/// in log-odds, which keeps it from 0.
const USUAL_SPREAD: f64 = 200.0 / elo::PER_LOGIT;
const MAX_PRIOR_ROUNDS: usize = 30;
const PRIOR_SETTLED: f64 = 0.01;

/// In log-odds: the longest step taken, and the step that ends the fit.
const MAX_STEP: f64 = 1.0;
const SETTLED: f64 = 1e-6;

/// The draw rate between equals stays below this, where the model still allows decisive games.
const MAX_DRAW_RATE: f64 = 0.99;

/// A pairing's own spread of results counts as much as the model's once it has this many more than one.
const TRUST_AFTER: f64 = 10.0;

/// In points squared: `z² / 4`, which makes the interval of `n` draws that of the score test.
const LEAST_VARIANCE: f64 = Z95 * Z95 / 4.0;

/// One game at given log-odds.
#[derive(Clone, Copy)]
struct Game {
    score: f64,
    draw: f64,
    variance: f64,
    /// The slope of the log-likelihood in the log-odds, per point above the expected score.
    gain: f64,
}

impl Game {
    /// Davidson's rule is that `draw² / (win * loss)` is the same at every gap. With the expected
    /// score given, that is a quadratic in the chance of a draw.
    fn new(log_odds: f64, level_draw_rate: f64) -> Self {
        let score = 1.0 / (1.0 + libm::exp(-log_odds.clamp(-30.0, 30.0)));
        let slope = score * (1.0 - score);
        let rate = level_draw_rate;
        let root = (rate * rate + 4.0 * slope * (1.0 - 2.0 * rate)).sqrt();
        let draw = 4.0 * slope * rate / (rate + root);
        let variance = slope - draw / 4.0;
        Self { score, draw, variance, gain: slope / variance }
    }

    fn information(&self) -> f64 {
        self.gain * self.gain * self.variance
    }

    fn slope_at(&self, half_points: usize) -> f64 {
        self.gain * (half_points as f64 / 2.0 - self.score)
    }

    /// The summed covariance of the slopes of two such games, from counts by their half points.
    fn covariance(&self, counts: &[[u64; 3]; 3]) -> f64 {
        let cells = (0..9).map(|cell| (cell / 3, cell % 3));
        cells.map(|(i, j)| counts[i][j] as f64 * self.slope_at(i) * self.slope_at(j)).sum()
    }
}

struct Edge<'a> {
    players: [usize; 2],
    pairing: &'a Pairing,
    played_twice: Option<&'a [[[u64; 3]; 3]; 2]>,
    /// By side and half points, with the imagined draws.
    games: [[f64; 3]; 2],
}

pub(super) struct Fit<'a> {
    edges: Vec<Edge<'a>>,
    /// In log-odds: each player's rating, then the advantage.
    pub(super) values: Vec<f64>,
    pub(super) draw_rate: f64,
    /// The precision of the prior on each rating, which is 0 but in a Swiss.
    rating_prior: f64,
}

impl<'a> Fit<'a> {
    pub(super) fn new(results: &'a Results, groups: &Groups) -> Self {
        let edges = results.pairings.iter().map(|(&players, pairing)| {
            // A prior keeps the ratings finite by itself.
            let imagined = if results.is_swiss { 0.0 } else { groups.imagined_draws(players) };
            let games = pairing.by_side().map(|side| {
                let [losses, draws, wins] = side.map(|count| count as f64);
                [losses, draws + imagined * (losses + wins), wins]
            });
            Edge { players, pairing, played_twice: results.played_twice.get(&players), games }
        });
        let values = vec![0.0; results.names.len() + 1];
        let rating_prior = if results.is_swiss { USUAL_SPREAD.powi(-2) } else { 0.0 };
        let mut fit = Self { edges: edges.collect(), values, draw_rate: 1.0 / 3.0, rating_prior };
        fit.settle();
        if results.is_swiss {
            fit.settle_prior();
        }
        fit
    }

    /// Finds the prior that makes the games likeliest, by MacKay's update (1992): its precision is
    /// the number of ratings that the games determine, over the sum of the ratings' squares.
    fn settle_prior(&mut self) {
        let players = self.values.len() - 1;
        for _ in 0..MAX_PRIOR_ROUNDS {
            let squares: f64 = self.values[..players].iter().map(|value| value * value).sum();
            let better = (self.determined_ratings() + 1.0) / (squares + USUAL_SPREAD.powi(2));
            if (better / self.rating_prior - 1.0).abs() < PRIOR_SETTLED {
                break;
            }
            self.rating_prior = better;
            self.settle();
        }
    }

    fn determined_ratings(&self) -> f64 {
        let trace = self.information().trace_of_inverse(self.values.len());
        ((self.values.len() - 1) as f64 - self.rating_prior * trace).max(0.0)
    }

    /// What one standard error in the logarithm of the prior's precision does to the gradient. With
    /// `γ` of `n` ratings determined, that logarithm has a variance of about `2 n / γ²`.
    fn doubt_of_prior(&self) -> Vec<f64> {
        let ratings = &self.values[..self.values.len() - 1];
        let error = (2.0 * ratings.len() as f64).sqrt() / (self.determined_ratings() + 1.0);
        ratings.iter().map(|rating| error * self.rating_prior * rating).collect()
    }

    fn settle(&mut self) {
        let (mut damping, mut last_step) = (1.0, Vec::new());
        for _ in 0..MAX_ROUNDS {
            let draw_change = self.step_draw_rate();
            let step = self.information().solve(self.gradient());
            let longest = step.iter().fold(0.0, |longest, [x]| x.abs().max(longest));
            // Scoring uses the expected curvature, which can be too flat: turning back shows it.
            let turned = dot(&step, &last_step)[0] < 0.0;
            damping = if turned { damping * 0.7 } else { f64::min(damping * 1.1, 1.0) };
            let scale = damping * (MAX_STEP / longest).min(1.0);
            self.values.iter_mut().zip(&step).for_each(|(value, [x])| *value += scale * x);
            if longest.max(draw_change) < SETTLED {
                break;
            }
            last_step = step;
        }
    }

    fn sides(&self, edge: &Edge) -> [Game; 2] {
        let gap = self.values[edge.players[0]] - self.values[edge.players[1]];
        let advantage = self.values[self.values.len() - 1];
        [gap + advantage, gap - advantage].map(|log_odds| Game::new(log_odds, self.draw_rate))
    }

    fn gradient(&self) -> Vec<[f64; 1]> {
        let last = self.values.len() - 1;
        let mut gradient: Vec<_> = self.values.iter().map(|it| [-self.rating_prior * it]).collect();
        gradient[last][0] = -ADVANTAGE_PRIOR * self.values[last];
        for edge in &self.edges {
            let sides = self.sides(edge);
            let [first, second]: [f64; 2] = [0, 1]
                .map(|side| (0..3).map(|i| edge.games[side][i] * sides[side].slope_at(i)).sum());
            gradient[edge.players[0]][0] += first + second;
            gradient[edge.players[1]][0] -= first + second;
            gradient[last][0] += first - second;
        }
        gradient
    }

    fn system(&self, blocks: Vec<Block>) -> System {
        System {
            blocks,
            advantage_prior: ADVANTAGE_PRIOR,
            rating_prior: self.rating_prior,
            outer: Vec::new(),
        }
    }

    pub(super) fn information(&self) -> System {
        let blocks = self.edges.iter().map(|edge| {
            let sides = self.sides(edge);
            let each = [0, 1].map(|i| edge.games[i].iter().sum::<f64>() * sides[i].information());
            Block::from_sides(edge.players, each, 0.0)
        });
        self.system(blocks.collect())
    }

    /// One scoring step in the log-odds of the draw rate, which is orthogonal to the ratings.
    /// Half a draw and half a decisive game between equals keep it from 0 and 1.
    fn step_draw_rate(&mut self) -> f64 {
        let rate = self.draw_rate;
        let (mut slope, mut information) = (0.5 - rate, rate * (1.0 - rate));
        for edge in &self.edges {
            // The imagined draws only keep ratings finite, and say nothing of the draw rate.
            for (game, real) in self.sides(edge).into_iter().zip(edge.pairing.by_side()) {
                let [losses, draws, wins] = real.map(|count| count as f64);
                let games = losses + draws + wins;
                let covariance = game.draw * (0.5 - game.score);
                let surplus = wins + draws / 2.0 - games * game.score;
                slope += draws - games * game.draw - covariance / game.variance * surplus;
                information +=
                    games * (game.draw * (1.0 - game.draw) - covariance.powi(2) / game.variance);
            }
        }
        let odds =
            rate / (1.0 - rate) * libm::exp((slope / information).clamp(-MAX_STEP, MAX_STEP));
        self.draw_rate = (odds / (1.0 + odds)).min(MAX_DRAW_RATE);
        (self.draw_rate - rate).abs()
    }

    /// The variance of the gradient, with each pair as one observation: the filling of the
    /// sandwich estimator (Liang and Zeger, 1986). That alone is too narrow for a pairing with few
    /// games, so it is blended with what the model and the pairs of the whole event predict.
    pub(super) fn gradient_variance(&self, fitted: usize) -> System {
        let pairs: u64 = self.edges.iter().map(|edge| edge.pairing.pentanomial().total()).sum();
        let games: u64 = self.edges.iter().map(|edge| edge.pairing.games().total()).sum();
        let observations = (games - pairs) as f64;
        let inflation = observations / (observations - fitted as f64).max(1.0);
        let correlation = self.pair_correlation() * trust(pairs as f64 - fitted as f64);
        let blocks = self.edges.iter().map(|edge| {
            let sides = self.sides(edge);
            let pairs = edge.pairing.pentanomial().total() as f64;
            let own = trust(edge.pairing.games().total() as f64 - pairs - 1.0);
            let blend =
                |seen: f64, predicted: f64| own * inflation * seen + (1.0 - own) * predicted;
            let each = [0, 1].map(|side| {
                let (game, games) = (sides[side], edge.games[side]);
                let seen = (0..3).map(|i| games[i] * game.slope_at(i).powi(2)).sum();
                let alike = edge.played_twice.map_or(0.0, |cells| game.covariance(&cells[side]));
                blend(seen, games.iter().sum::<f64>() * game.information()) + 2.0 * alike.max(0.0)
            });
            let cells = edge.pairing.pair_cells();
            let seen =
                cells.map(|(i, j, n)| n as f64 * sides[0].slope_at(i) * sides[1].slope_at(j));
            let predicted =
                pairs * correlation * (sides[0].information() * sides[1].information()).sqrt();
            Block::from_sides(edge.players, each, blend(seen.sum(), predicted))
        });
        let mut variance = self.system(blocks.collect());
        self.allow_for_the_unseen(&mut variance);
        if self.rating_prior > 0.0 {
            variance.outer = self.doubt_of_prior();
        }
        variance
    }

    /// Results that are nearly all alike show next to no spread, yet a few decisive games could have
    /// been among them. So the variance of each player's points is raised to [`LEAST_VARIANCE`], or to
    /// what it would be with no draws if that is less.
    fn allow_for_the_unseen(&self, variance: &mut System) {
        let weigh = |edge: &Edge| {
            let (sides, games) = (self.sides(edge), edge.pairing.games().total() as f64);
            let mean = |of: fn(&Game) -> f64| of(&sides[0]).midpoint(of(&sides[1]));
            (
                mean(|game| game.gain * game.gain),
                games * mean(|game| game.score * (1.0 - game.score)),
            )
        };
        let weights: Vec<_> = self.edges.iter().map(weigh).collect();
        let mut totals = vec![(0.0, 0.0); self.values.len()];
        for ((edge, block), &(per_point, most)) in
            self.edges.iter().zip(&variance.blocks).zip(&weights)
        {
            for player in edge.players {
                totals[player].0 += block.gap / per_point;
                totals[player].1 += most;
            }
        }
        for ((edge, block), &(per_point, most)) in
            self.edges.iter().zip(&mut variance.blocks).zip(&weights)
        {
            let [first, second] = edge.players.map(|player| {
                let (seen, all_most): (f64, f64) = totals[player];
                (LEAST_VARIANCE.min(all_most) - seen).max(0.0) * most / all_most
            });
            block.gap += per_point * first.max(second);
        }
    }

    /// Between the two games of a pair. It is negative when openings favour one colour.
    fn pair_correlation(&self) -> f64 {
        let (mut product, mut squares) = (0.0, f64::MIN_POSITIVE);
        for edge in &self.edges {
            let sides = self.sides(edge);
            for (i, j, count) in edge.pairing.pair_cells() {
                let (first, second) = (sides[0].slope_at(i), sides[1].slope_at(j));
                product += count as f64 * first * second;
                squares += count as f64 * (first * first + second * second) / 2.0;
            }
        }
        product / squares
    }
}

/// The weight, from 0 to 1, of a spread measured with this many degrees of freedom.
fn trust(freedom: f64) -> f64 {
    freedom.max(0.0) / (freedom.max(0.0) + TRUST_AFTER)
}
