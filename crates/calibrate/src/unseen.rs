//! Every move of the pool, met by the model that never saw its player.

use std::collections::{BTreeMap, HashMap};

use plylab_engine::levels::{Evidence, Levels, Sight, softmax};
use plylab_formats::strength::{Finding, Prediction};
use plylab_rules::Game;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    clusters::{Clusters, mean},
    error::Result,
    fit::Models,
    gauging::Player,
    judge::Pair,
    people::{self, Moment, REGULAR_GAMES, Seat, is_in_band},
    trial::{Contest, Trial},
};

/// The seats that are marked between two writes to the cache.
const ROUND: usize = 2_000;
/// The predicted shares that part the [`findings`].
const SHARES: [f64; 4] = [0.1, 0.25, 0.5, 0.75];

/// Sums over the moves of one seat.
#[derive(Default, Serialize, Deserialize)]
struct Marks {
    moves: u32,
    first_choices: u32,
    /// The probabilities that the level gives them.
    chances: f64,
    evidence: Evidence,
}

pub(crate) struct Unseen<'a> {
    trial: &'a Trial<'a>,
    /// Each player's seats, in a seeded order.
    players: BTreeMap<u64, Vec<(Seat<'a>, Marks)>>,
}

impl<'a> Unseen<'a> {
    pub(crate) fn mark(trial: &'a Trial<'a>, models: &Models) -> Result<Self> {
        let Trial { people, settings, work, .. } = *trial;
        let seats = people.seats_up_to(settings.player_games.max(REGULAR_GAMES));
        let texts: String = models.held_out.iter().map(Levels::to_toml).collect();
        let identity = plylab_store::hash_bytes(texts.as_bytes());
        let mark = |seat: &Seat| {
            let level = settings.ratings().find(|&level| is_in_band(seat.game.rating, level));
            let levels = &models.held_out[people.fold_of(seat.player())];
            Marks::of(seat, levels, level.unwrap_or(settings.focus))
        };
        let mut players = BTreeMap::<_, Vec<_>>::new();
        for (round, part) in seats.chunks(ROUND).enumerate() {
            work.progress("predicting moves", round * ROUND, seats.len())?;
            let moments: Vec<_> = part.iter().copied().flat_map(Seat::moments).collect();
            let key = (&identity, people::fingerprint(&moments), settings.seed);
            let marks: Vec<_> =
                work.remember("marks", key, || Ok(part.par_iter().map(mark).collect()))?;
            for (&seat, marks) in part.iter().zip(marks) {
                players.entry(seat.player()).or_default().push((seat, marks));
            }
        }
        Ok(Self { trial, players })
    }

    pub(crate) fn predictions(&self) -> Vec<Prediction> {
        let settings = self.trial.settings;
        let band = |level| {
            let seats = self.players.values().flat_map(|it| it.iter().take(settings.player_games));
            let sums: Clusters<3> = seats
                .filter(|(seat, marks)| is_in_band(seat.game.rating, level) && marks.moves > 0)
                .map(|(seat, it)| {
                    (seat.player(), [it.moves.into(), it.first_choices.into(), it.chances])
                })
                .collect();
            Prediction {
                level,
                players: sums.players(),
                moves: sums.total()[0] as u64,
                first_choice: sums.estimate(|[moves, first, _]| first / moves),
                sampled_move: sums.estimate(|[moves, _, chances]| chances / moves),
            }
        };
        settings.ratings().map(band).collect()
    }

    /// The players, as a gauge is fitted to them.
    pub(crate) fn players(&self) -> Vec<Player> {
        let player = |(&player, seats): (&u64, &Vec<(Seat, Marks)>)| Player {
            fold: self.trial.people.fold_of(player),
            games: seats.iter().map(|(seat, marks)| (seat.rating(), marks.evidence)).collect(),
        };
        self.players.iter().map(player).collect()
    }
}

impl Marks {
    fn of(seat: &Seat, levels: &Levels, level: u32) -> Self {
        let (mut marks, mut game) = (Self::default(), Game::default());
        for &played in &seat.game.record.moves {
            if game.position().turn() == seat.color {
                let sight = Sight::of(&game);
                let (is_first, chance) = foretold(levels, level, &game, &sight, played);
                marks.moves += 1;
                marks.first_choices += u32::from(is_first);
                marks.chances += chance;
                marks.evidence = marks.evidence + levels.evidence(&sight, played);
            }
            game.play(played);
        }
        marks
    }
}

/// Whether `played` is the level's likeliest move, and its probability.
pub(crate) fn foretold(
    levels: &Levels,
    level: u32,
    game: &Game,
    sight: &Sight,
    played: plylab_rules::Move,
) -> (bool, f64) {
    let chances = softmax(&levels.level_logits(game.position(), sight, level));
    let chances = || sight.moves().iter().zip(&chances);
    let first = chances().max_by(|a, b| a.1.total_cmp(b.1));
    let chance = chances().find(|(mv, _)| **mv == played).map_or(0.0, |(_, &chance)| chance);
    (first.is_some_and(|(&mv, _)| mv == played), chance)
}

/// How often people find the judge's move, which `best` holds, beside how often the model says.
pub(crate) fn findings(trial: &Trial, models: &Models, best: &Contest) -> Vec<Finding> {
    let case = |(moment, pair): (&Moment, &Pair)| {
        let (levels, sight) =
            (&models.held_out[trial.people.fold(moment)], Sight::of(&moment.game()));
        let share = levels.share(&sight, pair.other, moment.rating());
        (moment.player(), share, pair.person == pair.other)
    };
    let cases: Vec<_> = best.moments.par_iter().zip(&best.pairs).map(case).collect();
    let mut groups = HashMap::<_, Vec<_>>::new();
    for case in cases {
        groups.entry(SHARES.partition_point(|&edge| edge <= case.1)).or_default().push(case);
    }
    let finding = |cases: &Vec<(u64, f64, bool)>| Finding {
        positions: cases.len(),
        predicted: cases.iter().map(|it| it.1).sum::<f64>() / cases.len() as f64,
        found: mean(cases.iter().map(|&(player, _, is_found)| (player, is_found.into()))),
    };
    (0..=SHARES.len()).filter_map(|group| groups.get(&group)).map(finding).collect()
}
