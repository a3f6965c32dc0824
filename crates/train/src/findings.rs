//! What the finished network makes of the games held out, as the engine evaluates it.
//!
//! The positions of a game are alike, so each interval takes a game as one observation.

use plylab_engine::nnue::Network;
use plylab_rules::{Position, Role};
use plylab_samples::{Sample, bullet};
use plylab_stats::{Estimate, student_95};
use rayon::prelude::*;

use crate::{
    Miss, PieceValues,
    kernel::{expected_score, target},
};

const WORST_SHOWN: usize = 12;
/// Pieces are valued where the network has neither side further ahead than this, in centipawns.
const LEVEL: i32 = 200;
/// And in about this many positions, evenly spread, since each takes an evaluation for every piece.
const VALUED_POSITIONS: usize = 8_000;
/// With fewer games that have a piece, its interval would not hold.
const MIN_GAMES: usize = 30;

/// The sum of some values within one game, and their number.
#[derive(Clone, Copy, Default)]
struct Total {
    sum: f64,
    count: f64,
}

impl Total {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1.0);
    }
}

/// A figure, and how far each game moves it from what the others say. By the delta method, the sum of
/// their squares is its variance.
struct Figure {
    value: f64,
    influences: Vec<f64>,
}

impl Figure {
    /// The mean over all games' values, if at least `least` games have any.
    fn mean(games: impl Iterator<Item = Total> + Clone, least: usize) -> Option<Self> {
        let count: f64 = games.clone().map(|game| game.count).sum();
        let value = games.clone().map(|game| game.sum).sum::<f64>() / count;
        let influences =
            games.clone().map(|game| (game.sum - value * game.count) / count).collect();
        (games.filter(|game| game.count > 0.0).count() >= least)
            .then_some(Self { value, influences })
    }

    fn divided_by(&self, other: &Self) -> Self {
        let value = self.value / other.value;
        let both = self.influences.iter().zip(&other.influences);
        Self {
            value,
            influences: both.map(|(own, others)| (own - value * others) / other.value).collect(),
        }
    }

    fn estimate(&self) -> Estimate {
        let games = self.influences.len() as f64;
        let variance = self.influences.iter().map(|x| x * x).sum::<f64>() * games / (games - 1.0);
        let margin = student_95(games as u64 - 1) * variance.sqrt();
        Estimate { value: self.value, ci95: [self.value - margin, self.value + margin] }
    }
}

/// The interval of the loss, which takes two games or more.
pub(crate) fn loss_interval(
    network: &Network,
    games: &[Vec<Sample>],
    lambda: f64,
) -> Option<[f64; 2]> {
    let total = |game: &Vec<Sample>| {
        let mut total = Total::default();
        for sample in game {
            let predicted = expected_score(network.evaluate(&sample.position) as f32);
            total
                .add(f64::from(predicted - target(&bullet::encode(sample), lambda as f32)).powi(2));
        }
        total
    };
    let totals: Vec<Total> = games.par_iter().map(total).collect();
    Some(Figure::mean(totals.into_iter(), 2)?.estimate().ci95.map(|end| end.max(0.0)))
}

pub(crate) fn piece_values(network: &Network, games: &[Vec<Sample>]) -> Option<PieceValues> {
    let stride = games.iter().map(Vec::len).sum::<usize>().div_ceil(VALUED_POSITIONS).max(1);
    let totals = |(index, game): (usize, &Vec<Sample>)| {
        let mut totals = [Total::default(); 5];
        for sample in game.iter().skip(index % stride).step_by(stride) {
            add_falls(network, &sample.position, &mut totals);
        }
        totals
    };
    let games: Vec<[Total; 5]> = games.par_iter().enumerate().map(totals).collect();
    let mean = |role: Role| Figure::mean(games.iter().map(|game| game[role.index()]), MIN_GAMES);
    // Nothing can be measured in pawns that may be worth nothing.
    let pawn = mean(Role::Pawn).filter(|pawn| pawn.estimate().ci95[0] > pawn.value / 2.0)?;
    let in_pawns = |role| Some(mean(role)?.divided_by(&pawn).estimate());
    Some(PieceValues {
        pawn_centipawns: pawn.estimate(),
        knight: in_pawns(Role::Knight)?,
        bishop: in_pawns(Role::Bishop)?,
        rook: in_pawns(Role::Rook)?,
        queen: in_pawns(Role::Queen)?,
        _non_exhaustive: (),
    })
}

/// Takes each piece of a level position off in turn, and adds up by role what its owner loses.
fn add_falls(network: &Network, position: &Position, totals: &mut [Total; 5]) {
    let whole = network.evaluate(position);
    if whole.abs() > LEVEL {
        return;
    }
    let pieces = || {
        position
            .occupied()
            .into_iter()
            .filter_map(|square| Some((position.piece_at(square)?, square)))
    };
    for (piece, gone) in pieces().filter(|(piece, _)| piece.role != Role::King) {
        let rest =
            Position::from_pieces(position.turn(), pieces().filter(|&(_, square)| square != gone));
        if let Some(rest) = rest.filter(|rest| !rest.is_check()) {
            let sign = if piece.color == position.turn() { 1 } else { -1 };
            totals[piece.role.index()].add((sign * (whole - network.evaluate(&rest))).into());
        }
    }
}

/// By the gap in expected score, so that +8 against +12 is no great miss.
pub(crate) fn worst(network: &Network, games: &[Vec<Sample>]) -> Vec<Miss> {
    let worst_of_game = |game: &Vec<Sample>| {
        let misses = game.iter().filter_map(|sample| {
            let whites = network.evaluate(&sample.position) * sample.position.turn().pick(1, -1);
            let search = sample.score.centipawns()?;
            let gap = (expected_score(whites as f32) - expected_score(search.into())).abs();
            Some((gap, *sample, whites, search))
        });
        misses.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut misses: Vec<_> = games.par_iter().filter_map(worst_of_game).collect();
    misses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let miss = |(_, sample, network, search): (f32, Sample, i32, i16)| Miss {
        fen: sample.position.to_string(),
        network,
        search: search.into(),
        result: sample.result.score(),
        _non_exhaustive: (),
    };
    misses.into_iter().take(WORST_SHOWN).map(miss).collect()
}

#[cfg(test)]
mod tests {
    use plylab_stats::Rng;

    use super::*;

    #[test]
    fn a_ratio_of_means_over_unlike_games_is_covered_95_times_in_100() {
        let mut rng = Rng::new(1);
        let mut covers = || {
            let game = |_| {
                let (mood, mut totals) = (rng.normal(), [Total::default(); 2]);
                for _ in 0..=rng.below(20) {
                    totals[0].add(100.0 + 20.0 * mood + 30.0 * rng.normal());
                    totals[1].add(300.0 - 20.0 * mood + 30.0 * rng.normal());
                }
                totals
            };
            let games: Vec<[Total; 2]> = (0..100).map(game).collect();
            let [pawn, knight] =
                [0, 1].map(|role| Figure::mean(games.iter().map(|game| game[role]), 2).unwrap());
            knight.divided_by(&pawn).estimate().covers(3.0)
        };
        let covered = (0..2000).filter(|_| covers()).count();
        assert!((1860..=1935).contains(&covered), "{covered} of 2000");
    }
}
