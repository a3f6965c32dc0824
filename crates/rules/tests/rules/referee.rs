use plylab_rules::{Color, Ending, Game, UciMove, Variant};
use serde_json::Value;

use crate::shared_file;

/// Plays the moves, none of which may follow the end of the game.
fn play<'a>(fen: &str, moves: impl IntoIterator<Item = &'a str>) -> Game {
    let mut game = Game::new(fen.parse().unwrap(), Variant::Standard);
    for text in moves {
        assert_eq!(game.outcome(), None, "before {text} from {fen}");
        game.play(text.parse::<UciMove>().unwrap().to_move(game.position()).unwrap());
    }
    game
}

fn ending(fen: &str, moves: &str) -> Option<Ending> {
    play(fen, moves.split(' ')).outcome().map(|outcome| outcome.ending)
}

#[test]
fn only_a_legal_en_passant_breaks_a_repetition() {
    let moves = "d2d4 e8d8 a1b1 d8e8 b1a1 e8d8 a1b1 d8e8 b1a1";
    assert_eq!(ending("4k3/8/8/8/4p3/8/3P4/K3R3 w - -", moves), Some(Ending::Repetition));
    assert_eq!(ending("4k3/8/8/8/4p3/8/3P4/K6R w - -", moves), None);
}

#[test]
fn a_mate_on_the_hundredth_ply_is_a_mate() {
    let fen = "k7/8/1K6/8/8/8/8/7R w - - 99 70";
    assert_eq!(ending(fen, "h1h8"), Some(Ending::Checkmate));
    assert_eq!(ending(fen, "h1h7"), Some(Ending::FiftyMoves));
}

#[test]
fn a_fallen_flag_draws_against_a_bare_king() {
    assert_eq!(play("k7/8/8/8/8/8/8/K6R w - -", []).flag_fall().winner, None);
    assert_eq!(play("k7/8/8/8/8/8/8/K6R b - -", []).flag_fall().winner, Some(Color::White));
}

#[test]
#[ignore = "needs the shared cases"]
fn shared_cases() {
    let cases: Vec<Value> = serde_json::from_str(&shared_file("cases/referee/cases.json")).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let moves = case["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap());
        let game = play(case["fen"].as_str().unwrap(), moves);
        let outcome =
            if case["flag_falls"].is_string() { Some(game.flag_fall()) } else { game.outcome() };
        let result =
            outcome.map_or("*", |o| o.winner.map_or("1/2-1/2", |color| color.pick("1-0", "0-1")));
        let reason = outcome
            .map_or("none".into(), |o| o.ending.to_string().replace(',', "").replace(' ', "-"));
        assert_eq!(case["result"], result, "{}", case["name"]);
        assert_eq!(case["reason"], reason, "{}", case["name"]);
        assert_eq!(case["final_board"], game.position().to_string().split(' ').next().unwrap());
    }
}
