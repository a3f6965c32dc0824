use crate::support::Lab;

#[test]
fn the_last_line_is_the_count_alone() {
    let ran = Lab::new().run("perft --depth 4 --threads 2").exits(0);
    assert_eq!(ran.stdout.lines().last(), Some("197281"));
    assert_eq!(Lab::new().run("perft --depth 0 --json").exits(0).json()["nodes"], 1);
}

#[test]
fn a_bad_fen_is_bad_input() {
    let perft = |fen| Lab::new().run_args(["perft", "--depth", "1", "--fen", fen]).exits(2);
    perft("4k3/8/8/8/8/8/8/4K4 w - -").says("rank 1");
    perft("4k3/8/8/8/8/8/8/1K5R w H -").says("Chess960");
}
