//! Openings made from the seed: random moves that end in a quiet, roughly level position.
//!
//! No engine judges them, so a seed gives the same openings to every build.

use plylab_rules::{Bitboard, Color, Game, Position, Role, Variant};
use plylab_stats::Rng;
use plylab_tactics::exchange;

use super::{Opening, name_by_moves};

const PLIES: usize = 8;
/// The most by which the two sides' numbers of legal moves may differ.
const MAX_MOBILITY_GAP: u32 = 4;
const SEEN_BITS: u64 = 1 << 25;

pub(super) struct Generator {
    seed: u64,
    rng: Rng,
    variant: Variant,
    /// A Bloom filter of the positions given out. It never lets one through twice, in fixed memory.
    seen: Vec<u64>,
    made: u64,
    last: Game,
}

impl Generator {
    pub(super) fn new(seed: u64, variant: Variant) -> Self {
        Self {
            seed,
            rng: Rng::new(seed),
            variant,
            seen: vec![0; SEEN_BITS as usize / 64],
            made: 0,
            last: Game::default(),
        }
    }

    /// The opening at `index`. Going back means starting again from the first.
    pub(super) fn get(&mut self, index: u64) -> Opening {
        if index + 1 < self.made {
            *self = Self::new(self.seed, self.variant);
        }
        while self.made <= index {
            if let Some(game) = self.random_line()
                && is_level(game.position())
                && self.is_new(game.position().key())
            {
                (self.last, self.made) = (game, self.made + 1);
            }
        }
        Opening { number: self.made, name: name_by_moves(&self.last, 1), game: self.last.clone() }
    }

    /// Kings stay at home, since losing the right to castle is no level start.
    fn random_line(&mut self) -> Option<Game> {
        let start = if self.variant == Variant::Chess960 {
            chess960_start(&mut self.rng)?
        } else {
            Position::default()
        };
        let mut game = Game::new(start, self.variant);
        for _ in 0..PLIES {
            let mut moves = game.position().legal_moves();
            moves.retain(|&mut mv| game.position().mover(mv) != Role::King);
            // By squares, so that the choice does not depend on the order of generation.
            moves.sort_unstable_by_key(|mv| (mv.from(), mv.to(), mv.promotion()));
            game.play(*self.rng.choose(&moves)?);
        }
        Some(game)
    }

    fn is_new(&mut self, key: u64) -> bool {
        let mut is_new = false;
        for bit in [key % SEEN_BITS, (key >> 32) % SEEN_BITS] {
            let (word, mask) = (&mut self.seen[bit as usize / 64], 1 << (bit % 64));
            is_new |= *word & mask == 0;
            *word |= mask;
        }
        is_new
    }
}

/// Equal material, nothing to be won by a capture for either side, and about equal mobility.
fn is_level(position: &Position) -> bool {
    let Some(passed) = position.after_null_move() else { return false };
    let is_even = |role| {
        position.pieces(Color::White, role).count() == position.pieces(Color::Black, role).count()
    };
    let wins_material = |position: &Position| {
        let mut wins = false;
        position.each_noisy_move(|mv| wins |= exchange::gains_at_least(position, mv, 1));
        wins
    };
    Role::ALL.into_iter().all(is_even)
        && position.count_moves().abs_diff(passed.count_moves()) <= MAX_MOBILITY_GAP
        && !wins_material(position)
        && !wins_material(&passed)
}

/// A shuffled back rank, if its bishops are on both colours. The king goes between the rooks.
pub(super) fn chess960_start(rng: &mut Rng) -> Option<Position> {
    let mut pieces = *b"bbnnqrrr";
    rng.shuffle(&mut pieces);
    let middle_rook = (0..8).filter(|&file| pieces[file] == b'r').nth(1)?;
    pieces[middle_rook] = b'k';
    let rank = str::from_utf8(&pieces).ok()?;
    let start: Position =
        format!("{rank}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq -", rank.to_uppercase())
            .parse()
            .ok()?;
    ((start.pieces(Color::White, Role::Bishop) & Bitboard::DARK).count() == 1).then_some(start)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn openings_are_distinct_and_depend_only_on_seed_and_index() {
        let mut generator = Generator::new(1, Variant::Standard);
        let keys: Vec<u64> =
            (0..50_000).map(|index| generator.get(index).game.position().key()).collect();
        assert_eq!(keys.iter().collect::<HashSet<_>>().len(), keys.len());
        let key = |seed| Generator::new(seed, Variant::Standard).get(999).game.position().key();
        assert_eq!(key(1), keys[999]);
        assert_ne!(key(2), keys[999]);
        assert_eq!(generator.get(7).game.position().key(), keys[7]);
    }

    #[test]
    fn chess960_has_960_start_positions() {
        let mut rng = Rng::new(1);
        let starts: HashSet<u64> =
            (0..30_000).filter_map(|_| Some(chess960_start(&mut rng)?.key())).collect();
        assert_eq!(starts.len(), 960);
    }
}
