//! What was not tuned: how often a player picks the person's move, and which mistakes it makes.

use plylab_rules::{Move, Position, Role};
use plylab_tactics::{exchange, threats};
use rayon::prelude::*;

use crate::{
    Check, Test, Unit,
    clusters::{Clusters, mean},
    judge::Pair,
    people::Moment,
    verdict::Topic,
};

const FIRST_CHOICE: [f64; 2] = [0.41, 1.0];
const DRAWN_MOVE: [f64; 2] = [0.25, 1.0];
const RATIO: [f64; 2] = [0.8, 1.2];

/// The Win% that a blunder loses.
const BLUNDER: f64 = 15.0;
/// What makes an exchange the win of a piece, in centipawns: a minor piece for a pawn.
const PIECE: i32 = 200;
const OPENING_MOVES: u16 = 10;
/// An endgame has at most this many queens, rooks, bishops and knights.
const ENDGAME_PIECES: u32 = 6;

/// Each move that a player may make in a position, with its probability.
pub(crate) type Chances = Vec<(Move, f64)>;

/// A rate for the person and for the player, in a position where it applies.
type Rates = Option<[f64; 2]>;

/// What can be told of a position without a judge, from all the player's probabilities.
pub(crate) struct Seen {
    player: u64,
    is_first_choice: bool,
    chance: f64,
    hung: Rates,
    taken: Rates,
    mated: Rates,
}

impl Seen {
    pub(crate) fn all(
        moments: &[Moment],
        chances: impl Fn(&Moment) -> Chances + Sync,
    ) -> Vec<Self> {
        let seen =
            |it: &Moment| Self::new(it.player(), it.game().position(), it.played(), &chances(it));
        moments.par_iter().map(seen).collect()
    }

    fn new(player: u64, position: &Position, played: Move, chances: &Chances) -> Self {
        let rates = |holds: &dyn Fn(Move) -> bool| {
            let chance = chances.iter().filter(|&&(mv, _)| holds(mv)).map(|(_, it)| it).sum();
            [f64::from(holds(played)), chance]
        };
        let if_possible = |holds: &dyn Fn(Move) -> bool| {
            chances.iter().any(|it| holds(it.0)).then(|| rates(holds))
        };
        let first = chances.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            player,
            is_first_choice: first.is_some_and(|&(mv, _)| mv == played),
            chance: rates(&|mv| mv == played)[1],
            hung: Some(rates(&|mv| hangs_a_piece(position, mv))),
            taken: if_possible(&|mv| wins_a_piece(position, mv)),
            mated: if_possible(&|mv| position.after(mv).is_checkmate()),
        }
    }
}

/// The opponent can then win a piece more than the move captured.
fn hangs_a_piece(position: &Position, mv: Move) -> bool {
    let won = position.captured(mv).map_or(0, exchange::value);
    threats::best_capture(&position.after(mv)).is_some_and(|(_, lost)| lost - won >= PIECE)
}

fn wins_a_piece(position: &Position, mv: Move) -> bool {
    position.captured(mv).is_some_and(|role| role != Role::Pawn)
        && exchange::gains_at_least(position, mv, PIECE)
}

/// 0 for the opening, 1 for the middlegame and 2 for the endgame.
fn phase(position: &Position) -> usize {
    let others = position.by_role(Role::Pawn) | position.by_role(Role::King);
    match (position.occupied() & !others).count() {
        ..=ENDGAME_PIECES => 2,
        _ => usize::from(position.fullmove_number() > OPENING_MOVES),
    }
}

pub(crate) fn prediction(seen: &[Seen]) -> Test {
    let share = |name, of: fn(&Seen) -> f64, bounds| {
        Check::new(name, Unit::Share, mean(seen.iter().map(|it| (it.player, of(it)))), bounds)
    };
    Topic::Prediction.test(vec![
        share("First choice", |it| it.is_first_choice.into(), FIRST_CHOICE),
        share("Sampled move", |it| it.chance, DRAWN_MOVE),
    ])
}

/// `losses` are those of `pairs`, which are those of `moments`.
pub(crate) fn habits(
    seen: &[Seen],
    moments: &[Moment],
    pairs: &[Pair],
    losses: &[[f64; 2]],
) -> Test {
    let unjudged = |name, rates: fn(&Seen) -> Rates| {
        ratio(name, Unit::Share, seen.iter().filter_map(|it| Some((it.player, rates(it)?))))
    };
    let judged = || moments.iter().map(Moment::player).zip(losses.iter().copied());
    let blunders =
        judged().map(|(player, losses)| (player, losses.map(|it| f64::from(it >= BLUNDER))));
    let mut checks = vec![
        ratio("Blunders", Unit::Share, blunders),
        unjudged("Pieces hung", |it| it.hung),
        unjudged("Free pieces taken", |it| it.taken),
        unjudged("Mates in one played", |it| it.mated),
    ];
    for (index, name) in ["Opening loss", "Middlegame loss", "Endgame loss"].into_iter().enumerate()
    {
        let within = judged().zip(pairs).filter(|(_, pair)| phase(&pair.position) == index);
        checks.push(ratio(name, Unit::WinPercent, within.map(|(losses, _)| losses)));
    }
    Topic::Habits.test(checks)
}

fn ratio(name: &str, unit: Unit, rates: impl Iterator<Item = (u64, [f64; 2])>) -> Check {
    let sums: Clusters<3> =
        rates.map(|(player, [person, other])| (player, [person, other, 1.0])).collect();
    Check::new(name, Unit::Ratio, sums.estimate(|[people, level, _]| level / people), RATIO)
        .between(
            unit,
            sums.estimate(|[people, _, cases]| people / cases),
            sums.estimate(|[_, level, cases]| level / cases),
        )
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    #[test]
    fn a_trade_hangs_nothing_and_a_defended_piece_is_not_free() {
        let position: Position = "4k3/8/2p5/3n4/7b/2N2N2/8/3K4 w - -".parse().unwrap();
        let seen = |text: &str| {
            let mv = text.parse::<San>().unwrap().to_move(&position).unwrap();
            (hangs_a_piece(&position, mv), wins_a_piece(&position, mv))
        };
        assert_eq!(seen("Nxd5"), (false, false));
        assert_eq!(seen("Nxh4"), (false, true));
        assert_eq!(seen("Nb5"), (true, false));
        assert_eq!(seen("Kd2"), (false, false));
    }
}
