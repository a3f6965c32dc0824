use std::{collections::HashMap, process::Command};

use plylab_pgn::{Filter, Note, Reader};

use crate::support::{Lab, Ran, repository, shared};

const SCHOLAR: &str = "[White \"<b>Ash</b>\"]\n[Black \"Beech\"]\n[Result \"1-0\"]\n\n\
                       1. e4 {[%clk 0:05:00] mine} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n";
const HUNG_QUEEN: &str = "[White \"Beech\"]\n[Black \"Cedar\"]\n[Result \"0-1\"]\n\n\
                          1. d4 Nf6 2. Qd3 d5 3. Qe4 dxe4 4. Nc3 0-1\n\n";

/// The rows of a CSV file that has no quoted cells.
fn rows(lab: &Lab, file: &str) -> Vec<HashMap<String, String>> {
    let text = lab.read(file);
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("one.pgn", SCHOLAR);
    lab.write("two.pgn", [HUNG_QUEEN, SCHOLAR].concat());
    lab
}

#[test]
fn blunders_are_marked_explained_and_made_into_puzzles() {
    let lab = lab();
    lab.run("analyse two.pgn --nodes 3000 --csv --player beech --out run").exits(0);
    let moves = rows(&lab, "run/moves.csv");
    let blunders =
        moves.iter().filter(|row| row["judgment"] == "blunder" && row["player"] == "Beech");
    let blunders: Vec<_> =
        blunders.map(|row| [&row["game"], &row["ply"], &row["uci"], &row["reason"]]).collect();
    assert_eq!(blunders, [["1", "5", "d3e4", "hung_piece"], ["2", "6", "g8f6", "allowed_mate"]]);

    let pgn = lab.read("run/games.pgn").replace('\n', " ");
    assert!(
        pgn.contains("[%clk 0:05:00] mine}")
            && pgn.contains("Nf6 $4 {[%eval #1] Blunder. ")
            && pgn.contains("It allows mate at once, by Qxf7#.}"),
        "{pgn}"
    );
    lab.run("pgn check run/games.pgn --strict").exits(0);

    lab.run("analyse two.pgn --nodes 3000 --out all").exits(0);
    let puzzles = rows(&lab, "all/puzzles.csv");
    let mate = puzzles.iter().find(|puzzle| puzzle["Moves"] == "g8f6 h5f7").unwrap();
    assert!(mate["Themes"].contains("mateIn1") && mate["FEN"].ends_with("b KQkq - 3 3"));
    // Two pieces can take the queen, so that is no puzzle.
    assert!(puzzles.iter().all(|puzzle| !puzzle["Moves"].starts_with("d3e4")));

    let report = lab.read("run/report.html");
    assert!(
        report.contains("Beech played 2 games")
            && report.contains("It allows mate at once, by Qxf7#.")
    );
    assert!(
        report.contains("small sample")
            && report.contains("&lt;b&gt;Ash")
            && !report.contains("NaN")
    );
}

#[test]
fn a_larger_export_searches_only_its_new_games_and_threads_change_nothing() {
    let lab = lab();
    let searched = |arguments: &str| {
        let ran = lab.run(&format!("analyse {arguments} --nodes 2000 --json")).exits(0);
        ran.json()["searched"].as_u64().unwrap()
    };
    let (first, more) =
        (searched("one.pgn --out grown"), searched("two.pgn --out grown --threads 4"));
    assert_eq!(searched("two.pgn --out fresh --threads 1"), first + more);
    assert_eq!(searched("two.pgn --out grown"), 0);
    for file in ["games.pgn", "puzzles.csv"] {
        assert_eq!(lab.read(&format!("grown/{file}")), lab.read(&format!("fresh/{file}")));
    }
    lab.run("analyse two.pgn --nodes 3000 --out grown").exits(2).says("nodes=2000");
}

#[test]
fn repeating_a_won_position_for_the_third_time_scores_zero() {
    let lab = Lab::new();
    let moves = "1... Kg8 2. Qb1 Kh8 3. Qa1 Kg8 4. Qb1 Kh8 5. Qa1";
    lab.write(
        "in.pgn",
        format!("[FEN \"7k/5ppp/4r3/8/8/8/5PPP/Q5K1 b - - 0 1\"]\n\n{moves} 1/2-1/2\n"),
    );
    lab.run("analyse in.pgn --nodes 3000 --csv --out run").exits(0);
    let last = rows(&lab, "run/moves.csv").pop().unwrap();
    assert_eq!([&last["eval_cp"], &last["judgment"], &last["reason"]], ["0", "blunder", "draw"]);
    assert_ne!(last["best_uci"], last["uci"]);
}

#[test]
fn embedded_evaluations_are_used_and_games_without_them_are_counted() {
    let lab = lab();
    lab.write("evals.pgn", "1. e4 {[%eval 0.2]} f5 {[%eval 1.4]} 2. Ke2 {[%eval -2.0]} *\n");
    lab.run("analyse one.pgn evals.pgn --evals embedded --nodes 1000 --csv --out run")
        .exits(0)
        .says("1 game without");
    let moves = rows(&lab, "run/moves.csv");
    let judged = moves.iter().filter(|row| row["game"] == "2").map(|row| &row["judgment"]);
    assert!(judged.eq(["", "mistake", "blunder"]));
    assert!(lab.read("run/report.html").contains("<h2>Players</h2>"));
    lab.run("analyse one.pgn --evals embedded --out none").exits(2).says("no game has [%eval]");
}

