use plylab_rules::{Epd, Position, Variant, cpu::Portable, perft, perft_on};

use crate::shared_file;

/// From the Chess Programming Wiki's "Perft Results" and "Chess960 Perft Results".
const PUBLISHED: [(&str, u8, u64); 6] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 5, 15_833_292),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 4, 2_103_487),
    ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -", 5, 8_146_062),
];

#[test]
fn published_counts_are_right_on_the_fast_and_the_portable_path() {
    for (fen, depth, leaves) in PUBLISHED {
        let position: Position = fen.parse().unwrap();
        assert_eq!(perft(&position, depth), leaves, "{fen}");
        assert_eq!(perft_on(Portable, &position, depth), leaves, "{fen}");
    }
}

/// Checks each count up to `PLYLAB_PERFT_LIMIT` leaves, and returns the lines that were refused.
fn check_suite(name: &str, variant: Variant) -> Vec<String> {
    let limit =
        std::env::var("PLYLAB_PERFT_LIMIT").map_or(120_000_000, |limit| limit.parse().unwrap());
    let (mut refused, mut checked) = (Vec::new(), 0);
    for line in shared_file(&format!("data/perft/{name}")).lines() {
        let epd: Epd = line.parse().unwrap();
        let position = match epd.fen().to_position(variant) {
            Ok(position) => position,
            Err(error) => {
                refused.push(error.to_string());
                continue;
            }
        };
        for (opcode, operands) in epd.operations() {
            let (depth, leaves): (u8, u64) =
                (opcode[1..].parse().unwrap(), operands[0].parse().unwrap());
            if leaves <= limit {
                assert_eq!(perft(&position, depth), leaves, "{position} at depth {depth}");
                checked += 1;
            }
        }
    }
    assert!(checked > 0, "{name} has no counts");
    refused
}

#[test]
#[ignore = "needs the shared data"]
fn standard_suites() {
    assert_eq!(check_suite("standard.epd", Variant::Standard), [""; 0]);
    assert_eq!(check_suite("tricky.epd", Variant::Standard), [""; 0]);
}

#[test]
#[ignore = "needs the shared data"]
fn chess960_suite() {
    assert_eq!(check_suite("chess960.epd", Variant::Chess960), [""; 0]);
}

#[test]
#[ignore = "needs the shared data"]
fn impossible_positions_are_counted_right_or_refused_with_a_reason() {
    for reason in check_suite("impossible.epd", Variant::Chess960) {
        assert!(reason.contains("pieces") || reason.contains("castling right"), "{reason}");
    }
}

#[test]
fn a_rook_that_shields_the_kings_path_may_not_castle() {
    let castlings = |fen: &str| {
        let moves = fen.parse::<Position>().unwrap().legal_moves();
        moves.iter().filter(|mv| mv.castling_side().is_some()).count()
    };
    assert_eq!(castlings("4k3/8/8/8/8/8/8/rR2K3 w B -"), 0);
    assert_eq!(castlings("4k3/8/8/8/8/8/8/nR2K3 w B -"), 1);
}
