use plylab_rules::{Epd, Fen, Position, San, UciMove, Variant};

#[test]
fn a_bad_fen_names_the_part_at_fault() {
    for (fen, message) in [
        ("", "no board"),
        ("4k3/8/8/8/8/8/4K3 w - -", "does not have 8 ranks"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2 of the FEN, `7`, has 7 squares"),
        ("4k3/8/8/8/8/8/8/4K2é w - -", "rank 1 of the FEN has 'é'"),
        ("4k3/8/8/8/8/8/8/4K3", "no side to move"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move is `x`"),
        ("4k3/8/8/8/8/8/8/4K3 w Z -", "castling field is `Z`"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "en-passant field is `e9`"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "half-move clock is `-1`"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999", "move number is `99999`"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 x", "followed by `x`"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on a8"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check"),
        ("4k3/8/8/8/8/8/8/R3K3 w K -", "castling right `K`"),
        ("4k3/8/8/8/8/8/8/4K1RR w GH -", "castling right `H`"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "en-passant square e6"),
    ] {
        let error = fen.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(message), "{fen}: {error}");
    }
}

#[test]
fn chess960_rights_are_refused_in_standard_chess() {
    let fen: Fen = "4k3/8/8/8/8/8/8/1K5R w K -".parse().unwrap();
    assert!(fen.to_position(Variant::Standard).unwrap_err().to_string().contains("Chess960"));
    assert_eq!(fen.to_position(Variant::Chess960).unwrap().variant(), Variant::Chess960);
}

#[test]
fn epd_keeps_its_counters_and_operations_when_written() {
    let epd: Epd = r#"4k3/8/8/8/8/8/8/4K3 w - - hmvc 7; fmvn 40; c0 "a b";"#.parse().unwrap();
    assert_eq!(epd.fen().to_string(), "4k3/8/8/8/8/8/8/4K3 w - - 7 40");
    assert_eq!(epd.to_string().parse(), Ok(epd));
    let error = r#"4k3/8/8/8/8/8/8/4K3 w - - id "open"#.parse::<Epd>().unwrap_err();
    assert!(error.to_string().contains("`\"open` has no closing quote"), "{error}");
}

#[test]
fn bad_moves_are_named() {
    let start = Position::default();
    let san = |text: &str| {
        text.parse::<San>().and_then(|san| san.to_move(&start)).unwrap_err().to_string()
    };
    let uci = |text: &str| {
        text.parse::<UciMove>().and_then(|uci| uci.to_move(&start)).unwrap_err().to_string()
    };
    assert_eq!(san("Nxf3"), "Nxf3 is illegal");
    assert_eq!(san("O-O"), "O-O is illegal");
    assert_eq!(san("Zé4"), "`Zé4` is not a move in algebraic notation");
    assert_eq!(uci("e2e4q"), "e2e4q is illegal");
    assert!(uci("e2é4").starts_with("`e2é4` is not a UCI move"));
}
