//! Adjudication by tablebases, with python-chess as the oracle.

use std::{fs, process::Command};

use serde_json::Value;

use crate::support::{Lab, Ran, shared};

/// `book TABLES` prints random endings of 3 to 5 pieces, with any half-move clock. `check TABLES PGN`
/// holds each game against the tables, and prints how many it found of each case.
const ORACLE: &str = r#"
import chess, chess.pgn, chess.syzygy, collections, json, random, sys
tables = chess.syzygy.open_tablebase(sys.argv[2])

def results(board):
    """Those that may be called here. `*` is to play on."""
    if chess.popcount(board.occupied) > 4 or board.castling_rights:
        return {"*"}
    wdl, dtz = tables.probe_wdl(board), tables.probe_dtz(board)
    win = "1-0" if (wdl > 0) == board.turn else "0-1"
    plies = abs(dtz) + board.halfmove_clock
    if abs(wdl) < 2 or plies > 100:
        return {"1/2-1/2"}
    return {win, "*"} if plies == 100 else {win}

if sys.argv[1] == "book":
    rng, count = random.Random(1), 0
    while count < 600:
        board, pieces = chess.Board(None), ["K", "k"] + rng.choices("QRBNPPqrbnpp", k=rng.randint(1, 3))
        board.set_piece_map(dict(zip(rng.sample(range(64), len(pieces)), map(chess.Piece.from_symbol, pieces))))
        board.turn, board.halfmove_clock = rng.random() < 0.5, rng.choice([0, rng.randint(70, 99)])
        if board.is_valid() and not board.is_game_over():
            print(board.fen())
            count += 1
else:
    seen, pgn = collections.Counter(), open(sys.argv[3])
    while game := chess.pgn.read_game(pgn):
        board = game.board()
        for move in game.mainline_moves():
            assert "*" in results(board), board.fen()
            board.push(move)
        result = game.headers["Result"]
        if "SyzygyTB" in game.headers["TerminationDetails"]:
            assert result in results(board), (result, board.fen())
            is_spoilt = result == "1/2-1/2" and tables.probe_wdl(board) != 0
            seen["too late" if is_spoilt else result] += 1
            seen["after moves"] += bool(board.move_stack)
        else:
            assert board.is_game_over() or board.halfmove_clock > 99 or "*" in results(board), board.fen()
    print(json.dumps(seen))
"#;

fn oracle(lab: &Lab, task: &str) -> Ran {
    let mut python = Command::new("python3");
    python.args(["-c", ORACLE, task]).arg(lab.path("tb")).arg(lab.path("run/games.pgn"));
    Ran::from(python.output().unwrap()).exits(0)
}

/// A folder with its own copy of the tables in `tb`, and these positions in `book.epd`.
fn with_tables(book: &[&str]) -> Lab {
    let lab = Lab::new();
    fs::create_dir(lab.path("tb")).unwrap();
    for table in fs::read_dir(shared("data/syzygy")).unwrap().map(Result::unwrap) {
        lab.write(&format!("tb/{}", table.file_name().display()), fs::read(table.path()).unwrap());
    }
    lab.write("book.epd", book.join("\n"));
    lab
}

const MATCH: &str = "match --engine builtin --engine builtin --nodes 100 --no-pairs --book book.epd \
                     --book-in-order --json";

/// The kinds of ending in a run's summary.
fn endings(summary: &Value) -> Vec<&str> {
    summary["endings"].as_object().unwrap().keys().map(String::as_str).collect()
}

const ROOK_UP: &str = "8/8/8/3k4/8/8/8/R3K3 w - - 0 1";

#[test]
#[ignore = "needs the shared tables, and python3 with python-chess"]
fn each_game_ends_at_its_first_position_in_the_tables_with_their_result() {
    let lab = with_tables(&[]);
    lab.write("book.epd", oracle(&lab, "book").stdout);
    lab.run(&format!("{MATCH} --games 600 --max-moves 20 --syzygy tb --out run")).exits(0);
    let seen = oracle(&lab, "check").json();
    for case in ["1-0", "0-1", "1/2-1/2", "too late", "after moves"] {
        assert!(seen[case].as_u64() >= Some(10), "{seen}");
    }
}

#[test]
#[ignore = "needs the shared tables"]
fn castling_rights_missing_tables_and_a_limit_on_pieces_leave_a_position_to_be_played() {
    let (clock_at_9, four_pieces) =
        ("8/8/8/3k4/8/8/8/R3K3 w - - 9 9", "8/8/8/3k4/8/8/8/RR2K3 w - - 0 1");
    for (fen, removed, flags, is_played) in [
        (ROOK_UP, "KRvK.rtbz", "", false),
        (ROOK_UP, "KRvK.rtbw", "", true),
        (clock_at_9, "KQvK.rtbz", "", false),
        (clock_at_9, "KRvK.rtbz", "", true),
        ("8/8/8/3k4/8/8/8/R3K3 w Q - 0 1", "KQvK.rtbz", "", true),
        (four_pieces, "KQvK.rtbz", "", false),
        (four_pieces, "KQvK.rtbz", "--syzygy-pieces 3", true),
    ] {
        let lab = with_tables(&[fen]);
        fs::remove_file(lab.path("tb").join(removed)).unwrap();
        let ran = lab.run(&format!("{MATCH} --games 1 --max-moves 1 --syzygy tb {flags}")).exits(0);
        assert_eq!(ran.json()["pace"]["plies"] != 0, is_played, "{fen} without {removed}");
        assert_eq!(ran.stderr.contains("has 34 of the 35"), removed.ends_with('w'));
    }
}

