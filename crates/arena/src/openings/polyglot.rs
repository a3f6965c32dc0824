//! Openings drawn from a Polyglot book, which has weighted moves for positions and no lines.

use std::{
    collections::{HashMap, HashSet},
    io,
};

use esca::polyglot::Book;
use plylab_rules::{Game, Move, Position, UciMove};
use plylab_stats::Rng;

/// A line ends where the book does, or after this many plies unless another length is asked for.
const PLIES: usize = 16;
/// Drawing ends with this many distinct positions, or after this many draws in a row that gave none.
const MAX_LINES: usize = 100_000;
const MAX_REPEATS: u32 = 2_000;

/// Lines to distinct positions, each move drawn by its weight. So the likelier ones come first.
pub(super) fn lines(bytes: Vec<u8>, plies: Option<usize>, seed: u64) -> io::Result<Vec<Vec<Move>>> {
    let book = Book::from_bytes(bytes)?;
    let (mut rng, mut known, mut ends) = (Rng::stream(seed, 1), HashMap::new(), HashSet::new());
    let (mut lines, mut repeats) = (Vec::new(), 0);
    while lines.len() < MAX_LINES && repeats < MAX_REPEATS {
        let mut game = Game::default();
        while game.moves().len() < plies.unwrap_or(PLIES) && game.outcome().is_none() {
            let (moves, weights) = known
                .entry(game.position().key())
                .or_insert_with(|| choices(&book, game.position()));
            if moves.is_empty() {
                break;
            }
            game.play(moves[rng.weighted(weights)]);
        }
        repeats += 1;
        if !game.moves().is_empty()
            && game.outcome().is_none()
            && ends.insert(game.position().key())
        {
            lines.push(game.moves().to_vec());
            repeats = 0;
        }
    }
    Ok(lines)
}

/// The book's moves and their weights. An illegal one belongs to another position with the same key.
fn choices(book: &Book, position: &Position) -> (Vec<Move>, Vec<f64>) {
    let key = esca::Position::from_fen(&position.to_string()).map(|it| it.polyglot_key());
    let entries =
        key.into_iter().flat_map(|key| book.raw_entries(key)).filter(|entry| entry.weight > 0);
    let legal = |entry: esca::polyglot::Raw| {
        let mv = entry.uci()?.parse::<UciMove>().ok()?.to_move(position).ok()?;
        Some((mv, f64::from(entry.weight)))
    };
    entries.filter_map(legal).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_the_book_is_drawn_once_and_a_weight_of_zero_never() {
        // The keys are the test values that the format's description publishes.
        let (start, after_e4) = (0x463b_9618_1691_fc9c_u64, 0x823c_9b50_fd11_4196_u64);
        let entry = |key: u64, from: u16, to: u16, weight: u16| {
            [
                &key.to_be_bytes()[..],
                &(from << 6 | to).to_be_bytes(),
                &weight.to_be_bytes(),
                &[0; 4],
            ]
            .concat()
        };
        let book = [
            entry(start, 12, 28, 9),
            entry(start, 11, 27, 1),
            entry(start, 8, 16, 0),
            entry(after_e4, 51, 35, 1),
        ];
        let drawn = |plies| {
            let text = |line: Vec<Move>| {
                line.iter().map(|mv| mv.to_uci(Default::default()).to_string()).collect()
            };
            let mut lines: Vec<String> =
                lines(book.concat(), plies, 1).unwrap().into_iter().map(text).collect();
            lines.sort();
            lines
        };
        assert_eq!(drawn(None), ["d2d4", "e2e4d7d5"]);
        assert_eq!(drawn(Some(1)), ["d2d4", "e2e4"]);
        assert!(lines(vec![0; 17], None, 1).is_err());
    }
}
