//! Neither colour may play better than the other.

use plylab_engine::{Engine, Evaluation, Limits, Weights};
use plylab_rules::{Color, Game, Position, Variant};
use plylab_stats::Rng;

/// So few that the order of equal moves decides much of the play.
const NODES: u64 = 150;
/// With 3,000 games, two points are over two standard errors, and more where a game is its mirror's twin.
const OPENINGS: usize = 1_500;
const MAX_PLIES: usize = 160;

/// The positions after two random moves by each side.
fn openings() -> impl Iterator<Item = Position> {
    let mut rng = Rng::new(1);
    let opening = move || {
        (0..4).try_fold(Position::default(), |position, _| {
            Some(position.after(*rng.choose(&position.legal_moves())?))
        })
    };
    std::iter::repeat_with(opening).flatten().take(OPENINGS)
}

/// The board upside down, with the colours swapped.
fn mirror_image(position: &Position) -> Position {
    let fen = position.to_string();
    let fields: Vec<&str> = fen.split(' ').collect();
    let swap = |text: &str| -> String {
        text.chars().map(|c| if c.is_alphabetic() { (c as u8 ^ 32) as char } else { c }).collect()
    };
    let board = swap(&fields[0].rsplit('/').collect::<Vec<_>>().join("/"));
    let (turn, en_passant) = (position.turn().pick('b', 'w'), fields[3].replace('6', "3"));
    format!("{board} {turn} {} {en_passant}", swap(fields[2])).parse().unwrap()
}

fn whites_points(engines: &mut [Engine; 2], start: Position) -> f64 {
    engines.iter_mut().for_each(Engine::new_game);
    let mut game = Game::new(start, Variant::Standard);
    while game.outcome().is_none() && game.moves().len() < MAX_PLIES {
        let engine = &mut engines[game.position().turn().index()];
        game.play(engine.search(&game, &Limits::default().nodes(NODES)).lines[0].moves[0]);
    }
    let winner = game.outcome().and_then(|outcome| outcome.winner);
    winner.map_or(0.5, |color: Color| color.pick(1.0, 0.0))
}

fn assert_white_scores_half(evaluation: Evaluation) {
    let mut engines = Color::ALL.map(|_| Engine::with_evaluation(evaluation.clone()));
    let starts = openings().flat_map(|opening| [opening, mirror_image(&opening)]);
    let points: f64 = starts.map(|start| whites_points(&mut engines, start)).sum();
    let percent = 100.0 * points / (2 * OPENINGS) as f64;
    println!("White scores {percent:.2}%");
    assert!((percent - 50.0).abs() <= 2.0, "White scores {percent:.1}%");
}

#[test]
fn white_scores_half_from_mirrored_openings_with_fitted_weights() {
    assert_white_scores_half(Evaluation::linear());
}

#[test]
fn white_scores_half_from_mirrored_openings_with_a_beginners_weights() {
    assert_white_scores_half(Evaluation::Linear(Weights::beginner().into()));
}
