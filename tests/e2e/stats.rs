use std::process::Command;

use crate::support::{Lab, Ran, shared};

#[test]
fn sprt_exits_with_its_verdict() {
    let lab = Lab::new();
    let passed =
        lab.run("stats sprt --counts 412,11893,25077,12455,398 --elo1 2 --json").exits(0).json();
    assert!((passed["llr"].as_f64().unwrap() - 4.2012).abs() < 1e-4);
    lab.run("stats sprt --counts 398,12455,25077,11893,412 --elo0 -1 --elo1 2").exits(1);
    for counts in ["0,0,0,0,0", "0,0,9,0,0", "0,0,1"] {
        let text = lab.run(&format!("stats sprt --counts {counts}")).exits(3).stdout;
        assert!(
            text.contains("undecided") && !text.contains("NaN") && !text.contains("inf"),
            "{text}"
        );
    }
}

#[test]
fn bad_counts_and_bounds_are_refused() {
    let lab = Lab::new();
    lab.run("stats sprt --counts 1,2,3,4").exits(2).says("has 4 numbers");
    lab.run("stats sprt --counts -1,2,3").exits(2).says("whole number");
    lab.run("stats sprt --counts 1,2,3 --elo0 5").exits(2).says("must be above elo0");
    lab.run("stats games --draw-rate 1").exits(2).says("--draw-rate");
}

#[test]
#[ignore = "needs Python and the shared cases"]
fn the_reference_checker_accepts_every_vector() {
    let mut check = Command::new("python3");
    check.args(["check.py", "vectors.json"].map(|file| shared("cases/sprt").join(file)));
    Ran::from(
        check
            .args([env!("CARGO_BIN_EXE_plylab"), "stats", "sprt", "--fishtest-intervals"])
            .output()
            .unwrap(),
    )
    .exits(0);
}

#[test]
fn games_gives_the_length_at_each_bound_and_midway() {
    let summary = Lab::new().run("stats games --json").exits(0).json();
    let hundreds =
        [1, 2, 3].map(|row| (summary["forecasts"][row]["games"].as_f64().unwrap() / 100.0).round());
    assert_eq!(hundreds, [256.0, 419.0, 256.0]);
}

#[test]
fn rate_finds_the_pairs_and_names_a_perfect_score() {
    let game = |white: &str, black: &str, file: char, result: &str| {
        format!(
            "[White \"{white}\"]\n[Black \"{black}\"]\n\n1. {file}3 {file}6 2. {file}4 {file}5 {result}\n\n"
        )
    };
    let mut pgn = game("ace", "old", 'h', "1-0") + &game("new", "old", 'h', "*");
    for (file, [first, second]) in ('a'..).zip([["1-0", "1/2-1/2"], ["1/2-1/2", "0-1"]]) {
        pgn += &(game("new", "old", file, first) + &game("old", "new", file, second));
    }
    let lab = Lab::new();
    lab.write("games.pgn", pgn);
    let ran = lab.run("stats rate games.pgn --anchor old=2000 --json").exits(0);
    let list = ran.says("ace: won every game").says("1 games have no result").json();
    assert_eq!((&list["games"], &list["pairs"]), (&5.into(), &2.into()));
    assert_eq!(list["players"][2]["elo"], 2000.0);

    let list = lab.run("stats rate games.pgn --min-games 2 --anchor old=0 --json").exits(0).json();
    // A score of 75%.
    assert!((list["players"][0]["elo"].as_f64().unwrap() - 190.85).abs() < 0.1, "{list}");
    lab.run("stats rate games.pgn --anchor sf=1").exits(2).says("`sf` played none");
}
