//! What a report tells an engine author.

use plylab_pgn::{Game, Reader, ScoreRules};
use plylab_rules::{Color, Eval};
use serde_json::Value;

use crate::{fixtures::releases, support::Lab};

const MATCH: &str = "match --engine builtin,name=<i>new,nodes=300 --engine builtin,name=base,nodes=900 \
                     --resign moves=3,score=600 --out M";

fn games(lab: &Lab) -> Vec<Game> {
    Reader::new([lab.path("M/games.pgn")]).collect().unwrap().0
}

/// The text between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

/// The games that a report has on its boards.
fn shown_games(report: &str) -> Vec<usize> {
    between(report, "<strong>Game ", ".").into_iter().map(|it| it.parse().unwrap()).collect()
}

fn color_of_new(game: &Game) -> Color {
    if game.player(Color::White) == "<i>new" { Color::White } else { Color::Black }
}

#[test]
fn a_match_shows_its_worst_pairs_with_the_scores_and_depths_of_its_pgn() {
    let lab = Lab::new();
    lab.run(&format!("{MATCH} --games 40")).exits(0);
    let (report, games) = (lab.read("M/report.html"), games(&lab));
    assert!(
        ["<i>new", "<script", "NaN", "Results by opening"].iter().all(|it| !report.contains(it))
    );

    let points =
        |number: &usize| games[number - 1].result.points(color_of_new(&games[number - 1])).unwrap();
    let mut pairs: Vec<[usize; 2]> = (1..=20).map(|pair| [2 * pair - 1, 2 * pair]).collect();
    pairs.retain(|pair| pair.iter().map(points).sum::<f64>() < 1.0);
    pairs.sort_by_key(|pair| pair.iter().any(|game| points(game) > 0.0));
    assert!(pairs.len() > 8 && report.contains(&format!("new lost {} pairs", pairs.len())));
    let lost: Vec<usize> = pairs[..8].concat().into_iter().filter(|it| points(it) == 0.0).collect();
    assert_eq!(shown_games(&report), lost);

    for (number, viewer) in lost.iter().zip(between(&report, "<form", "</form>")) {
        let game = &games[number - 1];
        let scores = game.scores(ScoreRules::default()).evals.into_iter().flatten();
        let scores = scores.map(|score| match score.relative(color_of_new(game)) {
            Eval::Centipawns(0) => "0.00".into(),
            Eval::Centipawns(score) => {
                format!("{:+.2}", f64::from(score) / 100.0).replace('-', "−")
            }
            Eval::Mate(moves) => {
                format!("mate{} in {}", if moves < 0 { "d" } else { "" }, moves.abs())
            }
        });
        assert_eq!(between(viewer, "<i>", "</i>"), scores.collect::<Vec<_>>(), "game {number}");
    }

    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let depth_of_new = |game: &Game| {
        let own = (1 + color_of_new(game).index()..=game.moves.len()).step_by(2);
        let comments = own.flat_map(|ply| game.comments(ply)).filter(|text| !text.contains('M'));
        mean(comments.filter_map(|text| text.split(['/', ' ']).nth(1)?.parse().ok()).collect())
    };
    let depth = mean(games.iter().map(depth_of_new).collect());
    assert_eq!(between(&report, "<td>Depth</td><td class=n>", "<"), [format!("{depth:.2}")]);
    let nodes = between(&report, "<td>Nodes a move</td>", "</tr>")[0];
    let nodes = between(nodes, "<td class=n>", "<");
    let [new, base] = [0, 1].map(|side| nodes[side].parse::<f64>().unwrap());
    assert!((250.0..330.0).contains(&new) && (750.0..950.0).contains(&base), "{nodes:?}");
}

#[test]
fn unpaired_games_are_shown_singly_and_a_clock_gets_its_row() {
    let lab = Lab::new();
    lab.run("match --engine builtin,nodes=1 --engine builtin,tc=0.2+0.002 --time-margin 9000 --games 3 --no-pairs --out M").exits(0);
    let report = lab.read("M/report.html");
    assert!(report.contains("The games lost") && report.contains("Game 2: lost with Black"));
    assert!(report.contains("<td>Share of its clock used</td><td class=n>–</td>"));
}

#[cfg(unix)]
#[test]
fn an_engine_that_gives_no_scores_is_said_to_give_none() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let (lab, engine) = (Lab::new(), crate::support::engine_binary());
    let each_line = "while read -r line; do case $line in info*) ;; *) echo \"$line\";; esac; done";
    lab.write("mute", format!("#!/bin/sh\n'{}' | {each_line}\n", engine.display()));
    fs::set_permissions(lab.path("mute"), fs::Permissions::from_mode(0o755)).unwrap();
    lab.run(
        "match --engine ./mute,name=mute,nodes=1 --engine builtin,nodes=2000 --games 2 --out M",
    )
    .exits(0);
    let report = lab.read("M/report.html");
    assert!(report.contains("mute gave no score") && !report.contains("scores parted"));
    assert!(report.contains("<td>Depth</td><td class=n>–</td>") && !report.contains("NaN"));
}

