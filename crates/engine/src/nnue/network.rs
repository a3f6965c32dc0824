//! A network's weights, and the arithmetic on them.

use std::fmt;

use plylab_rules::{Color, Position, cpu::Portable};

use super::{
    Architecture, NetworkError, QA, QB, SCALE, Threats,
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
        let output_weights = &rows[architecture.hidden_rows() * architecture.hidden()..];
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
        let mut sums = vec![Lanes::ZERO; 2 * self.row_length()];
        for (side, sum) in Color::ALL.into_iter().zip(sums.chunks_mut(self.row_length())) {
            self.refresh(Portable, position, side, sum);
        }
        self.output(Portable, position, self.threats(position), &sums, &mut sums.clone())
    }

    #[inline(always)]
    pub(super) fn row_length(&self) -> usize {
        self.architecture.hidden() / LANES
    }

    /// `length` is [`row_length`](Self::row_length), which the caller may know as a constant.
    #[inline(always)]
    pub(super) fn row(&self, row: usize, length: usize) -> &[Lanes] {
        &self.rows[row * length..][..length]
    }

    /// Those that it sees.
    #[inline(always)]
    pub(super) fn threats(&self, position: &Position) -> Threats {
        if self.architecture.sees_threats() { Threats::of(position) } else { Threats::default() }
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
        sum.copy_from_slice(self.row(self.architecture.inputs(), sum.len()));
        for square in position.occupied() {
            let Some(piece) = position.piece_at(square) else { continue };
            let row = self.row(perspective.input(piece, square), sum.len());
            for (sum, weights) in sum.iter_mut().zip(row) {
                *sum = isa.add(*sum, *weights);
            }
        }
    }

    /// Adds the rows of `threats` to both accumulators, in `scratch` if there are any.
    #[inline(always)]
    fn with_threats<'a>(
        &self,
        isa: impl Simd,
        mut threats: Threats,
        sums: &'a [Lanes],
        scratch: &'a mut [Lanes],
    ) -> &'a [Lanes] {
        let Some(first) = threats.next() else { return sums };
        let (length, scratch) = (sums.len() / 2, &mut scratch[..sums.len()]);
        for (side, input) in first.into_iter().enumerate() {
            for (at, &weights) in (side * length..).zip(self.row(input, length)) {
                scratch[at] = isa.add(sums[at], weights);
            }
        }
        for threat in threats {
            for (sum, input) in scratch.chunks_exact_mut(length).zip(threat) {
                for (sum, &weights) in sum.iter_mut().zip(self.row(input, length)) {
                    *sum = isa.add(*sum, weights);
                }
            }
        }
        scratch
    }

    /// The centipawns for the side to move, from White's and Black's accumulators of the pieces.
    /// `scratch` is as long as those.
    #[inline(always)]
    pub(super) fn output(
        &self,
        isa: impl Simd,
        position: &Position,
        threats: Threats,
        sums: &[Lanes],
        scratch: &mut [Lanes],
    ) -> i32 {
        let (length, sums) = (sums.len() / 2, self.with_threats(isa, threats, sums, scratch));
        let side = |side: Color| &sums[side.index() * length..][..length];
        let sides = [side(position.turn()), side(!position.turn())];
        let bucket = self.architecture.bucket(position.occupied().count());
        let mut sum = 0;
        for (row, accumulator) in (self.architecture.output_row(bucket)..).zip(sides) {
            sum += if self.has_small_output_weights {
                isa.screlu_dot(accumulator, self.row(row, length))
            } else {
                Portable.screlu_dot(accumulator, self.row(row, length))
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
