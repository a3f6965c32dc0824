use std::{env, path::PathBuf, process::Command, sync::LazyLock};

use plylab_rules::{Color, Piece, Square};
use plylab_stats::Rng;

use super::*;

static TABLES: LazyLock<Tables> = LazyLock::new(Tables::default);

/// Seeded legal positions of the pieces with these letters, in both colours.
fn positions(letters: &str) -> impl Iterator<Item = Position> {
    let mut rng = Rng::new(1);
    let draw = move || {
        let (turn, stronger) = (Color::ALL[rng.index(2)], Color::ALL[rng.index(2)]);
        let place = |Piece { color, role }| {
            (role.of(stronger.pick(color, !color)), Square::from_index(rng.index(64)))
        };
        Position::from_pieces(turn, letters.chars().filter_map(Piece::from_letter).map(place))
    };
    std::iter::repeat_with(draw).flatten()
}

fn assert_longest_mates<const N: usize>(known: [(&str, u8); N]) {
    for (letters, moves) in known {
        let material = Material::of(&positions(letters).next().unwrap()).unwrap();
        assert_eq!(TABLES.table(material).longest_mate(), Some(moves), "{letters}");
    }
}

#[test]
fn the_longest_mates_are_the_known_ones() {
    assert_longest_mates([("KQk", 10), ("KRk", 16), ("KBBk", 19), ("KPk", 28)]);
}

#[test]
#[ignore = "makes several large tables"]
fn the_longest_mates_of_harder_endings_are_the_known_ones() {
    assert_longest_mates([("KBNk", 33), ("KQkr", 35), ("KRkb", 29), ("KRkn", 40)]);
}

/// With the mates right, only the true distances have this property.
fn assert_is_its_best_move(position: &Position) {
    let best = TABLES.moves(position).unwrap().into_iter().map(|(_, verdict)| verdict).max();
    let by_rule = if position.is_check() { Verdict::Loss(0) } else { Verdict::Draw };
    assert_eq!(TABLES.probe(position), Some(best.unwrap_or(by_rule)), "{position}");
}

#[test]
fn a_position_is_worth_what_its_best_move_is() {
    for letters in ["KQk", "KRk", "KPk", "KBBk"] {
        positions(letters).take(3000).for_each(|position| assert_is_its_best_move(&position));
    }
}

#[test]
fn what_the_tables_leave_out_has_no_verdict() {
    for fen in [
        "4k3/8/8/8/8/8/8/4K2R w K -",
        "4k3/4p3/8/8/8/8/4P3/4K3 w - -",
        "4k3/8/8/8/8/8/PPP5/4K3 w - -",
    ] {
        assert_eq!(TABLES.probe(&fen.parse().unwrap()), None, "{fen}");
    }
}

#[test]
fn a_saved_table_is_read_back_and_a_damaged_one_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let (file, sample) = (folder.path().join("KRvK.1.zst"), || positions("KRk").take(200));
    let agrees = || {
        let tables = Tables::kept_in(folder.path().into());
        assert!(sample().all(|position| tables.probe(&position) == TABLES.probe(&position)));
        // Making a table takes that of the bare kings too.
        tables.made.into_inner().unwrap().len()
    };
    assert_eq!([agrees(), agrees()], [2, 1]);
    let whole = std::fs::read(&file).unwrap();
    let mut changed = whole.clone();
    changed[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() / 2], &changed, &[]] {
        std::fs::write(&file, damaged).unwrap();
        assert_eq!([agrees(), agrees()], [2, 1]);
    }
}

fn every_ending() -> Vec<String> {
    const ROLES: &str = "QRBNP";
    let mut endings = Vec::new();
    for (index, first) in ROLES.char_indices() {
        endings.push(format!("K{first}k"));
        for second in ROLES[index..].chars() {
            endings.push(format!("K{first}{second}k"));
            endings.push(format!("K{first}k{}", second.to_ascii_lowercase()));
        }
    }
    endings.retain(|letters| letters != "KPkp");
    endings
}

/// Syzygy's verdict on each position, read by python-chess: 2 a win, 0 a draw and -2 a loss.
fn syzygy(positions: &[Position]) -> Vec<i8> {
    const PROBE: &str = "import sys, chess, chess.syzygy
tables = chess.syzygy.open_tablebase(sys.argv[1])
print(*(tables.probe_wdl(chess.Board(fen)) for fen in sys.argv[2:]))";
    let beside = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let folder = env::var_os("PLYLAB_SHARED").map_or(beside, PathBuf::from).join("data/syzygy");
    let fens = positions.iter().map(Position::to_string);
    let output =
        Command::new("python3").args(["-c", PROBE]).arg(folder).args(fens).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let verdicts = String::from_utf8(output.stdout).unwrap();
    verdicts.split_whitespace().map(|verdict| verdict.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs the shared Syzygy tables and python-chess"]
fn wins_draws_and_losses_are_those_of_syzygy() {
    let endings = every_ending();
    assert_eq!(endings.len(), 34);
    for letters in endings {
        let sample: Vec<Position> = positions(&letters).take(500).collect();
        let verdicts = syzygy(&sample);
        assert_eq!(verdicts.len(), sample.len());
        for (position, theirs) in sample.iter().zip(verdicts) {
            let ours = TABLES.probe(position).unwrap().cmp(&Verdict::Draw);
            assert_eq!(ours, theirs.cmp(&0), "{position}");
            assert_is_its_best_move(position);
        }
    }
}
