//! The network evaluation (NNUE): `(768 → N)×2 → 1` with SCReLU, in integers.
//!
//! Each side has an *accumulator*: the hidden layer's biases, plus a row of weights for each piece as
//! that side sees it. A network may also have a row for each kind of threat on the board. The output is
//! the sum of `clamp(unit, 0, 1)² × weight` over both accumulators, the mover's first.
//!
//! ```
//! use plylab_engine::nnue::{Architecture, Network};
//!
//! // No weight but the output's bias, which is a quarter: 0.25 × 400 centipawns.
//! let architecture = Architecture::plain(16)?;
//! let mut parameters = vec![0; architecture.parameters()];
//! *parameters.last_mut().unwrap() = 255 * 64 / 4;
//! let network = Network::new(architecture, &parameters)?;
//! assert_eq!(network.evaluate(&Default::default()), 100);
//! # Ok::<(), plylab_engine::nnue::NetworkError>(())
//! ```

mod accumulators;
mod architecture;
mod file;
mod network;
mod simd;
#[cfg(test)]
pub(crate) mod tests;
mod threats;

pub(crate) use self::{
    accumulators::Accumulators,
    simd::{Baseline, Simd},
};
pub use self::{
    architecture::Architecture, file::NetworkError, network::Network, threats::Threats,
};

/// What 1 is in the hidden layer's weights.
#[doc(hidden)]
pub const QA: i16 = 255;
/// What 1 is in the output's weights. In its bias it is `QA × QB`.
#[doc(hidden)]
pub const QB: i16 = 64;
/// The centipawns that an output of 1 stands for.
#[doc(hidden)]
pub const SCALE: i16 = 400;
