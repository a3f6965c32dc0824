//! Which of the two evaluations plays.

use std::sync::Arc;

use plylab_rules::Position;

use crate::{
    Score, Weights,
    eval::Evaluator as Linear,
    nnue::{Accumulators, Network, Simd},
};

/// An evaluation, as data that engines can share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Evaluation {
    /// The hand-written terms, with these weights.
    Linear(Arc<Weights>),
    /// A network.
    Network(Arc<Network>),
}

impl Evaluation {
    /// The linear one, with the shipped weights.
    pub fn linear() -> Self {
        Self::Linear(Weights::shipped())
    }

    pub(crate) fn is_linear(&self) -> bool {
        matches!(self, Self::Linear(_))
    }

    /// The contents of its file, which tell it from any other.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Linear(weights) => weights.to_toml().into_bytes(),
            Self::Network(network) => network.to_bytes(),
        }
    }
}

/// The shipped network.
impl Default for Evaluation {
    fn default() -> Self {
        Self::Network(Network::shipped().clone())
    }
}

/// An evaluation with what one thread keeps for it.
pub(super) enum Evaluator {
    Linear(Linear),
    Network(Accumulators),
}

impl Evaluator {
    pub(super) fn new(evaluation: &Evaluation) -> Self {
        match evaluation {
            Evaluation::Linear(weights) => Self::Linear(Linear::new(weights.clone())),
            Evaluation::Network(network) => Self::Network(Accumulators::new(network.clone())),
        }
    }

    pub(super) fn is_linear(&self) -> bool {
        matches!(self, Self::Linear(_))
    }

    /// About how many bytes it holds beside a hash table of this size.
    pub(super) fn memory(&self, table_entries: usize) -> usize {
        match self {
            Self::Linear(_) => Linear::memory(table_entries),
            Self::Network(accumulators) => accumulators.memory(),
        }
    }

    pub(super) fn grow(&mut self, table_entries: usize) {
        if let Self::Linear(linear) = self {
            linear.reserve(table_entries);
        }
    }

    /// To be called before the search goes down from `position`, by a move or a pass.
    #[inline(always)]
    pub(super) fn descend_from(&mut self, isa: impl Simd, position: &Position, ply: usize) {
        if let Self::Network(accumulators) = self {
            accumulators.update(isa, position, ply);
        }
    }

    /// The score for the side to move.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, isa: impl Simd, position: &Position, ply: usize) -> Score {
        match self {
            Self::Linear(linear) => isa.run(
                #[inline(always)]
                || linear.evaluate(position),
            ),
            Self::Network(accumulators) => isa.run(
                #[inline(always)]
                || Score::from_centipawns(accumulators.evaluate(isa, position, ply)),
            ),
        }
    }
}
