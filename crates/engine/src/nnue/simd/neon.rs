//! NEON, which every 64-bit ARM processor has. The portable sums already compile to it.

use std::arch::aarch64::*;

use plylab_rules::cpu::Isa;

use super::{Lanes, MAX_DOT_LENGTH, QA, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Neon;

impl Isa for Neon {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Simd for Neon {
    /// A unit's square does not fit in 16 bits, but unit × weight does.
    #[inline(always)]
    fn screlu_dot(self, units: &[Lanes], weights: &[Lanes]) -> i64 {
        let mut total = 0;
        for (units, weights) in units.chunks(MAX_DOT_LENGTH).zip(weights.chunks(MAX_DOT_LENGTH)) {
            // SAFETY: NEON is part of AArch64, and each load is of the 8 lanes from 0 or from 8 of 16.
            total += unsafe {
                let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(QA));
                let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
                for (units, weights) in units.iter().zip(weights) {
                    for first in [0, 8] {
                        let units = vld1q_s16(units.0[first..].as_ptr());
                        let units = vminq_s16(vmaxq_s16(units, zero), one);
                        let weighted = vmulq_s16(units, vld1q_s16(weights.0[first..].as_ptr()));
                        low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(units));
                        high = vmlal_high_s16(high, weighted, units);
                    }
                }
                vaddlvq_s32(low) + vaddlvq_s32(high)
            };
        }
        total
    }
}
