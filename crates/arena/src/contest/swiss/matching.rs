//! A largest matching of a graph, by Edmonds's blossom algorithm (1965).
//!
//! It starts from a greedy matching and tries near neighbours first, so that most players stay
//! paired with one close by in the ranking, as a general routine would not see to.

use std::collections::VecDeque;

/// For each of so many `nodes`, the one that it is matched with.
pub(super) fn largest(nodes: usize, is_edge: impl Fn(usize, usize) -> bool) -> Vec<Option<usize>> {
    let mut mates = vec![None; nodes];
    for node in 0..nodes {
        if mates[node].is_none()
            && let Some(mate) =
                (node + 1..nodes).find(|&it| mates[it].is_none() && is_edge(node, it))
        {
            (mates[node], mates[mate]) = (Some(mate), Some(node));
        }
    }
    for root in 0..nodes {
        if mates[root].is_none() {
            Tree::new(root, &mut mates).augment(&is_edge);
        }
    }
    mates
}

/// The paths from an unmatched root whose edges are in turn out of the matching and in it.
struct Tree<'a> {
    mates: &'a mut [Option<usize>],
    /// The node before each, over an edge that is not in the matching.
    parents: Vec<Option<usize>>,
    /// The base of the blossom, an odd cycle, that each node has been merged into, or else itself.
    bases: Vec<usize>,
    /// Whether a path of even length reaches each.
    is_even: Vec<bool>,
    pending: VecDeque<usize>,
}

impl<'a> Tree<'a> {
    fn new(root: usize, mates: &'a mut [Option<usize>]) -> Self {
        let nodes = mates.len();
        let (parents, bases, is_even) =
            (vec![None; nodes], (0..nodes).collect(), vec![false; nodes]);
        let mut tree = Self { mates, parents, bases, is_even, pending: VecDeque::new() };
        tree.reach(root);
        tree
    }

    fn reach(&mut self, node: usize) {
        if !std::mem::replace(&mut self.is_even[node], true) {
            self.pending.push_back(node);
        }
    }

    /// Matches the root too, if a path leads to another unmatched node.
    fn augment(mut self, is_edge: impl Fn(usize, usize) -> bool) {
        let nodes = self.mates.len();
        while let Some(node) = self.pending.pop_front() {
            let near = (1..nodes).flat_map(|gap| [node.checked_sub(gap), Some(node + gap)]);
            for next in near.flatten().filter(|&next| next < nodes && is_edge(node, next)) {
                if self.bases[node] == self.bases[next] || self.mates[node] == Some(next) {
                    continue;
                }
                if self.is_even[next] {
                    self.merge_blossom(node, next);
                } else if self.parents[next].is_none() {
                    self.parents[next] = Some(node);
                    match self.mates[next] {
                        Some(mate) => self.reach(mate),
                        None => return self.flip_path(next),
                    }
                }
            }
        }
    }

    /// The bases of the even nodes from this one up to the root.
    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        let up = |&base: &usize| Some(self.bases[self.parents[self.mates[base]?]?]);
        std::iter::successors(Some(self.bases[node]), up)
    }

    /// An edge between two even nodes closes an odd cycle, all of whose nodes are then even.
    fn merge_blossom(&mut self, one: usize, other: usize) {
        let mut is_above = vec![false; self.mates.len()];
        self.ancestors(one).for_each(|base| is_above[base] = true);
        let base = self.ancestors(other).find(|&base| is_above[base]);
        let base = base.expect("both descend from the root");
        let mut is_within = vec![false; self.mates.len()];
        for (mut node, mut across) in [(one, other), (other, one)] {
            while self.bases[node] != base
                && let Some(mate) = self.mates[node]
                && let Some(parent) = self.parents[mate]
            {
                (is_within[self.bases[node]], is_within[self.bases[mate]]) = (true, true);
                self.parents[node] = Some(across);
                (node, across) = (parent, mate);
            }
        }
        for node in 0..self.mates.len() {
            if is_within[self.bases[node]] {
                self.bases[node] = base;
                self.reach(node);
            }
        }
    }

    fn flip_path(&mut self, end: usize) {
        let mut next = Some(end);
        while let Some(node) = next
            && let Some(parent) = self.parents[node]
        {
            next = self.mates[parent].replace(node);
            self.mates[node] = Some(parent);
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use plylab_stats::Rng;

    use super::*;

    /// The size of a largest matching, by trying all.
    pub(in crate::contest) fn most_pairs(
        nodes: &[usize],
        is_edge: &dyn Fn(usize, usize) -> bool,
    ) -> usize {
        let Some((&first, rest)) = nodes.split_first() else { return 0 };
        let with = |&mate: &usize| {
            let others: Vec<usize> = rest.iter().copied().filter(|&it| it != mate).collect();
            1 + most_pairs(&others, is_edge)
        };
        let matched = rest.iter().filter(|&&mate| is_edge(first, mate)).map(with).max();
        matched.unwrap_or(0).max(most_pairs(rest, is_edge))
    }

    #[test]
    fn no_matching_of_a_random_graph_is_larger() {
        for seed in 0..5000 {
            let mut rng = Rng::new(seed);
            let (nodes, density) = (2 + rng.index(12), 0.1 + 0.3 * rng.unit());
            let edges: Vec<bool> = (0..nodes * nodes).map(|_| rng.chance(density)).collect();
            let is_edge = |a: usize, b: usize| edges[a.min(b) * nodes + a.max(b)];
            let mates = largest(nodes, is_edge);
            for (node, mate) in mates.iter().enumerate() {
                assert!(
                    mate.is_none_or(|it| it != node
                        && mates[it] == Some(node)
                        && is_edge(node, it))
                );
            }
            let most = most_pairs(&(0..nodes).collect::<Vec<_>>(), &is_edge);
            assert_eq!(mates.iter().flatten().count(), 2 * most, "seed {seed}");
        }
    }
}
