//! The gradient of the likelihood, by which the network is fitted.

use plylab_rules::cpu;

use super::{
    Network, Sight,
    network::{NARROW, OUTPUT, RATING, SECOND, WIDE, add, dot, softmax},
};

/// A move whose probability is off by less than this is not worth a backward pass.
const NEGLIGIBLE: f32 = 2e-4;

impl Network {
    /// The cross-entropy `−ln p` of the move that a person played, which has the index `played`. Its gradient is
    /// added to `gradient`.
    pub fn surprise(&self, sight: &Sight, place: f32, played: usize, gradient: &mut Self) -> f64 {
        cpu::fastest(
            #[inline(always)]
            || self.propagate(sight, place, played, gradient),
        )
    }

    #[inline(always)]
    fn propagate(&self, sight: &Sight, place: f32, played: usize, gradient: &mut Self) -> f64 {
        let (shared, output) = (self.shared(sight, place), self.output(place));
        let mut layers = Vec::with_capacity(sight.move_rows.len());
        for rows in &sight.move_rows {
            layers.push(self.layers(&shared, rows));
        }
        let logits: Vec<f32> = layers.iter().map(|layers| dot(&layers.second, &output)).collect();
        let chances = softmax(&logits);

        let mut of_shared = [0.0; WIDE];
        for (index, (layers, rows)) in layers.iter().zip(&sight.move_rows).enumerate() {
            let error = chances[index] as f32 - f32::from(index == played);
            if error.abs() < NEGLIGIBLE {
                continue;
            }
            let mut of_first = [0.0; WIDE];
            for (unit, &value) in layers.second.iter().enumerate().filter(|(_, it)| **it > 0.0) {
                let of_unit = error * output[unit];
                gradient.rows[OUTPUT][unit] += of_unit;
                gradient.rows[OUTPUT][NARROW + unit] += error * value;
                gradient.rows[OUTPUT][2 * NARROW + unit] += error * value * place;
                add(&mut gradient.rows[SECOND + unit], of_unit, &layers.first);
                add(&mut of_first, of_unit, &self.rows[SECOND + unit]);
            }
            for (slope, &value) in of_first.iter_mut().zip(&layers.first) {
                *slope = if value > 0.0 { *slope } else { 0.0 };
            }
            for &row in rows {
                add(&mut gradient.rows[usize::from(row)], 1.0, &of_first);
            }
            add(&mut of_shared, 1.0, &of_first);
        }
        for &row in &sight.position_rows {
            add(&mut gradient.rows[usize::from(row)], 1.0, &of_shared);
        }
        add(&mut gradient.rows[RATING], place, &of_shared);
        chances.get(played).map_or(0.0, |&chance| -libm::log(chance.max(f64::MIN_POSITIVE)))
    }
}
