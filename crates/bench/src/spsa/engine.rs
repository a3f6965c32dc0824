//! Simulated engines, whose strength is a known function of their parameters.
//!
//! Distances are in twentieths of a parameter's range, which is the step that lists usually give.

use plylab_arena::Axis;
use plylab_stats::{Rng, elo};

const RANGE: f64 = 20.0;
/// OpenBench's usual `R_end`.
const RATE: f64 = 0.002;
/// The standard deviation of an opening's advantage, in Elo, and the draws of an even game.
const OPENING_BIAS: f64 = 100.0;
const DRAW_SHARE: f64 = 0.5;
/// Parameters interact within groups of this many.
const GROUP: usize = 5;

/// A way to draw engines.
#[derive(Clone, Copy)]
pub(super) struct Family {
    pub(super) name: &'static str,
    /// The standard deviation of a start's distance from the optimum.
    distance: f64,
    /// The Elo lost at a distance of 1 is log-uniform between these.
    curvature: [f64; 2],
    /// The share of parameters that have no effect.
    idle: f64,
    /// The size of the correlation within a group.
    correlation: f64,
    is_quadratic: bool,
    /// The listed step is log-uniform between these.
    step: [f64; 2],
    /// The share of parameters that take only 11 whole values.
    coarse: f64,
}

const USUAL: Family = Family {
    name: "",
    distance: 2.5,
    curvature: [0.03, 1.0],
    idle: 0.2,
    correlation: 0.0,
    is_quadratic: true,
    step: [1.0, 1.0],
    coarse: 0.0,
};

pub(super) const FAMILIES: [Family; 10] = [
    Family { name: "near", distance: 1.5, ..USUAL },
    Family { name: "far", distance: 4.0, ..USUAL },
    Family { name: "mostly idle", idle: 0.7, ..USUAL },
    Family { name: "sharp", curvature: [0.5, 4.0], ..USUAL },
    Family { name: "correlated", correlation: 0.6, ..USUAL },
    Family { name: "lopsided", is_quadratic: false, ..USUAL },
    Family { name: "small steps", step: [0.25, 0.25], ..USUAL },
    Family { name: "large steps", step: [4.0, 4.0], ..USUAL },
    Family {
        name: "all at once",
        correlation: 0.4,
        is_quadratic: false,
        step: [0.25, 4.0],
        coarse: 0.2,
        ..USUAL
    },
    Family { name: "already tuned", distance: 0.5, is_quadratic: false, ..USUAL },
];

/// How the loss grows with the distance `t` from the optimum. None but the first is among the
/// shapes that the tuner's model knows.
#[derive(Clone, Copy)]
enum Shape {
    Quadratic,
    /// Exponential on one side, and linear on the other.
    Linex(f64),
    /// A cliff on one side, and a plateau on the other, as a pruning margin has.
    Morse(f64),
    /// A parabola that is this many times steeper on one side, and flatter on the other.
    Split(f64),
    /// A plateau on both sides, beyond this distance.
    Well(f64),
}

impl Shape {
    fn draw(rng: &mut Rng) -> Self {
        let (side, size) = (if rng.chance(0.5) { 1.0 } else { -1.0 }, rng.unit());
        match rng.index(4) {
            0 => Self::Linex(side * (0.15 + 0.35 * size)),
            1 => Self::Morse(side * (0.08 + 0.17 * size)),
            2 => Self::Split((1.3 + 1.2 * size).powf(side)),
            _ => Self::Well(3.0 + 4.0 * size),
        }
    }

    fn loss(self, t: f64) -> f64 {
        match self {
            Self::Quadratic => t * t,
            Self::Linex(a) => 2.0 * ((a * t).exp_m1() - a * t).max(0.0) / (a * a),
            Self::Morse(a) => ((a * t).exp_m1() / a).powi(2),
            Self::Split(factor) => t * t * factor.powf(t.signum()),
            Self::Well(width) => -width * width * (-(t / width).powi(2)).exp_m1(),
        }
    }
}

