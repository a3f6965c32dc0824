//! The chances of a win, a draw and a loss that a score stands for, as `UCI_ShowWDL` reports them.

use std::sync::LazyLock;

use plylab_rules::{Position, Role};
use serde::Deserialize;

use crate::Score;

/// The pawns' worth of each role, and of all the men at the start.
const WORTH: [(Role, u32); 5] =
    [(Role::Pawn, 1), (Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)];
const FULL_BOARD: u32 = 78;

/// `data/wdl.toml`. A side that scores `x` centipawns wins with the chance `1 / (1 + e^((a − x) / b))`,
/// and loses with that of `−x`. Each of `ln a` and `ln b` is a parabola in the [`material`].
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct WinRate {
    /// The coefficients of `ln a`, from the constant on. A lead of `a` wins half of its games.
    pub lead: [f64; 3],
    /// Those of `ln b`.
    pub spread: [f64; 3],
}

/// The material on the board, from −1 for bare kings to 1 for all of it.
pub fn material(position: &Position) -> f64 {
    let pawns: u32 =
        WORTH.iter().map(|&(role, worth)| worth * position.by_role(role).count()).sum();
    2.0 * f64::from(pawns.min(FULL_BOARD)) / f64::from(FULL_BOARD) - 1.0
}

impl WinRate {
    /// The chances of a win, a draw and a loss.
    pub fn chances(&self, centipawns: f64, material: f64) -> [f64; 3] {
        let [a, b] = [self.lead, self.spread]
            .map(|[c0, c1, c2]| libm::exp(c0 + material * (c1 + material * c2)));
        let [win, loss] = [centipawns, -centipawns].map(|x| 1.0 / (1.0 + libm::exp((a - x) / b)));
        [win, 1.0 - win - loss, loss]
    }
}

/// The same in thousandths, by the shipped model unless the score `is_proven` or is that of a win.
pub(crate) fn permille(score: Score, is_proven: bool, position: &Position) -> [u32; 3] {
    static SHIPPED: LazyLock<WinRate> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../data/wdl.toml")).expect("the shipped model is valid")
    });
    let [win, loss] = if is_proven || score.is_decisive() {
        [score > Score::DRAW, score < Score::DRAW].map(|holds| 1000 * u32::from(holds))
    } else {
        // Rounded down, so that the two never add up to more than all.
        let [win, _, loss] = SHIPPED.chances(score.0.into(), material(position));
        [win, loss].map(|chance| ((1000.0 * chance) as u32).min(999))
    };
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_of_a_win_rises_with_the_score_and_only_a_proof_is_certain() {
        for fen in ["4k3/8/8/8/8/8/4P3/4K3 w - -".into(), Position::default().to_string()] {
            let position: Position = fen.parse().unwrap();
            let of = |score| permille(score, false, &position);
            let all: Vec<_> = (-1_500..=1_500).map(|it| of(Score(10 * it))).collect();
            assert!(all.is_sorted_by_key(|it| it[0]));
            assert!(all.iter().zip(all.iter().rev()).all(|(ours, theirs)| ours[0] == theirs[2]));
            assert_eq!([all[0], of(Score::from_mate_in(-3))], [[0, 1, 999], [0, 0, 1000]]);
            assert_eq!(permille(Score::DRAW, true, &position), [0, 1000, 0]);
        }
    }
}
