//! Endings, against a defence that knows the distance to mate.

mod mates;
#[cfg(not(target_env = "msvc"))]
mod syzygy;

use plylab_endgames::{Tables, Verdict};
use plylab_engine::{Engine, Limits};
use plylab_rules::{Color, Ending, Game, Position, Variant};
use plylab_stats::Rng;

/// Seeded positions of the kings and these men, as FEN writes them, with White to move.
fn scattered(men: &str) -> impl Iterator<Item = Position> {
    let mut rng = Rng::new(1);
    let boards = std::iter::repeat_with(move || {
        let mut board: Vec<char> = format!("{:1<64}", format!("Kk{men}")).chars().collect();
        rng.shuffle(&mut board);
        let ranks: Vec<String> = board.chunks(8).map(|rank| rank.iter().collect()).collect();
        let run =
            |fen: String, length: usize| fen.replace(&"1".repeat(length), &length.to_string());
        format!("{} w - -", (2..=8).rev().fold(ranks.join("/"), run)).parse().ok()
    });
    boards.flatten()
}

/// Has `engine` play White from a dozen won positions of these men, with `nodes` for each move.
fn assert_mates_with(men: &str, engine: &mut Engine, nodes: u64) {
    let tables = Tables::default();
    let is_won = |position: &Position| matches!(tables.probe(position), Some(Verdict::Win(_)));
    for start in scattered(men).filter(is_won).take(12) {
        let mut game = Game::new(start, Variant::Standard);
        engine.new_game();
        while game.outcome().is_none() {
            let mv = if game.position().turn() == Color::White {
                engine.search(&game, &Limits::default().nodes(nodes)).lines[0].moves[0]
            } else {
                let moves = tables.moves(game.position()).unwrap();
                moves.into_iter().max_by_key(|&(_, verdict)| verdict).unwrap().0
            };
            game.play(mv);
        }
        assert_eq!(game.outcome().unwrap().ending, Ending::Checkmate, "from {start}");
    }
}
