//! The trainer's loops are plain Rust, which the compiler vectorises once for each instruction set.

use plylab_rules::cpu;

#[cfg(target_arch = "x86_64")]
pub(super) fn has_avx512() -> bool {
    cpu::Avx2::detect().is_some()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn has_avx512() -> bool {
    false
}

/// As [`cpu::fastest`], and with AVX-512 where the processor has it.
#[inline(always)]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx512bw,avx512vl")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has just been found to have each of these features.
        return unsafe { with_avx512(work) };
    }
    cpu::fastest(work)
}
