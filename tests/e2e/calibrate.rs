//! The levels as players, and `plylab calibrate`.

use std::fmt::Write as _;

use plylab_engine::levels::Levels;
use plylab_rules::{Game, San};
use serde_json::{Value, json};

use crate::support::{Lab, engine_binary, repository, shared};

/// Rapid games of made-up people, who play as the shipped level `plays` and are rated `rated`.
fn people(site: &str, bands: &[(u32, u32)], games: u64) -> String {
    let mut pgn = String::new();
    for (&(rated, plays), number) in bands.iter().flat_map(|it| (0..games).map(move |n| (it, n))) {
        _ = write!(
            pgn,
            "[Site \"{site}\"]\n[White \"w{rated}-{number}\"]\n[Black \"b{rated}-{number}\"]\n\
             [WhiteElo \"{rated}\"]\n[BlackElo \"{rated}\"]\n[TimeControl \"600\"]\n\n"
        );
        let (mut game, seed) = (Game::default(), number << 16 | u64::from(rated));
        while game.outcome().is_none() && game.moves().len() < 50 {
            let mv = Levels::shipped().pick(&game, plays, seed).unwrap();
            _ = write!(pgn, "{} ", San::with_suffix(game.position(), mv));
            game.play(mv);
        }
        pgn += "*\n\n";
    }
    pgn
}

fn statuses(summary: &Value) -> Vec<&str> {
    summary["tests"].as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap()).collect()
}

#[test]
fn levels_need_no_limit_and_play_the_same_games_at_any_concurrency() {
    let lab = Lab::new();
    lab.write("mine.toml", std::fs::read(repository("data/levels.toml")).unwrap());
    let play = |more: &str| {
        let players = "--engine builtin,level=1100 --engine builtin,level=300";
        lab.run(&format!("match --json --games 40 {players}{more}")).exits(0).json()
    };
    let summary = play(" --concurrency 1 --out one");
    play(",levels=mine.toml --concurrency 32 --out many");
    assert_eq!(lab.games("one"), lab.games("many"));
    assert_eq!(summary["players"][0]["name"], "level 1100");
    assert!(summary["wins"].as_u64().unwrap() > 30, "{summary}");
}

#[test]
fn the_uci_engine_plays_a_level_and_repeats_it_with_a_seed() {
    let lab = Lab::new();
    let level = format!("{},level=300,option.Seed=7", engine_binary().display());
    for out in ["a", "b"] {
        let rest = "--engine builtin --games 2 --nodes 500 --concurrency 1 --json --out";
        let args = ["match", "--engine", &level].into_iter().chain(rest.split(' ')).chain([out]);
        assert_eq!(lab.run_args(args).exits(0).json()["losses"], 2);
    }
    assert_eq!(lab.games("a"), lab.games("b"));
}

#[test]
fn bad_levels_and_unsuitable_games_are_refused() {
    let lab = Lab::new();
    lab.write("bad.toml", "version = 1\npool = 3\n");
    lab.write("few.pgn", people("chess.com", &[(300, 300)], 2));
    lab.write("other.pgn", people("https://lichess.org/x", &[(500, 500)], 2));
    for (line, message) in [
        (
            "match --games 2 --engine builtin,level=100 --engine builtin,level=500",
            "from 300 to 3200",
        ),
        ("calibrate --levels bad.toml", "bad.toml:2:"),
        ("calibrate --figures bad.toml", "bad.toml:2:"),
        ("calibrate --engine builtin", "--engine needs --human"),
        ("calibrate --focus 550", "a multiple of 200"),
        ("calibrate --judge builtin --human few.pgn", "needs at least 20 players rated 200 to 399"),
        ("calibrate --judge builtin --human few.pgn --human other.pgn", "different scales"),
        ("calibrate --results few.pgn --bot nobody", "no game of \"nobody\""),
    ] {
        lab.run(line).exits(2).says(message);
    }
}

#[test]
fn a_refit_makes_all_seven_tests_and_levels_that_play_whatever_the_threads() {
    let lab = Lab::new();
    lab.write("people.pgn", people("chess.com", &[(300, 300), (500, 1100)], 60));
    let run = |more: &str| {
        let sizes = "--highest 500 --folds 2 --moves 500 --games 10";
        let judges = "--judge builtin,depth=2 --second-judge builtin,depth=1";
        lab.run(&format!("calibrate --json --human people.pgn {judges} {sizes} {more}"))
            .exits(0)
            .json()
    };
    let summary = run("--threads 1 --out one");
    assert_eq!(run("--threads 3 --out three"), summary);
    assert_eq!(run("--out one"), summary, "from the cache");
    assert_eq!(lab.read("one/levels.toml"), lab.read("three/levels.toml"));
    assert_eq!(statuses(&summary).iter().filter(|&&it| it != "not_measured").count(), 7);
    assert_ne!(statuses(&summary)[0], "passed", "so few moves cannot place a level");
    // A guess would be right about once in 25 times.
    assert!(
        summary["tests"][1]["checks"][0]["value"]["value"].as_f64().unwrap() > 0.15,
        "{summary}"
    );
    lab.run("calibrate --levels one/levels.toml --figures one/figures.toml --games 10").exits(0);
}