struct Effect {
    best: f64,
    /// The values in a twentieth of the range.
    unit: f64,
    curvature: f64,
    shape: Shape,
    /// The sign of its part in its group.
    side: f64,
}

pub(super) struct Engine {
    pub(super) axes: Vec<Axis>,
    effects: Vec<Effect>,
    correlation: f64,
}

impl Engine {
    pub(super) fn draw(family: &Family, parameters: usize, rng: &mut Rng) -> Self {
        let (axes, effects) = (0..parameters).map(|_| Self::draw_parameter(family, rng)).unzip();
        Self { axes, effects, correlation: family.correlation }
    }

    fn draw_parameter(family: &Family, rng: &mut Rng) -> (Axis, Effect) {
        let log_uniform = |[low, high]: [f64; 2], at: f64| low * (high / low).powf(at);
        let (max, is_float) = match rng.chance(family.coarse) {
            true => (10.0, false),
            false if rng.chance(0.3) => (2.0, true),
            false => (400.0, false),
        };
        let (unit, settle) =
            (max / RANGE, |value: f64| if is_float { value } else { value.round() });
        let best = settle(max * (0.2 + 0.6 * rng.unit()));
        let start = settle((best + family.distance * unit * rng.normal()).clamp(0.0, max));
        let step =
            (unit * log_uniform(family.step, rng.unit())).max(if is_float { 0.0 } else { 0.5 });
        let curvature = log_uniform(family.curvature, rng.unit());
        let effect = Effect {
            best,
            unit,
            curvature: if rng.chance(family.idle) { 0.0 } else { curvature },
            shape: if family.is_quadratic { Shape::Quadratic } else { Shape::draw(rng) },
            side: if rng.chance(0.5) { 1.0 } else { -1.0 },
        };
        (Axis { start, max, step, is_float, rate: Some(RATE), ..Axis::default() }, effect)
    }

    /// The Elo below the optimum: for each group, `(1 - ρ) Σ r² + ρ (Σ ±r)²`, where `r` is the
    /// signed root of a parameter's own loss.
    pub(super) fn loss(&self, values: &[f64]) -> f64 {
        let root = |(effect, value): (&Effect, &f64)| {
            let t = (value - effect.best) / effect.unit;
            effect.side * (effect.curvature * effect.shape.loss(t)).sqrt().copysign(t)
        };
        let group = |(effects, values): (&[Effect], &[f64])| {
            let roots = effects.iter().zip(values).map(root);
            let (sum, squares) = roots.fold((0.0, 0.0), |(s, q), r| (s + r, q + r * r));
            (1.0 - self.correlation) * squares + self.correlation * sum * sum
        };
        self.effects.chunks(GROUP).zip(values.chunks(GROUP)).map(group).sum()
    }

    pub(super) fn has_effect(&self, place: usize) -> bool {
        self.effects[place].curvature > 0.0
    }

    /// A parameter's best value while the others are held at `values`.
    pub(super) fn best_given(&self, place: usize, values: &[f64]) -> f64 {
        let (axis, mut values) = (&self.axes[place], values.to_vec());
        let points = if axis.is_float { 400 } else { axis.max as u32 };
        let tried = (0..=points).map(|point| {
            values[place] = axis.max * f64::from(point) / f64::from(points);
            (self.loss(&values), values[place])
        });
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(axis.start, |(_, value)| value)
    }

    /// The first player's wins less its losses in two games from one opening.
    pub(super) fn play_pair(&self, [first, second]: &[Vec<f64>; 2], rng: &mut Rng) -> f64 {
        let (lead, bias) = (self.loss(second) - self.loss(first), OPENING_BIAS * rng.normal());
        let mut game = |advantage: f64| {
            let score = elo::to_score(advantage);
            let (draws, luck) = (DRAW_SHARE * 4.0 * score * (1.0 - score), rng.unit());
            f64::from(luck < score - draws / 2.0) - f64::from(luck >= score + draws / 2.0)
        };
        game(lead + bias) + game(lead - bias)
    }
}
