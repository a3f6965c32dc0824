//! AVX2. An [`Avx2`] exists only where the processor has it, which makes each call below sound.

use plylab_rules::cpu::Avx2;

use super::Simd;

#[cfg(not(target_arch = "x86_64"))]
impl Simd for Avx2 {}

#[cfg(target_arch = "x86_64")]
mod x86_64 {
    use std::{arch::x86_64::*, mem::transmute};

    use super::{
        super::{Lanes, MAX_DOT_LENGTH, QA},
        Avx2, Simd,
    };

    #[inline(always)]
    fn vector(lanes: Lanes) -> __m256i {
        // SAFETY: both are 32 bytes, of which any pattern is valid.
        unsafe { transmute(lanes) }
    }

    impl Simd for Avx2 {
        #[inline(always)]
        fn add(self, a: Lanes, b: Lanes) -> Lanes {
            // SAFETY: the processor has AVX2, and any 32 bytes are `Lanes`.
            unsafe { transmute(_mm256_add_epi16(vector(a), vector(b))) }
        }

        #[inline(always)]
        fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
            // SAFETY: the processor has AVX2, and any 32 bytes are `Lanes`.
            unsafe { transmute(_mm256_sub_epi16(vector(a), vector(b))) }
        }

        /// A unit's square does not fit in 16 bits, but unit × weight does.
        #[inline(always)]
        fn screlu_dot(self, units: &[Lanes], weights: &[Lanes]) -> i64 {
            let mut total = 0;
            for (units, weights) in units.chunks(MAX_DOT_LENGTH).zip(weights.chunks(MAX_DOT_LENGTH))
            {
                // SAFETY: the processor has AVX2, and any 32 bytes are eight `i32`.
                let sums: [i32; 8] = unsafe {
                    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(QA));
                    let mut sums = zero;
                    for (&units, &weights) in units.iter().zip(weights) {
                        let units = _mm256_min_epi16(_mm256_max_epi16(vector(units), zero), one);
                        let weighted = _mm256_mullo_epi16(units, vector(weights));
                        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(weighted, units));
                    }
                    transmute(sums)
                };
                total += sums.into_iter().map(i64::from).sum::<i64>();
            }
            total
        }
    }
}
