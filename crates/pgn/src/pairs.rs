//! Finds the games that were played twice from one opening, with colours reversed.
//!
//! PGN has no tag for this, and a runner with several games in flight writes them out of order.
//! So games are paired by their players and by how many first moves they share, the most first.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use plylab_rules::{Color, Position};

use crate::Game;

/// The numbers of plies, after the start position or the marked book, that are compared.
const DEPTHS: [usize; 7] = [24, 16, 12, 8, 6, 4, 0];

/// What [`find_pairs`] needs to know of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairKey {
    /// A hash of the two names, in either order, and of the opening if it is marked.
    setting: u64,
    /// Whether White's name sorts first. `None` if the names do not tell the players apart.
    is_in_order: Option<bool>,
    /// Whether the game has a start position or book moves, which are enough to go by.
    has_opening: bool,
    first_moves: [u32; DEPTHS.len()],
}

impl Game {
    /// The number of first moves that comments mark as from a book, as match runners do.
    pub fn book_plies(&self) -> usize {
        let is_book = |text: &str| {
            text.split([',', ' ']).next().is_some_and(|word| word.eq_ignore_ascii_case("book"))
        };
        (1..=self.moves.len()).take_while(|&ply| self.comments(ply).any(is_book)).count()
    }
}

impl PairKey {
    /// The key of a game, or `None` if it has no marked opening, and lacks two names or four half-moves.
    pub fn of(game: &Game) -> Option<Self> {
        let (book, played) = game.moves.split_at(game.book_plies());
        let has_opening = !book.is_empty() || game.start != Position::default();
        let [white, black] = Color::ALL.map(|color| game.player(color));
        let is_named = white != black && white != "?" && black != "?";
        // Two results with no moves have no opening in common.
        if !has_opening && (!is_named || played.len() < DEPTHS[DEPTHS.len() - 2]) {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        (white.min(black), white.max(black), game.start.key()).hash(&mut hasher);
        book.iter().for_each(|mv| hasher.write_u16(mv.to_bits()));
        let first_moves = DEPTHS.map(|depth| {
            let mut hasher = DefaultHasher::new();
            played.iter().take(depth).for_each(|mv| hasher.write_u16(mv.to_bits()));
            hasher.finish() as u32
        });
        let is_in_order = is_named.then(|| white < black);
        Some(Self { setting: hasher.finish(), is_in_order, has_opening, first_moves })
    }
}

/// The places in `keys` of the two games of each pair, the earlier first. No game is in two pairs.
///
/// ```
/// use plylab_pgn::{PairKey, Reader, Text, find_pairs};
///
/// let game = |white, black, first| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. {first} {{book}} *\n\n");
/// let pgn = game("new", "old", "e4") + &game("new", "old", "d4") + &game("old", "new", "e4");
/// let (games, _) = Reader::from_text(Text::new("match.pgn", std::io::Cursor::new(pgn))?).collect()?;
/// assert_eq!(find_pairs(&Vec::from_iter(games.iter().map(PairKey::of))), [[0, 2]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_pairs(keys: &[Option<PairKey>]) -> Vec<[usize; 2]> {
    let mut is_paired = vec![false; keys.len()];
    let mut pairs = Vec::new();
    for (level, depth) in DEPTHS.into_iter().enumerate() {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for (game, key) in keys.iter().enumerate() {
            let Some(key) = key.filter(|key| !is_paired[game] && (depth > 0 || key.has_opening))
            else {
                continue;
            };
            let place = |is_in_order| (key.setting, key.first_moves[level], is_in_order);
            let reversed = place(key.is_in_order.map(|is_in_order| !is_in_order));
            match waiting.get_mut(&reversed).and_then(VecDeque::pop_front) {
                Some(partner) => {
                    (is_paired[partner], is_paired[game]) = (true, true);
                    pairs.push([partner, game]);
                }
                None => waiting.entry(place(key.is_in_order)).or_default().push_back(game),
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Reader, Text};

    fn pairs(games: &[(&str, &str, &str)]) -> Vec<[usize; 2]> {
        let text = |(white, black, moves): &_| {
            format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} 1-0\n\n")
        };
        let pgn: String = games.iter().map(text).collect();
        let reader = Reader::from_text(Text::new("test", std::io::Cursor::new(pgn)).unwrap());
        let keys: Vec<_> = reader.collect().unwrap().0.iter().map(PairKey::of).collect();
        let mut pairs = find_pairs(&keys);
        pairs.sort_unstable();
        pairs
    }

    #[test]
    fn games_written_out_of_order_find_the_partner_with_most_moves_in_common() {
        let found = pairs(&[
            ("a", "b", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4"),
            ("b", "a", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3"),
            ("c", "a", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4"),
            ("b", "a", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6"),
            ("a", "b", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. b4"),
            ("a", "c", "1. e4 c5 2. Nf3 d6"),
        ]);
        assert_eq!(found, [[0, 3], [1, 4]]);
    }

    #[test]
    fn a_marked_book_is_enough_but_the_colours_must_be_reversed() {
        let found = pairs(&[
            ("a", "b", "1. d4 {book} d5 2. c4"),
            ("a", "b", "1. d4 {book} d5 2. c4"),
            ("b", "a", "1. d4 {book} Nf6 2. Nf3"),
        ]);
        assert_eq!(found, [[0, 2]]);
    }
}
