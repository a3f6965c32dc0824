//! Puts work that finishes in any order back in the order it started.

use std::collections::BTreeMap;

/// A reorder buffer. Decisive games end sooner than drawn ones, so a sequential test that counted
/// pairs as they finish would be biased; it takes them from here instead.
///
/// ```
/// let mut pairs = plylab_stats::InOrder::new();
/// pairs.push(1, "second");
/// assert_eq!(pairs.pop(), None);
/// pairs.push(0, "first");
/// assert_eq!(pairs.ready().collect::<Vec<_>>(), ["first", "second"]);
/// ```
#[derive(Clone, Debug)]
pub struct InOrder<T> {
    next: u64,
    waiting: BTreeMap<u64, T>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> InOrder<T> {
    /// An empty buffer that waits for index 0.
    pub fn new() -> Self {
        Self::starting_at(0)
    }

    /// An empty buffer that takes every index below `next` as released.
    pub fn starting_at(next: u64) -> Self {
        Self { next, waiting: BTreeMap::new() }
    }

    /// Adds a finished item. An index seen before keeps its first item, and gives `false`.
    pub fn push(&mut self, index: u64, item: T) -> bool {
        let fresh = !self.has(index);
        if fresh {
            self.waiting.insert(index, item);
        }
        fresh
    }

    /// The next item in start order, if it has finished.
    pub fn pop(&mut self) -> Option<T> {
        let item = self.waiting.remove(&self.next)?;
        self.next += 1;
        Some(item)
    }

    /// Pops for as long as the next item is there.
    pub fn ready(&mut self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| self.pop())
    }

    /// Whether `index` has been pushed, be it released or still waiting.
    pub fn has(&self, index: u64) -> bool {
        index < self.next || self.waiting.contains_key(&index)
    }

    /// The index that [`pop`](Self::pop) waits for.
    pub fn next_index(&self) -> u64 {
        self.next
    }

    /// The indexes pushed and not yet released, in order.
    pub fn waiting(&self) -> impl ExactSizeIterator<Item = u64> {
        self.waiting.keys().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_counts_once_whether_waiting_or_released() {
        let mut buffer = InOrder::starting_at(5);
        assert!(!buffer.push(4, 'x'));
        assert!(buffer.push(7, 'c') && buffer.push(5, 'a'));
        assert!(!buffer.push(7, 'x'));
        assert_eq!(buffer.ready().collect::<String>(), "a");
        assert!(buffer.has(5) && !buffer.has(6) && buffer.has(7));
        assert_eq!(buffer.waiting().collect::<Vec<_>>(), [7]);
        assert!(buffer.push(6, 'b'));
        assert_eq!(buffer.ready().collect::<String>(), "bc");
        assert_eq!(buffer.next_index(), 8);
    }
}
