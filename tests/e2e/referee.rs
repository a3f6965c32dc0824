//! What the referee notes of a game, and how it ends one.

use plylab_pgn::{Game, Reader};
use plylab_rules::{Epd, Position};

use crate::support::{Lab, engine_binary};

fn games(lab: &Lab, folder: &str) -> Vec<Game> {
    Reader::new([lab.path(folder).join("games.pgn")]).strict(true).collect().unwrap().0
}

fn last_position(game: &Game) -> Position {
    game.moves.iter().fold(game.start, |position, &mv| position.after(mv))
}

/// The number after `key` in a move's comment.
fn field(game: &Game, ply: usize, key: &str) -> Option<f64> {
    let words = game.comments(ply).flat_map(str::split_whitespace);
    words
        .filter_map(|word| word.strip_prefix(key)?.trim_end_matches([',', 's']).parse().ok())
        .next()
}

#[test]
fn comments_hold_the_nodes_and_selective_depth_that_the_engine_gave_and_their_scores_are_still_read()
 {
    let lab = Lab::new();
    let engine = format!("{},name=uci,option.Hash=1", engine_binary().display());
    let play = |flags: &str| {
        let line =
            "match --games 2 --depth 3 --max-moves 5 --concurrency 1 --engine builtin --engine";
        lab.run_args(line.split(' ').chain([engine.as_str()]).chain(flags.split(' '))).exits(0);
    };
    play("--out plain");
    play("--out full --pgn-comments nodes,seldepth,timeleft --log uci.log");
    let (plain, full, log) = (games(&lab, "plain"), games(&lab, "full"), lab.read("uci.log"));
    assert!(!lab.read("plain/journal.games").contains("details"));
    assert!(
        !lab.read("plain/games.pgn").contains("n=") && !lab.read("full/games.pgn").contains("tl=")
    );
    for (plain, full) in plain.iter().zip(&full) {
        let scores = |game: &Game| {
            let score = |ply| {
                plylab_pgn::comment::score(game.comments(ply).next()?, plylab_rules::Color::White)
            };
            (1..=game.moves.len()).filter_map(score).collect::<Vec<_>>()
        };
        assert_eq!((scores(full).len(), scores(full)), (10, scores(plain)));
        assert_eq!(
            format!("{:?}", full.scores(Default::default())),
            format!("{:?}", plain.scores(Default::default()))
        );
    }
    // The UCI engine has Black in the first game, after eight plies of opening.
    let said = log.split("< bestmove").map(|search| search.rsplit("< info depth").next().unwrap());
    for (ply, line) in (10..=18).step_by(2).zip(said) {
        let [nodes, seldepth] = ["n=", "sd="].map(|key| field(&full[0], ply, key).unwrap());
        assert!(line.contains(&format!(" seldepth {seldepth} ")), "{seldepth}: {line}");
        assert!(line.contains(&format!(" nodes {nodes} ")), "{nodes}: {line}");
        assert!(field(&full[0], ply - 1, "sd=").unwrap() >= 3.0);
    }
}

#[test]
fn the_time_left_is_the_clock_after_the_move_and_its_increment() {
    let lab = Lab::new();
    let engines = "--engine builtin,tc=0.5+0.05 --engine builtin,nodes=50";
    lab.run(&format!("match {engines} --games 1 --max-moves 3 --pgn-comments timeleft --time-margin 60000 --out run")).exits(0);
    let (game, mut clock) = (&games(&lab, "run")[0], 0.5);
    for ply in [9, 11, 13] {
        let spent = game.comments(ply).next().unwrap().split([' ', '\n', 's']).nth(1).unwrap();
        let (expected, left) =
            ((clock - spent.parse::<f64>().unwrap()).max(0.0) + 0.05, field(game, ply, "tl="));
        clock = left.unwrap();
        assert!((clock - expected).abs() < 0.0025, "{clock} against {expected}");
        assert_eq!(field(game, ply + 1, "tl="), None);
    }
}

#[test]
fn a_resume_may_ask_for_other_comments_and_the_final_positions_follow_the_games() {
    let lab = Lab::new();
    let sprt = "sprt --base builtin,nodes=50 --new builtin,nodes=200 --out run --max-games";
    for rest in ["2", "4 --pgn-comments nodes", "6"] {
        lab.run(&format!("{sprt} {rest}")).exits(3);
    }
    let games = games(&lab, "run");
    let has_nodes: Vec<_> = games.iter().map(|game| field(game, 9, "n=").is_some()).collect();
    assert_eq!(has_nodes, [false, false, true, true, false, false]);
    let fen = |line: &str| line.parse::<Epd>().unwrap().fen().to_string();
    let expected: Vec<_> = games.iter().map(|game| last_position(game).to_string()).collect();
    assert_eq!(lab.read("run/final.epd").lines().map(fen).collect::<Vec<_>>(), expected);
    lab.run("datagen --games 1 --nodes 9 --pgn-comments nodes").exits(2).says("--pgn-comments");
}
