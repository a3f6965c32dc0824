//! A buffer that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut, Range};

const CACHE_LINE: usize = 64;

pub(crate) struct Aligned<T> {
    storage: Vec<T>,
    used: Range<usize>,
}

impl<T: Copy + Default> Aligned<T> {
    pub(super) fn zeros(length: usize) -> Self {
        let storage = vec![T::default(); length + CACHE_LINE / size_of::<T>()];
        let address = storage.as_ptr().addr();
        let start = (address.next_multiple_of(CACHE_LINE) - address) / size_of::<T>();
        Self { storage, used: start..start + length }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.used.clone()]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.used.clone()]
    }
}
