//! The gradient of the likelihood, by which the network is fitted.

use plylab_rules::cpu;

use super::{
    Network, Sight,
    network::{
        COLUMNS, GATES, Layers, NARROW, OUTPUT, RATING, Row, SECOND, Shared, WIDE, add, softmax,
    },
};

/// Most moves are less likely than this. Each of them gets a backward pass only by chance, in
/// proportion to its probability, and then as if it were this likely.
const UNLIKELY: f32 = 0.02;

/// The slope of the cross-entropy in each logit, with the unlikely moves sampled systematically from a
/// uniform `draw`. The slopes add up to zero: nothing would check a drift of all the logits together.
fn errors(chances: &[f64], played: usize, draw: f32) -> Vec<f32> {
    let mut carried = UNLIKELY * draw;
    let sampled = |(index, &chance): (usize, &f64)| match chance as f32 {
        _ if index == played => 0.0,
        chance @ UNLIKELY.. => chance,
        chance => {
            carried += chance;
            let error = if carried < UNLIKELY { 0.0 } else { UNLIKELY };
            carried -= error;
            error
        }
    };
    let mut errors: Vec<_> = chances.iter().enumerate().map(sampled).collect();
    let others: f32 = errors.iter().sum();
    errors.get_mut(played).into_iter().for_each(|error| *error = -others);
    errors
}

impl Network {
    /// The cross-entropy `−ln p` of the move that a person played, which has the index `played`. An
    /// unbiased estimate of its gradient is added to `gradient`.
    pub fn surprise(&self, sight: &Sight, place: f32, played: usize, gradient: &mut Self) -> f64 {
        cpu::fastest(
            #[inline(always)]
            || self.propagate(sight, place, played, gradient),
        )
    }

    #[inline(always)]
    fn propagate(&self, sight: &Sight, place: f32, played: usize, gradient: &mut Self) -> f64 {
        let shared = self.shared(sight, place);
        let mut layers = Vec::with_capacity(sight.move_rows.len());
        for rows in &sight.move_rows {
            layers.push(self.layers(&shared, rows));
        }
        let chances = softmax(&layers.iter().map(|layers| layers.logit).collect::<Vec<_>>());

        let mut of_shared = [0.0; COLUMNS];
        // A common opening must not get the same draw each time, so the weights have a say in it.
        let draw = sight.rng(chances.first().map_or(0, |it| it.to_bits())).unit();
        let errors = errors(&chances, played, draw as f32);
        for ((layers, rows), error) in layers.iter().zip(&sight.move_rows).zip(errors) {
            if error == 0.0 {
                continue;
            }
            let of_move = self.backward(&shared, layers, error, place, gradient);
            for &row in rows {
                add(&mut gradient.rows[usize::from(row)], 1.0, &of_move);
            }
            add(&mut of_shared[..WIDE], 1.0, &of_move[..WIDE]);
            add(&mut of_shared[WIDE..], error, &layers.first[WIDE..]);
        }

        gradient.rows[RATING][COLUMNS - 1] += place * of_shared[COLUMNS - 1];
        for (gate, slope) in of_shared[WIDE..].iter_mut().enumerate() {
            *slope = if gate < GATES - 2 && shared.gates[gate] > 0.0 { *slope } else { 0.0 };
        }
        for &row in &sight.position_rows {
            add(&mut gradient.rows[usize::from(row)], 1.0, &of_shared);
        }
        add(&mut gradient.rows[RATING], place, &of_shared);
        chances.get(played).map_or(0.0, |&chance| -libm::log(chance.max(f64::MIN_POSITIVE)))
    }

    /// Takes the `error` of one move's logit back through the layers, and returns the slope of its rows.
    #[inline(always)]
    fn backward(
        &self,
        shared: &Shared,
        layers: &Layers,
        error: f32,
        place: f32,
        gradient: &mut Self,
    ) -> Row {
        let mut slopes = [0.0; COLUMNS];
        for (unit, &value) in layers.second.iter().enumerate().filter(|(_, it)| **it > 0.0) {
            let of_unit = error * shared.output[unit];
            gradient.rows[OUTPUT][unit] += of_unit;
            gradient.rows[OUTPUT][NARROW + unit] += error * value;
            gradient.rows[OUTPUT][2 * NARROW + unit] += error * value * place;
            add(&mut gradient.rows[SECOND + unit][..WIDE], of_unit, &layers.first[..WIDE]);
            add(&mut slopes[..WIDE], of_unit, &self.rows[SECOND + unit][..WIDE]);
        }
        for (slope, &value) in slopes[..WIDE].iter_mut().zip(&layers.first) {
            *slope = if value > 0.0 { *slope } else { 0.0 };
        }
        add(&mut slopes[WIDE..], error, &shared.gates);
        slopes
    }
}