#[test]
#[ignore = "needs the shared tables"]
fn a_damaged_table_is_named_and_the_run_resumes_with_the_same_tables_anywhere() {
    let lab = with_tables(&["8/8/8/3k4/8/8/8/1Q2K3 w - - 0 1", ROOK_UP]);
    let play = |rest: &str| lab.run(&format!("{MATCH} --concurrency 1 --out run --games {rest}"));
    let sound = lab.bytes("tb/KRvK.rtbw");
    for damaged in [sound[..100].to_vec(), vec![0; sound.len()]] {
        lab.write("tb/KRvK.rtbw", damaged);
        play("2 --syzygy tb").exits(2).says("KRvK.rtbw: not a whole Syzygy table");
    }
    play("2 --syzygy .").exits(2).says("no Syzygy table");
    assert!(!lab.path("run").exists());
    lab.write("tb/KRvK.rtbw", [&sound[..4], &vec![0xff; sound.len() - 4]].concat());
    play("2 --syzygy tb").exits(2).says("KRvK.rtbw: the table is damaged");

    lab.write("tb/KRvK.rtbw", sound);
    fs::rename(lab.path("tb"), lab.path("moved")).unwrap();
    play("2").exits(2).says("syzygy was");
    play("2 --syzygy moved --syzygy-pieces 3").exits(2).says("syzygy.tables was 70, now 10");
    let summary = play("2 --syzygy moved").exits(0).json();
    assert_eq!((endings(&summary), &summary["pace"]["games"]), (vec!["tablebase-win"], &1.into()));
}

#[test]
#[ignore = "needs the shared tables"]
fn every_command_that_plays_games_heeds_the_tables() {
    // White takes the knight, and is then in the tables.
    let lab = with_tables(&["7k/8/8/8/n7/8/8/RR2K3 w - - 0 1"]);
    let terms = "--nodes 300 --book book.epd --syzygy tb";
    let sprt = format!("sprt --base builtin --new builtin --max-games 4 {terms}");
    for shard in [1, 2] {
        lab.run(&format!("{sprt} --shard {shard}/2 --out {shard}")).exits(0);
    }
    assert_eq!(endings(&lab.run("merge 1 2 --out all --json").json()), ["tablebase-win"]);
    assert!(lab.read("all/report.html").contains("Tablebase win"));
    lab.run(&format!("spsa --engine builtin --param futility_margin --games 2 {terms} --out spsa"))
        .exits(0);
    assert_eq!(
        lab.read("spsa/games.pgn").matches("White wins by adjudication: SyzygyTB").count(),
        2
    );
    let data =
        lab.run(&format!("datagen --games 1 --random-plies 0 {terms} --json")).exits(0).json();
    assert!(data["white_wins"] == 1 && data["positions"].as_u64() < Some(4), "{data}");
}

#[test]
#[ignore = "needs the shared tables"]
fn fastchesss_flags_choose_the_results_that_end_a_game() {
    let too_late = "8/8/8/3k4/8/8/8/R3K3 w - - 90 60";
    let lab = with_tables(&[ROOK_UP, too_late]);
    fs::create_dir(lab.path("more")).unwrap();
    fs::rename(lab.path("tb/KRvK.rtbz"), lab.path("more/KRvK.rtbz")).unwrap();
    let folders = std::env::join_paths(["tb", "more"]).unwrap().into_string().unwrap();
    let (win, draw, played) = (
        "1-0 {White wins by adjudication: SyzygyTB}",
        "1/2-1/2 {Draw by adjudication: SyzygyTB}",
        "1/2-1/2 {Draw by adjudication}",
    );
    for (flags, expected) in [
        ("-tbpieces 4", [win, draw]),
        ("-tbignore50", [win, win]),
        ("-tbadjudicate WIN_LOSS", [win, played]),
        ("-tbadjudicate DRAW", [played, draw]),
    ] {
        let ran = lab.run(&format!(
            "fastchess -testEnv -engine -engine -each cmd=builtin depth=3 -games 1 -maxmoves 1 \
             -openings file=book.epd -tb {folders} {flags}"
        ));
        let ends = ran.stdout.lines().filter_map(|line| Some(line.split_once("): ")?.1));
        assert_eq!(ends.take(2).collect::<Vec<_>>(), expected, "{flags}: {ran:?}");
    }
}