#[test]
fn a_bot_that_plays_like_some_people_gets_their_rating() {
    let lab = Lab::new();
    // On this made-up scale, the shipped level 700 is rated 500.
    lab.write("people.pgn", people("chess.com", &[(300, 300), (500, 700), (700, 1100)], 100));
    let line = "calibrate --json --human people.pgn --highest 700 --judge builtin,depth=2 \
                --engine builtin,level=700 --engine-moves 5000";
    let summary = lab.run(line).exits(0).json();
    let rating = &summary["engines"][0]["rating"];
    let [low, high] = [0, 1].map(|end| rating["ci95"][end].as_f64().unwrap());
    assert!((350.0..500.0).contains(&low) && (500.0..650.0).contains(&high), "{rating}");
}

#[test]
fn a_rating_beyond_the_people_says_so_on_the_terminal_and_in_the_headline() {
    let lab = Lab::new();
    lab.write("people.pgn", people("chess.com", &[(300, 300), (500, 500)], 30));
    let line = "calibrate --human people.pgn --highest 500 --judge builtin,depth=2 \
                --engine builtin,level=1500 --out run";
    let text = lab.run(line).exits(0).stdout;
    assert!(text.contains("level 1500, no search") && !text.contains("nodes="), "{text}");
    assert!(text.contains("a guess beyond the people's ratings"), "{text}");
    assert!(text.contains("is beyond the data: it errs less"), "{text}");
}

#[test]
fn the_lichess_levels_are_tested_by_name_against_their_own_figures() {
    let summary =
        Lab::new().run("calibrate --levels lichess-rapid --games 10 --json").exits(0).json();
    assert_eq!((&summary["pool"], &summary["focus"]), (&json!("Lichess rapid"), &json!(1100)));
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
#[ignore = "needs Stockfish and the shared games"]
fn a_small_sample_of_real_games_rates_level_500_between_375_and_625() {
    let games = shared("data/human/chesscom.pgn.zst");
    let args = "calibrate --json --engine builtin,level=500 --human".split(' ');
    let summary = Lab::new().run_args(args.chain(games.to_str())).exits(0).json();
    let rating = &summary["engines"][0]["rating"];
    assert!((375.0..625.0).contains(&rating["value"].as_f64().unwrap()), "{rating}");
}

#[test]
fn without_people_the_pipeline_says_what_it_could_not_measure() {
    let lab = Lab::new();
    let ran = lab.run("run calibrate --set games=10 --out run --json").exits(0);
    let summary = &ran.json()["stages"][0]["summary"];
    let measured: Vec<_> = statuses(summary).iter().map(|&it| it != "not_measured").collect();
    assert_eq!(measured, [false, false, false, true, false, false, true]);
    assert!(lab.read("run/report.html").contains("no rating is measured"));
}

#[test]
fn results_rate_a_bot_and_say_how_many_more_games_it_takes() {
    let lab = Lab::new();
    let game = |n: u32| {
        let result = if n.is_multiple_of(2) { "1-0" } else { "0-1" };
        format!("[White \"<b>\"]\n[Black \"p{n}\"]\n[BlackElo \"640\"]\n\n1. e4 e5 {result}\n\n")
    };
    lab.write("bot.pgn", (0..40).map(game).collect::<String>());
    let odds = "[FEN \"4k3/4p3/8/8/8/8/4P3/3QK3 w - - 0 1\"]\n";
    lab.write("more.pgn", game(0) + odds + &game(40));
    let line = "calibrate --results bot.pgn --results more.pgn --bot <b> --out run --json";
    let summary = lab.run(line).exits(0).json();
    let found = &summary["performance"];
    assert_eq!(found["left_out"], json!({ "not from the start position": 1, "repeated": 1 }));
    assert!((found["rating"]["value"].as_f64().unwrap() - 640.0).abs() < 0.01);
    // At an even score, ±50 takes (1.96 × 347 / 50)² = 185 games.
    assert!((145..170).contains(&found["games_needed"].as_u64().unwrap()), "{found}");
    assert!(!lab.read("run/report.html").contains("<b>"));
}
