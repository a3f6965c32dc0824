//! The basic mates, against a defence that knows the distance to mate.

use plylab_endgames::{Tables, Verdict};
use plylab_engine::{Engine, Limits};
use plylab_rules::{Color, Ending, Game, Position, Variant};
use plylab_stats::Rng;

/// About what a move gets in a game of one second a side.
const NODES: u64 = 30_000;
const STARTS: usize = 12;

/// Seeded positions of these white men against a bare king, which White to move wins.
fn won_positions(men: &str, tables: &Tables) -> Vec<Position> {
    let mut rng = Rng::new(1);
    let scattered = std::iter::repeat_with(|| {
        let mut board: Vec<char> = format!("{:1<64}", format!("Kk{men}")).chars().collect();
        rng.shuffle(&mut board);
        let ranks: Vec<String> = board.chunks(8).map(|rank| rank.iter().collect()).collect();
        let run =
            |fen: String, length: usize| fen.replace(&"1".repeat(length), &length.to_string());
        format!("{} w - -", (2..=8).rev().fold(ranks.join("/"), run)).parse().ok()
    });
    let is_won = |position: &Position| matches!(tables.probe(position), Some(Verdict::Win(_)));
    scattered.flatten().filter(is_won).take(STARTS).collect()
}

fn assert_mates_with(men: &str) {
    let tables = Tables::default();
    for start in won_positions(men, &tables) {
        let (mut engine, mut game) = (Engine::default(), Game::new(start, Variant::Standard));
        while game.outcome().is_none() {
            let mv = if game.position().turn() == Color::White {
                engine.search(&game, &Limits::default().nodes(NODES)).lines[0].moves[0]
            } else {
                let moves = tables.moves(game.position()).unwrap();
                moves.into_iter().max_by_key(|&(_, verdict)| verdict).unwrap().0
            };
            game.play(mv);
        }
        assert_eq!(game.outcome().unwrap().ending, Ending::Checkmate, "from {start}");
    }
}

#[test]
fn it_mates_with_a_queen() {
    assert_mates_with("Q");
}

#[test]
fn it_mates_with_a_rook() {
    assert_mates_with("R");
}

#[test]
fn it_mates_with_two_bishops() {
    assert_mates_with("BB");
}
