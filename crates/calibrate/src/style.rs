//! What whole games look like: their length, openings and endings, and whether a lead is converted.

use std::collections::HashMap;

use plylab_rules::{Color, Game, Move, Position, Role, Square};
use plylab_stats::{Estimate, Rng};
use plylab_tactics::exchange::value;
use rayon::prelude::*;

use crate::{
    Check, Settings, Style, Test, Unit,
    clusters::{Clusters, mean},
    error::Result,
    people::{People, is_in_band},
    record::{Finish, Record},
    verdict::Topic,
    work::{Key, Work},
};

const MATES: [f64; 2] = [0.6, 1.0];
const MEDIAN_PLIES: [f64; 2] = [45.0, 130.0];
const DIFFERENCE: [f64; 2] = [-0.1, 0.1];

/// A position is won once a side has led by this much material for this many plies on end.
const WINNING_LEAD: i32 = 500;
const HELD_PLIES: usize = 4;
/// The histogram of lengths ends here, and longer games count in its last bar.
const LONGEST: usize = 300;
/// The plies in each bar of [`Style::lengths`].
const BAR: usize = 20;
/// Each choice in the opening, and the squares that the moves up to it go to. A band has too few
/// players to tell any rarer choice to within [`DIFFERENCE`].
const OPENINGS: [(&str, &[Square]); 3] = [
    ("Opens 1.e4", &[Square::E4]),
    ("Opens 1.d4", &[Square::D4]),
    ("Meets 1.e4 with e5", &[Square::E4, Square::E5]),
];

/// Of the people's games in one band. A game counts with the player who has more of them, and
/// what one side does counts with that player, up to the cap.
pub(crate) fn of_people(people: &People, level: u32) -> Style {
    let games: Vec<_> = people.pool.iter().filter(|it| is_in_band(it.rating, level)).collect();
    let mut counts = HashMap::<u64, usize>::new();
    games.iter().flat_map(|it| it.players).for_each(|it| *counts.entry(it).or_default() += 1);
    let busier =
        |[white, black]: [u64; 2]| if counts[&black] > counts[&white] { black } else { white };
    let games: Vec<_> = games.iter().map(|it| (busier(it.players), &it.record)).collect();
    let seats = people.seats().into_iter().filter(|it| is_in_band(it.game.rating, level));
    let sides: Vec<_> = seats.map(|it| (it.player(), &it.game.record, it.color)).collect();
    of_games(&games, &sides)
}

/// The style of `pick`'s games against itself from the start position. `key` names it in the cache.
pub(crate) fn of_player(
    key: impl Key,
    pick: impl Fn(&Game, u64) -> Option<Move> + Sync,
    games: u64,
    settings: &Settings,
    work: &Work,
) -> Result<Style> {
    work.remember("style", (key, games, settings.seed), || {
        work.progress("playing itself", 0, 1)?;
        let play = |number| {
            work.go_on()?;
            let (mut game, seed) = (Game::default(), Rng::stream(settings.seed, number).next_u64());
            while game.outcome().is_none()
                && let Some(mv) = pick(&game, seed)
            {
                game.play(mv);
            }
            Ok(Record::of(&game))
        };
        let records = (0..games).into_par_iter().map(play).collect::<Result<Vec<_>>>()?;
        let games: Vec<_> = (0..).zip(&records).collect();
        let both = |&(number, game)| Color::ALL.map(|color| (number, game, color));
        Ok(of_games(&games, &games.iter().flat_map(both).collect::<Vec<_>>()))
    })
}

/// Each game, and each side of one, comes with the cluster that it is resampled in.
fn of_games(games: &[(u64, &Record)], sides: &[(u64, &Record, Color)]) -> Style {
    let habit = |holds: &dyn Fn(&Record, Color) -> Option<bool>| {
        let case = |&(cluster, game, color)| Some((cluster, holds(game, color)?.into()));
        mean(sides.iter().filter_map(case))
    };
    let share = |holds: &dyn Fn(&Record) -> Option<bool>| {
        mean(games.iter().filter_map(|&(cluster, game)| Some((cluster, holds(game)?.into()))))
    };
    let finish = |finish| share(&|game| Some(game.finish == finish));
    let is_played_out = |game: &Record| !matches!(game.finish, Finish::GivenUp | Finish::CutShort);
    let played_out = |finish| share(&|it| is_played_out(it).then_some(it.finish == finish));
    let length = |&(cluster, game): &(u64, &Record)| {
        (cluster, std::array::from_fn(|it| f64::from(it == game.moves.len().min(LONGEST - 1))))
    };
    let lengths: Clusters<LONGEST> = games.iter().map(length).collect();
    let bar = |(index, counts): (usize, &[f64])| {
        (index * BAR + BAR / 2, counts.iter().sum::<f64>() / games.len().max(1) as f64)
    };
    let opened = |(name, line): (&str, &[Square])| {
        Some((name.to_owned(), habit(&|game, color| follows(&game.moves, color, line))?))
    };
    Style {
        games: games.len(),
        median_plies: lengths.estimate(median),
        mates: finish(Finish::Mate),
        played_out_mates: played_out(Finish::Mate),
        given_up: finish(Finish::GivenUp),
        cut_short: finish(Finish::CutShort),
        stalemates: played_out(Finish::Stalemate),
        converted: habit(&|game, color| {
            let is_case = game.finish != Finish::CutShort && leader(&game.moves) == Some(color);
            is_case.then_some(game.winner == Some(color))
        }),
        openings: OPENINGS.into_iter().filter_map(opened).collect(),
        lengths: lengths.total().chunks(BAR).enumerate().map(bar).collect(),
        _non_exhaustive: (),
    }
}

