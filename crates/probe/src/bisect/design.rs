//! Which two commits play next: those whose result is expected to tell most.
//!
//! That is Lindley's (1956) rule. What a batch tells is the mutual information between its score `Y`
//! and `S`, whether the pairing separates the commit that lost the Elo:
//!
//! ```text
//! I(Y; S) = Σ P(y, s) log(P(y, s) / (P(y) P(s)))
//! ```
//!
//! The score is taken to be normal here. An error in that costs games, and leaves the posterior right.

use plylab_stats::{elo, normal_cdf};

use super::{
    history::Graph,
    posterior::{BySize, Posterior, SIZES},
};

/// The standard deviation of a pair's score that is usual between engines.
const PAIR_SIGMA: f64 = 0.25;

/// The score is cut into cells half a standard error wide, the last of them open above.
const CELLS: usize = 20;
const TOP_EDGE: f64 = 2.0;

/// A commit that has to be built first counts for this share of its information.
const BUILD_DISCOUNT: f64 = 0.9;

/// The probability of each cell.
type Scores = [f64; CELLS];

/// Of so many `pairs`, for a player that is `loss` weaker.
fn scores(loss: f64, pairs: u64) -> Scores {
    let mean = (elo::to_score(-loss) - 0.5) * (pairs as f64).sqrt() / PAIR_SIGMA;
    let below = |edge: usize| match edge {
        0 => 0.0,
        CELLS => 1.0,
        _ => normal_cdf(TOP_EDGE - 0.5 * (CELLS - 1 - edge) as f64 - mean),
    };
    std::array::from_fn(|cell| below(cell + 1) - below(cell))
}

/// `separated` is `P(y, S)`, and `level` is `P(y | not S)`.
fn information(separated: &Scores, level: &Scores) -> f64 {
    let chance: f64 = separated.iter().sum();
    let term = |joint: f64, product: f64| {
        if joint > 0.0 && product > 0.0 { joint * libm::log(joint / product) } else { 0.0 }
    };
    let cells = separated.iter().zip(level).map(|(&inside, level)| {
        let outside = (1.0 - chance) * level;
        let either = inside + outside;
        term(inside, either * chance) + term(outside, either * (1.0 - chance))
    });
    cells.sum()
}

/// The ancestor and the later commit for a batch of `pairs`, out of the `playable` commits.
pub(super) fn best_pairing(
    (graph, posterior, sizes): (&Graph, &Posterior, &BySize),
    pairs: u64,
    playable: &[usize],
    is_built: impl Fn(usize) -> bool,
) -> Option<[usize; 2]> {
    let (level, of_size) = (scores(0.0, pairs), sizes.map(|loss| scores(loss, pairs)));
    let of_suspect = |joint: &BySize| -> Scores {
        std::array::from_fn(|cell| (0..SIZES).map(|size| joint[size] * of_size[size][cell]).sum())
    };
    let of_suspects: Vec<_> = posterior.joint.iter().map(of_suspect).collect();
    // Summed over all that a commit contains, so that a pairing's share is a difference.
    let contained = |commit: usize| -> Scores {
        let suspects = || (1..=commit).filter(|&suspect| graph.contains(commit, suspect));
        std::array::from_fn(|cell| suspects().map(|suspect| of_suspects[suspect][cell]).sum())
    };
    let commits: Vec<_> = playable.iter().map(|&commit| (commit, contained(commit))).collect();
    let discount = |commit| if is_built(commit) { 1.0 } else { BUILD_DISCOUNT };

    let mut best = None;
    for (place, &(new, in_new)) in commits.iter().enumerate() {
        for &(base, in_base) in commits[..place].iter().filter(|it| graph.contains(new, it.0)) {
            let separated = std::array::from_fn(|cell| (in_new[cell] - in_base[cell]).max(0.0));
            let worth = information(&separated, &level) * discount(base) * discount(new);
            if best.is_none_or(|(most, _)| worth > most) {
                best = Some((worth, [base, new]));
            }
        }
    }
    best.map(|(_, pairing)| pairing)
}
