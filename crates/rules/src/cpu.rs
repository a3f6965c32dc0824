//! Chooses the instruction set at run time, so that one binary is fast on a new processor and
//! still runs on an old one.
//!
//! Hot code is `#[inline(always)]` and generic over [`Isa`]. It is compiled once for each
//! instruction set, and the choice is made once, at the entry:
//!
//! ```
//! use plylab_rules::{Position, cpu};
//!
//! let position = Position::default();
//! assert_eq!(cpu::fastest(#[inline(always)] || position.count_moves()), 20);
//! ```
//!
//! Setting the environment variable `PLYLAB_PORTABLE` turns the fast code off.

use std::sync::LazyLock;

/// Proof that the processor has an instruction set.
pub trait Isa: Copy + Send + Sync {
    /// Calls `work` from a function compiled for this instruction set. Only code that is inlined
    /// gains, so mark the closure `#[inline(always)]`, and call `run` again wherever code recurses.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// What every processor of the build's target has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Isa for Portable {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// POPCNT, LZCNT, BMI1, BMI2 and AVX2, on x86-64.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// The proof, if this processor has them all.
    #[inline]
    pub fn detect() -> Option<Self> {
        static USABLE: LazyLock<bool> =
            LazyLock::new(|| has_avx2() && std::env::var_os("PLYLAB_PORTABLE").is_none());
        USABLE.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_avx2() -> bool {
    false
}

impl Isa for Avx2 {
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only `detect` makes an `Avx2`, after finding each of these features.
        unsafe { with_features(work) }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Runs `work`, an `#[inline(always)]` closure, on the best instruction set at hand.
#[inline(always)]
pub fn fastest<R>(work: impl FnOnce() -> R) -> R {
    match Avx2::detect() {
        Some(isa) => isa.run(work),
        None => Portable.run(work),
    }
}

/// The cores that this process may use.
#[doc(hidden)]
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The name of the instruction set in use.
pub fn name() -> &'static str {
    if Avx2::detect().is_some() { "avx2" } else { "portable" }
}
