//! A network's weights, and the arithmetic on them.

use std::fmt;

use plylab_rules::{Color, Position, cpu::Portable};

use super::{
    Architecture, NetworkError, QA, QB, SCALE,
    simd::{LANES, Lanes, MAX_DOT_WEIGHT, Simd},
};

/// A trained network, quantised.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    architecture: Architecture,
    /// All its rows of weights, in the order of [`Architecture::parameters`].
    rows: Vec<Lanes>,
    output_biases: Vec<i16>,
    /// Trainers clip the output weights so that vector code can be used. Another network is slower.
    has_small_output_weights: bool,
}

impl Network {
    /// From its parameters, in the order of [`Architecture::parameters`]. They are multiples of 1/255
    /// in the hidden layer, 1/64 in the output's weights, and 1/16,320 in its biases.
    pub fn new(architecture: Architecture, parameters: &[i16]) -> Result<Self, NetworkError> {
        if parameters.len() != architecture.parameters() {
            let (due, given) = (architecture.parameters(), parameters.len());
            return Err(NetworkError::new(format!(
                "{architecture} has {due} parameters, not {given}"
            )));
        }
        let (rows, biases) = parameters.split_at(parameters.len() - architecture.output_buckets());
        let output_weights = &rows[(Architecture::INPUTS + 1) * architecture.hidden()..];
        Ok(Self {
            architecture,
            rows: rows.as_chunks().0.iter().copied().map(Lanes).collect(),
            output_biases: biases.to_vec(),
            has_small_output_weights: output_weights
                .iter()
                .all(|w| w.unsigned_abs() <= MAX_DOT_WEIGHT),
        })
    }

    /// Its shape.
    #[inline(always)]
    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// Its parameters, as [`new`](Self::new) takes them.
    pub fn parameters(&self) -> impl Iterator<Item = i16> {
        self.rows.iter().flat_map(|lanes| lanes.0).chain(self.output_biases.iter().copied())
    }

    /// The centipawns for the side to move, worked out from the whole board.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let accumulator = |side| {
            let mut accumulator = vec![Lanes::ZERO; self.row_length()];
            self.refresh(Portable, position, side, &mut accumulator);
            accumulator
        };
        let [ours, theirs] = [position.turn(), !position.turn()].map(accumulator);
        self.output(Portable, position, [&ours, &theirs])
    }

    #[inline(always)]
    pub(super) fn row_length(&self) -> usize {
        self.architecture.hidden() / LANES
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Lanes] {
        &self.rows[row * self.row_length()..][..self.row_length()]
    }

    /// Works out `side`'s accumulator from the whole board.
    #[inline(always)]
    pub(super) fn refresh(
        &self,
        isa: impl Simd,
        position: &Position,
        side: Color,
        sum: &mut [Lanes],
    ) {
        let perspective = self.architecture.perspective(side, position.king(side));
        sum.copy_from_slice(self.row(Architecture::INPUTS));
        for square in position.occupied() {
            let Some(piece) = position.piece_at(square) else { continue };
            for (sum, weights) in sum.iter_mut().zip(self.row(perspective.input(piece, square))) {
                *sum = isa.add(*sum, *weights);
            }
        }
    }

    /// The centipawns, from the accumulators of the side to move and of the other.
    #[inline(always)]
    pub(super) fn output(&self, isa: impl Simd, position: &Position, sides: [&[Lanes]; 2]) -> i32 {
        let bucket = self.architecture.bucket(position.occupied().count());
        let mut sum = 0;
        for (row, accumulator) in (Architecture::INPUTS + 1 + 2 * bucket..).zip(sides) {
            sum += if self.has_small_output_weights {
                isa.screlu_dot(accumulator, self.row(row))
            } else {
                Portable.screlu_dot(accumulator, self.row(row))
            };
        }
        let [qa, qb, scale] = [QA, QB, SCALE].map(i64::from);
        let centipawns = (sum / qa + i64::from(self.output_biases[bucket])) * scale / (qa * qb);
        centipawns.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network({})", self.architecture)
    }
}
