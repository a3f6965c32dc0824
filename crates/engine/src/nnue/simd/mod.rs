//! The network's vector arithmetic, in a file for each instruction set. All give the same numbers.

mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;

use std::array::from_fn;

use plylab_rules::cpu::{Isa, Portable};

use super::QA;

/// The best that every processor of the build's target has.
#[cfg(target_arch = "aarch64")]
pub(crate) use self::neon::Neon as Baseline;
#[cfg(not(target_arch = "aarch64"))]
pub(crate) use plylab_rules::cpu::Portable as Baseline;

pub(super) const LANES: usize = 16;

/// Vector code multiplies a clamped unit by its weight in 16 bits, which holds a weight up to this.
pub(super) const MAX_DOT_WEIGHT: u16 = 128;

/// It sums in eight lanes of 32 bits, which hold the products of this many [`Lanes`].
const MAX_DOT_LENGTH: usize = 128;

/// As many units as one AVX2 register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub(super) [i16; LANES]);

impl Lanes {
    pub(super) const ZERO: Self = Self([0; LANES]);
}

/// The default methods are the portable twins.
pub(crate) trait Simd: Isa {
    #[inline(always)]
    fn add(self, a: Lanes, b: Lanes) -> Lanes {
        Lanes(from_fn(|lane| a.0[lane].wrapping_add(b.0[lane])))
    }

    #[inline(always)]
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        Lanes(from_fn(|lane| a.0[lane].wrapping_sub(b.0[lane])))
    }

    /// The sum of `clamp(unit, 0, QA)² × weight`. Only the portable twin takes any weight.
    #[inline(always)]
    fn screlu_dot(self, units: &[Lanes], weights: &[Lanes]) -> i64 {
        let mut sum = 0;
        for (units, weights) in units.iter().zip(weights) {
            for (unit, weight) in units.0.into_iter().zip(weights.0) {
                let unit = i32::from(unit.clamp(0, QA));
                sum += i64::from(unit * unit * i32::from(weight));
            }
        }
        sum
    }
}

impl Simd for Portable {}
