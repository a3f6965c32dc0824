//! Which players can be compared at all, and which only by a bound.
//!
//! Likelihood gives finite ratings only where points were taken in both directions: within the
//! strongly connected parts of the graph "scored against", here called circles.

use super::list::Bound;
use super::results::Results;
use crate::Outcome;

pub(super) struct Groups {
    /// For each player, a label shared by all whom games connect.
    pub(super) group: Vec<usize>,
    circle: Vec<usize>,
    /// For each circle, its games against other circles: every one a clean sweep.
    swept_games: Vec<u64>,
    /// For each player, what kind of figure the rating is, if no plain estimate.
    pub(super) bound: Vec<Option<Bound>>,
}

impl Groups {
    pub(super) fn new(results: &Results, anchors: &[usize]) -> Self {
        let players = results.names.len();
        let (mut scored_against, mut conceded_to) = (vec![vec![]; players], vec![vec![]; players]);
        for (&[a, b], pairing) in &results.pairings {
            let games = pairing.games();
            for (from, to, sweep) in [(a, b, Outcome::Loss), (b, a, Outcome::Win)] {
                if games.count(sweep) < games.total() {
                    scored_against[from].push(to);
                    conceded_to[to].push(from);
                }
            }
        }
        let group = label(0..players, &[&scored_against, &conceded_to]);
        // Kosaraju's algorithm.
        let circle = label(finish_order(&scored_against).into_iter().rev(), &[&conceded_to]);

        let mut swept_games = vec![0; players];
        for (&[a, b], pairing) in &results.pairings {
            if circle[a] != circle[b] {
                swept_games[circle[a]] += pairing.games().total();
                swept_games[circle[b]] += pairing.games().total();
            }
        }

        let cores = cores(&group, &circle, anchors);
        let below = reached(&cores, &scored_against);
        let above = reached(&cores, &conceded_to);
        let bound = (0..players).map(|player| match (above[player], below[player]) {
            (true, true) => None,
            (true, false) => Some(Bound::AtLeast),
            (false, true) => Some(Bound::AtMost),
            (false, false) => Some(Bound::Loose),
        });
        Self { group, circle, swept_games, bound: bound.collect() }
    }

    /// The draws to imagine for each real game of two players, so that every rating is finite:
    /// about one for each circle, spread over its sweeps, and none within a circle.
    pub(super) fn imagined_draws(&self, players: [usize; 2]) -> f64 {
        let [a, b] = players.map(|player| self.circle[player]);
        if a == b { 0.0 } else { 1.0 / self.swept_games[a].min(self.swept_games[b]) as f64 }
    }
}

/// One player from the circle that each group is measured from: the one with most anchors, and
/// then the largest.
fn cores(group: &[usize], circle: &[usize], anchors: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0; circle.len()];
    circle.iter().for_each(|&label| sizes[label] += 1);
    let mut anchored = vec![0; circle.len()];
    anchors.iter().for_each(|&player| anchored[circle[player]] += 1);
    let rank = |player: usize| (anchored[circle[player]], sizes[circle[player]]);
    let mut best: Vec<usize> = (0..group.len()).collect();
    for (player, &label) in group.iter().enumerate() {
        if rank(player) > rank(best[label]) {
            best[label] = player;
        }
    }
    (0..group.len()).filter(|&player| group[player] == player).map(|label| best[label]).collect()
}

type Graph = [Vec<usize>];

/// Labels every node with the first of `starts` that reaches it.
fn label(starts: impl Iterator<Item = usize>, graphs: &[&Graph]) -> Vec<usize> {
    let mut labels = vec![usize::MAX; graphs[0].len()];
    for start in starts {
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if labels[node] == usize::MAX {
                labels[node] = start;
                graphs.iter().for_each(|graph| pending.extend(&graph[node]));
            }
        }
    }
    labels
}

fn reached(starts: &[usize], graph: &Graph) -> Vec<bool> {
    label(starts.iter().copied(), &[graph]).into_iter().map(|label| label != usize::MAX).collect()
}

/// The nodes in the order that a depth-first search leaves them.
fn finish_order(graph: &Graph) -> Vec<usize> {
    let mut seen = vec![false; graph.len()];
    let mut order = Vec::with_capacity(graph.len());
    let mut pending: Vec<_> = (0..graph.len()).map(|node| (node, false)).collect();
    while let Some((node, leaving)) = pending.pop() {
        if leaving {
            order.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            pending.push((node, true));
            pending.extend(graph[node].iter().map(|&next| (next, false)));
        }
    }
    order
}
