//! Openings for training data: a start, and random moves from it.
//!
//! A network has to learn what a material edge is worth, so these need not be level. Each depends
//! on the seed and its number alone, so any number of them take no memory.

use plylab_rules::{Color, Game, Position, Role, Variant};
use plylab_stats::Rng;
use plylab_tactics::exchange;

use super::{Opening, OpeningRules, book::Book, generator};
use crate::Error;

/// The random moves may leave a side this many centipawns better off than it started, or about to be.
const MAX_SWING: i32 = 500;
/// If so many tries give no opening, the start is played as it is.
const MAX_TRIES: usize = 1_000;

pub(crate) struct VariedOpenings {
    book: Option<Book>,
    variant: Variant,
    random_plies: u32,
    seed: u64,
    skip: u64,
}

impl VariedOpenings {
    pub(crate) fn open(rules: &OpeningRules, random_plies: u32, seed: u64) -> Result<Self, Error> {
        rules.check()?;
        let book = rules.book.as_ref().map(|path| Book::read(path, rules, seed)).transpose()?;
        Ok(Self { book, variant: rules.variant(), random_plies, seed, skip: rules.skip_openings })
    }

    /// How many there are before they repeat, if they are not random.
    pub(crate) fn distinct(&self) -> Option<u64> {
        let starts = if self.variant == Variant::Chess960 { 960 } else { 1 };
        (self.random_plies == 0).then(|| self.book.as_ref().map_or(starts, Book::len))
    }

    /// The opening of a game, numbered from 1.
    pub(crate) fn get(&self, game: u64) -> Opening {
        let index = self.skip + game - 1;
        let mut rng = Rng::stream(self.seed, index);
        let start = match &self.book {
            Some(book) => book.get(index).game,
            None if self.variant == Variant::Standard => Game::default(),
            None => loop {
                if let Some(start) = generator::chess960_start(&mut rng) {
                    break Game::new(start, self.variant);
                }
            },
        };
        // Half get one ply more, so that each side makes the first searched move as often.
        let plies = self.random_plies + u32::from(self.random_plies > 0 && rng.chance(0.5));
        let game = (0..MAX_TRIES).find_map(|_| wander(&start, plies, &mut rng)).unwrap_or(start);
        Opening { number: index + 1, name: String::new(), game }
    }
}

fn wander(start: &Game, plies: u32, rng: &mut Rng) -> Option<Game> {
    let mut game = start.clone();
    for _ in 0..plies {
        let mut moves = game.position().legal_moves();
        // By squares, so that the choice does not depend on the order of generation.
        moves.sort_unstable_by_key(|mv| (mv.from(), mv.to(), mv.promotion()));
        game.play(*rng.choose(&moves)?);
    }
    let (position, mover) = (game.position(), game.position().turn());
    let swing = material_lead(position, mover) - material_lead(start.position(), mover);
    let mut is_lopsided = swing.abs() > MAX_SWING;
    position.each_noisy_move(|mv| {
        is_lopsided |= exchange::gains_at_least(position, mv, MAX_SWING - swing + 1);
    });
    (!is_lopsided && game.outcome().is_none()).then_some(game)
}

fn material_lead(position: &Position, side: Color) -> i32 {
    let count = |color, role| position.pieces(color, role).count().cast_signed();
    let lead = |role| exchange::value(role) * (count(side, role) - count(!side, role));
    Role::ALL.into_iter().map(lead).sum()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn openings_are_distinct_with_either_side_to_move_and_depend_on_their_number_alone() {
        for chess960 in [false, true] {
            let rules = OpeningRules { chess960, ..OpeningRules::default() };
            let openings = VariedOpenings::open(&rules, 8, 1).unwrap();
            let position = |game| *openings.get(game).game.position();
            let all: Vec<Position> = (1..=2_000).map(position).collect();
            assert_eq!(all.iter().map(Position::key).collect::<HashSet<_>>().len(), all.len());
            let white = all.iter().filter(|position| position.turn() == Color::White).count();
            assert!((900..1_100).contains(&white), "{white}");
            assert_eq!(position(77), all[76]);
        }
    }
}