#[test]
fn a_run_of_an_earlier_release_has_its_boards_and_claims_no_scores() {
    for lab in releases() {
        // No stored run has a lost pair, so this one is seen from the other side.
        let mut summary: Value = serde_json::from_str(&lab.read("match/summary.json")).unwrap();
        for key in ["players", "pentanomial"] {
            summary[key].as_array_mut().unwrap().reverse();
        }
        lab.write("match/summary.json", summary.to_string());
        lab.run("report match").exits(0);
        let report = lab.read("match/report.html");
        assert!(report.contains("Nodes a second") && !report.contains("gave no score"));
        assert!(!shown_games(&report).is_empty());
    }
}

#[test]
fn an_unfinished_run_reads_as_its_present_standing() {
    let lab = Lab::new();
    let test = "sprt --new builtin,nodes=400 --base builtin,nodes=20 --max-games 24 --out T";
    let games = "match --engine builtin,nodes=3000 --engine builtin,nodes=20 --games 24 --out M";
    for (line, folder, result) in [(test, "T", "undecided"), (games, "M", "stronger")] {
        lab.run(line);
        let answer = || lab.run(&format!("report {folder}")).exits(0).stdout.to_lowercase();
        assert!(answer().contains(result) && !answer().contains("unfinished"));
        let summary = format!("{folder}/summary.json");
        lab.write(
            &summary,
            lab.read(&summary).replace("\"interrupted\": false", "\"interrupted\": true"),
        );
        let manifest = format!("{folder}/run.json");
        lab.write(&manifest, lab.read(&manifest).replace("\"games\": 24", "\"games\": 26"));
        let answer = answer();
        assert!(
            answer.contains("unfinished") && answer.contains("so far") && !answer.contains(result)
        );
        assert!(lab.read(&format!("{folder}/report.html")).contains("its present standing"));
    }
}

#[test]
fn the_games_of_engines_get_no_advice_to_beginners_unless_it_is_asked_for() {
    let lab = Lab::new();
    lab.run(&format!("{MATCH} --games 4 --max-moves 30")).exits(0);
    let moves = "1. d4 Nf6 2. Qd3 d5 3. Qe4 dxe4 4. Nc3 0-1\n\n";
    lab.write("people.pgn", moves);
    lab.write("bot.pgn", format!("[BlackTitle \"BOT\"]\n\n{moves}"));
    lab.write("tcec.pgn", format!("[Event \"TCEC Cup 10\"]\n\n{moves}"));
    for (input, is_advised) in [
        ("people.pgn", true),
        ("bot.pgn", true),
        ("people.pgn --advice never", false),
        ("tcec.pgn", false),
        ("M/games.pgn", false),
        ("M/games.pgn --advice always", true),
    ] {
        let answer =
            lab.run(&format!("analyse {input} --nodes 500 --puzzles 0 --out A")).exits(0).stdout;
        let report = lab.read("A/report.html");
        let advice = [
            answer.contains("work on"),
            report.contains("What to work on"),
            report.contains("golden"),
        ];
        assert_eq!(advice, [is_advised; 3], "{input}");
        assert!(report.contains("Mistakes and blunders, by kind"), "{input}");
    }
}

mod browser {
    use std::process::Command;

    use super::*;
    use crate::support::repository;

    #[test]
    #[ignore = "needs Node, Chromium and `npm ci`; .ci/test-page runs it"]
    fn a_board_steps_through_its_game_with_no_script() {
        let lab = Lab::new();
        lab.run(&format!("{MATCH} --games 8")).exits(0);
        let game = &games(&lab)[shown_games(&lab.read("M/report.html"))[0] - 1];
        let book = (1..=game.moves.len()).filter(|&ply| game.comments(ply).eq(["book"])).count();
        let positions = game.plies().skip(book).map(|(position, _)| position).chain([game.end]);
        let given = serde_json::json!({
            "report": lab.path("M/report.html"),
            "positions": positions.map(|position| position.to_string()).collect::<Vec<_>>(),
            "bottom": color_of_new(game).pick("white", "black"),
        });
        let status = Command::new("node")
            .args(["--test", "--test-reporter=spec", "browser/report.test.js"])
            .env("PLYLAB_REPORT", given.to_string())
            .current_dir(repository("crates/coach"))
            .status();
        assert!(status.expect("node is on the PATH").success());
    }
}