#[test]
fn a_scale_multiplies_the_scores_and_further_looks_search_more() {
    let lab = lab();
    let analyse = |flags: &str| {
        let ran = lab.run(&format!(
            "analyse two.pgn --nodes 500 --puzzles 0 --csv --json --out run {flags}"
        ));
        let searched = ran.exits(0).json()["searched"].as_u64().unwrap();
        (searched, rows(&lab, "run/moves.csv")[6]["eval_cp"].parse::<i32>().unwrap())
    };
    let (_, raw) = analyse("--looks 1 --scale 1");
    assert_eq!(analyse("--looks 1 --scale 2").1, 2 * raw);
    assert_ne!(analyse("--looks 1").1, raw);
    assert!(analyse("").0 > 0);
    lab.run("analyse two.pgn --scale 0").exits(2).says("such as 1.7");
}

#[test]
fn bad_input_is_refused_before_any_search() {
    let lab = lab();
    lab.write("broken.pgn", "1. e4 e4 *\n");
    lab.run("analyse two.pgn --player Ceder --out run").exits(2).says("nearest names are `Cedar`");
    lab.run("analyse broken.pgn --out run").exits(2).says("broken.pgn:1: game 1 skipped");
    lab.run("analyse two.pgn broken.pgn --strict --out run").exits(2).says("broken.pgn:1:");
    lab.run("analyse two.pgn --since 2030 --out run").exits(2).says("2 left out by filters");
    assert!(!lab.path("run").exists());
}

#[test]
fn the_two_players_of_one_game_are_one_observation() {
    let lab = lab();
    let summary = lab.run("analyse one.pgn --nodes 1000 --json --out run").exits(0).json();
    assert!(summary["accuracy"].is_f64() && summary["accuracy_ci95"].is_null(), "{summary}");
    assert!(!lab.read("run/report.html").contains("95%: "));
}

#[test]
fn a_game_with_no_moves_still_gets_a_report() {
    let lab = Lab::new();
    lab.write("in.pgn", "[White \"Ash\"]\n[Result \"1-0\"]\n\n1-0\n");
    assert!(lab.run("analyse in.pgn --out run").exits(0).stdout.contains("no move to judge"));
}

#[test]
fn the_pipeline_runs_on_the_sample_games() {
    let lab = Lab::new();
    let mut command = lab.command(["run", "pipelines/analyse.toml", "--set", "nodes=500", "--out"]);
    let ran = Ran::from(command.arg(lab.path("run")).current_dir(repository("")).output().unwrap())
        .exits(0);
    assert!(ran.stdout.contains("accuracy"), "{}", ran.stdout);
}

#[test]
#[ignore = "needs the shared data"]
fn marks_and_centipawn_losses_are_those_of_lichess() {
    let (lab, file) = (Lab::new(), shared("data/human/lichess-rapid-evals.pgn.zst"));
    let arguments = "--evals embedded --since 2022-06 --until 2022-06 --max-rating 1200 --nodes 1000 --csv --out run";
    lab.run_args(["analyse", file.to_str().unwrap()].into_iter().chain(arguments.split(' ')))
        .exits(0);
    let mut filter = Filter::default();
    (filter.since, filter.until, filter.max_rating) =
        ("2022-06".parse().ok(), "2022-06".parse().ok(), Some(1200));
    let games = Reader::new([file]).filter(filter).collect().unwrap().0;

    let name = |note: &Note| match note {
        Note::Nag(6) => Some("inaccuracy"),
        Note::Nag(2) => Some("mistake"),
        Note::Nag(4) => Some("blunder"),
        _ => None,
    };
    let theirs = games
        .iter()
        .flat_map(|game| (1..=game.moves.len()).map(|ply| game.notes(ply).find_map(name)));
    let marks: Vec<bool> = theirs
        .zip(rows(&lab, "run/moves.csv"))
        .filter_map(|(mark, row)| Some(mark? == row["judgment"]))
        .collect();
    let agreed = marks.iter().filter(|&&agrees| agrees).count();
    assert!(
        marks.len() > 1000 && agreed * 1000 >= marks.len() * 999,
        "{agreed} of {}",
        marks.len()
    );

    let seats = games
        .iter()
        .flat_map(|game| ["WhiteACPL", "BlackACPL"].map(|tag| game.tags.get(tag).unwrap()));
    let number = |text: &str| text.parse::<f64>().unwrap();
    let is_close = seats
        .zip(rows(&lab, "run/seats.csv"))
        .map(|(theirs, row)| (number(theirs) - number(&row["acpl"])).abs() <= 1.0);
    let close = is_close.filter(|&is_close| is_close).count();
    assert!(close * 100 >= 2 * games.len() * 99, "{close} of {}", 2 * games.len());
}

#[test]
#[ignore = "needs Stockfish and Toga"]
fn uci_engines_judge_too_with_or_without_searchmoves() {
    for engine in ["stockfish", "toga2"] {
        let lab = lab();
        lab.run(&format!("analyse two.pgn --engine {engine} --depth 4 --csv --out run")).exits(0);
        assert_eq!(rows(&lab, "run/moves.csv")[4]["reason"], "hung_piece", "{engine}");
    }
}

#[test]
#[ignore = "needs pgn-extract"]
fn another_program_reads_the_annotated_games() {
    let lab = lab();
    lab.run("analyse two.pgn --nodes 1000 --out run").exits(0);
    let mut extract = Command::new("pgn-extract");
    // Debian keeps it among the games.
    extract.env("PATH", std::env::var("PATH").unwrap() + ":/usr/games");
    let ran =
        Ran::from(extract.arg("-s").arg(lab.path("run/games.pgn")).output().unwrap()).exits(0);
    assert_eq!((ran.stdout.matches("[Event ").count(), ran.stderr.as_str()), (2, ""));
}
