//! Single moves against what a coach would say.

use plylab_rules::Eval::{Centipawns, Mate};

use super::*;

/// The reason and the sentence for the first move of `played`. The lines are in SAN.
fn explained(fen: &str, [before, after]: [Eval; 2], played: &str, best: &str) -> (Reason, String) {
    let position: Position = format!("{fen} - - 0 1").parse().unwrap();
    let line = |text: &str| {
        let mut reached = position;
        let read = |san: &str| {
            let mv = san.parse::<San>().unwrap().to_move(&reached).unwrap();
            reached.play(mv);
            mv
        };
        text.split_whitespace().map(read).collect::<Vec<_>>()
    };
    let (best, mut refutation) = (line(best), line(played));
    let played = refutation.remove(0);
    let ending = position.after(played).is_stalemate().then_some(Ending::Stalemate);
    let found = Case { position, played, before, after, ending, best, refutation }.explain();
    (found.reason, found.sentence)
}

#[test]
fn the_board_alone_gives_the_simple_reasons() {
    let drop = [Centipawns(200), Centipawns(-300)];
    for (fen, evals, played, reason, sentence) in [
        (
            "4k3/8/2p5/8/8/2N5/8/4K3 w",
            drop,
            "Nd5",
            Reason::HungPiece,
            "It leaves the knight on d5 to be taken by cxd5.",
        ),
        (
            "4k3/8/8/3r4/8/2N5/8/4K3 w",
            drop,
            "Ke2",
            Reason::MissedCapture,
            "Nxd5 would have won the rook on d5.",
        ),
        (
            "4k3/8/8/8/3n4/8/7P/R3K3 w",
            drop,
            "h3",
            Reason::AllowedFork,
            "It allows Nc2+, which forks king and rook.",
        ),
        (
            "r3k3/8/8/3N4/8/8/7P/4K3 w",
            drop,
            "h3",
            Reason::MissedFork,
            "Nc7+ would have forked king and rook.",
        ),
        (
            "6k1/5ppp/8/8/8/8/8/R3K3 w",
            [Mate(1), drop[0]],
            "Ra2",
            Reason::MissedMate,
            "There was a mate in 1.",
        ),
        ("4k3/8/8/8/8/8/7P/4K3 w", drop, "h3", Reason::Other, ""),
    ] {
        assert_eq!(explained(fen, evals, played, ""), (reason, sentence.into()));
    }
    assert_eq!(explained("7k/8/8/6Q1/8/8/8/K7 w", drop, "Qg6", "").0, Reason::Stalemate);
}

#[test]
fn a_free_queen_comes_before_a_long_mate_and_before_the_engines_own_way_to_win() {
    let fen = "8/4B3/8/1p6/2pk4/q7/P1K5/8 w";
    let sentence = "Bxa3 would have won the queen on a3. The move also allows a forced mate.";
    assert_eq!(
        explained(fen, [Centipawns(0), Mate(-15)], "Kd2 Qb2+", "Bxa3"),
        (Reason::MissedCapture, sentence.into())
    );

    let fen = "8/1pQ2R2/5ppk/p1b2b1p/1qN1r3/1P5P/P5PK/8 b";
    let sentence = "It leaves the queen on d2 to be taken by Nxd2.";
    let evals = [Centipawns(800), Centipawns(-2000)];
    assert_eq!(explained(fen, evals, "Qd2 Rh7+", "Be7"), (Reason::HungPiece, sentence.into()));
}

#[test]
fn a_mates_length_is_given_only_if_it_is_certain() {
    for (fen, claimed, sentence) in [
        ("r3k3/8/8/8/8/8/5PPP/1R4K1 w", 9, "It allows a mate in 2, starting with Ra1+."),
        ("r3k3/8/8/8/8/7P/5PP1/1R4K1 w", 9, "It allows a forced mate."),
        // Scores in a file can be wrong.
        ("r3k3/8/8/8/8/7P/5PP1/1R4K1 w", 2, "It allows a forced mate."),
    ] {
        assert_eq!(explained(fen, [Centipawns(0), Mate(-claimed)], "Rb5", "").1, sentence);
    }
}

#[test]
fn a_mates_length_is_not_given_beside_a_better_move_that_takes_longer() {
    let sentence = |best| {
        explained("8/p3B3/2Q5/k6p/8/8/P4PPP/6K1 w", [Mate(4), Centipawns(900)], "h3", best).1
    };
    assert_eq!(
        ["a3", "Qd5+"].map(sentence),
        ["There was a mate in 2.", "There was a forced mate."]
    );
}

#[test]
fn material_that_is_given_for_a_mate_is_no_loss() {
    let (fen, drop) = ("r5k1/5ppp/8/8/8/8/4Q3/4R1K1 w", [Centipawns(900), Centipawns(100)]);
    assert_eq!(explained(fen, drop, "Kh1 Kh8 Qe8+ Rxe8 Rxe8#", "Qe3 h6").0, Reason::Other);
}

#[test]
fn a_line_is_followed_to_where_the_material_goes_and_no_further() {
    let drop = [Centipawns(0), Centipawns(-300)];
    for (fen, played, best, reason, sentence) in [
        (
            "r5k1/8/8/8/8/8/3K4/4Q3 w",
            "Qd1 Rd8+ Kc2 Rxd1 Kxd1 Kf7 Ke2",
            "Qe6+ Kg7",
            Reason::LostMaterial,
            "It loses a queen for a rook in the engine's line: 1...Rd8+ 2.Kc2 Rxd1 3.Kxd1.",
        ),
        (
            "3q2k1/8/8/8/8/8/5K2/R7 w",
            "Kg2 Qd5+",
            "Ra2 Kf7",
            Reason::Other,
            "The engine expects 1...Qd5+.",
        ),
        (
            "8/8/8/2k3q1/8/8/7P/R3K3 w",
            "h3 Kd4",
            "Ra5+ Kb4 Rxg5 Kc4",
            Reason::MissedMaterial,
            "The engine wins a queen with 1.Ra5+ Kb4 2.Rxg5.",
        ),
        (
            "7k/8/8/8/p7/3K4/7P/8 w",
            "Ke4 a3 Kd3 a2 Kc2 a1=Q",
            "Kc3 Kg7",
            Reason::LostMaterial,
            "It lets a pawn promote in the engine's line: 1...a3 2.Kd3 a2 3.Kc2 a1=Q.",
        ),
        // Both moves take the knight back, and one of them lets go of a pawn.
        (
            "r5k1/8/8/8/8/2n5/PP6/2R3K1 w",
            "Rxc3 Rxa2",
            "bxc3 Kf7 Rc2",
            Reason::LostPawn,
            "It loses a pawn in the engine's line: 1...Rxa2.",
        ),
    ] {
        assert_eq!(explained(fen, drop, played, best), (reason, sentence.into()));
    }
}
