//! `plylab puzzles`.

use crate::support::Lab;

/// Légal's mate, which holds a mate in two and a mate in one.
const TRAP: &str =
    "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0\n\n";
const QUIET: &str = "1. e4 e5 2. Nf3 Nc6 *\n\n";

#[test]
fn a_puzzle_is_mined_once_judged_and_rated_and_a_second_run_changes_nothing() {
    let lab = Lab::new();
    lab.write("games.pgn", [QUIET.repeat(40), TRAP.repeat(2)].concat());
    let run = || lab.run("puzzles games.pgn --judge builtin --depth 6 --json --out run").exits(0);
    let summary = run().json();
    assert_eq!([&summary["games"], &summary["mined"], &summary["kept"]], [42, 2, 2]);
    assert_eq!([&summary["checked"]["clear"], &summary["searched"]["clear"]], [2, 1]);
    let written = lab.read("run/puzzles.csv");
    assert!(written.contains(",g4d1 c4f7 e8e7 c3d5,") && !written.contains(",1500,500,"));
    assert_eq!((run().json(), lab.read("run/puzzles.csv")), (summary, written));
}
