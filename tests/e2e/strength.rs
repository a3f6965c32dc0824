//! A rating from moves, in `calibrate --player` and in `analyse`, and a bot like one person.

use std::fmt::Write as _;

use plylab_engine::levels::Levels;
use plylab_rules::{Game, San};
use serde_json::Value;

use crate::support::{Lab, shared};

/// Games of `Me`, who has White, opens 1.b3 and then plays as `level`. The latest comes first.
fn own_games(site: &str, level: u32, games: u64) -> String {
    let (levels, mut pgn) = (Levels::of_site(Some(site)), String::new());
    for number in 0..games {
        let year = 2026 - number;
        _ = write!(
            pgn,
            "[Site \"{site}\"]\n[Date \"{year}.01.01\"]\n[White \"Me\"]\n[Black \"p{number}\"]\n\nb3 "
        );
        let mut game = Game::default();
        game.play("b3".parse::<San>().unwrap().to_move(game.position()).unwrap());
        while game.outcome().is_none() && game.moves().len() < 50 {
            let mv = levels.pick(&game, level, number).unwrap();
            _ = write!(pgn, "{} ", San::with_suffix(game.position(), mv));
            game.play(mv);
        }
        pgn += "*\n\n";
    }
    pgn
}

fn ends(estimate: &Value) -> [f64; 2] {
    [0, 1].map(|end| estimate["ci95"][end].as_f64().unwrap())
}

#[test]
fn a_persons_bot_has_their_strength_and_their_opening_and_predicts_them_better() {
    let lab = Lab::new();
    lab.write("me.pgn", own_games("chess.com", 700, 60));
    let summary = lab.run("calibrate --human me.pgn --player me --out me --json").exits(0).json();
    let (rating, forecast) = (&summary["player"]["rating"], &summary["player"]["forecast"]);
    let [low, high] = ends(&rating["rating"]);
    assert!(low < 700.0 && (700.0..1300.0).contains(&high), "{rating}");
    assert!(ends(&forecast["likelihood_ratio"])[0] > 1.0, "{forecast}");

    let own = Levels::load(lab.path("me/levels.toml")).unwrap();
    let chances = own.probabilities(&Game::default(), 700);
    assert!(chances.iter().any(|&(mv, chance)| mv.to().to_string() == "b3" && chance > 0.95));
    let line =
        "match --engine builtin,levels=me/levels.toml --engine builtin,level=700 --games 2 --json";
    let bot = &lab.run(line).exits(0).json()["players"][0];
    assert_eq!((&bot["name"], &bot["effort"]), (&"like me".into(), &"no search".into()));
}

#[test]
fn the_latest_games_are_the_ones_rated_whatever_their_place_in_the_file() {
    let lab = Lab::new();
    let early =
        own_games("chess.com", 300, 50).replace("[Date \"", "[Date \"1000.01.01\"]\n[Was \"");
    lab.write("me.pgn", own_games("chess.com", 1500, 50) + &early);
    let summary = lab.run("calibrate --human me.pgn --player me --json").exits(0).json();
    assert!(ends(&summary["player"]["rating"]["rating"])[0] > 1000.0, "{summary}");
}

#[test]
fn an_analysis_gives_the_same_rating_on_the_players_own_site_and_puts_findable_moves_first() {
    let lab = Lab::new();
    lab.write("me.pgn", own_games("Lichess", 1100, 8));
    let alone = lab.run("calibrate --human me.pgn --player me --json").exits(0).json();
    let line =
        "analyse me.pgn --player me --nodes 500 --looks 1 --puzzles 0 --csv --out run --json";
    let summary = lab.run(line).exits(0).json();
    let strength = &summary["people"][0]["strength"];
    assert_eq!(strength["by_moves"], alone["player"]["rating"]);
    assert_eq!(
        (&strength["levels"], &alone["pool"]),
        (&"lichess-rapid".into(), &"Lichess rapid".into())
    );

    let table = lab.read("run/moments.csv");
    assert!(table.lines().next().unwrap().ends_with(",best_share,played_share"));
    let share = |row: &str| row.rsplit(',').nth(1)?.parse::<f64>().ok();
    let shares: Vec<_> = table.lines().filter_map(share).collect();
    assert!(shares.len() > 4 && shares.iter().rev().is_sorted(), "{shares:?}");
    let (report, level) = (lab.read("run/report.html"), &strength["level"]);
    assert!(report.contains(&format!("Try level {level}")));
    assert_eq!(
        report.matches(&format!("Of players rated {level} in Lichess rapid")).count(),
        shares.len()
    );
}

#[test]
fn a_player_who_cannot_be_rated_is_told_why() {
    let lab = Lab::new();
    lab.write("short.pgn", "[White \"Me\"]\n\n1. e4 e5 2. Nf3 1-0\n");
    lab.write(
        "blitz.pgn",
        "[White \"Me\"]\n[TimeControl \"180\"]\n\n1. e4 e5 2. Nf3 Nc6 3. d4 1-0\n",
    );
    lab.write(
        "old.toml",
        std::fs::read(crate::support::repository("tests/fixtures/0.1.0/levels.toml")).unwrap(),
    );
    for (line, message) in [
        ("--human short.pgn --player you", "no game of \"you\""),
        ("--human short.pgn --player me", "too short"),
        ("--human blitz.pgn --player me", "see --time-class"),
        ("--human blitz.pgn --player me --time-class any --levels old.toml", "no gauge"),
        ("--human short.pgn --player me --fit", "does not go with"),
    ] {
        lab.run(&format!("calibrate {line}")).exits(2).says(message);
    }
}

#[test]
#[ignore = "needs the shared games"]
fn the_moves_of_a_real_beginner_and_a_real_club_player_fit_their_own_rating_and_not_the_others() {
    let games = shared("data/human/chesscom.pgn.zst");
    let [beginner, club] = ["pa86d6643", "p6a446cff"].map(|name| {
        let args = ["calibrate", "--json", "--player", name, "--human", games.to_str().unwrap()];
        Lab::new().run_args(args).exits(0).json()["player"]["rating"].clone()
    });
    for (own, other) in [(&beginner, &club), (&club, &beginner)] {
        let [low, high] = ends(&own["rating"]);
        let fits = |player: &Value| (low..high).contains(&player["site_rating"].as_f64().unwrap());
        assert!(fits(own) && !fits(other), "{own} {other}");
    }
}
