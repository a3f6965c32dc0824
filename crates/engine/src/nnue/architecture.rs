//! The shape of a network, and which of its weights a position uses. The trainer goes by the same.

use std::fmt;

use plylab_rules::{Color, Piece, Square};

use super::{NetworkError, simd::LANES, threats};

const MAX_HIDDEN: usize = 8192;
const MAX_OUTPUT_BUCKETS: usize = 16;

/// The shape of a [`Network`](super::Network).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    hidden: usize,
    is_mirrored: bool,
    sees_threats: bool,
    output_buckets: usize,
}

/// 128 units, mirrored, with 8 output buckets.
impl Default for Architecture {
    fn default() -> Self {
        Self { hidden: 128, is_mirrored: true, sees_threats: false, output_buckets: 8 }
    }
}

impl Architecture {
    /// One input for each colour, role and square.
    pub const INPUTS: usize = 768;

    /// A network with `hidden` units for each side. If it `is_mirrored`, a side whose king is on
    /// files e to h sees the board mirrored left to right. The number of pieces picks one of
    /// `output_buckets` sets of output weights.
    pub fn new(
        hidden: usize,
        is_mirrored: bool,
        output_buckets: usize,
    ) -> Result<Self, NetworkError> {
        if !hidden.is_multiple_of(LANES) || !(LANES..=MAX_HIDDEN).contains(&hidden) {
            return Err(NetworkError::new(format!(
                "a network's hidden units are a multiple of {LANES} up to {MAX_HIDDEN}, not {hidden}"
            )));
        }
        if !(1..=MAX_OUTPUT_BUCKETS).contains(&output_buckets) {
            return Err(NetworkError::new(format!(
                "a network has 1 to {MAX_OUTPUT_BUCKETS} output buckets, not {output_buckets}"
            )));
        }
        Ok(Self { hidden, is_mirrored, sees_threats: false, output_buckets })
    }

    /// The same shape, with or without more inputs for the threats on the board, such as a loose
    /// piece or a safe check.
    #[must_use]
    pub fn with_threats(self, sees_threats: bool) -> Self {
        Self { sees_threats, ..self }
    }

    /// bullet's simplest network: not mirrored, and with one set of output weights.
    pub fn plain(hidden: usize) -> Result<Self, NetworkError> {
        Self::new(hidden, false, 1)
    }

    /// Every plain architecture, from the smallest.
    pub(super) fn all_plain() -> impl Iterator<Item = Self> + Clone {
        (LANES..=MAX_HIDDEN).step_by(LANES).flat_map(Self::plain)
    }

    /// Whether it is [`plain`](Self::plain).
    pub fn is_plain(self) -> bool {
        !self.is_mirrored && !self.sees_threats && self.output_buckets == 1
    }

    /// The units of one side's accumulator.
    #[inline(always)]
    pub fn hidden(self) -> usize {
        self.hidden
    }

    /// Whether each side sees the board with its king on files a to d.
    pub fn is_mirrored(self) -> bool {
        self.is_mirrored
    }

    /// Whether it has inputs for threats.
    #[inline(always)]
    pub fn sees_threats(self) -> bool {
        self.sees_threats
    }

    /// The number of its inputs: those of the pieces, and then any for threats.
    #[inline(always)]
    pub fn inputs(self) -> usize {
        Self::INPUTS + if self.sees_threats { 2 * threats::KINDS } else { 0 }
    }

    /// The rows of the hidden layer: one for each input, and the biases.
    #[doc(hidden)]
    #[inline(always)]
    pub fn hidden_rows(self) -> usize {
        self.inputs() + 1
    }

    /// The mover's row of output weights in a bucket. The other side's is the next.
    #[doc(hidden)]
    #[inline(always)]
    pub fn output_row(self, bucket: usize) -> usize {
        self.hidden_rows() + 2 * bucket
    }

    /// The sets of output weights.
    #[inline(always)]
    pub fn output_buckets(self) -> usize {
        self.output_buckets
    }

    /// The number of its parameters. In order, they are a row of `hidden` weights for each input, the
    /// row of hidden biases, the mover's and the other's row for each bucket, and each bucket's bias.
    pub fn parameters(self) -> usize {
        (self.hidden_rows() + 2 * self.output_buckets) * self.hidden + self.output_buckets
    }

    /// How `side` sees the board when its king is on `king`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn perspective(self, side: Color, king: Square) -> Perspective {
        let mirror = if self.is_mirrored && king.file() >= 4 { 7 } else { 0 };
        Perspective { side, flip: side.pick(0, 56) | mirror }
    }

    /// The output bucket for 2 to 32 pieces, kings included.
    #[doc(hidden)]
    #[inline(always)]
    pub fn bucket(self, pieces: u32) -> usize {
        (pieces as usize - 2) * self.output_buckets / 31
    }
}

/// `(768 → 256)×2 → 1`, and what it has beyond the plain network.
impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({} → {})×2 → 1", self.inputs(), self.hidden)?;
        if self.sees_threats {
            f.write_str(", with threats")?;
        }
        if self.is_mirrored {
            f.write_str(", mirrored")?;
        }
        match self.output_buckets {
            1 => Ok(()),
            buckets => write!(f, ", {buckets} output buckets"),
        }
    }
}

/// One side's view of the board.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    side: Color,
    /// The bits of a square's number that it turns over.
    flip: usize,
}

impl Perspective {
    /// The input of a piece: the side's own come first.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        384 * usize::from(piece.color != self.side)
            + 64 * piece.role.index()
            + (square.index() ^ self.flip)
    }
}
