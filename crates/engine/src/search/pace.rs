//! How much of its share of the clock a move deserves, by what the iterations so far have shown.

use plylab_rules::Move;

use super::params::Params;

/// The iterations with one best move, past which it is no surer.
const STABLE_ITERATIONS: i32 = 8;

#[derive(Default)]
pub(super) struct Pace {
    /// The nodes that each move of the root has taken.
    effort: Vec<(Move, u64)>,
    best: Option<Move>,
    /// How many iterations in a row have kept `best`.
    stability: i32,
}

impl Pace {
    pub(super) fn charge(&mut self, mv: Move, nodes: u64) {
        match self.effort.iter_mut().find(|(other, _)| *other == mv) {
            Some((_, effort)) => *effort += nodes,
            None => self.effort.push((mv, nodes)),
        }
    }

    /// Takes in an iteration's best move, and gives the factor for the soft deadline. The move is
    /// clear if the others were refuted in few nodes, and if it has been the best for long.
    pub(super) fn after_iteration(&mut self, best: Move, params: &Params) -> f64 {
        let is_kept = self.best.replace(best) == Some(best);
        self.stability = if is_kept { STABLE_ITERATIONS.min(self.stability + 1) } else { 0 };

        let all: u64 = self.effort.iter().map(|(_, nodes)| nodes).sum();
        let others = self.effort.iter().filter(|(mv, _)| *mv != best).map(|(_, nodes)| nodes);
        let doubt = others.sum::<u64>() as f64 / all.max(1) as f64;
        let by_effort = f64::from(params.time_base) + f64::from(params.time_doubt) * doubt;
        let by_stability =
            100 + params.time_stability * (STABLE_ITERATIONS * 3 / 4 - self.stability);
        by_effort * f64::from(by_stability) / 10_000.0
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::Position;

    use super::*;

    #[test]
    fn a_move_gets_less_time_the_more_nodes_it_takes_and_the_longer_it_leads() {
        let moves = Position::default().legal_moves();
        let factors = |nodes_of_others, leaders: [usize; 3]| {
            let mut pace = Pace::default();
            pace.charge(moves[0], 1_000);
            pace.charge(moves[1], nodes_of_others);
            leaders.map(|leader| pace.after_iteration(moves[leader], &Params::DEFAULT))
        };
        let [first, second, third] = factors(1_000, [0, 0, 0]);
        assert!(first > second && second > third);
        assert_eq!(factors(1_000, [0, 0, 1])[2], first);
        assert!(factors(10, [0, 0, 0])[2] < 1.0 && third > 1.0);
    }
}
