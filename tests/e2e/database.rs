//! `pgn table`, `pgn filter` and `pgn tree`.

use std::process::Command;

use serde_json::json;

use crate::support::{Lab, Ran, repository, shared};

const GAMES: [&str; 4] = [
    "[White \"Ash\"]\n[Black \"Beech\"]\n[Result \"1-0\"]\n[WhiteElo \"1400\"]\n\n\
     1. e4 {[%eval 0.3] [%clk 0:04:59]} e5 2.Nf3   Nc6 (2... d6) 3. Bb5 1-0\n\n",
    "[White \"Beech\"]\n[Black \"Ash\"]\n[Result \"1-0\"]\n[WhiteElo \"1600\"]\n\n\
     1. Nf3 Nc6 2. e2-e4 e5 3. Bb5 a6 1-0\n\n",
    "[White \"Ash\"]\n[Black \"Cedar\"]\n[Result \"1/2-1/2\"]\n\n\
     1. e4 e5 2. Nf3 Nc6 3. Ng1 Nb8 4. Nf3 Nc6 5. Bc4 1/2-1/2\n\n",
    "[White \"Cedar\"]\n[Black \"Ash\"]\n[Result \"0-1\"]\n\n1. e4 c5 0-1\n\n",
];
const OPEN_GAME: &str = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("club.pgn", GAMES.concat());
    lab
}

#[test]
fn a_filter_writes_its_games_as_they_stand() {
    let lab = lab();
    for (flags, kept) in [
        (&[][..], &[0, 1, 2, 3][..]),
        (&["--player", "ash", "--color", "black"], &[1, 3]),
        (&["--player", "ash", "--outcome", "win"], &[0, 3]),
        (
            &["--player", "ash", "--player", "beech", "--color", "white", "--outcome", "loss,draw"],
            &[2],
        ),
        (&["--opening", "ruy lopez"], &[0, 1]),
        (&["--eco", "B20-B99,C7"], &[1, 3]),
        (&["--position", OPEN_GAME], &[0, 1, 2]),
    ] {
        let ran = lab.run_args([&["pgn", "filter", "club.pgn"], flags].concat()).exits(0);
        assert_eq!(
            ran.stdout,
            String::from_iter(kept.iter().map(|&game| GAMES[game])),
            "{flags:?}"
        );
    }
    // Tags with no moves, and then moves with no tags.
    lab.write("open.pgn", "[White \"Ash\"]\n[Result \"1-0\"]\n");
    lab.write("bare.pgn", "1. e4 e5 1-0\n");
    lab.run("pgn filter open.pgn bare.pgn -o both.pgn").exits(0);
    assert_eq!(lab.run("pgn check both.pgn --json").json()["read"], 2);
    lab.run("pgn filter club.pgn --color white").exits(2).says("add --player");
    lab.run("pgn filter club.pgn --result loss").exits(2).says("use --outcome");
}

#[test]
fn a_filter_replaces_no_file_unasked_and_never_its_input() {
    let lab = lab();
    assert_eq!(
        lab.run("pgn filter club.pgn --eco B -o out.pgn --json").exits(0).json()["filtered"],
        3
    );
    lab.run("pgn filter club.pgn -o out.pgn").exits(2).says("add --overwrite");
    lab.run("pgn filter club.pgn -o club.pgn --overwrite").exits(2);
    assert_eq!([lab.read("out.pgn"), lab.read("club.pgn")], [GAMES[3].into(), GAMES.concat()]);
}

#[test]
fn a_tree_joins_transpositions_and_counts_a_game_once() {
    let lab = lab();
    let tree =
        |flags: &[&str]| lab.run_args([&["pgn", "tree", "club.pgn", "--json"], flags].concat());
    let found = tree(&["--line", "1.e4 e5 2.Nf3 Nc6"]).exits(0).json();
    let moves = found["moves"].as_array().unwrap().iter();
    let moves = moves
        .map(|it| json!([it["san"], it["games"], it["score"], it["mean_rating"], it["opening"]]));
    assert_eq!(
        moves.collect::<Vec<_>>(),
        [json!(["Bb5", 2, 1.0, 1500, "Ruy Lopez"]), json!(["Ng1", 1, 0.5, null, null])]
    );
    assert!(found["moves"][0]["score_ci95"][0].as_f64().unwrap() < 0.4);
    assert_eq!(tree(&["--position", OPEN_GAME]).json()["moves"], found["moves"]);
    assert_eq!(tree(&["--position", OPEN_GAME, "--player", "beech"]).json()["score"], 0.5);

    tree(&["--line", "e4 e4"]).exits(2).says("--line: 1...e4 is illegal");
    assert!(lab.run("pgn tree club.pgn --line d4").exits(0).stdout.contains("No game reaches"));
}

#[test]
fn a_table_is_a_run_and_a_stage_and_leaves_no_stale_moves() {
    let lab = lab();
    let summary = lab.run("pgn table club.pgn --moves --out run --json").exits(0).json();
    assert_eq!((&summary["games"], &summary["moves"]), (&4.into(), &22.into()));
    lab.run("pgn table club.pgn --player cedar --out run").exits(0);
    assert!(lab.path("run/games.parquet").exists() && !lab.path("run/moves.parquet").exists());
    assert_eq!(lab.status("run")["state"], "finished");

    lab.write(
        "p.toml",
        "format = 1\n[[stage]]\nname = 'all'\ncommand = 'pgn table'\nfiles = 'club.pgn'\n",
    );
    lab.run("run p.toml --out piped").exits(0);
    assert!(lab.path("piped/all/games.parquet").exists());
}

fn python(lab: &Lab, script: &str) -> String {
    let mut python = Command::new("python3");
    Ran::from(python.args(["-c", script]).current_dir(lab.path("")).output().unwrap())
        .exits(0)
        .stdout
}

#[test]
#[ignore = "needs Python with polars"]
fn a_table_has_the_columns_of_an_analysis_and_the_keys_of_a_tree() {
    let lab = lab();
    lab.run("pgn table club.pgn --moves --out table").exits(0);
    lab.run("analyse club.pgn --nodes 50 --out judged").exits(0);
    let tree = lab.run_args(["pgn", "tree", "club.pgn", "--json", "--position", OPEN_GAME]).json();
    let script = format!(
        "import polars as pl\n\
         games, moves = (pl.read_parquet(f'table/{{name}}.parquet') for name in ('games', 'moves'))\n\
         print(games.equals(pl.read_parquet('judged/games.parquet').select(games.columns)))\n\
         print(moves.filter(pl.col('key') == {})['san'].to_list())\n\
         print(moves.select('ply', 'color', 'uci', 'eval_cp', 'clock').row(0))",
        tree["key"].as_str().unwrap()
    );
    assert_eq!(
        python(&lab, &script),
        "True\n['Bb5', 'Bb5', 'Ng1', 'Bc4']\n(1, 'white', 'e2e4', 30, 299.0)\n"
    );
}

#[test]
#[ignore = "needs the shared data, and Python with polars"]
fn the_manuals_questions_have_answers() {
    let (lab, games) = (Lab::new(), shared("data/human/chesscom.pgn.zst"));
    lab.run_args(["pgn", "table", games.to_str().unwrap(), "--moves", "--out", "runs/db"]).exits(0);
    let manual = std::fs::read_to_string(repository("docs/database.md")).unwrap();
    let blocks =
        manual.split("```python\n").skip(1).map(|block| block.split("```").next().unwrap());
    let printed = python(&lab, &blocks.collect::<String>());
    assert!(
        printed.matches("shape: (").count() == 5 && !printed.contains("shape: (0"),
        "{printed}"
    );
}