/// People resign and lose on time, so the length and the mates have bounds of their own.
pub(crate) fn compare(level: &Style, people: &Style) -> Test {
    let difference = |name: &str, people: Option<Estimate>, level: Option<Estimate>| {
        let value = people.zip(level).map(|(people, level)| {
            let reach = |side: usize| {
                (level.ci95[side] - level.value).hypot(people.ci95[1 - side] - people.value)
            };
            let value = level.value - people.value;
            Estimate { value, ci95: [value - reach(0), value + reach(1)] }
        });
        Check::new(name, Unit::Difference, value, DIFFERENCE).between(Unit::Share, people, level)
    };
    let mut checks = vec![
        Check::new("Median length", Unit::Plies, level.median_plies, MEDIAN_PLIES).between(
            Unit::Plies,
            people.median_plies,
            level.median_plies,
        ),
        Check::new("Ends in mate, if played out", Unit::Share, level.mates, MATES).between(
            Unit::Share,
            people.played_out_mates,
            level.mates,
        ),
        difference("Stalemates", people.stalemates, level.stalemates),
        difference("Won positions converted", people.converted, level.converted),
    ];
    for (name, _) in OPENINGS {
        let [people, level] = [people, level]
            .map(|style| style.openings.iter().find(|it| it.0 == name).map(|it| it.1));
        checks.push(difference(name, people, level));
    }
    Topic::Games.test(checks)
}

fn median(counts: [f64; LONGEST]) -> f64 {
    let mut left = counts.iter().sum::<f64>() / 2.0;
    let middle = counts.iter().position(|count| {
        left -= count;
        left <= 0.0
    });
    middle.map_or(f64::NAN, |plies| plies as f64)
}

/// Whether `color` played the last move of `line`, if it had that choice.
fn follows(moves: &[Move], color: Color, line: &[Square]) -> Option<bool> {
    let (&last, before) = line.split_last()?;
    let is_reached = moves.iter().zip(before).all(|(mv, &to)| mv.to() == to);
    let choice = moves.get(before.len())?;
    (is_reached && before.len() % 2 == color.index()).then(|| choice.to() == last)
}

/// The first side to have a won position.
fn leader(moves: &[Move]) -> Option<Color> {
    let leaders = moves.iter().scan(Position::default(), |position, &mv| {
        position.play(mv);
        let material = |color| -> i32 {
            Role::ALL.iter().map(|&it| value(it) * position.pieces(color, it).count() as i32).sum()
        };
        Some(Color::ALL.into_iter().find(|&it| material(it) - material(!it) >= WINNING_LEAD))
    });
    let leaders: Vec<_> = leaders.collect();
    leaders
        .windows(HELD_PLIES)
        .find_map(|it| it[0].filter(|_| it.iter().all(|side| *side == it[0])))
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    fn moves(text: &str) -> Vec<Move> {
        let mut game = Game::default();
        for word in text.split(' ') {
            game.play(word.parse::<San>().unwrap().to_move(game.position()).unwrap());
        }
        game.moves().to_vec()
    }

    #[test]
    fn an_opening_choice_counts_only_for_the_side_that_had_it() {
        let choices = |text, color| OPENINGS.map(|(_, line)| follows(&moves(text), color, line));
        assert_eq!(choices("e4 c5", Color::White), [Some(true), Some(false), None]);
        assert_eq!(choices("e4 c5", Color::Black), [None, None, Some(false)]);
        assert_eq!(choices("e4 e5", Color::Black), [None, None, Some(true)]);
        assert_eq!(choices("d4 e5", Color::Black), [None; 3]);
    }

    #[test]
    fn a_lead_has_to_outlast_the_recapture() {
        assert_eq!(leader(&moves("d4 e5 dxe5 d6 exd6 Qxd6 Qxd6 Bxd6 a3 a6 b3 b6")), None);
        assert_eq!(leader(&moves("e4 e5 Qh5 Nf6 a3 Nxh5 b3 a6 c3")), Some(Color::Black));
    }
}
