//! OpenBench's schedule at its form's defaults, as one worker that reports each batch plays it.

use plylab_stats::Rng;

use super::engine::Engine;

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const A_RATIO: f64 = 0.1;
/// The pairs that share one perturbation.
const PAIRS_PER: u64 = 8;

/// The values after `pairs`, with each listed rate multiplied by `boost`.
pub(super) fn tune(engine: &Engine, pairs: u64, boost: f64, rng: &mut Rng) -> Vec<f64> {
    let iterations = pairs / PAIRS_PER;
    let (last, mut values) =
        (iterations as f64, Vec::from_iter(engine.axes.iter().map(|a| a.start)));
    for k in (1..=iterations).map(|k| k as f64) {
        let widening = (last / k).powf(GAMMA);
        let haste = ((A_RATIO * last + last) / (A_RATIO * last + k)).powf(ALPHA);
        let (mut players, mut gains) = ([Vec::new(), Vec::new()], Vec::new());
        for (axis, value) in engine.axes.iter().zip(&values) {
            let c = axis.step * widening * if rng.chance(0.5) { 1.0 } else { -1.0 };
            let dither = rng.unit();
            for (player, moved) in players.iter_mut().zip([value + c, value - c]) {
                let sent = if axis.is_float { moved } else { (moved + dither).floor() };
                player.push(sent.clamp(axis.min, axis.max));
            }
            gains.push(boost * axis.rate.unwrap_or(0.0) * axis.step.powi(2) * haste / c);
        }
        let lead: f64 = (0..PAIRS_PER).map(|_| engine.play_pair(&players, rng)).sum();
        for ((value, axis), gain) in values.iter_mut().zip(&engine.axes).zip(gains) {
            *value = (*value + gain * lead).clamp(axis.min, axis.max);
        }
    }
    engine.axes.iter().zip(values).map(|(axis, value)| axis.settle(value)).collect()
}
