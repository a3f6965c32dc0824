//! `--player`: one person's rating by their moves, and levels that play like them.

use std::collections::HashMap;

use plylab_engine::levels::{Levels, Person, Sight};
use plylab_formats::strength::{Forecast, MoveRating, Portrait};
use plylab_judge::Played;
use plylab_rules::{Game, Move, Position};
use rayon::prelude::*;

use crate::{
    Error, Settings,
    clusters::Clusters,
    error::Result,
    own_games::{OwnGames, Search},
    unseen::foretold,
    work::Work,
};

/// The half-moves in which the person's own choices are kept.
const OPENING_PLIES: usize = 24;
/// A choice counts half as much for each so many games that were played after it.
const HALF_LIFE: f64 = 100.0;
/// One met less often than this is no part of a repertoire.
const LEAST_MEETINGS: usize = 2;
/// Older games than these would count for less than a thousandth of a game.
const OPENING_GAMES: usize = 1_000;
/// The latest fifth of the games is held out, if that is from 10 to 200 of them.
const LATER_PART: usize = 5;
const LATER_GAMES: [usize; 2] = [10, 200];

/// What is known of `name`, and their levels.
pub(crate) fn paint(name: &str, settings: &Settings, work: &Work) -> Result<(Portrait, Levels)> {
    let search =
        Search { files: &settings.human, flag: "--human", name, class: settings.time_class };
    let take = |game: &plylab_pgn::Game, color| Ok((game.when(), Played::of(game, color)));
    let OwnGames { mut games, left_out, site } = search.read(take, work)?;
    games.sort_by(|one, other| one.0.cmp(&other.0));
    let games: Vec<_> = games.into_iter().map(|(_, played)| played).collect();
    let mut plain = match &settings.levels {
        Some(path) => Levels::load(path)?,
        None => Levels::clone(Levels::of_site(site)),
    };
    plain.person = None;
    let painter = Painter { name, plain: &plain };
    work.progress("rating the moves", 0, 1)?;
    let (rating, person) = painter.likeness(&games)?;
    work.progress("predicting the later games", 0, 1)?;
    let (forecast, positions) = (painter.forecast(&games), person.positions());
    let portrait =
        Portrait { name: name.into(), games: games.len(), left_out, rating, positions, forecast };
    plain.person = Some(person);
    Ok((portrait, plain))
}

struct Painter<'a> {
    name: &'a str,
    plain: &'a Levels,
}

impl Painter<'_> {
    /// `games` are in the order in which they were played.
    fn likeness(&self, games: &[Played]) -> Result<(MoveRating, Person)> {
        let rating = plylab_judge::rate(self.plain, games).ok_or_else(|| {
            Error::Input(match self.plain.gauge {
                Some(_) => format!("the games of {:?} are too short to be rated", self.name),
                None => "--levels has no gauge to rate moves by: its fit had too few players with \
                         five games, or is of release 0.1.0"
                    .into(),
            })
        })?;
        let person = with_openings(Person::new(self.name, rating.level), games);
        Ok((rating, person))
    }

    fn forecast(&self, games: &[Played]) -> Option<Forecast> {
        let held_out = Some((games.len() / LATER_PART).min(LATER_GAMES[1]))
            .filter(|&it| it >= LATER_GAMES[0])?;
        let (earlier, later) = games.split_at(games.len() - held_out);
        let (rating, person) = self.likeness(earlier).ok()?;
        let levels =
            [self.plain.nearest(rating.site_rating.unwrap_or(rating.rating.value)), person.rating];
        let mut own = self.plain.clone();
        own.person = Some(person);
        let marks = |(number, it): (usize, &Played)| {
            let (mut game, mut marks) = (Game::default(), Vec::new());
            for &mv in &it.moves {
                if game.position().turn() == it.color {
                    let sight = Sight::of(&game);
                    let plain = foretold(self.plain, levels[0], &game, &sight, mv);
                    let own = foretold(&own, levels[1], &game, &sight, mv);
                    let terms = [1.0, plain.0.into(), own.0.into(), libm::log(own.1 / plain.1)];
                    marks.push((number as u64, terms));
                }
                game.play(mv);
            }
            marks
        };
        let marks: Vec<_> = later.par_iter().enumerate().flat_map_iter(marks).collect();
        let (moves, sums) = (marks.len(), marks.into_iter().collect::<Clusters<4>>());
        Some(Forecast {
            games: [earlier.len(), later.len()],
            levels,
            moves,
            first_choice: [sums.estimate(|it| it[1] / it[0])?, sums.estimate(|it| it[2] / it[0])?],
            gain: sums.estimate(|[moves, plain, own, _]| (own - plain) / moves)?,
            likelihood_ratio: sums.estimate(|[moves, .., logs]| libm::exp(logs / moves))?,
        })
    }
}

fn with_openings(mut person: Person, games: &[Played]) -> Person {
    let mut met = HashMap::<u64, Vec<(Position, Move, f64)>>::new();
    for (age, game) in games.iter().rev().take(OPENING_GAMES).enumerate() {
        let (mut position, weight) = (Position::default(), libm::exp2(-(age as f64) / HALF_LIFE));
        for &mv in game.moves.iter().take(OPENING_PLIES) {
            if position.turn() == game.color {
                met.entry(position.key()).or_default().push((position, mv, weight));
            }
            position.play(mv);
        }
    }
    for (position, mv, weight) in met.values().filter(|it| it.len() >= LEAST_MEETINGS).flatten() {
        person.add(position, *mv, *weight);
    }
    person
}
